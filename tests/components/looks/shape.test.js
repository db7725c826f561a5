import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';
import {camera, unitsShown} from '../../support/pictures.js';
import {drawn, playOne} from '../core/fixtures.js';

const server = shareServer();
const shape = (values) => ({type: 'Shape', size: [5, 5], fill: '#FF0000', ...values});
const sceneOf = (...shapes) => server.makeScene([camera, ...shapes.map((values) => ({name: 'It', position: [2.5, 2.5], components: [shape(values)]}))]);
const shown = async (...shapes) => (await unitsShown(server, {scene: sceneOf(...shapes)}, 5, 5)).join(' ');
const pointsOf = async (values) => (await drawn(await playOne(server, shape(values))))[0].points.map((point) => point.map((x) => Math.round(x * 1000) / 1000 + 0));

test('each_kind_fills_its_size', async () => {
  assert.equal(await shown({size: [3, 1], offset: [1, -2]}), 'kkrrr kkkkk kkkkk kkkkk kkkkk');
  assert.equal(await shown({kind: 'Circle'}), 'krrrk rrrrr rrrrr rrrrr krrrk');
  assert.equal(await shown({kind: 'Polygon', corners: 4}), 'kkrkk krrrk rrrrr krrrk kkrkk');
  assert.equal(await shown({kind: 'Line', size: [2, 1], strokeWidth: 0.5}), 'kkkkk kkkkk krrrk kkkkk kkkkk');
  assert.deepEqual(await pointsOf({kind: 'Star', corners: 3, innerRadius: 0.5, size: [4, 4]}), [[0, -2], [0.866, -0.5], [1.732, 1], [0, 1], [-1.732, 1], [-0.866, -0.5]]);
});

test('a_polygon_is_closed_and_a_line_is_not', async () => {
  const corner = {points: [[-2, -2], [2, -2], [2, 2]], stroke: '#00FF00', strokeWidth: 0.5};
  assert.equal(await shown({kind: 'Polygon', ...corner}), 'ggggg kgrrg kkgrg kkkgg kkkkg');
  assert.equal(await shown({kind: 'Line', ...corner}), 'ggggg kkkkg kkkkg kkkkg kkkkg');
});

test('corners_are_arcs_of_as_much_of_the_radius_as_fits', async () => {
  assert.equal(await shown({cornerRadius: 9}), await shown({kind: 'Circle'}));
  const bend = (cornerRadius) => pointsOf({kind: 'Line', points: [[0, 0], [4, 0], [4, 4]], cornerRadius});
  assert.deepEqual((await bend(1)).filter((_, i) => [0, 1, 9, 17, 18].includes(i)), [[0, 0], [3, 0], [3.707, 0.293], [4, 1], [4, 4]]);
  assert.deepEqual(await bend(50), await bend(2));
  assert.deepEqual(await pointsOf({kind: 'Line', points: [[0, 0], [0, 0], [1, 0], [2, 0]], cornerRadius: 1}), [[0, 0], [0, 0], [1, 0], [2, 0]]);
});

test('a_higher_order_is_drawn_over_a_later_shape', async () => {
  assert.match(await shown({order: 1}, {fill: '#0000FF'}), /^[r ]+$/);
});

test('too_few_points_are_a_warning', async () => {
  const {problems} = await server.call('scene_check', {scene: sceneOf({kind: 'Polygon', points: [[0, 0], [1, 1]]})});
  assert.deepEqual(problems.map(({code}) => code), ['too_few_points']);
});
