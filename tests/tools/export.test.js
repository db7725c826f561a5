// project_export and `diorama export`, up to the file. tests/web plays what they write.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {inflateRawSync} from 'node:zlib';
import {exportGame, needsPlayer, packedGame} from '../support/exports.js';
import {makeProject, otherBuilds, runProgram, startServer} from '../support/harness.js';
import {listening, token} from '../support/network.js';

const dot = {palette: {r: '#D04040'}, frames: [['r']]};
const coin = {preset: 'coin'};
const scene = (...components) => ({format: 1, entities: [{name: 'Thing', components}]});
const lua = (body) => `return {start = function(self) ${body} end}`;
const serve = (context, files, options) => startServer({folder: makeProject(files), ...options}, context);
const namesIn = (file) => packedGame(file).content.assets.map(({name}) => name).sort();

test('a_build_without_the_player_says_what_it_lacks', {skip: !otherBuilds.length && 'needs a build without it'}, () => {
  const folder = makeProject({'Main.scene.json': scene()});
  const {status, stderr} = spawnSync(otherBuilds[0], ['export', folder, '--out', path.join(folder, 'a.html')], {encoding: 'utf8'});
  assert.equal(status, 1);
  assert.match(stderr, /without its WebAssembly player.*lacked the option -Dplayer=true/);
});

test('an_export_is_of_the_scene_as_it_is_edited_and_holds_no_secret', needsPlayer, async (context) => {
  const server = await serve(context, {'Levels/Cave.scene.json': scene(), 'Tests/t.test.json': {scene: 'Levels/Cave', description: 'a test'}}, listening);
  await server.call('entity_create', {name: 'Unsaved'});
  const {file, ...reply} = await exportGame(server, {title: '</title><script>alert("&")'});
  assert.deepEqual(reply, {path: 'Export/Cave.html', bytes: fs.statSync(file).size, warnings: []});
  const [html, game] = [fs.readFileSync(file, 'utf8'), JSON.stringify(packedGame(file))];
  assert.match(game, /Unsaved/);
  assert.ok(html.includes('<title>&#60;/title&#62;&#60;script&#62;alert(&#34;&#38;&#34;)</title>'));
  for (const secret of [token, server.folder, 'a test']) assert.ok(!(html + game).includes(secret), secret);
});

test('an_export_holds_only_what_the_game_can_reach', needsPlayer, async (context) => {
  const server = await serve(context, {
    'Main.scene.json': scene(
      {type: 'Script', file: 'Rules'},
      {type: 'Spawner', prefab: 'Coin'},
      {type: 'Tilemap', tiles: ['k'], legend: ['k prefab=Key']},
      {type: 'TableValues', table: 'Loot', row: 'Gem'},
    ),
    'Level1.scene.json': scene(),
    'Level2.scene.json': scene({type: 'Sprite', image: 'late.sprite.json'}),
    'Secret.scene.json': scene({type: 'Sprite', image: 'secret.sprite.json'}),
    'Scripts/Rules.lua': lua('if self.n then Game.LoadScene("Level" .. self.n); Game.Sound(("steps/%d.sound.json"):format(self.n)) end'),
    'Scripts/Unused.lua': 'this is no Lua',
    'Prefabs/Coin.prefab.json': {entity: {components: [{type: 'Sprite', image: 'coin.sprite.json'}]}},
    'Prefabs/Key.prefab.json': {entity: {}},
    'Prefabs/Thing.prefab.json': {entity: {}},
    'Tables/Loot.csv': 'Name,Art\nGem,gem.sprite.json\n',
    ...Object.fromEntries(['late', 'secret', 'coin', 'gem'].map((name) => [`Assets/${name}.sprite.json`, dot])),
    'Assets/steps/1.sound.json': coin,
    'Assets/other.sound.json': coin,
  });
  const {file} = await exportGame(server, {scene: 'Main'});
  assert.deepEqual(namesIn(file), ['Coin', 'Key', 'Level1', 'Level2', 'Loot', 'Main', 'Rules', 'coin.sprite.json', 'gem.sprite.json', 'late.sprite.json', 'steps/1.sound.json']);
});

test('a_name_that_a_script_works_out_brings_what_the_words_of_the_game_can_spell', needsPlayer, async (context) => {
  const prefabs = ['Bat', 'Imp', 'Orc', 'Rat', 'Elf2', 'BigElf', 'OldBoss', 'Yak', 'Unused', 'BigUnused'];
  const server = await serve(context, {
    'Main.scene.json': scene({type: 'Script', file: 'Waves', values: {waves: [{type: 'Bat', name: 'Imp'}], counts: {Orc: 2}}}),
    'Bat.scene.json': scene(),
    'Scripts/Waves.lua': lua('local counts, kind, size = {Rat = 1}, "Elf", "Big"; if self.n then Game.Spawn(size .. kind, ("%sBoss"):format("Old"), Game.Row("Foes", 1)) end'),
    'Tables/Foes.csv': 'Name,Kinds\nFirst,"Rat, Yak"\n',
    ...Object.fromEntries(prefabs.map((name) => [`Prefabs/${name}.prefab.json`, {entity: {}}])),
  });
  const {file} = await exportGame(server, {scene: 'Main'});
  assert.deepEqual(namesIn(file), [...prefabs.slice(0, -2), 'Foes', 'Main', 'Waves'].sort());
});

