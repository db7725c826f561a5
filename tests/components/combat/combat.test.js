// Attack, Shooter and DamageOnTouch, and how all that moves and fights takes turns.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {assertNear, doing, hold, map, messages, moves, perform, press, testAtEachRate, thing, walk} from '../movement/fixtures.js';
import {shareServer} from '../../support/harness.js';

const prefab = (name, components) => ({[`Prefabs/${name}.prefab.json`]: {format: 1, entity: thing(name, [0, 0], components)}});
const harm = {destroyOnHit: true, destroyOnWall: true, hitMessage: 'Hit'};
const server = shareServer({
  files: {
    ...prefab('Arrow', {Collider: {size: [0.2, 0.2]}, DamageOnTouch: harm, Team: {name: 'Nobody'}}),
    ...prefab('Shell', {Body: {}, DamageOnTouch: harm}),
  },
});
const fighter = (name, position, team, more = {}) => thing(name, position, {Team: {name: team}, Health: {max: 9}, ...more});
const healthOf = (game, ...names) => Promise.all(names.map((name) => game.read(name, 'Health.current')));
const framesOf = async (game, filter) => (await game.events(filter)).map(({frame}) => frame);

test('swing_hits_every_foe_in_range_and_no_friend', async () => {
  const game = await server.play([
    fighter('Hero', [0, 0], 'Blue', {Attack: {range: 2, damage: 3, sound: 'swish.wav'}}),
    fighter('Near', [2, 0], 'Red'),
    thing('Crate', [0, -1], {Health: {max: 9}}),
    fighter('Far', [2, 0.1], 'Red'),
    fighter('Friend', [1, 0], 'blue'),
    {...fighter('Ghost', [0, 1], 'Red'), visible: false},
  ]);
  await game.act(press('Fire'));
  assert.deepEqual(await healthOf(game, 'Hero', 'Near', 'Crate', 'Far', 'Friend', 'Ghost'), [9, 6, 6, 9, 9, 9]);
  assert.deepEqual(await framesOf(game, {type: 'sound'}), [1]);
});

test('press_in_the_cooldown_is_refused_but_the_action_is_not', async () => {
  const foe = fighter('Foe', [1, 0], 'Red', {Health: {max: 9, invincibleTime: 0}});
  const game = await server.play([fighter('Hero', [0, 0], 'Blue', {Attack: {action: 'Jump'}}), foe]);
  const {acts} = await game.step({acts: [0, 29, 30].map((at) => press('Jump', 1, {at}))});
  assert.deepEqual(acts.map(({taken}) => taken), [true, false, true]);
  assert.deepEqual(await moves(game), []);
  await game.act(doing('Hero', 'Attack'));
  assert.deepEqual(await healthOf(game, 'Foe'), [6]);
});

test('attack_with_a_target_swings_by_itself_in_range', async () => {
  const orc = fighter('Orc', [3, 0], 'Red', {Attack: {target: 'Hero', cooldown: 1}});
  const game = await server.play([fighter('Hero', [0, 0], 'Blue', {Player: {}}), orc]);
  await game.step({acts: [press('Right', 30), hold('Fire')], frames: 150});
  assert.deepEqual(await framesOf(game, {type: 'action', name: 'Damage'}), [23, 83, 143]);
});

test('shooter_fires_at_its_interval_in_its_turned_direction', async () => {
  const gun = thing('Gun', [1, 1], {Shooter: {prefab: 'Arrow', direction: [3, 0], speed: 6, interval: 2}}, {rotation: 90});
  const game = await server.play([gun]);
  await game.step(61);
  assertNear(await game.read('Arrow', 'position'), [1, 7]);
  await game.step(200);
  assert.deepEqual(await framesOf(game, {type: 'spawn'}), [1, 121, 241]);
});

test('stopped_shooter_fires_only_when_told', async () => {
  const game = await server.play([thing('Gun', [0, 0], {Shooter: {prefab: 'Arrow', running: false, sound: 'pop.wav'}})]);
  await game.step({acts: [{...doing('Gun', 'Fire'), at: 9}], frames: 100});
  assert.deepEqual([await framesOf(game, {type: 'spawn'}), await framesOf(game, {type: 'sound'})], [[10], [10]]);
});

