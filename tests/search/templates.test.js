// The solver on the templates, with no hint but how they end.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {test} from 'node:test';

import {copyExamples, isBrief, root, shareServer, writeFiles} from '../support/harness.js';
import {sent, solve, solveSokoban} from './fixtures.js';

const folder = copyExamples();
writeFiles(folder, {'project.json': {fps: 15}}); // a move then takes a quarter of the time
const server = shareServer({folder});
const slow = {skip: isBrief};
const patient = {budgetSeconds: 400};
const sceneFile = (name) => JSON.parse(fs.readFileSync(`${root}/scenes/${name}.scene.json`, 'utf8'));

test('each_sokoban_level_takes_as_few_steps_as_a_plain_search_finds', async () => {
  for (const scene of ['Sokoban', ...(isBrief ? [] : [2, 3, 4, 5]).map((level) => `Sokoban/Level${level}`)]) {
    const {tiles} = sceneFile(scene).entities.find(({name}) => name === 'Level').components[0];
    const rows = tiles.map((row) => row.replaceAll('.', ' ').replaceAll('o', '.'));
    const reply = await solve(server, scene, {until: sent('Solved'), ...patient});
    assert.deepEqual([reply.moves, reply.isShortest], [solveSokoban(rows).fewest, true], scene);
  }
});

test('village_is_solved_from_its_first_frame_to_its_ending', slow, async () => {
  const reply = await solve(server, 'Village', {until: [{entity: 'Ending', field: 'Panel.open'}], ...patient});
  const walks = reply.acts.filter(({type}) => type === 'walk').map(({entity}) => entity.split('/').pop());
  assert.deepEqual([reply.result, reply.isShortest], ['reached', true]);
  assert.deepEqual(['Chest', 'Bun Crate', 'Biscuit'].filter((name) => !walks.includes(name)), []);
});

test('a_softlock_planted_in_village_is_found_with_the_move_that_causes_it', slow, async () => {
  // The chest is gone once Pell has gone home, whether or not the key was taken from it.
  await server.call('scene_create', {scene: 'Locked', template: 'Village'});
  const steps = [{action: 'CHECK_SAVE_FLAG', save_flag: 'PellWentHome', then: [{action: 'HIDE_ENTITY', entity: '%SELF%'}]}];
  await server.call('scene_edit', {scene: 'Locked/Grotto', ops: [{op: 'script_set', name: 'chest_stays_open', steps}]});
  await server.call('scene_edit', {scene: 'Locked', ops: ['Wren', 'Signpost'].map((entity) => ({op: 'entity_delete', entity}))}); // for speed
  const reply = await solve(server, 'Locked', {ask: 'deadEnds', until: sent('Victory'), ...patient});
  assert.deepEqual([reply.result, reply.complete, reply.acts.map((act) => act.entity ?? act.action)], ['found', true, ['/Pell', 'Interact']]);
});

test('rogue_and_artillery_are_won', slow, async () => {
  for (const scene of ['Rogue', 'Artillery']) {
    const reply = await solve(server, scene, {until: sent('EnemyDefeated', 'PlayerDefeated'), maxPositions: 20_000, ...patient});
    assert.equal(reply.result, 'reached', scene);
  }
});
