// The inspector loses nothing that a person types, and changes only what they mean.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {root, startServer} from '../support/harness.js';
import {listening} from '../support/network.js';
import {Inspector} from './browser.js';
import {becomes, shareInspector} from './shared_inspector.js';

let server, browser, inspector, page;
const {open, entityOf} = shareInspector({}, (shared) => ({server, browser, inspector, page} = shared));

const camera = {name: 'Camera', components: [{type: 'Camera', background: '#000000'}]};
const square = (name, position) => ({name, position, components: [{type: 'Sprite', tint: '#FF0000'}]});
const keyOf = (scene, entity, key) => async () => (await entityOf(scene, entity))[key];
const valuesOf = (scene, entity, key) => async () => (await entityOf(scene, entity)).components.map((values) => values[key]);
const namesIn = (scene) => async () => (await server.call('entity_find', {scene})).entities.map(({name}) => name);
const focusedLabel = () => page.evaluate(() => document.activeElement.ariaLabel);

/** By kind and editor: a value, what its field shows, what is typed there, and the value then. */
const SAMPLES = {
  boolean: () => [true, true, false, false],
  integer: ({min = 0}) => [min + 1, `${min + 1}`, `${min + 2}`, min + 2],
  number: ({min = 0}) => [min + 0.5, `${min + 0.5}`, `${min + 0.1234567}`, min + 0.1234567],
  enum: ({values: [first, second]}) => [second, second, first, first],
  color: () => ['#10203040', '#10203040', '#10203041', '#10203041'],
  vector: () => [[1.5, 0.1234567], '1.5', '2', [2, 0.1234567], ' x'],
  text: () => ['a, "b"\n<i>', 'a, "b"↵<i>', 'é, "b"↵<i>', 'é, "b"\n<i>'],
  'text list': () => ['A, B', 'A, B', 'A, C', 'A, C'],
  'text nameList list': () => ['Blue, Red', 'Red', 'Gold', 'Blue, Gold', ' 2'],
  'text format': () => ['{0}\nleft', '{0}↵left', '{0}↵more', '{0}\nmore'],
  'text actionValue': () => ['1', '1', '25', '25'],
  'text multiline': () => ['One,\n two', 'One,\n two', 'One,\n too', 'One,\n too'],
  'lines multiline': () => [['a,b', '', ' c'], 'a,b\n\n c', 'a,b\n\n d', ['a,b', '', ' d']],
  points: () => [[[0, 0], [1, 0.5], [2, 0]], '0, 0\n1, 0.5\n2, 0', '0, 0\n1, 0.25\n2, 0', [[0, 0], [1, 0.25], [2, 0]]],
  data: () => [{a: [1]}, '{\n  "a": [\n    1\n  ]\n}', '{"a": [1, "2"]}', {a: [1, '2']}],
};

/** One property of each kind and editor that any schema has: where there is a choice, one that names nothing. */
function propertyOfEachKind() {
  const folder = path.join(root, 'schema/components');
  const kinds = new Map();
  for (const file of fs.readdirSync(folder, {recursive: true}).filter((name) => name.endsWith('.json')).sort()) {
    const {type, properties = []} = JSON.parse(fs.readFileSync(path.join(folder, file), 'utf8'));
    for (const property of properties) {
      const kind = [property.kind, property.editor, property.list && 'list'].filter(Boolean).join(' ');
      const known = kinds.get(kind);
      if (!known || (known.names && !property.names) || property.isTileGrid) kinds.set(kind, {type, ...property});
    }
  }
  return kinds;
}

test('every_kind_of_property_is_shown_changed_and_read_back_exactly', async () => {
  const kinds = [...propertyOfEachKind()];
  assert.deepEqual(kinds.map(([kind]) => kind).sort(), Object.keys(SAMPLES).sort());
  const scene = await open(
    kinds.map(([kind, property]) => ({name: kind, components: [{type: property.type, [property.key]: SAMPLES[kind](property)[0]}]})),
  );
  for (const [kind, property] of kinds) {
    const [, shown, typed, expected, part = ''] = SAMPLES[kind](property);
    await inspector.row(kind).click();
    await page.getByRole('heading', {name: kind, exact: true, level: 2}).waitFor();
    const field = page.locator(`[aria-label=${property.type}] [aria-label="${property.key}${part}"]`);
    if (property.group === 'State') await page.locator('details:not([open]) summary').evaluateAll((all) => all.forEach((each) => each.click()));
    await becomes(() => (kind === 'boolean' ? field.isChecked() : field.inputValue()), shown);
    if (kind === 'boolean') await field.click();
    else if (kind === 'enum') await field.selectOption(typed);
    else await field.fill(typed).then(() => field.blur());
    await becomes(valuesOf(scene, kind, property.key), [expected]);
  }
});

