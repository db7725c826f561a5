// Replies are short, and a newcomer's likely slip is answered with what would work.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer, startServer} from '../support/harness.js';

const server = shareServer({files: {'Scripts/Boss.lua': 'return {actions = {Enrage = function() end}}'}});

test('a batch shows a new entity without its defaults, and a reset value all the same', async () => {
  const ops = [
    {op: 'entity_create', name: 'Boss', position: [1, 2], rotation: 90, components: [{type: 'Attack', damage: 7}]},
    {op: 'entity_update', entity: 'Boss', rotation: 0},
    {op: 'component_set', entity: 'Boss', component: 'Attack', values: {damage: null}},
  ];
  const {results} = await server.call('scene_edit', {scene: server.makeScene(), ops});
  assert.deepEqual(results[0].entity, {
    ...{id: 1, name: 'Boss', path: '/Boss', position: [1, 2], rotation: 90},
    ...{components: [{type: 'Attack', damage: 7}], childCount: 0, children: []},
  });
  assert.deepEqual([results[1].entity.rotation, results[2].component.damage], [0, 1]);
});

test('a brief description has the names and defaults of the full one', async () => {
  for (const {type: component} of (await server.call('component_list')).components) {
    const full = await server.call('component_describe', {component});
    const brief = await server.call('component_describe', {component, brief: true});
    const byKey = (name) => Object.fromEntries(full.properties.filter((p) => name in p).map((p) => [p.key, p[name]]));
    assert.deepEqual(
      [brief.defaults, brief.values, brief.actions, brief.outputs, brief.live],
      [
        byKey('default'),
        byKey('values'),
        full.actions.map(({name}) => name),
        full.outputs.map(({name}) => name),
        full.live.map(({key}) => key),
      ],
    );
  }
});

test('a search gives the components that fit the most of its words', async () => {
  const find = async (query) => (await server.call('component_list', {query})).components.map(({type}) => type);
  assert.deepEqual(await find('tactics xylophone'), ['Selectable']);
  assert.deepEqual(await find('tactics cell'), ['Selectable']);
  assert.deepEqual(await find('xylophone'), []);
  assert.deepEqual(await find(' '), await find(null));
});

test('game_moves names the entities of the moves on its page', async () => {
  const game = await server.play(['Hit', 'Stand'].map((name) => ({name, components: [{type: 'Button', action: 'Send', message: name}]})));
  assert.deepEqual((await game.call('game_moves')).names, {'#1': 'Hit', '#2': 'Stand'});
  assert.deepEqual((await game.call('game_moves', {cursor: '1'})).names, {'#2': 'Stand'});
});

test('a reading as the value of a condition is refused with the way that works', async () => {
  const game = await server.play(['A', 'B'].map((name, i) => ({name, components: [{type: 'Health', max: 9 - i}]})));
  const condition = {entity: 'A', field: 'Health.current', op: '>', value: {entity: 'B', field: 'Health.current'}};
  const ops = [{op: 'script_set', name: 'judge', steps: [{action: 'CHECK', condition, then: []}]}];
  const errors = [await game.fails('game_step', {until: [condition]}), await server.fails('scene_edit', {scene: game.scene, ops})];
  for (const {message} of errors) {
    const advised = JSON.parse(/\{"lua".*\}/.exec(message)[0]);
    assert.equal((await game.step({until: [advised]})).stopped, 'until');
  }
});

test('a click on a foe out of reach is refused for its range, and selects nothing', async () => {
  const unit = (team, x) => ({name: team, position: [x, 0.5], components: [{type: 'Selectable'}, {type: 'TurnTaker', team}, {type: 'Attack'}, {type: 'Health'}]});
  const entities = [{name: 'Turns', components: [{type: 'TurnOrder', teams: 'Blue, Red'}]}, unit('Blue', 0.5), unit('Red', 5.5)];
  for (const team of ['Blue', null]) {
    const game = await server.play(entities);
    const {acts} = await game.act({type: 'click', entity: 'Blue', team}, {type: 'click', entity: 'Red', team});
    assert.equal(acts[1].reason, "Red is out of Blue's range of 1.5.");
    assert.equal(await game.read('Red', 'isSelected'), false);
  }
});

test('seats in a scene with no teams are told where teams come from', async () => {
  const {message} = await server.fails('game_start', {scene: server.makeScene(), seats: ['Blue']});
  assert.match(message, /no teams yet: a TurnOrder, TurnTaker or Team names them/);
});

test('a picture beside a map is not said to be lost', async () => {
  const base64 = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
  const {warnings} = await server.call('asset_write', {path: 'Maps/tiles.png', base64});
  assert.match(warnings[0], /scene_import copies/);
});

test('a_condition_on_a_boolean_of_another_scene_needs_no_value', async (t) => {
  const own = await startServer({}, t);
  const scene = own.makeScene([{name: 'End', components: [{type: 'Panel', open: true}]}]);
  for (const field of ['Panel.open', 'visible', 'exists']) {
    const game = await own.play([{components: [{type: 'Timer', message: 'Go'}, {type: 'Trigger', message: 'Go', do: 'LoadScene', with: scene}]}]);
    assert.equal((await game.step({until: [{scene, entity: 'End', field}]})).stopped, 'until');
    assert.equal(await game.read('scene'), scene);
  }
});
