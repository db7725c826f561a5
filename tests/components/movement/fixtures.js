// Short ways to write the scenes and acts of the movement tests.
import assert from 'node:assert/strict';
import {test} from 'node:test';

/** thing('Hero', [1, 2], {Player: {speed: 2}}, {visible: false}) */
export function thing(name, position, components = {}, keys = {}) {
  const list = Object.entries(components).map(([type, values]) => ({type, ...values}));
  return {name, position, components: list, ...keys};
}

export const map = (tiles, values = {}) => thing('Map', [0, 0], {Tilemap: {tiles, ...values}});
export const press = (action, frames = 1, keys = {}) => ({type: 'press', action, frames, ...keys});
export const hold = (action) => ({type: 'hold', action});
export const doing = (entity, action) => ({type: 'do', entity, action});

/** A walk or a click, at an entity's name or a position. */
const aimed = (type) => (at) => (Array.isArray(at) ? {type, position: at} : {type, entity: at});
export const walk = aimed('walk');
export const click = aimed('click');

/** The same test at a fast, an odd and a slow frame rate. */
export function testAtEachRate(name, body) {
  for (const fps of [60, 11, 5]) test(`${name}_at_${fps}_fps`, () => body(fps));
}

/** Equal but for the rounding of many small steps. */
export function assertNear(got, expected) {
  const rounded = (value) => (Array.isArray(value) ? value.map(rounded) : Math.round(value * 1e6) / 1e6 + 0);
  assert.deepEqual(rounded(got), rounded(expected));
}

/** Performs acts one after another, each once the game is idle, and waits for the last. */
export function perform(game, ...acts) {
  return acts.reduce(async (before, act) => {
    const outcomes = await before;
    const reply = await game.step({acts: [act], until: [{field: 'idle', value: true}]});
    assert.equal(reply.stopped, 'until');
    return [...outcomes, ...reply.acts];
  }, Promise.resolve([]));
}

/** The messages so far, as "Name" or "Name:the entity in its data". */
export async function messages(game) {
  const events = await game.events({type: 'message'});
  return events.map(({name, data}) => (data?.name ? `${name}:${data.name}` : name));
}

/** The moves, as the input action, the entity or the position that each is about. */
export async function moves(game, team) {
  const reply = await game.call('game_moves', {team});
  return reply.moves.map((act) => act.action ?? act.entity ?? act.position);
}