test('shooter_aims_at_a_target_in_range', async () => {
  const gun = thing('Gun', [0, 0], {Shooter: {prefab: 'Arrow', target: 'Hero', range: 5, speed: 5}});
  const game = await server.play([gun, thing('Hero', [3, 6], {Player: {}})]);
  await game.step({acts: [press('Up', 30)], frames: 31});
  assert.deepEqual(await framesOf(game, {type: 'spawn'}), [30]);
  assertNear(await game.read('Arrow', 'velocity'), [3, 4]);
});

test('aim_can_follow_the_facing', async () => {
  const game = await server.play([thing('Hero', [0, 0], {Player: {}, Shooter: {prefab: 'Arrow', action: 'Fire', aim: 'Facing'}})]);
  await perform(game, press('Up'), press('Fire'));
  assertNear(await game.read('Arrow', 'velocity'), [0, -8]);
});

test('artillery_is_tilted_by_keys_and_mirrored', async () => {
  const shooter = {prefab: 'Arrow', action: 'Fire', aim: 'Artillery'};
  const game = await server.play([thing('Tank', [0, 0], {Shooter: shooter}, {facing: 'west'})]);
  await game.step({acts: [press('Up', 30), press('Fire', 1, {at: 30})]});
  assertNear(await game.read('Arrow', 'velocity'), [-Math.sqrt(48), -4]);
});

testAtEachRate('artillery_lobs_a_shell_over_a_wall', async (fps) => {
  const gun = thing('Gun', [0, 0], {Shooter: {prefab: 'Shell', target: 'Foe', aim: 'Artillery', speed: 16, interval: 9}});
  const game = await server.play([gun, thing('Wall', [4, 0], {Collider: {size: [1, 6]}}), fighter('Foe', [8, 1], 'Red')], {fps});
  await game.step({seconds: 3});
  assert.deepEqual(await healthOf(game, 'Foe'), [8]);
});

test('spread_strays_within_its_fan_by_the_seed', async () => {
  const angles = [];
  for (const seed of [1, 2, 1]) {
    const game = await server.play([thing('Gun', [0, 0], {Shooter: {prefab: 'Arrow', spread: 20}})], {seed});
    await game.step(1);
    const [x, y] = await game.read('Arrow', 'velocity');
    angles.push((Math.atan2(y, x) * 180) / Math.PI);
  }
  assert.ok(angles.every((angle) => Math.abs(angle) <= 10));
  assert.deepEqual([angles[0] === angles[1], angles[0] === angles[2]], [false, true]);
});

test('missing_prefab_is_one_warning', async () => {
  const game = await server.play([thing('Gun', [0, 0], {Shooter: {prefab: 'Arow', interval: 0}})]);
  await game.step(5);
  assert.deepEqual(await framesOf(game, {type: 'warning'}), [1]);
});

testAtEachRate('shot_passes_its_own_team_and_hits_only_the_first_foe', async (fps) => {
  const shooter = {prefab: 'Arrow', speed: 900, interval: 9};
  const game = await server.play(
    [
      fighter('Archer', [0, 0], 'Blue', {Shooter: shooter, Collider: {}}),
      fighter('Friend', [2, 0], 'Blue', {Collider: {}}),
      fighter('Second', [6, 0], 'Red'),
      fighter('First', [4, 0], 'Red'),
    ],
    {fps},
  );
  await game.step(3);
  assert.deepEqual(await healthOf(game, 'Archer', 'Friend', 'First', 'Second'), [9, 9, 8, 9]);
  assert.deepEqual(await framesOf(game, {type: 'destroy'}), [2]);
});

testAtEachRate('shot_breaks_on_a_wall_and_hurts_one_that_has_health', async (fps) => {
  const gun = (y) => thing('Gun', [0, y], {Shooter: {prefab: 'Arrow', speed: 900, interval: 9}});
  const game = await server.play([map(['...#']), gun(0.5), gun(5), fighter('Safe', [5, 0.5], 'Red'), fighter('Tower', [5, 5], 'Red', {Collider: {}})], {fps});
  await game.step(3);
  assert.deepEqual(await healthOf(game, 'Safe', 'Tower'), [9, 8]);
  assert.deepEqual(await framesOf(game, {type: 'destroy'}), [2, 2]);
  assert.deepEqual(await messages(game), ['Hit:Map', 'Hit:Tower']);
});

