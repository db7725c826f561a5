// A RigidBody among tiles, walkers, sensors and edits.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {shareServer} from '../../support/harness.js';
import {Scene} from '../../support/scene.js';
import {assertNear, doing, hold, map, messages, testAtEachRate, thing} from '../movement/fixtures.js';
import {assertWithin, ball, box, ground, push, sample, tower, warnings} from './fixtures.js';

const server = shareServer({
  files: {
    'Prefabs/Shot.prefab.json': {format: 1, entity: ball('Shot', [0, 0], {gravityScale: 0}, {DamageOnTouch: {destroyOnWall: true}})},
    'Scripts/Probe.lua': `return {update = function(self)
      local hit = Game.Ray({-5, 0}, {5, 0})
      self.distance, self.nearest = hit.distance, Game.Nearest({0, 9}, "RigidBody").name
      if Game.Frame() == 1 then hit.entity.RigidBody:Push({3, 0}) end
    end}`,
  },
});

const isAsleep = (game, name) => game.read(name, 'RigidBody.isAsleep');

testAtEachRate('a_fast_ball_does_not_pass_through_a_wall', async (fps) => {
  const walls = [thing('Wall', [10.005, 0], {Collider: {size: [0.01, 9]}}), {...map(['#', '#', '#']), position: [10, -1.5]}, box('Wall', [10.5, 0], {gravityScale: 0, mass: 1e6})];
  for (const speed of [95, 1000, 1e9]) {
    for (const wall of walls) {
      const game = await server.play([wall, ball('Ball', [0, 0], {gravityScale: 0, velocity: [speed, 0]}, {Collider: {shape: 'Circle', size: [0.5, 0.5]}})], {fps});
      await game.step(fps);
      assertWithin(await game.read('Ball', 'position'), [9.75, 0], 0.07);
      await game.stop();
    }
  }
});

test('two_fast_balls_meet', async () => {
  const game = await server.play([ball('A', [-9, 0], {gravityScale: 0, velocity: [600, 0]}), ball('B', [9, 0], {gravityScale: 0, velocity: [-600, 0]})]);
  await game.step(5);
  assertWithin([await game.read('A', 'position.x'), await game.read('B', 'position.x')], [-0.5, 0.5], 0.01);
});

test('a_sliding_box_does_not_catch_on_the_seams_of_tiles_or_of_colliders', async () => {
  const floors = [[map(['#'.repeat(100), '#.'.repeat(50)])], Array.from({length: 100}, (_, x) => thing('Block', [x + 0.5, 0.5], {Collider: {}}))];
  for (const floor of floors) {
    for (const [make, speed] of [[box, 0.9], [box, 7], [box, 45], [ball, 7]]) {
      const game = await server.play([...floor, make('Slider', [1.4, -0.492], {friction: 0, velocity: [speed, 0]})]);
      await game.step(120);
      assertWithin(await game.read('Slider', 'position'), [1.4 + 2 * speed, -0.495], 0.006);
      assertWithin(await game.read('Slider', 'RigidBody.velocity'), [speed, 0], 1e-3);
      await game.stop();
    }
  }
});

test('it_rests_on_sloped_tiles_and_slabs', async () => {
  const legend = ['/ slope=up', '_ slab=0,0.5,1,1'];
  const tiles = ['.../#', '../##', './###', '/####', '#####___'];
  const game = await server.play([map(tiles, {legend}), box('OnSlope', [1.6, 1.6], {friction: 2}, {Collider: {size: [1.5, 0.4]}}, {rotation: -40}), box('OnSlab', [6.5, 2])]);
  await game.step(120);
  const [x, y] = await game.read('OnSlope', 'position');
  assertWithin([(4 - x - y) / Math.SQRT2, await game.read('OnSlope', 'rotation') / 45], [0.2, -1], 0.012);
  assertWithin(await game.read('OnSlab', 'position'), [6.5, 4], 0.012);
});

test('it_goes_up_through_a_one_way_floor_and_lands_on_it', async () => {
  for (const floor of [map(['---'], {legend: ['- oneway']}), thing('Floor', [1.5, 0.5], {Collider: {size: [3, 1], oneWay: true}})]) {
    for (const [speed, y] of [[-12, -0.5], [-40, -0.5], [-9, 2.5]]) {
      const game = await server.play([floor, {...ground(), position: [0, 3]}, box('Crate', [1.5, 2.5], {velocity: [0, speed]})]);
      await game.step(300);
      assertWithin(await game.read('Crate', 'position'), [1.5, y], 0.012);
    }
  }
});

