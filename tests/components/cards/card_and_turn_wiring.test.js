// Deck, PlayZone, Trigger and TurnOrder from outside: their keys, and how scripts, wires and texts
// reach them.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {card, cards, deck, drag, entity, hand, heard, held, pile, press, settle, turns, zone} from './fixtures.js';
import {Game, shareServer} from '../../support/harness.js';
import {Scene} from '../../support/scene.js';

const server = shareServer();
const send = (message) => ({type: 'send', message});
const taker = (name, team) => entity(name, [{type: 'TurnTaker', team}]);

let scriptCount = 0;

/** An entity whose Lua script has a handler for each message. */
function scripted(handlers) {
  const file = `brain${++scriptCount}.lua`;
  const lines = Object.entries(handlers).map(([message, body]) => `function S.on.${message}(self, data) ${body} end`);
  server.writeFiles({[`Scripts/${file}`]: ['local S = {on = {}}', ...lines, 'return S'].join('\n')});
  return entity('Brain', [{type: 'Script', file}]);
}

const shapes = {
  Deck: {
    module: 'Cards',
    worksWith: ['Card', 'Hand', 'TableValues'],
    groups: {
      '': {faceUp: false, shuffleOnStart: true, clickToDraw: true, takesDrops: false, refillFrom: null, shuffleOnRefill: true, drawTo: null, drawCount: 1, takeFrom: 'None'},
      'From a Table': {table: null, prefab: null, prefabColumn: 'Prefab', countColumn: 'Count'},
      Look: {size: [1.6, 2.24], back: null, backColor: '#2D4F8AFF', spread: 0.012, slideTime: 0.3},
      'Sound and Messages': {drawSound: null, shuffleSound: null, shuffleMessage: null, emptyMessage: null},
      State: {started: false, shuffles: 0},
    },
    actions: ['Draw', 'AddCard', 'Shuffle', 'Restart'],
    outputs: ['Count', 'Shuffles'],
    live: ['top', 'count', 'isLit'],
  },
  PlayZone: {
    module: 'Cards',
    worksWith: ['Hand', 'Card'],
    groups: {
      '': {accepts: null, limit: 0, from: null, faceUp: true, layout: 'Row', discardPile: null, discardAfter: 0, takeFrom: 'None', turnTopUp: false, takesDoubleClick: false},
      Dealing: {startWith: 0, deck: null, dealFaceDown: false},
      Look: {size: [9, 2.8], spacing: 1.8, backSpacing: 0, columns: 0, color: '#FFFFFF18', hoverColor: '#FFE08260', label: null, slideTime: 0.25},
      'Sound and Messages': {playSound: null, refuseSound: null, playMessage: null},
      State: {played: 0, dealt: false},
    },
    actions: ['Discard', 'Draw'],
    outputs: ['Count', 'Played', 'Total'],
    live: ['top', 'isFull', 'count', 'isLit'],
  },
  Trigger: {
    module: 'Core',
    worksWith: ['MessageScope'],
    groups: {'': {message: null, from: null, do: null, targets: null, with: null, useMessageNumber: false}},
    actions: ['SetFlag', 'ClearFlag', 'LoadScene', 'PlayMinigame', 'WinMinigame', 'LoseMinigame', 'ForgetScene'],
    outputs: [],
    live: ['fired'],
  },
};

for (const [component, shape] of Object.entries(shapes))
  test(`${component}_keeps_its_keys_defaults_and_groups`, async () => {
    const {module, worksWith, properties, actions, outputs, live} = await server.call('component_describe', {component});
    const groups = {};
    for (const {key, group = '', default: value} of properties) (groups[group] ??= {})[key] = value;
    const names = (items) => items.map(({name, key}) => name ?? key);
    assert.deepEqual({module, worksWith, groups, actions: names(actions), outputs: names(outputs), live: names(live)}, shape);
  });

test('a_script_has_a_decks_methods_events_and_values', async () => {
  const brain = scripted({
    Deal: 'local deck = Game.Find("Deck").Deck; self.top = deck.top.name; deck:Draw(2)',
    Mix: 'Game.Do(Game.Find("Deck"), "Shuffle")',
    Again: 'Game.Find("Deck").Deck:Restart()',
    Mixed: 'self.seen = {data.Deck.count, data.Deck.Count, data.Deck.Shuffles}',
  });
  const game = await server.play([deck(cards('ABCD'), {shuffleMessage: 'Mixed'}), hand([]), brain]);
  await settle(game, send('Deal'));
  assert.equal(await held(game, 'Hand'), 'DC');
  await settle(game, send('Mix'));
  assert.deepEqual(await game.read('Brain', 'Script.values'), {top: 'D', seen: [2, 2, 1]});
  await settle(game, send('Again'));
  assert.deepEqual((await game.read('Brain', 'Script.values')).seen, [4, 4, 2]);
});

test('a_script_has_a_zones_methods_events_and_values', async () => {
  const brain = scripted({
    Laid: 'local zone = data.parent.PlayZone; self.seen = {data.name, zone.count, zone.isFull, zone.Played}; zone:Discard()',
  });
  const game = await server.play([zone([], {limit: 1, playMessage: 'Laid'}), pile([]), hand(cards('A')), brain]);
  await settle(game, drag('A', 'Zone'));
  assert.deepEqual(await game.read('Brain', 'Script.values'), {seen: ['A', 1, true, 1]});
  assert.equal(await held(game, 'Pile'), 'A');
});

