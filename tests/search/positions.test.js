// What a position leaves out must make no difference, and what does make one must be in it.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../support/harness.js';
import {sent, solve} from './fixtures.js';

const server = shareServer({files: {'project.json': {fps: 10}}});

const thing = (name, position, ...components) => ({name, position, components});
const walls = (...tiles) => ({name: 'Walls', components: [{type: 'Tilemap', tiles}]});
const cell = [walls('####', '#..#', '####'), thing('Hero', [1.5, 1.5], {type: 'GridMovement', stepTime: 0.1})];
const exit = (position, more) => thing('Exit', position, {type: 'Collider', size: [0.5, 0.5], isTrigger: true, enterMessage: 'Won', ...more});
const clock = thing('Clock', [0, 0], {type: 'Timer', seconds: 0.3, message: 'Beat'});
const won = {until: sent('Won')};
let scripts = 0;

/** An entity that sends Won in the first frame in which a Lua expression is true. */
function judge(expression) {
  server.writeFiles({[`Scripts/Judge${++scripts}.lua`]: `return { update = function(self) if ${expression} then Game.Send("Won") end end }`});
  return thing('Judge', [0, 0], {type: 'Script', file: `Judge${scripts}`});
}

test('looks_and_unread_counts_are_no_part_of_a_position', async () => {
  const reply = await solve(server, [
    ...cell,
    exit([9, 9]),
    clock,
    thing('Beats', [0, 0], {type: 'Trigger', message: 'Beat', do: 'Show'}, {type: 'Sprite', columns: 7, framesPerSecond: 3}),
    thing('Steps', [2.5, 1.5], {type: 'Collider', isTrigger: true, enterMessage: 'Step'}, {type: 'Counter', message: 'Step'}),
  ], won);
  // Two cells and three phases of the Timer, which has no beat behind it at first.
  assert.deepEqual([reply.result, reply.positions], ['unreachable', 6]);
});

test('whatever_is_read_is_part_of_a_position', async () => {
  const turns = thing('Turns', [0, 0], {type: 'TurnOrder', teams: 'Player', between: 0});
  const sprite = thing('Lamp', [0, 0], {type: 'Sprite', columns: 9, framesPerSecond: 10});
  const tally = (more) => thing('Tally', [0, 0], {type: 'Counter', goal: 9, goalMessage: 'Won', ...more});
  const scenes = {
    frame: [judge('Game.Frame() > 25')],
    time: [judge('Game.Time() > 2.5')],
    beats: [clock, judge('Game.Find("Clock").Timer.beats == 5')],
    fired: [clock, thing('Ear', [0, 0], {type: 'Trigger', message: 'Beat'}), judge('Game.Find("Ear").Trigger.fired == 5')],
    round: [turns, judge('Game.Find("Turns").TurnOrder.round == 5')],
    looks: [sprite, judge('Game.Find("Lamp").Sprite.frame == 8')],
    facing: [judge('Game.Find("Hero").facing == "west"')],
    output: [clock, tally({track: 'Clock', output: 'Beats'})],
    data: [clock, thing('Body', [0, 0], {type: 'Health', max: 4, invincibleTime: 0, deathMessage: 'Won'},
      {type: 'Trigger', message: 'Beat', do: 'Heal', with: '3'}, {type: 'Trigger', message: 'Beat', do: 'Damage', useMessageNumber: true})],
  };
  for (const [name, entities] of Object.entries(scenes))
    assert.equal((await solve(server, [...cell, ...entities], won)).result, 'reached', name);
  for (const until of [{field: 'frame', value: 25}, {entity: 'Clock', field: 'Timer.beats', value: 5}])
    assert.equal((await solve(server, [...cell, clock], {until: [until]})).result, 'reached', until.field);
});

test('waiting_is_a_move', async () => {
  const gate = thing('Gate', [2.5, 1.5], {type: 'Collider'}, {type: 'Timer', seconds: 4, repeat: false, message: 'Open'},
    {type: 'Trigger', message: 'Open', do: 'Destroy'});
  const hero = thing('Hero', [1.5, 1.5], {type: 'GridMovement'});
  const reply = await solve(server, [walls('######', '#....#', '######'), hero, gate, exit([3.5, 1.5])], won);
  assert.deepEqual([reply.result, reply.acts.map((act) => act.at)], ['reached', [40, 42]]);
});

test('a_reading_that_holds_only_between_choices_is_not_the_goal', async () => {
  const scene = [walls('####', '#..#', '####'), thing('Hero', [1.5, 1.5], {type: 'GridMovement', stepTime: 0.2})];
  const until = [{entity: 'Hero', field: 'position.x', value: 2}];
  assert.equal((await solve(server, scene, {until})).result, 'unreachable');
  assert.equal((await solve(server, scene, {until, every: 2})).result, 'reached');
});

// Walks