test('a_concave_polygon_holds_a_ball_in_its_hollow', async () => {
  const points = [[-2, -2], [-1, -2], [-1, -1], [1, -1], [1, -2], [2, -2], [2, 0], [-2, 0]];
  const game = await server.play([ground(), box('Cup', [0, -1], {}, {Collider: {shape: 'Polygon', points}}), ball('Ball', [0, -6])]);
  await game.step(180);
  assertWithin(await game.read('Cup', 'position'), [0, 0], 0.02);
  assertWithin(await game.read('Ball', 'position'), [0, -1.5], 0.03);
});

test('the_colliders_inside_a_body_are_its_parts', async () => {
  const legs = [-1, 1].map((x) => thing('Leg', [x, 1], {Collider: {size: [0.2, 1]}}));
  const game = await server.play([ground(), box('Table', [0, -3], {}, {Collider: {size: [3, 1]}}, {children: legs, rotation: 10})]);
  await game.step(180);
  assertWithin([await game.read('Table', 'position.y'), await game.read('Table', 'rotation')], [-1.5, 0], 0.3);
  assert.equal(await isAsleep(game, 'Table'), true);
});

test('a_body_moves_in_the_world_whatever_it_is_inside', async () => {
  const inner = box('Inner', [2, 0], {velocity: [1, 0], spin: 30});
  for (const outer of [thing('Outer', [0, 0], {}, {scale: [-1, 1]}), box('Outer', [0, 0], {velocity: [-5, 0], spin: 200}, {}, {rotation: 180})]) {
    const game = await server.play([{...outer, children: [inner]}]);
    await game.step(60);
    assertNear(await game.read('Inner', 'worldPosition'), [-1, 10]);
    assertNear(await game.read('Inner', 'rotation'), outer.scale ? -30 : -170);
  }
});

test('fixed_rotation_keeps_a_box_upright_on_a_ledge', async () => {
  const ledge = thing('Ledge', [-0.8, 0.5], {Collider: {}});
  for (const fixedRotation of [true, false]) {
    const game = await server.play([ledge, box('Crate', [0, -0.5], {fixedRotation})]);
    await game.step(90);
    assert.equal((await game.read('Crate', 'rotation')) === 0, fixedRotation);
    assert.equal(await isAsleep(game, 'Crate'), fixedRotation);
  }
});

test('layers_keep_bodies_apart_and_only_walls_stop_a_trigger', async () => {
  const on = (name, y, Collider) => box(name, [0, y], {}, {Collider});
  const game = await server.play([ground(), on('Red', -0.5, {layer: 'red'}), on('Blue', -2, {layer: 'Blue'}), on('Ghost', -4, {isTrigger: true}), thing('Bare', [0, -6], {RigidBody: {}})]);
  await game.step(120);
  assertWithin(await Promise.all(['Red', 'Blue', 'Ghost', 'Bare'].map((name) => game.read(name, 'position.y'))), [-0.5, -0.5, -0.5, -0.25], 0.012);
});

test('a_kinematic_body_keeps_its_motion_and_a_static_one_has_none', async () => {
  const moving = {velocity: [1, 0], spin: 45};
  const game = await server.play([box('Kinematic', [0, 0], {mode: 'Kinematic', ...moving}), box('Static', [2, 0], {mode: 'Static', ...moving})]);
  await game.step({frames: 240, acts: [push('Static', [1, 0])]});
  assertNear([await game.read('Kinematic', 'position'), await game.read('Kinematic', 'rotation'), await game.read('Static', 'position')], [[4, 0], 180, [2, 0]]);
  assert.match((await warnings(game))[0], /^not_dynamic: Push did nothing to "Static"/);
});

test('a_moving_platform_carries_a_crate', async () => {
  const Collider = {size: [4, 1]};
  const Tilemap = {tiles: ['####']};
  const RigidBody = {mode: 'Kinematic', velocity: [1, 0]};
  const Patrol = {points: [[20, 0]], speed: 1};
  for (const [components, y] of [[{Collider, RigidBody}, 0.5], [{Collider, Patrol}, 0.5], [{Tilemap, RigidBody}, 0], [{Tilemap, Patrol}, 0]]) {
    const game = await server.play([thing('Platform', [0, y], components), box('Crate', [1, -0.5])]);
    await game.step(300);
    assertWithin(await game.read('Crate', 'position'), [5.95, -0.5], 0.03);
  }
});

