// Calls and Start.
import assert from 'node:assert/strict';
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import path from 'node:path';
import {setTimeout} from 'node:timers/promises';

import {copyExamples, program, root} from '../support/harness.js';
import {interleave, memoryOf, rate, saving, timed} from './measure.js';
import {times} from './scenes.js';

const everything = path.join(root, 'tests/bench/node_modules/@modelcontextprotocol/server-everything/dist/index.js');
const request = (id, method, params) => `${JSON.stringify({jsonrpc: '2.0', id, method, params})}\n`;
const toolCall = (id, name, args) => request(id, 'tools/call', {name, arguments: args});
const initialize = request(0, 'initialize', {protocolVersion: '2025-06-18', capabilities: {}, clientInfo: {name: 'bench', version: '1'}});

/** A client that only counts lines, so that it is never the slower end. */
function connect(command, words) {
  const child = spawn(command, words, {stdio: ['pipe', 'pipe', 'ignore']});
  const exchange = (text, replies) =>
    new Promise((resolve) => {
      const chunks = [];
      child.stdout.on('data', (chunk) => {
        chunks.push(chunk);
        for (let at = -1; (at = chunk.indexOf(10, at + 1)) >= 0; ) replies--;
        if (replies > 0) return;
        child.stdout.removeAllListeners('data');
        resolve(chunks);
      });
      child.stdin.write(text);
    });
  const close = async () => {
    child.kill();
    await once(child, 'close');
  };
  return {pid: child.pid, exchange, close};
}

const connectOurs = (folder) => connect(program, ['serve', folder]);
const connectPeer = () => connect(process.execPath, [everything, 'stdio']);

/** Every reply must hold `expected`. */
async function pipeline(client, count, call, expected) {
  const text = Buffer.from(times(count, (i) => call(i + 2)).join(''));
  let chunks;
  const seconds = await timed(async () => (chunks = await client.exchange(text, count)));
  const memory = memoryOf(client.pid, 'VmHWM');
  await client.close();
  assert.equal(Buffer.concat(chunks).toString().split(expected).length - 1, count);
  return {seconds, memory};
}

export async function pipelineReads(count) {
  const client = connectOurs(copyExamples());
  await client.exchange(initialize + toolCall(1, 'game_start', {scene: 'Skirmish'}), 2);
  const readings = [{entity: 'Boss', field: 'Health.current'}];
  return pipeline(client, count, (id) => toolCall(id, 'game_read', {run: 'r1', readings}), '"values":[12]');
}

export async function calls() {
  const count = 50_000;
  const [ours, peer] = await interleave([
    () => pipelineReads(count),
    async () => {
      const client = connectPeer();
      await client.exchange(initialize, 1);
      return pipeline(client, count, (id) => toolCall(id, 'echo', {message: 'Boss'}), 'Echo: Boss');
    },
  ]);
  return [rate('Calls', count / ours.seconds, count / peer.seconds, 'calls/s', 1.5)];
}

export async function start() {
  const folder = copyExamples();
  const side = (open) => async () => {
    let client;
    const milliseconds = (await timed(() => (client = open()).exchange(initialize, 1))) * 1000;
    await setTimeout(200);
    const memory = memoryOf(client.pid, 'VmRSS');
    await client.close();
    return {milliseconds, memory};
  };
  const [ours, peer] = await interleave([side(() => connectOurs(folder)), side(connectPeer)]);
  return [saving('Start', ours.milliseconds, peer.milliseconds, 'ms', 10), saving('Start, idle memory', ours.memory, peer.memory, 'MiB', 5)];
}
