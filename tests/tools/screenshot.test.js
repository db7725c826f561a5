import assert from 'node:assert/strict';
import {test} from 'node:test';
import {PNG} from 'pngjs';
import {shareServer} from '../support/harness.js';
import {makeJpeg, orientPng} from '../project/media_files.js';
import {makePng} from '../project/tiled_maps.js';

const RED = [255, 0, 0, 255];
const GREEN = [0, 255, 0, 255];
const BLUE = [0, 0, 255, 255];
const WHITE = [255, 255, 255, 255];
const BLACK = [0, 0, 0, 255];
const MAGENTA = [255, 0, 255, 255];

const quarters = makePng(2, 2, (x, y) => [RED, GREEN, BLUE, WHITE][2 * y + x]);
const server = shareServer({
  files: {
    'Assets/quarters.png': quarters,
    'Assets/cut.png': quarters.subarray(0, 40),
    'Assets/notes.txt': 'not for players',
    'project.json': {format: 1, inputs: {Dash: ['KeyX']}},
  },
});

/** At a width of 160, a unit is 10 pixels and the origin is at (80, 45). */
const camera = (values) => ({
  name: 'Camera',
  components: [{type: 'Camera', size: 4.5, background: '#000000', ...values}],
});
const sprite = (name, values, keys) => ({
  name,
  components: [{type: 'Sprite', size: [2, 2], ...values}],
  ...keys,
});
const walker = {
  name: 'Walker',
  components: [{type: 'Sprite'}, {type: 'Patrol', points: [[6, 0]], speed: 6, mode: 'Once'}],
};

async function shoot(args) {
  const {content, structuredContent, isError} = await server.result('screenshot', {
    width: 160,
    ...args,
  });
  assert.ok(!isError, content[0].text);
  assert.equal(structuredContent, undefined);
  const {data, mimeType} = content.find(({type}) => type === 'image');
  assert.equal(mimeType, 'image/png');
  const png = PNG.sync.read(Buffer.from(data, 'base64'));
  const text = JSON.parse(content.find(({type}) => type === 'text').text);
  assert.deepEqual([text.width, text.height], [png.width, png.height]);
  const at = (x, y) => [...png.data.subarray((y * png.width + x) * 4).subarray(0, 4)];
  return {...text, data, at, corners: () => [at(75, 40), at(85, 40), at(75, 50), at(85, 50)]};
}

const look = (entities, args) => shoot({scene: server.makeScene([camera(), ...entities]), ...args});
const boxOf = ({entities}, name) => entities.find((entity) => entity.name === name)?.box;
const viewOf = (scene, query = '') => server.resource(`diorama://draw/scene/${scene}${query}`);

test('the_text_says_which_pixels_are_whose', async () => {
  const shot = await look([
    sprite('Box', {tint: '#FF0000'}, {position: [3, -2]}),
    {name: 'Spot', position: [-1, 1]},
  ]);
  assert.deepEqual(shot.area, [-8, -4.5, 16, 9]);
  assert.deepEqual(shot.entities[0], {id: 2, name: 'Box', box: [100, 15, 20, 20]});
  assert.deepEqual(shot.entities.at(-1), {id: 3, name: 'Spot', box: [70, 55, 0, 0], drawn: false});
  assert.deepEqual(
    [shot.at(99, 15), shot.at(100, 15), shot.at(119, 34), shot.at(119, 35)],
    [BLACK, RED, RED, BLACK],
  );
});

test('order_comes_before_tree_order', async () => {
  const top = async (order) =>
    (await look([sprite('A', {tint: '#FF0000', order}), sprite('B', {tint: '#0000FF'})])).at(
      80,
      45,
    );
  assert.deepEqual([await top(0), await top(1)], [BLUE, RED]);
});

test('a_child_turns_and_scales_with_its_parent', async () => {
  const parent = {
    position: [1, 0],
    rotation: 90,
    scale: [2, 2],
    children: [sprite('Child', {size: [1, 0.5]}, {position: [1, 0]})],
  };
  assert.deepEqual(boxOf(await look([parent]), 'Child'), [85, 55, 10, 20]);
});

test('what_is_hidden_inactive_or_covered_is_not_drawn', async () => {
  const closed = {components: [{type: 'Panel'}]};
  const shot = await look(
    [{visible: false}, {active: false}, closed].map((keys) => ({
      ...keys,
      children: [sprite('Inside')],
    })),
  );
  assert.deepEqual([shot.at(80, 45), boxOf(shot, 'Inside')], [BLACK, undefined]);
});

