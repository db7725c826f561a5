import assert from 'node:assert/strict';
import {test} from 'node:test';

import {
  card, cards, click, doing, drag, entity, hand, heard, held, pile, press, readAll, refusal, settle,
  take, turns, zone,
} from './fixtures.js';
import {shareServer} from '../../support/harness.js';

const server = shareServer();
const dropAt = (name, position, keys) => ({type: 'drag', entity: name, position, ...keys});

test('a_played_card_is_its_child_at_once_and_slides_for_slide_time', async () => {
  const game = await server.play([zone([], {slideTime: 0.5}), hand(cards('A'))]);
  await take(game, dropAt('A', [4, 1]));
  assert.equal(await held(game, 'Zone'), 'A');
  await game.step(14);
  assert.deepEqual(await game.read('A', 'position'), [1, 0.25]);
  await game.step(14);
  assert.equal(await game.read('A', 'Card.isResting'), false);
  assert.equal(await game.read('idle'), false);
  await game.step();
  assert.deepEqual(await game.read('A', 'position'), [0, 0]);
  assert.equal(await game.read('A', 'Card.isResting'), true);
  assert.equal(await game.read('idle'), true);
});

test('a_play_counts_pays_uses_an_action_sounds_and_sends', async () => {
  const table = zone([], {playSound: 'slap.wav', playMessage: 'Played'});
  const player = hand([card('A', {cost: 2, value: 7})], {mana: 3});
  player.components.push({type: 'TurnTaker', team: 'Blue', actions: 2});
  const game = await server.play([turns({message: ''}), table, player]);
  await take(game, drag('A', 'Zone'));
  for (const [name, field, value] of [
    ['Zone', 'Played', 1], ['Zone', 'Count', 1], ['Zone', 'Total', 7], ['Hand', 'Mana', 1],
    ['Hand', 'actionsUsed', 1], ['Hand', 'Said', 'Played A'], ['A', 'playedBy', 'Hand'],
  ]) assert.equal(await game.read(name, field), value, field);
  assert.deepEqual(await heard(game, 'sound'), [[1, 'slap.wav']]);
  const [{name, data}] = await game.events({type: 'message'});
  assert.deepEqual([name, data.name], ['Played', 'A']);
});

test('a_click_on_the_card_and_one_on_the_zone_play_it', async () => {
  const game = await server.play([zone(cards('X')), hand(cards('AB'))]);
  await take(game, click('B'));
  assert.equal((await game.read('Hand', 'Hand.picked')).name, 'B');
  await take(game, click('B'));
  assert.equal(await game.read('Hand', 'Hand.picked'), null);
  await settle(game, click('A'), click('Zone'), click('B'), click('X'));
  assert.equal(await held(game, 'Zone'), 'XAB');
});

test('the_keys_choose_a_card_and_a_zone_which_lights_up', async () => {
  const zones = [zone([], {}, 'One'), zone([], {accepts: 'Trap'}, 'Two'), zone([], {}, 'Three')];
  const lights = () => readAll(game, ['One', 'Two', 'Three'], 'isLit');
  const game = await server.play([...zones, hand(cards('ABC'))]);
  await settle(game, press('Left'), press('Left'), press('Interact'));
  assert.deepEqual(await lights(), [true, false, false]);
  await take(game, press('Right'));
  assert.deepEqual(await lights(), [false, false, true]);
  await take(game, press('Down'));
  assert.deepEqual(await lights(), [false, false, false]);
  await settle(game, press('Interact'), press('Left'), press('Interact'));
  assert.equal(await held(game, 'Three'), 'B');
});

test('only_a_drop_inside_its_size_is_played', async () => {
  const game = await server.play([zone([], {size: [4, 2]}), hand(cards('A'))]);
  assert.match(await refusal(game, dropAt('A', [2.1, 0])), /no play zone/);
  await take(game, dropAt('A', [1.9, -0.9]));
});

