// A collapse is plain data, the same in every build; and no input gets Chipmunk to abort or print.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {holdTrial} from '../../engine/cache_trials.js';
import {isBrief, otherBuilds, shareServer, startServer} from '../../support/harness.js';
import {camera, imageOf, lettersOf} from '../../support/pictures.js';
import {seeded} from '../../support/scene.js';
import {hold, map, thing} from '../movement/fixtures.js';
import {assertWithin, ball, box, ground, push, tower, warnings} from './fixtures.js';

/** DIORAMA_WILD multiplies the number of games of random writes. */
const wildness = Number(process.env.DIORAMA_WILD ?? 1);

const arrow = [[-1, -0.5], [0, 0], [1, -0.5], [0, 1]];
const entities = [
  {...map(['#.................../#', '#........----....../##', '######################'], {legend: ['/ slope=up', '- oneway']}), position: [-11, -2]},
  ...tower(5),
  box('Arrow', [4, -5], {hitDamage: 1}, {Collider: {shape: 'Polygon', points: arrow}, Health: {max: 20, invincibleTime: 0}}),
  ball('Wrecker', [-5, -6], {mass: 6}, {Joint: {kind: 'Rope', toAnchor: [-1, -6], breakForce: 330}}),
  ball('Bob', [6, -4], {bounciness: 0.5}, {Joint: {kind: 'Spring', toAnchor: [5, -6]}}),
  box('Paddle', [3, -1], {}, {Collider: {size: [1.5, 0.2]}, Joint: {motorSpeed: 200, motorTorque: 30}}),
  thing('Hero', [-8, -0.5], {Collider: {}, Body: {}, Player: {}}),
  thing('Lift', [7, -1], {Collider: {size: [2, 0.3]}, Patrol: {points: [[-2, -1]]}}),
  thing('Zone', [2, -1], {Collider: {shape: 'Circle', size: [3, 3], isTrigger: true, enterMessage: 'In', exitMessage: 'Out'}}),
  thing('Rain', [-3, -7], {Spawner: {prefab: 'Rock', interval: 0.4}}),
];
const heap = [1, 2, 3, 4, 5, 6].map((number) => box(`B${number}`, [0, -1], {}, {Joint: {kind: 'Rod'}}));
const files = {
  'Wild.scene.json': {format: 1, entities: [ground(), map(['.#', '##']), ...heap, ...entities.slice(-3, -1), thing('Wild', [0, 0], {Script: {file: 'Wild'}})]},
  'Collapse.scene.json': {format: 1, entities},
  'Prefabs/Rock.prefab.json': {format: 1, entity: ball('Rock', [0, 0], {velocity: [4, 40]}, {Lifetime: {seconds: 1.3}})},
  'Scripts/Wild.lua': `local extremes = {0, 1e-300, 1e-4, 0.3, 1, -1, 7, 1e6, -1e15, 1e308}
    local function any() return extremes[math.random(#extremes)] end
    local function pair() return {any(), any()} end
    local function small() return {math.random(-2, 2) / 2, math.random(-2, 2) / 2} end
    local writes = {
      function(e) e.position = pair() end, function(e) e.rotation = any() end, function(e) e.scale = pair() end,
      function(e) e.position, e.scale, e.rotation = small(), {1, 1}, 45 * math.random(8) end,
      function(e) e.position, e.RigidBody.velocity, e.Collider.offset = small(), small(), {0, 0} end,
      function(e) e.Collider.size = pair() end, function(e) e.Collider.offset = pair() end,
      function(e) e.Collider.points = {small(), small(), small(), small()} end,
      function(e) e.Collider.shape = ({"Box", "Circle", "Polygon"})[math.random(3)] end,
      function(e) e.RigidBody.mode = ({"Dynamic", "Dynamic", "Kinematic", "Static"})[math.random(4)] end,
      function(e) e.RigidBody.mass = any() end, function(e) e.RigidBody.velocity = pair() end,
      function(e) e.RigidBody.spin = any() end, function(e) e.RigidBody:Push(pair()) end,
      function(e) e.RigidBody.fixedRotation = math.random(2) == 1 end,
      function(e) e.Joint.kind = ({"Hinge", "Rod", "Rope", "Spring", "Weld"})[math.random(5)] end,
      function(e) e.Joint.to = "B" .. math.random(6) end, function(e) e.Joint.to = "" end,
      function(e) e.Joint.anchor = math.random(2) == 1 and pair() or small() end, function(e) e.Joint.toAnchor = pair() end,
      function(e) e.Joint.length, e.Joint.motorSpeed, e.Joint.maxAngle = any(), any(), any() end,
      function(e) e.parent = math.random(3) == 1 and Game.Find("B" .. math.random(6)) or nil end,
    }
    return {update = function() pcall(writes[math.random(#writes)], Game.Find("B" .. math.random(6))) end}`,
};
const server = shareServer({files});

