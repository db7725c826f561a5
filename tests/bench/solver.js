// The row Solver: all the positions of a Sokoban level, by Pushable and Plates.
import assert from 'node:assert/strict';

import {sent, sokoban, solveSokoban} from '../search/fixtures.js';
import {startServer} from '../support/harness.js';
import {cost, interleave, memoryOf, rate, timed} from './measure.js';

const level = ['########', '#  .   #', '# $ #$ #', '#@ $ . #', '# #  # #', '#   .  #', '########'];

export async function solver() {
  const {positions} = solveSokoban(level);
  const start = async () => {
    const server = await startServer();
    return {server, scene: server.makeScene(sokoban(level))};
  };
  const search = (threads) => async () => {
    const {server, scene} = await start();
    await (await server.play(scene)).stop();
    const before = memoryOf(server.child.pid, 'VmHWM');
    let reply;
    const args = {scene, ask: 'deadEnds', until: sent('Solved'), threads, budgetSeconds: 600};
    const seconds = await timed(async () => (reply = await server.call('game_solve', args)));
    const bytes = (memoryOf(server.child.pid, 'VmHWM') - before) * 2 ** 20;
    await server.stop();
    assert.deepEqual([reply.complete, reply.positions], [true, positions]);
    return {rate: positions / seconds, bytes: bytes / positions};
  };
  const idle = async () => {
    const [{server, scene}, frames] = [await start(), 2_000_000];
    const game = await server.play(scene);
    await game.step(frames / 10);
    const seconds = await timed(() => game.step(frames));
    await server.stop();
    return frames / seconds;
  };
  const [one, two, frames] = await interleave([search(1), search(2), idle]);
  return [
    rate('Solver: positions against idle frames', one.rate, frames, 'a second', 0.004),
    rate('Solver, two threads against one', two.rate, one.rate, 'positions/s', 1.6),
    cost('Solver, memory for each position', two.bytes, 200, 'bytes', 1),
  ];
}
