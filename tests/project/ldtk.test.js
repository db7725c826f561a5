import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {PNG} from 'pngjs';

import {isBrief, shareServer, startServer} from '../support/harness.js';
import {entities, entity, fieldInstances, intGrid, layer, level, project, sheet, tile} from './ldtk_projects.js';
import {colorAt, makePng} from './tiled_maps.js';

const files = {
  'Maps/sheet.png': makePng(16, 16),
  'Maps/spaced.png': makePng(23, 21),
  'Prefabs/Orc.prefab.json': {entity: {name: 'Orc', components: [{type: 'Health', max: 3}, {type: 'Properties', values: {gold: 1, mood: 'cross'}}]}},
};
const server = shareServer({files});
const BLACK = [0, 0, 0, 255];

let count = 0;

function writeProject(contents, ending = 'ldtk') {
  const args = {path: `Maps/world${++count}.${ending}`, scene: `World${count}`};
  server.writeFiles({[args.path]: typeof contents === 'string' ? contents : JSON.stringify(contents)});
  return args;
}

async function importProject(contents, ending) {
  const reply = await server.call('scene_import', writeProject(contents, ending));
  const get = async (name, scene = reply.scene) => (await server.call('entity_get', {scene, entity: name})).entity;
  const part = async (name, type, scene) => (await get(name, scene)).components.find((one) => one.type === type);
  return {...reply, get, part};
}

const importLayers = (layers, defs, more) => importProject(project([level('One', layers, more)], defs));

async function screenshot(scene, width = 64) {
  const {content} = await server.result('screenshot', {scene, width});
  const png = PNG.sync.read(Buffer.from(content.find((item) => item.type === 'image').data, 'base64'));
  return (x, y) => [...png.data.subarray((y * png.width + x) * 4).subarray(0, 4)];
}

test('each_level_is_a_scene_whether_in_the_project_a_file_of_its_own_or_a_world', async () => {
  const walls = (name) => level(name, [intGrid('Walls', ['1'])]);
  const picture = {bgRelPath: 'sheet.png', __bgPos: {topLeftPx: [0, 0], scale: [1, 1], cropRect: [0, 0, 16, 16]}};
  server.writeFiles({'Maps/Parts/Two.ldtkl': JSON.stringify({...walls('Two'), ...picture})});
  const apart = await importProject(project([walls('One'), level('Two', null, {externalRelPath: 'Parts/Two.ldtkl'})]), 'json');
  assert.deepEqual([apart.scene, apart.scenes, apart.saved, apart.warnings], [`World${count}/One`, [`World${count}/One`, `World${count}/Two`], true, []]);
  assert.equal((await apart.part('Background', 'Sprite', apart.scenes[1])).image, 'Maps/sheet.png');
  const worlds = ['Day', 'Night'].map((identifier) => ({identifier, levels: [walls('One')]}));
  assert.deepEqual((await importProject(project([], {}, {worlds}))).scenes, [`World${count}/Day/One`, `World${count}/Night/One`]);
  assert.deepEqual((await importProject(project([], {}, {worlds: worlds.slice(1)}))).scenes, [`World${count}/One`]);
});

test('an_int_grid_blocks_unless_the_name_of_its_value_says_otherwise', async () => {
  const names = {12: 'wall', 2: 'Ladder', 3: 'water_open', 4: 'one_way', 5: 'lava'};
  const intGridValues = Object.entries(names).map(([value, identifier]) => ({value: Number(value), identifier, color: '#FF0000'})).reverse();
  const hero = entity('Hero', [0, 0], {is_player: ['Bool', true], GridMovement_stepTime: ['Float', 0.05]});
  const walls = intGrid('Walls', ['02340c', '5'], {layerDefUid: 7, visible: false});
  const {part, scene, warnings} = await importLayers([entities(hero), walls], {layers: [{uid: 7, gridSize: 4, intGridValues}]});
  const {tiles, legend} = await part('Walls', 'Tilemap');
  assert.deepEqual([tiles[0], legend], ['.234.a..........', ['2 color=#FF0000 ladder', '3 color=#FF0000 open', '4 color=#FF0000 oneway', '5 color=#FF0000', 'a color=#FF0000']]);
  assert.equal((await part('Walls', 'Properties')).values.a, 'wall');
  assert.deepEqual(warnings.map((warning) => warning.split(',')[0]), ['The value "lava" of the layer "Walls" blocks']);
  const game = await server.play(scene);
  await game.step({frames: 60, acts: [{type: 'hold', action: 'Right'}]});
  assert.deepEqual(await game.read('Hero', 'position'), [4.5, 0.5]);
});

