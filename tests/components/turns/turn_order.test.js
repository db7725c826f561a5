import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';

const server = shareServer();

const order = (values = {}, ...others) => ({
  name: 'Turns',
  components: [{type: 'TurnOrder', ...values}, ...others],
});
const people = {teams: 'Blue, Red', computerTeams: '', between: 0};
const taker = (name, team, values = {}) => ({name, components: [{type: 'TurnTaker', team, ...values}]});
const endTurn = {type: 'press', action: 'EndTurn'};
const destroy = (entity) => ({type: 'do', entity, action: 'Destroy'});
const set = (game, entity, component, values) => game.call('component_set', {entity, component, values});
const current = (game, entity = 'Turns') => game.read(entity, 'TurnOrder.current');
const messages = async (game) => (await game.events({type: 'message'})).map((e) => [e.frame, e.name]);

test('defaults_are_those_of_the_reference', async () => {
  const {properties} = await server.call('component_describe', {component: 'TurnOrder'});
  assert.deepEqual(
    properties.map(({key, kind, default: value, group}) => [key, kind, value, group]),
    [
      ['teams', 'text', 'Player, Enemy', undefined],
      ['computerTeams', 'text', 'Enemy', undefined],
      ['turnTime', 'number', 0, 'Turns'],
      ['computerTurnTime', 'number', 2, 'Turns'],
      ['between', 'number', 0.5, 'Turns'],
      ['endAction', 'text', 'EndTurn', 'Turns'],
      ['within', 'text', null, 'Turns'],
      ['defeatMessage', 'text', '{0}Defeated', 'Turns'],
      ['format', 'text', "{0}'s turn", 'Messages'],
      ['message', 'text', '{0}Turn', 'Messages'],
      ['sound', 'text', null, 'Messages'],
      ['current', 'text', null, 'State'],
      ['round', 'integer', 0, 'State'],
      ['timeLeft', 'number', 0, 'State'],
      ['startsIn', 'number', 0, 'State'],
    ],
  );
});

test('first_turn_starts_at_frame_0_with_its_message_and_sound', async () => {
  const game = await server.play([order({sound: 'Sounds/turn.wav'})]);
  const [message] = await game.events({type: 'message'});
  assert.deepEqual([message.frame, message.name, message.data], [0, 'PlayerTurn', 'Player']);
  assert.match(JSON.stringify(message.entity), /Turns/);
  assert.deepEqual((await game.events({type: 'sound'})).map((e) => [e.frame, e.name]), [[0, 'Sounds/turn.wav']]);
  assert.equal(await game.read('Turns', 'round'), 1);
  assert.equal(await game.read('Turns', 'isBetweenTurns'), false);
});

test('round_is_0_until_the_game_starts', async () => {
  const {entity} = await server.call('entity_get', {scene: server.makeScene([order()]), entity: 'Turns'});
  assert.equal(entity.components[0].round, 0);
});

test('teams_take_turns_in_order_and_the_round_grows_when_it_wraps', async () => {
  const game = await server.play([order({...people, teams: 'A, B, C'})]);
  const seen = [];
  for (let i = 0; i < 4; i++) {
    await game.act(endTurn);
    seen.push([await game.read('Turns', 'Turn'), await game.read('Turns', 'Round')]);
  }
  assert.deepEqual(seen, [['B', 1], ['C', 1], ['A', 2], ['B', 2]]);
});

test('timed_turns_and_gaps_last_exactly_their_frames', async () => {
  const game = await server.play([order({turnTime: 1.1})]);
  await game.step(300);
  assert.deepEqual(await messages(game), [[0, 'PlayerTurn'], [96, 'EnemyTurn'], [246, 'PlayerTurn']]);
});

test('time_left_and_starts_in_count_down_without_drift', async () => {
  const game = await server.play([order({turnTime: 2})]);
  await game.step(90);
  assert.equal(await game.read('Turns', 'TurnOrder.TimeLeft'), 0.5);
  await game.step(45);
  assert.equal(await current(game), 'Enemy');
  assert.equal(await game.read('Turns', 'startsIn'), 0.25);
  assert.equal(await game.read('Turns', 'isBetweenTurns'), true);
});

