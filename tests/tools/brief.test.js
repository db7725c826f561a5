// Brief replies, and the other ways to ask for less.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {makeProject, runProgram, shareServer, startServer} from '../support/harness.js';

const files = {
  'Scripts/Talk.lua': `local Talk = { actions = {} }
    function Talk.actions.Say(self, times) for i = 1, times do print("line " .. i) end end
    function Talk.actions.Shout(self, times) for i = 1, times do Game.Send("Word" .. i) end end
    function Talk.actions.Fail(self) error("oops") end
    return Talk`,
};
const server = shareServer({files, flags: ['--brief']});
const clock = {name: 'Clock', components: [{type: 'Timer', seconds: 0.5, message: 'Tick'}]};
const talker = {name: 'Talker', components: [{type: 'Script', file: 'Talk'}]};
const ask = (action, times, at) => ({type: 'do', entity: 'Talker', action, with: times, at});
const refused = {type: 'choose', choice: 1};
const types = (reply) => reply.events.map(({type}) => type);

test('a_brief_step_counts_its_events_and_has_no_acts_that_were_taken', async () => {
  const game = await server.play([clock, talker]);
  const {events, ...reply} = await game.step({seconds: 2, acts: [ask('Say', 1)]});
  assert.deepEqual(reply, {run: game.run, frame: 120, stopped: 'frames', eventCounts: {Say: 1, Tick: 4}, more: 'game_events lists them'});
  assert.deepEqual(events.map(({message}) => message), ['line 1']);
  const full = await game.step({seconds: 1, brief: false});
  assert.deepEqual([types(full), full.acts, full.eventCounts, full.more], [['message', 'message'], [], undefined, undefined]);
});

test('no_flood_hides_a_refusal_or_a_warning_from_a_brief_step', async () => {
  const game = await server.play([talker, {...talker, name: 'Other'}]);
  const reply = await game.step({acts: [refused, {...ask('Fail'), entity: 'Other'}, ask('Say', 5000, 1)]});
  assert.deepEqual(types(reply), ['refused', 'warning', ...Array(100).fill('print')]);
  assert.deepEqual([reply.acts[0].taken, reply.acts.length, reply.warningCount, reply.eventsLeftOut], [false, 3, 1, 4900]);
});

test('a_brief_step_counts_the_acts_that_it_did_not_get_to', async () => {
  const game = await server.play([talker]);
  const reply = await game.step({frames: 30, acts: Array.from({length: 100}, (_, at) => ask('Say', 0, at))});
  assert.deepEqual([reply.acts.length, reply.acts[30].taken, reply.actsLeftOut, reply.actsNotTaken], [31, false, 69, 70]);
});

test('events_past_200_names_are_counted_together', async () => {
  const reply = await (await server.play([talker])).step({acts: [ask('Shout', 500)]});
  assert.deepEqual([Object.keys(reply.eventCounts).length, reply.otherEvents], [200, 301]);
});

test('events_lists_the_types_and_names_wanted_in_either_form', async () => {
  const ear = {name: 'Ear', components: [{type: 'Counter', message: 'Tick'}]};
  for (const brief of [true, false]) {
    const game = await server.play([clock, talker, ear]);
    const step = (events, ...acts) => game.step({frames: 30, events, acts, brief});
    const byName = await step(['tick'], ask('Say', 2));
    assert.deepEqual([byName.events.map(({heardBy}) => heardBy[0].name), byName.eventCounts, byName.warnings], [['Ear'], {Say: 1, 'Scripts/Talk.lua': 2}, undefined]);
    assert.deepEqual(types(await step(['print', 'action'], ask('Say', 1))), ['action', 'print']);
    assert.match((await step(['Tikc'])).warnings[0], /events\[0\].*"Tick"/);
    const failed = await step([], ask('Fail'));
    assert.match((brief ? failed.events : failed.earlierWarnings)[0].message, /oops/);
  }
});

