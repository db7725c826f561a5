// A reference from one part of a copied branch to another leads into the copy.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../support/harness.js';

const server = shareServer();
const health = {type: 'Health', max: 9, invincibleTime: 0};
const gate = (id, more) => ({id, name: 'Gate', components: [health], ...more});
const trap = (targets) => ({id: 2, name: 'Trap', components: [{type: 'Trigger', message: 'Go', do: 'Damage', targets}]});
const vault = (...children) => ({id: 1, name: 'Vault', components: [health], children});
const outside = {id: 9, name: 'Moat', components: [health]};
const targetsOf = async (where, entity) => (await server.call('entity_get', {...where, entity})).entity.components[0].targets;
const prefabOf = (name, where) => server.call('asset_write', {path: `Prefabs/${name}.prefab.json`, fromEntity: '#1', ...where});

async function healthAfterGo(game, entities) {
  await game.act({type: 'send', message: 'Go'});
  return Promise.all(entities.map((entity) => game.read(entity, 'Health.current')));
}

test('copy_rewrites_what_leads_into_the_branch_and_nothing_else', async () => {
  const cases = [
    ['Gate', 'Gate'],
    ['#3', '#12'],
    ['Vault/Gate', 'Gate'],
    ['/Vault/Gate', 'Gate'],
    ['Vault', 'Crypt'],
    ['#1, #9, /Moat, Nobody', '#10, #9, /Moat, Nobody'],
  ];
  for (const [targets, expected] of cases) {
    const scene = server.makeScene([vault(trap(targets), gate(3)), outside]);
    for (const where of [{run: (await server.play(scene)).run}, {scene}]) {
      await server.call('entity_create', {...where, copyOf: 'Vault', name: 'Crypt'});
      assert.deepEqual([await targetsOf(where, 'Crypt/Trap'), await targetsOf(where, 'Vault/Trap')], [expected, targets]);
    }
  }
});

test('rewritten_copy_comes_back_with_a_redo_and_a_rewind', async () => {
  const scene = server.makeScene([vault(trap('#3'), gate(3))]);
  const game = await server.play(scene);
  await game.step(1);
  for (const where of [{run: game.run}, {scene}]) await server.call('entity_create', {...where, copyOf: 'Vault', name: 'Crypt'});
  await server.call('scene_undo', {scene});
  await server.call('scene_undo', {scene, redo: true});
  await game.call('game_rewind', {frame: 0});
  await game.call('game_rewind', {frame: 1});
  for (const played of [game, await server.play(scene)]) assert.deepEqual(await healthAfterGo(played, ['Vault/Gate', 'Crypt/Gate']), [8, 8]);
});

test('copy_of_an_inactive_branch_inside_itself_is_rewritten_too', async () => {
  const {run} = await server.play([{...vault(trap('#3'), gate(3)), active: false}]);
  await server.call('entity_create', {run, copyOf: 'Vault', name: 'Crypt', parent: 'Vault', index: 0});
  assert.equal(await targetsOf({run}, 'Crypt/Trap'), '#6');
});

test('value_that_is_laid_over_a_copy_stays_as_given', async () => {
  const scene = server.makeScene([vault(trap('Gate'), gate(3))]);
  await server.call('entity_create', {scene, copyOf: 'Vault', name: 'Crypt', children: [{name: 'Trap', components: [{type: 'Trigger', targets: '#3'}]}]});
  const {entities} = await server.call('entity_find', {scene, component: 'Trigger', inside: 'Crypt', fields: ['targets']});
  assert.deepEqual(entities.at(-1).values, ['#3']);
});

test('each_placed_or_spawned_copy_of_a_prefab_uses_its_own_parts', async () => {
  const scene = server.makeScene([vault(trap('#4, #1, #9'), gate(3), {name: 'Inner', children: [gate(4)]}), outside]);
  for (const where of [{run: (await server.play(scene)).run}, {scene}]) {
    const {warnings} = await prefabOf('Safe', where);
    assert.deepEqual(warnings.map((warning) => warning.split(' by its name')[0]), ['/Vault/Trap\'s Trigger.targets: "#1" finds the prefab\'s top entity']);
    assert.equal(JSON.parse(server.readFile('Prefabs/Safe.prefab.json')).entity.children[0].components[0].targets, 'Inner/Gate, Vault, #9');
  }
  server.writeFiles({'Scripts/Maker.lua': 'return {start = function(self) Game.Spawn("Safe") end}'});
  await server.call('entity_create', {scene, prefab: 'Safe', name: 'Crypt'});
  await server.call('entity_create', {scene, name: 'Maker', components: [{type: 'Script', file: 'Maker'}]});
  const game = await server.play(scene);
  await game.act({type: 'send', message: 'Go'});
  const {entities} = await game.call('entity_find', {component: 'Health', fields: ['Health.current']});
  assert.deepEqual(entities.map(({values}) => values[0]), [8, 9, 8, 6, 8, 9, 8, 8, 9, 8]);
});

