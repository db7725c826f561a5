// What all templates' endings have in common.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {copyExamples, shareServer} from '../support/harness.js';

const server = shareServer({folder: copyExamples()});

test('interact_presses_play_again_on_every_ending', async () => {
  const tried = [];
  for (const scene of (await server.call('project_info')).templates) {
    const {entities} = await server.call('entity_find', {scene, component: 'Button', fields: ['Button.action']});
    for (const {path} of entities.filter(({path, values}) => values[0] === 'RestartScene' && /^\/(Victory|Defeat|\w+ Wins)\//.test(path))) {
      const game = await server.play(scene);
      await game.step({seconds: 1, acts: [{type: 'do', entity: path.split('/')[1], action: 'Open'}]});
      await game.step({seconds: 1, acts: [{type: 'press', action: 'Interact'}]});
      assert.equal((await game.events({type: 'scene', from: 60})).length, 1, `${scene} ${path}`);
      tried.push(scene);
    }
  }
  assert.deepEqual(['Artillery', 'Duel', 'Rogue', 'Skirmish', 'Versus'].filter((scene) => !tried.includes(scene)), []);
});
