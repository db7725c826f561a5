// How a person makes a script's moves: clicks, drags, keys and buttons, and what the view shows.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {Game, shareServer} from '../../support/harness.js';

const server = shareServer();
let count = 0;

const square = (name, x) => ({name, position: [x, 0], components: [{type: 'Shape'}]});
const squares = [square('A', 0), square('B', 2), square('C', 4), square('D', 6)];

/** A Board with the id 5 beside four squares. Each of its moves is Go, and keeps its `with`. */
function play(entries, {args, others = [], body = ''} = {}) {
  const file = `S${++count}`;
  server.writeFiles({[`Scripts/${file}.lua`]: `local S = {hooks = {}, actions = {}}
    function S.actions.Go(self, with) self.got = with end
    function S.hooks.moves(self) return {${entries.map((entry) => `{action = "Go", ${entry}}`)}} end
    ${body}
    return S`});
  return server.play([...squares, {name: 'Board', components: [{type: 'Script', file}]}, ...others], args);
}

/** The `with` of the move that an act made; else why it was refused. */
async function made(game, act) {
  const [{taken, reason}] = (await game.act(act)).acts;
  return taken ? game.read('Board', 'Script.values.got') : reason;
}

const view = (game) => server.resource(`diorama://draw/run/${game.run}`);

/** The names of the entities that draw more than their own Shape. */
async function lit(game) {
  const {items, entities} = await view(game);
  return entities.filter(({id}) => items.filter(({entity}) => entity === id).length > 1).map(({name}) => name);
}

test('a_click_on_a_moves_entity_makes_it_and_any_other_is_refused', async () => {
  const game = await play(['with = 1, click = "A"', 'with = 2, click = Game.Find("B")']);
  assert.equal(await made(game, {type: 'click', entity: 'A'}), 1);
  assert.equal(await made(game, {type: 'click', position: [2.4, 0.4]}), 2);
  assert.equal(await made(game, {type: 'click', entity: 'C'}), 'That makes no move now.');
  assert.deepEqual(await lit(game), ['A', 'B']);
  assert.deepEqual((await view(game)).entities.filter(({clickable}) => clickable).map(({name}) => name), ['A', 'B']);
});

test('a_drag_that_stays_on_what_can_be_clicked_is_a_click', async () => {
  const game = await play(['with = 1, click = "A"', 'with = 2, click = "B"']);
  assert.equal(await made(game, {type: 'drag', entity: 'A', position: [2, 0]}), 'That makes no move now.');
  assert.equal(await made(game, {type: 'drag', entity: 'A', position: [0.2, 0]}), 1);
});

test('an_entity_with_no_area_is_clicked_through_what_is_inside_it', async () => {
  const game = await play(['with = 1, click = "Group"'], {others: [{name: 'Group', position: [0, 5], children: [square('Part', 3)]}]});
  assert.equal(await made(game, {type: 'click', position: [3, 5]}), 1);
  assert.equal(await made(game, {type: 'click', entity: 'Part'}), 1);
});

test('a_button_that_lies_over_a_moves_entity_gets_the_click', async () => {
  const game = await play(['with = 1, click = "A"'], {others: [{name: 'Menu', components: [{type: 'Button', action: 'Send', message: 'Hi'}]}]});
  assert.equal(await made(game, {type: 'click', position: [0, 0]}), null);
  assert.equal((await game.events({type: 'message', name: 'Hi'})).length, 1);
});

test('a_drag_makes_its_move_when_it_drops_and_until_then_lights_where_it_can_go', async () => {
  const game = await play(['with = 1, drag = "A", to = "C"', 'with = 2, drag = "B", to = "D"']);
  assert.deepEqual(await lit(game), ['A', 'B', 'C', 'D']);
  assert.equal(await made(game, {type: 'drag', entity: 'A', position: [4, 0], drop: false}), null);
  assert.deepEqual(await lit(game), ['A', 'C']);
  assert.equal(await made(game, {type: 'drag', entity: 'A', to: 'D'}), 'No move takes "A" there.');
  assert.deepEqual(await lit(game), ['A', 'B', 'C', 'D']);
  assert.equal(await made(game, {type: 'drag', entity: 'A', position: [4, 0]}), 1);
  assert.equal(await made(game, {type: 'drag', entity: 'B', to: 'D'}), 2);
});

