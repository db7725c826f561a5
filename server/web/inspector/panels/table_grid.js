// A table as a grid. A cell is saved on Enter or on leaving it.
import {button, div, fill, iconButton, keptList, make, notify, span} from '../../common/dom.js';
import {refusal} from '../session.js';
import {folded} from '../words.js';
import {Draft, identity} from './draft.js';
import {put} from './merge.js';
import {fileSource} from './project_file.js';
import {
  columnName,
  gridOf,
  parseDelimited,
  parseJsonTable,
  withoutEmptyColumns,
  withoutEmptyRows,
} from './table_text.js';

/** @typedef {import('./project_file.js').Client} Client @typedef {Record<string, string>} Row */

const PAGE = 100; // rows

/** @param {Client} client @param {string} name */
const readTable = (client, name) => client.read(`diorama://tables/${encodeURIComponent(name)}`);

/** @param {Client} client @param {string} path @param {string} name @returns {import('./draft.js').Source} */
export function tableSource(client, path, name) {
  const isJson = /\.json$/i.test(path);
  const source = fileSource(client, path, async ({text, hash, problem}) => {
    if (problem) throw refusal(problem);
    if (isJson) return parseJsonTable(text);
    const reading = await readTable(client, name);
    if (reading.hash !== hash) throw refusal(`${path} changed while it was read.`);
    return parseDelimited(text, reading);
  });
  return {...source, tidy: isJson ? withoutEmptyColumns : withoutEmptyRows};
}

/** A sheet of a workbook, which can only be looked at. @param {Client} client @param {string} name @returns {import('./draft.js').Source} */
export const sheetSource = (client, name) => ({
  read: async () => ({value: gridOf(await readTable(client, name))}),
  write: () => Promise.reject(refusal('A workbook is edited in a spreadsheet.')),
});

export class TableGrid {
  #first = 0;
  /** @type {WeakSet<Row>} chosen as the filter is typed, so that an edit never hides its own row */
  #hidden = new WeakSet();
  #head = make('tr');
  #body = make('tbody', {onkeydown: moveInColumn});
  #count = span('hint');
  #earlier = iconButton('up', 'Earlier rows', () => this.#turnTo(this.#first - PAGE));
  #later = iconButton('down', 'Later rows', () => this.#turnTo(this.#first + PAGE));
  #filter = make('input', {type: 'search', placeholder: 'Find', 'aria-label': 'Find rows'});

  /** @param {import('./draft.js').Source} source */
  constructor(source, readOnly = false) {
    this.readOnly = readOnly;
    this.draft = new Draft(source, () => this.#show());
    this.#filter.oninput = () => this.#find();
    const column = make('input', {placeholder: 'New column', 'aria-label': 'New column'});
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      if (this.#addColumn(column.value.trim())) column.value = '';
    };
    this.element = div(
      'editor',
      div(
        'bar',
        this.#filter,
        this.#count,
        this.#earlier,
        this.#later,
        div('spacer'),
        !readOnly && button('Add row', () => this.#addRow()),
        !readOnly && make('form', {onsubmit}, column),
      ),
      div('scroll', make('table', {className: 'grid'}, make('thead', {}, this.#head), this.#body)),
      this.draft.status,
    );
  }

  /** @returns {import('./table_text.js').Grid} */
  get #grid() {
    return this.draft.value ?? {columns: [], rows: []};
  }

  #showHead = keptList(this.#head, String, (/** @type {string} */ key) => {
    const element = make('th', {scope: 'col'}, columnName(key));
    // As wide as its first cells need, and then left so: typing moves nothing.
    const lengths = this.#grid.rows.slice(0, PAGE).map((row) => row[key]?.length ?? 0);
    const width = Math.min(Math.max(key.length, 5, ...lengths), 44);
    if (key) element.style.minWidth = `calc(${width}ch + 18px)`;
    return {element};
  });

  #showRows = keptList(
    this.#body,
    (/** @type {{row: Row, number: number}} */ {row}) => identity(row),
    ({row}) => this.#makeRow(row),
  );

  #show() {
    const {columns, rows} = this.#grid;
    const found = rows
      .map((row, i) => ({row, number: i + 1}))
      .filter(({row}) => !this.#hidden.has(row));
    this.#first = Math.max(Math.min(this.#first, PAGE * Math.floor((found.length - 1) / PAGE)), 0);
    const shown = found.slice(this.#first, this.#first + PAGE);
    this.#earlier.hidden = this.#later.hidden = found.length <= PAGE;
    const range = found.length > PAGE ? `${this.#first + 1}–${this.#first + shown.length} of ` : '';
    fill(this.#count, `${range}${found.length} ${found.length === 1 ? 'row' : 'rows'}`);
    this.#showHead(['', ...columns, ...(this.readOnly ? [] : [''])]);
    this.#showRows(shown);
  }

  /** @param {number} first */
  #turnTo(first) {
    this.#first = first;
    this.#show();
  }

  #find() {
    const wanted = this.#filter.value.toLowerCase();
    const fits = (/** @type {Row} */ row) =>
      Object.values(row).join('\n').toLowerCase().includes(wanted);
    this.#hidden = new WeakSet(this.#grid.rows.filter((row) => !fits(row)));
    this.#turnTo(0);
  }

  #addRow() {
    this.#grid.rows.push({});
    this.#turnTo(Infinity);
    this.#body.lastElementChild?.querySelector('textarea')?.focus();
  }

