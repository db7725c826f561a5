// Scripts, Scripts that move, and Big self.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import path from 'node:path';

import {root, startServer} from '../support/harness.js';
import {cost, interleave, rate, saving, timed} from './measure.js';
import {releasedProgram} from './released.js';

const COUNT = 5000;

const spring = (more) => `local S = {values = {x = 1.5, y = 0.5, vx = 0.25, vy = 2.5}}
function S.update(self, dt)
  self.vx = self.vx - self.x * dt
  self.vy = self.vy - self.y * dt
  self.x = self.x + self.vx * dt
  self.y = self.y + self.vy * dt
  ${more}
end
return S`;

const files = {
  'Scripts/Spring.lua': spring(''),
  'Scripts/Mover.lua': spring('self.entity.position = {x = self.x, y = self.y}'),
  'Scripts/Cells.lua': `local S = {}
function S.start(self)
  self.cells = {}
  for i = 1, self.size do self.cells[i] = 0 end
end
function S.update(self)
  local cell = Game.Frame() % self.size + 1
  self.cells[cell] = self.cells[cell] + 1
end
return S`,
};

const scripted = (count, file, values) =>
  Array.from({length: count}, (_, i) => ({name: `E${i}`, components: [{type: 'Script', file, values}]}));

/** A side that gives the nanoseconds of a call, and one reading of the first entity at the end. */
function calls(server, entities, frames, field) {
  const scene = server.makeScene(entities);
  return async () => {
    const game = await server.play(scene);
    const seconds = await timed(() => game.step(frames));
    const reading = await game.read('E0', field);
    await game.stop();
    return {time: (seconds * 1e9) / frames / entities.length, reading};
  };
}

export async function scripts() {
  const [server, frames] = [await startServer({files}), 600];
  const words = [path.join(root, 'tests/bench/peers/updates.lua'), path.join(server.folder, 'Scripts/Spring.lua'), COUNT, frames];
  const [ours, peer] = await interleave([
    calls(server, scripted(COUNT, 'Spring'), frames, 'Script.values.x'),
    () => JSON.parse(execFileSync('lua5.4', words.map(String), {encoding: 'utf8'})),
  ]);
  await server.stop();
  assert.equal(ours.reading, peer.x, 'the results differ');
  return [rate('Scripts', 1e9 / ours.time, (COUNT * frames) / peer.seconds, 'calls/s', 0.1)];
}

export async function movers() {
  const servers = [await startServer({files}), await startServer({files, program: releasedProgram()})];
  const [ours, released] = await interleave(servers.map((server) => calls(server, scripted(COUNT, 'Mover'), 100, 'position.x')));
  for (const server of servers) await server.stop();
  assert.equal(ours.reading, released.reading, 'the positions differ');
  return [saving('Scripts that move', ours.time, released.time, 'ns a call', 4)];
}

export async function self() {
  const [server, frames] = [await startServer({files}), 200_000];
  const sizes = [10_000, 10];
  const sides = await interleave(sizes.map((size) => calls(server, scripted(1, 'Cells', {size}), frames, 'Script.values.cells[1]')));
  await server.stop();
  assert.deepEqual(sides.map((side) => side.reading), sizes.map((size) => frames / size));
  return [cost('Big self', sides[0].time, sides[1].time, 'ns a frame', 2)];
}
