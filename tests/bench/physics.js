// Pyramid.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import path from 'node:path';

import {box, ground} from '../components/physics/fixtures.js';
import {program, startServer} from '../support/harness.js';
import {cost, interleave, rate, timed} from './measure.js';
import {times} from './scenes.js';

/** A push of nothing, before it could fall asleep, keeps the whole island awake. */
function awakePyramid(rows) {
  const boxes = times(rows, (row) => times(rows - row, (column) => box('Box', [1.125 * (column + row / 2), -0.5 - row]))).flat();
  const top = box('Top', boxes.pop().position, {}, {Timer: {seconds: 0.4, message: 'Wake'}, Trigger: {message: 'Wake', do: 'Push', with: '[0, 0]'}});
  return [ground(), ...boxes, top];
}

export async function pyramid() {
  const server = await startServer();
  const ours = (rows, frames) => async () => {
    const game = await server.play(awakePyramid(rows));
    await game.step(120);
    const seconds = await timed(() => game.step(frames));
    const sleepers = await game.call('entity_find', {component: 'RigidBody', where: [{field: 'RigidBody.isAsleep', value: true}]});
    assert.deepEqual(sleepers.entities, []);
    const top = await game.read('Top', 'position.y');
    await game.stop();
    return {seconds: seconds / frames, top};
  };
  const peerProgram = path.join(path.dirname(program), 'tests/bench/pyramid_peer');
  const [small, peer, large] = await interleave([
    ours(20, 1200),
    // Debian's Chipmunk announces itself first.
    () => JSON.parse(execFileSync(peerProgram, ['20', '1200'], {encoding: 'utf8'}).trim().split('\n').at(-1)),
    ours(64, 120),
  ]);
  await server.stop();
  assert.ok(Math.abs(small.top - peer.top) < 0.2, `the tops differ: ${small.top} and ${peer.top}`);
  return [rate('Pyramid', 1 / small.seconds, 1200 / peer.seconds, 'frames/s', 0.7), cost('Pyramid of 2,080 against 210', large.seconds * 1e6, small.seconds * 1e6, 'µs a frame', 12)];
}
