// Edits of several files: a rename across the project, and asset_write's `files`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {copyExamples, isBrief, makeProject, startServer, writeFiles} from '../support/harness.js';
import {seeded} from '../support/scene.js';

const dot = {palette: {r: '#D04040'}, frames: [['r']]};
const files = {
  'project.json': '{\n  // where it begins\n  "startScene": "Town",\n}\n',
  'Town.scene.json': {
    entities: [
      {name: 'Hero', components: [{type: 'Player'}, {type: 'Team', name: 'Red'}, {type: 'Sprite', image: 'hero.sprite.json'}]},
      {name: 'Turns', components: [{type: 'TurnOrder', teams: 'Red, Blue'}]},
      {name: 'Gate', position: [5, 0], components: [{type: 'Collider', isTrigger: true}, {type: 'Door', scene: 'Cave', target: 'Hero'}]},
      {prefab: 'Imp', position: [9, 9]},
    ],
  },
  'Cave.scene.json': {
    onLoad: 'greet',
    entities: [
      {name: 'Hero', components: [{type: 'Player'}, {type: 'Health'}]},
      {name: 'Rule', components: [{type: 'Trigger', message: 'RedDefeated', do: 'SetFlag', with: 'Met'}]},
      {name: 'Loot', components: [{type: 'TableValues', table: 'Loot', row: 'Imp'}, {type: 'Spawner', prefab: 'Imp'}]},
      {name: 'Map', components: [{type: 'Tilemap', tiles: ['i'], legend: ['i prefab=Imp'], tilesets: ['first=1 image=hero.sprite.json']}]},
    ],
  },
  'Other.scene.json': {entities: [{name: 'Bystander'}]},
  'Prefabs/Imp.prefab.json': {components: [{type: 'Chase', target: 'Hero'}]},
  'Tables/Loot.csv': '\uFEFFName;Prefab;Text;Art\r\nImp; "Imp" ;Hero;hero.sprite.json\r\n',
  'Tables/Waves.json': '[{"Name": "First", "Brings": "Imp, Ogre"}] // the only one\n',
  'Scripts/talk.json': '{"scripts": {"greet": [ /* hello */ {"action": "SET", "field": "flags.Met", "value": true}, {"action": "DO", "entity": "Hero", "do": "Heal"}]}}',
  'Scripts/Rules.lua': 'local hero = "Hero"\nlocal heroic = 1\nreturn {}\n',
  'Assets/hero.sprite.json': dot,
  'Tests/cave.test.json': {scene: 'Cave', flags: ['Met'], frames: 2, acts: [{type: 'do', entity: '/Hero', action: 'Damage'}], expect: [{field: 'flags.Met', value: true}, {field: 'scene', value: 'Cave'}, {entity: 'Hero', field: 'exists', value: true}]},
};

/** Every file of a project, as text. */
const filesIn = (folder) =>
  Object.fromEntries(
    fs
      .readdirSync(folder, {recursive: true})
      .filter((name) => !name.startsWith('.diorama') && fs.statSync(path.join(folder, name)).isFile())
      .sort()
      .map((name) => [name, fs.readFileSync(path.join(folder, name), 'utf8')]),
  );
const open = (context) => startServer({folder: makeProject(files)}, context);
const op = (what, from, to) => ({op: 'rename', what, from, to, everywhere: true});
const rename = (server, what, from, to, more) => server.call('scene_edit', {scene: 'Town', ops: [op(what, from, to)], ...more});
const problemsOf = async (server) => (await server.call('scene_check')).problems.map(({code}) => code).sort();