const step = (frames, ...acts) => ({tool: 'game_step', args: {frames, acts}});
const moves = [
  step(45, hold('Right')),
  {tool: 'entity_create', args: box('Late', [0.3, -8], {spin: 100})},
  {upset: 'fork'},
  step(30, push('Box1', [9, -3])),
  {tool: 'screenshot', args: {width: 64, overlay: ['vectors']}, isRead: true},
  {upset: 'restart'},
  {tool: 'entity_delete', args: {entity: 'Box0'}},
  step(60),
  {upset: 'rewind', frame: 50},
  {upset: 'detour', frame: 100},
  step(90),
];

test('a_collapse_rewinds_forks_and_restarts_to_the_same_hash', () => holdTrial({files, start: {scene: 'Collapse'}}, moves.values()));

test('a_collapse_ends_on_the_same_bits_in_every_build', async (context) => {
  const ends = [];
  for (const client of [server, ...(await Promise.all(otherBuilds.map((program) => startServer({files, program}, context))))]) {
    const game = await client.play('Collapse');
    for (const {tool, args, isRead} of moves) if (tool && !isRead) await game.call(tool, args);
    ends.push(await game.read('hash'));
    assert.equal(await game.read('Wrecker', 'Joint.isBroken'), true);
    assert.ok((await game.read('Box4', 'position.y')) > -3, 'the tower fell');
    assert.ok((await game.events({type: 'destroy', name: 'Rock'})).length > 2);
  }
  assert.equal(new Set(ends).size, 1);
});

test('wild_writes_play_the_same_with_and_without_caches', async () => {
  for (let seed = 1; seed <= wildness; seed++)
    await holdTrial({files, start: {scene: 'Wild', seed}}, [step(100), {upset: 'rewind', frame: 30}, step(100)].values());
});

test('no_write_of_a_script_reaches_an_abort_or_a_message_of_chipmunk', async () => {
  for (let seed = 1; seed <= (isBrief ? 4 : 40) * wildness; seed++) {
    const game = await server.play('Wild', {seed});
    await game.step(250);
    assert.equal(await game.read('Wild', 'Script.isStopped'), false);
    await game.stop();
  }
  assert.doesNotMatch(server.stderr, /Chipmunk/i);
});

test('bodies_on_one_spot_come_apart', async () => {
  const below = seeded(3);
  for (const make of [box, ball]) {
    const game = await server.play(['A', 'B'].map((name) => make(name, [1, 1], {gravityScale: 0, mass: 1 + below(3)})));
    await game.step(60);
    const [a, b] = [await game.read('A', 'position'), await game.read('B', 'position')];
    assertWithin(Math.hypot(a[0] - b[0], a[1] - b[1]), 1, 0.03);
  }
});

test('a_heap_of_too_many_pairs_is_held_back_with_a_warning', {skip: isBrief}, async () => {
  const game = await server.play([ground(), ...Array.from({length: 500}, () => ball('Heap', [0, -1])), ball('Last', [9, -3])]);
  await game.step(1);
  assert.match((await warnings(game)).join(), /^frame_budget: Too many RigidBodies touch or overlap \(501 are awake\)/);
  assertWithin(await game.read('Last', 'position'), [9, -3], 0.001);
});

test('the_overlay_shows_contacts_and_joints_and_a_color_shows_a_rope', async () => {
  const rope = {kind: 'Rope', toAnchor: [12, 1], color: '#0000FF'};
  const game = await server.play([camera, {...ground(), position: [0, 6]}, box('Crate', [4, 5.5]), ball('Bob', [12, 4], {}, {Joint: rope})]);
  await game.step(60);
  const shot = async (overlay) => lettersOf(imageOf(await server.result('screenshot', {run: game.run, width: 800, overlay})));
  const [plain, overlaid] = [await shot([]), await shot(['vectors'])];
  const [corners, hook, middle] = [[[172, 297], [227, 297]], [604, 50], [600, 125]];
  const at = (letters, [x, y]) => letters[y][x];
  assert.deepEqual([...corners, hook, middle].map((point) => at(plain, point)), ['k', 'k', 'k', 'b']);
  assert.deepEqual([...corners, hook].map((point) => at(overlaid, point)), ['w', 'w', '?']);
});
