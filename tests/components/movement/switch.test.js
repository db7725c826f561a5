import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';
import {click, on, playOne, sent, set} from '../core/fixtures.js';

const server = shareServer();
const lever = {type: 'Switch', onMessage: 'On', offMessage: 'Off'};

test('switch_says_only_what_changes', async () => {
  const game = await playOne(server, lever);
  await game.step({acts: [on('Off'), on('On', null, {at: 1}), on('On', null, {at: 2}), on('Toggle', null, {at: 3}), {...click('It'), at: 4}]});
  await set(game, 'Switch', {isOn: false});
  assert.deepEqual(await sent(game), [[2, 'On'], [4, 'Off'], [5, 'On'], [5, 'Off']]);
});

test('switch_turns_itself_off_after_its_time_and_a_button_springs_back', async () => {
  for (const [values, frame] of [[{onTime: 1}, 60], [{mode: 'Button'}, 15]]) {
    const game = await playOne(server, {...lever, ...values});
    await game.step({frames: 90, acts: [click('It')]});
    assert.deepEqual(await sent(game), [[1, 'On'], [frame, 'Off']]);
  }
});

test('switch_comes_on_only_with_its_flag', async () => {
  const scene = [{name: 'It', components: [{...lever, needsFlag: 'Key'}]}];
  const without = await server.play(scene);
  assert.match((await without.act(click('It'), on('On'))).acts[0].reason, /Key/);
  assert.equal(await without.read('It', 'On'), false);
  const keyed = await server.play(scene, {flags: ['Key']});
  await keyed.act(click('It'));
  assert.equal(await keyed.read('It', 'On'), true);
});

test('switch_that_starts_with_off_in_goes_off_after_that_time', async () => {
  const game = await playOne(server, {...lever, isOn: true, offIn: 0.5});
  await game.step(15);
  assert.equal(await game.read('It', 'offIn'), 0.25);
  await game.step(60);
  assert.deepEqual([await sent(game), await game.read('It', 'offIn')], [[[30, 'Off']], 0]);
});
