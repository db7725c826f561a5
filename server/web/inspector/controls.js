// Sends the player's input to the open run.
import {coalesced, ignoreRefusal, report} from '../common/client.js';
import {Controls, sendActs} from '../common/controls.js';

export class RunControls extends Controls {
  /** @param {import('./stage.js').Stage} stage */
  constructor(stage) {
    const {session} = stage;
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
    session.on(['view'], () => this.update());
    session.on(['target'], () => this.#begin().catch(ignoreRefusal));
  }

  async #begin() {
    const {client} = this.session;
    this.input.releaseKeys();
    this.reset();
    this.input.bind((await client.read('diorama://settings/inputs')).inputs);
  }

  /** For after a rewind, which may land where a key was down that no finger is on now. */
  releaseInGame() {
    this.reset(this.input.bindings.map(([action]) => action));
  }

  #send = coalesced(() => sendActs(this, (acts) => this.session.call('game_act', {acts}), report));
}
