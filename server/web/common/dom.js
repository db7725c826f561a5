// Building a page. Whatever is given as a child becomes a text node, so a name is never markup.
//
// Whatever shows the server's data is made once and then only told new values, through `fill` and
// `keptList`. Neither touches a node that stays, so focus, selection and typed text outlast an update.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * An element with these properties. Keys with a hyphen, and `list` and `role`, are attributes.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Json} [properties]
 * @param {...Child} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [key, value] of Object.entries(properties)) {
    if (value === undefined) continue;
    if (/-|^list$|^role$/.test(key)) element.setAttribute(key, value);
    else Object.assign(element, {[key]: value});
  }
  fill(element, ...children);
  return element;
}

/** Sent to a field that has the focus just before an update takes it off the page. */
export const WITHDRAWN = 'withdrawn';

/**
 * Gives an element these children. A node loses its focus when it is moved, so the others are
 * placed around the one that has it. Where that one must go, the element takes the focus.
 * @param {Element} element @param {...Child} children
 */
export function fill(element, ...children) {
  const old = [...element.childNodes];
  const nodes = children
    .flatMap((child) => child || [])
    .map((child, i) => {
      if (typeof child !== 'string') return child;
      return old[i] instanceof Text && old[i].data === child ? old[i] : new Text(child);
    });
  const staying = new Set(nodes);
  const focused = old.find((node) => node.contains(document.activeElement));
  if (focused && !staying.has(focused) && element instanceof HTMLElement) {
    document.activeElement?.dispatchEvent(new Event(WITHDRAWN));
    if (element.tabIndex < 0) element.tabIndex = -1;
    element.focus({preventScroll: true});
  }
  for (const node of old) if (!staying.has(node)) node.remove();
  let next = element.firstChild;
  for (const node of nodes) {
    if (node === next || node === focused) next = node.nextSibling;
    else element.insertBefore(node, next);
  }
}

/**
 * A piece of the page that is made once, and shown each new value of what it stands for.
 * @template T @typedef {{element: Element, show?: (item: T) => unknown}} Part
 */

/**
 * Returns a function that shows a list in an element. An item keeps its part for as long as its key
 * is in the list. Where a part has no `show`, let the key be all that it shows.
 * @template T
 * @param {Element} element @param {(item: T, index: number) => unknown} keyOf gives any JSON
 * @param {(item: T, index: number) => Part<T>} makePart @param {Child} [whenEmpty]
 * @returns {(items: T[]) => void}
 */
export function keptList(element, keyOf, makePart, whenEmpty) {
  /** @type {Map<string, Part<T>[]>} */
  let kept = new Map();
  return (items) => {
    const old = kept;
    kept = new Map();
    const parts = items.map((item, i) => {
      const key = JSON.stringify(keyOf(item, i));
      const part = old.get(key)?.shift() ?? makePart(item, i);
      kept.set(key, [...(kept.get(key) ?? []), part]);
      return part;
    });
    fill(element, ...parts.map((part) => part.element), !parts.length && whenEmpty);
    parts.forEach((part, i) => part.show?.(items[i]));
  };
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} className @param {...Child} children */
export const span = (className, ...children) => make('span', {className}, ...children);

/** @param {string} className @param {...Child} children */
export const div = (className, ...children) => make('div', {className}, ...children);

const ICONS = {
  play: 'M5 3l8 5-8 5z',
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  step: 'M4 3.5l6 4.5-6 4.5zM12.5 3.5v9',
  stop: 'M4 4h8v8H4z',
  start: 'M12 3.5L6 8l6 4.5zM3.5 3.5v9',
  undo: 'M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 010 7H7',
  redo: 'M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 000 7H9',
  add: 'M8 3.5v9M3.5 8h9',
  close: 'M4.5 4.5l7 7M11.5 4.5l-7 7',
  up: 'M4 10l4-4 4 4',
  down: 'M4 6l4 4 4-4',
  right: 'M6 4l4 4-4 4',
  copy: 'M6 6h7v7H6zM3 10V3h7',
  bin: 'M3 4.5h10M6.5 4.5V3h3v1.5M4.5 4.5L5 13h6l.5-8.5',
  fit: 'M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3',
  restart: 'M13 8a5 5 0 11-1.6-3.7M13 2.5v3h-3',
  download: 'M8 2.5v8M5 7.5l3 3 3-3M3 13.5h10',
  menu: 'M3 4.5h10M3 8h10M3 11.5h10',
  sound: 'M2.5 6.5v3H5l3 3v-9l-3 3zM10.5 6a3 3 0 010 4M12.5 4a6 6 0 010 8',
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const namespace = 'http://www.w3.org/2000/svg';
  const picture = document.createElementNS(namespace, 'svg');
  picture.setAttribute('viewBox', '0 0 16 16');
  picture.setAttribute('aria-hidden', 'true');
  picture.appendChild(document.createElementNS(namespace, 'path')).setAttribute('d', ICONS[name]);
  return picture;
}