test('each_kind_is_renamed_in_every_file_that_names_it_and_one_undo_takes_it_back', async (context) => {
  const server = await open(context);
  const [before, problems] = [filesIn(server.folder), await problemsOf(server)];
  assert.equal((await server.call('test_run')).passed, 1);
  const cases = [
    ['entity', 'Hero', 'Knight', ['Cave.scene.json', 'Prefabs/Imp.prefab.json', 'Scripts/talk.json', 'Tests/cave.test.json', 'Town.scene.json']],
    ['team', 'red', 'Gold', ['Cave.scene.json', 'Town.scene.json']],
    ['flag', 'Met', 'Seen', ['Cave.scene.json', 'Scripts/talk.json', 'Tests/cave.test.json']],
    ['scene', 'Cave', 'Deep/Grotto', ['Deep/Grotto.scene.json', 'Tests/cave.test.json', 'Town.scene.json']],
    ['scene', 'Town', 'City', ['City.scene.json', 'project.json']],
    ['prefab', 'Imp', 'Sprite', ['Cave.scene.json', 'Prefabs/Sprite.prefab.json', 'Tables/Loot.csv', 'Tables/Waves.json', 'Town.scene.json']],
    ['table', 'Loot', 'Drops', ['Cave.scene.json', 'Tables/Drops.csv']],
    ['asset', 'Assets/hero.sprite.json', 'people/knight', ['Assets/people/knight.sprite.json', 'Cave.scene.json', 'Tables/Loot.csv', 'Town.scene.json']],
  ];
  for (const [what, from, to, changed] of cases) {
    const reply = await rename(server, what, from, to);
    const after = filesIn(server.folder);
    assert.deepEqual(reply.files.sort(), changed, `${what} ${from}`);
    assert.deepEqual(Object.keys(after).filter((name) => after[name] !== before[name]), changed);
    assert.deepEqual(await problemsOf(server), problems, `${what} ${from}`);
    assert.equal((await server.call('test_run')).passed, 1);
    assert.ok((await server.call('project_info')).scenes.every(({unsaved}) => !unsaved));
    assert.equal((await server.call('scene_undo', {scene: reply.scene})).scene, 'Town');
    assert.deepEqual(filesIn(server.folder), before);
    const {scene} = await server.call('scene_undo', {scene: 'Town', redo: true});
    assert.deepEqual(filesIn(server.folder), after);
    await server.call('scene_undo', {scene});
  }
  assert.deepEqual((await server.call('project_info')).scenes.map(({name, unsaved}) => [name, unsaved]), [['Cave', false], ['Other', false], ['Town', false]]);
});

test('files_keep_their_layout_and_copies_go_on_following_their_prefab', async (context) => {
  const server = await open(context);
  await server.call('scene_edit', {scene: 'Town', ops: [op('prefab', 'Imp', 'Big; Imp'), op('entity', 'Hero', 'Knight'), op('scene', 'Town', 'City')]});
  const after = filesIn(server.folder);
  assert.equal(after['Tables/Loot.csv'], '\uFEFFName;Prefab;Text;Art\r\nImp; "Big; Imp";Hero;hero.sprite.json\r\n');
  assert.equal(after['Tables/Waves.json'], '[{"Name": "First", "Brings": "Big; Imp, Ogre"}] // the only one\n');
  assert.equal(after['project.json'], files['project.json'].replace('Town', 'City'));
  assert.equal(after['Scripts/talk.json'], files['Scripts/talk.json'].replace('Hero', 'Knight'));
  assert.deepEqual(JSON.parse(after['City.scene.json']).entities[3], {id: 4, prefab: 'Big; Imp', position: [9, 9]});
  assert.equal(JSON.parse(after['Prefabs/Big; Imp.prefab.json']).entity.name, 'Imp');
});

test('comments_and_cells_outlast_a_rename_in_any_encoding_and_with_any_line_ends', async (context) => {
  const steps = (name, end) => `{"scripts": { // café${end}"${end === '\r' ? 'a' : 'b'}": [{"action": "DO", "entity": "${name}", "do": "Heal"}]}}`;
  const objects = (name) => `[{"Name": "Zoë", "Foe": "${name}"}] // café`;
  const cells = (name) => `Name,Foe\r\r\nImp,Ogre\r\r\nOrc,${name}\r\r\n`;
  const folder = makeProject({
    'Town.scene.json': {entities: [{name: 'Hero', components: ['Health']}]},
    'Scripts/mac.json': steps('Hero', '\r'),
    'Scripts/wide.json': Buffer.from(`\uFEFF${steps('Hero', '\n')}`, 'utf16le'),
    'Tables/Western.json': Buffer.from(objects('Hero'), 'latin1'),
    'Tables/Doubled.csv': cells('Hero'),
  });
  await rename(await startServer({folder}, context), 'entity', 'Hero', 'Ann');
  const after = filesIn(folder);
  assert.deepEqual(
    ['Scripts/mac.json', 'Scripts/wide.json', 'Tables/Western.json', 'Tables/Doubled.csv'].map((name) => after[name]),
    [steps('Ann', '\r'), steps('Ann', '\n'), objects('Ann'), cells('Ann')],
  );
});

