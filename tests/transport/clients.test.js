// Several clients of one project: what one does reaches the others, and holds none of them up.
import assert from 'node:assert/strict';
import test from 'node:test';
import {setTimeout as sleep} from 'node:timers/promises';
import {shareServer, startServer} from '../support/harness.js';
import {bearer, begin, connectHttp, connectSocket, listening, stateless} from '../support/network.js';

const server = shareServer(listening);
const clock = [{name: 'Clock', components: [{type: 'Timer', seconds: 0}]}];
const isUpdate = ({method}) => method === 'notifications/resources/updated';

const ways = {
  stdio: (t) => startServer({folder: server.folder}, t),
  websocket: () => connectSocket(server),
  http: () => connectHttp(server),
};

function stepForHours(run, _meta) {
  return {name: 'game_step', arguments: {run, frames: 1_000_000_000}, _meta};
}

async function frameOf(run) {
  return (await server.call('project_info')).runs.find((each) => each.run === run).frame;
}

/** Gives up long before a step that nobody stopped would use up its budget. */
async function assertComesToRest(run) {
  for (let tries = 0; tries < 50; tries++) {
    const frame = await frameOf(run);
    await sleep(100);
    if (frame > 0 && frame === (await frameOf(run))) return;
  }
  assert.fail('the step goes on');
}

test('32_clients_on_mixed_transports_lose_no_acknowledged_edit', async (t) => {
  const scene = server.makeScene([{name: 'Tally', position: [0, 0]}]);
  const second = await startServer({...listening, folder: server.folder}, t);
  const connect = (name, i) => {
    if (i < 4) return startServer({folder: server.folder, name}, t);
    return (i % 2 ? connectSocket : connectHttp)(i % 4 < 2 ? server : second, {name});
  };
  const names = Array.from({length: 32}, (_, i) => `client ${i}`);
  const clients = await Promise.all(names.map(connect));

  let conflicts = 0;
  async function addOne(client) {
    for (;; conflicts++) {
      const {entity, revision} = await client.call('entity_get', {scene, entity: 'Tally'});
      const edit = {scene, entity: 'Tally', position: [entity.position[0] + 1, 0], ifRevision: revision};
      const {isError, content, structuredContent} = await client.result('entity_update', edit);
      if (!isError) return structuredContent.revision;
      assert.equal(JSON.parse(content[0].text).error.code, 'conflict');
    }
  }
  const acknowledged = await Promise.all(clients.map(async (client) => [await addOne(client), await addOne(client)]));

  assert.ok(conflicts > 0);
  assert.deepEqual((await server.call('entity_get', {scene, entity: 'Tally'})).entity.position, [64, 0]);
  const {edits} = await server.call('scene_history', {scene, limit: 100});
  const by = new Map(edits.map(({revision, client}) => [revision, client]));
  assert.deepEqual(acknowledged.map((pair) => pair.map((revision) => by.get(revision))), names.map((name) => [name, name]));
});

for (const [way, connect] of Object.entries(ways))
  test(`a_long_step_on_${way}_reports_progress_and_can_be_cancelled`, async (t) => {
    const client = await connect(t);
    const game = await server.play(clock);
    const stepping = client.request('tools/call', stepForHours(game.run, {progressToken: 'p'}));
    let isAnswered = false;
    stepping.then(() => (isAnswered = true)).catch(() => {});
    const isProgress = ({params}) => params.progressToken === 'p';
    const [first, later] = [await client.notified(isProgress), await client.notified(isProgress)];
    assert.ok(later.params.progress > first.params.progress);

    // Others are served meanwhile, and so is the same client.
    assert.equal(await (await server.play(clock)).read('frame'), 0);
    await client.call('help');
    client.notify('notifications/cancelled', {requestId: stepping.id});
    await assertComesToRest(game.run);
    assert.ok((await game.read('frame')) >= later.params.progress, 'the frames that ran are kept');
    assert.equal(isAnswered, false);
    await game.stop();
  });

