// The bare page on which a game is played: the view, a bar that names the keys, and buttons for
// fingers. Where the game runs is the business of whoever makes the Page.
import {Controls, watchGestures} from '../common/controls.js';
import {changeDetector, div, fill, iconButton, make, span, toggle} from '../common/dom.js';
import {keyHints, spaced} from '../common/key_hints.js';
import {Surface} from '../common/surface.js';
import {TouchPad} from './touch_pad.js';

const MOST_SOUNDS = 4; // that start at once

export class Page {
  #name = span('name');
  #keys = div('keys');
  #tools = div('tools');
  #veil = div('veil');
  #controlsChanged = changeDetector();

  /**
   * @param {import('../common/controls.js').Player} player
   * @param {(name: string) => Promise<Blob>} readMedia @param {() => void} onResize
   */
  constructor(player, readMedia, onResize) {
    const surface = (this.surface = new Surface(readMedia, true));
    const controls = (this.controls = new Controls(surface, player));
    this.touchPad = new TouchPad((actions) => controls.input.touch(actions));
    watchGestures(
      surface.canvas,
      (press) => (player.takesInput && !press.button ? controls.gesture(press) : undefined),
      (event) => player.takesInput && controls.hover(event),
    );
    const mute = toggle(iconButton('sound', 'Mute'), false, (isOn) => surface.media.setMuted(isOn));
    const fullScreen = iconButton('fit', 'Full screen', () =>
      document.fullscreenElement
        ? document.exitFullscreen()
        : document.documentElement.requestFullscreen(),
    );
    this.#tools.append(mute, ...(document.fullscreenEnabled ? [fullScreen] : []));
    // Or Space and Enter, which are the game's, would press the last button again.
    this.#tools.addEventListener('click', ({detail}) => detail && surface.canvas.focus());
    this.#tools.addEventListener('keydown', (event) => event.stopPropagation());
    document.body.append(
      make('main', {}, surface.canvas, this.#veil),
      this.touchPad.element,
      make('footer', {}, this.#name, this.#keys, this.#tools),
      make('div', {id: 'notices', role: 'status'}),
    );
    new ResizeObserver(onResize).observe(surface.canvas);
    this.setName(document.title);
  }

  /** @param {...HTMLElement} buttons */
  addTools(...buttons) {
    this.#tools.prepend(...buttons);
  }

  /** @param {string} name */
  setName(name) {
    fill(this.#name, name);
  }

  /** Says over the view why the game stands still. With nothing to say it is gone. @param {...(Node | string)} words */
  cover(...words) {
    fill(this.#veil, ...words);
    this.surface.media.setPaused(words.length > 0);
  }

  /** @param {View} view */
  show(view) {
    this.surface.take(view);
    this.surface.paint();
  }

  /** @param {string[]} names */
  playSounds(names) {
    for (const name of [...new Set(names)].slice(0, MOST_SOUNDS)) this.surface.media.play(name);
  }

  /** @param {GameControls} game */
  showControls({controls}) {
    const {input} = this.controls;
    if (!this.#controlsChanged([controls, input.bindings])) return;
    fill(this.#keys, ...keyHints(input, controls));
    const needed = controls.filter(({isShortcut}) => !isShortcut);
    this.touchPad.offer(needed.map(({action}) => [action, spaced(action)]));
  }
}
