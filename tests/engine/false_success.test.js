// Nothing reports plain success over a script that stopped, or a name that finds nothing.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {makeProject, runProgram, shareServer} from '../support/harness.js';

const thing = (name, ...components) => ({name, components});
const lua = (file) => thing('Rules', {type: 'Script', file});
const CRASH = 'return {update = function()\n  if Game.Frame() == 3 then error("boom") end\nend}';

const server = shareServer({
  files: {
    'Scripts/Crash.lua': CRASH,
    'Scripts/Noisy.lua': 'return {start = function() Game.Sound("no.wav") Game.Sound("no.wav") end}',
    'Scripts/Lives.lua': 'return {values = {lives = 3, bag = {1, 2}}}',
    'Scripts/Waves.lua': 'return {start = function() Game.Send("Wave" .. 1) Game.SetFlag("Lit") Game.Flag("Asked") end}',
    'Scripts/Paint.lua': 'return {update = function() Game.Find("Pic").Sprite.image = "gone.png" end}',
    'Vault.scene.json': {
      entities: [thing('Chest', {type: 'Trigger', do: 'SetFlag', with: 'HasKey'}, {type: 'Timer', message: 'Victory'}, {type: 'Team', name: 'Enemy'})],
      scripts: {
        pay: [
          {action: 'MUTATE_VARIABLE', variable: 'gold', operation: 'ADD', value: 1},
          {action: 'SET', field: 'variables.gems', value: 2},
          {action: 'DO', entity: 'Chest', do: 'SetFlag', with: 'Done'},
        ],
      },
    },
  },
});

const exists = {entity: 'Rules', field: 'exists', value: true};
const problems = async (file) => (await server.call('scene_check', {scene: server.makeScene(file)})).problems;
const codes = async (file) => (await problems(file)).map(({code}) => code);
const warned = async (game) => (await game.events({type: 'warning'})).map(({name}) => name);

async function runTest(name, entities, file) {
  server.writeFiles({[`Tests/${name}.test.json`]: {format: 1, scene: server.makeScene(entities), ...file}});
  return server.call('test_run', {name});
}

test('a_stopped_script_fails_a_test_even_after_its_last_expectation', async () => {
  const {failed, failures} = await runTest('late', [lua('Crash')], {frames: 5, expect: [{...exists, frame: 1}]});
  assert.deepEqual([failed, failures[0].frame], [1, 3]);
  assert.match(failures[0].text, /^Scripts\/Crash\.lua:2: boom/);
  const game = await server.play([lua('Crash')]);
  await game.step(5);
  assert.match((await game.fails('test_save', {name: 'crash', expect: [exists]})).message, /Crash\.lua:2/);
  const loop = {onLoad: 'spin', entities: [{name: 'Rules'}], scripts: {spin: [{action: 'RUN_SCRIPT', script: 'spin'}]}};
  assert.match((await runTest('loop', loop, {frames: 2, expect: [exists]})).failures[0].text, /script "spin", step 1/);
});

test('a_test_may_expect_a_script_to_stop', async () => {
  const {passed, warned: count} = await runTest('meant', [lua('Crash')], {frames: 5, expect: [{entity: 'Rules', field: 'Script.isStopped', value: true}]});
  assert.deepEqual([passed, count], [1, 1]);
});

test('a_test_that_passes_tells_of_warnings_and_of_names_that_find_nothing', async () => {
  const expect = [{field: 'flags.HasKye', value: false}, {entity: 'Ruels', field: 'exists', value: false}, {field: 'flags.Given', value: false, frame: 0}];
  const {passed, warnings} = await runTest('vague', [lua('Noisy')], {frames: 2, flags: {Given: false}, expect});
  assert.equal(passed, 1);
  assert.equal(warnings.length, 3);
  assert.match(warnings.join('\n'), /^vague: Frame 0: .*"no.wav".*\n.*expect\[0\].*mean "HasKey".*\n.*expect\[1\].*mean "Rules"/);
  assert.equal((await runTest('clean', [lua('Lives')], {frames: 2, expect: [exists]})).warnings, undefined);
});

