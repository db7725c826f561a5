// Game.Nearest, Within, Ray, Path, Tile and SetTile.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {shareServer} from '../../support/harness.js';
import {seeded} from '../../support/scene.js';
import {assertNear, map, perform, press, thing} from '../movement/fixtures.js';
import {scriptsOn, warnings} from './fixtures.js';

const server = shareServer({files: {'Prefabs/Coin.prefab.json': {format: 1, entity: {name: 'Coin'}}}});
const {script, started, ask} = scriptsOn(server);
const names = 'local function names(list) local all = {} for i, e in ipairs(list) do all[i] = e.name end return table.concat(all, " ") end';
const red = {Team: {name: 'Red'}};
const things = [
  thing('Coin B', [0, 2]),
  thing('Coin A', [2, 0]),
  thing('Orc', [1, 0], {...red, Health: {}}, {children: [thing('Hat', [-0.5, 0])]}),
  thing('Elf', [3, 0], {Health: {}}),
  thing('Coin Off', [0, 0], {}, {active: false}),
];

test('within_is_nearest_first_and_then_in_tree_order', async () => {
  const lists = ['"Coin*"', '"Health"', '"Orc/Hat"', '{team = "red"}', '{team = "Red", name = "Hat"}', 'nil', '"Nobody"'];
  const answer = await ask(`${names} return {${lists.map((what) => `names(Game.Within({0, 0}, 2, ${what}))`)}}`, ...things);
  assert.deepEqual(answer, ['Coin B Coin A', 'Orc', 'Hat', 'Orc', 'Hat', 'Hat Orc Coin B Coin A', '']);
});

test('nearest_gives_the_distance_and_leaves_out_the_entity_that_it_starts_from', async () => {
  const nearest = (from, what) => ask(`local e, d = Game.Nearest(${from}, "${what}") return e and {e.name, d} or "none"`, ...things);
  assert.deepEqual(await nearest('{x = 1, y = 0}', 'Health'), ['Orc', 0]);
  assert.deepEqual(await nearest('Game.Find("Orc")', 'Health'), ['Elf', 2]);
  assert.deepEqual(await nearest('{0, 0}', 'Coin*'), ['Coin B', 2]);
  assert.equal(await nearest('{0, 0}', 'Nobody'), 'none');
});

test('the_index_agrees_with_a_look_at_everything_while_things_move_and_go', async () => {
  const below = seeded(15);
  const kinds = [{}, {Health: {}}, {Collider: {offset: [7, 0], isTrigger: true}}, {Patrol: {points: [[9, 4]], speed: 40}}, {...red, Body: {}}];
  const crowd = Array.from({length: 120}, () => thing('Ant', [below(24), below(24)], kinds[below(5)], {children: [thing('Leg', [below(3), 0])]}));
  const checker = script(`function S.update(self)
    for _, what in ipairs({"Ant", "Leg", "Health", "*"}) do
      local all, x, y, radius, near = Game.FindAll(what), math.random(-9, 40), math.random(0, 24), math.random(0, 5), {}
      all[math.random(#all)].position = {math.random(24), math.random(24)}
      for i, e in ipairs(all) do near[i] = {e, math.sqrt((e.worldPosition.x - x) ^ 2 + (e.worldPosition.y - y) ^ 2)} end
      table.sort(near, function(a, b) return a[2] < b[2] end)
      assert(Game.Nearest({x, y}, what) == near[1][1])
      local within = Game.Within({x, y}, radius, what)
      for i = 1, #within + 1 do assert(within[i] == (near[i][2] <= radius + 1e-7 and near[i][1] or nil)) end
      self.found = (self.found or 0) + #within
    end
    Game.Destroy(Game.Nearest({12, 12}, "Ant"))
  end`);
  const game = await server.play([thing('Checker', [0, 0], {Script: checker}), ...crowd]);
  await game.step(15);
  assert.deepEqual(await warnings(game), []);
  assert.ok((await game.read('Checker', 'Script.values.found')) > 100);
});

test('a_query_costs_by_what_is_near_and_counts_against_the_budget', async () => {
  const field = Array.from({length: 1600}, (_, i) => thing('Ant', [(i % 40) * 2, Math.floor(i / 40) * 2]));
  assert.equal(await ask('for i = 1, 5000 do Game.Nearest({i % 80, 9}, "Ant") end return true', ...field), true);
  const game = await started('for i = 1, 5000 do Game.Within({0, 0}, 999, "Ant") end', ...field);
  assert.match((await warnings(game))[0], /budget/);
});

