// Looking at what a server paints, as rows of letters.
import assert from 'node:assert/strict';
import {PNG} from 'pngjs';

/** Colours by their initials. `k` is black, and `m` the magenta of a missing picture. */
export const palette = {r: '#FF0000', g: '#00FF00', b: '#0000FF', w: '#FFFFFF', k: '#000000', m: '#FF00FF'};

/** A PNG's pixels as rows of those letters, with "." for clear and "?" for any other colour. */
export function lettersOf(bytes) {
  const {width, height, data} = PNG.sync.read(bytes);
  const letter = (at) => (data[at + 3] ? (Object.keys(palette).find((key) => palette[key] === `#${data.toString('hex', at, at + 3).toUpperCase()}`) ?? '?') : '.');
  return Array.from({length: height}, (_, y) => Array.from({length: width}, (_, x) => letter(4 * (y * width + x))).join(''));
}

/** The PNG in a tool's result. */
export function imageOf({content, isError}) {
  assert.ok(!isError, content[0].text);
  return Buffer.from(content.find(({type}) => type === 'image').data, 'base64');
}

/** A camera on black that sees 16 by 9 units, from (0, 0) to the right and down. */
export const camera = {name: 'Camera', position: [8, 4.5], components: [{type: 'Camera', size: 4.5, background: '#000000'}]};

/** The letters at the middles of the first units that `camera` sees. `args` go to screenshot. */
export async function unitsShown(client, args, columns, rows) {
  const letters = lettersOf(imageOf(await client.result('screenshot', {width: 160, ...args})));
  return Array.from({length: rows}, (_, y) => Array.from({length: columns}, (_, x) => letters[10 * y + 5][10 * x + 5]).join(''));
}