test('typing_reaches_its_component_while_others_come_and_go', async () => {
  const trigger = (message) => ({type: 'Trigger', message, do: 'Hide'});
  const scene = await open([{name: 'Trap', components: [{type: 'Sprite'}, trigger('A'), trigger('B'), trigger('C')]}]);
  await inspector.row('Trap').click();
  await page.getByLabel('Trigger#2', {exact: true}).getByLabel('message', {exact: true}).fill('Bell');
  await page.keyboard.press('Shift+ArrowLeft');
  const ops = [
    {op: 'component_remove', entity: 'Trap', component: 'Trigger#1'},
    {op: 'component_remove', entity: 'Trap', component: 'Sprite'},
    {op: 'component_add', entity: 'Trap', component: 'Timer', values: {message: 'D'}},
    {op: 'entity_update', entity: 'Trap', name: 'Snare'},
  ];
  await server.call('scene_edit', {scene, ops});
  await inspector.button('Remove Timer').waitFor();
  await page.keyboard.type('t\n');
  await becomes(valuesOf(scene, 'Snare', 'message'), ['Belt', 'C', 'D']);

  await page.keyboard.type('s');
  await server.call('component_remove', {scene, entity: 'Snare', component: 'Trigger#1'});
  await inspector.notice('You had: Belts');
  await page.keyboard.press('Delete');
  await inspector.type('rotation', '5');
  await becomes(keyOf(scene, 'Snare', 'rotation'), 5);
  assert.deepEqual(await valuesOf(scene, 'Snare', 'message')(), ['C', 'D']);
});

test('an_axis_needs_a_number_and_refused_lines_stay_to_be_mended', async () => {
  const scene = await open([{name: 'Box', position: [3, 1], components: [{type: 'Properties'}]}]);
  await inspector.row('Box').click();
  await inspector.type('position x', '');
  await inspector.notice('"position x" takes a number');
  await becomes(() => inspector.field('position x').inputValue(), '3');
  await inspector.field('values').fill('{"a": ');
  await inspector.field('values').blur();
  await page.locator('textarea[aria-invalid]').waitFor();
  assert.equal(await inspector.field('values').inputValue(), '{"a": ');
  assert.deepEqual((await server.call('scene_history', {scene})).edits, []);
});

test('undo_takes_back_typing_then_ones_own_edit_and_asks_about_anothers', async () => {
  const scene = await open([square('Box', [0, 0])]);
  await inspector.row('Box').click();
  await inspector.type('rotation', '10');
  await becomes(keyOf(scene, 'Box', 'rotation'), 10);
  await server.call('entity_update', {scene, entity: 'Box', position: [2, 2]});
  await page.keyboard.type('7');
  await page.keyboard.press('Control+z');
  assert.equal(await inspector.field('rotation').inputValue(), '10');

  const undo = () => page.keyboard.press('Control+z');
  assert.match(await inspector.asks(undo, false), /what "test" did/);
  assert.deepEqual(await keyOf(scene, 'Box', 'position')(), [2, 2]);
  await inspector.asks(undo, true);
  await becomes(keyOf(scene, 'Box', 'position'), [0, 0]);
  await undo();
  await becomes(() => inspector.field('rotation').inputValue(), '0');
  await page.keyboard.press('Control+Shift+z');
  await becomes(keyOf(scene, 'Box', 'rotation'), 10);
});

