// Player, Body, Patrol, Chase and the walk act, away from any grid.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {assertNear, doing, hold, map, moves, perform, press, testAtEachRate, thing, walk} from './fixtures.js';
import {shareServer} from '../../support/harness.js';

const server = shareServer();
const hero = (position, more = {}) => thing('Hero', position, {Player: {}, Collider: {}, ...more});
const wall = (position, size, more = {}) => thing('Wall', position, {Collider: {size, ...more}});
const floor = thing('Floor', [0, 1], {Collider: {size: [200, 1]}});
const positionOf = (game, name = 'Hero') => game.read(name, 'position');

testAtEachRate('player_moves_at_its_speed_and_faces_the_way', async (fps) => {
  const game = await server.play([hero([0, 0], {Player: {speed: 3}})], {fps});
  await game.step({acts: [hold('Left')], seconds: 2});
  assertNear(await positionOf(game), [-6, 0]);
  assert.equal(await game.read('Hero', 'facing'), 'west');
  assert.equal(await game.read('Hero', 'isMoving'), true);
  await game.act({type: 'release', action: 'Left'});
  assert.equal(await game.read('Hero', 'isMoving'), false);
});

test('diagonal_is_no_faster', async () => {
  const game = await server.play([hero([0, 0])]);
  await game.step({acts: [hold('Right'), hold('Up')], seconds: 1});
  assertNear(await positionOf(game), [Math.sqrt(8), -Math.sqrt(8)]);
});

testAtEachRate('fast_player_stops_at_a_thin_wall', async (fps) => {
  const game = await server.play([hero([0, 0], {Player: {speed: 900}}), wall([7, 0], [0.02, 4])], {fps});
  await game.step({acts: [hold('Right')], seconds: 1});
  assertNear(await positionOf(game), [6.49, 0]);
});

testAtEachRate('player_slides_along_tiles_into_a_corner', async (fps) => {
  const room = map(['########', '#......#', '#......#', '########']);
  const game = await server.play([room, hero([1.5, 1.5])], {fps});
  await game.step({acts: [hold('Right'), hold('Down')], seconds: 3});
  assertNear(await positionOf(game), [6.5, 2.5]);
});

test('mover_with_no_collider_is_half_a_unit_wide', async () => {
  const game = await server.play([map(['...#']), thing('Hero', [0.5, 0.5], {Player: {}})]);
  await game.step({acts: [hold('Right')], seconds: 1});
  assertNear(await positionOf(game), [2.75, 0.5]);
});

test('box_that_starts_in_a_wall_goes_along_it_and_no_deeper', async () => {
  const game = await server.play([map(['......', '######']), hero([0.5, 0.8])]);
  await game.step({acts: [press('Down', 30)], frames: 30});
  await game.step({acts: [press('Right', 60)], frames: 60});
  assertNear(await positionOf(game), [4.5, 0.8]);
});

test('hidden_inactive_trigger_and_other_layer_do_not_block', async () => {
  const game = await server.play([
    hero([0, 0], {Collider: {layer: 'Ground'}}),
    {...wall([2, 0], [1, 1]), visible: false},
    {...wall([4, 0], [1, 1]), active: false},
    wall([6, 0], [1, 1], {isTrigger: true}),
    wall([8, 0], [1, 1], {layer: 'Air'}),
    wall([11, 0], [1, 1], {layer: 'ground', offset: [1, 0]}),
  ]);
  await game.step({acts: [hold('Right')], seconds: 5});
  assertNear(await positionOf(game), [11, 0]);
});

test('wall_is_scaled_and_turned_with_what_it_is_inside', async () => {
  const gate = thing('Gate', [6, 0], {}, {rotation: 90, scale: [2, 2], children: [wall([0, 0], [3, 1])]});
  const game = await server.play([hero([0, 2]), gate]);
  await game.step({acts: [hold('Right')], seconds: 2});
  assertNear(await positionOf(game), [4.5, 2]);
});

test('body_falls_on_a_parabola', async () => {
  const game = await server.play([thing('Ball', [0, 0], {Body: {velocity: [3, -5], gravityScale: 0.5}})]);
  await game.step({seconds: 2});
  assertNear(await positionOf(game, 'Ball'), [6, 10]);
  assertNear(await game.read('Ball', 'Body.Speed'), Math.hypot(3, 15));
  assert.equal(await game.read('Ball', 'onGround'), false);
});

