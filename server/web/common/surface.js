// A canvas that shows a draw list, and knows what is where on it.
import {make} from './dom.js';
import {Media} from './media.js';
import {itemMatrix, paintView} from './paint.js';

export const HANDLE = 7; // pixels around an entity that has no size

/** @param {Box} box @param {DOMPointReadOnly} point */
const contains = ([x, y, width, height], point, slack = 0) =>
  point.x >= x - slack &&
  point.x <= x + width + slack &&
  point.y >= y - slack &&
  point.y <= y + height + slack;

export class Surface {
  canvas = make('canvas', {tabIndex: 0, 'aria-label': 'View'});
  context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext('2d'));
  /** @type {View | undefined} */
  view;
  /** @type {Box | undefined} what the person has panned and zoomed to; else the game's own view */
  area;
  #isPaintDue = false;

  /**
   * @param {(name: string) => Promise<Blob>} readMedia
   * @param {boolean} [keepsShape] whether it shows only what the game's own view does, between bars
   */
  constructor(readMedia, keepsShape) {
    this.keepsShape = keepsShape;
    this.media = new Media(readMedia, () => this.repaint());
  }

  /** The size to ask a draw list for. Without a height, the list has the game's own shape. */
  get size() {
    const {clientWidth, clientHeight} = this.canvas;
    const height = this.keepsShape ? undefined : Math.max(clientHeight, 16);
    return {width: Math.max(clientWidth, 16), height};
  }

  get shownArea() {
    return this.area ?? this.view?.area;
  }

  /** Where the view is on the canvas now, even before a pan's list has come. */
  get viewport() {
    const {width, height} = this.canvas;
    const stretch = this.view?.stretch ?? 1;
    const [x, y, across, down] = this.shownArea ?? [0, 0, 1, 1];
    const scale = Math.min(width / across, height / (down * stretch));
    const world = new DOMMatrix()
      .translate(width / 2, height / 2)
      .scale(scale, scale * stretch)
      .translate(-x - across / 2, -y - down / 2);
    const [wide, high] = this.keepsShape
      ? [Math.ceil(across * scale), Math.ceil(down * stretch * scale)]
      : [width, height];
    /** @type {Box} */
    const screen = [(width - wide) >> 1, (height - high) >> 1, wide, high];
    return {world, screen};
  }

  /** The caller paints it. @param {View | undefined} view */
  take(view) {
    if (view) this.media.load(view.pictures);
    this.media.loadFonts(view?.fonts);
    this.media.setMusic(view?.music);
    this.view = view;
  }

  paint() {
    const {canvas} = this;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
    if (this.view) paintView(this.context, this.view, this.viewport, this.media);
    else this.context.reset();
  }

  /** Paints once, before the next picture that the display shows. */
  repaint() {
    if (this.#isPaintDue) return;
    this.#isPaintDue = true;
    requestAnimationFrame(() => {
      this.#isPaintDue = false;
      this.paint();
    });
  }

  /** @param {number | undefined} id */
  findEntity(id) {
    return this.view?.entities.find((drawn) => drawn.id === id);
  }

  /**
   * Shows an entity, with what is inside it, elsewhere until the next draw list comes.
   * @param {number} id @param {Pair} to in the world
   */
  displace(id, to) {
    const drawn = this.findEntity(id);
    if (!drawn) return;
    const [across, down] = [to[0] - drawn.position[0], to[1] - drawn.position[1]];
    const moved = new Set([id]);
    for (const each of this.view?.entities ?? []) {
      if (!moved.has(each.id) && !moved.has(each.parent ?? 0)) continue;
      moved.add(each.id);
      each.position = [each.position[0] + across, each.position[1] + down];
      each.box = [each.box[0] + across, each.box[1] + down, each.box[2], each.box[3]];
    }
    for (const {entity = 0, anchor, transform} of this.view?.items ?? []) {
      if (!moved.has(entity) || anchor) continue;
      transform[4] += across;
      transform[5] += down;
    }
    this.repaint();
  }

  /** @param {MouseEvent} event */
  #toCanvas({clientX, clientY}) {
    const {left, top, width} = this.canvas.getBoundingClientRect();
    const scale = this.canvas.width / width;
    return new DOMPoint((clientX - left) * scale, (clientY - top) * scale);
  }

  /** @param {MouseEvent} event */
  toWorld(event) {
    return this.viewport.world.inverse().transformPoint(this.#toCanvas(event));
  }

  /** The items under the pointer, topmost first. @param {MouseEvent} event */
  itemsAt(event) {
    const {viewport} = this;
    const point = this.#toCanvas(event);
    const items = (this.view?.items ?? []).filter((item) => !item.overlay);
    const under = items.filter((item) =>
      contains(item.box, itemMatrix(item, viewport).inverse().transformPoint(point)),
    );
    return under.reverse();
  }

  /**
   * The entities under the pointer: the topmost that is painted there, then the others by size.
   * @param {MouseEvent} event
   */
  entitiesAt(event) {
    const point = this.toWorld(event);
    const slack = (HANDLE * devicePixelRatio) / this.viewport.world.a;
    const painted = this.itemsAt(event)
      .filter((item) => item.kind !== 'tiles')
      .map((item) => item.entity);
    /** @param {DrawnEntity} drawn */
    const rank = ({id}) => (painted.includes(id) ? painted.indexOf(id) : painted.length);
    return (this.view?.entities ?? [])
      .filter(({box}) => contains(box, point, box[2] && box[3] ? 0 : slack))
      .sort((a, b) => rank(a) - rank(b) || a.box[2] * a.box[3] - b.box[2] * b.box[3]);
  }
}
