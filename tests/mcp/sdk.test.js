// The main job from end to end, by the official clients, on every transport that each has.
import assert from 'node:assert/strict';
import test from 'node:test';
import {Client as ClientOne} from '@modelcontextprotocol/sdk/client/index.js';
import {StdioClientTransport} from '@modelcontextprotocol/sdk/client/stdio.js';
import {StreamableHTTPClientTransport} from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import {WebSocketClientTransport} from '@modelcontextprotocol/sdk/client/websocket.js';
import {ResourceUpdatedNotificationSchema} from '@modelcontextprotocol/sdk/types.js';
import WebSocket from 'ws';
import {eventually, makeProject, program, startServer} from '../support/harness.js';
import {bearer, listening, socketUrl} from '../support/network.js';
import {checkMessage, withoutSchemas} from './schemas.js';

globalThis.WebSocket ??= WebSocket;
const about = {name: 'official client', version: '1'};

const one = {
  version: '2025-11-25',
  create: () => new ClientOne(about),
  StdioClientTransport,
  StreamableHTTPClientTransport,
  async subscribe(client, uri, heard) {
    client.setNotificationHandler(ResourceUpdatedNotificationSchema, heard);
    await client.subscribeResource({uri});
  },
};

const two = parseInt(process.versions.node) >= 20 && {
  ...(await import('@modelcontextprotocol/client')),
  ...(await import('@modelcontextprotocol/client/stdio')),
  version: '2026-07-28',
  create: () => new two.Client(about, {versionNegotiation: {mode: {pin: two.version}}}),
  async subscribe(client, uri, heard) {
    client.setNotificationHandler('notifications/resources/updated', heard);
    await client.listen({resourceSubscriptions: [uri]});
  },
};

/** Checks all that comes through a transport, and returns the faults as they are found. */
function checkAgainstSchema(transport, version) {
  const faults = [];
  if (withoutSchemas) return faults;
  const methods = new Map();
  const {send, onmessage} = transport;
  transport.send = (message, options) => {
    methods.set(message.id, message.method);
    return send.call(transport, message, options);
  };
  transport.onmessage = (message, extra) => {
    try {
      checkMessage(version, message, methods.get(message.id));
    } catch (fault) {
      faults.push(fault.message);
    }
    onmessage(message, extra);
  };
  return faults;
}

async function withClient(sdk, way, folder, use) {
  const server = way !== 'stdio' && (await startServer({...listening, folder, initialize: false}));
  const transport = await {
    stdio: () => new sdk.StdioClientTransport({command: program, args: ['serve', folder], stderr: 'pipe'}),
    websocket: async () => new WebSocketClientTransport(new URL(await socketUrl(server))),
    http: async () =>
      new sdk.StreamableHTTPClientTransport(new URL('mcp', await server.address()), {requestInit: {headers: bearer}}),
  }[way]();
  let stderr = '';
  transport.stderr?.on('data', (text) => (stderr += text));
  const client = sdk.create();
  try {
    await client.connect(transport);
    const faults = checkAgainstSchema(transport, sdk.version);
    await use(client, async (name, args) => {
      const result = await client.callTool({name, arguments: args});
      assert.ok(!result.isError, result.content[0].text);
      return result.structuredContent;
    });
    assert.deepEqual(faults, []);
  } finally {
    await client.close();
    if (server) await server.stop();
  }
  assert.equal(stderr, '');
}

async function build(call) {
  const scene = 'Siege';
  await call('scene_create', {scene});
  const turns = {type: 'TurnOrder', teams: 'Blue, Red', between: 0};
  await call('entity_create', {scene, name: 'Turns', components: [turns]});
  await call('entity_create', {scene, name: 'Boss'});
  const health = {max: 3, invincibleTime: 0, destroyOnDeath: false};
  await call('component_add', {scene, entity: 'Boss', component: 'Health', values: health});
  await call('component_set', {scene, entity: 'Boss', component: 'Health', values: {deathMessage: 'Victory'}});
  const trigger = {message: 'RedTurn', do: 'Damage', targets: 'Boss', with: '1'};
  await call('scene_edit', {scene, ops: [{op: 'component_add', entity: 'Turns', component: 'Trigger', values: trigger}]});
}

async function win(call, run) {
  const acts = Array.from({length: 5}, (_, turn) => ({type: 'do', entity: 'Turns', action: 'EndTurn', at: turn * 5}));
  const {stopped, frame, values} = await call('game_step', {run, acts, until: [{message: 'Victory'}], watch: [{field: 'hash'}]});
  assert.equal(stopped, 'until');
  return {frame, hash: values[0]};
}

async function bossIn(call, run) {
  const [{current, live}] = (await call('entity_get', {run, entity: 'Boss'})).entity.components;
  return [current, live.isDead];
}

for (const [name, sdk, ways] of [
  ['1', one, ['stdio', 'websocket', 'http']],
  ['2', two, ['stdio', 'http']],
])
  for (const way of ways)
    test(`sdk_${name}_on_${way}_builds_wins_rewinds_saves_and_reopens`, {skip: !sdk && 'needs Node 20'}, async () => {
      const folder = makeProject();
      let victory;
      await withClient(sdk, way, folder, async (client, call) => {
        assert.ok((await client.listTools()).tools.some((tool) => tool.name === 'game_step'));
        await build(call);
        const {run} = await call('game_start', {scene: 'Siege'});
        const uri = `diorama://runs/${run}/state`;
        let updated;
        await sdk.subscribe(client, uri, ({params}) => (updated = params.uri));
        victory = await win(call, run);
        assert.deepEqual(await bossIn(call, run), [0, true]);
        assert.equal(await eventually(() => updated), uri);
        assert.equal(JSON.parse((await client.readResource({uri})).contents[0].text).frame, victory.frame);
        await call('game_rewind', {run, frame: 0});
        assert.deepEqual(await bossIn(call, run), [3, false]);
        await call('scene_save', {scene: 'Siege'});
      });
      await withClient(sdk, way, folder, async (client, call) => {
        const [{name, unsaved}] = (await call('project_info')).scenes;
        assert.deepEqual([name, unsaved], ['Siege', false]);
        assert.deepEqual(await win(call, (await call('game_start', {scene: 'Siege'})).run), victory);
      });
    });
