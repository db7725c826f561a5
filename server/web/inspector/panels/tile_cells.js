// The cells that a stroke covers, and the operations that write them.

/** @typedef {[row: number, first: number, count: number]} Span cells side by side */

/** @param {Pair} from @param {Pair} to @returns {Pair[]} */
export function line([x, y], [toX, toY]) {
  const steps = Math.max(Math.abs(toX - x), Math.abs(toY - y), 1);
  return Array.from({length: steps + 1}, (_, i) => [
    Math.round(x + ((toX - x) * i) / steps),
    Math.round(y + ((toY - y) * i) / steps),
  ]);
}

/** A map has no cells left of its first column or above its first row. @param {Pair} from @param {Pair} to @returns {Span[]} */
export function rectangle(from, to) {
  const [left, top] = [0, 1].map((axis) => Math.max(Math.min(from[axis], to[axis]), 0));
  const [right, bottom] = [0, 1].map((axis) => Math.max(from[axis], to[axis]));
  const length = right < 0 ? 0 : bottom - top + 1;
  return Array.from({length}, (_, i) => [top + i, left, right - left + 1]);
}

/** @param {Pair[]} cells @returns {Span[]} */
export function spansOf(cells) {
  /** @type {Span[]} */
  const spans = [];
  const sorted = cells
    .filter(([x, y]) => x >= 0 && y >= 0)
    .sort((a, b) => a[1] - b[1] || a[0] - b[0]);
  for (const [column, row] of sorted) {
    const last = spans.at(-1);
    if (last?.[0] === row && column <= last[1] + last[2]) last[2] = column - last[1] + 1;
    else spans.push([row, column, 1]);
  }
  return spans;
}

/** The cells like this one that it touches, up to the map's edges. @param {string[]} lines @param {Pair} start @returns {Span[]} */
export function flood(lines, start) {
  /** @type {(string | null)[][]} null once it is taken */
  const rows = lines.map((line) => [...line]);
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  /** @param {number} x @param {number} y */
  const at = (x, y) =>
    x < 0 || x >= width || !rows[y] || rows[y][x] === null ? null : (rows[y][x] ?? '.');
  const wanted = at(...start);
  /** @type {Span[]} */
  const spans = [];
  for (let seeds = wanted ? [start] : [], seed; (seed = seeds.pop());) {
    let [left, right] = [seed[0], seed[0]];
    const y = seed[1];
    while (at(left - 1, y) === wanted) left--;
    for (; at(right, y) === wanted;) right++;
    if (right === seed[0]) continue;
    spans.push([y, left, right - left]);
    for (let x = left; x < right; x++) {
      rows[y][x] = null;
      for (const next of [y - 1, y + 1])
        if (at(x, next) === wanted && (x === left || at(x - 1, next) !== wanted))
          seeds.push([x, next]);
    }
  }
  return spans;
}

/** Only these cells are written, so whatever else has changed in the map stays. @param {number} entity @param {Span[]} spans @param {string} character */
export const stampOps = (entity, spans, character) =>
  spans.map(([row, first, count]) => ({
    op: 'tiles_set',
    entity,
    at: [first, row],
    rows: [character.repeat(count)],
  }));