test('it_accepts_only_its_kinds_in_any_case', async () => {
  const kinds = [card('A', {kind: 'spell'}), card('B', {kind: 'Trap'}), card('C')];
  const game = await server.play([zone([], {accepts: 'Creature, Spell'}), hand(kinds)]);
  await take(game, drag('A', 'Zone'));
  assert.match(await refusal(game, drag('B', 'Zone')), /accepts only Creature, Spell.*Trap/);
  assert.match(await refusal(game, drag('C', 'Zone')), /accepts/);
});

test('it_takes_no_more_than_its_limit', async () => {
  const game = await server.play([zone(cards('X'), {limit: 2}), hand(cards('AB'))]);
  assert.equal(await game.read('Zone', 'isFull'), false);
  await take(game, drag('A', 'Zone'));
  assert.equal(await game.read('Zone', 'isFull'), true);
  assert.match(await refusal(game, drag('B', 'Zone')), /full: its limit is 2/);
});

test('it_takes_cards_only_from_the_hands_that_it_names', async () => {
  const hands = [...'ABC'].map((letter) => hand(cards(letter), {}, `Hand ${letter}`));
  const game = await server.play([zone([], {from: 'Hand A, Hand C'}), ...hands]);
  await settle(game, drag('A', 'Zone'), drag('C', 'Zone'));
  assert.match(await refusal(game, drag('B', 'Zone')), /only from Hand A, Hand C/);
});

test('two_copies_of_a_board_each_mean_their_own_hand', async () => {
  const board = (name, letter) => ({name, children: [zone([], {from: 'Hand'}), hand(cards(letter))]});
  const game = await server.play([board('East', 'A'), board('West', 'B')]);
  assert.match(await refusal(game, drag('A', 'West/Zone')), /only from/);
  await take(game, drag('B', 'West/Zone'));
});

test('a_refusal_names_the_first_rule_that_fails', async () => {
  const spell = card('A', {cost: 1}, {type: 'CardEffect', target: 'Chosen'});
  const table = zone(cards('X'), {accepts: 'Trap', from: 'Other', limit: 1});
  const hands = [hand([spell], {team: 'Red'}), hand([], {team: 'Blue'}, 'Other')];
  const game = await server.play([turns(), table, ...hands]);
  for (const [reason, name, component, values] of [
    [/turn/, 'Turns', 'TurnOrder', {current: 'Red'}],
    [/accepts/, 'Zone', 'PlayZone', {accepts: null}],
    [/from/, 'Zone', 'PlayZone', {from: null}],
    [/limit/, 'Zone', 'PlayZone', {limit: 0}],
    [/costs 1 mana/, 'Hand', 'Hand', {mana: 1}],
  ]) {
    assert.match(await refusal(game, drag('A', 'Zone')), reason);
    await game.call('component_set', {entity: name, component, values});
  }
  assert.match(await refusal(game, drag('A', 'Zone')), /needs a target/);
  assert.equal(await game.read('Zone', 'played'), 0);
});

test('a_refused_card_slides_back_to_the_refuse_sound', async () => {
  const game = await server.play([zone([], {accepts: 'Trap', refuseSound: 'no.wav'}), hand(cards('AB'))]);
  const place = await game.read('A', 'position');
  await refusal(game, drag('A', 'Zone'));
  assert.ok((await game.read('A', 'worldPosition.y')) < 1);
  await settle(game);
  assert.deepEqual(await game.read('A', 'position'), place);
  assert.equal(await held(game, 'Hand'), 'AB');
  assert.deepEqual(await heard(game, 'sound'), [[1, 'no.wav']]);
});

