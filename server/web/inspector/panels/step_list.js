// Steps as a list that is edited in place. It knows no step: their keys come from the server.
import {
  button,
  div,
  fill,
  iconButton,
  keptList,
  make,
  menu,
  option,
  span,
} from '../../common/dom.js';
import {folded, labelOf} from '../words.js';
import {parseCondition, parseLoosely, printCondition, printLoosely} from './conditions.js';
import {identity} from './draft.js';
import {get, isObject, put} from './merge.js';

/**
 * @typedef {Property & {required?: boolean}} StepKey
 * @typedef {object} Context
 * @property {import('./draft.js').Draft} draft
 * @property {{action: string, keys: StepKey[]}[]} types
 * @property {(key: StepKey) => string[]} choicesFor
 * @typedef {{element: HTMLElement, show(): void}} Piece
 */

/** @type {StepKey[]} */
const ANSWER_KEYS = [
  {key: 'text', kind: 'speech', required: true, description: 'What the player may say.'},
  {key: 'then', kind: 'steps', description: 'What follows from it.'},
];
const COMPARISONS = ['==', '!=', '<', '<=', '>', '>='];

let listCount = 0;

/** @param {Json} object @param {StepKey} stepKey @param {Context} context @returns {Piece} */
export function makeField(object, stepKey, {draft, choicesFor}) {
  const {key, kind, description} = stepKey;
  const values = {boolean: ['true', 'false'], comparison: COMPARISONS}[kind] ?? stepKey.values;
  const usual = stepKey.default === undefined ? '' : String(stepKey.default);
  const choices = make('datalist', {id: `step-choices-${++listCount}`});
  const field = values
    ? make('select', {}, option('', usual && `(${usual})`), ...values.map((value) => option(value)))
    : kind === 'speech'
      ? make('textarea', {rows: 1})
      : make('input', {placeholder: usual, list: choices.id, spellcheck: false});
  field.ariaLabel = labelOf(key);
  field.addEventListener('focus', () =>
    fill(choices, ...choicesFor(stepKey).map((name) => option(name))),
  );
  const isText = ['text', 'speech', 'color', 'enum', 'comparison'].includes(kind);
  const [parse, print] =
    kind === 'condition'
      ? [parseCondition, printCondition]
      : isText
        ? [String, String]
        : [parseLoosely, printLoosely];
  const showValue = draft.bind(field, {
    get: () => get(object, key),
    set: (value) => put(object, key, value),
    parse: (text) => (text ? parse(text) : undefined),
    print(value) {
      const text = value == null ? '' : print(value);
      if (!('options' in field) || [...field.options].some(({value}) => value === text))
        return text;
      return field.appendChild(option(text)).value;
    },
  });
  const label = make(
    'label',
    {className: `key ${kind}`, title: description},
    span('hint', labelOf(key)),
    field,
  );
  return {
    element: div(`key-holder ${kind}`, label, choices),
    show() {
      showValue();
      if ('rows' in field)
        field.rows = field.value.split('\n').length + Math.floor(field.value.length / 80);
      field.classList.toggle('wanted', Boolean(stepKey.required) && !field.value);
    },
  };
}

/**
 * The list under a key of an object. It is made with its first item.
 * @param {Json} holder @param {string} key @param {Context} context
 * @param {{noun: string, isOptional?: boolean, keysOf(item: Json): StepKey[]}} kind
 */
function makeList(holder, key, context, {noun, isOptional, keysOf}) {
  const element = make('ol', {className: 'steps'});
  /** @returns {Json[]} */
  const items = () => (Array.isArray(get(holder, key)) ? get(holder, key) : []);

  /** @param {(items: Json[]) => unknown} edit */
  function change(edit, isWhole = true) {
    const list = items();
    edit(list);
    put(holder, key, list.length || !isOptional ? list : undefined);
    if (isWhole) return void context.draft.save();
    context.draft.show();
    context.draft.showStatus();
  }

  /** @param {Json} item */
  function makeItem(item) {
    /** @param {number} by */
    const move = (by) =>
      change((list) =>
        list.splice(Math.max(list.indexOf(item) + by, 0), 0, ...list.splice(list.indexOf(item), 1)),
      );
    const title = span('title');
    const tools = div(
      'tools',
      iconButton('up', `Move ${noun} up`, () => move(-1)),
      iconButton('down', `Move ${noun} down`, () => move(1)),
      iconButton('copy', `Duplicate ${noun}`, () =>
        change((list) => list.splice(list.indexOf(item) + 1, 0, structuredClone(item))),
      ),
      iconButton('close', `Delete ${noun}`, () =>
        change((list) => list.splice(list.indexOf(item), 1)),
      ),
    );
    const fields = div('step-keys');
    const showKeys = keptList(
      fields,
      (/** @type {StepKey} */ {key, kind}) => [item.action, key, kind],
      (stepKey) => (NESTED[stepKey.kind] ?? makeField)(item, stepKey, context),
    );
    return {
      element: make('li', {className: noun}, div('step-head', title, tools), fields),
      show() {
        fill(title, labelOf(String(item.action ?? noun)));
        showKeys(keysOf(item));
      },
    };
  }

  const show = keptList(element, identity, makeItem);
  return {
    element,
    show: () => show(items().filter(isObject)),
    /** One that still lacks something is saved with the first thing that is typed. @param {Json} item */
    add(item) {
      change((list) => list.push(item), !keysOf(item).some(({required}) => required));
      /** @type {HTMLElement | null | undefined} */
      const first = element.lastElementChild?.querySelector(
        '.step-keys :is(input, select, textarea)',
      );
      first?.focus();
    },
  };
}

/** The keys that its type has, as this step spells them, and any others that it holds. @param {Json} item @param {StepKey[]} known */
function keysAsWritten(item, known) {
  const written = Object.keys(item).filter((key) => key !== 'action');
  const keys = known.map((each) => ({
    ...each,
    key: written.find((key) => folded(key) === folded(each.key)) ?? each.key,
  }));
  const others = written.filter((name) => !keys.some(({key}) => key === name));
  return [...keys, ...others.map((key) => ({key, kind: 'data', description: ''}))];
}

/** @param {Json} holder @param {string} key @param {Context} context @returns {Piece} */
export function makeSteps(holder, key, context, isOptional = false) {
  /** @param {Json} step */
  const keysOf = (step) =>
    keysAsWritten(
      step,
      context.types.find(({action}) => folded(action) === folded(step.action))?.keys ?? [],
    );
  const list = makeList(holder, key, context, {noun: 'step', isOptional, keysOf});
  const add = menu('Add step', (action) => list.add({action}));
  add.offer(
    ...context.types
      .map(({action}) => action)
      .sort()
      .map((action) => option(action, labelOf(action))),
  );
  return {element: div('step-list', list.element, add.element), show: list.show};
}

/** @type {Record<string, typeof makeField>} */
const NESTED = {
  steps(object, {key}, context) {
    const {element, show} = makeSteps(object, key, context, true);
    return {
      element: make(
        'div',
        {className: 'nested', role: 'group', 'aria-label': labelOf(key)},
        span('hint', labelOf(key)),
        element,
      ),
      show,
    };
  },
  choices(object, {key}, context) {
    const keysOf = (/** @type {Json} */ answer) => keysAsWritten(answer, ANSWER_KEYS);
    const {element, show, add} = makeList(object, key, context, {
      noun: 'answer',
      isOptional: true,
      keysOf,
    });
    return {
      element: div(
        'nested',
        div(
          'step-list',
          element,
          button('Add answer', () => add({})),
        ),
      ),
      show,
    };
  },
};
