// A form whose button makes a call that may take long, with its progress and a way to cancel it.
import {ToolError} from '../../common/client.js';
import {button, div, fill, make, span} from '../../common/dom.js';

/** @typedef {import('../session.js').Session} Session @typedef {import('../../common/dom.js').Child} Child */

/** The scene that is open, or that the open run began with. @param {Session} session */
export const openScene = ({target, project, view}) =>
  target?.scene ?? project.runs.find(({run}) => run === target?.run)?.scene ?? view?.scene;

/** @param {string} label @param {HTMLElement} field @param {string} [hint] */
export function labelled(label, field, hint) {
  field.ariaLabel = label;
  return make(
    'label',
    {className: `entry ${field.localName}`},
    span('label', label),
    field,
    hint && span('hint', hint),
  );
}

/** @param {number} value @param {number} min */
export const countField = (value, min) =>
  make('input', {type: 'number', required: true, value, min, step: 1});

/** @param {string} placeholder */
export const linesField = (placeholder, required = false) =>
  make('textarea', {className: 'code', rows: 2, spellcheck: false, placeholder, required});

export const CONDITION_HINT = 'One to a line: a message, ENTITY:FIELD <= 0, or a condition’s JSON.';

/**
 * `work` makes its calls through `call`, and returns what to show.
 * @param {Session} session @param {string} verb @param {Child[]} fields
 * @param {(call: (name: string, args: Json) => Promise<Json>) => Promise<Child[]>} work
 */
export function makeJob(session, verb, fields, work) {
  /** @type {AbortController | undefined} */
  let running;
  const start = make('button', {className: 'primary'}, verb);
  const progress = make('progress', {'aria-label': `${verb} progress`});
  const cancel = button('Cancel', () => running?.abort());
  const buttons = div('buttons', start);
  const result = make('div', {className: 'result', role: 'status'});

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (running) return;
    const {signal} = (running = new AbortController());
    const onProgress = (/** @type {number} */ share) =>
      Number.isFinite(share) && (progress.value = share);
    progress.removeAttribute('value');
    fill(buttons, start, progress, cancel);
    fill(result);
    try {
      fill(
        result,
        ...(await work((name, args) => session.client.call(name, args, {signal, onProgress}))),
      );
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      fill(
        result,
        make('p', {className: error.code === 'cancelled' ? 'hint' : 'failure'}, error.message),
      );
    } finally {
      running = undefined;
      fill(buttons, start);
    }
  }
  return div(
    'job',
    make('form', {onsubmit, 'aria-label': verb}, div('entries', ...fields), buttons),
    result,
  );
}

/** @param {(string | {message: string})[]} [warnings] */
export const listWarnings = (warnings = []) =>
  warnings.map((each) =>
    make('p', {className: 'caution'}, typeof each === 'string' ? each : each.message),
  );