test('any_tiles_show_as_they_would_if_painted_one_by_one', async () => {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  for (let round = 0; round < (isBrief ? 4 : 12); round++) {
    const [size, padding, spacing] = [[4, 0, 0], [4, 1, 2], [2, 1, 0], [4, 3, 1]][round % 4];
    const [offset, opacity, pitch] = [[below(3), -below(3)], round % 3 ? 1 : 0.6, size + spacing];
    const source = (side) => padding + pitch * below(Math.ceil((side - padding) / pitch));
    const tiles = Array.from({length: 150}, () => {
      const shift = below(3) ? [0, 0] : below(4) ? [2, -1] : [below(4), below(4)];
      return tile([below(16) * 4 + shift[0], below(4) * 4 + shift[1]], [source(23), source(21)], {f: below(4), a: below(5) ? 1 : 0.5});
    });
    const more = {autoLayerTiles: tiles, __opacity: opacity, __pxTotalOffsetX: offset[0], __pxTotalOffsetY: offset[1]};
    const tilesets = [{...sheet, relPath: 'spaced.png', tileGridSize: size, padding, spacing}];
    const {scene, warnings} = await importLayers([round % 2 ? intGrid('Walls', ['111'], more) : layer('AutoLayer', 'Moss', more)], {tilesets});
    assert.deepEqual([warnings, (await server.call('scene_check', {scene})).problems], [[], []]);
    const expected = Array.from({length: 64 * 16}, () => BLACK);
    for (const {px, src, f, a} of tiles) {
      for (let i = 0; i < size * size; i++) {
        const [u, v] = [i % size, Math.floor(i / size)];
        const [x, y] = [px[0] + offset[0] + (f & 1 ? 3 - u : u), px[1] + offset[1] + (f & 2 ? 3 - v : v)];
        if (x < 0 || x >= 64 || y < 0 || y >= 16 || src[0] + u >= 23 || src[1] + v >= 21) continue;
        expected[y * 64 + x] = expected[y * 64 + x].map((under, c) => under + (colorAt(src[0] + u, src[1] + v)[c] - under) * a * opacity);
      }
    }
    const pixel = await screenshot(scene);
    for (const [i, color] of expected.entries()) {
      const shown = pixel(i % 64, i >> 6);
      assert.ok(shown.every((value, c) => Math.abs(value - color[c]) <= 3), `round ${round} at ${i % 64}, ${i >> 6}: ${shown}, not ${color}`);
    }
  }
});

test('a_tile_larger_than_its_cell_stands_at_the_pivot_and_layers_keep_their_order', async () => {
  const trees = layer('Tiles', 'Trees', {layerDefUid: 7, __tilesetDefUid: 2, gridTiles: [tile([8, 8], [8, 8])]});
  const fine = layer('Tiles', 'Fine', {__gridSize: 2, __cWid: 32, __cHei: 8, __tilesetDefUid: 3, gridTiles: [tile([6, 4], [2, 0])]});
  const tilesets = [{...sheet, uid: 2, tileGridSize: 8}, {...sheet, uid: 3, tileGridSize: 2}];
  const {scene, part} = await importLayers([fine, entities(), trees], {tilesets, layers: [{uid: 7, tilePivotX: 0.5, tilePivotY: 1}]});
  const pixel = await screenshot(scene);
  assert.deepEqual([pixel(5, 4), pixel(6, 4), pixel(8, 4), pixel(13, 11), pixel(13, 12)], [BLACK, colorAt(2, 0), colorAt(10, 8), colorAt(15, 15), BLACK]);
  const {order, tileSize, solid} = await part('Fine', 'Tilemap');
  assert.deepEqual([order, tileSize, solid], [1, 0.5, false]);
});

