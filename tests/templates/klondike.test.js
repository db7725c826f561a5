// The template Klondike, played as an agent would. Its recorded test wins a deal.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {test} from 'node:test';
import {click, drag, readAll, refusal, settle} from '../components/cards/fixtures.js';
import {root, shareServer} from '../support/harness.js';

const server = shareServer();
const columns = [1, 2, 3, 4, 5, 6, 7].map((number) => `Column ${number}`);

async function start(scene) {
  await server.call('scene_create', {scene, template: 'Klondike'});
  return server.play(scene, {seed: 1});
}

test('klondike_is_canonical_and_sound', async () => {
  await start('Klondike');
  assert.equal(server.readFile('Klondike.scene.json'), fs.readFileSync(`${root}/scenes/Klondike.scene.json`, 'utf8'));
  assert.deepEqual((await server.call('scene_check', {scene: 'Klondike'})).problems, []);
});

test('seven_columns_are_dealt_and_the_rest_is_the_stock', async () => {
  const game = await start('Dealt');
  assert.deepEqual(await readAll(game, columns, 'PlayZone.count'), [1, 2, 3, 4, 5, 6, 7]);
  await settle(game, click('Stock'));
  assert.deepEqual(await readAll(game, ['Stock', 'Waste'], 'Deck.count'), [23, 1]);
});

test('a_move_is_listed_exactly_when_the_rules_allow_it', async () => {
  const game = await start('Rules');
  const tops = await readAll(game, columns, 'PlayZone.top');
  const [ranks, suits] = [await readAll(game, tops, 'Card.value'), await readAll(game, tops, 'Card.kind')];
  const isRed = (i) => ['Hearts', 'Diamonds'].includes(suits[i]);
  const pairs = ranks.flatMap((_, from) => ranks.map((_, to) => [from, to])).filter(([from, to]) => from !== to);
  const fits = ([from, to]) => ranks[from] + 1 === ranks[to] && isRed(from) !== isRed(to);
  const {moves} = await game.call('game_moves');
  const aces = ranks.filter((rank) => rank === 1).length;
  assert.equal(moves.filter(({type}) => type === 'drag').length, pairs.filter(fits).length + 4 * aces);
  const [from, to] = pairs.find((pair) => !fits(pair));
  assert.equal(await refusal(game, drag(tops[from], columns[to])), 'A column goes down, red on black and black on red.');
});