test('a_dry_run_says_what_uses_a_name_and_lua_is_only_mentioned', async (context) => {
  const server = await open(context);
  const before = filesIn(server.folder);
  const {results: [{rewrote, mentions}], revision} = await rename(server, 'entity', 'Hero', undefined, {dryRun: true});
  assert.deepEqual(rewrote.find(({file}) => file.startsWith('Prefabs')), {file: 'Prefabs/Imp.prefab.json', place: "/Imp's Chase.target", from: 'Hero'});
  assert.deepEqual(mentions, [{file: 'Scripts/Rules.lua', line: 1, text: 'local hero = "Hero"'}, {file: 'Tables/Loot.csv', line: 2, text: 'Hero'}]);
  assert.deepEqual([revision, filesIn(server.folder)], [0, before]);
  assert.match((await rename(server, 'entity', 'Hero', 'Knight')).warnings[0], /2 lines may still hold the old name/);
  assert.equal(server.readFile('Scripts/Rules.lua'), files['Scripts/Rules.lua']);
});

test('unsaved_edits_are_saved_with_it_and_unsaved_again_after_its_undo', async (context) => {
  let server = await open(context);
  const before = filesIn(server.folder);
  for (const scene of ['Cave', 'Other']) await server.call('entity_create', {scene, name: 'Draft'});
  const unsaved = async () => (await server.call('project_info')).scenes.filter(({unsaved}) => unsaved).map(({name}) => name);
  await server.call('scene_edit', {scene: 'Town', ops: [{op: 'entity_create', name: 'First'}, op('entity', 'Hero', 'Knight'), {op: 'entity_update', entity: 'Knight', position: [1, 2]}]});
  assert.match(server.readFile('Cave.scene.json'), /Draft/);
  assert.deepEqual(await unsaved(), ['Other']);
  assert.deepEqual((await server.call('scene_history', {scene: 'Town'})).edits[0].changes[0].files.length, 5);
  await server.call('entity_create', {scene: 'Town', name: 'Later'});
  await server.call('scene_save', {scene: 'Town'});
  await server.kill();
  server = await startServer({folder: server.folder}, context);
  await server.call('scene_undo', {scene: 'Town', steps: 2});
  assert.deepEqual([filesIn(server.folder), await unsaved()], [before, ['Cave', 'Other']]);
  assert.equal((await server.call('entity_find', {scene: 'Cave', name: 'Draft'})).total, 1);
});

test('its_undo_is_a_conflict_where_a_file_or_scene_has_changed_since', async (context) => {
  const server = await open(context);
  await rename(server, 'entity', 'Hero', 'Knight');
  await server.call('entity_create', {scene: 'Cave', name: 'Later'});
  assert.match((await server.fails('scene_undo', {scene: 'Town'})).message, /Cave.scene.json has changed since/);
  await server.call('scene_undo', {scene: 'Cave'});
  const after = filesIn(server.folder);
  writeFiles(server.folder, {'Scripts/talk.json': '{"scripts": {}}'});
  assert.equal((await server.fails('scene_undo', {scene: 'Town'})).code, 'conflict');
  assert.deepEqual(filesIn(server.folder), {...after, 'Scripts/talk.json': '{"scripts": {}}'});
  writeFiles(server.folder, {'Scripts/talk.json': after['Scripts/talk.json']});
  await server.call('scene_undo', {scene: 'Cave'});
  assert.doesNotMatch(JSON.stringify(filesIn(server.folder)), /Knight/);
});

