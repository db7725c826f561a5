import assert from 'node:assert/strict';
import {test} from 'node:test';

import {
  card, cards, click, deck, doing, drag, entity, hand, heard, held, pile, press, readAll, refusal,
  settle, take, turns, zone,
} from './fixtures.js';
import {shareServer} from '../../support/harness.js';

const server = shareServer();
const TEN = 'ABCDEFGHIJ';
const sorted = (letters) => [...letters].sort().join('');

test('its_cards_are_its_children_with_a_card_and_the_last_is_the_top', async () => {
  const game = await server.play([deck([...cards('AB'), {...card('Off'), active: false}, {name: 'Label'}])]);
  assert.equal(await game.read('Deck', 'Deck.count'), 2);
  assert.equal((await game.read('Deck', 'Deck.top')).name, 'B');
  assert.equal((await game.read('A', 'Card.zone')).name, 'Deck');
});

test('an_empty_deck_has_no_top', async () => {
  const game = await server.play([deck([])]);
  assert.equal(await game.read('Deck', 'Deck.top'), null);
});

test('it_is_shuffled_at_the_start_by_the_seed', async () => {
  const values = {shuffleOnStart: true, shuffleMessage: 'Mixed', shuffleSound: 'riffle.wav'};
  const scene = server.makeScene([deck(cards(TEN), values)]);
  const games = await Promise.all([1, 1, 2].map((seed) => server.play(scene, {seed})));
  const [first, again, other] = await Promise.all(games.map((game) => held(game, 'Deck')));
  assert.equal(first, again);
  assert.notEqual(first, other);
  assert.equal(sorted(first), TEN);
  assert.equal(await games[0].read('Deck', 'Deck.Shuffles'), 1);
  assert.equal(await games[0].read('Deck', 'Deck.started'), true);
  const [message] = await games[0].events({type: 'message'});
  assert.deepEqual([message.frame, message.name, message.data.name], [0, 'Mixed', 'Deck']);
  assert.deepEqual(await heard(games[0], 'sound'), [[0, 'riffle.wav']]);
});

test('a_deck_that_has_started_neither_makes_cards_nor_shuffles', async () => {
  const game = await server.play([deck(cards(TEN), {shuffleOnStart: true, started: true, table: 'None'})]);
  assert.equal(await held(game, 'Deck'), TEN);
  assert.equal(await game.read('Deck', 'Deck.shuffles'), 0);
});

test('its_cards_lie_as_it_does_each_spread_above_the_last', async () => {
  const game = await server.play([deck(cards('ABC'), {spread: 0.25}), pile([card('D', {faceUp: false})])]);
  assert.deepEqual(await readAll(game, 'ABC', 'position'), [[0, 0], [0, -0.25], [0, -0.5]]);
  assert.deepEqual(await readAll(game, 'ABCD', 'Card.faceUp'), [false, false, false, true]);
});

test('a_click_or_the_draw_action_draws_its_top_card', async () => {
  const game = await server.play([deck(cards('ABCD'), {drawSound: 'flick.wav'}), hand([])]);
  for (const act of [click('Deck'), {type: 'click', position: [-10, 0]}, press('Draw')]) await take(game, act);
  assert.equal(await held(game, 'Hand'), 'DCB');
  assert.equal(await game.read('D', 'Card.faceUp'), true);
  assert.deepEqual(await heard(game, 'sound'), [1, 2, 3].map((frame) => [frame, 'flick.wav']));
});

test('without_click_to_draw_neither_draws', async () => {
  const game = await server.play([deck(cards('A'), {clickToDraw: false}), hand([])]);
  assert.match(await refusal(game, click('Deck')), /clickToDraw/);
  assert.match(await refusal(game, press('Draw')), /clickToDraw/);
  assert.equal(await held(game, 'Hand'), '');
});

test('a_click_draws_only_into_a_hand_that_draws_from_it', async () => {
  const other = deck(cards('X'), {}, 'Other');
  const game = await server.play([deck(cards('A')), other, hand([], {deck: 'Other'})]);
  assert.match(await refusal(game, click('Deck')), /No hand draws from "Deck"/);
});

test('clicks_and_draws_go_to_the_hand_whose_turn_it_is', async () => {
  const hands = [hand([], {team: 'Blue'}, 'Left'), hand([], {team: 'Red'}, 'Right')];
  const game = await server.play([turns({current: 'Red'}), deck(cards('ABC')), ...hands]);
  await settle(game, click('Deck'), doing('Deck', 'Draw'));
  assert.match(await refusal(game, {...click('Deck'), team: 'Blue'}), /turn/);
  assert.deepEqual([await held(game, 'Left'), await held(game, 'Right')], ['', 'CB']);
});

test('draw_starts_next_frame_and_deals_a_tenth_of_a_second_apart', async () => {
  const game = await server.play([deck(cards('ABCD')), hand([], {drawMessage: 'Drew'})]);
  await settle(game, doing('Deck', 'Draw', 3));
  assert.deepEqual(await heard(game, 'message'), [2, 8, 14].map((frame) => [frame, 'Drew']));
});

test('a_draw_into_a_full_hand_does_nothing', async () => {
  const game = await server.play([deck(cards('ABC')), hand([], {limit: 1})]);
  await settle(game, doing('Deck', 'Draw', 1e9));
  assert.equal(await held(game, 'Deck'), 'AB');
  assert.match(await refusal(game, click('Deck')), /"Hand" is full/);
});

test('an_empty_deck_says_so_once_and_cancels_the_waiting_draws', async () => {
  const game = await server.play([deck(cards('A'), {emptyMessage: 'Out'}), hand([])]);
  await settle(game, doing('Deck', 'Draw', 5));
  const events = await game.events({type: 'message'});
  assert.deepEqual(events.map(({frame, name, data}) => [frame, name, data.name]), [[8, 'Out', 'Deck']]);
});

