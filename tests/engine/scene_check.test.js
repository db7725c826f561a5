// scene_check and `diorama check`: each planted mistake is found, and nothing else.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {makeProject, runProgram, shareServer, startServer} from '../support/harness.js';
import {makeWav} from '../project/media_files.js';
import {
  PLAYER, actor, control, copy, delay, hero, ifWarp, load, point, run, say, send, setTick, shape, teleport,
  walk, warp, watch,
} from '../components/steps/fixtures.js';

const thing = (name, ...components) => ({name, components});
const prefab = (entity) => ({format: 1, entity});
const house = (arrive, more = []) => ({onLoad: 'arrive', entities: [hero([5, 5]), point('Mat', [1, 1]), ...more], scripts: {arrive}});

const server = shareServer({
  files: {
    'Prefabs/Imp.prefab.json': prefab(thing('Imp', {type: 'Health', deathMessage: 'ImpDied'})),
    'Prefabs/Faceless.prefab.json': prefab(thing('Faceless', {type: 'Sprite', image: 'face.png'})),
    'Tables/Foes.csv': 'Name,Health.deathMessage,Health\nOgre,OgreDied,9\nGhost,,many\n',
    'Assets/hit.wav': makeWav(),
    'Scripts/shared.json': {format: 1, scripts: {ring: [send('Rang')], elsewhere: [teleport(PLAYER, 'Nowhere')]}},
    'House.scene.json': house([
      {...ifWarp('front'), then: [teleport(PLAYER, 'Mat'), control(true)]},
      {...ifWarp('back'), then: [teleport(PLAYER, 'Mat')]},
    ]),
    'Shed.scene.json': {entities: [hero([5, 5]), point('Mat', [1, 1]), thing('Way Out', {type: 'Geometry', size: [4, 4]}, {type: 'Door', scene: 'House'})]},
    'TheEnd.scene.json': {},
  },
});

const check = async (scene) => (await server.call('scene_check', {scene})).problems;
const brief = ({code, entity, component, property}) => [code, entity?.name, component, property].filter(Boolean).join(' ');

/** The scene has just these problems; with `fixes`, applying the first one's fix leaves none. */
async function finds(file, expected, fixes = false) {
  const scene = server.makeScene(file);
  const problems = await check(scene);
  assert.deepEqual(problems.map(brief), expected, JSON.stringify(problems));
  if (!fixes) return problems;
  await server.call('scene_edit', {scene, ops: problems[0].fix});
  assert.deepEqual(await check(scene), []);
  return problems;
}

const boss = thing('Boss', {type: 'Health', deathMessage: 'Won'});
const trigger = (values) => thing('T', {type: 'Trigger', message: 'Won', ...values});
const turns = thing('Turns', {type: 'TurnOrder', teams: 'Blue, Red'});

test('a_name_that_finds_nothing_is_reported_and_a_slip_is_fixed', async () => {
  const [problem] = await finds([boss, trigger({do: 'Damage', targets: 'Boss, Bos'})], ['entity_not_found T Trigger targets'], true);
  assert.match(problem.message, /^\/T, Trigger\.targets: .*"Bos"/);
  assert.equal(problem.severity, 'error');
  for (const [component, expected] of [
    [{type: 'TurnOrder', teams: 'Blue, Red', computerTeams: 'Redd'}, 'team_not_found X TurnOrder computerTeams'],
    [{type: 'Deck', table: 'Foez'}, 'table_not_found X Deck table'],
    [{type: 'Spawner', prefab: 'Impp'}, 'prefab_not_found X Spawner prefab'],
    [{type: 'Button', action: 'LoadScene', scene: 'Hause'}, 'scene_not_found X Button scene'],
    [{type: 'Trigger', do: 'LoadScene', with: 'Hause'}, 'scene_not_found X Trigger with'],
    [{type: 'ScriptSlots', onInteract: 'rinng'}, 'script_not_found X ScriptSlots onInteract'],
    [{type: 'Health', hurtSound: 'hitt.wav'}, 'asset_not_found X Health hurtSound'],
    [{type: 'Attack', action: 'Firee'}, 'input_not_found X Attack action'],
  ]) {
    await finds([thing('X', component)], [expected], !expected.startsWith('table'));
  }
  await finds({onTick: 'rinng'}, ['script_not_found onTick'], true);
  await finds([thing('X', {type: 'PlayZone', accepts: 'Spel'}), thing('C', {type: 'Card', kind: 'Spell'})], ['kind_not_found X PlayZone accepts'], true);
  await finds([{name: 'X', prefab: 'Gnome'}, trigger()], ['prefab_not_found X prefab', 'message_never_sent T Trigger message']);
});

