// Tween.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';

const server = shareServer();
const entity = (values, ...others) => ({name: 'It', components: [{type: 'Sprite'}, {type: 'Tween', ...values}, ...others]});
const play = (...args) => server.play([entity(...args)], {fps: 4});

/** The field after each of some frames. */
async function track(game, field, frames) {
  const values = [];
  while (values.length < frames) {
    await game.step(1);
    values.push(await game.read('It', field));
  }
  return values;
}

test('it_starts_by_itself_and_sends_its_message_as_it_arrives', async () => {
  const game = await play({field: 'position', to: [4, -8], seconds: 0.5, message: 'Done'});
  assert.deepEqual(await track(game, 'position', 3), [[2, -4], [4, -8], [4, -8]]);
  assert.deepEqual((await game.events({name: 'Done'})).map(({frame}) => frame), [2]);
  assert.equal(await game.read('It', 'Tween.playing'), false);
});

test('it_moves_colours_axes_and_whole_numbers', async () => {
  assert.deepEqual(await track(await play({field: 'Sprite.tint', to: '#000000', seconds: 0.5}), 'tint', 2), ['#808080FF', '#000000FF']);
  assert.deepEqual(await track(await play({field: 'Sprite.size.y', to: 3, seconds: 0.5}), 'Sprite.size', 2), [[1, 2], [1, 3]]);
  assert.deepEqual(await track(await play({field: 'order', to: 1}), 'Sprite.order', 3), [0, 1, 1]);
});

test('each_easing_has_its_curve', async () => {
  const curves = {In: [1, 4, 9], Out: [7, 12, 15], InOut: [2.5, 8, 13.5], Back: [13.75, 18, 17.25], Bounce: [7.5625, 12.25, 15.5625], Elastic: [16, 17, 16]};
  for (const [easing, curve] of Object.entries(curves))
    assert.deepEqual(await track(await play({field: 'rotation', to: 16, easing}), 'rotation', 4), [...curve, 16], easing);
});

test('it_waits_loops_and_comes_back', async () => {
  const values = {field: 'rotation', from: 10, to: 2, relative: true, seconds: 0.5, delay: 0.25, loop: true};
  assert.deepEqual(await track(await play(values), 'rotation', 5), [10, 11, 12, 11, 12]);
  assert.deepEqual(await track(await play({...values, pingPong: true}), 'rotation', 6), [10, 11, 12, 11, 10, 11]);
});

test('a_pulse_that_is_played_again_does_not_drift', async () => {
  const game = await play({field: 'scale.x', to: 3, seconds: 0.5, pingPong: true, playOn: 'Hit'});
  assert.deepEqual(await track(game, 'scale.x', 1), [1]);
  await game.act({type: 'send', message: 'Hit'});
  await game.act({type: 'send', message: 'Hit'});
  assert.deepEqual(await track(game, 'scale.x', 4), [3, 2, 1, 1]);
});

test('actions_and_a_new_end_steer_it', async () => {
  const game = await play({field: 'rotation', to: 4, autoplay: false});
  assert.deepEqual(await track(game, 'rotation', 1), [0]);
  await game.act({type: 'do', entity: 'It', action: 'Play'});
  await game.call('component_set', {entity: 'It', component: 'Tween', values: {to: 9}});
  assert.deepEqual(await track(game, 'rotation', 2), [3, 5]);
  await game.act({type: 'do', entity: 'It', action: 'Stop'});
  assert.deepEqual(await track(game, 'rotation', 1), [5]);
});

test('a_pause_holds_a_position_but_not_looks_or_a_menu', async () => {
  const slide = {type: 'Tween', field: 'position.x', to: 4};
  const game = await server.play([entity(slide, {type: 'Tween', field: 'Sprite.size.x', to: 5}), {name: 'Menu', components: [{type: 'Panel', open: true, pauseGame: true}, slide]}], {fps: 4});
  await game.step(2);
  assert.deepEqual([await game.read('It', 'position.x'), await game.read('It', 'Sprite.size.x'), await game.read('Menu', 'position.x')], [0, 3, 2]);
});

test('one_number_scales_both_axes', async () => {
  assert.deepEqual(await track(await play({field: 'scale', from: 0, to: 2, seconds: 0.5}), 'scale', 2), [[1, 1], [2, 2]]);
});

test('what_cannot_be_tweened_is_reported', async () => {
  const mistakes = [
    [{field: 'Sprite.tnt', to: 1}, 'field', /no property.*"tnt".*tint/],
    [{field: 'visible', to: 1}, 'field', /can't be tweened/],
    [{field: 'Sprite.shownFrame', to: 1}, 'field', /can't be tweened/],
    [{field: 'Sprite.tint', to: 1}, 'to', /expected a color/],
    [{field: 'rotation'}, 'to', /needs a `to`/],
    [{field: 'rotation', from: [1, 2], to: 1}, 'from', /expected a number/],
    [{field: 'tint', to: '#FFF', relative: true}, 'relative', /can't be added/],
  ];
  for (const [values, property, message] of mistakes) {
    const {problems} = await server.call('scene_check', {scene: server.makeScene([entity(values)])});
    assert.deepEqual(problems.map((problem) => [problem.code, problem.property]), [['bad_tween', property]]);
    assert.match(problems[0].message, message);
  }
});