const yard = walls('#########', '#.....#.#', '#.....#.#', '#.....#.#', '#########');
const player = thing('Hero', [1.5, 2.5], {type: 'Player'}, {type: 'Collider', size: [0.6, 0.6]});
const cat = thing('Cat', [2.5, 1.5], {type: 'Patrol', points: [[3, 0]], speed: 0.7}, {type: 'Collider', size: [0.3, 0.3]});

test('walks_lead_to_what_reacts_and_is_in_reach', async () => {
  const game = await server.play({
    onTick: 'watch',
    scripts: {watch: [{action: 'CHECK_IF_ENTITY_IS_IN_GEOMETRY', entity: '%PLAYER%', geometry: 'Doorway'}], talk: [{action: 'SHOW_DIALOG', text: 'Hello.'}]},
    entities: [
      yard,
      player,
      exit([7.5, 2.5]),
      thing('Coin', [3.5, 1.5], {type: 'Collider', isTrigger: true, enterMessage: 'Coin'}),
      thing('Fuel', [3.5, 1.5], {type: 'Collider', isTrigger: true, enterMessage: 'Fuel', only: 'Car'}),
      thing('Rock', [3.5, 2.5], {type: 'Collider'}),
      thing('Plate', [4.5, 3.5], {type: 'Switch', mode: 'Plate'}),
      thing('Doorway', [5.5, 1.5], {type: 'Geometry'}),
      thing('Marker', [5.5, 2.5], {type: 'Geometry'}),
      thing('Sage', [5.5, 3.5], {type: 'ScriptSlots', onInteract: 'talk'}),
    ],
  });
  const {moves, names} = await game.call('game_moves', {walks: true});
  assert.deepEqual(moves.map(({type, entity}) => `${type} ${names[entity]}`).sort(), ['walk Coin', 'walk Doorway', 'walk Plate', 'walk Sage']);
  for (const move of moves) assert.deepEqual((await game.act(move)).acts, [{taken: true}]);
  assert.ok((await game.call('game_moves')).moves.every(({type}) => type === 'press'));
});

test('a_geometry_that_watches_itself_is_walked_to_however_self_is_spelled', async () => {
  for (const geometry of ['%SELF%', '%self%']) {
    const game = await server.play({
      scripts: {watch: [{action: 'CHECK_IF_ENTITY_IS_IN_GEOMETRY', entity: '%PLAYER%', geometry}]},
      entities: [yard, player, thing('Rug', [4.5, 2.5], {type: 'Geometry'}, {type: 'ScriptSlots', onTick: 'watch'})],
    });
    const {moves, names} = await game.call('game_moves', {walks: true});
    assert.deepEqual(moves.filter(({type}) => type === 'walk').map(({entity}) => names[entity]), ['Rug'], geometry);
  }
});

test('a_wanderer_is_left_out_until_something_comes_of_its_round', async () => {
  const coin = thing('Coin', [3.5, 3.5], {type: 'Collider', isTrigger: true, enterMessage: 'Coin'});
  const shut = await solve(server, [yard, player, cat, coin, exit([7.5, 2.5])], {...won, ask: 'deadEnds'});
  assert.deepEqual([shut.result, shut.moves, shut.complete, shut.positions], ['found', 0, true, 2]);
  assert.match(shut.assumes.join(), /walks straight.*wander/);
  const reply = await solve(server, [yard, player, cat, coin, exit([5.5, 1.5], {only: 'Cat'})], won);
  assert.equal(reply.result, 'reached');
});

test('what_no_walk_reaches_is_tried_with_the_keys', async () => {
  const trap = thing('Trap', [3.5, 2.5], {type: 'Collider', isTrigger: true, enterMessage: 'Lost'});
  const round = await solve(server, [yard, player, trap, exit([5.5, 2.5])], {until: sent('Won', 'Lost')});
  assert.deepEqual([round.result, round.acts[0].type], ['reached', 'hold']);
  const until = [{entity: 'Hero', field: 'position.x', op: '>', value: 5}];
  assert.equal((await solve(server, [yard, player], {until})).result, 'reached');
});

// Real time

test('a_jump_clears_a_low_wall_and_not_a_high_one', async () => {
  const level = (height) => [
    walls(...[5, 4, 3, 2, 1].map((row) => `#...${row <= height ? '#' : '.'}..#`), '########'),
    thing('Hero', [1.5, 4.5], {type: 'Player', speed: 5, jump: 2.3}, {type: 'Body'}, {type: 'Collider', size: [0.8, 1]}),
    exit([6.5, 4.5]),
  ];
  const low = await solve(server, level(2), {...won, every: 2});
  assert.deepEqual([low.result, low.isShortest], ['reached', false]);
  assert.ok(low.acts.some(({type, action}) => type === 'hold' && action === 'Jump'));
  const high = await solve(server, level(3), {...won, every: 2});
  assert.deepEqual([high.result, high.complete], ['unreachable', true]);
  assert.match(high.assumes.join(), /every 2 frames/);
  assert.match((await solve(server, level(4), won)).assumes.join(), /every 6 frames/);
});