test('a_rename_that_cannot_be_whole_changes_nothing', async (context) => {
  const server = await open(context);
  writeFiles(server.folder, {'Tests/broken.test.json': '{"flags": ["Met"'});
  const before = filesIn(server.folder);
  const fails = (...ops) => server.fails('scene_edit', {scene: 'Town', ops});
  assert.deepEqual((await fails(op('entity', 'Heor', 'A'))).choices[0], 'Hero');
  assert.equal((await fails(op('entity', 'Hero', 'Gate'))).code, 'conflict');
  assert.equal((await fails(op('scene', 'Cave', 'other'))).code, 'conflict');
  assert.match((await fails(op('asset', 'hero.sprite.json', 'hero.png'))).message, /keep the ending .sprite.json/);
  assert.match((await fails(op('prefab', 'Imp', '../../Imp'))).message, /project/);
  assert.match((await fails(op('flag', 'Met', 'Seen'))).message, /broken.*broken.test.json/);
  assert.match((await fails({...op('table', 'Loot', 'Drops'), everywhere: false})).message, /needs `everywhere`/);
  assert.equal((await fails(op('entity', 'Hero', 'Knight'), {op: 'entity_delete', entity: 'Hero'})).op, 1);
  assert.equal((await server.fails('scene_edit', {scene: 'Town', ops: [op('entity', 'Hero', 'A')], ifRevision: 5})).code, 'conflict');
  assert.deepEqual(filesIn(server.folder), before);
});

test('every_template_passes_its_tests_after_its_files_are_renamed', {skip: isBrief}, async (context) => {
  const server = await startServer({folder: copyExamples()}, context);
  const ops = [op('prefab', 'Creature', 'Beast'), op('table', 'Cards', 'Spells'), op('scene', 'Village/Bakery', 'Shop'), op('scene', 'Arcade', 'Fair'), op('entity', 'Player Hand', 'My Hand'), op('entity', 'Bakery Door', 'Shop Door')];
  const {results} = await server.call('scene_edit', {scene: 'Duel', ops});
  assert.ok(results.every(({rewrote}) => rewrote.length));
  assert.deepEqual([await problemsOf(server), (await server.call('test_run')).failures], [[], []]);
});

test('several_files_are_written_all_or_not_at_all_and_may_need_each_other', async (context) => {
  const server = await open(context);
  const before = filesIn(server.folder);
  const batch = [
    {path: 'Prefabs/Camp.prefab.json', text: {children: [{prefab: 'Tent'}]}},
    {path: 'Prefabs/Tent.prefab.json', text: {name: 'Tent'}},
    {path: 'Scripts/Rules.lua', replace: [{old: '= 1', new: '= 2'}]},
  ];
  const error = await server.fails('asset_write', {files: [...batch, {path: 'Scripts/Bad.lua', text: 'return {'}]});
  assert.deepEqual([error.op, /Bad.lua/.test(error.message)], [3, true]);
  assert.match((await server.fails('asset_write', {files: [batch[1], batch[1]]})).message, /twice/);
  assert.match((await server.fails('asset_write', {files: [{path: 'Tables/A.csv', text: 'a\n1'}, {path: 'Tables/A.tsv', text: 'a\n1'}]})).message, /is the table "A"/);
  fs.writeFileSync(path.join(server.folder, 'blocked'), '');
  await server.fails('asset_write', {files: [...batch, {path: 'blocked/a.txt', text: ''}]});
  fs.rmSync(path.join(server.folder, 'blocked'));
  await server.call('asset_write', {files: batch, dryRun: true});
  assert.deepEqual(filesIn(server.folder), before);
  const reply = await server.call('asset_write', {files: batch});
  assert.deepEqual([reply.files.map(({name}) => name), reply.warnings], [['Camp', 'Tent', 'Rules'], []]);
  assert.match(server.readFile('Scripts/Rules.lua'), /heroic = 2/);
  await server.call('asset_write', {path: 'Scripts/Rules.lua', restore: true});
  assert.equal(server.readFile('Scripts/Rules.lua'), files['Scripts/Rules.lua']);
});

