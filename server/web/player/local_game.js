// A game that runs in the page: its clock, its log, and going back in it.
import {explainRefusals} from '../common/controls.js';
import {GameStorage} from './storage.js';

const MOST_SECONDS_BEHIND = 0.25; // a longer stall is skipped, not caught up on
const SLICE = 12; // milliseconds of work, after which the page gets its turn
const MOST_UNDOS = 1000;

export class LocalGame {
  frame = 0;
  /** @type {Progress} */
  #progress = {start: {}, log: [], lastFrame: 0, choices: []};
  /** Part of a frame that the clock has passed. Half, so that jitter never drops or doubles one. */
  #framesDue = 0.5;
  /** @type {number | undefined} the frame in which what is being dragged was picked up */
  #draggedFrom;

  /**
   * @param {(call: string, request?: Json) => any} engine @param {PackedGame} packed
   * @param {import('./page.js').Page} page
   */
  constructor(engine, packed, page) {
    this.engine = engine;
    this.packed = packed;
    this.page = page;
    this.storage = new GameStorage(packed.start.scene, packed.edition);
  }

  /** @param {Json} options as for game_start */
  start(options) {
    this.#begin({start: {...this.packed.start, ...options}, log: [], lastFrame: 0, choices: []});
    this.#settle();
  }

  /** With a new seed, and the save slot. */
  startAfresh() {
    this.start({...this.storage.readSlot(), seed: crypto.getRandomValues(new Uint32Array(1))[0]});
  }

  /** @param {Progress} progress */
  #begin(progress) {
    this.frame = this.engine('start', progress).frame;
    this.#progress = progress;
  }

  /**
   * Replays what the browser has kept, if anything. Another start meanwhile ends that.
   * @param {(share: number) => void} onProgress
   */
  async resume(onProgress) {
    const kept = this.storage.readProgress();
    if (!kept) return this.startAfresh();
    this.#begin(kept);
    for (let frames = 1; this.frame < kept.lastFrame;) {
      const began = performance.now();
      frames = Math.min(frames, kept.lastFrame - this.frame);
      this.frame = this.engine('step', {frames}).frame;
      if (performance.now() - began < 4 * SLICE) frames *= 2;
      onProgress(this.frame / kept.lastFrame);
      await new Promise((resolve) => setTimeout(resolve));
      if (this.#progress !== kept) return;
    }
    this.#settle();
  }

  /** After a jump in time, when keys may be down in the game that no finger is on. */
  #settle() {
    this.page.controls.reset(this.showControls().held);
    this.keep();
    this.draw();
  }

  /** @returns {GameControls} */
  showControls() {
    const controls = this.engine('controls');
    this.page.showControls(controls);
    return controls;
  }

  draw() {
    this.page.show({...this.engine('view', this.page.surface.size), run: 'here'});
  }

  /** Brings the browser's copy up to date. */
  keep() {
    const progress = this.#progress;
    if (this.frame < progress.lastFrame) return; // it is still being replayed
    const {log, flags, variables} = this.engine('progress', {from: progress.log.length});
    Object.assign(progress, {log: progress.log.concat(log), lastFrame: this.frame});
    this.storage.writeProgress(progress);
    this.storage.writeSlot({flags, variables});
  }

  /**
   * As game_step: without `frames`, until the acts are done.
   * @param {number} [frames] @param {Json[]} [acts]
   * @param {boolean} [isLenient] an act on what has gone is refused by itself, and is no error
   */
  step(frames, acts, isLenient) {
    const reply = this.engine('step', {frames, acts, isLenient});
    this.frame = reply.frame;
    if (this.packed.hasUndo && reply.choices.length)
      this.#progress.choices = this.#progress.choices.concat(reply.choices).slice(-MOST_UNDOS);
    for (const warning of reply.warnings) console.warn(warning);
    this.page.playSounds(reply.sounds);
    return reply;
  }

  /** One frame, with what the player has done since the last. */
  playFrame() {
    const {controls} = this.page;
    controls.update();
    const queued = controls.takeFrame();
    const acts = queued.map(({act}) => act);
    const reply = this.step(1, acts, true);
    explainRefusals(queued, reply.acts);
    // Undo takes a drag back whole, or it would leave the thing in mid-air.
    const drags = acts.filter(({type}) => type === 'drag');
    if (!drags.length) return;
    this.#draggedFrom ??= this.frame;
    if (drags.at(-1)?.drop === false) return;
    if (this.packed.hasUndo && reply.choices.length)
      this.#progress.choices.splice(-1, 1, this.#draggedFrom);
    this.#draggedFrom = undefined;
  }

  /** Whether the bots have chosen for the next frame by that time. @param {number} end */
  #think(end) {
    const {bot, bots} = this.#progress.start;
    if (!bot && !bots) return true;
    while (!this.engine('think').isReady) if (performance.now() >= end) return false;
    return true;
  }

  /** Plays the frames that fall into this much time, as far as it can without a stall. @param {number} seconds */
  advance(seconds) {
    const [began, from] = [performance.now(), this.frame];
    this.#framesDue += Math.min(seconds, MOST_SECONDS_BEHIND) * this.#progress.start.fps;
    for (; this.#framesDue >= 1 && performance.now() - began < 4 * SLICE; this.#framesDue--) {
      if (!this.#think(began + SLICE)) break;
      this.playFrame();
    }
    this.#framesDue %= 1;
    if (this.frame !== from) this.draw();
  }

  get canUndo() {
    return this.#progress.choices.length > 0;
  }

  /** Goes back to just before the player's last choice. */
  undo() {
    const progress = this.#progress;
    const choice = progress.choices.pop();
    if (choice === undefined) return;
    this.frame = this.engine('rewind', {frame: choice - 1}).frame;
    progress.log = progress.log.filter(([frame]) => frame <= this.frame);
    progress.lastFrame = this.frame;
    this.#settle();
  }

  /** The game so far as a recorded test, which expects the scene, flags and variables as they are. */
  recordTest() {
    const {flags, variables} = this.engine('progress', {from: Number.MAX_SAFE_INTEGER});
    const [scene] = this.engine('read', {readings: [{field: 'scene'}]}).values;
    const stored = Object.entries({flags, variables}).flatMap(([store, values]) =>
      Object.entries(values).map(([name, value]) => ({field: `${store}.${name}`, value})),
    );
    return this.engine('test', {expect: [{field: 'scene', value: scene}, ...stored]}).text;
  }
}
