import assert from 'node:assert/strict';
import {test} from 'node:test';

import {makePng} from '../../project/tiled_maps.js';
import {shareServer} from '../../support/harness.js';
import {camera, palette, unitsShown} from '../../support/pictures.js';
import {on, playOne, sent, set} from '../core/fixtures.js';

const still = (...names) => Object.fromEntries(names.map((name, frame) => [name, {frames: [frame]}]));
const sheet = (clips) => ({palette, frames: Array(8).fill(['r.']), clips});
const server = shareServer({
  files: {
    'Assets/grid.png': makePng(4, 2),
    'Assets/hero.sprite.json': sheet({...still('idle', 'run', 'jump', 'fall', 'hurt'), spin: {frames: [7, 5, 6], fps: 30}, die: {frames: [5, 6], fps: 30, loop: false}}),
    'Assets/bat.sprite.json': sheet({idle: {frames: [3, 4], fps: 30}}),
    'Prefabs/Top.prefab.json': {entity: {components: [{type: 'Sprite', image: 'hero.sprite.json', clip: 'spin'}]}},
  },
});
const hero = (values) => ({type: 'Sprite', image: 'hero.sprite.json', ...values});

/** The frames that show now and after each further step, as digits. */
async function film(game, count, frames = 1, entity = 'It') {
  let shown = '';
  for (let i = 0; i < count; i++) {
    if (i) await game.step(frames);
    shown += await game.read(entity, 'Sprite.shownFrame');
  }
  return shown;
}

test('a_clip_loops_or_stays_on_its_last_frame', async () => {
  assert.equal(await film(await playOne(server, hero({clip: 'Spin'})), 8), '77556677');
  assert.equal(await film(await playOne(server, hero({clip: 'die'})), 6), '556666');
});

test('a_clip_starts_when_its_sprite_does', async () => {
  const game = await playOne(server, {type: 'Spawner', prefab: 'Top', interval: 0.05});
  const born = () => game.call('entity_find', {component: 'Sprite'}).then(({entities}) => entities[0]?.id);
  while (!(await born())) await game.step(1);
  assert.equal(await film(game, 4, 1, await born()), '7755');
});

test('play_clip_starts_again_unless_that_loop_is_playing', async () => {
  const game = await playOne(server, hero());
  await game.step(7);
  const play = (action, clip) => game.step({frames: 1, acts: [on(action, clip)]});
  await play('PlayClip', 'spin');
  assert.deepEqual([await game.read('It', 'Sprite.clip'), await film(game, 2)], ['spin', '77']);
  await play('PlayClip', 'spin');
  await set(game, 'Sprite', {clip: 'spin'});
  assert.equal(await film(game, 3), '556');
  for (let i = 0; i < 2; i++) {
    await play('PlayClip', 'die');
    assert.equal(await film(game, 4), '5566');
  }
  await play('PlayClip', 'idle');
  await play('PlayClipOnce', 'spin');
  assert.equal(await film(game, 8), '77556600');
});

test('a_message_marks_the_end_of_a_clip_and_each_round_of_a_loop', async () => {
  for (const [action, clip, frames] of [['PlayClip', 'die', [5]], ['PlayClip', 'spin', [7, 13, 19]], ['PlayClipOnce', 'spin', [7]]]) {
    const game = await playOne(server, hero({clipMessage: 'Done'}));
    await game.step({frames: 20, acts: [on(action, clip)]});
    assert.deepEqual(await sent(game), frames.map((frame) => [frame, 'Done']));
    assert.equal((await game.events({type: 'message'}))[0].data, clip);
  }
});

test('clips_follow_a_mover_also_from_a_child', async () => {
  const floor = {name: 'Floor', position: [-5, 0.5], components: [{type: 'Tilemap', tiles: ['##########']}]};
  const body = [{type: 'Player', jump: 1}, {type: 'Body'}, {type: 'Collider'}, {type: 'Health'}];
  const game = await server.play([floor, {name: 'It', components: body, children: [{name: 'Looks', components: [hero()]}]}]);
  const after = (frames, ...acts) => game.step({frames, acts}).then(() => film(game, 1, 1, 'Looks'));
  const shown = [await after(5), await after(5, {type: 'hold', action: 'Right'}), await after(5, {type: 'release', action: 'Right'})];
  shown.push(await after(5, {type: 'press', action: 'Jump'}), await after(22), await after(30), await after(15, on('Damage')), await after(1));
  assert.equal(shown.join(''), '01023040');
});

