// One component of the selected entities: its properties in their groups, and in a run its live
// values and actions.
import {button, div, fill, iconButton, keptList, make} from '../common/dom.js';
import {actionValueEditor, pickerEditor} from './action_editors.js';
import {formatEditor, nameListEditor, plainEditor} from './editors.js';
import {whyButton} from './panels/why.js';
import {makeField, makeReadings} from './property_field.js';

/**
 * @typedef {object} ShownComponent
 * @property {number} key stays the same while others are added or removed
 * @property {string} name as tools have it: "Trigger#2"
 * @property {Description} description
 * @property {Json[]} values in each of the entities
 *
 * @typedef {object} Subject
 * @property {import('./session.js').Session} session
 * @property {number[]} ids of the entities
 * @property {(type: string) => Promise<Description>} describe
 * @property {(key: number, op: Json) => Promise<unknown>} edit does an op on that component of each
 */

const closedGroups = new Set(['State']);

/** @param {string} name @param {HTMLElement} fields */
function makeGroup(name, fields) {
  const group = make('details', {open: !closedGroups.has(name)}, make('summary', {}, name), fields);
  group.ontoggle = () => closedGroups[group.open ? 'delete' : 'add'](name);
  return group;
}

/** @param {Subject} subject @param {ShownComponent} component @param {Property} property */
function makeEditor({session, ids, describe, edit}, {key, description}, property) {
  /** @param {unknown} value */
  const commit = (value) => edit(key, {op: 'component_set', values: {[property.key]: value}});
  /** @param {string} from @param {string} to */
  const rename = (from, to) =>
    session.performInTurn('scene_edit', () => ({
      ops: [{op: 'rename', what: property.names, from, to}],
    }));
  const entity = ids[ids.length - 1];
  const context = {session, entity, description, describe};
  if (property.editor === 'actionValue') return actionValueEditor(property, commit, context);
  if (property.editor === 'nameList')
    return nameListEditor(property, commit, session.target?.scene ? rename : undefined);
  if (property.names === 'action' || property.names === 'output')
    return pickerEditor(property, commit, context);
  if (property.editor !== 'format') return plainEditor(property, commit);
  return formatEditor(property, commit, () => {
    const item = session.view?.items.find((item) => item.kind === 'text' && item.entity === entity);
    return item?.kind === 'text' ? item.text : undefined;
  });
}

/** @param {Subject} subject @param {Description} description */
function makeActions({session, ids}, {type, actions}) {
  const buttons = actions.map(({name, description}) => {
    const acts = ids.map((entity) => ({type: 'do', entity, action: `${type}.${name}`}));
    return button(name, () => session.perform('game_act', {acts}), {title: description});
  });
  return div('actions', ...buttons);
}

/** @param {Subject} subject @param {ShownComponent} component */
export function makeComponentSection(subject, component) {
  /** @param {string} key */
  const makeWhy = (key) =>
    whyButton(subject.session, key, () => ({
      entity: subject.ids.at(-1),
      field: `${component.name}.${key}`,
    }));

  /** @param {Property} first */
  function makePropertyRow(first) {
    const property = {...first};
    const field = makeField(
      property,
      makeEditor(subject, component, property),
      makeWhy(property.key),
    );
    /** @param {Property} latest */
    function show({choices}) {
      property.choices = choices;
      field.show(component.values);
    }
    return {element: field.element, show};
  }

  /** @param {string | undefined} name */
  function makeGroupPart(name) {
    const fields = div('group');
    const showFields = keptList(fields, ({key, kind}) => [key, kind], makePropertyRow);
    return {
      element: name ? makeGroup(name, fields) : fields,
      show: () => showFields(component.description.properties.filter(({group}) => group === name)),
    };
  }

  const title = make('h3', {title: component.description.summary});
  const remove = iconButton('close', '', () =>
    subject.edit(component.key, {op: 'component_remove'}),
  );
  const [live, outputs, groups] = [
    makeReadings('Live', makeWhy),
    makeReadings('Outputs', makeWhy),
    div('groups'),
  ];
  const showGroups = keptList(groups, (name) => name ?? '', makeGroupPart);
  const element = make(
    'section',
    {},
    div('section-head', title, remove),
    live.element,
    outputs.element,
    groups,
    subject.session.target?.run && makeActions(subject, component.description),
  );
  return {
    element,
    /** @param {ShownComponent} latest */
    show(latest) {
      const {name, description, values} = (component = latest);
      fill(title, (element.ariaLabel = name));
      remove.title = remove.ariaLabel = `Remove ${name}`;
      live.show(values.at(-1)?.live);
      outputs.show(values.at(-1)?.outputs);
      showGroups([...new Set([undefined, ...description.properties.map(({group}) => group)])]);
    },
  };
}
