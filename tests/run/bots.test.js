// The search bot, Lua bots, and bots by team.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {place, ticTacToeEnds, ticTacToeFiles} from '../support/board_games.js';
import {copyExamples, eventually, Game, isBrief, shareServer, startServer, uncachedBuild, writeFiles} from '../support/harness.js';

const scripted = (file) => ({format: 1, entities: [{name: 'Board', components: [{type: 'Script', file}]}]});

/** One pick of four, which wins if it is the `answer`. */
const guessing = (answer, more = '') => `local Board = {hooks = {}, actions = {}}
function Board.start(self) self.hidden = math.random(4) end
function Board.hooks.moves(self)
  local list = {}
  for i = 1, self.done and 0 or 4 do list[i] = {action = "Pick", with = i} end
  return list
end
function Board.actions.Pick(self, pick) self.done = true; Game.Send(pick == ${answer} and "Won" or "Lost") end
${more}
return Board`;
const secret = 'Board.hooks.secrets = {hidden = true}\n';
const scripts = {
  Open: guessing('self.hidden'),
  Die: guessing('math.random(4)'),
  Peeked: guessing('self.hidden', secret),
  Guessed: guessing('self.hidden', `${secret}function Board.hooks.guess(self, team) self.hidden = math.random(4) end`),
  TopCard: guessing('Game.Find("Deck").Deck.top.Card.value'),
  Ace: `return {hooks = {moves = function(self)
    local list = {}
    for i, card in ipairs(self.done and {} or Game.Find("Deck").children) do list[i] = {action = "Pick", with = i} end
    return list
  end}, actions = {Pick = function(self, i) self.done = true; Game.Send(Game.Find("Deck").children[i].Card.value == 1 and "Won" or "Lost") end}}`,
  Last: 'return {choose = function(self, moves, team) return moves[#moves] end}',
  Own: 'return {values = {cell = 5}, choose = function(self, moves, team) if #moves == 9 and team == "X" then return {type = "move", entity = Game.Find(moves[1].entity), action = "Place", with = self.cell} end end}',
  Any: 'return {choose = function(self, moves) return moves[math.random(#moves)] end}',
  Cheat: 'return {choose = function(self, moves) return moves[Game.Find("Board").Script.values.hidden or 1] end}',
  Writes: 'return {choose = function(self, moves)\n Game.Send("XWins") end}',
};
const deck = {name: 'Deck', components: [{type: 'Deck'}], children: [1, 2, 3, 4].map((value) => ({name: `Card ${value}`, components: [{type: 'Card', value}]}))};
const files = {...ticTacToeFiles};
for (const [name, source] of Object.entries(scripts)) files[`Scripts/${name}.lua`] = source;
for (const name of ['Open', 'Die', 'Peeked', 'Guessed']) files[`${name}.scene.json`] = scripted(name);
for (const name of ['TopCard', 'Ace']) files[`${name}.scene.json`] = {format: 1, entities: [deck, ...scripted(name).entities]};
const folder = copyExamples();
writeFiles(folder, files);
const server = shareServer({folder});

const ticTacToe = {scene: 'TicTacToe', until: ticTacToeEnds};
const wonOrLost = [{message: 'Won'}, {message: 'Lost'}];
const duel = {scene: 'Duel', until: [{message: 'Victory'}, {message: 'Defeat'}]};
const fourEnds = [{message: 'RedWins', winner: 'Red'}, {message: 'YellowWins', winner: 'Yellow'}, {message: 'Draw'}];
const counts = (report) => report.outcomes.map(({games}) => games);
const cells = async (game) => (await game.read('Board', 'Script.values')).cells;
const marks = async (game) => (await cells(game)).filter(Boolean).length;