test('it_lights_up_only_under_a_held_card_that_it_would_take', async () => {
  const game = await server.play([zone([], {accepts: 'Trap'}), hand([card('A', {kind: 'Trap'}), card('B')])]);
  const lit = async (act) => (await settle(game, act), game.read('Zone', 'isLit'));
  assert.equal(await lit(drag('B', 'Zone', {drop: false})), false);
  assert.equal(await lit(drag('A', 'Zone', {drop: false})), true);
  assert.deepEqual(await readAll(game, 'AB', 'isResting'), [false, true]);
  assert.equal(await lit({type: 'point', position: [20, 0]}), false);
  assert.deepEqual(await game.read('A', 'worldPosition'), [20, 0]);
  assert.equal(await lit({type: 'point', position: [1, 0]}), true);
  assert.equal(await held(game, 'Zone'), '');
  assert.equal(await lit(drag('A', 'Zone')), false);
});

test('without_face_up_cards_are_played_face_down', async () => {
  const game = await server.play([zone([], {faceUp: false}), hand(cards('A'))]);
  await take(game, drag('A', 'Zone'));
  assert.equal(await game.read('A', 'Card.faceUp'), false);
  assert.equal(await game.read('Hand', 'Said'), 'Played a card face down');
});

test('a_row_is_centred_and_narrows_to_fit_and_a_pile_is_stacked', async () => {
  const game = await server.play([zone(cards('AB'), {spacing: 2, size: [9, 3]}), hand(cards('C'))]);
  const places = async (values) => {
    await game.call('component_set', {entity: 'Zone', component: 'PlayZone', values});
    await settle(game);
    return readAll(game, 'ABC', 'position.x');
  };
  assert.deepEqual(await readAll(game, 'AB', 'position.x'), [-1, 1]);
  await take(game, drag('C', 'Zone'));
  assert.deepEqual(await places({label: 'Here'}), [-2, 0, 2]);
  assert.deepEqual(await places({size: [3.6, 3]}), [-1, 0, 1]);
  assert.deepEqual(await places({layout: 'Pile'}), [0, 0, 0]);
});

test('discard_clears_it_next_frame_onto_its_pile_or_the_first_face_up_deck', async () => {
  const zones = [zone(cards('AB')), zone(cards('C'), {discardPile: 'Second'}, 'Own')];
  const game = await server.play([...zones, pile([], {faceUp: false}, 'Down'), pile([]), pile([], {}, 'Second')]);
  await game.act(doing('Zone', 'Discard'), doing('Own', 'Discard'));
  assert.equal(await held(game, 'Zone'), 'AB');
  await game.step();
  assert.deepEqual([await held(game, 'Pile'), await held(game, 'Second')], ['AB', 'C']);
});

test('discard_with_no_pile_warns_and_keeps_the_cards', async () => {
  const game = await server.play([zone(cards('A'))]);
  await settle(game, doing('Zone', 'Discard'));
  assert.equal(await held(game, 'Zone'), 'A');
  assert.deepEqual(await heard(game, 'warning'), [[2, 'no_deck']]);
});

test('discard_after_counts_from_the_landing_and_spares_what_stays_to_act', async () => {
  const stayers = [card('B', {}, {type: 'Health'}), card('C', {}, {type: 'CardEffect', when: 'EachTurn'})];
  const game = await server.play([zone([], {discardAfter: 1}), pile([]), hand([card('A'), ...stayers])]);
  await game.act(drag('A', 'Zone'), drag('B', 'Zone'), drag('C', 'Zone'));
  const {frame} = await game.step({until: [{entity: 'Pile', field: 'count', value: 1}]});
  assert.equal(frame, 15 + 60);
  await game.step(120);
  assert.equal(await held(game, 'Zone'), 'BC');
  assert.equal(await game.read('Zone', 'played'), 3);
});

test('a_counter_reads_it_and_a_rewind_takes_its_cards_back', async () => {
  const counter = entity('Tally', [{type: 'Counter', track: 'Zone', output: 'Played'}]);
  const game = await server.play([zone([]), hand(cards('AB')), counter]);
  await settle(game, drag('A', 'Zone'), drag('B', 'Zone'));
  assert.equal(await game.read('Tally', 'Counter.Count'), 2);
  await game.call('game_rewind', {frame: 1});
  assert.equal(await held(game, 'Zone'), 'A');
  assert.equal(await game.read('Zone', 'played'), 1);
});
