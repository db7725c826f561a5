// Colliders, rooms and switches: who is told of what, and when.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {doing, hold, messages, moves, perform, press, testAtEachRate, thing, walk} from '../movement/fixtures.js';
import {shareServer} from '../../support/harness.js';

const server = shareServer();
const hero = (position, speed = 4) => thing('Hero', position, {Player: {speed}, Collider: {}});
const area = (position, values = {}, more = {}) =>
  thing('Area', position, {Collider: {isTrigger: true, enterMessage: 'In', exitMessage: 'Out', ...values}, ...more});

test('trigger_tells_of_entry_and_exit_once_each', async () => {
  const game = await server.play([hero([0, 0]), area([3, 0], {size: [2, 2]})]);
  await game.step({acts: [hold('Right')], frames: 40});
  assert.deepEqual(await game.read('Area', 'touching'), ['Hero']);
  assert.deepEqual(await game.read('Hero', 'touching'), ['Area']);
  await game.step(80);
  const events = await game.events({type: 'message'});
  assert.deepEqual(events.map(({frame, name}) => [frame, name]), [[23, 'In'], [68, 'Out']]);
  assert.deepEqual(await game.read('Area', 'touching'), []);
});

testAtEachRate('thin_triggers_are_crossed_in_order', async (fps) => {
  const thin = (x, enterMessage) => area([x, 0], {size: [0.01, 1], enterMessage, exitMessage: null});
  const game = await server.play([hero([0, 0], 500), thin(9, 'Second'), thin(5, 'First')], {fps});
  await game.step({acts: [hold('Right')], seconds: 1});
  assert.deepEqual(await messages(game), ['First:Hero', 'Second:Hero']);
});

testAtEachRate('trigger_at_the_far_end_of_a_patrol_is_touched', async (fps) => {
  const guard = thing('Guard', [0, 0], {Patrol: {points: [[3.1, 0]], speed: 10}, Collider: {}});
  const game = await server.play([guard, area([4.09, 0])], {fps});
  await game.step({seconds: 0.6});
  assert.deepEqual(await messages(game), ['In:Guard', 'Out:Guard']);
});

testAtEachRate('things_that_pass_each_other_touch', async (fps) => {
  const flying = (x) => ({Body: {velocity: [x, 0], gravityScale: 0}});
  const game = await server.play([thing('Ball', [0, 0], flying(300)), area([20, 0], {}, flying(-300))], {fps});
  await game.step({seconds: 1});
  assert.deepEqual(await messages(game), ['In:Ball', 'Out:Ball']);
});

test('trigger_carried_by_a_mover_finds_what_stands_still', async () => {
  const guard = thing('Guard', [0, 0], {Patrol: {points: [[9, 0]]}}, {children: [area([2, 0])]});
  const game = await server.play([guard, thing('Crate', [5, 0], {Collider: {}, Body: {gravityScale: 0}})]);
  await game.step({seconds: 3});
  assert.deepEqual(await messages(game), ['In:Crate', 'Out:Crate']);
});

test('only_lists_names_and_teams', async () => {
  const visitor = (name, team) => thing(name, [0, 0], {Collider: {}, Team: {name: team}});
  const game = await server.play([area([0, 0], {only: 'Ann, red'}), visitor('Ann', 'Blue'), visitor('Bo', 'Blue'), visitor('Cy', 'Red')]);
  await game.step(1);
  assert.deepEqual(await messages(game), ['In:Ann', 'In:Cy']);
  assert.deepEqual(await game.read('Area', 'touching'), ['Ann', 'Cy']);
});

test('other_layers_and_still_triggers_set_nothing_off', async () => {
  const game = await server.play([
    area([0, 0], {layer: 'Ground'}),
    thing('Bird', [0, 0], {Collider: {layer: 'Air'}}),
    thing('Zone', [0, 0], {Collider: {isTrigger: true}}),
  ]);
  await game.step(2);
  assert.deepEqual(await messages(game), []);
});

test('what_is_hidden_or_destroyed_has_left', async () => {
  const game = await server.play([area([0, 0]), hero([0, 0])]);
  for (const action of ['Show', 'Hide', 'Show', 'Destroy']) await game.step({acts: [doing('Hero', action)], frames: 2});
  const names = (await game.events({type: 'message'})).map(({name}) => name);
  assert.deepEqual(names, ['In', 'Out', 'In', 'Out']);
});

test('teleport_crosses_nothing', async () => {
  const game = await server.play([hero([0, 0]), area([5, 0])]);
  for (const position of [[10, 0], [5, 0]]) {
    await game.step({acts: [press('Down')]});
    await game.call('entity_update', {entity: 'Hero', position});
  }
  await game.step(1);
  assert.deepEqual(await messages(game), ['In:Hero']);
});

test('solid_collider_tells_of_a_bump', async () => {
  const game = await server.play([hero([0, 0]), area([3, 0], {isTrigger: false})]);
  await game.step({acts: [press('Right', 60), press('Left', 5, {at: 60})], frames: 70});
  assert.deepEqual(await messages(game), ['In:Hero', 'Out:Hero']);
});

