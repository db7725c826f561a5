import assert from 'node:assert/strict';
import {test} from 'node:test';
import {PNG} from 'pngjs';
import {eventually} from '../support/harness.js';
import {makePng} from '../project/tiled_maps.js';
import {becomes, shareInspector} from './shared_inspector.js';

const HOSTILE = '<img src=x onerror=alert(1)>';
const camera = {name: 'Camera', components: [{type: 'Camera', background: '#000000'}]};
const box = {
  name: 'Box',
  position: [-3, 1],
  components: [{type: 'Sprite', tint: '#FF0000', size: [2, 2]}],
};
const hero = {name: 'Hero', components: [{type: 'Player', speed: 20}, {type: 'Sprite'}]};

/** A WAV file of 80 silent samples. */
const beep = Buffer.concat([
  Buffer.from(
    '524946467400000057415645666d74201000000001000100401f0000401f0000010008006461746150000000',
    'hex',
  ),
  Buffer.alloc(80, 128),
]);

const files = {
  'project.json': {format: 1, inputs: {Right: ['KeyL']}},
  'Assets/beep.wav': beep,
  'Assets/sheet.png': makePng(8, 8, (x, y) => [x * 30, y * 30, 128, 255]),
};
let server, inspector, page;
const {open, play, entityOf, restart} = shareInspector(files, (shared) => ({server, inspector, page} = shared));
const valueOf = (scene, entity, key) => async () =>
  (await entityOf(scene, entity)).components[0][key];

test('a_property_is_edited_undone_and_saved', async () => {
  const scene = await open([camera, box]);
  const point = await inspector.pointOf('Box');
  await inspector.row('Box').click();
  await inspector.type('tint', '#00ff00');
  await becomes(() => inspector.colorAt(point), '0,255,0');
  await inspector.type('order', '7');
  await becomes(valueOf(scene, 'Box', 'order'), 7);
  await inspector.button('Undo (Ctrl+Z)').click();
  await becomes(() => inspector.field('order').inputValue(), '0');
  await inspector.button('Save').click();
  await eventually(() => server.readFile(`${scene}.scene.json`).includes('#00FF00FF'));

  await inspector.type('tint', 'greenish');
  await page.getByRole('status').getByText('greenish').waitFor();
  await becomes(() => inspector.field('tint').inputValue(), '#00FF00FF');
});

test('another_clients_edit_arrives_and_spares_what_is_being_typed', async () => {
  const scene = await open([camera, box]);
  const point = await inspector.pointOf('Box');
  await inspector.row('Box').click();
  await inspector.field('name').fill('Half a na');
  await server.call('component_set', {
    scene,
    entity: 'Box',
    component: 'Sprite',
    values: {tint: '#0000FF'},
  });
  await becomes(() => inspector.field('tint').inputValue(), '#0000FFFF');
  await becomes(() => inspector.colorAt(point), '0,0,255');
  assert.equal(await inspector.field('name').inputValue(), 'Half a na');
  await inspector.field('name').press('Escape');
  assert.equal(await inspector.field('name').inputValue(), 'Box');
});

test('a_name_is_only_ever_text', async () => {
  const components = [
    {type: 'Timer', message: HOSTILE, seconds: 0.01},
    {type: 'Trigger', message: HOSTILE, targets: `${HOSTILE}?`, do: 'Hide'},
  ];
  const scene = await open([{name: HOSTILE, components}]);
  await inspector.row(HOSTILE).click();
  assert.equal(await page.locator('#properties h2').textContent(), HOSTILE);
  await (await server.play(scene)).step(1);
  await page.locator('#timeline').getByText(HOSTILE, {exact: true}).first().waitFor();
  assert.equal(await page.locator('img:not([src="icon.svg"])').count(), 0);
});

test('dragging_moves_an_entity_in_its_parents_coordinates_as_one_edit', async () => {
  const scene = await open([
    camera,
    {name: 'Shelf', scale: [2, 2], children: [{...box, position: [-1, 0]}]},
  ]);
  await inspector.drag(await inspector.pointOf('Box'), await inspector.pointOf('Box', [3, 1]));
  await becomes(async () => (await entityOf(scene, 'Box')).position, [0.5, 0.5]);
  assert.equal((await server.call('scene_history', {scene})).edits.length, 1);
  await page.getByRole('treeitem', {selected: true}).getByText('Box').waitFor();
});

