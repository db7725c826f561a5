// Runs outlive their server.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {setTimeout} from 'node:timers/promises';
import {copyExamples, Game, startServer} from './harness.js';

const clock = [{name: 'Clock', components: [{type: 'Timer', message: 'Beat'}]}];

async function restart(server, context, options) {
  await server.kill();
  return startServer({folder: server.folder, ...options}, context);
}

test('a run comes back after a kill, with its future and the files that it began with', async (context) => {
  const first = await startServer({folder: copyExamples()}, context);
  const game = await first.play('Duel', {seed: 3, bot: 'random'});
  const stopped = await first.play(clock);
  await stopped.stop();
  await game.step(900);
  await game.call('entity_create', {name: 'Marker'});
  const step = {frames: 900, requestKey: 'second half'};
  const reply = await game.step(step);
  const [hash, events] = [await game.read('hash'), await game.events()];
  await game.call('game_rewind', {frame: 1000});
  for (const name of ['Duel.scene.json', 'Tables', 'Prefabs']) fs.rmSync(path.join(first.folder, name), {recursive: true});

  const second = await restart(first, context);
  assert.deepEqual((await second.call('project_info')).runs, [{run: game.run, frame: 1000, scene: 'Duel', playing: false}]);
  assert.equal((await second.play(clock)).run, 'r3');
  const again = new Game(second, game);
  assert.deepEqual(await again.step(step), reply);
  await again.call('game_rewind', {frame: 1800});
  assert.deepEqual([await again.read('hash'), await again.events()], [hash, events]);
});

test('a future that was dropped stays dropped', async (context) => {
  const first = await startServer({}, context);
  const game = await first.play(clock);
  const sends = (name) => Array.from({length: 100}, (_, at) => ({type: 'send', message: name, at}));
  await game.step({acts: sends('Old')});
  await game.call('game_rewind', {frame: 40});
  await game.step({acts: sends('New').slice(0, 10)});
  const events = await game.events();
  const again = new Game(await restart(first, context), game);
  assert.deepEqual(await again.events({to: 999}), events);
  assert.equal((await again.step(100)).eventCount, 2);
});

test('a run of another version is dropped with a message', async (context) => {
  const first = await startServer({}, context);
  const {serverInfo} = await first.initialize();
  const game = await first.play(clock);
  await first.stop();
  const journal = path.join(first.folder, '.diorama/journal.db');
  const other = serverInfo.version.replaceAll(/\d/g, '9');
  const bytes = fs.readFileSync(journal, 'latin1').replace(`"version":"${serverInfo.version}"`, `"version":"${other}"`);
  fs.writeFileSync(journal, bytes, 'latin1');

  const second = await startServer({folder: first.folder}, context);
  const error = await new Game(second, game).fails('game_step');
  assert.deepEqual([error.code, (await second.call('project_info')).runs], ['not_found', []]);
  assert.match(error.message, /Another version/);
});

test('a run whose replay twice ends the server is dropped with a message', async (context) => {
  let server = await startServer({env: {DIORAMA_STEP_SECONDS: '0.4'}}, context);
  const game = await server.play(clock);
  await game.step(1e9);
  for (let kills = 0; kills < 2; kills++) {
    server = await restart(server, context);
    new Game(server, game).read('frame').catch(() => {});
    await server.request('ping');
  }
  server = await restart(server, context);
  assert.match((await new Game(server, game).fails('game_step')).message, /crashed twice/);
});

test('a run that shrank while idle goes on as it was', async (context) => {
  const server = await startServer({env: {DIORAMA_IDLE_SECONDS: '0'}}, context);
  const game = await server.play(clock);
  await game.step({frames: 500, acts: [{type: 'do', entity: 'Clock', action: 'Restart', at: 30}]});
  const [hash, events] = [await game.read('hash'), await game.events()];
  await setTimeout(30);
  assert.deepEqual([await game.read('hash'), await game.events()], [hash, events]);
});

test('a read-only server plays runs, and writes nothing', async (context) => {
  const server = await startServer({flags: ['--read-only']}, context);
  const game = await server.play(clock);
  assert.equal((await game.step(60)).eventCount, 1);
  await game.stop();
  assert.ok(!fs.existsSync(path.join(server.folder, '.diorama/journal.db')));
});
