// The scenes that the benchmarks play, at any size.
export const times = (count, make) => Array.from({length: count}, (_, i) => make(i));

/** 100 to a row, a unit apart, each going 2 to 3.5 units and back. */
export const patrols = (count, ...more) =>
  times(count, (i) => ({
    name: `P${i}`,
    position: [i % 100, Math.floor(i / 100)],
    components: [{type: 'Patrol', points: [[2 + (i % 4) / 2, 0]], speed: 3.75}, ...more],
  }));

/** One area for every 100 patrols. They lie a little off the grid, so that no step ends on an edge. */
export const patrolsWithAreas = (count) => [
  ...patrols(count, {type: 'Collider'}),
  ...times(count / 100, (i) => ({
    position: [(i % 10) * 10 + 5.03, Math.floor(i / 10) * 10 + 5.03],
    components: [{type: 'Collider', size: [2, 2], isTrigger: true, enterMessage: 'In'}],
  })),
  {name: 'Entries', components: [{type: 'Counter', message: 'In'}]},
];

const deck = (name, cards) => ({
  name,
  components: [{type: 'Deck', slideTime: 0, clickToDraw: false}],
  children: times(cards, (value) => ({name: `Card ${value}`, components: [{type: 'Card', value}]})),
});

export const decksAtRest = (cards) => times(cards / 50, (i) => deck(`Deck ${i}`, 50));

export const cardGame = [
  {name: 'Turns', components: [{type: 'TurnOrder', teams: 'A, B', computerTeams: '', between: 0, endAction: ''}]},
  {name: 'Table', components: [{type: 'PlayZone', layout: 'Pile', slideTime: 0}]},
  ...['A', 'B'].map((team) => ({
    name: team,
    components: [{type: 'TurnTaker', team, actions: 1}],
    children: [deck('Deck', 30), {name: 'Hand', components: [{type: 'Hand', deck: 'Deck', startWith: 3, drawEachTurn: 1, slideTime: 0}]}],
  })),
];

export const cardPlaytest = (scene, games, threads) => ({
  scene,
  games,
  threads,
  until: [{entity: 'Table', field: 'played', value: 20}],
  measure: [{entity: 'A/Deck', field: 'count'}],
});

export async function sumOfPositions(game, component) {
  let sum = 0;
  for (let cursor = null; cursor !== undefined; ) {
    const page = await game.call('entity_find', {component, fields: ['position'], limit: 1000, cursor});
    for (const {values} of page.entities) sum += Object.values(values)[0].reduce((x, y) => x + y);
    cursor = page.nextCursor;
  }
  return sum;
}
