// The door recipes of docs/doors.md, step for step, and the Door component.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';
import {
  PLAYER, actor, choose, control, hero, hold, ifWarp, is, load, point, press, run, say, setTick, shape,
  teleport, walk, warp, watch,
} from '../steps/fixtures.js';

const server = shareServer();
const thin = (name, position) => shape(name, position, {size: [0.1, 2]});
const fade = (way, duration) => ({action: `SCREEN_FADE_${way}`, color: '#000', duration});
const read = async (game, ...readings) => (await game.call('game_read', {readings})).values;
const at = {entity: 'Hero', field: 'position'};

async function until(game, condition, acts) {
  assert.equal((await game.step({until: [condition], acts, seconds: 10})).stopped, 'until');
}

/** A street whose watcher runs `enter` at a thin doorway, which no frame's move ends in. */
const street = (enter, scripts = {}) => ({
  onTick: 'watch',
  entities: [hero([0, 0], 9), thin('Doorway', [3.07, 0]), point('Far', [30, 0]), point('Cellar', [0, 20])],
  scripts: {watch: [watch('Doorway', 'enter')], enter, ...scripts},
});

const house = (leave, scripts = {}) =>
  server.makeScene({
    onLoad: 'arrive',
    entities: [hero([9, 9]), point('Mat', [1, 5]), point('Hall', [1, 3])],
    scripts: {
      arrive: [{action: 'SET_SAVE_FLAG', save_flag: 'Visited'}, ifWarp('by_roof', 'null_script'), ifWarp('from_street', 'leave')],
      leave,
      ...scripts,
    },
  });

const fadedStreet = () => {
  const inside = house([teleport(PLAYER, 'Mat'), setTick(PLAYER, 'step_in'), fade('IN', '1s'), control(true)], {
    step_in: [walk(PLAYER, 'Hall', '0.8s'), run('null_script')],
  });
  const enter = [warp('from_street'), control(false), setTick(PLAYER, 'walk_off'), fade('OUT', '1s'), load(inside)];
  return {inside, scene: street(enter, {walk_off: [walk(PLAYER, 'Far', '9s')]})};
};

