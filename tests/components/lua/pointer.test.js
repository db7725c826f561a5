// Game.Pointer, and the button that the act `point` presses.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {card, hand, held, refusal, take, zone} from '../cards/fixtures.js';
import {shareServer} from '../../support/harness.js';

const server = shareServer({
  files: {
    'Scripts/Watch.lua': `return {update = function(self)
      local p = Game.Pointer()
      self.seen = string.format("%g,%g%s%s%s", p.position.x, p.position.y,
        p.down and " down" or "", p.pressed and " pressed" or "", p.released and " released" or "")
      self.pulls = (self.pulls or 0) + (p.released and 1 or 0)
    end}`,
  },
});
const watcher = {name: 'Watch', components: [{type: 'Script', file: 'Watch'}]};
const point = (position, down) => ({type: 'point', position, down});

async function seenAfter(game, acts) {
  const seen = [];
  for (const act of acts) {
    await (act ? game.act(act) : game.step(1));
    seen.push(await game.read('Watch', 'Script.values.seen'));
  }
  return seen;
}

test('the_button_stays_down_and_its_edges_last_a_frame', async () => {
  const game = await server.play([watcher]);
  const acts = [point([1, 2]), point([1, 2], true), null, point([3, 4], true), point(undefined, false), null];
  assert.deepEqual(await seenAfter(game, acts), ['1,2', '1,2 down pressed', '1,2 down', '3,4 down', '3,4 released', '3,4']);
  await game.call('game_rewind', {frame: 3});
  assert.deepEqual(await seenAfter(game, [null]), ['1,2 down']);
});

test('a_click_presses_unless_the_button_is_down_and_then_lets_go', async () => {
  const game = await server.play([watcher]);
  const click = {type: 'click', position: [1, 1]};
  assert.deepEqual(await seenAfter(game, [click, point([1, 1], true), click]), ['1,1 pressed released', '1,1 down pressed', '1,1 released']);
});

test('a_drag_by_points_is_recorded_and_replayed', async () => {
  const game = await server.play([watcher]);
  await seenAfter(game, [point([0, 0], true), point([2, 0]), point([2, 1], false)]);
  await game.call('test_save', {name: 'pull', expect: [{entity: 'Watch', field: 'Script.values.pulls', value: 1}]});
  assert.deepEqual(JSON.parse(server.readFile('Tests/pull.test.json')).acts.map(({down}) => down), [true, undefined, false]);
  assert.equal((await server.call('test_run', {name: 'pull'})).passed, 1);
});

test('points_drag_what_they_were_pressed_on', async () => {
  const game = await server.play([hand([card('A')]), zone([])]);
  await take(game, point([0, 5], true));
  assert.match(await refusal(game, point([20, 20], false)), /no play zone or pile there/);
  await game.step(30);
  for (const act of [point([0, 5], true), point([0, 3]), point([0, 0], false)]) await take(game, act);
  assert.equal(await held(game, 'Zone'), 'A');
});

test('a_view_says_that_a_script_follows_the_pointer', async () => {
  const game = await server.play([watcher]);
  assert.equal((await server.resource(`diorama://draw/run/${game.run}`)).followsPointer, true);
});
