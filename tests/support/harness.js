// What every behaviour test needs: a project in a temporary folder, and a server on it.
//
//   const server = shareServer();
//   test('timer_beats', async () => {
//     const game = await server.play([{name: 'Clock', components: [{type: 'Timer'}]}]);
//     await game.step({seconds: 1});
//     assert.equal(await game.read('Clock', 'Timer.beats'), 1);
//   });
//
// The program is $DIORAMA, or build/diorama. A server that exits uncleanly, as after a sanitizer's
// report, fails the test that stops it.
import assert from 'node:assert/strict';
import {spawn, spawnSync} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {createInterface} from 'node:readline';
import {after, before} from 'node:test';
import {fileURLToPath} from 'node:url';
import {assertOwnPort, endpointOf} from './ports.js';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const program = path.resolve(process.env.DIORAMA ?? path.join(root, 'build/diorama'));

/** The same program from other compilers and options, and under ThreadSanitizer, where CI has it. */
export const otherBuilds = process.env.DIORAMA_BUILDS?.split(':') ?? [];
export const threadCheckedBuild = process.env.DIORAMA_TSAN;

/** The program built with -Dcaches=false, where CI has it. */
export const uncachedBuild = process.env.DIORAMA_UNCACHED;

/** Whether to leave out what a second, slower build has no need to repeat in full. */
export const isBrief = Boolean(process.env.DIORAMA_BRIEF);

const environment = {
  ASAN_OPTIONS: 'quarantine_size_mb=32', // the default of 256 has every server fault in fresh pages
  UBSAN_OPTIONS: 'halt_on_error=1:print_stacktrace=1',
  DIORAMA_STEP_SECONDS: '600', // however slow the build or the machine
  ...process.env,
};
const sanitizerReport = /Sanitizer|runtime error:/;
const folders = [];
const children = new Set();

process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  for (const folder of folders) fs.rmSync(folder, {recursive: true, force: true});
});

/** Writes {path: contents} into a folder. Contents that are not text or bytes become JSON. */
export function writeFiles(folder, files) {
  for (const [name, contents] of Object.entries(files)) {
    const file = path.join(folder, name);
    const isRaw = typeof contents === 'string' || contents instanceof Uint8Array;
    fs.mkdirSync(path.dirname(file), {recursive: true});
    fs.writeFileSync(file, isRaw ? contents : JSON.stringify(contents));
  }
}

/** A new folder with these files, which is removed when the tests end. */
export function makeProject(files = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'diorama-test-')));
  folders.push(folder);
  writeFiles(folder, files);
  return folder;
}

/** A temporary copy of the example project. */
export function copyExamples() {
  const folder = makeProject();
  const filter = (file) => path.basename(file) !== '.diorama';
  fs.cpSync(path.join(root, 'scenes'), folder, {recursive: true, filter});
  return folder;
}

/** Runs the program to its end, and returns {status, stdout, stderr}. */
export function runProgram(words, options = {}) {
  const env = {...environment, ...options.env};
  const result = spawnSync(program, words, {encoding: 'utf8', maxBuffer: 1 << 28, ...options, env});
  // The program may end without reading its input.
  if (result.error?.code !== 'EPIPE') assert.ifError(result.error);
  assert.doesNotMatch(result.stderr ?? '', sanitizerReport);
  return result;
}

/** Waits until `check` returns something true, and returns that. */
export async function eventually(check) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; ) {
    const result = await check();
    if (result) return result;
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  assert.fail(`never came true: ${check}`);
}

/** An MCP client on anything that carries whole messages. */
export class Client {
  /** Messages that answered no request of this client's, oldest first. */
  notifications = [];
  #pending = new Map();
  #lastId = 0;
  #lost;

  constructor(write) {
    this.write = write;
  }

  receive(text) {
    const message = JSON.parse(text);
    const waiting = this.#pending.get(message.id);
    this.#pending.delete(message.id);
    if (waiting) waiting.resolve(message);
    else this.notifications.push(message);
  }