for (const fps of [60, 11, 5]) {
  test(`someone_walks_to_a_door_and_is_hidden_at_${fps}_fps`, async () => {
    const scripts = {go: [walk('%SELF%', 'Doorway', '1s'), {action: 'HIDE_ENTITY', entity: '%SELF%'}]};
    const game = await server.play({entities: [actor('Ann', [0, 0], {onLoad: 'go'}), thin('Doorway', [0, -4])], scripts}, {fps});
    const ann = () => read(game, ...['position', 'facing', 'visible', 'exists'].map((field) => ({entity: 'Ann', field})));
    await game.step(fps - 1);
    assert.equal((await ann())[2], true);
    await game.step(1);
    assert.deepEqual(await ann(), [[0, -4], 'north', false, true]);
  });

  test(`doorway_within_a_map_teleports_and_goes_on_watching_at_${fps}_fps`, async () => {
    const game = await server.play(street([warp('stairs'), teleport(PLAYER, 'Cellar')]), {fps});
    for (let trip = 0; trip < 2; trip++) {
      await until(game, {entity: 'Hero', field: 'position.y', value: 20}, [hold('Right')]);
      await game.call('entity_update', {entity: 'Hero', position: [0, 0]});
    }
    assert.equal(await game.read('warpState'), 'stairs');
  });

  test(`doorway_to_a_map_arrives_by_warp_state_and_turns_at_${fps}_fps`, async () => {
    const inside = house([teleport(PLAYER, 'Mat'), {action: 'SET_ENTITY_DIRECTION', entity: PLAYER, direction: 'north'}, control(true)]);
    const game = await server.play(street([warp('from_street'), load(inside)]), {fps});
    await until(game, is('scene', inside), [hold('Right')]);
    assert.deepEqual(await read(game, at, {entity: 'Hero', field: 'facing'}, {field: 'flags.Visited'}), [[1, 5], 'north', true]);
  });

  test(`leaving_a_doorway_walks_then_gives_control_back_at_${fps}_fps`, async () => {
    const inside = house([teleport(PLAYER, 'Mat'), walk(PLAYER, 'Hall', 400), control(true)]);
    const game = await server.play(street([warp('from_street'), control(false), load(inside)]), {fps});
    await until(game, is('scene', inside), [hold('Right')]);
    const arrived = await game.read('frame');
    await until(game, is('playerControl', true), [{type: 'release', action: 'Right'}]);
    assert.deepEqual(await read(game, at, {field: 'frame'}), [[1, 3], arrived + Math.ceil(0.4 * fps)]);
  });

  test(`faded_doorway_walks_while_it_fades_and_never_flashes_at_${fps}_fps`, async () => {
    const {inside, scene} = fadedStreet();
    const game = await server.play(scene, {fps});
    await until(game, is('playerControl', false), [hold('Right')]);
    const [[from], first] = await read(game, at, {field: 'fade'});
    assert.equal(first, 1 / fps);
    await game.step({frames: fps - 1, acts: [{type: 'release', action: 'Right'}]});
    const [[x, y], level] = await read(game, at, {field: 'fade'});
    assert.ok(Math.abs(x - (from + ((30 - from) * (fps - 1)) / (9 * fps))) < 1e-9 && y === 0, `at ${x}`);
    assert.equal(level, 1);

    const now = () => read(game, {field: 'scene'}, {field: 'fade'}, {field: 'playerControl'}, {field: 'idle'}, at);
    await game.step(1);
    assert.deepEqual(await now(), [inside, 1, false, false, [1, 5]]);
    await game.step(fps);
    assert.deepEqual(await now(), [inside, 0, true, true, [1, 3]]);
    assert.equal(await game.read('Hero', 'ScriptSlots.onTick'), null);
    assert.deepEqual(await game.events({type: 'warning'}), []);
  });

  test(`a_flag_picks_the_watcher_that_knows_the_unlocked_door_at_${fps}_fps`, async () => {
    const scene = street([teleport(PLAYER, 'Cellar')], {
      pick: [{action: 'CHECK_SAVE_FLAG', save_flag: 'HasKey', success_script: 'watch'}],
      unlock: [say('Yours. [set HasKey]')],
    });
    const game = await server.play({...scene, onTick: 'pick'}, {fps});
    await game.step({seconds: 1, acts: [press('Right', {frames: fps})]});
    assert.equal(await game.read('Hero', 'position.y'), 0);
    await game.call('scene_edit', {ops: [{op: 'scene_set', onLoad: 'unlock'}]});
    await game.step(3);
    await game.act(press('Interact'));
    await until(game, {entity: 'Hero', field: 'position.y', value: 20}, [hold('Left')]);
  });

  test(`thin_door_component_is_never_skipped_at_${fps}_fps`, async () => {
    const inside = server.makeScene([hero([9, 9]), {name: 'Mat', position: [1, 5]}]);
    for (const area of [{type: 'Geometry', size: [0.1, 2]}, {type: 'Collider', size: [0.1, 2], isTrigger: true}]) {
      const door = {position: [3.07, 0], components: [area, {type: 'Door', scene: inside, target: 'Mat', warpState: 'in'}]};
      const game = await server.play([hero([0, 0], 9), door], {fps});
      await until(game, is('scene', inside), [hold('Right')]);
      assert.deepEqual(await read(game, at, {field: 'warpState'}, {field: 'fade'}), [[1, 5], 'in', 1]);
    }
  });
}

test('a_teleport_across_a_doorway_does_not_enter_it', async () => {
  const game = await server.play({...street([warp('entered')], {jump: [teleport(PLAYER, 'Far')]}), onLoad: 'jump'});
  await game.step(3);
  assert.deepEqual(await read(game, at, {field: 'warpState'}), [[30, 0], '']);
});

async function assertEveryRewindAgrees(scene, acts, frames) {
  const game = await server.play(scene, {fps: 11});
  const hashes = [await game.read('hash')];
  const actsFrom = (frame) => acts.filter(({at: when}) => when >= frame).map((act) => ({...act, at: act.at - frame}));
  for (let frame = 0; frame < frames; frame++) {
    const {values} = await game.step({frames: 1, acts: actsFrom(frame).filter((act) => !act.at), watch: [{field: 'hash'}]});
    hashes.push(values[0]);
  }
  for (let frame = frames - 1; frame >= 0; frame--) {
    await game.call('game_rewind', {frame});
    assert.equal(await game.read('hash'), hashes[frame], `at ${frame}`);
    await game.step({frames: frames - frame, acts: actsFrom(frame)});
    assert.equal(await game.read('hash'), hashes[frames], `from ${frame}`);
  }
  return game;
}

test('rewind_into_a_walk_a_fade_or_across_a_map_load_reaches_the_same_hash', async () => {
  const {inside, scene} = fadedStreet();
  const game = await assertEveryRewindAgrees(scene, [press('Right', {frames: 5, at: 0})], 30);
  assert.deepEqual(await read(game, {field: 'scene'}, at), [inside, [1, 3]]);
});

