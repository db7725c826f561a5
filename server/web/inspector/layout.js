// Where the panels go. Each of the page's four areas shows one of its panels, under a row of tabs.
// On a narrow screen there are only two: the middle, and below it one that holds all the rest.
//
//   const assets = addPanel('assets', 'Assets', 'left', () => read());
//   fill(assets.element, …);
import {button, byId, fill, make} from '../common/dom.js';

/** @typedef {'left' | 'middle' | 'right' | 'bottom'} Place */

const narrow = matchMedia('(max-width: 899px)');
/** @type {Panel[]} */
const panels = [];
let clock = 0;
/** Whether a narrow screen shows only the tabs of its lower area. */
let isFolded = false;

const areas = ['left', 'middle', 'right', 'bottom'].map((place) => ({
  place,
  element: byId(place),
  tabs: make('div', {className: 'tabs', role: 'tablist', onkeydown: moveAmongTabs}),
}));

class Panel {
  isOffered = true;
  /** Whether it is on the screen. One that is not has no need to read anything. */
  isShown = false;
  /** The panel that was chosen last is the one that its area shows. */
  chosenAt = 0;

  /** @param {string} id @param {string} title @param {Place} place @param {() => unknown} [onShow] */
  constructor(id, title, place, onShow) {
    this.place = place;
    this.onShow = onShow;
    this.element = make('section', {id, className: 'panel', role: 'tabpanel', 'aria-label': title});
    this.tab = button(title, () => this.#press(), {role: 'tab', 'aria-controls': id});
  }

  get area() {
    return narrow.matches && this.place !== 'middle' ? 'bottom' : this.place;
  }

  #press() {
    if (!narrow.matches || !this.isShown || this.area !== 'bottom') return this.show();
    fold();
  }

  /** Brings it to the front. */
  show() {
    this.isOffered = true;
    this.chosenAt = ++clock;
    if (this.area === 'bottom') isFolded = false;
    arrange();
  }

  /** Puts its tab on the page or takes it off, as where it is only for a run. @param {boolean} isOffered */
  offer(isOffered) {
    if (isOffered === this.isOffered) return;
    this.isOffered = isOffered;
    arrange();
  }
}

function arrange() {
  for (const {place, element, tabs} of areas) {
    const own = panels.filter(({area}) => area === place);
    const offered = own.filter(({isOffered}) => isOffered);
    const [front] = offered.toSorted((a, b) => b.chosenAt - a.chosenAt);
    const isOpen = !(isFolded && narrow.matches && place === 'bottom');
    element.hidden = !front;
    element.classList.toggle('folded', !isOpen);
    tabs.hidden = offered.length < 2 && place !== 'bottom';
    fill(tabs, ...offered.map(({tab}) => tab));
    fill(element, tabs, ...own.map((panel) => panel.element));
    for (const panel of own) {
      const wasShown = panel.isShown;
      panel.isShown = isOpen && panel === front;
      panel.element.hidden = !panel.isShown;
      panel.tab.ariaSelected = String(panel.isShown);
      panel.tab.tabIndex = panel === front ? 0 : -1;
      if (panel.isShown && !wasShown) queueMicrotask(() => panel.onShow?.());
    }
  }
}

/** @param {KeyboardEvent} event */
function moveAmongTabs(event) {
  const tab = /** @type {HTMLElement} */ (event.target);
  const next = {ArrowLeft: tab.previousSibling, ArrowRight: tab.nextSibling}[event.key];
  if (!(next instanceof HTMLElement)) return;
  next.focus();
  next.click();
}

/** Gives a narrow screen over to the middle. */
export function fold() {
  isFolded = true;
  arrange();
}

/**
 * @param {string} id of its element @param {string} title @param {Place} place
 * @param {() => unknown} [onShow] called whenever it comes onto the screen
 */
export function addPanel(id, title, place, onShow) {
  const panel = new Panel(id, title, place, onShow);
  panels.push(panel);
  arrange();
  return panel;
}

narrow.onchange = arrange;