test('series_has_a_row_for_every_so_many_frames', async () => {
  const game = await server.play([clock]);
  const watch = [{entity: 'Clock', field: 'Timer.beats'}, 'frame'];
  await game.step(5);
  assert.deepEqual((await game.step({frames: 70, watch, sampleEvery: 20})).series, [[25, 0, 25], [45, 1, 45], [65, 2, 65]]);
  const long = await game.step({frames: 5000, watch, sampleEvery: 1, brief: false});
  assert.deepEqual([long.series[0][0], long.series.length + long.seriesLeftOut], [76, 5000]);
  assert.ok(JSON.stringify(long).length < 24_000);
  assert.match((await game.fails('game_step', {sampleEvery: 5})).message, /needs `watch`/);
});

test('a_seat_gets_a_series_too', async () => {
  const {seats} = (await server.play([clock, {name: 'Turns', components: [{type: 'TurnOrder', teams: 'Blue', computerTeams: ''}]}], {seats: ['Blue']})).started;
  const {series} = await server.call('game_step', {run: seats.Blue, frames: 60, watch: [{entity: 'Clock', field: 'Timer.beats'}], sampleEvery: 30});
  assert.deepEqual(series, [[30, 1], [60, 2]]);
});

test('a_brief_edit_has_ids_and_warnings_and_no_values', async () => {
  const scene = server.makeScene();
  const ops = [
    {op: 'entity_create', name: 'Boss', components: [{type: 'Health', max: 77}]},
    {op: 'entity_create', name: 'Rule', components: [{type: 'Trigger', do: 'Kill', targets: 'Boss', from: 'Nobody'}]},
    {op: 'entity_create', name: 'Brick{n}', repeat: {columns: 2}},
    {op: 'entity_update', entity: 'Boss', name: 'King'},
  ];
  const full = await server.call('scene_edit', {scene, ops, dryRun: true, brief: false});
  const {results, revision, warnings, more} = await server.call('scene_edit', {scene, ops});
  assert.deepEqual(results, [{entity: {id: 1}}, {entity: {id: 2}}, {count: 2, entities: [{id: 3}, {id: 4}]}, {entity: {id: 1}, rewroteCount: 1}]);
  assert.deepEqual([revision, warnings], [1, full.warnings]);
  assert.match(`${warnings} ${more}`, /Nobody.*entity_get/);
  const set = await server.call('component_set', {scene, entity: 'King', component: 'Health', values: {max: 88}});
  assert.deepEqual(set, {entity: {id: 1}, scene, revision: 2, warnings: [], more});
  assert.equal((await server.call('entity_update', {scene, entity: 'King', name: 'Queen', dryRun: true})).rewrote[0].to, 'Queen');
});

test('a_retry_need_not_repeat_brief', async () => {
  const args = {scene: server.makeScene(), name: 'A', requestKey: 'once'};
  assert.deepEqual(await server.call('entity_create', {...args, brief: true}), await server.call('entity_create', args));
});

test('brief_entity_get_has_what_is_not_default_and_the_live_fields', async () => {
  const game = await server.play([{name: 'Boss', rotation: 90, components: [{type: 'Health', invincibleTime: 2}]}]);
  const {entity} = await game.call('entity_get', {entity: 'Boss'});
  assert.deepEqual(entity, {id: 1, name: 'Boss', path: '/Boss', rotation: 90, components: [{type: 'Health', invincibleTime: 2, live: {isDead: false}}]});
  assert.equal((await server.resource(`diorama://runs/${game.run}/state`)).entities[0].components[0].max, 3);
});

