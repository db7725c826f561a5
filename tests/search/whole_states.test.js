// The solver against a plain search that leaves nothing out, on small random games. SEEDS=200 tries more.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {isBrief, shareServer} from '../support/harness.js';
import {solve} from './fixtures.js';

const FRAMES = 7;
const server = shareServer({files: {'project.json': {fps: 2}}, flags: ['--read-only']});

/** A corridor of three cells, a room beyond a Door, and a few things that work on one another. */
function randomGame(seed) {
  let state = seed * 7919;
  const below = (bound) => Math.floor(((state = (state * 48271) % 2147483647) / 2147483647) * bound);
  const pick = (...options) => options[below(options.length)];
  const at = (x) => [x + 0.5, 1.5];
  const thing = (name, position, ...components) => ({name, position, components});
  const card = (name, value) => thing(name, [0, 0], {type: 'Card', value});
  const makers = [
    () => [thing('Clock', [0, 0], {type: 'Timer', seconds: pick(0.5, 1, 1.5), repeat: pick(true, true, false), message: 'Event'})],
    () => [thing('Plate', at(pick(1, 2)), {type: 'Switch', mode: 'Plate', onTime: pick(0, 1), onMessage: pick('Event', ''), offMessage: 'Event'})],
    () => [
      {...thing('Pile', [0, 9], {type: 'Deck', slideTime: 0}), children: [card('One', 1), card('Two', 2)]},
      thing('Hand', [4, 9], {type: 'Hand', deck: 'Pile', startWith: pick(0, 1), limit: 1, slideTime: 0}),
      thing('Table', [9, 9], {type: 'PlayZone', playMessage: 'Event', slideTime: 0, limit: pick(0, 1)}),
    ],
  ];
  const listeners = [
    () => [{type: 'Trigger', message: 'Event', do: pick('Open', 'Lock'), targets: 'Door'}],
    () => [{type: 'Counter', message: 'Event', goal: pick(2, 3, 6), goalMessage: 'Full'}, {type: 'Trigger', message: 'Full', do: 'Open', targets: 'Door'}],
    () => [{type: 'Trigger', message: 'Event', do: 'Damage', targets: 'Hero', useMessageNumber: pick(true, false)}],
    () => [{type: 'Trigger', message: 'Event', do: 'Toggle'}, {type: 'Switch', mode: 'Plate'}, {type: 'Wire', output: 'On', input: 'visible'}],
  ];
  const first = below(3);
  return [
    {name: 'Walls', components: [{type: 'Tilemap', tiles: ['########', '#...#..#', '########']}]},
    thing('Hero', at(1), {type: 'GridMovement', stepTime: pick(0.5, 0.5, 1)}, {type: 'Health', max: 4, invincibleTime: 0, destroyOnDeath: false}),
    thing('Door', at(3), {type: 'Collider', isTrigger: true, size: [0.5, 0.5]}, {type: 'Door', target: 'Room', fade: 0, locked: pick(true, true, false)}),
    thing('Room', at(5)),
    ...makers[first](),
    ...(below(2) ? makers[(first + 1 + below(2)) % 3]() : []),
    thing('Ear', [0, 5], ...pick(...listeners)()),
  ];
}

/** What is watched, and the values of each that are asked about. */
const questions = [
  ['Hero', 'position.x', [3.5, 5.5, 6.5]],
  ['Hero', 'facing', ['west']],
  ['Hero', 'Health.current', [0, 1, 2]],
  ['Door', 'Door.locked', [true, false]],
  ['Ear', 'Trigger.fired', [1, 3]],
  ['Ear', 'visible', [false]],
];
const watch = [{field: 'hash'}, {field: 'idle'}, ...questions.map(([entity, field]) => ({entity, field}))];

/** Frame by frame, every move and none, merging only games with one `hash`. Gives each question's values at a choice. */
async function searchPlainly(scene) {
  const game = await server.play(scene);
  const seen = questions.map(() => new Set());
  const play = async (acts, frames) => {
    const [, {values}, {moves}] = await Promise.all([
      game.call('game_rewind', {frame: 0}),
      game.step({acts, frames, watch}),
      game.call('game_moves'),
    ]);
    if (values[1]) values.slice(2).forEach((value, i) => seen[i].add(value));
    return [values[0], {acts, moves: values[1] ? moves : []}];
  };
  let layer = new Map([await play([], 0)]);
  for (let at = 0; at < FRAMES; at++) {
    const next = [];
    for (const {acts, moves} of layer.values())
      for (const more of [[], ...moves.map((move) => [{...move, at}])]) next.push(await play([...acts, ...more], at + 1));
    layer = new Map(next);
  }
  await game.stop();
  return seen;
}

test('whatever_a_plain_search_reaches_the_solver_reaches', async () => {
  const results = {reached: 0, unreachable: 0, unknown: 0};
  for (let seed = 1; seed <= (process.env.SEEDS ?? (isBrief ? 2 : 8)); seed++) {
    const scene = server.makeScene(randomGame(seed));
    const seen = await searchPlainly(scene);
    for (const [i, [entity, field, values]] of questions.entries()) {
      for (const value of values) {
        const args = {until: [{entity, field, value}], maxPositions: 400, threads: 1};
        const {result} = await solve(server, scene, args); // which plays any way again
        results[result]++;
        if (seen[i].has(value)) assert.equal(result, 'reached', `seed ${seed}: ${entity} ${field} ${value}`);
      }
    }
  }
  assert.ok(results.reached > results.unknown && results.unreachable > results.unknown, JSON.stringify(results));
});
