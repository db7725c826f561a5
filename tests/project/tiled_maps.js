// Small Tiled maps and their pictures, made for the importer's tests.
import zlib from 'node:zlib';
import {PNG} from 'pngjs';

export const FLIP_X = 0x80000000;
export const FLIP_Y = 0x40000000;
export const FLIP_DIAGONAL = 0x20000000;

/** A colour for each pixel of a picture, all different up to 50 pixels a side. */
export const colorAt = (x, y, blue = 90) => [x * 5, y * 5, blue, 255];

export function makePng(width, height, paint = colorAt) {
  const png = new PNG({width, height});
  for (let i = 0; i < width * height; i++) png.data.set(paint(i % width, Math.floor(i / width)), i * 4);
  return PNG.sync.write(png);
}

/** A GIF with 128 shades, in which a pixel's shade is its index. Its codes are never packed. */
export function makeGif(width, height) {
  const palette = Array.from({length: 128}, (_, i) => [i * 2, 255 - i, 40]).flat();
  const pixels = Array.from({length: width * height}, (_, i) => [2, 128, i]).flat();
  const size = [width, 0, height, 0];
  const start = [...Buffer.from('GIF89a'), ...size, 0xf6, 0, 0, ...palette, 0x2c, 0, 0, 0, 0, ...size];
  return Buffer.from([...start, 0, 7, ...pixels, 1, 129, 0, 0x3b]);
}

/** A Zstandard frame with one uncompressed block, of under 256 bytes. */
function zstd(bytes) {
  const block = (bytes.length << 3) | 1;
  return Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x20, bytes.length, block & 255, block >> 8, 0, ...bytes]);
}

const packers = {'': (bytes) => bytes, zlib: zlib.deflateSync, gzip: zlib.gzipSync, zstd};

export function base64(numbers, compression = '') {
  return packers[compression](Buffer.from(Uint32Array.from(numbers).buffer)).toString('base64');
}

export const csv = (numbers) => `<data encoding="csv">${numbers.join(',')}</data>`;

export function layer(width, height, data, attributes = 'name="Ground"') {
  return `<layer ${attributes} width="${width}" height="${height}">${data}</layer>`;
}

/** Sixteen tiles of 4 by 4 pixels, from sheet.png. */
export function tileset(inside = '', attributes = 'firstgid="1"') {
  return `<tileset ${attributes} name="Sheet" tilewidth="4" tileheight="4">
    <image source="sheet.png" width="16" height="16"/>${inside}</tileset>`;
}

export function tmx(width, height, inside, attributes = {}) {
  const all = {orientation: 'orthogonal', width, height, tilewidth: 4, tileheight: 4, ...attributes};
  const written = Object.entries(all).map(([key, value]) => `${key}="${value}"`);
  return `<?xml version="1.0" encoding="UTF-8"?>\n<map ${written.join(' ')}>\n${inside}\n</map>\n`;
}

export function properties(values) {
  const types = {boolean: 'bool', number: 'float', string: 'string'};
  const one = ([name, value]) => `<property name="${name}" type="${types[typeof value]}" value="${value}"/>`;
  return `<properties>${Object.entries(values).map(one).join('')}</properties>`;
}
