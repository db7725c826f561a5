// Paints a draw list on a canvas, by the same rules as server/render.
import {paintPicture, paintTiles} from './paint_picture.js';
import {paintText} from './paint_text.js';

const SCREEN = [16, 9]; // the least size of the screen, in its own units
const THIN_LINE = 1.5; // pixels
const LIGHT_STOPS = 16;

/**
 * Where a view goes on the canvas. `world` takes the world to the canvas's pixels.
 * @typedef {{world: DOMMatrix, screen: Box}} Viewport
 * @typedef {import('./media.js').Media} Media
 */

/** From an item's own coordinates to the canvas's pixels. @param {Item} item @param {Viewport} viewport */
export function itemMatrix(item, {world, screen: [x, y, width, height]}) {
  const own = new DOMMatrix(item.transform);
  if (!item.anchor) return world.multiply(own);
  const scale = Math.min(width / SCREEN[0], height / SCREEN[1]);
  const [across, down] = item.anchor;
  return new DOMMatrix([scale, 0, 0, scale, x + across * width, y + down * height]).multiply(own);
}

/** @param {CanvasRenderingContext2D} context @param {ShapeItem} item */
function paintShape(context, item) {
  const [x, y, width, height] = item.box;
  context.beginPath();
  if (item.kind === 'box') context.roundRect(x, y, width, height, item.radius ?? 0);
  if (item.kind === 'ellipse')
    context.ellipse(x + width / 2, y + height / 2, width / 2, height / 2, 0, 0, 2 * Math.PI);
  for (const point of item.points ?? []) context.lineTo(...point);
  // A rounded box is closed already, and closing it again would leave a dot at its corner.
  if (item.kind === 'polygon' || item.kind === 'ellipse') context.closePath();
  if (item.overlay && item.stroke && !item.width) {
    // A dark edge, so that an overlay's thin line shows on a bright map too.
    context.resetTransform();
    context.lineWidth = (THIN_LINE + 2) * devicePixelRatio;
    context.strokeStyle = '#00000080';
    context.stroke();
  }
  if (item.fill) {
    context.fillStyle = item.fill;
    context.fill();
  }
  if (!item.stroke) return;
  // A path is kept in pixels, so a thin line can be stroked in them.
  if (!item.width) context.resetTransform();
  context.lineWidth = item.width || THIN_LINE * devicePixelRatio;
  context.strokeStyle = item.stroke;
  if (item.dashed) context.setLineDash([3 * context.lineWidth]);
  context.stroke();
  if (item.dashed) context.setLineDash([]);
}

/** @param {CanvasRenderingContext2D} context @param {string | undefined} color */
function cover(context, color) {
  if (!color) return;
  context.resetTransform();
  context.fillStyle = color;
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
}

/** @type {HTMLCanvasElement | undefined} */
let lightMap;

/**
 * Screens the lights onto the ambient colour, and multiplies the picture so far by that.
 * @param {CanvasRenderingContext2D} context @param {Lighting} lighting @param {DOMMatrix} world
 */
function paintLighting(context, {ambient, lights}, world) {
  const {width, height} = context.canvas;
  if (!width || !height) return;
  lightMap ??= document.createElement('canvas');
  if (lightMap.width !== width || lightMap.height !== height)
    Object.assign(lightMap, {width, height});
  const map = /** @type {CanvasRenderingContext2D} */ (lightMap.getContext('2d'));
  map.reset();
  cover(map, ambient);
  map.globalCompositeOperation = 'screen';
  for (const {transform, color} of lights) {
    const pool = map.createRadialGradient(0, 0, 0, 0, 0, 1);
    for (let i = 0; i <= LIGHT_STOPS; i++) {
      const alpha = Math.round(255 * (1 - (i / LIGHT_STOPS) ** 2) ** 2);
      pool.addColorStop(i / LIGHT_STOPS, color.slice(0, 7) + alpha.toString(16).padStart(2, '0'));
    }
    map.setTransform(world.multiply(new DOMMatrix(transform)));
    map.fillStyle = pool;
    map.fillRect(-1, -1, 2, 2);
  }
  context.resetTransform();
  context.globalCompositeOperation = 'multiply';
  context.drawImage(lightMap, 0, 0);
  context.globalCompositeOperation = 'source-over';
}

/** @param {CanvasRenderingContext2D} context @param {View} view @param {Viewport} viewport @param {Media} media */
export function paintView(context, view, viewport, media) {
  /** @param {Item} item */
  function paintItem(item) {
    context.setTransform(itemMatrix(item, viewport));
    if (item.kind === 'text') paintText(context, item, media);
    else if (item.kind === 'picture') paintPicture(context, item, media);
    else if (item.kind === 'tiles') paintTiles(context, item, media, view.stretch);
    else paintShape(context, item);
  }

  context.reset();
  context.lineJoin = context.lineCap = 'round';
  context.rect(...viewport.screen);
  context.clip();
  cover(context, view.background);
  const lit = view.lighting?.litItems ?? 0;
  view.items.slice(0, lit).forEach(paintItem);
  if (view.lighting) paintLighting(context, view.lighting, viewport.world);
  for (const item of view.items.slice(lit)) if (!item.overlay && !item.anchor) paintItem(item);
  // A scene that begins in the dark could not be edited.
  if (view.run) cover(context, view.fade);
  for (const item of view.items) if (item.overlay || item.anchor) paintItem(item);
  context.resetTransform();
}
