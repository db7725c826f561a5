// What a seat can and can't do to a game outside its own turn.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer, startServer} from '../support/harness.js';

const files = {
  'Scripts/Piece.lua': `return {values = {clicks = 0, shots = 0}, inputs = {"Fire"},
    clicked = function(self) self.clicks = self.clicks + 1 end,
    update = function(self) if Game.Input("Fire") then self.shots = self.shots + 1 end end}`,
  'Scripts/Board.lua': 'return {values = {clicks = 0}, clicked = function(self) self.clicks = self.clicks + 1 end}',
};
const env = {DIORAMA_STEP_SECONDS: '0.3'};
const server = shareServer({files, env});
const named = (name, ...components) => ({name, components});
const turns = (values) => named('Turns', {type: 'TurnOrder', teams: 'Blue, Red', computerTeams: '', between: 0, ...values});
const script = {type: 'Script', file: 'Piece'};
const piece = (team, component = script, taker = {}) => ({...named(team, {type: 'TurnTaker', team, ...taker}, {type: 'Sprite'}, component), position: [team === 'Red' ? 3 : 0, 0]});
const board = {...named('Board', {type: 'Sprite'}, {type: 'Script', file: 'Board'}), position: [9, 9]};
const click = (entity) => ({type: 'click', entity});
const press = (action) => ({type: 'press', action});
const taken = (reply) => reply.acts.map((act) => act.taken);
const movesOf = async (seat) => (await seat.call('game_moves')).moves;

async function sitDown(scene, on = server) {
  const host = await on.play(scene, {seats: ['Blue', 'Red']});
  const seat = (team) => Object.assign(Object.create(host), {run: host.started.seats[team]});
  return {host, blue: seat('Blue'), red: seat('Red')};
}

test('seat_reaches_a_script_only_on_its_own_piece_and_on_its_turn', async () => {
  const {host, blue, red} = await sitDown([turns(), piece('Blue'), piece('Red')]);
  const values = async () => [await host.read('Blue', 'Script.values'), await host.read('Red', 'Script.values')];
  const early = await red.act(click('Red'), {type: 'click', position: [3, 0]}, press('Fire'), click('Blue'));
  assert.deepEqual(early.acts.map(({reason}) => reason), [...Array(3).fill("It is not Red's turn but Blue's."), '"Blue" is Blue\'s, not Red\'s.']);
  assert.deepEqual(await movesOf(red), []);
  await red.act({type: 'hold', action: 'Fire'});
  assert.deepEqual(taken(await blue.act(click('Red'), click('Blue'), press('Fire'))), [false, true, true]);
  assert.deepEqual(await values(), [{clicks: 1, shots: 1}, {clicks: 0, shots: 0}]);
  await blue.act(press('EndTurn'));
  assert.deepEqual(await values(), [{clicks: 1, shots: 1}, {clicks: 0, shots: 1}]);
});

test('script_with_no_team_and_a_game_with_no_seats_take_clicks_at_any_time', async () => {
  const {host, red} = await sitDown([turns(), piece('Blue'), piece('Red'), board]);
  assert.deepEqual([taken(await red.act(click('Board'))), (await movesOf(red)).length], [[true], 1]);
  const alone = await server.play(host.scene);
  assert.deepEqual(taken(await alone.act({...click('Red'), team: 'Red'})), [true]);
});

test('step_script_on_a_piece_hears_only_its_own_seat_on_its_turn', async () => {
  const listen = [{action: 'CHECK_FOR_BUTTON_PRESS', button_id: 'Fire', success_script: 'shout'}];
  const slots = {type: 'ScriptSlots', onTick: 'listen'};
  const {host, blue, red} = await sitDown({scripts: {listen, shout: [{action: 'SEND', message: 'Bang'}]}, entities: [turns(), piece('Blue', slots), piece('Red', slots)]});
  await red.act(press('Fire'));
  await blue.act(press('Fire'));
  assert.deepEqual((await host.events({name: 'Bang'})).map(({frame, entity}) => [frame, entity.name]), [[2, 'Blue']]);
});

