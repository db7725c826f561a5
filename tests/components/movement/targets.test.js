// A `target` by team, and `picks`.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {shareServer} from '../../support/harness.js';
import {Scene} from '../../support/scene.js';
import {assertNear, doing, thing} from './fixtures.js';

const server = shareServer({files: {'Prefabs/Dart.prefab.json': {format: 1, entity: thing('Dart', [0, 0], {Collider: {isTrigger: true}})}}});
const unit = (name, at, team = 'Red', health = {}, keys = {}) =>
  thing(name, at, {Team: {name: team}, Health: {invincibleTime: 0, ...health}}, keys);
const wolf = (values, more = {}) => thing('Wolf', [0, 0], {Chase: {speed: 60, stopDistance: 0, range: 20, ...values}, ...more});

/** Where a chaser is after a frame, in which it goes one unit. */
async function heading(...scene) {
  const game = await server.play(scene);
  await game.step(1);
  return game.read('Wolf', 'position');
}

test('picks_chooses_the_first_or_the_nearest_of_a_name_or_a_team', async () => {
  const hares = [unit('Hare', [9, 0]), unit('Hare', [0, 5]), unit('Hare', [-5, 0])];
  for (const target of ['Hare', 'team:Red', 'Team: red']) {
    assertNear(await heading(wolf({target}), ...hares), [1, 0]);
    assertNear(await heading(wolf({target, picks: 'Nearest'}), ...hares), [0, 1]);
  }
});

test('the_nearest_player_is_meant_where_nothing_is_named_player', async () => {
  const heroes = [thing('Ann', [9, 0], {Player: {}}), thing('Bob', [0, -5], {Player: {}})];
  assertNear(await heading(wolf({picks: 'Nearest'}), ...heroes), [0, -1]);
});

test('a_target_by_team_is_never_dead_hidden_a_group_a_label_or_itself', async () => {
  const label = thing('Label', [0, -4], {Text: {}});
  const group = thing('Group', [-1, 0], {Team: {name: 'Red'}}, {children: [thing('Hare', [1, 5], {Health: {}}, {children: [label]})]});
  const others = [unit('Dead', [2, 0], 'Red', {current: 0}), unit('Hidden', [2, 0], 'Red', {}, {visible: false}), unit('Blue', [2, 0], 'Blue')];
  for (const picks of ['First', 'Nearest'])
    assertNear(await heading(wolf({target: 'team:Red', picks}, {Team: {name: 'Red'}}), ...others, group), [0, 1]);
  assertNear(await heading(wolf({target: 'team:Red'}), thing('Flag', [0, -3], {Team: {name: 'Red'}})), [0, -1]);
});

test('an_entity_with_that_very_name_comes_before_a_team', async () => {
  assertNear(await heading(wolf({target: 'team:Red'}), unit('Hare', [5, 0]), thing('team:Red', [0, 5])), [0, 1]);
});

test('an_attack_swings_when_the_one_that_it_picks_is_in_range', async () => {
  for (const [picks, left] of [['First', 3], ['Nearest', 2], ['FirstInRange', 2]]) {
    const guard = thing('Guard', [0, 0], {Attack: {target: 'team:Red', picks}});
    const game = await server.play([guard, unit('Far', [9, 0]), unit('Near', [1, 0], 'Red', {max: 3})]);
    await game.step(1);
    assert.equal(await game.read('Near', 'Health.current'), left, picks);
  }
});

test('a_shooter_turns_to_the_next_nearest_in_a_crowd_and_ignores_its_shots', async () => {
  const tower = thing('Tower', [0, 0], {Shooter: {prefab: 'Dart', target: 'team:Red', picks: 'Nearest', speed: 1, interval: 0.1}, Team: {name: 'Red'}});
  const crowd = Array.from({length: 100}, (_, i) => unit('Orc', [6 + (i % 10), i / 10]));
  const game = await server.play([tower, ...crowd, unit('Near', [0, 3]), unit('Next', [-4, 0])]);
  await game.step(1);
  await game.step({acts: [doing('Near', 'Kill')], frames: 6});
  const darts = await game.events({type: 'spawn'});
  assertNear(await Promise.all(darts.map(({entity}) => game.read(`#${entity.id}`, 'Body.velocity'))), [[0, 1], [-1, 0]]);
});

test('first_in_range_is_the_foe_furthest_along_until_it_leaves', async () => {
  server.writeFiles({'Prefabs/Orc.prefab.json': thing('Orc', [0, 0], {Team: {name: 'Red'}, Patrol: {points: [[40, 0]], speed: 4, mode: 'Once'}})});
  const tower = thing('Tower', [0, 0], {Shooter: {prefab: 'Dart', target: 'team:Red', picks: 'FirstInRange', range: 5.5, speed: 5, running: false}});
  const game = await server.play([tower, thing('Gate', [-4, 3], {Spawner: {prefab: 'Orc', interval: 1}})]);
  // The orcs are 4 apart. After 2 seconds they are at x = 4, 0 and -4, and after 3 the first is out of range, at 8.
  for (const frames of [120, 59]) {
    await game.step(frames);
    await game.step({acts: [doing('Tower', 'Fire')], frames: 1});
    const {entity} = (await game.events({type: 'spawn'})).findLast(({entity}) => entity.name === 'Dart');
    assert.deepEqual((await game.read(`#${entity.id}`, 'Body.velocity')).map(Math.round), [4, 3]);
  }
});

test('the_team_in_a_target_is_checked_and_renamed', async () => {
  const scene = new Scene(server, [wolf({target: 'team:Rde'}), unit('Hare', [5, 0])]);
  const [problem, ...others] = (await scene.call('scene_check')).problems;
  assert.deepEqual([problem.code, others], ['team_not_found', []]);
  await scene.edit(...problem.fix);
  await scene.edit({op: 'rename', what: 'team', from: 'Red', to: 'Prey'});
  assert.equal((await scene.component('Wolf', 'Chase')).target, 'team:Prey');
  assert.deepEqual((await scene.call('scene_check')).problems, []);
});
