import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';
import {click, drawn, on, playOne, sent} from '../core/fixtures.js';

const server = shareServer();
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

test('new_game_clears_flags_variables_and_remembered_scenes', async () => {
  server.writeFiles({'Scripts/Anew.lua': 'return {clicked = function() Game.NewGame("Porch") end}'});
  const end = server.makeScene([
    button('Back', {action: 'LoadScene', scene: 'Porch'}),
    button('Again', {action: 'NewGame', scene: 'Porch'}),
    {name: 'Lua', components: [{type: 'Script', file: 'Anew'}]},
  ]);
  server.writeFiles({'Porch.scene.json': {entities: [
    {name: 'It', components: [{type: 'Counter'}, {type: 'RememberScene'}]},
    button('Go', {action: 'LoadScene', scene: end}),
    button('Here', {action: 'NewGame'}),
  ]}});
  const [kept, cleared] = [['Porch', 1, true, 5], ['Porch', 0, false, 0]];
  for (const [clicks, expected] of [[['Go', 'Back'], kept], [['Go', 'Again'], cleared], [['Go', 'Lua'], cleared], [['Here'], cleared]]) {
    const game = await server.play('Porch', {flags: ['Met'], variables: {gold: 5}});
    await game.act(on('Add'));
    for (const name of clicks) await game.step({frames: 60, acts: [click(name)]});
    const readings = ['scene', {entity: 'It', field: 'Count'}, 'flags.Met', 'variables.gold'];
    assert.deepEqual((await game.call('game_read', {readings})).values, expected, clicks.join());
  }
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
  const game = await playOne(server, {type: 'Timer', seconds: 0}, {type: 'Panel', open: true, pauseGame: false});
  await game.step(5);
  assert.equal(await game.read('It', 'Beats'), 5);
});

test('close_shuts_a_panel_and_lets_the_game_go_on', async () => {
  const game = await server.play([{name: 'Clock', components: [{type: 'Timer', seconds: 0}]}, {name: 'It', components: [{type: 'Panel', open: true}]}]);
  await game.step(5);
  await game.step({frames: 3, acts: [on('Close')]});
  assert.deepEqual([await game.read('It', 'Open'), await game.read('Clock', 'Beats')], [false, 3]);
});

test('button_is_drawn_in_its_color_with_its_label_or_else_its_name', async () => {
  const [, face, name] = await drawn(await playOne(server, {type: 'Button', color: '#102030'}));
  const [, , label] = await drawn(await playOne(server, {type: 'Button', label: 'Go'}));
  assert.deepEqual([face.fill, name.text, label.text], ['#102030FF', 'It', 'Go']);
});

test('game_moves_says_when_a_panel_leaves_nothing_to_do', async () => {
  const whyOf = async (action) => {
    const game = await server.play([{components: [{type: 'Panel', open: true}], children: [button('It', {action})]}]);
    return (await game.call('game_moves')).why;
  };
  assert.match(await whyOf('None'), /paused by an open panel/);
  assert.equal(await whyOf('ClosePanel'), undefined);
});
