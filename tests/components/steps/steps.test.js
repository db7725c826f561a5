// Step scripts: slots, each step, and what goes wrong.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';
import {
  PLAYER, actor, add, choose, control, copy, delay, hero, is, load, point, press, run, say, send, setTick,
  shape, teleport, walk, warp, watch,
} from './fixtures.js';

const server = shareServer({files: {'Scripts/common.json': {format: 1, scripts: {shared: [send('File')], hidden: [send('File')]}}}});

/** A game at 10 frames a second whose scene runs `steps` on loading. */
const loading = (steps, entities = [], scripts = {}) => server.play({onLoad: 'main', entities, scripts: {main: steps, ...scripts}}, {fps: 10});
const ticking = (steps, entities = [], scripts = {}) => server.play({onTick: 'main', entities, scripts: {main: steps, ...scripts}}, {fps: 10});
const sent = async (game) => (await game.events({type: 'message'})).map(({frame, name}) => `${frame} ${name}`);
const warnings = async (game) => (await game.events({type: 'warning'})).map((event) => JSON.stringify(event).replaceAll('\\', ''));
const either = (check) => ({...check, then: [send('Yes')], else: [send('No')]});

test('slots_run_scene_first_then_in_tree_order', async () => {
  const scripts = Object.fromEntries(['L', 'T', 'A', 'B', 'C', 'a'].map((name) => [name, [send(name === 'a' ? 'Aload' : name)]]));
  const entities = [{...actor('A', [0, 0], {onTick: 'A', on_load: 'a'}), children: [actor('B', [0, 0], {onTick: 'B'})]}, actor('C', [0, 0], {onTick: 'C'})];
  const game = await server.play({on_load: 'L', on_tick: 'T', entities, scripts});
  await game.step(1);
  await game.call('entity_update', {entity: 'C', index: 0});
  await game.step(1);
  assert.deepEqual(await sent(game), ['0 L', '0 Aload', '1 T', '1 A', '1 B', '1 C', '2 T', '2 C', '2 A', '2 B']);
});

test('a_wait_holds_only_its_slot_and_tick_restarts_in_the_next_frame', async () => {
  const game = await ticking([send('Begin'), delay('0.25s'), send('End')], [actor('A', [0, 0], {onTick: 'count'})], {count: [add('n')]});
  await game.step(5);
  assert.deepEqual(await sent(game), ['1 Begin', '4 End', '5 Begin']);
  assert.equal(await game.read('variables.n'), 5);
});

test('durations_are_milliseconds_or_have_a_unit', async () => {
  const game = await loading([300, '300', '300ms', '0.3s', '0.3 S'].flatMap((duration) => [delay(duration), send('Up')]));
  await game.step(15);
  assert.deepEqual(await sent(game), ['3 Up', '6 Up', '9 Up', '12 Up', '15 Up']);
});

test('a_jump_does_not_return_and_a_copy_does', async () => {
  const game = await ticking([copy('inner'), send('After'), run('other'), send('Never')], [], {inner: [delay(100), send('Inner')], other: [send('Other')]});
  await game.step(4);
  assert.deepEqual(await sent(game), ['2 Inner', '2 After', '2 Other', '4 Inner', '4 After', '4 Other']);
});

test('scripts_come_from_the_scene_before_the_scripts_folder', async () => {
  assert.deepEqual(await sent(await loading([copy('shared'), copy('hidden')], [], {hidden: [send('Scene')]})), ['0 File', '0 Scene']);
});

test('null_script_empties_the_slot', async () => {
  const game = await ticking([add('n'), run('null_script')]);
  await game.step(5);
  assert.equal(await game.read('variables.n'), 1);
});

test('setting_a_slot_to_another_script_drops_its_work_and_to_the_same_does_not', async () => {
  const scripts = {slow: [delay(300), send('Slow')], other: [send('Other'), run('null_script')]};
  const main = [setTick('A', 'slow'), delay(200), setTick('A', 'slow'), delay(400), setTick('A', 'other')];
  const game = await loading(main, [{name: 'A'}], scripts);
  await game.step(12);
  assert.deepEqual(await sent(game), ['4 Slow', '6 Other']);
});

