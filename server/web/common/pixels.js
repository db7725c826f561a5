// Pictures as a canvas can draw them: decoded, recoloured, and for SVG rasterized at each size.

/** @typedef {ImageBitmap | OffscreenCanvas} Pixels */
/** @typedef {{tint: string, flash?: string, transparent?: string}} Colouring */

/** @param {string} color "#RRGGBBAA" */
export const channels = (color) => [1, 3, 5, 7].map((at) => parseInt(color.slice(at, at + 2), 16));

/** The tint's alpha is left to whoever draws. @param {Colouring} colouring */
export const isPlain = ({tint, flash, transparent}) =>
  tint.startsWith('#FFFFFF') && !flash && !transparent;

/**
 * An SVG is loaded as an image, in which a browser runs no script and fetches nothing.
 * @param {Blob} blob @returns {Promise<ImageBitmap | HTMLImageElement>}
 */
export async function decode(blob) {
  if (blob.type !== 'image/svg+xml') return createImageBitmap(blob, {colorSpaceConversion: 'none'});
  const image = new Image();
  image.src = `data:${blob.type},${encodeURIComponent(await blob.text())}`;
  await image.decode();
  return image;
}

/** @param {OffscreenCanvasRenderingContext2D} context @param {Colouring} colouring */
function recolour(context, {tint, flash = '#00000000', transparent}) {
  const pixels = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
  const {data} = pixels;
  const share = channels(flash)[3] / 255;
  const factors = channels(tint).map((level) => (level / 255) * (1 - share));
  const added = channels(flash).map((level) => level * share);
  const [red, green, blue] = transparent ? channels(transparent) : [];
  for (let at = 0; at < data.length; at += 4) {
    if (data[at] === red && data[at + 1] === green && data[at + 2] === blue) data[at + 3] = 0;
    for (let i = 0; i < 3; i++) data[at + i] = data[at + i] * factors[i] + added[i];
  }
  context.putImageData(pixels, 0, 0);
}

/**
 * A region of a picture, at a size in whole pixels.
 * @param {ImageBitmap | HTMLImageElement} picture @param {Colouring} colouring
 * @param {Box} region @param {Pair} size
 */
export function rasterize(picture, colouring, [x, y, width, height], size) {
  const canvas = new OffscreenCanvas(...size);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d'));
  context.scale(size[0] / width, size[1] / height);
  context.drawImage(picture, -x, -y, picture.width, picture.height);
  if (!isPlain(colouring)) recolour(context, colouring);
  return canvas;
}
