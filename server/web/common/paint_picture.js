// Paints a draw list's pictures and tile maps.
import {channels} from './pixels.js';

const FLIP_X = 0x80000000;
const FLIP_Y = 0x40000000;
const FLIP_DIAGONAL = 0x20000000;
const TILE_NUMBER = 0x0fffffff;
const MAX_RASTER_SIDE = 4096;

/**
 * @typedef {import('./media.js').Media} Media @typedef {import('./media.js').Vector} Vector
 * @typedef {import('./media.js').Pixels | Vector} Picture
 */

/** @param {CanvasRenderingContext2D} context @param {Box} box */
function paintPlaceholder(context, [x, y, width, height]) {
  context.fillStyle = '#2A1030';
  context.fillRect(x, y, width, height);
  context.fillStyle = '#FF00FF';
  context.fillRect(x, y, width / 2, height / 2);
  context.fillRect(x + width / 2, y + height / 2, width / 2, height / 2);
}

/** @param {Picture} picture @param {Box} region */
const hasRegion = (picture, [x, y, width, height]) =>
  x >= 0 && y >= 0 && x + width <= picture.width + 1e-6 && y + height <= picture.height + 1e-6;

/**
 * Points the context at the whole pixels of an axis-aligned box, so that neighbours meet without a seam.
 * Returns the box as it must then be given.
 * @param {CanvasRenderingContext2D} context @param {DOMMatrix} matrix @param {Box} box
 * @returns {Box}
 */
function snap(context, matrix, box) {
  const {a, b, c, d, e, f} = matrix;
  if (b || c) {
    context.setTransform(matrix);
    return box;
  }
  const [x, y, width, height] = box;
  const [left, right] = [x, x + width].map((edge) => Math.round(a * edge + e + 1e-6));
  const [top, bottom] = [y, y + height].map((edge) => Math.round(d * edge + f + 1e-6));
  context.setTransform(Math.sign(a), 0, 0, Math.sign(d), left, top);
  return [0, 0, Math.abs(right - left), Math.abs(bottom - top)];
}

/** The part of the unit square that is on the canvas. @param {CanvasRenderingContext2D} context @returns {Box} */
function visiblePart(context) {
  const inverse = context.getTransform().inverse();
  const {width, height} = context.canvas;
  const corners = [0, width].flatMap((x) => [0, height].map((y) => inverse.transformPoint({x, y})));
  const [across, down] = [corners.map(({x}) => x), corners.map(({y}) => y)];
  const [left, top] = [across, down].map((edges) => Math.max(Math.min(...edges), 0));
  const [right, bottom] = [across, down].map((edges) => Math.min(Math.max(...edges), 1));
  return [left, top, right - left, bottom - top];
}

/**
 * Fills the unit square with a raster that has as many pixels as it covers, or where those are
 * too many, the part of it that can be seen.
 * @param {CanvasRenderingContext2D} context @param {Vector} vector @param {Box} region
 */
function blitVector(context, vector, [x, y, width, height]) {
  const {a, b, c, d} = context.getTransform();
  const sides = [Math.hypot(a, b), Math.hypot(c, d)];
  /** @type {Box} */
  const part = Math.max(...sides) > MAX_RASTER_SIDE ? visiblePart(context) : [0, 0, 1, 1];
  if (!(sides[0] * part[2] > 0 && sides[1] * part[3] > 0)) return;
  const [across, down] = sides.map((side, axis) =>
    Math.min(Math.max(Math.round(side * part[2 + axis]), 1), MAX_RASTER_SIDE),
  );
  /** @type {Box} */
  const region = [x + part[0] * width, y + part[1] * height, part[2] * width, part[3] * height];
  context.imageSmoothingEnabled = true;
  context.drawImage(vector.raster(region, [across, down]), ...part);
}

/**
 * @param {CanvasRenderingContext2D} context @param {Picture} picture @param {Box} region
 * @param {Box} box @param {number} flips
 */
function blit(context, picture, region, [x, y, width, height], flips) {
  const across = flips & FLIP_X ? -width : width;
  const down = flips & FLIP_Y ? -height : height;
  const [middleX, middleY] = [x + width / 2, y + height / 2];
  if (flips & FLIP_DIAGONAL) context.transform(0, down, across, 0, middleX, middleY);
  else context.transform(across, 0, 0, down, middleX, middleY);
  context.translate(-0.5, -0.5);
  if ('raster' in picture) blitVector(context, picture, region);
  else context.drawImage(picture, ...region, 0, 0, 1, 1);
}

/** Whether a box is painted smaller than its region. @param {DOMMatrix} matrix @param {number} width @param {Box} region */
const isReduced = ({a, b}, width, region) => Math.hypot(a, b) * width < 0.999 * region[2];

