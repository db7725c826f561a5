import assert from 'node:assert/strict';
import {test} from 'node:test';
import {PNG} from 'pngjs';

import {shareServer} from '../../support/harness.js';
import {colorAt, makePng} from '../../project/tiled_maps.js';

const server = shareServer({files: {'Assets/sheet.png': makePng(32, 32)}});

/** Where a walker that starts in the first cell has got to after going right for a second. */
async function walk(tilemap, edit) {
  const game = await server.play([
    {name: 'Map', components: [{type: 'Tilemap', ...tilemap}]},
    {name: 'Hero', position: [0.5, 0.5], components: [{type: 'GridMovement', stepTime: 0.05}]},
  ]);
  if (edit) await game.call('scene_edit', {ops: [{entity: 'Map', ...edit}]});
  await game.step({seconds: 1, acts: [{type: 'hold', action: 'Right'}]});
  return game.read('Hero', 'position.x');
}

test('any_character_but_a_dot_blocks_unless_the_legend_opens_it', async () => {
  assert.equal(await walk({tiles: ['..x']}), 1.5);
  assert.equal(await walk({tiles: ['.~≈.🌲'], legend: ['~ open', '≈ open color=#00F']}), 3.5);
  assert.equal(await walk({tiles: ['..#'], tileSize: 2}), 2.5);
  assert.ok((await walk({tiles: ['..#'], solid: false})) > 3);
});

test('tiles_that_are_set_in_a_run_block_at_once', async () => {
  assert.equal(await walk({tiles: ['.é...#'], legend: ['é open']}, {op: 'tiles_set', at: [3, 0], rows: ['#']}), 2.5);
});

test('a_bad_line_of_the_legend_is_a_warning', async () => {
  const game = await server.play([{components: [{type: 'Tilemap', legend: ['~ open', '# colour=red']}]}]);
  assert.match(JSON.stringify(await game.events({type: 'warning'})), /bad_legend.*Line 2 of Tilemap.legend.*colour/);
});

test('a_character_shows_its_tile_of_the_sheet_or_its_colour', async () => {
  const tilemap = {type: 'Tilemap', tiles: ['#4~T'], image: 'sheet.png', columns: 2, legend: ['~ color=#010203', 'T tile=2 flip=x']};
  const scene = server.makeScene([{components: [tilemap, {type: 'MapFrame', size: [4, 1]}]}]);
  const {content} = await server.result('screenshot', {scene, width: 64});
  const {data, height} = PNG.sync.read(Buffer.from(content.find((item) => item.data).data, 'base64'));
  const corners = [0, 16, 32, 48].map((x) => [...data.subarray(x * 4, x * 4 + 4)]);
  assert.deepEqual([height, ...corners], [16, colorAt(0, 0), colorAt(16, 16), [1, 2, 3, 255], colorAt(31, 0)]);
});

test('draw_order_says_from_which_corner_the_cells_are_drawn', async () => {
  const corners = {RightDown: [false, false], RightUp: [false, true], LeftDown: [true, false], LeftUp: [true, true]};
  for (const [drawOrder, expected] of Object.entries(corners)) {
    const scene = server.makeScene([{components: [{type: 'Tilemap', tiles: ['##', '##'], drawOrder}]}]);
    const [{fromRight = false, fromBottom = false}] = (await server.resource(`diorama://draw/scene/${scene}`)).items;
    assert.deepEqual([fromRight, fromBottom], expected);
  }
});
