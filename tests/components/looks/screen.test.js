// Screen: where it shows, and that clicks land there.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';

const clicked = 'return {values = {clicks = 0}, clicked = function(self) self.clicks = self.clicks + 1 end}';
const server = shareServer({files: {'Scripts/Clicked.lua': clicked}});
const eye = {name: 'Eye', position: [100, 50], components: [{type: 'Camera', size: 9}]};
const box = {type: 'Sprite', size: [2, 1]};
const button = (name, keys, ...more) => ({name, components: [{type: 'Button', size: [2, 1], action: 'Send', message: name}, ...more], ...keys});
const pinned = (values, keys) => ({name: 'It', components: [box, {type: 'Screen', margin: 1, ...values}], ...keys});

async function boxOf(entities, name, args) {
  const reply = await server.call('screenshot', {scene: server.makeScene(entities), width: 160, ...args});
  return reply.entities.find((entity) => entity.name === name).box;
}

test('each_anchor_keeps_what_is_drawn_inside_the_margin', async () => {
  const corners = {TopLeft: [10, 10], Top: [70, 10], TopRight: [130, 10], Left: [10, 40], Center: [70, 40], Right: [130, 40], BottomLeft: [10, 70], Bottom: [70, 70], BottomRight: [130, 70]};
  for (const [anchor, corner] of Object.entries(corners))
    assert.deepEqual(await boxOf([eye, pinned({anchor}, {position: [7, 7]})], 'It'), [...corner, 20, 10], anchor);
});

test('the_edges_are_those_of_a_picture_of_any_shape', async () => {
  const scene = [eye, pinned({anchor: 'BottomRight', offset: [-1, 0]})];
  assert.deepEqual(await boxOf(scene, 'It', {height: 300}), [120, 280, 20, 10]);
  assert.deepEqual(await boxOf(scene, 'It', {width: 400, height: 90}), [360, 70, 20, 10]);
});

test('children_are_laid_out_from_the_anchor', async () => {
  const hud = {name: 'Hud', components: [{type: 'Screen', margin: 0}], children: [{name: 'It', position: [3, 2], components: [box]}]};
  assert.deepEqual(await boxOf([eye, hud], 'It'), [20, 15, 20, 10]);
});

test('a_child_that_is_hidden_or_clear_keeps_its_room', async () => {
  const hud = (first) => [eye, {name: 'Hud', position: [-500, 0], components: [{type: 'Screen', margin: 0}], children: [{position: [-3, 0], components: [box], ...first}, {name: 'It', components: [box]}]}];
  for (const first of [{}, {visible: false}, {components: [{...box, tint: '#FFFFFF00'}]}])
    assert.deepEqual(await boxOf(hud(first), 'It'), [30, 0, 20, 10], JSON.stringify(first));
  assert.deepEqual(await boxOf(hud({active: false}), 'It'), [0, 0, 20, 10]);
});

test('a_view_with_no_camera_is_fitted_without_what_is_pinned', async () => {
  const floor = {name: 'Floor', components: [{type: 'Sprite', size: [32, 18]}]};
  assert.deepEqual(await boxOf([floor, pinned({}, {position: [500, 0]})], 'Floor'), await boxOf([floor], 'Floor'));
});

test('a_click_lands_where_it_shows_and_not_where_it_stands', async () => {
  const game = await server.play([eye, button('Go', {}, {type: 'Screen', margin: 1}), button('Under', {position: [88, 44]})]);
  const sent = async (act) => {
    const before = (await game.events()).length;
    await game.act({type: 'click', ...act});
    return (await game.events()).slice(before).filter(({type}) => type === 'message').map(({name}) => name).join();
  };
  assert.equal(await sent({entity: 'Go'}), 'Go');
  assert.equal(await sent({position: [88, 44]}), 'Go');
  assert.equal(await sent({position: [0, 0]}), '');
  const {area} = await game.call('screenshot', {width: 160, height: 160});
  assert.equal(await sent({position: [88, 37], area}), 'Go');
  assert.equal(await sent({position: [88, 44], area}), 'Under');
  assert.match(JSON.stringify(await game.act({type: 'click', position: [88, 37]})), /give that picture's .*area/);
  assert.match((await game.fails('game_step', {acts: [{type: 'click', position: [0, 0], area: [1, 2]}]})).message, /\[x, y, width, height\]/);
});

test('a_script_inside_hears_clicks_on_a_picture_that_the_camera_has_left', async () => {
  const icon = {name: 'It', components: [box, {type: 'Script', file: 'Clicked'}]};
  const game = await server.play([eye, {name: 'Hud', components: [{type: 'Screen', margin: 1}], children: [icon]}]);
  await game.act({type: 'click', position: [2, 1.5], area: [0, 0, 16, 9]});
  assert.equal(await game.read('It', 'Script.values.clicks'), 1);
});

test('a_pinned_script_gets_the_click_before_one_in_the_world', async () => {
  const script = {type: 'Script', file: 'Clicked'};
  const icon = {name: 'It', components: [box, script, {type: 'Screen', anchor: 'Center'}]};
  const game = await server.play([eye, icon, {name: 'Under', position: [100, 50], components: [box, script]}]);
  await game.act({type: 'click', position: [100, 50]});
  assert.deepEqual([await game.read('It', 'Script.values.clicks'), await game.read('Under', 'Script.values.clicks')], [1, 0]);
});

test('a_pinned_panel_is_never_out_of_view', async () => {
  const scene = server.makeScene([eye, {name: 'Menu', components: [{type: 'Panel', pauseGame: true}, {type: 'Screen', anchor: 'Center'}]}]);
  assert.deepEqual((await server.call('scene_check', {scene})).problems.filter(({code}) => code === 'panel_out_of_view'), []);
});
