// Minigames, remembered scenes and wires.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';

const server = shareServer();

const on = (message, action, value) => ({type: 'Trigger', message, do: action, with: value});
const send = (message, data) => ({type: 'send', message, data});
const named = (name, ...components) => ({name, components});
const idle = [{field: 'idle', value: true}];
const clock = named('Clock', {type: 'Timer', seconds: 0});

/** Performs the acts, and waits out the fades. */
const settle = (game, ...acts) => game.step({acts, until: idle});

const arcade = (...entities) => server.makeScene([named('Rules', on('Win', 'WinMinigame'), on('Jackpot', 'WinMinigame', 50), on('Lose', 'LoseMinigame')), ...entities]);
const results = async (game) => (await game.events({type: 'message'})).filter((e) => /^Minigame|Prize/.test(e.name)).map((e) => [e.name, e.data]);

test('minigame_pauses_the_scene_and_its_opener_sends_the_result_with_the_score', async () => {
  const inner = arcade();
  const game = await server.play([named('Cabinet', on('Coin', 'PlayMinigame', inner)), clock, named('Fan', {...on('Minigame Won'), from: 'Cabinet'})]);
  await settle(game, send('Coin'));
  assert.equal(await game.read('scene'), inner);
  await game.step(100);
  const {frame} = await game.step({acts: [send('Jackpot')], until: [{message: 'Minigame Won'}]});
  assert.deepEqual([frame, await game.read('scene'), await game.read('Clock', 'Beats')], [154, game.scene, 18]);
  assert.equal(await game.read('Fan', 'fired'), 1);
  await settle(game, send('Coin'));
  await settle(game, send('Lose'));
  assert.deepEqual(await results(game), [['Minigame Won', 50], ['Minigame Lost', 0]]);
});

test('score_of_0_takes_the_first_score_output_or_else_the_first_counter', async () => {
  const counters = [named('A', {type: 'Counter', value: 7}), named('B', {type: 'Counter', value: 9})];
  for (const [entities, score] of [[counters, 7], [[...counters, named('C', {type: 'Minigame', score: 4})], 4]]) {
    const game = await server.play([named('Cabinet', on('Coin', 'PlayMinigame', arcade(...entities)))]);
    await settle(game, send('Coin'));
    await settle(game, send('Lose'));
    assert.deepEqual(await results(game), [['Minigame Lost', score]]);
  }
});

test('minigame_on_the_entity_says_how_and_keeps_the_results', async () => {
  const how = {type: 'Minigame', scene: arcade(), fade: 0, pauseBelow: false, wonMessage: 'Prize'};
  const game = await server.play([named('Cabinet', how, on('Coin', 'PlayMinigame')), clock]);
  for (const ending of ['Jackpot', 'Lose']) {
    await game.act(send('Coin'));
    await game.step(8);
    await game.act(send(ending));
  }
  const {entity} = await game.call('entity_get', {entity: 'Cabinet'});
  assert.deepEqual(entity.components[0].outputs, {Won: false, Score: 0, Best: 50, Plays: 2, Wins: 1, Playing: false});
  assert.deepEqual(await results(game), [['Prize', 50], ['Minigame Lost', 0]]);
  assert.equal(await game.read('Clock', 'Beats'), 20);
});

test('scene_below_gets_no_input_and_can_stop_its_minigame', async () => {
  const how = {type: 'Minigame', scene: arcade(), fade: 0, pauseBelow: false};
  const game = await server.play([named('Cabinet', how, {type: 'Timer', message: 'Closing'}, on('Closing', 'Minigame.Stop')), named('Hero', {type: 'Player'})]);
  await game.act({type: 'do', entity: 'Cabinet', action: 'Play'});
  const {frame} = await game.step({acts: [{type: 'hold', action: 'Right'}], until: [{field: 'scene', value: game.scene}]});
  assert.deepEqual([frame, await game.read('Hero', 'position'), await results(game)], [60, [0, 0], []]);
});

test('minigames_nest_and_rewind', async () => {
  const middle = arcade(named('Inner', on('Coin', 'PlayMinigame', arcade())));
  const game = await server.play([named('Cabinet', on('Coin', 'PlayMinigame', middle))]);
  await settle(game, send('Coin'));
  const {frame} = await settle(game, send('Coin'));
  const finish = async () => {
    await settle(game, send('Lose'));
    assert.equal(await game.read('scene'), middle);
    await settle(game, send('Jackpot'));
    assert.equal(await game.read('scene'), game.scene);
    return game.read('hash');
  };
  const hash = await finish();
  await game.call('game_rewind', {frame});
  assert.equal(await finish(), hash);
});

test('ending_no_minigame_or_opening_a_missing_one_is_a_warning', async () => {
  const game = await server.play([named('Cabinet', on('Go', 'WinMinigame'), on('Go', 'PlayMinigame', 'Nowhere'), on('Go', 'ForgetScene', 'Nowhere'))]);
  await settle(game, send('Go'));
  assert.equal((await game.events({type: 'warning'})).length, 3);
  assert.equal(await game.read('scene'), game.scene);
});

test('minigame_that_opens_itself_stops_at_the_limit', async () => {
  server.writeFiles({'Mirror.scene.json': {entities: [named('Again', {type: 'Minigame', scene: 'Mirror', fade: 0}, {type: 'Timer', seconds: 0, repeat: false, message: 'Go'}, on('Go', 'Play'))]}});
  const game = await server.play('Mirror');
  await game.step(40);
  assert.equal((await game.events({type: 'scene'})).filter((e) => e.frame > 0).length, 16);
  assert.match(JSON.stringify(await game.events({type: 'warning'})), /16 deep/);
});

