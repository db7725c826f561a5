// Waits: the longest that a second client's read takes while the first has long work done.
import assert from 'node:assert/strict';
import {randomBytes} from 'node:crypto';
import {setTimeout as sleep} from 'node:timers/promises';

import {startServer} from '../support/harness.js';
import {connectSocket, listening} from '../support/network.js';
import {cost, interleave, ROUNDS} from './measure.js';
import {patrols, times} from './scenes.js';

const ENTITIES = Number(process.env.ENTITIES ?? 100_000);
const MAZE_SIDE = 601; // its corridor is 180,000 cells long, which a walk can still search

/** One corridor that winds from the top to the bottom. */
const maze = () => [
  {components: [{type: 'Tilemap', tiles: times(MAZE_SIDE, (y) =>
    y % 2 ? `#${'.'.repeat(MAZE_SIDE - 2)}#` : y % (MAZE_SIDE - 1) === 0 ? '#'.repeat(MAZE_SIDE)
      : y % 4 ? `${'#'.repeat(MAZE_SIDE - 2)}.#` : `#.${'#'.repeat(MAZE_SIDE - 2)}`)}]},
  {name: 'P0', position: [1.5, 1.5], components: [{type: 'Player'}, {type: 'Collider', size: [0.6, 0.6]}]},
];

const map = () => ({
  type: 'map', orientation: 'orthogonal', width: 64, height: 64, tilewidth: 16, tileheight: 16, tilesets: [],
  layers: [{type: 'objectgroup', name: 'Things', objects: times(ENTITIES, (i) => ({id: i + 1, name: `T${i}`, x: i % 1000, y: i / 1000, width: 8, height: 8}))}],
});

/** About 20 MB. */
const table = () => `name,cost,text\n${times(200_000, (i) => `Card ${i},${i % 9},${randomBytes(40).toString('hex')}\n`).join('')}`;

/** The longest of the reads, in turn, that are sent until `work` is done. In milliseconds. */
async function longestRead(client, reads, work) {
  let [longest, isDone] = [0, false];
  work.finally(() => (isDone = true));
  for (let i = 0; !isDone; i++) {
    const began = performance.now();
    await client.call(...reads[i % reads.length]);
    longest = Math.max(longest, performance.now() - began);
    await sleep(1);
  }
  return longest;
}

export async function* waits() {
  const files = {
    'Big.scene.json': {entities: patrols(ENTITIES)},
    'Small.scene.json': {entities: patrols(10)},
    'Maze.scene.json': {entities: maze()},
    'Things.tmj': map(),
  };
  const server = await startServer({files, ...listening});
  const [ofOthers, ofSame] = [await connectSocket(server), await connectSocket(server)];
  const [small, big, walker] = [await server.play('Small'), await server.play('Big'), await server.play('Maze')];
  const [scene, run] = ['Big', big.run];
  const others = [['entity_get', {scene: 'Small', entity: 'P0'}], ['game_read', {run: small.run, readings: [{field: 'frame'}]}], ['project_info']];
  const read = (target) => ['entity_get', {...target, entity: 'P0'}];
  let speed = 4;
  const set = (target) => ({...target, component: 'Patrol', values: {speed: ++speed}});
  const editOne = () => server.call('component_set', set({scene, entity: 'P0'}));
  const editAll = (target) => ['scene_edit', {...target, ops: [{op: 'component_set', ...set({each: {component: 'Patrol'}})}]}];
  const stop = (reply) => server.call('game_stop', {run: reply.run});
  let name = 'P1';

  // What is read, the call to time (made by a function that prepares it), and what tidies up after it.
  const works = {
    'save': [{scene}, () => editOne().then(() => ['scene_save', {scene}])],
    'edit of every entity': [{scene}, () => editAll({scene})],
    'batch': [{scene}, () => ['scene_edit', {scene, ops: times(Math.min(ENTITIES, 250_000), (i) => ({op: 'component_set', ...set({entity: `#${i + 1}`})}))}]],
    'undo': [{scene}, () => server.call(...editAll({scene})).then(() => ['scene_undo', {scene}])],
    'revert': [{scene}, () => ['scene_revert', {scene}]],
    'check': [{scene}, () => editOne().then(() => ['scene_check', {scene}])],
    'rename everywhere': [{scene}, () => ['scene_edit', {scene, ops: [{op: 'rename', what: 'entity', from: name, to: (name += 'x'), everywhere: true}]}]],
    'start': [{scene}, () => editOne().then(() => ['game_start', {scene}]), stop],
    'screenshot': [{scene}, () => editOne().then(() => ['screenshot', {scene}])],
    'run edit': [{run}, () => ['component_set', set({run, entity: 'P0'})]],
    'fork': [{run}, () => big.step(5).then(() => ['game_rewind', {run, frame: 2, fork: true}]), stop],
    'diff': [{run}, () => ['game_diff', {run}]],
    'rewind': [{run}, () => big.step(5).then(() => ['game_rewind', {run, frame: 0}])],
    'run edit of every entity': [{run}, () => editAll({run})],
    'walk': [{run: walker.run}, () => ['game_act', {run: walker.run, acts: [{type: 'walk', position: [MAZE_SIDE / 2, MAZE_SIDE - 1.5]}]}],
      (reply) => assert.equal(reply.acts[0].taken, true, reply.acts[0].reason)],
    'asset write': [{scene}, () => ['asset_write', {path: 'Tables/Cards.csv', text: table()}]],
    'import': [{scene}, () => ['scene_import', {path: 'Things.tmj', scene: 'Things', replace: true}]],
  };
  for (const [title, [target, prepare, tidy]] of Object.entries(works)) {
    if (process.env.WORK && !new RegExp(process.env.WORK).test(title)) continue;
    const round = async () => {
      const work = server.call(...(await prepare()));
      const began = performance.now();
      const took = work.then(() => performance.now() - began);
      const [other, same] = await Promise.all([longestRead(ofOthers, others, work), longestRead(ofSame, [read(target)], work)]);
      await tidy?.(await work);
      return {took: await took, other, same};
    };
    const [{took, other, same}] = await interleave([round], Math.min(ROUNDS, 3));
    yield cost(`Waits: ${title}, reading something else`, other, took, 'ms', 0.05);
    yield cost(`Waits: ${title}, reading the same`, same, took, 'ms', 0.05);
  }
  await server.stop();
}
