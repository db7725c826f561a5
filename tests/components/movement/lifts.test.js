// Patrols that carry and push, and chasers that keep apart.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {assertNear, testAtEachRate, thing} from './fixtures.js';
import {shareServer} from '../../support/harness.js';

const server = shareServer();
const crate = (name, position) => thing(name, position, {Body: {}, Collider: {}});
const wall = (position, size) => thing('Wall', position, {Collider: {size}});
const lift = (position, patrol, collider = {}) => thing('Lift', position, {Patrol: patrol, Collider: {size: [3, 1], ...collider}});
const positions = (game, ...names) => Promise.all(names.map((name) => game.read(name, 'position')));

for (const pushes of [false, true]) {
  testAtEachRate(`lift_that_${pushes ? 'pushes' : 'does_not_push'}_holds_a_stack_under_a_roof_and_goes_on_when_that_goes`, async (fps) => {
    const game = await server.play([
      wall([0, -4], [9, 1]),
      lift([0, 1], {points: [[0, -8]], mode: 'Once', pushes, running: false}),
      crate('Low', [0, 0]),
      crate('High', [0, -1]),
    ], {fps});
    await game.step(1);
    await game.step({acts: [{type: 'do', entity: 'Lift', action: 'Start'}], seconds: 3});
    assertNear(await positions(game, 'Lift', 'Low', 'High'), [[0, -1], [0, -2], [0, -3]]);
    await game.step({acts: [{type: 'do', entity: 'Wall', action: 'Hide'}], seconds: 4});
    assertNear(await positions(game, 'Lift', 'Low', 'High'), [[0, -7], [0, -8], [0, -9]]);
  });
}

test('lift_turns_back_where_its_rider_meets_the_roof', async () => {
  const game = await server.play([wall([0, -3], [9, 1]), lift([0, 1], {points: [[0, 0], [0, 1], [0, -8]]}), crate('Rider', [0, 0])]);
  await game.step(30 + 90 + 1 + 30);
  assertNear(await positions(game, 'Lift', 'Rider'), [[0, 0], [0, -1]]);
});

test('lift_that_outruns_its_riders_height_in_a_frame_keeps_it', async () => {
  const game = await server.play([lift([0, 1], {points: [[0, -40]], speed: 20, running: false}), crate('Rider', [0, 0])], {fps: 5});
  await game.step(1);
  await game.step({acts: [{type: 'do', entity: 'Lift', action: 'Start'}], seconds: 1});
  assertNear(await positions(game, 'Lift', 'Rider'), [[0, -19], [0, -20]]);
});

testAtEachRate('one_way_lift_picks_up_what_it_comes_up_under', async (fps) => {
  const game = await server.play([wall([0, 1], [1, 1]), lift([2, 4], {points: [[0, -7]], mode: 'Once'}, {oneWay: true}), crate('Rider', [0.8, 0])], {fps});
  await game.step({seconds: 4});
  assertNear(await positions(game, 'Lift', 'Rider'), [[2, -3], [0.8, -4]]);
});

testAtEachRate('pusher_moves_a_row_up_to_a_wall_and_no_further', async (fps) => {
  const row = (pushes) => server.play([
    wall([0, 1], [40, 1]),
    wall([7, 0], [1, 1]),
    lift([-3, 0], {points: [[12, 0]], mode: 'Once', pushes}),
    thing('Hero', [0, 0], {Player: {jump: 1}, Body: {}, Collider: {}}),
    crate('Crate', [2, 0]),
  ], {fps});
  const [pushed, passed] = [await row(true), await row(false)];
  for (const game of [pushed, passed]) await game.step({seconds: 6});
  assertNear(await positions(pushed, 'Lift', 'Hero', 'Crate'), [[3, 0], [5, 0], [6, 0]]);
  assertNear(await positions(passed, 'Lift', 'Hero', 'Crate'), [[5, 0], [0, 0], [2, 0]]);
});

test('pusher_that_comes_down_on_a_player_turns_back', async () => {
  const game = await server.play([wall([0, 1], [9, 1]), lift([0, -3], {points: [[0, 3]], pushes: true}), thing('Hero', [0, 0], {Player: {}})]);
  await game.step({seconds: 2});
  assertNear(await positions(game, 'Lift', 'Hero'), [[0, -2], [0, 0.25]]);
});

test('body_on_a_wall_stays_as_a_mover_slides_flush_under_it_whether_it_sleeps_or_not', async () => {
  for (const isWoken of [false, true]) {
    const game = await server.play([lift([5, 1], {points: [[-3, 0]]}), wall([0, 1], [1, 1]), crate('Crate', [0.8, 0])]);
    await game.step(80);
    if (isWoken) await game.call('component_set', {entity: 'Crate', component: 'Body', values: {bounciness: 0.1}});
    await game.step(60);
    assert.deepEqual(await game.read('Crate', 'position'), [0.8, 0]);
  }
});

const chaser = (name, position, spacing) => thing(name, position, {Chase: {target: 'Goal', range: 99, stopDistance: 0, spacing}});

test('chasers_in_line_keep_the_mean_of_their_spacings', async () => {
  const game = await server.play([thing('Goal', [0, 0]), chaser('A', [2, 0], 1), chaser('B', [6, 0], 3), chaser('C', [9, 0], 0)]);
  await game.step({seconds: 4});
  assertNear(await positions(game, 'A', 'B', 'C'), [[0, 0], [2, 0], [0, 0]]);
});

test('swarm_from_one_spot_spreads_out_and_goes_on_to_its_target', async () => {
  const names = Array.from({length: 60}, (_, i) => `Bat${i}`);
  const game = await server.play([thing('Goal', [0, 0]), ...names.map((name) => chaser(name, [9, 0], 1))]);
  await game.step({seconds: 8});
  const places = await positions(game, ...names);
  const gaps = places.flatMap(([x, y], i) => places.slice(0, i).map((other) => Math.hypot(x - other[0], y - other[1])));
  assert.equal(Math.min(...gaps).toFixed(2), '1.00');
  assertNear(Math.min(...places.map((place) => Math.hypot(...place))), 0);
});