/**
 * Where `onclick` returns a promise, further clicks are ignored until it is settled.
 * @param {string} label @param {() => unknown} [onclick] @param {Json} [properties]
 */
export function button(label, onclick, properties = {}) {
  let isBusy = false;
  function click() {
    const result = isBusy || onclick?.();
    if (!(result instanceof Promise)) return;
    isBusy = true;
    result.finally(() => (isBusy = false));
  }
  return make('button', {type: 'button', onclick: click, ...properties}, label);
}

/** @param {keyof typeof ICONS} name @param {string} label @param {() => unknown} [onclick] */
export function iconButton(name, label, onclick) {
  const element = button('', onclick, {className: 'icon', title: label, 'aria-label': label});
  fill(element, icon(name));
  return element;
}

/**
 * Makes a button one that stays pressed.
 * @param {HTMLButtonElement} element @param {boolean} isOn @param {(isOn: boolean) => void} onChange
 */
export function toggle(element, isOn, onChange) {
  element.setAttribute('aria-pressed', String(isOn));
  element.onclick = () => {
    element.setAttribute('aria-pressed', String((isOn = !isOn)));
    onChange(isOn);
  };
  return element;
}

/** @param {string} value @param {string} [label] */
export const option = (value, label = value) => make('option', {value}, label);

/** @param {string} label @param {HTMLOptionElement[]} options */
export const optionGroup = (label, options) =>
  options.length > 0 && make('optgroup', {label}, ...options);

/**
 * A list that shows its label, and does something with what is picked from it.
 * @param {string} label @param {(picked: string) => unknown} onPick
 */
export function menu(label, onPick) {
  const element = make('select', {className: 'menu', 'aria-label': label});
  element.onchange = () => {
    const picked = element.value;
    element.value = '';
    onPick(picked);
  };
  // On a closed list these keys would pick at once.
  element.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (!/^(\S|Arrow.*|Page.*|Home|End)$/.test(event.key)) return;
    event.preventDefault();
    element.showPicker?.();
  };
  const changed = changeDetector();
  /** @param {...(HTMLElement | false)} options */
  function offer(...options) {
    if (!changed(options.map((each) => each && each.outerHTML))) return;
    fill(element, make('option', {value: '', hidden: true}, label), ...options);
    element.value = '';
  }
  offer();
  return {element, offer};
}

/**
 * Shows a message for a few seconds, in the element #notices.
 * @param {string} message @param {HTMLElement} [action] a button to go with it
 */
export function notify(message, kind = 'error', action) {
  const notices = byId('notices');
  if (notices.lastChild?.textContent === message) return;
  const notice = notices.appendChild(div(`notice ${kind}`, message, action));
  if (notices.children.length > 3) notices.firstChild?.remove();
  setTimeout(() => notice.remove(), (action ? 10000 : 3000) + 40 * message.length);
}

/** Whether a key that is pressed now is meant for a field. */
export const isTyping = () =>
  document.activeElement?.matches('input:not([type=checkbox], [type=range]), textarea, select');

/** Returns a test of whether a value differs from the one that it was last given. */
export function changeDetector() {
  /** @type {string | undefined} */
  let last;
  return (/** @type {unknown} */ value) => last !== (last = JSON.stringify(value));
}

/** A value of the game, as a short text. @param {any} value @returns {string} */
export function describe(value) {
  if (value == null) return '';
  if (typeof value === 'number') return String(Math.round(value * 1000) / 1000);
  if (Array.isArray(value)) return value.map(describe).join(', ');
  if (typeof value !== 'object') return String(value);
  return 'id' in value && 'name' in value ? value.name || `#${value.id}` : JSON.stringify(value);
}