test('untimed_turn_lasts_until_it_is_ended', async () => {
  const game = await server.play([order()]);
  await game.step({seconds: 100});
  assert.equal(await current(game), 'Player');
  assert.equal(await game.read('idle'), true);
});

test('nobody_acts_between_turns', async () => {
  const game = await server.play([order({...people, between: 1}), taker('A', 'Blue'), taker('B', 'Red')]);
  await game.act(endTurn);
  assert.deepEqual([await game.read('A', 'isTurn'), await game.read('B', 'isTurn')], [false, false]);
  assert.equal((await game.act(endTurn)).acts[0].taken, false);
  assert.equal((await game.step({until: [{field: 'idle', value: true}]})).frame, 61);
  assert.equal(await game.read('B', 'isTurn'), true);
});

test('end_turn_key_and_button_leave_the_computers_turn_alone', async () => {
  const button = {name: 'End', components: [{type: 'Button', action: 'EndTurn'}]};
  const game = await server.play([order({between: 0}), button]);
  await game.act({type: 'click', entity: 'End'});
  assert.equal(await current(game), 'Enemy');
  const {acts} = await game.act(endTurn, {type: 'click', entity: 'End'});
  assert.deepEqual(acts.map((act) => act.taken), [false, false]);
  assert.match(acts[0].reason, /computer/);
  assert.equal((await game.step({until: [{message: 'PlayerTurn'}]})).frame, 121);
});

test('only_the_team_whose_turn_it_is_ends_it', async () => {
  const game = await server.play([order(people)]);
  assert.equal((await game.act({...endTurn, team: 'Red'})).acts[0].taken, false);
  assert.equal((await game.act({...endTurn, team: 'blue'})).acts[0].taken, true);
  assert.equal(await current(game), 'Red');
});

test('end_action_names_the_input_and_empty_takes_none', async () => {
  const jumping = await server.play([order({...people, endAction: 'Jump'})]);
  await jumping.act(endTurn);
  assert.equal(await current(jumping), 'Blue');
  await jumping.act({type: 'press', action: 'Jump'});
  assert.equal(await current(jumping), 'Red');

  const keyless = await server.play([order({...people, endAction: ''})]);
  await keyless.act(endTurn);
  assert.equal(await current(keyless), 'Blue');
});

test('computer_turn_of_0_lasts_until_its_actions_are_used', async () => {
  const game = await server.play([
    order({current: 'Enemy', computerTurnTime: 0, between: 0}),
    taker('Hero', 'Player'),
    taker('Orc', 'Enemy', {actions: 2}),
  ]);
  await game.step(1000);
  assert.equal(await current(game), 'Enemy');
  await set(game, 'Orc', 'TurnTaker', {actionsUsed: 2});
  await game.step(1);
  assert.equal(await current(game), 'Player');
});

test('turn_ends_when_every_taker_has_a_limit_and_has_used_it', async () => {
  const game = await server.play([
    order(people),
    taker('A', 'Blue', {actions: 1}),
    taker('B', 'Blue'),
    taker('C', 'Red', {actions: 2, actionsUsed: 2}),
  ]);
  await set(game, 'A', 'TurnTaker', {actionsUsed: 1});
  await game.step(5);
  assert.equal(await current(game), 'Blue');
  assert.deepEqual([await game.read('A', 'actionsLeft'), await game.read('B', 'actionsLeft')], [0, -1]);
  await set(game, 'B', 'TurnTaker', {actions: 1, actionsUsed: 1});
  await game.step(5);
  assert.equal(await current(game), 'Red');
  assert.deepEqual([await game.read('C', 'actionsUsed'), await game.read('A', 'actionsUsed')], [0, 1]);
});

