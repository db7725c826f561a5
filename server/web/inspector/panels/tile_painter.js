// Painting on a Tilemap. While its panel is shown, the pointer and the keys on the view are its own.
// A stroke is one edit, made when it ends.
import {coalesced} from '../../common/client.js';
import {
  button,
  changeDetector,
  div,
  fill,
  iconButton,
  make,
  option,
  span,
} from '../../common/dom.js';
import {itemMatrix} from '../../common/paint.js';
import {undo} from '../commands.js';
import {addPanel} from '../layout.js';
import {refusal} from '../session.js';
import {flood, line, rectangle, spansOf, stampOps} from './tile_cells.js';
import {freeCharacter, listSwatches, makePalette, paintSwatch, swatchFor} from './tile_palette.js';

/** @typedef {import('../session.js').Session} Session @typedef {import('./tile_cells.js').Span} Span */

const TOOLS = {
  Brush: 'Paints where you drag',
  Box: 'Paints the box that you drag',
  Fill: 'Paints all the like cells that touch',
  Pick: 'Takes the tile from the map (or Alt+click)',
};
const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};
const FARTHEST = 1 << 16; // cells from a map's corner
const MAX_STROKE = 1e6; // cells
const MAX_PREVIEWED = 2000; // cells

/** A property of a map, however long. @param {Session['call']} call @param {number} entity @param {string} key @returns {Promise<string[]>} */
async function readLines(call, entity, key) {
  const pages = [];
  for (let cursor; !pages.length || cursor; cursor = pages[pages.length - 1].nextCursor)
    pages.push(await call('entity_get', {entity, field: `Tilemap.${key}`, cursor}));
  return pages.flatMap(({value}) => value);
}

export class TilePainter {
  /** @type {Json | undefined} the Tilemap's properties, and its `entity` */
  #map;
  /** @type {number | undefined} */
  #chosenMap;
  /** @type {TileSheet[]} */
  #sheets = [];
  #tool = 'Brush';
  /** @type {Map<number, string>} for each map */
  #characters = new Map();
  /** @type {Pair | undefined} */
  #cursor;
  /** @type {{cells: Pair[], spans: Span[]} | undefined} */
  #stroke;
  /** @type {Set<Span[]>} strokes that have ended, until the view has them */
  #sent = new Set();

