// game_solve: its three questions, its arguments and its limits.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {place, ticTacToeEnds, ticTacToeFiles} from '../support/board_games.js';
import {isBrief, makeProject, runProgram, shareServer, threadCheckedBuild, startServer} from '../support/harness.js';
import {sent, sokoban, solve, solveSokoban} from './fixtures.js';

const nim = `local Nim = { values = { left = 5, turn = "A" }, hooks = {}, actions = {} }
function Nim.hooks.moves(self)
  local list = {}
  for count = 1, math.min(self.left, 2) do list[count] = { action = "Take", with = count, team = self.turn } end
  return list
end
function Nim.actions.Take(self, count, team)
  self.left = self.left - count
  self.turn = team == "A" and "B" or "A"
  if self.left == 0 then Game.Send(team .. "Wins") end
end
return Nim`;
const counting = `return { values = { count = 0 }, actions = { Add = function(self, n) self.count = self.count + n end },
  hooks = { moves = function() return { { action = "Add", with = 2 }, { action = "Add", with = 4 } } end } }`;
const die = `return { actions = { Roll = function(self) self.done = true; Game.Send(math.random(2) == 1 and "Heads" or "Tails") end },
  hooks = { moves = function(self) return self.done and {} or { { action = "Roll" } } end } }`;
const files = {...ticTacToeFiles, 'Scripts/Nim.lua': nim, 'Scripts/Counting.lua': counting, 'Scripts/Die.lua': die};
const server = shareServer({files});

const scripted = (file, values) => [{name: 'Board', components: [{type: 'Script', file, values}]}];
const count = (op, value) => ({entity: 'Board', field: 'Script.values.count', op, value});
const nimEnds = [{message: 'AWins', winner: 'A'}, {message: 'BWins', winner: 'B'}];
const corridor = ['#######', '#@$ . #', '#######'];
const room = ['######', '#    #', '#@$. #', '#    #', '######'];
const twoCrates = ['#######', '#  .  #', '#@$$ .#', '#     #', '#######'];
const solved = {until: sent('Solved')};

test('tic_tac_toe_has_5478_positions_and_is_a_draw', async () => {
  const reply = await solve(server, 'TicTacToe', {ask: 'bestPlay', until: ticTacToeEnds});
  assert.deepEqual([reply.result, reply.positions, reply.complete, reply.winner], ['draw', 5478, true, undefined]);
  assert.deepEqual(reply.best.map((act) => act.with), [1, 2, 3, 4, 5, 6, 7, 8, 9]);
  assert.match(reply.assumes.join(), /seed 1/);
});

test('best_play_goes_on_from_a_run_and_leaves_it_alone', async () => {
  const game = await server.play('TicTacToe');
  const ask = () => game.call('game_solve', {ask: 'bestPlay', until: ticTacToeEnds});
  for (const act of [place(1, 'X'), place(5, 'O'), place(9, 'X')]) await game.act(act);
  const before = await game.read('hash');
  const drawn = await ask();
  assert.deepEqual([drawn.result, drawn.best.map((act) => act.with)], ['draw', [2, 4, 6, 8]]);
  assert.equal(await game.read('hash'), before);

  await game.act(place(3, 'O'));
  const won = await ask();
  assert.deepEqual([won.result, won.winner, won.best.map((act) => act.with)], ['win', 'X', [7]]);
  assert.deepEqual((await game.act(won.best[0])).acts, [{taken: true}]);
});

test('nim_is_lost_by_whoever_faces_a_multiple_of_three', async () => {
  for (const [left, winner, best] of [[4, 'A', [1]], [5, 'A', [2]], [6, 'B', [1, 2]]]) {
    const reply = await solve(server, scripted('Nim', {left}), {ask: 'bestPlay', until: nimEnds});
    assert.deepEqual([reply.result, reply.winner, reply.best.map((act) => act.with)], ['win', winner, best]);
  }
});

test('best_play_is_unknown_where_either_team_may_move', async () => {
  const button = (message) => ({name: message, components: [{type: 'Button', action: 'Send', message}]});
  const reply = await solve(server, [button('AWins'), button('BWins')], {ask: 'bestPlay', until: nimEnds});
  assert.deepEqual([reply.result, reply.complete], ['unknown', true]);
  assert.match(reply.why, /who moves/);
});

test('sokoban_takes_the_fewest_steps', async () => {
  for (const rows of [corridor, room, twoCrates]) {
    const reply = await solve(server, sokoban(rows), solved);
    assert.deepEqual([reply.result, reply.moves, reply.isShortest], ['reached', solveSokoban(rows).fewest, true]);
    assert.equal(reply.acts.length, reply.moves);
  }
});

