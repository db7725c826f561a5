// Board games.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

import {root, startServer} from '../support/harness.js';
import {interleave, rate, timed} from './measure.js';

const peers = path.join(root, 'tests/bench/peers');
const rules = path.join(peers, 'connect_four_rules.lua');

export const connectFourFiles = {
  'Scripts/Rules.lua': fs.readFileSync(rules, 'utf8'),
  'Four.scene.json': {format: 1, entities: [{name: 'Board', components: [{type: 'Script', file: 'Rules'}]}]},
};

export async function boards() {
  const games = 10_000;
  const server = await startServer({files: connectFourFiles});
  const until = ['RedWins', 'YellowWins', 'Draw'].map((message) => ({message}));
  const measure = [{entity: 'Board', field: 'Script.values.count'}];
  const [ours, peer] = await interleave([
    async () => {
      let reply;
      const seconds = await timed(async () => (reply = await server.call('playtest', {scene: 'Four', games, threads: 1, until, measure})));
      return {seconds, moves: reply.readings[0].mean, redWins: reply.outcomes[0].games / games};
    },
    () => JSON.parse(execFileSync('lua5.4', [path.join(peers, 'connect_four.lua'), rules, String(games)], {encoding: 'utf8'})),
  ]);
  await server.stop();
  assert.ok(Math.abs(ours.moves - peer.moves) < 0.5, `the mean lengths differ: ${ours.moves} and ${peer.moves}`);
  assert.ok(Math.abs(ours.redWins - peer.redWins) < 0.03, `Red's shares differ: ${ours.redWins} and ${peer.redWins}`);
  return [rate('Board games', games / ours.seconds, games / peer.seconds, 'games/s', 0.2)];
}

export async function tree() {
  const [think, searches, peerSearches] = [1000, 20, 3];
  const server = await startServer({files: connectFourFiles});
  const until = [{message: 'RedWins', winner: 'Red'}, {message: 'YellowWins', winner: 'Yellow'}, {message: 'Draw'}];
  const measure = [{lua: "(function() for i, discs in ipairs(Game.Find('Board').Script.values.columns) do if #discs > 0 then return math.abs(i - 4) end end end)()"}];
  const oneMove = {scene: 'Four', games: searches, threads: 1, bot: 'search', think, until, measure, maxSeconds: 0.001};
  const [ours, peer] = await interleave([
    async () => {
      let reply;
      const seconds = await timed(async () => (reply = await server.call('playtest', oneMove)));
      return {seconds, offCentre: reply.readings[0].mean};
    },
    () => JSON.parse(execFileSync('node', [path.join(peers, 'tree_search.js'), String(think), String(peerSearches)], {encoding: 'utf8', env: {...process.env, NODE_ENV: 'production'}})),
  ]);
  await server.stop();
  assert.equal(peer.simulations, think * peerSearches);
  assert.ok(ours.offCentre < 1, `it opens ${ours.offCentre} columns from the centre, where random play's mean is 1.7`);
  return [rate('Tree search', (think * searches) / ours.seconds, peer.simulations / peer.seconds, 'simulations/s', 20)];
}
