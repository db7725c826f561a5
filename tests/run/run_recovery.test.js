// Runs outlive their server.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {setTimeout} from 'node:timers/promises';
import {copyExamples, Game, isBrief, startServer} from '../support/harness.js';
import {seeded} from '../support/scene.js';

const clock = [{name: 'Clock', components: [{type: 'Timer', message: 'Beat'}]}];
const button = [{name: 'Go', components: [{type: 'Button', action: 'Send', message: 'Hi'}]}];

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

test('a run of a later version is dropped with a message', async (context) => {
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
    const read = {name: 'game_read', arguments: {run: game.run, readings: [{field: 'frame'}]}, _meta: {progressToken: 1}};
    server.request('tools/call', read).catch(() => {});
    await server.notified(({method}) => method === 'notifications/progress');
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

test('a run is not unloaded between the slices of its replay', async (context) => {
  const server = await startServer({env: {DIORAMA_IDLE_SECONDS: '0'}}, context);
  const game = await server.play(clock);
  const frames = isBrief ? 2000 : 3e6;
  await game.step(frames);
  await setTimeout(30);
  assert.equal(await game.read('Clock', 'Timer.beats'), Math.floor(frames / 60));
});

test('a read-only server plays runs, and writes nothing', async (context) => {
  const server = await startServer({flags: ['--read-only']}, context);
  const game = await server.play(clock);
  assert.equal((await game.step(60)).eventCount, 1);
  await game.stop();
  assert.ok(!fs.existsSync(path.join(server.folder, '.diorama/journal.db')));
});

test('a run of an earlier version comes back, with the frame that its bot acted in', async (context) => {
  const first = await startServer({}, context);
  const {serverInfo} = await first.initialize();
  const game = await first.play(button, {bot: 'first'});
  await game.step(5);
  const hash = await game.read('hash');
  await game.call('game_rewind', {frame: 2});
  await first.stop();
  const journal = path.join(first.folder, '.diorama/journal.db');
  const stored = fs.readFileSync(journal, 'latin1');
  assert.ok(stored.includes('[2,5,0]'));
  const earlier = serverInfo.version.replaceAll(/\d/g, '0');
  fs.writeFileSync(journal, stored.replace(`"version":"${serverInfo.version}"`, `"version":"${earlier}"`).replaceAll('[2,5,0]', '[2,4,0]'), 'latin1');

  const again = new Game(await startServer({folder: first.folder}, context), game);
  assert.equal((await again.call('game_rewind', {frame: 5})).lastFrame, 5);
  assert.equal(await again.read('hash'), hash);
});

test('an act that joined a playing run comes back, and the run is paused', async (context) => {
  const first = await startServer({}, context);
  const game = await first.play(clock);
  await game.call('game_play', {playing: true});
  const {frame} = await game.act({type: 'send', message: 'Hello'}, {type: 'press', action: 'Left', frames: 3, at: 1});
  const second = await restart(first, context);
  const [run] = (await second.call('project_info')).runs;
  assert.ok(run.frame >= frame && !run.playing, JSON.stringify(run));
  assert.equal((await new Game(second, game).events()).filter(({name}) => name === 'Hello').length, 1);
});

test('a slot with any number in it can start a run', async (context) => {
  const first = await startServer({}, context);
  const variables = {huge: 1e300, wide: 2 ** 62, tiny: 5e-324, text: 'a "line"\n\u2028'};
  const game = await first.play(clock, {save: 'slot', variables});
  const second = await restart(first, context);
  const next = await second.play(game.scene, {save: 'slot'});
  for (const [name, value] of Object.entries(variables)) assert.equal(await next.read(`variables.${name}`), value);
});

const values = [0, 1, -7, 2.5, 0.1 + 0.2, 1e22, 2 ** 53 + 2, 1e-9, 'NEGATIVE ZERO', 'THREE AS A REAL', '', 'é\n"', true, false];
const scenes = {Duel: ['Player', 'Opponent'], Skirmish: [], Rogue: [], Village: [], Artillery: [], Arcade: [], Versus: []};

/** A random call that starts, plays, edits, rewinds or stops a run. Many of them are refused. */
async function chooseCall(below, server) {
  const pick = (list) => list[below(list.length)];
  const maybe = (object) => Object.fromEntries(Object.entries(object).filter(() => !below(3)));
  const {runs} = await server.call('project_info');
  if (!runs.length || !below(8)) {
    const scene = pick(Object.keys(scenes));
    const options = {fps: 1 + below(90), flags: ['Met'], variables: {gold: pick(values), name: pick(values)}, warpState: 'Start', save: pick(['a', 'b']), bot: pick(['random', 'first', 'idle'])};
    const teams = (await server.call('entity_find', {scene, component: 'TurnOrder'})).entities;
    if (teams.length) options.seats = (await server.call('entity_get', {scene, entity: teams[0].id})).entity.components.find(({type}) => type === 'TurnOrder').teams;
    return ['game_start', {...(runs.length && !below(4) ? {replay: pick(runs).run} : {scene}), seed: pick([0, -5, 2 ** 53, below(99)]), ...maybe(options)}];
  }
  const {run, frame} = pick(runs);
  if (runs.length > 4) return ['game_stop', {run}];
  const {entities} = await server.call('entity_find', {run, limit: 60});
  const {moves} = await server.call('game_moves', {run});
  const entity = () => pick(entities)?.id;
  const position = () => [below(200) / 7, pick([0, 3, 'NEGATIVE ZERO'])];
  const action = () => pick(['Left', 'Right', 'Up', 'Jump', 'Fire', 'Interact', 'EndTurn']);
  const act = () => ({
    ...pick([
      {type: pick(['press', 'hold', 'release']), action: action()},
      {type: 'press', action: action(), frames: 1 + below(40)},
      {type: pick(['click', 'point', 'walk']), position: position()},
      {type: 'drag', entity: entity(), to: entity()},
      {type: 'choose', choice: 1},
      {type: 'do', entity: entity(), action: 'Hide'},
      {type: 'send', message: 'Ping', data: pick([...values, {list: values}])},
      ...moves.slice(0, 4),
    ]),
    ...pick([{}, {}, {at: below(20)}, {after: 'idle'}]),
  });
  const op = () =>
    pick([
      {op: 'entity_create', name: 'New', parent: entity(), position: position(), components: [{type: 'Timer', seconds: 0.1, message: 'Beat'}]},
      {op: 'entity_create', copyOf: entity()},
      {op: 'entity_update', entity: entity(), ...pick([{position: position()}, {rotation: pick(values)}, {parent: entity()}, {name: 'Renamed'}])},
      {op: 'entity_delete', entity: entity()},
      {op: 'component_add', entity: entity(), component: 'Health', values: {max: pick(values)}},
      {op: 'component_set', entity: entity(), component: 'Text', values: {value: pick(values)}},
      {op: 'component_remove', entity: entity(), component: pick(['Shape', 'Sprite', 'Collider'])},
      {op: 'rename', what: 'message', from: 'Beat', to: 'Tick'},
      {op: 'script_set', name: 'Extra', steps: []},
    ]);
  return pick([
    ['game_step', {run, frames: 1 + below(60)}],
    ['game_step', {run, frames: below(40), acts: [act(), act()]}],
    ['game_act', {run, acts: [act()]}],
    ['scene_edit', {run, ops: [op()]}],
    ['scene_edit', {run, ops: [op(), op()]}],
    ['game_rewind', {run, frame: pick([frame, frame + 1, below(frame + 1)]), fork: !below(3)}],
  ]);
}

test('random runs play the same on a server that keeps ending as on one that stays', async (context) => {
  const below = seeded(Number(process.env.SEED ?? 2));
  const steady = await startServer({folder: copyExamples()}, context);
  let mortal = await startServer({folder: copyExamples()}, context);
  // JSON.stringify can write neither of these numbers.
  const send = async (server, tool, args) => {
    const write = server.write;
    server.write = (text) => write(text.replaceAll('"NEGATIVE ZERO"', '-0.0').replaceAll('"THREE AS A REAL"', '3.0'));
    const result = server.result(tool, args);
    server.write = write;
    return (await result).content.at(-1).text.replaceAll(/seat-[\w-]+/g, 'seat');
  };
  const both = async (tool, args) => {
    const [expected, actual] = await Promise.all([send(steady, tool, args), send(mortal, tool, args)]);
    assert.equal(actual, expected, `${tool} ${JSON.stringify(args)}`);
  };
  for (let round = 0; round < (isBrief ? 5 : 20); round++) {
    for (let calls = 0; calls < 12; calls++) await both(...(await chooseCall(below, steady)));
    await (below(4) ? mortal.kill() : mortal.stop());
    mortal = await startServer({folder: mortal.folder}, context);
    const {runs} = await steady.call('project_info');
    assert.deepEqual((await mortal.call('project_info')).runs, runs);
    for (const {run, frame} of runs) {
      await both('game_read', {run, readings: [{field: 'hash'}]});
      await both('game_events', {run});
      await both('game_rewind', {run, frame});
    }
  }
});

test('what a seat did comes back, and so does its handle', async (context) => {
  const first = await startServer({folder: copyExamples()}, context);
  const game = await first.play('Versus', {seats: ['Blue', 'Red']});
  const seat = {run: game.started.seats.Blue};
  await first.call('game_step', seat);
  const {acts} = await first.call('game_act', {...seat, acts: [{type: 'press', action: 'EndTurn'}]});
  assert.deepEqual(acts, [{taken: true}]);
  const [hash, seen] = [await game.read('hash'), await first.call('scene_tree', seat)];
  const second = await restart(first, context);
  assert.deepEqual([await new Game(second, game).read('hash'), await second.call('scene_tree', seat)], [hash, seen]);
});
