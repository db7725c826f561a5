// Performs the steps of a transcript on a copy of a stored project. A step is one of:
//
//   {tool, args}               a tool's reply, or its error
//   {method, params}           any other request's result, or its error
//   {resource}                 a resource's contents
//   {command, input, reads}    the program's exit status, and its output as one of `readers` takes it
//   {command, inputFrom}       the same, with the output of other commands as its input
//   {file, reads}              a file of the project, likewise
//   {changedLines}             the lines of a file that are not the stored project's
//   {serve}                    ends the server, and starts one with these flags
//   {route, body, anonymous}   the status and type of an HTTP response
import fs from 'node:fs';
import path from 'node:path';
import {eventually, runProgram, startServer} from '../support/harness.js';
import {differences, promised} from './compare.js';

const matches = (text, pattern) => [...new Set(Array.from(text.matchAll(pattern), (match) => match.at(-1)))];

/** The fields of each class in LuaLS definitions, and the functions. */
function luaNames(text) {
  const classes = text.split('---@class ').slice(1).map((part) => [/^\w+/.exec(part)[0], matches(part, /^---@field (\w+)/gm)]);
  return {...Object.fromEntries(classes), functions: matches(text, /^function ([\w.:]+)/gm)};
}

/** The keys of each script step with their defaults, from the tables of their reference. */
function stepNames(text) {
  const sections = text.split(/^#+ (?=[A-Z_]+$)/m).slice(1);
  const keysOf = (section) => Array.from(section.matchAll(/^\| `(\w+)` \|[^|]*\|([^|]*)\|/gm), ([, key, cell]) => [key, cell.trim()]);
  return Object.fromEntries(sections.map((section) => [/^\w+/.exec(section)[0], Object.fromEntries(keysOf(section))]));
}

/** Each takes from a text what programs rely on, and names the source whose rules it is compared by. */
const readers = {
  nothing: {source: 'text', read: () => null},
  text: {source: 'text', read: (text) => text},
  json: {source: 'json', read: JSON.parse},
  flags: {source: 'names', read: (text) => ({options: matches(text, /--[a-z-]+/g)})},
  lua: {source: 'names', read: luaNames},
  steps: {source: 'names', read: stepNames},
  junit: {source: 'text', read: (text) => matches(text, /<testcase [^>]*?\bname="([^"]*)"/g)},
};

/** A schema says that nothing is required by saying nothing, and a key that appears would pass as added. */
function stateRequired(schema) {
  if (schema.properties) schema.required ??= [];
  for (const inner of [...Object.values(schema.properties ?? {}), schema.items ?? []].flat()) stateRequired(inner);
}

export class Session {
  #server;

  constructor(release) {
    this.stored = release.projectFiles();
    this.folder = release.copyProject();
  }

  /** What is promised of a step's reply. */
  async perform(step) {
    const text = JSON.stringify(await this.#reply(step));
    return promised(JSON.parse(text.replaceAll(this.folder, '<project>')), sourceOf(step));
  }

  async close() {
    await this.#server?.stop();
    this.#server = undefined;
  }

  async #reply(step) {
    if (step.command) return this.#run(step);
    if (step.file) return readers[step.reads ?? 'text'].read(this.#read(step.file));
    if (step.changedLines) return this.#changedLines(step.changedLines);
    if (step.serve) await this.close();
    this.#server ??= await startServer({folder: this.folder, flags: step.serve});
    if (step.serve) return null;
    if (step.route) return this.#fetch(step);
    if (step.tool) return this.#call(step);
    if (step.resource) return this.#resource(step);
    const {result, error} = await this.#server.request(step.method, step.params);
    for (const tool of result?.tools ?? []) stateRequired(tool.inputSchema);
    return result ?? {error};
  }

  #read(name) {
    return fs.readFileSync(path.join(this.folder, name), 'utf8');
  }

  #changedLines(name) {
    const [stored, lines] = [this.stored[name].toString(), this.#read(name)].map((text) => text.split('\n'));
    return {lines: lines.length, changed: lines.filter((line, index) => line !== stored[index])};
  }

  #run({command, input, inputFrom, reads = 'nothing'}) {
    input ??= inputFrom?.map((words) => runProgram(words, {cwd: this.folder}).stdout).join('');
    const {status, stdout} = runProgram(command, {cwd: this.folder, input});
    return {status, output: stdout ? readers[reads].read(stdout) : null};
  }

  async #call({tool, args, everyPage}) {
    const {content, isError = false, structuredContent} = await this.#server.result(tool, args);
    const reply = structuredContent ?? JSON.parse(content.at(-1).text);
    if (content[0].type === 'image') reply.picture = content[0].mimeType;
    if (isError !== 'error' in reply) throw new Error(`${tool}: isError is ${isError} for ${content.at(-1).text}`);
    if (!everyPage || !reply.nextCursor) return reply;
    const rest = await this.#call({tool, args: {...args, cursor: reply.nextCursor}, everyPage});
    return {...rest, [everyPage]: reply[everyPage].concat(rest[everyPage])};
  }

  async #resource({resource, reads}) {
    const {result, error} = await this.#server.request('resources/read', {uri: resource});
    if (error) return {error};
    const [{mimeType, text, blob}] = result.contents;
    const reader = readers[reads ?? (mimeType === 'application/json' ? 'json' : 'nothing')];
    return {mimeType, contents: blob ?? reader.read(text)};
  }

  async #fetch({route, body, anonymous}) {
    const address = await this.#server.address();
    const headers = {'Content-Type': 'application/json', Accept: 'application/json, text/event-stream'};
    if (!anonymous) headers.Authorization = `Bearer ${(await eventually(() => /token=(\S+)\n/.exec(this.#server.stderr)))[1]}`;
    const response = await fetch(new URL(route, address), {method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body)});
    await response.arrayBuffer();
    return {status: response.status, type: response.ok ? response.headers.get('content-type').split(';')[0] : null};
  }
}

function sourceOf(step) {
  return step.source ?? step.tool ?? step.method ?? readers[step.reads]?.source ?? 'json';
}

/** A step in a few words. */
function describe({tool, args, method, params, command, reply, ...others}) {
  const words = command ? ['diorama', ...command] : [tool ?? method, JSON.stringify(args ?? params ?? others)];
  return words.filter(Boolean).join(' ').slice(0, 100);
}

/** Performs a recorded transcript, and returns the differences from its replies, each with its `line`. */
export async function replayTranscript(release, steps) {
  const session = new Session(release);
  const found = [];
  try {
    for (const [index, step] of steps.entries())
      for (const difference of differences(step.reply, await session.perform(step), sourceOf(step), `${describe(step)} `))
        found.push({...difference, line: index + 1});
  } finally {
    await session.close();
  }
  return found;
}
