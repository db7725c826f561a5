// Where walks, or moves made only while the game is idle, can miss a way, the solver must not deny it.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../support/harness.js';
import {sent, solve} from './fixtures.js';

const server = shareServer({files: {'project.json': {fps: 10}}});

const thing = (name, position, ...components) => ({name, position, components});
const walls = (...tiles) => ({name: 'Walls', components: [{type: 'Tilemap', tiles}]});
const exit = (position, more) => thing('Exit', position, {type: 'Collider', size: [0.5, 0.5], isTrigger: true, enterMessage: 'Won', ...more});
const hall = walls('#######', '#.....#', '#######');
const stepper = thing('Hero', [1.5, 1.5], {type: 'GridMovement', stepTime: 0.1});
const walker = thing('Hero', [1.5, 1.5], {type: 'Player'}, {type: 'Collider', size: [0.6, 0.6]});
let scripts = 0;

function script(members) {
  server.writeFiles({[`Scripts/Part${++scripts}.lua`]: `return {${members}}`});
  return {type: 'Script', file: `Part${scripts}`};
}

/** An entity that sends Won in the first frame in which a Lua expression is true. */
const judge = (expression, members = '') => thing('Judge', [0, 0], script(`update = function(self) if ${expression} then Game.Send("Won") end end, ${members}`));
const ask = (scene, args) => solve(server, scene, {until: sent('Won'), maxPositions: 300, ...args});
const result = async (scene, args) => (await ask(scene, args)).result;

test('a_player_need_not_wait_for_a_tween', async () => {
  const doom = thing('Doom', [0, 0], {type: 'Timer', seconds: 3, repeat: false, message: 'Lost'});
  const cloud = thing('Cloud', [0, 0], {type: 'Tween', to: [9, 0], seconds: 4});
  const jumper = thing('Hero', [1.5, 1.5], {type: 'Player', jump: 2}, {type: 'Body'}, {type: 'Collider', size: [0.8, 0.9]});
  const until = sent('Won', 'Lost');
  for (const hero of [stepper, jumper]) assert.equal(await result([hall, hero, exit([5.5, 1.5]), doom, cloud], {until}), 'reached');
  assert.equal(await result([hall, stepper, exit([9, 9]), doom, cloud], {until}), 'unreachable');

  const closing = [hall, stepper, exit([5.5, 1.5]), thing('Gate', [3.5, -3.5], {type: 'Collider'}, {type: 'Tween', to: [3.5, 1.5], seconds: 4})];
  assert.equal(await result(closing), 'reached');
  const stuck = await ask(closing, {ask: 'deadEnds'});
  assert.deepEqual([stuck.result, stuck.moves > 0], ['found', true]);
});

test('a_tween_that_is_given_a_message_counts_from_its_beginning', async () => {
  const wheel = thing('Wheel', [0, 0], {type: 'Shape'}, {type: 'Tween', field: 'Shape.size', to: [5, 5], seconds: 3, loop: true}, script(`
    clicked = function(self) self.frames = self.frames or 0; self.entity.Tween.message = "Won" end,
    update = function(self) if self.frames == 3 then Game.Send("Lost") elseif self.frames then self.frames = self.frames + 1 end end`));
  assert.equal(await result([wheel], {until: sent('Won', 'Lost')}), 'reached');
});

test('keys_that_a_script_reads_are_held_and_tried_together', async () => {
  const chord = [judge('Game.Input("Jump") and Game.Input("Left")', 'inputs = {"Jump", "Left"}')];
  assert.deepEqual([await result(chord), await result(chord, {ask: 'deadEnds'})], ['reached', 'none']);
  assert.equal(await result([judge('Game.Input("Jump") and not select(2, Game.Input("Jump"))', 'inputs = {"Jump"}')]), 'reached');
  assert.equal(await result([judge('Game.Input("Jump") and false', 'inputs = {"Jump"}')]), 'unreachable');
});

test('an_input_that_no_move_gives_leaves_the_answer_unknown', async () => {
  for (const expression of ['Game.Input("Jump")', 'Game.Pointer().position.x > 2']) {
    for (const args of [{}, {every: 2}, {ask: 'deadEnds'}]) {
      const reply = await ask([judge(expression)], args);
      assert.deepEqual([reply.result, reply.complete], ['unknown', false]);
      assert.match(reply.why, /`inputs`.*`hooks.moves`/);
    }
  }
  assert.equal(await result([judge('Game.Pointer().down', 'hooks = {moves = function() return {} end}')]), 'unreachable');
});

test('walks_prove_nothing_where_a_script_or_a_rigid_body_feels_the_players_place', async () => {
  const field = walls('#'.repeat(60), ...Array(58).fill(`#${'.'.repeat(58)}#`), '#'.repeat(60));
  const inCorner = ['Game.Find("Hero").position.x > 57', 'Game.Find("Hero").worldPosition.x > 57', '#Game.Within({58, 2}, 1, "Hero") > 0'];
  for (const expression of inCorner) assert.equal(await result([field, walker, judge(expression)], {maxPositions: 20}), 'unknown', expression);
  assert.equal(await result([hall, walker, judge('Game.Find("Hero").position.x > 5')], {ask: 'deadEnds'}), 'none');

  const crate = thing('Crate', [2.5, 1.5], {type: 'Collider', size: [0.8, 0.8]}, {type: 'RigidBody', gravityScale: 0, drag: 5});
  assert.equal(await result([hall, walker, crate, exit([4.5, 1.5], {only: 'Hero'})], {ask: 'deadEnds', maxPositions: 40}), 'unknown');
});
