// `hooks.moves` and the `move` act: listing, legality, teams, seats, bots, secrets and refusals.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {place, ticTacToeEnds, ticTacToeFiles} from '../../support/board_games.js';
import {Game, shareServer, startServer} from '../../support/harness.js';

const server = shareServer({files: ticTacToeFiles});
let count = 0;

/** A Script whose file has `body` from its line 2, with the table as `S`. */
function script(body) {
  const file = `S${++count}`;
  const head = 'local S = {values = {}, hooks = {}, on = {}, actions = {Go = function(self, with, team) self.got = {with, team} end}}';
  server.writeFiles({[`Scripts/${file}.lua`]: `${head}\n${body}\nreturn S\n`});
  return {type: 'Script', file};
}

const listing = (list) => `function S.hooks.moves(self) return ${list} end`;
const play = (body, args, ...others) => server.play([{name: 'Board', components: [script(body)]}, ...others], args);
const moves = async (game, args) => (await game.call('game_moves', args)).moves;
const values = (game) => game.read('Board', 'Script.values');
const outcome = async (game, act) => (await game.act(act)).acts[0];
const go = (value, team) => ({type: 'move', entity: 'Board', action: 'Go', with: value, team});
const seatOf = (game, team) => new Game(game.client, {run: game.started.seats[team]});
const warnings = (game) => game.events({type: 'warning'});

test('each_entry_is_listed_as_a_move_that_is_ready_to_send', async () => {
  const game = await server.play('TicTacToe');
  const listed = await moves(game);
  assert.deepEqual(listed, [1, 2, 3, 4, 5, 6, 7, 8, 9].map((cell) => ({...place(cell, 'X'), entity: '#1'})));
  assert.equal((await outcome(game, listed[4])).taken, true);
  assert.deepEqual(await values(game), {cells: [0, 0, 0, 0, 'X', 0, 0, 0, 0], turn: 'O'});
  assert.deepEqual(await moves(game, {team: 'X'}), []);
  assert.equal((await moves(game, {team: 'O'})).length, 8);
});

test('an_entry_has_none_of_the_keys_of_the_one_before', async () => {
  const game = await play(listing('{{action = "Go", with = 1, team = "Red"}, {action = "Go"}}'));
  assert.deepEqual((await moves(game)).map((move) => [move.with, move.team]), [[1, 'Red'], [undefined, undefined]]);
});

test('a_move_that_is_not_listed_is_refused_and_changes_nothing', async () => {
  const game = await server.play('TicTacToe');
  await game.act(place(5));
  const before = await values(game);
  for (const [act, reason] of [
    [place(5), 'Place with 5 is not allowed now; game_moves lists what is.'],
    [place(), 'Place with null is not allowed now; game_moves lists what is.'],
    [place(1, 'X'), "It is not X's move but O's."],
  ]) {
    const refused = await outcome(game, act);
    assert.deepEqual([refused.taken, refused.reason], [false, reason]);
  }
  assert.deepEqual(await values(game), before);
  assert.equal((await game.fails('game_act', {acts: [place(1, 'Q')]})).code, 'not_found');
  assert.match((await game.fails('game_act', {acts: [{...place(1), action: 'Plase'}]})).message, /"Place"/);
});

test('moves_in_one_frame_are_judged_one_after_another', async () => {
  const game = await server.play('TicTacToe');
  const {acts} = await game.act(...[1, 4, 4, 2, 5, 3, 6].map((cell) => place(cell)));
  assert.deepEqual(acts.map(({taken}) => taken), [true, true, false, true, true, true, false]);
  assert.equal((await values(game)).result, 'XWins');
  assert.equal((await outcome(game, place(9, 'O'))).reason, '"Board" has no moves now.');
});

