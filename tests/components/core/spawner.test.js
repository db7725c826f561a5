import assert from 'node:assert/strict';
import {test} from 'node:test';

import {doing, entity, heard} from '../cards/fixtures.js';
import {shareServer} from '../../support/harness.js';

const server = shareServer({
  files: {
    'Prefabs/Rock.prefab.json': {format: 1, entity: {name: 'Rock'}},
    'Prefabs/Spark.prefab.json': {format: 1, entity: {name: 'Spark', components: [{type: 'Lifetime', seconds: 1}]}},
  },
});
const nest = (values) => entity('Nest', [{type: 'Spawner', prefab: 'Rock', ...values}], {position: [3, 4]});
const frames = async (game, type) => (await heard(game, type)).map(([frame]) => frame);

test('it_spawns_after_its_delay_and_at_each_interval_up_to_its_count', async () => {
  const game = await server.play([nest({delay: 0.5, interval: 1, count: 3})]);
  await game.step(400);
  assert.deepEqual(await frames(game, 'spawn'), [30, 90, 150]);
  assert.equal(await game.read('Nest', 'spawned'), 3);
});

test('it_waits_at_max_alive_until_a_lifetime_runs_out', async () => {
  const game = await server.play([nest({prefab: 'Spark', interval: 0.1, maxAlive: 2})]);
  await game.step(70);
  assert.deepEqual(await frames(game, 'destroy'), [61, 67]);
  assert.deepEqual(await frames(game, 'spawn'), [1, 7, 62, 68]);
});

test('one_that_is_not_running_spawns_when_told_beside_itself', async () => {
  const game = await server.play([{name: 'Cave', children: [nest({running: false})]}]);
  await game.step(200);
  await game.act(doing('Nest', 'Spawn'));
  assert.deepEqual(await frames(game, 'spawn'), [201]);
  assert.deepEqual(await game.read('/Cave/Rock', 'position'), [3, 4]);
});

test('copies_are_scattered_within_its_radius', async () => {
  const game = await server.play([nest({interval: 0, radius: 2})]);
  await game.step(20);
  const {entities} = await game.call('entity_find', {name: 'Rock', fields: ['position']});
  const distances = entities.map(({values}) => Object.values(values)[0]).map(([x, y]) => Math.hypot(x - 3, y - 4));
  assert.equal(new Set(distances).size, 20);
  assert.ok(Math.max(...distances) > 1.5 && Math.max(...distances) <= 2);
});

test('a_missing_prefab_fails_the_start', async () => {
  const error = await server.fails('game_start', {scene: server.makeScene([nest({prefab: 'Rok'})])});
  assert.match(error.message, /\/Nest, Spawner.prefab: .*"Rok".*Rock/);
});

test('time_left_takes_the_place_of_the_delay', async () => {
  const game = await server.play([nest({delay: 5, timeLeft: 0.5, interval: 1})]);
  await game.step(105);
  assert.deepEqual([await frames(game, 'spawn'), await game.read('Nest', 'timeLeft')], [[30, 90], 0.75]);
});

test('a_lifetime_ends_after_its_time_left', async () => {
  const game = await server.play([entity('Spark', [{type: 'Lifetime', seconds: 5, timeLeft: 0.5}])]);
  await game.step(15);
  assert.equal(await game.read('Spark', 'timeLeft'), 0.25);
  await game.step(60);
  assert.deepEqual(await frames(game, 'destroy'), [30]);
});
