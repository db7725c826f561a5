// Fonts in Assets/, and characters that no font has.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {test} from 'node:test';
import {PNG} from 'pngjs';
import {blockFont} from '../support/fonts.js';
import {makeProject, shareServer, startServer} from '../support/harness.js';
import {imageOf} from '../support/pictures.js';

const RARE = '\u{10ABCD}'; // for private use, so no installed font has it
const font = blockFont(`A${RARE}`);
const server = shareServer({files: {'Assets/blocks.ttf': font, 'Assets/low.otf': blockFont('A', {height: 400}), 'Assets/torn.ttf': font.subarray(0, 300)}});
const upload = (name, bytes) => ({path: `Assets/${name}`, base64: bytes.toString('base64')});
const saying = (value, values) => ({components: [{type: 'Text', value, size: 2, ...values}]});
const camera = {components: [{type: 'Camera', size: 4.5, background: '#000000'}]};

/** The area, in square units, of the pixels of a screenshot that pass. */
async function areaOf(client, entities, passes = (red) => red > 127) {
  const {data} = PNG.sync.read(imageOf(await client.result('screenshot', {scene: client.makeScene([camera, ...entities]), width: 320})));
  let count = 0;
  for (let at = 0; at < data.length; at += 4) count += passes(data[at], data[at + 1], data[at + 2]);
  return count / 400;
}

test('text_is_drawn_in_its_own_font_though_another_has_the_same_family', async () => {
  const texts = [saying('AA', {font: 'blocks.ttf'}), {...saying('A', {font: 'low.otf'}), position: [5, 0]}];
  assert.equal(await areaOf(server, texts), 8);
});

test('a_rewritten_font_shows_at_once_and_no_copy_is_left', async (context) => {
  const temporary = makeProject();
  const own = await startServer({env: {...process.env, TMPDIR: temporary}}, context);
  for (const height of [500, 250]) {
    await own.call('asset_write', upload('a.ttf', blockFont('A', {height})));
    assert.equal(await areaOf(own, [saying('A', {font: 'a.ttf'})]), height / 250);
  }
  assert.deepEqual(fs.readdirSync(temporary), []);
});

test('a_bad_font_is_refused_with_the_cause', async () => {
  const tagged = (tag) => Buffer.concat([Buffer.from(tag), font.subarray(4)]);
  const cases = [
    [Buffer.from('<html>Not found</html>'), /not in TrueType or OpenType/],
    [tagged('wOF2'), /WOFF/],
    [tagged('ttcf'), /collection/],
    [font.subarray(0, 20), /cut short/],
    [font.subarray(0, -8), /cut short/],
    [blockFont('A', {change: (tables) => delete tables['OS/2']}), /lacks the table "OS\/2"/],
    [blockFont('A', {change: (tables) => tables.glyf.fill(0x7f)}), /glyph 1/],
  ];
  for (const [bytes, cause] of cases) assert.match((await server.fails('asset_write', upload('bad.ttf', bytes))).message, cause);
});

test('a_font_that_is_missing_broken_or_misused_is_reported', async () => {
  const scene = server.makeScene([saying('A', {font: 'block.ttf'}), {components: [{type: 'Button', label: 'A', font: 'torn.ttf'}]}, {components: [{type: 'Sprite', image: 'blocks.ttf'}]}]);
  const {problems} = await server.call('scene_check', {scene});
  assert.deepEqual(problems.map(({message}) => /blocks\.ttf"|cut short|a font, not a picture/.exec(message)?.[0]), ['blocks.ttf"', 'cut short', 'a font, not a picture']);
  assert.deepEqual((await server.call('screenshot', {scene})).warnings.map(({font}) => font), ['block.ttf', 'torn.ttf', undefined]);
});

test('a_character_that_no_font_has_is_a_warning', async () => {
  const warningsOf = async (contents) => {
    const scene = server.makeScene(contents);
    const [{problems}, {warnings}] = [await server.call('scene_check', {scene}), await server.call('screenshot', {scene})];
    for (const {code, message} of [...problems, ...warnings]) assert.deepEqual([code, /U\+\w+/.exec(message)[0]], ['missing_character', 'U+10ABCD']);
    return [problems.map(({property}) => property), warnings.length];
  };
  assert.deepEqual(await warningsOf([saying(RARE, {font: 'blocks.ttf'}), saying('é😀❤️👩‍🚀\tЖ\n\u200B')]), [[], 0]);
  assert.deepEqual(await warningsOf([saying('A', {font: 'blocks.ttf'}), saying(RARE), {components: [{type: 'Button', label: RARE}, {type: 'Card', text: RARE}]}]), [['value', 'label', 'text'], 1]);
  assert.deepEqual(await warningsOf({onLoad: 'greet', scripts: {greet: [{action: 'NON_BLOCKING_DELAY', duration: 100}, {action: 'SHOW_DIALOG', text: RARE}]}}), [['text'], 0]);
});

test('emoji_are_in_colour', async () => {
  assert.ok((await areaOf(server, [saying('😀')], (red, green, blue) => red > 200 && blue < 100)) > 2);
});

test('pages_can_read_a_font_and_deleting_one_that_is_named_warns', async () => {
  await server.call('asset_write', upload('used.ttf', font));
  const game = await server.play([saying('A', {font: 'used.ttf'})]);
  assert.deepEqual(Object.keys((await server.resource(`diorama://draw/run/${game.run}`)).fonts), ['used.ttf']);
  assert.deepEqual(await server.resource('diorama://media/used.ttf'), font);
  assert.equal((await server.call('asset_delete', {path: 'Assets/used.ttf'})).warnings.length, 1);
});

test('renaming_a_font_rewrites_what_names_it', async (context) => {
  const own = await startServer({files: {'Assets/a.ttf': font, 'Main.scene.json': {entities: [{name: 'It', ...saying('A', {font: 'a.ttf'})}]}}}, context);
  await own.call('scene_edit', {ops: [{op: 'rename', what: 'asset', from: 'a.ttf', to: 'b', everywhere: true}]});
  assert.equal((await own.call('entity_get', {scene: 'Main', entity: 'It'})).entity.components[0].font, 'b.ttf');
});
