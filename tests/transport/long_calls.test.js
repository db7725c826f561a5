// What other clients, and a client's own later calls, meet while a call takes long.
import assert from 'node:assert/strict';
import test from 'node:test';
import {eventually, Game, isBrief, shareServer, startServer, threadCheckedBuild} from '../support/harness.js';
import {connectSocket, listening} from '../support/network.js';

const COUNT = 8000; // enough for a scene, and for a run of it, to count as big
const crowd = (count, speed = 1) => ({
  entities: Array.from({length: count}, (_, i) => ({name: `P${i}`, position: [i % 100, i / 100], components: [{type: 'Patrol', points: [[2, 0]], speed}]})),
});
const yard = {entities: [{name: 'P0', components: [{type: 'Player'}]}]};
const files = {'Big.scene.json': crowd(COUNT), 'Small.scene.json': crowd(2), 'Yard.scene.json': yard};
const scene = 'Big';

const setOne = (target, speed, more) => ['component_set', {...target, entity: 'P0', component: 'Patrol', values: {speed}, ...more}];
const setAll = (target, speed, more) => ['scene_edit', {...target, ops: [{op: 'component_set', each: {component: 'Patrol'}, component: 'Patrol', values: {speed}}], ...more}];
const speedOf = (target, entity = 'P0') => ['entity_get', {...target, entity, field: 'Patrol.speed'}];
const frameOf = (run) => ['game_read', {run, readings: [{field: 'frame'}]}];

const server = shareServer({files, ...listening});
let other, big, small;

async function setUp() {
  other ??= await connectSocket(server);
  big ??= await server.play(scene);
  small ??= await server.play('Small');
}

/** Sends [client, call] pairs so that the server finds them all waiting. Gives the replies, and the order in which they came. */
async function together(...calls) {
  const order = [];
  await setUp();
  await Promise.all([server.request('ping'), other.request('ping')]);
  server.child.kill('SIGSTOP');
  const replies = calls.map(([client, call], i) => client().call(...call).finally(() => order.push(i)));
  await new Promise(setImmediate);
  server.child.kill('SIGCONT');
  return {replies: await Promise.all(replies), order};
}
const [first, second] = [() => server, () => other];

test('reads_of_other_clients_overtake_long_work_and_see_what_was_there_before', async () => {
  await setUp();
  const {run} = big;
  const works = [
    () => setAll({scene}, 2),
    () => ['scene_undo', {scene}],
    () => ['scene_undo', {scene, redo: true}],
    () => ['scene_revert', {scene}],
    () => ['scene_check', {scene}],
    () => ['scene_edit', {scene, ops: [{op: 'rename', what: 'entity', from: 'P1', to: 'Second', everywhere: true}]}],
    () => ['asset_write', {path: 'Tables/Cards.csv', text: `name\n${'Card\n'.repeat(10_000)}`}],
    () => setOne({run}, 7),
    () => ['game_rewind', {run, frame: 0, fork: true}],
    () => ['game_diff', {run}],
  ];
  const reads = [speedOf({scene}), speedOf({run}), speedOf({scene: 'Small'}), frameOf(small.run), ['project_info']];
  for (const work of works) {
    const expected = [];
    for (const read of reads) expected.push(await other.call(...read));
    const {replies, order} = await together([first, work()], ...reads.map((read) => [second, read]));
    assert.deepEqual(order, [1, 2, 3, 4, 5, 0], work()[0]);
    assert.deepEqual(replies.slice(1), expected, work()[0]);
  }
  assert.equal((await other.call(...speedOf({run}))).value, 7);
});

test('a_walk_is_planned_while_others_read_its_run', async () => {
  const {run} = await server.play('Yard');
  const {replies, order} = await together([first, ['game_act', {run, acts: [{type: 'walk', position: [5, 5]}]}]], [second, frameOf(run)]);
  assert.deepEqual([order, replies.map(({frame}) => frame)], [[1, 0], [1, 0]]);
});