test('the_search_bot_never_loses_tic_tac_toe', async () => {
  const games = isBrief ? 3 : 50;
  const first = await server.call('playtest', {...ticTacToe, games, bots: {X: 'search', O: 'random'}});
  const second = await server.call('playtest', {...ticTacToe, games, bots: {X: 'random', O: 'search'}});
  assert.deepEqual([counts(first)[1], first.unfinished, counts(second)[0], second.unfinished], [0, 0, 0, 0]);
  assert.deepEqual(first.outcomes.map(({winner}) => winner), ['X', 'O', undefined]);
  assert.ok(counts(first)[0] + counts(second)[1] >= games, 'it wins most of them');
  assert.deepEqual(counts(await server.call('playtest', {...ticTacToe, games: 2, bot: 'search'})), [0, 0, 2]);
});

// With a tenth of the default `think`, for speed. A fair coin wins 20 of 30 about once in twenty tries.
test('the_search_bot_wins_most_duels', {skip: isBrief}, async () => {
  const games = {...duel, games: 30, fps: 5};
  const report = await server.call('playtest', {...games, bot: 'search', think: 20});
  const random = await server.call('playtest', {...games, bot: 'random'});
  assert.ok(counts(report)[0] >= 20 && counts(random)[0] <= 6, `${counts(report)} against ${counts(random)}`);
  assert.deepEqual([report.warned, report.peeks], [0, undefined]);
});

test('the_search_bot_guesses_what_is_hidden_no_better_than_chance', async () => {
  const games = isBrief ? 40 : 200;
  const play = (scene) => server.call('playtest', {scene, games, bot: 'search', think: 16, until: wonOrLost});
  assert.deepEqual(counts(await play('Open')), [games, 0]);
  for (const scene of ['Die', 'Guessed', 'TopCard', 'Ace']) {
    const {outcomes, peeks, warned, unfinished} = await play(scene);
    assert.ok(Math.abs(outcomes[0].share - 0.25) < 3 * Math.sqrt((0.25 * 0.75) / games), `${scene}: ${outcomes[0].share}`);
    assert.deepEqual([peeks, warned, unfinished], [undefined, 0, 0]);
  }
  const peeked = await play('Peeked');
  assert.deepEqual([counts(peeked), peeked.peeks], [[games, 0], true]);
  assert.equal((await server.call('game_start', {scene: 'Peeked', bot: 'search', until: wonOrLost})).peeks, true);
});

test('a_click_on_a_hidden_card_is_a_click_on_its_place', async () => {
  server.writeFiles({'Scripts/Flip.lua': 'return {clicked = function(self) Game.Send(self.entity.Card.value == 1 and "Won" or "Lost") end}'});
  const scene = server.makeScene([1, 2, 3, 4].map((value) => ({name: `Card ${value}`, position: [2 * value, 0], components: [{type: 'Card', value, faceUp: false}, {type: 'Script', file: 'Flip'}]})));
  const {outcomes} = await server.call('playtest', {scene, games: 40, bot: 'search', think: 16, until: wonOrLost});
  assert.ok(outcomes[0].games + outcomes[1].games === 40 && outcomes[0].games < 19, `${outcomes[0].games}`);
});

test('a_bots_game_is_the_same_on_any_threads_and_in_a_run', async () => {
  const setups = [
    {scene: 'ConnectFour', until: fourEnds, bots: {Red: 'search', Yellow: 'Scripts/Any.lua'}, think: 8},
    {...duel, bots: {Player: 'search', Rival: 'random'}, think: 2, fps: 5},
  ];
  for (const setup of setups.slice(0, isBrief ? 1 : 2)) {
    const playtest = {...setup, games: 2, measure: [{field: 'hash'}]};
    const report = await server.call('playtest', {...playtest, threads: 1});
    assert.deepEqual(await server.call('playtest', {...playtest, threads: 2}), report);
    assert.deepEqual([report.unfinished, report.warned, report.readings[0].distinct], [0, 0, 2]);
    const {value, example} = report.readings[0].commonest[1];
    const game = await server.play(setup.scene, {...setup, seed: example});
    const until = setup.until.map(({message}) => ({message}));
    const {values, frame} = await game.step({seconds: 600, until, watch: ['hash']});
    assert.deepEqual(values, [value]);

    const {run} = await game.call('game_rewind', {frame: frame >> 1, fork: true});
    assert.deepEqual((await server.call('game_step', {run, seconds: 600, until, watch: ['hash']})).values, [value]);
    await game.call('test_save', {name: setup.scene + 'Bots', expect: [{field: 'frame', value: frame}]});
    for (const source of [{replay: game.run}, {test: setup.scene + 'Bots'}]) {
      const again = new Game(server, await server.call('game_start', source));
      assert.deepEqual((await again.step({frames: frame, watch: ['hash']})).values, [value]);
    }
  }
});

