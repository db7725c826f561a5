// The template Village, played from start to end as a person would.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../support/harness.js';
import {choose, press} from '../components/steps/fixtures.js';

const server = shareServer();

for (const fps of [60, 11, 5]) {
  test(`the_cat_can_be_rescued_at_${fps}_fps`, async () => {
    const town = `Town${fps}`;
    await server.call('scene_create', {scene: town, template: 'Village'});
    const game = await server.play(town, {fps});

    async function does(...acts) {
      for (const act of acts) {
        const reply = await game.step({acts: [act], until: [{field: 'idle'}], seconds: 30});
        assert.deepEqual([reply.acts, reply.stopped], [[{taken: true}], 'until'], JSON.stringify(act));
        await game.step(2); // for a watcher to notice
        await game.step({until: [{field: 'idle'}]});
      }
    }
    const go = (entity) => ({type: 'walk', entity});
    const talk = press('Interact');
    const shown = async () => (await game.read('dialog'))?.text;

    await does(go('Pell'), talk, choose(1), talk, talk);
    assert.deepEqual([await game.read('Pell', 'visible'), await game.read('Pell', 'position')], [false, [17, 4]]);
    await does(go('Cottage Door'));
    assert.match(await shown(), /Pell's door/);
    await does(talk, go('Garden Gate'));
    assert.match(await shown(), /locked/);

    await does(talk, go('North Edge'));
    assert.deepEqual([await game.read('scene'), await game.read('Player', 'position')], [`${town}/Grotto`, [6.5, 6.3]]);
    await does(go('Chest'), talk, talk, go('South Edge'));
    assert.deepEqual([await game.read('scene'), await game.read('Pell', 'visible')], [town, false]);

    await does(go('Bakery Door'), go('Odile'), talk);
    assert.match(await shown(), /fish bun/);
    await does(talk, go('Trapdoor'), go('Bun Crate'), talk, talk, go('Cellar Ladder'), go('Street Door'));
    await does(go('Garden Gate'), go('Biscuit'), talk);
    assert.equal((await game.events({name: 'Victory'})).length, 1);
    await does(talk, go('Garden Exit'));
    assert.deepEqual([await game.read('Player', 'position'), await game.events({type: 'warning'})], [[23, 6.6], []]);
  });
}