test('a_taker_whose_team_has_no_turn_is_reported', async () => {
  await finds([turns, thing('A', {type: 'TurnTaker', team: 'Bluee'})], ['team_not_found A TurnTaker team'], true);
  await finds([turns, thing('A', {type: 'Team', name: 'Green'}, {type: 'TurnTaker'})], ['team_not_found A TurnTaker team']);
  await finds([turns, thing('A', {type: 'Team', name: 'red'}, {type: 'TurnTaker'}), thing('B', {type: 'Team', name: 'Green'})], []);
});

test('a_name_is_ambiguous_only_among_equally_near_matches', async () => {
  const camera = thing('Eye', {type: 'Camera', follow: 'Pawn'});
  await finds([camera, {name: 'Pawn'}, {name: 'Pawn'}], ['ambiguous_name Eye Camera follow']);
  await finds([1, 2].map(() => ({children: [camera, {name: 'Pawn'}]})), []);
  await finds([boss, boss, trigger({do: 'Heal', targets: 'Boss'})], []);
});

test('a_name_must_find_the_component_that_it_needs', async () => {
  await finds([thing('D', {type: 'Deck', refillFrom: 'Boss'}), boss], ['missing_component D Deck refillFrom']);
});

test('what_is_inactive_unused_or_yet_to_be_spawned_is_no_mistake', async () => {
  await finds([{...boss, active: false}, trigger({do: 'Heal', targets: 'Boss'})], []);
  await finds([thing('B', {type: 'Button', action: 'EndTurn', scene: 'Nowhere'})], []);
  await finds([thing('Pit', {type: 'Spawner', prefab: 'Imp'}, {type: 'Camera', follow: 'Imp'}, {type: 'Chase'})], []);
});

test('a_message_that_nobody_sends_is_reported', async () => {
  await finds([boss, trigger({message: 'Wonn'})], ['message_never_sent T Trigger message'], true);
  await finds([thing('P', {type: 'Panel', openMessage: 'ImpDied'})], ['message_never_sent P Panel openMessage']);
  await finds([thing('C', {type: 'Counter'})], ['message_never_sent C Counter message']);
  await finds([turns, trigger({message: 'GreenTurn'})], ['message_never_sent T Trigger message']);
});

test('formats_dialogues_prefabs_and_cells_count_as_senders', async () => {
  const listeners = ['redturn', 'BlueDefeated', 'Said', 'Chosen', 'Rang', 'ImpDied', 'OgreDied'].map((message) => trigger({message}));
  const senders = [turns, thing('Pit', {type: 'Spawner', prefab: 'Imp'}), thing('Ogre', {type: 'Health'}, {type: 'TableValues', table: 'Foes'})];
  const counter = thing('Round', {type: 'Counter', track: 'Turns', output: 'Round'});
  await finds({entities: [...senders, ...listeners, counter], scripts: {talk: [say('[send Said] Hi', {choices: ['Yes [send Chosen]']})]}}, []);
});

