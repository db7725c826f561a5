import assert from 'node:assert/strict';
import {test} from 'node:test';

import {
  card, cards, click, deck, doing, drag, entity, hand, heard, held, pile, press, readAll, refusal,
  settle, take, turns, zone,
} from './fixtures.js';
import {shareServer} from '../../support/harness.js';

const server = shareServer();
const effect = (values) => ({type: 'CardEffect', ...values});
const spell = (name, values, own) => card(name, own, effect(values));
const creature = (name, max, ...others) => card(name, {}, {type: 'Health', max}, ...others);
const hero = (name, position, current = 10) =>
  entity(name, [{type: 'Health', max: 12, current, destroyOnDeath: false}], {position});

/** Blue's hero Ann and creature Cat against Red's Bob and Dog. */
function duel(blue, {red = [], order, ann, bob, think = 0} = {}) {
  return server.play([
    turns(order), deck(cards('XYZ')), pile([]), zone([], {playMessage: 'Played'}),
    hero('Ann', [-20, 0], ann), hero('Bob', [20, 0], bob),
    {...zone([creature('Cat', 3)], {from: 'Hand', accepts: 'Pet'}, 'Pets'), position: [0, -10]},
    {...zone([creature('Dog', 3)], {from: 'Foe', accepts: 'Pet'}, 'Kennel'), position: [0, -20]},
    hand(blue, {team: 'Blue', hero: 'Ann', thinkTime: think}), hand(red, {team: 'Red', hero: 'Bob'}, 'Foe'),
  ]);
}
const healths = (game) => readAll(game, ['Ann', 'Cat', 'Bob', 'Dog'], 'Health.current');

test('it_is_dealt_its_start_with_from_the_first_face_down_deck', async () => {
  const game = await server.play([pile(cards('X')), deck(cards('ABCD')), hand([], {startWith: 3, drawMessage: 'Drew'})]);
  await settle(game);
  assert.equal(await held(game, 'Hand'), 'DCB');
  assert.deepEqual(await heard(game, 'message'), [1, 7, 13].map((frame) => [frame, 'Drew']));
});

test('its_cards_fan_out_within_max_width', async () => {
  const game = await server.play([hand(cards('ABC'), {spacing: 3, maxWidth: 5.6, fan: 10})]);
  assert.deepEqual((await readAll(game, 'ABC', 'position.x')).map((x) => +x.toFixed(9)), [-2, 0, 2]);
  assert.deepEqual(await readAll(game, 'ABC', 'rotation'), [-10, 0, 10]);
});

test('it_draws_discards_gains_mana_and_totals_its_values', async () => {
  const game = await server.play([deck([card('A', {value: 2}), card('B', {value: 0.5})]), pile([]), hand([])]);
  await settle(game, doing('Hand', 'Draw', 2), doing('Hand', 'GainMana', 3));
  assert.deepEqual([await game.read('Hand', 'Total'), await game.read('Hand', 'Mana')], [2.5, 3]);
  await settle(game, doing('Hand', 'Discard'));
  assert.equal(await held(game, 'Pile'), 'BA');
});

test('at_each_of_its_turns_its_mana_grows_and_refills_and_it_draws', async () => {
  const values = {team: 'Blue', manaGrowth: 2, manaLimit: 5, drawEachTurn: 1};
  const game = await server.play([turns(), deck(cards('ABCD')), hand([], values), hand([], {team: 'Red'}, 'Foe')]);
  for (const mana of [2, 4, 5]) {
    assert.equal(await game.read('Hand', 'mana'), mana);
    await settle(game, doing('Hand', 'GainMana', -1));
    await settle(game, press('EndTurn'));
    assert.equal(await game.read('Hand', 'mana'), mana - 1);
    await settle(game, press('EndTurn'));
  }
  assert.equal(await held(game, 'Hand'), 'DCBA');
});