test('a_bot_survives_a_restart', async (context) => {
  const setup = {until: ticTacToeEnds, bots: {X: 'search', O: 'Scripts/Any.lua'}, think: 10, seed: 5};
  const first = await startServer({files}, context);
  const [game, whole] = [await first.play('TicTacToe', setup), await first.play('TicTacToe', setup)];
  await game.step(2);
  const {values} = await whole.step({frames: 9, watch: ['hash']});
  await first.kill();
  const second = await startServer({folder: first.folder}, context);
  assert.deepEqual((await second.call('game_step', {run: game.run, frames: 7, watch: ['hash']})).values, values);
});

test('a_bot_plays_only_its_team', async () => {
  const game = await server.play('TicTacToe', {until: ticTacToeEnds, bots: {O: 'search'}});
  await game.step(5);
  assert.equal(await marks(game), 0);
  await game.step({frames: 5, acts: [place(1)]});
  assert.deepEqual(await cells(game), ['X', 0, 0, 0, 'O', 0, 0, 0, 0]);

  const four = await server.play('ConnectFour', {bots: {Red: 'first', Yellow: 'first'}});
  await four.step(100);
  assert.equal((await four.read('Board', 'Script.values')).result, 'RedWins');
});

test('a_seat_waits_for_a_bots_move', async () => {
  const {seats} = await server.call('game_start', {...ticTacToe, seats: ['O'], bots: {X: 'first'}});
  assert.equal((await server.call('game_step', {run: seats.O})).canAct, true);
  await server.call('game_step', {run: seats.O, acts: [place(5)]});
  const {moves} = await server.call('game_moves', {run: seats.O});
  assert.deepEqual(moves.map((move) => move.with), [3, 4, 6, 7, 8, 9]);
});

test('the_server_answers_while_a_bot_thinks', async () => {
  const game = await server.play('ConnectFour', {until: fourEnds, bot: 'search', think: 1_000_000});
  await game.call('game_play', {playing: true});
  await new Promise((resolve) => setTimeout(resolve, 60));
  assert.equal(await game.read('frame'), 0);
  await game.stop();

  const quick = await server.play('TicTacToe', {until: ticTacToeEnds, bots: {X: 'search'}, think: 50});
  await quick.call('game_play', {playing: true});
  await eventually(async () => (await marks(quick)) === 1);
  await quick.stop();
});

test('the_search_bot_jumps_a_pit_in_real_time', {skip: isBrief}, async () => {
  const ground = (x, width) => ({name: 'Ground', position: [x, 1], components: [{type: 'Collider', size: [width, 1]}]});
  const hero = {name: 'Hero', components: [{type: 'Player', speed: 5, jump: 9}, {type: 'Body'}, {type: 'Collider', size: [0.8, 1]}]};
  const scene = server.makeScene([hero, ground(0, 6), ground(12, 14)]);
  const [x, y] = ['x', 'y'].map((axis) => ({entity: 'Hero', field: `position.${axis}`}));
  const setup = {scene, games: 4, until: [{...x, op: '>', value: 14}, {...y, op: '>', value: 2}], maxSeconds: 10};
  const report = await server.call('playtest', {...setup, bot: 'search', think: 30, score: x});
  assert.deepEqual(counts(report), [setup.games, 0]);
  assert.equal(counts(await server.call('playtest', setup))[0], 0);
});