test('the_test_command_prints_faults_and_warnings', () => {
  const file = (scene) => ({format: 1, scene, frames: 5, expect: [exists]});
  const folder = makeProject({
    'Scripts/Crash.lua': CRASH,
    'A.scene.json': {entities: [lua('Crash')]},
    'B.scene.json': {entities: [thing('Rules', {type: 'Sprite', image: 'face.png'})]},
    'Tests/a.test.json': file('A'),
    'Tests/b.test.json': file('B'),
  });
  const {status, stdout} = runProgram(['test', folder]);
  assert.equal(status, 1);
  assert.match(stdout, /^FAIL a\n +frame 3: Scripts\/Crash\.lua:2[^]*^ok +b\n +warning: .*face\.png.*\n1 passed, 1 failed, 1 with warnings$/m);
});

test('a_playtest_shows_a_crash_that_follows_another_warning_and_names_that_find_nothing', async () => {
  const scene = server.makeScene([lua('Lives'), {...lua('Noisy'), name: 'A'}, {...lua('Crash'), name: 'B'}]);
  const measure = [{entity: 'Rules', field: 'Script.values.livs'}, {entity: 'Rules', field: 'Script.values.lives'}];
  const {warnings} = await server.call('playtest', {scene, games: 2, maxSeconds: 0.1, until: [{message: 'Victroy'}], measure});
  assert.deepEqual(warnings.map(({code, games}) => [code, games]), [['script_error', 2], ['name_not_found', 0], ['name_not_found', 0]]);
  assert.match(warnings.map(({message}) => message).join('\n'), /Crash\.lua:2.*\nuntil\[0\].*mean "Victory".*\n.*mean "lives"/);
});

test('a_misspelt_name_in_a_condition_is_a_warning_with_the_nearest', async () => {
  const game = await server.play([lua('Lives'), thing('Turns', {type: 'TurnOrder', teams: 'Blue, Red', computerTeams: ''})]);
  for (const [condition, meant] of [
    [{message: 'RedTrun'}, 'RedTurn'],
    [{field: 'flags.HasKye'}, 'HasKey'],
    [{field: 'variables.glod', value: 5}, 'gold'],
    [{field: 'scene', value: 'Valut'}, 'Vault'],
    [{entity: 'Chets', field: 'exists'}, 'Chest'],
    [{entity: 'Rules', field: 'parent', value: 'Trns'}, 'Turns'],
    [{entity: 'Turns', field: 'TurnOrder.current', value: 'Rde'}, 'Red'],
    [{entity: 'Turns', field: 'Left:Bleu', value: 9}, 'Blue'],
    [{entity: 'Rules', field: 'Script.values.livs', value: 0}, 'lives'],
    [{entity: 'Rules', field: 'Value:livs', value: 0}, 'lives'],
  ]) {
    const {warnings} = await game.step({frames: 1, until: [condition]});
    assert.match(String(warnings), new RegExp(`^until\\[0\\]: .*Did you mean "${meant}"\\?$`), JSON.stringify(condition));
  }
});

test('a_name_from_another_scene_a_script_or_an_act_is_no_mistake', async () => {
  const game = await server.play([lua('Lives')], {flags: ['Asked']});
  assert.equal(game.started.warnings, undefined);
  const until = ['Victory', 'Wave7', 'Outside'].map((message) => ({message}));
  const watch = ['flags.Lit', 'flags.Done', 'flags.Asked', 'variables.gems'].map((field) => ({field}));
  assert.equal((await game.step({frames: 1, until, watch, acts: [{type: 'send', message: 'Outside'}]})).warnings, undefined);
});

test('readings_explanations_and_event_filters_warn_too', async () => {
  const game = await server.play([lua('Lives'), thing('Clock', {type: 'Timer', message: 'Tock'})]);
  const read = await game.call('game_read', {readings: [{entity: 'Rules', field: 'Script.values.bag.2'}, {entity: 'Rules', field: 'Script.values.zzz'}]});
  assert.deepEqual(read.values, [null, null]);
  assert.match(read.warnings.join('\n'), /^readings\[0\].*list of 2.*\nreadings\[1\].*What there is: bag, lives\.$/);
  assert.match((await game.step({watch: [{field: 'flags.Lti'}]})).warnings[0], /^watch\[0\].*"Lit"/);
  assert.match((await game.call('game_explain', {entity: 'Rules', field: 'Script.values.livs'})).warnings[0], /"lives"/);
  assert.match((await game.call('game_events', {name: 'Tokc'})).warnings[0], /"Tock"/);
  assert.equal((await game.call('game_events', {name: 'Tock'})).warnings, undefined);
});

