// A person's keys and gamepad, as acts.
import {isTyping} from './dom.js';
import {coalesced, ignoreRefusal, notify, report} from './session.js';

/** Key codes, and gamepad buttons in the standard layout. project.json's `inputs` come first. */
const DEFAULT_INPUTS = {
  Left: ['ArrowLeft', 'KeyA', 'Gamepad14'],
  Right: ['ArrowRight', 'KeyD', 'Gamepad15'],
  Up: ['ArrowUp', 'KeyW', 'Gamepad12'],
  Down: ['ArrowDown', 'KeyS', 'Gamepad13'],
  Jump: ['Space', 'Gamepad1'],
  Fire: ['KeyF', 'Gamepad2'],
  Interact: ['KeyE', 'Enter', 'Gamepad0'],
  Draw: ['KeyQ', 'Gamepad3'],
  EndTurn: ['Tab', 'KeyT', 'Gamepad8'],
};
const STICK_THRESHOLD = 0.5;

/** The left stick counts as the direction pad. @param {Gamepad} gamepad */
function pressedOn({buttons, axes: [x = 0, y = 0]}) {
  const stick = [-y, y, -x, x].map((push) => push > STICK_THRESHOLD);
  return buttons.flatMap(({pressed}, i) => (pressed || stick[i - 12] ? `Gamepad${i}` : []));
}

/** @param {Record<string, string[]>} own */
function withDefaults(own) {
  const named = new Set(Object.keys(own).map((action) => action.toLowerCase()));
  const taken = new Set(Object.values(own).flat());
  const defaults = Object.entries(DEFAULT_INPUTS).map(([action, codes]) => {
    const isReplaced = (/** @type {string} */ code) =>
      taken.has(code) || (named.has(action.toLowerCase()) && !code.startsWith('Gamepad'));
    return /** @type {[string, string[]]} */ ([action, codes.filter((code) => !isReplaced(code))]);
  });
  return [...Object.entries(own), ...defaults];
}

export class Controls {
  inputs = withDefaults({});
  /** @type {Set<string>} */
  #keys = new Set();
  /** @type {string[]} */
  #buttons = [];
  /** @type {Set<string>} the actions that the game has been told are down */
  #held = new Set();
  /** @type {{run: string, act: Json, isHover?: boolean, explains?: boolean}[]} */
  #queue = [];
  /** @type {Set<string>} the gamepads that the person has been told can't be read */
  #unreadable = new Set();
  #run = '';

  /** @param {import('./session.js').Session} session */
  constructor(session) {
    this.session = session;
    addEventListener('keydown', (event) => this.#press(event));
    addEventListener('keyup', ({code}) => this.#keys.delete(code) && this.#update());
    addEventListener('blur', () => this.releaseAll());
    addEventListener('gamepadconnected', () => this.#pollGamepads(), {once: true});
    session.on(['view'], () => this.#update());
    session.on(['target'], async () => {
      this.releaseAll();
      this.#held.clear();
      this.#run = session.target?.run ?? '';
      const settings = await session.client.read('diorama://settings/inputs').catch(ignoreRefusal);
      this.inputs = withDefaults(settings?.inputs ?? {});
    });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (!this.session.takesInput || isTyping() || event.ctrlKey || event.metaKey || event.altKey)
      return;
    if (event.code === 'Tab' && event.shiftKey) return; // still moves the focus
    const choice = Number(/^Digit(\d)$/.exec(event.code)?.[1]);
    if (this.session.view?.items.some((item) => item.choice === choice)) {
      if (!event.repeat) this.act({type: 'choose', choice});
    } else if (this.inputs.some(([, codes]) => codes.includes(event.code))) {
      event.preventDefault();
      this.#keys.add(event.code);
      this.#update();
    }
  }

  /**
   * Outside the standard mapping, a button's number says nothing of where it is.
   * @param {Gamepad} gamepad
   */
  #canRead({id, mapping = 'standard'}) {
    if (mapping === 'standard') return true;
    if (!this.#unreadable.has(id))
      notify(
        `The gamepad "${id}" is ignored: the browser has no standard mapping for it. ` +
          'Use the keys, or try its XInput mode or another browser.',
        'warning',
      );
    this.#unreadable.add(id);
    return false;
  }

  #pollGamepads() {
    this.#buttons = navigator
      .getGamepads()
      .flatMap((gamepad) => (gamepad && this.#canRead(gamepad) ? pressedOn(gamepad) : []));
    this.#update();
    requestAnimationFrame(() => this.#pollGamepads());
  }

  /** An act would move a paused game on a frame, so what was let go meanwhile waits for it to play. */
  #update() {
    if (!this.session.takesInput) return;
    const isDown = (/** @type {string} */ code) =>
      this.#keys.has(code) || this.#buttons.includes(code);
    const down = new Set(
      this.inputs.filter(([, codes]) => codes.some(isDown)).map(([action]) => action),
    );
    for (const action of this.#held) if (!down.has(action)) this.act({type: 'release', action});
    for (const action of down) if (!this.#held.has(action)) this.act({type: 'hold', action});
    this.#held = down;
  }

  releaseAll() {
    this.#keys.clear();
    this.#update();
  }

  /** For after a rewind, which may land where a key was down that no finger is on now. */
  releaseInGame() {
    this.#held = new Set(this.inputs.map(([action]) => action));
  }

  /** @param {Json} act @param {boolean} [explains] whether to tell the person why it was refused */
  act(act, explains) {
    this.#queue.push({run: this.#run, act, explains});
    this.#send();
  }

  /** An act of which only the newest matters. @param {Json} act */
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
