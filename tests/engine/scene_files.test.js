// Scene files are read kindly and written canonically.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {shareServer} from '../support/harness.js';
import {Scene} from '../support/scene.js';

const server = shareServer();

const CANONICAL = `{
  "format": 1,
  "nextId": 9,
  "entities": [
    {
      "id": 1,
      "name": "Tür",
      "position": [0.1, -6],
      "components": [
        {"type": "TurnOrder", "teams": "Blue, Red", "between": 0},
        {"type": "Text", "color": "#FF0000FF", "align": "Left"}
      ],
      "children": [
        {
          "id": 4,
          "facing": "west",
          "visible": false
        }
      ]
    }
  ]
}
`;

function sceneOf(text) {
  const scene = new Scene(server);
  scene.write(text);
  return scene;
}

test('a_canonical_file_is_saved_as_the_same_bytes', async () => {
  const scene = sceneOf(CANONICAL);
  await scene.set('Tür', 'TurnOrder', {between: 2});
  assert.equal(await scene.save(), CANONICAL.replace('"between": 0', '"between": 2'));
  await scene.set('Tür', 'TurnOrder', {between: 0});
  assert.equal(await scene.save(), CANONICAL);
});

test('a_file_as_people_type_it_is_saved_in_the_canonical_form', async () => {
  const typed = `// a comment\r\n{"Entities": [{"NAME": "Tür", "ID": "1", "position": "0.1, -6", "rotation": 0, "scale": null,
    "components": {"turnorder": {"Sides": ["Blue", "Red"], "between": "0", "turnTime": 0},
      "TEXT": {"align": "left", "color": "#f00",}},
    "Children": [{"id": 4.0, "facing": "WEST", "visible": "false", "components": []},],}], "next_id": 9, "scripts": {}}`;
  assert.equal(await sceneOf(typed).save(), CANONICAL);
  assert.equal(await sceneOf(Buffer.from(`\uFEFF${typed}`, 'utf16le')).save(), CANONICAL);
});

test('an_emptied_text_and_a_value_set_apart_are_written', async () => {
  const components = [{type: 'Text', value: ''}, {type: 'Health', max: 5, current: 3}];
  assert.deepEqual(JSON.parse(await new Scene(server, [{components}]).save()).entities, [{id: 1, components}]);
});

test('missing_and_repeated_ids_get_new_ones_and_the_others_keep_theirs', async () => {
  const scene = new Scene(server, [{name: 'A'}, {id: 1, children: [{id: 7}, {id: 1}]}]);
  assert.deepEqual((await scene.edited()).entities, [{id: 8, name: 'A'}, {id: 1, children: [{id: 7}, {id: 9}]}]);
});

test('an_id_is_never_given_again', async () => {
  const scene = new Scene(server, [{name: 'A'}, {name: 'B'}]);
  await scene.call('entity_delete', {entity: 'B'});
  const copy = sceneOf(await scene.save());
  assert.equal((await copy.call('entity_create', {id: 2})).entity.id, 3);
  await copy.call('scene_undo');
  assert.equal((await copy.call('entity_create')).entity.id, 4);
  await copy.call('scene_revert');
  assert.equal((await copy.call('entity_create')).entity.id, 5);
});

test('unknown_keys_and_components_are_reported_and_kept', async () => {
  const components = [{type: 'Helth', max: [1, {deep: null}]}, {type: 'Timer', secnds: 2}];
  const file = {format: 1, author: 'me', entities: [{id: 1, name: 'A', postion: [1, 2], components}]};
  const scene = new Scene(server, file);
  const {warnings} = await scene.call('scene_tree');
  assert.equal(warnings.length, 4);
  assert.match(warnings.join('\n'), /"author"[^]*"postion".*"position"[^]*"Helth".*"Health"[^]*"secnds".*"seconds"/);
  await scene.call('entity_delete', {entity: 'A'});
  await scene.call('scene_undo');
  assert.deepEqual(JSON.parse(await scene.save()), file);
  await (await server.play(scene.name)).stop();

  await scene.call('component_remove', {entity: 'A', component: 'Helth'});
  await scene.set('A', 'Timer', {secnds: null});
  assert.deepEqual((await scene.edited()).entities[0].components, [{type: 'Timer'}]);
  await scene.call('scene_undo', {steps: 2});
  assert.deepEqual(await scene.edited(), file);
});

test('a_broken_file_names_its_place_and_is_never_overwritten', async () => {
  const entity = (inside) => `{"entities": [\n{"name": "Room", "children": [\n  {"name": "Boss", ${inside}}]}]}`;
  const faults = [
    [entity('"visible" true'), /line 3, column 33/],
    [entity('"components": [{"type": "Health"}, {"type": "health"}]'), /line 3, column 3: \/Room\/Boss: Health stands twice/],
    [entity('"components": [{"max": 1}]'), /Boss: a component is an object with a "type"/],
    [entity('"components": {"TurnOrder": {"teams": "A", "sides": "B"}}'), /teams is given twice/],
    [entity('"children": 3'), /Boss: "children" is an array/],
    ['{"format": 2}', /format is 2, which is newer/],
    ['[]', /A scene is a JSON object/],
  ];
  for (const [text, expected] of faults) {
    const scene = sceneOf(text);
    for (const [tool, args] of [['scene_tree'], ['entity_create'], ['scene_save', {force: true}], ['game_start']]) {
      const {message} = await scene.fails(tool, args);
      assert.match(message, expected);
      assert.ok(message.includes(scene.path), message);
    }
    assert.equal((await scene.fails('scene_create')).code, 'conflict');
    assert.equal(server.readFile(scene.path), text);
    scene.write([{name: 'Mended'}]);
    assert.deepEqual(await scene.names(), ['Mended']);
  }
});

test('entities_nest_100_deep_and_no_deeper', async () => {
  const nest = (depth) => ({name: `L${depth}`, children: depth > 1 ? [nest(depth - 1)] : []});
  const scene = new Scene(server, [nest(100), {name: 'Other'}]);
  assert.equal((await scene.fails('entity_create', {parent: 'L1'})).code, 'limit');
  assert.equal((await scene.fails('entity_update', {entity: 'L100', parent: 'Other'})).code, 'limit');
  assert.equal((await new Scene(server, [nest(101)]).fails('scene_tree')).code, 'limit');
});

test('a_scene_is_found_in_any_case_and_never_outside_the_project', async () => {
  server.writeFiles({'Levels/Cave.scene.json': '{}'});
  for (const scene of ['levels/cave', 'Levels/Cave.scene.json'])
    assert.equal((await server.call('scene_tree', {scene})).scene, 'Levels/Cave');
  assert.equal((await server.fails('scene_tree', {scene: 'Levels/Cav'})).choices[0], 'Levels/Cave');
  for (const scene of ['../Out', '/tmp/Out', '.diorama/In', '.Hidden', ''])
    assert.match((await server.fails('scene_create', {scene})).code, /refused|invalid_argument/);
});