test('the_view_pans_zooms_and_goes_back', async () => {
  await open([camera, box]);
  const [middle, beside, below] = await Promise.all(
    [
      [0, 0],
      [1.5, 0],
      [0, 3],
    ].map((by) => inspector.pointOf('Box', by)),
  );
  await page.mouse.move(...middle);
  await page.mouse.wheel(0, -400);
  await becomes(() => inspector.colorAt(beside), '255,0,0');
  await page.keyboard.press('0');
  await becomes(() => inspector.colorAt(beside), '0,0,0');
  await inspector.drag(beside, [beside[0], below[1]]);
  await becomes(() => inspector.colorAt(below), '255,0,0');
});

test('editors_come_from_the_schema', async () => {
  const scene = await open([
    {
      name: 'Turns',
      components: [{type: 'TurnOrder', teams: 'Blue, Red', format: 'Go '}, {type: 'Text'}],
    },
    {name: 'Boss', components: [{type: 'Health'}]},
    {
      name: 'Trap',
      components: [{type: 'Trigger', message: 'Snap', targets: 'Boss'}, {type: 'Sprite'}],
    },
  ]);
  await inspector.row('Turns').click();
  await inspector.type('teams 2', 'Green');
  await becomes(valueOf(scene, 'Turns', 'teams'), 'Blue, Green');
  await page.locator('[data-key=teams]').getByLabel('Move down').first().click();
  await becomes(valueOf(scene, 'Turns', 'teams'), 'Green, Blue');
  await page.locator('[data-key=format]').getByRole('button', {name: '{0}'}).click();
  await becomes(() => inspector.field('format preview').textContent(), 'Go Green');

  await inspector.row('Trap').click();
  await page.locator('[data-key=do] option[value=Damage]').waitFor({state: 'attached'});
  await inspector.type('do', 'Kill');
  await page.getByText('This action takes no value').waitFor();
  await inspector.type('do', 'Damage');
  await page.getByRole('spinbutton', {name: 'with'}).waitFor();
  await inspector.type('with', '2');
  await becomes(valueOf(scene, 'Trap', 'with'), '2');

  await page.locator('.dimmed[data-key=flipX]').waitFor();
  await page.locator('[data-key=image] option[value="sheet.png"]').waitFor({state: 'attached'});
  await inspector.type('image', 'sheet.png');
  await page.locator('[data-key=flipX]:not(.dimmed)').waitFor();
});

test('a_problem_is_listed_and_fixed', async () => {
  const scene = await open([box, {name: 'Eye', components: [{type: 'Camera', follow: 'Boxx'}]}]);
  await page.locator('#problems').getByText('Boxx').click();
  await becomes(() => inspector.field('follow').inputValue(), 'Boxx');
  await inspector.button('Fix').click();
  await page.getByText('Nothing is wrong').waitFor();
  assert.equal(await valueOf(scene, 'Eye', 'follow')(), 'Box');
});

test('a_preset_is_created_and_selected', async () => {
  const scene = await open([camera]);
  await page.getByLabel('Create').selectOption('Deck');
  await page.locator('#properties').getByRole('heading', {name: 'Deck', level: 3}).waitFor();
  assert.equal((await server.call('entity_find', {scene, component: 'Deck'})).total, 1);
});

test('a_pinned_button_is_clicked_where_it_shows', async () => {
  await open([camera, {name: 'Go', components: [{type: 'Button', size: [1, 0.4], color: '#FF0000', action: 'Send', message: 'Score'}, {type: 'Screen', anchor: 'BottomRight'}]}, {name: 'Tally', components: [{type: 'Counter'}]}]);
  const game = await play();
  const {x, y, width, height} = await inspector.canvas.boundingBox();
  const unit = Math.min(width / 16, height / 9);
  const button = [x + width - 1.22 * unit, y + height - 0.5 * unit]; // beside its label
  await becomes(() => inspector.colorAt(button), '255,0,0');
  await page.mouse.click(...button);
  await becomes(() => game.read('Tally', 'Counter.value'), 1);
});