test('a_picture_is_flipped_cut_tinted_and_keyed', async () => {
  const corners = async (values) =>
    (await look([sprite('S', {image: 'quarters.png', ...values})])).corners();
  assert.deepEqual(await corners({}), [RED, GREEN, BLUE, WHITE]);
  assert.deepEqual(await corners({flipX: true}), [GREEN, RED, WHITE, BLUE]);
  assert.deepEqual(await corners({flipY: true}), [BLUE, WHITE, RED, GREEN]);
  assert.deepEqual(await corners({columns: 2, rows: 2, frame: 6}), [BLUE, BLUE, BLUE, BLUE]);
  assert.deepEqual(await corners({cropAt: [1, 0], cropSize: [1, 2]}), [GREEN, GREEN, WHITE, WHITE]);
  assert.deepEqual(await corners({tint: '#FF00FF'}), [RED, BLACK, BLUE, MAGENTA]);
  assert.deepEqual(await corners({transparent: '#0000FF'}), [RED, GREEN, BLACK, WHITE]);
});

test('a_sheet_moves_on_without_drift', async () => {
  const game = await server.play([
    sprite('S', {image: 'quarters.png', columns: 2, rows: 2, framesPerSecond: 7}),
  ]);
  const frames = [];
  for (const step of [8, 1, 5990, 1]) {
    await game.step(step);
    frames.push(await game.read('S', 'Sprite.frame'));
  }
  assert.deepEqual(frames, [0, 1, 3, 0]);
});

test('a_missing_or_broken_picture_is_a_placeholder_and_a_warning', async () => {
  for (const values of [
    {image: 'gone.png'},
    {image: 'cut.png'},
    {image: 'notes.txt'},
    {image: 'quarters.png', cropSize: [3, 3]},
  ]) {
    const shot = await look([sprite('A', values), sprite('B', values)]);
    assert.deepEqual(shot.at(75, 40), MAGENTA);
    assert.deepEqual(
      shot.warnings.map(({image}) => image),
      [values.image],
    );
  }
});

test('a_photo_is_turned_as_its_exif_data_says', async () => {
  const [a, b, c, d] = [10, 80, 160, 240];
  const upright = [[a, b, c, d], [b, a, d, c], [d, c, b, a], [c, d, a, b], [a, c, b, d], [c, a, d, b], [d, b, c, a], [b, d, a, c]];
  const stored = [[a, a, b, b], [c, c, d, d]];
  const png = makePng(32, 16, (x, y) => [...Array(3).fill(stored[y >> 3][x >> 3]), 255]);
  for (const [index, corners] of upright.entries()) {
    for (const [image, bytes] of [[`photo${index}.jpg`, makeJpeg(stored, index + 1)], [`photo${index}.png`, orientPng(png, index + 1)]]) {
      server.writeFiles({[`Assets/${image}`]: bytes});
      const shot = await look([sprite('Photo', {image, cropSize: index < 4 ? [32, 16] : [16, 32]})]);
      assert.deepEqual([shot.corners().map(([red]) => red), shot.warnings], [corners, []], image);
    }
  }
});

test('a_side_that_is_not_given_is_at_most_2000_pixels', async () => {
  const sizeOf = async (size, args) => {
    const scene = server.makeScene([{name: 'Map', components: [{type: 'MapFrame', size}]}]);
    const {width, height, area} = await shoot({scene, width: undefined, ...args});
    assert.ok(!area || (area[2] >= size[0] && area[3] >= size[1]), 'all of the map is in view');
    return [width, height];
  };
  assert.deepEqual(await sizeOf([10, 100]), [200, 2000]);
  assert.deepEqual(await sizeOf([1, 5000]), [16, 2000]);
  assert.deepEqual(await sizeOf([10, 100], {width: 300}), [300, 2000]);
  assert.deepEqual(await sizeOf([10, 100], {frames: [0, 1]}), [402, 2000]);
  assert.deepEqual(await sizeOf([100, 10]), [960, 96]);
  assert.deepEqual(await sizeOf([100, 10], {height: 300}), [960, 300]);
  assert.deepEqual(await sizeOf([10, 100], {width: 210, height: 2100}), [210, 2100]);
});

