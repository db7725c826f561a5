// The template Platformer, played as an agent would. Its recorded test reaches both flags.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {test} from 'node:test';
import {click, hold, messages, press} from '../components/movement/fixtures.js';
import {isBrief, root, shareServer} from '../support/harness.js';

const server = shareServer();

async function start(scene, level = '') {
  await server.call('scene_create', {scene, template: 'Platformer'});
  return server.play(scene + level);
}

test('platformer_is_canonical_and_sound', async () => {
  await start('Platformer');
  for (const scene of ['Platformer', 'Platformer/Level2']) {
    const file = `${scene}.scene.json`;
    assert.equal(server.readFile(file), fs.readFileSync(`${root}/scenes/${file}`, 'utf8'));
    assert.deepEqual((await server.call('scene_check', {scene})).problems, []);
  }
});

test('slime_hurts_from_the_side_and_is_squashed_from_above', async () => {
  const game = await start('Slimes');
  await game.step({acts: [hold('Right')], until: [{entity: 'Hero', field: 'Health.current', value: 2}]});
  await game.step({acts: [{type: 'release', action: 'Right'}], frames: 20});
  const [x, y] = await game.read('Slime', 'position');
  await game.call('entity_update', {entity: 'Hero', position: [x, y - 1.2]});
  await game.step(15);
  assert.deepEqual([await game.read('Hero', 'Health.current'), await game.read('Slime', 'exists')], [2, false]);
});

test('coin_counts_once_and_is_heard', async () => {
  const game = await start('Coins');
  await game.step({acts: [press('Right', 42), {...press('Jump', 20), at: 42}], frames: 100});
  assert.equal(await game.read('Coins', 'Counter.value'), 1);
  assert.equal((await game.events({type: 'sound'})).length, 2);
});

test('lava_ends_the_level_and_a_button_starts_it_again', async () => {
  const game = await start('Lava', '/Level2');
  await game.step({acts: [press('Right', 70)], frames: 120});
  assert.deepEqual([await messages(game), await game.read('Defeat', 'Panel.open')], [['Died:Hero'], true]);
  await game.step({acts: [click('Defeat/Play Again')], seconds: 1});
  assert.deepEqual([await game.read('scene'), await game.read('Hero', 'Health.current')], ['Lava/Level2', 3]);
});

test('game_solve_beats_both_levels', {skip: isBrief}, async () => {
  await server.call('scene_create', {scene: 'Solved', template: 'Platformer'});
  for (const scene of ['Solved', 'Solved/Level2']) {
    const {result, run} = await server.call('game_solve', {scene, until: [{message: 'Cleared'}, {message: 'Died'}], budgetSeconds: 600});
    assert.equal(result, 'reached', scene);
    const {values} = await server.call('game_read', {run, readings: [{entity: 'Flag', field: 'Health.isDead'}]});
    assert.deepEqual(values, [true]);
  }
});
