// Health, Timer, Switch, and the components that are seen: Text, Counter, Bar, Button and Panel.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';

const server = shareServer();

const playOne = (...components) => server.play([{name: 'It', components}]);
const on = (action, value, more) => ({type: 'do', entity: 'It', action, with: value, ...more});
const click = (entity) => ({type: 'click', entity});
const set = (game, component, values) => game.call('component_set', {entity: 'It', component, values});
const sent = async (game) => (await game.events({type: 'message'})).map((e) => [e.frame, e.name]);

test('health_follows_max_until_it_is_set_apart', async () => {
  const scene = server.makeScene([{name: 'It', components: [{type: 'Health'}]}]);
  const currentAfter = async (values) => (await server.call('component_set', {scene, entity: 'It', component: 'Health', values})).component.current;
  assert.equal(await currentAfter({max: 10}), 10);
  assert.equal(await currentAfter({current: 4}), 4);
  assert.equal(await currentAfter({max: 20}), 4);
  assert.equal(await currentAfter({current: null}), 20);
});

test('health_is_invincible_for_exactly_its_time_after_a_hit', async () => {
  const game = await playOne({type: 'Health', max: 10, hurtSound: 'Sounds/hit.wav'});
  await game.step({acts: [on('Damage', 2), on('Damage', 3, {at: 29}), on('Damage', 4, {at: 30})]});
  assert.equal(await game.read('It', 'Health'), 4);
  assert.deepEqual((await game.events({type: 'sound'})).map((e) => e.frame), [1, 31]);
});

test('healing_stops_at_max_and_does_not_raise_the_dead', async () => {
  const game = await playOne({type: 'Health', max: 5, current: 1, destroyOnDeath: false, deathMessage: 'Died'});
  await game.act(on('Heal'));
  assert.equal(await game.read('It', 'current'), 2);
  await game.act(on('Heal', 99));
  assert.equal(await game.read('It', 'current'), 5);
  await game.act(on('Damage'), on('Kill'), on('Kill'), on('Heal'));
  assert.deepEqual([await game.read('It', 'current'), await game.read('It', 'isDead')], [0, true]);
  assert.deepEqual(await sent(game), [[3, 'Died']]);
});

test('death_destroys_at_the_end_of_the_frame_after_its_message_was_heard', async () => {
  const game = await playOne({type: 'Health', deathMessage: 'Died'}, {type: 'Trigger', message: 'Died', from: 'It', do: 'SetFlag', with: 'Mourned'});
  await game.act(on('Damage', 7));
  assert.deepEqual([await game.read('flags.Mourned'), await game.read('It', 'exists')], [true, false]);
});

test('negative_damage_is_refused_before_any_frame_runs', async () => {
  const game = await playOne({type: 'Health'});
  assert.equal((await game.fails('game_act', {acts: [on('Damage', -1)]})).code, 'invalid_argument');
  assert.equal(await game.read('frame'), 0);
});

test('wait_lasts_the_ceiling_of_its_frames_and_rounding_adds_none', async () => {
  for (const [seconds, fps, frames] of [[0.1, 60, 6], [0.07, 100, 7], [1.1, 50, 55], [0.5, 11, 6], [0.001, 5, 1]]) {
    const game = await server.play([{components: [{type: 'Timer', seconds, message: 'Beat'}]}], {fps});
    await game.step(frames * 3);
    const beats = await game.events({name: 'Beat'});
    assert.deepEqual(beats.map((e) => [e.frame, e.data]), [1, 2, 3].map((beat) => [frames * beat, beat]));
  }
});

test('timer_stops_starts_and_restarts', async () => {
  const game = await playOne({type: 'Timer', repeat: false, running: false, message: 'Beat'});
  await game.step({frames: 400, acts: [on('Start', null, {at: 10}), on('Stop', null, {at: 40}), on('Start', null, {at: 100}), on('Restart', null, {at: 200}), on('Restart', null, {at: 230})]});
  assert.deepEqual(await sent(game), [[130, 'Beat'], [290, 'Beat']]);
});

const lever = {type: 'Switch', onMessage: 'On', offMessage: 'Off'};

test('switch_says_only_what_changes', async () => {
  const game = await playOne(lever);
  await game.step({acts: [on('Off'), on('On', null, {at: 1}), on('On', null, {at: 2}), on('Toggle', null, {at: 3}), {...click('It'), at: 4}]});
  await set(game, 'Switch', {isOn: false});
  assert.deepEqual(await sent(game), [[2, 'On'], [4, 'Off'], [5, 'On'], [5, 'Off']]);
});

test('switch_turns_itself_off_after_its_time_and_a_button_springs_back', async () => {
  for (const [values, frame] of [[{onTime: 1}, 60], [{mode: 'Button'}, 15]]) {
    const game = await playOne({...lever, ...values});
    await game.step({frames: 90, acts: [click('It')]});
    assert.deepEqual(await sent(game), [[1, 'On'], [frame, 'Off']]);
  }
});

test('switch_comes_on_only_with_its_flag', async () => {
  const scene = [{name: 'It', components: [{...lever, needsFlag: 'Key'}]}];
  const without = await server.play(scene);
  assert.match((await without.act(click('It'), on('On'))).acts[0].reason, /Key/);
  assert.equal(await without.read('It', 'On'), false);
  const keyed = await server.play(scene, {flags: ['Key']});
  await keyed.act(click('It'));
  assert.equal(await keyed.read('It', 'On'), true);
});

