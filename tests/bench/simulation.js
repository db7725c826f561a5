// Crowd, Crowd with areas, Card games, Seek and Idle entities.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import path from 'node:path';

import {copyExamples, program, root, startServer} from '../support/harness.js';
import {cost, interleave, median, rate, saving, timed} from './measure.js';
import {cardGame, cardPlaytest, decksAtRest, patrols, patrolsWithAreas, sumOfPositions, times} from './scenes.js';

const runPeer = (file, words) => JSON.parse(execFileSync(file, words.map(String), {encoding: 'utf8'}));

async function compareCrowds(work, entities, hasAreas, least) {
  const [count, frames] = [10_000, 6000];
  const server = await startServer();
  const scene = server.makeScene(entities(count));
  const [ours, peer] = await interleave([
    async () => {
      const game = await server.play(scene);
      const seconds = await timed(() => game.step(frames));
      const done = {sum: await sumOfPositions(game, 'Patrol'), entries: hasAreas ? await game.read('Entries', 'Count') : 0};
      await game.stop();
      return {seconds, ...done};
    },
    () => runPeer(path.join(path.dirname(program), 'tests/bench/crowd_peer'), [count, frames, Number(hasAreas)]),
  ]);
  await server.stop();
  assert.ok(Math.abs(ours.sum - peer.sum) < 1e-3, `the sums of positions differ: ${ours.sum} and ${peer.sum}`);
  assert.equal(ours.entries, peer.entries, 'the counts of entries differ');
  return [rate(work, frames / ours.seconds, frames / peer.seconds, 'frames/s', least)];
}

export const crowd = () => compareCrowds('Crowd', patrols, false, 0.5);
export const areas = () => compareCrowds('Crowd with areas', patrolsWithAreas, true, 0.2);

export async function cards() {
  // At 10 frames a second, the tenth of a second between two cards of a deal is no wait.
  const server = await startServer({files: {'project.json': {fps: 10}}});
  const [scene, games] = [server.makeScene(cardGame), 10_000];
  const play = (threads) => async () => {
    let reply;
    const seconds = await timed(async () => (reply = await server.call('playtest', cardPlaytest(scene, games, threads))));
    assert.equal(reply.outcomes[0].games, games);
    return games / seconds;
  };
  const [one, two, peer] = await interleave([
    play(1),
    play(2),
    () => {
      const {seconds, played} = runPeer(process.execPath, [path.join(root, 'tests/bench/peers/card_game.js'), 300]);
      assert.equal(played, 300 * 20);
      return 300 / seconds;
    },
  ]);
  await server.stop();
  return [rate('Card games', one, peer, 'games/s', 40), rate('Card games, two threads against one', two, one, 'games/s', 1.7)];
}

export async function seek() {
  const hour = 216_000;
  const server = await startServer({folder: copyExamples()});
  const [{stepping, worst}] = await interleave([
    async () => {
      const game = await server.play('Village');
      const stepping = await timed(() => game.step(hour));
      const seekTo = async (frame) => {
        await game.call('game_rewind', {frame: 0});
        return timed(() => game.call('game_rewind', {frame}));
      };
      // 37 frames apart, these land at every distance from the keyframes around them.
      let worst = 0;
      for (const frame of times(100, (i) => hour - 37 * i)) {
        const tries = [];
        for (let i = 0; i < 5; i++) tries.push(await seekTo(frame));
        worst = Math.max(worst, median(tries));
      }
      await game.stop();
      return {stepping, worst};
    },
  ]);
  await server.stop();
  return [saving('Seek', worst * 1000, stepping * 1000, 'ms', 500)];
}

export async function idle() {
  const frames = 2_000_000;
  const server = await startServer();
  const games = [await server.play(decksAtRest(100_000)), await server.play(decksAtRest(100))];
  const [many, few] = await interleave(games.map((game) => async () => ((await timed(() => game.step(frames))) / frames) * 1e9));
  await server.stop();
  return [cost('Idle entities', many, few, 'ns a frame', 2)];
}