test('touch_hurts_again_as_invincibility_ends', async () => {
  const spikes = thing('Spikes', [0, 0], {Collider: {isTrigger: true, size: [9, 1]}, DamageOnTouch: {amount: 2}, Team: {name: 'Red'}});
  const game = await server.play([
    spikes,
    fighter('Hero', [0, 0], 'Blue'),
    fighter('Frail', [1, 0], 'Blue', {Health: {max: 9, invincibleTime: 0}}),
    fighter('Imp', [2, 0], 'Red'),
  ]);
  await game.step(61);
  assert.deepEqual(await healthOf(game, 'Hero', 'Frail', 'Imp'), [3, 7, 9]);
  assert.deepEqual(await framesOf(game, {type: 'action', entity: 'Hero'}), [1, 31, 61]);
});

test('solid_things_hurt_edge_to_edge', async () => {
  const cactus = thing('Cactus', [2, 0], {Collider: {}, DamageOnTouch: {}});
  const game = await server.play([cactus, fighter('Hero', [0, 0], 'Blue', {Player: {}, Collider: {}})]);
  await game.step({acts: [press('Right', 20), press('Left', 5, {at: 20})], frames: 90});
  assert.deepEqual(await healthOf(game, 'Hero'), [8]);
});

const turns = (values) => thing('Turns', [0, 0], {TurnOrder: {between: 0, ...values}});
const taker = (name, position, team, actions, more) => thing(name, position, {TurnTaker: {team, actions}, Health: {max: 9, invincibleTime: 0}, ...more});
const rogue = (more = {}) => taker('Hero', [0, 0], 'Player', 1, {GridMovement: {}, ...more});
const goblin = (name, position, more) => taker(name, position, 'Enemy', 1, {GridMovement: {}, ...more});
const read = (game, field, ...names) => Promise.all(names.map((name) => game.read(name, field)));

