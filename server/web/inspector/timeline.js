// A run's timeline: a slider over every frame played, and the events along it. It plays the sounds.
import {coalesced, report} from '../common/client.js';
import {
  button,
  changeDetector,
  describe,
  div,
  fill,
  keptList,
  make,
  span,
  toggle,
} from '../common/dom.js';
import {addPanel} from './layout.js';

const MAX_EVENTS = 3000; // that are kept
const MAX_ROWS = 150;
const MAX_SOUNDS = 4; // at once
const SPAN = 600; // seconds either side of the playhead whose events are read

/** @type {Record<string, string>} */
const COLORS = {
  message: '#8FA8FF',
  action: '#6FD6A8',
  sound: '#9AA3B5',
  spawn: '#63C7E6',
  destroy: '#E08FD0',
  scene: '#F2F4F8',
  refused: '#F0B860',
  warning: '#FF7B7B',
};

export class Timeline {
  /** @type {GameEvent[]} */
  #events = [];
  /** @type {number | undefined} the frame up to which events were read while it played */
  #readTo;
  /** @type {number | undefined} */
  #heardTo;
  /** @type {number | undefined} where the person has put the slider, until the game is there */
  #wanted;
  #hiddenTypes = new Set(['spawn']);
  #rowsChanged = changeDetector();
  #slider = make('input', {type: 'range', min: 0, step: 1, 'aria-label': 'Frame'});
  #ticks = make('canvas', {height: 1});
  #clock = span('clock');
  #list = div('scroll');
  #showRows = keptList(
    this.#list,
    (/** @type {GameEvent} */ event) => event,
    (event) => this.#makeRow(event),
    div('empty', 'No events yet.'),
  );
  panel = addPanel('timeline', 'Timeline', 'bottom', () => this.#showEvents());

  /**
   * @param {import('./session.js').Session} session @param {import('../common/media.js').Media} media
   * @param {import('./controls.js').RunControls} controls
   */
  constructor(session, media, controls) {
    this.session = session;
    this.media = media;
    this.controls = controls;
    const filters = Object.entries(COLORS).map(([type, color]) => {
      const filter = button(type, undefined, {className: 'filter'});
      filter.style.setProperty('--color', color);
      return toggle(filter, !this.#hiddenTypes.has(type), (isOn) => {
        this.#hiddenTypes[isOn ? 'delete' : 'add'](type);
        this.#showEvents();
      });
    });
    const track = div('track', this.#ticks, this.#slider);
    fill(
      this.panel.element,
      div('panel-head', this.#clock, track),
      div('events', div('filters', ...filters), this.#list),
    );
    this.#slider.oninput = () => this.seek(this.#slider.valueAsNumber);
    session.on(['target'], () => {
      this.#events = [];
      this.#readTo = this.#heardTo = this.#wanted = undefined;
      this.panel.offer(Boolean(session.target?.run));
    });
    this.panel.offer(false);
    session.on(['view'], () => session.view?.run && this.#follow(session.view));
  }

  /** Rewinds this page's own run. Of another's it only shows that frame. @param {number} frame */
  seek(frame) {
    const {session} = this;
    if (!session.ownsRun) {
      const {frame: shown, presentFrame = shown} = session.view ?? {};
      return session.lookBack(frame === presentFrame ? undefined : frame);
    }
    this.#wanted = frame;
    this.#rewind();
  }

  #rewind = coalesced(async () => {
    const frame = this.#wanted;
    if (this.session.isPlaying) await this.session.call('game_play', {playing: false});
    await this.session.call('game_rewind', {frame}).catch(report);
    this.controls.releaseInGame();
    this.#heardTo = undefined;
    if (frame === this.#wanted) this.#wanted = undefined;
    this.session.emit('change');
  });

  /** @param {View} view */
  #follow({frame = 0, lastFrame = 0, fps = 60}) {
    this.#slider.max = String(lastFrame);
    this.#slider.valueAsNumber = this.#wanted ?? this.session.pastFrame ?? frame;
    fill(this.#clock, make('b', {}, `${(frame / fps).toFixed(2)} s`), `frame ${frame}`);
    this.#read();
  }

  /** A playing run only grows, so only what is new is read. Any other may have been rewritten. */
  #read = coalesced(
    async () => {
      const {view, target, client, isPlaying: playing} = this.session;
      if (!view?.run) return;
      const {frame = 0, fps = 60} = view;
      const readTo = playing && (this.#readTo ?? Infinity) <= frame ? this.#readTo : undefined;
      if (readTo === frame) return;
      const from = readTo === undefined ? Math.max(frame - SPAN * fps, 0) : readTo + 1;
      const to = playing ? frame : Math.min(frame + SPAN * fps, view.lastFrame ?? 0);
      /** @param {number} from */
      const read = (from) =>
        client.list('game_events', {...target, from, to, limit: MAX_EVENTS}, 'events', 8);
      const all = await read(from);
      // Where there are too many, those near the playhead matter most.
      const {items} = all.hasMore && from < frame - fps ? await read(frame - fps) : all;
      if (target !== this.session.target) return;
      this.#events = [...(readTo === undefined ? [] : this.#events), ...items].slice(-MAX_EVENTS);
      this.#readTo = playing ? frame : undefined;
      this.#playSounds(frame, fps);
      this.#showEvents();
    },
    () => 30,
  );

  /** Plays the sounds of the frames that have just passed. A seek is silent. @param {number} frame @param {number} fps */
  #playSounds(frame, fps) {
    const from = Math.max(this.#heardTo ?? frame, frame - fps / 2);
    this.#heardTo = frame;
    if ((this.#wanted ?? this.session.pastFrame) !== undefined) return;
    const sounds = this.#events.filter(
      (event) => event.type === 'sound' && event.frame > from && event.frame <= frame,
    );
    for (const name of [...new Set(sounds.map(({name}) => name))].slice(0, MAX_SOUNDS))
      this.media.play(name);
  }

  #showEvents() {
    if (!this.panel.isShown) return;
    const {frame = 0, lastFrame = 0} = this.session.view ?? {};
    const events = this.#events.filter(({type}) => !this.#hiddenTypes.has(type));
    this.#paintTicks(events, lastFrame);
    const past = events.findLastIndex((event) => event.frame <= frame) + 1;
    const first = Math.max(Math.min(past - MAX_ROWS / 2, events.length - MAX_ROWS), 0);
    const shown = events.slice(first, first + MAX_ROWS);
    if (!this.#rowsChanged([shown, past])) return;
    this.#showRows(shown);
    const latest = this.#list.children[past - first - 1];
    if (latest instanceof HTMLElement && !this.#list.matches(':focus-within'))
      this.#list.scrollTop = latest.offsetTop + 2 * latest.offsetHeight - this.#list.clientHeight;
  }

  /** @param {GameEvent[]} events @param {number} lastFrame */
  #paintTicks(events, lastFrame) {
    const width = (this.#ticks.width = this.#ticks.clientWidth);
    const context = /** @type {CanvasRenderingContext2D} */ (this.#ticks.getContext('2d'));
    for (const {type, frame} of events) {
      context.fillStyle = COLORS[type];
      context.fillRect(Math.round((frame / Math.max(lastFrame, 1)) * (width - 2)), 0, 2, 1);
    }
  }

  /** @param {GameEvent} event */
  #makeRow({frame, type, name, entity, data, reason, message}) {
    const row = make(
      'button',
      {type: 'button', className: 'row'},
      span('frame', String(frame)),
      span('type', type),
      span('name', name),
      span('subject', describe(entity)),
      make(
        'span',
        {className: 'hint', title: reason ?? message},
        reason ?? message ?? describe(data),
      ),
    );
    row.style.setProperty('--color', COLORS[type]);
    row.onclick = () => {
      this.seek(frame);
      if (entity) this.session.select(entity.id);
    };
    const show = () => row.classList.toggle('dimmed', frame > (this.session.view?.frame ?? 0));
    return {element: row, show};
  }
}