test('a_background_has_its_colour_and_its_picture_cropped_scaled_or_repeated', async () => {
  const background = {__bgColor: '#102030', bgRelPath: 'sheet.png', __bgPos: {topLeftPx: [8, 0], scale: [2, 2], cropRect: [0, 4, 16, 8]}};
  const cropped = await screenshot((await importLayers([], {}, background)).scene);
  assert.deepEqual([cropped(7, 0), cropped(8, 0), cropped(39, 15)], [[16, 32, 48, 255], colorAt(0, 4), colorAt(15, 11)]);
  const repeated = await screenshot((await importLayers([], {}, {...background, bgPos: 'Repeat'})).scene);
  assert.deepEqual(repeated(7, 0), colorAt(15, 4));
});

test('a_layer_with_parallax_lags_and_shrinks_about_the_middle_of_the_level', async () => {
  const layers = [{uid: 7, parallaxFactorX: 0.5, parallaxFactorY: 0.25, parallaxScaling: true}, {uid: 8, parallaxFactorX: -0.5, parallaxScaling: false}];
  const far = layer('Tiles', 'Far', {layerDefUid: 7, gridTiles: [tile([0, 0], [0, 0])]});
  const {get, part, warnings} = await importLayers([intGrid('Near', ['1'], {layerDefUid: 8}), far], {layers});
  assert.deepEqual([(await part('Far', 'Tilemap')).parallax, (await get('Far')).scale, (await get('Far')).position], [[0.5, 0.75], [0.5, 0.5], [4, 0.5]]);
  const {parallax, solid} = await part('Near', 'Tilemap');
  assert.deepEqual([parallax, solid, (await part('One', 'MapFrame')).parallaxOrigin], [[1.5, 1], false, [8, 2]]);
  assert.match(warnings.join('\n'), /^The IntGrid layer "Near" has a parallax/);
});

test('entities_stand_by_their_pivot_and_keep_their_fields', async () => {
  const link = (entityIid, levelIid) => ({entityIid, levelIid});
  const chest = entity('Chest', [12, 8], {
    gold: ['Int', 5],
    note: ['String', 'é "a"\nb'],
    none: ['String', null],
    loot: ['Array<LocalEnum.Item>', ['Knife', null]],
    route: ['Array<Point>', [{cx: 2, cy: 1}]],
    key: ['EntityRef', link('Key', 'One')],
    exit: ['EntityRef', link('Gate', 'Two')],
    icon: ['Tile', {tilesetUid: 1, x: 4, y: 0, w: 4, h: 8}],
    text_value: ['String', 'plain'],
    Health_max: ['Int', 9],
    Health_mxa: ['Int', 1],
  }, {__pivot: [0.5, 1], width: 8, defUid: 3, __tags: ['loot'], __tile: {tilesetUid: 1, x: 4, y: 4, w: 4, h: 4}});
  const place = {worldX: 8, worldY: 0, __neighbours: [{levelIid: 'Two', dir: 'e'}], fieldInstances: fieldInstances({music: ['String', 'cave']})};
  const {get, part, warnings, scenes} = await importProject(project(
    [level('One', [entities(chest, entity('Key', [0, 0]))], place), level('Two', [entities(entity('Gate', [0, 0]))])],
    {entities: [{uid: 3, tileRenderMode: 'FitInside'}]},
  ));
  const {kind, values} = await part('Chest', 'Properties');
  assert.deepEqual([kind, values], ['Chest', {
    gold: 5, note: 'é "a"\nb', loot: ['Knife', ''], route: [[2.5, 1.5]], key: `#${(await get('Key')).id}`,
    exit: {scene: scenes[1], entity: `#${(await get('Gate', scenes[1])).id}`},
    icon: {image: 'Maps/sheet.png', cropAt: [4, 0], cropSize: [4, 8]}, text_value: 'plain', Health_max: 9, Health_mxa: 1, tags: ['loot'],
  }]);
  assert.deepEqual([(await get('Chest')).position, (await part('Chest', 'Geometry')).size, (await part('Chest', 'Health')).max], [[3, 1.5], [2, 1], 9]);
  assert.deepEqual((await get('Chest')).components.map(({type}) => type).sort(), ['Geometry', 'Health', 'Properties', 'Sprite']);
  const pixel = await screenshot(scenes[0]);
  assert.deepEqual([pixel(9, 4), pixel(10, 4)], [BLACK, colorAt(4, 4)]);
  assert.deepEqual((await part('One', 'Properties')).values, {music: 'cave', world: {depth: 0, position: [2, 0], neighbours: {e: [scenes[1]]}}});
  assert.match(warnings.join('\n'), /^The property "Health_mxa" of "Chest" sets nothing.*$/);
});

