// Particles, Light, the Camera's lag and shake, and tiles that pick their edges.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {sent, sokoban, solve} from '../../search/fixtures.js';
import {shareServer} from '../../support/harness.js';
import {camera, palette, unitsShown} from '../../support/pictures.js';

const server = shareServer({files: {
  'Assets/few.sprite.json': {palette, frames: [['r'], ['g']]},
  'Scripts/Roll.lua': 'return {values = {roll = 0}, update = function(self) self.roll = math.random(1000000) end}',
}});
const one = (...components) => ({name: 'It', components});
const drawn = (game) => server.resource(`diorama://draw/run/${game.run}`);
const action = (name, value, entity = 'It') => ({type: 'do', entity, action: name, with: value});
const codesOf = async (entities) => (await server.call('scene_check', {scene: server.makeScene(entities)})).problems.map(({code}) => code);

/* Particles */

const eye = {name: 'Eye', components: [{type: 'Camera', size: 50}]};
const emit = (values, ...others) => server.play([eye, one({type: 'Particles', ...values}), ...others]);
const heads = async (game) => (await drawn(game)).items.map(({points, transform}) => [points[1][0] + transform[4], points[1][1] + transform[5]]);

test('a_burst_has_its_count_and_is_over_after_its_lifetime', async () => {
  const game = await emit({count: 7, lifetime: 0.5, size: 1, color: '#00FF00', endColor: '#0000FF', order: 3});
  assert.deepEqual((await drawn(game)).items.map(({stroke}) => stroke), Array(7).fill('#00FF00FF'));
  await game.step(30);
  assert.equal((await heads(game)).length, 0);
  await game.act(action('Burst', 3), action('BurstAt', [20, 5]));
  assert.deepEqual(await heads(game), [...Array(3).fill([0, 0]), ...Array(7).fill([20, 5])]);
});

test('particles_go_the_way_that_they_are_sent', async () => {
  const game = await emit({direction: [2, 0], spread: 1e-9, speed: 40, gravityScale: 0, area: [0, 2]});
  await game.step(10);
  const points = await heads(game);
  assert.equal(points.filter(([x, y]) => x > 1 && x < 40 / 6 && Math.abs(y) <= 1).length, 28);
});

test('a_message_bursts_them_at_its_sender', async () => {
  const game = await emit({count: 1, burstOn: 'Got', atSender: true}, {name: 'Coin', position: [3, 4]});
  assert.deepEqual(await heads(game), []);
  await game.act({type: 'send', message: 'Got', from: 'Coin'});
  assert.deepEqual(await heads(game), [[3, 4]]);
});

test('a_stream_flows_while_it_is_emitting', async () => {
  const game = await emit({rate: 20, lifetime: 1, emitting: false});
  await game.step({frames: 15, acts: [action('StartEmitting')]});
  assert.equal((await heads(game)).length, 5);
  await game.step({frames: 10, acts: [action('StopEmitting')]});
  assert.equal((await heads(game)).length, 5);
  await game.step(60);
  assert.equal((await heads(game)).length, 0);
});

test('rain_fills_the_view_from_the_first_frame', async () => {
  const quarters = new Set((await heads(await emit({preset: 'Rain'}))).map(([x, y]) => `${x > 40} ${y > 25}`));
  assert.equal(quarters.size, 4);
});

test('every_preset_follows_from_its_seed_and_the_frame', async () => {
  for (const preset of ['Sparks', 'Smoke', 'Rain', 'Confetti']) {
    const pictures = [];
    for (const seed of [1, 1, 2]) {
      const game = await emit({preset, seed});
      await game.step(10);
      pictures.push(JSON.stringify((await drawn(game)).items));
      await game.stop();
    }
    assert.deepEqual([pictures[0] === pictures[1], pictures[0] === pictures[2]], [true, false], preset);
  }
});

/* Camera */

const follow = (values) => server.play([{name: 'Hero'}, one({type: 'Camera', size: 4.5, follow: 'Hero', ...values})], {fps: 4});
const centreOf = async (game) => (await drawn(game)).area.slice(0, 2).map((edge, axis) => Math.round((edge + [8, 4.5][axis]) * 1e6) / 1e6 + 0);

async function centreAfter(game, position) {
  await game.call('entity_update', {entity: 'Hero', position});
  await game.step(1);
  return centreOf(game);
}

test('a_smooth_camera_closes_in', async () => {
  const game = await follow({smoothing: 0.25});
  assert.deepEqual([await centreAfter(game, [8, 0]), await centreAfter(game, [8, 0])], [[4, 0], [6, 0]]);
});

test('only_what_leaves_the_dead_zone_moves_the_view', async () => {
  const game = await follow({deadZone: [4, 2]});
  assert.deepEqual([await centreAfter(game, [2, -1]), await centreAfter(game, [5, -4]), await centreAfter(game, [1, -2])], [[0, 0], [3, -3], [3, -3]]);
});

