// GridMovement and Selectable, and what Patrol, Chase and the walk act do on a grid.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {click, doing, hold, map, messages, moves, perform, press, testAtEachRate, thing, walk} from './fixtures.js';
import {shareServer} from '../../support/harness.js';

const server = shareServer();
const at = (column, row) => [column + 0.5, row + 0.5];
const hero = (position, more = {}) => thing('Hero', position, {GridMovement: {}, ...more});
const monster = (name, position, more) => thing(name, position, {GridMovement: {controllable: false}, ...more});
const cellOf = (game, name = 'Hero') => game.read(name, 'cell');
const maze = map(['#######', '#.#...#', '#.#.#.#', '#...#.#', '#######']);

testAtEachRate('one_press_is_one_step', async (fps) => {
  const game = await server.play([hero([0, 0], {GridMovement: {stepTime: 1}})], {fps});
  await game.act(press('Up'));
  assert.deepEqual([await cellOf(game), await game.read('Hero', 'isMoving'), await game.read('idle')], [[0, -1], true, false]);
  assert.equal((await game.step({until: [{field: 'idle', value: true}]})).frame, fps);
  await game.step({seconds: 1});
  assert.deepEqual([await game.read('Hero', 'position'), await game.read('Hero', 'facing')], [[0, -1], 'north']);
});

test('held_key_keeps_stepping_and_a_press_in_a_step_is_kept', async () => {
  const game = await server.play([hero([0, 0])]);
  await game.step({acts: [press('Right', 27), press('Down', 1, {at: 30}), press('Left', 1, {at: 33})], frames: 90});
  assert.deepEqual(await game.read('Hero', 'position'), [2, 1]);
});

test('tiles_colliders_and_movers_block_and_are_not_offered', async () => {
  const rock = thing('Rock', at(1, 2), {Collider: {size: [0.2, 0.2]}});
  const game = await server.play([map(['.#.', '...', '...']), hero(at(1, 1)), monster('Ox', at(0, 1)), rock]);
  assert.deepEqual(await moves(game), ['Right']);
  await perform(game, press('Up'), press('Left'), press('Down'));
  assert.deepEqual([await cellOf(game), await game.read('Hero', 'facing')], [[1, 1], 'south']);
  await perform(game, doing('Ox', 'Hide'), press('Left'));
  assert.deepEqual(await cellOf(game), [0, 1]);
});

test('two_never_end_in_one_cell', async () => {
  const walker = (name, x) => monster(name, [x, 0], {Patrol: {points: [[-x, 0]], mode: 'Once'}});
  const game = await server.play([walker('A', -1), walker('B', 1)]);
  await game.step(30);
  assert.deepEqual([await cellOf(game, 'A'), await cellOf(game, 'B')], [[0, 0], [1, 0]]);
});

test('diagonal_steps_cut_no_corner', async () => {
  const game = await server.play([map(['...', '...', '.#.']), hero(at(0, 0), {GridMovement: {diagonal: true}})]);
  for (let step = 0; step < 2; step++) await game.step({acts: [press('Right'), press('Down')], frames: 20});
  assert.deepEqual(await cellOf(game), [1, 1]);
});

test('cell_is_a_tile_of_the_map_under_it', async () => {
  const game = await server.play([{...map(['...#'], {tileSize: 2}), position: [10, 10]}, hero([11, 11])]);
  await game.step({acts: [hold('Right')], seconds: 1});
  assert.deepEqual([await cellOf(game), await game.read('Hero', 'position')], [[2, 0], [15, 11]]);
});

test('teleport_ends_a_step', async () => {
  const game = await server.play([hero([0, 0])]);
  await game.step({acts: [press('Right')], frames: 3});
  await game.call('entity_update', {entity: 'Hero', position: [5, 5]});
  await game.step(20);
  assert.deepEqual(await game.read('Hero', 'position'), [5, 5]);
});

testAtEachRate('walk_steps_round_walls_and_over_triggers', async (fps) => {
  const trap = thing('Trap', at(3, 2), {Collider: {isTrigger: true, enterMessage: 'Trap'}});
  const game = await server.play([maze, hero(at(1, 1)), trap], {fps});
  const [there, wall] = await perform(game, walk([5.9, 3.1]), walk(at(2, 1)));
  assert.deepEqual([there.taken, wall.taken, await game.read('Hero', 'position')], [true, false, at(5, 3)]);
  assert.deepEqual(await messages(game), ['Trap:Hero']);
});