test('a_slot_set_earlier_in_the_frame_runs_in_that_frame', async () => {
  const main = [delay(100), setTick('A', 'once'), {action: 'SET_MAP_TICK_SCRIPT', script: 'once'}];
  const game = await loading(main, [{name: 'A'}], {once: [send('Ran'), run('null_script')]});
  await game.step(3);
  assert.deepEqual(await sent(game), ['1 Ran', '1 Ran']);
});

test('checks_branch_on_expected_bool_and_go_on_after_then_or_else', async () => {
  const flag = {action: 'CHECK_SAVE_FLAG', save_flag: 'Met'};
  const game = await loading([
    either(flag),
    either({...flag, expected_bool: false}),
    {action: 'SET_SAVE_FLAG', save_flag: 'met', bool_value: true},
    {...flag, then: [either({action: 'CHECK_WARP_STATE', string: 'x'}), warp('x'), either({action: 'CHECK_WARP_STATE', string: 'x'})]},
    {action: 'SET_SAVE_FLAG', save_flag: 'Met', bool_value: false},
    {...flag, expected_bool: false, success_script: 'shared'},
    send('Never'),
  ]);
  assert.deepEqual(await sent(game), ['0 No', '0 Yes', '0 No', '0 Yes', '0 File']);
});

test('variables_do_arithmetic_and_compare', async () => {
  const mutate = (variable, operation, value) => ({action: 'MUTATE_VARIABLE', variable, operation, value});
  const cases = {SET: 2, ADD: 9, SUB: 5, MUL: 14, DIV: 3, MOD: 1};
  const check = (comparison, value) => either({action: 'CHECK_VARIABLE', variable: 'ADD', comparison, value});
  const game = await loading([
    ...Object.keys(cases).flatMap((name) => [mutate(name, 'SET', 7), mutate(name, name, 2)]),
    check('==', '9'), check('<', 9), check('>=', 9), check('!=', 9),
    either({action: 'CHECK_VARIABLE', variable: 'unset', value: 0}),
    mutate('ADD', 'DIV', 0),
  ]);
  for (const [name, value] of Object.entries(cases)) assert.equal(await game.read(`variables.${name}`), value, name);
  assert.deepEqual(await sent(game), ['0 Yes', '0 No', '0 Yes', '0 No', '0 Yes']);
  assert.match((await warnings(game)).join(), /step 18 \(MUTATE_VARIABLE\).*divides by 0/);

  const dice = await ticking([mutate('die', 'RNG', 3)]);
  const rolls = new Set();
  for (let i = 0; i < 30; i++) rolls.add((await dice.step({frames: 1, watch: [{field: 'variables.die'}]})).values[0]);
  assert.deepEqual([...rolls].sort(), [0, 1, 2]);
});

const pose = async (game) => [await game.read('A', 'worldPosition'), await game.read('A', 'facing')];
const corner = shape('Path', [1, 1], {shape: 'Polyline', points: [[0, 0], [3, 0], [3, -1]]});

test('walks_ignore_walls_turn_the_walker_and_end_in_world_coordinates', async () => {
  const entities = [{position: [10, 0], children: [{name: 'A', components: [{type: 'Collider'}]}]}, point('Goal', [6, 0]), {position: [8, 0], components: [{type: 'Collider'}]}];
  const game = await loading([walk('A', 'Goal', 400)], entities);
  await game.step(1);
  assert.deepEqual([...(await pose(game)), await game.read('idle')], [[9, 0], 'west', false]);
  await game.step(3);
  assert.deepEqual([...(await pose(game)), await game.read('idle')], [[6, 0], 'west', true]);
});

test('walking_along_keeps_an_even_pace_round_corners', async () => {
  const game = await loading([{action: 'WALK_ENTITY_ALONG_GEOMETRY', entity: 'A', geometry: 'Path', duration: 800}, send('There')], [{name: 'A'}, corner]);
  await game.step(4);
  assert.deepEqual(await pose(game), [[3, 1], 'east']);
  await game.step(3);
  assert.deepEqual(await pose(game), [[4, 0.5], 'north']);
  await game.step(1);
  assert.deepEqual(await sent(game), ['8 There']);
});