test('after_any_kill_the_project_is_wholly_before_or_after_and_a_retry_does_it_once', async (context) => {
  const below = seeded(Number(process.env.SEED ?? 3));
  const steady = await open(context);
  let mortal = await open();
  const calls = (round) => [
    ['scene_edit', {scene: 'Town', ops: [op('entity', 'Hero', `Hero${round}`), op('scene', 'Cave', `Cave${round}`), op('prefab', 'Imp', 'Ogre')]}],
    ['scene_undo', {scene: 'Town'}],
    ['asset_write', {files: ['a', 'b', 'c/d', 'e'].map((name) => ({path: `Notes/${name}.txt`, text: `round ${round}`}))}],
  ];
  for (let round = 0; round < (isBrief ? 2 : 12); round++)
    for (const [tool, own] of calls(round)) {
      const args = {...own, requestKey: `${tool} ${round}`};
      const before = filesIn(steady.folder);
      const expected = await steady.call(tool, args);
      // The kill comes just after the so-manieth change in the folder.
      let changes = 1 + below(8);
      const watchers = ['', 'Prefabs', 'Tables', '.diorama'].map((name) => path.join(mortal.folder, name)).filter(fs.existsSync).map((folder) => fs.watch(folder, () => --changes || mortal.child.kill('SIGKILL')));
      await mortal.call(tool, args).catch(() => {});
      for (const watcher of watchers) watcher.close();
      await mortal.kill();
      mortal = await startServer({folder: mortal.folder});
      const {scenes} = await mortal.call('project_info');
      const found = filesIn(mortal.folder);
      assert.deepEqual(found, JSON.stringify(found) === JSON.stringify(before) ? before : filesIn(steady.folder));
      assert.ok(scenes.length === 3 && scenes.every(({unsaved}) => !unsaved));
      assert.deepEqual(await mortal.call(tool, args), expected);
      assert.deepEqual([filesIn(mortal.folder), (await mortal.call('project_info')).scenes], [filesIn(steady.folder), (await steady.call('project_info')).scenes]);
    }
  await mortal.stop();
});

test('a_rename_follows_the_values_that_steps_set_and_mentions_what_only_lua_reads', async (context) => {
  const stepsOf = (prefab, image, target) => [
    {action: 'SET', entity: 'Nest', field: 'Spawner.prefab', value: prefab},
    {action: 'CHECK', condition: {entity: 'Nest', field: 'image', value: image}, then: [{action: 'SET', entity: 'Nest', field: 'Chase.target', value: target}]},
    {action: 'SET', entity: 'Nest', field: 'Text.value', value: 'Imp'},
    {action: 'CHECK', condition: {lua: 'Game.Find("Hero")'}, then: []},
  ];
  const steps = stepsOf('Imp', 'a.sprite.json', 'Hero');
  const own = {
    'Main.scene.json': {entities: [{name: 'Hero', components: [{type: 'Script', values: {brings: 'Imp'}}]}, {name: 'Nest'}], scripts: {own: steps}},
    'Broken.scene.json': '{"Impossible": ',
    'Scripts/shared.json': {scripts: {shared: steps}},
    'Prefabs/Imp.prefab.json': {name: 'Foe'},
    'Assets/a.sprite.json': dot,
  };
  const server = await startServer({files: own}, context);
  const mentioned = async (what, from, to) =>
    (await server.call('scene_edit', {scene: 'Main', ops: [{op: 'rename', what, from, to, everywhere: true}]})).results[0].mentions.map(({file}) => file).sort();
  assert.deepEqual(await mentioned('prefab', 'Imp', 'Orc'), ['Main.scene.json']);
  assert.deepEqual(await mentioned('asset', 'a.sprite.json', 'b.sprite.json'), []);
  assert.deepEqual(await mentioned('entity', 'Hero', 'Knight'), ['Main.scene.json', 'Scripts/shared.json']);
  const renamed = stepsOf('Orc', 'b.sprite.json', 'Knight');
  assert.deepEqual(JSON.parse(server.readFile('Main.scene.json')).scripts.own, renamed);
  assert.deepEqual(JSON.parse(server.readFile('Scripts/shared.json')).scripts.shared, renamed);
});