const cast = (args, ...others) =>
  ask(`local h = Game.Ray(${args}) return h and {h.entity.name, {h.position.x, h.position.y}, {h.normal.x, h.normal.y}, h.column, h.row} or {}`, ...others)
    .then((hit) => (hit.length ? hit : null));

test('a_ray_stops_at_the_first_solid_or_the_first_match', async () => {
  const row = [
    thing('Eye', [0, 0], {Collider: {}}),
    thing('Far', [8, 0], {Collider: {}, Health: {}}),
    thing('Near', [5, 0], {Collider: {}}),
    thing('Mist', [2, 0], {Collider: {isTrigger: true}}),
  ];
  assert.deepEqual(await cast('{0, 0}, {16, 0}', ...row), ['Near', [4.5, 0], [-1, 0]]);
  assert.deepEqual(await cast('{16, 0}, "Eye"', ...row), ['Far', [8.5, 0], [1, 0]]);
  assert.deepEqual(await cast('{0, 0}, {16, 0}, "Health"', ...row), ['Far', [7.5, 0], [-1, 0]]);
  assert.deepEqual(await cast('{0, 0}, {16, 0}, "Mist"', ...row), ['Mist', [1.5, 0], [-1, 0]]);
  assert.equal(await cast('{0, 0}, {4, 0}', ...row), null);
  assert.equal(await cast('{4.5, 0}, {1, 0}', ...row), null);
});

test('a_ray_follows_circles_and_polygons', async () => {
  const ball = thing('Ball', [10, 0], {Collider: {shape: 'Circle', size: [10, 10]}});
  assertNear((await cast('{0, 3}, {20, 3}', ball)).slice(1), [[6, 3], [-0.8, 0.6]]);
  assert.equal(await cast('{4, -3}, {7, -6}', ball), null);
  const cup = thing('Cup', [0, 0], {Collider: {shape: 'Polygon', points: [[-4, -3], [0, 0], [4, -3], [4, 2], [-4, 2]]}});
  assertNear((await cast('{2, -9}, {2, 9}', cup)).slice(1), [[2, -1.5], [-0.6, -0.8]]);
  assert.equal(await cast('{-3, 1}, {9, 1}', cup), null);
});

test('a_ray_meets_tiles_and_names_their_cell', async () => {
  const cave = map(['..~#', '...#', '.-..', '#./#'], {tileSize: 2, legend: ['~ open', '- oneway', '/ slope=0,1']});
  assert.deepEqual(await cast('{-9, 1}, {23, 1}', cave), ['Map', [6, 1], [-1, 0], 3, 0]);
  assert.deepEqual(await cast('{0, 2}, {16, 2}', cave), ['Map', [6, 2], [-1, 0], 3, 1]);
  assert.deepEqual(await cast('{1, 16}, {1, 0}', cave), ['Map', [1, 8], [0, 1], 0, 3]);
  assert.deepEqual(await cast('{3, 0}, {3, 16}', cave), ['Map', [3, 4], [0, -1], 1, 2]);
  assert.equal(await cast('{3, 16}, {3, 0}', cave), null);
  assertNear((await cast('{5, 0}, {5, 16}', cave)).slice(1), [[5, 7], [-Math.SQRT1_2, -Math.SQRT1_2], 2, 3]);
});

const path = (args, ...others) =>
  ask(`local way, cost = Game.Path(${args}) if not way then return "none" end
       local cells = {} for i, p in ipairs(way) do cells[i] = p.x .. "," .. p.y end return {table.concat(cells, " "), cost}`, ...others);

test('a_path_is_the_cheapest_way_and_stays_on_the_map', async () => {
  const field = (cost) => map(['.~.', '...'], {legend: [`~ cost=${cost}`]});
  assert.deepEqual(await path('{0, 0}, {2.9, 0.1}', field(2)), ['1.5,0.5 2.5,0.5', 3]);
  assert.deepEqual(await path('{0, 0}, {2, 0}', field(4)), ['0.5,1.5 1.5,1.5 2.5,1.5 2.5,0.5', 4]);
  assert.deepEqual(await path('{0, 0}, {0.5, 0.5}', field(4)), ['', 0]);
  assert.equal(await path('{0, 0}, {2, 0}', map(['.#.'])), 'none');
  assert.equal(await path('{0, 0}, {1, 0}', map(['.#.'])), 'none');
});