testAtEachRate('fast_body_lands_on_a_thin_floor', async (fps) => {
  const ball = thing('Ball', [0, -300], {Body: {velocity: [0, 5000]}, Collider: {}});
  const game = await server.play([ball, map(['#'], {tileSize: 0.1})], {fps});
  await game.step({seconds: 1});
  assert.deepEqual(await positionOf(game, 'Ball'), [0, -0.5]);
  assert.deepEqual(await game.read('Ball', 'velocity'), [0, 0]);
  assert.equal(await game.read('Ball', 'onGround'), true);
});

testAtEachRate('body_bounces_with_part_of_its_speed', async (fps) => {
  const ball = thing('Ball', [0, 0], {Body: {velocity: [4, 0], gravityScale: 0, bounciness: 0.5}, Collider: {}});
  const game = await server.play([ball, wall([3.1, 0], [1, 1])], {fps});
  await game.step({seconds: 1});
  assertNear(await positionOf(game, 'Ball'), [1.15, 0]);
  assert.deepEqual(await game.read('Ball', 'velocity'), [-2, 0]);
});

test('resting_body_falls_when_its_floor_goes', async () => {
  const game = await server.play([floor, thing('Box', [0, 0], {Body: {}, Collider: {}})]);
  await game.step(30);
  await game.step({acts: [doing('Floor', 'Hide')], seconds: 1});
  assertNear(await positionOf(game, 'Box'), [0, 10]);
});

test('body_rides_a_patrolling_platform', async () => {
  const lift = thing('Lift', [0, 1], {Collider: {size: [3, 1]}, Patrol: {points: [[3, -4]], speed: 5, mode: 'Once', running: false}});
  const game = await server.play([lift, thing('Box', [0, 0], {Body: {}, Collider: {}})]);
  await game.step(2);
  await game.step({acts: [doing('Lift', 'Start')], seconds: 2});
  assertNear(await positionOf(game, 'Box'), [3, -4]);
});

test('player_jumps_its_height_only_from_the_ground', async () => {
  const game = await server.play([floor, hero([0, 0], {Player: {jump: 2.5}, Body: {}})]);
  assert.deepEqual(await moves(game), ['Left', 'Right', 'Jump']);
  await game.step({acts: [press('Jump'), press('Jump', 1, {at: 10}), press('Right', 15), hold('Up')], frames: 30});
  assertNear(await positionOf(game), [1, -2.5]);
  await game.step(40);
  assertNear(await positionOf(game), [1, 0]);
});

const guard = (values, more = {}) => thing('Guard', [10, 10], {Patrol: values, ...more});

async function placesEachSecond(game, seconds) {
  const places = [];
  for (let second = 0; second < seconds; second++) {
    await game.step({seconds: 1});
    const [x, y] = await positionOf(game, 'Guard');
    places.push([x - 10, y - 10]);
  }
  return places;
}

testAtEachRate('patrol_goes_there_and_back', async (fps) => {
  const game = await server.play([guard({points: [[2.5, 0]]})], {fps});
  assertNear(await placesEachSecond(game, 3), [[2, 0], [1, 0], [1, 0]]);
});

test('patrol_loops_through_its_start', async () => {
  const game = await server.play([guard({points: [[2, 0], [2, 2], [0, 2]], mode: 'Loop'})]);
  assertNear(await placesEachSecond(game, 5), [[2, 0], [2, 2], [0, 2], [0, 0], [2, 0]]);
});

test('start_on_the_route_is_not_a_stop', async () => {
  const game = await server.play([guard({points: [[-2, 0], [2, 0]]})]);
  assertNear(await placesEachSecond(game, 7), [-2, 0, 2, 0, -2, 0, 2].map((x) => [x, 0]));
});

test('patrol_waits_at_each_stop_and_once_ends', async () => {
  const game = await server.play([guard({points: [[0, 0], [2, 0], [2, -2]], mode: 'Once', wait: 1})]);
  assertNear(await placesEachSecond(game, 4), [[2, 0], [2, 0], [2, -2], [2, -2]]);
  assert.equal(await game.read('Guard', 'running'), false);
  assert.equal(await game.read('Guard', 'facing'), 'north');
});

test('patrol_stops_and_starts', async () => {
  const game = await server.play([guard({points: [[8, 0]]})]);
  await game.step({acts: [{...doing('Guard', 'Stop'), at: 30}, {...doing('Guard', 'Start'), at: 90}], frames: 120});
  assertNear(await positionOf(game, 'Guard'), [12, 10]);
});

testAtEachRate('patrol_turns_back_at_a_wall_that_appears', async (fps) => {
  const gate = {...wall([14, 10], [1, 1]), visible: false};
  const game = await server.play([guard({points: [[8, 0]]}, {Collider: {}}), gate], {fps});
  await game.step({seconds: 1});
  await game.step({acts: [doing('Wall', 'Show')], seconds: 1});
  assertNear(await positionOf(game, 'Guard'), [12, 10]);
});