test('a_client_that_goes_away_takes_its_step_with_it', async () => {
  const headers = {...bearer, 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'tools/call', 'mcp-name': 'game_step'};
  const leavers = [
    async (params) => {
      const body = {jsonrpc: '2.0', id: 1, method: 'tools/call', params: stateless(params)};
      (await begin(server, {headers, body})).destroy();
    },
    async (params) => {
      const client = await connectSocket(server);
      client.request('tools/call', params).catch(() => {});
      await client.notified();
      client.socket.terminate();
    },
    async (params) => {
      const other = await startServer({folder: server.folder});
      other.request('tools/call', params).catch(() => {});
      await other.notified();
      await other.kill();
    },
  ];
  for (const leave of leavers) {
    const game = await server.play(clock);
    await leave(stepForHours(game.run, {progressToken: 1}));
    await assertComesToRest(game.run);
    await game.stop();
  }
});

test('a_closed_stdin_ends_a_server_in_the_middle_of_a_step', async () => {
  const alone = await startServer();
  const game = await alone.play(clock);
  const stepping = alone.request('tools/call', stepForHours(game.run));
  await alone.stop();
  assert.equal((await stepping).result.structuredContent.stopped, 'cancelled');
});

test('subscribers_hear_of_changes_in_both_eras_and_through_another_server', async (t) => {
  const game = await server.play(clock);
  const uri = `diorama://runs/${game.run}/state`;
  const [old, modern] = [await ways.websocket(), await ways.stdio(t)];
  await old.request('resources/subscribe', {uri});
  const listen = modern.request('subscriptions/listen', stateless({notifications: {resourceSubscriptions: [uri]}}));
  listen.catch(() => {});
  const _meta = {'io.modelcontextprotocol/subscriptionId': listen.id};
  assert.deepEqual((await modern.notified()).params, {_meta, notifications: {resourceSubscriptions: [uri]}});
  await modern.call('help');

  await game.step(1);
  assert.deepEqual((await old.notified(isUpdate)).params, {uri});
  assert.deepEqual((await modern.notified(isUpdate)).params, {_meta, uri});

  await old.request('resources/unsubscribe', {uri});
  modern.notify('notifications/cancelled', {requestId: listen.id});
  await modern.call('help');
  await game.step(1);
  await Promise.all([old.call('help'), modern.call('help')]);
  assert.deepEqual([...old.notifications, ...modern.notifications], []);
});

for (const way of ['stdio', 'websocket'])
  test(`a_stalled_reader_on_${way}_waits_alone_and_its_notifications_merge`, async (t) => {
    const client = await ways[way](t);
    const reader = client.socket ?? client.child.stdout;
    const [watched, marker] = [await server.play(clock), await server.play(clock)];
    await client.request('resources/subscribe', {uri: `diorama://runs/${watched.run}/state`});
    reader.pause();
    const size = JSON.stringify(await server.request('tools/list')).length;
    const flood = Array.from({length: Math.ceil((24 << 20) / size)}, () => client.request('tools/list'));
    const last = client.call('game_step', {run: marker.run, frames: 1});

    await sleep(300);
    for (let step = 0; step < 50; step++) await watched.step(1);
    assert.equal(await marker.read('frame'), 0);
    reader.resume();
    assert.equal((await last).frame, 1);
    assert.ok((await Promise.all(flood)).every(({result}) => result.tools.length));
    await client.notified(isUpdate);
    assert.ok(client.notifications.length < 25, `${client.notifications.length} more notifications`);
  });

test('a_long_batch_holds_up_only_its_own_scene_and_can_be_cancelled', async () => {
  const [scene, other] = [server.makeScene(), await server.play(clock)];
  const ops = Array(20_000).fill({op: 'entity_create', name: 'One of many'});
  const start = () => server.request('tools/call', {name: 'scene_edit', arguments: {scene, ops}});
  const count = async () => (await server.call('entity_find', {scene, limit: 1})).total;

  const order = [];
  const [batch, counted, stepped] = [start(), count(), other.step(1)];
  await Promise.all(Object.entries({batch, counted, stepped}).map(([name, call]) => call.then(() => order.push(name))));
  assert.deepEqual([order, await counted], [['stepped', 'batch', 'counted'], 20_000]);

  const cancelled = start();
  cancelled.catch(() => {}); // it is never answered
  server.notify('notifications/cancelled', {requestId: cancelled.id});
  assert.equal(await count(), 20_000);
  assert.equal((await server.call('scene_history', {scene})).edits.length, 1);
});