test('a_path_goes_through_movers_but_not_crates_and_ends_beside_a_solid_goal', async () => {
  const between = (components) => path('{0, 0}, {2, 0}', map(['...']), thing('It', [1.5, 0.5], components));
  assert.deepEqual(await between({GridMovement: {}}), ['1.5,0.5 2.5,0.5', 2]);
  assert.equal(await between({Collider: {}, Pushable: {}}), 'none');
  const hero = thing('Hero', [0.5, 0.5], {GridMovement: {diagonal: true}});
  assert.deepEqual(await path('"Hero", "Rock"', hero, thing('Rock', [3.5, 2.5], {Collider: {}})), ['1.5,1.5 2.5,2.5', 2]);
});

test('tiles_are_read_and_written_by_column_and_row_from_0', async () => {
  const game = await started(
    `local m = Game.Find("Map")
     self.read = {Game.Tile(m, 0, 0), Game.Tile("Map", 2, 0), Game.Tile(m.Tilemap, 1, 1), tostring(Game.Tile(m, 3, 0)), tostring(Game.Tile(m, 0, -1))}
     Game.SetTile(m, 1, 0, ".") Game.SetTile(m, 2, 2, "🌲")
     self.after = Game.Tile(m, 2, 2) .. Game.Ray({2.5, 1.5}, {2.5, 9}).row`,
    map(['#≈é', '..']),
  );
  assert.deepEqual(await game.read('Asker', 'Script.values'), {read: ['#', 'é', '.', 'nil', 'nil'], after: '🌲2'});
  assert.deepEqual(await game.read('Map', 'Tilemap.tiles'), ['#.é', '..', '..🌲']);
});

test('a_tile_that_is_written_blocks_or_becomes_its_prefab', async () => {
  const statements = 'Game.SetTile("Map", 1, 0, "#") Game.SetTile("Map", 2, 0, "$")';
  const game = await started(statements, map(['...'], {legend: ['$ prefab=Coin']}), thing('Hero', [0.5, 0.5], {GridMovement: {}}));
  await perform(game, press('Right'));
  assert.deepEqual([await game.read('Hero', 'position'), await game.read('Coin', 'position')], [[0.5, 0.5], [2.5, 0.5]]);
});

test('a_condition_may_query_and_may_not_write', async () => {
  const game = await server.play([map(['.#']), ...things, ...Array.from({length: 30}, () => thing('Ant', [9, 9]))]);
  const lua = `Game.Nearest({9, 8}, "*").name .. #Game.Within({0, 0}, 9, {team = "Red"}) .. Game.Tile("Map", 1, 0)
    .. Game.Ray({0, 0.5}, {9, 0.5}).column .. #Game.Path({0, 0}, {0, 3})`;
  assert.deepEqual((await game.call('game_read', {readings: [{lua}]})).values, ['Ant1#13']);
  assert.match((await game.fails('game_read', {readings: [{lua: 'Game.SetTile("Map", 0, 0, "#")'}]})).message, /only reads/);
});

test('a_mistaken_argument_is_named', async () => {
  for (const [call, words] of [
    ['Nearest(3, "Orc")', /position or entity expected/],
    ['Nearest({0, 0}, {tema = "Red"})', /needs a `team`/],
    ['Within({0, 0}, "Orc")', /number expected/],
    ['Within({0, 0}, -1, "Orc")', /radius/],
    ['Ray({0, 0}, {1})', /two numbers/],
    ['Tile("Orc", 0, 0)', /"Orc" has no Tilemap/],
    ['Tile("Map", 0.5, 0)', /integer/],
    ['SetTile("Map", 0, 0, "##")', /one character/],
    ['SetTile("Map", -1, 0, "#")', /count from 0/],
    ['SetTile("Map", 0, 1e9, "#")', /A map may have/],
  ])
    assert.match((await warnings(await started(`Game.${call}`, map(['.']), ...things))).join(), words, call);
});