testAtEachRate('room_tells_when_a_player_comes_in', async (fps) => {
  const room = (name, x) => thing(name, [x, 0], {Room: {size: [10, 10], enterMessage: name}});
  const rat = thing('Rat', [0, 3], {Patrol: {points: [[10, 0]], speed: 9}, Collider: {}});
  const game = await server.play([room('Hall', 0), room('Vault', 10), hero([0, 0]), rat], {fps});
  await perform(game, walk([4.9, 0]), walk([5.1, 0]), walk([0, 0]));
  assert.deepEqual(await messages(game), ['Hall:Hero', 'Vault:Hero', 'Hall:Hero']);
});

test('crowd_counts_the_entries_that_arithmetic_does', async () => {
  const entities = [];
  const lanes = Array.from({length: 12}, (_, lane) => ({y: lane * 0.9, span: 3 + lane * 0.83}));
  const gates = [2.3, 5.1, 9.7];
  for (const {y, span} of lanes) entities.push(thing('Guard', [0, y], {Patrol: {points: [[span, 0]], speed: 7}, Collider: {}}));
  for (const x of gates) entities.push(area([x, 5], {size: [0.2, 20], exitMessage: null}));
  const game = await server.play(entities, {fps: 11});
  await game.step({seconds: 10});

  let expected = 0;
  for (const {span} of lanes) {
    for (const x of gates) {
      const entries = [x - 0.6 < span && x - 0.6, x + 0.6 < span && 2 * span - x - 0.6].filter(Boolean);
      for (const first of entries) expected += Math.floor((70 - first) / (2 * span)) + 1;
    }
  }
  assert.equal((await messages(game)).length, expected);
});

const lever = (name, position, values) => thing(name, position, {Switch: {onMessage: `${name}On`, offMessage: `${name}Off`, ...values}});

testAtEachRate('plate_is_on_while_anything_stands_on_it', async (fps) => {
  const crate = thing('Crate', [3, 0.9], {Collider: {}});
  const game = await server.play([hero([0, -0.5]), crate, lever('Plate', [3, 0], {mode: 'Plate'})], {fps});
  await perform(game, walk([3, -0.5]), doing('Crate', 'Destroy'), press('Interact'));
  assert.equal(await game.read('Plate', 'isOn'), true);
  await perform(game, walk([6, -0.5]));
  assert.deepEqual(await messages(game), ['PlateOn', 'PlateOff']);
});

test('plate_counts_its_time_from_when_it_is_left', async () => {
  const game = await server.play([hero([0, 0]), lever('Plate', [0, 0], {mode: 'Plate', onTime: 0.5})]);
  await game.step(60);
  await game.step({acts: [doing('Hero', 'Hide')], frames: 60});
  assert.deepEqual((await game.events({type: 'message'})).map(({frame}) => frame), [1, 90]);
});

test('plate_comes_on_when_its_flag_is_set', async () => {
  const keeper = thing('Keeper', [9, 9], {Trigger: {message: 'Power', do: 'SetFlag', with: 'Power'}});
  const game = await server.play([hero([0, 0]), keeper, lever('Plate', [0, 0], {mode: 'Plate', needsFlag: 'Power'})]);
  await game.step({acts: [{type: 'send', message: 'Power', at: 5}], frames: 10});
  assert.deepEqual(await messages(game), ['Power', 'PlateOn']);
});

test('interact_works_the_nearest_switch_beside_the_player', async () => {
  const game = await server.play([hero([0, 0]), lever('A', [4, -1.2]), lever('B', [4, 1], {mode: 'Button'})]);
  await perform(game, press('Interact'));
  assert.ok(!(await moves(game)).includes('Interact'));
  await perform(game, walk([4, 0]), press('Interact'), walk([4, -2.2]), press('Interact'));
  assert.ok((await moves(game)).includes('Interact'));
  assert.deepEqual(await messages(game), ['BOn', 'BOff', 'AOn']);
});

test('explain_names_who_entered', async () => {
  const score = thing('Score', [0, 0], {Counter: {message: 'In'}});
  const game = await server.play([hero([0, 0]), area([3, 0]), score]);
  await perform(game, walk('Area'));
  const {causes} = await game.call('game_explain', {entity: 'Score', field: 'Counter.value'});
  assert.match(JSON.stringify(causes), /Hero entered Area/);
});

test('one_zone_is_left_before_the_next_is_entered', async () => {
  const zone = (name, x) => ({
    name,
    position: [x, 0.5],
    components: [{type: 'Collider', isTrigger: true, enterMessage: `In${name}`, exitMessage: `Out${name}`}],
  });
  const hero = {name: 'Hero', position: [0.5, 0.5], components: [{type: 'GridMovement', stepTime: 0}]};
  const game = await server.play([zone('Sea', 20.5), zone('Lake', 1.5), zone('Pond', 0.5), hero]);
  await game.step(2);
  await game.step({frames: 4, acts: [{type: 'press', action: 'Right'}]});
  await game.call('entity_update', {entity: 'Hero', position: [20.5, 0.5]});
  await game.step(2);
  const messages = (await game.events({type: 'message'})).map((event) => event.name);
  assert.deepEqual(messages, ['InPond', 'OutPond', 'InLake', 'OutLake', 'InSea']);
});