test('with_is_any_plain_data_and_reaches_the_action_as_it_was_listed', async () => {
  const data = ['nil', '"5"', '""', '7', 'false', '{}', '{from = {1, 2.0}, to = "a"}', 'self.entity', 'self.entity.position'];
  const game = await play(listing(`{${data.map((value) => `{action = "Go", with = ${value}, team = "A"}`)}}`));
  const got = [];
  for (const move of await moves(game)) {
    assert.equal((await outcome(game, move)).taken, true);
    got.push((await values(game)).got[0]);
  }
  assert.deepEqual(got, [undefined, '5', '', 7, false, [], {from: [1, 2], to: 'a'}, {$entity: 1}, {x: 0, y: 0}]);
  for (const given of [{to: 'a', from: [1, 2]}, '{"to": "a", "from": [1, 2]}']) {
    await game.act(go('7'), go(given));
    assert.deepEqual((await values(game)).got, [{from: [1, 2], to: 'a'}, 'A']);
  }
});

test('a_list_that_follows_the_clock_is_asked_in_the_frame_of_the_act', async () => {
  const game = await play(listing('{{action = "Go", with = Game.Frame()}}'));
  assert.equal((await moves(game))[0].with, 0);
  assert.equal((await outcome(game, go(1))).taken, true);
});

test('a_move_with_no_team_is_its_entitys_and_waits_for_its_turn', async () => {
  const game = await server.play([
    {name: 'Turns', components: [{type: 'TurnOrder', teams: 'Blue, Red', computerTeams: ''}]},
    {name: 'Other', components: [{type: 'TurnTaker', team: 'Blue'}]},
    {name: 'Board', components: [{type: 'TurnTaker', team: 'Red'}, script(listing('{{action = "Go", with = 1}}'))]},
  ]);
  const own = async () => (await moves(game)).filter(({type}) => type === 'move');
  await game.step(30);
  assert.deepEqual(await own(), []);
  assert.equal((await outcome(game, go(1))).reason, '"Board" must wait for its turn.');
  await game.step({acts: [{type: 'press', action: 'EndTurn'}], seconds: 2});
  assert.deepEqual(await own(), [{...go(1, 'Red'), entity: '#3'}]);
  await game.act(go(1));
  assert.deepEqual((await values(game)).got, [1, 'Red']);
});

test('a_seat_sends_only_its_own_teams_moves', async () => {
  const game = await server.play('TicTacToe', {seats: ['X', 'O']});
  const [x, o] = [seatOf(game, 'X'), seatOf(game, 'O')];
  assert.deepEqual([(await moves(x)).length, (await moves(o)).length], [9, 0]);
  assert.equal((await outcome(o, place(1))).taken, false);
  assert.equal((await o.fails('game_act', {acts: [place(1, 'X')]})).code, 'refused');
  const reply = await x.act(place(1));
  assert.deepEqual([reply.acts[0].taken, reply.canAct], [true, false]);
  assert.equal((await o.step()).canAct, true);
  assert.equal((await server.fails('game_start', {scene: 'TicTacToe', seats: ['X', 'Q']})).code, 'not_found');
});

test('a_team_whose_name_the_rules_put_together_exists_before_its_turn', async () => {
  const game = await play(listing('{{action = "Go", team = "P" .. (self.got and 2 or 1)}}'), {seats: ['P1', 'P2']});
  assert.deepEqual(await moves(seatOf(game, 'P2')), []);
});

test('bots_play_the_listed_moves_to_an_end', async () => {
  const until = ticTacToeEnds.map(({message}) => ({message}));
  const report = await server.call('playtest', {scene: 'TicTacToe', games: 40, bot: 'random', until});
  assert.equal(report.outcomes.reduce((sum, {games}) => sum + games, 0), 40);
  assert.match(JSON.stringify(report), /"move Place"/);
  const game = await server.play('TicTacToe', {bot: 'first'});
  await game.step({until});
  assert.deepEqual((await values(game)).cells, ['X', 'O', 'X', 'O', 'X', 'O', 'X', 0, 0]);
});

