// The bar along the top: what is open, undo and save, and play, pause and step. Also their keys.
import {report} from '../common/client.js';
import {
  button,
  byId,
  div,
  fill,
  icon,
  iconButton,
  isTyping,
  make,
  menu,
  notify,
  option,
  optionGroup,
  span,
  toggle,
} from '../common/dom.js';

const SPEEDS = [0.25, 0.5, 1, 2, 4];

export class Toolbar {
  #picker = make('select', {className: 'picker', 'aria-label': 'Scene or run'});
  #newScene = menu('New scene', (template) => this.#createScene(template));
  #undo = iconButton('undo', 'Undo (Ctrl+Z)', () => this.session.perform('scene_undo'));
  #redo = iconButton('redo', 'Redo (Ctrl+Shift+Z)', () =>
    this.session.perform('scene_undo', {redo: true}),
  );
  #save = button('Save', () => this.#saveScene(), {title: 'Ctrl+S'});
  #play = button('', () => this.#playOrPause(), {className: 'primary', title: 'Ctrl+Enter'});
  #toStart = iconButton('start', 'Back to the start', () => this.timeline.seek(0));
  #step = iconButton('step', 'Step a frame (.)', () => this.#stepFrame());
  #stop = iconButton('stop', 'Stop the run', () => this.#stopRun());
  #speed = make(
    'select',
    {'aria-label': 'Speed'},
    ...SPEEDS.map((speed) => option(String(speed), `${speed}×`)),
  );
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
      div('side end', this.#undo, this.#redo, this.#save, follow, this.#status),
    );
    this.#speed.value = '1';
    this.#speed.onchange = () => session.isPlaying && this.#setPlaying(true);
    this.#picker.onchange = () => {
      session.open(JSON.parse(this.#picker.value));
      this.#picker.blur();
    };
    addEventListener('keydown', (event) => this.#press(event));
    session.on(['project', 'target'], () => this.#showProject());
    session.on(['project', 'target', 'view', 'connection'], () => this.#showState());
    this.#showState();
  }

  #showProject() {
    const {project, target} = this.session;
    const scenes = project.scenes.map(({name, unsaved}) =>
      option(JSON.stringify({scene: name}), unsaved ? `${name} •` : name),
    );
    const runs = project.runs.map(({run, scene}) =>
      option(JSON.stringify({run}), `${scene}, run ${run}`),
    );
    fill(this.#picker, optionGroup('Scenes', scenes), optionGroup('Runs', runs));
    this.#picker.value = JSON.stringify(target);
    this.#newScene.offer(
      option('-', 'Empty'),
      optionGroup(
        'From a template',
        project.templates.map((name) => option(name)),
      ),
    );
  }

  #showState() {
    const {client, project, target, view, isPlaying} = this.session;
    const scene = project.scenes.find(({name}) => name === target?.scene);
    this.#undo.disabled = this.#redo.disabled = !scene;
    this.#save.disabled = !scene?.unsaved;
    this.#play.disabled = this.#step.disabled = !view;
    this.#stop.disabled = this.#toStart.disabled = !target?.run;
    const label = isPlaying ? 'Pause' : 'Play';
    if (this.#play.textContent !== label)
      fill(this.#play, icon(isPlaying ? 'pause' : 'play'), label);
    this.#status.textContent = client.isConnected ? 'Connected' : 'Reconnecting';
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
    this.stage.canvas.focus(); // leaving a field commits what was typed in it
    const reply = await session.call('scene_save').catch(async (error) => {
      if (error.code !== 'conflict') return report(error);
      if (!confirm(`${error.message}\n\nSave over it?`)) return undefined;
      return session.perform('scene_save', {force: true});
    });
    if (reply) notify('Saved.', 'done');
    session.readProject();
  }

  /** Starts a run where a scene is open. Returns whether one is open now. */
  async #ensureRun() {
    const {session} = this;
    if (session.target?.run) return true;
    const reply = await session.call('game_start').catch(report);
    if (reply) session.open({run: reply.run}, session.selected);
    return Boolean(reply);
  }

  /** @param {boolean} playing */
  async #setPlaying(playing) {
    await this.session.perform('game_play', {playing, speed: Number(this.#speed.value)});
    this.stage.canvas.focus();
  }

  async #playOrPause() {
    const playing = !this.session.isPlaying;
    if (await this.#ensureRun()) await this.#setPlaying(playing);
  }

  async #stepFrame() {
    if (!(await this.#ensureRun())) return;
    if (this.session.isPlaying) await this.#setPlaying(false);
    const {frame = 0, lastFrame = 0} = this.session.view ?? {};
    // Stepping would drop the frames that lie ahead.
    if (frame < lastFrame) this.timeline.seek(frame + 1);
    else await this.session.perform('game_step', {frames: 1});
  }

  async #stopRun() {
    const {session} = this;
    const {run} = session.target ?? {};
    const scene = session.project.runs.find((each) => each.run === run)?.scene;
    if (scene) session.open({scene}, session.selected);
    await session.client.call('game_stop', {run}).catch(report);
    session.readProject();
  }

  /** @param {KeyboardEvent} event */
  #shortcutFor({key, ctrlKey, metaKey, shiftKey}) {
    const {session} = this;
    if (ctrlKey || metaKey) {
      if (key === 'Enter') return () => this.#play.click();
      if (key === 's') return () => session.target?.scene && this.#saveScene();
      if (isTyping()) return undefined;
      if (key.toLowerCase() === 'z') return () => (shiftKey ? this.#redo : this.#undo).click();
      return key === 'y' ? () => this.#redo.click() : undefined;
    }
    if (isTyping() || session.isPlaying) return undefined;
    return {
      '.': () => this.#step.click(),
      ',': () => session.view?.frame && this.timeline.seek(session.view.frame - 1),
      0: () => this.stage.lookAt(undefined),
      Escape: () => session.select(undefined),
      Delete: () =>
        session.selected && session.perform('entity_delete', {entity: session.selected}),
    }[key];
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const shortcut = this.#shortcutFor(event);
    if (!shortcut) return;
    event.preventDefault();
    shortcut();
  }
}
