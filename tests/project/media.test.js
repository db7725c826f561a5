// Pictures that can't be drawn and sounds that can't be played are reported wherever they are named.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer, startServer} from '../support/harness.js';
import {makeBmp, makeJpeg, makeWav} from './media_files.js';
import {makeGif, makePng} from './tiled_maps.js';

const png = makePng(8, 8);
const jpeg = makeJpeg([[0, 200, 30, 250], [90, 10, 240, 20]]);
const changed = (bytes, at, byte) => Buffer.from(bytes).fill(byte, at, at + 1);
const webp = 'RIFF\0\0\0\0WEBPVP8 ';

const whole = {'ok.png': png, 'ok.gif': makeGif(8, 8), 'ok.bmp': makeBmp(8, 8), 'ok.jpg': jpeg, 'ok.wav': makeWav()};
/** Each with what is said of it, and whether a write is refused. */
const broken = {
  'coin.svg': ['<svg/>', /coin.svg: line 1, column 1: it needs a viewBox/, true],
  'coin.webp': [webp, /coin.webp is not a picture in PNG/],
  'sheet.json': ['{"frames": {}}', /sheet.json is neither a picture/],
  'empty.png': ['', /it is empty/, true],
  'cut.png': [png.subarray(0, 60), /damaged or cut short/, true],
  'checksum.png': [changed(png, 30, png[30] ^ 1), /damaged or cut short/],
  'huge.png': [changed(png, 17, 1), /65544 by 8 pixels/, true],
  'cut.gif': [makeGif(8, 8).subarray(0, -50), /damaged or cut short/],
  'cut.bmp': [makeBmp(8, 8).subarray(0, -50), /damaged or cut short/],
  'cut.jpg': [jpeg.subarray(0, -8), /damaged or cut short/, true],
  'empty.wav': ['', /will not play/],
  'silent.wav': [makeWav(1, 0), /empty, damaged or cut short/],
  'cut.wav': [makeWav().subarray(0, 500), /cut short/],
  'codec.wav': [makeWav(0x161), /will not play/],
  'noise.ogg': ['OggS and then nothing of the kind', /will not play/],
  'song.m4a': [makeWav(), /song.m4a is neither a picture/],
};
const inAssets = (entries) => Object.fromEntries(entries.map(([name, bytes]) => [`Assets/${name}`, bytes]));
const server = shareServer({
  files: {
    ...inAssets(Object.entries(whole)),
    ...inAssets(Object.entries(broken).map(([name, [bytes]]) => [name, bytes])),
    'Prefabs/Icon.prefab.json': {entity: {components: [{type: 'Sprite', image: 'coin.webp'}]}},
    'Tables/Art.csv': 'Name,Image,Hurt Sound\nImp,coin.webp,cut.wav\nOwl,ok.png\n',
    'Scripts/Bell.lua': 'return {start = function() game.sound("cut.wav") end}',
  },
});

const write = (name, bytes) => ({path: `Assets/New/${name}`, base64: Buffer.from(bytes).toString('base64'), dryRun: true});
const userOf = (name) => (/\.(wav|ogg|m4a)$/.test(name) ? {type: 'Health', hurtSound: name} : {type: 'Sprite', image: name});

/** What the edit that makes these components says, and then scene_check. */
async function reports(...components) {
  const scene = server.makeScene();
  const {warnings} = await server.call('entity_create', {scene, name: 'Imp', components});
  const {problems} = await server.call('scene_check', {scene});
  return {warnings, problems: problems.map(({code, message}) => `${code} ${message}`)};
}

async function assertReported(components, message, code = 'asset_not_found') {
  const {warnings, problems} = await reports(...components);
  assert.deepEqual([warnings.length, problems.length], [1, 1], JSON.stringify([components, warnings, problems]));
  assert.match(warnings[0], message);
  assert.match(problems[0], message);
  assert.equal(problems[0].split(' ')[0], code);
}

