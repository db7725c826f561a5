// The template Slingshot, played with the pointer. Its recorded test wins it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {test} from 'node:test';
import {assertNear} from '../components/movement/fixtures.js';
import {root, shareServer} from '../support/harness.js';

const server = shareServer();
const sling = [-9, 2.4];
const point = (at, position, down) => ({at, type: 'point', position, down});
const drag = (from, to) => [point(0, from, true), point(1, to), point(2, to, false)];

async function start(scene) {
  await server.call('scene_create', {scene, template: 'Slingshot'});
  return server.play(scene);
}

test('slingshot_is_canonical_and_its_towers_stand_until_they_are_hit', async () => {
  const game = await start('Slingshot');
  assert.equal(server.readFile('Slingshot.scene.json'), fs.readFileSync(`${root}/scenes/Slingshot.scene.json`, 'utf8'));
  assert.deepEqual((await server.call('scene_check', {scene: 'Slingshot'})).problems, []);
  await game.step(90);
  assert.deepEqual([await game.read('Roof', 'RigidBody.isAsleep'), await game.events({type: 'message'})], [true, []]);
  await game.step({frames: 200, acts: drag(sling, [-11.4, 3])});
  assert.ok((await game.read('Roof', 'position.y')) > 2);
  assert.deepEqual(await game.events({type: 'warning'}), []);
});

test('a_stone_flies_against_the_pull_and_only_a_drag_from_the_sling_counts', async () => {
  const game = await start('Pull');
  for (const acts of [drag([0, 0], [-11, 3]), drag(sling, [-9.1, 2.5])]) await game.step({frames: 3, acts});
  assert.equal(await game.read('Sling', 'Script.values.stones'), 4);
  await game.step({frames: 3, acts: drag(sling, [-13, 5.4])});
  assertNear(await game.read('Stone', 'RigidBody.velocity'), [20, -15 + 20 / 60]);
});

test('four_misses_lose', async () => {
  const game = await start('Misses');
  for (let shot = 0; shot < 4; shot++) await game.step({frames: 70, acts: drag(sling, [-7, 3])});
  assert.equal(await game.read('Lost', 'Panel.open'), false);
  await game.step(300);
  assert.deepEqual([await game.read('Lost', 'Panel.open'), await game.read('Stones', 'Text.shown')], [true, 'Stones: 0']);
});
