// Each kind of work at one size and at ten times that. A time is of the work alone, and the memory is
// the server's peak.
import assert from 'node:assert/strict';

import {copyExamples, startServer} from '../support/harness.js';
import {makeBigProject, openAndSave} from './documents.js';
import {figure, interleave, memoryOf, ROUNDS, timed} from './measure.js';
import {pipelineReads} from './protocol.js';
import {cardGame, cardPlaytest, decksAtRest, patrols, patrolsWithAreas, times} from './scenes.js';

/** `prepare` gives the work to time. */
const inServer = (prepare, options = () => ({})) => async (size) => {
  const server = await startServer(options());
  const seconds = await timed(await prepare(server, size));
  const memory = memoryOf(server.child.pid, 'VmHWM');
  await server.stop();
  return {seconds, memory};
};

/** Starting a scene that is open already, and then `work`. */
const playing = (entities, work) =>
  inServer(async (server, size) => {
    const scene = server.makeScene(entities(size));
    await server.call('scene_tree', {scene, limit: 1});
    return async () => work(await server.play(scene), size);
  });

const send = (message) => ({type: 'send', message});

/** A disc of them round their target, as dense at any size. */
const spacedChasers = (size) => [
  {name: 'Goal'},
  ...times(size, (i) => ({
    position: [Math.cos(i * 2.4), Math.sin(i * 2.4)].map((part) => part * Math.sqrt(i)),
    components: [{type: 'Chase', target: 'Goal', range: 1000, spacing: 1}],
  })),
];

const bigProjects = new Map();

const workloads = {
  'Crowd (patrols)': [10_000, playing(patrols, (game) => game.step(600))],
  'Crowd with areas (patrols)': [10_000, playing(patrolsWithAreas, (game) => game.step(600))],
  'Chasers that keep a spacing': [2000, playing(spacedChasers, (game) => game.step(300))],
  'Idle (cards)': [100_000, playing(decksAtRest, (game) => game.step(100_000))],
  'Card games (games)': [2000, inServer((server, games) => () => server.call('playtest', cardPlaytest(server.makeScene(cardGame), games, 1)))],
  'Calls (calls)': [20_000, pipelineReads],
  'Open and save (entities)': [
    100_000,
    async (size) => {
      if (!bigProjects.has(size)) bigProjects.set(size, await makeBigProject(patrols(size)));
      const {open, save, memory} = await openAndSave(bigProjects.get(size));
      return {seconds: open + save, memory};
    },
  ],
  'Making children of one parent, each first, and undoing it': [
    10_000,
    inServer((server, size) => async () => {
      const scene = server.makeScene([{name: 'Parent'}]);
      const ops = times(1000, () => ({op: 'entity_create', parent: 'Parent', index: 0, name: 'Child'}));
      for (let made = 0; made < size; made += ops.length) await server.call('scene_edit', {scene, ops});
      await server.call('scene_undo', {scene, steps: size / ops.length});
    }),
  ],
  'Triggers on different messages, each sent once': [
    1000,
    playing(
      (size) => times(size, (i) => ({name: `T${i}`, components: [{type: 'Trigger', message: `M${i}`, do: 'Hide'}]})),
      async (game, size) => assert.equal((await game.act(...times(size, (i) => send(`M${i}`)))).eventCount, size * 2),
    ),
  ],
  'Entities of one name, each found by its neighbour': [
    1000,
    playing(
      (size) => times(size, () => ({components: [{type: 'Trigger', message: 'Go', do: 'Hide', targets: 'Imp'}], children: [{name: 'Imp'}]})),
      (game) => game.step({acts: times(20, (at) => ({...send('Go'), at}))}),
    ),
  ],
  'Edits of history': [
    10_000,
    inServer((server, size) => async () => {
      const scene = server.makeScene(patrols(100));
      const edit = (i) => server.call('component_set', {scene, entity: `P${i % 100}`, component: 'Patrol', values: {speed: 5 + i}});
      for (let made = 0; made < size; made += 1000) await Promise.all(times(1000, (i) => edit(made + i)));
    }),
  ],
  'Village, stepped and sought (hours)': [
    1,
    inServer(
      (server, hours) => async () => {
        const game = await server.play('Village');
        const {frame} = await game.step({seconds: hours * 3600});
        await game.call('game_rewind', {frame: frame / 2 - 1});
      },
      () => ({folder: copyExamples()}),
    ),
  ],
};

export async function* growth() {
  for (const [work, [size, measure]] of Object.entries(workloads)) {
    const [small, big] = await interleave([() => measure(size), () => measure(size * 10)], Math.min(ROUNDS, 3));
    const [time, memory] = [big.seconds / small.seconds, big.memory / small.memory];
    yield {
      work,
      'larger size': figure(size * 10),
      takes: `${figure(big.seconds)} s, ${figure(big.memory)} MiB`,
      time: `${figure(time)} ×`,
      memory: `${figure(memory)} ×`,
      'within 12 ×': time <= 12 && memory <= 12 ? 'yes' : 'no',
    };
  }
}
