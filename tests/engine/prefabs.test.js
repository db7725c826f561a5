// Copies of prefabs keep only their differences, and follow the prefab in all else.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {shareServer} from '../support/harness.js';
import {Scene} from '../support/scene.js';

const server = shareServer();
let count = 0;

function writePrefab(entity, name = `Prefab${++count}`) {
  server.writeFiles({[`Prefabs/${name}.prefab.json`]: {format: 1, entity}});
  return name;
}

const label = {name: 'Label', components: [{type: 'Text', value: 'Orc'}]};
const orc = {
  name: 'Orc',
  rotation: 90,
  components: [{type: 'Health', max: 8}, {type: 'Trigger', message: 'A'}, {type: 'Trigger', message: 'B'}],
  children: [label, {name: 'Club'}],
};

test('a_file_keeps_only_what_differs_from_the_prefab', async () => {
  const prefab = writePrefab(orc);
  const scene = new Scene(server);
  await scene.edit(
    {op: 'entity_create', prefab, rotation: 0, components: [{type: 'Health', max: 3}]},
    {op: 'component_set', entity: 'Orc', component: 'Trigger#2', values: {message: 'C'}},
    {op: 'component_remove', entity: 'Orc', component: 'Trigger#1'},
    {op: 'component_add', entity: 'Orc', component: 'Trigger'},
    {op: 'entity_delete', entity: 'Club'},
    {op: 'entity_create', parent: 'Orc', name: 'Club', index: 0},
  );
  const text = await scene.save();
  assert.deepEqual(JSON.parse(text).entities, [{
    id: 1, prefab, rotation: 0,
    removed: {components: ['Trigger'], children: ['Club#3']},
    components: [{type: 'Health', max: 3}, {type: 'Trigger#2', message: 'C'}, {type: 'Trigger', added: true}],
    children: [{id: 4, name: 'Club'}, {id: 2, origin: 'Label#2'}],
  }]);
  const reopened = new Scene(server, JSON.parse(text));
  assert.deepEqual(await reopened.get('Orc'), await scene.get('Orc'));
  assert.equal(await reopened.save(), text);
});

test('null_goes_back_to_the_value_of_the_prefab', async () => {
  const scene = new Scene(server, [{prefab: writePrefab(orc), components: {Health: {max: 2}}}]);
  const {component} = await scene.set('Orc', 'Health', {max: null});
  assert.deepEqual([component.max, component.current], [8, 8]);
});

test('a_child_that_a_file_names_is_laid_over_the_one_of_the_prefab', async () => {
  const children = [{name: 'Hat'}, {name: 'Label', components: [{type: 'Text', size: 2}]}];
  const scene = new Scene(server, [{prefab: writePrefab(orc), children}]);
  assert.deepEqual((await scene.names('Orc')).sort(), ['Club', 'Hat', 'Label']);
  const {value, size} = await scene.component('Label', 'Text');
  assert.deepEqual([value, size], ['Orc', 2]);
});

test('a_changed_prefab_reaches_an_open_scene_and_leaves_its_overrides_and_ids', async () => {
  const prefab = writePrefab(orc);
  const scene = new Scene(server, [{prefab}]);
  await scene.set('Label', 'Text', {size: 3});
  await scene.set('Orc', 'Health', {invincibleTime: 0});
  const {id} = await scene.get('Label');
  const components = [{type: 'Health', max: 20, invincibleTime: 9}];
  writePrefab({...orc, components, children: [{name: 'Shield'}, {...label, components: [{type: 'Text', value: 'Chief'}]}]}, prefab);

  assert.deepEqual(await scene.names('Orc'), ['Shield', 'Label']);
  const text = await scene.component(id, 'Text');
  const health = await scene.component('Orc', 'Health');
  assert.deepEqual([text.value, text.size, health.current, health.invincibleTime], ['Chief', 3, 20, 0]);
  await scene.call('scene_undo');
  assert.equal((await scene.component('Orc', 'Health')).invincibleTime, 9);
  assert.equal(await (await server.play(scene.name)).read('Orc', 'Health.max'), 20);
});

