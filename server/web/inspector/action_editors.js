// Editors whose choices depend on another entity: its actions and outputs, and what an action takes.
import {coalesced} from '../common/client.js';
import {changeDetector, div, fill, span} from '../common/dom.js';
import {choiceField, plainEditor} from './editors.js';
import {splitNames} from './words.js';

const MAX_TARGETS = 8;

/** @type {Action[]} */
const ENTITY_ACTIONS = [
  {name: 'Destroy', description: 'Removes the entity and all inside it.'},
  {name: 'Hide', description: 'Makes the entity invisible.'},
  {name: 'Show', description: 'Makes the entity visible.'},
];

/**
 * @typedef {object} Context
 * @property {import('./session.js').Session} session
 * @property {number} entity whose property it is
 * @property {Description} description of its component
 * @property {(type: string) => Promise<Description>} describe
 * @typedef {import('./text_field.js').Commit} Commit
 */

/** The components of the entities that a property's `of` names, or of its own. @param {Context} context @param {unknown} names */
async function componentsOf({session, entity, describe}, names) {
  const lookUps = splitNames(names).map(async (name) => {
    if (name.startsWith('#')) return [name];
    const {entities} = await session.call('entity_find', {
      name: name.split('/').at(-1),
      limit: MAX_TARGETS,
    });
    return entities.map((/** @type {Json} */ {id}) => id);
  });
  const ids = lookUps.length ? (await Promise.all(lookUps)).flat().slice(0, MAX_TARGETS) : [entity];
  const replies = await Promise.all(ids.map((entity) => session.call('entity_get', {entity})));
  const types = replies.flatMap(({entity}) =>
    entity.components.map((/** @type {Json} */ {type}) => type),
  );
  return Promise.all([...new Set(types)].map(describe));
}

/**
 * Returns a function to call with a component's values. `work` runs when those under `keys` change.
 * @param {(string | undefined)[]} keys @param {(values: Json) => Promise<unknown>} work
 */
function whenChanged(keys, work) {
  const changed = changeDetector();
  /** @type {Json} */
  let latest;
  const run = coalesced(() => work(latest));
  return (/** @type {Json} */ values) => {
    latest = values;
    if (changed(keys.map((key) => values[key ?? '']))) run();
  };
}

/** @param {Property} property @param {Commit} commit @param {Context} context @returns {Editor} */
export function pickerEditor(property, commit, context) {
  const {element, show, offer} = choiceField(property.key, commit);
  const update = whenChanged([property.of], async (values) => {
    const components = await componentsOf(context, values[property.of ?? '']);
    const offered =
      property.names === 'action'
        ? [...components.flatMap(({actions}) => actions), ...ENTITY_ACTIONS]
        : components.flatMap(({outputs}) => outputs);
    offer(offered.length ? [...new Set(offered.map(({name}) => name))] : (property.choices ?? []));
  });
  return {
    element,
    show(value, siblings) {
      show(value);
      update(siblings);
    },
  };
}

/** Actions match whatever their case and spaces. @param {string} name */
const folded = (name) => name.replaceAll(' ', '').toLowerCase();

/** @param {Description[]} components @param {string} name "Damage" or "Health.Damage" */
function findAction(components, name) {
  const wanted = folded(name);
  const actions = components.flatMap(({type, actions}) =>
    actions.filter((action) =>
      [action.name, `${type}.${action.name}`].some((name) => folded(name) === wanted),
    ),
  );
  return actions[0] ?? ENTITY_ACTIONS.find((action) => folded(action.name) === wanted);
}

/** The value is kept as text, which stands for these kinds exactly. @param {Property} takes */
const isEditable = ({kind}) => ['boolean', 'integer', 'number', 'enum'].includes(kind);

/** The box, tick or list that the chosen action takes. @param {Property} property @param {Commit} commit @param {Context} context @returns {Editor} */
export function actionValueEditor(property, commit, context) {
  const chooser = context.description.properties.find(({names}) => names === 'action');
  const element = div('control');
  const changed = changeDetector();
  /** @type {Editor | undefined} */
  let editor;
  /** @type {(() => void) | undefined} */
  let showLatest;
  /** @type {Property | undefined} */
  let takes;

  const update = whenChanged([chooser?.key, chooser?.of], async (values) => {
    const components = await componentsOf(context, values[chooser?.of ?? '']);
    const action = findAction(components, values[chooser?.key ?? ''] ?? '');
    takes = action ? action.takes : {...property, editor: undefined};
    if (!changed(takes ?? null)) return;
    editor =
      takes &&
      plainEditor(
        {default: '', ...takes, key: property.key, kind: isEditable(takes) ? takes.kind : 'text'},
        (value) => commit(String(value ?? '')),
      );
    fill(element, editor?.element ?? span('hint', 'This action takes no value'));
    element.title = takes?.description ?? '';
    element.querySelector('input')?.setAttribute('placeholder', String(takes?.default ?? ''));
    showLatest?.();
  });
  return {
    element,
    show(value, siblings) {
      showLatest = () =>
        editor?.show(takes?.kind === 'boolean' ? value || takes.default : value, siblings);
      showLatest();
      update(siblings);
    },
  };
}
