// The template Arcade, played with a person's acts.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {test} from 'node:test';
import {root, shareServer} from '../support/harness.js';

const server = shareServer();
const inScene = (scene) => [{field: 'scene', value: scene}];
const walk = (position) => ({type: 'walk', position, after: 'idle'});
const DOORWAY = [4.5, -1.3];

async function enterMinigame(scene, seed) {
  const game = await server.play(scene, {seed});
  await game.step({acts: [walk([-2, -0.5]), {type: 'press', action: 'Interact', after: 'idle'}], until: inScene(`${scene}/Catch`)});
  return game;
}

/** Steers under the lowest star until the minigame is over. */
async function catchStars(game) {
  const gap = {lua: `(function()
    local rules, basket = Game.Find('Rules'), Game.Find('Basket')
    for _, thing in ipairs(rules.Script.values.falling) do
      local at = thing.entity.position
      if not thing.isBomb and at.y < 3.1 then return at.x - basket.position.x end
    end
  end)()`};
  while ((await game.read('scene')) !== game.scene) {
    const [units] = (await game.call('game_read', {readings: [gap]})).values;
    const frames = Math.round(Math.abs(units) / 0.15);
    await game.step(frames ? {acts: [{type: 'press', action: units < 0 ? 'Left' : 'Right', frames}]} : {frames: 6, until: inScene(game.scene)});
  }
}

test('arcade_brings_its_scenes_and_script_and_is_canonical_and_sound', async () => {
  await server.call('scene_create', {scene: 'Arcade', template: 'Arcade'});
  for (const file of ['Arcade.scene.json', 'Arcade/Catch.scene.json', 'Arcade/Prizes.scene.json', 'Scripts/Catch.lua', 'Prefabs/Arcade/Bomb.prefab.json']) {
    assert.equal(server.readFile(file), fs.readFileSync(`${root}/scenes/${file}`, 'utf8'));
  }
  for (const scene of ['Arcade', 'Arcade/Catch', 'Arcade/Prizes']) assert.deepEqual((await server.call('scene_check', {scene})).problems, []);
});

test('the_door_stays_shut_after_a_loss', async () => {
  await server.call('scene_create', {scene: 'Lost', template: 'Arcade'});
  const game = await enterMinigame('Lost', 1);
  await game.step({acts: [{type: 'press', action: 'Left', frames: 99}], until: [{message: 'Minigame Lost'}]});
  await game.step({acts: [walk(DOORWAY)], seconds: 5});
  assert.deepEqual([await game.read('scene'), await game.read('Prize Door', 'locked')], ['Lost', true]);
});

test('a_win_opens_the_door_to_the_trophy_and_it_stays_open', async () => {
  await server.call('scene_create', {scene: 'Won', template: 'Arcade'});
  const game = await enterMinigame('Won', 1);
  await catchStars(game);
  await game.step({acts: [walk(DOORWAY)], until: inScene('Won/Prizes')});
  assert.equal((await game.step({acts: [{type: 'press', action: 'Up', frames: 60, after: 'idle'}], until: [{message: 'Victory'}]})).stopped, 'until');
  await game.step({acts: [walk([0, 4.1])], until: inScene('Won')});
  assert.deepEqual([await game.read('Cabinet', 'Best'), await game.read('Prize Door', 'Sprite.frame')], [8, 1]);
  assert.deepEqual(await game.events({type: 'warning'}), []);
});