test('a_scenes_rows_go_at_once_when_another_is_opened', async () => {
  const scene = await open([{name: 'First'}]);
  await open([{name: 'Second'}]);
  await inspector.row('Second').waitFor();
  const rowsLeft = await page.getByLabel('Scene or run').evaluate(async (picker, value) => {
    Object.assign(picker, {value}).dispatchEvent(new Event('change'));
    return document.querySelectorAll('[role=treeitem]').length;
  }, JSON.stringify({scene}));
  assert.equal(rowsLeft, 0);
  await inspector.row('First').waitFor();
});

test('a_row_that_is_put_inside_another_stays_where_it_is', async () => {
  const scene = await open([{name: 'Shelf', position: [4, 0], rotation: 90, scale: [2, 2]}, square('Box', [4, 2])]);
  const pose = async () => {
    const {path, position, rotation, scale} = await entityOf(scene, 'Box');
    return [path, position, rotation, scale];
  };
  await inspector.row('Box').dragTo(inspector.row('Shelf'));
  await becomes(pose, ['/Shelf/Box', [1, 0], -90, [0.5, 0.5]]);
  await inspector.row('Shelf').click();
  await page.keyboard.press('ArrowRight');
  await inspector.row('Box').click();
  await becomes(() => inspector.field('parent').inputValue(), '/Shelf');
  await inspector.type('parent', '');
  await becomes(pose, ['/Box', [4, 2], 0, [1, 1]]);
});

test('a_teams_uses_follow_its_name_which_is_its_own_and_outlasts_a_click', async () => {
  const scene = await open([
    {name: 'Turns', components: [{type: 'TurnOrder', teams: 'Blue, Red'}]},
    {name: 'Knight', components: [{type: 'TurnTaker', team: 'Red'}]},
  ]);
  await inspector.row('Turns').click();
  await inspector.type('teams 2', 'blue');
  await inspector.notice('in the list already');
  await inspector.field('teams 2').fill('Gold');
  await page.getByLabel('Move down').first().click();
  await becomes(valuesOf(scene, 'Turns', 'teams'), ['Gold, Blue']);
  assert.deepEqual(await valuesOf(scene, 'Knight', 'team')(), ['Gold']);
});

test('a_rename_reaches_every_file', async () => {
  const ringer = [{name: 'Bell', components: [{type: 'Timer', message: 'Ring'}]}];
  const other = server.makeScene(ringer);
  const scene = await open(ringer);
  await inspector.button('Rename').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('What').selectOption('message');
  await dialog.getByLabel('From').fill('Ring');
  await dialog.getByText('Find uses').click();
  await dialog.getByText(`${other}.scene.json`).waitFor();
  await dialog.getByLabel('In every file').check();
  await dialog.getByLabel('To', {exact: true}).fill('Chime');
  await page.keyboard.press('Enter');
  await becomes(valuesOf(other, 'Bell', 'message'), ['Chime']);
  assert.deepEqual(await valuesOf(scene, 'Bell', 'message')(), ['Chime']);
});

test('several_entities_are_set_moved_copied_and_deleted_as_one_edit_each', async () => {
  const scene = await open([camera, square('A', [-2, 0]), square('B', [2, 0]), square('C', [0, 3])]);
  await inspector.row('A').click();
  await inspector.row('B').click({modifiers: ['Control']});
  await page.getByRole('heading', {name: '2 entities'}).waitFor();
  await inspector.type('order', '3');
  await becomes(valuesOf(scene, 'A', 'order'), [3]);
  await inspector.drag(await inspector.pointOf('A'), await inspector.pointOf('A', [1, -2]));
  await becomes(keyOf(scene, 'B', 'position'), [3, -2]);
  await inspector.button('Duplicate').click();
  await page.getByRole('treeitem', {selected: true}).getByText('B 2').waitFor();
  const copy = await entityOf(scene, 'B 2');
  assert.deepEqual([copy.position, copy.components[0].order], [[3.5, -1.5], 3]);
  await page.getByRole('tree').press('Delete');
  await becomes(namesIn(scene), ['Camera', 'A', 'B', 'C']);
  assert.equal((await server.call('scene_history', {scene})).edits.length, 4);

  await inspector.row('B').click();
  await page.getByRole('heading', {name: 'B', exact: true}).waitFor();
  await page.getByRole('tree').evaluate((tree) => {
    for (const key of ['ArrowDown', 'Delete']) tree.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
  });
  await becomes(namesIn(scene), ['Camera', 'A', 'B']);
});

