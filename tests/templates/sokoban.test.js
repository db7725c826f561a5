// The template Sokoban, played as an agent would. Its recorded test solves all five levels.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {test} from 'node:test';
import {click, perform, press} from '../components/movement/fixtures.js';
import {root, shareServer} from '../support/harness.js';

const server = shareServer();
const later = ['Level2', 'Level3', 'Level4', 'Level5', 'Ending'];
const keys = {L: 'Left', R: 'Right', U: 'Up', D: 'Down'};
const go = (game, way) => perform(game, ...[...way].map((letter) => press(keys[letter])));

async function start(scene) {
  await server.call('scene_create', {scene, template: 'Sokoban'});
  const game = await server.play(scene);
  await game.step(1);
  return game;
}

test('sokoban_is_canonical_and_sound', async () => {
  await start('Sokoban');
  for (const scene of ['Sokoban', ...later.map((name) => `Sokoban/${name}`)]) {
    const file = `${scene}.scene.json`;
    assert.equal(server.readFile(file), fs.readFileSync(`${root}/scenes/${file}`, 'utf8'));
    assert.deepEqual((await server.call('scene_check', {scene})).problems, []);
  }
});

test('a_solved_level_leads_to_the_next_of_its_own_copy', async () => {
  const game = await start('Crates');
  await go(game, 'DRURRL');
  assert.deepEqual([await game.read('Crates', 'Counter.value'), await game.read('Cheer', 'Panel.open')], [1, false]);
  await go(game, 'D');
  assert.equal(await game.read('Cheer', 'Panel.open'), true);
  await game.step({seconds: 2});
  assert.equal(await game.read('scene'), 'Crates/Level2');
  assert.deepEqual(await game.events({type: 'warning'}), []);
});

test('a_crate_counts_while_it_is_on_a_goal_and_the_keeper_never', async () => {
  const game = await start('Goals');
  const stored = [];
  for (const way of ['DDRR', 'LLURURD', 'LDR']) {
    await go(game, way);
    stored.push(await game.read('Crates', 'Counter.value'));
  }
  assert.deepEqual(stored, [0, 1, 0]);
});

test('a_key_and_a_button_restart_the_level', async () => {
  const game = await start('Again');
  for (const restart of [press('Interact'), click('Restart')]) {
    await go(game, 'RR');
    assert.deepEqual(await game.read('Keeper', 'cell'), [6, 3]);
    await perform(game, restart);
    assert.deepEqual(await game.read('Keeper', 'cell'), [4, 3]);
  }
});
