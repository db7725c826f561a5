import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';
import {on, playOne, sent} from './fixtures.js';

const server = shareServer();

test('health_follows_max_until_it_is_set_apart', async () => {
  const scene = server.makeScene([{name: 'It', components: [{type: 'Health'}]}]);
  const currentAfter = async (values) => (await server.call('component_set', {scene, entity: 'It', component: 'Health', values})).component.current;
  assert.equal(await currentAfter({max: 10}), 10);
  assert.equal(await currentAfter({current: 4}), 4);
  assert.equal(await currentAfter({max: 20}), 4);
  assert.equal(await currentAfter({current: null}), 20);
});

test('health_is_invincible_for_exactly_its_time_after_a_hit', async () => {
  const game = await playOne(server, {type: 'Health', max: 10, hurtSound: 'Sounds/hit.wav'});
  await game.step({acts: [on('Damage', 2), on('Damage', 3, {at: 29}), on('Damage', 4, {at: 30})]});
  assert.equal(await game.read('It', 'Health'), 4);
  assert.deepEqual((await game.events({type: 'sound'})).map((e) => e.frame), [1, 31]);
});

test('healing_stops_at_max_and_does_not_raise_the_dead', async () => {
  const game = await playOne(server, {type: 'Health', max: 5, current: 1, destroyOnDeath: false, deathMessage: 'Died'});
  await game.act(on('Heal'));
  assert.equal(await game.read('It', 'current'), 2);
  await game.act(on('Heal', 99));
  assert.equal(await game.read('It', 'current'), 5);
  await game.act(on('Damage'), on('Kill'), on('Kill'), on('Heal'));
  assert.deepEqual([await game.read('It', 'current'), await game.read('It', 'isDead')], [0, true]);
  assert.deepEqual(await sent(game), [[3, 'Died']]);
});

test('death_destroys_at_the_end_of_the_frame_after_its_message_was_heard', async () => {
  const game = await playOne(server, {type: 'Health', deathMessage: 'Died'}, {type: 'Trigger', message: 'Died', from: 'It', do: 'SetFlag', with: 'Mourned'});
  await game.act(on('Damage', 7));
  assert.deepEqual([await game.read('flags.Mourned'), await game.read('It', 'exists')], [true, false]);
});

test('negative_damage_is_refused_before_any_frame_runs', async () => {
  const game = await playOne(server, {type: 'Health'});
  assert.equal((await game.fails('game_act', {acts: [on('Damage', -1)]})).code, 'invalid_argument');
  assert.equal(await game.read('frame'), 0);
});

test('invincible_left_counts_down_and_shields_from_the_start', async () => {
  const game = await playOne(server, {type: 'Health', max: 10, invincibleLeft: 1});
  await game.step({frames: 30, acts: [on('Damage', 2)]});
  assert.deepEqual([await game.read('It', 'current'), await game.read('It', 'invincibleLeft')], [10, 0.5]);
  await game.step({acts: [on('Damage', 3, {at: 28}), on('Damage', 4, {at: 30})]});
  assert.equal(await game.read('It', 'current'), 6);
});
