// Turns what a player does with keys and the pointer into acts, and queues them frame by frame.
import {isTyping, notify} from './dom.js';
import {Input} from './input.js';

const CLICK_SLACK = 4; // pixels that a mouse may move in a click; a finger, three times as far

/**
 * What a press of the pointer does as it goes on. `move` is not called for a click.
 * @typedef {{move?: (event: PointerEvent) => void, end?: (event: PointerEvent, hasMoved: boolean) => void}} Gesture
 *
 * `explains`: the person should hear why it was refused.
 * @typedef {{act: Json, isHover?: boolean, explains?: boolean}} QueuedAct
 *
 * The game that is played. One that is not playing by the clock may still take input: each act
 * then plays a frame, so the pointer's movements are not sent.
 * @typedef {{takesInput: boolean, isPlaying: boolean, onQueued(): void}} Player
 */

/** @param {DOMPoint} point @returns {Pair} */
export const pair = ({x, y}) => [Math.round(x * 1000) / 1000, Math.round(y * 1000) / 1000];

/**
 * Follows one pointer at a time.
 * @param {HTMLElement} element @param {(press: PointerEvent) => Gesture | undefined} begin
 * @param {(event: PointerEvent) => void} hover
 */
export function watchGestures(element, begin, hover) {
  /** @type {{press: PointerEvent, gesture: Gesture, hasMoved: boolean} | undefined} */
  let current;
  element.onpointerdown = (press) => {
    const gesture = current ? undefined : begin(press);
    if (!gesture) return;
    element.setPointerCapture(press.pointerId);
    current = {press, gesture, hasMoved: false};
  };
  element.onpointermove = (event) => {
    if (!current) return hover(event);
    const {press, gesture} = current;
    if (event.pointerId !== press.pointerId) return;
    const slack = CLICK_SLACK * (event.pointerType === 'touch' ? 3 : 1);
    current.hasMoved ||=
      Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > slack;
    if (current.hasMoved) gesture.move?.(event);
  };
  element.onpointerup = element.onpointercancel = (event) => {
    if (event.pointerId !== current?.press.pointerId) return;
    const {press, gesture, hasMoved} = current;
    current = undefined;
    gesture.end?.(event.type === 'pointerup' ? event : press, hasMoved);
  };
  element.oncontextmenu = (event) => event.preventDefault();
}

/** A reason without what is meant for the game's maker: a property that is off, or a tool to call. @param {string} reason */
const forPlayers = (reason) => reason.replace(/(: its \w+ is off|; game_\w+ .*)\.$/, '.');

/** Tells the person why what they did was refused. @param {QueuedAct[]} queued @param {Json[]} outcomes */
export function explainRefusals(queued, outcomes) {
  queued.forEach(({explains}, i) => {
    if (explains && outcomes[i]?.reason) notify(forPlayers(outcomes[i].reason), 'warning');
  });
}

export class Controls {
  input = new Input(
    () => this.update(),
    (message) => notify(message, 'warning'),
  );
  /** @type {Set<string>} the actions that the game has been told are down */
  #held = new Set();
  /** @type {QueuedAct[]} */
  #queue = [];
  /** @type {number | undefined} the entity that the game was last told the pointer is on */
  #pointedAt;
  /** @type {{view?: View, spot: string} | undefined} */
  #lastClick;

  /** @param {import('./surface.js').Surface} surface @param {Player} player */
  constructor(surface, player) {
    this.surface = surface;
    this.player = player;
    addEventListener('keydown', (event) => this.#press(event));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (!this.player.takesInput || isTyping() || event.ctrlKey || event.metaKey || event.altKey)
      return;
    if (event.code === 'Tab' && event.shiftKey) return; // still moves the focus
    const choice = Number(/^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1]);
    const {view} = this.surface;
    const goesOn = view?.dialog && event.code === 'Space';
    if (!goesOn && !view?.items.some((item) => item.choice === choice))
      return this.input.press(event);
    event.preventDefault();
    if (!event.repeat)
      this.act(goesOn ? {type: 'press', action: 'Interact'} : {type: 'choose', choice});
  }

