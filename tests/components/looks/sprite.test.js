import assert from 'node:assert/strict';
import {test} from 'node:test';

import {FLIP_X, makePng} from '../../project/tiled_maps.js';
import {shareServer} from '../../support/harness.js';
import {drawn, playOne} from '../core/fixtures.js';

const server = shareServer({files: {'Assets/sheet.png': makePng(12, 16)}});

const picture = async (game) => (await drawn(game)).find(({kind}) => kind === 'picture');
const sprite = (values) => ({type: 'Sprite', image: 'sheet.png', ...values});

test('offset_moves_the_picture_and_not_its_entity', async () => {
  const game = await playOne(server, sprite({size: [2, 1], offset: [3, -1]}));
  assert.deepEqual([(await picture(game)).box, await game.read('It', 'position')], [[2, -1.5, 2, 1], [0, 0]]);
});

test('picture_is_smoothed_only_when_asked', async () => {
  assert.equal((await picture(await playOne(server, sprite()))).smooth, undefined);
  assert.equal((await picture(await playOne(server, sprite({smooth: true})))).smooth, true);
});

test('mirror_west_flips_once_more_while_its_entity_faces_west', async () => {
  const cases = [[{mirrorWest: true}, [FLIP_X, 0]], [{mirrorWest: true, flipX: true}, [0, FLIP_X]], [{}, [0, 0]]];
  for (const [values, expected] of cases) {
    const game = await playOne(server, sprite(values), {type: 'Player'});
    const flips = [];
    for (const action of ['Left', 'Right']) {
      await game.step({frames: 3, acts: [{type: 'press', action}]});
      flips.push((await picture(game)).flips ?? 0);
    }
    assert.deepEqual(flips, expected);
  }
});

test('walking_sheet_takes_its_row_from_the_facing_and_runs_only_while_it_moves', async () => {
  const game = await playOne(server, sprite({walks: true, columns: 3, rows: 4, framesPerSecond: 6}), {type: 'Player'});
  const cellAfter = async (frames, ...acts) => {
    await game.step({frames, acts});
    const [columns, , frame] = (await picture(game)).sheet;
    return [Math.floor(frame / columns), frame % columns];
  };
  assert.deepEqual(await cellAfter(10, {type: 'hold', action: 'Right'}), [1, 1]);
  assert.deepEqual(await cellAfter(10), [1, 2]);
  assert.deepEqual(await cellAfter(20, {type: 'release', action: 'Right'}), [1, 0]);
  assert.deepEqual(await cellAfter(10, {type: 'hold', action: 'Left'}), [3, 2]);
});
