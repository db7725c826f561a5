import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';

const server = shareServer();

const trigger = (values) => ({type: 'Trigger', message: 'Go', ...values});
const trap = (values) => ({name: 'Trap', components: [trigger(values)]});
const health = {type: 'Health', max: 10, invincibleTime: 0};
const mortal = (name) => ({name, components: [health]});
const go = (more) => ({type: 'send', message: 'Go', ...more});
const life = (game, entity) => game.read(entity, 'Health.current');
const warnings = async (game) => (await game.events({type: 'warning'})).map((event) => JSON.stringify(event));

test('does_its_action_on_its_targets_in_the_frame_of_the_message', async () => {
  const game = await server.play([trap({do: 'Damage', targets: 'Boss, Imp', with: '2'}), mortal('Boss'), mortal('Imp'), mortal('Bystander')]);
  await game.act(go({message: 'gO'}), go({message: 'Other'}));
  assert.deepEqual([await life(game, 'Boss'), await life(game, 'Imp'), await life(game, 'Bystander')], [8, 8, 10]);
  assert.equal(await game.read('Trap', 'fired'), 1);
});

test('with_no_targets_it_acts_on_its_own_entity_with_the_actions_default', async () => {
  const game = await server.play([{name: 'Boss', components: [health, trigger({do: 'damage'})]}]);
  await game.act(go());
  assert.equal(await life(game, 'Boss'), 9);
});

test('entity_has_a_trigger_for_each_thing_that_it_reacts_to', async () => {
  const components = [health, trigger({do: 'Damage', with: 5}), trigger({message: 'Rest', do: 'Heal', with: 2})];
  const game = await server.play([{name: 'Boss', components}]);
  await game.act(go(), go({message: 'Rest'}), go({message: 'Rest'}));
  assert.equal(await life(game, 'Boss'), 9);
  assert.deepEqual([await game.read('Boss', 'Trigger#1.fired'), await game.read('Boss', 'Trigger#2.fired')], [1, 2]);
});

test('from_hears_only_that_entity_or_what_is_inside_it', async () => {
  const game = await server.play([trap({from: 'Board A'}), {name: 'Board A', children: [{name: 'Goal'}]}, {name: 'Board B'}]);
  await game.act(go(), go({from: 'Board B'}));
  assert.equal(await game.read('Trap', 'fired'), 0);
  await game.act(go({from: 'Board A'}), go({from: 'Goal'}));
  assert.equal(await game.read('Trap', 'fired'), 2);
});

test('name_means_every_match_inside_it_before_any_outside', async () => {
  const game = await server.play([
    {name: 'Room', children: [{...trap({do: 'Damage', targets: 'Imp, Boss'}), children: [{...mortal('Imp'), id: 11}, {...mortal('Imp'), id: 12}]}, {...mortal('Imp'), id: 13}, {...mortal('Boss'), id: 14}]},
    {...mortal('Boss'), id: 15},
  ]);
  await game.act(go());
  assert.deepEqual(await Promise.all([11, 12, 13, 14, 15].map((id) => life(game, id))), [9, 9, 10, 9, 10]);
});

test('every_component_with_the_action_does_it_unless_one_is_named', async () => {
  const stopped = async (action) => {
    const components = [{type: 'Timer'}, {type: 'Patrol', points: [[0, 0], [5, 0]]}, trigger({do: action})];
    const game = await server.play([{name: 'Guard', components}]);
    await game.act(go());
    return [await game.read('Guard', 'Timer.running'), await game.read('Guard', 'Patrol.running')];
  };
  assert.deepEqual(await stopped('Stop'), [false, false]);
  assert.deepEqual(await stopped('Timer.Stop'), [false, true]);
});

test('message_number_takes_the_place_of_with_only_where_there_is_one', async () => {
  const game = await server.play([trap({do: 'Damage', targets: 'Boss', with: '2', useMessageNumber: true}), mortal('Boss')]);
  await game.act(go({data: 5}));
  assert.equal(await life(game, 'Boss'), 5);
  await game.act(go({data: 'words'}));
  assert.equal(await life(game, 'Boss'), 3);
});

test('message_number_is_ignored_unless_asked_for', async () => {
  const game = await server.play([trap({do: 'Damage', targets: 'Boss'}), mortal('Boss')]);
  await game.act(go({data: 5}));
  assert.equal(await life(game, 'Boss'), 9);
});

test('hears_what_a_component_sends', async () => {
  const game = await server.play([
    {name: 'Turns', components: [{type: 'TurnOrder', between: 0}, {type: 'Timer', message: 'Beat'}, trigger({message: 'Beat', do: 'End Turn'})]},
  ]);
  assert.equal((await game.step({until: [{message: 'EnemyTurn'}]})).frame, 61);
});

test('chain_stops_at_depth_8_with_a_warning', async () => {
  const lever = {type: 'Switch', onMessage: 'Go', offMessage: 'Go'};
  const game = await server.play([{name: 'Loop', components: [lever, trigger({do: 'Toggle'})]}]);
  await game.step({frames: 3, acts: [go()]});
  assert.equal(await game.read('Loop', 'fired'), 8);
  assert.equal((await warnings(game)).length, 1);
});

