// The options `cost` and `prefab` of a Tilemap's legend.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {shareServer} from '../../support/harness.js';
import {Scene} from '../../support/scene.js';
import {click, map, moves, perform, thing} from '../movement/fixtures.js';

const prefab = (name, components) => ({format: 1, entity: thing(name, [9, 9], components)});
const server = shareServer({
  files: {'Prefabs/Coin.prefab.json': prefab('Coin'), 'Prefabs/Big Rock.prefab.json': prefab('Rock', {Collider: {}})},
});
const spawned = async (game) =>
  Promise.all((await game.events({type: 'spawn'})).map(async ({entity}) => [entity.name, await game.read(`#${entity.id}`, 'position')]));

test('a_prefab_takes_the_place_of_each_of_its_cells_at_the_start', async () => {
  const tilemap = {tiles: ['#$≈', '🪨.*'], tileSize: 2, legend: ['$ prefab=Coin', '🪨 prefab="Big Rock"', '* prefab=Coin PREFAB="Big Rock"']};
  const scene = new Scene(server, [thing('Floor', [100, 0], {}, {children: [thing('Map', [10, 0], {Tilemap: tilemap})]})]);
  const game = await server.play(scene.name);
  assert.deepEqual(await spawned(game), [['Coin', [13, 1]], ['Rock', [11, 3]], ['Coin', [15, 3]], ['Rock', [15, 3]]]);
  assert.deepEqual(await game.read('Map', 'Tilemap.tiles'), ['#.≈', '...']);
  assert.deepEqual((await scene.component('Map', 'Tilemap')).tiles, tilemap.tiles);
});

test('a_prefab_cell_that_is_written_in_a_run_is_filled_in_the_next_frame', async () => {
  const game = await server.play([map(['$..'], {legend: ['$ prefab=Coin']})]);
  await game.step(2);
  await game.call('scene_edit', {ops: [{op: 'tiles_set', entity: 'Map', at: [2, 0], rows: ['$']}]});
  await game.step(1);
  assert.deepEqual(await spawned(game), [['Coin', [0.5, 0.5]], ['Coin', [2.5, 0.5]]]);
});

test('a_missing_prefab_is_a_problem_with_a_fix_and_stops_the_start', async () => {
  const scene = new Scene(server, [map(['$r'], {legend: ['$ prefab=Coin', 'r prefab="Big Rok" color=#888']})]);
  assert.match((await scene.fails('game_start')).message, /Tilemap.legend.*Big Rok/);
  const [problem, ...others] = (await scene.call('scene_check')).problems;
  assert.deepEqual([problem.code, problem.property, others], ['prefab_not_found', 'legend', []]);
  await scene.edit(...problem.fix);
  assert.deepEqual((await scene.component('Map', 'Tilemap')).legend, ['$ prefab=Coin', 'r prefab="Big Rock" color=#888']);
  assert.match(JSON.stringify((await scene.set('Map', 'Tilemap', {legend: ['$ prefab=Cion']})).warnings), /Cion/);
});

test('what_a_legend_brings_can_be_named_by_others', async () => {
  const scene = new Scene(server, [map(['$'], {legend: ['$ prefab=Coin']}), thing('Thief', [3, 3], {Chase: {target: 'Coin'}})]);
  assert.deepEqual((await scene.call('scene_check')).problems, []);
});

test('a_bad_cost_or_prefab_names_its_line', async () => {
  const legend = ['a cost=0', 'b cost=much', 'c prefab=', '. prefab=Coin'];
  const {problems} = await new Scene(server, [map(['abc'], {legend})]).call('scene_check');
  assert.deepEqual(problems.map(({code, message}) => [code, /Line \d.*?: (\S+ \S+)/.exec(message)[1]]), [
    ['bad_legend', 'cost takes'], ['bad_legend', 'cost takes'], ['bad_legend', 'prefab takes'], ['bad_legend', '"." is'],
  ]);
});

/** The columns of a corridor that a unit in its column 1 can be sent to. */
async function reach(row, legend, moveRange) {
  const wall = '#'.repeat(row.length);
  const game = await server.play([map([wall, row, wall], {legend}), thing('Unit', [1.5, 1.5], {Selectable: {moveRange}})]);
  await perform(game, click('Unit'));
  const columns = (await moves(game)).filter(Array.isArray).map(([x]) => x - 0.5);
  const [refused, taken] = await perform(game, click([columns.at(-1) + 1.5, 1.5]), click([columns.at(-1) + 0.5, 1.5]));
  assert.deepEqual([refused.taken, taken.taken], [false, true]);
  return columns;
}

test('a_selectable_pays_for_each_cell_that_it_enters', async () => {
  assert.deepEqual(await reach('#~~....#', ['~ cost=3'], 4), [2, 3]);
  assert.deepEqual(await reach('#..~...#', ['~ open cost=3'], 3), [2]);
  assert.deepEqual(await reach('#.~..#', ['~ cost=1.5'], 2), [2]);
  assert.deepEqual(await reach('#.======#', ['= cost=0.5'], 2), [2, 3, 4, 5]);
});

/** Whether a chaser leaves the straight way, which is the upper row. */
async function detours(tiles, legend) {
  const chaser = thing('Wolf', [1.5, 1.5], {GridMovement: {controllable: false}, Chase: {target: 'Hare', range: 20}});
  const game = await server.play([map(tiles, {legend}), chaser, thing('Hare', [7.5, 1.5])]);
  const {stopped} = await game.step({until: [{entity: 'Wolf', field: 'cell', value: [4, 3]}], seconds: 3});
  return stopped === 'until';
}

test('a_chase_takes_the_cheapest_way', async () => {
  const field = (upper, lower) => ['#########', `#.${upper}.#`, '#.#####.#', `#${lower}#`, '#########'];
  assert.equal(await detours(field('..~..', '.......'), ['~ cost=2']), false);
  assert.equal(await detours(field('..~..', '.......'), ['~ cost=9']), true);
  assert.equal(await detours(field('.....', '======='), ['= cost=0.1']), true);
});

test('scene_check_finds_what_is_unknown_in_a_prefab_that_the_game_will_copy', async () => {
  server.writeFiles({'Prefabs/Slip.prefab.json': prefab('Slip', {Collider: {sise: 2}, Nope: {}})});
  for (const user of [map(['$'], {legend: ['$ prefab=Slip']}), thing('Nest', [0, 0], {Spawner: {prefab: 'Slip'}})]) {
    const {problems} = await new Scene(server, [user]).call('scene_check');
    assert.deepEqual(problems.map(({severity, code, file, component, property}) => [severity, code, file, component, property]), [
      ['warning', 'unknown_key', 'Prefabs/Slip.prefab.json', 'Collider', 'sise'],
      ['warning', 'unknown_component', 'Prefabs/Slip.prefab.json', 'Nope', null],
    ]);
  }
});
