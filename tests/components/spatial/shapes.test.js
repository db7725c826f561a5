// A Collider's circles and polygons: what sets them off, what clicks them, and bad polygons.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {shareServer} from '../../support/harness.js';
import {Scene, seeded} from '../../support/scene.js';
import {click, messages, thing} from '../movement/fixtures.js';

const server = shareServer({files: {'Scripts/Clicks.lua': 'return {clicked = function() Game.Send("Clicked") end}'}});

const cup = [[-3, -3], [-1, -3], [-1, 1], [1, 1], [1, -3], [3, -3], [3, 3], [-3, 3]];
const zone = (values, keys) => thing('Zone', [0, 0], {Collider: {isTrigger: true, enterMessage: 'In', exitMessage: 'Out', ...values}}, keys);
const probe = (position, velocity = [0, 0], name = 'Probe') => thing(name, position, {Collider: {size: [0.002, 0.002], isTrigger: true}, Body: {gravityScale: 0, velocity}});
const frames = async (game) => (await game.events({type: 'message'})).map(({name, frame}) => `${name}@${frame}`);

test('a_circle_is_entered_at_its_edge_and_not_at_the_box_around_it', async () => {
  // At a height of 3 a circle of radius 5 reaches from -4 to 4.
  const game = await server.play([zone({shape: 'Circle', size: [10, 1]}), probe([-6.05, 3], [6, 0])]);
  await game.step(130);
  assert.deepEqual(await frames(game), ['In@21', 'Out@101']);
});

test('a_fast_visitor_sets_off_a_circle_that_it_crosses_and_not_one_that_it_passes', async () => {
  const shots = [probe([-9, 9], [1200, -1200], 'Through'), probe([-9, 10.6], [1200, -1200], 'Past')];
  const game = await server.play([zone({shape: 'Circle', size: [2, 2]}), ...shots]);
  await game.step(2);
  assert.deepEqual(await messages(game), ['In:Through', 'Out:Through']);
});

test('the_hollow_of_a_concave_polygon_is_outside_it', async () => {
  const game = await server.play([zone({shape: 'Polygon', points: cup}), probe([-4.05, 0], [6, 0])]);
  await game.step(90);
  assert.deepEqual(await frames(game), ['In@11', 'Out@31', 'In@51', 'Out@71']);
});

test('random_polygons_hold_the_points_that_a_count_of_crossings_puts_inside_them', async () => {
  const below = seeded(7);
  const spots = Array.from({length: 81}, (_, index) => [(index % 9) - 4 + 0.13, Math.floor(index / 9) - 4 + 0.29]);
  for (let round = 0; round < 12; round++) {
    const count = 4 + below(round % 2 ? 8 : 100);
    const points = Array.from({length: count}, (_, index) => {
      const [reach, angle] = [1 + below(4), ((round % 3 ? 2 : -2) * Math.PI * index) / count];
      return [reach * Math.cos(angle), reach * Math.sin(angle)];
    });
    const sides = points.map((from, index) => [from, points[(index + 1) % count]]);
    const crossings = ([x, y]) => sides.filter(([[ax, ay], [bx, by]]) => ay > y !== by > y && ax + ((y - ay) / (by - ay)) * (bx - ax) > x).length;
    const probes = spots.map((spot, index) => thing(`${index}`, spot, {Collider: {size: [0, 0], isTrigger: true}}));
    const game = await server.play([zone({shape: 'Polygon', points}), ...probes]);
    assert.deepEqual(await game.read('Zone', 'Collider.touching'), spots.flatMap((spot, index) => (crossings(spot) % 2 ? [`${index}`] : [])));
    await game.stop();
  }
});

test('a_shape_turns_and_mirrors_with_its_entity', async () => {
  const wedge = {shape: 'Polygon', points: [[0, 0], [2, 0], [0, 2], [0, 0]], offset: [1, 0]};
  const probes = [probe([1.5, 0.5], [0, 0], 'Right'), probe([-1.5, 0.5], [0, 0], 'Left'), probe([-0.5, 1.5], [0, 0], 'Below')];
  for (const [keys, name] of [[{}, 'Right'], [{scale: [-1, 1]}, 'Left'], [{rotation: 90}, 'Below']])
    assert.deepEqual(await (await server.play([zone(wedge, keys), ...probes])).read('Zone', 'Collider.touching'), [name]);
});

test('a_click_counts_only_on_the_shape', async () => {
  for (const [Collider, on, off] of [[{shape: 'Circle', size: [2, 2]}, [0.7, 0.7], [0.8, 0.8]], [{shape: 'Polygon', points: cup}, [2, -2], [0, -2]]]) {
    const game = await server.play([thing('Target', [0, 0], {Collider, Script: {file: 'Clicks'}})]);
    await game.step({frames: 2, acts: [click(off)]});
    assert.deepEqual(await messages(game), []);
    await game.step({frames: 2, acts: [click(on)]});
    assert.deepEqual(await messages(game), ['Clicked']);
  }
});

test('a_body_that_a_solid_circle_stops_has_touched_it', async () => {
  const game = await server.play([zone({shape: 'Circle', size: [2, 2], isTrigger: false}), probe([-2, 0.9], [6, 0])]);
  await game.step(20);
  assert.deepEqual(await messages(game), ['In:Probe']);
});

test('a_bad_polygon_is_an_error_that_names_the_cause', async () => {
  const many = Array.from({length: 129}, (_, index) => [Math.cos(index / 21), Math.sin(index / 21)]);
  const cases = [
    [[[0, 0], [1, 1], [1, 0], [0, 1]], /crosses itself: its side from \[0, 0\] to \[1, 1\] meets the one from \[1, 0\] to \[0, 1\]/],
    [[[0, 0], [1, 0], [2, 0]], /no area/],
    [[[0, 0], [2, 0], [1, 0]], /no area/],
    [[[0, 0], [1, 0]], /from 3 to 128 `points`.*has 2/],
    [many, /has 129/],
    [[[0, 0], [1e300, 0], [0, 1]], /within 1000000/],
  ];
  for (const [points, cause] of cases) {
    const scene = new Scene(server, [thing('Rock', [0, 0], {Collider: {}})]);
    const game = await server.play(scene.name);
    assert.match((await scene.set('Rock', 'Collider', {shape: 'Polygon', points})).warnings[0], cause);
    assert.match((await scene.call('scene_check')).problems[0].message, cause);
    assert.match((await scene.fails('game_start')).message, cause);
    await game.call('component_set', {entity: 'Rock', component: 'Collider', values: {shape: 'Polygon', points}});
    assert.match((await game.events({type: 'warning'}))[0].message, cause);
  }
});