test('a_player_and_a_patrol_push_a_sleeping_crate_along', async () => {
  for (const mover of [{Player: {speed: 2}}, {Player: {speed: 2, jump: 1}, Body: {}}, {Patrol: {points: [[20, 0]], speed: 2}}, {Patrol: {points: [[20, 0]], speed: 2, pushes: true}}]) {
    const game = await server.play([ground(), thing('Pusher', [-3, -0.5], {Collider: {}, ...mover}), box('Crate', [0, -0.5], {mass: 5})]);
    await game.step({frames: 55, acts: [hold('Right')]});
    assert.equal(await isAsleep(game, 'Crate'), true);
    await game.step(125);
    assertWithin(await game.read('Crate', 'position'), [3.9, -0.5], 0.25);
  }
});

test('a_crate_against_a_wall_holds_the_player_back', async () => {
  const game = await server.play([ground(), thing('Wall', [2, -0.5], {Collider: {}}), thing('Hero', [-2, -0.5], {Collider: {}, Body: {}, Player: {}}), box('Crate', [0, -0.5])]);
  await game.step({frames: 180, acts: [hold('Right')]});
  assertWithin([await game.read('Hero', 'position.x'), ...(await game.read('Crate', 'position'))], [0, 1, -0.5], 0.04);
});

test('a_body_stands_on_a_crate_which_then_sleeps', async () => {
  const game = await server.play([ground(), box('Crate', [0, -0.5]), thing('Hero', [0, -3], {Collider: {}, Body: {}})]);
  await game.step(120);
  assertWithin(await game.read('Hero', 'position'), [0, -1.5], 0.012);
  assert.deepEqual([await game.read('Hero', 'Body.onGround'), await isAsleep(game, 'Crate')], [true, true]);
});

test('it_sets_off_a_trigger_by_its_turned_shape', async () => {
  const zone = thing('Zone', [1.5, 1.5], {Collider: {isTrigger: true, shape: 'Circle', size: [0.2, 0.2], enterMessage: 'In', exitMessage: 'Out'}});
  const game = await server.play([zone, box('Blade', [0, 0], {gravityScale: 0, spin: 60}, {Collider: {size: [6, 0.1]}})]);
  await game.step(170);
  // The zone is 0.15 from the blade's line at 45 degrees less and more 4.05.
  assert.deepEqual((await game.events({type: 'message'})).map(({name, frame}) => [name, frame]), [['In', 41], ['Out', 50]]);
});

testAtEachRate('a_ball_that_bounces_within_a_frame_has_touched_the_spikes', async (fps) => {
  const spikes = {...ground(), components: [{type: 'Collider', size: [9, 1], enterMessage: 'Bump'}, {type: 'DamageOnTouch', amount: 2}]};
  const game = await server.play([spikes, ball('Ball', [0, -3], {gravityScale: 0, velocity: [0, 17], bounciness: 1}, {Health: {max: 5}})], {fps});
  await game.step(fps);
  assert.deepEqual([await messages(game), await game.read('Ball', 'Health.current')], [['Bump:Ball'], 3]);
});

test('a_shooter_launches_a_rigid_shot_which_passes_through_it', async () => {
  const gun = thing('Gun', [0, 0], {Collider: {}, Health: {max: 5}, Shooter: {prefab: 'Shot', direction: [1, 0], speed: 10, interval: 9}});
  const game = await server.play([gun, box('Target', [4, 0], {gravityScale: 0}, {Health: {max: 5}})]);
  await game.step({until: [{entity: 'Target', field: 'Health.current', value: 4}], frames: 900});
  await game.step(2);
  assertWithin(await game.read('Target', 'RigidBody.velocity'), [5, 0], 0.3);
  assert.deepEqual([await game.read('Gun', 'Health.current'), (await game.events({type: 'destroy'})).map(({name}) => name)], [5, ['Shot']]);
});

test('a_hit_is_sent_once_with_its_speed', async () => {
  const game = await server.play([map(['#'.repeat(16)]), box('Crate', [8, -10.5], {hitMessage: 'Thud'})]);
  await game.step(180);
  const hits = await game.events({type: 'message'});
  assert.equal(hits.length, 1);
  assertWithin(hits[0].data, 20, 0.17);
  assert.equal((await game.read('Crate', 'RigidBody.lastHit')).name, 'Map');
});

test('hit_damage_hurts_both_by_the_speed_but_spares_a_team_mate', async () => {
  for (const [team, left] of [['Pigs', 88], ['Birds', 100]]) {
    const living = (name) => ({Health: {max: 100}, Team: {name}});
    const game = await server.play([ball('Bird', [0, 0], {gravityScale: 0, velocity: [6, 0], hitDamage: 2}, living('Birds')), ball('Pig', [3, 0], {gravityScale: 0}, living(team))]);
    await game.step(60);
    assertNear([await game.read('Bird', 'Health.current'), await game.read('Pig', 'Health.current')], [88, left]);
  }
});