test('a_scripts_moves_are_made_by_a_click_a_drag_and_a_button', async () => {
  server.writeFiles({
    'Scripts/Steps.lua': `local STEPS = {{click = "Box"}, {drag = "Box", to = "Goal"}, {label = "Done"}}
      return {values = {step = 1}, actions = {Go = function(self) self.step = self.step + 1 end},
        hooks = {moves = function(self)
          local step = STEPS[self.step]
          return {step and {action = "Go", click = step.click, drag = step.drag, to = step.to, label = step.label}}
        end}}`,
  });
  const goal = {name: 'Goal', position: [3, 1], components: [{type: 'Sprite'}, {type: 'Script', file: 'Steps'}]};
  await open([camera, box, goal]);
  const game = await play();
  const reaches = (step) => becomes(() => game.read('Goal', 'Script.values.step'), step);
  const [from, to] = await Promise.all([inspector.pointOf('Box'), inspector.pointOf('Goal')]);
  const {x, y, width, height} = await inspector.canvas.boundingBox();
  const unit = Math.min(width / 16, height / 9);
  const button = [x + width / 2 + 1.2 * unit, y + height - 0.6 * unit]; // beside its label
  await page.mouse.click(...from);
  await reaches(2);
  await inspector.drag(from, to);
  await reaches(3);
  await becomes(() => inspector.colorAt(button), '61,111,209');
  await page.mouse.click(...button);
  await reaches(4);
});

test('a_card_is_played_by_dragging_with_its_sound_and_scrubbed_back', async () => {
  await open([
    camera,
    {name: 'Zone', position: [0, -2], components: [{type: 'PlayZone', playSound: 'beep.wav'}]},
    {
      name: 'Hand',
      position: [0, 3],
      components: [{type: 'Hand', startWith: 0}],
      children: [{name: 'Ace', components: [{type: 'Card'}]}],
    },
  ]);
  await page.evaluate(
    () =>
      (AudioBufferSourceNode.prototype.start = function () {
        window.heard = this.buffer.duration;
      }),
  );
  const game = await play();
  await inspector.drag(await inspector.pointOf('Ace'), await inspector.pointOf('Zone'));
  await becomes(() => game.read('Zone', 'PlayZone.played'), 1);
  await page.waitForFunction(() => Math.abs(window.heard - 0.01) < 0.001);

  await inspector.row('Zone').click();
  await page.locator('[data-live=Count]').getByText('1').waitFor();
  await page.getByLabel('Frame', {exact: true}).fill('0');
  await page.locator('[data-live=Count]').getByText('0').waitFor();
  assert.deepEqual(
    [await game.read('frame'), (await game.read('Ace', 'parent')).name],
    [0, 'Hand'],
  );
  await inspector.button('Step a frame (.)').click();
  await becomes(() => game.read('frame'), 1);
  assert.ok(
    (await server.resource(`diorama://draw/run/${game.run}`)).lastFrame > 1,
    'stepping keeps the frames ahead',
  );
  await inspector.button('Stop the run').click();
});

test('the_mouse_takes_a_card_from_a_zone_and_a_script_sees_its_button', async () => {
  server.writeFiles({
    'Scripts/Mouse.lua': `return {values = {log = ""}, update = function(self)
      local p = Game.Pointer()
      self.log = self.log .. (p.pressed and "v" or "") .. (p.released and "^" or "")
    end}`,
  });
  const ace = {name: 'Ace', components: [{type: 'Card'}]};
  await open([
    camera,
    {name: 'Mouse', components: [{type: 'Script', file: 'Mouse'}]},
    {name: 'To', position: [0, -2], components: [{type: 'PlayZone'}]},
    {position: [0, 3], components: [{type: 'PlayZone', takeFrom: 'Top'}], children: [ace]},
  ]);
  const game = await play();
  await inspector.drag(await inspector.pointOf('Ace'), await inspector.pointOf('To'));
  await becomes(() => game.read('To', 'PlayZone.count'), 1);
  await becomes(() => game.read('Mouse', 'Script.values.log'), 'v^');
  await inspector.button('Stop the run').click();
});

test('the_projects_keys_and_a_gamepad_walk_through_doors', async () => {
  const door = (x, scene) => ({
    name: 'Way',
    position: [x, 0],
    components: [{type: 'Geometry'}, {type: 'Door', scene, fade: 0}],
  });
  const cellar = server.makeScene([hero]);
  const hall = server.makeScene([hero, door(-3, cellar)]);
  await open([camera, hero, door(3, hall)]);
  const game = await play();
  await page.keyboard.down('l');
  await becomes(() => game.read('scene'), hall);
  await page.keyboard.up('l');
  await page.evaluate(() => {
    navigator.getGamepads = () => [{mapping: 'standard', axes: [-1, 0], buttons: Array(16).fill({pressed: false})}];
    dispatchEvent(new Event('gamepadconnected'));
  });
  await becomes(() => page.title(), `${cellar} · Diorama`);
  await page.evaluate(() => void (navigator.getGamepads = () => []));
  await inspector.button('Stop the run').click();
});