test('clips_follow_a_rigid_body_also_from_a_child', async () => {
  const floor = {name: 'Floor', position: [0, 1], components: [{type: 'Collider', size: [40, 1]}]};
  const body = [{type: 'RigidBody', velocity: [6, -4], fixedRotation: true}, {type: 'Collider'}];
  const game = await server.play([floor, {name: 'It', components: body, children: [{name: 'Looks', components: [hero()]}]}]);
  await game.step(5);
  assert.equal(await film(game, 5, 12, 'Looks'), '23110');
});

test('a_rider_of_a_lift_does_not_run', async () => {
  const lift = {name: 'Lift', position: [0, 1], components: [{type: 'Collider', solid: true, size: [4, 1]}, {type: 'Patrol', points: [[9, 1]]}]};
  const game = await server.play([lift, {name: 'It', components: [{type: 'Body'}, {type: 'Collider'}, hero()]}]);
  await game.step(30);
  assert.deepEqual([await film(game, 2), (await game.read('It', 'position'))[0] > 0], ['00', true]);
});

test('idle_stands_in_for_a_missing_clip_unless_a_frame_is_chosen', async () => {
  const bat = (values) => playOne(server, hero({image: 'bat.sprite.json', ...values}), {type: 'Patrol', points: [[9, 0]]});
  assert.deepEqual([await film(await bat(), 5), await film(await bat({frame: 6}), 3)], ['33443', '666']);
});

test('frame_count_goes_round_a_range_of_the_sheet', async () => {
  const grid = (values) => playOne(server, {type: 'Sprite', image: 'grid.png', columns: 4, rows: 2, framesPerSecond: 30, ...values});
  const game = await grid({frameCount: 3});
  assert.equal(await film(game, 5, 2), '01201');
  await set(game, 'Sprite', {frame: 4});
  assert.equal(await film(game, 4, 2), '4564');
  assert.equal(await film(await grid({frame: 6}), 4, 2), '6701');
  assert.equal(await film(await playOne(server, hero({frame: 6, framesPerSecond: 30})), 4, 2), '6701');
});

test('a_clip_rewinds_and_its_message_is_explained', async () => {
  const game = await playOne(server, hero({clipMessage: 'Done'}), {type: 'Counter', message: 'Done'});
  await game.step({frames: 9, acts: [on('PlayClip', 'die')]});
  assert.match(JSON.stringify(await game.call('game_explain', {entity: 'It', field: 'Counter.count'})), /its clip .{2}die.{2} came to its end/);
  await game.call('game_rewind', {frame: 2});
  assert.equal(await film(game, 2), '56');
});

test('an_unknown_clip_is_a_warning_that_offers_the_others', async () => {
  const {problems} = await server.call('scene_check', {scene: server.makeScene([{name: 'It', components: [hero({clip: 'spun'})]}])});
  assert.match(`${problems[0].code} ${problems[0].message}`, /unknown_clip .*no clip "spun".*"spin"/);
  const game = await playOne(server, hero({clip: 'die'}));
  await game.act(on('PlayClip', 'spun'));
  assert.deepEqual([(await game.events({type: 'warning'}))[0].name, await game.read('It', 'Sprite.clip')], ['unknown_clip', 'die']);
});

test('a_flash_colours_what_is_drawn_for_its_time', async () => {
  for (const [values, flashed, plain] of [[{}, 'bk', 'rk'], [{image: '', tint: '#00FF00'}, 'bb', 'gg']]) {
    const sprite = hero({size: [2, 1], flash: '#0000FF', flashTime: 0.1, ...values});
    const game = await server.play([camera, {name: 'It', position: [1, 0.5], components: [sprite, {type: 'Health'}]}]);
    const after = (frames, ...acts) => game.step({frames, acts}).then(() => unitsShown(server, {run: game.run}, 2, 1));
    assert.deepEqual([await after(1), await after(6, on('Damage')), await after(1)].flat(), [plain, flashed, plain]);
  }
});
