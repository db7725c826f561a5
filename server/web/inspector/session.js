// What the panels share: the connection, the scene or run that is open, and the selection.
//
// The page keeps no copy of the game to patch. Whoever changes something, the server says so, and
// each panel reads again what it shows.
import {coalesced, ignoreRefusal, report, SocketClient, ToolError} from '../common/client.js';
import {button, changeDetector, notify} from '../common/dom.js';

/**
 * `target`: another scene or run is open. `change`: the open one has changed. `view`: its draw list
 * has come. `project`: the list of scenes and runs has changed. `entities`: those that are selected
 * have been read. `poll`: files may have changed with no client's help.
 * @typedef {'connection' | 'project' | 'target' | 'change' | 'view' | 'selection' | 'entities' | 'poll'} Topic
 */

const MAX_SELECTED = 200;
const CHANGES_A_RUN = /^(entity_|component_|scene_edit|game_(act|step|play))/;

/** @param {Target} target */
export const viewUri = ({scene, run}) =>
  `diorama://draw/${run ? 'run' : 'scene'}/${encodeURIComponent(run ?? scene ?? '')}`;

/** @param {string} run @param {string} view */
export const runUri = (run, view) => `diorama://runs/${encodeURIComponent(run)}/${view}`;

/** What this page is called in a scene's history. It lasts through a reload. */
const pageName = () =>
  (sessionStorage.page ??= `inspector ${Math.random().toString(36).slice(2, 6)}`);

export class Session {
  /** @type {Project} */
  project = {scenes: [], runs: [], templates: [], presets: []};
  /** @type {Target | undefined} */
  target;
  /** @type {View | undefined} */
  view;
  /** @type {number[]} the ids of entities, in the order in which they were selected */
  selection = [];
  /** @type {Json[]} those entities, as entity_get last gave them */
  entities = [];
  /** @type {number | undefined} the frame of another's run that this page alone is looking at */
  pastFrame;
  /** How many of the person's own calls have ended. What was read before the last may lack its effect. */
  performed = 0;
  /** Whether to open a run when another client starts one. */
  follows = true;

  #events = new EventTarget();
  #token = new URLSearchParams(location.search).get('token');
  #projectChanged = changeDetector();
  #hasProject = false;
  #starting = 0;
  /** @type {Promise<unknown>} */
  #lastEdit = Promise.resolve();
  /** @type {Promise<Json[]> | undefined} */
  #past;
  /** @type {string | undefined} the scene of what was open, which outlasts a run */
  #lastScene;

