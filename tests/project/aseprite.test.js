import assert from 'node:assert/strict';
import {test} from 'node:test';
import {shareServer} from '../support/harness.js';
import {camera, imageOf, lettersOf, unitsShown} from '../support/pictures.js';
import {frames, makeSheet, packed} from './aseprite_files.js';
import {makePng} from './tiled_maps.js';

const server = shareServer({files: {'Assets/Art/packed.png': packed, 'Assets/Art/small.png': makePng(2, 2)}});
const upload = (sheet) => ({path: 'Assets/Art/a.json', text: JSON.stringify(sheet)});
const write = async (sheet) => (await server.call('asset_write', upload(sheet))).warnings;
const scene = (values) => [camera, {name: 'It', position: [1, 1], components: [{type: 'Sprite', image: 'Art/a.json', size: [2, 2], ...values}]}];
const tag = (values) => ({name: 'Go', from: 0, to: 2, ...values});

/** The frame at each tenth of a second. */
async function film(tags, clip) {
  await write(makeSheet(tags));
  const game = await server.play(scene({clip}));
  let shown = '';
  for (; shown.length < 10; await game.step(6)) shown += await game.read('It', 'Sprite.shownFrame');
  await game.stop();
  return shown;
}

test('frames_are_cut_out_in_order_at_their_untrimmed_size_from_a_hash_or_an_array', async () => {
  const hash = Object.fromEntries(frames.map((frame, index) => [`a ${9 + index}.aseprite`, frame]));
  const sorted = Object.fromEntries(Object.entries(hash).sort());
  const byTag = {'walk 0': frames[0], 'walk 1': frames[1], 'idle 0': frames[2]};
  for (const sheet of [makeSheet(), ...[hash, sorted, byTag].map((frames) => makeSheet([], {frames})), makeSheet([], {meta: {image: 'C:\\Art\\packed.png'}})]) {
    assert.deepEqual(await write(sheet), []);
    assert.deepEqual(lettersOf(await server.resource('diorama://media/Art/a.json')), ['rrgg..', 'rrgb.b']);
  }
  assert.deepEqual(await unitsShown(server, {scene: server.makeScene(scene({frame: 2}))}, 2, 2), ['kk', 'kb']);
});

test('a_tag_is_a_clip_with_its_direction_repeats_and_durations', async () => {
  for (const [values, shown] of [
    [{direction: 'forward'}, '0112011201'],
    [{direction: 'reverse', from: 1}, '2112112112'],
    [{direction: 'pingpong'}, '0112110112'],
    [{direction: 'pingpong_reverse'}, '2110112110'],
    [{direction: 'pingpong', from: 2}, '2222222222'],
    [{repeat: '2'}, '0112011222'],
    [{direction: 'pingpong', repeat: '2'}, '0112110000'],
  ])
    assert.equal(await film([tag(values), tag({to: 0})], 'Go'), shown, JSON.stringify(values));
  assert.equal(await film([], 'all'), '0112011201');
});

test('a_mistake_is_refused_with_its_place', async () => {
  const withFrame = (values) => makeSheet([], {frames: [frames[0], {...frames[1], ...values}]});
  for (const [sheet, message] of [
    [withFrame({frame: {x: 0, y: 0, w: -1, h: 2}}), /a.json: frame 1 .*in "frame", "w" is a whole number/],
    [withFrame({frame: null}), /frame 1 .*needs a "frame"/],
    [withFrame({rotated: true}), /frame 1 .*without rotation/],
    [withFrame({sourceSize: {w: 16000, h: 16000}}), /A sheet may have/],
    [makeSheet([tag({to: 3})]), /tag "Go": "to" is a whole number from 0 to 2/],
    [makeSheet([tag({direction: 'sideways'})]), /tag "Go": "direction"/],
    [makeSheet([tag({direction: 'pingpong', repeat: 60000})]), /may have 8192 steps/],
    [makeSheet([], {meta: {image: 'a.json'}}), /needs an "image"/],
  ])
    assert.match((await server.fails('asset_write', upload(sheet))).message, message);
});

test('a_picture_that_is_missing_or_too_small_is_reported_everywhere', async () => {
  for (const [image, message] of [['lost.png', /no picture or sound "Art\/lost.png"/], ['small.png', /need 3 by 4 pixels, and Art\/small.png is 2 by 2/]]) {
    assert.match((await write(makeSheet([], {meta: {image}}))).join(), message);
    const name = server.makeScene(scene());
    assert.match((await server.call('scene_check', {scene: name})).problems[0].message, message);
    assert.match((await server.call('screenshot', {scene: name, width: 64})).warnings[0].message, message);
  }
  assert.match((await server.call('asset_delete', {path: 'Assets/Art/small.png', dryRun: true})).warnings.join(), /sheet "Art\/a.json" still needs/);
});

test('a_browser_is_told_when_the_picture_behind_a_sheet_changes', async () => {
  await write(makeSheet([], {meta: {image: 'small.png'}}));
  const hash = async () => (await server.resource(`diorama://draw/scene/${server.makeScene(scene())}`)).pictures['Art/a.json'];
  const before = await hash();
  await server.call('asset_write', {path: 'Assets/Art/small.png', base64: packed.toString('base64')});
  assert.notEqual(await hash(), before);
});

test('a_preview_shows_every_frame_of_any_picture', async () => {
  await write(makeSheet([tag({direction: 'pingpong'})]));
  const result = await server.result('asset_read', {path: 'Assets/Art/a.json', preview: true});
  const {width, height, frames, clips} = JSON.parse(result.content.at(-1).text);
  assert.deepEqual([width, height, frames, clips], [2, 2, 3, [{name: 'Go', frames: [0, 1, 2, 1], seconds: 0.6, loop: true}]]);
  assert.equal(lettersOf(imageOf(result))[250].replace(/(.)\1+/g, '$1'), '?r?gb?b?');
  server.writeFiles({'Maps/outside.png': packed, 'Assets/notes.txt': 'Words'});
  assert.equal(lettersOf(imageOf(await server.result('asset_read', {path: 'Maps/outside.png', preview: true})))[250].replace(/(.)\1+/g, '$1'), '?rb?');
  assert.match((await server.fails('asset_read', {path: 'Assets/notes.txt', preview: true})).message, /has no preview/);
});
