// The tools that read scenes and describe components, templates, and the size of their replies.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {makeProject, runProgram, shareServer, startServer} from '../support/harness.js';
import {Scene} from '../support/scene.js';

const server = shareServer({files: {'Tables/Cards.csv': 'Name,Cost\nImp,1\n'}});
const unit = (name, team, max) => ({name, components: [{type: 'Team', name: team}, {type: 'Health', max}]});
const army = [{name: 'Camp', position: [1, 1], children: [unit('Orc 1', 'Red', 2), {...unit('Orc 2', 'Red', 6), position: [2, 0]}]}, unit('Hero', 'Blue', 9)];

async function bounded(scene, tool, args) {
  const reply = await scene.call(tool, args);
  assert.ok(JSON.stringify(reply).length <= 24_000, `${tool} replied ${JSON.stringify(reply).length} characters`);
  return reply;
}

async function allPages(scene, tool, args, itemsOf) {
  const items = [];
  for (let cursor = null; cursor !== undefined; ) {
    const page = await bounded(scene, tool, {...args, cursor});
    items.push(...itemsOf(page));
    cursor = page.nextCursor;
  }
  return items;
}

test('entity_get_has_every_key_and_property', async () => {
  const {components, ...keys} = await new Scene(server, army).get('Orc 2');
  assert.deepEqual(keys, {
    id: 3, name: 'Orc 2', path: '/Camp/Orc 2', parentId: 1, position: [2, 0], rotation: 0, scale: [1, 1], facing: 'south',
    active: true, visible: true, worldPosition: [3, 1], childCount: 0, children: [],
  });
  const {properties} = await server.call('component_describe', {component: 'Health'});
  assert.deepEqual(Object.keys(components[1]), ['type', ...properties.map(({key}) => key)]);
});

test('scene_tree_stops_at_a_depth_and_says_so', async () => {
  const [camp] = (await new Scene(server, army).call('scene_tree', {depth: 1})).entities;
  assert.deepEqual(camp, {id: 1, name: 'Camp', components: [], childCount: 2, children: [], childrenOmitted: 2});
});

test('entity_find_applies_every_filter', async () => {
  const scene = new Scene(server, army);
  const names = async (args) => (await scene.call('entity_find', args)).entities.map(({name}) => name);
  assert.deepEqual(await names({name: 'orc*'}), ['Orc 1', 'Orc 2']);
  assert.deepEqual(await names({component: 'health', team: 'blue'}), ['Hero']);
  assert.deepEqual(await names({where: [{field: 'Health.max', op: '>', value: '3'}]}), ['Orc 2', 'Hero']);
  assert.deepEqual(await names({inside: 'Camp', where: [{field: 'position.x', value: 0}]}), ['Orc 1']);
  const {entities} = await scene.call('entity_find', {fields: ['max', 'childCount'], limit: 2});
  assert.deepEqual(entities.map(({values}) => values), [[null, 2], [2, 0]]);
  assert.equal((await scene.fails('entity_find', {where: [{field: 'Health.mx', value: 1}]})).choices[0], 'max');
  assert.equal((await scene.fails('entity_find', {where: [{field: 'max', op: '~', value: 1}]})).code, 'invalid_argument');
});

test('replies_about_a_big_scene_are_bounded_and_their_pages_hold_everything', async () => {
  const children = Array.from({length: 3000}, (_, index) => ({name: `Card ${index}`}));
  const tiles = Array.from({length: 300}, (_, row) => String(row).padEnd(300, '#'));
  const scene = new Scene(server, [{name: 'Pile', children}, {name: 'Map', components: [{type: 'Tilemap', tiles}]}]);
  const names = children.map(({name}) => name);
  const tops = await allPages(scene, 'scene_tree', {}, (page) => page.entities);
  assert.deepEqual([tops.length, tops[0].children.length + tops[0].childrenOmitted], [2, 3000]);
  for (const [tool, args, itemsOf] of [
    ['scene_tree', {entity: 'Pile'}, (page) => page.entities],
    ['entity_find', {inside: 'Pile'}, (page) => page.entities],
    ['entity_get', {entity: 'Pile'}, (page) => page.entity.children],
  ])
    assert.deepEqual((await allPages(scene, tool, args, itemsOf)).map(({name}) => name), names);
  assert.match((await bounded(scene, 'entity_get', {entity: 'Map'})).entity.components[0].tiles.omitted, /field/);
  assert.deepEqual(await allPages(scene, 'entity_get', {entity: 'Map', field: 'tiles'}, (page) => page.value), tiles);

  const create = (count) => Array(count).fill({op: 'entity_create', components: [{type: 'Trigger', targets: 'Nobody'}]});
  assert.equal((await bounded(scene, 'scene_edit', {ops: create(500)})).results.at(-1).entity.id, 3502);
  const {results, resultsOmitted, warnings} = await bounded(scene, 'scene_edit', {ops: create(3000)});
  assert.equal(results.length + resultsOmitted, 3000);
  assert.match(warnings.at(-1), /There are more/);
  await scene.call('entity_delete', {entity: 'Pile'});
  assert.equal((await bounded(scene, 'scene_history')).edits.length, 3);
});

