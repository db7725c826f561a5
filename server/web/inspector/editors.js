// An editor for each kind of value. None knows a component: all come from component_describe.
import {
  button,
  changeDetector,
  div,
  fill,
  iconButton,
  keptList,
  make,
  notify,
  option,
  span,
} from '../common/dom.js';
import {hasDraft, textField} from './text_field.js';
import {splitNames} from './words.js';

/** @typedef {import('./text_field.js').Commit} Commit */

const LINE_BREAK = '↵'; // as a field of one line shows it, since it would drop a real one

let listCount = 0;

/** @param {HTMLInputElement} input @param {Commit} commit */
function lineField(input, commit) {
  let hasOwnSign = false;
  const field = textField(input, (text) =>
    commit(hasOwnSign ? text : text.replaceAll(LINE_BREAK, '\n')),
  );
  return (/** @type {unknown} */ value) => {
    hasOwnSign = String(value).includes(LINE_BREAK);
    field.show(String(value ?? '').replaceAll('\n', LINE_BREAK));
  };
}

/** A text field that offers choices, and takes other names too. @param {string} label @param {Commit} commit */
export function choiceField(label, commit) {
  const choices = make('datalist', {id: `choices-${++listCount}`});
  const input = make('input', {'aria-label': label, list: choices.id});
  const changed = changeDetector();
  return {
    element: div('control', input, choices),
    show: lineField(input, commit),
    /** @param {string[]} names */
    offer: (names) => changed(names) && fill(choices, ...names.map((name) => option(name))),
  };
}

/** @param {Property} property @param {Commit} commit @returns {Editor} */
function textEditor(property, commit) {
  const {element, show, offer} = choiceField(property.key, commit);
  return {
    element,
    show(value) {
      offer(property.choices ?? []);
      show(value);
    },
  };
}

/** An emptied field goes back to the default, where there is one. @param {Property} property @param {Commit} commit */
function numberEditor(property, commit) {
  const {key, kind, min, max} = property;
  const step = kind === 'integer' ? 1 : 'any';
  const input = make('input', {type: 'number', step, min, max, 'aria-label': key});
  return textField(input, (text) => {
    if (text) return commit(Number(text));
    const resets = property.default !== undefined && !input.validity.badInput;
    return resets ? commit(null) : notify(`"${key}" takes a number.`);
  });
}

/** @param {Property} property @param {Commit} commit @returns {Editor} */
function booleanEditor({key}, commit) {
  const field = make('input', {
    type: 'checkbox',
    'aria-label': key,
    onchange: () => commit(field.checked),
  });
  return {element: field, show: (value) => (field.checked = String(value) === 'true')};
}

/** @param {Property} property @param {Commit} commit @returns {Editor} */
function enumEditor({key, values = []}, commit) {
  const field = make('select', {'aria-label': key, onchange: () => commit(field.value)});
  fill(field, ...values.map((value) => option(value)));
  return {element: field, show: (value) => field.value === value || (field.value = value)};
}

/** @param {Property} property @param {Commit} commit @returns {Editor} */
function vectorEditor(property, commit) {
  /** @type {ReturnType<typeof numberEditor>[]} */
  const axes = ['x', 'y'].map((axis) =>
    numberEditor({...property, key: `${property.key} ${axis}`, default: undefined}, () =>
      commit(axes.map(({element}) => element.valueAsNumber)),
    ),
  );
  return {
    element: div(
      'control',
      ...axes.map(({element}, i) => div('axis', span('hint', 'xy'[i]), element)),
    ),
    show: (value) => axes.forEach((axis, i) => axis.show(value[i])),
  };
}

/** The browser's picker has no alpha, so it keeps the one in the text. @param {Property} property @param {Commit} commit @returns {Editor} */
function colorEditor({key}, commit) {
  const text = textField(make('input', {className: 'code', 'aria-label': key}), (color) =>
    commit(color || null),
  );
  const picker = textField(make('input', {type: 'color', 'aria-label': `${key} picker`}), (color) =>
    commit(color + text.element.value.slice(7).replace('00', 'FF')),
  );
  return {
    element: div('control', picker.element, text.element),
    show(value) {
      text.show(value);
      picker.show(String(value).slice(0, 7).toLowerCase());
    },
  };
}

/**
 * Several lines of text, which stand for a value.
 * @param {(value: any) => string} print @param {(text: string) => unknown} parse
 */
function linesEditor(print, parse, className = 'code') {
  return (/** @type {Property} */ {key}, /** @type {Commit} */ commit) => {
    const wrap = className ? 'off' : 'soft';
    const element = make('textarea', {className, wrap, 'aria-label': key});
    const field = textField(element, (text) => {
      try {
        return commit(parse(text));
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
        return notify(`"${key}" must be JSON. ${error.message}.`);
      }
    });
    return {
      element,
      show(/** @type {unknown} */ value) {
        field.show(value == null ? '' : print(value));
        element.rows = Math.min(Math.max(element.value.split('\n').length, 2), 12);
      },
    };
  };
}

/**
 * A row for each name, to rename, move or take out.
 * @param {Property} property @param {Commit} commit
 * @param {(from: string, to: string) => unknown} [rename] for names that others use
 * @returns {Editor}
 */