test('rewind_into_a_dialogue_reaches_the_same_hash', async () => {
  const roll = {action: 'MUTATE_VARIABLE', variable: 'luck', operation: 'RNG', value: 1000};
  const scripts = {talk: [say('Hello'), say('Dice?', {choices: [{text: 'No'}, {text: 'Yes', then: [roll, say('Done')]}]})]};
  const game = await assertEveryRewindAgrees({onLoad: 'talk', scripts}, [press('Interact', {at: 2}), {...choose('Yes'), at: 5}], 8);
  assert.equal((await game.read('dialog')).text, 'Done');
});

const door = (name, position, values) => ({name, position, components: [{type: 'Geometry'}, {type: 'Door', ...values}]});

test('door_within_a_scene_fades_holds_the_player_and_does_not_bounce', async () => {
  const game = await server.play([hero(), door('Top', [2, 0], {target: 'Foot', fade: 0.5}), door('Foot', [0, 9], {target: 'Top', fade: 0})], {fps: 10});
  await game.step({frames: 8, acts: [press('Right', {frames: 8})]});
  const [[x], level, idle] = await read(game, at, {field: 'fade'}, {field: 'idle'});
  assert.deepEqual([x.toFixed(3), level, idle], ['1.600', 1, false]);
  await game.step(1);
  assert.deepEqual(await read(game, at, {field: 'fade'}), [[0, 9], 0.8]);
  await game.step(20);
  assert.deepEqual(await read(game, at, {field: 'fade'}, {field: 'idle'}), [[0, 9], 0, true]);
  await game.step({frames: 8, acts: [press('Down', {frames: 3}), press('Up', {at: 6, frames: 2})]});
  assert.deepEqual(await game.read('Hero', 'position'), [2, 0]);
});

test('door_lets_through_only_when_unlocked_and_flagged', async () => {
  const gate = door('Gate', [1, 0], {target: 'Yard', fade: 0, locked: true, needsFlag: 'Key', lockedMessage: 'Rattle'});
  gate.components.push({type: 'Trigger'});
  const game = await server.play([hero(), gate, point('Yard', [0, 9])], {fps: 10});
  const state = () => read(game, {entity: 'Hero', field: 'position.y'}, {entity: 'Gate', field: 'Door.Open'});
  await game.step({frames: 9, acts: [press('Right', {frames: 2})]});
  await game.act({type: 'do', entity: 'Gate', action: 'Open'});
  assert.deepEqual(await state(), [0, false]);
  assert.equal((await game.events({name: 'Rattle'})).length, 1);
  await game.act({type: 'do', entity: 'Gate', action: 'SetFlag', with: 'Key'});
  assert.deepEqual(await state(), [9, true]);
  await game.act({type: 'do', entity: 'Gate', action: 'Lock'});
  assert.deepEqual(await state(), [9, false]);
});

test('arriving_on_a_door_of_another_scene_does_not_bounce', async () => {
  server.writeFiles({
    'East.scene.json': {entities: [hero(), door('To West', [1, 0], {scene: 'West', target: 'To East'})]},
    'West.scene.json': {entities: [hero(), door('To East', [5, 5], {scene: 'East', target: 'To West'})]},
  });
  const game = await server.play('East');
  await game.step({seconds: 3, acts: [press('Right', {frames: 10})]});
  assert.deepEqual(await read(game, {field: 'scene'}, at), ['West', [5, 5]]);
});

test('door_that_leads_nowhere_warns_once', async () => {
  for (const values of [{scene: 'Atlantis'}, {target: 'Atlantis'}]) {
    const game = await server.play([hero(), door('Gate', [0, 0], values)]);
    await game.step(30);
    const warnings = await game.events({type: 'warning'});
    assert.equal(warnings.length, 1);
    assert.match(JSON.stringify(warnings), /Atlantis/);
  }
});

test('another_entitys_slot_can_walk_the_player_during_a_fade', async () => {
  const enter = [control(false), setTick('Far', 'walk_off'), fade('OUT', '1s')];
  const scene = {entities: [hero(), point('Far', [8, 0])], onLoad: 'enter', scripts: {enter, walk_off: [walk(PLAYER, 'Far', '2s')]}};
  const game = await server.play(scene, {fps: 4});
  await until(game, is('fade', 1));
  assert.deepEqual(await read(game, at, {entity: 'Far', field: 'position'}), [[3, 0], [8, 0]]);
});
