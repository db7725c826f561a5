// The selected entity: its own keys, and each component's properties in their groups.
import {coalesced, ignoreRefusal} from '../common/client.js';
import {actionValueEditor, pickerEditor} from './action_editors.js';
import {
  button,
  byId,
  changeDetector,
  describe,
  div,
  fill,
  iconButton,
  make,
  menu,
  option,
  optionGroup,
  span,
} from '../common/dom.js';
import {formatEditor, plainEditor} from './editors.js';

/** @type {Property[]} */
const ENTITY_KEYS = [
  {key: 'name', kind: 'text', description: 'A rename also rewrites whatever named it.'},
  {key: 'position', kind: 'vector', description: 'Relative to its parent. y grows downwards.'},
  {key: 'rotation', kind: 'number', description: 'In degrees, clockwise.'},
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

/**
 * A section of the panel, which is kept while values change so that a field keeps its focus.
 * @typedef {{element: HTMLElement, show(values: Json): void}} Section
 */

/** "useMessageNumber" as "Use message number". @param {string} key */
const labelOf = (key) =>
  key[0].toUpperCase() + key.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

/** @param {Property} property @param {Json} values */
function applies({applies}, values) {
  if (!applies) return true;
  const value = values[applies.key];
  return applies.is
    ? applies.is.includes(value)
    : Boolean(Array.isArray(value) ? value.length : value);
}

/** @param {Property} property @param {Editor} editor @returns {Section} */
function makeField(property, editor) {
  const label = span('label', labelOf(property.key));
  label.title = property.description;
  const note = span('hint', 'Too long to edit here');
  const element = div('field', label, editor.element, note);
  element.dataset.key = property.key;
  return {
    element,
    show(values) {
      const value = values[property.key];
      note.hidden = !(editor.element.hidden = value === undefined || Boolean(value?.omitted));
      if (note.hidden) editor.show(value, values);
      element.classList.toggle('dimmed', !applies(property, values));
      const isSet = 'default' in property && describe(value) !== describe(property.default);
      element.classList.toggle('set', isSet);
    },
  };
}

/** Live fields or outputs, which only a run has. @param {string} title @param {string} key @returns {Section} */
function makeReadings(title, key) {
  const element = div('readings');
  const changed = changeDetector();
  return {
    element,
    show(component) {
      const entries = Object.entries(component[key] ?? {});
      if (!changed(entries)) return;
      const rows = entries.map(([name, value]) =>
        make(
          'div',
          {className: 'field', 'data-live': name},
          span('label', labelOf(name)),
          span('reading', describe(value) || '–'),
        ),
      );
      fill(element, rows.length > 0 && make('h4', {}, title), ...rows);
    },
  };
}

/** @param {HTMLElement} element @param {Section[]} sections @returns {Section} */
const joined = (element, sections) => ({
  element,
  show: (values) => sections.forEach((section) => section.show(values)),
});

export class Properties {
  /** @type {Map<string, Promise<Description>>} */
  #descriptions = new Map();
  /** @type {Map<string, Description>} as the editors on the page hold them */
  #shown = new Map();
  /** @type {Set<string>} */
  #closedGroups = new Set(['State']);
  /** @type {Section[]} the entity's own keys, then its components */
  #sections = [];
  /** @type {Json | undefined} */
  #entity;
  #shapeChanged = changeDetector();
  #add = menu('Add component', (component) =>
    this.session.perform('component_add', {entity: this.session.selected, component}),
  );

  /** @param {import('./session.js').Session} session */
  constructor(session) {
    this.session = session;
    session.on(['selection', 'target', 'change'], this.#read);
    session.on(['target'], () => this.#offerComponents().catch(ignoreRefusal));
    session.on(['view'], () => session.isPlaying || this.#show());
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
      this.session.call('component_describe', {component: type}).catch(
        (error) =>
          ignoreRefusal(error) ?? {
            type,
            summary: error.message,
            properties: [],
            actions: [],
            outputs: [],
          },
      );
    this.#descriptions.set(type, description);
    return description;
  };

  #read = coalesced(
    async () => {
      const {session} = this;
      const {selected} = session;
      const reply =
        selected && (await session.call('entity_get', {entity: selected}).catch(ignoreRefusal));
      const entity = reply ? {components: [], ...reply.entity} : undefined;
      // Choices follow the scene, but are not worth asking for in every frame of a game.
      if (!session.isPlaying) this.#descriptions.clear();
      /** @type {string[]} */
      const types = entity?.components.map((/** @type {Json} */ {type}) => type) ?? [];
      const descriptions = await Promise.all(types.map(this.#describe));
      if (selected !== session.selected) return;
      this.#entity = entity;
      const sizes = descriptions.map(({properties}) => properties.length);
      if (this.#shapeChanged([session.target, entity?.id, types, sizes])) this.#build(descriptions);
      for (const {type, properties} of descriptions)
        this.#shown
          .get(type)
          ?.properties.forEach((property, i) => (property.choices = properties[i].choices));
      this.#show();
    },
    () => this.session.rest(),
  );

  #show() {
    const entity = this.#entity;
    if (entity)
      this.#sections.forEach((section, i) => section.show(i ? entity.components[i - 1] : entity));
  }

  /** @param {Description[]} descriptions */
  #build(descriptions) {
    const panel = byId('properties');
    const id = this.#entity?.id;
    this.#shown = new Map(descriptions.map((description) => [description.type, description]));
    this.#sections = [];
    if (!id) return fill(panel, div('empty', 'Select an entity in the tree or the view.'));
    const components = descriptions.map((description, i) => {
      const same = descriptions.map(({type}) => type === description.type);
      const place = same.slice(0, i + 1).filter(Boolean).length;
      return this.#makeComponent(
        id,
        description,
        same.filter(Boolean).length > 1 ? `${description.type}#${place}` : description.type,
      );
    });
    this.#sections = [this.#makeOwnKeys(id), ...components];
    fill(
      panel,
      div('scroll', ...this.#sections.map(({element}) => element), div('add', this.#add.element)),
    );
  }

  /** @param {number} entity @returns {Section} */
  #makeOwnKeys(entity) {
    const {session} = this;
    const fields = ENTITY_KEYS.map((property) =>
      makeField(
        property,
        plainEditor(property, (value) =>
          session.perform('entity_update', {entity, [property.key]: value ?? 0}),
        ),
      ),
    );
    const title = make('h2');
    const copy = async () =>
      session.select(
        (await session.perform('entity_create', {copyOf: entity}))?.entity.id ?? entity,
      );
    const head = div(
      'section-head',
      title,
      span('hint', `#${entity}`),
      iconButton('copy', 'Duplicate', copy),
      iconButton('bin', 'Delete', () => session.perform('entity_delete', {entity})),
    );
    const heading = {
      element: title,
      show: (/** @type {Json} */ {name, path}) =>
        Object.assign(title, {textContent: name, title: path}),
    };
    return joined(make('section', {}, head, ...fields.map(({element}) => element)), [
      heading,
      ...fields,
    ]);
  }

  /** @param {number} entity @param {Description} description @param {string} component as tools name it */
  #makeComponent(entity, description, component) {
    const {session} = this;
    const remove = iconButton('close', `Remove ${component}`, () =>
      session.perform('component_remove', {entity, component}),
    );
    const head = div('section-head', make('h3', {title: description.summary}, component), remove);
    const element = make('section', {'aria-label': component}, head);
    /** @type {Map<string | undefined, HTMLElement>} */
    const groups = new Map([[undefined, element.appendChild(div('group'))]]);
    const fields = description.properties.map((property) => {
      /** @param {unknown} value */
      const commit = (value) =>
        session.perform('component_set', {entity, component, values: {[property.key]: value}});
      const field = makeField(property, this.#makeEditor(property, commit, entity, description));
      const group =
        groups.get(property.group) ?? element.appendChild(this.#makeGroup(property.group ?? ''));
      groups.set(property.group, group);
      group.append(field.element);
      return field;
    });
    const readings = [makeReadings('Live', 'live'), makeReadings('Outputs', 'outputs')];
    head.after(...readings.map(({element}) => element));
    if (session.target?.run) element.append(this.#makeActions(entity, description));
    return joined(element, [...fields, ...readings]);
  }

  /** @param {string} name */
  #makeGroup(name) {
    const group = make(
      'details',
      {className: 'group', open: !this.#closedGroups.has(name)},
      make('summary', {}, name),
    );
    group.ontoggle = () => this.#closedGroups[group.open ? 'delete' : 'add'](name);
    return group;
  }

  /** @param {number} entity @param {Description} description */
  #makeActions(entity, {type, actions}) {
    const buttons = actions.map(({name, description}) => {
      const acts = [{type: 'do', entity, action: `${type}.${name}`}];
      return button(name, () => this.session.perform('game_act', {acts}), {title: description});
    });
    return div('actions', ...buttons);
  }

  /** @param {Property} property @param {import('./editors.js').Commit} commit @param {number} entity @param {Description} description */
  #makeEditor(property, commit, entity, description) {
    const {session} = this;
    const context = {session, entity, description, describe: this.#describe};
    if (property.editor === 'actionValue') return actionValueEditor(property, commit, context);
    if (property.names === 'action' || property.names === 'output')
      return pickerEditor(property, commit, context);
    if (property.editor !== 'format') return plainEditor(property, commit);
    return formatEditor(property, commit, () => {
      const item = session.view?.items.find(
        (item) => item.kind === 'text' && item.entity === entity,
      );
      return item?.kind === 'text' ? item.text : undefined;
    });
  }
}
