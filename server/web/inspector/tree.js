// The scene tree. Only the branches that are open are read, a page at a time.
import {coalesced, ignoreRefusal} from '../common/client.js';
import {button, byId, div, fill, icon, keptList, make, menu, option, span} from '../common/dom.js';
import {reparent} from './commands.js';

const PAGE = 200;
const TOP = 0;

/** @typedef {{node?: TreeNode, parent: number, depth: number}} Row one with no node offers more */

export class Tree {
  /** @type {Map<number, number>} the pages that are shown of each open entity's children */
  #open = new Map([[TOP, 1]]);
  /** @type {Row[]} */
  #rows = [];
  #list = make('div', {
    className: 'scroll',
    role: 'tree',
    tabIndex: 0,
    'aria-label': 'Entities',
    'aria-multiselectable': true,
  });
  #showRows = keptList(
    this.#list,
    (/** @type {Row} */ {node, parent}) => node?.id ?? `more of ${parent}`,
    (row) => (row.node ? this.#makeNode(row.node.id) : this.#makeMore(row)),
  );
  #search = make('input', {
    type: 'search',
    placeholder: 'Find',
    'aria-label': 'Find by name',
  });
  #create = menu('Create', (preset) => this.#createFrom(preset));

  /** @param {import('./session.js').Session} session */
  constructor(session) {
    this.session = session;
    fill(byId('tree'), div('panel-head', this.#search, this.#create.element), this.#list);
    this.#search.oninput = this.#read;
    this.#list.onkeydown = (event) => this.#navigate(event);
    this.#acceptDrops(this.#list, '/');
    session.on(['change'], this.#read);
    session.on(['selection'], () => this.#reveal());
    /** @type {string | undefined} */
    let shownScene;
    session.on(['target'], () => {
      const {target, project} = session;
      const scene = target?.scene ?? project.runs.find(({run}) => run === target?.run)?.scene;
      // The ids of another scene's rows mean other entities here.
      if (scene && scene !== shownScene) this.#showRows((this.#rows = []));
      shownScene = scene ?? shownScene;
      this.#open = new Map([[TOP, 1]]);
      this.#read();
    });
    session.on(['project'], () =>
      this.#create.offer(
        option('-', 'Empty entity'),
        ...session.project.presets.map((name) => option(name)),
      ),
    );
  }

  /** Creates an entity in the middle of the view. @param {string} preset */
  async #createFrom(preset) {
    const [x, y, width, height] = this.session.view?.area ?? [0, 0, 0, 0];
    const position = [Math.round(x + width / 2), Math.round(y + height / 2)];
    const made = preset === '-' ? {name: 'Entity'} : {preset};
    const reply = await this.session.perform('entity_create', {...made, position});
    if (reply) this.session.select(reply.entity.id);
  }

  /** @param {number} parent @returns {Promise<{items: TreeNode[], hasMore: boolean}>} */
  async #readChildren(parent) {
    const {client, target, pastFrame} = this.session;
    const name = this.#search.value.trim();
    const pages = this.#open.get(parent) ?? 1;
    if (pastFrame !== undefined) {
      const all = (await this.session.readPast()).filter((entity) =>
        name
          ? entity.name.toLowerCase().includes(name.toLowerCase())
          : (entity.parentId ?? TOP) === parent,
      );
      const items = all.slice(0, pages * PAGE).map((entity) => ({
        .../** @type {TreeNode} */ (entity),
        components: entity.components.map((/** @type {Json} */ {type}) => type),
      }));
      return {items, hasMore: items.length < all.length};
    }
    const [tool, args] = name
      ? ['entity_find', {name: `*${name}*`}]
      : parent === TOP
        ? ['scene_tree', {depth: 1}]
        : ['scene_tree', {entity: parent, depth: 1}];
    return client.list(tool, {...target, ...args, limit: PAGE}, 'entities', pages);
  }

  /** @param {number} parent @param {number} depth @returns {Promise<Row[]>} */
  async #readBranch(parent, depth) {
    const {items, hasMore} = await this.#readChildren(parent);
    const branches = items.map(async (node) => {
      const isOpen = node.childCount && !this.#search.value.trim() && this.#open.has(node.id);
      return [{node, parent, depth}, ...(isOpen ? await this.#readBranch(node.id, depth + 1) : [])];
    });
    return [...(await Promise.all(branches)).flat(), ...(hasMore ? [{parent, depth}] : [])];
  }

  #read = coalesced(
    async () => {
      const {target} = this.session;
      const rows = target
        ? await this.#readBranch(TOP, 0).catch(
            (error) => ignoreRefusal(error) ?? (error.code === 'offline' ? this.#rows : []),
          )
        : [];
      if (target !== this.session.target) return;
      this.#rows = rows;
      this.#show();
    },
    () => this.session.rest(),
  );

  #show() {
    this.#showRows(this.#rows);
    this.#list.setAttribute('aria-activedescendant', `entity-${this.session.selected}`);
  }

  async #reveal() {
    const {entities = []} = this.session.view ?? {};
    const parentOf = (/** @type {number | undefined} */ id) =>
      entities.find((drawn) => drawn.id === id)?.parent;
    for (let id = parentOf(this.session.selected); id; id = parentOf(id))
      this.#open.set(id, this.#open.get(id) ?? 1);
    this.#show();
    await this.#read();
    this.#list
      .querySelector(`#entity-${this.session.selected}`)
      ?.scrollIntoView({block: 'nearest'});
  }

  /** @param {number} id @param {number} pages 0 closes it */
  #setOpen(id, pages) {
    if (pages) this.#open.set(id, pages);
    else this.#open.delete(id);
    this.#read();
  }

  /** @param {Row} row */
  #makeMore({parent, depth}) {
    const more = () => this.#setOpen(parent, (this.#open.get(parent) ?? 0) + 1);
    const element = button('Show more', more, {className: 'row quiet'});
    element.style.paddingLeft = `${4 + 14 * depth}px`;
    return {element};
  }

  /** @param {number} id */
  #makeNode(id) {
    const [twisty, title, hint, count] = ['twisty', 'name', 'hint', 'count'].map((name) =>
      span(name),
    );
    const [down, right] = [icon('down'), icon('right')];
    const onclick = (/** @type {MouseEvent} */ event) => this.#click(id, event);
    const properties = {
      id: `entity-${id}`,
      className: 'row',
      role: 'treeitem',
      draggable: true,
      onclick,
    };
    const element = make('div', properties, twisty, title, hint, count);
    twisty.onclick = (event) => {
      event.stopPropagation();
      this.#setOpen(id, Number(!this.#open.has(id)));
    };
    element.ondragstart = (event) =>
      event.dataTransfer?.setData('application/x-entity', String(id));
    this.#acceptDrops(element, id);
    /** @param {Row} row */
    const show = ({node, depth}) => {
      const {name, components = [], childCount, active = true, visible = true} = node ?? {};
      const isOpen = this.#open.has(id);
      fill(twisty, Boolean(childCount) && (isOpen ? down : right));
      fill(title, name || `#${id}`);
      fill(hint, components[0]);
      fill(count, String(childCount));
      count.hidden = !childCount;
      element.classList.toggle('dimmed', !active || !visible);
      element.style.paddingLeft = `${4 + 14 * depth}px`;
      element.title = components.join(', ');
      element.ariaLevel = String(depth + 1);
      element.ariaExpanded = childCount ? String(isOpen) : null;
      element.ariaSelected = String(this.session.selection.includes(id));
    };
    return {element, show};
  }

  #shownIds() {
    return this.#rows.flatMap(({node}) => node?.id ?? []);
  }

  /** Selects the rows from the one that was selected first to this one. @param {number} id */
  #selectUpTo(id) {
    const ids = this.#shownIds();
    const to = ids.indexOf(id);
    const first = ids.indexOf(this.session.selection[0]);
    const from = first < 0 ? to : first;
    this.session.select(from < to ? ids.slice(from, to + 1) : ids.slice(to, from + 1).reverse());
  }

  /** @param {number} id @param {MouseEvent} event */
  #click(id, {ctrlKey, metaKey, shiftKey}) {
    if (shiftKey) this.#selectUpTo(id);
    else if (ctrlKey || metaKey) this.session.toggleSelected(id);
    else this.session.select(id);
  }

  /** An entity that is dropped on the element goes inside `parent`. @param {HTMLElement} element @param {number | string} parent */
  #acceptDrops(element, parent) {
    element.ondragover = (event) => event.preventDefault();
    element.ondrop = (event) => {
      event.preventDefault();
      event.stopPropagation();
      const {session} = this;
      const id = Number(event.dataTransfer?.getData('application/x-entity'));
      if (id && id !== parent)
        reparent(session, session.selection.includes(id) ? session.selection : [id], parent);
    };
  }

  /** @param {KeyboardEvent} event */
  #navigate(event) {
    const {session} = this;
    const ids = this.#shownIds();
    const index = ids.indexOf(session.selected ?? TOP);
    const next = {ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: ids.length - 1}[
      event.key
    ];
    if (next === undefined && !event.key.startsWith('Arrow')) return;
    event.preventDefault();
    const id = ids[next ?? index];
    if (!id) return;
    if (next === undefined) this.#setOpen(id, Number(event.key === 'ArrowRight'));
    else if (event.shiftKey) this.#selectUpTo(id);
    else session.select(id);
  }
}
