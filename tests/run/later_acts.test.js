// An act for a later frame names what is there then.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {Game, shareServer, startServer} from '../support/harness.js';

const button = (name, values) => ({name, components: [{type: 'Button', ...values}]});
const files = {
  'First.scene.json': {format: 1, entities: [button('Next', {action: 'LoadScene', scene: 'Second'})]},
  'Second.scene.json': {format: 1, entities: [button('Win', {action: 'Send', message: 'Won'}), {name: 'Orc', components: [{type: 'Health', max: 5}, {type: 'Team', name: 'Horde'}]}]},
};
const server = shareServer({files});
const click = (entity, when) => ({type: 'click', entity, ...when});
const wins = async (game) => (await game.events({name: 'Won'})).map(({frame}) => frame);

test('later_act_survives_a_rewind_a_test_and_a_restart', async (context) => {
  const first = await startServer({files}, context);
  const game = await first.play('First');
  await game.step({frames: 130, acts: [click('Next'), click('Win', {at: 120})]});
  await game.call('test_save', {name: 'Won', expect: [{message: 'Won'}]});
  assert.equal((await first.call('test_run')).passed, 1);
  await game.call('game_rewind', {frame: 0});
  await game.call('game_rewind', {frame: 130});
  assert.deepEqual(await wins(game), [121]);
  await first.kill();
  assert.deepEqual(await wins(new Game(await startServer({folder: first.folder}, context), game.started)), [121]);
});

test('act_that_waits_may_name_an_entity_action_and_team_of_the_next_scene', async () => {
  const game = await server.play('First');
  await game.step({acts: [click('Next'), click('Win', {after: 'idle'}), {type: 'do', entity: 'Orc', action: 'Damage', with: 2, team: 'Horde'}]});
  assert.deepEqual([(await wins(game)).length, await game.read('Orc', 'Health.current')], [1, 3]);
});

test('later_act_that_names_nothing_then_is_not_taken_and_gives_the_nearest_names', async () => {
  const {acts} = await (await server.play('First')).step({acts: [click('Next'), click('Wim', {at: 120})]});
  assert.equal(acts[1].taken, false);
  assert.match(acts[1].reason, /no entity "Wim" in Second.*Win/);
});

test('bad_name_for_the_next_frame_and_a_badly_formed_later_act_fail_the_call', async () => {
  const game = await server.play('First');
  const codeOf = async (act) => (await game.fails('game_step', {acts: [act]})).code;
  for (const when of [{}, {at: 0}, {after: 'idle'}]) assert.equal(await codeOf(click('Win', when)), 'not_found');
  assert.equal(await codeOf({type: 'press', action: 'Jmup', at: 5}), 'not_found');
  for (const act of [{type: 'click'}, click(1.5), {type: 'drag', entity: 'Card'}, {type: 'do', entity: 'Orc'}]) assert.equal(await codeOf({...act, at: 5}), 'invalid_argument');
  assert.equal(await game.read('frame'), 0);
});
