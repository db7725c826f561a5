// Pictures that are written as JSON, judged by their pixels.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {shareServer} from '../support/harness.js';
import {camera, imageOf, lettersOf, palette, unitsShown} from '../support/pictures.js';

const frames = [['r.', 'gb'], ['ww', '.r'], ['bb', 'bg']];
const server = shareServer({files: {'Assets/three.sprite.json': {palette, frames}, 'Assets/one.sprite.json': {palette, frames: [['rg']]}}});
const upload = (sprite) => ({path: 'Assets/a.sprite.json', text: JSON.stringify(sprite)});
const sceneOf = (component, position) => server.makeScene([camera, {name: 'It', position, components: [component]}]);
const spriteScene = (values) => sceneOf({type: 'Sprite', image: 'three.sprite.json', size: [2, 2], ...values}, [1, 1]);

async function served(sprite) {
  assert.deepEqual((await server.call('asset_write', upload(sprite))).warnings, []);
  return lettersOf(await server.resource('diorama://media/a.sprite.json'));
}

test('a_browser_gets_the_frames_side_by_side', async () => {
  assert.deepEqual(await served({palette, frames}), ['r.wwbb', 'gb.rbg']);
  assert.deepEqual(await served({palette: {'█': '#f00', '🟩': '#00FF00FF', ' ': null, '.': '#00000000'}, frames: [['█ .🟩']]}), ['r..g']);
  assert.deepEqual(await served({palette: {'é': '#F00', '⬜': '#FFF'}, frames: [['e\u0301⬜\uFE0F']]}), ['rw']);
});

test('frames_that_are_too_wide_for_one_row_go_on_in_the_next', async () => {
  const rows = await served({palette, frames: [...'rgb'].map((letter) => [letter.repeat(6000)])});
  assert.deepEqual(rows.map((row) => row[0] + row.at(-1)), ['rg', 'b.']);
});

test('a_sprite_shows_one_frame_with_sharp_pixels', async () => {
  const shown = (values) => unitsShown(server, {scene: spriteScene(values)}, 2, 2);
  assert.deepEqual([await shown(), await shown({frame: 1}), await shown({frame: 5})], [['rk', 'gb'], ['ww', 'kr'], ['bb', 'bg']]);
  assert.deepEqual(await shown({frame: 2, cropAt: [0, 1], cropSize: [2, 1]}), ['bg', 'bg']);
  assert.doesNotMatch(lettersOf(imageOf(await server.result('screenshot', {scene: spriteScene(), width: 160}))).join(''), /\?/);
});

test('each_frame_is_a_tile_and_a_single_frame_is_cut_by_columns', async () => {
  for (const sheet of [{image: 'three.sprite.json'}, {image: 'three.sprite.json', columns: 3}, {tilesets: ['first=1 image=three.sprite.json']}]) {
    const scene = sceneOf({type: 'Tilemap', tiles: ['ab'], legend: ['a tile=3', 'b tile=1'], tileSize: 2, ...sheet});
    assert.deepEqual(await unitsShown(server, {scene}, 4, 2), ['bbrk', 'bggb']);
    assert.deepEqual((await server.call('scene_check', {scene})).problems, []);
  }
  assert.deepEqual(await unitsShown(server, {scene: sceneOf({type: 'Tilemap', tiles: ['21'], image: 'one.sprite.json', columns: 2})}, 2, 1), ['gr']);
  const {problems} = await server.call('scene_check', {scene: sceneOf({type: 'Tilemap', tiles: ['4'], image: 'three.sprite.json'})});
  assert.match(problems[0].message, /Tile 4 is outside three.sprite.json/);
});

test('a_mistake_is_refused_with_its_place', async () => {
  const withClip = (run) => ({palette, frames, clips: {run}});
  for (const [sprite, message] of [
    [{palette, frames: [['rr', 'rr'], ['rr', 'r']]}, /a.sprite.json: frame 1, row 1 .*"r" has 1 characters, and other rows have 2/],
    [{palette, frames: [['r', 'rr', 'rr']]}, /frame 0, row 0 /],
    [{palette, frames: [['rr', 'rx']]}, /frame 0, row 1 .*no "x", which is in column 1/],
    [{palette, frames: [['r', 7]]}, /frame 0, row 1 .*is a text/],
    [{palette, frames: [['r'], ['r', 'r']]}, /frame 1 .*has 2 rows, and the first has 1/],
    [{palette, frames: ['rr', 'rr']}, /each a list of rows/],
    [{palette, frames: Array(4097).fill(['r'])}, /may have 4096 frames/],
    [{frames}, /needs a "palette"/],
    [{palette: {r: 'reddish'}, frames}, /"r" in the palette/],
    [{palette: {red: '#F00'}, frames}, /one character/],
    [{palette: {'.': '#F00'}, frames}, /always clear/],
    [{palette, frames, clip: {}}, /clip.*clips/],
    [withClip({frames: [0, 3]}), /clip "run": The sheet's frames are 0 to 2/],
    [withClip({frames: []}), /clip "run": "frames" lists/],
    [withClip({frames: [0], fps: 0}), /clip "run": "fps"/],
    [{palette, frames, clips: {run: {frames: [0]}, Run: {frames: [1]}}}, /name of its own/],
  ])
    assert.match((await server.fails('asset_write', upload(sprite))).message, message);
});

test('the_check_finds_one_that_was_broken_on_disk', async () => {
  server.writeFiles({'Assets/bad.sprite.json': {palette, frames: [['rr', 'r']]}});
  const {problems} = await server.call('scene_check', {scene: spriteScene({image: 'bad.sprite.json'})});
  assert.match(problems[0].message, /bad.sprite.json: frame 0, row 1 /);
});
