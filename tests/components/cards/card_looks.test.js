// What decks, zones and cards show, judged by whether a change alters the picture.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {card, cards, deck, doing, drag, entity, hand, pile, press, settle, take, turns, zone} from './fixtures.js';
import {copyExamples, shareServer} from '../../support/harness.js';

const server = shareServer({folder: copyExamples()});
const camera = entity('Camera', [{type: 'Camera', size: 7.5}]);
const start = (...entities) => server.play([camera, ...entities]);

async function picture(game) {
  const {content} = await server.result('screenshot', {run: game.run, width: 320});
  return content.find(({type}) => type === 'image').data;
}
const pictureOf = async (...entities) => picture(await start(...entities));

const looks = {
  deck: [(values) => deck(cards('ABC'), values), {size: [3, 4], back: 'Duel/back-red.png', backColor: '#F00', spread: 0.3, faceUp: true}],
  empty_zone: [(values) => zone([], values), {size: [4, 4], color: '#F00', label: 'Here'}],
  card: [(values) => card('A', values), {title: 'Ace', text: 'High', value: 1, kind: 'Spade', cost: 2, color: '#F00', image: 'Duel/imp.png', size: [3, 4], faceUp: false}],
  hand: [(values) => hand(cards('ABC'), values), {spacing: 2, maxWidth: 2, fan: 20, hidden: true}],
};

for (const [name, [make, changes]] of Object.entries(looks))
  test(`every_look_of_a_${name}_shows`, async () => {
    const plain = await pictureOf(make({}));
    for (const [key, value] of Object.entries(changes)) assert.ok((await pictureOf(make({[key]: value}))) !== plain, key);
  });

test('pixel_art_on_a_card_stays_sharp_and_whole', async () => {
  server.writeFiles({'Assets/dot.sprite.json': {palette: {r: '#F00'}, frames: [['r.', '.r']]}});
  const game = await start(card('A', {image: 'dot.sprite.json'}), card('B', {image: 'Duel/imp.png'}), deck(cards('C'), {back: 'dot.sprite.json'}));
  const {items} = await server.resource(`diorama://draw/run/${game.run}`);
  assert.deepEqual(items.filter(({image}) => image).map(({fit, smooth}) => [fit, smooth]), [['inside', undefined], ['cover', true], [undefined, undefined]]);
});

test('a_creature_shows_its_health', async () => {
  const [well, hurt] = [3, 2].map((current) => card('A', {}, {type: 'Health', current}));
  assert.ok((await pictureOf(well)) !== (await pictureOf(hurt)));
});

test('a_face_down_deck_shows_no_card_and_a_face_up_one_only_its_top', async () => {
  assert.ok((await pictureOf(deck(cards('AB')))) === (await pictureOf(deck(cards('XY')))));
  assert.ok((await pictureOf(pile(cards('AB')))) === (await pictureOf(pile(cards('XB')))));
  assert.ok((await pictureOf(pile(cards('AB')))) !== (await pictureOf(pile(cards('AY')))));
});

test('a_transparent_zone_draws_nothing_and_a_label_goes_with_the_first_card', async () => {
  assert.ok((await pictureOf(zone([], {color: '#FFFFFF00'}))) === (await pictureOf()));
  assert.ok((await pictureOf(zone(cards('A'), {label: 'Play a card right here'}))) === (await pictureOf(zone(cards('A')))));
});

test('a_held_card_lights_a_zone_in_its_hover_colour_and_tints_a_pile', async () => {
  const holding = async (place) => {
    const game = await start(place, hand(cards('A')));
    await take(game, {type: 'drag', entity: 'A', position: [place.position?.[0] ?? 0, 1], drop: false});
    return picture(game);
  };
  assert.ok((await holding(zone([], {color: '#00F', hoverColor: '#F00'}))) === (await holding(zone([], {color: '#F00', accepts: 'Trap'}))));
  assert.ok((await holding(pile(cards('X'), {takesDrops: true}))) !== (await holding(pile(cards('X')))));
});

test('a_held_card_is_drawn_over_what_comes_later_in_the_tree', async () => {
  const lid = entity('Lid', [{type: 'Sprite', size: [4, 4], order: 5}]);
  const holding = async (letter) => {
    const game = await start(hand(cards(letter)), lid);
    await take(game, drag(letter, 'Lid', {drop: false}));
    return picture(game);
  };
  assert.ok((await holding('A')) !== (await holding('W')));
});

test('a_deck_shakes_as_it_is_shuffled_and_then_stands_still', async () => {
  const game = await start(deck(cards('ABC')));
  const still = await picture(game);
  await game.step({acts: [doing('Deck', 'Shuffle')], frames: 3});
  assert.ok((await picture(game)) !== still);
  await game.step(60);
  assert.ok((await picture(game)) === still);
});

test('at_one_screen_a_hidden_hand_shows_only_in_its_own_turn', async () => {
  const games = await Promise.all([...'AW'].map((letter) =>
    start(turns(), hand([], {team: 'Blue'}, 'Other'), hand(cards(letter), {team: 'Red', hidden: true}))));
  const differ = async () => (await picture(games[0])) !== (await picture(games[1]));
  assert.equal(await differ(), false);
  for (const game of games) await settle(game, press('EndTurn'));
  assert.equal(await differ(), true);
});

for (const [name, holder] of [['deck', deck(cards('AB'), {size: [3, 3]})], ['zone', zone([], {size: [3, 3], color: '#F00'})]])
  test(`a_${name}_draws_at_order_0_unless_it_has_a_sprite`, async () => {
    const cover = (order) => entity('Cover', [{type: 'Sprite', size: [6, 6], order}]);
    const placed = (...more) => ({...holder, position: [0, 0], components: [...holder.components, ...more]});
    const raised = placed({type: 'Sprite', tint: '#00000000', order: 2});
    const covered = await pictureOf(cover(0));
    const shows = async (...entities) => (await pictureOf(...entities)) !== covered;
    assert.deepEqual(
      [await shows(placed(), cover(-1)), await shows(cover(1), placed()), await shows(raised, cover(1)), await shows(cover(3), raised)],
      [true, false, true, false],
    );
  });
