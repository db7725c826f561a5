// Each kind of Joint, its limits and motor, its breaking, and the joints that can't hold.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {shareServer} from '../../support/harness.js';
import {Scene} from '../../support/scene.js';
import {doing, messages, thing} from '../movement/fixtures.js';
import {assertWithin, ball, box, sample, warnings} from './fixtures.js';

const server = shareServer();

const plank = (Joint) => box('Plank', [1, 0], {}, {Collider: {size: [2, 0.2]}, Joint: {anchor: [-1, 0], ...Joint}});
const hook = thing('Hook', [0, 0]);
const set = (game, entity, values) => game.call('component_set', {entity, component: 'Joint', values});

test('a_rope_is_slack_up_to_its_length_and_a_rod_pushes_out_to_it', async () => {
  for (const [kind, early] of [['Rope', 1.4], ['Rod', 3.75]]) {
    const game = await server.play([hook, ball('Bob', [2, 1], {}, {Joint: {kind, to: 'Hook', toAnchor: [2, 0], length: 4}})]);
    await game.step(12);
    assertWithin(await game.read('Bob', 'position'), [2, early], kind === 'Rope' ? 0.02 : 0.1);
    await game.step(240);
    assertWithin(await game.read('Bob', 'position'), [2, 4], 0.01);
  }
});

test('a_weld_holds_two_as_they_stand', async () => {
  const game = await server.play([box('Post', [-0.2, 0], {mode: 'Static'}), plank({kind: 'Weld', to: 'Post'})]);
  await game.step(120);
  assertWithin([...(await game.read('Plank', 'position')), await game.read('Plank', 'rotation')], [1, 0, 0], 0.05);
  assert.equal(await game.read('Plank', 'RigidBody.isAsleep'), true);
});

test('a_hinge_stops_at_its_limits', async () => {
  for (const [motorSpeed, angle] of [[0, 30], [-90, -20]]) {
    const game = await server.play([plank({minAngle: -20, maxAngle: 30, motorSpeed, motorTorque: 60})]);
    await game.step(180);
    assertWithin(await game.read('Plank', 'rotation'), angle, 0.5);
  }
});

test('a_motor_turns_at_its_speed_if_its_torque_can_lift_the_load', async () => {
  const strong = await server.play([plank({motorSpeed: -45, motorTorque: 100})]);
  await strong.step(240);
  assertWithin(await strong.read('Plank', 'rotation'), -180, 1.5);
  const weak = await server.play([plank({motorSpeed: -45, motorTorque: 19})]);
  await weak.step(30);
  assert.ok((await weak.read('Plank', 'rotation')) > 0);
});

test('motors_on_wheels_inside_a_car_drive_it', async () => {
  const wheels = [-1, 1].map((x) => ball('Wheel', [x, 0.5], {friction: 1}, {Joint: {to: 'Car', motorSpeed: 360, motorTorque: 5}}));
  const game = await server.play([thing('Road', [0, 1.5], {Collider: {size: [99, 1]}}), box('Car', [0, 0], {}, {Collider: {size: [3, 0.5]}}, {children: wheels})]);
  await game.step(120);
  assertWithin(await game.read('Car', 'RigidBody.velocity'), [Math.PI, 0], 0.04);
});

test('it_breaks_above_its_break_force_and_says_why', async () => {
  const hang = (breakForce) => server.play([ball('Bob', [0, 2], {mass: 2}, {Joint: {kind: 'Rod', breakForce, breakMessage: 'Snap'}})]);
  const [weak, strong] = [await hang(39), await hang(43)];
  await Promise.all([weak.step(60), strong.step(60)]);
  assert.deepEqual([await messages(weak), await messages(strong)], [['Snap'], []]);
  assertWithin([await weak.read('Bob', 'position.y'), await strong.read('Bob', 'position.y')], [11.8, 2], 0.1);
  assert.match(JSON.stringify(await weak.call('game_explain', {entity: 'Bob', field: 'Joint.isBroken'})), /force on it was 4\d.*breakForce is 39/);
});

test('a_sleeper_falls_when_its_joint_lets_go', async () => {
  const endings = [
    (game) => game.act(doing('Bob', 'Break')),
    (game) => set(game, 'Bob', {isBroken: true}),
    (game) => set(game, 'Bob', {length: 50}),
    (game) => game.call('component_remove', {entity: 'Bob', component: 'Joint'}),
    (game) => game.call('entity_delete', {entity: '/Hook'}),
    (game) => game.call('entity_update', {entity: '/Hook', position: [0, 40]}),
  ];
  for (const end of endings) {
    const game = await server.play([hook, ball('Bob', [0, 2], {}, {Joint: {kind: 'Rope', to: 'Hook'}})]);
    await game.step(60);
    assert.equal(await game.read('Bob', 'RigidBody.isAsleep'), true);
    await end(game);
    await game.step(30);
    assert.ok((await game.read('Bob', 'position.y')) > 4, String(end));
  }
});