/** The largest box of a shape's proportions in the middle of `room`. @param {Box} room @param {Box} shape @param {number} flips @returns {Box} */
function inscribed([x, y, width, height], shape, flips) {
  const [across, down] = flips & FLIP_DIAGONAL ? [shape[3], shape[2]] : [shape[2], shape[3]];
  const scale = Math.min(width / across, height / down);
  return [
    x + (width - across * scale) / 2,
    y + (height - down * scale) / 2,
    across * scale,
    down * scale,
  ];
}

/** @param {PictureItem} item @param {Picture} picture @returns {Box} */
function frameRegion({crop, sheet: [columns, rows, frame] = [1, 1, 0]}, picture) {
  const [x, y, allWidth, allHeight] = crop ?? [0, 0, picture.width, picture.height];
  const [width, height] = [allWidth / columns, allHeight / rows];
  return [x + (frame % columns) * width, y + Math.floor(frame / columns) * height, width, height];
}

/** @param {CanvasRenderingContext2D} context @param {PictureItem} item @param {Media} media */
export function paintPicture(context, item, media) {
  const {tint, flash, transparent, flips = 0} = item;
  let picture = tint && media.picture(item.image, {tint, flash, transparent});
  if (!tint || picture === undefined) return;
  if (!picture || !hasRegion(picture, frameRegion(item, picture)))
    return paintPlaceholder(context, item.box);

  let whole = frameRegion(item, picture);
  if (item.smooth && (item.crop || item.sheet) && !('raster' in picture) && whole.every(Number.isInteger)) {
    // Cut out, or smoothing would reach into its neighbours on the sheet.
    picture = /** @type {Picture} */ (media.picture(item.image, {tint, flash, transparent}, whole));
    whole = [0, 0, whole[2], whole[3]];
  }
  const region = item.fit === 'cover' ? inscribed(whole, item.box, flips) : whole;
  const box = item.fit === 'inside' ? inscribed(item.box, whole, flips) : item.box;
  const matrix = context.getTransform();
  context.imageSmoothingEnabled = item.smooth || isReduced(matrix, box[2], region);
  context.globalAlpha = channels(tint)[3] / 255;
  blit(context, picture, region, item.smooth && !item.tile ? box : snap(context, matrix, box), flips);
  context.globalAlpha = 1;
}

/** @param {TileSheet} sheet @param {Picture} picture @param {number} index @returns {Box} */
function tileRegion({tile: [width, height], margin = 0, spacing = 0, columns = 0}, picture, index) {
  if (width <= 0 || height <= 0) {
    if (!columns) return [0, 0, picture.width, picture.height];
    width = height = picture.width / columns;
  }
  columns ||= Math.max(Math.floor((picture.width - margin + spacing) / (width + spacing)), 1);
  const [column, row] = [index % columns, Math.floor(index / columns)];
  return [margin + column * (width + spacing), margin + row * (height + spacing), width, height];
}

/** @param {string} color @param {string} tint */
function multiplied(color, tint) {
  const factors = channels(tint);
  const [red, green, blue, alpha] = channels(color).map(
    (level, i) => level * (i < 3 ? factors[i] / 255 : 1),
  );
  return `rgb(${red} ${green} ${blue} / ${alpha / 255})`;
}

/** @param {CanvasRenderingContext2D} context @param {TilesItem} item @param {Media} media @param {number} stretch */
export function paintTiles(context, item, media, stretch) {
  const {
    tint,
    columns,
    cells,
    box: [left, top, width, height],
  } = item;
  if (!tint) return;
  const rows = cells.length / columns;
  const matrix = context.getTransform();
  const sheets = item.sheets.map((sheet) => ({
    ...sheet,
    color: sheet.color && multiplied(sheet.color, tint),
    picture: sheet.image ? media.picture(sheet.image, {...sheet, tint}) : undefined,
  }));

  /** @param {number} column @param {number} row */
  function paintTile(column, row) {
    const cell = cells[row * columns + column];
    const number = cell & TILE_NUMBER;
    const sheet = number && sheets.findLast(({first}) => first <= number);
    if (!sheet) return;
    const {size, offset, picture} = sheet;
    const [across, down] = cell & FLIP_DIAGONAL ? [size[1] * stretch, size[0] / stretch] : size;
    const x = left + offset[0] + (column * width) / columns;
    const y = top + offset[1] + ((row + 1) * height) / rows - down;
    const box = snap(context, matrix, [x, y, across, down]);
    const region = picture && tileRegion(sheet, picture, number - sheet.first);
    if (sheet.color) {
      context.fillStyle = sheet.color;
      context.fillRect(...box);
    } else if (picture && region && hasRegion(picture, region)) {
      context.imageSmoothingEnabled = isReduced(matrix, size[0], region);
      blit(context, picture, region, box, cell);
    } else if (picture !== undefined) {
      paintPlaceholder(context, box);
    }
  }

  context.globalAlpha = channels(tint)[3] / 255;
  for (let y = 0; y < rows; y++) {
    for (let x = 0; x < columns; x++)
      paintTile(item.fromRight ? columns - 1 - x : x, item.fromBottom ? rows - 1 - y : y);
  }
  context.globalAlpha = 1;
}
