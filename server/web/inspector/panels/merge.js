// Comparing JSON values, and merging two people's changes to one.

const MAX_COMPARISONS = 1 << 22;

/** @param {unknown} value @returns {value is Json} */
export const isObject = (value) =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Keys are users' text, and may be "constructor" or "__proto__". @param {Json} object @param {string} key */
export const get = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);

/** Undefined deletes the key. @param {Json} object @param {string} key @param {unknown} value */
export function put(object, key, value) {
  const plain = {writable: true, enumerable: true, configurable: true};
  if (value === undefined) delete object[key];
  else Object.defineProperty(object, key, {value, ...plain});
}

/** @param {...Json} objects */
export const keysOf = (...objects) => [...new Set(objects.flatMap(Object.keys))];

/** Whatever the order of their keys. @param {any} a @param {any} b @returns {boolean} */
export function same(a, b) {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, i) => same(item, b[i]));
  if (!isObject(a) || !isObject(b)) return a === b;
  return keysOf(a, b).every((key) => same(get(a, key), get(b, key)));
}

/** From 0 to 1. @param {any} a @param {any} b */
function likeness(a, b) {
  if (!isObject(a) || !isObject(b)) return Number(same(a, b));
  const keys = keysOf(a, b);
  const shared = keys.filter((key) => same(get(a, key), get(b, key))).length;
  return keys.length ? (shared / keys.length) ** 2 : 1;
}

/**
 * For each item of `from`, its index in `to`, or -1 where it is gone. Items keep their order, and one
 * that was changed is paired with what it most likely became.
 * @param {unknown[]} from @param {unknown[]} to
 */
export function align(from, to) {
  const places = from.map(() => -1);
  let [start, fromEnd, toEnd] = [0, from.length, to.length];
  for (; start < Math.min(fromEnd, toEnd) && same(from[start], to[start]); start++)
    places[start] = start;
  while (start < Math.min(fromEnd, toEnd) && same(from[fromEnd - 1], to[toEnd - 1]))
    places[--fromEnd] = --toEnd;
  const [rows, columns] = [fromEnd - start, toEnd - start];
  const cost = isObject(from[start]) ? 16 : 1;
  if (rows * columns * cost > MAX_COMPARISONS) {
    for (let i = start; i < Math.min(fromEnd, toEnd); i++) places[i] = i;
    return places;
  }

  // The longest common subsequence, by likeness. Any pair is worth a little more than none.
  const best = Array.from({length: rows + 1}, () => new Float64Array(columns + 1));
  /** @param {number} i @param {number} j */
  const paired = (i, j) => best[i + 1][j + 1] + likeness(from[start + i], to[start + j]) + 2 ** -20;
  for (let i = rows - 1; i >= 0; i--)
    for (let j = columns - 1; j >= 0; j--)
      best[i][j] = Math.max(paired(i, j), best[i + 1][j], best[i][j + 1]);
  for (let i = 0, j = 0; i < rows && j < columns;) {
    if (best[i][j] === paired(i, j)) places[start + i++] = start + j++;
    else if (best[i][j] === best[i + 1][j]) i++;
    else j++;
  }
  return places;
}

/** Chooses where both changed the same thing. @typedef {(mine: any, theirs: any) => any} Resolve */

/** @param {unknown[]} base @param {unknown[]} mine @param {unknown[]} theirs @param {Resolve} resolve */
function mergeLists(base, mine, theirs, resolve) {
  const [own, other] = [mine, theirs].map((list) => ({list, places: align(base, list), next: 0}));
  /** Its new items before base's item `i`, and what became of that. @param {typeof own} side @param {number} i */
  function advance(side, i) {
    const place = side.places[i] ?? side.list.length;
    if (place < 0) return {added: []};
    const added = side.list.slice(side.next, place);
    side.next = place + 1;
    return {added, item: side.list[place]};
  }
  const merged = [];
  for (let i = 0; i <= base.length; i++) {
    const [a, b] = [advance(own, i), advance(other, i)];
    const item = merge(base[i], a.item, b.item, resolve);
    merged.push(same(a.added, b.added) ? [] : b.added, a.added, item === undefined ? [] : [item]);
  }
  mine.length = 0;
  for (const item of merged.flat()) mine.push(item);
  return mine;
}

/**
 * Makes in `mine` the changes that led from `base` to `theirs`. It keeps the objects of `mine`, so
 * whatever shows one of them goes on doing so, and takes new ones from `theirs`.
 * @param {any} base @param {any} mine @param {any} theirs @param {Resolve} resolve @returns {any}
 */
export function merge(base, mine, theirs, resolve) {
  if (same(base, theirs) || same(mine, theirs)) return mine;
  const all = [base, mine, theirs];
  if (all.every(Array.isArray)) return mergeLists(base, mine, theirs, resolve);
  if (!all.every(isObject)) return same(base, mine) ? theirs : resolve(mine, theirs);
  for (const key of keysOf(mine, theirs))
    put(mine, key, merge(get(base, key), get(mine, key), get(theirs, key), resolve));
  return mine;
}
