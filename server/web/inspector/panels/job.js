// A form whose button makes a call that may take long, with its progress and a way to cancel it.
import {coalesced, ignoreRefusal, ToolError} from '../../common/client.js';
import {button, div, fill, make, menu, option, span} from '../../common/dom.js';
import {addPanel, fold} from '../layout.js';
import {linesOf, parseCondition, printCondition} from './conditions.js';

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

/**
 * A field for the conditions that end a game, with a menu of the messages that the open scene can send.
 * @param {Session} session @param {string} label @param {string} [moreHint]
 */
export function conditionsEntry(session, label, moreHint = '') {
  const field = linesField('', true);
  const messages = menu('Add a message', (message) => {
    field.value = [...linesOf(field.value), printCondition({message})].join('\n');
    field.scrollTop = field.scrollHeight;
  });
  const hint = `One to a line: a message, ENTITY:FIELD <= 0, or a condition’s JSON. ${moreHint}`;
  return {
    element: div('conditions', labelled(label, field, hint), messages.element),
    read: () => linesOf(field.value).map(parseCondition),
    async offerMessages() {
      const args = {component: 'Trigger', scene: openScene(session)};
      const trigger = await session.client.call('component_describe', args).catch(ignoreRefusal);
      /** @type {string[]} */
      const names =
        trigger?.properties.find((/** @type {Property} */ {key}) => key === 'message').choices ?? [];
      messages.offer(...names.map((name) => option(name)));
      messages.element.hidden = !names.length;
    },
  };
}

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
      result.scrollIntoView({block: 'nearest'});
    }
  }
  return div(
    'job',
    make('form', {onsubmit, 'aria-label': verb}, div('entries', ...fields), buttons),
    result,
  );
}

/**
 * A tab of the middle area. While it is shown, `read` is called whenever the open scene may have changed.
 * @param {Session} session @param {string} title @param {() => Promise<void>} read @param {...Child} content
 */
export function addJobPanel(session, title, read, ...content) {
  const readIfShown = coalesced(async () => {
    if (panel.isShown && openScene(session)) await read();
  });
  const panel = addPanel(title.toLowerCase(), title, 'middle', () => {
    fold();
    readIfShown();
  });
  session.on(['target', 'project'], readIfShown);
  fill(panel.element, div('scroll', ...content));
}

/** @param {(string | {message: string})[]} [warnings] */
export const listWarnings = (warnings = []) =>
  warnings.map((each) =>
    make('p', {className: 'caution'}, typeof each === 'string' ? each : each.message),
  );
