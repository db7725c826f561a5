import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';
import {drawn, sent} from '../core/fixtures.js';

const server = shareServer({files: {'Scripts/Clicked.lua': 'return {clicked = function(self) Game.SetFlag("clicked", true) end}'}});
const key = (name, position, values, ...more) => ({name, position, components: [{type: 'Button', byKeys: true, action: 'Send', message: name, ...values}, ...more]});
const panel = (name, values, ...children) => ({name, components: [{type: 'Panel', open: true, ...values}], children});
const press = (action) => ({type: 'press', action});
const hero = {name: 'Hero', components: [{type: 'Player', speed: 60}]};

/** The messages that these keys lead to. */
async function typed(game, keys) {
  for (const action of keys.split(' ')) await game.step({acts: [press(action)], frames: 1});
  return (await sent(game)).map(([, name]) => name).join(' ');
}

const pressesOf = async (game) => (await game.call('game_moves')).moves.filter(({type}) => type === 'press').map(({action}) => action);

test('directions_move_the_focus_and_interact_presses_in_a_panel_that_pauses', async () => {
  const game = await server.play([panel('Menu', {}, key('A', [0, 0]), key('B', [4, 0]), key('C', [0, 2]), key('D', [4, 2]), key('E', [0, 4]))]);
  assert.equal(await typed(game, 'Interact Right Interact Down Interact Left Interact Down Interact Down Interact Up Interact'), 'A B D C E A E');
  assert.deepEqual([await game.read('E', 'hasFocus'), await game.read('A', 'hasFocus')], [true, false]);
});

test('focus_skips_what_cannot_be_pressed_and_starts_where_it_is_told', async () => {
  const game = await server.play([key('A', [0, 0]), key('B', [0, 1], {focused: true}), key('Off', [0, 2], {interactable: false}), key('Mouse', [0, 3], {byKeys: false}), {...key('Hidden', [0, 4]), visible: false}, key('C', [0, 5])]);
  assert.equal(await typed(game, 'Interact Down Interact'), 'B C');
});

test('the_topmost_panel_that_pauses_has_the_keys_and_gives_them_back', async () => {
  const ask = panel('Ask', {open: false}, key('No', [0, 1], {action: 'ClosePanel'}));
  const game = await server.play([key('Hud', [0, -2]), panel('Menu', {}, key('A', [0, 0]), key('Quit', [0, 2], {action: 'OpenPanel', panel: 'Ask'})), ask]);
  await typed(game, 'Up Interact');
  assert.equal(await game.read('No', 'hasFocus'), true);
  assert.equal(await typed(game, 'Interact Down Interact'), 'A');
});

test('a_key_that_moves_the_focus_steers_no_player', async () => {
  const game = await server.play([hero, key('A', [0, 3]), key('B', [0, 5])]);
  await typed(game, 'Down Right');
  assert.deepEqual(await game.read('Hero', 'position'), [1, 0]);
});

test('a_dialogue_comes_before_the_focus', async () => {
  const game = await server.play({onLoad: 'greet', scripts: {greet: [{action: 'SHOW_DIALOG', text: 'Hi'}]}, entities: [key('A', [0, 0])]});
  await game.step({frames: 2});
  assert.equal(await typed(game, 'Interact'), '');
  assert.equal(await typed(game, 'Interact'), 'A');
});

test('a_script_takes_interact_for_a_click', async () => {
  const game = await server.play([key('A', [0, 0], {action: 'None'}, {type: 'Script', file: 'Clicked'})]);
  await typed(game, 'Interact');
  assert.equal(await game.read('flags.clicked'), true);
});

test('moves_controls_and_the_picture_show_the_focus', async () => {
  const game = await server.play([panel('Menu', {}, key('A', [0, 0]), key('B', [0, 2]))]);
  assert.deepEqual(await pressesOf(game), ['Interact', 'Up', 'Down']);
  assert.deepEqual((await server.resource(`diorama://runs/${game.run}/controls`)).controls.map(({action}) => action), ['Interact', 'Up', 'Down']);
  const ringed = async () => (await drawn(game)).filter((item) => item.stroke === '#FFE9A8FF').map((item) => item.transform[5]);
  assert.deepEqual(await ringed(), [0]);
  await game.step({acts: [{type: 'hold', action: 'Down'}], frames: 5});
  assert.deepEqual(await ringed(), [2]);
  assert.deepEqual(await pressesOf(await server.play([key('A', [0, 0], {byKeys: false})])), []);
});
