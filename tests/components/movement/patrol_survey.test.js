// A Patrol with a clear way skips its tests against walls. Whatever ends that must be noticed.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {shareServer} from '../../support/harness.js';

const server = shareServer({
  files: {
    'Scripts/Shift.lua':
      'return {update = function(self) if Game.Frame() == 30 then self.entity.position.x = 7 end end}',
  },
});

const guard = {name: 'Guard', components: [{type: 'Patrol', points: [[4, 0]]}, {type: 'Collider'}]};
const wall = {name: 'Wall', position: [10, 0], components: [{type: 'Collider', size: [1, 40]}]};

async function startPatrol(onParent = []) {
  server.writeFiles({
    'Yard.scene.json': {format: 1, entities: [{name: 'Group', components: onParent, children: [guard]}, wall]},
  });
  const game = await server.play('Yard');
  await game.step(30);
  return game;
}

async function farthestRight(game) {
  let farthest = -Infinity;
  for (let frame = 0; frame < 70; frame++) {
    await game.step(1);
    farthest = Math.max(farthest, await game.read('Guard', 'worldPosition.x'));
  }
  return Math.round(farthest * 10) / 10;
}

test('patrol_turns_at_a_wall_after_an_edit_moves_its_parent', async () => {
  const game = await startPatrol();
  await game.call('entity_update', {entity: 'Group', position: [7, 0]});
  assert.equal(await farthestRight(game), 9);
});

test('patrol_turns_at_a_wall_after_a_script_moves_its_parent', async () => {
  assert.equal(await farthestRight(await startPatrol([{type: 'Script', file: 'Shift'}])), 9);
});

test('patrol_turns_at_a_wall_after_it_is_scaled', async () => {
  const game = await startPatrol();
  await game.call('entity_update', {entity: 'Guard', scale: [15, 1]});
  assert.equal(await farthestRight(game), 2);
});

test('patrol_waits_for_its_turn_once_its_parent_takes_turns', async () => {
  const game = await startPatrol();
  await game.call('entity_create', {name: 'Turns', components: [{type: 'TurnOrder'}, {type: 'TurnTaker'}]});
  await game.call('component_add', {entity: 'Group', component: 'TurnTaker', values: {team: 'Enemy'}});
  assert.equal(await farthestRight(game), 1);
});

test('reading_contacts_between_two_edits_changes_nothing', async () => {
  const hashes = [];
  for (const reads of [false, true]) {
    const game = await startPatrol();
    await game.call('entity_update', {entity: 'Group', position: [7, 0]});
    await game.call('entity_create', {name: 'Crate', position: [70, 70], components: [{type: 'Collider'}]});
    if (reads) assert.deepEqual(await game.read('Wall', 'Collider.touching'), []);
    await game.call('entity_delete', {entity: 'Crate'});
    await game.step(70);
    hashes.push(await game.read('hash'));
  }
  assert.equal(hashes[0], hashes[1]);
});