test('a_sleeping_tower_falls_when_what_holds_it_goes', async () => {
  const edits = [
    ['entity_delete', {entity: 'Map'}],
    ['entity_update', {entity: 'Map', position: [-0.5, 3]}],
    ['component_set', {entity: 'Map', component: 'Tilemap', values: {tiles: ['.']}}],
    ['entity_delete', {entity: 'Box0'}],
    ['entity_update', {entity: 'Box0', active: false}],
    ['entity_update', {entity: 'Box0', visible: false}],
    ['entity_update', {entity: 'Box0', position: [9, 0]}],
    ['component_set', {entity: 'Box0', component: 'Collider', values: {isTrigger: true}}],
    ['component_remove', {entity: 'Box0', component: 'Collider'}],
  ];
  for (const [tool, args] of edits) {
    const game = await server.play([{...map(['#']), position: [-0.5, 0]}, ...tower(3)]);
    await game.step({until: [{entity: 'Box2', field: 'RigidBody.isAsleep', value: true}]});
    await game.call(tool, args);
    await game.step(20);
    assert.ok((await game.read('Box2', 'position.y')) > -1.6, JSON.stringify(args));
    await game.stop();
  }
});

test('a_sleeper_lies_exactly_still_while_another_island_moves', async () => {
  const game = await server.play([ground(), ...tower(2), ball('Roller', [3, -0.5], {velocity: [1, 0]})]);
  await game.step(60);
  assert.equal(new Set((await sample(game, 20, 'Box1', 'position')).map(String)).size, 1);
  assert.deepEqual([await isAsleep(game, 'Box1'), await isAsleep(game, 'Roller')], [true, false]);
});

test('explain_follows_a_fall_back_through_the_hit_to_the_push', async () => {
  const game = await server.play([ground(), ...tower(3), ball('Ball', [-4, -0.5], {mass: 5})]);
  await game.step(60);
  await game.step({frames: 60, acts: [push('Ball', [60, 0])], until: [{entity: 'Box0', field: 'position.x', op: '>', value: 0.1}]});
  for (const [entity, field] of [['Box0', 'position'], ['Box0', 'RigidBody.velocity'], ['Box2', 'rotation']]) {
    const texts = (await game.call('game_explain', {entity, field})).causes.map(({text}) => text).join('\n');
    assert.match(texts, /Ball hit Box0 at [\d.]+ units a second[^]*did Push/);
  }
});

test('explain_names_who_pushed_and_what_did_the_damage', async () => {
  const game = await server.play([ground(), thing('Hero', [-2, -0.5], {Collider: {}, Player: {}}), box('Crate', [0, -0.5]), box('Egg', [9, -3], {hitDamage: 1}, {Health: {max: 50}})]);
  await game.step({frames: 40, acts: [hold('Right')]});
  assert.match(JSON.stringify(await game.call('game_explain', {entity: 'Crate', field: 'position'})), /Hero pushed Crate/);
  assert.match(JSON.stringify(await game.call('game_explain', {entity: 'Egg', field: 'Health.current'})), /Egg hit Ground at 9.83/);
});

test('a_mass_of_0_is_refused_and_a_second_mover_is_a_problem', async () => {
  const scene = new Scene(server, [box('Crate', [0, 0], {}, {Body: {}})]);
  assert.match((await scene.fails('component_set', {entity: 'Crate', component: 'RigidBody', values: {mass: 0}})).message, /mass.*0\.001/);
  assert.deepEqual((await scene.call('scene_check')).problems.map(({code}) => code), ['moved_twice']);
});

test('hiding_a_wall_lets_a_sleeper_fall', async () => {
  const game = await server.play([ground(), box('Crate', [0, -0.5])]);
  await game.step(60);
  await game.step({frames: 60, acts: [doing('Ground', 'Hide')]});
  assertWithin(await game.read('Crate', 'position.y'), 9.5, 0.1);
});

test('lua_finds_a_turned_body_by_its_shape_and_pushes_it', async () => {
  const game = await server.play([box('Diamond', [0, 0.5], {gravityScale: 0}, {}, {rotation: 45}), thing('Probe', [0, 0], {Script: {file: 'Probe'}})]);
  await game.step(21);
  const {distance, nearest} = await game.read('Probe', 'Script.values');
  assertNear(distance, 5 + 1 - (Math.SQRT1_2 - 0.5));
  assert.equal(nearest, 'Diamond');
});
