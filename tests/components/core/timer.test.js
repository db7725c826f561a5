import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';
import {on, playOne, sent} from './fixtures.js';

const server = shareServer();

test('wait_lasts_the_ceiling_of_its_frames_and_rounding_adds_none', async () => {
  for (const [seconds, fps, frames] of [[0.1, 60, 6], [0.07, 100, 7], [1.1, 50, 55], [0.5, 11, 6], [0.001, 5, 1]]) {
    const game = await server.play([{components: [{type: 'Timer', seconds, message: 'Beat'}]}], {fps});
    await game.step(frames * 3);
    const beats = await game.events({name: 'Beat'});
    assert.deepEqual(beats.map((e) => [e.frame, e.data]), [1, 2, 3].map((beat) => [frames * beat, beat]));
  }
});

test('timer_stops_starts_and_restarts', async () => {
  const game = await playOne(server, {type: 'Timer', repeat: false, running: false, message: 'Beat'});
  await game.step({frames: 400, acts: [on('Start', null, {at: 10}), on('Stop', null, {at: 40}), on('Start', null, {at: 100}), on('Restart', null, {at: 200}), on('Restart', null, {at: 230})]});
  assert.deepEqual(await sent(game), [[130, 'Beat'], [290, 'Beat']]);
});

test('new_component_first_updates_in_the_next_frame', async () => {
  const game = await playOne(server);
  await game.step(3);
  await game.call('component_add', {entity: 'It', component: 'Timer', values: {seconds: 0}});
  assert.equal(await game.read('It', 'Beats'), 0);
  await game.step(1);
  assert.equal(await game.read('It', 'Beats'), 1);
});