test('an_entity_that_is_named_as_a_prefab_is_a_copy_of_it', async () => {
  const orcs = entities(entity('Orc', [4, 0], {gold: ['Int', 4], Health_max: ['Int', 8]}), entity('Orc', [8, 0], {}, {iid: 'other'}));
  const {get, part} = await importLayers([orcs]);
  assert.deepEqual([(await get('#1')).prefab, (await part('#1', 'Health')).max, (await part('#2', 'Health')).max], ['Orc', 8, 3]);
  assert.deepEqual((await part('#1', 'Properties')).values, {gold: 4, Health_max: 8, mood: 'cross'});
});

test('what_is_not_carried_over_is_named', async () => {
  const tagged = {...sheet, enumTags: [{enumValueId: 'Ice', tileIds: [1]}, {enumValueId: 'Unused', tileIds: []}], customData: [{tileId: 1, data: 'x'}]};
  const tilesets = [tagged, {uid: 2, identifier: 'Icons', relPath: null, embedAtlas: 'LdtkIcons'}, {...sheet, uid: 3, relPath: 'lost.png'}];
  const showing = (tilesetUid) => ({__tile: {tilesetUid, x: 0, y: 0, w: 4, h: 4}, __smartColor: '#00FF00', defUid: 3});
  const things = entities(entity('Mob', [0, 0], {}, showing(2)), entity('Door', [4, 0], {to: ['EntityRef', {entityIid: 'gone'}]}, showing(3)));
  const ground = layer('Tiles', 'Ground', {gridTiles: [tile([0, 0], [16, 0])]});
  const {warnings, part} = await importLayers([layer('Paint', 'New'), things, ground], {tilesets, entities: [{uid: 3, tileRenderMode: 'NineSlice'}]});
  const expected = [/tag "Ice"/, /custom data.*"Sheet"/, /"Ground" has tiles that lie outside/, /"Icons" is built into/, /lost.png/, /nine slices of "Door"/, /"to" points at/, /"New" is of the unknown type "Paint"/];
  assert.equal(warnings.length, expected.length, warnings.join('\n'));
  for (const [i, pattern] of expected.entries()) assert.match(warnings[i], pattern);
  assert.equal((await part('Mob', 'Sprite')).tint, '#00FF00FF');
});

