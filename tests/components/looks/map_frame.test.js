import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';

const server = shareServer();

test('stretch_draws_a_unit_that_many_times_as_high_as_wide', async () => {
  for (const [stretch, box] of [[1, [10, 10, 20, 20]], [2, [10, 20, 20, 40]]]) {
    const scene = server.makeScene([
      {components: [{type: 'MapFrame', size: [16, 8], stretch}]},
      {name: 'Square', position: [2, 2], components: [{type: 'Sprite', size: [2, 2]}]},
    ]);
    const {entities} = await server.call('screenshot', {scene, width: 160, height: 80 * stretch});
    assert.deepEqual(entities.find(({name}) => name === 'Square').box, box);
  }
});
