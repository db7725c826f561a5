// What the panels share: the connection, the scene or run that is open, and the selection.
//
// The page keeps no copy of the game to patch. Whoever changes something, the server says so, and
// each panel reads again what it shows.
import {coalesced, ignoreRefusal, report, SocketClient} from '../common/client.js';
import {changeDetector, isTyping, notify} from '../common/dom.js';

/**
 * `target`: another scene or run is open. `change`: the open one has changed. `view`: its draw list
 * has come. `project`: the list of scenes and runs has changed.
 * @typedef {'connection' | 'project' | 'target' | 'change' | 'view' | 'selection'} Topic
 */

/** @param {Target} target */
export const viewUri = ({scene, run}) =>
  `diorama://draw/${run ? 'run' : 'scene'}/${encodeURIComponent(run ?? scene ?? '')}`;

export class Session {
  /** @type {Project} */
  project = {scenes: [], runs: [], templates: [], presets: []};
  /** @type {Target | undefined} */
  target;
  /** @type {View | undefined} */
  view;
  /** @type {number | undefined} an entity's id */
  selected;
  /** Whether to open a run when another client starts one. */
  follows = true;

  #events = new EventTarget();
  #token = new URLSearchParams(location.search).get('token');
  #projectChanged = changeDetector();
  #hasProject = false;

  client = new SocketClient('inspector', this.#token, {
    onConnection: () => {
      this.emit('connection');
      if (this.client.isConnected) this.#resume().catch(ignoreRefusal);
    },
    onNotification: (method) => {
      if (method === 'notifications/resources/updated') this.emit('change');
      if (!this.isPlaying || method === 'notifications/resources/list_changed') this.readProject();
    },
  });

  start() {
    this.client.connect();
    // A scene's file may be made or changed with no client's help.
    setInterval(() => document.hidden || this.readProject(), 2000);
  }

  /** @param {Topic[]} topics @param {() => unknown} listener */
  on(topics, listener) {
    for (const topic of topics) this.#events.addEventListener(topic, () => listener());
  }

  /** @param {Topic} topic */
  emit(topic) {
    this.#events.dispatchEvent(new Event(topic));
  }

  get isPlaying() {
    return Boolean(this.view?.playing);
  }

  /** How long a panel rests between reads, so that a playing game spends its time on the view. */
  rest = () => (this.isPlaying ? 200 : 30);

  async #resume() {
    if (this.target) this.open(this.target, this.selected);
    await this.readProject();
  }

  readProject = coalesced(
    async () => {
      if (!this.client.isConnected) return;
      const known = new Set(this.project.runs.map(({run}) => run));
      const before = this.#revision();
      this.project = await this.client.call('project_info');
      const started = this.project.runs.findLast(({run}) => !known.has(run));
      const isBusy = this.isPlaying || isTyping() || started?.run === this.target?.run;
      if (started && this.#hasProject && this.follows && !isBusy) this.open({run: started.run});
      else if (!this.#exists(this.target)) this.#openAnother();
      else if (before !== this.#revision()) this.emit('change');
      this.#hasProject = true;
      const {scenes, runs, templates} = this.project;
      const listed = runs.map(({run, scene}) => [run, scene]);
      if (this.#projectChanged([scenes, listed, templates])) this.emit('project');
    },
    () => 100,
  );

  #revision() {
    return this.project.scenes.find(({name}) => name === this.target?.scene)?.revision;
  }

  /** @param {Target | undefined} target */
  #exists(target) {
    return (
      this.project.scenes.some(({name}) => name === target?.scene) ||
      this.project.runs.some(({run}) => run === target?.run)
    );
  }

  #openAnother() {
    const asked = new URLSearchParams(location.hash.slice(1));
    const {startScene, scenes} = this.project;
    const names = [asked.get('scene'), this.view?.scene, startScene, scenes[0]?.name];
    /** @type {Target[]} */
    const targets = [{run: asked.get('run') ?? ''}, ...names.map((name) => ({scene: name ?? ''}))];
    const target = targets.find((target) => this.#exists(target));
    if (target || this.target) this.open(target);
  }

  /** @param {Target | undefined} target @param {number} [selected] */
  open(target, selected) {
    /** @param {string} method */
    const watch = (method) =>
      this.target && this.client.request(method, {uri: viewUri(this.target)}).catch(ignoreRefusal);
    watch('resources/unsubscribe');
    this.target = target;
    this.view = undefined;
    this.selected = selected;
    watch('resources/subscribe');
    if (target)
      history.replaceState(null, '', `#${new URLSearchParams(/** @type {Json} */ (target))}`);
    this.emit('target');
  }

  /** @param {number | undefined} id */
  select(id) {
    this.selected = id;
    this.emit('selection');
  }

  /** Calls a tool on what is open. @param {string} name @param {Json} [args] */
  call(name, args) {
    return this.client.call(name, {...this.target, ...args});
  }

  /**
   * The same for something that a person asked for: they hear of a refusal or a warning.
   * @param {string} name @param {Json} [args] @returns {Promise<Json | undefined>}
   */
  async perform(name, args) {
    const reply = await this.call(name, args).catch(report);
    for (const warning of reply?.warnings ?? []) notify(warning.message ?? warning, 'warning');
    // After a refusal too, so that a field goes back to what it was.
    this.emit('change');
    return reply;
  }
}