test('sizes_that_painters_choke_on_spoil_nothing_else', async () => {
  const odd = [
    sprite('Vast', {size: [1e9, 1e9], tint: '#0000FF'}),
    sprite('Flat', {image: 'quarters.png'}, {scale: [0, 1]}),
    sprite('Thin', {image: 'quarters.png', size: [0, 2]}),
    sprite('Far', {}, {position: [1e300, 0]}),
    sprite('Tiny', {image: 'quarters.png', size: [1e-9, 1e-9]}),
    sprite('Zoomed', {image: 'quarters.png', size: [1e7, 1e7], order: -1}),
    {components: [{type: 'Text', size: 1e6, color: '#0000FF'}]},
  ];
  const shot = await look([...odd, sprite('Box', {tint: '#FF0000'})]);
  assert.deepEqual([shot.at(0, 0), shot.at(80, 45)], [BLUE, RED]);
});

test('the_camera_follows_and_stops_at_edges', async () => {
  const area = async (values) => {
    const scene = server.makeScene([
      camera(values),
      sprite('Floor', {size: [40, 5]}),
      {name: 'Hero', position: [18, 1]},
    ]);
    return (await shoot({scene})).area;
  };
  assert.deepEqual(await area({follow: 'Hero'}), [10, -3.5, 16, 9]);
  assert.deepEqual(await area({follow: 'Hero', within: 'Floor'}), [4, -4.5, 16, 9]);
  assert.deepEqual(await area({follow: 'Nobody'}), [-8, -4.5, 16, 9]);
});

test('with_no_camera_the_view_fits_the_scene', async () => {
  const scene = server.makeScene([
    sprite('A', {}, {position: [101, 1]}),
    sprite('B', {}, {position: [199, 99]}),
  ]);
  assert.deepEqual((await shoot({scene})).area, [97, -3, 106, 106]);
  assert.deepEqual((await shoot({scene: server.makeScene()})).area, [-8, -4.5, 16, 9]);
});

test('the_focus_fills_the_view_even_off_camera', async () => {
  const scene = server.makeScene([
    camera(),
    sprite('Far', {size: [10, 10], tint: '#00FF00'}, {position: [50, 0]}),
  ]);
  const shot = await shoot({scene, focus: 'Far', width: 130});
  assert.deepEqual([boxOf(shot, 'Far'), shot.at(65, 65)], [[15, 15, 100, 100], GREEN]);
  const error = await server.fails('screenshot', {scene, focus: 'Fra'});
  assert.deepEqual([error.code, error.choices[0]], ['not_found', 'Far']);
});

test('a_scene_looks_as_its_run_does_at_the_start', async () => {
  const cards = ['A', 'B', 'C'].map((name) => ({name, components: [{type: 'Card'}]}));
  const game = await server.play([
    {name: 'Deck', components: [{type: 'Deck', faceUp: true}], children: cards},
  ]);
  assert.equal((await shoot({scene: game.scene})).data, (await shoot({run: game.run})).data);
});

test('texts_are_painted_in_any_script_and_reported', async () => {
  const pictures = new Set([(await look([])).data]);
  for (const value of ['Words', 'Слова', 'كلمات', 'מילים', '<b>&amp;', '♠♥ 😀']) {
    const shot = await look([{name: 'Sign', components: [{type: 'Text', value, size: 2}]}]);
    assert.equal(shot.entities[0].text, value);
    pictures.add(shot.data);
  }
  assert.equal(pictures.size, 7);
});

test('a_film_strip_shows_past_and_future_and_leaves_the_run_alone', async () => {
  const game = await server.play([camera(), walker]);
  await game.step(30);
  await game.call('game_rewind', {frame: 20});
  const state = async () => [
    await game.read('hash'),
    await server.resource(`diorama://runs/${game.run}/state`),
  ];
  const before = await state();
  const shot = await shoot({run: game.run, frames: [30, 0, 60], width: 488});
  const places = shot.frames.map((pane) => [
    pane.frame,
    boxOf(pane, 'Walker')[0] - pane.box[0],
    pane.foreseen,
  ]);
  assert.deepEqual(places, [
    [30, 105, undefined],
    [0, 75, undefined],
    [60, 135, true],
  ]);
  assert.deepEqual(shot.at(2 * 164 + 140, 45), WHITE);
  assert.deepEqual(await state(), before);
  assert.deepEqual(
    (await shoot({run: game.run, frames: '3'})).frames.map(({frame}) => frame),
    [0, 10, 20],
  );
});

test('a_film_strip_with_no_camera_holds_its_view_still', async () => {
  const {frames} = await shoot({scene: server.makeScene([walker]), frames: [0, 60]});
  assert.deepEqual(frames[0].area, frames[1].area);
});