test('a_hand_with_only_a_team_obeys_the_turns', async () => {
  const side = (name, letter) => entity(name, [{type: 'Team', name}], {children: [hand(cards(letter))]});
  const game = await server.play([turns(), zone([]), side('Blue', 'A'), side('Red', 'B'), side('Green', 'C')]);
  assert.equal(await refusal(game, drag('B', 'Zone')), "It is Blue's turn, not Red's.");
  assert.match(await refusal(game, drag('A', 'Zone', {team: 'Red'})), /hand of Blue/);
  await settle(game, drag('A', 'Zone'), drag('C', 'Zone'), press('EndTurn'));
  await take(game, drag('B', 'Zone'));
});

test('the_moves_are_exactly_the_acts_that_are_taken', async () => {
  const game = await duel([card('A'), card('B', {cost: 1}), spell('C', {target: 'Chosen', chooses: 'Foe'})], {red: cards('D')});
  const places = ['Deck', 'Pile', 'Zone', 'Pets', 'Kennel', 'Ann', 'Bob'];
  const candidates = [click('Deck'), click('Pile'), drag('C', 'Cat'), drag('C', 'Dog')];
  for (const name of 'ABCDX') candidates.push(...places.map((place) => drag(name, place)));
  const outcome = async (act) => {
    const {acts, values} = await game.call('game_act', {acts: [act], watch: [{field: 'hash'}]});
    await game.call('game_rewind', {frame: 0});
    return acts[0].taken ? [values[0]] : [];
  };
  const [listed, taken] = [[], []];
  const {moves} = await game.call('game_moves');
  for (const move of moves.filter(({type}) => type !== 'press')) listed.push(...(await outcome(move)));
  for (const act of candidates) taken.push(...(await outcome(act)));
  assert.equal(moves.filter(({type}) => type !== 'press').length, 4);
  assert.deepEqual(listed.sort(), taken.sort());
  assert.deepEqual((await game.call('game_moves', {team: 'Red'})).moves, []);
});

for (const [target, expected] of Object.entries({
  Opponent: [10, 3, 8, 3],
  Self: [8, 3, 10, 3],
  AllFoes: [10, 3, 8, 1],
  AllFriends: [8, 1, 10, 3],
  Everyone: [8, 1, 8, 1],
}))
  test(`an_effect_hits_${target}_whatever_its_invincible_time`, async () => {
    const game = await duel([card('A', {}, effect({target, damage: 1}), effect({target, damage: 1}))]);
    await take(game, drag('A', 'Zone'));
    assert.deepEqual(await healths(game), expected);
  });

test('a_chosen_card_is_dragged_onto_its_target_and_goes_to_the_first_zone_that_takes_it', async () => {
  const game = await duel([...'AB'].map((name) => spell(name, {target: 'Chosen', damage: 2})));
  await settle(game, drag('A', 'Dog'), {type: 'drag', entity: 'B', position: [20.5, 0]});
  assert.deepEqual(await healths(game), [10, 3, 8, 1]);
  assert.equal(await held(game, 'Zone'), 'AB');
});

test('an_effect_heals_draws_gains_mana_and_makes_its_target_discard', async () => {
  const both = card('A', {}, effect({target: 'Self', heal: 5}), effect({draw: 2, gainMana: 3, discard: 2}));
  const game = await duel([both], {red: cards('BCD')});
  await settle(game, drag('A', 'Zone'));
  assert.deepEqual(await readAll(game, ['Hand', 'Foe', 'Pile'], 'Count'), [2, 1, 2]);
  assert.deepEqual([await game.read('Ann', 'current'), await game.read('Hand', 'mana')], [12, 3]);
});

test('an_effect_does_an_action_or_warns_that_no_target_has_it', async () => {
  const game = await duel([spell('A', {do: 'Damage', with: '4'}), spell('B', {do: 'Gain Mana'}), spell('C', {do: 'Fly'})]);
  await settle(game, drag('A', 'Zone'), drag('B', 'Zone'), drag('C', 'Zone'));
  assert.deepEqual([await game.read('Bob', 'current'), await game.read('Foe', 'mana')], [6, 1]);
  assert.deepEqual(await heard(game, 'warning'), [[3, 'no_such_action']]);
});

