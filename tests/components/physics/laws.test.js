// Rigid bodies against the formulas of mechanics.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {isBrief, shareServer} from '../../support/harness.js';
import {assertNear, testAtEachRate, thing} from '../movement/fixtures.js';
import {assertWithin, ball, box, ground, push, sample, tower} from './fixtures.js';

const server = shareServer();
const radians = (degrees) => (degrees * Math.PI) / 180;

testAtEachRate('free_fall_is_the_parabola_that_a_body_follows', async (fps) => {
  const thrown = {velocity: [3, -4]};
  const scene = [box('Heavy', [0, 0], {...thrown, mass: 50, spin: 90}), box('Floating', [50, 0], {gravityScale: -0.5}), thing('Plain', [0, 0], {Body: thrown, Collider: {isTrigger: true}})];
  const game = await server.play(scene, {fps});
  await game.step(2 * fps);
  assertNear(await game.read('Heavy', 'position'), [6, 32]);
  assertNear(await game.read('Plain', 'position'), [6, 32]);
  assertNear(await game.read('Heavy', 'RigidBody.velocity'), [3, 36]);
  assertNear(await game.read('Heavy', 'rotation'), 180);
  assertNear(await game.read('Floating', 'position'), [50, -20]);
});

test('a_collision_keeps_momentum_and_parts_the_two_by_their_bounciness', async () => {
  for (const bounciness of [0, 0.5, 1]) {
    const game = await server.play([ball('Heavy', [0, 0], {gravityScale: 0, mass: 3, velocity: [4, 0], bounciness}), ball('Light', [3, 0], {gravityScale: 0, velocity: [-2, 0]})]);
    await game.step(60);
    // The momentum is 10 over a mass of 4, and they closed at 6.
    assertNear(await game.read('Heavy', 'RigidBody.velocity'), [2.5 - 1.5 * bounciness, 0]);
    assertNear(await game.read('Light', 'RigidBody.velocity'), [2.5 + 4.5 * bounciness, 0]);
  }
});

test('a_glancing_collision_keeps_angular_momentum', async () => {
  const game = await server.play([box('A', [0, -0.7], {gravityScale: 0, velocity: [5, 0]}), box('B', [3, 0], {gravityScale: 0})]);
  await game.step(60);
  let total = 0;
  for (const name of ['A', 'B']) {
    const [[x, y], [vx, vy], spin] = await Promise.all(['position', 'RigidBody.velocity', 'RigidBody.spin'].map((field) => game.read(name, field)));
    assert.notEqual(spin, 0);
    total += x * vy - y * vx + radians(spin) / 6;
  }
  assertWithin(total, 3.5, 0.035);
});

test('a_ball_rebounds_to_the_square_of_its_bounciness', async () => {
  const game = await server.play([ground(), ball('Ball', [0, -5.5], {bounciness: 0.8})]);
  await game.step(45);
  assertWithin(-0.5 - Math.min(...(await sample(game, 45, 'Ball', 'position.y'))), 5 * 0.64, 0.1);
});

/** The mean time between the passes of a reading through a value in one direction. */
async function periodOf(game, field, middle) {
  const values = (await sample(game, 330, 'Bob', field)).map((value) => value - middle);
  const passes = values.flatMap((value, frame) => (values[frame - 1] > 0 && value <= 0 ? [frame - value / (value - values[frame - 1])] : []));
  return (passes.at(-1) - passes[0]) / (passes.length - 1) / 60;
}

test('a_pendulum_has_the_period_of_its_length', async () => {
  for (const [kind, length] of [['Rod', 5], ['Rope', 2]]) {
    const game = await server.play([ball('Bob', [length * Math.sin(0.1), length * Math.cos(0.1)], {}, {Joint: {kind}})]);
    assertWithin(await periodOf(game, 'position.x', 0), 2 * Math.PI * Math.sqrt(length / 20) * (1 + 0.01 / 16), 0.004);
  }
});

