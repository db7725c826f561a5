// node scripts/reference.js PROGRAM [--check]
//
// Writes the references in docs/: in each page, what stands between the two marks. With --check it
// changes nothing, and fails where a page is stale.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {fileURLToPath} from 'node:url';

/** @typedef {Record<string, any>} Json */

const root = fileURLToPath(new URL('..', import.meta.url));
const [program, option] = process.argv.slice(2);
const BEGIN = '<!-- scripts/docs writes this part. -->';
const END = '<!-- end -->';

/** @param {string} text */
const code = (text) => `\`${text}\``;

/** @param {unknown} value */
const literal = (value) => (value === undefined ? '' : code(JSON.stringify(value)));

/** @param {unknown[]} parts Those that are false or empty are left out. */
const join = (parts, separator = ' ') => parts.filter(Boolean).join(separator);

/** @param {string[]} header @param {string[][]} rows */
function table(header, rows) {
  const line = (/** @type {string[]} */ cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return rows.length ? [line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)].join('\n') : '';
}

/** @param {string} folder @returns {Json[]} */
function schemasIn(folder) {
  const names = fs
    .readdirSync(path.join(root, 'schema', folder), {recursive: true})
    .filter((name) => name.endsWith('.json'))
    .sort((a, b) => (path.basename(a) < path.basename(b) ? -1 : 1));
  return names.map((name) => JSON.parse(fs.readFileSync(path.join(root, 'schema', folder, name), 'utf8')));
}

/** @param {number} [min] @param {number} [max] */
function range(min, max) {
  if (max === undefined) return min === undefined ? '' : `at least ${min}`;
  return min === undefined ? `at most ${max}` : `${min} to ${max}`;
}

/** @param {Json} field A property, a step's key, or what an action takes. */
function kindOf(field) {
  if (field.values) return field.values.map(code).join(', ');
  const kind = field.names ? `name: ${field.names}` : field.kind;
  return join([kind, field.list && 'list', range(field.min, field.max)], ', ');
}

/** @param {Json} field */
function fieldRow(field) {
  const fallback = field.required ? 'required' : field.follows ? `as ${code(field.follows)}` : literal(field.default);
  const formerly = field.formerly && `Formerly ${field.formerly.map(code).join(', ')}.`;
  return [code(field.key), kindOf(field), fallback, join([field.description, formerly])];
}

/** @param {Json} type */
function component({type, summary, repeats, example, properties = [], actions = [], outputs = [], live = []}) {
  const takes = (/** @type {Json} */ value) => (value ? join([kindOf(value), literal(value.default)], '; default ') : '');
  /** @type {(header: string[], items: Json[], row: (item: Json) => string[]) => string} */
  const list = (header, items, row) => table(header, items.map(row));
  return [
    `### ${type}`,
    join([summary, repeats && 'It may stand several times on an entity.']),
    example && literal({type, ...example}),
    list(['property', 'kind', 'default', 'meaning'], properties, fieldRow),
    list(['action', 'takes', 'does'], actions, (action) => [code(action.name), takes(action.takes), action.description]),
    list(['output', 'gives'], outputs, (output) => [code(join([output.name, output.by?.toUpperCase()], ':')), output.description]),
    list(['live field', 'kind', 'meaning'], live, (field) => [code(field.key), field.kind, field.description]),
  ];
}

function components() {
  const types = schemasIn('components').filter((type) => !type.system);
  const modules = [...new Set(types.map((type) => type.module))].sort();
  const inModule = (/** @type {string} */ module) => types.filter((type) => type.module === module);
  const link = (/** @type {Json} */ {type}) => `[${type}](#${type.toLowerCase()})`;
  return [
    table(['module', 'components'], modules.map((module) => [module, inModule(module).map(link).join(', ')])),
    ...modules.flatMap((module) => [`## ${module}`, ...inModule(module).flatMap(component)]),
  ];
}

function steps() {
  const step = (/** @type {Json} */ {action, summary, keys}) => [
    `### ${action}`,
    summary,
    table(['key', 'kind', 'default', 'meaning'], keys.map(fieldRow)),
  ];
  return schemasIn('steps').flatMap((family) => [`## ${family.title}`, ...family.steps.flatMap(step)]);
}

/** @param {Json} schema @returns {string} */
function typeOf(schema) {
  if (schema.enum) return schema.enum.map(code).join(', ');
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  return join([schema.type ?? 'any', range(schema.minimum, schema.maximum)], ', ');
}

/** @param {Json} schema @returns {string[][]} */
function argumentRows(schema, prefix = '') {
  return Object.entries(schema.properties ?? {}).flatMap(([name, argument]) => [
    [code(prefix + name), join([typeOf(argument), schema.required?.includes(name) && 'required'], '; '), argument.description ?? ''],
    ...argumentRows(argument.items ?? {}, `${prefix}${name}[].`),
  ]);
}

/** The tools as a client is told of them. */
function tools() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'diorama-docs-'));
  const input = [
    {id: 1, method: 'initialize', params: {protocolVersion: '2025-11-25', capabilities: {}, clientInfo: {name: 'docs', version: '1'}}},
    {id: 2, method: 'tools/list'},
  ].map((request) => `${JSON.stringify({jsonrpc: '2.0', ...request})}\n`).join('');
  const replies = execFileSync(program, ['serve', folder, '--read-only'], {input, encoding: 'utf8'});
  fs.rmSync(folder, {recursive: true});
  const {result} = replies.trim().split('\n').map((line) => JSON.parse(line)).find(({id}) => id === 2);
  return result.tools.flatMap((/** @type {Json} */ {name, description, inputSchema}) => [
    `## ${name}`,
    description,
    table(['argument', 'type', 'notes'], argumentRows(inputSchema)),
  ]);
}

function lua() {
  const definitions = execFileSync(program, ['lua-types'], {encoding: 'utf8'}).split('---@class Game\n')[1];
  const functions = [...definitions.matchAll(/^---@field (\w+) fun(.*?) # (.*)$/gm)];
  return [table(['function', 'what it does'], functions.map(([, name, type, text]) => [code(`Game.${name}${type}`), text]))];
}

for (const [name, blocks] of Object.entries({tools, components, steps, lua})) {
  const file = path.join(root, 'docs', `${name}.md`);
  const page = fs.readFileSync(file, 'utf8');
  if (!page.includes(BEGIN) || !page.includes(END)) throw new Error(`docs/${name}.md needs the lines ${BEGIN} and ${END}`);
  const fresh = page.slice(0, page.indexOf(BEGIN)) + join([BEGIN, ...blocks()], '\n\n') + '\n\n' + page.slice(page.indexOf(END));
  if (fresh === page) continue;
  if (option === '--check') {
    console.error(`docs/${name}.md is stale: run scripts/docs.`);
    process.exitCode = 1;
  } else {
    fs.writeFileSync(file, fresh);
  }
}
