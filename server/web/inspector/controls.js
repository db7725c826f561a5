// Sends the player's input to the open run, and names its keys below the view.
import {coalesced, report} from '../common/client.js';
import {Controls, sendActs} from '../common/controls.js';
import {byId, changeDetector, div, fill, isTyping} from '../common/dom.js';
import {keyHints, spaced} from '../common/key_hints.js';
import {TouchPad} from '../player/touch_pad.js';
import {runUri} from './session.js';

export class RunControls extends Controls {
  #keys = byId('stage').appendChild(div('keys'));
  #touchPad = new TouchPad((actions) => this.input.touch(actions));
  #keysChanged = changeDetector();
  /** Whether the open run has not been read since it was opened, or since the server came back. */
  #isNew = true;

  /** @param {import('./stage.js').Stage} stage */
  constructor(stage) {
    const {session, canvas} = stage;
    super(stage, {
      get takesInput() {
        return session.isPlaying;
      },
      get isPlaying() {
        return session.isPlaying;
      },
      onQueued: () => this.#send(),
    });
    this.session = session;
    this.#keys.after(this.#touchPad.element);
    session.on(['view'], () => this.update());
    session.on(['target', 'connection'], () => this.#begin());
    session.on(['view'], this.#read);
    // A control that was reached by keys keeps those that work it. A click gives them back to the game.
    document.addEventListener('keydown', (event) => {
      const isOnControl = event.target !== canvas && event.target !== document.body;
      if (
        isOnControl &&
        !event.ctrlKey &&
        !event.metaKey &&
        /^(Tab|Enter| |Arrow.*)$/.test(event.key)
      )
        event.stopPropagation();
    });
    addEventListener(
      'click',
      ({detail}) => detail && session.isPlaying && !isTyping() && canvas.focus(),
    );
  }

  #begin() {
    this.reset();
    this.input.releaseKeys();
    this.#isNew = true;
    this.#keys.hidden = this.#touchPad.element.hidden = !this.session.target?.run;
    this.#read();
  }

  #read = coalesced(
    async () => {
      const {client, target} = this.session;
      const isNew = this.#isNew;
      if (isNew) this.input.bind((await client.read('diorama://settings/inputs')).inputs);
      /** @type {GameControls} */
      const {controls = [], held = []} = target?.run
        ? await client.read(runUri(target.run, 'controls'))
        : {};
      if (target !== this.session.target) return;
      this.#isNew = false;
      // What is down in a run that this page has played is its own, from before a reload or a restart.
      if (isNew && sessionStorage.played === target?.run) this.letGo(held);
      if (!this.#keysChanged([controls, this.input.bindings])) return;
      fill(this.#keys, ...keyHints(this.input, controls));
      const needed = controls.filter(({isShortcut}) => !isShortcut);
      this.#touchPad.offer(needed.map(({action}) => [action, spaced(action)]));
    },
    () => (this.#isNew ? 0 : 300),
  );

  /** For after a rewind, which may land where a key was down that no finger is on now. */
  releaseInGame() {
    this.reset(this.input.bindings.map(([action]) => action));
  }

  #send = coalesced(() => {
    sessionStorage.played = this.session.target?.run;
    return sendActs(this, (acts) => this.session.call('game_act', {acts}), report);
  });
}