test('a_loop_takes_its_duration_each_lap_and_leaves_the_game_idle', async () => {
  const loop = {action: 'LOOP_ENTITY_ALONG_GEOMETRY', entity: 'A', geometry: 'Square', duration: 800};
  const game = await loading([loop, send('Never')], [{name: 'A'}, shape('Square', [0, 0], {size: [2, 2]})]);
  await game.step(83);
  assert.deepEqual([...(await pose(game)), await game.read('idle'), await sent(game)], [[1, 0], 'south', true, []]);
});

test('a_patrol_on_tick_stops_counting_against_idle_after_its_first_round', async () => {
  const game = await ticking([walk('A', 'Left', 200), walk('A', 'Right', 200)], [{name: 'A'}, point('Left', [-1, 0]), point('Right', [1, 0])]);
  const idle = [];
  for (let i = 0; i < 8; i++) idle.push((await game.step({frames: 1, watch: [{field: 'idle'}]})).values[0]);
  assert.deepEqual(idle, [false, false, false, false, true, true, true, true]);
});

test('a_pause_with_control_off_is_not_idle', async () => {
  const game = await loading([control(false), delay(300), control(true), delay(900)]);
  assert.equal((await game.step({until: [is('idle', true)]})).frame, 3);
});

test('a_walker_that_is_destroyed_ends_the_walk', async () => {
  const game = await loading([walk('A', 'Goal', 900), send('Next')], [{name: 'A'}, point('Goal', [9, 0])]);
  await game.step({frames: 4, acts: [{type: 'do', entity: 'A', action: 'Destroy', at: 1}]});
  assert.deepEqual(await sent(game), ['3 Next']);
});

test('entities_turn_hide_and_show', async () => {
  const step = (action, more) => [{action, entity: 'A', ...more}, delay(100)];
  const game = await loading(
    [...step('SET_ENTITY_DIRECTION', {direction: 'West'}), ...step('SET_ENTITY_DIRECTION_TARGET_ENTITY', {target_entity: 'B'}), ...step('HIDE_ENTITY'), ...step('SHOW_ENTITY')],
    [{name: 'A'}, {name: 'B', position: [1, -5]}],
  );
  for (const [field, value] of [['facing', 'west'], ['facing', 'north'], ['visible', false], ['visible', true]]) {
    assert.equal(await game.read('A', field), value);
    await game.step(1);
  }
});

test('names_in_a_shared_script_mean_what_is_nearest_to_each_slot', async () => {
  const yard = (name, x) => ({position: [x, 0], children: [actor(name, [0, 0], {onLoad: 'go'}), point('Post', [1, 1])]});
  const game = await server.play({entities: [yard('A', 0), yard('B', 10)], scripts: {go: [teleport('%SELF%', 'Post')]}});
  assert.deepEqual([await game.read('A', 'worldPosition'), await game.read('B', 'worldPosition')], [[1, 1], [11, 1]]);
});

test('a_geometry_is_preferred_to_a_namesake_without_one', async () => {
  const game = await loading([teleport('A', 'Door')], [{name: 'A'}, {name: 'Door'}, point('Door', [2, 3])]);
  assert.deepEqual(await game.read('A', 'position'), [2, 3]);
});

test('a_button_press_counts_in_one_frame_even_with_control_off', async () => {
  const game = await ticking([control(false), {action: 'CHECK_FOR_BUTTON_PRESS', button_id: 'fire', then: [send('Bang')]}]);
  await game.step({frames: 6, acts: [press('Fire', {at: 1, frames: 3})]});
  assert.deepEqual(await sent(game), ['2 Bang']);
});

test('send_do_and_set_reach_components_and_the_game', async () => {
  const main = [
    {action: 'SEND', message: 'Score', data: 4},
    {action: 'SET', entity: 'Boss', field: 'Health.current', value: 9},
    {action: 'DO', entity: 'Boss', do: 'damage', with: 2},
    {action: 'SET', entity: 'Spare', field: 'active', value: true},
    {action: 'SET', field: 'variables.mood', value: 'grim'},
  ];
  const game = await loading(main, [{name: 'Boss', components: [{type: 'Health', max: 10}, {type: 'Counter'}]}, {name: 'Spare', active: false}]);
  const readings = [{entity: 'Boss', field: 'Counter.value'}, {entity: 'Boss', field: 'Health.current'}, {entity: 'Spare', field: 'active'}, {field: 'variables.mood'}];
  assert.deepEqual((await game.call('game_read', {readings})).values, [4, 7, true, 'grim']);
});

