// Slopes and slabs among tiles.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {assertNear, hold, map, perform, testAtEachRate, thing, walk} from './fixtures.js';
import {isBrief, shareServer} from '../../support/harness.js';
import {seeded} from '../../support/scene.js';

const server = shareServer();
const legend = ['/ slope=up', '\\ slope=down', 'a slope=0,0.5', 'b slope=0.5,1', '_ slab=0,0.5,1,1'];
const hill = map(['............', '..../#\\.....', '.../###\\....', '############'], {legend});
const hero = (position, speed = 3, more = {}) => thing('Hero', position, {Player: {speed, jump: 1}, Body: {}, Collider: {}, ...more});
const position = (game) => game.read('Hero', 'position');

/** Where a box of 1 by 1 stands on the hill. */
const onHill = (x) => Math.min(2.5, Math.max(0.5, 5 - x, x - 6));

for (const [fps, speed] of [[60, 6], [11, 3], [5, 3]]) {
  test(`runner_keeps_its_speed_and_its_footing_over_a_hill_at_${fps}_fps`, async () => {
    const game = await server.play([hill, hero([1.5, 2.5], speed)], {fps});
    let x = 1.5;
    for (const [key, way] of [['Right', 1], ['Left', -1]]) {
      for (let frame = 0; frame < (9 / speed) * fps; frame++) {
        await game.step({acts: [{type: 'press', action: key}], frames: 1});
        x += (way * speed) / fps;
        assertNear(await position(game), [x, onHill(x)]);
      }
    }
  });
}

test('body_lands_on_a_slope_and_stays_and_can_jump_from_it', async () => {
  const game = await server.play([hill, hero([3.2, -3])]);
  await game.step(120);
  assertNear(await position(game), [3.2, 1.8]);
  assert.deepEqual([await game.read('Hero', 'onGround'), await game.read('Hero', 'onWall')], [true, false]);
  await game.step({acts: [hold('Jump')], frames: 19});
  assert.equal((await position(game))[1].toFixed(3), '0.800');
});

test('bouncing_body_glances_off_a_slope', async () => {
  const game = await server.play([hill, thing('Hero', [3.2, 0], {Body: {gravityScale: 0, bounciness: 1, velocity: [0, 4]}})]);
  await game.step(60);
  assertNear(await game.read('Hero', 'velocity'), [-4, 0]);
});

test('gentle_slopes_and_slabs_have_their_heights', async () => {
  const game = await server.play([map(['.ab#.__.', '########'], {legend}), hero([0.5, 0.5], 1)]);
  await game.step({acts: [hold('Right')], seconds: 1.5});
  assertNear(await position(game), [2, -0.25]);
  await game.step({seconds: 4});
  assertNear(await position(game), [6, 0]);
});

test('slope_is_a_wall_from_behind_and_a_low_roof_stops_the_climb', async () => {
  const back = await server.play([map(['./...', '#####'], {legend}), hero([4.5, 0.5])]);
  await back.step({acts: [hold('Left')], seconds: 2});
  assertNear(await position(back), [2.5, 0.5]);
  const roofed = await server.play([map(['#####', '.../#', '../##', '#####'], {legend}), hero([0.5, 2.5])]);
  await roofed.step({acts: [hold('Right')], seconds: 2});
  assertNear(await position(roofed), [2.5, 1.5]);
});

test('mirrored_map_has_mirrored_slopes', async () => {
  const game = await server.play([{...hill, scale: [-1, 1]}, hero([-3.2, -3])]);
  await game.step(120);
  assertNear(await position(game), [-3.2, 1.8]);
});

testAtEachRate('patrols_chases_and_walks_follow_slopes', async (fps) => {
  const walker = (name, mover) => thing(name, [1.5, 2.5], {...mover, Body: {}, Collider: {isTrigger: true}});
  const game = await server.play([
    hill,
    thing('Goal', [11, 2.5]),
    walker('Guard', {Patrol: {points: [[9, 0]], speed: 3}}),
    walker('Hound', {Chase: {target: 'Goal', range: 20}}),
    hero([1.5, 2.5], 3, {Player: {speed: 3}}),
  ], {fps});
  await game.step({seconds: 2});
  assertNear([await game.read('Guard', 'position'), await game.read('Hound', 'position')], [[7.5, 1.5], [7.5, 1.5]]);
  await perform(game, walk([10, 2.5]));
  assertNear(await position(game), [10, 2.5]);
});

test('player_seen_from_above_slides_along_a_slope', async () => {
  const game = await server.play([hill, thing('Hero', [2.5, 2.5], {Player: {speed: 2}, Collider: {}})]);
  await game.step({acts: [hold('Right')], seconds: 1});
  assertNear(await position(game), [3.5, 1.5]);
});

test('no_run_or_jump_ever_ends_inside_random_hills', async () => {
  for (let seed = 1; seed <= (isBrief ? 1 : 4); seed++) {
    const random = seeded(seed);
    const heights = [3];
    while (heights.length <= 30) heights.push(Math.min(6, Math.max(1, heights.at(-1) + random(3) - 1)));
    const cell = (left, right, level) => (level <= Math.min(left, right) ? '#' : level > Math.max(left, right) ? '.' : left < right ? '/' : '\\');
    const rows = Array.from({length: 12}, (_, row) => heights.slice(1).map((right, x) => cell(heights[x], right, 12 - row)).join(''));
    const heightAt = (x) => heights[Math.floor(x)] + (x % 1) * (heights[Math.floor(x) + 1] - heights[Math.floor(x)] || 0);
    const walls = [-0.5, 30.5].map((x) => thing('Wall', [x, 0], {Collider: {size: [1, 99]}}));
    const game = await server.play([map(rows, {legend}), ...walls, hero([15, 2], 3 + 3 * random(5))]);
    for (let move = 0; move < 60; move++) {
      const frames = 1 + random(20);
      const keys = [['Left'], ['Right'], ['Left', 'Jump'], ['Right', 'Jump']][random(4)];
      await game.step({acts: keys.map((action) => ({type: 'press', action, frames})), frames});
      const [x, y] = await position(game);
      const ground = 12 - Math.max(...[x - 0.5, Math.round(x), x + 0.5].map(heightAt));
      assert.ok(y + 0.5 <= ground + 1e-6, `seed ${seed}: sunk at ${x}, ${y}`);
      assert.equal(await game.read('Hero', 'onWall'), x < 0.5 + 1e-6 || x > 29.5 - 1e-6, `seed ${seed}: at ${x}, ${y}`);
    }
  }
});

test('bad_terrain_in_a_legend_says_what_would_work', async () => {
  const lines = ['a slope=left', 'b slope=1,1', 'c slab=0,1,1,0.5', 'd damage=-1', 'e slope=up oneway', 'f ladder=2'];
  const {problems} = await server.call('scene_check', {scene: server.makeScene([map(['abcdef'], {legend: lines})])});
  assert.deepEqual(problems.map(({message}) => /out: (.*?)(, not|\. The line)/.exec(message)[1]), [
    'slope takes up, down, or two different heights from 0 to 1, as 0,0.5',
    'slope takes up, down, or two different heights from 0 to 1, as 0,0.5',
    'slab takes its left, top, right and bottom from 0 to 1, as 0,0.5,1,1',
    'damage takes a number from 0',
    'a slope cannot also be oneway, a ladder or a slab',
    'ladder takes no value',
  ]);
});