test('a_lua_bot_returns_a_move_an_act_or_nil', async () => {
  const last = await server.play('TicTacToe', {bot: 'Scripts/Last.lua'});
  await last.step(3);
  assert.deepEqual(await cells(last), [0, 0, 0, 0, 0, 0, 'X', 'O', 'X']);
  const own = await server.play('TicTacToe', {bot: 'Scripts/Own.lua'});
  await own.step(3);
  assert.deepEqual(await cells(own), [0, 0, 0, 0, 'X', 0, 0, 0, 0]);
});

test('a_lua_bot_sees_no_secret_and_changes_nothing', async () => {
  const cheat = {games: 40, bot: 'Scripts/Cheat.lua', until: wonOrLost};
  assert.deepEqual(counts(await server.call('playtest', {...cheat, scene: 'Open'})), [40, 0]);
  assert.deepEqual(counts(await server.call('playtest', {...cheat, scene: 'Peeked'})), counts(await server.call('playtest', {...cheat, scene: 'Peeked', bot: 'first'})));

  const {unfinished, warnings} = await server.call('playtest', {...ticTacToe, games: 2, bot: 'Scripts/Writes.lua', maxSeconds: 1});
  assert.deepEqual([unfinished, warnings[0].code, warnings[0].count], [2, 'script_error', 2]);
  assert.match(warnings[0].message, /^Scripts\/Writes.lua:2: a bot only reads.*The bot is stopped\.$/);
  const game = await server.play('TicTacToe', {bot: 'Scripts/Writes.lua'});
  assert.equal((await game.step(3)).warningCount, 1);
});

test('a_bot_that_cannot_play_is_an_error', async () => {
  const cases = [
    [{bot: 'serch'}, 'invalid_argument', /no bot "serch".*"search"/],
    [{bot: 'Scripts/Lats.lua'}, 'not_found', /Scripts\/Last.lua/],
    [{bot: 'Scripts/TicTacToe.lua'}, 'invalid_argument', /choose\(self, moves, team\)/],
    [{bot: 'search'}, 'invalid_argument', /needs `until`/],
    [{bots: {Z: 'random'}}, 'not_found', /no team "Z"/],
    [{bots: {X: 3}}, 'invalid_argument', /bots.X: There is no bot/],
    [{bot: 'random', bots: {X: 'first'}}, 'invalid_argument', /not both/],
    [{bots: {X: 'first'}, seats: ['X']}, 'conflict', /has a seat/],
    [{bot: 'search', until: ticTacToeEnds, score: {entity: 'Board', field: 'name'}}, 'invalid_argument', /score: it must read a number/],
  ];
  for (const [args, code, words] of cases) {
    const error = await server.fails('game_start', {scene: 'TicTacToe', ...args});
    assert.deepEqual([error.code, words.test(error.message)], [code, true], error.message);
  }
});

test('the_positions_that_a_search_keeps_change_no_choice', {skip: !uncachedBuild && 'needs DIORAMA_UNCACHED'}, async (context) => {
  const [cached, uncached] = await Promise.all([{}, {program: uncachedBuild}].map((options) => startServer({files: ticTacToeFiles, ...options}, context)));
  // With too few simulations to play well, so that each one counts.
  const args = {scene: 'TicTacToe', games: 20, bot: 'search', think: 30, until: ticTacToeEnds, measure: [{field: 'hash'}]};
  const [ours, theirs] = await Promise.all([cached, uncached].map((on) => on.call('playtest', args)));
  assert.deepEqual([ours.outcomes, ours.readings], [theirs.outcomes, theirs.readings]);
});