test('a_rename_reaches_every_name_in_a_recorded_test', async (context) => {
  const entities = [
    {name: 'Turns', components: [{type: 'TurnOrder', teams: 'Red, Blue, Green'}]},
    {name: 'Bell'},
    {name: 'Nest', components: [{type: 'Spawner', prefab: 'Imp', running: false}]},
  ];
  const testOf = ({bell, red, blue, rung, met, gold, imp}) => ({
    scene: 'Main',
    flags: [met],
    variables: {[gold]: 1},
    seats: [red],
    bots: {[blue]: 'idle'},
    frames: 2,
    acts: [
      {type: 'send', message: rung, from: bell},
      {type: 'drag', entity: bell, to: bell, team: red},
    ],
    edits: [{frame: 1, ops: [{op: 'entity_create', prefab: imp, parent: bell}]}],
    expect: [{message: rung, frame: 1}, {field: `variables.${gold}`, value: 1}],
  });
  const names = {bell: 'Bell', red: 'Red', blue: 'Blue', rung: 'Rung', met: 'Met', gold: 'Gold', imp: 'Imp'};
  const kinds = {bell: 'entity', red: 'team', blue: 'team', rung: 'message', met: 'flag', gold: 'variable', imp: 'prefab'};
  const server = await startServer({files: {'Main.scene.json': {entities}, 'Prefabs/Imp.prefab.json': {components: []}, 'Tests/all.test.json': testOf(names)}}, context);
  for (const [key, what] of Object.entries(kinds)) {
    await server.call('scene_edit', {scene: 'Main', ops: [op(what, names[key], (names[key] += 'Two'))]});
    assert.deepEqual(JSON.parse(server.readFile('Tests/all.test.json')), testOf(names), key);
    assert.equal((await server.call('test_run')).passed, 1, key);
  }
});

test('lua_that_may_put_the_old_name_together_is_mentioned', async (context) => {
  const lines = ['local function f(n, team)', 'Game.Find("Column " .. n)', 'Game.Find(("column %d"):format(n))', 'Game.Send(team .. "Wins")', 'print(n .. " " .. n, "Row " .. n, "Column ")', 'end', 'return {}'];
  const entities = [{name: 'Column 5', components: [{type: 'Trigger', message: 'RedWins'}]}];
  const server = await startServer({files: {'Main.scene.json': {entities}, 'Scripts/Rules.lua': lines.join('\r\n')}}, context);
  for (const [what, from, expected] of [['entity', 'Column 5', [2, 3]], ['message', 'RedWins', [4]]]) {
    const {results} = await server.call('scene_edit', {scene: 'Main', ops: [op(what, from, 'Other')], dryRun: true});
    assert.deepEqual(results[0].mentions.map(({line}) => line), expected, what);
  }
});

test('a_rename_warns_of_a_message_that_will_keep_its_old_name', async (context) => {
  const hears = (message) => ({type: 'Trigger', message});
  const entities = [{components: [{type: 'TurnOrder', teams: 'Red, Blue'}, hears('RedDefeated'), hears('BossDefeated'), hears('Minigame Won')]}];
  const server = await startServer({files: {'Main.scene.json': {entities}}}, context);
  const warningsOf = async (from, to) => (await server.call('scene_edit', {scene: 'Main', ops: [op('message', from, to)], dryRun: true})).warnings;
  assert.deepEqual(await warningsOf('RedDefeated', 'Over'), ['Main.scene.json still makes "RedDefeated" of "{0}Defeated" and the team "Red". Change one of those.']);
  assert.deepEqual(await warningsOf('Minigame Won', 'Over'), ['The action PlayMinigame always sends "Minigame Won" by that name.']);
  assert.deepEqual([await warningsOf('BossDefeated', 'Over'), await warningsOf('RedDefeated')], [[], []]);
});
