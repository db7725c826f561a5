// Seeded scenes in which many things move among walls, which the scenes of random_games.js are too small for.
import {randomSource} from './random_games.js';

const SIDE = 14;
const times = (count, make) => Array.from({length: count}, (_, i) => make(i));

/** A trial and its moves, for `holdTrial`. Odd seeds are on a grid, and every other even one makes stacks. */
export function randomCrowd(seed) {
  const {below, pick} = randomSource(seed);
  const isOnGrid = seed % 2 === 1;
  const sometimes = (inEvery, ...things) => (below(inEvery) ? [] : things);
  // Round numbers put edges exactly on edges, where a shortcut is likeliest to differ.
  const coordinate = (span) => 1.5 + below(span) + (isOnGrid ? 0 : pick([0, 0, 0.25, 0.5, below(100) / 100]));
  const place = () => [coordinate(seed % 4 === 2 ? 3 : SIDE - 2), coordinate(SIDE - 2)];
  const way = () => pick([[9, 0], [0, -9], [6, 6], [-5, 5], [below(19) - 9, below(19) - 9]]);
  const collider = () => ({type: 'Collider', size: pick([[1, 1], [0.5, 0.5], [0.8, 1.5]]), isTrigger: !below(3), layer: pick(['', '', '', 'a', 'b'])});
  const fighter = () => sometimes(2, {type: 'Team', name: pick(['Red', 'red', 'Blue'])}, {type: 'Health', max: 99, current: 99, invincibleTime: 0.1}, {type: 'DamageOnTouch'});
  const walker = () => ({type: 'GridMovement', controllable: false, stepTime: pick([0.05, 0.1]), diagonal: !below(4)});

  const fence = 4 + below(6);
  const tile = (x, y) => (x === fence || (seed % 3 && (x % (SIDE - 1) === 0 || y % (SIDE - 1) === 0)) ? '#' : below(8) ? '.' : pick([...'###/-']));
  const tiles = () => times(SIDE, (y) => times(SIDE, (x) => (x === fence && y === 7 ? '.' : tile(x, y))).join(''));
  const mover = () => isOnGrid
    ? [walker(), {type: 'Chase', range: 8, stopDistance: pick([0, 1, 2.5])}, ...sometimes(4, collider())]
    : [
      pick([
        {type: 'Patrol', points: [way(), ...sometimes(2, way())], speed: pick([3, 7.5, 40]), mode: pick(['PingPong', 'Loop', 'Once'])},
        {type: 'Body', velocity: way(), gravityScale: pick([0, 0, 1, -0.5]), bounciness: pick([0, 0.5, 1, 1])},
        ...(seed % 4 === 2 ? times(6, () => ({type: 'Body'})) : []),
        {type: 'Chase', range: 20, stopDistance: 0},
      ]),
      ...sometimes(seed % 8 ? 1 : 10, collider()),
    ];
  const entities = [
    {name: 'Map', components: [{type: 'Tilemap', tiles: tiles(), legend: ['/ slope=0,1', '- oneway']}]},
    {name: 'Door', position: [fence + 0.5, 7.5], components: [{type: 'Collider'}]},
    {name: 'Player', position: place(), components: [...(isOnGrid ? [walker()] : []), {type: 'Patrol', points: [way()]}, ...sometimes(2, collider()), ...fighter()]},
    ...times(3, () => ({position: place(), components: [{...collider(), enterMessage: 'In', exitMessage: 'Out'}]})),
    ...times(isOnGrid ? 12 : 24, (i) => ({name: `M${i}`, position: place(), components: [...mover(), ...fighter()]})),
  ];

  const edit = () => pick([
    ['entity_update', {entity: 'Door', active: !below(2)}],
    ['entity_update', {entity: pick(['Door', 'Player', `M${below(12)}`]), position: place()}],
    ['entity_update', {entity: `M${below(12)}`, scale: pick([[2, 2], [0.5, 1]])}],
    ['component_set', {entity: 'Map', component: 'Tilemap', values: {tiles: tiles()}}],
  ]);
  const moves = times(6, () => [['game_step', {frames: 20 + below(60)}], edit()]).flat().map(([tool, args]) => ({tool, args}));
  moves.push({upset: 'rewind', frame: below(100)}, {tool: 'state', isRead: true});
  return [{files: {'Main.scene.json': {format: 1, entities}}, start: {scene: 'Main'}}, moves.values()];
}
