// Sends the player's input to the open run as acts, one call for each frame.
import {Input} from '../common/input.js';
import {isTyping} from './dom.js';
import {coalesced, ignoreRefusal, notify, report} from './session.js';

export class Controls {
  #input = new Input(
    () => this.#update(),
    (message) => notify(message, 'warning'),
  );
  /** @type {Set<string>} the actions that the game has been told are down */
  #held = new Set();
  /** @type {{run: string, act: Json, isHover?: boolean, explains?: boolean}[]} */
  #queue = [];
  #run = '';

  /** @param {import('./session.js').Session} session */
  constructor(session) {
    this.session = session;
    addEventListener('keydown', (event) => this.#press(event));
    session.on(['view'], () => this.#update());
    session.on(['target'], async () => {
      this.#input.releaseKeys();
      this.#held.clear();
      this.#run = session.target?.run ?? '';
      const settings = await session.client.read('diorama://settings/inputs').catch(ignoreRefusal);
      this.#input.bind(settings?.inputs ?? {});
    });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (!this.session.takesInput || isTyping() || event.ctrlKey || event.metaKey || event.altKey)
      return;
    if (event.code === 'Tab' && event.shiftKey) return; // still moves the focus
    const choice = Number(/^Digit(\d)$/.exec(event.code)?.[1]);
    if (!this.session.view?.items.some((item) => item.choice === choice)) this.#input.press(event);
    else if (!event.repeat) this.act({type: 'choose', choice});
  }

  /** An act would step a paused game, so keys released during a pause are sent once it plays. */
  #update() {
    if (!this.session.takesInput) return;
    const down = this.#input.actionsDown();
    for (const action of this.#held) if (!down.has(action)) this.act({type: 'release', action});
    for (const action of down) if (!this.#held.has(action)) this.act({type: 'hold', action});
    this.#held = down;
  }

  /** For after a rewind, which may land where a key was down that no finger is on now. */
  releaseInGame() {
    this.#held = new Set(this.#input.bindings.map(([action]) => action));
  }

  /** @param {Json} act @param {boolean} [explains] whether to tell the person why it was refused */
  act(act, explains) {
    this.#queue.push({run: this.#run, act, explains});
    this.#send();
  }

  /** Sends a pointer move, replacing any that is still queued. @param {Json} act */
  hover(act) {
    if (!this.session.isPlaying) return;
    if (this.#queue.at(-1)?.isHover) this.#queue.pop();
    this.#queue.push({run: this.#run, act, isHover: true});
    this.#send();
  }

  /** One call is one frame, so a quick tap's release waits for the next: the game must see it down. */
  #takeFrame() {
    const {run} = this.#queue[0];
    const actions = new Set();
    const end = this.#queue.findIndex(
      (entry) =>
        entry.run !== run ||
        (entry.act.action && actions.size === actions.add(entry.act.action).size),
    );
    return this.#queue.splice(0, end < 0 ? Infinity : end);
  }

  #send = coalesced(async () => {
    const {client} = this.session;
    while (this.#queue.length) {
      const entries = this.#takeFrame();
      const {run} = entries[0];
      const onError =
        run === this.#run && entries.some(({isHover}) => !isHover) ? report : ignoreRefusal;
      const reply = await client
        .call('game_act', {run, acts: entries.map(({act}) => act)})
        .catch(onError);
      entries.forEach(({explains}, i) => {
        if (explains && reply?.acts[i]?.reason) notify(reply.acts[i].reason, 'warning');
      });
    }
    if (this.session.isSeat && !this.session.isPlaying) this.#waitForTurn();
  });

  /** A game with seats that is not playing by the clock moves when its players let it. */
  #waitForTurn = coalesced(() => this.session.call('game_step'));
}
