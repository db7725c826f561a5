// node tree_search.js SIMULATIONS SEARCHES: boardgame.io's MCTSBot opens connect four. Run it with NODE_ENV=production.
import {createRequire} from 'node:module';

const require = createRequire(import.meta.url);
const {MCTSBot} = require('boardgame.io/ai');
const {InitializeGame, ProcessGameConfig} = require('boardgame.io/internal');

const [COLUMNS, ROWS] = [7, 6];
const DIRECTIONS = [[1, 0], [0, 1], [1, 1], [1, -1]];

function run(columns, player, column, row, across, up) {
  let count = 1;
  while (columns[column + count * across]?.[row + count * up] === player) count++;
  return count - 1;
}

const game = ProcessGameConfig({
  disableUndo: true,
  setup: () => ({columns: Array.from({length: COLUMNS}, () => []), count: 0, result: null}),
  turn: {minMoves: 1, maxMoves: 1},
  moves: {
    drop({G, playerID}, column) {
      const row = G.columns[column].push(playerID) - 1;
      const wins = DIRECTIONS.some(([across, up]) => run(G.columns, playerID, column, row, across, up) + run(G.columns, playerID, column, row, -across, -up) >= 3);
      G.count++;
      G.result = wins ? {winner: playerID} : G.count === COLUMNS * ROWS ? {draw: true} : null;
    },
  },
  endIf: ({G}) => G.result ?? undefined,
});
const enumerate = (G) => G.columns.flatMap((discs, column) => (discs.length < ROWS ? [{move: 'drop', args: [column]}] : []));

const [iterations, searches] = process.argv.slice(2).map(Number);
const search = (seed) => new MCTSBot({game, enumerate, seed, iterations, playoutDepth: COLUMNS * ROWS}).play(InitializeGame({game, numPlayers: 2}), '0');

await search(0); // to warm up
const start = performance.now();
let simulations = 0, offCentre = 0;
for (let seed = 1; seed <= searches; seed++) {
  const {action, metadata} = await search(seed);
  simulations += metadata.visits;
  offCentre += Math.abs(action.payload.args[0] - 3) / searches;
}
console.log(JSON.stringify({seconds: (performance.now() - start) / 1000, simulations, offCentre}));
