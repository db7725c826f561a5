// What can be painted on a map: the characters that it has or names, and the tiles of its sheets.
import {button, fill, keptList, make, span} from '../../common/dom.js';
import {paintTiles} from '../../common/paint_picture.js';

/**
 * A tile of a sheet has no `character` until it is chosen and given a line in the legend.
 * @typedef {{character?: string, words: string, cell: number, color?: string, prefab?: string}} Swatch
 */

const NUMERALS = [...'123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'];
const FLIPS = {x: 0x80000000, y: 0x40000000, d: 0x20000000};
const MAX_SHEET_TILES = 1024;
const SIZE = 64; // of a swatch's canvas

/** @param {Json} map a Tilemap @returns {string[]} */
const charactersOf = ({legend, tiles}) => {
  const found = new Set(['.']);
  for (const [first] of legend) if (first) found.add(first);
  for (const row of tiles) for (const character of row) found.add(character);
  return [...found];
};

/** One that the map does not use, and that means no tile by itself. @param {Json} map */
export function freeCharacter(map) {
  const taken = new Set([...charactersOf(map), ...NUMERALS]);
  for (let code = 0x21; ; code = code === 0x7e ? 0x4e00 : code + 1)
    if (!taken.has(String.fromCodePoint(code))) return String.fromCodePoint(code);
}

/** By the rules in docs/tiled.md. @param {Json} map @param {string} character @returns {Swatch} */
export function swatchFor(map, character) {
  const line = map.legend.find((/** @type {string} */ line) => line.startsWith(character));
  const words = line?.slice(character.length).trim() ?? '';
  const valueOf = (/** @type {string} */ key) =>
    new RegExp(`(?:^|\\s)${key}=(\\S+)`, 'i').exec(words)?.[1];
  const tile = parseInt(valueOf('tile') ?? valueOf('frames') ?? valueOf('auto') ?? '');
  const color = valueOf('color');
  const flips = Object.entries(FLIPS).reduce(
    (sum, [axis, bit]) => sum + (valueOf('flip')?.includes(axis) ? bit : 0),
    0,
  );
  if (color) return {character, words, cell: 1, color};
  if (tile >= 0) return {character, words, cell: tile + flips};
  if (character === '.' || valueOf('prefab'))
    return {
      character,
      words,
      cell: 0,
      prefab: valueOf('prefab')?.split('/').at(-1)?.replace('"', ''),
    };
  if (!map.image) return {character, words, cell: 1, color: map.color};
  return {character, words, cell: Math.max(NUMERALS.indexOf(character) + 1, 1) + flips};
}

/** @param {TileSheet} sheet @param {import('../../common/media.js').Media} media */
function countTiles({image, transparent, tile, margin = 0, spacing = 0, columns}, media) {
  const picture = image && media.picture(image, {tint: '#FFFFFFFF', transparent});
  if (!picture) return 0;
  if (tile[0] <= 0)
    return columns ? columns * Math.floor((picture.height * columns) / picture.width) : 1;
  const [across, down] = [picture.width, picture.height].map((side, axis) =>
    Math.floor((side - margin + spacing) / (tile[axis] + spacing)),
  );
  return (columns || across) * down;
}

/** @param {Json} map @param {TileSheet[]} sheets @param {import('../../common/media.js').Media} media */
export function listSwatches(map, sheets, media, /** @type {string} */ chosen) {
  const swatches = [...new Set([...charactersOf(map), chosen])].map((character) =>
    swatchFor(map, character),
  );
  const shown = new Set(swatches.map(({cell, color}) => !color && cell));
  const taken = new Set(swatches.map(({character}) => character));
  const most = swatches.length + MAX_SHEET_TILES;
  for (const sheet of sheets) {
    const end = sheet.first + countTiles(sheet, media);
    for (let cell = sheet.first; cell < end && swatches.length < most; cell++) {
      const numeral = map.image && !taken.has(NUMERALS[cell - 1]) ? NUMERALS[cell - 1] : undefined;
      if (!shown.has(cell)) swatches.push({character: numeral, words: `tile=${cell}`, cell});
    }
  }
  return swatches;
}

/**
 * Paints it over the square from 0 to 1.
 * @param {CanvasRenderingContext2D} context @param {Swatch} swatch @param {TileSheet[]} sheets
 * @param {import('../../common/media.js').Media} media
 */
export function paintSwatch(context, {cell, color}, sheets, media) {
  context.save();
  context.fillStyle = color ?? '#0000';
  context.fillRect(0, 0, 1, 1);
  /** @type {TilesItem} */
  const item = {
    kind: 'tiles',
    transform: [1, 0, 0, 1, 0, 0],
    box: [0, 0, 1, 1],
    columns: 1,
    cells: [cell],
    tint: '#FFFFFFFF',
    sheets: sheets.map((sheet) => ({...sheet, size: [1, 1], offset: [0, 0]})),
  };
  if (!color) paintTiles(context, item, media, 1);
  context.restore();
}

/** One stop for Tab, in which the arrows choose. @param {(swatch: Swatch) => unknown} choose */
export function makePalette(choose) {
  const element = make('div', {className: 'palette', role: 'radiogroup', 'aria-label': 'Palette'});
  element.onkeydown = ({key, target}) => {
    const {previousSibling: before, nextSibling: after} = /** @type {Element} */ (target);
    const next = {ArrowLeft: before, ArrowUp: before, ArrowRight: after, ArrowDown: after}[key];
    if (!(next instanceof HTMLElement)) return;
    next.focus();
    if (next.dataset.character) next.click();
  };
  /** @typedef {Swatch & {isChosen: boolean, paint: (context: CanvasRenderingContext2D) => void}} Shown */
  const show = keptList(
    element,
    (/** @type {Shown} */ {character, cell}) => character ?? cell,
    (swatch) => {
      const name = span('prefab');
      const canvas = make('canvas', {width: SIZE, height: SIZE});
      const element = button('', () => choose(swatch), {
        className: 'swatch',
        role: 'radio',
        'data-character': swatch.character,
      });
      fill(
        element,
        canvas,
        name,
        swatch.character && span('code', swatch.character === ' ' ? '␣' : swatch.character),
      );
      return {
        element,
        show({character, words, prefab, isChosen, paint}) {
          fill(name, prefab);
          element.title = element.ariaLabel = [character, words || (character === '.' && 'empty')]
            .filter(Boolean)
            .join(' ');
          element.ariaChecked = String(isChosen);
          element.tabIndex = isChosen ? 0 : -1;
          const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
          context.reset();
          context.scale(SIZE, SIZE);
          paint(context);
        },
      };
    },
  );
  return {element, show};
}
