// Trying a change with game_start's toFrame, and narrowing game_diff.
import assert from 'node:assert/strict';
import test from 'node:test';
import {isBrief, shareServer, startServer} from '../support/harness.js';

const count = (limit) => `local Count = { values = { n = 0, name = "same", board = {0, 0, 0, 0, 0, 0}, deep = { a = 1, b = { 1, 2 } } }, actions = {} }
  function Count.update(self) if Game.Frame() == ${limit} then self.n = 1; Game.Send("Now") end end
  function Count.actions.Change(self) self.board[3] = 9; self.deep.b[1] = 5; self.fresh = true; self.name = self.name end
  return Count`;
const files = {'Scripts/Count.lua': count(1000)};
const server = shareServer({files});
const scene = [
  {name: 'Hero', components: [{type: 'Player', speed: 6}, {type: 'Health'}]},
  {name: 'Rules', components: [{type: 'Script', file: 'Count'}]},
  {name: 'Bomb', components: [{type: 'Lifetime', seconds: 0.1}]},
];
const acts = [{type: 'hold', action: 'Right'}, {type: 'do', entity: 'Hero', action: 'Damage', with: 1, at: 10}, {type: 'do', entity: 'Rules', action: 'Change', at: 20}];

async function played(client = server) {
  const game = await client.play(scene);
  await game.step({frames: 60, acts});
  return game;
}

test('to_frame_plays_the_old_acts_and_finds_no_difference_where_there_is_none', async () => {
  const old = await played();
  const {run, frame, lastFrame, firstDifference, events} = await server.call('game_start', {replay: old.run, toFrame: 15});
  assert.deepEqual([frame, lastFrame, firstDifference, events.at(-1).name], [15, 60, null, 'Damage']);
  assert.deepEqual((await server.call('game_step', {run, watch: ['hash']})).values, [await old.read('hash')]);
});

test('first_difference_is_the_frame_at_which_an_edit_tells', async (t) => {
  const own = await startServer({files}, t);
  const old = await played(own);
  await own.call('asset_write', {path: 'Scripts/Count.lua', text: count(40)});
  for (const toFrame of [60, 5, undefined]) {
    const reply = await own.call('game_start', {replay: old.run, toFrame});
    assert.deepEqual([reply.frame, reply.firstDifference, reply.firstDifferentEvent], [toFrame ?? 0, 40, 40]);
  }
  await own.stop();
  const next = await startServer({folder: own.folder}, t);
  assert.match((await next.call('game_start', {replay: old.run})).notCompared, /game_diff/);
  assert.equal((await next.call('game_start', {replay: old.run, toFrame: 50})).firstDifference, 40);
  assert.equal((await next.call('game_read', {run: 'r2', readings: ['frame']})).values[0], 60);
});

test('an_act_that_no_longer_fits_is_in_the_reply_of_the_replay', async () => {
  const old = await played();
  await server.call('entity_delete', {scene: old.scene, entity: 'Rules'});
  const {firstDifference, events} = await server.call('game_start', {replay: old.run, toFrame: 60, brief: true});
  assert.deepEqual([firstDifference, events.map(({frame, type}) => [frame, type])], [0, [[21, 'refused']]]);
});

test('to_frame_needs_a_replay_that_is_that_long', async () => {
  const old = await played();
  assert.match((await server.fails('game_start', {replay: old.run, toFrame: 61})).message, /ends at frame 60/);
  assert.match((await server.fails('game_start', {scene: old.scene, toFrame: 1})).message, /goes with a run to `replay`/);
  await old.call('test_save', {name: 'walk', expect: [{field: 'frame', value: 60}]});
  assert.equal((await server.call('game_start', {test: 'walk', toFrame: 30})).frame, 30);
});

test('a_replay_that_runs_out_of_time_says_how_far_it_came', async (t) => {
  const first = await startServer({files}, t);
  const old = await first.play(scene);
  const toFrame = isBrief ? 3000 : 30_000;
  await old.step(toFrame);
  await first.stop();
  const hasty = await startServer({folder: first.folder, env: {DIORAMA_STEP_SECONDS: '0.0001'}}, t);
  await hasty.call('component_set', {scene: old.scene, entity: 'Hero', component: 'Player', values: {speed: 1}});
  const {stopped, frame, comparedTo} = await hasty.call('game_start', {replay: old.run, toFrame});
  assert.deepEqual([stopped, frame < toFrame, comparedTo < toFrame], ['budget', true, true]);
});

test('diff_keeps_to_an_entity_and_a_field', async () => {
  const game = await played();
  const diff = async (args) => (await game.call('game_diff', args)).changes.map(({entity, field, to}) => [entity?.name, field, typeof to === 'number' ? Math.round(to) : to]);
  assert.deepEqual(await diff({entity: 'Bomb'}), [['Bomb', 'exists', false]]);
  for (const field of ['Health.current', 'current', 'health']) assert.deepEqual(await diff({field}), [['Hero', 'Health.current', 2]]);
  assert.deepEqual(await diff({entity: 'Hero', field: 'position.x'}), [['Hero', 'position.x', 6]]);
  assert.deepEqual(await diff({field: 'Script.values.board.2'}), [['Rules', 'Script.values.board.2', 9]]);
  for (const field of ['position.y', 'Health.max', 'flags', 'Trigger']) assert.deepEqual(await diff({field}), []);
  for (const [args, message] of [[{entity: 'Hreo'}, /"Hero"/], [{field: 'curent'}, /"curent"/], [{entity: 'Hero', field: 'Health.curent'}, /"current"/], [{entity: 'Rules', field: 'Script.values.bord'}, /board/]])
    assert.match((await game.fails('game_diff', args)).message, message);
});

test('diff_shows_only_the_parts_of_values_that_changed', async () => {
  const [{field, from, to}] = (await (await played()).call('game_diff', {entity: 'Rules'})).changes;
  assert.deepEqual([field, from, to], ['Script.values', {board: {2: 0}, deep: {b: [1, 2]}}, {board: {2: 9}, deep: {b: [5, 2]}, fresh: true}]);
});
