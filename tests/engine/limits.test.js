// Limits as a whole: a frame's budget of work, a game's budget of memory, and the server's own room.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';

import {Game, makeProject, program, root, shareServer, startServer} from '../support/harness.js';

const times = (count, make) => Array.from({length: count}, (_, i) => make(i));
const script = (name, file, values) => ({name, components: [{type: 'Script', file, values}]});
const prefab = (name, ...components) => ({format: 1, entity: {name, components}});
const update = (body) => `return {values = {n = 0}, update = function(self) ${body} end}`;
const warnings = (game, filter) => game.events({type: 'warning', ...filter});
const count = (game, entity) => game.read(entity, 'Script.Value:n');

// A big `values` makes a few copies as heavy as a great many.
const ballast = {type: 'Script', values: {ballast: 'x'.repeat(60000)}};

// A print is dear in steps and cheap in time, so it uses up a budget quickly.
const files = {
  'Scripts/Count.lua': update('self.n = self.n + 1'),
  'Scripts/Spin.lua': update('while not self.calm do print() end self.n = self.n + 1'),
  'Scripts/Busy.lua': update('for _ = 1, 2500 do print() end self.n = self.n + 1'),
  'Scripts/Hoard.lua': update('self.n = self.n + 1 Game.SetVariable("v" .. self.n, ("x"):rep(2e3):rep(2e3))'),
  'Scripts/Chatter.lua': update('self.n = self.n + 1 Game.SetVariable("v", ("x"):rep(2e3):rep(2e3) .. self.n)'),
  'Scripts/Noise.lua': update('for _ = 1, 75000 do Game.Do(self.entity, "Show") end'),
  'Scripts/Done.lua': update('Game.Send("Done")'),
  'Prefabs/Slime.prefab.json': prefab('Slime', {type: 'Spawner', prefab: 'Slime', interval: 0}, ballast),
  'Prefabs/Coin.prefab.json': prefab('Coin', {type: 'Health'}),
  'Slimes.scene.json': {
    format: 1,
    entities: [{prefab: 'Slime'}, {name: 'Mint', components: [{type: 'Spawner', prefab: 'Coin', interval: 0}]}, script('Clock', 'Count')],
  },
};
const server = shareServer({files});

const isSanitized = fs.readFileSync(program).includes('__sanitizer_');
const needsPlainBuild = {skip: isSanitized && 'a sanitizer needs more address space than the limit'};

function startLimitedServer(context, megabytes, folder = makeProject(files)) {
  const limited = path.join(makeProject({run: `#!/bin/sh\nulimit -v ${megabytes * 1000}\nexec "${program}" "$@"\n`}), 'run');
  fs.chmodSync(limited, 0o755);
  return startServer({folder, program: limited}, context);
}

test('a_request_that_there_is_no_memory_to_parse_is_refused', needsPlainBuild, async (context) => {
  const limited = await startLimitedServer(context, 300);
  const ops = Array(1_000_000).fill({});
  const {code, message} = await limited.fails('scene_edit', {scene: 'Main', ops});
  assert.equal(code, 'limit');
  assert.match(message, /too little left to read this request/);
  assert.ok(await limited.call('help'));
});

test('a_png_gets_no_memory_for_more_bytes_than_it_has', needsPlainBuild, async (context) => {
  const limited = await startLimitedServer(context, 300);
  const base64 = fs.readFileSync(path.join(root, 'tests/fuzz/inputs/bitmap/chunk-past-the-end.png'), 'base64');
  const {message} = await limited.fails('asset_write', {path: 'Assets/liar.png', base64});
  assert.match(message, /damaged or cut short/);
});

test('the_file_that_uses_up_a_frame_is_stopped_and_the_others_go_on', async () => {
  const game = await server.play([...times(100, (i) => script(`B${i}`, 'Busy')), script('Clock', 'Count')]);
  await game.step(3);
  const all = await warnings(game);
  assert.deepEqual(new Set(all.map(({name}) => name)), new Set(['script_budget']));
  assert.equal(all.length, 100);
  assert.match(all[0].message, /^Scripts\/Busy.lua:1: the frame passed its budget of work/);
  assert.deepEqual([await count(game, 'B0'), await count(game, 'B99'), await count(game, 'Clock')], [1, 0, 3]);

  const fork = new Game(server, await game.call('game_rewind', {frame: 1, fork: true}));
  await fork.step(2);
  assert.equal(await fork.read('hash'), await game.read('hash'));
});