test('a_hinged_plank_has_the_period_of_its_inertia', async () => {
  const Collider = {size: [0.2, 3], offset: [0, 1.5]};
  const game = await server.play([box('Bob', [0, 0], {}, {Collider, Joint: {kind: 'Hinge'}}, {rotation: 4})]);
  assertWithin(await periodOf(game, 'rotation', 0), 2 * Math.PI * Math.sqrt(((0.04 + 9) / 12 + 2.25) / (20 * 1.5)), 0.004);
});

test('a_spring_has_the_period_of_its_stiffness_and_with_damping_settles_at_its_load', async () => {
  const hang = (damping) => server.play([ball('Bob', [0, 3], {mass: 2}, {Joint: {kind: 'Spring', stiffness: 80, damping}})]);
  assertWithin(await periodOf(await hang(0), 'position.y', 3.5), 2 * Math.PI * Math.sqrt(2 / 80), 0.002);
  const game = await hang(20);
  await game.step(180);
  assertWithin(await game.read('Bob', 'position.y'), 3.5, 0.01);
});

/** Something of height 1 on the ground, with both turned by an angle. */
function incline(degrees, make, values) {
  const body = make('Slider', [0.5 * Math.sin(radians(degrees)), -0.5 * Math.cos(radians(degrees))], values);
  return server.play([ground({rotation: degrees}), {...body, rotation: degrees}]);
}

test('a_box_starts_to_slide_at_the_angle_whose_tangent_is_its_friction', async () => {
  for (const friction of [0.2, 0.6]) {
    const limit = (Math.atan(friction) * 180) / Math.PI;
    const [below, above] = [await incline(limit - 0.5, box, {friction}), await incline(limit + 0.5, box, {friction})];
    await Promise.all([below.step(120), above.step(120)]);
    assert.equal(await below.read('Slider', 'RigidBody.Speed'), 0);
    assertWithin(await above.read('Slider', 'RigidBody.Speed'), 2 * 20 * (Math.sin(radians(limit + 0.5)) - friction * Math.cos(radians(limit + 0.5))), 0.005);
  }
});

test('a_disc_rolls_down_with_two_thirds_of_the_acceleration', async () => {
  const game = await incline(20, ball);
  await game.step(60);
  const speed = (2 / 3) * 20 * Math.sin(radians(20));
  assertWithin(await game.read('Slider', 'RigidBody.Speed'), speed, 0.02);
  assertWithin(radians(await game.read('Slider', 'RigidBody.spin')) * 0.5, speed, 0.02);
});

test('drag_takes_speed_and_spin_away_exponentially', async () => {
  const game = await server.play([ball('Puck', [0, 0], {gravityScale: 0, drag: 1, velocity: [10, 0], spin: 10})]);
  await game.step(60);
  assertWithin([await game.read('Puck', 'RigidBody.Speed'), await game.read('Puck', 'RigidBody.spin')], [10 / Math.E, 10 / Math.E], 0.02);
});

test('a_push_changes_velocity_by_the_impulse_over_the_mass', async () => {
  const game = await server.play([box('Crate', [0, 0], {gravityScale: 0, mass: 4})]);
  await game.step(40);
  await game.step({frames: 60, acts: [push('Crate', [8, -2])]});
  assertNear(await game.read('Crate', 'position'), [2, -0.5]);
});

test('a_tower_of_ten_stands_for_a_minute_asleep_or_kept_awake', async () => {
  const nudge = thing('Nudge', [0, 0], {Timer: {seconds: 0.25, message: 'Nudge'}, Trigger: {message: 'Nudge', do: 'Push', targets: 'Box0', with: '[0, 0]'}});
  for (const [more, seconds] of [[[], 60], [[nudge], isBrief ? 15 : 60]]) {
    const game = await server.play([ground(), ...tower(10), ...more]);
    await game.step(60 * seconds);
    assertWithin(await game.read('Box9', 'position'), [0, -9.5], 0.02);
    assertWithin(await game.read('Box9', 'rotation'), 0, 0.5);
    assert.equal(await game.read('Box9', 'RigidBody.isAsleep'), !more.length);
  }
});