/** A cave that is remembered, and a town outside it. */
async function playCave(values) {
  const roads = named('Roads', on('Town', 'LoadScene', 'Town'), on('Cave', 'LoadScene', 'Cave'), on('Forget', 'ForgetScene', 'Cave'));
  server.writeFiles({
    'Town.scene.json': {entities: [roads]},
    'Cave.scene.json': {
      onLoad: 'count',
      scripts: {count: [{action: 'MUTATE_VARIABLE', variable: 'visits', operation: 'ADD', value: 1}]},
      entities: [roads, named('Memory', {type: 'RememberScene', ...values}), {name: 'Chest'}, {name: 'Monsters', children: [{id: 40, name: 'Bat'}]}],
    },
  });
  const game = await server.play('Cave');
  await game.act({type: 'do', entity: 'Chest', action: 'Destroy'}, {type: 'do', entity: 'Bat', action: 'Destroy'});
  game.visit = async (...messages) => {
    for (const message of messages) await settle(game, send(message));
    return [await game.read('Chest', 'exists'), await game.read('#40', 'exists')];
  };
  return game;
}

test('remembered_scene_is_as_it_was_left_and_runs_its_on_load_again', async () => {
  const game = await playCave();
  assert.deepEqual(await game.visit('Town', 'Cave'), [false, false]);
  assert.equal(await game.read('variables.visits'), 2);
});

test('what_it_forgets_starts_from_the_file_under_its_own_ids', async () => {
  assert.deepEqual(await (await playCave({forget: 'Monsters'})).visit('Town', 'Cave'), [false, true]);
});

test('forget_scene_starts_it_from_its_file_next_time_from_outside_or_inside', async () => {
  assert.deepEqual(await (await playCave()).visit('Town', 'Forget', 'Cave'), [true, true]);
  assert.deepEqual(await (await playCave()).visit('Forget', 'Town', 'Cave'), [true, true]);
});

test('restarting_a_remembered_scene_starts_it_afresh', async () => {
  assert.deepEqual(await (await playCave()).visit('Cave'), [true, true]);
});

const lever = named('Lever', {type: 'Switch'});
const toggle = {type: 'do', entity: 'Lever', action: 'Toggle'};
const wire = (input, values) => ({type: 'Wire', from: 'Lever', output: 'On', input, ...values});

test('wire_does_its_action_each_time_the_signal_comes_on', async () => {
  const game = await server.play([lever, named('It', {type: 'Counter'}, wire('Add', {with: 5}))]);
  await game.step({frames: 10, acts: [toggle]});
  assert.deepEqual([await game.read('It', 'Count'), await game.read('It', 'signal')], [5, 1]);
  await game.step({acts: [toggle, {...toggle, at: 5}]});
  assert.equal(await game.read('It', 'Count'), 10);
});

test('property_follows_its_wire_both_ways', async () => {
  const game = await server.play([lever, named('It', {type: 'Panel', pauseGame: false}, wire('open'), wire('visible'))]);
  const seen = async () => [await game.read('It', 'Panel.open'), await game.read('It', 'visible')];
  await game.act(toggle);
  assert.deepEqual(await seen(), [true, true]);
  await game.act(toggle);
  assert.deepEqual(await seen(), [false, false]);
});

test('number_is_carried_to_the_nearest_that_the_property_can_hold', async () => {
  const wires = [wire('TurnTaker.actions', {output: 'Count'}), wire('rotation', {output: 'Count'})];
  const game = await server.play([named('Lever', {type: 'Counter', value: 2.6}), named('It', {type: 'TurnTaker'}, ...wires)]);
  await game.step(1);
  assert.deepEqual([await game.read('It', 'actions'), await game.read('It', 'rotation')], [3, 2.6]);
  await game.act({type: 'do', entity: 'Lever', action: 'Add', with: -10});
  assert.equal(await game.read('It', 'actions'), 0);
});

test('loose_wire_warns_once', async () => {
  for (const values of [{from: 'Nobody'}, {output: 'Volts'}, {input: 'Explode'}, {input: 'name'}]) {
    const game = await server.play([lever, named('It', wire('Hide', values))]);
    await game.step(10);
    assert.equal((await game.events({type: 'warning'})).length, 1);
  }
});

test('minigame_carries_on_from_the_results_that_it_starts_with', async () => {
  const how = {type: 'Minigame', scene: arcade(), lostMessage: 'Minigame Over', won: true, best: 20, plays: 5, wins: 3};
  const game = await server.play([named('Cabinet', how, on('Coin', 'PlayMinigame'))]);
  const recordAfter = async (ending) => {
    await settle(game, send('Coin'));
    await settle(game, send(ending));
    return Promise.all(['won', 'best', 'plays', 'wins'].map((key) => game.read('Cabinet', `Minigame.${key}`)));
  };
  assert.deepEqual(await recordAfter('Lose'), [false, 20, 6, 3]);
  assert.deepEqual(await recordAfter('Jackpot'), [true, 50, 7, 4]);
  assert.deepEqual(await results(game), [['Minigame Over', 0], ['Minigame Won', 50]]);
});