test('moves_rewind_survive_a_restart_and_become_a_test', async (context) => {
  const first = await startServer({files: ticTacToeFiles}, context);
  const game = await first.play('TicTacToe');
  for (const cell of [1, 4, 2, 5, 3]) await game.act(place(cell));
  await game.call('test_save', {name: 'Top', expect: [{message: 'XWins'}]});
  await first.kill();
  const again = new Game(await startServer({folder: first.folder}, context), game.started);
  assert.equal((await again.client.call('test_run')).passed, 1);
  assert.deepEqual(await moves(again), []);
  await again.call('game_rewind', {frame: 2});
  assert.deepEqual((await moves(again)).map((move) => move.with), [2, 3, 5, 6, 7, 8, 9]);
});

test('moves_only_reads', async () => {
  const game = await play('function S.hooks.moves(self) self.asked = true return {{action = "Go", with = 1}} end');
  await game.act(...(await moves(game)));
  assert.deepEqual(await values(game), {got: [1]});
});

for (const [name, list, code, words, left] of [
  ['is_no_table', '5', 'script_error', /a number where a list/, 0],
  ['is_one_move', '{action = "Go"}', 'script_error', /not every key is a place in a list/, 0],
  ['has_a_gap', '{{action = "Go"}, nil, {action = "Go"}}', 'script_error', /no gap/, 1],
  ['has_a_number', '{1, {action = "Go"}}', 'script_error', /entry 1 is a number/, 1],
  ['lacks_an_action', '{{action = "Go"}, {with = 1}}', 'script_error', /entry 2 .*`action`: it is missing/, 1],
  ['names_no_action', '{{action = "Goo"}}', 'script_error', /Did you mean "Go"/, 0],
  ['has_a_function', '{{action = "Go", with = {print}}, {action = "Go"}}', 'script_error', /`with\[1\]` is a function/, 1],
  ['has_a_number_for_a_team', '{{action = "Go", team = 1}}', 'script_error', /`team`: it must be a string/, 0],
  ['misspells_a_key', '{{action = "Go", lable = "x", score = 1}}', 'script_error', /`lable`.*`label`/, 1],
  ['names_no_entity', '{{action = "Go", click = "Bord"}}', 'script_error', /`click`.*Board/, 0],
  ['names_no_input', '{{action = "Go", press = "Lefft"}}', 'script_error', /`press`.*"Left"/, 0],
  ['drags_to_nowhere', '{{action = "Go", drag = "Board"}}', 'script_error', /`drag` and `to` go together/, 0],
  ['fails', 'self.no.such', 'script_error', /attempt to index/, 0],
  ['changes_the_game', 'Game.Random()', 'script_error', /only reads/, 0],
  ['never_ends', '(function() while true do end end)()', 'script_budget', /budget of instructions/, 0],
]) {
  test(`a_list_that_${name}_is_a_warning_with_its_line`, async () => {
    const game = await play(listing(list));
    const reply = await game.call('game_moves');
    const events = await warnings(game);
    assert.deepEqual([reply.moves.length, reply.warnings.length, events.map((event) => event.name)], [left, 1, [code]]);
    for (const sentence of [reply.warnings[0], events[0].message]) {
      assert.match(sentence, /Scripts\/S\d+\.lua:2: /);
      assert.match(sentence, words);
    }
    assert.equal(await game.read('Board', 'Script.isStopped'), false);
  });
}

const withSecrets = `S.values = {answer = 42, redHand = {7}, open = 1}
S.hooks.secrets = {answer = true, redHand = "Red"}
${listing('{{action = "Go", with = self.redHand[1], team = "Red"}, {action = "Go", with = self.answer // 10, team = "Blue"}}')}
function S.actions.Fail() error("no") end`;

