// A table's file as columns and rows, and back. Only the text of what changed is written anew.
import {LINE_END} from '../words.js';
import {parseJsonText} from './json_text.js';
import {align, get, keysOf, put} from './merge.js';

/**
 * A column's key is ":" and its name, or where it has none "#" and its place. A row has a key for
 * each cell that is not empty.
 * @typedef {{columns: string[], rows: Record<string, string>[]}} Grid
 *
 * The resource diorama://tables/NAME, which has the server's guesses about the file.
 * @typedef {{separator: string, columns: string[], rows: {line: number, cells: string[]}[]}} TableReading
 */

/** @param {string} key */
export const columnName = (key) => (key.startsWith(':') ? key.slice(1) : '');

/** @param {string} name @param {number} place */
const columnKey = (name, place) => (name ? `:${name}` : `#${place}`);

/** @param {string[]} columns @param {(column: number) => string} cellAt */
const makeRow = (columns, cellAt) =>
  Object.fromEntries(columns.map((key, i) => [key, cellAt(i)]).filter(([, text]) => text));

/** A game skips an empty row. @param {Grid} grid @returns {Grid} */
export const withoutEmptyRows = ({columns, rows}) => ({
  columns,
  rows: rows.filter((row) => Object.values(row).some((text) => text.trim())),
});

/** @param {TableReading} reading @returns {Grid} */
export function gridOf(reading) {
  const columns = reading.columns.map(columnKey);
  return {columns, rows: reading.rows.map(({cells}) => makeRow(columns, (i) => cells[i]))};
}

/** The records of delimited text, with each cell as it is written. @param {string} text @param {string} separator */
function splitRecords(text, separator) {
  const mark = `\\u{${separator.charCodeAt(0).toString(16)}}`;
  const space = `(?:(?!${mark})[ \\t])*`;
  const quoted = `${space}"[^"]*(?:""[^"]*)*"${space}`;
  const cell = new RegExp(`(${quoted}|[^${mark}\\r\\n]*)(${mark}|${LINE_END.source}|$)`, 'uy');
  const records = [];
  for (let line = 1; cell.lastIndex < text.length;) {
    const record = {line, cells: /** @type {string[]} */ ([]), end: separator};
    while (record.end === separator) {
      const [all, written, end] = cell.exec(text) ?? [];
      record.cells.push(written);
      record.end = end;
      line += all?.match(LINE_END)?.length ?? 0;
    }
    records.push(record);
  }
  return records;
}

const QUOTED = /^[ \t]*"([^]*)"[ \t]*$/;
const unquote = (written = '') =>
  QUOTED.exec(written)?.[1].replaceAll('""', '"').replace(LINE_END, '\n') ?? written;
/** @param {string} text */
const trim = (text) => text.replace(/^[\s\u200B]+|[\s\u200B]+$/g, '');

/** CSV or TSV. @param {string} text @param {TableReading} reading */
export function parseDelimited(text, reading) {
  const {separator} = reading;
  const records = splitRecords(text, separator);
  const newline = records[0].end || '\n';
  /** Where the table's columns begin, if this is their header. @param {{cells: string[]}} record */
  const findLeft = ({cells}) =>
    cells.findIndex((_, left) =>
      reading.columns.every((name, i) => trim(unquote(cells[left + i])) === name),
    );
  const firstLine = reading.rows[0]?.line ?? Infinity;
  const header = records.find((record) => record.line < firstLine && findLeft(record) >= 0);
  if (!header) throw new SyntaxError('Its header was not found.');
  const left = findLeft(header);
  const lines = new Set(reading.rows.map(({line}) => line));
  const kept = records.filter(({line}) => lines.has(line));
  const columns = reading.columns.map(columnKey);
  const rows = kept.map(({cells}) => makeRow(columns, (i) => unquote(cells[left + i])));

  /** @param {Grid} grid */
  function print(grid) {
    const added = grid.columns.filter((key) => !columns.includes(key));
    const keys = [...columns, ...added];
    /** @param {string[]} old @param {(key: string) => string} textOf */
    function rewrite(old, textOf) {
      const cells = [...old];
      keys.forEach((key, i) => {
        const [was, cell] = [cells[left + i], textOf(key)];
        if (unquote(was) === cell) return;
        // With one column, any of these could be taken for the separator.
        const isRisky =
          cell.includes(separator) || (keys.length > 1 ? /["\n]/ : /["\n\t,;|]/).test(cell);
        cells[left + i] =
          isRisky || QUOTED.test(was ?? '') ? `"${cell.replaceAll('"', '""')}"` : cell;
      });
      return cells;
    }

    const top = /** @type {(typeof records)[number]} */ (header);
    /** @param {string[]} cells */
    const withAdded = (cells) =>
      rewrite(cells, (key) =>
        added.includes(key) ? columnName(key) : unquote(cells[left + keys.indexOf(key)]),
      );
    const names = withAdded(top.cells);
    /** What stands in the place of each record: itself, and the new rows after it. @type {Map<object, string[][]>} */
    const written = new Map(kept.map((record) => [record, []]));
    // A repeated header is skipped only while it is the same.
    for (const record of records)
      if (record.line > top.line && !written.has(record) && findLeft(record) === left)
        written.set(record, [withAdded(record.cells)]);
    let last = [names];
    written.set(top, last);
    align(grid.rows, rows).forEach((place, i) => {
      if (place >= 0) written.set(kept[place], (last = []));
      const cells = rewrite(kept[place]?.cells ?? [], (key) => grid.rows[i][key] ?? '');
      if (place < 0 || added.length) cells.length = Math.max(cells.length, names.length);
      last.push(cells);
    });
    return records
      .map((record) => {
        const lines = (written.get(record) ?? [record.cells]).map((cells) => cells.join(separator));
        return lines.length ? lines.join(record.end || newline) + record.end : '';
      })
      .join('');
  }
  return {value: {columns, rows}, print};
}

/** @param {unknown} value */
const cellText = (value) =>
  typeof value === 'string' ? value : value == null ? '' : JSON.stringify(value);

/** A number or the like stays one, and a text stays a text. @param {string} text @param {unknown} old */
function cellValue(text, old) {
  try {
    const value = JSON.parse(text);
    return typeof old !== 'string' && cellText(value) === text ? value : text;
  } catch {
    return text;
  }
}

/** A JSON table has a column only where a row has its key. @param {Grid} grid @returns {Grid} */
export function withoutEmptyColumns(grid) {
  const {rows} = withoutEmptyRows(grid);
  return {columns: [...new Set(rows.flatMap(Object.keys))], rows};
}

/** An array with an object for each row. @param {string} text */
export function parseJsonTable(text) {
  const json = parseJsonText(text);
  /** @type {Json[]} */
  const objects = json.value.map((/** @type {Json | null} */ object) => object ?? {});
  const all = objects.map((object) =>
    makeRow(Object.keys(object).map(columnKey), (i) => cellText(Object.values(object)[i])),
  );
  const value = withoutEmptyColumns({columns: [], rows: all});
  const indices = new Map(all.map((row, i) => [row, i]));

  /** @param {Grid} grid */
  function print(grid) {
    const changed = align(grid.rows, value.rows).map((place, i) => {
      const [row, old] = [grid.rows[i], value.rows[place] ?? {}];
      const object = structuredClone(objects[indices.get(old) ?? -1] ?? {});
      for (const key of keysOf(old, row)) {
        const name = columnName(key);
        if (row[key] !== old[key])
          put(object, name, row[key] && cellValue(row[key], get(object, name)));
      }
      return object;
    });
    return json.print(changed);
  }
  return {value, print};
}
