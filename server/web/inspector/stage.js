// The view: reads the draw list of what is open, and paints it with the selection.
import {coalesced, ToolError} from '../common/client.js';
import {button, div, fill, iconButton, span, toggle} from '../common/dom.js';
import {HANDLE, Surface} from '../common/surface.js';
import {addPanel, fold} from './layout.js';
import {viewUri} from './session.js';

const OVERLAYS = {
  names: "Each entity's name",
  vectors: 'Geometry, colliders, solid tiles and paths',
  wires: 'What drives or reads what',
  grid: 'The coordinates of the world',
};
const ACCENT = '#8FA8FF';

export class Stage extends Surface {
  /** @type {import('./panels/tile_painter.js').TilePainter | undefined} while active, it has the pointer and the keys */
  tool;
  /** @type {Set<string>} */
  #overlays = new Set();
  #panel = addPanel('stage', 'Game', 'middle');
  #message = div('stage-message');
  #pastWords = span('words');
  #pastBar = div(
    'past',
    this.#pastWords,
    button('Back to now', () => this.session.lookBack(undefined)),
  );
  #fit = iconButton('fit', "The game's own view (0)", () => this.lookAt(undefined));

  /** @param {import('./session.js').Session} session */
  constructor(session) {
    super(session.client.readMedia);
    this.session = session;
    fill(
      this.#panel.element,
      this.#makeTools(),
      div('stage-canvas', this.canvas, this.#message, this.#pastBar),
    );
    this.#pastBar.hidden = true;
    new ResizeObserver(() => this.read()).observe(this.canvas);
    session.on(['change', 'poll'], this.read);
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
    return div('stage-tools', ...overlays, div('spacer'), sound, this.#fit);
  }

  /** Brings the view to the front. */
  show() {
    this.#panel.show();
  }

  /** The same, with the keys and as much room as it can have. */
  reveal() {
    this.show();
    fold();
    this.canvas.focus();
  }

  /** @param {Box | undefined} area */
  lookAt(area) {
    this.area = area;
    this.#fit.classList.toggle('lit', Boolean(area));
    this.repaint();
    this.read();
  }

  read = coalesced(
    async () => {
      const {session, size} = this;
      const {target, pastFrame} = session;
      const query = new URLSearchParams({
        width: String(size.width),
        height: String(size.height),
        overlay: [...this.#overlays].join(),
        ...(this.area && {area: this.area.join()}),
        ...(pastFrame !== undefined && {frame: String(pastFrame)}),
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
        if (pastFrame !== undefined) return session.lookBack(undefined); // its owner has dropped that frame
        this.#message.textContent = error.message;
        session.readProject();
      }
      session.view = view;
      this.media.setPaused(!session.isPlaying);
      this.take(view);
      this.#pastBar.hidden = pastFrame === undefined;
      fill(
        this.#pastWords,
        `Only you see frame ${pastFrame}. The run is at ${view?.presentFrame}.`,
      );
      session.emit('view');
      this.repaint();
      await new Promise(requestAnimationFrame);
    },
    // Each look at the past is a replay.
    () => (this.session.pastFrame !== undefined && this.session.view?.playing ? 200 : 0),
  );

  paint() {
    this.canvas.classList.toggle('playing', this.session.isPlaying);
    super.paint();
    if (this.tool?.isActive) return this.tool.paint(this.context);
    for (const id of this.session.selection) this.#paintSelected(id);
  }

  /** @param {number} id */
  #paintSelected(id) {
    const drawn = this.findEntity(id);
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
