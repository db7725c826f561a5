import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';

import {makeProject, shareServer, startServer} from '../support/harness.js';
import {makePng} from './tiled_maps.js';

const server = shareServer();
const write = (file, text, more) => server.call('asset_write', {path: file, text, ...more});
const exists = (file) => fs.existsSync(path.join(server.folder, file));
const prefab = (entity) => JSON.stringify({format: 1, entity});
const deckOf = (table) => [{name: 'Deck', components: [{type: 'Deck', table}]}];

async function readAll(file, key) {
  const pages = [];
  for (let cursor = null; cursor !== undefined; ) {
    const page = await server.call('asset_read', {path: file, cursor});
    assert.ok(JSON.stringify(page).length <= 24_000);
    pages.push(page[key]);
    cursor = page.nextCursor;
  }
  return pages;
}

test('what_is_written_is_listed_and_read_back', async () => {
  const text = 'My cards\r\nName;Cost\r\nImp;1\r\n';
  const written = await write('Tables/Listed/A.csv', text);
  assert.deepEqual([written.name, written.columns, written.rows], ['Listed/A', ['Name', 'Cost'], 1]);
  assert.equal((await server.call('asset_read', {path: './Tables\\Listed/A.csv'})).text, text);
  assert.deepEqual(await server.call('asset_list', {path: 'Tables/Listed'}), {
    assets: [{path: 'Tables/Listed/A.csv', kind: 'table', name: 'Listed/A', size: text.length}],
    total: 1,
  });
  const missing = await server.fails('asset_read', {path: 'Tables/Listed/B.csv'});
  assert.deepEqual([missing.code, missing.choices[0]], ['not_found', 'Tables/Listed/A.csv']);
});

test('a_long_file_comes_in_pages_that_join_up', async () => {
  const text = '"é\u0001\n'.repeat(9000);
  const bytes = Buffer.from(Array.from({length: 50_000}, (_, i) => i * 7));
  await write('notes.txt', text);
  await server.call('asset_write', {path: 'Assets/noise.bin', base64: bytes.toString('base64')});
  assert.equal((await readAll('notes.txt', 'text')).join(''), text);
  assert.equal((await readAll('Assets/noise.bin', 'base64')).join(''), bytes.toString('base64'));
});

test('a_table_in_another_encoding_is_read_as_text', async () => {
  server.writeFiles({'Tables/Wide.csv': Buffer.from('\uFEFFName\r\nÉpée\r\n', 'utf16le')});
  assert.equal((await server.call('asset_read', {path: 'Tables/Wide.csv'})).text, 'Name\nÉpée\n');
});

test('what_does_not_parse_is_not_written', async () => {
  await write('Prefabs/Inner.prefab.json', prefab({}));
  await write('Prefabs/Outer.prefab.json', prefab({children: [{prefab: 'Inner'}]}));
  await write('Tables/Twin.csv', 'Name\n');
  const huge = makePng(1, 1);
  huge.writeUInt32BE(16_385, 16);
  const cases = [
    ['project.json', '{"fps": 0}', /project.json: "fps"/],
    ['project.json', '{"format": 2}', /format is 2/],
    ['Tables/Bad.csv', 'Name,Cost\nImp,1,5', /Bad.csv, line 2/],
    ['Tables/Twin.json', '[]', /Twin.csv is the table "Twin" already/],
    ['Prefabs/Bad.prefab.json', '{\n"entity": }', /line 2, column 11/],
    ['Prefabs/Bad.prefab.json', prefab({components: [{type: 'Health', max: 'lots'}]}), /max/],
    ['Prefabs/Bad.prefab.json', prefab({children: [{prefab: 'Bad'}]}), /"Bad" contains itself/],
    ['Prefabs/Inner.prefab.json', prefab({children: [{prefab: 'Outer'}]}), /contains itself \(Inner > Outer > Inner\)/],
    ['Scripts/bad.json', '{"scripts": {"a": [{"action": "LOAD_MPA"}]}}', /LOAD_MAP/],
    ['Scripts/bad.lua', 'return {\n= }', /Scripts\/bad.lua:2:/],
    ['Tests/bad.test.json', '[', /line 1/],
    ['Maps/bad.tmx', '<map>', /broken XML/],
    ['Assets/bad.png', 'hello', /not a picture/],
    ['Assets/bad.png', makePng(9, 9).subarray(0, 60), /damaged/],
    ['Assets/bad.png', huge, /16384/],
  ];
  for (const [file, contents, message] of cases) {
    const before = exists(file) && server.readFile(file);
    const error = await server.fails('asset_write', {path: file, base64: Buffer.from(contents).toString('base64')});
    assert.match(error.message, message);
    assert.equal(exists(file) && server.readFile(file), before);
  }
});

