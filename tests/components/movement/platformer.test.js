// A platformer's controls: acceleration, the kinds of jump, and ladders.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {assertNear, hold, map, moves, press, testAtEachRate, thing} from './fixtures.js';
import {shareServer} from '../../support/harness.js';

const server = shareServer();
const hero = (position, player = {}, body = {}) => thing('Hero', position, {Player: {jump: 2.5, ...player}, Body: body, Collider: {}});
const block = (position, size, more = {}) => thing('Block', position, {Collider: {size, ...more}});
const floor = block([0, 1], [200, 1]);
const release = (action) => ({type: 'release', action});
const position = (game) => game.read('Hero', 'position');
const velocity = (game) => game.read('Hero', 'Body.velocity');

/** The vertical velocity after a jump's first frame. A jump of 2.5 starts at 10 units a second. */
const JUMPED = -10 + 1 / 3;

/** Whether a press of Jump in the next frame starts a jump. */
async function jumps(game) {
  await game.step({acts: [press('Jump')], frames: 1});
  return Math.abs((await velocity(game))[1] - JUMPED) < 1e-6;
}

test('acceleration_gains_and_loses_speed_evenly', async () => {
  const game = await server.play([floor, hero([0, 0], {speed: 6, acceleration: 12})]);
  await game.step({acts: [hold('Right')], frames: 15});
  assertNear(await velocity(game), [3, 0]);
  await game.step(45);
  assertNear(await velocity(game), [6, 0]);
  await game.step({acts: [release('Right')], frames: 20});
  assertNear(await velocity(game), [2, 0]);
  await game.step(10);
  assert.deepEqual(await velocity(game), [0, 0]);
});

test('acceleration_works_seen_from_above_too', async () => {
  const game = await server.play([thing('Hero', [0, 0], {Player: {speed: 6, acceleration: 120}})]);
  await game.step({acts: [press('Down', 4)], frames: 20});
  assertNear(await position(game), [0, (2 + 4 + 6 + 6 + 4 + 2) / 60]);
});

test('air_control_scales_steering_only_in_the_air', async () => {
  const gained = async (player, y) => {
    const game = await server.play([floor, hero([0, y], {speed: 6, ...player})]);
    await game.step({acts: [hold('Right')], frames: 6});
    return (await velocity(game))[0];
  };
  assertNear(await gained({acceleration: 20, airControl: 0.5}, 0), 2);
  assertNear(await gained({acceleration: 20, airControl: 0.5}, -9), 1);
  assertNear(await gained({airControl: 0.5}, -9), 3);
  assertNear(await gained({airControl: 0}, -9), 0);
  assertNear(await gained({airControl: 0}, 0), 6);
});

test('jump_cut_takes_its_part_once_when_jump_is_let_go', async () => {
  const game = await server.play([floor, hero([0, 0], {jumpCut: 0.75})]);
  await game.step({acts: [press('Jump', 6)], frames: 9});
  assertNear(await velocity(game), [0, -8 * 0.25 + 1]);
  await game.step(60);
  await game.step({acts: [hold('Jump')], frames: 30});
  assertNear(await position(game), [0, -2.5]);
});

test('coyote_time_allows_one_late_jump', async () => {
  const late = async (frames, coyoteTime) => {
    const game = await server.play([block([0, 1], [1, 1]), hero([0, 0], {speed: 90, coyoteTime})]);
    await game.step({acts: [press('Right')], frames});
    return [await jumps(game), await jumps(game)];
  };
  assert.deepEqual(await late(6, 0.1), [true, false]);
  assert.deepEqual(await late(7, 0.1), [false, false]);
  assert.deepEqual(await late(1, 0), [false, false]);
});

test('jump_buffer_keeps_an_early_press', async () => {
  const early = async (frames) => {
    const game = await server.play([floor, hero([0, -2.45], {jumpBuffer: 0.1})]); // It lands in frame 30.
    await game.step(30 - frames);
    await game.step({acts: [press('Jump')], frames: frames + 1});
    return (await velocity(game))[1];
  };
  assertNear(await early(6), JUMPED);
  assertNear(await early(7), 0);
});

test('air_jumps_take_a_new_press_and_come_back_on_the_ground', async () => {
  const game = await server.play([floor, hero([0, 0], {airJumps: 1})]);
  await game.step({acts: [press('Jump', 30)], frames: 30});
  assertNear(await position(game), [0, -2.5]);
  assert.deepEqual(await moves(game), ['Left', 'Right', 'Jump']);
  assert.deepEqual([await jumps(game), await jumps(game)], [true, false]);
  assert.deepEqual(await moves(game), ['Left', 'Right']);
  await game.step(120);
  assert.deepEqual([await jumps(game), await jumps(game), await jumps(game)], [true, true, false]);
});

