// A run on the server, played on the bare page through an MCP client.
import {coalesced, report, ToolError} from '../common/client.js';
import {sendActs} from '../common/controls.js';
import {button} from '../common/dom.js';
import {Page} from './page.js';

const MOST_SOUND_SECONDS = 0.5; // what is older than this is not played any more

export class RemoteGame {
  /** @type {GameControls | undefined} */
  #controls;
  /** @type {number | undefined} */
  #heardTo;

  /** @param {import('../common/client.js').Client} client @param {string} run a handle */
  constructor(client, run) {
    this.client = client;
    this.run = run;
    this.viewUri = `diorama://draw/run/${encodeURIComponent(run)}`;
    /** @type {Page} */
    this.page = new Page(this, client.readMedia, this.refresh);
  }

  get isPlaying() {
    return Boolean(this.page.surface.view?.playing);
  }

  /** A game with seats that is not playing by the clock moves when its players do. */
  get takesInput() {
    return this.isPlaying || Boolean(this.#controls?.team);
  }

  /** @param {string} tool @param {Json} [args] */
  #call(tool, args) {
    return this.client.call(tool, {run: this.run, ...args});
  }

  /** At the start, and whenever the connection is back. */
  async open() {
    const {controls} = this.page;
    controls.input.bind((await this.client.read('diorama://settings/inputs')).inputs);
    const {team, held} = await this.#readControls();
    // Only a seat knows that what is down is its own, from before a reload.
    if (team) controls.reset(held);
    await this.refresh();
  }

  async #readControls() {
    /** @type {GameControls} */
    const controls = await this.client.read(
      `diorama://runs/${encodeURIComponent(this.run)}/controls`,
    );
    const {scene = '', team, canAct} = (this.#controls = controls);
    const turn = canAct || this.isPlaying ? '' : ' · waiting';
    document.title = team ? `${team} · ${scene}` : scene;
    this.page.setName(team ? `You are ${team}${turn}` : scene);
    this.page.showControls(controls);
    return controls;
  }

  /** Reads the view, and after it what changes less often. */
  refresh = coalesced(async () => {
    const {width} = this.page.surface.size;
    try {
      this.page.show(await this.client.read(`${this.viewUri}?width=${width}`));
    } catch (error) {
      if (error instanceof ToolError && error.code !== 'offline') this.page.cover(error.message);
      throw error;
    }
    const resume = () => this.setPlaying(true);
    this.page.cover(...(this.takesInput ? [] : ['Paused', button('Resume', resume)]));
    this.page.controls.update();
    this.#playSounds();
    this.#follow();
    await new Promise(requestAnimationFrame);
  });

  /** @param {boolean} playing */
  async setPlaying(playing) {
    await this.#call('game_play', {playing}).catch(report);
    this.refresh();
  }

  #follow = coalesced(
    async () => {
      const {team, canAct} = await this.#readControls();
      if (team && !this.isPlaying && (!canAct || !this.page.surface.view?.frame)) this.#awaitTurn();
    },
    () => (this.isPlaying ? 500 : 50),
  );

  #playSounds = coalesced(async () => {
    const {frame: to = 0, fps = 60} = this.page.surface.view ?? {};
    const heardTo = this.#heardTo ?? to;
    this.#heardTo = to;
    // A seat's frames come in bursts, all of which have only just been played.
    const oldest = this.isPlaying ? Math.ceil(to - fps * MOST_SOUND_SECONDS) : 0;
    const from = Math.max(heardTo + 1, oldest);
    if (from > to) return;
    const {events} = await this.#call('game_events', {from, to, type: 'sound'});
    this.page.playSounds(events.map((/** @type {Json} */ {name}) => name));
  });

  /** A seat's step waits only so long for the other seats, and is then made again. */
  #awaitTurn = coalesced(async () => {
    while (!this.isPlaying && (await this.#call('game_step')).stopped === 'budget');
    this.refresh();
  });

  onQueued = coalesced(async () => {
    await sendActs(this.page.controls, (acts) => this.#call('game_act', {acts}), report);
    if (this.#controls?.team && !this.isPlaying) this.#awaitTurn();
    this.refresh();
  });
}