test('an_unsolvable_level_is_unreachable_after_all_its_positions', async () => {
  const rows = ['######', '# $  #', '#@ . #', '#    #', '######'];
  const reply = await solve(server, sokoban(rows), solved);
  assert.deepEqual(solveSokoban(rows), {fewest: null, positions: reply.positions});
  assert.deepEqual([reply.result, reply.complete, reply.run], ['unreachable', true, undefined]);
});

test('the_last_move_into_a_dead_end_is_the_one_that_threw_the_game_away', async () => {
  const reply = await solve(server, sokoban(room), {...solved, ask: 'deadEnds'});
  assert.deepEqual(
    [reply.result, reply.complete, reply.isShortest, reply.positions, reply.acts.map((act) => act.action)],
    ['found', true, true, solveSokoban(room).positions, ['Up', 'Right', 'Down']],
  );
  const safe = await solve(server, sokoban(corridor), {...solved, ask: 'deadEnds'});
  assert.deepEqual([safe.result, safe.positions], ['none', solveSokoban(corridor).positions]);
});

test('a_loss_ends_a_game_and_is_no_dead_end', async () => {
  const ask = (until, more) => solve(server, scripted('Counting'), {until, ...more});
  const odd = await ask([count('==', 5), count('>', 5)]);
  assert.deepEqual([odd.result, odd.positions], ['unreachable', 5]);
  assert.equal((await ask([count('==', 6), count('>', 6)], {ask: 'deadEnds'})).result, 'none');
  const trapped = await ask([count('==', 2), count('>', 6)], {ask: 'deadEnds'});
  assert.deepEqual([trapped.result, trapped.acts.map((act) => act.with)], ['found', [4]]);
});

test('a_goal_that_holds_at_the_start_takes_no_moves', async () => {
  const reply = await solve(server, scripted('Counting'), {until: [count('==', 0)]});
  assert.deepEqual([reply.result, reply.moves, reply.acts, reply.positions], ['reached', 0, [], 1]);
});

test('a_limit_gives_unknown_and_what_came_nearest', async () => {
  const reply = await solve(server, scripted('Counting'), {until: [count('==', 21)], maxPositions: 40});
  assert.deepEqual([reply.result, reply.limit, reply.positions, reply.complete], ['unknown', 'maxPositions', 40, false]);
  assert.deepEqual([reply.nearest.value, reply.nearest.acts.length], [20, reply.nearest.moves]);
  for (const ask of ['reach', 'deadEnds']) {
    const late = await solve(server, scripted('Counting'), {ask, until: [count('==', 21)], budgetSeconds: 0.05});
    assert.deepEqual([late.result, late.limit], ['unknown', 'budgetSeconds']);
  }
  const cut = await solve(server, 'TicTacToe', {ask: 'bestPlay', until: ticTacToeEnds, maxPositions: 200});
  assert.deepEqual([cut.result, cut.limit, cut.best], ['unknown', 'maxPositions', undefined]);
});

test('by_names_the_readings_that_make_a_position', async () => {
  const by = [{lua: 'Game.Find("Board").Script.values.count % 6'}];
  const reply = await solve(server, scripted('Counting'), {until: [count('==', 21)], by});
  assert.deepEqual([reply.result, reply.positions], ['unreachable', 3]);
  assert.match(reply.assumes.join(), /`by`/);
});

test('seeds_counts_each_result_with_examples', async () => {
  const [scene, until] = [server.makeScene(scripted('Die')), sent('Heads')];
  const heads = [];
  for (let seed = 3; seed < 11; seed++) if ((await solve(server, scene, {until, seed})).result === 'reached') heads.push(seed);
  const reply = await solve(server, scene, {until, seed: 3, seeds: 8});
  assert.ok(heads.length > 0 && heads.length < 8);
  assert.deepEqual(reply.counts, {reached: heads.length, unreachable: 8 - heads.length, unknown: 0});
  assert.deepEqual([reply.examples.reached, reply.positions], [heads.slice(0, 5), 16]);
});

test('the_run_of_a_way_has_the_past_of_its_source_and_no_bot', async () => {
  const game = await server.play(sokoban(['########', '#@$   .#', '########']), {bot: 'first'});
  await game.step(5);
  const reply = await game.call('game_solve', solved);
  assert.deepEqual([reply.result, reply.moves, reply.frame, await game.read('frame')], ['reached', 3, 5 + reply.frames, 5]);
  await server.call('test_save', {run: reply.run, name: 'solved', expect: sent('Solved')});
  assert.equal((await server.call('test_run', {name: 'solved'})).passed, 1);
});