test('dice_roll_their_whole_range_and_bad_dice_stop_the_start', async () => {
  const {scene} = await duel([spell('A', {damage: 1, damageRoll: '1d3 + 2'})]);
  const left = new Set();
  for (let seed = 1; seed <= 16; seed++) {
    const game = await server.play(scene, {seed});
    await take(game, drag('A', 'Zone'));
    left.add(await game.read('Bob', 'current'));
  }
  assert.deepEqual([...left].sort(), [4, 5, 6]);
  for (const [damageRoll, code] of [['2d', 'invalid_argument'], ['1d0', 'invalid_argument'], ['99999999999d6', 'limit']]) {
    const error = await server.fails('game_start', {scene: server.makeScene([spell('A', {damageRoll})])});
    assert.equal(error.code, code);
    assert.match(error.message, /\/A, CardEffect.damageRoll/);
  }
});

test('effects_happen_when_drawn_discarded_and_each_turn', async () => {
  const moments = Object.entries({Drawn: 1, EachTurn: 2, Discarded: 4}).map(([when, damage]) => effect({when, damage}));
  const game = await duel([]);
  await game.call('entity_create', {parent: 'Deck', ...card('A', {}, ...moments)});
  const left = [];
  for (const act of [click('Deck'), drag('A', 'Zone'), press('EndTurn'), press('EndTurn'), doing('Zone', 'Discard')]) {
    await settle(game, act);
    left.push(await game.read('Bob', 'current'));
  }
  assert.deepEqual(left, [9, 9, 9, 7, 3]);
});

test('a_creature_that_dies_goes_to_the_discard_pile_healed', async () => {
  const game = await duel([spell('A', {target: 'Chosen', damage: 5})]);
  await take(game, drag('A', 'Dog'));
  assert.equal(await held(game, 'Pile'), 'Dog');
  assert.deepEqual([await game.read('Dog', 'current'), await game.read('Dog', 'isDead')], [3, false]);
  const {causes} = await game.call('game_explain', {entity: 'Dog', field: 'parent'});
  assert.match(JSON.stringify(causes), /Dog died.*drag/);
});

const choices = () => [
  card('Gem', {value: 9}), card('Rock', {value: 1}), spell('Cure', {target: 'Self', heal: 1}),
  spell('Jab', {damage: 1}), spell('Blow', {target: 'Chosen', damage: 2}, {}), card('Dear', {cost: 5}),
];

for (const [name, state, order] of [
  ['the_most_damage_and_then_the_highest_value', {}, 'Blow Jab Gem Rock Cure'],
  ['healing_when_low', {ann: 4}, 'Cure Blow Jab Gem Rock'],
  ['a_winning_card_even_when_low', {ann: 4, bob: 2}, 'Blow Cure Gem Rock Jab'],
])
  test(`the_computer_prefers_${name}`, async () => {
    const game = await duel(choices(), {order: {computerTeams: 'Blue'}, ...state});
    await settle(game);
    assert.equal(await held(game, 'Zone', ' '), order);
  });

test('the_computer_plays_a_card_each_think_time_and_then_ends_its_turn', async () => {
  const game = await duel(cards('AB'), {order: {computerTeams: 'Blue'}, think: 0.5});
  assert.match(await refusal(game, drag('A', 'Zone')), /computer/);
  await settle(game);
  assert.deepEqual(await heard(game, 'message'), [[0, 'BlueTurn'], [30, 'Played'], [60, 'Played'], [90, 'RedTurn']]);
});

test('without_auto_play_the_computer_leaves_a_hand_alone', async () => {
  const game = await server.play([turns({computerTeams: 'Blue'}), zone([]), hand(cards('A'), {team: 'Blue', autoPlay: false})]);
  await game.step(100);
  assert.equal(await held(game, 'Hand'), 'A');
});

test('the_presets_make_a_game_that_can_be_played', async () => {
  const scene = server.makeScene();
  for (const preset of ['Deck', 'Hand', 'PlayZone']) await server.call('entity_create', {scene, preset});
  await server.call('entity_create', {scene, preset: 'Card', parent: 'Hand'});
  const game = await server.play(scene);
  await settle(game);
  await take(game, drag('Card', 'Play Zone'));
  assert.deepEqual(await readAll(game, ['Deck', 'Hand', 'Play Zone'], 'Count'), [5, 5, 1]);
});