test('check_takes_readings_messages_changes_and_absence', async () => {
  const check = (condition, name) => ({action: 'CHECK', condition, then: [send(name)]});
  const main = [
    check({entity: 'Boss', field: 'Health.current', op: 'changed'}, 'Changed'),
    check({message: 'ping'}, 'Pong'),
    check({field: 'frame', op: '==', value: 3}, 'Third'),
    check({entity: 'Imp', field: 'exists', value: false}, 'Gone'),
  ];
  const game = await ticking(main, [{name: 'Boss', components: [{type: 'Health'}]}, {name: 'Imp'}]);
  const acts = [{type: 'do', entity: 'Boss', action: 'Damage', at: 1}, {type: 'send', message: 'Ping', at: 3}, {type: 'do', entity: 'Imp', action: 'Destroy', at: 4}];
  await game.step({frames: 6, acts});
  assert.deepEqual(await sent(game), ['2 Changed', '3 Third', '4 Ping', '4 Pong', '6 Gone']);
  assert.deepEqual(await warnings(game), []);
});

test('loading_a_map_ends_the_script_clears_the_fade_and_keeps_what_is_remembered', async () => {
  const next = server.makeScene({onLoad: 'hello', scripts: {hello: [send('Loaded')]}});
  const fade = {action: 'SCREEN_FADE_OUT', duration: 200};
  const game = await loading([add('n'), warp('w'), control(false), say('[set Seen]'), fade, load(next), send('Never')]);
  await game.step({frames: 3, acts: [press('Interact')]});
  const readings = ['scene', 'fade', 'variables.n', 'warpState', 'playerControl', 'flags.Seen'].map((field) => ({field}));
  assert.deepEqual((await game.call('game_read', {readings})).values, [next, 0, 1, 'w', false, true]);
  assert.deepEqual(await sent(game), ['3 Loaded']);
});

const talk = (position, more = {}) =>
  server.play({entities: [{...hero(), facing: 'east'}, {...actor('Ann', position, {onInteract: 'talk'}), ...more}], scripts: {talk: [say('One'), say('Two')]}});

test('interact_needs_a_shown_entity_next_to_the_player_and_ahead', async () => {
  for (const [position, more, talks] of [[[1, 0], {}, true], [[-1, 0], {}, false], [[0, 1], {}, false], [[3, 0], {}, false], [[1, 0], {visible: false}, false]]) {
    const game = await talk(position, more);
    await game.act(press('Interact'));
    assert.equal((await game.read('dialog')) !== null, talks, `${position}`);
  }
});

test('each_press_of_interact_does_one_thing_and_the_player_stands_still', async () => {
  const game = await talk([1, 0]);
  const lines = [];
  for (let i = 0; i < 3; i++) {
    await game.step({frames: 4, acts: [press('Interact', {frames: 3}), ...(i < 2 ? [press('Left', {at: 1})] : [])]});
    lines.push((await game.read('dialog'))?.text);
  }
  assert.deepEqual([lines, await game.read('Hero', 'position')], [['One', 'Two', undefined], [0, 0]]);
});

test('the_interact_script_can_be_replaced', async () => {
  const game = await loading([{action: 'SET_ENTITY_INTERACT_SCRIPT', entity: 'Sign', script: 'shared'}], [hero(), {name: 'Sign', position: [0, 1]}]);
  await game.step({frames: 3, acts: [press('Interact', {at: 1})]});
  assert.deepEqual(await sent(game), ['2 File']);
});

const question = () =>
  loading([
    say('[send Asked] Tea [set Offered] or [brackets]? [clear Old]', {speaker: 'Ann', choices: [{text: 'Tea', then: [send('Tea')]}, {text: 'No [send Rude]'}]}),
    send('After'),
  ]);