test('a_write_takes_exactly_one_source', async () => {
  for (const args of [{}, {text: 'a', base64: 'YQ=='}, {text: 'a', version: 1}, {base64: '***'}]) {
    assert.equal((await server.fails('asset_write', {path: 'one.txt', ...args})).code, 'invalid_argument');
  }
  assert.ok(!exists('one.txt'));
});

test('no_path_or_link_leads_out_or_into_the_private_folder', async () => {
  const outside = makeProject({'secret.txt': 'secret'});
  fs.symlinkSync(outside, path.join(server.folder, 'out'));
  fs.symlinkSync('.diorama', path.join(server.folder, 'private'));
  await write('first.txt', 'makes .diorama');
  const up = `../${path.basename(outside)}/secret.txt`;
  for (const file of [up, `${outside}/secret.txt`, 'out/secret.txt', '.diorama/.gitignore', 'private/.gitignore', '.env']) {
    for (const [tool, more] of [['asset_list'], ['asset_read'], ['asset_delete'], ['asset_write', {text: 'x'}], ['scene_import', {scene: 'S'}]]) {
      assert.equal((await server.fails(tool, {path: file, ...more})).code, 'refused', `${tool} ${file}`);
    }
  }
  assert.equal(fs.readFileSync(path.join(outside, 'secret.txt'), 'utf8'), 'secret');
  assert.doesNotMatch(JSON.stringify(await server.call('asset_list')), /secret|private|diorama/);
});

test('a_scene_file_is_parsed_first_and_not_changed_under_unsaved_edits', async () => {
  const scene = server.makeScene([{name: 'Broken', position: 'x'}]);
  const file = `${scene}.scene.json`;
  fs.symlinkSync(file, path.join(server.folder, 'alias.txt'));
  assert.equal((await server.fails('asset_write', {path: 'alias.txt', text: '{}'})).code, 'refused');
  assert.match((await server.fails('asset_write', {path: file, text: '{"entities": [{"rotation": []}]}'})).message, /rotation/);
  await server.call('asset_write', {path: file, text: '{"entities": [{"name": "Mended"}]}'});
  await server.call('entity_update', {scene, entity: 'Mended', rotation: 1});
  assert.equal((await server.fails('asset_write', {path: file, text: '{}'})).code, 'conflict');
  assert.equal((await server.fails('asset_delete', {path: file})).code, 'conflict');
  await server.call('scene_save', {scene});
  await server.call('asset_delete', {path: file});
  assert.equal((await server.fails('scene_tree', {scene})).code, 'not_found');
});

test('a_dry_run_changes_nothing', async () => {
  await write('dry.txt', 'old');
  await write('dry.txt', 'new', {dryRun: true});
  await server.call('asset_delete', {path: 'dry.txt', dryRun: true});
  const {text, versions} = await server.call('asset_read', {path: 'dry.txt'});
  assert.deepEqual([text, versions], ['old', []]);
});

test('what_was_replaced_or_deleted_comes_back_even_after_a_kill', async (context) => {
  const first = await startServer({files: {'a.txt': 'one'}});
  const {version} = await first.call('asset_write', {path: 'a.txt', text: 'two'});
  const deleted = await first.call('asset_delete', {path: 'a.txt', requestKey: 'k'});
  await first.kill();

  const second = await startServer({folder: first.folder}, context);
  assert.deepEqual((await second.call('asset_list', {deleted: true})).assets, [{path: 'a.txt', kind: 'file', size: 3, version: 2}]);
  await second.call('asset_write', {path: 'a.txt', restore: true});
  assert.deepEqual(await second.call('asset_delete', {path: 'a.txt', requestKey: 'k'}), deleted);
  assert.equal(second.readFile('a.txt'), 'two');
  await second.call('asset_write', {path: 'a.txt', restore: true, version});
  assert.equal(second.readFile('a.txt'), 'one');
  assert.equal((await second.fails('asset_write', {path: 'b.txt', restore: true})).code, 'not_found');
});

