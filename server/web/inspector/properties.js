// The selected entities: their own keys, and the components that all of them have.
import {coalesced, ignoreRefusal} from '../common/client.js';
import {
  byId,
  div,
  fill,
  iconButton,
  keptList,
  make,
  menu,
  option,
  optionGroup,
  span,
} from '../common/dom.js';
import {deleteSelected, duplicateSelected, reparent} from './commands.js';
import {makeComponentSection} from './component_section.js';
import {plainEditor} from './editors.js';
import {whyButton} from './panels/why.js';
import {makeField} from './property_field.js';
import {refusal} from './session.js';

/** @typedef {import('./session.js').Session} Session */

/** @type {Property[]} */
const ENTITY_KEYS = [
  {key: 'name', kind: 'text', description: 'A rename also rewrites whatever named it.'},
  {
    key: 'parent',
    kind: 'text',
    description: 'What it is inside: a name or a path. It stays where it is in the world.',
  },
  {key: 'position', kind: 'vector', description: 'Relative to its parent. y grows downwards.'},
  {key: 'rotation', kind: 'number', default: 0, description: 'In degrees, clockwise.'},
  {key: 'scale', kind: 'vector', description: 'Of it and all inside it.'},
  {
    key: 'facing',
    kind: 'enum',
    values: ['north', 'east', 'south', 'west'],
    description: 'Where it looks.',
  },
  {key: 'active', kind: 'boolean', description: 'Off takes it and all inside it out of the game.'},
  {key: 'visible', kind: 'boolean', description: 'A hidden entity still runs.'},
];
const NOT_FOR_SEVERAL = ['name', 'position'];

/**
 * A component has no id, and its number changes as others come and go. So each is taken for the one
 * of its type, among those seen before, that it is most like.
 */
class ComponentKeys {
  /** @type {{key: number, values: Json}[]} */
  #known = [];
  #lastKey = 0;

  /** Matches them, and takes them as those to compare with from now on. @param {Json[]} components */
  update(components) {
    const keys = this.match(components);
    this.#known = components.map((values, i) => ({key: keys[i], values}));
    return keys;
  }

  /** @param {Json[]} components @returns {number[]} a key for each */
  match(components) {
    const pairs = components.flatMap((values, index) =>
      this.#known.flatMap(({key, values: old}, oldIndex) => {
        if (old.type !== values.type) return [];
        const same = Object.keys(values).filter(
          (name) => String(old[name]) === String(values[name]),
        );
        return {key, index, likeness: same.length, distance: Math.abs(index - oldIndex)};
      }),
    );
    pairs.sort((a, b) => b.likeness - a.likeness || a.distance - b.distance);
    /** @type {number[]} */
    const keys = [];
    for (const {key, index} of pairs) if (!keys.includes(key)) keys[index] ??= key;
    return components.map((_, i) => keys[i] ?? ++this.#lastKey);
  }
}

/** @param {Json[]} components @param {string} type */
const ofType = (components, type) => components.filter((component) => component.type === type);

/** "Trigger#2", or "Trigger" for the only one. @param {Json[]} components @param {Json} component */
function nameOf(components, component) {
  const same = ofType(components, component.type);
  return same.length > 1 ? `${component.type}#${same.indexOf(component) + 1}` : component.type;
}

/** The same component, by type and number, of each entity. @param {Json[]} entities @param {Json} component of the last */
function counterparts(entities, component) {
  const place = ofType(entities[entities.length - 1].components, component.type).indexOf(component);
  return entities.map(({components}) => ofType(components, component.type)[place]);
}

/** @param {Session} session @param {number[]} ids */
function makeOwnKeys(session, ids) {
  /** @param {Property} property @param {any} value */
  function commit({key, default: standard}, value) {
    if (key === 'parent') return reparent(session, ids, value || '/');
    const ops = ids.map((entity) => ({op: 'entity_update', entity, [key]: value ?? standard}));
    return session.performInTurn('scene_edit', () => ({ops}));
  }
  const fields = ENTITY_KEYS.filter(
    ({key}) => ids.length === 1 || !NOT_FOR_SEVERAL.includes(key),
  ).map((property) =>
    makeField(
      property,
      plainEditor(property, (value) => commit(property, value)),
      whyButton(session, property.key, () => ({entity: ids.at(-1), field: property.key})),
    ),
  );
  const title = make('h2');
  const head = div(
    'section-head',
    title,
    ids.length === 1 && span('hint', `#${ids[0]}`),
    iconButton('copy', 'Duplicate', () => duplicateSelected(session)),
    iconButton('bin', 'Delete', () => deleteSelected(session)),
  );
  return {
    element: make('section', {}, head, ...fields.map(({element}) => element)),
    /** @param {Json[]} entities */
    show(entities) {
      fill(title, ids.length > 1 ? `${ids.length} entities` : entities[0].name);
      title.title = entities.map(({path}) => path).join('\n');
      const values = entities.map((entity) => {
        const {parentId, path} = entity;
        const above = path.slice(0, Math.max(path.lastIndexOf('/'), 0));
        return {...entity, parent: parentId ? above || `#${parentId}` : ''};
      });
      for (const field of fields) field.show(values);
    },
  };
}

