// Rewinding, forking, replaying, comparing and explaining runs.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {Game, shareServer} from '../support/harness.js';

const server = shareServer();

const boss = {name: 'Boss', components: [{type: 'Health', max: 9, invincibleTime: 0}]};
const trap = (values) => ({name: 'Trap', components: [{type: 'Trigger', do: 'Damage', targets: 'Boss', with: '2', ...values}]});
const clock = (message, ...more) => ({name: 'Clock', components: [{type: 'Timer', message}, ...more]});
const turns = (values) => [
  {name: 'Turns', components: [{type: 'TurnOrder', teams: 'Blue, Enemy', ...values}]},
  {name: 'Hero', components: [{type: 'TurnTaker', team: 'Blue'}]},
  {name: 'Foe', components: [{type: 'TurnTaker', team: 'Enemy'}]},
];
const hit = (amount, more) => ({type: 'do', entity: 'Boss', action: 'Damage', with: amount, ...more});
const setHealth = (game, current, more) =>
  game.call('component_set', {entity: 'Boss', component: 'Health', values: {current}, ...more});
const seek = (game, frame) => game.call('game_rewind', {frame});
const fork = async (game, frame) => new Game(server, await game.call('game_rewind', {frame, fork: true}));
const explain = (game, entity = 'Boss', field = 'Health.current') => game.call('game_explain', {entity, field});
const outline = ({causes}) => causes.map((cause) => [cause.frame, cause.kind, cause.entity?.name, cause.message ?? cause.action]);

test('a seek goes back and forward, and a step from there drops the future', async () => {
  const game = await server.play([boss]);
  await game.step({frames: 20, acts: [hit(1, {at: 4}), hit(2, {at: 14})]});
  const seen = [];
  for (const frame of [4, 20, 5, 0, 14, 15, 10]) {
    await seek(game, frame);
    seen.push(await game.read('Boss', 'current'));
  }
  assert.deepEqual(seen, [9, 6, 8, 9, 8, 6, 8]);
  assert.equal((await game.events()).length, 1);
  await game.step(6);
  assert.equal(await game.read('Boss', 'current'), 8);
  assert.match((await game.fails('game_rewind', {frame: 17})).message, /0 to 16/);
  assert.equal((await game.events({to: 99})).length, 1);
});

test('a frame ends with its edits, which replay', async () => {
  const game = await server.play([boss]);
  await game.step(10);
  await setHealth(game, 4);
  await game.step({frames: 10, acts: [hit(1)]});
  const hash = await game.read('hash');
  for (const [frame, health] of [[9, 9], [10, 4], [0, 9], [20, 3]]) {
    await seek(game, frame);
    assert.equal(await game.read('Boss', 'current'), health);
  }
  assert.equal(await game.read('hash'), hash);
});

test('a failed or dry edit leaves the state and the future', async () => {
  const game = await server.play([boss, clock('Beat')]);
  await game.step(100);
  await seek(game, 50);
  const hash = await game.read('hash');
  await setHealth(game, 1, {dryRun: true});
  await game.fails('scene_edit', {ops: [{op: 'entity_delete', entity: 'Clock'}, {op: 'entity_delete', entity: 'Nobody'}]});
  assert.equal(await game.read('hash'), hash);
  assert.equal((await seek(game, 100)).frame, 100);
  await seek(game, 50);
  assert.equal((await setHealth(game, 1)).frame, 50);
  assert.equal((await game.fails('game_rewind', {frame: 51})).code, 'invalid_argument');
});

test('a fork has the same past and a future of its own', async () => {
  const game = await server.play([boss]);
  await game.step({frames: 30, acts: [hit(1)]});
  const other = await fork(game, 10);
  assert.deepEqual(await other.events(), await game.events());
  await other.step({frames: 20, acts: [hit(3, {at: 2})]});
  assert.deepEqual([await game.read('frame'), await game.read('Boss', 'current')], [30, 8]);
  const {changes, firstDifference} = await game.call('game_diff', {other: other.run});
  assert.equal(firstDifference, 13);
  assert.deepEqual(changes, [{entity: {id: 1, name: 'Boss'}, field: 'Health.current', from: 8, to: 5}]);
  assert.equal((await game.call('game_diff', {other: (await fork(game, 30)).run})).firstDifference, null);
});

test('a diff has what came, went, moved and was set between two frames', async () => {
  const game = await server.play([boss, {name: 'Bag', children: [{name: 'A'}, {name: 'B'}]}, trap({message: 'Go', do: 'SetFlag', targets: '', with: 'Met'})]);
  await game.act({type: 'send', message: 'Go'}, hit(9));
  await game.call('entity_update', {entity: 'B', index: 0, position: [1, 2]});
  await game.call('entity_create', {name: 'New'});
  const changes = async (frames) =>
    (await game.call('game_diff', frames)).changes.map(({entity, field, from, to}) => [entity?.name, field, from, to]);
  assert.deepEqual(await changes(), [
    [undefined, 'flags.Met', false, true],
    ['Bag', 'children', [3, 4], [4, 3]],
    ['B', 'position', [0, 0], [1, 2]],
    ['Trap', 'Trigger.fired', 0, 1],
    ['New', 'exists', false, true],
    ['Boss', 'exists', true, false],
  ]);
  assert.deepEqual(await changes({from: 1, to: 1}), []);
});