test('a_game_that_lacks_a_file_or_cannot_start_is_refused_and_nothing_is_written', needsPlayer, async (context) => {
  const cases = {
    Picture: [scene({type: 'Sprite', image: 'gone.png'}), /gone\.png/],
    Broken: [scene({type: 'Sprite', image: 'bad.png'}), /bad\.png/],
    Script: [scene({type: 'Script', file: 'Bad'}), /Bad\.lua/],
    Sound: [scene({type: 'Script', file: 'Noisy'}), /gone\.wav/],
    Later: [scene({type: 'Script', file: 'Leaves'}), /Picture.*gone\.png/],
    Table: [scene({type: 'Deck', table: 'Gone'}), /Gone/],
  };
  const server = await serve(context, {
    ...Object.fromEntries(Object.entries(cases).map(([name, [file]]) => [`${name}.scene.json`, file])),
    'Assets/bad.png': 'no picture',
    'Scripts/Bad.lua': 'return {',
    'Scripts/Noisy.lua': lua('Game.Sound("gone.wav")'),
    'Scripts/Leaves.lua': lua('Game.LoadScene("Picture")'),
  });
  for (const [name, [, cause]] of Object.entries(cases)) assert.match((await server.fails('project_export', {scene: name})).message, cause, name);
  assert.ok(!fs.existsSync(path.join(server.folder, 'Export')));
});

test('other_problems_are_warnings', needsPlayer, async (context) => {
  const server = await serve(context, {'Main.scene.json': scene({type: 'Trigger', message: 'Nobody'})});
  assert.match((await exportGame(server)).warnings.join(), /^Main: .*Nobody.*message_never_sent/);
});

test('an_export_replaces_only_an_export_and_stays_in_the_project', needsPlayer, async (context) => {
  const server = await serve(context, {'Main.scene.json': scene(), 'index.html': '<p>mine', 'art.zip': 'PK'});
  fs.symlinkSync(makeProject(), path.join(server.folder, 'away'));
  for (const name of ['index.html', 'art.zip']) assert.equal((await server.fails('project_export', {path: name})).code, 'conflict');
  for (const name of ['../out.html', '/tmp/out.html', 'away/out.html', '.diorama/out.html', 'Main.scene.json']) await server.fails('project_export', {path: name});
  assert.equal(fs.readFileSync(path.join(server.folder, 'index.html'), 'utf8'), '<p>mine');
  assert.deepEqual(fs.readdirSync(path.join(server.folder, 'away')), []);
  for (const name of ['a.html', 'a.zip']) {
    const first = await exportGame(server, {path: name});
    assert.ok((await exportGame(server, {path: name, title: 'A much longer title, twice over'})).bytes > first.bytes);
  }
});

test('a_zip_has_the_same_page_as_index_html', needsPlayer, async (context) => {
  const server = await serve(context, {'Main.scene.json': scene()});
  const zip = fs.readFileSync((await exportGame(server, {path: 'a.zip'})).file);
  const [size, nameLength, extraLength] = [zip.readUInt32LE(18), zip.readUInt16LE(26), zip.readUInt16LE(28)];
  assert.equal(zip.toString('latin1', 30, 30 + nameLength), 'index.html');
  const page = inflateRawSync(zip.subarray(30 + nameLength + extraLength).subarray(0, size));
  assert.ok(page.equals(fs.readFileSync((await exportGame(server)).file)));
});

test('the_command_exports_unsaved_edits_to_a_file_anywhere', needsPlayer, async (context) => {
  const server = await serve(context, {'Main.scene.json': scene(), 'Other.scene.json': scene()});
  await server.call('entity_create', {scene: 'Other', name: 'Unsaved'});
  const elsewhere = makeProject({'mine.html': 'mine'});
  const run = (name) => runProgram(['export', server.folder, '--out', path.join(elsewhere, name), '--scene', 'Other']);
  assert.equal(run('game.html').status, 0);
  assert.match(JSON.stringify(packedGame(path.join(elsewhere, 'game.html'))), /Unsaved/);
  assert.equal(run('game.html').status, 0);
  assert.match(run('mine.html').stderr, /no export/);
  assert.match(run('game.txt').stderr, /must end in \.html/);
  assert.deepEqual(fs.readdirSync(elsewhere).sort(), ['game.html', 'mine.html']);
});

test('a_recorded_test_starts_as_a_run_that_replays_it_past_a_failure', async (context) => {
  const acts = [{at: 4, type: 'do', entity: 'Thing', action: 'Damage', with: 1}, {after: 'idle', type: 'do', entity: 'Thing', action: 'Heal', with: 1}];
  const server = await serve(context, {
    'Main.scene.json': scene({type: 'Health', max: 9}),
    'Tests/hits.test.json': {scene: 'Main', seed: 7, frames: 20, acts, expect: [{entity: 'Thing', field: 'Health.current', value: 0, frame: 2}]},
  });
  const {run, frame, lastFrame, seed} = await server.call('game_start', {test: 'hits'});
  assert.deepEqual([frame, lastFrame, seed], [0, 20, 7]);
  const healthAfter = async (frames) => (await server.call('game_step', {run, frames, watch: [{entity: 'Thing', field: 'Health.current'}]})).values[0];
  assert.deepEqual([await healthAfter(4), await healthAfter(1), await healthAfter(15)], [9, 8, 9]);
  assert.deepEqual((await server.fails('game_start', {test: 'hit'})).choices, ['hits']);
});