test('computer_plays_a_hand_that_joins_the_team_whose_turn_it_is', async () => {
  const member = {...hand([card('A')], {thinkTime: 0}), position: [0, 0]};
  const game = await server.play([
    turns({computerTeams: 'Blue', computerTurnTime: 0}), zone([]),
    entity('Side', [{type: 'Team', name: 'Red'}], {children: [member]}),
  ]);
  await game.step(5);
  await game.call('component_set', {entity: 'Side', component: 'Team', values: {name: 'Blue'}});
  await game.step(1);
  assert.equal(await held(game, 'Zone'), 'A');
});

test('card_drawn_into_the_entity_that_it_came_from_is_counted_once', async () => {
  const game = await server.play([entity('Both', [{type: 'Deck'}, {type: 'Hand', startWith: 2}], {children: cards('ABC')})]);
  await game.step(20);
  assert.equal(await game.read('Both', 'Deck.count'), 3);
});

test('it_counts_the_cards_that_came_while_a_deck_beside_it_held_them', async () => {
  const game = await server.play([hand(cards('AB'))]);
  await game.call('component_add', {entity: 'Hand', component: 'Deck'});
  await game.call('entity_create', {parent: 'Hand', ...card('C')});
  await game.call('component_remove', {entity: 'Hand', component: 'Deck'});
  assert.equal(await game.read('Hand', 'Hand.count'), 3);
});

test('collider_of_a_card_turns_with_it_as_it_slides_into_the_fan', async () => {
  const long = card('B', {}, {type: 'Collider', size: [20, 0.1], isTrigger: true});
  const game = await server.play([hand([long], {fan: 45, spacing: 0}), entity('Post', [{type: 'Collider'}], {position: [8, 2]})]);
  await game.call('entity_create', {parent: 'Hand', ...card('C')});
  await game.step(30);
  assert.deepEqual([await game.read('B', 'rotation'), await game.read('B', 'Collider.touching')], [-22.5, ['Post']]);
});

test('mana_is_set_to_max_mana_as_a_turn_starts_and_carries_over_without_one', async () => {
  for (const [maxMana, mana] of [[4, 4], [0, 9]]) {
    const game = await server.play([turns(), hand([], {team: 'Blue', mana: 9, maxMana})]);
    await settle(game);
    assert.equal(await game.read('Hand', 'Hand.mana'), mana);
  }
});

test('a_hand_that_is_already_dealt_is_not_dealt_to', async () => {
  for (const [dealt, names] of [[false, 'CB'], [true, '']]) {
    const game = await server.play([deck(cards('ABC')), hand([], {startWith: 2, dealt})]);
    await settle(game);
    assert.deepEqual([await held(game, 'Hand'), await game.read('Hand', 'dealt')], [names, true]);
  }
});

test('draw_action_and_pick_action_replace_the_usual_inputs', async () => {
  const game = await server.play([deck(cards('AB'), {clickToDraw: true}), zone([]), hand([], {drawAction: 'Jump', pickAction: 'Fire'})]);
  const after = async (...actions) => {
    for (const action of actions) await game.step({frames: 60, acts: [press(action)]});
    return [await held(game, 'Hand'), await held(game, 'Zone')];
  };
  assert.deepEqual(await after('Draw'), ['', '']);
  assert.deepEqual(await after('Jump'), ['B', '']);
  assert.deepEqual(await after('Interact', 'Interact'), ['B', '']);
  assert.deepEqual(await after('Fire', 'Fire'), ['', 'B']);
});

test('said_tells_what_was_played_or_why_it_could_not_be', async () => {
  const game = await server.play([zone([]), hand([card('Dear', {cost: 5}), card('Cheap', {cost: 1})], {mana: 1})]);
  await refusal(game, drag('Dear', 'Zone'));
  assert.equal(await game.read('Hand', 'said'), 'Not enough mana');
  await take(game, drag('Cheap', 'Zone'));
  assert.equal(await game.read('Hand', 'said'), 'Played Cheap');
});
