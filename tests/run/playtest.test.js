// playtest and `diorama playtest`.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {copyExamples, isBrief, runProgram, shareServer, startServer, threadCheckedBuild} from '../support/harness.js';

const server = shareServer({folder: copyExamples()});

const until = [{message: 'Victory'}, {message: 'Defeat'}];
const duels = {scene: 'Duel', games: isBrief ? 5 : 12, seed: 40, until, measure: [{entity: 'Turns', field: 'round'}, {entity: 'Turns', field: 'current'}]};
const clock = {name: 'Clock', components: [{type: 'Timer', message: 'Beat'}]};

test('results do not depend on the number of threads', async () => {
  const report = await server.call('playtest', {...duels, threads: 1});
  assert.deepEqual(await server.call('playtest', {...duels, threads: 5}), report);
  assert.equal(report.outcomes[0].games + report.outcomes[1].games, duels.games);
  assert.deepEqual([report.unfinished, report.stuck, report.warned], [0, 0, 0]);
});

test('game_start with a bot plays the very games of a playtest', async () => {
  for (const bot of ['random', 'first']) {
    const report = await server.call('playtest', {...duels, games: 4, bot, measure: [{field: 'hash'}]});
    for (const {value, example} of report.readings[0].commonest) {
      const game = await server.play('Duel', {seed: example, bot});
      const {values, condition} = await game.step({seconds: 600, until, watch: ['hash']});
      assert.deepEqual(values, [value]);
      assert.ok(report.outcomes[condition].games > 0);
    }
    assert.equal(report.readings[0].distinct, 4);
  }
});

test('a share has its Wilson interval, and a reading its spread', async () => {
  const scene = server.makeScene([clock]);
  const beats = {entity: 'Clock', field: 'beats'};
  const report = await server.call('playtest', {scene, games: 10, until: [{message: 'Never'}, {...beats, value: 2}], measure: [beats]});
  assert.deepEqual(report.outcomes.map(({games, share, interval, examples}) => [games, share, interval, examples]), [
    [0, 0, [0, 0.2776], []],
    [10, 1, [0.7224, 1], [1, 2, 3]],
  ]);
  assert.deepEqual([report.length.min, report.length.max, report.readings[0].mean, report.readings[0].deviation], [120, 120, 2, 0]);
});

test('games that get stuck or warn are counted, with seeds', async () => {
  const play = (entities) => server.call('playtest', {scene: server.makeScene(entities), games: 3, until, maxSeconds: 5});
  const still = await play([]);
  assert.deepEqual([still.unfinished, still.stuck, still.stuckExamples, still.length.max], [3, 3, [1, 2, 3], 300]);
  const noisy = await play([clock, {components: [{type: 'Trigger', message: 'Beat', do: 'Damage'}]}]);
  assert.deepEqual([noisy.unfinished, noisy.stuck, noisy.warned], [3, 0, 3]);
  assert.match(noisy.warnings[0].message, /Damage/);
});

test('a stuck game says why', async () => {
  const why = async (components, args) => {
    const {whyStuck} = await server.call('playtest', {scene: server.makeScene([{name: 'It', components}]), games: 2, until, maxSeconds: 2, ...args});
    assert.deepEqual(whyStuck.commonest.map(({games, example}) => [games, example]), [[2, 1]]);
    return whyStuck.commonest[0].value;
  };
  assert.match(await why([]), /no move to make/);
  assert.match(await why([{type: 'Panel', open: true, pauseGame: true}]), /paused by an open panel/);
  assert.match(await why([{type: 'Button', action: 'Send', message: 'Go'}], {bot: 'idle'}), /There are moves, but no bot made one/);
  server.writeFiles({'Scripts/Clicker.lua': 'return {choose = function() return {type = "click", entity = "It"} end}'});
  const buttons = [{type: 'Button', interactable: false}, {type: 'Script', file: 'Keys'}];
  server.writeFiles({'Scripts/Keys.lua': 'return {inputs = {"Jump"}}'});
  assert.match(await why(buttons, {bot: 'Scripts/Clicker.lua'}), /last act was refused: The button "It" is not interactable/);
});

test('a reading that names nothing fails a playtest', async () => {
  assert.equal((await server.fails('playtest', {...duels, measure: [{entity: 'Nobody', field: 'x'}]})).code, 'not_found');
  assert.equal((await server.fails('playtest', {...duels, until: []})).code, 'invalid_argument');
});

test('a playtest reports progress, and can be cancelled', async () => {
  const _meta = {progressToken: 'games'};
  const long = server.request('tools/call', {name: 'playtest', arguments: {...duels, games: 1e6, threads: 2}, _meta});
  long.catch(() => {}); // a cancelled request is never answered
  const {params} = await server.notified((message) => message.params?.progressToken === 'games');
  assert.equal(params.total, 1e6);
  server.notify('notifications/cancelled', {requestId: long.id});
});

test('merged shards give the report of the whole', () => {
  const words = ['playtest', 'Duel', '--project', server.folder, '--games', '7', '--until', 'Victory,Defeat', '--measure', 'Turns:round,scene'];
  const shards = ['3/3', '1/3', '2/3'].map((shard) => runProgram([...words, '--shard', shard]).stdout);
  const merge = (parts, ...more) => runProgram(['playtest', '--merge', ...more], {input: parts.join('')});
  assert.deepEqual(JSON.parse(merge(shards, '--json').stdout), JSON.parse(runProgram([...words, '--json']).stdout));
  assert.match(merge(shards).stdout, /^Duel: 7 games.*Victory.*%.*Turns round +mean/s);

  const other = runProgram([...words, '--seed', '2', '--shard', '2/3']).stdout;
  for (const [parts, words_] of [
    [shards.slice(1), /2 of the 7 games are missing/],
    [[...shards, shards[0]], /twice/],
    [[shards[0], shards[1], other], /another playtest/],
    [[shards.join('').slice(0, -9)], /cut off/],
  ]) {
    const {status, stderr} = merge(parts);
    assert.equal(status, 1);
    assert.match(stderr, words_);
  }
});

test('a playtest goes on when the server that was playing it leaves', async (context) => {
  const owner = await startServer({folder: copyExamples()}, context);
  const guest = await startServer({folder: owner.folder}, context);
  const slow = {scene: guest.makeScene([clock]), games: 2, until, maxSeconds: isBrief ? 200 : 20_000};
  const reply = guest.request('tools/call', {name: 'playtest', arguments: slow});
  await guest.call('project_info');
  await owner.stop();
  assert.equal((await reply).result.structuredContent.unfinished, 2);
});

test('ThreadSanitizer finds no race in a playtest beside other work', {skip: !threadCheckedBuild}, async (context) => {
  const checked = await startServer({folder: copyExamples(), program: threadCheckedBuild}, context);
  const game = await checked.play('Duel', {bot: 'random'});
  await game.step(600);
  const [report] = await Promise.all([
    checked.call('playtest', {...duels, threads: 4}),
    game.call('game_explain', {entity: 'Turns', field: 'round'}),
    game.call('game_diff'),
    checked.call('test_run'),
    checked.call('entity_create', {scene: 'Duel', name: 'A text that is new'}),
    game.step(600),
  ]);
  assert.equal(report.games, duels.games);
});
