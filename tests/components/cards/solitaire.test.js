// Cards without a Hand: layouts, dealing, moves from zone to zone, and a script's say in them.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {card, cards, click, deck, doing, drag, hand, heard, held, pile, press, readAll, refusal, settle, take, turns, zone} from './fixtures.js';
import {Game, shareServer} from '../../support/harness.js';
import {Scene} from '../../support/scene.js';

const server = shareServer({
  files: {
    'Scripts/Odd.lua': `local Odd = {hooks = {}}
      function Odd.hooks.accepts(self, card, team)
        if card.Card.value % 2 == 0 then return false, card.name .. " is even, " .. tostring(team) end
      end
      return Odd`,
    'Scripts/Small.lua': 'return {hooks = {accepts = function(self, card) return card.Card.value < 5 end}}',
    'Scripts/Blue.lua': 'return {hooks = {accepts = function(self, card, team) return team == "Blue" end}}',
    'Scripts/Broken.lua': 'return {hooks = {accepts = function(self, card)\n return card.Nothing.value end}}',
  },
});
const down = (name) => card(name, {faceUp: false});
const other = (values, ...more) => ({name: 'Other', position: [0, -6], components: [{type: 'PlayZone', ...values}, ...more]});
const point = (position, isDown) => ({type: 'point', position, down: isDown});
const places = async (game, names) =>
  (await readAll(game, names, 'position')).map((pair) => pair.map((axis) => Math.round(axis * 1000) / 1000 + 0));

async function drags(game) {
  const {moves} = await game.call('game_moves');
  const listed = moves.filter(({type}) => type === 'drag');
  const [from, to] = await Promise.all(['entity', 'to'].map((key) => listed.length ? readAll(game, listed.map((move) => move[key]), 'name') : []));
  return from.map((name, i) => `${name}>${to[i]}`);
}

test('a_column_goes_down_from_its_top_edge_and_narrows_to_fit', async () => {
  const column = (height) => [zone([down('A'), ...cards('BC')], {layout: 'Column', size: [2, height], spacing: 1, backSpacing: 0.5})];
  assert.deepEqual(await places(await server.play(column(8.24)), 'ABC'), [[0, -3], [0, -2.5], [0, -1.5]]);
  assert.deepEqual(await places(await server.play(column(2.99)), 'ABC'), [[0, -0.375], [0, -0.125], [0, 0.375]]);
});

test('a_grid_fills_rows_from_its_top_left', async () => {
  const grid = (columns) => [zone(cards('ABCD'), {layout: 'Grid', size: [5.6, 8.24], spacing: 2, columns})];
  assert.deepEqual(await places(await server.play(grid(0)), 'ABCD'), [[-2, -3], [0, -3], [2, -3], [-2, -0.36]]);
  assert.deepEqual(await places(await server.play(grid(2)), 'ABCD'), [[-1, -3], [1, -3], [-1, -0.36], [1, -0.36]]);
});

test('take_from_says_which_cards_can_be_dragged', async () => {
  const expected = {None: [], Top: ['C>Other'], Stack: ['B>Other', 'C>Other'], Any: ['A>Other', 'B>Other', 'C>Other']};
  const left = {None: 'ABC', Top: 'ABC', Stack: 'A', Any: 'AC'};
  for (const [takeFrom, listed] of Object.entries(expected)) {
    const game = await server.play([zone([down('A'), ...cards('BC')], {takeFrom}), other()]);
    assert.deepEqual(await drags(game), listed);
    const [{taken}] = (await game.act(drag('B', 'Other'))).acts;
    assert.deepEqual([taken, await held(game, 'Zone')], [listed.includes('B>Other'), left[takeFrom]]);
  }
});

test('a_stack_moves_in_order_and_frees_the_card_below', async () => {
  const game = await server.play([zone([down('A'), ...cards('BC')], {takeFrom: 'Stack', turnTopUp: true}), other({playMessage: 'Moved'})]);
  assert.deepEqual(await readAll(game, 'ABC', 'Card.isTop'), [false, false, true]);
  await take(game, drag('B', 'Other'));
  assert.deepEqual([await held(game, 'Other'), await game.read('A', 'Card.faceUp')], ['BC', true]);
  assert.deepEqual(await heard(game, 'message'), [[1, 'Moved']]);
});

