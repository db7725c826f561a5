// The scene tree. Only the branches that are open are read, a page at a time.
import {coalesced, ignoreRefusal} from '../common/client.js';
import {
  button,
  byId,
  changeDetector,
  div,
  fill,
  icon,
  make,
  menu,
  option,
  span,
} from '../common/dom.js';

const PAGE = 200;
const TOP = 0;

/** @typedef {{node?: TreeNode, parent: number, depth: number}} Row one with no node offers more */

export class Tree {
  /** @type {Map<number, number>} the pages that are shown of each open entity's children */
  #open = new Map([[TOP, 1]]);
  /** @type {Row[]} */
  #rows = [];
  #changed = changeDetector();
  #list = make('div', {className: 'scroll', role: 'tree', tabIndex: 0});
  #search = make('input', {
    type: 'search',
    placeholder: 'Find by name',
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
    session.on(['target'], () => {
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

  /** @param {number} parent @param {number} depth @returns {Promise<Row[]>} */
  async #readBranch(parent, depth) {
    const {client, target} = this.session;
    const name = this.#search.value.trim();
    const [tool, args] = name
      ? ['entity_find', {name: `*${name}*`}]
      : parent === TOP
        ? ['scene_tree', {depth: 1}]
        : ['scene_tree', {entity: parent, depth: 1}];
    const {items, hasMore} = await client.list(
      tool,
      {...target, ...args, limit: PAGE},
      'entities',
      this.#open.get(parent),
    );
    const branches = items.map(async (/** @type {TreeNode} */ node) => {
      const isOpen = node.childCount && this.#open.has(node.id);
      return [{node, parent, depth}, ...(isOpen ? await this.#readBranch(node.id, depth + 1) : [])];
    });
    return [...(await Promise.all(branches)).flat(), ...(hasMore ? [{parent, depth}] : [])];
  }

  #read = coalesced(
    async () => {
      this.#rows = this.session.target
        ? await this.#readBranch(TOP, 0).catch((error) => ignoreRefusal(error) ?? [])
        : [];
      this.#show();
    },
    () => this.session.rest(),
  );

  #show() {
    if (this.#changed([this.#rows, [...this.#open]]))
      fill(this.#list, ...this.#rows.map((row) => this.#makeRow(row)));
    this.#rows.forEach(({node}, i) =>
      this.#list.children[i].setAttribute(
        'aria-selected',
        String(node && node.id === this.session.selected),
      ),
    );
  }

  async #reveal() {
    const {entities = []} = this.session.view ?? {};
    const parentOf = (/** @type {number | undefined} */ id) =>
      entities.find((drawn) => drawn.id === id)?.parent;
    for (let id = parentOf(this.session.selected); id; id = parentOf(id))
      this.#open.set(id, this.#open.get(id) ?? 1);
    this.#show();
    await this.#read();
    this.#list.querySelector('[aria-selected=true]')?.scrollIntoView({block: 'nearest'});
  }

  /** @param {number} id @param {number} pages 0 closes it */
  #setOpen(id, pages) {
    if (pages) this.#open.set(id, pages);
    else this.#open.delete(id);
    this.#read();
  }

  /** @param {Row} row */
  #makeRow({node, parent, depth}) {
    const element = node
      ? this.#makeNode(node, depth)
      : button('Show more', () => this.#setOpen(parent, (this.#open.get(parent) ?? 0) + 1), {
          className: 'row quiet',
        });
    element.style.paddingLeft = `${4 + 14 * depth}px`;
    return element;
  }

  /** @param {TreeNode} node @param {number} depth */
  #makeNode({id, name, components = [], childCount, active = true, visible = true}, depth) {
    const isOpen = this.#open.has(id);
    const twisty = span('twisty', Boolean(childCount) && icon(isOpen ? 'down' : 'right'));
    twisty.onclick = (event) => {
      event.stopPropagation();
      this.#setOpen(id, Number(!isOpen));
    };
    const element = make(
      'div',
      {
        className: active && visible ? 'row' : 'row dimmed',
        role: 'treeitem',
        'aria-level': depth + 1,
        'aria-expanded': childCount ? isOpen : undefined,
        title: components.join(', '),
        draggable: true,
        onclick: () => this.session.select(id),
      },
      twisty,
      span('name', name || `#${id}`),
      span('hint', components[0]),
      Boolean(childCount) && span('count', String(childCount)),
    );
    element.ondragstart = (event) =>
      event.dataTransfer?.setData('application/x-entity', String(id));
    this.#acceptDrops(element, id);
    return element;
  }

  /** An entity that is dropped on the element goes inside `parent`. @param {HTMLElement} element @param {number | string} parent */
  #acceptDrops(element, parent) {
    element.ondragover = (event) => event.preventDefault();
    element.ondrop = (event) => {
      event.preventDefault();
      event.stopPropagation();
      const entity = Number(event.dataTransfer?.getData('application/x-entity'));
      if (entity && entity !== parent) this.session.perform('entity_update', {entity, parent});
    };
  }

  /** @param {KeyboardEvent} event */
  #navigate(event) {
    const {session} = this;
    if (session.isPlaying || !event.key.startsWith('Arrow')) return;
    event.preventDefault();
    const ids = this.#rows.flatMap(({node}) => node?.id ?? []);
    const index = ids.indexOf(session.selected ?? TOP);
    const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
    if (step) session.select(ids[index + step] ?? session.selected);
    else if (index >= 0) this.#setOpen(ids[index], Number(event.key === 'ArrowRight'));
  }
}