test('patrols_with_nowhere_to_go_stay_put', async () => {
  const game = await server.play([guard({points: [[0, 0], [0, 0]]}), thing('Still', [1, 1], {Patrol: {}})]);
  await game.step(3);
  assert.deepEqual([await positionOf(game, 'Guard'), await positionOf(game, 'Still')], [[10, 10], [1, 1]]);
});

testAtEachRate('chase_closes_to_its_stop_distance', async (fps) => {
  const game = await server.play([hero([0, 0]), thing('Wolf', [3, 4], {Chase: {speed: 2, stopDistance: 1.5}})], {fps});
  await game.step({seconds: 1});
  assertNear(await positionOf(game, 'Wolf'), [1.8, 2.4]);
  await game.step({seconds: 2});
  assertNear(await positionOf(game, 'Wolf'), [0.9, 1.2]);
  assert.equal(await game.read('Wolf', 'isChasing'), true);
});

test('chase_ignores_what_is_out_of_range_or_hidden', async () => {
  const game = await server.play([
    thing('Far', [6.5, 0]),
    thing('Hidden', [3, 0], {}, {visible: false}),
    thing('A', [0, 0], {Chase: {target: 'Far'}}),
    thing('B', [0, 0], {Chase: {target: 'Hidden'}}),
  ]);
  await game.step(10);
  for (const name of ['A', 'B']) {
    assert.deepEqual([await positionOf(game, name), await game.read(name, 'isChasing')], [[0, 0], false]);
  }
});

test('chase_is_stopped_by_walls_and_pauses_a_patrol', async () => {
  const wolf = thing('Wolf', [5, 0], {Chase: {}, Patrol: {points: [[5, 0]]}, Collider: {}});
  const game = await server.play([hero([0, 0]), wall([2, 0], [1, 9]), wolf]);
  await game.step({seconds: 2});
  assertNear(await positionOf(game, 'Wolf'), [3, 0]);
});

const maze = map(['#######', '#.#...#', '#.#.#.#', '#...#.#', '#######']);

testAtEachRate('walk_goes_through_corridors_as_wide_as_the_walker', async (fps) => {
  const game = await server.play([maze, hero([1.5, 1.5]), thing('Exit', [5.5, 3.5], {Geometry: {}})], {fps});
  const reply = await game.step({acts: [walk('Exit')]});
  assert.deepEqual(reply.acts, [{taken: true}]);
  assert.deepEqual(await positionOf(game), [5.5, 3.5]);
  assert.equal(reply.frame, Math.ceil(2.5 * fps));
});

test('walk_goes_straight_where_it_can', async () => {
  const game = await server.play([hero([0, 0])]);
  await game.step({acts: [walk([6, 8])], seconds: 1.25});
  assertNear(await positionOf(game), [3, 4]);
  assert.equal(await game.read('idle'), false);
});

test('walk_finds_a_gap_between_colliders', async () => {
  const pen = [wall([3, -2.2], [1, 3.8]), wall([3, 2.5], [1, 3.2]), wall([0, -4], [7, 1]), wall([0, 4], [7, 1]), wall([-3, 0], [1, 9])];
  const game = await server.play([hero([0, 2]), ...pen]);
  await perform(game, walk([6, 3]));
  assert.deepEqual(await positionOf(game), [6, 3]);
});

test('walk_to_something_solid_ends_beside_it_and_facing_it', async () => {
  const game = await server.play([hero([0, 0]), thing('Baker', [0, -5], {Collider: {}})]);
  await perform(game, walk('Baker'));
  assert.deepEqual([await positionOf(game), await game.read('Hero', 'facing')], [[0, -4], 'north']);
});