test('a_dialogue_hides_its_tags_waits_idle_and_lists_its_choices', async () => {
  const game = await question();
  await game.step(5);
  assert.deepEqual(await game.read('dialog'), {speaker: 'Ann', text: 'Tea or [brackets]?', choices: ['Tea', 'No']});
  assert.deepEqual([await game.read('flags.Offered'), await game.read('idle'), await sent(game)], [true, true, ['0 Asked']]);
  assert.deepEqual((await game.call('game_moves')).moves, [choose('Tea'), choose('No')]);
  assert.equal((await game.step({frames: 2, until: [{field: 'dialog', op: 'contains', value: 'Tea or'}]})).stopped, 'until');
});

test('a_choice_is_made_by_text_by_number_or_by_keys', async () => {
  for (const [acts, first] of [[[choose('tea')], 'Tea'], [[choose(2)], 'Rude'], [[choose('1')], 'Tea'], [[press('Interact')], 'Tea'], [[press('Down'), press('Interact')], 'Rude']]) {
    const game = await question();
    await game.act(...acts);
    assert.deepEqual([await sent(game), await game.read('dialog')], [['0 Asked', `1 ${first}`, '1 After'], null]);
  }
});

test('a_choice_that_is_not_offered_is_refused', async () => {
  const game = await question();
  const {acts} = await game.act(choose('Coffee'), choose(3), choose(1), choose(2));
  assert.deepEqual(acts.map(({taken}) => taken), [false, false, true, false]);
  assert.match(acts[0].reason, /1 "Tea", 2 "No"/);
  assert.match((await game.act(choose(1))).acts[0].reason, /No dialogue/);
});

test('dialogues_take_turns_and_close_with_their_speaker', async () => {
  const game = await server.play({entities: [actor('A', [0, 0], {onLoad: 'a'}), actor('B', [0, 0], {onLoad: 'b'})], scripts: {a: [say('A')], b: [say('B')]}});
  assert.equal((await game.read('dialog')).text, 'A');
  await game.step({frames: 2, acts: [{type: 'do', entity: 'A', action: 'Destroy'}]});
  assert.equal((await game.read('dialog')).text, 'B');
});

test('a_script_edited_in_a_run_is_used_from_its_next_start', async () => {
  const game = await ticking([delay(200), send('Old')]);
  await game.step(1);
  await game.call('scene_edit', {ops: [{op: 'script_set', name: 'main', steps: [send('New')]}]});
  await game.step(3);
  assert.deepEqual(await sent(game), ['3 Old', '4 New']);
});

test('a_loop_that_never_waits_is_stopped_after_10000_steps', async () => {
  const game = await ticking([add('n'), run('other')], [], {other: [add('n'), run('main')]});
  await game.step(5);
  const [warning, ...more] = await warnings(game);
  assert.match(warning, /script_loop.*step 1 \(MUTATE_VARIABLE\).*"main", "other"/);
  assert.deepEqual([more, await game.read('variables.n')], [[], 5000]);
});

test('each_fault_warns_once_naming_script_and_step', async () => {
  for (const [step, expected] of [
    [delay(0), /zero_duration/],
    [walk(PLAYER, 'Spot', 0), /zero_duration/],
    [{action: 'LOOP_ENTITY_ALONG_GEOMETRY', entity: PLAYER, geometry: 'Spot', duration: '0s'}, /zero_duration/],
    [{action: 'SCREEN_FADE_IN', duration: 0}, /zero_duration/],
    [load('Atlantis'), /scene_not_found.*Atlantis/],
    [watch('Spit', 'shared'), /geometry_not_found.*Spit.*Spot/],
    [teleport(PLAYER, 'Hero'), /geometry_not_found.*has no Geometry/],
    [teleport('%SELF%', 'Spot'), /entity_not_found.*%SELF%/],
    [run('shard'), /script_not_found.*shard.*shared/],
    [setTick(PLAYER, 'shard'), /script_not_found/],
    [copy('main'), /script_loop/],
    [{action: 'DO', entity: PLAYER, do: 'Fly'}, /bad_action.*Fly/],
    [{action: 'SET', entity: PLAYER, field: 'Player.speed', value: 'fast'}, /bad_field/],
    [{action: 'CHECK', condition: is('weather', 1), else: [send('No')]}, /bad_condition.*weather/],
    [{action: 'CHECK_FOR_BUTTON_PRESS', button_id: 'Kick', else: [send('No')]}, /input_not_found.*Kick/],
    [{action: 'WALK_ENTITY_TO_GEOMETRY', geometry: 'Spot'}, /bad_step.*duration/],
  ]) {
    const game = await ticking([warp('x'), step], [hero(), point('Spot', [1, 1])]);
    await game.step(5);
    const [warning, ...more] = await warnings(game);
    assert.match(warning, expected);
    assert.ok(warning.includes(`script "main", step 2 (${step.action})`), warning);
    assert.deepEqual([more, await sent(game)], [[], []]);
  }
});