test('only_the_newest_versions_are_kept', async () => {
  for (let i = 0; i <= 22; i++) await write('often.txt', `take ${i}`);
  const {versions} = await server.call('asset_read', {path: 'often.txt'});
  assert.equal(versions.length, 20);
  assert.equal((await server.call('asset_read', {path: 'often.txt', version: versions.at(-1)})).text, 'take 2');
});

test('a_change_from_outside_is_never_silently_lost', async () => {
  const {hash} = await write('shared.txt', 'ours');
  server.writeFiles({'shared.txt': 'hers'});
  assert.equal((await server.fails('asset_write', {path: 'shared.txt', text: 'mine', ifHash: hash})).code, 'conflict');
  assert.match((await write('shared.txt', 'mine')).warnings[0], /Another program had changed shared.txt/);
  assert.deepEqual((await server.call('asset_write', {path: 'shared.txt', restore: true})).warnings, []);
  assert.equal(server.readFile('shared.txt'), 'hers');
});

test('a_new_run_sees_a_changed_file_and_an_old_one_does_not', async () => {
  server.writeFiles({'Prefabs/Bat.prefab.json': prefab({name: 'Bat', components: [{type: 'Health', max: 1}]})});
  const scene = server.makeScene([{name: 'Cave', components: [{type: 'Spawner', prefab: 'Bat', delay: 0.1, count: 1}]}]);
  const old = await server.play(scene);
  server.writeFiles({'Prefabs/Bat.prefab.json': prefab({name: 'Bat', components: [{type: 'Health', max: 2}]})});
  const games = [old, await server.play(scene)];
  for (const game of games) await game.step({seconds: 3});
  assert.deepEqual(await Promise.all(games.map((game) => game.read('Bat', 'Health.max'))), [1, 2]);
});

test('a_broken_file_keeps_its_error_to_itself', async () => {
  server.writeFiles({'Tables/Mixed/Broken.csv': 'Name\n"Imp', 'Tables/Mixed/Good.csv': 'Name\nImp\nOgre'});
  const {assets} = await server.call('asset_list', {path: 'Tables/Mixed'});
  assert.match(assets[0].problem, /Broken.csv, line 2/);
  assert.equal(assets[1].problem, undefined);
  assert.equal(await (await server.play(deckOf('Mixed/Good'))).read('Deck', 'Deck.Count'), 2);
  const error = await server.fails('game_start', {scene: server.makeScene(deckOf('Mixed/Broken'))});
  assert.match(error.message, /Broken.csv, line 2/);
});

test('settings_are_followed_and_broken_ones_stop_a_start', async (context) => {
  const own = await startServer({files: {'project.json': '{"fps": 10, "inputs": {"Dash": "KeyX"},} // ours'}}, context);
  const game = await own.play([]);
  assert.equal((await game.step({seconds: 1, acts: [{type: 'press', action: 'Dash'}]})).frame, 10);
  own.writeFiles({'project.json': '{"fps": }'});
  assert.match((await own.fails('game_start', {scene: game.scene})).message, /project.json, line 1, column 9/);
  const {warnings} = await own.call('asset_write', {path: 'project.json', text: {startScen: 'A'}});
  assert.match(warnings[0], /"startScen".*"startScene"/);
});

test('an_entity_becomes_a_prefab_and_a_delete_names_who_needs_it', async () => {
  const scene = server.makeScene([{name: 'Imp', components: [{type: 'Health', max: 7}], children: [{name: 'Tail'}]}]);
  await server.call('asset_write', {path: 'Prefabs/Imp.prefab.json', fromEntity: 'Imp', scene});
  const {entity} = await server.call('entity_create', {scene, name: 'Copy', prefab: 'Imp'});
  assert.deepEqual([entity.components[0].max, entity.children[0].name], [7, 'Tail']);
  const {warnings} = await server.call('asset_delete', {path: 'Prefabs/Imp.prefab.json'});
  assert.deepEqual(warnings, [`The scene "${scene}" still needs Prefabs/Imp.prefab.json.`]);
});
