// Maps the keyboard, gamepads and buttons on the screen to a game's input actions, such as Left and Jump.

/** Key codes, and gamepad buttons in the standard layout. project.json's `inputs` override them. */
const DEFAULT_INPUTS = {
  Left: ['ArrowLeft', 'KeyA', 'Gamepad14'],
  Right: ['ArrowRight', 'KeyD', 'Gamepad15'],
  Up: ['ArrowUp', 'KeyW', 'Gamepad12'],
  Down: ['ArrowDown', 'KeyS', 'Gamepad13'],
  Jump: ['Space', 'Gamepad1'],
  Fire: ['KeyF', 'Gamepad2'],
  Interact: ['KeyE', 'Enter', 'NumpadEnter', 'Gamepad0'],
  Draw: ['KeyQ', 'Gamepad3'],
  EndTurn: ['Tab', 'KeyT', 'Gamepad8'],
};
const STICK_THRESHOLD = 0.5;

/** The left stick counts as the direction pad. @param {Gamepad} gamepad */
function pressedOn({buttons, axes: [x = 0, y = 0]}) {
  const stick = [-y, y, -x, x].map((push) => push > STICK_THRESHOLD);
  return buttons.flatMap(({pressed}, i) => (pressed || stick[i - 12] ? `Gamepad${i}` : []));
}

/** What is written on a key. @param {string} code */
const labelOf = (code) =>
  ({ArrowLeft: '←', ArrowRight: '→', ArrowUp: '↑', ArrowDown: '↓'})[code] ??
  code.replace(/^(Key|Digit)/, '').replaceAll(/(?<=[a-z])(?=[A-Z\d])/g, ' ');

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

export class Input {
  /** Each action, with the codes that are bound to it. */
  bindings = withDefaults({});
  /** @type {Set<string>} */
  #keys = new Set();
  /** @type {string[]} */
  #buttons = [];
  /** @type {string[]} actions */
  #touched = [];
  /** @type {Set<string>} the gamepads that the player has been told can't be read */
  #unreadable = new Set();

  /** @param {() => void} onChange @param {(message: string) => void} warn */
  constructor(onChange, warn) {
    this.onChange = onChange;
    this.warn = warn;
    addEventListener('keyup', ({code}) => this.#keys.delete(code) && onChange());
    addEventListener('blur', () => this.releaseKeys());
    addEventListener('gamepadconnected', () => this.#pollGamepads(), {once: true});
  }

  /** @param {Record<string, string[]>} inputs a project's own bindings */
  bind(inputs) {
    this.bindings = withDefaults(inputs);
  }

  /** The page passes on each key press that is meant for the game. @param {KeyboardEvent} event */
  press(event) {
    if (!this.bindings.some(([, codes]) => codes.includes(event.code))) return;
    event.preventDefault();
    this.#keys.add(event.code);
    this.onChange();
  }

  /** @param {string[]} actions those whose buttons on the screen are under a finger */
  touch(actions) {
    this.#touched = actions;
    this.onChange();
  }

  /** The keys of an action, as a person would name them. @param {string} action */
  keysOf(action) {
    return this.bindings
      .flatMap(([name, codes]) => (name.toLowerCase() === action.toLowerCase() ? codes : []))
      .filter((code) => !code.startsWith('Gamepad') && code !== 'NumpadEnter')
      .map(labelOf);
  }

  releaseKeys() {
    this.#keys.clear();
    this.#touched = [];
    this.onChange();
  }

  actionsDown() {
    const down = new Set([...this.#keys, ...this.#buttons]);
    const bound = this.bindings.filter(([, codes]) => codes.some((code) => down.has(code)));
    return new Set([...bound.map(([action]) => action), ...this.#touched]);
  }

  /**
   * Outside the standard mapping, a button's number says nothing of where it is.
   * @param {Gamepad} gamepad
   */
  #canRead({id, mapping = 'standard'}) {
    if (mapping === 'standard') return true;
    if (!this.#unreadable.has(id))
      this.warn(
        `The gamepad "${id}" is ignored: the browser has no standard mapping for it. ` +
          'Use the keys, or try its XInput mode or another browser.',
      );
    this.#unreadable.add(id);
    return false;
  }

  #pollGamepads() {
    this.#buttons = navigator
      .getGamepads()
      .flatMap((gamepad) => (gamepad && this.#canRead(gamepad) ? pressedOn(gamepad) : []));
    this.onChange();
    requestAnimationFrame(() => this.#pollGamepads());
  }
}