test('frame_stops_at_a_million_deliveries_with_a_warning', async () => {
  const sender = {components: [{type: 'Button', action: 'Send', message: 'Go'}, trigger({do: 'Press'})]};
  const game = await server.play([trap({}), ...Array(3).fill(sender), ...Array(996).fill({components: [trigger()]})]);
  await game.act(go());
  assert.equal(await game.read('Trap', 'fired'), 1000);
  assert.match((await warnings(game)).join(), /1,000,000/);
  await game.stop();
});

test('missing_action_target_or_unfit_value_is_a_warning', async () => {
  const warningOf = async (values) => {
    const game = await server.play([trap(values), mortal('Boss')]);
    await game.act(go());
    assert.equal(await life(game, 'Boss'), 10);
    assert.equal(await game.read('Trap', 'fired'), 1);
    return (await warnings(game)).join();
  };
  assert.match(await warningOf({do: 'Damge', targets: 'Boss'}), /Trap.*Damge.*Damage/);
  assert.match(await warningOf({do: 'Damage', targets: 'Bos'}), /Trap.*Bos/);
  assert.match(await warningOf({do: 'Damage', targets: 'Boss', with: 'lots'}), /number.*lots/);
  assert.match(await warningOf({do: 'LoadScene', with: 'Nowhere'}), /Trap.*Nowhere/);
  assert.match(await warningOf({do: 'SetFlag'}), /flag/);
});

test('sets_and_clears_flags_once_however_many_triggers_there_are', async () => {
  const components = [trigger({do: 'Set Flag', with: 'MetGuide'}), trigger({message: 'Forget', do: 'ClearFlag', with: 'MetGuide'})];
  const game = await server.play([{name: 'Guide', components}]);
  await game.act(go());
  assert.equal(await game.read('flags.MetGuide'), true);
  assert.equal((await game.events({type: 'action'})).length, 1);
  await game.act(go({message: 'Forget'}));
  assert.equal(await game.read('flags.MetGuide'), false);
});

test('load_scene_fades_out_and_in_and_keeps_the_flags', async () => {
  const ending = server.makeScene([{name: 'Credits'}]);
  const game = await server.play([trap({do: 'LoadScene', with: ending})], {flags: ['Won']});
  await game.step({frames: 12, acts: [go()]});
  assert.equal(await game.read('fade'), 0.5);
  assert.equal((await game.step({until: [{field: 'scene', value: ending}]})).frame, 24);
  assert.equal(await game.read('fade'), 1);
  assert.equal((await game.step({until: [{field: 'idle', value: true}]})).frame, 48);
  assert.deepEqual([await game.read('fade'), await game.read('flags.Won'), await game.read('Credits', 'exists')], [0, true, true]);
});

test('every_entity_can_be_hidden_shown_and_destroyed', async () => {
  const on = (action) => trigger({message: action, do: action, targets: 'Crate'});
  const game = await server.play([{components: ['Hide', 'Show', 'Destroy'].map(on)}, {name: 'Crate'}]);
  await game.act(go({message: 'Hide'}));
  assert.equal(await game.read('Crate', 'visible'), false);
  await game.act(go({message: 'Show'}));
  assert.equal(await game.read('Crate', 'visible'), true);
  await game.act(go({message: 'Destroy'}));
  assert.equal(await game.read('Crate', 'exists'), false);
});

test('inactive_trigger_hears_nothing_and_an_edited_one_its_new_message', async () => {
  const game = await server.play([{...trap({}), active: false}]);
  await game.act(go());
  await game.call('entity_update', {entity: 'Trap', active: true});
  await game.act(go());
  await game.call('component_set', {entity: 'Trap', component: 'Trigger', values: {message: 'New'}});
  await game.act(go(), go({message: 'New'}));
  assert.equal(await game.read('Trap', 'fired'), 2);
});

test('message_scope_tells_two_senders_apart', async () => {
  const heard = async (scope) => {
    const board = (name, own) => ({
      name,
      components: [{type: 'MessageScope', ...own}, trigger()],
      children: [{name: 'Goal', components: [trigger()]}],
    });
    const game = await server.play([board('A', scope), board('B')]);
    await game.act(go({from: 'A/Goal'}));
    return Promise.all(['A', 'A/Goal', 'B', 'B/Goal'].map((entity) => game.read(entity, 'fired')));
  };
  assert.deepEqual(await heard({}), [1, 1, 0, 0]);
  assert.deepEqual(await heard({to: 'Entity'}), [1, 0, 0, 0]);
  assert.deepEqual(await heard({target: 'B'}), [0, 0, 1, 1]);
  assert.deepEqual(await heard({to: 'Everyone'}), [1, 1, 1, 1]);
});

test('nearest_scope_above_the_sender_decides', async () => {
  const inner = {name: 'Herald', components: [{type: 'MessageScope', to: 'Everyone'}]};
  const game = await server.play([{components: [{type: 'MessageScope'}], children: [inner]}, trap({})]);
  await game.act(go({from: 'Herald'}));
  assert.equal(await game.read('Trap', 'fired'), 1);
});
