// Starting, stepping, acting, playing and reading runs.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {eventually, shareServer, startServer} from '../support/harness.js';

const server = shareServer();

const clock = [{name: 'Clock', components: [{type: 'Timer', message: 'Beat'}]}];
const boss = {name: 'Boss', components: [{type: 'Health', max: 9, invincibleTime: 0}]};
const beats = {entity: 'Clock', field: 'beats'};
const send = (message, more) => ({type: 'send', message, ...more});
const hit = (amount, more) => ({type: 'do', entity: 'Boss', action: 'Damage', with: amount, ...more});
const framesOf = (events) => events.map(({name, frame}) => `${name}@${frame}`);

test('a step is one frame, or its frames, or its seconds', async () => {
  const game = await server.play(clock);
  assert.equal(game.started.frame, 0);
  assert.equal((await game.step()).frame, 1);
  assert.equal((await game.step(0)).frame, 1);
  assert.equal((await game.step(9)).frame, 10);
  const {frame, stopped, values, eventCount} = await game.step({seconds: 2, watch: [beats, 'frame']});
  assert.deepEqual([frame, stopped, values, eventCount], [130, 'frames', [2, 130], 2]);
  assert.equal((await game.fails('game_step', {frames: 1, seconds: 1})).code, 'invalid_argument');
});

test('until stops at the first frame in which any condition holds', async () => {
  const game = await server.play(clock);
  const first = await game.step({until: [{...beats, op: '>=', value: 5}, {message: 'beat'}]});
  assert.deepEqual([first.frame, first.stopped, first.condition], [60, 'until', 1]);
  assert.equal((await game.step({until: {...beats, op: 'changed'}})).frame, 120);
  assert.equal((await game.step({frames: 10, until: {message: 'Beat'}})).stopped, 'frames');
  const last = await game.step({until: {message: 'Never'}});
  assert.deepEqual([last.frame, last.stopped], [3730, 'frames']);
});

test('acts come at their frames, and the step lasts until they are done', async () => {
  const game = await server.play([]);
  const acts = [send('C', {at: 7}), send('A'), send('B', {at: 2}), {type: 'press', action: 'Fire', at: 7, frames: 3}];
  const reply = await game.step({acts});
  assert.equal(reply.frame, 10);
  assert.deepEqual(framesOf(reply.events), ['A@1', 'B@3', 'C@8']);
  assert.deepEqual(reply.acts, acts.map(() => ({taken: true})));
});

test('an act after idle waits for the act before it and for the game', async () => {
  const game = await server.play([
    {name: 'Turns', components: [{type: 'TurnOrder', teams: 'Blue, Red', between: 0.5}]},
    {name: 'A', components: [{type: 'TurnTaker', team: 'Blue'}]},
    {name: 'B', components: [{type: 'TurnTaker', team: 'Red'}]},
  ]);
  const {events} = await game.step({
    acts: [
      {type: 'press', action: 'Fire', frames: 4},
      {type: 'do', entity: 'Turns', action: 'EndTurn', after: 'idle'},
      send('Then', {after: 'idle'}),
      send('With'),
    ],
  });
  const frameOf = (name) => events.find((event) => event.name === name).frame;
  assert.equal(frameOf('EndTurn'), 5);
  assert.equal(frameOf('Then'), frameOf('RedTurn') + 1);
  assert.equal(frameOf('With'), frameOf('Then'));
});

test('an act that names nothing fails the call before any frame', async () => {
  const game = await server.play([boss]);
  const error = await game.fails('game_step', {acts: [hit(1), {...hit(1), entity: 'Bos'}]});
  assert.deepEqual([error.code, error.op, error.choices[0]], ['not_found', 1, 'Boss']);
  assert.equal((await game.fails('game_step', {acts: [hit(1, {at: 1, after: 'idle'})]})).op, 0);
  assert.equal((await game.fails('game_step', {watch: [{entity: 'Nobody', field: 'position'}]})).code, 'not_found');
  assert.deepEqual([await game.read('frame'), await game.read('Boss', 'current')], [0, 9]);
});

test('a later act meets the game as it is then', async () => {
  const game = await server.play([boss]);
  const watch = [{entity: 'Boss', field: 'current'}];
  const {acts, values} = await game.step({frames: 9, acts: [hit(9), hit(1, {at: 5}), send('Late', {at: 9})], watch});
  assert.deepEqual(acts.map((act) => act.taken), [true, false, false]);
  assert.match(acts[1].reason, /Boss/);
  assert.match(acts[2].reason, /ended before/);
  assert.deepEqual(values, [null]);
  assert.deepEqual(framesOf(await game.events({type: 'refused'})), ['do@6']);
});

test('events are filtered and paged, and say who heard a message', async () => {
  const trap = {name: 'Trap', components: [{type: 'Trigger', message: 'Beat', do: 'Damage', targets: 'Boss', with: '3'}]};
  const game = await server.play([...clock, boss, trap]);
  await game.step(240);
  const [first] = await game.events({name: 'BEAT'});
  assert.deepEqual(first, {
    frame: 60, type: 'message', name: 'Beat', entity: {id: 1, name: 'Clock'}, data: 1, heardBy: [{id: 3, name: 'Trap'}],
  });
  assert.deepEqual(framesOf(await game.events({type: 'message', from: 61, to: 180, limit: 1})), ['Beat@120', 'Beat@180']);
  assert.deepEqual(framesOf(await game.events({entity: 'Boss', from: 180})), ['Damage@180', 'Boss@180']);
  assert.equal((await game.fails('game_events', {entity: 'Nobody'})).code, 'not_found');
});