test('empty_team_is_skipped', async () => {
  const game = await server.play([order({...people, teams: 'A, B, C, D'}), taker('b', 'B'), taker('d', 'd')]);
  await game.step({acts: [endTurn, {...endTurn, at: 1}]});
  assert.deepEqual(await messages(game), [[0, 'BTurn'], [1, 'DTurn'], [2, 'BTurn']]);
  assert.equal(await game.read('Turns', 'round'), 2);
});

test('turn_passes_when_its_team_loses_its_last_taker', async () => {
  const game = await server.play([order(people), taker('A', 'Blue'), taker('B', 'Red')]);
  await game.step({frames: 3, acts: [destroy('A')]});
  assert.deepEqual(await messages(game), [[0, 'BlueTurn'], [2, 'BlueDefeated'], [2, 'RedTurn']]);
});

test('defeat_goes_out_once_and_again_only_after_a_new_taker', async () => {
  const game = await server.play([
    order({...people, teams: 'Blue, Red, Green'}),
    taker('A', 'Blue'),
    taker('B', 'Red'),
    taker('C', 'Red'),
    {name: 'Victory', components: [{type: 'Panel', openMessage: 'RedDefeated', pauseGame: false}]},
  ]);
  await game.step({frames: 5, acts: [destroy('B')]});
  assert.equal(await game.read('Turns', 'Left:Red'), 1);
  await game.step({frames: 20, acts: [destroy('C')]});
  assert.equal(await game.read('Turns', 'TurnOrder.Left:Red'), 0);
  assert.equal(await game.read('Victory', 'open'), true);
  await game.call('entity_create', taker('D', 'Red'));
  await game.step({frames: 5, acts: [{...destroy('D'), at: 1}]});
  const defeats = (await game.events({type: 'message'})).filter((e) => e.name.endsWith('Defeated'));
  assert.deepEqual(defeats.map((e) => [e.frame, e.name, e.data]), [[7, 'RedDefeated', 'Red'], [28, 'RedDefeated', 'Red']]);
});

test('current_in_the_scene_goes_first_and_setting_it_starts_that_turn_afresh', async () => {
  const game = await server.play([order({...people, between: 5, turnTime: 2, current: 'red'}), taker('A', 'Blue', {actions: 1, actionsUsed: 1}), taker('B', 'Red')]);
  await game.step(30);
  await set(game, 'Turns', 'TurnOrder', {current: 'Blue'});
  assert.deepEqual(await messages(game), [[0, 'RedTurn'], [30, 'BlueTurn']]);
  assert.equal(await game.read('Turns', 'TurnOrder.timeLeft'), 2);
  assert.deepEqual([await game.read('A', 'isTurn'), await game.read('A', 'actionsUsed')], [true, 0]);
});

test('end_turn_action_ends_anyones_turn_at_the_start_of_the_next_frame', async () => {
  const game = await server.play([order({current: 'Enemy', between: 0})]);
  const act = {type: 'do', entity: 'Turns', action: 'End Turn'};
  await game.act(act, act);
  assert.equal(await current(game), 'Enemy');
  await game.step(5);
  assert.deepEqual(await messages(game), [[0, 'EnemyTurn'], [2, 'PlayerTurn']]);
});

test('end_turn_action_does_nothing_between_turns', async () => {
  const game = await server.play([order({...people, between: 0.5})]);
  await game.step({frames: 90, acts: [endTurn, {type: 'do', entity: 'Turns', action: 'EndTurn', at: 30}]});
  assert.deepEqual(await messages(game), [[0, 'BlueTurn'], [31, 'RedTurn']]);
  assert.equal(await current(game), 'Red');
});

test('text_beside_it_shows_its_format', async () => {
  const shown = async (values, frames = 0) => {
    const game = await server.play([order(values, {type: 'Text'})]);
    if (frames) await game.step(frames);
    return game.read('Turns', 'Text.shown');
  };
  assert.equal(await shown({}), "Player's turn");
  assert.equal(await shown({format: '{0} {1:000} ({2})'}), 'Player 001 ()');
  assert.equal(await shown({format: '{2} {2:0.0} {2:00} {{x}} {7}', turnTime: 3}, 45), '3 2.3 03 {x} {7}');
});