export function nameListEditor(property, commit, rename) {
  /** @type {{name: string}[]} each stays the same object while it is renamed or moved here */
  let rows = [];
  let sending = 0;
  const names = () => rows.map(({name}) => name);

  /** The next change builds on this one, answered or not. @param {typeof rows} next */
  async function change(next, send = () => commit(names())) {
    rows = next;
    showRows(rows);
    sending++;
    const reply = await send();
    sending--;
    return reply;
  }

  /** @param {{name: string}} row @param {string} text */
  function renameRow(row, text) {
    const [from, to] = [row.name, text.trim()];
    if (!to || to.includes(',')) return notify('A name can’t be empty, or hold a comma.');
    if (rows.some((other) => other !== row && other.name.toLowerCase() === to.toLowerCase()))
      return notify(`There is a "${to}" in the list already.`);
    row.name = to;
    return change(rows, rename && (() => rename(from, to)));
  }

  /** @param {{name: string}} row */
  function makeRow(row) {
    const without = () => rows.filter((other) => other !== row);
    const move = (/** @type {number} */ by) =>
      void change(without().toSpliced(rows.indexOf(row) + by, 0, row));
    const field = choiceField('', (text) => renameRow(row, text));
    const up = iconButton('up', 'Move up', () => move(-1));
    const down = iconButton('down', 'Move down', () => move(1));
    const remove = iconButton('close', 'Take out', () => change(without()));
    function show() {
      const i = rows.indexOf(row);
      field.element.firstElementChild?.setAttribute('aria-label', `${property.key} ${i + 1}`);
      field.offer(property.choices ?? []);
      field.show(row.name);
      up.disabled = i === 0;
      down.disabled = i === rows.length - 1;
      remove.disabled = rows.length <= (property.min ?? 0);
    }
    return {element: div('control', field.element, up, down, remove), show};
  }

  function add() {
    let number = rows.length + 1;
    while (names().includes(`Name ${number}`)) number++;
    const name = property.choices?.find((name) => !names().includes(name)) ?? `Name ${number}`;
    return change([...rows, {name}]);
  }

  /** @type {Map<object, number>} */
  const keys = new Map();
  const list = div('stack');
  const showRows = keptList(
    list,
    (row) => keys.get(row) ?? keys.set(row, keys.size).get(row),
    makeRow,
  );
  const more = button('Add', add, {className: 'quiet', 'aria-label': `Add to ${property.key}`});
  return {
    element: div('stack', list, more),
    show(value) {
      if (sending) return;
      const old = new Map(rows.map((row) => [row.name, row]));
      rows = splitNames(value).map((name) => {
        const row = old.get(name) ?? {name};
        old.delete(name);
        return row;
      });
      showRows(rows);
    },
  };
}

/** "{1:000}" with a sample in it. @param {string} format @param {string[]} holes */
function sampleOf(format, holes) {
  return format.replace(/\{(\d+)(?::([^}]*))?\}/g, (hole, index, digits = '') => {
    if (!holes[index]) return hole;
    if (/team|name/i.test(holes[index])) return 'Blue';
    const [whole, fraction = ''] = digits.split('.');
    return (3)
      .toFixed(fraction.length)
      .padStart(whole.length + (fraction ? fraction.length + 1 : 0), '0');
  });
}

/**
 * Edits a format string, with a button for each placeholder and a preview of the result.
 * @param {Property} property @param {Commit} commit @param {() => string | undefined} shownText
 * @returns {Editor}
 */
export function formatEditor({key, holes = []}, commit, shownText) {
  const field = make('input', {'aria-label': key});
  const showText = lineField(field, commit);
  const preview = make('output', {className: 'preview', 'aria-label': `${key} preview`});
  const showPreview = () =>
    (preview.value = (!hasDraft(field) && shownText()) || sampleOf(field.value, holes));
  field.addEventListener('input', showPreview);
  const buttons = holes.map((title, i) => {
    const insert = () => {
      if (document.activeElement !== field)
        field.selectionStart = field.selectionEnd = field.value.length;
      field.setRangeText(`{${i}}`, field.selectionStart ?? 0, field.selectionEnd ?? 0, 'end');
      for (const type of ['input', 'change']) field.dispatchEvent(new Event(type));
    };
    // The field keeps its focus, and so its caret.
    const onmousedown = (/** @type {Event} */ event) => event.preventDefault();
    return button(`{${i}}`, insert, {title, className: 'code', onmousedown});
  });
  return {
    element: div('stack', field, div('control holes', ...buttons, preview)),
    show(value) {
      showText(value);
      showPreview();
    },
  };
}

/** By kind, or by kind and `editor`. @type {Record<string, (property: Property, commit: Commit) => Editor>} */
const EDITORS = {
  boolean: booleanEditor,
  integer: numberEditor,
  number: numberEditor,
  enum: enumEditor,
  vector: vectorEditor,
  color: colorEditor,
  text: textEditor,
  'text multiline': linesEditor(String, String, ''),
  lines: linesEditor(
    (lines) => lines.join('\n'),
    (text) => (text ? text.split('\n') : []),
  ),
  data: linesEditor(
    (data) => JSON.stringify(data, null, 2),
    (text) => JSON.parse(text || '{}'),
  ),
  points: linesEditor(
    (points) => points.map((/** @type {Pair} */ point) => point.join(', ')).join('\n'),
    (text) => text.split('\n').filter((line) => line.trim()),
  ),
};

/** Only shows a value, since sending it back as text could spoil it. @returns {Editor} */
function unknownEditor() {
  const element = span('reading');
  return {element, show: (value) => fill(element, JSON.stringify(value))};
}

/** @param {Property} property @param {Commit} commit */
export function plainEditor(property, commit) {
  const {kind, editor} = property;
  return (EDITORS[`${kind} ${editor}`] ?? EDITORS[kind] ?? unknownEditor)(property, commit);
}