  client = new SocketClient(pageName(), this.#token, {
    onConnection: () => {
      this.emit('connection');
      if (!this.client.isConnected) return;
      this.#watch('resources/subscribe');
      this.emit('change');
      this.readProject();
    },
    onNotification: (method) => {
      if (method === 'notifications/resources/updated') this.emit('change');
      if (!this.view?.playing || method === 'notifications/resources/list_changed')
        this.readProject();
    },
  });

  start() {
    this.client.connect();
    const poll = () => {
      if (document.hidden) return;
      this.readProject();
      if (this.target?.scene) this.emit('poll');
    };
    setInterval(poll, 2000);
    addEventListener('focus', poll);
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
    return Boolean(this.view?.playing) && this.pastFrame === undefined;
  }

  /** The entity that was selected last. */
  get selected() {
    return this.selection.at(-1);
  }

  /** Whether this page started the open run, and so may rewind it. */
  get ownsRun() {
    return sessionStorage[`started ${this.target?.run}`] !== undefined;
  }

  /** How long a panel rests between reads, so that a playing game spends its time on the view. */
  rest = () => (this.view?.playing ? 200 : 30);

  readProject = coalesced(
    async () => {
      if (!this.client.isConnected) return;
      const known = new Set(this.project.runs.map(({run}) => run));
      const [before, {target}] = [this.#revision(), this];
      const project = await this.client.call('project_info');
      for (let page = project; page.nextCursor; project.scenes.push(...page.scenes))
        page = await this.client.call('project_info', {cursor: page.nextCursor});
      // What was opened meanwhile may be newer than this list.
      if (target !== this.target || this.#starting) return void this.readProject();
      this.project = project;
      const {scenes, runs, templates} = this.project;
      for (const run of known)
        if (!this.#exists({run})) sessionStorage.removeItem(`started ${run}`);
      const started = runs.findLast(
        ({run}) => !known.has(run) && !sessionStorage[`started ${run}`],
      );
      if (started && this.#hasProject && started.run !== target?.run) this.#follow(started);
      if (!this.#exists(this.target)) this.#openAnother();
      else if (before !== this.#revision()) this.emit('change');
      this.#hasProject = true;
      const listed = runs.map(({run, scene}) => [run, scene]);
      if (this.#projectChanged([scenes, listed, templates])) this.emit('project');
    },
    () => 100,
  );

  /** @param {Project['runs'][0]} started */
  #follow({run, scene}) {
    if (!this.follows) return;
    const isInField = document.activeElement?.matches('input:not([type=range]), textarea');
    if (!this.isPlaying && !isInField) return this.open({run});
    const watch = button('Watch', () => this.open({run}));
    notify(`Run ${run} of ${scene} has started.`, 'done', watch);
  }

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
    const names = [asked.get('scene'), this.#lastScene, startScene, scenes[0]?.name];
    /** @type {Target[]} */
    const targets = [{run: asked.get('run') ?? ''}, ...names.map((name) => ({scene: name ?? ''}))];
    const target = targets.find((target) => this.#exists(target));
    const {run, scene} = this.target ?? {};
    if (run) notify(`Run ${run} was stopped by someone else.`, 'warning');
    if (scene) notify(`The scene ${scene} was renamed or deleted.`, 'warning');
    if (target || this.target) this.open(target);
  }

  /** @param {string} method */
  #watch(method) {
    if (this.target) this.client.request(method, {uri: viewUri(this.target)}).catch(ignoreRefusal);
  }

  /** @param {Target | undefined} target @param {number[]} [selection] */
  open(target, selection = []) {
    this.#watch('resources/unsubscribe');
    const listed = this.project.runs.find(({run}) => run === target?.run);
    this.#lastScene = target?.scene ?? listed?.scene ?? this.#lastScene;
    this.target = target;
    this.view = this.pastFrame = undefined;
    this.selection = selection;
    this.#watch('resources/subscribe');
    if (target)
      history.replaceState(null, '', `#${new URLSearchParams(/** @type {Json} */ (target))}`);
    this.emit('target');
  }

  /**
   * Calls a tool that makes a run, and opens that run as this page's own.
   * @param {string} name @param {Json} args @returns {Promise<Json | undefined>}
   */
  async startRun(name, args) {
    this.#starting++;
    await this.#lastEdit;
    const reply = await this.client.call(name, args).catch(report);
    this.#starting--;
    if (!reply) return undefined;
    if (!reply.seats) this.claim(reply.run);
    this.open({run: reply.run}, this.selection);
    this.readProject();
    return reply;
  }

  /** Notes that this page made a run, so that it is not followed as another's. @param {string} run */
  claim(run) {
    sessionStorage[`started ${run}`] = 'yes';
  }

  /** Shows a frame of the open run without moving the run. @param {number | undefined} frame none for the present */
  lookBack(frame) {
    this.pastFrame = frame;
    this.#past = undefined;
    this.emit('change');
  }

  /** Every entity at `pastFrame`, in tree order. @returns {Promise<Json[]>} */
  readPast() {
    const uri = runUri(this.target?.run ?? '', `state?frame=${this.pastFrame}`);
    return (this.#past ??= this.client.read(uri).then(({entities}) => entities));
  }

  /** @param {number | number[] | undefined} ids */
  select(ids) {
    this.selection = [...new Set([ids ?? []].flat())].slice(-MAX_SELECTED);
    this.emit('selection');
  }

  /** Adds an entity to the selection, or takes it out. @param {number} id */
  toggleSelected(id) {
    const others = this.selection.filter((other) => other !== id);
    this.select(others.length < this.selection.length ? others : [...others, id]);
  }

  /** Calls a tool on what is open. @param {string} name @param {Json} [args] */
  call(name, args) {
    return this.client.call(name, {...this.target, ...args});
  }

  /**
   * The same for something that a person asked for: they hear of a refusal or a warning.
   * @param {string} name @param {Json} [args] @returns {Promise<Json | undefined>}
   */
  perform(name, args) {
    return this.#performAfter(this.#lastEdit, name, () => args ?? {});
  }

  /**
   * For an edit whose arguments depend on how things stand. `prepare` runs once the person's earlier
   * edits are done, and later ones wait for it. It may throw a ToolError, or return nothing to give up.
   * @param {string} name
   * @param {(call: Session['call']) => Json | undefined | Promise<Json | undefined>} prepare
   */
  performInTurn(name, prepare) {
    const reply = this.#performAfter(this.#lastEdit, name, prepare);
    this.#lastEdit = reply.catch(() => {});
    return reply;
  }

  /**
   * @param {Promise<unknown>} earlier @param {string} name
   * @param {Parameters<Session['performInTurn']>[1]} prepare @returns {Promise<Json | undefined>}
   */
  async #performAfter(earlier, name, prepare) {
    const {target, pastFrame} = this;
    /** @type {Session['call']} */
    const call = (name, args) => this.client.call(name, {...target, ...args});
    await earlier;
    try {
      if (pastFrame !== undefined && CHANGES_A_RUN.test(name))
        throw refusal('This is the past of someone else’s run. Play makes you a copy from here.');
      const args = await prepare(call);
      const reply = args && (await call(name, args));
      notifyWarnings(reply);
      return reply;
    } catch (error) {
      return void report(error);
    } finally {
      this.performed++;
      this.emit('change');
    }
  }
}

/** @param {Json | undefined} reply of a tool */
export function notifyWarnings(reply) {
  for (const warning of reply?.warnings ?? []) notify(warning.message ?? warning, 'warning');
}

/** The page's own refusal, which is reported as the server's are. @param {string} message */
export const refusal = (message) => new ToolError({code: 'refused', message});
