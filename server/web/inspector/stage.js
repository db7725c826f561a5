// The view: reads the draw list, paints it, and knows what is where on the canvas.
import {Media} from '../common/media.js';
import {itemMatrix, paintView} from '../common/paint.js';
import {ToolError} from './client.js';
import {button, byId, div, fill, iconButton, make, toggle} from './dom.js';
import {coalesced, viewUri} from './session.js';

const OVERLAYS = {
  names: "Each entity's name",
  vectors: 'Geometry, colliders, solid tiles and paths',
  wires: 'What drives or reads what',
  grid: 'The coordinates of the world',
};
const ACCENT = '#8FA8FF';
const HANDLE = 7; // pixels around an entity that has no size

/** @param {Box} box @param {DOMPointReadOnly} point */
const contains = ([x, y, width, height], point, slack = 0) =>
  point.x >= x - slack &&
  point.x <= x + width + slack &&
  point.y >= y - slack &&
  point.y <= y + height + slack;

export class Stage {
  canvas = make('canvas', {tabIndex: 0, 'aria-label': 'View'});
  /** @type {Box | undefined} what the person has panned and zoomed to; else the game's own view */
  area;
  /** @type {Set<string>} */
  #overlays = new Set();
  #message = div('stage-message');
  #context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext('2d'));
  #isPaintDue = false;

  /** @param {import('./session.js').Session} session */
  constructor(session) {
    this.session = session;
    this.media = new Media(
      (name) => session.client.read(`diorama://media/${encodeURIComponent(name)}`),
      () => this.repaint(),
    );
    fill(byId('stage'), div('stage-canvas', this.canvas, this.#message), this.#makeTools());
    new ResizeObserver(() => this.read()).observe(this.canvas);
    session.on(['change'], this.read);
    session.on(['selection'], () => this.repaint());
    session.on(['target'], () => {
      this.media.forgetSounds();
      this.lookAt(undefined);
    });
    this.#message.textContent = 'Connecting…';
  }

  #makeTools() {
    const overlays = Object.entries(OVERLAYS).map(([name, title]) =>
      toggle(button(name, undefined, {title, className: 'overlay'}), false, (isOn) => {
        this.#overlays[isOn ? 'add' : 'delete'](name);
        this.read();
      }),
    );
    const sound = toggle(iconButton('sound', 'Sound'), true, (on) => (this.media.isMuted = !on));
    const fit = iconButton('fit', "The game's own view (0)", () => this.lookAt(undefined));
    return div('stage-tools', ...overlays, div('spacer'), sound, fit);
  }

  get shownArea() {
    return this.area ?? this.session.view?.area;
  }

  /** @param {Box | undefined} area */
  lookAt(area) {
    this.area = area;
    this.repaint();
    this.read();
  }

  read = coalesced(async () => {
    const {session, canvas} = this;
    const {target} = session;
    const query = new URLSearchParams({
      width: String(Math.max(canvas.clientWidth, 16)),
      height: String(Math.max(canvas.clientHeight, 16)),
      overlay: [...this.#overlays].join(),
      ...(this.area && {area: this.area.join()}),
    });
    /** @type {View | undefined} */
    let view;
    try {
      if (target) view = await session.client.read(`${viewUri(target)}?${query}`);
      if (target !== session.target) return;
      this.#message.textContent = view?.leftOut
        ? `${view.leftOut} more things are in view than can be drawn. Zoom in to see them.`
        : '';
      if (!target && session.client.isConnected)
        this.#message.textContent = 'There is no scene yet. Make one with New scene.';
    } catch (error) {
      if (!(error instanceof ToolError) || error.code === 'offline' || target !== session.target)
        throw error;
      this.#message.textContent = error.message;
      session.readProject();
    }
    if (view) this.media.load(view.pictures);
    session.view = view;
    session.emit('view');
    this.repaint();
    await new Promise(requestAnimationFrame);
  });

  /** Where the view is on the canvas now, even before a pan's list has come. */
  get viewport() {
    const {width, height} = this.canvas;
    const stretch = this.session.view?.stretch ?? 1;
    const [x, y, across, down] = this.shownArea ?? [0, 0, 1, 1];
    const scale = Math.min(width / across, height / (down * stretch));
    const world = new DOMMatrix()
      .translate(width / 2, height / 2)
      .scale(scale, scale * stretch)
      .translate(-x - across / 2, -y - down / 2);
    return {world, screen: /** @type {Box} */ ([0, 0, width, height])};
  }

  repaint() {
    if (this.#isPaintDue) return;
    this.#isPaintDue = true;
    requestAnimationFrame(() => {
      this.#isPaintDue = false;
      const {canvas, session} = this;
      const width = Math.round(canvas.clientWidth * devicePixelRatio);
      const height = Math.round(canvas.clientHeight * devicePixelRatio);
      if (canvas.width !== width || canvas.height !== height)
        Object.assign(canvas, {width, height});
      canvas.classList.toggle('playing', session.takesInput);
      if (!session.view) return this.#context.reset();
      paintView(this.#context, session.view, this.viewport, this.media);
      this.#paintSelection();
    });
  }

  #paintSelection() {
    const drawn = this.findEntity(this.session.selected);
    if (!drawn) return;
    const context = this.#context;
    const {world} = this.viewport;
    const corner = world.transformPoint({x: drawn.box[0], y: drawn.box[1]});
    const gap = (drawn.box[2] || drawn.box[3] ? 3 : HANDLE) * devicePixelRatio;
    const [width, height] = [drawn.box[2] * world.a + 2 * gap, drawn.box[3] * world.d + 2 * gap];
    context.beginPath();
    context.roundRect(corner.x - gap, corner.y - gap, width, height, gap);
    for (const [strokeStyle, pixels] of /** @type {const} */ ([
      ['#0008', 3.5],
      [ACCENT, 1.5],
    ])) {
      Object.assign(context, {strokeStyle, lineWidth: pixels * devicePixelRatio});
      context.stroke();
    }
  }

  /** @param {number | undefined} id */
  findEntity(id) {
    return this.session.view?.entities.find((drawn) => drawn.id === id);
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
    const items = (this.session.view?.items ?? []).filter((item) => !item.overlay);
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
    return (this.session.view?.entities ?? [])
      .filter(({box}) => contains(box, point, box[2] && box[3] ? 0 : slack))
      .sort((a, b) => rank(a) - rank(b) || a.box[2] * a.box[3] - b.box[2] * b.box[3]);
  }
}