test('walk_to_a_mover_ends_beside_it', async () => {
  const game = await server.play([maze, hero(at(1, 1)), monster('Ox', at(3, 3))]);
  await perform(game, walk('Ox'));
  assert.deepEqual([await cellOf(game), await game.read('Hero', 'facing')], [[2, 3], 'east']);
});

test('chase_goes_round_walls_even_out_of_range', async () => {
  const game = await server.play([maze, hero(at(1, 1)), monster('Rat', at(3, 1), {Chase: {range: 2}})]);
  await game.step({seconds: 2});
  assert.deepEqual([await cellOf(game, 'Rat'), await game.read('Rat', 'facing')], [[1, 2], 'north']);
});

test('chasers_surround_their_target_or_queue', async () => {
  const pack = [3, 4, 5].map((x) => monster(`Rat${x}`, at(x, 1), {Chase: {}}));
  const game = await server.play([map(['########', '#......#', '#..#####', '########']), hero(at(1, 1)), ...pack]);
  await game.step({seconds: 3});
  const cells = [];
  for (const {name} of pack) cells.push(await cellOf(game, name));
  assert.deepEqual(cells, [[2, 1], [3, 1], [4, 1]]);
});

test('patrol_goes_by_cells_and_turns_back_at_a_wall', async () => {
  const game = await server.play([map(['...#.']), monster('Guard', at(0, 0), {Patrol: {points: [[4, 0]]}})]);
  const columns = [];
  for (let step = 0; step < 6; step++) {
    await game.step(9);
    columns.push((await game.read('Guard', 'position'))[0]);
  }
  assert.deepEqual(columns, [1.5, 2.5, 1.5, 0.5, 1.5, 2.5]);
});

const unit = (name, position, team, more = {}) =>
  thing(name, position, {Selectable: {moveRange: 2}, GridMovement: {}, TurnTaker: {team, actions: 2}, Attack: {}, Health: {}, ...more});
const battle = [
  thing('Turns', [0, 0], {TurnOrder: {teams: 'Blue, Red', computerTeams: '', between: 0}}),
  map(['#######', '#..#..#', '#.....#', '#######']),
  unit('Knight', at(2, 1), 'Blue'),
  unit('Archer', at(1, 1), 'Blue'),
  unit('Orc', at(4, 2), 'Red'),
];

test('click_selects_one_unit_and_only_that_takes_input', async () => {
  const game = await server.play(battle);
  await perform(game, press('Down'), click('Knight'), click('Archer'), press('Down'));
  assert.deepEqual([await game.read('Knight', 'isSelected'), await game.read('Archer', 'isSelected')], [false, true]);
  assert.deepEqual([await cellOf(game, 'Knight'), await cellOf(game, 'Archer')], [[2, 1], [1, 2]]);
});

test('next_click_moves_within_range_or_attacks_for_one_action_each', async () => {
  const game = await server.play(battle);
  const outcomes = await perform(game, click('Knight'), click(at(4, 1)), click('Orc'), click(at(3, 2)));
  assert.deepEqual(outcomes.map(({taken}) => taken), [true, false, false, true]);
  assert.match(outcomes[1].reason, /range of 2/);
  assert.deepEqual([await cellOf(game, 'Knight'), await game.read('Knight', 'actionsLeft')], [[3, 2], 1]);
  await perform(game, click(at(4, 2)));
  assert.deepEqual([await game.read('Orc', 'Health.current'), await game.read('Knight', 'actionsLeft')], [2, 0]);
});

test('unit_off_its_turn_is_not_selected', async () => {
  const game = await server.play(battle);
  const [outcome] = await perform(game, click('Orc'));
  assert.match(outcome.reason, /not Red's turn/);
});

test('moves_list_units_and_the_cells_in_range', async () => {
  const game = await server.play(battle);
  assert.equal((await moves(game, 'Blue')).filter((move) => move.startsWith('#')).length, 2);
  await perform(game, click('Knight'));
  assert.deepEqual((await moves(game, 'Blue')).filter(Array.isArray), [at(2, 2), at(3, 2), at(1, 2)]);
  assert.deepEqual(await moves(game, 'Red'), []);
});

test('selectable_needs_no_grid_movement_of_its_own', async () => {
  const game = await server.play([thing('Pawn', [0, 0], {Selectable: {}})]);
  await perform(game, click('Pawn'), click([2, 1]));
  assert.deepEqual(await game.read('Pawn', 'position'), [2, 1]);
});
