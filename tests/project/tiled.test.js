import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {PNG} from 'pngjs';

import {root, shareServer} from '../support/harness.js';
import {
  FLIP_DIAGONAL, FLIP_X, FLIP_Y, base64, colorAt, csv, layer, makeGif, makePng, properties, tileset, tmx,
} from './tiled_maps.js';

const server = shareServer({
  files: {
    'Maps/sheet.png': makePng(16, 16),
    'Maps/tall.png': makePng(23, 21, (x, y) => ((x + y) % 5 ? colorAt(x, y, 200) : [255, 0, 255, 255])),
    'Maps/sheet.gif': makeGif(8, 4),
    'Assets/tree.png': makePng(6, 9, (x, y) => colorAt(x, y, 10)),
  },
});

let mapCount = 0;

/** Writes a map, and gives the arguments that import it. */
function writeMap(contents) {
  const scene = `Map${++mapCount}`;
  const file = `Maps/${scene}.${typeof contents === 'string' ? 'tmx' : 'json'}`;
  server.writeFiles({[file]: contents});
  return {path: file, scene};
}

async function importMap(contents) {
  const args = writeMap(contents);
  const {warnings} = await server.call('scene_import', args);
  const get = async (entity) => (await server.call('entity_get', {scene: args.scene, entity})).entity;
  const part = async (entity, type) => (await get(entity)).components.find((one) => one.type === type);
  return {...args, warnings, get, part};
}

async function screenshot(scene, width) {
  const {content} = await server.result('screenshot', {scene, width});
  const image = content.find((item) => item.type === 'image');
  assert.ok(image, content[0].text);
  return PNG.sync.read(Buffer.from(image.data, 'base64'));
}

const pixel = (png, x, y) => [...png.data.subarray((y * png.width + x) * 4).subarray(0, 4)];
const allFlips = Array.from({length: 8}, (_, i) => 6 + i * FLIP_DIAGONAL);
const jsonSheet = {firstgid: 1, name: 'Sheet', tilewidth: 4, tileheight: 4, image: 'sheet.png'};

function jsonMap(layers, more = {}) {
  return {type: 'map', width: 3, height: 2, tilewidth: 4, tileheight: 4, tilesets: [jsonSheet], layers, ...more};
}

test('every_encoding_gives_the_same_tiles', async () => {
  const numbers = [2, 0, 2, 16, FLIP_X + 2, 2];
  const ground = {type: 'tilelayer', name: 'Ground', width: 3, height: 2};
  const maps = [
    tmx(3, 2, tileset() + layer(3, 2, csv(numbers))),
    tmx(3, 2, tileset() + layer(3, 2, `<data>${numbers.map((n) => (n ? `<tile gid="${n}"/>` : '<tile/>')).join('')}</data>`)),
    jsonMap([{...ground, data: numbers}]),
  ];
  for (const compression of ['', 'zlib', 'gzip', 'zstd']) {
    const data = base64(numbers, compression);
    maps.push(
      tmx(3, 2, tileset() + layer(3, 2, `<data encoding="base64" compression="${compression}">\n ${data}\n</data>`)),
      jsonMap([{...ground, encoding: 'base64', compression, data}]),
    );
  }
  for (const map of maps) {
    const {part, warnings} = await importMap(map);
    const {tiles, legend, tilesets} = await part('Ground', 'Tilemap');
    assert.deepEqual(warnings, []);
    assert.deepEqual(tiles, ['a.a', 'bca']);
    assert.deepEqual(legend, ['a tile=2', 'b tile=16', 'c tile=2 flip=x']);
    assert.deepEqual(tilesets, ['first=1 grid=4,4 image=Maps/sheet.png']);
  }
  assert.equal(server.readFile('Assets/Maps/sheet.png'), server.readFile('Maps/sheet.png'));
});

test('all_eight_flips_put_each_pixel_where_tiled_does', async () => {
  const numbers = Array(4).fill([...allFlips, ...allFlips]).flat();
  const {scene} = await importMap(tmx(16, 4, tileset() + layer(16, 4, csv(numbers))));
  const picture = await screenshot(scene, 64);
  assert.deepEqual([picture.width, picture.height], [64, 16]);
  for (const [column, number] of allFlips.entries()) {
    for (let i = 0; i < 16; i++) {
      let [x, y] = [i % 4, i >> 2];
      const shown = pixel(picture, column * 4 + x, y);
      if (number & FLIP_X) x = 3 - x;
      if (number & FLIP_Y) y = 3 - y;
      if (number & FLIP_DIAGONAL) [x, y] = [y, x];
      assert.deepEqual(shown, colorAt(4 + x, 4 + y), `flips ${column}, pixel ${i}`);
    }
  }
});

