// Buttons on the screen for a game's input actions. A finger may slide from one to the next.
import {div, fill, make} from '../common/dom.js';

/** @type {Record<string, string>} */
const ARROWS = {Left: '◀', Right: '▶', Up: '▲', Down: '▼'};

export class TouchPad {
  #ways = div('ways');
  #others = div('others');
  element = div('touch-pad', this.#ways, this.#others);
  /** @type {Map<number, string | undefined>} the action under each finger */
  #fingers = new Map();

  /** @param {(actions: string[]) => void} onChange */
  constructor(onChange) {
    /** @param {PointerEvent} event */
    const follow = ({type, pointerId, clientX, clientY}) => {
      if (type !== 'pointerdown' && !this.#fingers.has(pointerId)) return;
      const under = /** @type {HTMLElement | null} */ (document.elementFromPoint(clientX, clientY));
      if (type === 'pointerup' || type === 'pointercancel') this.#fingers.delete(pointerId);
      else this.#fingers.set(pointerId, under?.dataset.action);
      const actions = [...this.#fingers.values()].flatMap((action) => action ?? []);
      for (const button of this.element.querySelectorAll('button'))
        button.classList.toggle('down', actions.includes(button.dataset.action ?? ''));
      onChange(actions);
    };
    this.element.onpointerdown = follow;
    this.element.oncontextmenu = (event) => event.preventDefault();
    for (const type of /** @type {const} */ (['pointermove', 'pointerup', 'pointercancel']))
      addEventListener(type, follow);
    // A laptop's main pointer is no finger, but its screen may be touched all the same.
    const reveal = () => document.body.classList.add('touch');
    if (matchMedia('(pointer: coarse)').matches) reveal();
    addEventListener('pointerup', ({pointerType}) => pointerType === 'touch' && reveal());
  }

  /** @param {[action: string, label: string][]} actions */
  offer(actions) {
    const buttons = actions.map(([action, label]) =>
      make(
        'button',
        {type: 'button', tabIndex: -1, 'data-action': action, 'aria-label': label},
        ARROWS[action] ?? label,
      ),
    );
    const isWay = (/** @type {HTMLElement} */ button) => (button.dataset.action ?? '') in ARROWS;
    fill(this.#ways, ...buttons.filter(isWay));
    fill(this.#others, ...buttons.filter((button) => !isWay(button)));
  }
}