test('bad_arguments_and_sizes_are_refused', async () => {
  const scene = server.makeScene([sprite('Square')]);
  const refusals = {
    limit: [{width: 16385}, {width: 9000}, {frames: 65}, {frames: [300000]}],
    invalid_argument: [
      {width: 0},
      {overlay: ['wire']},
      {frames: []},
      {frames: [-1]},
      {frames: [1.5]},
      {frames: 'soon'},
    ],
  };
  for (const [code, cases] of Object.entries(refusals))
    for (const args of cases)
      assert.equal(
        (await server.fails('screenshot', {scene, ...args})).code,
        code,
        JSON.stringify(args),
      );
});

test('each_overlay_adds_its_own_items', async () => {
  const scene = server.makeScene([
    camera(),
    {
      name: 'Lever',
      position: [-4, 0],
      components: [{type: 'Trigger', message: 'Go', do: 'Hide', targets: 'Gate'}],
    },
    {name: 'Gate', position: [4, 0], components: [{type: 'Geometry', size: [2, 3]}]},
  ]);
  const items = async (overlay) => (await viewOf(scene, `?width=160&overlay=${overlay}`)).items;
  const texts = async (overlay) => (await items(overlay)).flatMap(({text}) => text ?? []);
  assert.deepEqual(await items(''), []);
  assert.deepEqual(await texts('names'), ['Camera', 'Lever', 'Gate']);
  assert.deepEqual(await texts('wires'), ['Hide']);
  assert.deepEqual(
    (await items('wires')).find(({kind}) => kind === 'polygon').points[0],
    [120, 45],
  );
  assert.deepEqual((await items('vectors'))[0].box, [-1, -1.5, 2, 3]);
  assert.deepEqual(await texts('grid'), ['0', '0']);
  const shots = await Promise.all(
    [[], 'names', 'wires', 'vectors', 'grid'].map((overlay) => shoot({scene, overlay})),
  );
  assert.equal(new Set(shots.map(({data}) => data)).size, 5);
});

test('a_list_holds_only_what_is_in_view', async () => {
  const row = Array.from({length: 3000}, (_, i) =>
    sprite('S', {size: [1, 1]}, {position: [4 * i, 0]}),
  );
  const floor = {components: [{type: 'Tilemap', tiles: Array(200).fill('#'.repeat(200))}]};
  const {items} = await viewOf(
    server.makeScene([floor, ...row]),
    '?width=100&height=100&area=98,-5,10,10',
  );
  assert.deepEqual(
    items.map(({kind}) => kind),
    ['tiles', 'box', 'box', 'box'],
  );
  assert.deepEqual(items[0].box, [97, 0, 12, 6]);
});

test('a_crowded_text_is_cut_and_says_so', async () => {
  const shot = await look(Array(2000).fill(sprite('One of a crowd')));
  assert.equal(shot.total, 2001);
  assert.ok(JSON.stringify(shot.entities).length < 24000);
});

test('subscribers_to_a_view_hear_of_edits_and_steps', async () => {
  const game = await server.play([sprite('Box')]);
  const changes = {
    [`diorama://draw/scene/${game.scene}`]: () =>
      server.call('entity_delete', {scene: game.scene, entity: 'Box'}),
    [`diorama://draw/run/${game.run}`]: () => game.step(),
  };
  for (const [uri, change] of Object.entries(changes)) {
    await server.request('resources/subscribe', {uri});
    await change();
    await server.notified(({params}) => params?.uri === uri);
  }
  assert.deepEqual((await viewOf(game.scene)).items, []);
  assert.equal((await server.resource(`diorama://draw/run/${game.run}`)).frame, 1);
  await assert.rejects(viewOf(game.scene, '?area=1,2,3'), /area=-8/);
});

test('pictures_and_inputs_are_resources_and_other_files_are_not', async () => {
  assert.deepEqual(await server.resource('diorama://media/quarters.png'), quarters);
  assert.deepEqual(await server.resource('diorama://settings/inputs'), {inputs: {Dash: ['KeyX']}});
  for (const name of ['notes.txt', '../project.json'])
    await assert.rejects(server.resource(`diorama://media/${name}`));
});

test('an_empty_hand_shows_its_place', async () => {
  const scene = server.makeScene([{name: 'Hand', components: [{type: 'Hand'}]}]);
  const {items} = await server.resource(`diorama://draw/scene/${scene}`);
  assert.deepEqual(items.map(({box, dashed}) => [box, dashed]), [[[-0.8, -1.12, 1.6, 2.24], true]]);
});