test('overrides_follow_a_child_that_the_prefab_renames_and_outlive_one_that_it_drops', async () => {
  const prefab = writePrefab(orc);
  const scene = new Scene(server, [{prefab}]);
  await scene.set('Label', 'Text', {size: 3});
  writePrefab({...orc, children: [{...label, name: 'Title'}]}, prefab);
  assert.deepEqual(await scene.names('Orc'), ['Title']);
  writePrefab({...orc, children: []}, prefab);
  assert.equal((await scene.component('Title', 'Text')).size, 3);
});

test('prefabs_hold_copies_of_prefabs', async () => {
  const inner = writePrefab(orc);
  const outer = writePrefab({name: 'Camp', children: [{prefab: inner, name: 'Guard', components: [{type: 'Health', max: 4}]}]});
  const scene = new Scene(server, [{prefab: outer}]);
  await scene.set('Guard/Label', 'Text', {size: 2});
  writePrefab({...orc, rotation: 45}, inner);
  const guard = await scene.get('Guard');
  assert.deepEqual([guard.rotation, guard.components[0].max], [45, 4]);
  assert.equal((await scene.component('Camp/Guard/Label', 'Text')).size, 2);
});

test('a_child_that_leaves_its_copy_keeps_its_id_and_values', async () => {
  const scene = new Scene(server, [{prefab: writePrefab(orc)}]);
  const before = await scene.edited();
  await scene.call('entity_update', {entity: 'Label', parent: '/'});
  assert.deepEqual((await scene.edited()).entities[1], {id: 2, ...label});
  await scene.call('scene_undo');
  assert.deepEqual(await scene.edited(), before);
});

test('a_copy_of_a_copy_is_a_copy_of_the_prefab', async () => {
  const prefab = writePrefab(orc);
  const scene = new Scene(server, [{prefab, components: [{type: 'Health', max: 2}]}]);
  await scene.call('entity_create', {copyOf: 'Orc', name: 'Twin'});
  assert.deepEqual((await scene.edited()).entities[1], {
    id: 4, prefab, name: 'Twin', components: [{type: 'Health', max: 2}],
    children: [{id: 5, origin: 'Label#2'}, {id: 6, origin: 'Club#3'}],
  });
});

test('a_missing_prefab_is_reported_and_loses_nothing', async () => {
  const entities = [{
    id: 1, prefab: 'Later', rotation: 0,
    removed: {components: ['Trigger'], children: ['Club#3']},
    components: [{type: 'Health', max: 3}, {type: 'Trigger#2', message: 'C'}, {type: 'Trigger', added: true}],
    children: [{id: 2, origin: 'Label#2'}],
  }];
  const scene = new Scene(server, entities);
  assert.match((await scene.call('scene_tree')).warnings.join(), /#1: There is no prefab "Later"/);
  assert.match((await scene.fails('game_start')).message, /#1: There is no prefab "Later"/);
  assert.equal((await scene.fails('entity_create', {prefab: 'Later'})).code, 'not_found');
  assert.deepEqual(JSON.parse(await scene.save()).entities, entities);
  writePrefab(orc, 'Later');
  assert.deepEqual(await scene.names('Orc'), ['Label']);
  assert.deepEqual((await scene.edited()).entities, entities);
});

test('a_prefab_that_contains_itself_is_an_error_that_names_it', async () => {
  writePrefab({children: [{prefab: 'Egg'}]}, 'Hen');
  writePrefab({children: [{prefab: 'Hen'}]}, 'Egg');
  assert.match((await new Scene(server).fails('entity_create', {prefab: 'Hen'})).message, /Hen.*itself|itself.*Hen/);
  assert.match((await new Scene(server, [{prefab: 'Egg'}]).fails('game_start')).message, /itself/);
});