test('others_play_during_a_save_and_edit_during_a_run_edit', async () => {
  await setUp();
  await server.call(...setOne({scene}, 3));
  const saved = await together([first, ['scene_save', {scene}]], [second, ['game_step', {run: small.run, frames: 1}]]);
  assert.deepEqual(saved.order, [1, 0]);
  const edited = await together([first, setOne({run: big.run}, 8)], [second, setOne({scene: 'Small'}, 5)]);
  assert.deepEqual(edited.order, [1, 0]);
});

test('a_client_s_own_calls_keep_their_order', async () => {
  await setUp();
  const {revision} = await server.call(...speedOf({scene}));
  const calls = [setAll({scene}, 4), speedOf({scene}), ['scene_save', {scene}], ['project_info'], setOne({run: big.run}, 9), speedOf({run: big.run})];
  const {replies, order} = await together(...calls.map((call) => [first, call]));
  assert.deepEqual(order, [0, 1, 2, 3, 4, 5]);
  assert.deepEqual([replies[1].value, replies[5].value], [4, 9]);
  assert.deepEqual(replies[3].scenes.find(({name}) => name === scene), {name: scene, revision: revision + 1, unsaved: false});
});

test('an_edit_waits_for_another_client_s_and_a_read_waits_for_that_edit', async () => {
  const {revision} = await server.call(...speedOf({scene}));
  const {replies} = await together([first, setAll({scene}, 5)], [second, setOne({scene}, 6, {ifRevision: revision + 1})], [second, speedOf({scene})]);
  assert.deepEqual([replies.map((reply) => reply.revision - revision), replies[2].value], [[1, 2, 2], 6]);
});

test('a_repeat_that_comes_during_long_work_gets_its_reply', async () => {
  const {revision} = await server.call(...speedOf({scene}));
  const edit = setAll({scene}, 7, {requestKey: 'once'});
  const {replies} = await together([first, edit], [second, edit]);
  assert.deepEqual(replies[1], replies[0]);
  assert.equal((await server.call(...speedOf({scene}))).revision, revision + 1);
});

test('a_long_edit_that_fails_changes_nothing', async () => {
  await setUp();
  for (const target of [{scene}, {run: big.run}]) {
    const before = await server.call(...speedOf(target));
    const [tool, args] = setAll(target, 99);
    args.ops.push({op: 'entity_delete', entity: 'Nobody'});
    assert.equal((await server.fails(tool, args)).op, 1);
    assert.deepEqual(await server.call(...speedOf(target)), before);
  }
});

test('a_run_is_stopped_only_after_the_work_that_borrowed_it', async () => {
  const {run} = await server.play(scene);
  const {replies} = await together([first, setOne({run}, 2)], [second, ['game_stop', {run}]]);
  assert.deepEqual(replies.map((reply) => reply.run), [run, run]);
  assert.equal((await server.fails(...frameOf(run))).code, 'not_found');
});

test('subscribers_hear_of_a_big_scene_that_changed_on_disk', async () => {
  await setUp();
  const uri = `diorama://scenes/${scene}`;
  await server.call('scene_save', {scene});
  await other.request('resources/subscribe', {uri});
  server.writeFiles({'Big.scene.json': crowd(COUNT, 11)});
  await other.notified(({params}) => params.uri === uri);
  assert.equal((await other.call(...speedOf({scene}))).value, 11);
  await other.request('resources/unsubscribe', {uri});
});

test('requests_that_were_piped_in_are_all_done_before_the_server_ends', async () => {
  const piped = await startServer({files});
  await piped.call(...speedOf({scene}));
  const replies = Promise.all([setAll({scene}, 6), ['scene_save', {scene}], ['game_start', {scene}], setOne({run: 'r1'}, 3)].map((call) => piped.call(...call)));
  await piped.stop();
  assert.equal((await replies)[3].run, 'r1');
  assert.equal(JSON.parse(piped.readFile('Big.scene.json')).entities.at(-1).components[0].speed, 6);
});