test('an_action_or_output_must_be_one_that_a_target_has', async () => {
  await finds([boss, trigger({do: 'Damge', targets: 'Boss'})], ['action_not_found T Trigger do'], true);
  await finds([boss, trigger({do: 'Damage'})], ['action_not_found T Trigger do']);
  await finds([boss, {name: 'Rock'}, trigger({do: 'damage', targets: 'Rock, Boss'})], []);
  await finds([boss, trigger({do: 'Damage', targets: 'Boss', with: 'lots'})], ['bad_action_value T Trigger with']);
  await finds([boss, thing('B', {type: 'Bar', track: 'Boss', output: 'Helth'})], ['output_not_found B Bar output'], true);
  await finds([{...boss, children: [thing('B', {type: 'Bar', output: 'Health'})]}], []);
  await finds([turns, thing('L', {type: 'Text', track: 'Turns', output: 'Left:Rad'})], ['team_not_found L Text output'], true);
  await finds([thing('C', {type: 'Card'}, {type: 'CardEffect', do: 'Levitate'})], ['action_not_found C CardEffect do']);
});

test('wires_and_minigames_are_checked_too', async () => {
  await finds([boss, thing('W', {type: 'Timer'}, {type: 'Wire', from: 'Boss', output: 'Health', input: 'Restrt'})], ['action_not_found W Wire input'], true);
  await finds([boss, trigger({do: 'Play Minigame', with: 'House'}), trigger({message: 'Minigame Won'})], []);
  await finds([trigger({message: 'Minigame Won'})], ['message_never_sent T Trigger message']);
});

test('unknown_keys_bad_cells_and_faults_in_prefabs_are_reported', async () => {
  await finds([thing('X', {type: 'Helth'}, {type: 'Timer', secnds: 2})], ['unknown_component X Helth', 'unknown_key X Timer secnds']);
  const [cell] = await finds([thing('Ghost', {type: 'Health'}, {type: 'TableValues', table: 'Foes'})], ['bad_value Ghost TableValues row']);
  assert.match(cell.message, /Foes.*Ghost.*Health/);
  const [inPrefab] = await finds([thing('Pit', {type: 'Spawner', prefab: 'Faceless'})], ['asset_not_found Faceless Sprite image']);
  assert.equal(inPrefab.file, 'Prefabs/Faceless.prefab.json');
});

test('a_fault_in_a_step_names_the_script_and_the_step', async () => {
  for (const [step, expected, fixes] of [
    [teleport(PLAYER, 'Spott'), 'entity_not_found geometry', true],
    [teleport(PLAYER, 'Boss'), 'missing_component geometry'],
    [teleport('%SELF%', 'Spot'), 'entity_not_found entity'],
    [load('Hause'), 'scene_not_found map', true],
    [run('rinng'), 'script_not_found script', true],
    [run('main'), 'script_loop script'],
    [delay(0), 'zero_duration duration'],
    [{action: 'DO', entity: 'Boss', do: 'Heall'}, 'action_not_found do', true],
    [{action: 'DO', entity: 'Boss', do: 'Heal', with: 'lots'}, 'bad_action_value with'],
    [{action: 'SET', entity: 'Boss', field: 'Health.maxx', value: 1}, 'bad_field field'],
    [{action: 'SET', entity: 'Boss', field: 'Health.max', value: 'lots'}, 'bad_field value'],
    [{action: 'CHECK', condition: {entity: 'Boss', field: 'mood', value: 1}}, 'bad_condition condition'],
    [{action: 'CHECK', condition: {message: 'Wonn'}}, 'message_never_sent condition', true],
    [{action: 'FLY'}, 'bad_step'],
  ]) {
    const file = {onLoad: 'main', entities: [hero(), boss, point('Spot', [3, 3])], scripts: {main: [send('Hi'), step]}};
    assert.match((await finds(file, [expected], fixes))[0].message, /script "main", step 2/);
  }
  await finds({onLoad: 'main', scripts: {main: [delay(1), run('main')]}}, []);
  assert.equal((await finds({onLoad: 'elsewhere', entities: [hero()]}, ['entity_not_found geometry']))[0].file, 'Scripts/shared.json');
});

