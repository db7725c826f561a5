import assert from 'node:assert/strict';
import {test} from 'node:test';
import {shareServer} from '../../support/harness.js';
import {Scene} from '../../support/scene.js';
import {hold, map, messages, moves, perform, press, testAtEachRate, thing, walk} from './fixtures.js';

const server = shareServer({files: {'Assets/scrape.sound.json': {preset: 'hit'}}});
const hero = (more = {}) => thing('Hero', [0.5, 0.5], {GridMovement: {}, ...more});
const crate = (name, at, values = {}, collider = {}) => thing(name, at, {Collider: collider, Pushable: values});
const places = (game, ...names) => Promise.all(names.map((name) => game.read(name, 'position')));

testAtEachRate('a_step_pushes_a_crate_one_cell_until_the_wall', async (fps) => {
  const game = await server.play([map(['....#']), hero(), crate('Crate', [1.5, 0.5])], {fps});
  await perform(game, press('Right'));
  assert.deepEqual(await places(game, 'Hero', 'Crate'), [[1.5, 0.5], [2.5, 0.5]]);
  await game.step({acts: [hold('Right')], seconds: 2});
  assert.deepEqual(await places(game, 'Hero', 'Crate'), [[2.5, 0.5], [3.5, 0.5]]);
});

test('a_crate_slides_in_step_with_its_pusher_and_tells_of_it', async () => {
  const values = {pushMessage: 'Pushed', sound: 'scrape.sound.json'};
  const game = await server.play([crate('Crate', [1.5, 0.5], values), hero({GridMovement: {stepTime: 8 / 60}})]);
  await game.step({acts: [press('Right')], frames: 2});
  assert.deepEqual(await places(game, 'Hero', 'Crate'), [[0.75, 0.5], [1.75, 0.5]]);
  assert.deepEqual([await game.read('Crate', 'Pushable.cell'), await game.read('Crate', 'Pushable.isMoving')], [[2, 0], true]);
  assert.deepEqual(await messages(game), ['Pushed:Hero']);
  assert.equal((await game.events({type: 'sound'})).length, 1);
});

test('a_crate_stays_and_the_step_is_no_move_where_the_cell_behind_is_not_free', async () => {
  const behind = [2.5, 0.5];
  for (const other of [
    map(['..#']),
    crate('Other', behind),
    thing('Rock', behind, {Collider: {}}),
    thing('Guard', behind, {GridMovement: {controllable: false}}),
    thing('Post', [1.5, 0.5], {Collider: {size: [0.2, 0.2]}}),
  ]) {
    const game = await server.play([hero(), crate('Crate', [1.5, 0.5]), other]);
    assert.deepEqual(await moves(game), ['Left', 'Up', 'Down'], other.name);
    await perform(game, press('Right'));
    assert.deepEqual(await places(game, 'Hero', 'Crate'), [[0.5, 0.5], [1.5, 0.5]], other.name);
  }
  assert.deepEqual(await moves(await server.play([hero(), crate('Crate', [1.5, 0.5])])), ['Left', 'Right', 'Up', 'Down']);
});

test('a_sliding_crate_holds_the_cell_that_it_is_going_to', async () => {
  const rival = thing('Rival', [2.5, 1.5], {GridMovement: {controllable: false}, Patrol: {points: [[0, -1]], mode: 'Once'}});
  const game = await server.play([hero({GridMovement: {stepTime: 1}}), crate('Crate', [1.5, 0.5]), {...rival, active: false}]);
  await game.step({acts: [press('Right')], frames: 1});
  await game.call('scene_edit', {ops: [{op: 'entity_update', entity: 'Rival', active: true}]});
  await game.step(30);
  assert.deepEqual(await game.read('Rival', 'position'), [2.5, 1.5]);
});

test('a_large_crate_needs_room_for_all_its_cells', async () => {
  const game = await server.play([map(['.....', '....#']), hero(), crate('Crate', [2, 1], {}, {size: [2, 2]})]);
  await perform(game, press('Right'), press('Right'));
  assert.deepEqual(await places(game, 'Hero', 'Crate'), [[1.5, 0.5], [3, 1]]);
});

test('a_crate_presses_a_plate_and_the_press_is_explained', async () => {
  const plate = thing('Plate', [2.5, 0.5], {Switch: {mode: 'Plate'}, Collider: {only: 'Crate'}});
  const game = await server.play([hero(), crate('Crate', [1.5, 0.5]), plate]);
  await perform(game, press('Right'));
  assert.equal(await game.read('Plate', 'isOn'), true);
  const why = async (entity, field) => JSON.stringify(await game.call('game_explain', {entity, field}));
  assert.match(await why('Crate', 'position'), /Hero pushed Crate.*Right/);
  assert.match(await why('Plate', 'isOn'), /Crate stepped on it/);
  await perform(game, press('Right'));
  assert.equal(await game.read('Plate', 'isOn'), false);
});

test('a_walk_goes_round_a_crate', async () => {
  const game = await server.play([hero(), crate('Crate', [1.5, 0.5])]);
  await perform(game, walk([3.5, 0.5]));
  assert.deepEqual(await places(game, 'Hero', 'Crate'), [[3.5, 0.5], [1.5, 0.5]]);
});

test('a_pushable_without_a_solid_collider_is_a_problem', async () => {
  const scene = new Scene(server, [thing('Bare', [0, 0], {Pushable: {}}), crate('Soft', [1, 0], {}, {isTrigger: true}), crate('Good', [2, 0])]);
  const {problems} = await scene.call('scene_check');
  assert.deepEqual(problems.map(({code, entity}) => `${code} ${entity.name}`), ['missing_component Bare', 'missing_component Soft']);
});