const gifMap = tmx(16, 1, tileset().replace(/sheet.png.*"/, 'sheet.gif"') + layer(16, 1, csv(Array(16).fill(2))));

test('a_tileset_may_be_a_gif', async () => {
  const {scene} = await importMap(gifMap);
  assert.deepEqual(pixel(await screenshot(scene, 64), 1, 2), [42, 234, 40, 255]);
});

function chunk(x, y, number) {
  const numbers = Array.from({length: 256}, (_, i) => (i % 3 ? number : 0));
  return `<chunk x="${x}" y="${y}" width="16" height="16">${numbers}</chunk>`;
}

const infiniteMap = tmx(5, 5, tileset() + layer(5, 5, `<data encoding="csv">${chunk(-16, -16, 1)}${chunk(16, 0, 7)}</data>`), {infinite: 1});

test('an_infinite_map_keeps_its_coordinates', async () => {
  const {get, part, scene} = await importMap(infiniteMap);
  const {tiles} = await part('Ground', 'Tilemap');
  assert.deepEqual((await get('Ground')).position, [-16, -16]);
  assert.deepEqual([tiles.length, tiles[16]], [32, `${'.'.repeat(32)}.bb.bb.bb.bb.bb.`]);
  const picture = await screenshot(scene, 192);
  assert.deepEqual([picture.height, pixel(picture, 132, 64)], [128, colorAt(8, 4)]);
});

test('the_largest_first_number_wins_where_tilesets_overlap', async () => {
  const second = tileset('', 'firstgid="5"').replace('sheet.png', 'tall.png');
  const {scene} = await importMap(tmx(16, 1, second + tileset() + layer(16, 1, csv([4, 6, ...Array(14).fill(0)]))));
  const picture = await screenshot(scene, 64);
  assert.deepEqual([pixel(picture, 0, 0), pixel(picture, 4, 0)], [colorAt(12, 0), colorAt(4, 0, 200)]);
});

test('a_layer_may_use_thousands_of_different_tiles', async () => {
  server.writeFiles({'Maps/dots.png': makePng(50, 50)});
  const dots = '<tileset firstgid="1" tilewidth="1" tileheight="1"><image source="dots.png"/></tileset>';
  const numbers = Array.from({length: 5000}, (_, i) => (i % 2500) + 1);
  const {scene} = await importMap(tmx(100, 50, dots + layer(100, 50, csv(numbers)), {tilewidth: 1, tileheight: 1}));
  const expected = numbers.flatMap((number) => colorAt((number - 1) % 50, Math.floor((number - 1) / 50)));
  assert.ok((await screenshot(scene, 100)).data.equals(Buffer.from(expected)));
});

test('only_tiles_with_collision_shapes_block_even_when_hidden', async () => {
  const wall = '<tile id="1"><objectgroup><object x="0" y="0" width="4" height="4"/></objectgroup></tile>';
  const hero = `<object name="Hero" x="2" y="2">${properties({is_player: true, 'GridMovement.stepTime': 0.05})}<point/></object>`;
  const walls = layer(5, 1, csv([1, 1, 1, 2, 1]), 'name="Walls" visible="0"');
  const {scene} = await importMap(tmx(5, 1, `${tileset(wall)}${walls}<objectgroup>${hero}</objectgroup>`));
  const game = await server.play(scene);
  await game.step({frames: 60, acts: [{type: 'hold', action: 'Right'}]});
  assert.deepEqual(await game.read('Hero', 'position'), [2.5, 0.5]);
});

test('collision_shapes_come_in_as_slopes_and_slabs_where_they_are_those', async () => {
  const polygon = (points) => `<object x="0" y="4"><polygon points="${points}"/></object>`;
  const shapes = [
    polygon('0,0 4.1,-3.9 4,0'),
    polygon('0,0 0,-2 4,-4 4,0'),
    '<object x="0" y="0" width="4" height="1"/>',
    '<object x="4" y="0" width="4" height="2" rotation="90"/>',
    polygon('0,0 2,-4 4,0'),
    '<object x="0" y="0" width="4" height="4"><ellipse/></object>',
  ];
  const tiles = shapes.map((shape, id) => `<tile id="${id}"><objectgroup>${shape}</objectgroup></tile>`).join('');
  const cells = [1, 2, 3, 4, 5, 6, FLIP_DIAGONAL + 3, FLIP_Y + 1, FLIP_Y + 3, FLIP_X + 1];
  const {part, warnings} = await importMap(tmx(10, 1, tileset(tiles) + layer(10, 1, csv(cells))));
  assert.deepEqual((await part('Ground', 'Tilemap')).legend, [
    'a tile=1 slope=up',
    'b tile=2 slope=0.5,1',
    'c tile=3 slab=0,0,1,0.25',
    'd tile=4 slab=0.5,0,1,1',
    'e tile=5',
    'f tile=6',
    'g tile=3 flip=d slab=0,0,0.25,1',
    'h tile=1 flip=y',
    'i tile=3 flip=y slab=0,0.75,1,1',
    'j tile=1 flip=x slope=down',
  ]);
  assert.deepEqual(warnings.map((warning) => warning.split(',')[0]), ['Some collision shapes of the tileset "Sheet" cover part of a tile']);
});

test('objects_become_entities_where_tiled_shows_them', async () => {
  const {get, part} = await importMap(tmx(9, 9, `${tileset()}
    <group name="Group" offsetx="4"><objectgroup name="Things" offsety="8" opacity="0.5">
      <object id="7" name="Box" x="8" y="4" width="8" height="4" rotation="90"/>
      <object name="Pond" x="0" y="0" width="4" height="12" visible="0"><ellipse/></object>
      <object name="Route" x="4" y="4"><polyline points="0,0 8,-2"/></object>
      <object name="Yard" x="4" y="4"><polygon points="0,0 8,0 0,4"/></object>
      <object name="Spot" x="6" y="2"><point/></object>
      <object name="Chest" gid="${FLIP_X + 6}" x="4" y="8" width="8" height="4"/>
      <object name="Sign" x="0" y="0" width="8" height="8"><text pixelsize="2" color="#ff0000">Hi &amp; bye</text></object>
    </objectgroup></group>`));
  const box = await get('/Group/Things/Box');
  assert.deepEqual([box.id, box.position, box.worldPosition, box.rotation], [7, [1.5, 2], [2.5, 4], 90]);
  const shape = async (name, key) => [(await part(name, 'Geometry')).shape, (await part(name, 'Geometry'))[key]];
  assert.deepEqual(await shape('Box', 'size'), ['Rectangle', [2, 1]]);
  assert.deepEqual(await shape('Pond', 'size'), ['Ellipse', [1, 3]]);
  assert.deepEqual(await shape('Route', 'points'), ['Polyline', [[0, 0], [2, -0.5]]]);
  assert.equal((await part('Yard', 'Geometry')).shape, 'Polygon');
  assert.deepEqual([(await part('Spot', 'Geometry')).shape, (await get('Spot')).position], ['Point', [1.5, 0.5]]);
  assert.equal((await get('Pond')).visible, false);
  const {size, flipX, cropAt, tint} = await part('Chest', 'Sprite');
  assert.deepEqual([(await get('Chest')).position, size, flipX, cropAt, tint], [[2, 1.5], [2, 1], true, [4, 4], '#FFFFFF80']);
  const sign = await part('Sign', 'Text');
  assert.deepEqual([sign.value, sign.size, sign.color], ['Hi & bye', 0.5, '#FF000080']);
});

test('an_object_lies_over_its_template_and_its_tile', async () => {
  const tile = `<tile id="2" type="Loot">${properties({gold: 1, shiny: true})}</tile>`;
  server.writeFiles({
    'Maps/sheet.tsx': tileset(tile, ''),
    'Maps/Parts/chest.tx': `<template><tileset firstgid="11" source="../sheet.tsx"/>
      <object name="Chest" gid="13" width="8" height="8">${properties({gold: 2, key: 'red'})}</object></template>`,
  });
  const {get, part} = await importMap(tmx(9, 9, `<tileset firstgid="1" source="sheet.tsx"/><objectgroup>
    <object template="Parts/chest.tx" x="0" y="8">${properties({key: 'blue'})}</object></objectgroup>`));
  assert.deepEqual([(await get('Chest')).position, (await part('Chest', 'Sprite')).cropAt], [[1, 1], [8, 0]]);
  const {kind, values} = await part('Chest', 'Properties');
  assert.deepEqual([kind, values], ['Loot', {gold: 2, shiny: true, key: 'blue'}]);
});

test('custom_properties_set_components_and_the_others_are_kept', async () => {
  const own = {on_interact: 'chat', on_tick: 'absent', 'health.MAX': 9, 'Health.mxa': 1, 'Timer.seconds': 'soon', mood: 'calm'};
  server.writeFiles({'Scripts/town.json': {scripts: {chat: [], arrive: [{action: 'SET_WARP_STATE', string: 'here'}]}}});
  const {part, warnings, scene} = await importMap(tmx(2, 2, `${properties({on_load: 'arrive'})}
    <objectgroup><object name="Bob" x="0" y="0">${properties(own)}</object></objectgroup>`));
  const {onInteract, onTick} = await part('Bob', 'ScriptSlots');
  assert.deepEqual([onInteract, onTick, (await part('Bob', 'Health')).max], ['chat', 'absent', 9]);
  assert.deepEqual((await part('Bob', 'Properties')).values, {'Health.mxa': 1, 'Timer.seconds': 'soon', mood: 'calm'});
  assert.equal(warnings.length, 3);
  assert.match(warnings.join('\n'), /"Health.mxa" of "Bob".*"max".*\n.*Timer.seconds.*\n.*"absent"/);
  const game = await server.play(scene);
  await game.step(1);
  assert.equal(await game.read('warpState'), 'here');
});

test('what_is_not_carried_over_is_a_warning', async () => {
  const animated = '<tile id="0"><animation><frame tileid="3" duration="100"/><frame tileid="16" duration="100"/></animation></tile>';
  const lost = tileset('', 'firstgid="50"').replace('sheet.png', 'lost.png');
  const {warnings, part} = await importMap(tmx(2, 1, tileset(animated) + lost + layer(2, 1, csv([1, 40]), 'name="Sky" mode="add"')));
  assert.match(warnings.join('\n'), /lost.png.*\n.*uses tiles.*does not have.*\nAnimations.*does not have.*\n.*blend mode of the layer "Sky"/);
  assert.deepEqual((await part('Sky', 'Tilemap')).legend, ['a tile=4 frames=4:0.1']);
});

const animation = (id, frames) => `<tile id="${id}"><animation>${frames.map(([tile, duration]) => `<frame tileid="${tile}" duration="${duration}"/>`).join('')}</animation></tile>`;

async function runPicture(game, width) {
  const {content} = await server.result('screenshot', {run: game.run, width});
  return PNG.sync.read(Buffer.from(content.find((item) => item.type === 'image').data, 'base64'));
}

test('animated_tiles_show_each_frame_for_its_time_in_layers_and_as_objects', async () => {
  const tiles = animation(0, [[5, 100], [2, 200], [8, 200]]) + animation(1, [[1, 250], [2, 250]]) + animation(2, [[3, 100], [4, 0]]);
  const objects = `<objectgroup><object name="Uneven" gid="${FLIP_X + 1}" x="16" y="4" width="8" height="4"/><object name="Even" gid="2" x="24" y="4"/></objectgroup>`;
  const {scene, part, warnings} = await importMap(tmx(16, 1, tileset(tiles) + layer(16, 1, csv([1, FLIP_X + 1, 3, ...Array(13).fill(0)])) + objects));
  assert.deepEqual([warnings, (await server.call('scene_check', {scene})).problems], [[], []]);
  assert.equal((await part('Ground', 'Tilemap')).legend[0], 'a tile=6 frames=6:0.1,3:0.2,9');
  assert.equal((await part('Even', 'Sprite')).frameCount, 2);
  const game = await server.play(scene);
  const corner = (tile, x = 0) => colorAt((tile % 4) * 4 + x, (tile >> 2) * 4);
  for (const [steps, uneven, even, last] of [[5, 5, 1, 3], [1, 2, 1, 4], [11, 2, 2, 4], [1, 8, 2, 4], [12, 5, 1, 4]]) {
    await game.step(steps);
    const picture = await runPicture(game, 64);
    assert.deepEqual([0, 4, 8, 17, 24].map((x) => pixel(picture, x, 0)), [corner(uneven), corner(uneven, 3), corner(last), corner(uneven, 3), corner(even)]);
  }
});

test('a_bad_frame_in_a_legend_is_a_problem', async () => {
  const legend = ['a frames=1,x', 'b frames=1:-1', 'c frames=', 'd frames=1,', 'e frames=1,17'];
  const {scene} = await importMap(tmx(1, 1, tileset() + layer(1, 1, csv([1]))));
  await server.call('component_set', {scene, entity: 'Ground', component: 'Tilemap', values: {tiles: ['abcde'], legend}});
  const messages = (await server.call('scene_check', {scene})).problems.map(({message}) => message).join('\n');
  assert.equal(messages.match(/frames takes up to 1000/g).length, 4);
  assert.match(messages, /Tile 17 is outside/);
});

test('parallax_multiplies_through_groups_and_counts_from_the_maps_origin', async () => {
  const camera = `<objectgroup><object name="Eye" x="40" y="8">${properties({'Camera.size': 2})}<point/></object></objectgroup>`;
  const far = `<group parallaxx="0.5">${layer(16, 4, csv(Array.from({length: 64}, (_, i) => (i % 16) + 1)), 'name="Hills" parallaxx="0.5"')}
    <objectgroup parallaxy="0"><object name="Cloud" gid="1" x="0" y="4"/></objectgroup></group>`;
  const {scene, part, warnings} = await importMap(tmx(16, 4, tileset() + far + camera, {parallaxoriginx: 24, parallaxoriginy: 8}));
  assert.deepEqual([warnings, (await part('Hills', 'Tilemap')).parallax, (await part('Cloud', 'Sprite')).parallax], [[], [0.25, 1], [0.5, 0]]);
  assert.deepEqual((await part(`${scene}.tmx`, 'MapFrame')).parallaxOrigin, [6, 2]);
  // The camera is 16 pixels past the origin, so the hills have come 12 along: it sees their pixel 28.
  const picture = await screenshot(scene, 256);
  assert.deepEqual(pixel(picture, 130, picture.height / 2 + 2), colorAt(12, 4));
});

test('an_image_layer_repeats', async () => {
  const {scene, warnings} = await importMap(tmx(16, 8, '<imagelayer name="Sky" offsetx="3" repeatx="1"><image source="sheet.png"/></imagelayer>', {backgroundcolor: '#000000'}));
  const picture = await screenshot(scene, 67);
  assert.deepEqual([warnings, pixel(picture, 0, 2), pixel(picture, 52, 2), pixel(picture, 52, 20)], [[], colorAt(13, 2), colorAt(1, 2), [0, 0, 0, 255]]);
});

test('a_tile_object_has_the_collision_shapes_of_its_tile', async () => {
  const shapes = [
    '<object x="0" y="2" width="2" height="2"/>',
    '<object x="0" y="4"><polygon points="0,0 4,0 4,-4"/></object>',
    '<object x="1" y="1" width="2" height="2"><ellipse/></object><object name="Foot" x="0" y="3" width="4" height="1"/>',
    '<object x="0" y="0"><polygon points="0,0 4,4 4,0 0,4"/></object>',
  ];
  const tiles = shapes.map((shape, id) => `<tile id="${id}"><objectgroup>${shape}</objectgroup></tile>`).join('');
  const {part, warnings, scene} = await importMap(tmx(9, 9, `${tileset(tiles)}<objectgroup>
    <object name="Crate" gid="${FLIP_X + 1}" x="8" y="4" width="8" height="4"/><object name="Ramp" gid="${FLIP_Y + 2}" x="0" y="20"/>
    <object name="Bell" gid="3" x="0" y="30">${properties({'Collider.isTrigger': true})}</object><object name="Knot" gid="4" x="20" y="20"/>
    <object name="Own" gid="1" x="20" y="30">${properties({'Collider.size': '3, 3'})}</object>
    <object name="Hero" x="2" y="3">${properties({is_player: true, 'Collider.size': '0.5, 0.5'})}<point/></object></objectgroup>`));
  const form = async (name, ...keys) => Promise.all(keys.map(async (key) => (await part(name, 'Collider'))[key]));
  assert.deepEqual(await form('Crate', 'size', 'offset'), [[1, 0.5], [0.5, 0.25]]);
  assert.deepEqual(await form('Ramp', 'shape', 'points'), ['Polygon', [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5]]]);
  assert.deepEqual(await form('Bell', 'shape', 'size', 'isTrigger'), ['Circle', [0.5, 0.5], true]);
  assert.deepEqual(await form('Foot', 'size', 'offset', 'isTrigger'), [[1, 0.25], [0, 0.375], true]);
  assert.deepEqual([await form('Own', 'size', 'offset'), await part('Knot', 'Collider')], [[[3, 3], [0, 0]], undefined]);
  assert.match(warnings.join('\n'), /^Objects from the tileset "Sheet".*cross themselves.*$/);
  const game = await server.play(scene);
  await game.step({frames: 60, acts: [{type: 'hold', action: 'Right'}]});
  assert.deepEqual(await game.read('Hero', 'position'), [2.75, 0.75]);
});

test('a_class_gives_its_defaults_beneath_all_else', async (context) => {
  const write = (propertyTypes) => server.writeFiles({'game.tiled-project': {propertyTypes}});
  context.after(() => fs.rmSync(path.join(server.folder, 'game.tiled-project')));
  const member = (name, type, value, propertyType) => ({name, type, value, propertyType});
  write([
    {name: 'Orc', members: [member('Health.max', 'int', 7), member('gold', 'int', 1), member('mood', 'string', 'calm'), member('club', 'class', {weight: 5}, 'Club')]},
    {name: 'Club', members: [member('weight', 'int', 1), member('glow', 'color', '#80112233')]},
  ]);
  const map = tmx(2, 2, `${tileset(`<tile id="0" type="Orc">${properties({gold: 2})}</tile>`)}<objectgroup><object name="Grok" gid="1"/></objectgroup>`);
  const {part, warnings} = await importMap(map);
  assert.deepEqual([warnings, (await part('Grok', 'Health')).max], [[], 7]);
  assert.deepEqual((await part('Grok', 'Properties')).values, {gold: 2, mood: 'calm', club: {weight: 5, glow: '#11223380'}});
  write([{name: 'Orc', members: [member('a', 'class', {}, 'Orc'), member('b', 'class', {}, 'Orc')]}]);
  assert.match((await server.fails('scene_import', writeMap(map))).message, /"Orc" holds itself/);
});

test('each_property_that_would_decide_play_and_does_not_is_named', async () => {
  const ledge = `<objectgroup><object type="Ledge" width="4" height="1">${properties({oneWay: true})}</object></objectgroup>`;
  const tiles = `${properties({biome: 'ice'})}<tile id="0" type="Lava">${properties({collides: true, 'Health.max': 2})}</tile><tile id="1">${ledge}</tile>`;
  const crate = `<object x="0" y="0">${properties({bodyType: 'dynamic', mood: 'calm'})}</object>`;
  const {warnings} = await importMap(tmx(2, 1, `${properties({gravity: 9})}${tileset(tiles)}
    ${layer(2, 1, properties({is_solid: true}) + csv([1, 2]))}<objectgroup>${crate}${crate}</objectgroup>`));
  assert.deepEqual(warnings.map((warning) => warning.split(/ is | cover/)[0]), [
    'The property "biome" of the tileset "Sheet"',
    'The class "Lava" of tiles of the tileset "Sheet" in tile layers',
    'The property "collides" of tiles of the tileset "Sheet" in tile layers',
    'The property "Health.max" of tiles of the tileset "Sheet" in tile layers',
    'The class "Ledge" of collision shapes in the tileset "Sheet"',
    'The property "oneWay" of collision shapes in the tileset "Sheet"',
    'The property "is_solid" of "Ground"',
    'The property "bodyType" of objects',
    `The property "gravity" of "Map${mapCount}.tmx"`,
  ]);
});

test('a_class_property_has_the_same_values_in_json_and_in_xml', async (context) => {
  const member = (name, type, value) => `<property name="${name}" type="${type}" value="${value}"/>`;
  const nested = (name, type, inside) => `<property name="${name}" type="class" propertytype="${type}"><properties>${inside}</properties></property>`;
  const inXml = nested('lock', 'Lock', member('key', 'object', 7) + member('turns', 'int', 3) + nested('look', 'Look', member('glow', 'color', '#80112233')));
  const inJson = {name: 'lock', type: 'class', propertytype: 'Lock', value: {key: 7, turns: 3, look: {glow: '#80112233'}}};
  const xml = tmx(2, 2, `<objectgroup><object id="7" name="Gate"><properties>${inXml}</properties></object></objectgroup>`);
  const json = jsonMap([{type: 'objectgroup', objects: [{id: 7, name: 'Gate', properties: [inJson]}]}]);
  const read = async (map) => {
    const {part, warnings} = await importMap(map);
    return [(await part('Gate', 'Properties')).values.lock, warnings.map((warning) => warning.split(' is ')[0])];
  };
  const lock = {key: '#7', turns: 3, look: {glow: '#11223380'}};
  assert.deepEqual(await read(xml), [lock, []]);
  assert.deepEqual(await read(json), [{...lock, key: 7}, ['The member "key" of the property "lock"']]);

  const members = [{name: 'key', type: 'object'}, {name: 'turns', type: 'int'}, {name: 'look', type: 'class', propertyType: 'Look'}, {name: 'rusty', type: 'bool', value: true}];
  server.writeFiles({'game.tiled-project': {propertyTypes: [{name: 'Lock', type: 'class', members}]}});
  context.after(() => fs.rmSync(path.join(server.folder, 'game.tiled-project')));
  for (const map of [xml, json]) assert.deepEqual(await read(map), [{...lock, rusty: true}, []]);
});

test('a_damaged_picture_of_a_map_is_a_warning', async () => {
  server.writeFiles({'Maps/cut.png': makePng(16, 16).subarray(0, 60)});
  const {warnings} = await importMap(tmx(1, 1, tileset().replace('sheet.png', 'cut.png') + layer(1, 1, csv([1]))));
  assert.deepEqual(warnings, ['The picture Maps/cut.png is damaged or cut short.']);
});

test('a_map_that_cannot_be_imported_says_why_and_changes_nothing', async () => {
  const packed = (data) => tmx(2, 2, tileset() + layer(2, 2, `<data encoding="base64" compression="zlib">${data}</data>`));
  const far = `<data encoding="csv">${chunk(0, 0, 1)}${chunk(1e6, 1e6, 1)}</data>`;
  const cases = [
    [tmx(2, 2, '', {orientation: 'isometric'}), 'invalid_argument', /"isometric".*only orthogonal/],
    [tmx(2, 2, '<tileset firstgid="1" source="gone.tsx"/>'), 'not_found', /needs a tileset.*Maps\/gone.tsx/],
    [tmx(2, 2, '<tileset firstgid="1" source="../../out.tsx"/>'), 'refused', /leads out of the project/],
    [tmx(2, 2, layer(2, 2, csv([1, 1, 1, 1]))), 'invalid_argument', /no tileset/],
    [tmx(2, 2, tileset() + layer(2, 2, csv([1, 1, 1]))), 'invalid_argument', /"Ground" is truncated: it holds 3 of the 4/],
    [packed(base64([1, 2, 3, 4], 'zlib').slice(0, 12)), 'invalid_argument', /"Ground" is damaged or truncated/],
    [packed(base64(Array(9999).fill(1), 'zlib')), 'invalid_argument', /"Ground" holds more than the 4 tiles/],
    [tmx(2, 2, tileset()).slice(0, -9), 'invalid_argument', /line 4, column \d+: broken XML/],
    [tmx(1, 2e6, layer(1, 2e6, csv([]))), 'limit', /1000000 rows/],
    [tmx(9000, 9000, ''), 'limit', /64 million/],
    [tmx(2, 2, tileset() + layer(2, 2, far), {infinite: 1}), 'limit', /64 million/],
    [tmx(2, 2, '<group>'.repeat(101) + '</group>'.repeat(101)), 'limit', /100 levels/],
    [tileset(), 'invalid_argument', /is not a Tiled map/],
  ];
  for (const [map, code, message] of cases) {
    const args = writeMap(map);
    const error = await server.fails('scene_import', args);
    assert.match(error.message, message);
    assert.equal(error.code, code);
    assert.equal((await server.fails('scene_tree', {scene: args.scene})).code, 'not_found');
  }
});

test('an_import_goes_over_a_scene_only_when_asked_and_can_be_undone', async () => {
  const {scene, part} = await importMap(tmx(1, 1, tileset() + layer(1, 1, csv([1]))));
  const args = {...writeMap(tmx(2, 1, tileset() + layer(2, 1, csv([0, 1])))), scene};
  assert.equal((await server.fails('scene_import', args)).code, 'conflict');
  await server.call('scene_import', {...args, replace: true, dryRun: true});
  assert.deepEqual((await part('Ground', 'Tilemap')).tiles, ['a']);
  const {revision} = await server.call('scene_import', {...args, replace: true});
  assert.deepEqual((await part('Ground', 'Tilemap')).tiles, ['.a']);
  await server.call('scene_undo', {scene, ifRevision: revision});
  assert.deepEqual((await part('Ground', 'Tilemap')).tiles, ['a']);
});

const environment = {...process.env, QT_QPA_PLATFORM: 'offscreen'};
const hasTiled = !spawnSync('tmxrasterizer', ['--version'], {env: environment}).error;
const samples = path.join(root, '../shared/tiled');

/** Compares every pixel that Tiled paints. What it leaves clear shows our background. */
async function assertLooksAsInTiled(file, scene) {
  const output = path.join(server.folder, `${scene}.png`);
  const words = ['--no-smoothing', path.join(server.folder, file), output];
  assert.equal(spawnSync('tmxrasterizer', words, {env: environment}).status, 0);
  const theirs = PNG.sync.read(fs.readFileSync(output));
  const ours = await screenshot(scene, theirs.width);
  assert.deepEqual([ours.width, ours.height], [theirs.width, theirs.height]);
  let compared = 0;
  for (let at = 0; at < theirs.data.length; at += 4) {
    if (theirs.data[at + 3] < 255) continue;
    compared++;
    if ([0, 1, 2].some((i) => Math.abs(ours.data[at + i] - theirs.data[at + i]) > 5)) {
      const [x, y] = [(at / 4) % ours.width, Math.floor(at / 4 / ours.width)];
      assert.fail(`${file} at ${x}, ${y}: ${pixel(ours, x, y)}, and in Tiled ${pixel(theirs, x, y)}`);
    }
  }
  assert.ok(compared > 100);
}

test('our_maps_look_as_they_do_in_tmxrasterizer', {skip: !hasTiled}, async () => {
  const sheets = `${tileset()}
    <tileset firstgid="20" name="Tall" tilewidth="6" tileheight="8" margin="1" spacing="2">
      <tileoffset x="-1" y="2"/><image source="tall.png" trans="ff00ff"/></tileset>
    <tileset firstgid="40" name="Trees" tilewidth="6" tileheight="9"><tile id="3"><image source="../Assets/tree.png"/></tile></tileset>`;
  const filled = (pick, attributes) => layer(16, 6, csv(Array.from({length: 96}, (_, i) => pick(i))), attributes);
  const ground = filled((i) => (i % 16) + 1);
  const tall = filled((i) => (i % 7 < 2 ? 0 : [20, 24, 43][i % 3] + (i % 8) * FLIP_DIAGONAL));
  const veil = filled((i) => (i % 2) * 5, 'name="Veil" opacity="0.5" offsetx="3" offsety="-2"');
  const sky = '<imagelayer name="Sky" offsetx="50" offsety="10"><image source="tall.png"/></imagelayer>';
  const maps = [
    ...['right-down', 'right-up', 'left-down', 'left-up'].map((renderorder) => tmx(16, 6, sheets + ground + tall, {renderorder})),
    tmx(16, 6, `${sheets}${ground}<group offsetx="2" tintcolor="#ff8040" opacity="0.8">${veil}</group>${sky}`),
    tmx(16, 6, sheets + ground + tall, {tileheight: 6}),
    infiniteMap,
    gifMap,
  ];
  for (const map of maps) {
    const {path: file, scene} = await importMap(map);
    await assertLooksAsInTiled(file, scene);
  }
});

test('the_sample_maps_import_and_start', {skip: !fs.existsSync(samples)}, async (context) => {
  fs.cpSync(`${samples}/`, path.join(server.folder, 'Samples'), {recursive: true, dereference: true});
  const maps = ['orthogonal-outside.tmx', 'perspective_walls.tmx', 'sticker-knight/map/sandbox.tmx', 'sticker-knight/map/sandbox2.tmx', 'sticker-knight/ui/title.json'];
  for (const [index, map] of maps.entries()) {
    await server.call('scene_import', {path: `Samples/${map}`, scene: `Sample${index}`});
    await (await server.play(`Sample${index}`)).step(2);
  }
  await context.test('and_their_tile_layers_look_as_in_tmxrasterizer', {skip: !hasTiled}, async () => {
    for (const [index, map] of maps.slice(0, 2).entries()) {
      const tiles = server.readFile(`Samples/${map}`).replace(/<objectgroup[^]*<\/objectgroup>/, '');
      const args = {path: `Samples/tiles${index}.tmx`, scene: `Tiles${index}`};
      server.writeFiles({[args.path]: tiles});
      await server.call('scene_import', args);
      await assertLooksAsInTiled(args.path, args.scene);
    }
  });
});