  #picker = make('select', {'aria-label': 'Map'});
  #place = span('hint place');
  #palette = makePalette((swatch) => this.#choose(swatch));
  #tools = Object.entries(TOOLS).map(([name, title]) =>
    button(name, () => this.#useTool(name), {title}),
  );
  #undo = iconButton('undo', 'Undo the stroke', () => undo(this.session, false));
  #mapsChanged = changeDetector();
  #paletteChanged = changeDetector();
  panel = addPanel('tiles', 'Tiles', 'bottom', () => this.#read());

  /** @param {Session} session @param {import('../stage.js').Stage} stage */
  constructor(session, stage) {
    this.session = session;
    this.stage = stage;
    const other = make('input', {
      className: 'character',
      placeholder: 'Other',
      'aria-label': 'Other character',
    });
    other.oninput = () => {
      const [character] = other.value;
      other.value = '';
      if (character) this.#choose({character});
    };
    this.#picker.onchange = () => {
      this.#chosenMap = Number(this.#picker.value);
      this.#read();
    };
    fill(
      this.panel.element,
      div('bar', this.#picker, ...this.#tools, this.#undo, other, this.#place),
      div('scroll', this.#palette.element),
    );
    this.panel.offer(false);
    this.panel.tab.addEventListener('click', () => stage.show());
    this.#useTool('Brush');
    session.on(['target'], () => {
      this.#map = this.#stroke = this.#cursor = undefined;
      fill(this.#place);
      this.#characters.clear();
    });
    session.on(['selection'], () => (this.#chosenMap = session.selected));
    session.on(['target', 'change', 'selection'], this.#read);
    stage.canvas.addEventListener('keyup', ({key}) => key === ' ' && this.#end());
    stage.canvas.addEventListener('blur', () => (this.#stroke = undefined));
    stage.tool = this;
  }

  get isActive() {
    const {session} = this;
    return (
      this.panel.isShown &&
      Boolean(this.#map) &&
      !session.isPlaying &&
      session.pastFrame === undefined
    );
  }

  get #character() {
    const map = this.#map;
    return (
      this.#characters.get(map?.entity.id) ??
      (map?.legend[0] && [...map.legend[0]][0]) ??
      (map?.image ? '1' : '#')
    );
  }

  #read = coalesced(
    async () => {
      const {session} = this;
      const {target} = session;
      if (!target || session.isPlaying) return;
      /** @type {Session['call']} */
      const call = (name, args) => session.client.call(name, {...target, ...args});
      /** @type {TreeNode[]} */
      const maps = (await call('entity_find', {component: 'Tilemap', limit: 200})).entities;
      this.panel.offer(maps.length > 0);
      if (this.#mapsChanged(maps))
        fill(this.#picker, ...maps.map(({id, name}) => option(String(id), name || `#${id}`)));
      const [id] = [this.#chosenMap, this.#map?.entity.id, maps[0]?.id].filter((id) =>
        maps.some((map) => map.id === id),
      );
      if (!id || !this.panel.isShown) return;
      const {entity} = await call('entity_get', {entity: id, limit: 1});
      const map = {
        entity,
        ...entity.components.find((/** @type {Json} */ {type}) => type === 'Tilemap'),
      };
      for (const key of ['tiles', 'legend'])
        if (!Array.isArray(map[key])) map[key] = await readLines(call, id, key);
      if (target !== session.target) return;
      if (id !== this.#map?.entity.id) this.#sheets = [];
      this.#map = map;
      this.#picker.value = String(id);
      this.#undo.hidden = !target.scene;
      this.stage.repaint();
      this.#showPalette();
    },
    () => 100,
  );

  get #item() {
    const item = this.stage.view?.items.find(
      ({kind, entity}) => kind === 'tiles' && entity === this.#map?.entity.id,
    );
    return /** @type {TilesItem | undefined} */ (item);
  }

  /** @type {unknown[]} what the palette was last made from */
  #shown = [];

  #showPalette() {
    const [map, chosen, {media}] = [this.#map, this.#character, this.stage];
    if (!map) return;
    const sheets = (this.#sheets = this.#item?.sheets ?? this.#sheets);
    const pictures = sheets.map(({image}) => image && media.picture(image, {tint: '#FFFFFFFF'}));
    const shown = [
      map,
      ...pictures.map((picture) => (picture instanceof ImageBitmap ? picture : Boolean(picture))),
    ];
    if (
      !this.#paletteChanged([sheets, chosen]) &&
      shown.every((each, i) => each === this.#shown[i])
    )
      return;
    this.#shown = shown;
    this.#palette.show(
      listSwatches(map, sheets, media, chosen).map((swatch) => ({
        ...swatch,
        isChosen: swatch.character === chosen,
        paint: (context) => paintSwatch(context, swatch, sheets, media),
      })),
    );
  }

  /** @param {string} name */
  #useTool(name) {
    this.#tool = name;
    for (const tool of this.#tools) tool.ariaPressed = String(tool.textContent === name);
  }

  /** @param {{character?: string, words?: string}} swatch */
  async #choose({character, words}) {
    const entity = this.#map?.entity.id;
    if (!character) {
      const reply = await this.session.performInTurn('component_set', async (call) => {
        const legend = await readLines(call, entity, 'legend');
        character = freeCharacter({...this.#map, legend});
        return {
          entity,
          component: 'Tilemap',
          values: {legend: [...legend, `${character} ${words}`]},
        };
      });
      if (!reply) return;
    }
    this.#characters.set(entity, String(character));
    this.#showPalette();
  }

  /** From cells to the canvas's pixels. A map with nothing in view is not in the draw list. */
  get #matrix() {
    const {entity, tileSize} = /** @type {Json} */ (this.#map);
    const {viewport} = this.stage;
    const [x, y] = entity.position;
    const matrix = this.#item
      ? itemMatrix(this.#item, viewport)
      : viewport.world
          .multiply(new DOMMatrix(this.stage.findEntity(entity.id)?.parentTransform))
          .translate(x, y)
          .rotate(entity.rotation)
          .scale(...entity.scale);
    return matrix.scale(tileSize);
  }

  /** @param {DOMPointInit} point in the world @returns {Pair} */
  #cellAt(point) {
    const {x, y} = this.#matrix.inverse().multiply(this.stage.viewport.world).transformPoint(point);
    const whole = (/** @type {number} */ along) =>
      Math.max(Math.min(Math.floor(along) || 0, FARTHEST), -FARTHEST);
    return [whole(x), whole(y)];
  }

  /** @param {PointerEvent} press @returns {import('../../common/controls.js').Gesture} */
  gesture(press) {
    this.hover(press);
    this.#begin(press.altKey ? 'Pick' : this.#tool);
    return {move: (event) => this.hover(event), end: () => this.#end()};
  }

  /** @param {PointerEvent} event */
  hover(event) {
    if (this.#map) this.#moveTo(this.#cellAt(this.stage.toWorld(event)));
  }

  /** The arrows move the cursor, and Space paints while it is down. Returns whether the key was taken. @param {KeyboardEvent} event */
  press({key, repeat}) {
    const [across, down] = ARROWS[/** @type {keyof typeof ARROWS} */ (key)] ?? [];
    const [x, y] = this.#cursor ?? [0, 0];
    if (key === 'Delete') return true; // the selection is not shown, so it must not be deleted
    if (key === 'Escape' && this.#stroke) this.#stroke = undefined;
    else if (across === undefined && key !== ' ') return false;
    this.#moveTo([Math.max(x + (across ?? 0), 0), Math.max(y + (down ?? 0), 0)]);
    if (key === ' ' && !repeat) this.#begin(this.#tool);
    this.#keepCursorInView();
    return true;
  }

  #keepCursorInView() {
    const [x, y, width, height] = this.stage.shownArea ?? [0, 0, 1, 1];
    const [column, row] = this.#cursor ?? [0, 0];
    const at = this.stage.viewport.world
      .inverse()
      .multiply(this.#matrix)
      .transformPoint({x: column + 0.5, y: row + 0.5});
    if (at.x < x || at.x > x + width || at.y < y || at.y > y + height)
      this.stage.lookAt([at.x - width / 2, at.y - height / 2, width, height]);
  }

  /** @param {Pair} cell */
  #moveTo(cell) {
    const stroke = this.#stroke;
    if (stroke && this.#tool === 'Box') stroke.spans = rectangle(stroke.cells[0], cell);
    else if (stroke)
      stroke.spans = spansOf(
        (stroke.cells = stroke.cells.concat(line(this.#cursor ?? cell, cell))),
      );
    this.#cursor = cell;
    const isOutside = cell.some((along) => along < 0);
    fill(
      this.#place,
      isOutside ? 'A map grows only right and down' : `Column ${cell[0]}, row ${cell[1]}`,
    );
    this.stage.repaint();
  }

  /** @param {string} tool */
  #begin(tool) {
    const cell = this.#cursor ?? [0, 0];
    if (tool === 'Pick') {
      this.#choose({character: [...(this.#map?.tiles[cell[1]] ?? '')][cell[0]] ?? '.'});
      if (this.#tool === 'Pick') this.#useTool('Brush');
    } else if (tool === 'Fill') {
      this.#write(async (call, entity) => {
        const spans = flood(await readLines(call, entity, 'tiles'), cell);
        if (!spans.length)
          throw refusal('Fill works inside the map. Brush and Box make it larger.');
        return spans;
      });
    } else {
      this.#stroke = {cells: [cell], spans: spansOf([cell])};
      this.stage.repaint();
    }
  }

  async #end() {
    const spans = this.#stroke?.spans;
    this.#stroke = undefined;
    if (!spans?.length || !this.#map) return;
    this.#sent.add(spans);
    await this.#write(async () => spans);
    setTimeout(() => this.#sent.delete(spans) && this.stage.repaint(), 150);
  }

  /** @param {(call: Session['call'], entity: number) => Promise<Span[]>} findSpans */
  #write(findSpans) {
    const [entity, character] = [this.#map?.entity.id, this.#character];
    return this.session.performInTurn('scene_edit', async (call) => {
      const spans = await findSpans(call, entity);
      if (spans.reduce((sum, [, , count]) => sum + count, 0) > MAX_STROKE)
        throw refusal(`One stroke may cover ${MAX_STROKE.toLocaleString('en')} cells.`);
      return {ops: stampOps(entity, spans, character)};
    });
  }

  /** Over the view: the map's edge, the stroke so far, and the cursor. @param {CanvasRenderingContext2D} context */
  paint(context) {
    const map = /** @type {Json} */ (this.#map);
    const matrix = this.#matrix;
    const swatch = swatchFor(map, this.#character);
    this.#showPalette();
    /** @param {Box} box @param {string} strokeStyle */
    const outline = (box, strokeStyle, pixels = 1.5) => {
      context.setTransform(matrix);
      context.beginPath();
      context.rect(...box);
      context.resetTransform();
      Object.assign(context, {strokeStyle, lineWidth: pixels * devicePixelRatio});
      context.stroke();
    };
    const width = map.tiles.reduce(
      (/** @type {number} */ most, /** @type {string} */ row) => Math.max(most, row.length),
      0,
    );
    outline([0, 0, width, map.tiles.length], '#FFFFFF60');
    let previewed = 0;
    for (const [row, first, count] of [...this.#sent, this.#stroke?.spans ?? []].flat()) {
      context.setTransform(matrix);
      context.fillStyle = '#101217B0';
      context.fillRect(first, row, count, 1);
      for (let i = 0; i < count && previewed++ < MAX_PREVIEWED; i++) {
        context.setTransform(matrix.translate(first + i, row));
        paintSwatch(context, swatch, this.#sheets, this.stage.media);
      }
    }
    context.resetTransform();
    if (!this.#cursor?.every((along) => along >= 0)) return;
    outline([...this.#cursor, 1, 1], '#0008', 4);
    outline([...this.#cursor, 1, 1], '#FFFFFF');
  }
}