test('a_project_that_cannot_be_imported_says_why_and_makes_no_scene', async () => {
  const second = (other, defs) => project([level('Good', []), other], defs);
  const painted = (...gridTiles) => level('Bad', [layer('Tiles', 'Ground', {gridTiles})]);
  const cases = [
    [second(level('Bad', null, {externalRelPath: 'gone.ldtkl'})), 'not_found', /needs a level.*gone.ldtkl/],
    [second(level('Bad', null, {externalRelPath: '../../out.ldtkl'})), 'refused', /leads out.*in LDtk/],
    [second(level('../Bad', [])), 'invalid_argument', /can't name a scene/],
    [second(level('GOOD', [])), 'invalid_argument', /two levels/],
    [second(level('Bad', [intGrid('Walls', [], {intGridCsv: [1]})])), 'invalid_argument', /"Walls" in "Bad" is not the 64 whole numbers/],
    [second(level('Bad', [intGrid('Walls', [], {__cWid: 9000, __cHei: 9000})])), 'limit', /64 million/],
    [second(painted(tile([1e6, 0], [0, 0]))), 'limit', /within 16000 cells/],
    [second(painted(tile([0], [0, 0]))), 'invalid_argument', /"px" must be an array of at least 2 numbers/],
    [second(painted(tile([0, 0], [0, 0])), {tilesets: []}), 'invalid_argument', /no tileset/],
    [project(Array.from({length: 1001}, (_, i) => level(`L${i}`, []))), 'limit', /1000 levels/],
    [project([]), 'invalid_argument', /not an LDtk project with levels/],
    [level('One', []), 'invalid_argument', /one level.*\.ldtk file/],
    [JSON.stringify(project([])).slice(0, -9), 'invalid_argument', /line 1/],
    [JSON.stringify(project([])).padEnd((64 << 20) + 1), 'limit', /may have 64 MB/, 'json'],
  ];
  for (const [contents, code, message, ending] of cases) {
    const args = writeProject(contents, ending);
    const error = await server.fails('scene_import', args);
    assert.match(error.message, message);
    assert.deepEqual([error.code, fs.existsSync(path.join(server.folder, args.scene))], [code, false]);
  }
});

const painted = (names, row) => project(names.map((name) => level(name, [intGrid('Walls', [row], {autoLayerTiles: [tile([0, 0], [0, 0])]})])));

async function firstCells(client, folder) {
  const scenes = (await client.call('project_info')).scenes.filter(({name}) => name.startsWith(`${folder}/`));
  const read = async ({name}) => (await client.call('entity_get', {scene: name, entity: 'Walls'})).entity.components.find(({tiles}) => tiles).tiles[0][0];
  return (await Promise.all(scenes.map(read))).join('');
}

test('levels_go_over_scenes_only_when_asked_and_then_all_do', async () => {
  const args = writeProject(painted(['B'], '1'));
  await server.call('scene_import', args);
  server.writeFiles({[args.path]: JSON.stringify(painted(['A', 'B', 'C'], '2'))});
  assert.equal((await server.fails('scene_import', args)).code, 'conflict');
  await server.call('scene_import', {...args, replace: true, dryRun: true});
  assert.equal(await firstCells(server, args.scene), '1');
  assert.equal((await server.call('scene_import', {...args, replace: true})).saved, false);
  assert.equal(await firstCells(server, args.scene), '222');
  await server.call('scene_undo', {scene: `${args.scene}/B`});
  assert.equal(await firstCells(server, args.scene), '212');
});

test('after_any_kill_all_levels_are_imported_or_none_and_a_retry_does_it_once', async () => {
  const maps = {'Maps/old.ldtk': JSON.stringify(painted(['B', 'D'], '1')), 'Maps/new.ldtk': JSON.stringify(painted([...'ABCDEF'], '2'))};
  let mortal = await startServer({files: {...files, ...maps}});
  for (let round = 0; round < (isBrief ? 2 : 6); round++) {
    const args = {path: 'Maps/new.ldtk', scene: `Round${round}`, replace: true, requestKey: `key ${round}`};
    await mortal.call('scene_import', {path: 'Maps/old.ldtk', scene: args.scene});
    let changes = 1 + round * 3;
    const watcher = fs.watch(path.join(mortal.folder, args.scene), () => --changes || mortal.child.kill('SIGKILL'));
    await mortal.call('scene_import', args).catch(() => {});
    watcher.close();
    await mortal.kill();
    mortal = await startServer({folder: mortal.folder});
    assert.match(await firstCells(mortal, args.scene), /^(11|222222)$/);
    await mortal.call('scene_import', args);
    assert.equal(await firstCells(mortal, args.scene), '222222');
    assert.equal((await mortal.call('scene_history', {scene: `${args.scene}/B`})).edits.length, 1);
  }
  await mortal.stop();
});