test('a replay makes the same acts on the mended scene', async () => {
  const game = await server.play([boss, trap({message: 'Go'})], {seed: 7});
  await game.step({frames: 20, acts: [{type: 'send', message: 'Go', at: 4}, hit(1, {at: 9})]});
  const replay = async () => new Game(server, await server.call('game_start', {replay: game.run}));
  const same = await replay();
  assert.deepEqual([same.started.frame, same.started.seed, (await same.step()).frame], [0, 7, 20]);
  assert.equal(await same.read('hash'), await game.read('hash'));

  await server.call('component_set', {scene: game.scene, entity: 'Trap', component: 'Trigger', values: {with: '5'}});
  const mended = await replay();
  const diff = await game.call('game_diff', {other: mended.run});
  assert.deepEqual([diff.firstDifference, diff.firstDifferentEvent], [0, 5]);
  await seek(mended, 20);
  assert.equal(await mended.read('Boss', 'current'), 3);
});

test('an explanation leads from a change back to the turn that ran out', async () => {
  const game = await server.play([...turns({turnTime: 1, between: 0}), boss, trap({message: 'EnemyTurn'})]);
  await game.step(100);
  const why = await explain(game);
  assert.deepEqual([why.from, why.to], [9, 7]);
  assert.deepEqual(outline(why), [
    [why.frame, 'action', 'Boss', 'Damage'],
    [why.frame, 'heard', 'Trap', 'EnemyTurn'],
    [why.frame, 'update', 'Turns', 'EnemyTurn'],
  ]);
  assert.equal(why.frame, (await game.events({name: 'Damage'}))[0].frame);
  assert.match(why.causes.at(-1).text, /ran out of time/);
});

test('an explanation crosses a deferred action and a gap between turns', async () => {
  const game = await server.play([...turns({between: 0.5}), boss, trap({message: 'EnemyTurn'})]);
  await game.step({frames: 5000, acts: [{type: 'do', entity: 'Turns', action: 'EndTurn', at: 9}]});
  const {causes, frame} = await explain(game);
  assert.ok(frame > 39);
  assert.deepEqual([causes.at(-1).frame, causes.at(-1).act], [10, {type: 'do', entity: '#1', action: 'EndTurn'}]);
});

test('an edit, a start and a removal are causes too', async () => {
  const game = await server.play([...turns(), boss]);
  await game.step(3);
  await setHealth(game, 2);
  await game.step(3);
  assert.deepEqual(outline(await explain(game)), [[3, 'edit', undefined, 'edit']]);
  const round = await explain(game, 'Turns', 'round');
  assert.deepEqual([round.frame, round.to, round.causes.at(-1).kind], [0, 1, 'start']);
  await game.act(hit(2));
  const gone = await explain(game, 'Boss', 'exists');
  assert.deepEqual([gone.frame, gone.from, gone.to], [7, true, false]);
  assert.deepEqual(gone.causes.map((cause) => cause.kind), ['engine', 'action', 'act']);
  assert.equal((await game.fails('game_explain', {entity: 'Bos', field: 'exists'})).code, 'not_found');
});

const scope = {type: 'MessageScope'};
for (const [reason, entities, words] of [
  ['other_sender', [clock('Beat'), {name: 'Bell'}, trap({message: 'Beat', from: 'Bell'})], /by Clock at frame 60.*only from "Bell"/],
  ['out_of_scope', [clock('Beat', scope), trap({message: 'Beat'})], /by Clock at frame 60.*out of scope/],
  ['similar_name', [clock('Beat'), trap({message: 'Beats'})], /similar name "Beat"/],
  ['never_sent', [...turns(), trap({message: 'EnemyDefeated'})], /never sent.*Turns' TurnOrder \(its defeatMessage\)/],
  ['never_sent', [trap({message: 'Alarm'})], /Nothing in the scene is set to send it/],
  ['not_listening', [clock('Beat'), {...trap({message: 'Beat'}), active: false}], /inactive/],
]) {
  test(`whyNot tells what came closest: ${words.source}`, async () => {
    const game = await server.play([boss, ...entities]);
    await game.step(130);
    for (const why of [await explain(game), await explain(game, 'Trap', 'fired')]) {
      assert.deepEqual([why.frame, why.nearMisses.map((miss) => miss.reason)], [null, [reason]]);
      assert.match(why.whyNot, words);
    }
  });
}

test('a held input leads back to the act that put it down', async () => {
  const game = await server.play([{name: 'Hero', components: [{type: 'Player'}]}]);
  await game.step({frames: 30, acts: [{type: 'press', action: 'Right', frames: 10, at: 4}]});
  assert.deepEqual(outline(await explain(game, 'Hero', 'position.x')), [[14, 'update', 'Hero', 'update'], [5, 'act', undefined, 'press']]);
});

test("a card's damage leads back through its effect to the drag", async () => {
  const bolt = {name: 'Bolt', components: [{type: 'Card'}, {type: 'CardEffect', target: 'Chosen', damage: 4}]};
  const game = await server.play([
    {...boss, components: [...boss.components, {type: 'Team', name: 'Enemy'}]},
    {name: 'Zone', components: [{type: 'PlayZone'}]},
    {name: 'Hand', components: [{type: 'Hand', startWith: 0}], children: [bolt]},
  ]);
  await game.step({acts: [{type: 'drag', entity: 'Bolt', to: 'Boss', after: 'idle'}]});
  assert.deepEqual(outline(await explain(game)).map((cause) => cause.slice(1)), [
    ['action', 'Boss', 'Damage'],
    ['update', 'Bolt', 'update'],
    ['act', 'Bolt', 'drag'],
  ]);
});

test('explain names who sent a message, also where an act made it do so', async () => {
  const game = await server.play([...turns({between: 0}), boss, trap({message: 'EnemyTurn'})]);
  await game.act({type: 'press', action: 'EndTurn'});
  assert.deepEqual(outline(await explain(game)), [
    [1, 'action', 'Boss', 'Damage'],
    [1, 'heard', 'Trap', 'EnemyTurn'],
    [1, 'update', 'Turns', 'EnemyTurn'],
    [1, 'act', undefined, 'press'],
  ]);
});
