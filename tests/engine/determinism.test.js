// A run is its start plus its log: in every template, process and build, whatever was thinned.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {copyExamples, Game, isBrief, otherBuilds, shareServer, startServer} from '../support/harness.js';
import {randomSource} from './random_games.js';

const server = shareServer({folder: copyExamples()});

async function randomCall(game, {below, pick}) {
  const entity = pick((await game.call('entity_find', {limit: 200})).entities).id;
  const {moves} = await game.call('game_moves');
  const action = pick(['Left', 'Right', 'Up', 'Down', 'Jump', 'Fire', 'Interact', 'Draw', 'EndTurn']);
  const position = [below(17) - 8, below(11) - 5];
  const press = {type: 'press', action, frames: 1 + below(30), at: below(5)};
  const step = (act) => ['game_step', {frames: 6 + below(90), acts: [act]}];
  return pick([
    ...Array.from({length: 7}, () => step(pick(moves) ?? press)),
    step(press),
    step(press),
    step({type: pick(['click', 'point', 'walk']), position}),
    step({type: 'do', entity, action: pick(['Hide', 'Show', 'Damage', 'Destroy'])}),
    ['entity_update', {entity, position}],
    ['entity_update', {entity, name: `Name${below(3)}`}],
    ['entity_update', {entity, active: below(2) > 0}],
    ['entity_create', {copyOf: entity}],
    ['entity_create', {name: 'Clock', components: [{type: 'Timer', seconds: 0.3, message: 'Beat'}]}],
    ['scene_edit', {ops: [{op: 'entity_delete', entity}], dryRun: below(3) > 0}],
    ['scene_edit', {ops: [{op: 'entity_delete', entity}, {op: 'entity_delete', entity: 'Nobody'}]}],
  ]);
}

/** Plays at random, and returns the calls that it made and the hash at the end of each frame seen. */
async function playAtRandom(game, seed, opening = []) {
  const random = randomSource(seed);
  const hashes = new Map([[0, await game.read('hash')]]);
  const calls = [];
  const count = game.scene === 'Survivors' ? 6 : 24; // a swarm is slow under sanitizers
  while (calls.length < count) {
    const rewind = ['game_rewind', {frame: [...hashes.keys()].at(-3) ?? 0}];
    const call = opening[calls.length] ?? (calls.length % 16 === 15 ? rewind : await randomCall(game, random));
    calls.push(call);
    const {isError} = await game.client.result(call[0], {run: game.run, ...call[1]});
    const [frame, hash] = (await game.call('game_read', {readings: ['frame', 'hash']})).values;
    if (isError || call[1].dryRun || call[0] === 'game_rewind') assert.equal(hash, hashes.get(frame), JSON.stringify(call));
    for (const later of hashes.keys()) if (later > frame) hashes.delete(later);
    hashes.set(frame, hash);
  }
  return {calls, hashes};
}

async function checkSeeks(game, hashes, seed) {
  const {below} = randomSource(seed);
  const frames = [...hashes.keys()];
  while (frames.length) {
    const [frame] = frames.splice(below(frames.length), 1);
    await game.call('game_rewind', {frame});
    assert.equal(await game.read('hash'), hashes.get(frame), `frame ${frame}`);
  }
}

test('a seek gives the hash first seen there, in every template', {skip: isBrief && 'the full run plays it in this build too'}, async (context) => {
  const seed = Number(process.env.DIORAMA_TEST_SEED ?? 1);
  const first = await startServer({folder: copyExamples()}, context);
  const played = [];
  const starts = (await first.call('project_info')).templates.map((template) => [template.name ?? template]);
  const intoMinigame = ['game_step', {frames: 150, acts: [{type: 'do', entity: 'Cabinet', action: 'Play'}]}];
  for (const [scene, opening] of [...starts, ['Arcade', [intoMinigame]]]) {
    const game = await first.play(scene, {seed});
    const {calls, hashes} = await playAtRandom(game, seed + played.length, opening);
    played.push({game, calls, hashes, events: await game.events()});
    await checkSeeks(game, hashes, seed);
  }
  assert.ok(played.some(({game}) => game.scene === 'Duel'));
  assert.ok(played.at(-1).events.some(({type, name}) => type === 'spawn' && name === 'Star'), 'the Lua minigame ran');
  await first.kill();

  await context.test('in another process, with keyframes and events thinned', async (inner) => {
    const thin = await startServer({folder: first.folder, env: {DIORAMA_RUN_MEMORY_MIB: '0.2'}}, inner);
    for (const {game, hashes, events} of played) {
      const again = new Game(thin, game);
      await checkSeeks(again, hashes, seed + 1);
      assert.deepEqual(await again.events({to: Math.max(...hashes.keys())}), events);
    }
  });

  const setUps = [{env: {DIORAMA_RUN_MEMORY_MIB: '0.001'}}, ...otherBuilds.map((program) => ({program}))];
  for (const setUp of setUps) {
    await context.test(`played anew by ${setUp.program ?? 'a server with next to no memory'}`, async (inner) => {
      const other = await startServer({folder: copyExamples(), ...setUp}, inner);
      for (const {game, calls, hashes, events} of played) {
        const again = await other.play(game.scene, {seed});
        for (const [tool, args] of calls) await other.result(tool, {run: again.run, ...args});
        assert.deepEqual(await again.events(), events);
        await checkSeeks(again, new Map([...hashes].slice(-4)), seed);
      }
    });
  }
});

test('the seed decides a game', async () => {
  const hashOf = async (seed) => (await (await server.play('Duel', {seed, bot: 'random'})).step({frames: 600, watch: ['hash']})).values[0];
  assert.equal(await hashOf(1), await hashOf(1));
  assert.notEqual(await hashOf(1), await hashOf(2));
});