  lose(error) {
    this.#lost = error;
    for (const {reject} of this.#pending.values()) reject(error);
    this.#pending.clear();
  }

  /** Resolves to the whole JSON-RPC response. The promise has the request's `id`. */
  request(method, params) {
    const id = ++this.#lastId;
    const response = new Promise((resolve, reject) => {
      if (this.#lost) return reject(this.#lost);
      this.#pending.set(id, {resolve, reject});
      this.write(JSON.stringify({jsonrpc: '2.0', method, params, id}));
    });
    return Object.assign(response, {id});
  }

  notify(method, params) {
    this.write(JSON.stringify({jsonrpc: '2.0', method, params}));
  }

  /** Waits for a message in `notifications` that fits, and takes it out. */
  notified(fits = () => true) {
    return eventually(() => {
      const index = this.notifications.findIndex(fits);
      return index >= 0 && this.notifications.splice(index, 1)[0];
    });
  }

  async initialize(name = 'test', protocolVersion = '2025-11-25') {
    const clientInfo = {name, version: '1'};
    const {result} = await this.request('initialize', {protocolVersion, clientInfo, capabilities: {}});
    this.notify('notifications/initialized');
    return result;
  }

  /** A tool's whole MCP result, with its `content`. */
  async result(name, args = {}) {
    const {result, error} = await this.request('tools/call', {name, arguments: args});
    if (error) throw new Error(`${name}: ${error.message}`);
    return result;
  }

  /** A tool's reply. Throws where it fails. */
  async call(name, args) {
    const result = await this.result(name, args);
    if (result.isError) throw new Error(`${name} failed: ${result.content[0].text}`);
    return result.structuredContent ?? JSON.parse(result.content.at(-1).text);
  }

  /** A tool's error, {code, message, choices, op}. Throws where it succeeds. */
  async fails(name, args) {
    const result = await this.result(name, args);
    assert.ok(result.isError, `${name} should have failed: ${result.content.at(-1).text}`);
    return JSON.parse(result.content[0].text).error;
  }

  /** A resource's contents: parsed where it is JSON, else its text or bytes. */
  async resource(uri) {
    const {result, error} = await this.request('resources/read', {uri});
    if (error) throw new Error(`${uri}: ${error.message}`);
    const [{mimeType, text, blob}] = result.contents;
    return mimeType === 'application/json' ? JSON.parse(text) : (text ?? Buffer.from(blob, 'base64'));
  }
}

/** One run, with its handle filled in for every call. */
export class Game {
  constructor(client, started, scene) {
    Object.assign(this, {client, scene, started, run: started.run});
  }

  call(name, args) {
    return this.client.call(name, {run: this.run, ...args});
  }

  fails(name, args) {
    return this.client.fails(name, {run: this.run, ...args});
  }

  /** Takes a number of frames, or game_step's arguments. */
  step(args = {}) {
    return this.call('game_step', typeof args === 'number' ? {frames: args} : args);
  }

  act(...acts) {
    return this.call('game_act', {acts});
  }

  /** read('Boss', 'Health.health'), or read('frame') for one of the game's own. */
  async read(entity, field) {
    const reading = field === undefined ? {field: entity} : {entity, field};
    return (await this.call('game_read', {readings: [reading]})).values[0];
  }

  /** All events that fit the filter, from every page. */
  async events(filter = {}) {
    const events = [];
    for (let cursor = null; cursor !== undefined; ) {
      const page = await this.call('game_events', {...filter, cursor});
      events.push(...page.events);
      cursor = page.nextCursor;
    }
    return events;
  }

  stop() {
    return this.call('game_stop');
  }
}

/** `diorama serve`, and a client on its stdio. */
export class Server extends Client {
  stderr = '';
  #sceneCount = 0;

  constructor() {
    super((text) => this.child.stdin.write(`${text}\n`));
  }

  /**
   * Options: `files` for a new project, or the `folder` of one; `flags`; `env`; another `program`;
   * the client's `name`; `initialize: false`.
   */
  async start({files, folder = makeProject(files), flags = [], ...options} = {}) {
    this.folder = folder;
    const env = {...environment, ...options.env};
    const child = (this.child = spawn(options.program ?? program, ['serve', folder, ...flags], {env}));
    children.add(child);
    child.stdin.on('error', () => {}); // the exit is what gets reported
    child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    createInterface({input: child.stdout}).on('line', (line) => this.receive(line));
    this.exited = once(child, 'close').then(([status, signal]) => {
      children.delete(child);
      this.lose(new Error(`the server ended with ${signal ?? status}\n${this.stderr}`));
      return signal ?? status;
    });
    if (options.initialize ?? true) await this.initialize(options.name);
    return this;
  }

  /** Closes its stdin, or sends it a signal, and checks that it ends cleanly. */
  async stop(signal) {
    if (signal) this.child.kill(signal);
    else this.child.stdin.end();
    assert.equal(await this.exited, 0, this.stderr);
    assert.doesNotMatch(this.stderr, sanitizerReport);
  }

  async kill() {
    this.child.kill('SIGKILL');
    await this.exited;
    assert.doesNotMatch(this.stderr, sanitizerReport);
  }

  /** Where it listens, as "http://HOST:PORT/". */
  async address() {
    const [, url] = await eventually(() => /listening on (\S+)\n/.exec(this.stderr));
    const {host, port} = endpointOf(url);
    assertOwnPort(host, port);
    return url;
  }

  writeFiles(files) {
    writeFiles(this.folder, files);
  }

  readFile(name) {
    return fs.readFileSync(path.join(this.folder, name), 'utf8');
  }

  /** Writes a new scene, from its entities or its whole file, and returns its name. */
  makeScene(scene = []) {
    const name = `Scene${++this.#sceneCount}`;
    const file = Array.isArray(scene) ? {entities: scene} : scene;
    this.writeFiles({[`${name}.scene.json`]: {format: 1, ...file}});
    return name;
  }

  /** Starts a run of a scene: a name, or what `makeScene` takes. `args` go to game_start. */
  async play(scene, args = {}) {
    const name = typeof scene === 'string' ? scene : this.makeScene(scene);
    return new Game(this, await this.call('game_start', {scene: name, ...args}), name);
  }
}

/** A server that the caller stops. Given a test's context too, it is stopped after that test. */
export async function startServer(options, context) {
  const server = new Server();
  context?.after(() => children.has(server.child) && server.stop(options?.stopSignal));
  return server.start(options);
}

/** One server for all the tests of a file. */
export function shareServer(options) {
  const server = new Server();
  before(() => server.start(options));
  after(() => server.stop());
  return server;
}