const street = (enter, {entities = [], scripts, ...more} = {}) => ({
  onTick: 'watch',
  entities: [hero(), shape('Doorway', [3.5, 0.5]), point('Far', [9, 0]), ...entities],
  scripts: {watch: [watch('Doorway', 'enter')], enter, ...scripts},
  ...more,
});
const walls = (row, more) => ({position: [2, 0], components: [{type: 'Tilemap', tiles: [row], ...more}]});

test('doorway_blocked_means_that_the_player_fits_nowhere_in_it', async () => {
  await finds(street([load('House')], {entities: [walls('###')]}), ['doorway_blocked Doorway Geometry']);
  await finds(street([load('House')], {entities: [walls('.#.')]}), ['doorway_blocked Doorway Geometry']);
  await finds(street([load('House')], {entities: [walls('#.#')]}), []);
  await finds(street([load('House')], {entities: [walls('###', {solid: false})]}), []);
  await finds([hero(), walls('###'), {...thing('D', {type: 'Geometry'}, {type: 'Door', scene: 'House'}), position: [3.5, 0.5]}], ['doorway_blocked D Geometry']);
});

test('arrives_in_doorway_follows_teleports_doors_and_the_start', async () => {
  const step = [point('Step', [3.4, 0.4])];
  await finds(street([load('House')], {entities: step, onLoad: 'come', scripts: {come: [teleport(PLAYER, 'Step')]}}), ['arrives_in_doorway geometry']);
  await finds(street([teleport(PLAYER, 'Step')], {entities: step}), ['arrives_in_doorway geometry']);
  await finds(street([teleport(PLAYER, 'Step'), walk(PLAYER, 'Far', 500)], {entities: step}), []);
  await finds([hero([5, 5]), thing('D', {type: 'Geometry'}, {type: 'Door', scene: 'Shed', target: 'Mat'})], ['arrives_in_doorway D Door target']);
  await finds([hero(), thing('D', {type: 'Geometry'}, {type: 'Door', scene: 'Shed', target: 'Way Out'})], ['arrives_in_doorway Hero position']);
});

test('a_door_needs_an_area_and_a_target_that_its_scene_has', async () => {
  await finds([thing('D', {type: 'Door', scene: 'House'})], ['missing_component D Door']);
  await finds([thing('D', {type: 'Geometry'}, {type: 'Door'})], ['entity_not_found D Door target']);
  await finds([thing('D', {type: 'Geometry'}, {type: 'Door', scene: 'House', target: 'Matt'})], ['entity_not_found D Door target'], true);
});

test('watcher_on_entity_is_moved_to_the_scene', async () => {
  const guard = [actor('Guard', [0, 5], {onTick: 'watch'})];
  await finds(street([load('House')], {entities: guard, onTick: null}), ['watcher_on_entity Guard ScriptSlots onTick'], true);
  await finds(street([say('Halt!')], {entities: guard, onTick: null}), []);
});

test('warp_state_unhandled_looks_into_the_other_scene', async () => {
  await finds(street([warp('roof'), copy('ring'), load('House')]), ['warp_state_unhandled string']);
  await finds(street([warp('roof'), warp('Front'), load('House')]), []);
  await finds([thing('D', {type: 'Geometry'}, {type: 'Door', scene: 'House', warpState: 'roof'})], ['warp_state_unhandled D Door warpState']);
});

test('step_after_load_is_fixed_by_loading_last', async () => {
  await finds(street([load('House'), warp('front')]), ['step_after_load'], true);
  await finds(street([{...ifWarp('x'), then: [load('House')]}, send('Otherwise')]), []);
});

test('control_left_off_follows_the_warp_state_into_the_other_scene', async () => {
  await finds(street([warp('back'), control(false), load('House')]), ['control_left_off bool_value']);
  await finds(street([warp('front'), control(false), load('House')]), []);
  await finds(street([control(false), load('TheEnd')]), []);
  await finds(street([control(false), teleport(PLAYER, 'Far')]), ['control_left_off bool_value']);
  await finds(street([copy('hold'), delay(9), control(true)], {scripts: {hold: [control(false)]}}), []);
  await finds(street([control(false), setTick(PLAYER, 'free')], {scripts: {free: [control(true), run('null_script')]}}), []);
});

