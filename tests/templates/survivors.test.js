// The template Survivors, played at a low frame rate so that a whole night is quick.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {test} from 'node:test';
import {press} from '../components/movement/fixtures.js';
import {isBrief, root, shareServer} from '../support/harness.js';

const server = shareServer();
const panels = async (game) => [await game.read('Victory', 'Panel.open'), await game.read('Defeat', 'Panel.open')];

async function playNight(scene, acts) {
  await server.call('scene_create', {scene, template: 'Survivors'});
  const game = await server.play(scene, {seed: 1, fps: 10});
  await game.step({acts, until: [{message: 'Dawn'}, {message: 'Died'}], seconds: 46});
  assert.deepEqual(await game.events({type: 'warning'}), []);
  return game;
}

test('survivors_is_canonical_and_sound', async () => {
  await server.call('scene_create', {scene: 'Survivors', template: 'Survivors'});
  for (const file of ['Survivors.scene.json', 'Scripts/Survivors.lua', 'Prefabs/Survivors/Gem.prefab.json']) {
    assert.equal(server.readFile(file), fs.readFileSync(`${root}/scenes/${file}`, 'utf8'));
  }
  assert.deepEqual((await server.call('scene_check', {scene: 'Survivors'})).problems, []);
});

test('hero_who_stands_still_is_overrun_by_hundreds', {skip: isBrief}, async () => {
  const game = await playNight('Still', []);
  assert.deepEqual(await panels(game), [false, true]);
  const {values} = await game.call('game_read', {readings: [{lua: '#Game.FindAll("Bat*")'}]});
  assert.ok(values[0] >= 200, `${values[0]} bats`);
});

test('hero_who_runs_rings_round_the_swarm_sees_the_dawn', {skip: isBrief}, async () => {
  const lap = [press('Down', 27), press('Left', 43), press('Up', 27), press('Right', 43)];
  let at = 150;
  const acts = [press('Up', 13), press('Right', 22), ...lap, ...lap].map((act) => ({...act, at: (at += act.frames) - act.frames}));
  assert.deepEqual(await panels(await playNight('Rings', acts)), [true, false]);
});