test('prefab_warns_of_a_reference_that_no_name_can_make', async () => {
  const scene = server.makeScene([vault(trap('#4'), gate(3), gate(4))]);
  const {warnings} = await prefabOf('Twins', {scene});
  assert.match(warnings[0], /^\/Vault\/Trap's Trigger\.targets: "#4" will not lead into the copy/);
  assert.match((await server.call('entity_create', {scene, prefab: 'Twins'})).warnings[0], /Trigger\.targets: "#4" will not lead/);
});

test('shared_step_script_that_leads_to_the_original_is_a_warning', async () => {
  const hit = (entity) => ({action: 'DO', entity, do: 'Damage'});
  const scripts = {begin: [hit('Gate'), {action: 'RUN_SCRIPT', script: 'more'}], more: [hit('#3'), hit('#9')]};
  const scene = server.makeScene({scripts, entities: [vault({id: 2, name: 'Trap', components: [{type: 'ScriptSlots', onLoad: 'begin'}]}, gate(3)), outside]});
  for (const {warnings} of [await prefabOf('Scripted', {scene}), await server.call('entity_create', {scene, copyOf: 'Vault', name: 'Crypt'})]) {
    const own = warnings.filter((warning) => warning.includes('into the copy'));
    assert.equal(own.length, 1);
    assert.match(own[0], /Trap's ScriptSlots\.onLoad: "#3", in .*more/);
  }
});

test('entities_among_a_scripts_values_lead_into_the_copy', async () => {
  server.writeFiles({'Scripts/Keeper.lua': 'return {}'});
  const values = {gate: {$entity: 'Gate'}, moat: {$entity: 9}, keys: {'[#3]': 1}, way: 'Vault/Gate', note: 'a "{"$entity":3}'};
  const game = await server.play([vault({id: 2, name: 'Trap', components: [{type: 'Script', file: 'Keeper', values}]}, gate(3)), outside]);
  const made = await prefabOf('Kept', {run: game.run});
  assert.deepEqual(JSON.parse(server.readFile('Prefabs/Kept.prefab.json')).entity.children[0].components[0].values, values);
  assert.deepEqual(made.warnings.map((warning) => /Script\.values: "(.*?)" will not/.exec(warning)[1]), ['#3', 'Vault/Gate']);
  const {warnings} = await game.call('entity_create', {copyOf: 'Vault', name: 'Crypt'});
  assert.deepEqual(await game.read('Crypt/Trap', 'Script.values'), {...values, gate: {$entity: 12}, keys: {'[#12]': 1}});
  assert.match(warnings.join(), /^\/Crypt\/Trap's Script\.values: "Vault\/Gate" will not[^/]*$/);
});

test('branch_from_another_scenes_file_keeps_its_inner_ids_leading_inside', async () => {
  const scene = server.makeScene([gate(3), outside]);
  await server.call('entity_create', {scene, ...vault(trap('#3, #9'), gate(3))});
  assert.equal(await targetsOf({scene}, 'Trap'), '#12, #9');
});

test('each_seats_character_uses_its_own_parts', async () => {
  const rules = {id: 8, name: 'Rules', components: [{type: 'Multiplayer', teams: 'Blue, Red', player: 'Vault'}]};
  const game = await server.play([vault(trap('#3'), gate(3)), rules], {seats: ['Blue', 'Red']});
  assert.deepEqual(await healthAfterGo(game, [3, 11]), [8, 8]);
});

test('scene_in_the_with_of_a_do_step_is_a_reference', async () => {
  const scene = server.makeScene([{name: 'Rule', components: [{type: 'Trigger'}]}]);
  const steps = [{action: 'DO', entity: 'Rule', do: 'LoadScene', with: 'Nowhere'}];
  const {warnings} = await server.call('scene_edit', {scene, ops: [{op: 'script_set', name: 'leave', steps}]});
  assert.match(warnings.join(), /no scene "Nowhere"/);
});

test('prefab_made_in_a_run_may_use_a_script_that_only_the_run_has', async () => {
  server.writeFiles({'Prefabs/Walker.prefab.json': {format: 1, entity: {components: [{type: 'ScriptSlots', onLoad: 'greet'}]}}});
  const game = await server.play([]);
  const steps = [{action: 'HIDE_ENTITY', entity: 'A name from no file'}];
  await game.call('scene_edit', {ops: [{op: 'entity_create', name: steps[0].entity}, {op: 'script_set', name: 'greet', steps}]});
  await game.call('entity_create', {prefab: 'Walker'});
  await game.step(1);
  assert.equal(await game.read(steps[0].entity, 'visible'), false);
});