test('a_shake_stays_within_its_strength_and_dies_away', async () => {
  for (const [act, strength] of [[action('Shake', 2), 2], [{type: 'send', message: 'Ouch'}, 0.3]]) {
    const game = await follow({shakeTime: 1, shakeOn: 'Ouch'});
    await game.act(act);
    const reach = Math.max(...(await centreOf(game)).map(Math.abs));
    assert.ok(reach > 0 && reach <= strength, `${reach}`);
    await game.step(4);
    assert.deepEqual(await centreOf(game), [0, 0]);
  }
});

/* Light */

const night = {...camera, components: [{...camera.components[0], background: '#FFFFFF', ambient: '#000000'}]};
const lamp = (color) => ({type: 'Light', radius: 0.9, color, offset: [1.55, 0.55]});

test('lights_add_up_in_the_dark_and_a_hud_stays_bright', async () => {
  const hud = {name: 'Hud', components: [{type: 'Sprite', tint: '#0000FF'}, {type: 'Screen', margin: 0, offset: [3, 0]}]};
  const shown = async (...lamps) => (await unitsShown(server, {scene: server.makeScene([night, one(...lamps), hud])}, 4, 1))[0];
  assert.equal(await shown(lamp('#FF0000')), 'krkb');
  assert.equal(await shown(lamp('#FF0000'), lamp('#00FFFF')), 'kwkb');
});

test('a_flicker_changes_a_light_from_frame_to_frame', async () => {
  const game = await server.play([night, one({...lamp('#FFF'), flicker: 1}, lamp('#FFF'))]);
  const radii = async () => (await drawn(game)).lighting.lights.map(({transform}) => transform[0]);
  const before = await radii();
  await game.step(10);
  assert.deepEqual((await radii()).map((radius, i) => radius === before[i]), [false, true]);
});

test('a_light_by_day_is_a_warning', async () => {
  assert.deepEqual(await codesOf([camera, one(lamp('#FFF'))]), ['light_without_darkness']);
  assert.deepEqual(await codesOf([night, one(lamp('#FFF'))]), []);
});

/* Tiles */

const ground = (tiles) => one({type: 'Tilemap', image: 'few.sprite.json', tiles, legend: ['# auto=1', '= auto=1 oneway', 'x tile=1']});

test('auto_picks_a_tile_by_the_four_neighbours', async () => {
  const {items} = await drawn(await server.play([ground(['###.#', '###.#', '###.#', '....x', '#=#.#'])]));
  assert.deepEqual(items[0].cells.map((tile) => tile - 1), [6, 14, 12, -1, 4, 7, 15, 13, -1, 5, 3, 11, 9, -1, 1, -1, -1, -1, -1, 0, 2, 10, 8, -1, 0]);
});

test('auto_needs_sixteen_tiles', async () => {
  assert.deepEqual(await codesOf([ground(['#=x'])]), ['outside_picture']);
});

/* What only changes looks */

const pulse = {type: 'Tween', field: 'Bar.color', to: '#FF0000', seconds: 0.3, loop: true, pingPong: true};
const trimmings = (...more) => [
  {name: 'Eye', components: [{type: 'Camera', follow: 'Keeper', smoothing: 0.3, shakeOn: 'Stored', ambient: '#333333'}]},
  one({type: 'Bar'}, {type: 'Sprite'}, {type: 'Screen'}, {type: 'Light', flicker: 1}, {type: 'Particles', preset: 'Rain'}, {type: 'Particles', burstOn: 'Stored'},
    pulse, {type: 'Tween', field: 'Sprite.offset.y', to: 1, playOn: 'Stored'}, ...more),
];
const room = sokoban(['######', '#    #', '#@$. #', '#    #', '######']);
const positionsOf = async (entities, maxPositions) => (await solve(server, entities, {ask: 'deadEnds', until: sent('Solved'), maxPositions})).positions;

test('looks_are_no_part_of_a_position_but_a_tweened_place_is', async () => {
  const plain = await positionsOf(room);
  assert.equal(await positionsOf([...room, ...trimmings()]), plain);
  assert.ok((await positionsOf([...room, ...trimmings({...pulse, field: 'position', to: [1, 0]})], plain + 1)) > plain);
});

test('looks_leave_the_generator_alone_and_the_game_idle', async () => {
  const outcomes = [];
  for (const more of [[], trimmings()]) {
    const game = await server.play([...room, {name: 'Die', components: [{type: 'Script', file: 'Roll'}]}, ...more]);
    await game.step({frames: 5, acts: [{type: 'send', message: 'Stored'}]});
    await drawn(game);
    await game.step(1);
    outcomes.push([await game.read('Die', 'Script.values.roll'), await game.read('idle')]);
  }
  assert.deepEqual(outcomes[1], outcomes[0]);
});
