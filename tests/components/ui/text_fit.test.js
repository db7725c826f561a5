// Words stay inside what they are on, judged by a screenshot's pixels.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {PNG} from 'pngjs';

import {shareServer} from '../../support/harness.js';
import {imageOf} from '../../support/pictures.js';
import {drawn} from '../core/fixtures.js';

const server = shareServer();
const LONG = 'The quick brown fox jumps over the lazy dog, and runs far away';
const camera = {components: [{type: 'Camera', size: 4.5}]};
const words = (values, keys) => ({components: [{type: 'Text', value: LONG, color: '#FF00FF', ...values}], ...keys});
const frames = {Panel: {type: 'Panel', open: true, size: [6, 4]}, Button: {type: 'Button', label: ' ', size: [6, 4]}, Card: {type: 'Card', size: [6, 4]}};

/** How far from the middle the magenta pixels reach, across and down, in units. */
async function reach(...entities) {
  const {data, width, height} = PNG.sync.read(imageOf(await server.result('screenshot', {scene: server.makeScene([camera, ...entities]), width: 320})));
  const most = [0, 0];
  for (let at = 0; at < width * height; at++) {
    if (Math.min(data[4 * at], data[4 * at + 2]) - data[4 * at + 1] < 60) continue;
    most[0] = Math.max(most[0], Math.abs((at % width) + 0.5 - width / 2) / 20);
    most[1] = Math.max(most[1], Math.abs(Math.floor(at / width) + 0.5 - height / 2) / 20);
  }
  return most;
}

test('text_stays_inside_its_panel_button_or_card', async () => {
  const texts = [words(), words({align: 'Left', size: 3}, {position: [-1, 1]}), words({align: 'Right', width: 12}, {position: [2, -1], scale: [2, 2]}), words({value: 'W'.repeat(40)}, {rotation: 90})];
  for (const [type, frame] of Object.entries(frames))
    for (const text of texts) {
      const [across, down] = await reach({components: [frame], children: [text]});
      assert.ok(across > 0.3 && across < 3 && down < 2, `${type} ${JSON.stringify(text)}: ${across} by ${down}`);
    }
});

test('text_that_fits_or_stands_outside_is_left_as_it_is', async () => {
  for (const text of [words({value: 'Hi'}), words({size: 0.4}, {position: [0, 2]}), words({size: 0.4}, {position: [0, -3]})])
    assert.deepEqual(await reach({components: [frames.Panel], children: [text]}), await reach(text));
});

test('a_cards_title_ends_where_the_next_card_covers_it', async () => {
  const card = (x) => ({position: [x, 0], components: [{type: 'Card', title: 'Lightning'}]});
  const titles = (await drawn(await server.play([card(0), card(1), card(3)]))).filter(({text}) => text === 'Lightning');
  assert.deepEqual(titles.map(({box}) => Math.round(100 * (box[0] + box[2]))), [17, 72, 72]);
});

test('a_button_that_is_off_can_still_be_read', async () => {
  const channels = (color) => color.match(/\w\w/g).map((pair) => parseInt(pair, 16) / 255);
  const luminance = (rgb) => [0.2126, 0.7152, 0.0722].reduce((sum, weight, i) => sum + weight * ((rgb[i] + 0.055) / 1.055) ** 2.4, 0.05);
  for (const color of ['#3D6FD1', '#FFFFFF', '#FFFF00', '#000000']) {
    const [, {fill}, text] = await drawn(await server.play([{name: 'Off', components: [{type: 'Button', interactable: false, color}]}]));
    const [face, ink] = [channels(fill), channels(text.color)];
    const contrast = luminance(face.map((level, i) => level + (ink[i] - level) * ink[3])) / luminance(face);
    assert.ok(contrast >= 4.5, `${color}: ${contrast}`); // WCAG's level AA
  }
});