test('text_shows_its_value_or_an_output_and_what_that_is_out_of', async () => {
  const label = (name, values) => ({name, components: [{type: 'Text', ...values}]});
  const game = await server.play([
    {name: 'It', components: [{type: 'Health', max: 1200, current: 2.5}], children: [label('Above', {value: '{0}/{1:#,0}', output: 'health'})]},
    {name: 'Turns', components: [{type: 'TurnOrder'}]},
    label('Plain', {value: 'Hi {0}'}),
    label('Name', {track: 'Turns', output: 'TurnOrder.Turn'}),
  ]);
  const shown = await Promise.all(['Above', 'Plain', 'Name'].map((name) => game.read(name, 'shown')));
  assert.deepEqual(shown, ['2.5/1,200', 'Hi {0}', 'Player']);
});

test('counter_adds_a_messages_number_or_1_and_reports_its_goal_once', async () => {
  const game = await playOne({type: 'Counter', goal: 5, goalMessage: 'Won'}, {type: 'Text'});
  const score = (data) => ({type: 'send', message: 'Score', data});
  await game.act(score(), score(3));
  assert.deepEqual([await game.read('It', 'shown'), await game.read('It', 'Reached')], ['Score: 4', false]);
  await game.act(on('Add'), on('Add', 10));
  await game.act(on('Reset'));
  assert.equal(await game.read('It', 'Count'), 0);
  await game.act(score(5));
  assert.deepEqual((await game.events({name: 'Won'})).map((e) => e.frame), [2, 4]);
});

test('counter_and_bar_follow_an_output_in_the_frame_that_it_changes', async () => {
  const tracking = {track: 'It', output: 'Health'};
  const game = await server.play([
    {name: 'Hud', components: [{type: 'Counter', ...tracking}, {type: 'Bar', ...tracking}]},
    {name: 'It', components: [{type: 'Health', max: 8}]},
  ]);
  const shown = async () => [await game.read('Hud', 'Counter.value'), await game.read('Hud', 'fraction')];
  assert.deepEqual(await shown(), [8, 1]);
  await game.act(on('Damage', 6));
  assert.deepEqual(await shown(), [2, 0.25]);
  await game.act(on('Kill'));
  assert.deepEqual(await shown(), [0, 0]);
});

test('true_reads_as_1', async () => {
  const game = await playOne({type: 'Switch', isOn: true}, {type: 'Counter', output: 'On'});
  assert.equal(await game.read('It', 'Counter.value'), 1);
});

const button = (name, values, more) => ({name, components: [{type: 'Button', ...values}], ...more});

test('button_is_clicked_by_name_or_by_place', async () => {
  const game = await server.play([button('It', {action: 'Send', message: 'Hi'}, {position: [10, 0]})]);
  const {acts} = await game.act(click('It'), {type: 'click', position: [11.4, 0.4]}, {type: 'click', position: [11.6, 0]}, on('Press'));
  assert.deepEqual(acts.map((act) => act.taken), [true, true, false, true]);
  assert.equal((await sent(game)).length, 3);
});

test('button_does_nothing_when_off_hidden_or_off_its_turn', async () => {
  const sends = {action: 'Send', message: 'Hi'};
  const game = await server.play([
    {components: [{type: 'TurnOrder', message: ''}, {type: 'TurnTaker'}]},
    button('Off', {...sends, interactable: false}),
    button('Hidden', sends, {visible: false}),
    {components: [{type: 'TurnTaker', team: 'Enemy'}], children: [button('Theirs', sends)]},
  ]);
  const {acts} = await game.act(click('Off'), click('Hidden'), click('Theirs'));
  assert.deepEqual(acts.map((act) => /interactable|hidden|turn/.exec(act.reason)[0]), ['interactable', 'hidden', 'turn']);
  assert.deepEqual(await sent(game), []);
});

test('buttons_load_and_restart_scenes', async () => {
  const next = server.makeScene([{name: 'It', components: [{type: 'Counter'}]}, button('Again', {action: 'RestartScene'})]);
  const game = await server.play([button('Go', {action: 'LoadScene', scene: next})]);
  await game.step({frames: 60, acts: [click('Go')]});
  await game.act(on('Add'));
  assert.equal(await game.read('It', 'Count'), 1);
  await game.step({frames: 60, acts: [click('Again')]});
  assert.deepEqual([await game.read('scene'), await game.read('It', 'Count')], [next, 0]);
});

test('open_panel_pauses_the_game_and_shows_what_is_inside_it', async () => {
  const game = await server.play([
    {name: 'It', components: [{type: 'Timer', seconds: 0}]},
    button('Pause', {action: 'OpenPanel', panel: 'Menu'}),
    {name: 'Menu', components: [{type: 'Panel'}], children: [button('Resume', {action: 'ClosePanel'})]},
  ]);
  assert.equal((await game.act(click('Resume'))).acts[0].taken, false);
  await game.step({frames: 50, acts: [click('Pause')]});
  assert.deepEqual([await game.read('Menu', 'Open'), await game.read('It', 'Beats')], [true, 1]);
  await game.act(click('Resume'));
  assert.deepEqual([await game.read('Menu', 'Open'), await game.read('It', 'Beats')], [false, 2]);
});

test('panel_that_does_not_pause_lets_the_game_run', async () => {
  const game = await playOne({type: 'Timer', seconds: 0}, {type: 'Panel', open: true, pauseGame: false});
  await game.step(5);
  assert.equal(await game.read('It', 'Beats'), 5);
});

test('new_component_first_updates_in_the_next_frame', async () => {
  const game = await playOne();
  await game.step(3);
  await game.call('component_add', {entity: 'It', component: 'Timer', values: {seconds: 0}});
  assert.equal(await game.read('It', 'Beats'), 0);
  await game.step(1);
  assert.equal(await game.read('It', 'Beats'), 1);
});
