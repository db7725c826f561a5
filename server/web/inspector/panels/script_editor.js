// The step scripts of a scene, a run or a file in Scripts/.
import {div, fill, iconButton, keptList, make, notify, span} from '../../common/dom.js';
import {notifyWarnings, refusal} from '../session.js';
import {Draft} from './draft.js';
import {parseJsonText} from './json_text.js';
import {get, keysOf, put, same} from './merge.js';
import {fileSource} from './project_file.js';
import {makeField, makeSteps} from './step_list.js';

/** @typedef {import('../session.js').Session} Session @typedef {import('./draft.js').Source} Source */

const SLOTS = [
  {key: 'onLoad', kind: 'text', names: 'script', description: 'Runs once, as the scene loads.'},
  {key: 'onTick', kind: 'text', names: 'script', description: 'Runs again and again.'},
];

/** @param {Session} session @param {Target} target @returns {Source} */
export const sceneScripts = (session, target) => ({
  async read() {
    const {client} = session;
    const tree = await client.call('scene_tree', {...target, scripts: true, depth: 1, limit: 1});
    if (tree.scriptsOmitted && target.run)
      throw refusal('These scripts are too long to edit in a run. Open their scene.');
    const whole = tree.scriptsOmitted
      ? await client.read(`diorama://scenes/${encodeURIComponent(tree.scene)}`)
      : tree;
    const value = {scripts: whole.scripts ?? {}};
    for (const {key} of SLOTS) put(value, key, whole[key] || undefined);
    return {value, revision: target.scene && tree.revision};
  },
  async write({value: old, revision}, value) {
    /** @type {Json[]} */
    const ops = keysOf(old.scripts, value.scripts)
      .filter((name) => !same(get(old.scripts, name), get(value.scripts, name)))
      .map((name) => ({op: 'script_set', name, steps: get(value.scripts, name) ?? null}));
    for (const {key} of SLOTS)
      if (old[key] !== value[key]) ops.push({op: 'scene_set', [key]: value[key] ?? null});
    const reply = await session.client.call('scene_edit', {
      ...target,
      ops,
      ifRevision: revision,
    });
    notifyWarnings(reply);
    session.emit('change');
  },
});

/** @param {Session} session @param {string} path */
export const fileScripts = (session, path) =>
  fileSource(session.client, path, ({text, problem}) => {
    if (problem) throw refusal(problem);
    const {value, print} = parseJsonText(text);
    return {value: {scripts: {}, ...value}, print};
  });

export class ScriptEditor {
  /** @type {import('./step_list.js').Context} */
  #context;
  #slots = div('step-keys');
  #list = div('scripts');
  /** @type {string | undefined} */
  #added;

  /** @param {Session} session @param {Source} source @param {boolean} hasSlots */
  constructor(session, source, hasSlots) {
    this.session = session;
    this.hasSlots = hasSlots;
    /** @type {Source['read']} */
    const read = async (known) => {
      if (!this.#context.types.length) await this.#readTypes();
      return source.read(known);
    };
    this.draft = new Draft({...source, read}, () => this.#show());
    this.#context = {draft: this.draft, types: [], choicesFor: (key) => this.#choicesFor(key)};
    const name = make('input', {placeholder: 'New script', 'aria-label': 'New script'});
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      if (this.#add(name.value.trim())) name.value = '';
    };
    this.element = div(
      'editor',
      div('bar', this.#slots, div('spacer'), make('form', {onsubmit}, name)),
      div('scroll', this.#list),
      this.draft.status,
    );
  }

  async #readTypes() {
    this.#context.types = (await this.session.client.read('diorama://steps/all')).steps;
  }

  /** @param {Property} key */
  #choicesFor({names, choices = []}) {
    const own = {
      script: Object.keys(this.draft.value.scripts),
      entity: ['%SELF%', '%PLAYER%', ...(this.session.view?.entities ?? []).map(({name}) => name)],
    }[names ?? ''];
    return [...new Set([...(own ?? []), ...choices])].slice(0, 200);
  }

  #showSlots = keptList(
    this.#slots,
    (/** @type {Property} */ {key}) => key,
    (slot) => makeField(this.draft.value, slot, this.#context),
  );

  #showScripts = keptList(
    this.#list,
    String,
    (/** @type {string} */ name, i) => this.#makeScript(name, !i || name === this.#added),
    div('empty', 'There are no step scripts here yet. Name one above.'),
  );

  #show() {
    if (this.hasSlots) this.#showSlots(SLOTS);
    this.#showScripts(Object.keys(this.draft.value.scripts));
  }

  /** @param {string} name */
  #add(name) {
    const scripts = this.draft.value?.scripts;
    if (!name || !scripts) return false;
    if (get(scripts, name)) return void notify(`There is a script “${name}” already.`);
    put(scripts, (this.#added = name), []);
    this.draft.save();
    return true;
  }

  /** Its steps are put on the page when it is first opened. @param {string} name @param {boolean} open */
  #makeScript(name, open) {
    const {scripts} = this.draft.value;
    const count = span('count');
    const remove = iconButton('bin', `Delete script ${name}`, () => {
      put(scripts, name, undefined);
      this.draft.save();
    });
    const details = make('details', {open}, make('summary', {}, span('name', name), count));
    /** @type {import('./step_list.js').Piece | undefined} */
    let steps;
    const show = () => {
      fill(count, String(get(scripts, name)?.length ?? 0));
      if (details.open && !steps)
        details.append((steps = makeSteps(scripts, name, this.#context)).element);
      steps?.show();
    };
    details.ontoggle = show;
    return {
      element: make(
        'div',
        {className: 'script', role: 'group', 'aria-label': name},
        details,
        remove,
      ),
      show,
    };
  }
}
