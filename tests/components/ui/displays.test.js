// Text, Counter and Bar.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';
import {drawn, on, playOne} from '../core/fixtures.js';

const server = shareServer();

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
  const game = await playOne(server, {type: 'Counter', goal: 5, goalMessage: 'Won'}, {type: 'Text'});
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
  const game = await playOne(server, {type: 'Switch', isOn: true}, {type: 'Counter', output: 'On'});
  assert.equal(await game.read('It', 'Counter.value'), 1);
});

test('bar_draws_its_fill_from_the_left_over_its_background', async () => {
  const game = await playOne(server, {type: 'Bar', value: 1, max: 4, size: [4, 1], fill: '#FF0000', background: '#0000FF'});
  assert.deepEqual((await drawn(game)).map(({box, fill}) => [box, fill]), [[[-2, -0.5, 4, 1], '#0000FFFF'], [[-2, -0.5, 1, 1], '#FF0000FF']]);
});

test('text_is_bold_and_outlined_only_when_asked', async () => {
  const style = async (values) => (await drawn(await playOne(server, {type: 'Text', value: 'Hi', ...values}))).map(({bold, outline}) => [bold, outline]);
  assert.deepEqual(await style({}), [[undefined, undefined]]);
  assert.deepEqual(await style({bold: true, outline: '#00FF00'}), [[true, '#00FF00FF']]);
});