test('a_mended_joint_ties_the_two_as_they_then_stand', async () => {
  const game = await server.play([ball('Bob', [0, 0], {}, {Joint: {kind: 'Weld', isBroken: true}})]);
  await game.step(30);
  await set(game, 'Bob', {isBroken: false});
  await game.step(60);
  assertWithin(await game.read('Bob', 'position'), [0, 2.5], 0.01);
});

test('a_chain_follows_a_patrol_that_it_hangs_from', async () => {
  const links = [1, 2, 3].map((y) => ball(`Link${y}`, [0, y], {drag: 3}, {Joint: {kind: 'Rod', to: y > 1 ? `Link${y - 1}` : 'Crane'}}));
  const game = await server.play([thing('Crane', [0, 0], {Patrol: {points: [[5, 0]], mode: 'Once'}}), ...links]);
  await game.step(480);
  assertWithin(await game.read('Link3', 'position'), [5, 3], 0.03);
});

test('the_stiffest_spring_stays_near_its_length', async () => {
  const game = await server.play([ball('Bob', [0, 2], {mass: 0.001}, {Joint: {kind: 'Spring', stiffness: 1e9, damping: 0, anchor: [0.4, 0]}})]);
  assert.ok((await sample(game, 120, 'Bob', 'position')).every((position) => Math.hypot(...position) < 2.6));
});

test('a_joint_that_cannot_hold_is_a_problem_and_one_warning', async () => {
  const cases = [
    [[box('A', [0, 0], {}, {Joint: {to: 'A'}})], /ties "A" to itself/],
    [[box('A', [0, 0], {}, {Joint: {to: 'Arm'}}, {children: [thing('Arm', [1, 0])]})], /ties "A" to itself/],
    [[box('A', [0, 0], {mode: 'Static'}, {Joint: {to: 'B'}}), box('B', [2, 0], {mode: 'Kinematic'})], /two immovable things, "A" and "B"/],
    [[thing('A', [0, 0], {Joint: {}})], /two immovable things, "A" and the world/],
    [[box('A', [0, 0], {}, {Joint: {minAngle: 10}})], /minAngle, 10, is above its maxAngle, 0/],
  ];
  for (const [entities, cause] of cases) {
    const scene = new Scene(server, entities);
    const [problem] = (await scene.call('scene_check')).problems;
    assert.equal(problem.code, 'bad_joint');
    assert.match(problem.message, cause);
    const game = await server.play(scene.name);
    await game.step(5);
    assert.equal((await warnings(game)).length, 1);
    assert.match((await warnings(game))[0], cause);
  }
});

test('a_joint_holds_again_once_an_end_is_dynamic_again', async () => {
  const game = await server.play([ball('Bob', [0, 2], {}, {Joint: {kind: 'Rod'}})]);
  for (const mode of ['Static', 'Dynamic']) {
    await game.call('component_set', {entity: 'Bob', component: 'RigidBody', values: {mode}});
    await game.step(30);
  }
  assertWithin(await game.read('Bob', 'position'), [0, 2], 0.01);
  assert.match((await warnings(game)).join(), /^bad_joint: [^:]*immovable[^:]*$/);
});

test('a_setting_that_does_nothing_is_reported', async () => {
  const cases = [
    [{Joint: {kind: 'Hinge', toAnchor: [0, -3]}}, 'toAnchor', /Move `anchor`/],
    [{Joint: {kind: 'Weld', length: 2}}, 'length', /Rod, Rope or Spring/],
    [{Joint: {kind: 'Rod', motorSpeed: 90}}, 'motorSpeed', /Only a Hinge/],
    [{Joint: {kind: 'Weld', minAngle: -5}}, 'minAngle', /Only a Hinge/],
    [{Joint: {kind: 'Rope', maxAngle: 5}}, 'maxAngle', /Only a Hinge/],
    [{Collider: {points: [[-1, 0], [1, 0], [0, -1]]}}, 'points', /`shape` to Polygon/],
    [{Player: {jump: 2}}, 'mode', /only with a Body/],
  ];
  for (const [components, property, message] of cases) {
    const {problems} = await new Scene(server, [box('It', [1, 0], {}, components)]).call('scene_check');
    assert.deepEqual(problems.map((problem) => [problem.code, problem.property]), [['unused_property', property]]);
    assert.match(problems[0].message, message);
  }
});
