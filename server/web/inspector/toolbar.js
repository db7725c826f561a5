// The bar along the top: what is open, undo and save, and play, pause and step. Also their keys.
import {coalesced, report} from '../common/client.js';
import {
  button,
  byId,
  changeDetector,
  div,
  fill,
  icon,
  iconButton,
  isTyping,
  keptList,
  make,
  menu,
  notify,
  option,
  optionGroup,
  span,
  toggle,
} from '../common/dom.js';
import {deleteSelected, duplicateSelected, undo} from './commands.js';
import {openRenameDialog} from './rename.js';
import {runUri} from './session.js';
import {hasDraft} from './text_field.js';

const SPEEDS = [0.25, 0.5, 1, 2, 4];
const SEEDS = 1e6;

/** @param {number} speed */
const speedOption = (speed) => option(String(speed), `${speed}×`);

/** A group of the picker's options. @param {string} label */
function makeChoices(label) {
  const element = make('optgroup', {label});
  const show = keptList(
    element,
    (/** @type {[Target, string]} */ [target]) => target,
    ([target]) => {
      const choice = option(JSON.stringify(target));
      return {element: choice, show: ([, text]) => fill(choice, text)};
    },
  );
  return {element, show};
}

export class Toolbar {
  #scenes = makeChoices('Scenes');
  #runs = makeChoices('Runs');
  #picker = make(
    'select',
    {className: 'picker', 'aria-label': 'Scene or run'},
    this.#scenes.element,
    this.#runs.element,
  );
  #newScene = menu('New scene', (template) => this.#createScene(template));
  #undo = iconButton('undo', 'Undo (Ctrl+Z)', () => void undo(this.session, false));
  #redo = iconButton('redo', 'Redo (Ctrl+Shift+Z)', () => void undo(this.session, true));
  #rename = button('Rename', () => openRenameDialog(this.session), {
    title: 'An entity, team, message, file… (F2)',
  });
  #save = button('Save', () => this.#saveScene(), {title: 'Ctrl+S'});
  #play = button('', () => this.#playOrPause(), {className: 'primary', title: 'Ctrl+Enter'});
  #toStart = iconButton('start', 'Back to the start', () => this.timeline.seek(0));
  #step = iconButton('step', 'Step a frame (.)', () => this.#stepFrame());
  #stop = iconButton('stop', 'Stop the run', () => this.#stopRun());
  #speed = make('select', {'aria-label': 'Speed'}, ...SPEEDS.map(speedOption));
  #speedChanged = changeDetector();
  #status = span('status', 'Connecting');

  /**
   * @param {import('./session.js').Session} session @param {import('./stage.js').Stage} stage
   * @param {import('./timeline.js').Timeline} timeline
   */
  constructor(session, stage, timeline) {
    this.session = session;
    this.stage = stage;
    this.timeline = timeline;
    const follow = button('Follow', undefined, {
      title: 'Open a run when another client starts one',
    });
    toggle(follow, session.follows, (isOn) => (session.follows = isOn));
    fill(
      byId('toolbar'),
      div(
        'side',
        make('img', {src: 'icon.svg', alt: ''}),
        make('h1', {}, 'Diorama'),
        this.#picker,
        this.#newScene.element,
      ),
      div('transport', this.#toStart, this.#play, this.#step, this.#stop, this.#speed),
      div('side end', this.#undo, this.#redo, this.#rename, this.#save, follow, this.#status),
    );
    this.#speed.value = '1';
    this.#speed.onchange = () => session.isPlaying && this.#setPlaying(true);
    this.#picker.onchange = () => session.open(JSON.parse(this.#picker.value));
    session.on(['view'], this.#followSpeed);
    addEventListener('keydown', (event) => this.#press(event));
    session.on(['project', 'target'], () => this.#showProject());
    session.on(['project', 'target', 'view', 'connection'], () => this.#showState());
    this.#showState();
  }

  #showProject() {
    const {project, target} = this.session;
    this.#scenes.show(
      project.scenes.map(({name, unsaved}) => [{scene: name}, unsaved ? `${name} •` : name]),
    );
    this.#runs.show(project.runs.map(({run, scene}) => [{run}, `${scene}, run ${run}`]));
    this.#picker.value = JSON.stringify(target);
    this.#newScene.offer(
      option('-', 'Empty'),
      optionGroup(
        'From a template',
        project.templates.map((name) => option(name)),
      ),
    );
  }

  #followSpeed = coalesced(
    async () => {
      const {client, target, isPlaying} = this.session;
      const {speed} =
        isPlaying && target?.run ? await client.read(runUri(target.run, 'status')) : {speed: 0};
      if (!this.#speedChanged(speed) || !speed) return;
      const speeds = [...new Set([...SPEEDS, speed])].sort((a, b) => a - b);
      if (!SPEEDS.includes(speed)) fill(this.#speed, ...speeds.map(speedOption));
      this.#speed.value = String(speed);
    },
    () => 500,
  );

  #showState() {
    const {client, project, target, view, isPlaying} = this.session;
    const scene = project.scenes.find(({name}) => name === target?.scene);
    this.#undo.disabled = this.#redo.disabled = this.#rename.disabled = !scene;
    this.#save.disabled = !scene?.unsaved;
    this.#play.disabled = this.#step.disabled = !view;
    this.#stop.disabled = this.#toStart.disabled = !target?.run;
    const label = isPlaying ? 'Pause' : 'Play';
    if (this.#play.textContent !== label)
      fill(this.#play, icon(isPlaying ? 'pause' : 'play'), label);
    fill(this.#status, client.isConnected ? 'Connected' : 'Reconnecting');
    this.#status.classList.toggle('connected', client.isConnected);
    const title = view ? `${view.scene} · Diorama` : 'Diorama';
    if (document.title !== title) document.title = title;
  }

  /** @param {string} template */
  async #createScene(template) {
    const scene = prompt('A name for the new scene')?.trim();
    const args = {scene, template: template === '-' ? undefined : template};
    if (!scene || !(await this.session.client.call('scene_create', args).catch(report))) return;
    this.session.open({scene});
    this.session.readProject();
  }

  async #saveScene() {
    const {session} = this;
    const focused = document.activeElement;
    if (hasDraft(focused)) focused?.dispatchEvent(new Event('change')); // which sends it
    const reply = await session.performInTurn('scene_save', (call) =>
      call('scene_save', {dryRun: true}).then(
        () => ({}),
        (error) => {
          if (error.code !== 'conflict') throw error;
          return confirm(`${error.message}\n\nSave over it?`) ? {force: true} : undefined;
        },
      ),
    );
    if (reply) notify('Saved.', 'done');
    session.readProject();
  }

  /** Starts a run of the open scene, or a copy of the past that is shown. Returns whether a run is open now. */
  async #ensureRun() {
    const {session} = this;
    const {target, pastFrame: frame} = session;
    if (target?.run && frame === undefined) return true;
    const reply = await (target?.run
      ? session.startRun('game_rewind', {...target, frame, fork: true})
      : session.startRun('game_start', {...target, seed: Math.ceil(Math.random() * SEEDS)}));
    return Boolean(reply);
  }

  /** @param {boolean} playing */
  async #setPlaying(playing) {
    await this.session.perform('game_play', {playing, speed: Number(this.#speed.value)});
  }

  async #playOrPause() {
    const playing = !this.session.isPlaying;
    if (playing) this.stage.reveal();
    if (await this.#ensureRun()) await this.#setPlaying(playing);
  }

  async #stepFrame() {
    const {pastFrame} = this.session;
    if (pastFrame !== undefined) return this.timeline.seek(pastFrame + 1);
    if (!(await this.#ensureRun())) return;
    if (this.session.isPlaying) await this.#setPlaying(false);
    const {frame = 0, lastFrame = 0} = this.session.view ?? {};
    // Stepping would drop the frames that lie ahead.
    if (frame < lastFrame) this.timeline.seek(frame + 1);
    else this.session.perform('game_step', {frames: 1});
  }

  async #stopRun() {
    const {session} = this;
    const {run} = session.target ?? {};
    if (!session.ownsRun && !confirm(`This page did not start run ${run}. End it for everyone?`))
      return;
    const scene = session.project.runs.find((each) => each.run === run)?.scene;
    if (scene) session.open({scene}, session.selection);
    await session.client.call('game_stop', {run}).catch(report);
    session.readProject();
  }

  /** @param {KeyboardEvent} event */
  #shortcutFor({key, ctrlKey, metaKey, shiftKey, repeat}) {
    const {session} = this;
    const focused = document.activeElement;
    if (focused?.closest('dialog')) return undefined;
    if (ctrlKey || metaKey) {
      if (key === 'Enter') return () => this.#play.click();
      if (key === 's') return () => session.target?.scene && this.#saveScene();
      // The browser undoes typing. Past that, its own history is of text that the server has replaced.
      if (hasDraft(focused) || (isTyping() && !focused?.closest('#properties'))) return undefined;
      if (repeat && isTyping() && key === 'z') return () => {};
      if (key.toLowerCase() === 'z') return () => (shiftKey ? this.#redo : this.#undo).click();
      return {y: () => this.#redo.click(), d: () => duplicateSelected(session)}[key];
    }
    if (isTyping()) return undefined;
    if (key === '0') return () => this.stage.lookAt(undefined);
    if (session.isPlaying) return undefined;
    const frame = session.pastFrame ?? session.view?.frame;
    return {
      '.': () => this.#step.click(),
      ',': () => frame && this.timeline.seek(frame - 1),
      F2: () => this.#rename.click(),
      Escape: () => session.select(undefined),
      Delete: () => focused?.matches('[role=tree], canvas') && deleteSelected(session),
    }[key];
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const shortcut = !event.defaultPrevented && this.#shortcutFor(event);
    if (!shortcut) return;
    event.preventDefault();
    shortcut();
  }
}
