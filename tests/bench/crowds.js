// Walled crowd, Bodies, Swarm, Grid chase, Step back and Explain.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import path from 'node:path';

import {program, startServer} from '../support/harness.js';
import {bouncingBodies, gridChase, pile, swarm, walledCrowd} from './crowd_scenes.js';
import {cost, interleave, rate, saving, timed} from './measure.js';
import {releasedProgram} from './released.js';
import {sumOfPositions, times} from './scenes.js';

/** A side that gives the milliseconds of a frame, and where the entities with a component end up. */
function frames(server, entities, count, component) {
  const scene = server.makeScene(entities);
  return async () => {
    const game = await server.play(scene);
    const seconds = await timed(async () => {
      for (let frame = 0; frame < count; ) ({frame} = await game.step(count - frame));
    });
    const sum = await sumOfPositions(game, component);
    await game.stop();
    return {time: (seconds * 1000) / count, sum};
  };
}

/** `velocityOf` is that of a mover's component at the start. */
async function compareWithTileLoop(work, entities, velocityOf) {
  const [{components: [{tiles}]}, ...movers] = entities;
  const boxes = movers.map(({position, components: [mover, {size}]}) => [...position, ...velocityOf(mover).map((part) => part / 60), size[0]]);
  const input = [[tiles[0].length, tiles.length, boxes.length].join(' '), ...tiles, ...boxes.map((box) => box.join(' '))].join('\n');
  const [server, count] = [await startServer(), 3000];
  const [ours, peer] = await interleave([
    frames(server, entities, count, movers[0].components[0].type),
    () => JSON.parse(execFileSync(path.join(path.dirname(program), 'tests/bench/walls_peer'), [`${count}`], {input, encoding: 'utf8'})),
  ]);
  await server.stop();
  assert.ok(Math.abs(ours.sum - peer.sum) < 1e-3, `the sums of positions differ: ${ours.sum} and ${peer.sum}`);
  return [rate(work, 1000 / ours.time, count / peer.seconds, 'frames/s', 0.2)];
}

export const walled = () => compareWithTileLoop('Walled crowd', walledCrowd(10_000), ({points, speed}) => points[0].map((part) => Math.sign(part) * speed));
export const bodies = () => compareWithTileLoop('Bodies', bouncingBodies(10_000), ({velocity}) => velocity);

async function compareWithTenth(work, entities, size, component) {
  const server = await startServer();
  const [all, tenth] = await interleave([size, size / 10].map((count) => frames(server, entities(count), 600, component)));
  await server.stop();
  return cost(`${work}, against a tenth`, all.time, tenth.time, 'ms a frame', 12);
}

export async function* swarms() {
  yield compareWithTenth('Swarm', swarm, 2000, 'Chase');
  const servers = [await startServer(), await startServer({program: releasedProgram()})];
  const [ours, released] = await interleave(servers.map((server) => frames(server, swarm(2000), 200, 'Chase')));
  for (const server of servers) await server.stop();
  assert.equal(ours.sum, released.sum, 'the sums of positions differ');
  yield saving('Swarm, against fbe1aff', ours.time, released.time, 'ms a frame', 5);
  yield compareWithTenth('Swarm that piles up', (count) => swarm(count, {isTrigger: true}), 2000, 'Chase');
  yield compareWithTenth('Piled bodies', pile, 2000, 'Body');
}

export async function* grid() {
  yield compareWithTenth('Grid chase', gridChase, 300, 'Chase');
  yield compareWithTenth('Grid chase with no way', (count) => gridChase(count, {isShut: true}), 300, 'Chase');
}

/** Each is the slowest of five tries, at frames that lie differently among the keyframes. */
export async function travel() {
  const server = await startServer();
  const game = await server.play([...swarm(2000), {name: 'Bell', components: [{type: 'Counter', message: 'Ring'}]}]);
  for (let frame = 0; frame < 3000; ) ({frame} = await game.step(3000 - frame));
  const [{stepping, back, explaining}] = await interleave([
    async () => {
      const tries = [];
      for (const extra of times(5, (i) => 11 + 7 * i)) {
        const rung = await game.step({frames: 1, acts: [{type: 'send', message: 'Ring'}]});
        const stepping = await timed(() => game.step(100));
        const explaining = await timed(async () => assert.equal((await game.call('game_explain', {entity: 'Bell', field: 'Counter.count'})).frame, rung.frame));
        const {frame} = await game.step(extra);
        tries.push({stepping, explaining, back: await timed(() => game.call('game_rewind', {frame: frame - 10}))});
      }
      const slowest = (key) => 1000 * Math.max(...tries.map((one) => one[key]));
      return {stepping: (1000 * tries.reduce((sum, one) => sum + one.stepping, 0)) / tries.length, back: slowest('back'), explaining: slowest('explaining')};
    },
  ]);
  await server.stop();
  return [cost('Step back', back, stepping, 'ms', 1), cost('Explain', explaining, stepping, 'ms', 3)];
}