test('jump_sound_plays_at_each_jump', async () => {
  server.writeFiles({'Assets/hop.sound.json': {preset: 'jump'}});
  const game = await server.play([floor, hero([0, 0], {airJumps: 1, jumpSound: 'hop.sound.json'})]);
  for (let presses = 0; presses < 3; presses++) await jumps(game);
  assert.deepEqual((await game.events({type: 'sound'})).map(({frame}) => frame), [1, 2]);
});

test('wall_jump_goes_up_and_away_though_the_key_is_towards_the_wall', async () => {
  const kicked = async (wallJump) => {
    const game = await server.play([block([1.5, 0], [1, 40]), hero([0, 0], {wallJump})]);
    assert.equal(await game.read('Hero', 'onWall'), false);
    await game.step({acts: [hold('Right')], frames: 15});
    assert.equal(await game.read('Hero', 'Body.onWall'), true);
    await game.step({acts: [press('Jump')], frames: 6});
    return velocity(game);
  };
  assertNear(await kicked(true), [-4, -8]);
  assertNear(await kicked(false), [0, 7]);
});

testAtEachRate('max_fall_limits_only_falling', async (fps) => {
  const game = await server.play([hero([0, 0], {}, {maxFall: 5, velocity: [0, -20]})], {fps});
  await game.step({seconds: 1});
  assertNear([await position(game), await velocity(game)], [[0, -10], [0, 0]]);
  await game.step({seconds: 2});
  assertNear(await velocity(game), [0, 5]);
});

const tower = map(['.....', '##H##', '..H..', '..H..', '#####'], {legend: ['H ladder']});

testAtEachRate('ladder_leads_up_through_a_gap_to_a_top_that_bears_and_down_again', async (fps) => {
  const game = await server.play([tower, hero([2.3, 3.5], {climbSpeed: 2})], {fps});
  assert.deepEqual(await moves(game), ['Left', 'Right', 'Jump', 'Up']);
  await game.step({acts: [press('Up', fps)], seconds: 2});
  assertNear(await position(game), [2.5, 1.5]);
  assert.equal(await game.read('Hero', 'isClimbing'), true);
  await game.step({acts: [press('Up', fps)], seconds: 2});
  assertNear(await position(game), [2.5, 0.5]);
  assert.deepEqual([await game.read('Hero', 'isClimbing'), await game.read('Hero', 'onGround')], [false, true]);
  await game.step({acts: [hold('Down')], seconds: 2});
  assertNear(await position(game), [2.5, 3.5]);
  assert.equal(await game.read('Hero', 'isClimbing'), false);
});

test('ladder_is_left_by_a_jump_or_a_step_aside_and_does_not_block', async () => {
  const game = await server.play([map(Array(8).fill('..H...').concat('######'), {legend: ['H ladder']}), hero([0.5, 7.5])]);
  await game.step({acts: [press('Right', 30)], frames: 30});
  await game.step({acts: [hold('Up')], frames: 30});
  assert.equal(await jumps(game), true);
  await game.step({acts: [release('Up')], frames: 90});
  assertNear(await position(game), [2.5, 7.5]);
  await game.step({acts: [press('Up', 30)], frames: 30});
  await game.step({acts: [press('Right', 30)], frames: 60});
  assertNear(await position(game), [4.5, 7.5]);
});

test('one_way_floor_is_jumped_up_through_and_dropped_down_through', async () => {
  const tiles = thing('Map', [-2, -1], {Tilemap: {tiles: ['===='], legend: ['= oneway']}});
  for (const ledge of [tiles, block([0, -0.5], [4, 1], {oneWay: true})]) {
    const game = await server.play([floor, ledge, hero([-4, 0])]);
    await game.step({acts: [press('Right', 60)], frames: 60});
    await game.step({acts: [press('Jump')], frames: 90});
    assertNear(await position(game), [0, -1.5]);
    await game.step({acts: [press('Down', 10)], frames: 10});
    assertNear(await position(game), [0, -1.5]);
    await game.step({acts: [press('Down'), press('Jump')], frames: 60});
    assertNear(await position(game), [0, 0]);
  }
});

test('runner_preset_clears_three_tiles_and_rides_the_platform_preset', async () => {
  const scene = server.makeScene([]);
  await server.call('entity_create', {scene, preset: 'Platform', position: [0, 0.7]});
  await server.call('entity_create', {scene, preset: 'Runner', name: 'Hero'});
  const game = await server.play(scene);
  await game.step({seconds: 2});
  assertNear(await position(game), [4 - 2 / 60, 0]);
  await game.step({acts: [hold('Jump')], frames: 23});
  assert.equal((await position(game))[1].toFixed(2), '-3.30');
});