test('a_cheap_call_of_the_culprits_file_is_not_stopped', async () => {
  const game = await server.play([...times(100, (i) => script(`S${i}`, 'Spin')), script('Calm', 'Spin', {calm: true})]);
  await game.step(2);
  assert.equal((await warnings(game, {to: 1})).length, 100);
  assert.equal(await count(game, 'Calm'), 2);
});

test('scripts_that_a_frame_has_no_work_left_for_run_in_the_next', async () => {
  server.writeFiles(Object.fromEntries(times(40, (i) => [`Scripts/Spin${i}.lua`, files['Scripts/Spin.lua']])));
  const game = await server.play([...times(40, (i) => script(`S${i}`, `Spin${i}`)), script('Clock', 'Count')]);
  await game.step(3);
  assert.deepEqual((await warnings(game, {name: 'frame_budget'})).map(({frame}) => frame), [1]);
  assert.equal(await count(game, 'Clock'), 2);
});

test('a_script_is_not_stopped_for_the_spawns_and_messages_of_another', async () => {
  server.writeFiles({
    'Scripts/Swarm.lua': update('while true do Game.Spawn("Coin") end'),
    'Scripts/Shout.lua': update('for _ = 1, 60000 do Game.Send("Hey") end'),
    'Scripts/Modest.lua': update('Game.Spawn("Coin") Game.Send("Hi") self.n = self.n + 1'),
  });
  const game = await server.play([script('Swarm', 'Swarm'), script('A', 'Shout'), script('B', 'Shout'), script('Modest', 'Modest')]);
  await game.step(2);
  assert.deepEqual((await warnings(game)).map(({entity}) => entity.name), ['Swarm', 'B']);
  assert.equal(await count(game, 'Modest'), 2);
  await game.stop();
});

test('step_scripts_share_the_frames_budget', async () => {
  const entities = times(1100, (i) => ({name: `E${i}`, components: [{type: 'ScriptSlots', onTick: 'Loop'}]}));
  const game = await server.play({entities, scripts: {Loop: [{action: 'RUN_SCRIPT', script: 'Loop'}]}});
  await game.step(1);
  const stopped = await warnings(game, {name: 'script_budget'});
  assert.equal(stopped.length, 100);
  assert.match(stopped[0].message, /the most went to "Loop"/);
});

test('lua_readings_share_one_budget', async () => {
  const game = await server.play([]);
  const readings = times(200, () => ({lua: '#("x"):rep(4e3):rep(2e3)'}));
  assert.equal((await game.fails('game_read', {readings})).code, 'limit');
  assert.deepEqual((await game.call('game_read', {readings: readings.slice(0, 1)})).values, [8e6]);
});

test('a_script_that_fills_the_game_is_stopped', async () => {
  const game = await server.play([script('Miser', 'Hoard'), script('Clock', 'Count')]);
  await game.step(60);
  const [warning, ...others] = await warnings(game);
  assert.match(warning.message, /budget of memory.*the most went to "Hoard".*"Miser" is stopped/);
  assert.deepEqual([others, await count(game, 'Miser'), await count(game, 'Clock')], [[], 51, 60]);
  await game.stop();
});

test('scene_check_finds_a_prefab_that_spawns_itself', async () => {
  const {problems} = await server.call('scene_check', {scene: 'Slimes'});
  assert.deepEqual(problems.map(({code, file}) => [code, file]), [['spawns_itself', 'Prefabs/Slime.prefab.json']]);
});

test('a_prefab_that_spawns_itself_is_stopped_within_1500_mb', needsPlainBuild, async (context) => {
  const limited = await startLimitedServer(context, 1500);
  await limited.call('entity_create', {scene: 'Slimes', name: 'Unsaved'});
  const game = await limited.play('Slimes');
  assert.equal((await game.step(30)).stopped, 'frames');
  const [warning, ...others] = await warnings(game);
  assert.match(warning.message, /the most went to "Slime"/);
  assert.deepEqual([warning.name, others], ['spawn_failed', []]);
  assert.deepEqual([await game.read('Mint', 'Spawner.spawned'), await count(game, 'Clock')], [30, 30]);

  for (let i = 0; i < 2; i++) await game.call('game_rewind', {frame: 29, fork: true});
  const report = await limited.call('playtest', {scene: 'Slimes', games: 2, threads: 2, maxSeconds: 0.5, until: [{field: 'frame', value: 1e6}]});
  assert.deepEqual(report.warnings.map(({code, games, count}) => [code, games, count]), [['spawn_failed', 2, 2 * warning.count]]);

  const hash = await game.read('hash');
  await limited.kill();
  const again = await startLimitedServer(context, 1500, limited.folder);
  assert.equal(await new Game(again, game.started).read('hash'), hash);
  assert.equal((await again.call('entity_get', {scene: 'Slimes', entity: 'Unsaved'})).entity.name, 'Unsaved');
});

