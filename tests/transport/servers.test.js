// Several servers on one project, and --read-only.
import assert from 'node:assert/strict';
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {makeProject, runProgram, startServer, writeFiles} from '../support/harness.js';
import {listening} from '../support/network.js';

const scene = 'Room';
const files = {'Room.scene.json': {format: 1, entities: [{name: 'Clock', components: [{type: 'Timer'}]}]}};
const namesIn = async (client) => (await client.call('scene_tree', {scene})).entities.map(({name}) => name);
const create = (name, more) => ['entity_create', {scene, name, ...more}];

async function startServers(t, count, folder = makeProject(files)) {
  const servers = [];
  while (servers.length < count) {
    servers.push(await startServer({folder}, t));
    await servers.at(-1).call('help');
  }
  return servers;
}

test('servers_and_the_command_line_share_scenes_and_runs', async (t) => {
  const folder = path.join(makeProject(), ...Array(6).fill('a folder with a long name, for a long path'));
  writeFiles(folder, files);
  const link = path.join(makeProject(), 'link');
  fs.symlinkSync(folder, link);
  const [owner] = await startServers(t, 1, folder);
  const other = await startServer({...listening, folder: link}, t);

  await other.call(...create('Door'));
  assert.equal(runProgram(['call', 'entity_create', '{"name": "Key"}', '--project', folder]).status, 0);
  assert.deepEqual(await namesIn(owner), ['Clock', 'Door', 'Key']);
  const {run} = await owner.play(scene);
  assert.equal((await other.call('game_step', {run, frames: 7})).frame, 7);

  for (const call of [['scene_edit', {scene, ops: [{op: 'entity_delete', entity: 'Dor'}]}], ['screenshot', {scene, width: 64}]])
    assert.deepEqual(await other.result(...call), await owner.result(...call));
  assert.ok((await other.call('project_info')).inspector.startsWith(await other.address()));
  assert.ok(!(await owner.call('project_info')).inspector);
});

test('the_others_go_on_when_the_owner_is_killed', async (t) => {
  const servers = await startServers(t, 3);
  const {run} = await servers[1].play(scene);
  await servers[1].call('game_step', {run, frames: 5});
  await servers[2].call(...create('Door'));
  await servers[0].kill();
  await servers[1].call(...create('Key'));
  assert.deepEqual(await namesIn(servers[2]), ['Clock', 'Door', 'Key']);
  await servers[1].kill();
  assert.equal((await servers[2].call('game_step', {run, frames: 1})).frame, 6);
});

test('a_call_that_the_owner_took_with_it_is_repeated_only_where_that_is_safe', async (t) => {
  const [owner, other] = await startServers(t, 2);
  owner.child.kill('SIGSTOP');
  const calls = [other.fails(...create('Lost')), other.call(...create('Kept', {requestKey: 'k'})), namesIn(other)];
  await other.request('ping');
  await other.request('ping');
  await owner.kill();
  const [lost, , names] = await Promise.all(calls);
  assert.equal(lost.code, 'io');
  assert.deepEqual(names, ['Clock', 'Kept']);
});

test('no_call_fails_when_the_owner_ends_in_good_order', async (t) => {
  const [owner, other] = await startServers(t, 2);
  const names = Array.from({length: 200}, (_, i) => `E${i}`);
  const calls = names.map((name) => other.call(...create(name)));
  await calls[0];
  await Promise.all([owner.stop(), ...calls]);
  assert.deepEqual(await namesIn(other), ['Clock', ...names]);
});

test('servers_that_start_at_once_agree_on_one_owner', async (t) => {
  const folder = makeProject(files);
  const servers = await Promise.all(Array.from({length: 5}, () => startServer({folder}, t)));
  const replies = await Promise.all(servers.map((server) => server.call(...create('Door'))));
  assert.equal(new Set(replies.map(({revision}) => revision)).size, 5);
  assert.equal((await namesIn(servers[0])).length, 6);
});

test('a_lock_that_is_held_for_a_moment_is_waited_for', async (t) => {
  const folder = makeProject(files);
  const holder = spawn('flock', [folder, 'sh', '-c', 'echo held; read _']);
  await once(holder.stdout, 'data');
  const server = await startServer({folder}, t);
  const reading = namesIn(server);
  assert.equal(await Promise.race([reading, server.request('ping').then(() => 'waiting')]), 'waiting');
  holder.stdin.end();
  assert.deepEqual(await reading, ['Clock']);
});

test('a_read_only_server_plays_but_writes_nothing', async (t) => {
  const server = await startServer({files, flags: ['--read-only']}, t);
  const game = await server.play(scene, {requestKey: 'k'});
  await game.call('entity_create', {name: 'Ghost'});
  await game.step(3);
  await server.call(...create('Door', {dryRun: true}));
  for (const call of [
    create('Door'),
    ['scene_create', {scene: 'Other'}],
    ['scene_save', {}],
    ['scene_undo', {scene}],
    
    ['test_save', {run: game.run, name: 'a', expect: [{field: 'frame', value: 3}]}],
  ])
    assert.equal((await server.fails(...call)).code, 'refused', call[0]);
  await server.stop();
  assert.deepEqual(fs.readdirSync(server.folder), ['Room.scene.json']);
});

test('each_server_keeps_its_own_read_only_flag', async (t) => {
  for (const order of [[['--read-only'], []], [[], ['--read-only']]]) {
    const first = await startServer({files, flags: order[0]}, t);
    const second = await startServer({folder: first.folder, flags: order[1]}, t);
    const [reader, writer] = order[0].length ? [first, second] : [second, first];
    await writer.call(...create('Door'));
    assert.equal((await reader.fails(...create('Key'))).code, 'refused');
    assert.deepEqual(await namesIn(reader), ['Clock', 'Door']);
  }
});
