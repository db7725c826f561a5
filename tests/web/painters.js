// Paints one view with Cairo and with the browser's painter, and measures how they differ.
import fs from 'node:fs';
import path from 'node:path';
import {PNG} from 'pngjs';
import {imageOf} from '../support/pictures.js';

export const [WIDTH, HEIGHT] = [320, 180];

/** In the page: the view's pixels as base64 of a PNG. `files` has each picture's type and bytes. */
async function paintInPage({view, files}) {
  const [{paintView}, {Media}] = await Promise.all([import('/common/paint.js'), import('/common/media.js')]);
  const read = async (name) => new Blob([Uint8Array.from(atob(files[name].blob), (byte) => byte.charCodeAt(0))], {type: files[name].mimeType});
  let left = Object.keys(files).length;
  const media = await new Promise((resolve) => {
    const loading = new Media(read, () => --left || resolve(loading));
    loading.load(view.pictures);
    loading.loadFonts(view.fonts);
    if (!left) resolve(loading);
  });
  const {width, height, area, stretch} = view;
  const canvas = Object.assign(document.createElement('canvas'), {width, height});
  const world = new DOMMatrix().scale(width / area[2], (stretch * width) / area[2]).translate(-area[0], -area[1]);
  paintView(canvas.getContext('2d'), view, {world, screen: [0, 0, width, height]}, media);
  return canvas.toDataURL().split(',')[1];
}

/**
 * Of a run as it is now: `unlike` counts the pixels where a channel differs by more than
 * `tolerance`, and `painted` those that are not the colour of the last one.
 * With $DIORAMA_PICTURES set to a folder, both pictures are left there.
 */
export async function comparePainters(page, server, run, name, tolerance) {
  const view = await server.resource(`diorama://draw/run/${run}?width=${WIDTH}&height=${HEIGHT}`);
  const files = {};
  for (const [file] of Object.entries({...view.pictures, ...view.fonts}).filter(([, hash]) => hash))
    files[file] = (await server.request('resources/read', {uri: `diorama://media/${file}`})).result.contents[0];
  const pngs = {
    cairo: imageOf(await server.result('screenshot', {run, width: WIDTH, height: HEIGHT})),
    browser: Buffer.from(await page.evaluate(paintInPage, {view, files}), 'base64'),
  };
  for (const [painter, png] of process.env.DIORAMA_PICTURES ? Object.entries(pngs) : [])
    fs.writeFileSync(path.join(process.env.DIORAMA_PICTURES, `${name}.${painter}.png`), png);
  const [ours, theirs] = Object.values(pngs).map((png) => PNG.sync.read(png).data);
  let [unlike, painted] = [0, 0];
  for (let at = 0; at < ours.length; at += 4) {
    unlike += [0, 1, 2, 3].some((i) => Math.abs(ours[at + i] - theirs[at + i]) > tolerance);
    painted += ours.readUInt32LE(at) !== ours.readUInt32LE(ours.length - 4);
  }
  return {unlike, painted};
}