test('messages_have_the_team_in_place_of_their_hole', async () => {
  const game = await server.play([order({...people, message: 'Go {0}!', defeatMessage: 'Over'}), taker('A', 'Blue'), taker('B', 'Red')]);
  await game.step({frames: 3, acts: [destroy('B')]});
  assert.deepEqual(await messages(game), [[0, 'Go Blue!'], [2, 'Over']]);
});

test('two_boards_take_their_own_turns_and_report_their_own_defeats', async () => {
  const board = (name, values) => ({
    name,
    children: [order({...people, within: name, ...values}), taker('Blue', 'Blue'), taker('Red', 'Red')],
  });
  const game = await server.play([board('A', {turnTime: 1}), board('B')]);
  await game.step(70);
  assert.deepEqual([await current(game, 'A/Turns'), await current(game, 'B/Turns')], ['Red', 'Blue']);
  assert.deepEqual([await game.read('A/Red', 'isTurn'), await game.read('B/Red', 'isTurn')], [true, false]);
  await game.step({frames: 3, acts: [destroy('B/Red')]});
  assert.equal((await game.events({name: 'RedDefeated', entity: 'B/Turns'})).length, 1);
  assert.equal((await game.events({name: 'RedDefeated'})).length, 1);
});

test('order_over_the_scene_has_what_no_within_covers', async () => {
  const game = await server.play([
    {...order({...people, current: 'Red'}), name: 'Outer'},
    order({...people, within: 'Arena'}),
    {name: 'Arena', children: [taker('In', 'Blue')]},
    taker('Out', 'Blue'),
    taker('Foe', 'Red'),
  ]);
  assert.deepEqual([await game.read('In', 'isTurn'), await game.read('Out', 'isTurn')], [true, false]);
});

test('taker_that_no_order_covers_acts_freely', async () => {
  const game = await server.play([order({...people, within: 'Nowhere'}), taker('A', 'Blue'), taker('B', 'Red')]);
  assert.deepEqual([await game.read('A', 'isTurn'), await game.read('B', 'isTurn')], [true, true]);
});

test('taker_with_no_team_is_on_its_teams_or_else_players', async () => {
  const game = await server.play([
    order({current: 'Enemy'}),
    {name: 'Army', components: [{type: 'Team', name: 'Enemy'}], children: [taker('Orc'), taker('Imp')]},
    taker('Hero'),
  ]);
  assert.deepEqual([await game.read('Orc', 'isTurn'), await game.read('Hero', 'isTurn')], [true, false]);
  assert.deepEqual([await game.read('Turns', 'Left:Enemy'), await game.read('Turns', 'Left:Player')], [2, 1]);
});

test('what_has_no_taker_runs_on_in_every_turn', async () => {
  const game = await server.play([order({turnTime: 1}), {name: 'Clock', components: [{type: 'Timer', seconds: 0.5}]}]);
  await game.step({seconds: 5});
  assert.equal(await game.read('Clock', 'Beats'), 10);
});

test('former_names_are_read_and_live_fields_keep_them', async () => {
  const game = await server.play([order({sides: ['Blue', ' Red ', ''], ComputerSides: 'Red'})]);
  const {entity} = await game.call('entity_get', {entity: 'Turns'});
  const [{teams, computerTeams, live}] = entity.components;
  assert.deepEqual([teams, computerTeams], ['Blue, Red', 'Red']);
  assert.deepEqual(live, {teamList: ['Blue', 'Red'], sideList: ['Blue', 'Red'], isBetweenTurns: false, sides: 'Blue, Red'});
});

test('teams_needs_at_least_one', async () => {
  const scene = server.makeScene([order()]);
  const error = await server.fails('component_set', {scene, entity: 'Turns', component: 'TurnOrder', values: {teams: ' , '}});
  assert.equal(error.code, 'invalid_argument');
  assert.match(error.message, /teams.*at least 1/);
});

