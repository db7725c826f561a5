// Every example of the README and the manual is run as its page has it. docs/testing.md says how each kind is.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {needsPlayer} from '../support/exports.js';
import {copyExamples, isBrief, makeProject, program, startServer, writeFiles} from '../support/harness.js';
import {assertShows, blocksOf, callsOf, pageNames, patternOf, readPage, scenePartOf} from './examples.js';
import {settings} from './settings.js';

/** An example is a part of a game, and what sends its messages or sets its flags is another. */
const OF_THE_REST = ['message_never_sent', 'flag_never_set'];

/** A reader at one page, with a project and a server of their own. */
class Reader {
  /** Examples to play once the page's calls are made, since those name their runs. */
  #parts = [];

  constructor(server, blocks, setting, context) {
    Object.assign(this, {server, blocks, setting, context});
  }

  async read() {
    const outcomes = new Map(Object.entries(this.setting.outcomes ?? {}));
    for (const block of this.blocks) await this.#at(block, () => this.#take(block));
    for (const {block, part} of this.#parts) {
      await this.#at(block, async () => {
        const game = await this.#play(part);
        const key = [...outcomes.keys()].find((words) => block.text.includes(words));
        await outcomes.get(key)?.(game);
        outcomes.delete(key);
        await game.step(30);
        assert.deepEqual(await game.events({type: 'warning'}), []);
      });
    }
    assert.deepEqual([...outcomes.keys()], [], 'these outcomes are of no example');
  }

  async #at({line}, work) {
    await work().catch((cause) => assert.fail(`the example at line ${line}: ${cause.message}`));
  }

  async #take(block) {
    const {language, text, file} = block;
    const special = Object.entries(this.setting.special ?? {}).find(([words]) => text.includes(words));
    if (special) return special[1](text, this.server);
    if (language === 'sh' || language === 'console') return this.#shell(block);
    if (!language) return this.#call(text);
    if (this.setting.isFromNothing) return assert.ok(this.blocks.some(({text}) => text.includes(`.${language}", "text": "…"`)), 'no call writes it');
    if (language === 'lua') return this.#lua(block);
    const part = language === 'json' && scenePartOf(text);
    if (part) return this.#parts.push({block, part});
    assert.ok(file, 'it is no call and no part of a scene, and the paragraph before it names no file');
    await this.#write(file, text);
  }

  async #write(path, text) {
    assert.deepEqual((await this.server.call('asset_write', {path, text})).warnings, []);
  }

  async #call(text) {
    const textOf = (file) => this.blocks.find(({language}) => file.endsWith(`.${language}`)).text;
    for (const {tool, args, shown} of callsOf(text, textOf)) {
      if (tool === 'project_export' && needsPlayer.skip) return this.context.diagnostic(needsPlayer.skip);
      const reply = shown?.error ? {error: await this.server.fails(tool, args)} : await this.server.call(tool, args);
      if (shown) assertShows(shown, reply);
      if (!shown?.warnings) assert.deepEqual(reply.warnings || [], []);
    }
  }

  /** As in a checkout, where the project is `scenes`. A console block also has lines of what is printed. */
  #shell({language, text}) {
    const [, script, shown = ''] = language === 'sh' ? [null, text] : /^\$ (.*)\n([^]*)/.exec(text);
    if (/^diorama export/m.test(script) && needsPlayer.skip) return this.context.diagnostic(needsPlayer.skip);
    const cwd = makeProject();
    fs.symlinkSync(this.server.folder, path.join(cwd, 'scenes'));
    fs.symlinkSync(program, path.join(cwd, 'diorama'));
    const env = {...process.env, PATH: `${cwd}:${process.env.PATH}`, PARALLEL_HOME: cwd};
    const {status, stdout, stderr} = spawnSync('sh', ['-ec', script], {cwd, env, input: '', encoding: 'utf8'});
    assert.equal(status, 0, stdout + stderr);
    for (const line of shown.split('\n').filter(Boolean)) assert.match(stdout + stderr, new RegExp(`^${patternOf(line)}$`, 'm'));
  }

  /** A whole file is written as it is. Functions of a table are given that table, and statements a `start`. */
  async #lua(block) {
    const {text, line} = block;
    const table = /^(?:function )?([A-Z]\w+)\.\w/m.exec(text)?.[1];
    let whole = `return {start = function(self)\n${text}end}`;
    if (table) whole = /^return/m.test(text) ? text : `local ${table} = {hooks = {}}\n${text}return ${table}`;
    const file = block.file?.endsWith('.lua') ? block.file : `Scripts/Line${line}.lua`;
    await this.#write(file, whole);
    const components = [{type: 'Script', file: path.basename(file, '.lua')}];
    this.#parts.push({block, part: {entities: [{name: 'Example', components}]}});
  }

  /** Puts it into a scene with the page's cast, which must then have no problem. */
  async #play({ops, entities = [], ...keys}) {
    const {server, setting} = this;
    const isLoose = (part) => !part.onLoad && !part.onTick;
    // Scripts that no slot runs may name each other.
    if (keys.scripts && isLoose(keys)) keys.scripts = Object.assign({}, ...this.#parts.map(({part}) => isLoose(part) && part.scripts));
    entities.find(({name}) => name === 'Example')?.components.push(...(setting.beside ?? []));
    const cast = (setting.cast ?? []).filter(({name}) => !entities.some((entity) => entity.name === name));
    const scene = server.makeScene({...keys, entities: [...entities, ...cast]});
    if (ops) assert.deepEqual((await server.call('scene_edit', {scene, ops})).warnings, []);
    const {problems} = await server.call('scene_check', {scene});
    assert.deepEqual(problems.filter(({code}) => !OF_THE_REST.includes(code)).map(({message}) => message), []);
    return server.play(scene);
  }
}

for (const name of ['README', ...pageNames]) {
  const [blocks, setting = {}] = [blocksOf(readPage(name)), settings[name]];
  if (!blocks.length) continue;
  const skip = isBrief && setting.isLong && 'too long for this build';
  test(`the_examples_of_${name}_work`, {skip}, async (context) => {
    const folder = setting.isFromNothing ? makeProject() : copyExamples();
    writeFiles(folder, setting.files ?? {});
    await new Reader(await startServer({folder, flags: setting.flags}, context), blocks, setting, context).read();
  });
}

test('a_reply_that_differs_from_the_page_is_noticed', () => {
  const [{shown}] = callsOf('help {}\n→ {"list": [{"a": 1}, …], "text": "ab…"}');
  assertShows(shown, {list: [{a: 1, b: 2}, 3], text: 'abc', more: true});
  for (const wrong of [{list: [{a: 2}, 3]}, {list: [{a: 1}]}, {text: 'ba'}, {text: undefined}])
    assert.throws(() => assertShows(shown, {list: [{a: 1}, 3], text: 'abc', ...wrong}));
});
