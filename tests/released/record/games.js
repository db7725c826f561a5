// Chooses the games of a release's templates, and plays them.
import {startServer} from '../../support/harness.js';
import {Observer} from '../frames.js';

/** A frame of a card game is several times as costly to read and to store as another. */
const isCardGame = (scene) => ['Duel', 'Versus'].includes(scene);

/** Takes the acts of a recorded test when their frames come. */
const follow = (test) => (game, frame, frames) =>
  test.acts.map((act) => ({...act, at: act.at - frame})).filter(({at}) => at >= 0 && at < frames);

/**
 * Takes one of the listed moves, by a generator of its own, whenever the game is idle and the last is over.
 * With `roams`, it walks to some entity and presses Interact in place of a step to the left or right.
 */
function improvise(seed, {roams = false} = {}) {
  const below = (bound) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * bound);
  };
  let next = 0;
  return async (game, frame) => {
    if (frame < next) return [];
    const {idle, moves} = await game.call('game_moves');
    if (!idle || !moves.length) return [];
    const move = moves[below(moves.length)];
    if (roams && ['Left', 'Right'].includes(move.action)) {
      const {entities} = await game.call('entity_find', {limit: 200});
      next = frame + 120;
      return [{type: 'walk', entity: `#${entities[below(entities.length)].id}`}, {type: 'press', action: 'Interact', at: 119}];
    }
    const frames = 5 + below(25);
    next = frame + frames;
    return [move.type === 'press' && move.action !== 'EndTurn' ? {...move, frames} : move];
  };
}

/** Reads each frame up to `closely`, and from there to `frames` each 30th. */
async function record(server, start, actsAt, {closely, frames = closely}) {
  const observer = new Observer(await server.play(start.scene, start));
  const steps = [{changes: await observer.step({})}];
  for (let frame = 0; frame < frames; frame += steps.at(-1).frames) {
    const step = {frames: frame < closely ? 1 : 30};
    const acts = await actsAt(observer.game, frame, step.frames);
    if (acts.length) step.acts = acts;
    steps.push({...step, changes: await observer.step(step)});
  }
  return {name: `${start.scene} seed ${start.seed}`, start, steps};
}

/** For each template, its recorded test and two games of random moves; and one game of each of our own scenes. */
export async function recordGames(release) {
  const server = await startServer({folder: release.copyProject()});
  const tests = Object.entries(release.projectFiles()).filter(([name]) => name.endsWith('.test.json')).map(([, bytes]) => JSON.parse(bytes));
  const games = [];
  for (const scene of (await server.call('project_info')).templates) {
    const test = tests.find((other) => other.scene === scene);
    const closely = isCardGame(scene) ? 150 : 450;
    games.push(await record(server, {scene, seed: test.seed}, follow(test), {closely: Math.min(closely, test.frames), frames: test.frames}));
    games.push(await record(server, {scene, seed: test.seed + 100, fps: 30}, improvise(1), {closely: closely / 5, frames: 600}));
    games.push(await record(server, {scene, seed: test.seed + 200}, improvise(2, {roams: true}), {closely: 0, frames: isCardGame(scene) ? 1800 : 3600}));
  }
  for (const scene of ['Yard', 'Fair']) games.push(await record(server, {scene, seed: 1}, improvise(3), {closely: 120, frames: 600}));
  await server.stop();
  return games;
}