test('whole_pictures_and_sounds_pass_without_a_word', async () => {
  for (const [name, bytes] of Object.entries(whole)) {
    assert.deepEqual((await server.call('asset_write', write(name, bytes))).warnings, []);
    assert.deepEqual(await reports(userOf(name)), {warnings: [], problems: []});
  }
  assert.deepEqual((await server.call('asset_write', write('LICENSE.txt', 'CC0'))).warnings, []);
});

test('a_broken_file_is_reported_by_the_write_the_edit_and_the_check', async () => {
  for (const [name, [bytes, message, isRefused]] of Object.entries(broken)) {
    const args = write(name, bytes);
    const said = isRefused ? (await server.fails('asset_write', args)).message : (await server.call('asset_write', args)).warnings.join();
    assert.match(said, message, name);
    await assertReported([userOf(name)], message);
  }
  assert.match((await server.call('asset_read', {path: 'Assets/cut.gif'})).problem, /cut short/);
});

test('a_sound_is_no_picture_and_a_picture_no_sound', async () => {
  await assertReported([{type: 'Sprite', image: 'ok.wav'}], /ok.wav is a sound, not a picture/);
  await assertReported([{type: 'Health', hurtSound: 'ok.png'}], /ok.png is a picture, not a sound/);
});

test('a_broken_file_is_reported_wherever_it_is_named', async () => {
  await assertReported([{type: 'Card', image: 'coin.webp'}], /Card.image: coin.webp is not a picture/);
  await assertReported([{type: 'Tilemap', tiles: ['1'], image: 'coin.webp'}], /Tilemap.image: coin.webp is not/);
  await assertReported([{type: 'Tilemap', tiles: ['#'], tilesets: ['image=coin.webp']}], /Tilemap.tilesets: coin.webp is not/);
  await assertReported([{type: 'Tilemap', tiles: ['#'], tilesets: ['image=gone.png']}], /no picture or sound "gone.png"/);
  await assertReported([{type: 'Deck', table: 'Art'}], /row "Imp" \(line 2\), column "Image": coin.webp is not/);
  await assertReported([{type: 'Health'}, {type: 'TableValues', table: 'Art'}], /column "Hurt Sound": The sound cut.wav/);
  assert.match((await reports({type: 'Spawner', prefab: 'Icon'})).problems.join(), /Icon.prefab.json: .*coin.webp is not/);
  assert.match((await reports({type: 'Script', file: 'Bell'})).problems.join(), /Bell.lua:1: The sound cut.wav/);
  const scripts = {dress: [{action: 'SET', entity: 'Imp', field: 'Sprite.image', value: 'coin.webp'}]};
  const scene = server.makeScene({onLoad: 'dress', scripts, entities: [{name: 'Imp', components: [{type: 'Sprite'}]}]});
  assert.match((await server.call('scene_check', {scene})).problems[0].message, /coin.webp is not a picture/);
});

test('a_crop_or_a_tile_outside_its_picture_is_reported', async () => {
  const sprite = (cropAt) => ({type: 'Sprite', image: 'ok.png', cropAt, cropSize: [4, 4]});
  const tilemap = (row) => ({type: 'Tilemap', tiles: [row], image: 'ok.png', columns: 2});
  assert.deepEqual(await reports(sprite([4, 4]), tilemap('1234')), {warnings: [], problems: []});
  await assertReported([sprite([5, 4])], /8 by 8 pixels, so it has no part of 4 by 4 at \(5, 4\)/, 'outside_picture');
  await assertReported([tilemap('156')], /Tile 5 is outside ok.png/, 'outside_picture');
});

test('a_check_of_the_project_finds_broken_files_that_nothing_names', async (context) => {
  const own = await startServer({files: {'Assets/coin.webp': webp, 'Assets/ok.png': png, 'Assets/notes.txt': 'Mine'}}, context);
  const found = async () => (await own.call('scene_check')).problems.map(({severity, code, file}) => [severity, code, file]);
  assert.deepEqual(await found(), [['warning', 'broken_file', 'Assets/coin.webp']]);
  own.writeFiles({'Assets/coin.webp': png, 'Assets/ok.png': png.subarray(0, 60)});
  assert.deepEqual(await found(), [['warning', 'broken_file', 'Assets/ok.png']]);
});
