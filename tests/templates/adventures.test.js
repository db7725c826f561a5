// The templates Rogue and Artillery, and the presets Player and Enemy, played as an agent would.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {test} from 'node:test';
import {hold, perform, press, walk} from '../components/movement/fixtures.js';
import {root, shareServer} from '../support/harness.js';

const server = shareServer();
const endings = [{message: 'EnemyDefeated'}, {message: 'PlayerDefeated'}];
const panelsOf = (game) => Promise.all(['Victory', 'Defeat'].map((name) => game.read(name, 'Panel.open')));

async function start(template, scene) {
  await server.call('scene_create', {scene, template});
  return server.play(scene);
}

for (const template of ['Rogue', 'Artillery']) {
  test(`${template}_is_canonical_and_sound`, async () => {
    const game = await start(template, template);
    const file = `${template}.scene.json`;
    assert.equal(server.readFile(file), fs.readFileSync(`${root}/scenes/${file}`, 'utf8'));
    assert.deepEqual((await server.call('scene_check', {scene: template})).problems, []);
    await game.step({acts: [press('Fire')], seconds: 8});
    assert.deepEqual(await game.events({type: 'warning'}), []);
  });

  test(`${template}_is_lost_by_random_moves`, async () => {
    const scene = `${template}ByMoves`;
    await server.call('scene_create', {scene, template});
    const {outcomes, unfinished} = await server.call('playtest', {scene, games: 2, until: endings, maxSeconds: 3000});
    assert.deepEqual([outcomes.map(({games}) => games), unfinished], [[0, 2], 0]);
  });
}

test('rogue_is_won_with_the_key_and_the_potions', async () => {
  const game = await start('Rogue', 'Won');
  for (const name of ['Old Rat', 'Key', 'Skeleton', 'Rat', 'Bat', 'Potion', 'Last Potion', 'Warden']) {
    for (let tries = 0; tries < 20 && (await game.read(name, 'exists')); tries++) {
      await perform(game, walk(name));
      if (await game.read(name, 'exists')) await perform(game, press('Fire'));
    }
  }
  assert.deepEqual(await panelsOf(game), [true, false]);
});

test('artillery_is_won_by_good_aim', async () => {
  const game = await start('Artillery', 'Aimed');
  for (const [key, frames] of [['Up', 19], ['Down', 12], ['Down', 0]]) {
    const aim = frames ? [press(key, frames)] : [];
    await game.step({acts: [...aim, press('Fire', 1, {at: frames})], until: [...endings, {message: 'PlayerTurn'}]});
  }
  assert.deepEqual(await panelsOf(game), [true, false]);
});

test('presets_fight_as_they_come', async () => {
  const scene = server.makeScene();
  await server.call('entity_create', {scene, preset: 'Player'});
  await server.call('entity_create', {scene, preset: 'Enemy', position: [4, 0]});
  const game = await server.play(scene);
  await game.step({acts: [hold('Fire')], seconds: 3});
  assert.deepEqual([await game.read('Enemy', 'exists'), await game.read('Player', 'Health.current')], [false, 1]);
});

test('rogues_life_bar_goes_with_its_hero', async () => {
  const game = await start('Rogue', 'Lost');
  await game.step({acts: [{type: 'do', entity: 'Hero', action: 'Kill'}], seconds: 1});
  const {items} = await server.resource(`diorama://draw/run/${game.run}`);
  assert.deepEqual(await panelsOf(game), [false, true]);
  assert.deepEqual(items.filter(({text}) => text?.includes('/')), []);
});