test('a_zones_rules_hold_for_every_card_of_a_stack', async () => {
  const stack = [card('A', {kind: 'Red'}), card('B', {kind: 'Blue'})];
  for (const [values, reason] of [[{accepts: 'Red'}, /kind of "B" is Blue/], [{limit: 1}, /its limit is 1/], [{from: 'Pile'}, /only from Pile, and not from "Zone"/]]) {
    const game = await server.play([zone(stack, {takeFrom: 'Stack'}), other(values), pile([])]);
    assert.match(await refusal(game, drag('A', 'Other')), reason);
    assert.deepEqual((await server.call('scene_check', {scene: game.scene})).problems, []);
  }
});

test('points_clicks_and_double_clicks_move_a_card_too', async () => {
  const ways = [
    [point([0, 0], true), point([0, -3]), point([0, -6], false)],
    [drag('A', undefined, {position: [0, -3], drop: false}), {type: 'click', position: [0, -6]}],
    [click('A'), click('Other')],
    [click('A'), click('A')],
  ];
  for (const acts of ways) {
    const game = await server.play([zone(cards('A'), {takeFrom: 'Top'}), other({takesDoubleClick: true})]);
    await settle(game, ...acts);
    assert.deepEqual([await held(game, 'Other'), await places(game, 'A')], ['A', [[0, 0]]]);
  }
});

test('a_carried_card_lights_its_place_and_slides_back_from_elsewhere', async () => {
  const game = await server.play([zone(cards('A'), {takeFrom: 'Top'}), other()]);
  await take(game, drag('A', 'Other', {drop: false}));
  assert.deepEqual([await game.read('Other', 'PlayZone.isLit'), await game.read('A', 'Card.isResting')], [true, false]);
  assert.match(await refusal(game, drag('A', undefined, {position: [30, 30]})), /no play zone or pile there/);
  await settle(game);
  assert.deepEqual(await places(game, 'A'), [[0, 0]]);
});