test('tick_walk_loops_spares_patrols_and_walks_that_a_new_map_ends', async () => {
  const scripts = {out: [walk(PLAYER, 'Far', 500)]};
  await finds(street([setTick(PLAYER, 'out')], {scripts}), ['tick_walk_loops Hero'], true);
  await finds(street([setTick(PLAYER, 'out'), delay(100), load('House')], {scripts}), []);
  const patrol = [walk('%SELF%', 'Far', 500), walk('%SELF%', 'Doorway', 500)];
  await finds(street([], {entities: [actor('Guard', [0, 5], {onTick: 'patrol'})], scripts: {patrol}}), []);
});

test('many_problems_come_in_pages', async () => {
  const scene = server.makeScene(Array.from({length: 300}, (_, i) => thing('Eye', {type: 'Camera', follow: `Lost${i}`})));
  const seen = new Set();
  for (let cursor = null; cursor !== undefined; ) {
    const page = await server.call('scene_check', {scene, cursor});
    assert.deepEqual([page.total, page.errors, page.warnings], [300, 300, 0]);
    for (const {message} of page.problems) seen.add(/Lost\d+/.exec(message)[0]);
    cursor = page.nextCursor;
  }
  assert.equal(seen.size, 300);
});

test('a_scene_that_is_not_there_is_an_error', async () => {
  assert.equal((await server.fails('scene_check', {scene: 'Hause'})).code, 'not_found');
});

test('no_template_has_a_problem', async (context) => {
  const fresh = await startServer({}, context);
  const {templates} = await fresh.call('project_info');
  assert.ok(templates.includes('Village'));
  for (const template of templates) await fresh.call('scene_create', {scene: `My ${template}`, template});
  assert.deepEqual((await fresh.call('scene_check')).problems, []);
});

test('the_command_lists_broken_files_too_and_exits_with_1', () => {
  assert.equal(runProgram(['check', makeProject({'A.scene.json': {}})]).status, 0);
  const {status, stdout} = runProgram([
    'check',
    makeProject({
      'project.json': {startScene: 'C'},
      'A.scene.json': '{"entities": [',
      'B.scene.json': {entities: [trigger()]},
      'Scripts/bad.json': {scripts: {mine: [{action: 'FLY'}]}},
    }),
  ]);
  assert.equal(status, 1);
  for (const line of [/project.json.*scene_not_found/, /bad.json.*script "mine", step 1/, /A.scene.json.*broken_file/, /^B: warning: .*Won/m, /^4 problems/m])
    assert.match(stdout, line);
});

test('a_team_whose_turn_is_listened_for_needs_a_taker', async () => {
  server.writeFiles({'Scripts/Foe.lua': 'return {on = {EnemyTurn = function() end}}'});
  const turns = [thing('Turns', {type: 'TurnOrder'}), thing('Hero', {type: 'TurnTaker'})];
  const listeners = [{type: 'Script', file: 'Foe'}, {type: 'Counter', message: 'EnemyTurn'}];
  await finds(turns, []);
  for (const listener of listeners) {
    await finds([...turns, thing('Foe', {type: 'Team', name: 'Enemy'}, listener)], ['team_is_skipped Turns TurnOrder teams']);
    await finds([...turns, thing('Foe', {type: 'TurnTaker', team: 'Enemy'}, listener)], []);
  }
});

test('a_team_that_is_written_as_another_property_takes_it_gets_a_fix', async () => {
  const foe = thing('Foe', {type: 'Team', name: 'Red'}, {type: 'Health'});
  const [only] = await finds([foe, thing('Gate', {type: 'Collider', only: 'Foe, team:Red'})], ['entity_not_found Gate Collider only'], true);
  assert.match(only.message, /For the team, write "Red"/);
  const [target] = await finds([foe, thing('Dog', {type: 'Chase', target: 'Red'})], ['entity_not_found Dog Chase target'], true);
  assert.match(target.message, /For the team, write "team:Red"/);
});
