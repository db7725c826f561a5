// Changes the value of a JSON file, and keeps the text of all that stays: layout, comments and digits.
import {LINE_END, lineEndOf} from '../words.js';
import {align, get, isObject, put, same} from './merge.js';

/**
 * @typedef {{value: any, text: string, entries: Entry[], tail: string, endsInComma?: boolean}} Tree
 *
 * An item or a member, in the order of its text. `note` is a comment after it on its line.
 * @typedef {{lead: string, key: string, name: string, tree: Tree, trail: string, note: string}} Entry
 */

const SPACE = /(?:\s+|\/\/.*|\/\*[^]*?\*\/)*/y;
const INDENT = new RegExp(`(?:${LINE_END.source})[ \\t]*$`);
const NOTE = /(?:[ \t]*\/\/.*)?/y;
const ATOM = /"[^"\\]*(?:\\.[^"\\]*)*"|[^\s,:\]}/]*/y;

/** JSON with comments and trailing commas. Throws a SyntaxError. @param {string} text */
export function parseJsonText(text) {
  let at = 0;
  /** @param {RegExp} pattern */
  function take(pattern) {
    pattern.lastIndex = at;
    const [taken] = pattern.exec(text) ?? [''];
    at += taken.length;
    return taken;
  }

  /** @returns {Tree} */
  function parse() {
    const start = at;
    const close = {'[': ']', '{': '}'}[text[at]];
    if (!close) {
      const atom = take(ATOM);
      return {value: JSON.parse(atom), text: atom, entries: [], tail: ''};
    }
    /** @type {Tree} */
    const tree = {value: close === ']' ? [] : {}, text: '', entries: [], tail: ''};
    for (at++, tree.tail = take(SPACE); text[at] !== close; tree.tail = take(SPACE)) {
      const quoted = close === '}' ? take(ATOM) : '';
      const name = quoted && quoted + take(SPACE) + take(/:/y) + take(SPACE);
      const key = quoted ? JSON.parse(quoted) : String(tree.entries.length);
      const inner = parse();
      const end = at;
      const trail = take(SPACE);
      tree.endsInComma = Boolean(take(/,/y));
      if (!tree.endsInComma) at = end;
      const entry = {lead: tree.tail, key, name, tree: inner, note: take(NOTE)};
      tree.entries.push({...entry, trail: tree.endsInComma ? trail : ''});
      put(tree.value, key, inner.value);
    }
    tree.text = text.slice(start, ++at);
    return tree;
  }

  const before = take(SPACE);
  const tree = parse();
  const newline = lineEndOf(text);
  return {
    value: tree.value,
    print: (/** @type {unknown} */ value) =>
      before + reprint(tree, value, newline) + text.slice(at),
  };
}

/** On one line, but for a list of objects. @param {any} value @param {string} indent a line end and spaces @returns {string} */
function printNew(value, indent) {
  if (isObject(value)) {
    const members = Object.keys(value).map(
      (key) => `${JSON.stringify(key)}: ${printNew(value[key], indent)}`,
    );
    return `{${members.join(', ')}}`;
  }
  if (!Array.isArray(value)) return JSON.stringify(value);
  const items = value.map((item) => printNew(item, `${indent}  `));
  if (!value.some(isObject)) return `[${items.join(', ')}]`;
  return `[${items.map((item) => `${indent}  ${item}`).join(',')}${indent}]`;
}

/** For each item or member of `value`, the entry that it was. @param {Tree} tree @param {any} value */
function findEntries({entries, value: old}, value) {
  if (!Array.isArray(value)) {
    const byKey = new Map(entries.map((entry) => [entry.key, entry]));
    const keys = new Set([...byKey.keys(), ...Object.keys(value)]);
    return [...keys]
      .map((key) => ({key, item: get(value, key), entry: byKey.get(key)}))
      .filter(({item}) => item !== undefined);
  }
  const places = align(value, old);
  const taken = new Set(places);
  const moved = entries.filter((_, i) => !taken.has(i));
  return value.map((item, i) => ({
    key: undefined,
    item,
    entry: entries[places[i]] ?? moved.find(({tree}) => same(tree.value, item)),
  }));
}

/** @param {Tree} tree @param {any} value @param {string} indent @returns {string} */
function reprint(tree, value, indent) {
  if (same(tree.value, value)) return tree.text;
  const isAlike = [Array.isArray, isObject].some((is) => is(value) && is(tree.value));
  if (!isAlike || !tree.entries.length) return printNew(value, indent);
  /** @param {string} lead */
  const indentOf = (lead) => INDENT.exec(lead)?.[0];
  const usual = indentOf(tree.entries[tree.entries.length - 1].lead);
  let [text, isInNote] = [tree.text[0], false];
  /** A comment ends only with its line. @param {string} space */
  const after = (space) => (isInNote && !/^[\r\n]/.test(space) ? indent + space : space);
  findEntries(tree, value).forEach(({key, item, entry}, i, all) => {
    const lead = entry?.lead ?? usual ?? (i ? ' ' : '');
    const inner = indentOf(lead) ?? indent;
    const name = entry?.name ?? (key === undefined ? '' : `${JSON.stringify(key)}: `);
    const comma = i < all.length - 1 || tree.endsInComma ? ',' : '';
    text += after(lead) + name + (entry ? reprint(entry.tree, item, inner) : printNew(item, inner));
    text += (entry?.trail ?? '') + comma + (entry?.note ?? '');
    isInNote = Boolean(entry?.note);
  });
  return text + after(tree.tail) + tree.text.at(-1);
}
