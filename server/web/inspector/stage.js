// The view: reads the draw list of what is open, and paints it with the selection.
import {coalesced, ToolError} from '../common/client.js';
import {button, byId, div, fill, iconButton, toggle} from '../common/dom.js';
import {HANDLE, Surface} from '../common/surface.js';
import {viewUri} from './session.js';

const OVERLAYS = {
  names: "Each entity's name",
  vectors: 'Geometry, colliders, solid tiles and paths',
  wires: 'What drives or reads what',
  grid: 'The coordinates of the world',
};
const ACCENT = '#8FA8FF';

export class Stage extends Surface {
  /** @type {Set<string>} */
  #overlays = new Set();
  #message = div('stage-message');

  /** @param {import('./session.js').Session} session */
  constructor(session) {
    super((name) => session.client.read(`diorama://media/${encodeURIComponent(name)}`));
    this.session = session;
    fill(byId('stage'), this.#makeTools(), div('stage-canvas', this.canvas, this.#message));
    new ResizeObserver(() => this.read()).observe(this.canvas);
    session.on(['change'], this.read);
    session.on(['selection'], () => this.repaint());
    session.on(['target'], () => {
      this.media.forgetSounds();
      this.take(undefined);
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
    const sound = toggle(iconButton('sound', 'Sound'), true, (on) => this.media.setMuted(!on));
    const fit = iconButton('fit', "The game's own view (0)", () => this.lookAt(undefined));
    return div('stage-tools', ...overlays, div('spacer'), sound, fit);
  }

  /** @param {Box | undefined} area */
  lookAt(area) {
    this.area = area;
    this.repaint();
    this.read();
  }

  read = coalesced(async () => {
    const {session, size} = this;
    const {target} = session;
    const query = new URLSearchParams({
      width: String(size.width),
      height: String(size.height),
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
    this.media.setPaused(!view?.playing);
    this.take(view);
    session.view = view;
    session.emit('view');
    this.repaint();
    await new Promise(requestAnimationFrame);
  });

  paint() {
    this.canvas.classList.toggle('playing', this.session.isPlaying);
    super.paint();
    this.#paintSelection();
  }

  #paintSelection() {
    const drawn = this.findEntity(this.session.selected);
    if (!drawn) return;
    const {context} = this;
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
}
