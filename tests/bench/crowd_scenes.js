// Crowds as games have them: between walls, in each other's way, and after a target.
import {times} from './scenes.js';

const map = (width, height, isWall) => ({
  name: 'Map',
  components: [{type: 'Tilemap', tiles: times(height, (y) => times(width, (x) => (isWall(x, y) ? '#' : '.')).join(''))}],
});

const box = (width, height, isWall = () => false) =>
  map(width, height, (x, y) => x % (width - 1) === 0 || y % (height - 1) === 0 || isWall(x, y));

/** Evenly spread over -1 to 1, and the same each time. */
const scatter = (i, seed) => 2 * ((i * Math.sqrt(seed)) % 1) - 1;

/** Four to a room of 7 by 4. Two go across and two down, each towards a point beyond the wall. */
export function walledCrowd(count) {
  const across = Math.ceil(Math.sqrt(count / 4));
  return [
    map(across * 8 + 1, across * 5 + 1, (x, y) => x % 8 === 0 || y % 5 === 0),
    ...times(count, (i) => {
      const [room, far] = [i >> 2, i % 2 ? [0, 20] : [20, 0]];
      return {
        position: [(room % across) * 8 + 4.5 + 2 * scatter(i, 2), Math.floor(room / across) * 5 + 3 + scatter(i, 3)],
        components: [{type: 'Patrol', points: [far, far.map((n) => -n)], speed: 3.75}, {type: 'Collider', size: [0.8, 0.8]}],
      };
    }),
  ];
}

const ball = (i, side, speed, ...more) => ({
  position: [side / 2 + (side / 2 - 2) * scatter(i, 2), side / 2 + (side / 2 - 2) * scatter(i, 3)],
  components: [
    {type: 'Body', velocity: [speed * scatter(i, 5), speed * scatter(i, 7)], gravityScale: 0, bounciness: 1},
    {type: 'Collider', size: [0.5, 0.5], isTrigger: true},
    ...more,
  ],
});

/** They pass through each other. */
export function bouncingBodies(count) {
  const side = Math.round(Math.sqrt(count));
  return [box(side, side), ...times(count, (i) => ball(i, side, 6))];
}

/** Solid crates that fall into a pit and lie on each other, 20 deep at any size. */
export function pile(count) {
  const across = count / 20;
  return [
    box(across + 4, 44),
    ...times(count, (i) => ({
      position: [2 + (i % across) + 0.1 * scatter(i, 2), 40 - 1.9 * Math.floor(i / across)],
      components: [{type: 'Body'}, {type: 'Collider', size: [0.95, 0.95]}],
    })),
  ];
}

/** Chasers that close in on a player who keeps moving, and a shot for every four of them. */
export function swarm(count, {isTrigger = false} = {}) {
  const across = Math.ceil(Math.sqrt(count));
  const side = Math.round(1.5 * across) + 4;
  const fighter = (team) => [{type: 'Team', name: team}, {type: 'Health', max: 1e6, current: 1e6}];
  return [
    box(side, side),
    {
      name: 'Player',
      position: [side / 2 - 2, side / 2 - 2],
      components: [{type: 'Patrol', points: [[4, 0], [4, 4], [0, 4]], mode: 'Loop'}, {type: 'Collider', isTrigger: true}, ...fighter('Hero')],
    },
    ...times(count, (i) => ({
      name: `Chaser ${i}`,
      position: [2.5 + 1.5 * (i % across), 2.5 + 1.5 * Math.floor(i / across)],
      components: [{type: 'Chase', range: 1000, stopDistance: 0}, {type: 'Collider', size: [0.8, 0.8], isTrigger}, {type: 'DamageOnTouch'}, ...fighter('Foes')],
    })),
    ...times(count / 4, (i) => ball(i, side, 10, {type: 'DamageOnTouch'}, {type: 'Team', name: 'Hero'})),
  ];
}

/** On one map with pillars, whatever their number. With `isShut`, the target is walled in. */
export function gridChase(count, {isShut = false} = {}) {
  const isPillar = (x, y) => x % 6 === 3 && y % 6 < 2;
  const isFence = (x, y) => isShut && Math.max(Math.abs(x - 30), Math.abs(y - 28)) === 5;
  const cells = times(62 * 62, (i) => (i * 1543) % (62 * 62))
    .map((cell) => [1 + (cell % 62), 1 + Math.floor(cell / 62)])
    .filter(([x, y]) => !isPillar(x, y) && Math.max(Math.abs(x - 30), Math.abs(y - 28)) > 5);
  const walker = {type: 'GridMovement', controllable: false};
  return [
    box(64, 64, (x, y) => isPillar(x, y) || isFence(x, y)),
    {name: 'Player', position: [28.5, 28.5], components: [walker, {type: 'Patrol', points: [[4, 0]]}]},
    ...cells.slice(0, count).map(([x, y]) => ({position: [x + 0.5, y + 0.5], components: [walker, {type: 'Chase', range: 100}]})),
  ];
}
