// The dialog for the op `rename`: a new name for something, and for everything that uses it.
import {ToolError} from '../common/client.js';
import {button, div, fill, make, notify, option, span} from '../common/dom.js';
import {notifyWarnings} from './session.js';

const IN_A_SCENE = ['entity', 'team', 'message', 'kind', 'flag', 'variable'];
const FILES = ['scene', 'prefab', 'table', 'asset'];

/** @param {string} label @param {HTMLElement} control */
const labelled = (label, control) =>
  make('label', {className: 'field'}, span('label', label), control);

/** @param {import('./session.js').Session} session */
export function openRenameDialog(session) {
  const {scene} = session.target ?? {};
  if (!scene) return;
  const entity = session.entities.at(-1);
  const what = make('select', {}, ...[...IN_A_SCENE, ...FILES].map((name) => option(name)));
  const from = make('input', {required: true, value: entity?.name ?? ''});
  const to = make('input', {required: true, autofocus: Boolean(entity)});
  const everywhere = make('input', {type: 'checkbox'});
  const outcome = make('output', {className: 'hint'});
  what.onchange = () => {
    everywhere.disabled = FILES.includes(what.value);
    everywhere.checked ||= everywhere.disabled;
    if (what.value === 'scene') from.value = scene;
  };

  /** @param {Json} keys of the op @param {boolean} dryRun */
  async function rename(keys, dryRun) {
    const ops = [{op: 'rename', what: what.value, from: from.value, ...keys}];
    try {
      return await session.client.call('scene_edit', {scene, ops, dryRun});
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      return void fill(outcome, error.message);
    }
  }

  async function showUses() {
    const reply = await rename({everywhere: true}, true);
    if (reply) fill(outcome, `Used in: ${reply.files?.join(', ') || 'no file'}`);
  }

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    const reply = await rename({to: to.value, everywhere: everywhere.checked}, false);
    if (!reply) return;
    dialog.close();
    notifyWarnings(reply);
    const left = reply.results[0].mentions?.length;
    if (left) notify(`${left} lines of Lua or cells still hold the old name.`, 'warning');
    if (reply.scene !== scene) session.open({scene: reply.scene});
    session.readProject();
  }

  const form = make(
    'form',
    {onsubmit: submit},
    make('h2', {}, 'Rename'),
    labelled('What', what),
    labelled('From', from),
    labelled('To', to),
    labelled('In every file, and save them', everywhere),
    outcome,
    div(
      'actions',
      button('Find uses', showUses),
      div('spacer'),
      button('Cancel', () => dialog.close()),
      make('button', {className: 'primary'}, 'Rename'),
    ),
  );
  /** @type {HTMLDialogElement} */
  const dialog = make('dialog', {'aria-label': 'Rename', onclose: () => dialog.remove()}, form);
  document.body.appendChild(dialog).showModal();
}