test('a_slot_whose_script_is_missing_warns_once', async () => {
  const game = await server.play([actor('Ann', [0, 0], {onTick: 'ghost'})]);
  await game.step(5);
  assert.match((await warnings(game)).join('\n'), /^.*Ann's onTick.*ghost.*$/);
});

test('maps_that_load_each_other_without_waiting_are_stopped', async () => {
  const bounce = (map) => ({onLoad: 'bounce', scripts: {bounce: [load(map)]}});
  server.writeFiles({'Ping.scene.json': bounce('Pong'), 'Pong.scene.json': bounce('Ping')});
  const game = await server.play('Ping');
  await game.step(20);
  assert.match((await warnings(game)).join('\n'), /^.*script_loop.*"bounce", step 1 \(LOAD_MAP\).*$/);
});

test('a_bad_step_is_refused_when_written', async () => {
  const scene = server.makeScene();
  for (const [step, expected, choice] of [
    [{action: 'LOAD_MAPP', map: 'x'}, /step 1: there is no step "LOAD_MAPP"/, 'LOAD_MAP'],
    [{action: 'LOAD_MAP', mpa: 'x'}, /step 1 \(LOAD_MAP\): it has no key "mpa"/, 'map'],
    [{action: 'LOAD_MAP'}, /needs `map`/],
    [delay(-1), /`duration`/],
    [delay('soon'), /`duration`/],
    [7, /a step is an object/],
    [{action: 'CHECK_WARP_STATE', else: [send('a'), say('b', {choices: ['c', {text: 'd', then: [delay()]}]})]}, /step 1 > else > 2 > choice 2 > 1 \(NON_BLOCKING_DELAY\)/],
    [{action: 'CHECK_WARP_STATE', success_script: 'a', then: [send('a')]}, /not both/],
    [{action: 'CHECK', condition: {field: 'frame', op: 'near'}}, /`condition`/],
  ]) {
    const error = await server.fails('scene_edit', {scene, ops: [{op: 'script_set', name: 'mine', steps: [step]}]});
    assert.match(error.message, /script "mine"/);
    assert.match(error.message, expected);
    assert.deepEqual([error.code, choice && error.choices[0]], ['invalid_argument', choice]);
  }
});

test('explain_names_the_script_and_step_behind_a_change', async () => {
  const game = await server.play({entities: [hero(), actor('Ann', [0, 1], {onInteract: 'gift'})], scripts: {gift: [delay(50), add('coins'), send('Done')]}});
  await game.step({frames: 9, acts: [press('Interact')]});
  const causes = JSON.stringify((await game.call('game_explain', {field: 'variables.coins'})).causes).replaceAll('\\', '');
  assert.match(causes, /script "gift", step 2 \(MUTATE_VARIABLE\).*Ann.*Interact/);
});

test('help_lists_every_step', async () => {
  const {text} = await server.call('help', {topic: 'steps'});
  for (const word of ['CHECK_IF_ENTITY_IS_IN_GEOMETRY', 'SHOW_DIALOG', 'target_entity', 'success_script']) assert.ok(text.includes(word), word);
});

test('renames_reach_into_steps_conditions_and_tags', async () => {
  const steps = (entity, message) => [
    {action: 'CHECK', condition: {entity, field: 'visible'}, then: [teleport(PLAYER, entity), send(message)]},
    say(`Go [send ${message}] on`, {choices: [`[send ${message}] Yes`]}),
  ];
  const scene = server.makeScene({entities: [hero(), point('Mat', [1, 1])], scripts: {main: steps('Mat', 'Ding')}});
  await server.call('scene_edit', {scene, ops: [{op: 'entity_update', entity: 'Mat', name: 'Rug'}, {op: 'rename', what: 'message', from: 'Ding', to: 'Dong'}]});
  await server.call('scene_save', {scene});
  assert.deepEqual(JSON.parse(server.readFile(`${scene}.scene.json`)).scripts.main, steps('Rug', 'Dong'));
});

test('a_rename_leaves_the_target_of_a_door_to_another_scene', async () => {
  const scene = server.makeScene([point('Mat', [1, 1]), {name: 'D', components: [{type: 'Door', scene: server.makeScene([{name: 'Mat'}]), target: 'Mat'}]}]);
  await server.call('entity_update', {scene, entity: 'Mat', name: 'Rug'});
  assert.equal((await server.call('entity_get', {scene, entity: 'D'})).entity.components[0].target, 'Mat');
});

test('a_file_of_scripts_is_checked_when_written', async () => {
  const text = JSON.stringify({format: 1, scripts: {mine: [{action: 'FLY'}]}});
  assert.match((await server.fails('asset_write', {path: 'Scripts/bad.json', text})).message, /script "mine", step 1/);
});

test('a_script_plays_a_sound', async () => {
  const game = await loading([{action: 'PLAY_SOUND', sound: 'bell.wav'}]);
  assert.deepEqual((await game.events({type: 'sound'})).map(({name}) => name), ['bell.wav']);
});

test('a_walk_round_a_corner_does_not_cut_it_at_a_low_frame_rate', async () => {
  const along = {action: 'WALK_ENTITY_ALONG_GEOMETRY', entity: 'A', geometry: 'Path', duration: 100};
  const inside = (geometry) => ({action: 'CHECK_IF_ENTITY_IS_IN_GEOMETRY', entity: 'A', geometry, then: [send(geometry)]});
  const entities = [actor('A', [1, 1], {onLoad: 'go'}), corner, shape('Bend', [4, 1], {size: [0.1, 0.1]}), shape('Chord', [2.5, 0.5], {size: [0.1, 0.1]})];
  const game = await ticking([inside('Bend'), inside('Chord')], entities, {go: [along]});
  await game.step(4);
  assert.deepEqual(await sent(game), ['2 Bend']);
});

test('a_name_that_a_new_script_leaves_dangling_is_a_warning_with_its_step', async () => {
  const ops = [{op: 'script_set', name: 'go', steps: [warp('x'), load('Atlantis')]}];
  const {warnings: [warning]} = await server.call('scene_edit', {scene: server.makeScene(), ops});
  assert.match(warning, /script "go", step 2 \(LOAD_MAP\).*Atlantis/);
});

test('explain_follows_a_jump_back_to_the_check_that_made_it', async () => {
  const game = await ticking([watch('Mat', 'enter')], [hero(), shape('Mat', [1, 0])], {enter: [warp('in'), run('null_script')]});
  await game.step({frames: 5, acts: [press('Right', {frames: 2})]});
  const {causes} = await game.call('game_explain', {field: 'warpState'});
  assert.match(causes.map(({text}) => text).join(), /"main", step 1 \(CHECK_IF_ENTITY_IS_IN_GEOMETRY\).*"enter", step 1/);
});

test('the_action_interact_starts_on_interact_with_no_player_unless_it_is_running', async () => {
  const game = await server.play({entities: [actor('Ann', [0, 0], {onInteract: 'talk'})], scripts: {talk: [add('talks'), say('Hello.')]}});
  const interact = {type: 'do', entity: 'Ann', action: 'Interact'};
  for (const talks of [1, 2]) {
    await game.act(interact);
    await game.act(interact);
    assert.deepEqual([(await game.read('dialog')).text, await game.read('variables.talks')], ['Hello.', talks]);
    await game.step({frames: 3, acts: [press('Interact')]});
    assert.equal(await game.read('dialog'), null);
  }
});