test('endless_new_texts_are_freed_in_a_run_and_end_a_playtest_with_limit', needsPlainBuild, async (context) => {
  const limited = await startLimitedServer(context, 500);
  const game = await limited.play([script('Gossip', 'Chatter')]);
  const reply = await game.step(150);
  assert.deepEqual([reply.stopped, reply.frame], ['frames', 150]);
  await game.call('game_rewind', {frame: 70});
  const tail = {lua: 'Game.Variable("v"):sub(-3)'};
  assert.deepEqual((await game.call('game_read', {readings: [tail]})).values, ['x70']);
  const playtest = {scene: game.scene, games: 1, until: [{field: 'frame', value: 1e6}]};
  assert.equal((await limited.fails('playtest', playtest)).code, 'limit');
});

test('equal_warnings_are_counted', async () => {
  const game = await server.play(times(2, () => ({name: 'Empty', components: [{type: 'Spawner', interval: 0}]})));
  const counts = (events) => events.map(({frame, lastFrame, count}) => [frame, lastFrame, count]);
  const reply = await game.step(10000);
  assert.deepEqual([counts(reply.events), reply.eventCount, reply.warningCount], [[[1, 10000, 20000]], 1, 20000]);
  assert.deepEqual(counts(await warnings(game)), [[1, 10000, 20000]]);
  assert.deepEqual(counts(await warnings(game, {from: 11, to: 15})), [[11, 15, 10]]);
  await game.call('game_rewind', {frame: 4});
  await game.step(2);
  assert.deepEqual(counts(await warnings(game)), [[1, 6, 12]]);
});

test('a_flood_of_events_hides_no_warning_and_no_awaited_message', async () => {
  const empty = {name: 'Empty', components: [{type: 'Spawner'}]};
  const game = await server.play([empty, ...times(6, (i) => script(`N${i}`, 'Noise')), script('Last', 'Done')]);
  const reply = await game.step({until: [{message: 'Done'}]});
  assert.deepEqual([reply.frame, reply.stopped], [1, 'until']);
  assert.deepEqual((await warnings(game)).map(({name, count}) => [name, count]), [['too_many_events', 50000], ['no_prefab', undefined]]);
  await game.stop();

  const noisy = await server.play([empty, script('N', 'Noise')]);
  assert.deepEqual((await noisy.step(2)).earlierWarnings.map(({name}) => name), ['no_prefab']);
  await noisy.stop();
});

test('copies_that_double_past_the_limit_are_refused_before_any_is_made', async () => {
  const scene = server.makeScene([{id: 1, name: 'Seed'}]);
  const ops = times(30, () => ({op: 'entity_create', copyOf: '#1', parent: '#1'}));
  const {code, op, message} = await server.fails('scene_edit', {scene, ops});
  assert.deepEqual([code, op], ['limit', 20]);
  assert.match(message, /would make it 2097152/);
});

test('a_step_past_the_last_frame_is_refused', async () => {
  const game = await server.play([]);
  await game.step(1);
  for (const args of [{frames: 3e9}, {frames: 2e9}, {seconds: 4e7}, {seconds: 1e308}])
    assert.equal((await game.fails('game_step', args)).code, 'limit');
  assert.equal(await game.read('frame'), 1);
});

test('numbers_that_overflow_together_stop_at_the_largest', async () => {
  const inner = {name: 'Inner', position: [1e200, -1e200]};
  const game = await server.play([
    {scale: [1e200, 1e200], children: [{scale: [1e200, 1e200], children: [inner]}]},
  ]);
  assert.deepEqual(await game.read('Inner', 'worldPosition'), [Number.MAX_VALUE, -Number.MAX_VALUE]);
});
