// `self` is stored as a tree, and Lua sees it through proxies. No script may be able to tell.
import assert from 'node:assert/strict';
import {createHash} from 'node:crypto';
import fs from 'node:fs';
import {test} from 'node:test';

import {Game, isBrief, shareServer, startServer} from '../../support/harness.js';
import {thing} from '../movement/fixtures.js';
import {scriptsOn, warnings} from './fixtures.js';

const files = {'Scripts/Random.lua': fs.readFileSync(new URL('random_self.lua', import.meta.url), 'utf8')};
const server = shareServer({files});
const {script} = scriptsOn(server);

const PLAYERS = 12;
const names = ['Helper', ...Array.from({length: PLAYERS}, (_, i) => `P${i}`)];
const randomScene = (round) =>
  names.map((name, i) => thing(name, [i, i / 4], {Script: {file: 'Random', values: {seed: round * 100 + i}}}));
const allValues = async (game) =>
  (await game.call('game_read', {readings: names.map((entity) => ({entity, field: 'Script.values'}))})).values;

async function randomPlay(on, round) {
  const game = await on.play(randomScene(round));
  const seen = [];
  for (let i = 0; i < 6; i++) {
    await game.step(10);
    seen.push(await allValues(game));
  }
  seen.push(await warnings(game));
  await game.stop();
  return JSON.stringify(seen);
}

// What fbe1aff, which made ordinary tables from JSON for each call, gave for each round. With
// DIORAMA_RELEASED naming a build of it, a failure shows the difference, and ROUNDS plays more.
const RELEASED = ['babb8ee2b3d0', '71f06e0dbf9a', 'a1bd079c5670', 'bbb6d7ccc775', '1dabced59f71', '9571a4576236', '2c3a90b3e599', '02c6fe3acaeb'];
const digest = (text) => createHash('sha256').update(text).digest('hex').slice(0, 12);

test('random scripts see and leave what they did with ordinary tables', async (t) => {
  const released = process.env.DIORAMA_RELEASED && (await startServer({files, program: process.env.DIORAMA_RELEASED}, t));
  const rounds = released ? Number(process.env.ROUNDS ?? RELEASED.length) : isBrief ? 2 : RELEASED.length;
  for (let round = 0; round < rounds; round++) {
    const ours = await randomPlay(server, round);
    if (released) assert.deepEqual(JSON.parse(ours), JSON.parse(await randomPlay(released, round)), `round ${round}`);
    if (round < RELEASED.length) assert.equal(digest(ours), RELEASED[round], `round ${round}`);
  }
});

test('random scripts go on alike after a rewind and in a fork', async () => {
  const game = await server.play(randomScene(50));
  const states = [];
  const state = async (of) => [await of.read('hash'), await allValues(of)];
  for (let frame = 0; frame <= 24; frame++, await game.step(1)) states.push(await state(game));
  for (const frame of [20, 3, 4, 17, 0, 24, 9]) {
    await game.call('game_rewind', {frame});
    assert.deepEqual(await state(game), states[frame]);
  }
  const fork = new Game(server, await game.call('game_rewind', {frame: 9, fork: true}));
  await fork.step(15);
  assert.deepEqual(await state(fork), states[24]);
});

test('random scripts come back after a crash', async (t) => {
  const first = await startServer({files}, t);
  const game = await first.play(randomScene(51));
  await game.step(12);
  const before = [await game.read('hash'), await allValues(game)];
  await first.kill();
  const again = new Game(await startServer({folder: first.folder}, t), game.started);
  assert.deepEqual([await again.read('hash'), await allValues(again)], before);
});

/** A game whose script has done each of these in a call of its own. */
async function after(...calls) {
  const game = await server.play([thing('A', [0, 0], {Script: script(`local CALLS = {${calls.map((call) => `function(self) ${call} end`)}}
    function S.update(self) (CALLS[Game.Frame()] or type)(self) end`)})]);
  await game.step(calls.length);
  return game;
}

test('equal values have equal hashes, whatever their history', async () => {
  const {file} = script(`function S.actions.Direct(self) self.t = {1, 2, {k = "a long text"}} end
    function S.actions.Begin(self) self.t = {[3] = {}, gone = 1.5} for i = 4, 99 do self.t[i] = i end self.u = {k = 0} end
    function S.actions.Finish(self) self.t = self.t self.t.gone = nil for i = 4, 99 do self.t[i] = nil end
      self.t[2], self.t[1], self.t[3], self.u = 2, 1, self.u, nil self.t[3].k = "a long text" end
    function S.actions.Swap(self) self.t[1], self.t[2] = 2, 1 end`);
  const hashAfter = async (...actions) => {
    const game = await server.play(scene);
    for (const action of actions) await game.act({type: 'do', entity: 'A', action});
    return game.read('hash');
  };
  const scene = server.makeScene([thing('A', [0, 0], {Script: {file}})]);
  assert.equal(await hashAfter('Begin', 'Finish'), await hashAfter('Direct', 'Direct'));
  assert.notEqual(await hashAfter('Direct', 'Swap'), await hashAfter('Direct', 'Direct'));
});

