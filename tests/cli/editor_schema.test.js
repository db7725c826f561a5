// The JSON Schemas that `diorama new` and `diorama schema` write for editors.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import Ajv from 'ajv';
import {makeProject, root, runProgram, startServer} from '../support/harness.js';

const readJson = (...parts) => JSON.parse(fs.readFileSync(path.join(...parts), 'utf8'));
const filesIn = (folder) =>
  fs.readdirSync(folder, {withFileTypes: true}).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    return entry.isDirectory() ? filesIn(file) : [file];
  });

const project = makeProject();
assert.equal(runProgram(['new', project]).status, 0);
const ajv = new Ajv({allowUnionTypes: true, keywords: ['allowComments', 'allowTrailingCommas'], inlineRefs: false, code: {optimize: false}});
for (const {url} of readJson(project, '.vscode/settings.json')['json.schemas']) ajv.addSchema(readJson(project, url), path.basename(url));

const faults = (kind, json) => (ajv.validate(`${kind}.schema.json`, json) ? '' : ajv.errorsText());
const withComponent = (component) => ({entities: [{children: [{components: [component]}]}]});
const withStep = (step) => ({scripts: {a: [{action: 'CHECK_SAVE_FLAG', save_flag: 'F', else: [step]}]}});

test('every_template_preset_and_example_fits_the_schema', () => {
  for (const kind of ['scene', 'prefab']) {
    const files = filesIn(path.join(root, 'scenes')).filter((file) => file.endsWith(`.${kind}.json`));
    assert.ok(files.length > 3);
    for (const file of files) assert.equal(faults(kind, readJson(file)), '', file);
  }
  for (const file of filesIn(path.join(root, 'schema/presets'))) assert.equal(faults('prefab', {entity: readJson(file)}), '', file);
  for (const {type, system, example} of filesIn(path.join(root, 'schema/components')).map((file) => readJson(file)))
    if (!system) assert.equal(faults('scene', withComponent({type, ...example})), '', type);
});

test('what_a_save_writes_for_a_copy_fits_the_schema', () => {
  const components = [{type: 'Trigger#2', message: 'Alarm'}, {type: 'Trigger', added: true}];
  const copy = {id: 7, prefab: 'Orc', removed: {children: ['Club#3']}, reordered: true, components, children: [{origin: 'Label#2'}]};
  assert.equal(faults('scene', {format: 1, nextId: 9, entities: [copy]}), '');
});

test('a_misspelt_key_or_a_wrong_value_does_not_fit_the_schema', () => {
  assert.equal(faults('scene', withStep({action: 'LOAD_MAP', map: 'Cave'})), '');
  for (const [scene, fault] of [
    [{entites: []}, /^data must NOT have additional/],
    [{entities: [{positon: [1, 2]}]}, /entities\/0 must NOT have additional/],
    [{entities: [{facing: 'up'}]}, /facing must be equal to one of/],
    [withComponent({type: 'Helth'}), /type must match a schema/],
    [withComponent({type: 'Health', mx: 3}), /components\/0 must NOT have additional/],
    [withComponent({type: 'Trigger#2', mesage: 'A'}), /components\/0 must NOT have additional/],
    [withComponent({type: 'Timer', seconds: -1}), /seconds must be >= 0/],
    [withComponent({type: 'Timer', beats: 1.5}), /beats must be integer/],
    [withStep({action: 'LOAD_MAP'}), /required property 'map'/],
    [withStep({action: 'LOAD_MAP', map: 'Cave', then: []}), /else\/0 must NOT have additional/],
    [withStep({action: 'LOADMAPS'}), /action must match a schema/],
  ])
    assert.match(faults('scene', scene), fault);
  assert.match(faults('prefab', {entity: {nme: 'Orc'}}), /entity must NOT have additional/);
});

test('a_schema_key_is_kept_without_a_warning', async (context) => {
  const folder = makeProject({
    'A.scene.json': {$schema: 'scene.schema.json', entities: [{prefab: 'P'}]},
    'Prefabs/P.prefab.json': {$schema: '../prefab.schema.json', entity: {name: 'P'}},
  });
  assert.equal(runProgram(['check', folder]).stdout, 'No problems.\n');
  const server = await startServer({folder}, context);
  await server.call('entity_create', {name: 'B'});
  await server.call('scene_save');
  assert.equal(readJson(folder, 'A.scene.json').$schema, 'scene.schema.json');
});

test('diorama_schema_renews_the_schemas_and_leaves_the_users_settings', () => {
  const folder = makeProject({'scene.schema.json': '{}', '.vscode/settings.json': '// mine'});
  const {status, stderr} = runProgram(['schema'], {cwd: folder});
  assert.equal(status, 0);
  assert.match(stderr, /"json.schemas"/);
  assert.equal(fs.readFileSync(path.join(folder, '.vscode/settings.json'), 'utf8'), '// mine');
  assert.deepEqual(readJson(folder, 'scene.schema.json'), readJson(project, 'scene.schema.json'));
  assert.match(runProgram(['schema', 'nowhere'], {cwd: folder}).stderr, /Can't write nowhere\/scene.schema.json: No such file/);
});