test('tab_and_the_gamepads_back_end_a_turn_and_its_top_button_draws', async () => {
  const named = (name, component, children) => ({name, components: [component], children});
  await open([
    named('Turns', {type: 'TurnOrder', teams: 'Blue, Red, Green', computerTeams: '', between: 0}),
    named('Deck', {type: 'Deck'}, [named('Ace', {type: 'Card'})]),
    named('Hand', {type: 'Hand', startWith: 0}),
  ]);
  const game = await play();
  const hold = (button) =>
    page.evaluate((down) => {
      const buttons = Array.from({length: 16}, (_, i) => ({pressed: i === down}));
      navigator.getGamepads = () => [{mapping: 'standard', axes: [], buttons}];
      dispatchEvent(new Event('gamepadconnected'));
    }, button);
  await page.keyboard.press('Tab');
  await becomes(() => game.read('Turns', 'Turn'), 'Red');
  await hold(8);
  await becomes(() => game.read('Turns', 'Turn'), 'Green');
  await hold(3);
  await becomes(() => game.read('Hand', 'count'), 1);
  await hold(-1);
  await inspector.button('Stop the run').click();
});

test('a_gamepad_without_the_standard_mapping_is_named_and_ignored', async () => {
  await open([camera, {...hero, position: [0, 0]}]);
  const game = await play();
  await page.evaluate(() => {
    const buttons = Array(16).fill({pressed: false});
    navigator.getGamepads = () => [
      {id: 'Wheel', mapping: '', axes: [-1, 0], buttons},
      {id: 'Pad', mapping: 'standard', axes: [0, 1], buttons},
    ];
    dispatchEvent(new Event('gamepadconnected'));
  });
  await page.getByText('The gamepad "Wheel" is ignored').waitFor();
  const [x] = await eventually(async () => {
    const position = await game.read('Hero', 'position');
    return position[1] > 0 && position;
  });
  assert.equal(x, 0);
  await page.evaluate(() => void (navigator.getGamepads = () => []));
  await inspector.button('Stop the run').click();
});

test('both_painters_agree', async () => {
  const picture = (values, keys) => ({
    components: [{type: 'Sprite', image: 'sheet.png', size: [3, 2], ...values}],
    ...keys,
  });
  const scene = await open([
    camera,
    picture({flipX: true, tint: '#80FFFF'}, {position: [-4, -3]}),
    picture({columns: 2, rows: 2, frame: 1, tint: '#FFFFFF80'}, {position: [0, -3], rotation: 30}),
    picture({image: 'gone.png'}, {position: [4, -3]}),
    {
      position: [-6, 0],
      components: [{type: 'Tilemap', tiles: ['1234', '4.21'], image: 'sheet.png', columns: 2}],
    },
    {
      position: [0, 2],
      components: [{type: 'Card', style: 'Classic', kind: 'Clubs', value: 12, size: [3.2, 4.48]}],
    },
    {
      position: [3, 1.5],
      components: [
        {type: 'Card', title: 'A long name for a card', text: 'Words that wrap and shrink to fit'},
      ],
    },
  ]);
  await eventually(async () => {
    const url = await inspector.canvas.evaluate((canvas) => canvas.toDataURL());
    const ours = PNG.sync.read(Buffer.from(url.split(',')[1], 'base64'));
    const {content} = await server.result('screenshot', {
      scene,
      width: ours.width,
      height: ours.height,
    });
    const theirs = PNG.sync.read(Buffer.from(content.find(({data}) => data).data, 'base64'));
    const differing = ours.data.reduce(
      (count, level, i) => count + (Math.abs(level - theirs.data[i]) > 40),
      0,
    );
    return differing < 0.005 * ours.data.length;
  });
});

test('the_page_carries_on_with_what_was_being_typed_when_the_server_is_back', async () => {
  const scene = await open([camera, box]);
  const address = await server.address();
  await inspector.row('Box').click();
  await inspector.field('order').fill('4');
  await restart();
  assert.equal(await server.address(), address);
  await server.call('entity_update', {scene, entity: 'Box', name: 'Crate'});
  await inspector.row('Crate').waitFor();
  await page.keyboard.type('2\n');
  await becomes(valueOf(scene, 'Crate', 'order'), 42);
});
