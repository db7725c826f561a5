// Sprites that repeat, and parallax.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';
import {camera, palette, unitsShown} from '../../support/pictures.js';

const server = shareServer({files: {'Assets/a.sprite.json': {palette, frames: [['rg']]}}});
const sprite = (values) => ({type: 'Sprite', image: 'a.sprite.json', size: [2, 1], offset: [1, 0.5], ...values});
const sceneOf = (component, keys, eye = camera) => server.makeScene([eye, {name: 'It', components: [component], ...keys}]);
const shown = async (...args) => (await unitsShown(server, {scene: sceneOf(...args)}, 6, 2)).join(' ');

test('a_sprite_repeats_along_each_axis_however_far_it_is', async () => {
  assert.equal(await shown(sprite({repeatX: true}), {position: [1000001, 0]}), 'grgrgr kkkkkk');
  assert.equal(await shown(sprite({repeatY: true}), {position: [1, -500]}), 'krgkkk krgkkk');
  assert.equal(await shown(sprite({image: '', tint: '#0000FF', repeatX: true}), {position: [-99, 1]}), 'kkkkkk bbbbbb');
});

test('tile_size_fills_the_size_with_whole_copies', async () => {
  assert.equal(await shown(sprite({size: [4, 2], offset: [2, 1], tileSize: [2.2, 0]})), 'rgrgkk rgrgkk');
});

test('copies_that_are_too_many_to_see_are_merged', async () => {
  const {items} = await server.resource(`diorama://draw/scene/${sceneOf(sprite({size: [1e-9, 1e-9], repeatX: true, repeatY: true}))}`);
  assert.ok(items.length > 1000 && items.length <= 4096, `${items.length} copies`);
});

test('parallax_lags_behind_the_camera_in_the_world', async () => {
  // The camera is at (8, 4.5), so a parallax of 0.5 moves a thing 4 to the right.
  assert.equal(await shown(sprite({parallax: [0.5, 1]})), 'kkkkrg kkkkkk');
  assert.equal(await shown(sprite({parallax: 0}), {position: [-7, -3.5]}), 'kkkkkk krgkkk');
  assert.equal(await shown(sprite({parallax: [0.5, 1]}), {scale: [-2, 1]}), 'ggrrkk kkkkkk');
  const map = {type: 'Tilemap', tiles: ['21'], image: 'a.sprite.json', columns: 2, solid: false, parallax: [-10, 1]};
  assert.equal(await shown(map, {position: [-87, 0]}), 'kgrkkk kkkkkk');
});

test('solid_tiles_with_a_parallax_are_a_warning', async () => {
  const {problems} = await server.call('scene_check', {scene: sceneOf({type: 'Tilemap', tiles: ['#'], parallax: 0.5})});
  assert.deepEqual(problems.map(({code}) => code), ['solid_backdrop']);
});