test('dialogue_of_a_seats_piece_is_that_seats_to_answer', async () => {
  const ask = [{action: 'SHOW_DIALOG', text: 'Well?', choices: ['Yes', 'No']}];
  const {blue, red} = await sitDown({scripts: {ask}, entities: [turns(), piece('Blue', {type: 'ScriptSlots', onLoad: 'ask'}), piece('Red')]});
  const yes = {type: 'choose', choice: 'Yes'};
  assert.deepEqual([await movesOf(red), taken(await red.act(yes, press('Interact'))), taken(await blue.act(yes))], [[], [false, false], [true]]);
});

test('seat_does_not_work_another_teams_switch', async () => {
  const {blue, red} = await sitDown([turns(), piece('Blue', {type: 'Switch'}), piece('Red')]);
  assert.deepEqual([await movesOf(red), taken(await red.act(click('Blue'))), taken(await blue.act(click('Blue')))], [[], [false], [true]]);
});

test('seat_uses_up_none_of_anothers_timed_turn_in_play_in_a_replay_or_in_a_test', async () => {
  const {host, blue, red} = await sitDown([turns({turnTime: 1, endAction: ''}), piece('Blue'), piece('Red'), board]);
  for (const act of [click('Red'), click('Board'), press('Jump'), {type: 'point', position: [0, 0]}]) await red.act(act);
  await red.act({...press('Jump'), at: 0}, {...click('Nobody'), at: 1});
  const wait = red.step({frames: 30});
  assert.deepEqual([(await wait).stopped, (await wait).canAct], ['budget', false]);
  await red.step({acts: [{...press('Jump'), frames: 30}, {...press('Jump'), after: 'idle'}]});
  assert.deepEqual([await host.read('frame'), await host.read('Turns', 'timeLeft'), await host.read('Board', 'Script.values.clicks')], [6, 1, 1]);
  await blue.step(30);
  await host.call('test_save', {name: 'Clock', expect: [{entity: 'Turns', field: 'timeLeft', value: 0.5}]});
  assert.equal((await server.call('test_run', {name: 'Clock'})).passed, 1);
  await host.call('game_rewind', {frame: 6});
  assert.equal(await host.read('Turns', 'timeLeft'), 1);
});

test('tap_between_turns_is_made_as_the_seats_turn_begins', async () => {
  for (const [act, value] of [[click('Red'), 'clicks'], [press('Fire'), 'shots']]) {
    const {host, blue, red} = await sitDown([turns({between: 0.5}), piece('Blue'), piece('Red'), board]);
    await blue.act(press('EndTurn'));
    assert.deepEqual([taken(await blue.act(click('Blue'))), (await red.act(click('Board'))).frame], [[false], 3]);
    const reply = await red.act(act);
    assert.deepEqual([taken(reply), reply.frame, await host.read('Red', `Script.values.${value}`)], [[true], 32, 1]);
  }
});

test('tap_after_the_others_last_action_is_not_lost', async () => {
  for (const between of [0, 0.1]) {
    const walker = (team) => piece(team, {type: 'GridMovement'}, {actions: 1});
    const {host, red} = await sitDown([turns({between}), walker('Blue'), walker('Red')]);
    await host.call('component_set', {entity: 'Blue', component: 'TurnTaker', values: {actionsUsed: 1}});
    assert.deepEqual(taken(await red.act(press('Down'))), [true]);
    await host.step(30);
    assert.deepEqual(await host.read('Red', 'position'), [3, 1]);
  }
});

test('seats_later_act_is_looked_up_in_its_frame_among_what_the_seat_sees', async (context) => {
  const own = await startServer({}, context);
  const secret = {...named('Note', {type: 'Panel', team: 'Red', open: true}), children: [named('Winner', {type: 'Button'})]};
  const next = own.makeScene([turns(), secret, named('Win', {type: 'Button', action: 'Send', message: 'Won'})]);
  const {blue} = await sitDown([turns(), named('Next', {type: 'Button', action: 'LoadScene', scene: next})], own);
  const {acts} = await blue.step({acts: [click('Next'), {...click('Win'), at: 120}, {...click('Winn'), at: 121}]});
  assert.deepEqual(taken({acts}), [true, true, false]);
  assert.match(acts[2].reason, /no entity "Winn".*Win\b/);
  assert.doesNotMatch(acts[2].reason, /Winner/);
});