test('walk_with_no_way_is_refused', async () => {
  const game = await server.play([map(['###', '#.#', '###']), hero([6, 1.5])]);
  for (const outcome of await perform(game, walk([1.5, 1.5]), walk([2.5, 0.5]))) {
    assert.equal(outcome.taken, false);
    assert.match(outcome.reason, /^Hero has no way to \[.*closes it off/);
  }
  assert.deepEqual(await positionOf(game), [6, 1.5]);
  const [nobody] = await perform(await server.play([]), walk([1, 1]));
  assert.match(nobody.reason, /takes a Player/);
});

test('walk_finds_a_new_way_when_its_own_is_blocked', async () => {
  const game = await server.play([hero([0, 0]), {...wall([4, 0], [1, 3]), visible: false}]);
  await game.step({acts: [walk([8, 0]), {...doing('Wall', 'Show'), at: 10}]});
  assert.deepEqual(await positionOf(game), [8, 0]);
});

test('key_ends_a_walk', async () => {
  const game = await server.play([hero([0, 0])]);
  await game.step({acts: [walk([8, 0]), press('Down', 15, {at: 30})], frames: 120});
  assertNear(await positionOf(game), [2, 1]);
});

testAtEachRate('walk_jumps_walls_and_gaps_that_it_can', async (fps) => {
  const level = map(['..............#.', '..............#.', '..............#.', '...#..........#.', '#######..#######']);
  const game = await server.play([level, hero([0.5, 3.5], {Player: {jump: 2}, Body: {}})], {fps});
  const outcomes = await perform(game, walk([12.5, 3.5]), walk([15.5, 3.5]));
  assert.deepEqual(outcomes.map(({taken}) => taken), [true, false]);
  await game.step({seconds: 1});
  assertNear(await positionOf(game), [12.5, 3.5]);
});

test('rewind_into_a_walk_goes_on_to_the_same_hash', async () => {
  const trap = thing('Trap', [3.5, 2.5], {Collider: {isTrigger: true, enterMessage: 'In', exitMessage: 'Out'}});
  const game = await server.play([maze, hero([1.5, 1.5]), trap, guard({points: [[1, 0]]}, {Collider: {}})]);
  await game.step({acts: [walk([5.5, 3.5])], frames: 160});
  const hash = await game.read('hash');
  await game.call('game_rewind', {frame: 75});
  await game.step(85);
  assert.equal(await game.read('hash'), hash);
});

test('control_off_and_an_open_dialogue_stop_input', async () => {
  for (const step of [{action: 'SET_PLAYER_CONTROL', bool_value: false}, {action: 'SHOW_DIALOG', text: 'Wait.'}]) {
    const entities = [hero([0, 0], {Attack: {}}), thing('Pawn', [5, 5], {GridMovement: {}})];
    const game = await server.play({entities, onLoad: 'hold', scripts: {hold: [step]}});
    await game.step(1);
    const {acts} = await game.step({acts: [hold('Right'), press('Fire'), walk([3, 3])], frames: 20});
    assert.equal(acts[2].taken, false);
    assert.deepEqual([await positionOf(game), await positionOf(game, 'Pawn'), await game.read('Hero', 'cooldownLeft')], [[0, 0], [5, 5], 0]);
  }
});

testAtEachRate('random_balls_stay_out_of_walls_and_reading_changes_nothing', async (fps) => {
  let seed = fps;
  const chance = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const isRim = (x, y) => x % 11 === 0 || y % 11 === 0;
  const rows = Array.from({length: 12}, (_, y) => Array.from({length: 12}, (_, x) => (isRim(x, y) || (y > 1 && chance() < 0.2) ? '#' : '.')).join(''));
  const balls = Array.from({length: 10}, (_, i) => {
    const Body = {velocity: [chance() * 200 - 100, chance() * 200 - 100], bounciness: chance(), gravityScale: i % 2};
    return thing(`Ball${i}`, [i + 1.5, 1.5], {Body, Collider: {size: [0.6, 0.6], enterMessage: 'Bump'}});
  });
  const readings = balls.flatMap(({name}) => ['position', 'touching', 'onGround'].map((field) => ({entity: name, field})));
  const watched = await server.play([map(rows), ...balls], {fps});
  const left = await server.play(watched.scene, {fps});
  for (let look = 0; look < 30; look++) {
    const {values} = await watched.step({frames: 2, watch: readings});
    for (const [x, y] of values.filter((_, index) => index % 3 === 0)) {
      for (const dx of [-0.299, 0.299]) for (const dy of [-0.299, 0.299]) assert.equal(rows[Math.floor(y + dy)][Math.floor(x + dx)], '.');
    }
  }
  await left.step(60);
  assert.equal(await watched.read('hash'), await left.read('hash'));
});

test('patrol_in_mid_stride_obeys_a_stop_a_teleport_a_new_wall_and_being_switched_off', async () => {
  const xAfter = async (change) => {
    const game = await server.play([{name: 'Guard', components: [{type: 'Patrol', points: [[30, 0]], speed: 7.5}]}]);
    await game.step(8);
    await change(game);
    await game.step(16);
    return game.read('Guard', 'position.x');
  };
  const update = (game, keys) => game.call('entity_update', {entity: 'Guard', ...keys});
  assert.equal(await xAfter(() => {}), 3);
  assert.equal(await xAfter((game) => game.act({type: 'do', entity: 'Guard', action: 'Stop'})), 1);
  assert.equal(await xAfter((game) => game.act({type: 'do', entity: 'Guard', action: 'Start'})), 3.125);
  assert.equal(await xAfter((game) => update(game, {position: [40, 0]})), 38);
  assert.equal(await xAfter((game) => update(game, {active: false})), 1);
  assert.equal(await xAfter((game) => update(game, {active: false}).then(() => game.step(5)).then(() => update(game, {active: true}))), 3);
  assert.equal(await xAfter((game) => game.call('component_remove', {entity: 'Guard', component: 'Patrol'})), 1);
  assert.ok((await xAfter((game) => game.call('entity_create', {position: [3, 0], components: [{type: 'Collider'}]}))) < 2.26);
});

test('explanation_of_a_patrols_position_names_the_patrol', async () => {
  const game = await server.play([{name: 'Guard', components: [{type: 'Patrol', points: [[30, 0]]}]}]);
  await game.step(8);
  const {frame, causes} = await game.call('game_explain', {entity: 'Guard', field: 'position'});
  assert.equal(frame, 8);
  assert.match(JSON.stringify(causes[0]), /Guard.*Patrol/);
});

test('resting_body_falls_when_something_else_walks_it_off_its_ledge', async () => {
  const game = await server.play([
    {name: 'Ledge', position: [0, 1], components: [{type: 'Collider'}]},
    {name: 'Crate', components: [{type: 'Collider'}, {type: 'Body'}, {type: 'GridMovement', stepTime: 0}]},
  ]);
  await game.step(30);
  await game.step({frames: 60, acts: [{type: 'press', action: 'Right'}]});
  assert.equal(await game.read('Crate', 'position.x'), 1);
  assert.ok((await game.read('Crate', 'position.y')) > 5);
});

test('patrol_in_mid_stride_is_the_only_cause_of_its_move', async () => {
  const game = await server.play([{name: 'Guard', components: [{type: 'Patrol', points: [[9, 0]]}]}]);
  await game.step(30);
  const {causes} = await game.call('game_explain', {entity: 'Guard', field: 'position'});
  assert.deepEqual(causes.map(({component}) => component), ['Patrol']);
});

test('resting_body_stands_on_a_wall_that_comes_under_it_as_one_that_is_awake_does', async () => {
  const wall = (name, x) => ({name, position: [x, 1], components: [{type: 'Collider', size: [4, 1]}]});
  const hashAfter = async (values) => {
    const game = await server.play(scene);
    await game.step(30);
    await game.call('entity_update', {entity: 'Slab', position: [0, 1]});
    await game.call('component_set', {entity: 'Crate', component: 'Body', values});
    await game.step(2);
    return game.read('hash');
  };
  const scene = server.makeScene([wall('Slab', 20), wall('Floor', 0), {name: 'Crate', components: [{type: 'Collider'}, {type: 'Body'}]}]);
  assert.equal(await hashAfter({}), await hashAfter({bounciness: 0}));
});

test('player_reaches_things_from_its_geometry_however_far_that_lies', async () => {
  const game = await server.play({
    entities: [
      {name: 'Hero', facing: 'east', components: [{type: 'Player'}, {type: 'Geometry', shape: 'Polyline', points: [[0, 0], [9, 0]]}]},
      {name: 'Bell', position: [9, 0], components: [{type: 'ScriptSlots', onInteract: 'ring'}]},
    ],
    scripts: {ring: [{action: 'SET_SAVE_FLAG', save_flag: 'Rung'}]},
  });
  await game.act({type: 'press', action: 'Interact'});
  assert.equal(await game.read('flags.Rung'), true);
});

test('grid_mover_is_no_player_once_it_walks_where_the_computer_plays_its_team', async () => {
  const game = await server.play([
    {name: 'Hero', components: [{type: 'GridMovement', stepTime: 0}, {type: 'Team', name: 'Enemy'}]},
    {name: 'Lair', position: [2, 0], components: [{type: 'Room', size: [3, 3]}, {type: 'TurnOrder', within: 'Lair'}]},
    {name: 'Dog', position: [-3, 0], components: [{type: 'Chase', speed: 0}]},
  ]);
  await game.step(2);
  assert.equal(await game.read('Dog', 'Chase.isChasing'), true);
  await game.step({frames: 120, acts: [{type: 'press', action: 'Right'}]});
  assert.deepEqual([await game.read('Hero', 'position'), await game.read('Dog', 'Chase.isChasing')], [[1, 0], false]);
});