test('a long step shows its latest events and counts all', async () => {
  const game = await server.play([{components: [{type: 'Timer', seconds: 0.01, message: 'Tick'}]}]);
  const {events, eventCount, eventsLeftOut} = await game.step(10_000);
  assert.deepEqual([events.length, eventCount, eventsLeftOut, events.at(-1).frame], [100, 10_000, 9900, 10_000]);
});

test('later edits to the scene do not reach a run', async () => {
  const game = await server.play([boss]);
  await server.call('component_set', {scene: game.scene, entity: 'Boss', component: 'Health', values: {max: 4}});
  await game.call('game_rewind', {frame: 0});
  assert.equal(await game.read('Boss', 'max'), 9);
  assert.equal(await (await server.play(game.scene)).read('Boss', 'max'), 4);
});

test('a step with a request key happens once', async () => {
  const game = await server.play(clock);
  const step = {frames: 5, requestKey: 'five'};
  assert.deepEqual(await game.step(step), await game.step(step));
  assert.equal(await game.read('frame'), 5);
});

test('a playing run takes acts, tells subscribers, and stops at until', async () => {
  const game = await server.play([boss]);
  const uri = `diorama://runs/${game.run}/state`;
  await server.request('resources/subscribe', {uri});
  await game.call('game_play', {playing: true, speed: 4, until: {entity: 'Boss', field: 'current', op: '<', value: 5}});
  await server.notified(({params}) => params?.uri === uri);
  await eventually(async () => (await game.read('frame')) > 2);
  assert.deepEqual((await game.act(hit(2))).acts, [{taken: true}]);
  assert.equal((await server.resource(uri)).playing, true);
  const {frame} = await game.act(hit(3));
  const state = await server.resource(uri);
  assert.deepEqual([state.playing, state.frame], [false, frame]);
  await server.request('resources/unsubscribe', {uri});
});

test('a long step lets others read, keeps its frames when cancelled, and is then followed in order', async () => {
  const game = await server.play(clock);
  const _meta = {progressToken: 'long'};
  const long = server.request('tools/call', {name: 'game_step', arguments: {run: game.run, frames: 1e9}, _meta});
  long.catch(() => {}); // a cancelled request is never answered
  const waiting = [game.step(1), game.step(2)];
  const {params} = await server.notified((message) => message.params?.progressToken === 'long');
  assert.equal(params.total, 1e9);
  assert.ok((await game.read('frame')) >= params.progress);
  server.notify('notifications/cancelled', {requestId: long.id});
  const [first, second] = await Promise.all(waiting);
  assert.ok(first.frame > params.progress);
  assert.equal(second.frame, first.frame + 2);
  await game.stop();
});

test('stopping a run ends the step that has it, and its handle', async () => {
  const game = await server.play(clock);
  const [long, waiting] = [game.step(1e9), game.fails('game_step')];
  await game.stop();
  assert.equal((await long).stopped, 'cancelled');
  assert.equal((await waiting).code, 'not_found');
});

test('a step ends at its budget, and there are at most 256 runs', async (context) => {
  const hasty = await startServer({env: {DIORAMA_STEP_SECONDS: '0'}}, context);
  const game = await hasty.play(clock);
  const {stopped, frame} = await game.step(1e9);
  assert.equal(stopped, 'budget');
  assert.equal((await game.step(1)).frame, frame + 1);
  await Promise.all(Array.from({length: 255}, () => hasty.play(game.scene)));
  assert.equal((await hasty.fails('game_start', {scene: game.scene})).code, 'limit');
  assert.equal((await game.fails('game_rewind', {frame: 0, fork: true})).code, 'limit');
  await game.stop();
  assert.equal((await hasty.play(game.scene)).run, 'r257');
});

test("a run's state is a resource with every entity and its live fields", async () => {
  for (const count of [1, 600]) {
    const game = await server.play(Array.from({length: count}, () => boss));
    const {entities} = await server.resource(`diorama://runs/${game.run}/state`);
    assert.deepEqual([entities.length, entities.at(-1).components[0].live.isDead], [count, false]);
  }
});

test('moves that end the turn come last, and a team must exist', async () => {
  const game = await server.play([
    {name: 'Turns', components: [{type: 'TurnOrder', teams: 'Blue'}]},
    {name: 'Pass', components: [{type: 'Button', action: 'EndTurn'}]},
    {name: 'Hero', components: [{type: 'TurnTaker', team: 'Blue'}, {type: 'GridMovement'}]},
  ]);
  const {moves} = await game.call('game_moves', {team: 'blue'});
  assert.deepEqual([moves.length, ...moves.slice(4).map((move) => move.action ?? move.entity)], [6, '#2', 'EndTurn']);
  assert.deepEqual((await game.fails('game_moves', {team: 'Bleu'})).choices[0], 'Blue');
});

test('a value too long for a reply is left out, and those after it are not', async () => {
  const game = await server.play([{name: 'Book', components: [{type: 'Text', value: 'x'.repeat(50_000)}]}]);
  const {values} = await game.call('game_read', {readings: [{entity: 'Book', field: 'value'}, {field: 'frame'}]});
  assert.deepEqual([Object.keys(values[0]), values[1]], [['omitted'], 0]);
});