test('a_script_sets_off_a_trigger_and_has_its_methods_and_values', async () => {
  const trap = entity('Trap', [{type: 'Trigger', message: 'Snap', do: 'SetFlag', with: 'Caught'}]);
  const brain = scripted({
    Go: 'Game.Send("Snap")',
    Look: 'local trap = Game.Find("Trap"); self.seen = {trap.Trigger.fired, Game.Flag("Caught")}; trap.Trigger:ClearFlag("Caught"); Game.Do(trap, "SetFlag", "Free")',
  });
  const game = await server.play([trap, brain]);
  await settle(game, send('Go'), send('Look'));
  assert.deepEqual(await game.read('Brain', 'Script.values'), {seen: [1, true]});
  assert.deepEqual([await game.read('flags.Caught'), await game.read('flags.Free')], [false, true]);
});

test('a_script_reads_the_turns_by_either_name_and_ends_the_computers_turn', async () => {
  const brain = scripted({
    RedTurn: `local order = Game.Find("Turns").TurnOrder
      self.seen = {data, order.Turn, order.teamList[1], order.sideList[2], order.sides, order.isBetweenTurns, order:Left("Red")}
      order:EndTurn()`,
  });
  const game = await server.play([turns({computerTeams: 'Red', computerTurnTime: 0}), taker('A', 'Blue'), taker('B', 'Red'), brain]);
  await settle(game, press('EndTurn'));
  assert.deepEqual((await game.read('Brain', 'Script.values')).seen, ['Red', 'Red', 'Blue', 'Red', 'Blue, Red', false, 1]);
  assert.deepEqual(await heard(game, 'message'), [[0, 'BlueTurn'], [1, 'RedTurn'], [2, 'BlueTurn']]);
});

test('a_script_hands_the_turn_straight_to_a_team', async () => {
  const brain = scripted({Skip: 'Game.Find("Turns").TurnOrder.current = "Green"'});
  const game = await server.play([turns({teams: 'Blue, Red, Green', between: 5, turnTime: 3}), brain]);
  await game.step({frames: 61, acts: [{...send('Skip'), at: 60}]});
  assert.deepEqual((await heard(game, 'message')).at(-1), [61, 'GreenTurn']);
  assert.equal(await game.read('Turns', 'timeLeft'), 3);
});

test('a_wire_does_their_actions', async () => {
  const wired = (target, input) => ({...target, components: [...target.components, {type: 'Wire', from: 'Lever', output: 'On', input}]});
  const game = await server.play([
    entity('Lever', [{type: 'Switch'}]),
    wired(deck(cards('AB')), 'Draw'),
    wired(zone(cards('Z')), 'Discard'),
    wired(turns(), 'EndTurn'),
    pile([]),
    hand([]),
  ]);
  await settle(game, {type: 'do', entity: 'Lever', action: 'On'});
  assert.deepEqual([await held(game, 'Hand'), await held(game, 'Pile'), await game.read('Turns', 'Turn')], ['B', 'Z', 'Red']);
});

test('counters_bars_texts_and_wires_read_their_outputs_and_only_a_text_a_name', async () => {
  const sources = [deck(cards('ABC'), {shuffles: 4}), zone(cards('YZ'), {played: 5}), turns({turnTime: 8}), taker('A', 'Blue'), taker('B', 'Red')];
  const numbers = [['Deck', 'Count', 3], ['Deck', 'Shuffles', 4], ['Zone', 'Count', 2], ['Zone', 'Played', 5], ['Turns', 'Round', 1], ['Turns', 'Left:Red', 1]];
  const readers = (track, output) => [
    entity(`${track} ${output}`, [{type: 'Counter', track, output}, {type: 'Bar', track, output}, {type: 'Wire', from: track, output}]),
    entity(`${track} ${output} text`, [{type: 'Text', value: '{0}', track, output}]),
  ];
  const game = await server.play([...sources, ...[...numbers, ['Turns', 'Turn']].flatMap(([track, output]) => readers(track, output))]);
  await game.step(1);
  const seen = (name) => Promise.all([game.read(name, 'Counter.value'), game.read(name, 'Bar.value'), game.read(name, 'signal'), game.read(`${name} text`, 'shown')]);
  for (const [track, output, n] of numbers) assert.deepEqual(await seen(`${track} ${output}`), [n, n, n, `${n}`], output);
  const [counted, , signal, shown] = await seen('Turns Turn');
  assert.deepEqual([counted, signal, shown], [0, 0, 'Blue']);
});

test('the_order_of_cards_and_the_counts_are_saved_and_live_fields_are_not', async () => {
  const scene = new Scene(server, [deck(cards('AB'), {shuffles: 2}), zone([card('Z')], {played: 1})]);
  await scene.call('entity_update', {entity: 'B', index: 0});
  const {entities} = JSON.parse(await scene.save());
  assert.deepEqual(entities.map(({components, children}) => [components, children.map(({name}) => name)]), [
    [[{type: 'Deck', shuffleOnStart: false, shuffles: 2}], ['B', 'A']],
    [[{type: 'PlayZone', played: 1}], ['Z']],
  ]);
  assert.equal((await scene.fails('component_set', {entity: 'Deck', component: 'Deck', values: {count: 9}})).code, 'invalid_argument');
  assert.equal((await (await server.play(scene.name)).read('Deck', 'top')).name, 'A');
});

test('a_seat_is_sent_the_count_of_a_face_down_zone', async () => {
  const host = await server.play([turns(), zone([], {faceUp: false}), hand(cards('A'), {team: 'Blue'})], {seats: ['Blue', 'Red']});
  await settle(host, drag('A', 'Zone'));
  const red = new Game(server, {run: host.started.seats.Red});
  assert.deepEqual([await red.read('Zone', 'count'), await red.read('Zone', 'Played'), await held(red, 'Zone')], [1, 1, 'Hidden card']);
});