test('a_seat_lacks_the_secrets_and_has_the_moves_of_the_real_game', async () => {
  const game = await play(withSecrets, {seats: ['Red', 'Blue']});
  const [red, blue] = [seatOf(game, 'Red'), seatOf(game, 'Blue')];
  assert.deepEqual(await values(game), {answer: 42, open: 1, redHand: [7]});
  assert.deepEqual(await values(red), {open: 1, redHand: [7]});
  assert.deepEqual(await values(blue), {open: 1});
  assert.deepEqual((await moves(blue)).map((move) => move.with), [4]);
  assert.deepEqual((await blue.call('game_read', {readings: [{lua: 'Game.Find("Board").Script:Value("answer")'}]})).values, [null]);
  await game.act({type: 'do', entity: 'Board', action: 'Fail'});
  assert.deepEqual(await values(blue), {open: 1});
});

test('where_a_script_has_secrets_only_the_mover_is_told_the_with', async () => {
  const game = await play(withSecrets, {seats: ['Red', 'Blue']});
  await seatOf(game, 'Red').act(go(7));
  const told = async (team) => JSON.stringify(await seatOf(game, team).events({type: 'action'})).includes(':7');
  assert.deepEqual([await told('Red'), await told('Blue')], [true, false]);
});

const refusing = `${listing('{{action = "Buy"}}')}
local function refuse(self) self.spent = true print("no") pcall(Game.Refuse, "Too dear.") self.after = true end
S.actions.Buy, S.clicked, S.on.Buy = refuse, refuse, refuse`;

for (const act of [
  {type: 'move', entity: 'Board', action: 'Buy'},
  {type: 'do', entity: 'Board', action: 'Buy'},
  {type: 'click', entity: 'Board'},
  {type: 'send', message: 'Buy'},
]) {
  test(`refuse_ends_the_call_of_a_${act.type}_act_and_puts_self_back`, async () => {
    const game = await play(refusing);
    const {acts} = await game.act(act, {type: 'do', entity: 'Board', action: 'Go', with: 1});
    assert.deepEqual(acts.map(({taken, reason}) => [taken, reason]), [[false, 'Too dear.'], [true, undefined]]);
    assert.deepEqual(await values(game), {got: [1]});
    assert.deepEqual(await warnings(game), []);
  });
}

for (const [name, body] of [
  ['after_a_change', 'function S.actions.Buy(self) Game.SetFlag("Paid") Game.Refuse("No.") end'],
  ['in_a_later_call', 'function S.actions.Buy(self) Game.Send("Then") end function S.on.Then() Game.Refuse("No.") end'],
  ['with_no_act', 'function S.actions.Buy() end function S.update() Game.Refuse("No.") end'],
]) {
  test(`refuse_${name}_is_an_error`, async () => {
    const game = await play(body);
    assert.equal((await outcome(game, {type: 'do', entity: 'Board', action: 'Buy'})).taken, true);
    assert.match((await warnings(game))[0].message, /lua:2: Game.Refuse must come before any change/);
  });
}

test('the_computer_has_the_teams_that_no_seat_or_person_has', async () => {
  const turns = {name: 'Turns', components: [{type: 'TurnOrder', teams: 'Player, Enemy, Ally', computerTeams: 'Enemy, Ally'}]};
  const game = await play(listing('{{action = "Go", team = "X"}, {action = "Go", team = "O"}}'), {seats: ['X', 'Ally']}, turns);
  const readings = ['X', 'O', 'Player', 'Enemy', 'Ally'].map((team) => ({lua: `Game.IsComputer("${team}")`}));
  assert.deepEqual((await game.call('game_read', {readings})).values, [false, true, false, true, false]);
});

test('game_explain_follows_a_change_back_to_its_move', async () => {
  const game = await server.play('TicTacToe');
  await game.act(place(5, 'X'));
  const {causes} = await game.call('game_explain', {entity: 'Board', field: 'Script.values.turn'});
  assert.match(causes.map(({text}) => text).join('\n'), /Place[^]*move/);
});

test('a_list_may_be_kept_in_self_or_in_the_file', async () => {
  for (const list of ['self.list', 'S.values.list']) {
    const game = await play(`S.values.list = {{action = "Go", with = {1, 2}, team = "A"}} ${listing(list)}`);
    await game.act(...(await moves(game)));
    assert.deepEqual((await values(game)).got, [[1, 2], 'A']);
  }
});