test('a_seat_is_told_no_names', async () => {
  const {started} = await server.play([thing('Turns', {type: 'TurnOrder', teams: 'Blue, Red', computerTeams: ''})], {seats: ['Blue', 'Red']});
  const readings = [{field: 'flags.HasKye'}];
  assert.equal((await server.call('game_read', {run: started.seats.Blue, readings})).warnings, undefined);
  assert.equal((await server.call('game_read', {run: started.run, readings})).warnings.length, 1);
});

test('a_missing_sound_or_picture_warns_once_a_frame', async () => {
  assert.deepEqual(await warned(await server.play([lua('Noisy')])), ['asset_not_found']);
  const sprite = thing('Pic', {type: 'Sprite', image: 'none.png'});
  assert.deepEqual(await warned(await server.play([sprite, sprite])), ['asset_not_found']);
  const game = await server.play([lua('Paint'), thing('Pic', {type: 'Sprite'})]);
  assert.match(JSON.stringify((await game.step(1)).events), /asset_not_found.*gone\.png/);
});

test('game_start_tells_of_steps_that_cannot_run_and_of_flags_that_nothing_uses', async () => {
  const scripts = {fly: [{action: 'FLY'}], go: [{action: 'LOAD_MAP', map: 'Valut'}]};
  const {started} = await server.play({scripts}, {flags: ['HasKye']});
  assert.match(started.warnings.join('\n'), /^flags: .*"HasKey".*\n.*"fly", step 1.*\(bad_step\)\n.*"go", step 1.*"Vault".*\(scene_not_found\)$/);
});

test('a_flag_or_variable_must_be_set_somewhere_in_the_project', async () => {
  const lever = (needsFlag) => [thing('Lever', {type: 'Switch', needsFlag})];
  for (const flag of ['haskey', 'Lit', 'Done']) assert.deepEqual(await codes(lever(flag)), []);
  assert.deepEqual(await codes(lever('Asked')), ['flag_never_set']);
  assert.deepEqual((await problems(lever('HasKye')))[0].fix[0].values, {needsFlag: 'HasKey'});
  assert.equal((await server.play(lever('Asked'), {flags: ['Asked']})).started.warnings, undefined);
  const asks = (variable, flag) => ({scripts: {ask: [
    {action: 'CHECK_VARIABLE', variable, value: 1},
    {action: 'CHECK', condition: {field: `variables.${variable}`, value: 1}},
    {action: 'CHECK_SAVE_FLAG', save_flag: flag},
    {action: 'CHECK', condition: {field: `flags.${flag}`}},
  ]}});
  assert.deepEqual(await codes(asks('gems', 'HasKey')), []);
  assert.deepEqual((await codes(asks('gmes', 'Unset'))).sort(), ['flag_never_set', 'flag_never_set', 'variable_never_set', 'variable_never_set']);
});

test('a_name_that_a_lua_script_asks_for_is_checked_outside_comments', async () => {
  const lines = ['-- Game.Flag("Old")', '--[[', 'Game.Sound("old.wav") ]]', 'return {update = function()', 'if Game.Flag("HasKye") or Game.Flag("HasKey") or Game.Flag("Door" .. 1) then', 'Game.LoadScene("Valut") end end}'];
  server.writeFiles({'Scripts/Asks.lua': lines.join('\n')});
  const found = await problems([lua('Asks')]);
  assert.deepEqual(found.map(({code, severity}) => [code, severity]), [['flag_never_set', 'warning'], ['scene_not_found', 'warning']]);
  assert.match(found[0].message, /^Scripts\/Asks\.lua:5: .*"HasKye".*"HasKey"/);
  server.writeFiles({'Scripts/Asks.lua': 'return {}'});
});

