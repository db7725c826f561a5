// Small games for the tests of searches, and ways to check what a search reports.
import assert from 'node:assert/strict';

export const sent = (...messages) => messages.map((message) => ({message}));

/** A level in the usual notation: # wall, @ keeper, $ crate, . goal, * crate on a goal. It sends Solved. */
export function sokoban(rows) {
  const cells = rows.flatMap((row, y) => [...row].map((sign, x) => ({sign, position: [x + 0.5, y + 0.5]})));
  const each = (signs, name, components) =>
    cells.filter(({sign}) => signs.includes(sign)).map(({position}) => ({name, position, components}));
  const goals = each('.*', 'Goal', [
    {type: 'Collider', size: [0.1, 0.1], isTrigger: true, only: 'Crate'},
    {type: 'Switch', mode: 'Plate', onMessage: 'Stored', offMessage: 'Unstored'},
  ]);
  return [
    {name: 'Walls', components: [{type: 'Tilemap', tiles: rows.map((row) => row.replace(/[^#]/g, '.'))}]},
    ...each('@', 'Keeper', [{type: 'GridMovement'}]),
    ...each('$*', 'Crate', [{type: 'Collider', size: [0.8, 0.8]}, {type: 'Pushable'}]),
    ...goals,
    {
      name: 'Stock',
      components: [
        {type: 'Counter', message: 'Stored', goal: goals.length, goalMessage: 'Solved'},
        {type: 'Trigger', message: 'Unstored', do: 'Add', with: '-1'},
      ],
    },
  ];
}

/** Breadth first, with no help from the engine: the fewest steps, or null, and how many positions there are. */
export function solveSokoban(rows) {
  const width = Math.max(...rows.map((row) => row.length));
  const signs = rows.map((row) => row.padEnd(width)).join('');
  const where = (wanted) => [...signs].flatMap((sign, cell) => (wanted.includes(sign) ? [cell] : []));
  const goals = where('.*');
  const queue = [{keeper: where('@')[0], crates: where('$*'), steps: 0}];
  const seen = new Set([`${queue[0].keeper} ${queue[0].crates}`]);
  let fewest = null;
  for (const {keeper, crates, steps} of queue) {
    if (goals.every((goal) => crates.includes(goal))) {
      fewest ??= steps;
      continue;
    }
    for (const way of [-1, 1, -width, width]) {
      const [next, beyond] = [keeper + way, keeper + 2 * way];
      if (signs[next] === '#' || (crates.includes(next) && (signs[beyond] === '#' || crates.includes(beyond)))) continue;
      const moved = crates.map((crate) => (crate === next ? beyond : crate));
      if (seen.has(`${next} ${moved}`)) continue;
      seen.add(`${next} ${moved}`);
      queue.push({keeper: next, crates: moved, steps: steps + 1});
    }
  }
  return {fewest, positions: seen.size};
}

/** Asks game_solve, and checks any way: its acts lead a new run to where the reply's run is. */
export async function solve(server, scene, args) {
  const name = typeof scene === 'string' ? scene : server.makeScene(scene);
  const reply = await server.call('game_solve', {scene: name, ...args});
  if (!reply.acts) return reply;
  const game = await server.play(name, {seed: args.seed});
  const last = reply.frames - 1;
  if (last > 0) await game.step({acts: reply.acts.filter(({at}) => at < last), frames: last});
  if (last >= 0) {
    const acts = reply.acts.filter(({at}) => at === last).map((act) => ({...act, at: 0}));
    const {stopped} = await game.step({acts, frames: 1, until: args.until.slice(0, 1)});
    assert.equal(stopped, reply.result === 'reached' ? 'until' : 'frames');
  }
  const {values} = await server.call('game_read', {run: reply.run, readings: ['hash']});
  assert.equal(await game.read('hash'), values[0]);
  await game.stop();
  await server.call('game_stop', {run: reply.run});
  return reply;
}
