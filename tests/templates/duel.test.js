// The Duel, played by a client that knows nothing but game_moves.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {held, press, readAll} from '../components/cards/fixtures.js';
import {copyExamples, isBrief, shareServer} from '../support/harness.js';

const server = shareServer({folder: copyExamples()});
const CARDS_A_SIDE = 28;
const placesOf = (team) => ['Deck', 'Hand', 'Creatures', 'Spells', 'Discard'].map((place) => `${team} ${place}`);
const places = [...placesOf('Player'), ...placesOf('Rival')];
const counts = places.map((entity) => ({entity, field: 'Count'}));
const outcomes = ['Victory', 'Defeat'];
const watch = [{field: 'idle'}, ...outcomes.map((entity) => ({entity, field: 'Panel.open'})), ...counts];
const sum = (numbers) => numbers.reduce((a, b) => a + b);

/** Plays to the end and returns the outcome. With `inspect`, it stops in each frame in which a card moves. */
async function playOut(game, seed, {inspect, choose} = {}) {
  const until = [{field: 'idle', value: true}, ...(inspect ? counts.map((count) => ({...count, op: 'changed'})) : [])];
  for (let acts = [], random = seed, calls = 0; calls < 2000; calls++) {
    const {frame, values: [idle, won, lost, ...found], ...reply} = await game.step({acts, until, watch});
    assert.deepEqual(reply.acts ?? [], acts.map(() => ({taken: true})));
    assert.deepEqual([sum(found.slice(0, 5)), sum(found.slice(5))], [CARDS_A_SIDE, CARDS_A_SIDE]);
    await inspect?.(frame, found);
    assert.ok(!(won && lost));
    if (won || lost) return won ? 'Victory' : 'Defeat';
    acts = [];
    if (!idle) continue;
    const {moves} = await game.call('game_moves');
    random = (random * 48271) % 2147483647;
    acts = [choose ?? moves[random % moves.length]];
  }
  assert.fail(`seed ${seed} did not end`);
}

test('every_seed_ends_and_both_sides_win_some', async (context) => {
  const wins = {Victory: 0, Defeat: 0};
  const seeds = isBrief ? 20 : 200;
  await Promise.all(Array.from({length: 8}, async (_, lane) => {
    for (let seed = lane + 1; seed <= seeds; seed += 8) {
      const game = await server.play('Duel', {seed, fps: 10});
      const outcome = await playOut(game, seed);
      wins[outcome]++;
      await game.stop();
    }
  }));
  context.diagnostic(JSON.stringify(wins));
  assert.ok(Math.min(wins.Victory, wins.Defeat) >= seeds / 20, JSON.stringify(wins));
});

test('each_card_is_always_in_one_place_and_a_rewind_puts_it_back', async () => {
  const game = await server.play('Duel', {seed: 7});
  const {entities} = await game.call('entity_find', {component: 'Card', limit: 100});
  const ids = entities.map(({id}) => id);
  const table = async () => ({
    orders: [await held(game, 'Player Deck', ' '), await held(game, 'Rival Deck', ' ')],
    counts: await readAll(game, places, 'Count'),
    played: await readAll(game, places.filter((place) => /Creatures|Spells/.test(place)), 'played'),
  });
  const history = [];
  const inspect = async (frame, found) => {
    const zones = await readAll(game, ids, 'Card.zone');
    assert.deepEqual(places.map((place) => zones.filter(({name}) => name === place).length), found);
    history.push([frame, await table()]);
  };
  const outcome = await playOut(game, 7, {inspect});
  assert.equal((await game.events({type: 'message', name: outcome})).length, 1);
  assert.deepEqual(await game.events({type: 'warning'}), []);
  for (const [frame, expected] of history.filter((_, index) => index % 8 === 0).reverse()) {
    await game.call('game_rewind', {frame});
    assert.deepEqual(await table(), expected);
  }
});

test('a_player_who_only_passes_is_defeated', async () => {
  assert.equal(await playOut(await server.play('Duel'), 1, {choose: press('EndTurn')}), 'Defeat');
});