test('no_read_sees_half_an_edit_whatever_goes_on_at_once', {skip: isBrief}, async (context) => {
  const busy = await startServer({files, ...listening, program: threadCheckedBuild}, context);
  const [player, reader, browser] = await Promise.all([0, 1, 2].map(() => connectSocket(busy)));
  const [{run}, clock] = [await busy.play(scene), new Game(player, (await busy.play('Small')).started)];
  await browser.request('resources/subscribe', {uri: `diorama://scenes/${scene}`});
  await clock.call('game_play', {playing: true});
  let isDone = false;
  const repeat = async (work) => {
    while (!isDone) await work().then(() => new Promise((resolve) => setTimeout(resolve, 5)));
  };
  const ends = ['P0', `P${COUNT - 1}`].map((entity) => ({entity, field: 'Patrol.speed'}));
  const speedAt = new Map();
  const meanwhile = Promise.all([
    repeat(async () => {
      const {values} = await reader.call('game_read', {run, readings: ends});
      assert.equal(values[0], values[1]);
      for (const {entity} of ends) {
        const {revision, value} = await reader.call(...speedOf({scene}, entity));
        assert.equal(value, speedAt.get(revision) ?? value);
        speedAt.set(revision, value);
      }
      await reader.call('game_moves', {run});
      await reader.call('game_events', {run});
    }),
    repeat(async () => {
      for (const call of [['project_info'], ['scene_tree', {scene, limit: 3}], ['component_describe', {scene, component: 'Sprite'}], ['asset_list']]) await browser.call(...call);
    }),
    repeat(() => clock.act({type: 'press', action: 'Jump'}).then(() => player.call(...setOne({run: clock.run}, 2)))),
  ]);
  meanwhile.catch(() => {});
  const works = [
    setAll({scene}, 2), ['scene_save', {scene}], ['scene_undo', {scene}], ['scene_check', {scene}], setAll({run}, 3), ['game_step', {run, frames: 2}],
    ['game_rewind', {run, frame: 1, fork: true}], ['game_rewind', {run, frame: 1}], ['asset_write', {files: [{path: 'Tables/A.csv', text: 'name\nA\n'}]}],
  ];
  try {
    for (const work of works) await busy.call(...work);
    await eventually(() => speedAt.has(2));
  } finally {
    isDone = true;
  }
  await meanwhile;
  assert.deepEqual([...speedAt].filter(([revision]) => revision !== 1), [[0, 1], [2, 1]]);
  assert.equal(speedAt.get(1) ?? 2, 2);
});

const slowScript = 'return { values = { n = 0 }, update = function(self) for _ = 1, 500000 do end self.n = self.n + 1 end }';

test('a_slow_run_plays_by_the_clock_takes_acts_and_can_be_stopped', async (context) => {
  const slow = await startServer({files: {'Scripts/Slow.lua': slowScript}, program: threadCheckedBuild}, context);
  const game = await slow.play(Array(8).fill({name: 'Slow', components: [{type: 'Script', file: 'Slow'}]}));
  await game.call('game_play', {playing: true});
  await eventually(async () => (await game.read('frame')) >= 3);
  assert.equal((await game.act({type: 'press', action: 'Jump'})).acts[0].taken, true);
  const {frame} = await game.call('game_play', {playing: false});
  assert.equal(await game.read('#1', 'Script.values.n'), frame);
  await game.call('game_play', {playing: true});
  await eventually(async () => (await game.read('frame')) > frame);
  await game.stop();
});

test('a_signal_lets_long_work_end_whole', async (context) => {
  const ending = await startServer({files});
  await ending.call(...speedOf({scene}));
  const edit = setAll({scene}, 6, {requestKey: 'once'});
  ending.call(...edit).catch(() => {});
  await ending.request('ping');
  await ending.stop('SIGTERM');
  const next = await startServer({folder: ending.folder}, context);
  const [head, tail] = [await next.call(...speedOf({scene})), await next.call(...speedOf({scene}, `P${COUNT - 1}`))];
  assert.deepEqual([head.value, tail.value], head.revision ? [6, 6] : [1, 1]);
  assert.equal((await next.call(...edit)).revision, 1);
});
