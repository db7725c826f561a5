// Edits that say much in few words: `repeat`, `each`, `replace`, copies of scenes, and lenient files.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {Game, shareServer, writeFiles} from '../support/harness.js';

const server = shareServer();
let serial = 0;

function sceneOf(entities) {
  const scene = `Scene${++serial}`;
  writeFiles(server.folder, {[`${scene}.scene.json`]: {entities}});
  return scene;
}

const find = async (target, fields, filters) => (await server.call('entity_find', {...target, ...filters, fields})).entities.map(({name, values}) => [name, ...values]);

test('repeat_makes_a_grid_row_by_row_as_one_edit', async () => {
  const scene = sceneOf([{name: 'Wall', position: [1, 1]}]);
  const reply = await server.call('entity_create', {scene, name: 'Brick {n}', position: [-1, 0], repeat: {columns: 2, rows: 2, step: [2, 0.5]}});
  assert.deepEqual([reply.count, reply.entities[3], reply.revision], [4, {id: 5, name: 'Brick 4'}, 1]);
  await server.call('entity_create', {scene, copyOf: 'Wall', repeat: {rows: 2}});
  assert.deepEqual(await find({scene}, ['position']), [['Wall', [1, 1]], ['Brick 1', [-1, 0]], ['Brick 2', [1, 0]], ['Brick 3', [-1, 0.5]], ['Brick 4', [1, 0.5]], ['Wall', [1, 1]], ['Wall', [1, 2]]]);
  await server.call('scene_undo', {scene, steps: 2});
  assert.equal((await find({scene}, ['position'])).length, 1);
  assert.equal((await server.fails('entity_create', {scene, repeat: {columns: 1000, rows: 1000}})).code, 'limit');
  assert.match((await server.fails('entity_create', {scene, repeat: {colums: 2}})).message, /columns/);
});

test('each_sets_or_deletes_all_that_fit_and_must_match_something', async () => {
  const foe = (name, max, children) => ({name, components: [{type: 'Health', max}], children});
  const scene = sceneOf([foe('Imp', 1, [foe('Imp Pet', 1)]), foe('Ogre', 9), {name: 'Impostor'}]);
  const set = {scene, component: 'Health', values: {max: 2}};
  assert.equal((await server.call('component_set', {...set, each: {where: [{field: 'Health.max', op: '<', value: 5}]}})).count, 2);
  assert.match((await server.fails('component_set', {...set, each: {name: 'Imp*'}, values: {max: 3}})).message, /Impostor/);
  assert.deepEqual(await find({scene}, ['Health.max']), [['Imp', 2], ['Imp Pet', 2], ['Ogre', 9], ['Impostor', null]]);
  for (const args of [{each: {name: 'Elf'}}, {each: {}}, {each: {nam: 'Imp'}}, {each: {name: 'Imp'}, entity: 'Imp'}, {}]) await server.fails('entity_delete', {scene, ...args});
  const {results} = await server.call('scene_edit', {scene, ops: [{op: 'entity_delete', each: {name: 'Imp*', component: 'Health'}}]});
  assert.deepEqual(results, [{count: 2, deleted: 2}]);
});

test('a_run_replays_each_and_repeat', async () => {
  const game = await server.play([{name: 'Imp', components: [{type: 'Health'}]}]);
  await game.step(3);
  await game.call('scene_edit', {ops: [{op: 'entity_create', copyOf: 'Imp', repeat: {columns: 3}}, {op: 'component_set', each: {component: 'Health'}, component: 'Health', values: {max: 7}}]});
  const again = new Game(server, await server.call('game_start', {replay: game.run}));
  await again.step();
  assert.equal(await again.read('hash'), await game.read('hash'));
  assert.deepEqual((await find({run: again.run}, ['Health.max'])).flat(), Array(4).fill(['Imp', 7]).flat());
});

test('entities_flags_and_variables_are_renamed_within_a_scene', async () => {
  const scene = sceneOf([{name: 'Boss'}, {name: 'Rule', components: [{type: 'Trigger', targets: 'Boss', do: 'Hide'}, {type: 'Trigger', do: 'SetFlag', with: 'Met'}]}]);
  const {results} = await server.call('scene_edit', {scene, ops: [{op: 'rename', what: 'entity', from: 'Boss', to: 'King'}, {op: 'rename', what: 'flag', from: 'met', to: 'Seen'}]});
  assert.deepEqual(results.map(({rewrote}) => rewrote.map(({property, to}) => [property, to])), [[['targets', 'King']], [['with', 'Seen']]]);
});