test('a_teams_zone_gives_cards_only_to_it_in_its_turn', async () => {
  const reds = zone(cards('A'), {takeFrom: 'Top'});
  reds.components.push({type: 'TurnTaker', team: 'Red'});
  const game = await server.play([turns({computerTeams: ''}), reds, other({}, {type: 'TurnTaker', team: 'Blue'})]);
  assert.match(await refusal(game, drag('A', 'Other', {team: 'Blue'})), /Only Red may/);
  assert.match(await refusal(game, drag('A', 'Other', {team: 'Red'})), /not Red's turn/);
  assert.deepEqual(await drags(game), []);
});

test('zones_are_dealt_in_tree_order_and_again_at_a_restart', async () => {
  const dealt = {startWith: 2, dealFaceDown: true, turnTopUp: true, deck: 'Deck'};
  const game = await server.play([zone([], dealt), deck(cards('ABCDE')), other({startWith: 1, limit: 2})]);
  assert.deepEqual([await held(game, 'Zone'), await held(game, 'Other'), await game.read('Zone', 'PlayZone.dealt')], ['ED', 'C', true]);
  assert.deepEqual(await readAll(game, 'EDC', 'Card.faceUp'), [false, true, true]);
  await settle(game, doing('Other', 'Draw', 5));
  assert.equal(await held(game, 'Other'), 'CB');
  await settle(game, doing('Deck', 'Restart'));
  assert.deepEqual(await readAll(game, ['Zone', 'Other', 'Deck'], 'count'), [2, 1, 2]);
});

test('a_waste_is_drawn_to_and_turned_back_over', async () => {
  const stock = deck(cards('ABC'), {drawTo: 'Pile', drawCount: 2, refillFrom: 'Pile', shuffleOnRefill: false});
  const game = await server.play([stock, pile([], {takeFrom: 'Top'}), zone([])]);
  const seen = [];
  for (const act of [click('Deck'), press('Draw'), click('Deck'), click('Deck')]) {
    await settle(game, act);
    seen.push(`${await held(game, 'Deck')}|${await held(game, 'Pile')}`);
  }
  assert.deepEqual(seen, ['A|CB', '|CBA', 'ABC|', 'A|CB']);
  assert.deepEqual(await drags(game), ['B>Zone']);
  assert.equal((await game.call('game_moves')).moves.filter(({type}) => type === 'click').length, 1);
});

test('no_seat_sees_a_card_that_was_dealt_face_down', async () => {
  const own = zone([], {startWith: 2, dealFaceDown: true, turnTopUp: true});
  own.components.push({type: 'Team', team: 'Blue'});
  const {started} = await server.play([turns({computerTeams: ''}), deck(cards('AB')), own], {seats: ['Blue', 'Red']});
  const {entity} = await server.call('entity_get', {run: started.seats.Blue, entity: 'Zone'});
  assert.deepEqual(entity.children.map(({name}) => name), ['Hidden card', 'A']);
});

test('a_seat_is_offered_a_hidden_card_only_where_its_face_does_not_matter', async () => {
  const hidden = card('A', {faceUp: false, value: 9, kind: 'Spell'});
  const named = (name, ...rest) => ({...other(...rest), name});
  const zones = [
    named('Small', {}, {type: 'Script', file: 'Small'}),
    named('Spells', {accepts: 'Spell'}),
    named('Blues', {}, {type: 'Script', file: 'Blue'}),
    named('Free', {}),
  ];
  for (const [source, name] of [[zone([hidden], {takeFrom: 'Top'}), 'Hidden card'], [deck([hidden], {takeFrom: 'Top'}), 'Deck']]) {
    const {started} = await server.play([turns({computerTeams: ''}), source, ...zones], {seats: ['Blue', 'Red']});
    const seat = new Game(server, {run: started.seats.Blue});
    assert.deepEqual(await drags(seat), [`${name}>Blues`, `${name}>Free`]);
    await take(seat, (await seat.call('game_moves')).moves.find(({type}) => type === 'drag'));
    assert.equal(await seat.read('Blues', 'PlayZone.count'), 1);
  }
});

test('accepts_refuses_with_its_reason_from_hands_and_zones', async () => {
  const [odd, even] = [(name) => card(name, {value: 1}), (name) => card(name, {value: 2})];
  const game = await server.play([
    hand([odd('A'), even('B')], {team: 'Blue'}),
    zone([odd('C'), even('D')], {takeFrom: 'Any', limit: 2}),
    other({}, {type: 'Script', file: 'Odd'}),
  ]);
  assert.deepEqual((await drags(game)).sort(), ['A>Other', 'C>Other']);
  assert.equal(await refusal(game, drag('B', 'Other')), 'B is even, Blue');
  assert.equal(await refusal(game, drag('D', 'Other')), 'D is even, nil');
});

test('an_accepts_that_fails_warns_and_refuses_nothing', async () => {
  const game = await server.play([zone(cards('A'), {takeFrom: 'Top'}), other({}, {type: 'Script', file: 'Broken'})]);
  await take(game, drag('A', 'Other'));
  assert.match(JSON.stringify(await game.events({type: 'warning'})), /Scripts\/Broken.lua:2:/);
});

test('the_standard_deck_has_each_rank_of_each_suit', async () => {
  const scene = new Scene(server);
  await scene.call('entity_create', {preset: 'StandardDeck', name: 'Pack'});
  const [{children}] = (await scene.edited()).entities;
  const expected = ['Spades', 'Hearts', 'Diamonds', 'Clubs'].flatMap((kind) =>
    Array.from({length: 13}, (_, i) => ({type: 'Card', value: i + 1, kind, style: 'Classic'})),
  );
  assert.deepEqual(children.map(({components: [values]}) => values), expected);
});

test('a_classic_card_shows_as_many_pips_as_its_rank', async () => {
  for (const value of [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]) {
    const scene = server.makeScene([card('A', {style: 'Classic', kind: 'Hearts', value})]);
    const {items} = await server.resource(`diorama://draw/scene/${scene}`);
    assert.equal(items.filter(({kind}) => kind === 'polygon').length, value + 1); // and one in its corner
  }
});
