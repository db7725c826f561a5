// The pieces that the card tests build their scenes from, and the questions that they ask.
import assert from 'node:assert/strict';

export const entity = (name, components, keys) => ({name, components, ...keys});

export const card = (name, values, ...others) => entity(name, [{type: 'Card', ...values}, ...others]);

/** Plain cards, one for each letter. */
export const cards = (letters) => [...letters].map((letter) => card(letter));

/** Unshuffled, so that its last card is drawn first. */
export const deck = (children, values, name = 'Deck') =>
  entity(name, [{type: 'Deck', shuffleOnStart: false, ...values}], {position: [-10, 0], children});

export const pile = (children, values, name = 'Pile') => ({
  ...deck(children, {faceUp: true, ...values}, name),
  position: [10, 0],
});

export const zone = (children, values, name = 'Zone') =>
  entity(name, [{type: 'PlayZone', ...values}], {children});

/** Dealt nothing. With a team, it has a TurnTaker. */
export const hand = (children, {team, ...values} = {}, name = 'Hand') =>
  entity(name, [{type: 'Hand', startWith: 0, ...values}, ...(team ? [{type: 'TurnTaker', team}] : [])], {
    position: [0, 5],
    children,
  });

export const turns = (values) =>
  entity('Turns', [{type: 'TurnOrder', teams: 'Blue, Red', between: 0, ...values}]);

export const drag = (name, to, keys) => ({type: 'drag', entity: name, to, ...keys});
export const click = (name) => ({type: 'click', entity: name});
export const press = (action) => ({type: 'press', action});
export const doing = (name, action, value) => ({type: 'do', entity: name, action, with: value});

/** Steps until the game waits for a person, after these acts if there are any. */
export async function settle(game, ...acts) {
  const until = [{field: 'idle', value: true}];
  for (const act of acts) await take(game, act);
  assert.equal((await game.step({until})).stopped, 'until');
}

export async function take(game, act) {
  assert.deepEqual((await game.act(act)).acts, [{taken: true}]);
}

/** The reason for which the act is refused. */
export async function refusal(game, act) {
  const [outcome] = (await game.act(act)).acts;
  assert.equal(outcome.taken, false);
  return outcome.reason;
}

/** The names of an entity's children, from the bottom card up, as one text. */
export async function held(game, name, separator = '') {
  const {entity} = await game.call('entity_get', {entity: name});
  return (entity.children ?? []).map((child) => child.name).join(separator);
}

export async function readAll(game, names, field) {
  const readings = [...names].map((name) => ({entity: name, field}));
  return (await game.call('game_read', {readings})).values;
}

/** [frame, name] of each event of a type. */
export async function heard(game, type) {
  return (await game.events({type})).map(({frame, name}) => [frame, name]);
}
