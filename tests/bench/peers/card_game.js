// node card_game.js GAMES: the Card games benchmark on boardgame.io's headless client.
import {createRequire} from 'node:module';

process.env.NODE_ENV = 'production';
const {Client} = createRequire(import.meta.url)('boardgame.io/client');

const rules = {
  setup: ({random}) => {
    const decks = [0, 1].map(() => random.Shuffle(Array.from({length: 30}, (_, value) => value)));
    return {decks, hands: decks.map((deck) => deck.splice(-3)), table: []};
  },
  turn: {
    maxMoves: 1,
    onBegin: ({G, ctx}) => void G.hands[ctx.currentPlayer].push(G.decks[ctx.currentPlayer].pop()),
  },
  moves: {
    play: ({G, ctx}, index) => void G.table.push(...G.hands[ctx.currentPlayer].splice(index, 1)),
  },
  endIf: ({G}) => G.table.length === 20,
};

function play(games) {
  let played = 0;
  for (let seed = 0; seed < games; seed++) {
    const client = Client({game: {...rules, seed}, numPlayers: 2, debug: false});
    client.start();
    while (!client.getState().ctx.gameover) client.moves.play(Math.floor(Math.random() * 4));
    played += client.getState().G.table.length;
    client.stop();
  }
  return played;
}

const games = Number(process.argv[2]);
play(games); // to warm up
const start = performance.now();
const played = play(games);
console.log(JSON.stringify({seconds: (performance.now() - start) / 1000, played}));
