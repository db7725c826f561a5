// Small pictures and sounds, whole and damaged, made for tests.
import zlib from 'node:zlib';

/** A tenth of a second of silence. `encoding` is the WAV's format tag, where 1 is PCM. */
export function makeWav(encoding = 1, samples = 800) {
  const wav = Buffer.alloc(44 + 2 * samples);
  wav.write('RIFF....WAVEfmt ');
  wav.writeUInt32LE(wav.length - 8, 4);
  [16, 0, encoding, 1, 8000, 0, 16_000, 0, 2, 16].forEach((word, i) => wav.writeUInt16LE(word, 16 + 2 * i));
  wav.write('data', 36);
  wav.writeUInt32LE(2 * samples, 40);
  return wav;
}

/** A white BMP whose width is a multiple of 4. */
export function makeBmp(width, height) {
  const bmp = Buffer.alloc(54 + 3 * width * height, 255).fill(0, 0, 54);
  bmp.write('BM');
  [bmp.length, 0, 54, 40, width, height, 1 + (24 << 16)].forEach((word, i) => bmp.writeUInt32LE(word, 2 + 4 * i));
  return bmp;
}

/** Exif data that holds only an orientation. */
const exif = (orientation) => Buffer.from([77, 77, 0, 42, 0, 0, 0, 8, 0, 1, 1, 18, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0, 0, 0, 0, 0]);

/** A grey JPEG of flat blocks, 8 pixels a side, from rows of their shades. */
export function makeJpeg(shades, orientation) {
  const segment = (marker, bytes) => [0xff, marker, 0, bytes.length + 2, ...bytes];
  const sixteen = (length, count) => Array.from({length: 16}, (_, i) => (i + 1 === length ? count : 0));
  let bits = '';
  shades.flat().reduce((before, shade) => {
    // The size of the step in 4 bits, the step, and the 1-bit code that ends a block.
    const step = shade - before;
    const size = 32 - Math.clz32(Math.abs(step));
    const digits = size ? (step < 0 ? step + 2 ** size - 1 : step).toString(2).padStart(size, '0') : '';
    bits += `${size.toString(2).padStart(4, '0')}${digits}0`;
    return shade;
  }, 128);
  const scan = bits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, '1'), 2));
  return Buffer.from([
    ...[0xff, 0xd8],
    ...(orientation ? segment(0xe1, [...Buffer.from('Exif\0\0'), ...exif(orientation)]) : []),
    ...segment(0xdb, [0, ...Array(64).fill(8)]),
    ...segment(0xc0, [8, 0, 8 * shades.length, 0, 8 * shades[0].length, 1, 1, 0x11, 0]),
    ...segment(0xc4, [0x00, ...sixteen(4, 9), 0, 1, 2, 3, 4, 5, 6, 7, 8]),
    ...segment(0xc4, [0x10, ...sixteen(1, 1), 0]),
    ...segment(0xda, [1, 1, 0, 0, 63, 0]),
    ...scan.flatMap((byte) => (byte === 0xff ? [byte, 0] : [byte])),
    ...[0xff, 0xd9],
  ]);
}

/** The PNG with an eXIf chunk after its header. */
export function orientPng(png, orientation) {
  const body = Buffer.concat([Buffer.from('eXIf'), exif(orientation)]);
  const crc = zlib.gzipSync(body).subarray(-8, -4).reverse(); // gzip ends with the same checksum
  return Buffer.concat([png.subarray(0, 33), Buffer.from([0, 0, 0, body.length - 4]), body, crc, png.subarray(33)]);
}