export class Properties {
  /** @type {Map<string, Promise<Description>>} */
  #descriptions = new Map();
  /** @type {{target: unknown, entities: Json[], descriptions: Description[]}[]} one, or none */
  #shown = [];
  #shownAfter = 0;
  #latest = {entities: /** @type {Json[]} */ ([]), performed: 0};
  #add = menu('Add component', (component) => {
    const ops = this.session.entities.map(({id}) => ({op: 'component_add', entity: id, component}));
    return this.session.perform('scene_edit', {ops});
  });

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const sheet = byId('properties').appendChild(div('scroll'));
    this.show = keptList(
      sheet,
      ({target, entities}) => [target, entities.map((/** @type {Json} */ {id}) => id)],
      ({entities}) => this.#makeSheet(entities.map((/** @type {Json} */ {id}) => id)),
      div('empty', 'Select an entity in the tree or the view.'),
    );
    this.show([]);
    session.on(['entities'], () => {
      this.#latest = {entities: session.entities, performed: session.performed};
      this.#read();
    });
    session.on(['target'], () => this.show((this.#shown = [])));
    session.on(['connection'], () => this.#offerComponents().catch(ignoreRefusal));
    session.on(['view'], () => session.isPlaying || this.#showIfFresh());
  }

  async #offerComponents() {
    const {items} = await this.session.client.list('component_list', {}, 'components', Infinity);
    /** @type {Map<string, HTMLOptionElement[]>} */
    const modules = new Map(items.map(({module}) => [module, []]));
    for (const {module, type, summary} of items)
      modules.get(module)?.push(Object.assign(option(type), {title: summary}));
    this.#add.offer(...[...modules].map(([name, options]) => optionGroup(name, options)));
  }

  /** A type that this program lacks has no properties. @param {string} type */
  #describe = (type) => {
    const description =
      this.#descriptions.get(type) ??
      this.session.call('component_describe', {component: type}).catch((error) => {
        if (error.code !== 'offline')
          return (
            ignoreRefusal(error) ?? {
              type,
              summary: error.message,
              properties: [],
              actions: [],
              outputs: [],
            }
          );
        this.#descriptions.delete(type);
        throw error;
      });
    this.#descriptions.set(type, description);
    return description;
  };

  #read = coalesced(async () => {
    const {target, view} = this.session;
    const {entities, performed} = this.#latest;
    // Choices follow the scene, but are not worth asking for in every frame of a game.
    if (!view?.playing) this.#descriptions.clear();
    /** @type {Json[]} */
    const components = entities.at(-1)?.components ?? [];
    const descriptions = await Promise.all(components.map(({type}) => this.#describe(type)));
    if (target !== this.session.target) return;
    this.#shown = entities.length ? [{target, entities, descriptions}] : [];
    this.#shownAfter = performed;
    this.#showIfFresh();
  });

  /** What was read before the person's last edit would put the old text back under their caret. */
  #showIfFresh() {
    if (this.#shownAfter === this.session.performed) this.show(this.#shown);
  }

  /** @param {number[]} ids */
  #makeSheet(ids) {
    const {session} = this;
    const keys = new ComponentKeys();
    /** @param {number} key @param {Json} op */
    const edit = (key, op) =>
      session.performInTurn('scene_edit', async (call) => {
        const replies = await Promise.all(
          ids.map((entity) => call('entity_get', {entity, limit: 1})),
        );
        const entities = replies.map(({entity}) => ({components: [], ...entity}));
        const {components} = entities[entities.length - 1];
        const component = components[keys.match(components).indexOf(key)];
        const each = component ? counterparts(entities, component) : [undefined];
        if (!each.every(Boolean)) throw refusal('That component has been removed.');
        const names = entities.map(({components}, i) =>
          nameOf(components, /** @type {Json} */ (each[i])),
        );
        // Only a number can come to mean another component.
        const ifRevision = names.join().includes('#') ? replies[0].revision : undefined;
        return {ops: ids.map((entity, i) => ({...op, entity, component: names[i]})), ifRevision};
      });
    const subject = {session, ids, edit, describe: this.#describe};
    const [own, sections] = [makeOwnKeys(session, ids), div('components')];
    const showComponents = keptList(
      sections,
      (/** @type {import('./component_section.js').ShownComponent} */ {key}) => key,
      (component) => makeComponentSection(subject, component),
    );
    return {
      element: div('sheet', own.element, sections, div('add', this.#add.element)),
      /** @param {Json} shown */
      show({entities, descriptions}) {
        const {components} = entities.at(-1);
        const all = keys.update(components).map((key, i) => ({
          key,
          name: nameOf(components, components[i]),
          description: descriptions[i],
          values: counterparts(entities, components[i]),
        }));
        own.show(entities);
        showComponents(all.filter(({values}) => values.every(Boolean)));
      },
    };
  }
}
