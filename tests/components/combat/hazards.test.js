// Stomping, knock-back, and tiles that do damage.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {assertNear, hold, map, messages, press, testAtEachRate, thing} from '../movement/fixtures.js';
import {shareServer} from '../../support/harness.js';

const server = shareServer();
const floor = thing('Floor', [0, 1], {Collider: {size: [200, 1]}});
const hero = (position, health = {}) => thing('Hero', position, {Player: {jump: 2}, Body: {}, Collider: {}, Health: {max: 9, ...health}});
const slime = (harm, more = {}) => thing('Slime', [0, 0], {DamageOnTouch: harm, Collider: {isTrigger: true}, ...more});
const health = (game, name = 'Hero') => game.read(name, 'Health.current');

testAtEachRate('stomp_hurts_the_stomped_and_bounces_the_stomper', async (fps) => {
  for (const isTrigger of [true, false]) {
    const harm = {stompable: true, stompDamage: 2, stompBounce: 2.5, stompMessage: 'Squash'};
    const game = await server.play([floor, hero([0, -3]), slime(harm, {Health: {max: 5}, Collider: {isTrigger}})], {fps});
    await game.step({until: [{entity: 'Slime', field: 'Health.current', value: 3}], seconds: 1});
    assertNear(await game.read('Hero', 'Body.velocity'), [0, -10]);
    await game.step({seconds: 0.6});
    assert.deepEqual([await health(game), await health(game, 'Slime'), await messages(game)], [9, 3, ['Squash:Hero']]);
  }
});

test('stomp_destroys_what_has_no_health_unless_it_does_no_damage', async () => {
  for (const [stompDamage, exists] of [[1, false], [0, true]]) {
    const game = await server.play([floor, hero([0, -3]), slime({stompable: true, stompDamage})]);
    await game.step(60);
    assert.deepEqual([await health(game), await game.read('Slime', 'exists')], [9, exists]);
  }
});

test('stompable_hurts_from_the_side_and_others_from_above_too', async () => {
  const side = await server.play([floor, hero([-2, 0]), slime({stompable: true})]);
  await side.step({acts: [hold('Right')], frames: 30});
  const above = await server.play([floor, hero([0, -3]), slime({})]);
  await above.step(40);
  assert.deepEqual([await health(side), await health(above)], [8, 8]);
});

testAtEachRate('knockback_throws_a_runner_its_distance_whatever_is_held', async (fps) => {
  const game = await server.play([floor, hero([-2, 0]), slime({knockback: 3}, {Collider: {}})], {fps});
  await game.step({acts: [hold('Right')], until: [{entity: 'Hero', field: 'Health.current', value: 8}]});
  await game.step(Math.ceil(fps / 5));
  assertNear(await game.read('Hero', 'position'), [-4, 0]);
});

test('knockback_goes_straight_away_and_stops_at_a_wall', async () => {
  const victim = (name, position, more) => thing(name, position, {Health: {}, ...more});
  const game = await server.play([
    slime({knockback: 5}),
    thing('Wall', [-2.5, 0], {Collider: {size: [1, 9]}}),
    victim('Free', [0.3, 0.4], {Chase: {target: ''}}),
    victim('Cornered', [-0.5, 0], {Chase: {target: ''}}),
    victim('Post', [0, -0.5]),
  ]);
  await game.step(20);
  assertNear(await Promise.all(['Free', 'Cornered', 'Post'].map((name) => game.read(name, 'position'))), [[3.3, 4.4], [-1.75, 0], [0, -0.5]]);
});

test('knockback_gives_a_rigid_body_its_speed_whatever_its_mass', async () => {
  const crate = thing('Crate', [0.5, 0], {Health: {}, Collider: {}, RigidBody: {mass: 4, gravityScale: 0}});
  const game = await server.play([slime({knockback: 2}), crate]);
  await game.step(2);
  assertNear(await game.read('Crate', 'RigidBody.velocity'), [10, 0]);
});

test('tile_hurts_on_touch_and_again_when_invincibility_ends', async () => {
  for (const [invincibleTime, left] of [[0.5, 3], [0, 7]]) {
    const game = await server.play([map(['....', '#^##'], {legend: ['^ damage=2']}), hero([2.5, 0.5], {invincibleTime})]);
    await game.step(30);
    assert.equal(await health(game), 9, 'standing next to it is safe');
    await game.step({acts: [press('Left', 5)], frames: 70});
    assert.equal(await health(game), left);
  }
});

test('open_tile_hurts_what_crosses_its_slab_at_any_speed_and_spares_its_team', async () => {
  const lava = thing('Map', [0, 0], {Tilemap: {tiles: ['..~..'], legend: ['~ open damage=1 slab=0,0.6,1,1']}, Team: {name: 'Fire'}});
  const shot = (name, y, more) => thing(name, [0, y], {Body: {gravityScale: 0, velocity: [900, 0]}, Health: {}, ...more});
  const game = await server.play([lava, shot('Low', 0.5), shot('High', 0.3), shot('Imp', 0.5, {Team: {name: 'Fire'}})]);
  await game.step(3);
  assert.deepEqual([await health(game, 'Low'), await health(game, 'High'), await health(game, 'Imp')], [2, 3, 3]);
});