  /** @param {string} name */
  #addColumn(name) {
    const twin = this.#grid.columns.map(columnName).find((each) => folded(each) === folded(name));
    if (name && twin) notify(`There is a column “${twin}” already.`);
    if (!name || twin) return false;
    this.#grid.columns.push(`:${name}`);
    this.draft.save();
    return true;
  }

  /** @param {Row} row */
  #makeRow(row) {
    const element = make('tr');
    const heading = make('th', {scope: 'row'});
    const remove = iconButton('close', 'Delete row', () => {
      this.#grid.rows.splice(this.#grid.rows.indexOf(row), 1);
      this.draft.save();
    });
    const ends = new Map([
      ['first', heading],
      ['last', make('td', {}, remove)],
    ]);
    const showCells = keptList(element, String, (/** @type {string} */ key) => {
      const end = ends.get(key);
      return end ? {element: end} : this.#makeCell(row, key, heading);
    });
    return {
      element,
      show: (/** @type {{number: number}} */ {number}) => {
        fill(heading, String(number));
        remove.ariaLabel = `Delete row ${number}`;
        showCells(['first', ...this.#grid.columns, ...(this.readOnly ? [] : ['last'])]);
      },
    };
  }

  /** Not an input, which would drop a cell's line breaks. @param {Row} row @param {string} key @param {Element} heading */
  #makeCell(row, key, heading) {
    const field = make('textarea', {
      rows: 1,
      cols: 1,
      wrap: 'off',
      spellcheck: false,
      readOnly: this.readOnly,
    });
    const showText = this.draft.bind(field, {
      get: () => row[key],
      set: (text) => put(row, key, text),
      print: (text = '') => text,
      parse: (text) => text || undefined,
    });
    function show() {
      showText();
      field.rows = Math.min(field.value.split('\n').length, 4);
      field.ariaLabel = `${columnName(key) || 'Unnamed'}, row ${heading.textContent}`;
    }
    return {element: make('td', {}, field), show};
  }
}

/** Enter, and the arrows up and down, go to another row. @param {KeyboardEvent} event */
function moveInColumn(event) {
  const field = event.target;
  if (!(field instanceof HTMLTextAreaElement) || event.shiftKey || event.isComposing) return;
  const [cell, row] = [field.closest('td'), field.closest('tr')];
  const [above, below] = [row?.previousElementSibling, row?.nextElementSibling];
  const next = {
    Enter: below,
    ArrowDown: !field.value.includes('\n', field.selectionEnd) && below,
    ArrowUp: !field.value.slice(0, field.selectionStart).includes('\n') && above,
  }[event.key];
  if (!next || !cell) return;
  event.preventDefault();
  const other = next.children[cell.cellIndex].querySelector('textarea');
  other?.focus();
  other?.select();
}