test('answers_are_the_same_on_one_thread_and_on_three', async (context) => {
  const checked = threadCheckedBuild ? await startServer({files, program: threadCheckedBuild}, context) : server;
  const questions = [
    [sokoban(isBrief || threadCheckedBuild ? room : twoCrates), {...solved, ask: 'deadEnds'}],
    [sokoban(twoCrates), solved],
    [sokoban(room), {...solved, every: 9}],
    [scripted('Nim', {left: 40}), {ask: 'bestPlay', until: nimEnds}],
  ];
  for (const [scene, args] of questions) {
    const one = await solve(checked, scene, {...args, threads: 1});
    assert.notEqual(one.result, 'unknown');
    assert.deepEqual({...(await solve(checked, scene, {...args, threads: 3})), run: one.run}, {run: undefined, ...one});
  }
});

test('a_search_reports_progress_leaves_the_loop_free_and_can_be_cancelled', async () => {
  const args = {scene: server.makeScene(scripted('Counting')), until: [count('==', 21)], budgetSeconds: 3000};
  const search = server.request('tools/call', {name: 'game_solve', arguments: args, _meta: {progressToken: 'search'}});
  search.catch(() => {}); // a cancelled request gets no reply
  const {params} = await server.notified(({method}) => method === 'notifications/progress');
  assert.deepEqual([params.progressToken, params.total], ['search', 3000]);
  await server.call('project_info');
  server.notify('notifications/cancelled', {requestId: search.id}); // or the server could not stop
});

test('a_question_about_nothing_real_is_an_error', async () => {
  const scene = server.makeScene(scripted('Counting'));
  const goal = [count('==', 2)];
  const cases = [
    [{scene: server.makeScene(sokoban(room)), until: sent('Solvde')}, 'not_found', /until\[0\].*Solved/],
    [{scene, until: [...goal, {field: 'flags.Nope'}]}, 'not_found', /until\[1\].*Nope/],
    [{scene, until: [{entity: 'Bored', field: 'visible'}]}, 'not_found', /Board/],
    [{scene, until: [{entity: 'Board', field: 'Script.values.cuont', value: 1}]}, 'not_found', /count/],
    [{scene, until: goal, by: ['nonsense']}, 'not_found', /by\[0\]/],
    [{scene, until: []}, 'invalid_argument', /needs a goal/],
    [{until: goal}, 'invalid_argument', /`scene`.*`run`/],
    [{run: 'r1', seeds: 2, until: goal}, 'invalid_argument', /go with `scene`/],
    [{scene, until: goal, ask: 'bestPlay'}, 'invalid_argument', /who wins/],
    [{scene, until: [{...goal[0], winner: 1}]}, 'invalid_argument', /name of a team/],
    [{scene: 'TicTacToe', ask: 'bestPlay', until: [ticTacToeEnds[0], {message: 'OWins', winner: '0'}]}, 'not_found', /"O" has moves/],
  ];
  for (const [args, code, words] of cases) {
    const error = await server.fails('game_solve', args);
    assert.equal(error.code, code, error.message);
    assert.match(error.message, words);
  }
});

test('a_script_that_fails_in_the_search_is_reported', async () => {
  server.writeFiles({'Scripts/Broken.lua': counting.replace('self.count + n', 'self.cont + n')});
  const reply = await solve(server, scripted('Broken'), {until: [count('==', 2)]});
  assert.equal(reply.result, 'unreachable');
  assert.match(reply.warnings[0], /Broken.lua:1.*cont/);
});

test('the_exit_status_of_solve_is_the_verdict', () => {
  const folder = makeProject({'Room.scene.json': {format: 1, entities: sokoban(room)}});
  const run = (...words) => runProgram(['solve', 'Room', '--project', folder, '--until', 'Solved', ...words]);
  const cases = [
    [[], 0, /^reached in 1 move, the fewest\n/],
    [['--ask', 'deadEnds'], 1, /^found in 3 moves/],
    [['--ask', 'deadEnds', '--max-positions', '3'], 3, /^unknown\n3 positions\nlimit: maxPositions/],
    [['--seeds', '2'], 0, /^reached: 2, as with the seeds \[1,2\]\nunreachable: 0/],
    [['--json'], 0, /^\{"result":"reached"/],
    [['--asks'], 2, /^$/],
  ];
  for (const [words, status, output] of cases) {
    const result = run(...words);
    assert.equal(result.status, status, result.stderr);
    assert.match(result.stdout, output);
  }
});

test('a_bottomless_pit_does_not_use_up_the_search', async () => {
  const map = {components: [{type: 'Tilemap', tiles: ['....................', '#####..#####..######']}]};
  const hero = {name: 'Hero', position: [0.5, 0.5], components: [{type: 'Player', speed: 7, jump: 2}, {type: 'Body'}]};
  const goal = {position: [19.5, 0.5], components: [{type: 'Collider', isTrigger: true, enterMessage: 'Won'}]};
  const scene = server.makeScene([map, hero, goal]);
  assert.equal((await server.call('game_solve', {scene, until: [{message: 'Won'}], maxPositions: 6000})).result, 'reached');
});