test('project_info_has_the_selection_of_a_page_on_any_server_until_it_closes', async (context) => {
  const scene = await open([{id: 1, name: 'A'}, {id: 2, name: 'B'}]);
  const selection = async () => (await server.call('project_info')).selection;
  const [a, b] = ['A', 'B'].map((name, i) => ({id: i + 1, name, path: `/${name}`}));
  await inspector.row('A').click();
  await page.keyboard.press('Shift+ArrowDown');
  await becomes(selection, {scene, entities: [a, b]});
  await inspector.type('rotation', '1');

  const second = await Inspector.open(browser, await startServer({...listening, folder: server.folder}, context));
  await second.show(scene);
  await second.row('B').click();
  await second.type('rotation', '2');
  await becomes(selection, {scene, entities: [b]});
  await becomes(async () => new Set((await server.call('scene_history', {scene})).edits.map(({client}) => client)).size, 2);
  await second.close();
  await becomes(selection, {scene, entities: [a, b]});
});

test('the_view_follows_a_file_that_changes_on_disk', async () => {
  const picture = (color) => ({'Assets/dot.sprite.json': {palette: {x: color}, frames: [['x']]}});
  server.writeFiles(picture('#00FF00'));
  await open([camera, {name: 'Dot', components: [{type: 'Sprite', image: 'dot.sprite.json'}]}]);
  const point = await inspector.pointOf('Dot');
  await becomes(() => inspector.colorAt(point), '0,255,0');
  server.writeFiles({...picture('#0000FF'), 'Later.scene.json': {format: 1, entities: []}});
  await becomes(() => inspector.colorAt(point), '0,0,255');
  await page.locator('option', {hasText: 'Later'}).waitFor({state: 'attached'});
});

test('keys_reach_every_control_and_opening_a_menu_picks_nothing', async () => {
  const scene = await open([{name: 'Eye', components: [{type: 'Camera', follow: 'Eyes'}]}]);
  await page.getByRole('tree').press('ArrowDown');
  await inspector.field('follow').waitFor();
  await inspector.button('Fix').waitFor();
  const unreachable = await page.evaluate(() =>
    [...document.querySelectorAll('body *')]
      .filter((each) => (each.onclick || each.onchange) && each.checkVisibility() && each.tabIndex < 0)
      .filter((each) => !each.closest('[role=tree], [role=tablist]') && !each.querySelector('button'))
      .map((each) => each.outerHTML),
  );
  assert.deepEqual(unreachable, []);
  assert.equal(await page.getByLabel('Create').inputValue(), '');
  await page.getByLabel('Create').press('ArrowDown');
  await page.keyboard.press('Escape');
  assert.equal(await focusedLabel(), 'Create');
  await inspector.type('size', '3');
  await becomes(valuesOf(scene, 'Eye', 'size'), [3]);
  assert.deepEqual(await namesIn(scene)(), ['Eye']);
});

test('at_every_width_the_view_has_room_and_no_control_covers_another', async () => {
  await open([camera, square('Box', [0, 0])]);
  for (const width of [1600, 1024, 768, 390]) {
    await page.setViewportSize({width, height: 800});
    await becomes(() => page.getByRole('tab', {name: 'Properties'}).isVisible(), width < 900);
    const view = await inspector.canvas.boundingBox();
    assert.ok(view.width >= 390 && view.height >= 200, `the view at ${width}`);
    assert.ok((await page.getByLabel('Scene or run').boundingBox()).width >= 100, `the picker at ${width}`);
    const covered = await page.locator('#toolbar :is(button, select)').evaluateAll((controls) =>
      controls.flatMap((control) => {
        const {left, right, top, bottom} = control.getBoundingClientRect();
        const isClear = [left + 2, right - 2].every((x) => control.contains(document.elementFromPoint(x, (top + bottom) / 2)));
        return isClear ? [] : control.outerHTML;
      }),
    );
    assert.deepEqual(covered, []);
  }
  await page.getByRole('tab', {name: 'Entities'}).press('ArrowRight');
  await page.getByText('Select an entity').waitFor();
});
