// Paints flat pictures and plays simple tones, for the scripts that make the templates' assets.
import fs from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import zlib from 'node:zlib';

/** @typedef {(x: number, y: number) => number} Shape How much of a point it covers, from 0 to 1. */
/** @typedef {[string, ...Shape[]]} Layer A colour, "#RRGGBB" or "#RRGGBBAA", and its shapes. */

const assets = fileURLToPath(new URL('../../scenes/Assets', import.meta.url));

/** @type {(name: string, bytes: Buffer) => void} */
export function saveAsset(name, bytes) {
  fs.mkdirSync(path.dirname(path.join(assets, name)), {recursive: true});
  fs.writeFileSync(path.join(assets, name), bytes);
}

/** @type {Shape} */
export const everywhere = () => 1;

/** @type {(x: number, y: number, across: number, down?: number) => Shape} */
export const oval = (cx, cy, across, down = across) => (x, y) =>
  Number(Math.hypot((x - cx) / across, (y - cy) / down) <= 1);

/** @type {(x: number, y: number, radius: number) => Shape} */
export const glow = (cx, cy, radius) => (x, y) =>
  Math.round(Math.max(0, 1 - Math.hypot(x - cx, y - cy) / radius) * 12) / 12;

/** @type {(shape: Shape, hole: Shape) => Shape} */
export const without = (shape, hole) => (x, y) => shape(x, y) * (1 - hole(x, y));

/** The shape and its mirror image. @type {(shape: Shape) => Shape} */
export const twice = (shape) => (x, y) => Math.max(shape(x, y), shape(-x, y));

/** Through corners given as x, y, x, y… @type {(...corners: number[]) => Shape} */
export const polygon = (...corners) => (x, y) => {
  let inside = 0;
  for (let i = 0, j = corners.length - 2; i < corners.length; j = i, i += 2) {
    const [ax, ay, bx, by] = [corners[i], corners[i + 1], corners[j], corners[j + 1]];
    if (ay > y !== by > y && x < ax + ((bx - ax) * (y - ay)) / (by - ay)) inside ^= 1;
  }
  return inside;
};

/** With round ends. @type {(width: number, ...points: number[]) => Shape} */
export const line = (width, ...points) => (x, y) => {
  for (let i = 2; i < points.length; i += 2) {
    const [dx, dy] = [points[i] - points[i - 2], points[i + 1] - points[i - 1]];
    const [px, py] = [x - points[i - 2], y - points[i - 1]];
    const along = Math.min(1, Math.max(0, (px * dx + py * dy) / (dx * dx + dy * dy)));
    if (Math.hypot(px - dx * along, py - dy * along) <= width / 2) return 1;
  }
  return 0;
};

/** @type {(type: string, data: Buffer) => Buffer} */
function pngChunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  // A gzip stream ends with the same CRC that PNG uses, and Node 18 has no other way to it.
  const zipped = zlib.gzipSync(body);
  const chunk = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
  chunk.writeUInt32BE(data.length);
  chunk.writeUInt32BE(zipped.readUInt32LE(zipped.length - 8), chunk.length - 4);
  return chunk;
}

/** @type {(width: number, height: number, rows: Buffer, hasAlpha: boolean) => Buffer} */
export function encodePng(width, height, rows, hasAlpha) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, hasAlpha ? 6 : 2, 0, 0, 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    pngChunk('IHDR', header),
    pngChunk('IDAT', zlib.deflateSync(rows, {level: 9})),
    pngChunk('IEND', Buffer.alloc(0)),
  ]);
}

/**
 * An opaque PNG. In its coordinates (0, 0) is the centre, and y goes from -10 at the top to 10.
 * @type {(width: number, height: number, layers: Layer[]) => Buffer}
 */
export function paint(width, height, layers) {
  const samples = 3;
  const inks = layers.map(([color]) => Buffer.from(`${color.slice(1)}FF`, 'hex'));
  const rows = Buffer.alloc((width * 3 + 1) * height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [column, row] = [pixel % width, Math.floor(pixel / width)];
    const sum = [0, 0, 0];
    for (let sample = 0; sample < samples * samples; sample++) {
      const x = ((column + ((sample % samples) + 0.5) / samples - width / 2) * 20) / height;
      const y = ((row + (Math.floor(sample / samples) + 0.5) / samples - height / 2) * 20) / height;
      const color = [0, 0, 0];
      layers.forEach(([, ...shapes], i) => {
        const cover = (Math.max(...shapes.map((shape) => shape(x, y))) * inks[i][3]) / 255;
        for (let c = 0; c < 3; c++) color[c] += (inks[i][c] - color[c]) * cover;
      });
      for (let c = 0; c < 3; c++) sum[c] += color[c];
    }
    rows.set(sum.map((total) => Math.round(total / samples ** 2)), pixel * 3 + row + 1);
  }
  return encodePng(width, height, rows, false);
}

/**
 * A PNG of frames side by side. A frame is rows of characters, split at white space; each stands for
 * a colour of the palette, or else is clear.
 * @type {(palette: Record<string, string>, ...frames: string[]) => Buffer}
 */
export function pixelArt(palette, ...frames) {
  const grids = frames.map((frame) => frame.trim().split(/\s+/));
  const lines = grids[0].map((_, row) => grids.map((grid) => grid[row]).join(''));
  const ink = (/** @type {string} */ key) => `${palette[key]?.slice(1) ?? '00000000'}FF`.slice(0, 8);
  const rows = Buffer.from(lines.map((text) => `00${[...text].map(ink).join('')}`).join(''), 'hex');
  return encodePng(lines[0].length, lines.length, rows, true);
}

/** @typedef {{at?: number, seconds: number, hertz?: number, to?: number, volume?: number}} Note */

/** A WAV of notes that die away. One with no `hertz` is a rustle. @type {(notes: Note[]) => Buffer} */
export function play(notes) {
  const rate = 11025;
  const length = Math.ceil(Math.max(...notes.map(({at = 0, seconds}) => at + seconds)) * rate);
  const wave = new Float64Array(length + 1);
  for (const {at = 0, seconds, hertz = 0, to = hertz, volume = 0.4} of notes) {
    let [phase, noise] = [0, 1];
    for (let i = 0; i < seconds * rate; i++) {
      const part = i / (seconds * rate);
      phase += (2 * Math.PI * (hertz + (to - hertz) * part)) / rate;
      noise = (noise * 48271) % 2147483647;
      const level = hertz ? Math.sin(phase) + Math.sin(2 * phase) / 4 : noise / 2 ** 30 - 1;
      wave[Math.floor(at * rate) + i] += level * volume * Math.min(1, i / 40) * (1 - part) ** 2;
    }
  }
  const header = Buffer.from('RIFF....WAVEfmt ....................data....');
  [[4, 36 + length], [16, 16], [20, 0x10001], [24, rate], [28, rate], [32, 0x80001], [40, length]]
    .forEach(([offset, value]) => header.writeUInt32LE(value, offset));
  const levels = wave.slice(0, length).map((level) => 128 + Math.max(-1, Math.min(1, level)) * 127);
  return Buffer.concat([header, Uint8Array.from(levels)]);
}
