// test_save, test_run and `diorama test`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {copyExamples, Game, isBrief, makeProject, runProgram, shareServer, startServer} from '../support/harness.js';

const server = shareServer();

const goblin = {name: 'Goblin', components: [{type: 'Health', max: 9, invincibleTime: 0, deathMessage: 'Died'}]};
const cave = [{name: 'Cave', children: [goblin, goblin]}];
const hit = (entity, amount, at) => ({type: 'do', entity, action: 'Damage', with: amount, at});
const health = (entity, value, frame) => ({entity, field: 'Health.current', value, frame});

test('a saved test names entities by path, and survives unrelated edits', async () => {
  const game = await server.play(cave, {seed: 5});
  await game.step({frames: 10, acts: [hit(3, 2, 3)]});
  await game.call('component_set', {entity: 3, component: 'Health', values: {max: 20}});
  await game.call('test_save', {name: 'second', expect: [health(3, 9, 3), health(3, 7, 4), health(2, 9)]});
  assert.deepEqual(JSON.parse(server.readFile('Tests/second.test.json')), {
    format: 1, scene: game.scene, seed: 5, fps: 60, frames: 10,
    acts: [hit('/Cave/Goblin#2', 2, 3)],
    edits: [{frame: 10, ops: [{op: 'component_set', entity: '#3', component: 'Health', values: {max: 20}}]}],
    expect: [health('/Cave/Goblin#2', 9, 3), health('/Cave/Goblin#2', 7, 4), {entity: '/Cave/Goblin#1', field: 'Health.current', value: 9}],
  });
  await server.call('entity_create', {scene: game.scene, name: 'Goblin', index: 0});
  assert.deepEqual(await server.call('test_run', {name: 'second'}), {passed: 1, failed: 0, failures: [], total: 0});
});

test('a changed rule fails a test, with a run at the frame', async () => {
  const game = await server.play([goblin]);
  await game.step({frames: 10, acts: [hit('Goblin', 2, 1), hit('Goblin', 7, 5)]});
  const expect = [health('Goblin', 7, 2), {message: 'Died'}, {entity: 'Goblin', field: 'exists', value: false}, health('Goblin', null)];
  await game.call('test_save', {name: 'Fights/dies', expect});
  await server.call('component_set', {scene: game.scene, entity: 'Goblin', component: 'Health', values: {max: 10}});
  const earlier = await server.call('test_run', {name: 'Fights/dies'});
  const {passed, failed, failures} = await server.call('test_run', {name: 'Fights/dies'});
  const [{test: name, frame, expected, got}] = failures;
  assert.deepEqual([passed, failed, name, frame, expected, got], [0, 1, 'Fights/dies', 2, 7, 8]);
  assert.equal((await new Game(server, failures[0]).call('game_explain', {entity: 'Goblin', field: 'current'})).to, 8);
  assert.equal((await new Game(server, earlier.failures[0]).fails('game_step')).code, 'not_found');
});

test('a test that fails is saved only with allowFailing, and one that names nothing never', async () => {
  const game = await server.play([goblin]);
  const save = {name: 'wish', expect: [health('Goblin', 1)]};
  assert.match((await game.fails('test_save', save)).message, /frame 0.*got 9/);
  assert.equal((await game.fails('test_save', {...save, expect: [health('Gobiln', 1)], allowFailing: true})).code, 'not_found');
  assert.equal((await game.fails('test_save', {...save, expect: []})).code, 'invalid_argument');
  for (const name of ['../out', '', 'a/../b', '.hidden']) await game.fails('test_save', {...save, name, allowFailing: true});
  assert.equal((await server.fails('test_run', {name: 'wish'})).code, 'not_found');
  assert.equal((await game.call('test_save', {...save, allowFailing: true})).passes, false);
  assert.equal((await server.call('test_run', {name: 'wish'})).failed, 1);
});

test('diorama test reports every kind of failure, also as JUnit XML', () => {
  const passing = {scene: 'Cave', acts: [hit('Goblin', 1), {...hit('Goblin', 1), after: 'idle'}], expect: [health('Goblin', 7)]};
  const folder = makeProject({'Cave.scene.json': {entities: [goblin]}, 'Tests/by_hand.test.json': passing});
  assert.equal(runProgram(['test', folder]).stdout, 'ok   by_hand\n1 passed, 0 failed\n');
  const write = (name, text) => fs.writeFileSync(path.join(folder, `Tests/${name}.test.json`), text);
  write('a<&>', JSON.stringify({...passing, expect: [{message: '<Won>'}]}));
  write('broken', '{"scene": ');
  write('no_entity', JSON.stringify({...passing, acts: [hit('Orc', 1)]}));
  write('no_scene', JSON.stringify({...passing, scene: 'Gone'}));
  write('no_target', JSON.stringify({...passing, edits: [{frame: 1, ops: [{op: 'entity_delete', entity: 'Orc'}]}]}));
  const junit = path.join(folder, 'results.xml');
  const {status, stdout} = runProgram(['test', folder, '--junit', junit]);
  assert.equal(status, 1);
  assert.match(stdout, /had not been sent.*broken\.test\.json, line 1.*"Orc".*"Gone".*edit could not.*1 passed, 5 failed/s);
  const xml = fs.readFileSync(junit, 'utf8');
  assert.match(xml, /<testsuite name="diorama" tests="6" failures="5"/);
  assert.match(xml, /name="a&#60;&#38;&#62;"/);
  assert.equal(xml.match(/<failure /g).length, 5);
});

test('every template ships a test that passes, and fails when its rule is changed', async (context) => {
  const examples = await startServer({folder: copyExamples()}, context);
  const files = fs.readdirSync(path.join(examples.folder, 'Tests'));
  const scenes = files.map((file) => JSON.parse(examples.readFile(`Tests/${file}`)).scene);
  const {templates} = await examples.call('project_info');
  assert.deepEqual(templates.filter((template) => !scenes.includes(template)), []);
  assert.deepEqual(await examples.call('test_run'), {passed: files.length, failed: 0, failures: [], total: 0});

  const changes = {
    Arcade: ['Cabinet', 'Minigame', {scene: 'Skirmish'}],
    Artillery: ['Tank', 'Shooter', {speed: 12}],
    ConnectFour: ['Board', 'Script', {values: {turn: 'Yellow'}}],
    Duel: ['Player Hand', 'Hand', {manaGrowth: 0}],
    Platformer: ['Level', 'Tilemap', {solid: false}],
    Klondike: ['Stock', 'Deck', {drawCount: 3}],
    Rogue: ['Old Rat', 'Health', {max: 3}],
    Skirmish: ['Trap', 'Trigger', {with: '2'}],
    Slingshot: ['Ground', 'Collider', {isTrigger: true}],
    Sokoban: ['Crates', 'Counter', {goal: 3}],
    Survivors: ['Hero', 'Shooter', {interval: 2}],
    Versus: ['Blue Hand', 'Hand', {manaGrowth: 0}],
    Village: ['Player', 'Player', {speed: 1}],
  };
  assert.deepEqual(Object.keys(changes).sort(), [...templates].sort());
  for (const [scene, [entity, component, values]] of Object.entries(changes).slice(0, isBrief ? 2 : Infinity)) {
    await examples.call('component_set', {scene, entity, component, values});
    const {failures} = await examples.call('test_run', {name: files[scenes.indexOf(scene)]});
    assert.notEqual(failures.length, 0, scene);
  }
});
