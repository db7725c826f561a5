// Reads the examples of a page of the manual, and compares a reply with what the page shows of it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {root} from '../support/harness.js';

export const pageNames = fs.readdirSync(path.join(root, 'docs')).flatMap((file) => /^(.*)\.md$/.exec(file)?.[1] ?? []);

export const readPage = (name) => fs.readFileSync(path.join(root, name === 'README' ? '' : 'docs', `${name}.md`), 'utf8');

const FILE_NAME = /`((?:[\w/]+\/)?\w+\.(?:[a-z]+\.)?(?:json|lua|csv|svg))`/;

/** Each fenced block: its `language`, `text` and `line`, and the first `file` that the paragraph before it names. */
export function blocksOf(page) {
  return [...page.matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(({1: language, 2: text, index}) => {
    const before = page.slice(0, index);
    const file = FILE_NAME.exec(before.trimEnd().split('\n\n').at(-1))?.[1];
    return {language, text, file, line: before.split('\n').length};
  });
}

/** The calls in a block: `tool {arguments}`, and perhaps `→ {part of its reply}`. `textOf` gives the file that "…" stands for. */
export function callsOf(text, textOf) {
  return text.split(/^(?=[a-z_]+ +\{)/m).map((exchange) => {
    const [, tool, given, shown] = /^(\w+) +(.*?)(?:→(.*))?$/s.exec(exchange);
    const args = JSON.parse(given, function (key, value) {
      return value === '…' ? textOf(this.path) : value;
    });
    return {tool, args, shown: shown && JSON.parse(shown.replace(/…(?=\s*\])/g, '"…"'))};
  });
}

/** A pattern for a text in which … stands for any characters of a line. */
export const patternOf = (shown) => shown.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('…', '.*');

/** The reply without what the page leaves out: keys that it does not show, and whatever a … stands for. */
function trimLike(shown, reply) {
  if (typeof shown === 'string' && typeof reply === 'string') return new RegExp(`^${patternOf(shown)}$`).test(reply) ? shown : reply;
  if (!(shown instanceof Object && reply instanceof Object)) return reply;
  if (!Array.isArray(reply)) return Object.fromEntries(Object.keys(shown).map((key) => [key, trimLike(shown[key], reply[key])]));
  const items = reply.map((item, i) => trimLike(shown[i], item));
  return shown.at?.(-1) === '…' && items.length >= shown.length ? [...items.slice(0, shown.length - 1), '…'] : items;
}

export const assertShows = (shown, reply) => assert.deepEqual(trimLike(shown, reply), shown);

/**
 * What JSON that is no file and no call adds to a scene, by its shape: `entities`, `ops`, or a scene's other keys.
 * Undefined for any other JSON.
 */
export function scenePartOf(text) {
  if (text.startsWith('"')) return {scripts: JSON.parse(`{${text}}`)};
  const json = JSON.parse(text);
  const items = [json].flat();
  const [first] = items;
  if (first.op) return {ops: items};
  if (first.action) return {onLoad: 'example', scripts: {example: items}};
  if (/^[A-Z]/.test(first.type ?? '')) return {entities: [{name: 'Example', components: items}]};
  if (first.components ?? first.prefab) return {entities: items};
  if (first.entities ?? first.scripts) return json;
}