test('a hole leaves the length that an ordinary table has', async () => {
  const game = await after(
    'self.n = {} for _, name in ipairs({"a", "b", "c", "d"}) do self[name] = {1, 2, 3, 4, 5, 6} end',
    'self.a[3] = nil self.b[6] = nil self.b[2] = nil self.c[7] = 7 self.c[4] = nil self.d[1] = nil self.n[1] = {#self.a, #self.b, #self.c, #self.d}',
    'self.n[2] = {#self.a, #self.b, #self.c, #self.d}',
  );
  assert.deepEqual(await game.read('A', 'Script.values.n'), [[6, 5, 7, 6], [6, 1, 3, 0]]);
});

test('the limit of size counts each byte of the JSON', async () => {
  const values = {f: Array(1000).fill(0.5), m: {'[2]': true, '[[': '\n'}, s: ''};
  const room = 2 ** 20 - JSON.stringify(values).length;
  const game = await after(
    'self.f = {} for i = 1, 1000 do self.f[i] = 0.5 end self.m = {[2] = true, ["["] = "\\n"}',
    `self.s = ("x"):rep(${room})`,
    'self.f[1] = 0.7',
    'self.f[2] = 0.75',
  );
  assert.deepEqual([await game.read('A', 'Script.values.f.0'), await game.read('A', 'Script.values.f.1')], [0.7, 0.5]);
  assert.match((await warnings(game)).join(), /`self` passed its budget of memory, 1 MB as JSON/);
});

test('a table that is moved may not end up too deep', async () => {
  const game = await after('local t = self for i = 1, 31 do t.d = {} t = t.d end', 'self.e, self.d = self.d, nil', 'self.f = {self.e}');
  assert.equal(await game.read('A', 'Script.values.f'), null);
  assert.match((await warnings(game)).join(), /`self\.f\[1\](\.d){30}` is nested more than 32 deep/);
});

test('a call is not charged for the part of self that it leaves alone', async () => {
  const {file} = script(`function S.start(self) self.cells = {} for i = 1, 100000 do self.cells[i] = 0 end end
    function S.actions.Add(self) self.cells[7] = self.cells[7] + 1 self.cells[#self.cells + 1] = 1 end`);
  const caller = script('function S.update(self) for i = 1, 500 do Game.Do("Big", "Add") end end');
  const game = await server.play([thing('Big', [0, 0], {Script: {file}}), thing('Caller', [0, 0], {Script: caller})]);
  await game.step(1);
  assert.deepEqual(await warnings(game), []);
  assert.deepEqual([await game.read('Big', 'Script.values.cells.6'), await game.read('Big', 'Script.values.cells.100499')], [500, 1]);
});

test('self_has_a_hidden_metatable_and_its_tables_have_none', async () => {
  server.writeFiles({
    'Scripts/Meta.lua': `local function look(self) self.seen[#self.seen + 1] = tostring(getmetatable(self)) .. " " .. tostring(getmetatable(self.seen)) end
      return {values = {seen = {}}, start = look, update = look}`,
  });
  const game = await server.play([thing('Meta', [0, 0], {Script: {file: 'Meta'}})]);
  await game.step(2);
  assert.deepEqual(await game.read('Meta', 'Script.values.seen'), ['false nil', 'false nil', 'false nil']);
});

test('a_self_that_was_asked_for_an_absent_key_still_finds_its_methods_and_new_tables', async () => {
  const Script = script(`S.values = {list = {1}, seen = {}}
    function S.sum(self) return self.list[1] + (self.list[2] or 0) + (self.extra and self.extra.n or 0) end
    function S.update(self)
      self.seen[#self.seen + 1] = self:sum()
      self.list = {self.list[1] + 1, #self.seen == 2 and 10 or nil}
      self.extra = #self.seen == 3 and {n = 100} or nil
    end`);
  const game = await server.play([thing('A', [0, 0], {Script})]);
  await game.step(5);
  assert.deepEqual(await game.read('A', 'Script.values.seen'), [1, 2, 13, 104, 5]);
});