test('every_line_of_a_legend_that_does_not_parse_or_fit_is_a_problem', async () => {
  const map = (legend, more) => [{...thing('Map', {type: 'Tilemap', tiles: ['#~'], legend, ...more}), active: false}];
  const said = async (...args) => (await problems(map(...args))).map(({code, message}) => `${code} ${message}`).join('\n');
  assert.match(await said(['~ opne', '# color=nope', '~ open']), /^bad_legend.*Line 1.*opne.*\nbad_legend.*Line 2.*nope.*\nbad_legend.*Line 3.*earlier/);
  assert.match(await said(['~ tile=3']), /^bad_legend.*tile=3, which no sheet has/);
  assert.match(await said(['- open']), /^bad_legend.*"-", which no cell has/);
  assert.match(await said([], {tilesets: ['first=0 image=a.png']}), /^bad_legend.*Tilemap.tilesets.*first takes/m);
  assert.equal(await said(['~ open', '- open']), '');
});

test('a_panel_that_pauses_must_be_in_view', async () => {
  const panel = (x, more) => ({...thing('Note', {type: 'Panel', ...more}), position: [x, 0]});
  const camera = thing('Eye', {type: 'Camera', follow: 'Hero'});
  assert.deepEqual(await codes([{name: 'Hero'}, camera, panel(40)]), ['panel_out_of_view']);
  assert.deepEqual(await codes([thing('Map', {type: 'MapFrame', size: [4, 4]}), panel(40)]), ['panel_out_of_view']);
  assert.deepEqual(await codes([{name: 'Hero'}, camera, panel(40, {pauseGame: false}), panel(2)]), []);
  assert.deepEqual(await codes([panel(40)]), []);
  const game = await server.play([{name: 'Hero'}, camera, panel(0)]);
  await game.call('entity_update', {entity: 'Hero', position: [40, 0]});
  await game.act({type: 'do', entity: 'Note', action: 'Open'});
  assert.deepEqual(await warned(game), ['panel_out_of_view']);
});

test('a_doorway_is_blocked_if_no_way_leads_to_it_from_where_the_player_arrives', async () => {
  const at = (position, ...rest) => ({...thing(...rest), position});
  const room = (tiles, start = [-3, 0], ...more) => [
    at(start, 'Hero', {type: 'Player'}),
    thing('Walls', {type: 'Tilemap', tiles}),
    at([1.5, 1.5], 'Exit', {type: 'Geometry'}, {type: 'Door', scene: 'Vault'}),
    at([3.5, 1.5], 'Mat'),
    ...more,
  ];
  const shut = ['#####', '#...#', '#####'];
  assert.deepEqual(await codes(room(shut)), ['doorway_blocked']);
  assert.deepEqual(await codes(room(['###.#', '#...#', '#####'])), []);
  assert.deepEqual(await codes(room(shut, [3.5, 1.5])), []);
  assert.deepEqual(await codes(room(['..###', '..#.#', '..###'], [3.5, 1.5])), ['doorway_blocked']);
  assert.deepEqual(await codes(room(shut, [-3, 0], at([-6, 0], 'In', {type: 'Geometry'}, {type: 'Door', target: 'Mat'}))), []);
  const scene = server.makeScene(room(shut));
  server.makeScene([thing('Way', {type: 'Geometry'}, {type: 'Door', scene, target: 'Mat'})]);
  assert.deepEqual((await server.call('scene_check', {scene})).problems, []);
});

test('an_edit_warns_in_the_words_of_scene_check', async () => {
  const scene = server.makeScene([thing('Boss', {type: 'Health'}), thing('W', {type: 'Timer'}, {type: 'Wire', from: 'Boss', output: 'Health', input: 'Restart'})]);
  const {warnings} = await server.call('component_set', {scene, entity: 'W', component: 'Wire', values: {output: 'Helth', input: 'Restrt'}});
  const found = (await server.call('scene_check', {scene})).problems;
  const sentence = (text) => text.replace(/^.*?: /, '');
  assert.equal(warnings.length, 2);
  assert.deepEqual(warnings.map(sentence), found.map(({message}) => sentence(message)));
});
