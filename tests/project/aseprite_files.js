// A sheet as Aseprite exports it, with three frames of 2 by 2 pixels. The last is trimmed.
import {makePng} from './tiled_maps.js';

const COLORS = {r: [255, 0, 0, 255], g: [0, 255, 0, 255], b: [0, 0, 255, 255], w: [255, 255, 255, 255]};

export const packed = makePng(3, 4, (x, y) => COLORS[['ggw', 'gbw', 'rrb', 'rrw'][y][x]]);

const frame = ([x, y, w, h], [left, top], duration) => ({
  frame: {x, y, w, h}, rotated: false, trimmed: w < 2, spriteSourceSize: {x: left, y: top, w, h}, sourceSize: {w: 2, h: 2}, duration,
});
export const frames = [frame([0, 2, 2, 2], [0, 0], 100), frame([0, 0, 2, 2], [0, 0], 200), frame([2, 2, 1, 1], [1, 1], 100)];

export const makeSheet = (frameTags, more) => ({frames, meta: {image: 'packed.png', size: {w: 3, h: 4}, scale: '1', frameTags}, ...more});