test('off_its_turn_a_taker_holds_still_while_bodies_and_shots_fly_on', async () => {
  const game = await server.play([
    turns({computerTurnTime: 1}),
    taker('Hero', [0, 0], 'Player', 0, {Player: {}, Shooter: {prefab: 'Arrow', action: 'Fire', direction: [-1, 0]}}),
    taker('Guard', [0, 9], 'Enemy', 0, {Patrol: {points: [[9, 0]]}}),
    taker('Wolf', [0, -5], 'Enemy', 0, {Chase: {}}),
    taker('Orc', [1, 0], 'Enemy', 0, {Attack: {target: 'Hero', cooldown: 5}}),
    taker('Gun', [30, 30], 'Enemy', 0, {Shooter: {prefab: 'Shell', interval: 5}}),
    taker('Rock', [20, 0], 'Enemy', 0, {Body: {}}),
  ]);
  await game.step({acts: [press('Fire', 1, {at: 59})], frames: 60});
  assertNear(await read(game, 'position', 'Guard', 'Wolf', 'Rock'), [[0, 9], [0, -5], [20, 10]]);
  assert.deepEqual([await healthOf(game, 'Hero'), await game.read('Shell', 'exists')], [[9], false]);

  const {acts} = await game.step({acts: [press('EndTurn'), hold('Left'), press('Fire', 1, {at: 5})], frames: 30});
  assert.match(acts[2].reason, /not Player's turn/);
  assertNear(await read(game, 'position', 'Hero', 'Arrow', 'Guard', 'Wolf'), [[0, 0], [-4, 0], [1, 9], [0, -3.5]]);
  assert.deepEqual([await healthOf(game, 'Hero'), await game.read('Shell', 'exists')], [[8], true]);
});

test('steps_swings_and_shots_use_actions_and_a_bump_does_not', async () => {
  const hero = taker('Hero', [0.5, 0.5], 'Player', 3, {GridMovement: {}, Attack: {}, Shooter: {prefab: 'Arrow', action: 'Jump'}});
  const game = await server.play([turns({computerTeams: ''}), map(['..#']), hero, taker('Foe', [9, 9], 'Enemy', 0)]);
  const left = [];
  for (const action of ['Right', 'Right', 'Fire', 'Jump']) {
    await perform(game, press(action));
    left.push(await game.read('Hero', 'actionsLeft'));
  }
  assert.deepEqual(left, [2, 2, 1, 0]);
  await game.step(1);
  assert.equal(await game.read('Turns', 'current'), 'Enemy');
});

testAtEachRate('with_one_action_each_step_is_a_turn', async (fps) => {
  const game = await server.play([turns(), rogue(), goblin('Rat', [6, 0], {Chase: {range: 9}}), goblin('Bat', [0, 5], {Patrol: {points: [[9, 0]]}})], {fps});
  await game.step({seconds: 1});
  await perform(game, press('Left'), press('Left'), press('Left'));
  await game.step({seconds: 1});
  assert.deepEqual(await read(game, 'position', 'Hero', 'Rat', 'Bat'), [[-3, 0], [3, 0], [3, 5]]);
  assert.equal(await game.read('Turns', 'round'), 4);
});

test('enemy_with_nowhere_to_go_passes', async () => {
  const cell = {...map(['###', '#.#', '###']), position: [2.5, -1.5]};
  const game = await server.play([
    turns({computerTurnTime: 0}),
    cell,
    rogue(),
    goblin('Caged', [4, 0], {Chase: {}}),
    goblin('Far', [40, 0], {Chase: {}, Attack: {target: 'Hero'}}),
    goblin('Beside', [-1, 1], {Chase: {}}),
    goblin('Idle', [0, 9]),
    taker('Turret', [0, -40], 'Enemy', 1, {Shooter: {prefab: 'Arrow', target: 'Hero'}}),
  ]);
  await game.step({acts: [press('Left')], frames: 3});
  assert.deepEqual([await game.read('Turns', 'round'), await game.read('Turns', 'current')], [2, 'Player']);
});

test('step_into_a_foe_is_a_swing_and_a_foe_in_reach_swings_rather_than_steps', async () => {
  const orc = goblin('Orc', [2, 0], {Chase: {}, Attack: {target: 'Hero', damage: 2}});
  const game = await server.play([turns(), rogue({Attack: {}}), orc]);
  await perform(game, press('Right'), press('Right'), press('Up'));
  assert.deepEqual(await healthOf(game, 'Hero', 'Orc'), [3, 8]);
  assert.deepEqual(await read(game, 'position', 'Hero', 'Orc'), [[1, -1], [2, 0]]);
});

test('walk_takes_a_turn_for_each_step', async () => {
  const game = await server.play([turns(), rogue(), goblin('Bat', [0, 5], {Patrol: {points: [[9, 0]]}})]);
  await perform(game, walk([4, 0]));
  assert.deepEqual(await read(game, 'position', 'Hero', 'Bat'), [[4, 0], [4, 5]]);
});

test('two_people_at_one_keyboard_each_move_their_own', async () => {
  const unit = (team, y) => taker(team, [0, y], team, 1, {GridMovement: {}});
  const game = await server.play([turns({teams: 'Blue, Red'}), unit('Blue', 0), unit('Red', 5)]);
  const outcomes = await perform(game, press('Right', 1, {team: 'Red'}), press('Right'), press('Left'));
  assert.deepEqual(outcomes.map(({taken}) => taken), [false, true, true]);
  assert.deepEqual(await read(game, 'position', 'Blue', 'Red'), [[1, 0], [-1, 5]]);
});

const arenas = {
  room: thing('Arena', [10, 0], {Room: {size: [10, 10]}}),
  collider: thing('Arena', [10, 0], {Collider: {size: [10, 10], isTrigger: true}}),
  tilemap: thing('Arena', [5, -5], {Tilemap: {tiles: ['.'], tileSize: 10}}),
};
for (const [kind, arena] of Object.entries(arenas)) {
  test(`taker_joins_and_leaves_the_turns_of_a_${kind}`, async () => {
    const game = await server.play([
      turns({within: 'Arena', teams: 'Enemy, Player', computerTeams: ''}),
      arena,
      taker('Boss', [12, 3], 'Enemy', 0),
      taker('Hero', [0, 0], 'Player', 0, {Player: {}}),
      taker('Stray', [0, 9], 'Player', 0, {Patrol: {points: [[90, 0]]}}),
    ]);
    await game.step({acts: [press('Right', 180)], frames: 180});
    const [x] = await game.read('Hero', 'position');
    assert.ok(x >= 5 - 1e-6 && x < 5.1, `it stopped at ${x}`);
    assertNear(await game.read('Stray', 'position'), [6, 9]);
    await game.step({acts: [press('EndTurn'), hold('Left')], frames: 60});
    assertNear(await game.read('Hero', 'position'), [x - 4, 0]);
    assert.equal(await game.read('Hero', 'isTurn'), true);
  });
}

test('cooldown_left_puts_off_a_shooters_first_shot', async () => {
  const game = await server.play([thing('Gun', [0, 0], {Shooter: {prefab: 'Arrow', cooldownLeft: 0.5}})]);
  await game.step(105);
  assert.deepEqual((await game.events({type: 'spawn'})).map(({frame}) => frame), [30, 90]);
  assert.equal(await game.read('Gun', 'cooldownLeft'), 0.75);
});