test('replace_patches_a_file_where_each_old_text_stands_once', async () => {
  const path = 'Scripts/Patched.lua';
  writeFiles(server.folder, {[path]: '\uFEFFlocal a = 1\r\nlocal b = 1\r\nreturn {}\r\n'});
  const fails = (...replace) => server.fails('asset_write', {path, replace});
  assert.match((await fails({old: '= 1', new: '= 2'})).message, /more than once, first in lines 1 and 2/);
  assert.match((await fails({old: 'a = 1', new: 'a = 2'}, {old: 'local b = 1\nreturn 1', new: ''})).message, /replace\[1\].*not in the file.*line 2/);
  assert.match((await fails({old: 'return {}', new: 'return {'})).message, /Patched.lua:4/);
  await server.call('asset_write', {path, replace: [{old: 'a = 1\nlocal b', new: 'a = 2\nlocal c'}]});
  assert.equal(server.readFile(path), '\uFEFFlocal a = 2\r\nlocal c = 1\r\nreturn {}\r\n');
  assert.equal((await server.fails('asset_write', {path: 'Scripts/Gone.lua', replace: [{old: 'a', new: 'b'}]})).code, 'not_found');
});

test('a_scene_is_copied_as_it_is_edited', async () => {
  const scene = sceneOf([{name: 'Saved'}]);
  await server.call('entity_create', {scene, name: 'Unsaved'});
  await server.call('scene_create', {scene: 'Levels/Copy', copyOf: scene});
  assert.deepEqual(JSON.parse(server.readFile('Levels/Copy.scene.json')).entities.map(({name}) => name), ['Saved', 'Unsaved']);
  assert.equal((await server.fails('scene_create', {scene: 'Levels/Copy', copyOf: scene})).code, 'conflict');
});

test('a_scene_with_bad_values_opens_keeps_them_and_starts_once_they_are_mended', async () => {
  const scene = sceneOf([{name: 'Boss', position: 'left', components: [{type: 'Health', Max: 'lots', invincibleTime: 2}]}]);
  const problems = async () => (await server.call('scene_check', {scene})).problems.map(({severity, code, property}) => [severity, code, property]);
  assert.deepEqual(await problems(), [['error', 'bad_value', 'position'], ['error', 'bad_value', 'Max']]);
  await server.call('entity_create', {scene, name: 'Other'});
  await server.call('scene_save', {scene});
  const saved = server.readFile(`${scene}.scene.json`);
  assert.deepEqual(JSON.parse(saved).entities[0], {id: 1, name: 'Boss', position: 'left', components: [{type: 'Health', invincibleTime: 2, Max: 'lots'}]});
  assert.match((await server.fails('game_start', {scene})).message, /\/Boss: position: .*entity_update/);
  await server.call('entity_update', {scene, entity: 'Boss', position: [1, 0]});
  assert.match((await server.fails('game_start', {scene})).message, /\/Boss: Health.max: .*lots/);
  await server.call('component_set', {scene, entity: 'Boss', component: 'Health', values: {max: null}});
  assert.deepEqual(await problems(), []);
  await server.call('game_start', {scene});
  await server.call('scene_undo', {scene, steps: 2});
  assert.deepEqual(await server.resource(`diorama://scenes/${scene}`), JSON.parse(saved));
});

test('a_prefab_may_be_a_bare_entity_and_a_colour_a_css_name', async () => {
  await server.call('asset_write', {path: 'Prefabs/Ball.prefab.json', text: {components: [{type: 'Shape', fill: 'Steel Blue', stroke: 'transparent'}]}});
  const scene = sceneOf([{prefab: 'Ball'}]);
  assert.deepEqual(await find({scene}, ['Shape.fill', 'Shape.stroke']), [['Ball', '#4682B4FF', '#00000000']]);
  assert.match((await server.fails('asset_write', {path: 'Prefabs/Typo.prefab.json', text: {entiti: {}}})).message, /no entity/);
});

test('a_reply_has_a_bad_value_once_as_it_was_written', async () => {
  const scene = sceneOf([{name: 'Hero', components: [{type: 'Health', max: 'lots'}]}]);
  const {content} = await server.result('entity_get', {scene, entity: 'Hero'});
  assert.deepEqual(content[0].text.match(/"max":[^,}]+/g), ['"max":"lots"']);
});