test('a_key_makes_its_move_and_one_that_nothing_reads_is_refused', async () => {
  const game = await play(['with = 1, press = "Left"', 'with = 2, press = "up"'], {body: 'S.inputs = {"Fire"}'});
  assert.equal(await made(game, {type: 'press', action: 'Left'}), 1);
  assert.equal(await made(game, {type: 'hold', action: 'Up'}), 2);
  assert.equal(await made(game, {type: 'press', action: 'Right'}), 'Right makes no move now.');
  assert.equal(await made(game, {type: 'press', action: 'Fire'}), 2);
});

test('moves_with_no_gesture_are_buttons_that_choose_presses', async () => {
  const game = await play(['with = 1, click = "A"', 'with = 2, label = "Pass"', 'with = 3']);
  const buttons = (await view(game)).items.filter(({choice, text}) => choice && text);
  assert.deepEqual(buttons.map(({choice, text}) => [choice, text]), [[1, 'Pass'], [2, 'Go 3']]);
  assert.equal(await made(game, {type: 'choose', choice: 2}), 3);
  assert.equal(await made(game, {type: 'choose', choice: 'Pass'}), 2);
  assert.equal(await made(game, {type: 'choose', choice: 3}), 'No button is "3". Give its label, or a number from 1 to 2.');
});

test('a_seat_is_shown_and_makes_only_its_own_teams_gestures', async () => {
  const game = await play(['with = 1, team = "X", click = "A"', 'with = 2, team = "O", click = "B"'], {args: {seats: ['X', 'O']}});
  const seat = new Game(server, {run: game.started.seats.O});
  assert.deepEqual(await lit(seat), ['B']);
  assert.equal(await made(seat, {type: 'click', entity: 'A'}), 'That makes no move now.');
  assert.equal(await made(seat, {type: 'click', entity: 'B'}), 2);
});

test('a_paused_game_has_no_moves', async () => {
  const game = await play(['with = 1, click = "A"'], {others: [{name: 'Menu', position: [0, 9], components: [{type: 'Panel', open: true}]}]});
  assert.deepEqual((await game.call('game_moves')).moves, []);
  assert.match(await made(game, {type: 'click', entity: 'A'}), /paused/);
  assert.match(await made(game, {type: 'move', entity: 'Board', action: 'Go', with: 1}), /paused/);
});

const shop = (values) => ({name: 'Shop', position: [0, 5], components: [{type: 'Panel', open: true}], children: [{name: 'Buy', components: [{type: 'Button', ...values}]}]});

test('a_pause_leaves_only_the_moves_of_the_panel_that_pauses', async () => {
  const game = await play(['with = 1, click = "A"', 'with = 2, click = "Buy"', 'with = 3'], {others: [shop()]});
  assert.deepEqual((await game.call('game_moves')).moves.map((move) => move.with), [2]);
  assert.equal(await made(game, {type: 'click', position: [0, 5]}), 2);
  assert.match(await made(game, {type: 'click', entity: 'A'}), /paused/);
  assert.match(await made(game, {type: 'move', entity: 'Board', action: 'Go', with: 1}), /paused/);
  await game.act({type: 'do', entity: 'Shop', action: 'Close'});
  assert.equal(await made(game, {type: 'click', entity: 'A'}), 1);
});

test('a_button_that_is_pressed_by_keys_makes_the_move_of_its_click', async () => {
  const game = await play(['with = 2, click = "Buy"'], {others: [shop({byKeys: true})]});
  assert.equal(await made(game, {type: 'press', action: 'Interact'}), 2);
});

test('moves_wait_while_a_dialogue_shows', async () => {
  server.writeFiles({'Scripts/talk.json': {format: 1, scripts: {greet: [{action: 'SHOW_DIALOG', text: 'Hello.'}]}}});
  const game = await play(['with = 1, click = "A"'], {others: [{components: [{type: 'ScriptSlots', onLoad: 'greet'}]}]});
  assert.deepEqual((await game.call('game_moves')).moves, [{type: 'press', action: 'Interact'}]);
  assert.deepEqual(await lit(game), []);
  assert.match(await made(game, {type: 'move', entity: 'Board', action: 'Go', with: 1}), /must wait for the dialogue to end/);
  await game.act({type: 'press', action: 'Interact'});
  assert.equal(await made(game, {type: 'click', entity: 'A'}), 1);
});