  /** An act would step a paused game, so keys released during a pause are sent once it plays. */
  update() {
    if (!this.player.takesInput) return;
    const [held, down] = [this.#held, this.input.actionsDown()];
    this.#held = down;
    for (const action of held) if (!down.has(action)) this.act({type: 'release', action});
    for (const action of down) if (!held.has(action)) this.act({type: 'hold', action});
  }

  /**
   * Begins afresh, as after a rewind or a reload.
   * @param {string[]} held what is down in the game, and is to be let go where no finger is on it
   */
  reset(held = []) {
    this.#queue = [];
    this.#held = new Set(held);
  }

  /** Releases those of these actions that no finger is on. @param {string[]} held */
  letGo(held) {
    this.#held = new Set([...this.#held, ...held]);
    this.update();
  }

  /** @param {Json} act @param {boolean} [explains] */
  act(act, explains) {
    this.#queue.push({act, explains});
    this.player.onQueued();
  }

  /** Sends a pointer move, replacing any that is still queued. @param {Json} act */
  #move(act) {
    if (!this.player.isPlaying) return;
    if (this.#queue.at(-1)?.isHover) this.#queue.pop();
    this.#queue.push({act, isHover: true});
    this.player.onQueued();
  }

  get hasActs() {
    return this.#queue.length > 0;
  }

  /** The acts of one frame. A quick tap's release waits for the next: the game must see it down. */
  takeFrame() {
    const buttons = new Set();
    const end = this.#queue.findIndex(({act}) => {
      const button = 'down' in act || act.type === 'click' ? 'pointer' : act.action;
      return button && buttons.size === buttons.add(button).size;
    });
    return this.#queue.splice(0, end < 0 ? Infinity : end);
  }

  /** Where the pointer is, as the keys of an act. @param {PointerEvent} event */
  #placeOf(event) {
    const {view} = this.surface;
    const point = this.surface.toWorld(event);
    if (view?.flippedAbout !== undefined) point.y = 2 * view.flippedAbout - point.y;
    return {position: pair(point), ...(view?.pins && {area: view.area})};
  }

  /** @param {PointerEvent} event */
  #clickableAt(event) {
    return this.surface.entitiesAt(event).find(({clickable}) => clickable);
  }

  /** Every act is kept in the log, so resting is reported only where it matters. @param {PointerEvent} event */
  hover(event) {
    const id = this.#clickableAt(event)?.id;
    this.surface.canvas.classList.toggle('pointing', id !== undefined);
    if (this.surface.view?.followsPointer || id !== this.#pointedAt)
      this.#move({type: 'point', ...this.#placeOf(event)});
    this.#pointedAt = id;
  }

  /** A second click on the same spot, before the first has shown, is a bounce. @param {Json} place @param {boolean} explains */
  #click(place, explains) {
    const click = {view: this.surface.view, spot: String(place.position ?? place.entity)};
    const isBounce = click.view === this.#lastClick?.view && click.spot === this.#lastClick?.spot;
    this.#lastClick = click;
    if (!isBounce) this.act({type: 'click', ...place}, explains);
    else if (click.view?.followsPointer && place.position)
      this.act({type: 'point', ...place, down: false});
  }

  /** @param {PointerEvent} press @returns {Gesture} */
  gesture(press) {
    const {surface} = this;
    const choice = surface.itemsAt(press).find((item) => item.choice)?.choice;
    if (choice) return {end: () => this.act({type: 'choose', choice})};
    const [start, drawn] = [this.#placeOf(press), this.#clickableAt(press)];
    if (!drawn && surface.view?.dialog && !surface.view.items.some((item) => item.choice))
      return {end: () => this.act({type: 'press', action: 'Interact'})};
    const from = surface.toWorld(press);
    const [x, y] = drawn?.position ?? [0, 0];
    // What is pinned to a flipped view is not where the place says.
    const clicked = drawn && surface.view?.flippedAbout !== undefined ? {entity: drawn.id} : start;
    const isFollowed = surface.view?.followsPointer;
    if (isFollowed) this.act({type: 'point', ...start, down: true});
    return {
      move: (event) => {
        const place = this.#placeOf(event);
        const now = surface.toWorld(event);
        if (!drawn) return void (isFollowed && this.#move({type: 'point', ...place}));
        this.#move({type: 'drag', entity: drawn.id, ...place, drop: false});
        if (!this.player.isPlaying)
          surface.displace(drawn.id, [x + now.x - from.x, y + now.y - from.y]);
      },
      // A click and a drop let go of the pointer's button too.
      end: (event, hasMoved) => {
        const place = this.#placeOf(event);
        if (hasMoved && drawn) this.act({type: 'drag', entity: drawn.id, ...place}, true);
        else if (hasMoved && isFollowed) this.act({type: 'point', ...place, down: false});
        else this.#click(clicked, Boolean(drawn));
      },
    };
  }
}

/**
 * Sends what is queued to a run on the server, one call for each frame.
 * @param {Controls} controls @param {(acts: Json[]) => Promise<Json>} perform
 * @param {(error: unknown) => void} onError
 */
export async function sendActs(controls, perform, onError) {
  while (controls.hasActs) {
    const queued = controls.takeFrame();
    const reply = await perform(queued.map(({act}) => act)).catch((error) => {
      if (queued.some(({isHover}) => !isHover)) onError(error);
    });
    explainRefusals(queued, reply?.acts ?? []);
  }
}