test('a_draw_from_an_empty_deck_shuffles_its_refill_back_in', async () => {
  const values = {refillFrom: 'Pile', emptyMessage: 'Out', shuffleMessage: 'Mixed'};
  const game = await server.play([deck(cards('X'), values), pile(cards('ABC')), hand([])]);
  await take(game, click('Deck'));
  assert.equal(await held(game, 'Pile'), 'ABC');
  await settle(game, click('Deck'));
  assert.deepEqual(await readAll(game, ['Deck', 'Pile', 'Hand'], 'Count'), [2, 0, 2]);
  assert.deepEqual(await readAll(game, await held(game, 'Deck'), 'Card.faceUp'), [false, false]);
  assert.equal(await game.read('Deck', 'Deck.shuffles'), 1);
  assert.deepEqual(await heard(game, 'message'), [[2, 'Mixed']]);
});

test('an_empty_refill_is_no_refill', async () => {
  const game = await server.play([deck([], {refillFrom: 'Pile', emptyMessage: 'Out'}), pile([]), hand([])]);
  await take(game, click('Deck'));
  assert.deepEqual(await heard(game, 'message'), [[1, 'Out']]);
  assert.equal(await game.read('Deck', 'Deck.shuffles'), 0);
});

test('only_a_deck_that_takes_drops_takes_a_card_on_top', async () => {
  const game = await server.play([deck([]), pile(cards('X'), {takesDrops: true, slideTime: 0.5}), hand(cards('A'))]);
  assert.match(await refusal(game, drag('A', 'Deck')), /takesDrops/);
  await take(game, {type: 'drag', entity: 'A', position: [10.5, 0], drop: false});
  assert.deepEqual(await readAll(game, ['Deck', 'Pile'], 'Deck.isLit'), [false, true]);
  await settle(game, {type: 'drag', entity: 'A', position: [10.5, 0]});
  assert.equal(await game.read('frame'), 32);
  assert.equal(await held(game, 'Pile'), 'XA');
  assert.deepEqual(await game.read('A', 'position'), [0, -0.012]);
});

test('shuffle_happens_at_the_start_of_the_next_frame', async () => {
  const game = await server.play([deck(cards(TEN))]);
  await take(game, doing('Deck', 'Shuffle'));
  assert.equal(await held(game, 'Deck'), TEN);
  await game.step();
  assert.notEqual(await held(game, 'Deck'), TEN);
  assert.equal(await game.read('Deck', 'Deck.shuffles'), 1);
});

test('restart_gathers_the_cards_that_belong_to_it_and_deals_again', async () => {
  const strays = [card('Y', {home: 'Deck'}), card('Z')];
  const game = await server.play([deck(cards('ABCD')), pile(strays), zone([]), hand([], {startWith: 2})]);
  await settle(game);
  await settle(game, drag('D', 'Zone'));
  await take(game, doing('Deck', 'Restart'));
  assert.equal(await held(game, 'Zone'), 'D');
  await settle(game);
  assert.deepEqual(await readAll(game, ['Deck', 'Hand', 'Zone'], 'Count'), [3, 2, 0]);
  assert.deepEqual(await readAll(game, await held(game, 'Deck'), 'Card.faceUp'), [false, false, false]);
  assert.equal(await held(game, 'Pile'), 'Z');
  assert.equal(await game.read('D', 'Card.playedBy'), null);
  assert.equal(await game.read('Deck', 'Deck.shuffles'), 1);
});

test('a_trigger_draws_and_a_text_shows_the_count', async () => {
  const trigger = {type: 'Trigger', message: 'Deal', do: 'Draw', targets: 'Deck', with: '2'};
  const sign = entity('Sign', [trigger, {type: 'Text', value: '{0} left', track: 'Deck', output: 'Count'}]);
  const game = await server.play([deck(cards('ABC')), hand([]), sign]);
  await settle(game, {type: 'send', message: 'Deal'});
  assert.equal(await game.read('Sign', 'Text.shown'), '1 left');
});

test('a_rewind_gives_back_its_order_and_its_shuffles', async () => {
  const game = await server.play([deck(cards(TEN), {shuffleOnStart: true}), hand([])]);
  const order = await held(game, 'Deck');
  await settle(game, doing('Deck', 'Shuffle'), click('Deck'));
  await game.call('game_rewind', {frame: 0});
  await game.step(5);
  assert.equal(await held(game, 'Deck'), order);
  assert.equal(await game.read('Deck', 'Deck.shuffles'), 1);
});

test('it_keeps_count_of_cards_that_edits_bring_and_take', async () => {
  const game = await server.play([deck(cards('ABC'), {spread: 1})]);
  await game.call('entity_delete', {entity: 'A'});
  assert.equal(await game.read('Deck', 'Deck.count'), 2);
  await game.call('entity_create', {parent: 'Deck', name: 'D'});
  await game.call('component_add', {entity: 'D', component: 'Card'});
  assert.equal(await game.read('Deck', 'Deck.count'), 3);
  await game.call('entity_update', {entity: 'B', active: false});
  await settle(game);
  assert.equal(await game.read('Deck', 'Deck.count'), 2);
  assert.deepEqual(await readAll(game, 'CD', 'position'), [[0, 0], [0, -1]]);
});

test('a_late_draw_is_explained_back_to_the_act', async () => {
  const game = await server.play([deck(cards('ABC')), hand([])]);
  await settle(game, doing('Deck', 'Draw', 2));
  const {frame, causes} = await game.call('game_explain', {entity: 'Hand', field: 'Hand.count'});
  assert.equal(frame, 8);
  assert.match(JSON.stringify(causes), /Hand drew B from Deck.*"Draw"/);
});