test('other_brief_replies_are_shorter_say_how_to_get_the_rest_and_keep_what_went_wrong', async () => {
  const scene = server.makeScene([clock, {name: 'Pic', components: [{type: 'Sprite', image: 'none.png'}]}]);
  const walk = server.makeScene([{name: 'Hero', components: [{type: 'Player'}, {type: 'GridMovement'}]}]);
  for (let i = 0; i < 9; i++) await server.play(walk);
  const two = ['a', 'b'].map((name) => ({path: `Assets/${name}.sound.json`, text: {preset: 'hit'}}));
  for (const [tool, args, gone, kept] of [
    ['screenshot', {scene, width: 64}, (reply) => reply.entities, (reply) => reply.warnings[0].message],
    ['screenshot', {scene, width: 64, frames: 2}, (reply) => reply.frames[1].entities, (reply) => reply.frames[1].box],
    ['scene_check', {scene}, (reply) => reply.problems[0].entity, (reply) => reply.problems[0].message],
    ['scene_create', {scene: 'Fight', template: 'Duel', dryRun: true}, (reply) => reply.assets, (reply) => reply.assetCount ?? reply.assets.length],
    ['asset_write', {files: two, dryRun: true}, (reply) => reply.files[0].hash, (reply) => reply.files[1].path],
    ['playtest', {scene, games: 2, maxSeconds: 1, until: [{message: 'Tock'}]}, (reply) => reply.moves, (reply) => reply.warnings[0]],
    ['game_solve', {scene: walk, until: [{entity: 'Hero', field: 'position.x', op: '>=', value: 9}]}, (reply) => reply.acts, (reply) => reply.moves],
    ['project_info', {}, (reply) => reply.runs[5], (reply) => reply.runCount ?? reply.runs.length],
    ['component_list', {}, (reply) => reply.components[0].summary, (reply) => reply.total],
    ['component_describe', {component: 'Timer'}, (reply) => reply.properties, (reply) => reply.example],
  ]) {
    const [brief, full] = [await server.call(tool, args), await server.call(tool, {...args, brief: false})];
    assert.deepEqual([tool, gone(brief), Boolean(gone(full)), typeof brief.more, full.more], [tool, undefined, true, 'string', undefined]);
    assert.deepEqual(kept(brief), kept(full) ?? 'something', tool);
    assert.ok(JSON.stringify(brief).length < JSON.stringify(full).length, tool);
  }
});

test('every_tool_takes_brief_and_checks_it', async () => {
  for (const {name} of (await server.request('tools/list')).result.tools)
    assert.equal((await server.fails(name, {brief: 'very'})).message, `${name}: brief must be true or false, not "very".`);
});

test('brief_belongs_to_the_client_whichever_server_answers', async (t) => {
  const isBrief = async (client, brief) => 'more' in (await client.call('help', {brief}));
  const owner = await startServer({}, t);
  await owner.call('project_info');
  const briefGuest = await startServer({folder: owner.folder, flags: ['--brief']}, t);
  const plainGuest = await startServer({folder: server.folder}, t);
  const found = [isBrief(owner), isBrief(owner, 'true'), isBrief(briefGuest, null), isBrief(briefGuest, false), isBrief(plainGuest)];
  assert.deepEqual(await Promise.all(found), [false, true, true, false, false]);
});

test('tools_lists_only_those_families_and_every_tool_is_in_one', async () => {
  const requests = [{method: 'initialize', params: {protocolVersion: '2025-11-25'}}, {method: 'tools/list'}];
  const input = requests.map((request, id) => `${JSON.stringify({jsonrpc: '2.0', id, ...request})}\n`).join('');
  const serve = (families) => runProgram(['serve', makeProject(), '--tools', families], {input});
  const names = ({tools}) => tools.map(({name}) => name).sort();
  const listed = (families) => names(JSON.parse(serve(families).stdout.split('\n')[1]).result);
  assert.deepEqual(listed('Inspect, help'), ['game_diff', 'game_explain', 'help', 'screenshot']);
  assert.deepEqual(['learn', 'edit', 'assets', 'play', 'inspect', 'test'].flatMap(listed).sort(), names((await server.request('tools/list')).result));
  for (const [families, message] of [['edit,paly', /"paly".*"play"/], ['', /no family/]]) {
    const {status, stderr} = serve(families);
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
});

test('new_writes_a_guide_for_agents_and_keeps_one_that_is_there', () => {
  const guideOf = (folder) => runProgram(['new', folder]).status || fs.readFileSync(path.join(folder, 'AGENTS.md'), 'utf8');
  assert.match(guideOf(makeProject()), /scene_edit.*scene_check.*game_step.*game_solve.*test_save.*finishing/s);
  assert.equal(guideOf(makeProject({'AGENTS.md': 'Mine.'})), 'Mine.');
});
