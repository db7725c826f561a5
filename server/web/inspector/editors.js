// An editor for each kind of value. None knows a component: all come from component_describe.
import {button, changeDetector, div, fill, iconButton, make, option, span} from '../common/dom.js';

/** @typedef {(value: unknown) => unknown} Commit */

let listCount = 0;

/**
 * Shows a value in a field, unless the person is changing it there.
 * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} field @param {string} text
 */
function put(field, text) {
  if (!field.dataset.typing && field.value !== text) field.value = text;
}

/**
 * Commits on Enter or on leaving, and gives up on Escape.
 * @template {HTMLInputElement | HTMLTextAreaElement} Field
 * @param {Field} field @param {(text: string) => unknown} commit
 */
function committing(field, commit) {
  let before = '';
  field.spellcheck = false;
  field.addEventListener('beforeinput', () => field.dataset.typing || (before = field.value));
  field.addEventListener('input', () => (field.dataset.typing = 'yes'));
  field.addEventListener('blur', () => delete field.dataset.typing);
  field.onchange = () => {
    delete field.dataset.typing;
    commit(field.value);
  };
  field.onkeydown = (event) => {
    if (event.key !== 'Escape') return;
    event.stopPropagation();
    if (field.dataset.typing) field.value = before;
    field.blur();
  };
  return field;
}

/** A text field that offers choices, and takes other names too. @param {string} label @param {(text: string) => unknown} commit */
export function choiceField(label, commit) {
  const choices = make('datalist', {id: `choices-${++listCount}`});
  const field = committing(make('input', {'aria-label': label, list: choices.id}), commit);
  const changed = changeDetector();
  return {
    element: div('control', field, choices),
    field,
    show: (/** @type {unknown} */ value) => put(field, String(value ?? '')),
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

/** An empty field goes back to the default. @param {Property} property @param {Commit} commit */
function numberEditor({key, kind, min, max}, commit) {
  const step = kind === 'integer' ? 1 : 'any';
  const field = make('input', {type: 'number', step, min, max, 'aria-label': key});
  committing(field, (text) => commit(text === '' && !field.validity.badInput ? null : text));
  return {element: field, show: (/** @type {unknown} */ value) => put(field, String(value ?? ''))};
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
  return {element: field, show: (value) => put(field, value)};
}

/** @param {Property} property @param {Commit} commit @returns {Editor} */
function vectorEditor(property, commit) {
  /** @type {ReturnType<typeof numberEditor>[]} */
  const axes = ['x', 'y'].map((axis) =>
    numberEditor({...property, key: `${property.key} ${axis}`}, () =>
      commit(axes.map(({element}) => Number(element.value))),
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
  const text = committing(make('input', {className: 'code', 'aria-label': key}), (color) =>
    commit(color || null),
  );
  const picker = make('input', {type: 'color', 'aria-label': `${key} picker`});
  committing(picker, (color) => commit(color + text.value.slice(7).replace('00', 'FF')));
  return {
    element: div('control', picker, text),
    show(value) {
      put(text, value);
      put(picker, value.slice(0, 7).toLowerCase());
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
    const field = committing(make('textarea', {className, wrap, 'aria-label': key}), (text) =>
      commit(parse(text)),
    );
    return {
      element: field,
      show(/** @type {unknown} */ value) {
        put(field, value == null ? '' : print(value));
        field.rows = Math.min(Math.max(field.value.split('\n').length, 2), 12);
      },
    };
  };
}

/** Text that is not JSON is sent unparsed, for the server to explain. @param {string} text */
function parseData(text) {
  try {
    return JSON.parse(text || '{}');
  } catch {
    return text;
  }
}

/** @param {unknown} list */
export const splitNames = (list) =>
  String(list ?? '')
    .split(',')
    .flatMap((name) => name.trim() || []);

/** A row for each name, to rename, move or take out. @param {Property} property @param {Commit} commit @returns {Editor} */
function nameListEditor(property, commit) {
  const element = div('stack');
  /** @type {string[]} */
  let names = [];
  /** @type {Editor[]} */
  let editors = [];
  /** @param {number} from @param {number} to */
  const move = (from, to) => commit(names.toSpliced(from, 1).toSpliced(to, 0, names[from]));

  /** @param {Editor} editor @param {number} i */
  function makeRow(editor, i) {
    const up = iconButton('up', 'Move up', () => move(i, i - 1));
    const down = iconButton('down', 'Move down', () => move(i, i + 1));
    const remove = iconButton('close', 'Take out', () => commit(names.toSpliced(i, 1)));
    up.disabled = i === 0;
    down.disabled = i === names.length - 1;
    remove.disabled = names.length <= (property.min ?? 0);
    return div('control', editor.element, up, down, remove);
  }

  function add() {
    let number = names.length + 1;
    while (names.includes(`Name ${number}`)) number++;
    commit([...names, property.choices?.find((name) => !names.includes(name)) ?? `Name ${number}`]);
  }

  return {
    element,
    show(value, siblings) {
      names = splitNames(value);
      if (editors.length !== names.length || !element.firstChild) {
        editors = names.map((_, i) =>
          textEditor({...property, key: `${property.key} ${i + 1}`}, (name) =>
            commit(names.with(i, String(name))),
          ),
        );
        fill(
          element,
          ...editors.map(makeRow),
          button('Add', add, {className: 'quiet', 'aria-label': `Add to ${property.key}`}),
        );
      }
      editors.forEach((editor, i) => editor.show(names[i], siblings));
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
  const field = committing(make('input', {'aria-label': key}), commit);
  const preview = make('output', {className: 'preview', 'aria-label': `${key} preview`});
  const showPreview = () =>
    (preview.value = (!field.dataset.typing && shownText()) || sampleOf(field.value, holes));
  field.addEventListener('input', showPreview);
  const buttons = holes.map((title, i) => {
    const insert = () => {
      if (document.activeElement !== field)
        field.selectionStart = field.selectionEnd = field.value.length;
      field.setRangeText(`{${i}}`, field.selectionStart ?? 0, field.selectionEnd ?? 0, 'end');
      delete field.dataset.typing;
      commit(field.value);
    };
    // The field keeps its focus, and so its caret.
    const onmousedown = (/** @type {Event} */ event) => event.preventDefault();
    return button(`{${i}}`, insert, {title, className: 'code', onmousedown});
  });
  return {
    element: div('stack', field, div('control holes', ...buttons, preview)),
    show(value) {
      put(field, value ?? '');
      showPreview();
    },
  };
}

/** @type {Record<string, (property: Property, commit: Commit) => Editor>} */
const EDITORS = {
  boolean: booleanEditor,
  integer: numberEditor,
  number: numberEditor,
  enum: enumEditor,
  vector: vectorEditor,
  color: colorEditor,
  nameList: nameListEditor,
  multiline: linesEditor(String, String, ''),
  lines: linesEditor((lines) => lines.join('\n'), String),
  data: linesEditor((data) => JSON.stringify(data, null, 2), parseData),
  points: linesEditor(
    (points) => points.map((/** @type {Pair} */ point) => point.join(', ')).join('\n'),
    (text) => text.split('\n').filter((line) => line.trim()),
  ),
};

/** @param {Property} property @param {Commit} commit */
export const plainEditor = (property, commit) =>
  (EDITORS[property.editor ?? ''] ?? EDITORS[property.kind] ?? textEditor)(property, commit);
