// What the panels share: the connection, the scene or run that is open, and the selection.
//
// The page keeps no copy of the game to patch. Whoever changes something, the server says so, and
// each panel reads again what it shows.
import {Client, ToolError} from './client.js';
import {byId, changeDetector, div, isTyping} from './dom.js';

/**
 * `target`: another scene or run is open. `change`: the open one has changed. `view`: its draw list
 * has come. `project`: the list of scenes and runs has changed.
 * @typedef {'connection' | 'project' | 'target' | 'change' | 'view' | 'selection'} Topic
 */

/** @param {Target} target */
export const viewUri = ({scene, run}) =>
  `diorama://draw/${run ? 'run' : 'scene'}/${encodeURIComponent(run ?? scene ?? '')}`;

/** Shows a message for a few seconds. @param {string} message */
export function notify(message, kind = 'error') {
  const notices = byId('notices');
  if (notices.lastChild?.textContent === message) return;
  const notice = notices.appendChild(div(`notice ${kind}`, message));
  if (notices.children.length > 3) notices.firstChild?.remove();
  setTimeout(() => notice.remove(), 3000 + 40 * message.length);
}

/** Tells the person what the server refused. Any other error is thrown again. @param {unknown} error */
export function report(error) {
  if (!(error instanceof ToolError)) throw error;
  notify(error.message);
}

/** Ignores the server's refusal, for a read of what may since have been deleted. @param {unknown} error */
export function ignoreRefusal(error) {
  if (!(error instanceof ToolError)) throw error;
}

/**
 * Returns a function that asks for `work` to be done. Asking while it runs, or while it rests
 * afterwards, has it done once more.
 * @param {() => Promise<unknown>} work @param {() => number} [rest] milliseconds
 */
export function coalesced(work, rest = () => 0) {
  let isRunning = false;
  let isDue = false;
  return async () => {
    isDue = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isDue) {
        isDue = false;
        await work().catch(ignoreRefusal);
        if (rest()) await new Promise((resolve) => setTimeout(resolve, rest()));
      }
    } finally {
      isRunning = false;
    }
  };
}

export class Session {
  /** @type {Project} */
  project = {scenes: [], runs: [], templates: [], presets: []};
  /** @type {Target | undefined} */
  target;
  /** @type {View | undefined} */
  view;
  /** @type {number | undefined} an entity's id */
  selected;
  /** The token is a seat's handle, so there is one game, to watch and play. */
  isSeat = false;
  /** Whether to open a run when another client starts one. */
  follows = true;

  #events = new EventTarget();
  #token = new URLSearchParams(location.search).get('token');
  #projectChanged = changeDetector();
  #hasProject = false;

  client = new Client(this.#token, {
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

  /** Whether the mouse and the keys are the game's, and not the editor's. */
  get takesInput() {
    return this.isPlaying || this.isSeat;
  }

  /** How long a panel rests between reads, so that a playing game spends its time on the view. */
  rest = () => (this.isPlaying ? 200 : 30);

  async #resume() {
    this.isSeat = await this.client.call('project_info').then(() => false, isRefusal);
    document.body.classList.toggle('seat', this.isSeat);
    const target = this.isSeat ? {run: this.#token ?? ''} : this.target;
    if (target) this.open(target, this.selected);
    await this.readProject();
  }

  readProject = coalesced(
    async () => {
      if (this.isSeat || !this.client.isConnected) return;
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
    if (target && !this.isSeat)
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

/** @param {ToolError} error */
function isRefusal(error) {
  if (error.code === 'offline') throw error;
  return error.code === 'refused';
}
