// Short ways to write the scenes of the physics tests. Gravity is 20, and the ground's top is y = 0.
import assert from 'node:assert/strict';
import {thing} from '../movement/fixtures.js';

export const ground = (keys) => thing('Ground', [0, 0], {Collider: {size: [400, 1], offset: [0, 0.5]}}, keys);
export const box = (name, position, RigidBody = {}, more = {}, keys = {}) => thing(name, position, {RigidBody, Collider: {}, ...more}, keys);
export const ball = (name, position, RigidBody = {}, more = {}) => box(name, position, RigidBody, {Collider: {shape: 'Circle'}, ...more});
export const tower = (count, x = 0) => Array.from({length: count}, (_, level) => box(`Box${level}`, [x, -0.5 - level]));
export const push = (entity, impulse) => ({type: 'do', entity, action: 'Push', with: impulse});

export function assertWithin(got, expected, tolerance) {
  const errors = [got].flat().map((number, index) => Math.abs(number - [expected].flat()[index]));
  assert.ok(errors.every((error) => error <= tolerance), `${JSON.stringify(got)} is not within ${tolerance} of ${JSON.stringify(expected)}`);
}

/** Steps one frame at a time, and gives a reading's value after each. */
export async function sample(game, frames, entity, field) {
  const steps = Array.from({length: frames}, () => game.step({frames: 1, watch: [{entity, field}]}));
  return (await Promise.all(steps)).map(({values}) => values[0]);
}

export const warnings = async (game) => (await game.events({type: 'warning'})).map(({name, message}) => `${name}: ${message}`);