test('choices_are_the_names_that_exist_now', async () => {
  const scene = new Scene(server, [...army, {components: [{type: 'TurnOrder', teams: 'Red', computerTeams: '', message: ''}]}]);
  const choices = async (component, wanted) =>
    (await scene.call('component_describe', {component})).properties.find(({key}) => key === wanted).choices;
  assert.deepEqual((await choices('TurnTaker', 'team')).sort(), ['Blue', 'Red']);
  assert.deepEqual((await choices('Trigger', 'message')).sort(), ['BlueDefeated', 'RedDefeated']);
  assert.deepEqual(await choices('Trigger', 'from'), ['Camp', 'Orc 1', 'Orc 2', 'Hero']);
  assert.deepEqual(await choices('Deck', 'table'), ['Cards']);
  assert.deepEqual(await choices('Deck', 'countColumn'), ['Name', 'Cost']);
  assert.deepEqual(await choices('Deck', 'refillFrom'), []);
});

test('every_component_is_described_and_its_example_and_defaults_can_be_used', async () => {
  const scene = new Scene(server);
  for (const {type} of (await server.call('component_list')).components) {
    const {example, properties} = await server.resource(`diorama://components/${type}`);
    await scene.call('entity_create', {components: [example], dryRun: true});
    await scene.call('entity_create', {components: {[type]: Object.fromEntries(properties.map((property) => [property.key, property.default]))}});
    assert.deepEqual((await scene.edited()).entities.at(-1).components, [{type}]);
  }
  const {components} = await server.call('component_list', {module: 'cards', query: 'shuffle'});
  assert.ok(components.some(({type}) => type === 'Deck') && components.every(({module}) => module === 'Cards'));
  assert.equal((await server.fails('component_list', {module: 'Crads'})).choices[0], 'Cards');
});

test('each_template_brings_all_that_it_names_under_any_name', async (context) => {
  for (const template of (await server.call('project_info')).templates) {
    const own = await startServer({}, context);
    const {assets} = await own.call('scene_create', {scene: 'My/Game', template});
    for (const asset of assets) assert.ok(fs.existsSync(path.join(own.folder, asset)));
    for (const {name, unsaved} of (await own.call('project_info')).scenes) {
      const scene = new Scene(own, [], name);
      const ops = (await scene.call('scene_tree', {depth: 1})).entities.map(({id}) => ({op: 'entity_create', copyOf: id}));
      assert.deepEqual([unsaved, (await scene.call('scene_edit', {ops, dryRun: true})).warnings], [false, []]);
    }
    await (await own.play('My/Game')).step(60);
  }
});

test('a_template_never_overwrites_a_file', async () => {
  const {warnings} = await server.call('scene_create', {scene: 'Mine', template: 'cards'});
  assert.match(warnings.join(), /Tables\/Cards.csv/);
  assert.equal(server.readFile('Tables/Cards.csv'), 'Name,Cost\nImp,1\n');
  assert.ok(fs.existsSync(path.join(server.folder, 'Assets/Duel/imp.png')));
  assert.equal((await server.fails('scene_create', {scene: 'mine'})).code, 'conflict');
  assert.equal((await server.fails('scene_create', {scene: 'Other', template: 'Dual'})).choices[0], 'Duel');
});

test('diorama_new_makes_a_project_once', () => {
  const folder = path.join(makeProject(), 'new/game');
  assert.equal(runProgram(['new', folder, '--template', 'Nope']).status, 1);
  assert.ok(!fs.existsSync(folder));
  assert.equal(runProgram(['new', folder, '--template', 'duel']).status, 0);
  assert.equal(JSON.parse(runProgram(['call', 'scene_tree', '--project', folder]).stdout).scene, 'Duel');
  assert.match(runProgram(['new', folder]).stderr, /is a project already/);
});