test('time_left_is_out_of_the_turn_time', async () => {
  const game = await server.play([order({turnTime: 4}, {type: 'Bar', output: 'TimeLeft'})]);
  await game.step({seconds: 1});
  assert.equal(await game.read('Turns', 'Bar.fraction'), 0.75);
});

/** A game of the teams A to D in which `passes` turns have ended. */
async function afterPasses(passes, values = {}, others = []) {
  const game = await server.play([order({...people, teams: 'A, B, C, D', ...values}), ...others]);
  for (let i = 0; i < passes; i++) await game.step({acts: [{...endTurn, after: 'idle'}]});
  return game;
}
const standing = async (game) => [await current(game), await game.read('Turns', 'round')];

test('edit_of_teams_hands_play_to_the_team_after_one_that_left', async () => {
  const cases = [
    [1, 'A, C, D', 'C', 1],
    [1, 'A, D', 'D', 1],
    [1, 'D, C, A', 'C', 1],
    [1, 'X, A, C, D', 'C', 1],
    [3, 'A, B, C', 'A', 2],
    [2, 'B', 'B', 2],
    [3, 'B, C, X', 'X', 1],
    [2, 'X, Y', 'X', 1],
  ];
  for (const [passes, teams, next, round] of cases) {
    const game = await afterPasses(passes);
    await set(game, 'Turns', 'TurnOrder', {teams});
    assert.deepEqual([await standing(game), (await messages(game)).slice(passes + 1)], [[next, round], [[passes, `${next}Turn`]]], teams);
  }
});

test('team_that_stays_or_is_renamed_keeps_its_turn_and_its_time', async () => {
  const edits = [['B, C, D', 'B', 'C'], ['A, B, D', 'B', 'D'], ['C, B, A, D', 'B', 'A'], ['A, B, X, C, D', 'B', 'X'], ['A, X, C, D', 'X', 'C']];
  for (const [teams, now, next] of edits) {
    const game = await afterPasses(1, {turnTime: 1});
    await game.step(30);
    await set(game, 'Turns', 'TurnOrder', {teams});
    assert.deepEqual([await standing(game), await game.read('Turns', 'timeLeft'), (await messages(game)).length], [[now, 1], 0.5, 2], teams);
    await game.act(endTurn);
    assert.equal(await current(game), next, teams);
  }
});

test('rename_of_the_current_team_in_a_run_leaves_its_turn_alone', async () => {
  const game = await afterPasses(1, {}, ['A', 'B', 'C'].map((team) => taker(team, team)));
  await game.call('scene_edit', {ops: [{op: 'rename', what: 'team', from: 'B', to: 'X'}]});
  await game.step(2);
  assert.deepEqual([await standing(game), await messages(game)], [['X', 1], [[0, 'ATurn'], [1, 'BTurn']]]);
});

test('team_that_leaves_is_followed_by_the_gap_and_in_the_gap_does_not_lengthen_it', async () => {
  const game = await afterPasses(0, {between: 0.5}, ['A', 'B', 'D'].map((team) => taker(team, team)));
  await game.step(10);
  await set(game, 'Turns', 'TurnOrder', {teams: 'B, C, D'});
  await game.step(10);
  await set(game, 'Turns', 'TurnOrder', {teams: 'C, D'});
  await game.step(30);
  assert.deepEqual(await messages(game), [[0, 'ATurn'], [40, 'DTurn']]);
});

test('script_that_takes_the_current_team_out_hands_play_on', async () => {
  server.writeFiles({'Scripts/Quit.lua': 'return {on = {BTurn = function(self) self.entity.TurnOrder.teams = "A, C, D" end}}'});
  const game = await server.play([order({...people, teams: 'A, B, C, D'}, {type: 'Script', file: 'Quit'})]);
  await game.act(endTurn);
  assert.deepEqual(await standing(game), ['C', 1]);
});
