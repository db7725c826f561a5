// The edit tools, and the rules that hold for all of them.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {isBrief, shareServer, startServer} from '../support/harness.js';
import {Scene, seeded} from '../support/scene.js';

const server = shareServer({name: 'Ada'});
const boss = {name: 'Boss', components: [{type: 'Health', max: 5}]};
const trigger = (values) => ({type: 'Trigger', ...values});

test('an_edit_replies_with_the_new_values_and_the_revision', async () => {
  const scene = new Scene(server, [boss]);
  const reply = await scene.call('component_set', {entity: 1, component: 'health', values: '{"MAX": "7"}'});
  assert.deepEqual([reply.scene, reply.revision, reply.warnings], [scene.name, 1, []]);
  assert.deepEqual([reply.component.max, reply.component.current], [7, 7]);
  assert.deepEqual(await scene.info(), {name: scene.name, revision: 1, unsaved: true});
});

test('a_value_follows_another_until_it_is_set_apart', async () => {
  const scene = new Scene(server, [boss]);
  const current = async (values) => (await scene.set('Boss', 'Health', values)).component.current;
  assert.equal(await current({current: 2, max: 9}), 2);
  assert.equal(await current({max: 4}), 2);
  assert.equal(await current({max: 2}), 2);
  await scene.call('scene_undo');
  assert.equal(await current({max: 6}), 2);
  assert.equal(await current({current: null}), 6);
});

test('a_mistake_is_an_error_with_choices_that_changes_nothing', async () => {
  const scene = new Scene(server, [boss, {name: 'Twin', components: [trigger(), trigger()]}, {name: 'Twin'}]);
  const before = await scene.edited();
  const mistakes = [
    ['component_set', {entity: 'Bos', component: 'Health', values: {}}, 'not_found', 'Boss'],
    ['component_set', {entity: 'Boss', component: 'Health', values: {max: 1, curent: 1}}, /./, 'current'],
    ['component_set', {entity: 'Boss', component: 'Health', values: {max: 1, current: 'x'}}, 'invalid_argument'],
    ['component_set', {entity: 'Boss', component: 'Health', values: {isDead: true}}, /./],
    ['component_set', {entity: 2, component: 'Trigger', values: {}}, 'ambiguous'],
    ['component_add', {entity: 'Boss', component: 'Helth'}, 'not_found', 'Health'],
    ['component_add', {entity: 'Boss', component: 'Health'}, 'conflict'],
    ['entity_delete', {entity: 'Twin'}, 'ambiguous'],
    ['entity_update', {entity: 'Boss', name: 'Lost', parent: 'Boss'}, /./],
    ['entity_update', {entity: 'Boss', rotation: 5, index: 3}, 'invalid_argument'],
    ['entity_create', {children: [{name: 'A'}, {nmae: 'B'}]}, 'invalid_argument', 'name'],
    ['entity_create', {components: [{type: 'Timer', secnds: 1}]}, /./, 'seconds'],
    ['entity_create', {preset: 'Dek'}, 'not_found', 'Deck'],
    ['entity_create', {preset: 'Deck', copyOf: 'Boss'}, 'invalid_argument'],
    ['scene_undo', {}, 'refused'],
  ];
  for (const [tool, args, code, choice] of mistakes) {
    const error = await scene.fails(tool, args);
    assert.match(error.code, new RegExp(code), error.message);
    if (choice) assert.equal(error.choices[0], choice);
  }
  assert.deepEqual(await scene.edited(), before);
  assert.equal((await scene.info()).revision, 0);
});

test('a_batch_is_all_or_nothing_and_one_undo', async () => {
  const scene = new Scene(server, [boss]);
  const before = await scene.edited();
  const ops = [
    {op: 'entity_create', name: 'Room'},
    {op: 'entity_update', entity: 'Boss', parent: 'Room'},
    {op: 'component_set', entity: 'Room/Boss', component: 'Health', values: {max: 9}},
  ];
  for (const bad of [{op: 'entity_delete', entity: 'Nobody'}, {op: 'entity_destroy'}, {op: 'entity_create', colour: 1}])
    assert.equal((await scene.fails('scene_edit', {ops: [...ops, bad]})).op, 3);
  assert.deepEqual(await scene.edited(), before);
  const {results, revision} = await scene.edit(...ops);
  assert.deepEqual([results[0].entity.id, results[1].entity.path, results[2].component.max, revision], [2, '/Room/Boss', 9, 1]);
  assert.equal((await scene.call('scene_undo')).revision, 2);
  assert.deepEqual((await scene.edited()).entities, before.entities);
  assert.equal((await scene.info()).unsaved, false);
});

test('index_is_the_place_that_the_entity_ends_up_in', async () => {
  const scene = new Scene(server, [{name: 'A'}, {name: 'B'}, {name: 'C'}]);
  for (const [entity, index, order] of [['A', 1, 'BAC'], ['A', 1, 'BAC'], ['C', 0, 'CBA'], ['C', 2, 'BAC']]) {
    await scene.call('entity_update', {entity, index});
    assert.equal((await scene.names()).join(''), order);
  }
  await scene.call('entity_create', {name: 'D', index: 1});
  assert.equal((await scene.names()).join(''), 'BDAC');
});

test('a_copy_and_a_preset_take_the_keys_that_are_laid_over_them', async () => {
  const scene = new Scene(server, [{name: 'Room', children: [{...boss, children: [{name: 'Hat'}]}]}]);
  const {entity} = await scene.call('entity_create', {copyOf: 'Boss', name: 'Twin', components: {Health: {current: 1}}});
  assert.deepEqual([entity.path, entity.children], ['/Room/Twin', [{id: 5, name: 'Hat'}]]);
  assert.deepEqual(entity.components.map(({max, current}) => [max, current]), [[5, 1]]);
  for (const preset of (await server.call('project_info')).presets)
    assert.deepEqual((await scene.call('entity_create', {preset, position: [1, 2]})).entity.position, [1, 2]);
  assert.equal((await scene.call('entity_delete', {entity: 'Room'})).deleted, 5);
});

test('a_dry_run_replies_as_the_edit_would_and_changes_nothing', async () => {
  const scene = new Scene(server, [boss]);
  const dry = await scene.call('entity_create', {name: 'A', dryRun: true, requestKey: 'dry'});
  assert.deepEqual([dry.revision, await scene.names()], [0, ['Boss']]);
  assert.deepEqual((await scene.call('entity_create', {name: 'A', requestKey: 'dry'})).entity, dry.entity);
  for (const tool of ['scene_undo', 'scene_revert', 'scene_save']) await scene.call(tool, {dryRun: true});
  assert.deepEqual([await scene.names(), await scene.info()], [['Boss', 'A'], {name: scene.name, revision: 1, unsaved: true}]);
});

test('if_revision_is_a_conflict_once_the_scene_has_moved_on', async () => {
  const scene = new Scene(server, [boss]);
  await scene.call('entity_create', {ifRevision: 0});
  for (const tool of ['entity_create', 'scene_undo', 'scene_save', 'scene_revert'])
    assert.equal((await scene.fails(tool, {ifRevision: 0})).code, 'conflict');
});

test('a_repeated_request_key_gets_the_first_reply_and_changes_nothing', async () => {
  const scene = new Scene(server);
  await scene.fails('entity_create', {parent: 'Nobody', requestKey: 'once'});
  const first = await scene.call('entity_create', {name: 'A', ifRevision: 0, requestKey: 'once'});
  assert.deepEqual(await scene.call('entity_create', {requestKey: 'once', ifRevision: '0', name: 'A', parent: null}), first);
  assert.equal((await scene.fails('entity_create', {name: 'B', requestKey: 'once'})).code, 'conflict');
  assert.deepEqual(await scene.names(), ['A']);

  const game = await server.play(scene.name, {requestKey: 'start'});
  assert.equal((await server.play(scene.name, {requestKey: 'start'})).run, game.run);
  const frames = isBrief ? 5000 : 200_000; // the second comes while the first goes on
  const steps = await Promise.all([1, 2].map(() => game.step({frames, requestKey: 'step'})));
  assert.deepEqual([steps[1], await game.read('frame')], [steps[0], frames]);
  await game.stop();
});

test('undo_and_redo_only_ever_raise_the_revision', async () => {
  const scene = new Scene(server);
  for (const name of 'ABC') await scene.call('entity_create', {name});
  assert.equal((await scene.call('scene_undo', {steps: 2})).revision, 4);
  assert.equal((await scene.fails('scene_undo', {steps: 2})).code, 'refused');
  assert.equal((await scene.call('scene_undo', {redo: true})).revision, 5);
  assert.deepEqual(await scene.names(), ['A', 'B']);
  await scene.call('entity_create', {name: 'D'});
  assert.equal((await scene.fails('scene_undo', {redo: true})).code, 'refused');
  await scene.call('scene_revert');
  assert.deepEqual(await scene.names(), []);
  await scene.call('scene_undo', {steps: 2});
  assert.deepEqual(await scene.names(), ['A', 'B']);
});

test('history_says_who_changed_what', async () => {
  const scene = new Scene(server, [boss]);
  await scene.call('entity_create', {name: 'Hero'});
  await scene.set('Boss', 'Health', {max: 9});
  const {edits, total} = await scene.call('scene_history', {since: 1});
  const change = {op: 'set', entity: 1, name: 'Boss', component: 'Health', key: 'max', from: 5, to: 9};
  assert.equal(total, 1);
  assert.deepEqual({...edits[0], time: 0}, {revision: 2, client: 'Ada', time: 0, summary: 'component_set Boss Health', changes: [change]});
  const {nextCursor} = await scene.call('scene_history', {limit: 1});
  assert.deepEqual((await scene.call('scene_history', {cursor: nextCursor})).edits, edits);
});

test('an_edit_warns_of_the_names_that_it_leaves_dangling', async () => {
  const turns = {name: 'Turns', components: [{type: 'TurnOrder', teams: 'Blue, Red', computerTeams: ''}]};
  const rule = {name: 'Rule', components: [trigger({message: 'RedDefeated', do: 'Damage', targets: 'Room/Boss'})]};
  const scene = new Scene(server, [{name: 'Room', children: [boss]}, turns, rule]);
  const warnings = async (op) => (await scene.call('scene_edit', {ops: [op], dryRun: true})).warnings.join('\n');
  const set = (entity, component, values) => warnings({op: 'component_set', entity, component, values});
  assert.match(await warnings({op: 'entity_delete', entity: 'Room'}), /^\/Rule's Trigger.targets: There is no entity "Room\/Boss".*$/);
  assert.match(await warnings({op: 'entity_update', entity: 'Boss', parent: '/'}), /Trigger.targets/);
  assert.match(await set('Turns', 'TurnOrder', {teams: 'Blue'}), /Nothing sends the message "RedDefeated"/);
  assert.match(await set('Rule', 'Trigger', {message: 'RedDefaeted'}), /Did you mean "RedDefeated"/);
  assert.match(await set('Rule', 'Trigger', {do: 'Damge'}), /Did you mean "Damage"/);
  assert.match(await set('Rule', 'Trigger', {do: 'LoadScene', targets: '', with: 'Nowhere'}), /no scene "Nowhere"/);
  assert.match(await set('Boss', 'Health', {hurtSound: 'ow.wav'}), /"ow.wav"/);
  assert.match(await warnings({op: 'component_add', entity: 'Boss', component: 'TurnTaker', values: {team: 'Bleu'}}), /"Blue"/);
  assert.equal(await set('Rule', 'Trigger', {message: 'blueturn', targets: 'Boss'}), '');
  assert.equal(await set('Rule', 'Trigger', {message: 'SentFromOutside'}), '');
});

test('renaming_an_entity_rewrites_what_named_it_and_nothing_else', async () => {
  const board = (name) => ({name, children: [boss, {name: 'Rule', components: [trigger({targets: 'Boss'})]}]});
  const all = {name: 'All', components: [trigger({targets: 'Boss, All', from: 'A/Boss'})]};
  const scene = new Scene(server, [board('A'), board('B'), all]);
  const {rewrote} = await scene.call('entity_update', {entity: 'A/Boss', name: 'King'});
  assert.deepEqual(rewrote[0], {entity: {id: 3, name: 'Rule'}, component: 'Trigger', property: 'targets', from: 'Boss', to: 'King'});
  assert.equal((await scene.component('B/Rule', 'Trigger')).targets, 'Boss');
  const {targets, from} = await scene.component('All', 'Trigger');
  assert.deepEqual([targets, from], ['Boss, King, All', 'A/King']);
  await scene.call('entity_update', {entity: 'A', name: 'C'});
  assert.equal((await scene.component('All', 'Trigger')).from, 'C/King');
  await scene.call('entity_update', {entity: 'King', name: 'Rule'});
  assert.equal((await scene.component(3, 'Trigger')).targets, '#2');
});

test('renaming_a_team_takes_its_messages_and_outputs_along', async () => {
  const scene = new Scene(server, [
    {name: 'Turns', components: [{type: 'TurnOrder', teams: 'Player, Red', computerTeams: 'red'}, {type: 'Text', output: 'Left:Red'}]},
    {name: 'Hero', components: [{type: 'TurnTaker'}, trigger({message: 'RedDefeated'}), trigger({message: 'Redo'})]},
  ]);
  const {warnings} = await scene.edit(
    {op: 'rename', what: 'team', from: 'Red', to: 'Orcs'},
    {op: 'rename', what: 'team', from: 'Player', to: 'Elves'},
    {op: 'rename', what: 'message', from: 'redo', to: 'Again'},
  );
  assert.deepEqual(warnings, []);
  assert.deepEqual((await scene.edited()).entities.flatMap(({components}) => components), [
    {type: 'TurnOrder', teams: 'Elves, Orcs', computerTeams: 'Orcs'}, {type: 'Text', output: 'Left:Orcs'},
    {type: 'TurnTaker', team: 'Elves'}, trigger({message: 'OrcsDefeated'}), trigger({message: 'Again'}),
  ]);
  assert.equal((await scene.fails('scene_edit', {ops: [{op: 'rename', what: 'team', from: 'Orks', to: 'X'}]})).choices[0], 'Orcs');
});

test('renames_reach_step_scripts', async () => {
  const steps = (name, message) => [{action: 'HIDE_ENTITY', entity: name}, {action: 'SHOW_DIALOG', text: `Go! [send ${message}]`}];
  const scene = new Scene(server, {entities: [boss], scripts: {talk: steps('Boss', 'Alarm')}});
  await scene.edit({op: 'entity_update', entity: 'Boss', name: 'King'}, {op: 'rename', what: 'message', from: 'Alarm', to: 'Bell'});
  assert.deepEqual((await scene.edited()).scripts.talk, steps('King', 'Bell'));
  assert.match((await scene.call('entity_delete', {entity: 'King'})).warnings.join(), /script "talk".*"King"/);
});

test('renaming_a_kind_reaches_cards_and_zones', async () => {
  const components = (kind) => [{type: 'Card', kind}, {type: 'PlayZone', accepts: `${kind}, Trap`}];
  const scene = new Scene(server, [{components: components('Spell')}]);
  await scene.edit({op: 'rename', what: 'kind', from: 'spell', to: 'Magic'});
  assert.deepEqual((await scene.edited()).entities[0].components, components('Magic'));
});

test('a_rename_warns_of_the_other_files_that_still_have_the_name', async () => {
  server.writeFiles({'Tables/Traps.csv': 'Name,Kind\nPit,Snare\n'});
  const scene = new Scene(server, [{components: [{type: 'PlayZone', accepts: 'Snare'}]}]);
  const {warnings} = await scene.edit({op: 'rename', what: 'kind', from: 'Snare', to: 'Ambush'});
  assert.match(warnings.join(), /^Tables\/Traps.csv still has "Snare"/);
});

test('tiles_are_stamped_by_character_and_the_map_grows', async () => {
  const scene = new Scene(server, [{name: 'Map', components: [{type: 'Tilemap', tiles: ['é##', '#.#']}]}]);
  await scene.edit({op: 'tiles_set', entity: 'Map', at: [1, 0], rows: ['~']}, {op: 'tiles_set', entity: 'Map', at: '2, 1', rows: 'ab\ncd'});
  assert.deepEqual((await scene.component('Map', 'Tilemap')).tiles, ['é~#', '#.ab', '..cd']);
  await scene.call('scene_undo');
  assert.deepEqual((await scene.component('Map', 'Tilemap')).tiles, ['é##', '#.#']);
  for (const [at, code] of [[[-1, 0], 'invalid_argument'], [[0.5, 0], 'invalid_argument'], [[1e9, 0], 'limit']])
    assert.equal((await scene.fails('scene_edit', {ops: [{op: 'tiles_set', entity: 'Map', at, rows: ['#']}]})).code, code);
});

test('scripts_and_slots_are_set_shown_and_deleted', async () => {
  const scene = new Scene(server, {on_tick: 'watch', scripts: {watch: []}});
  const steps = [{action: 'SET_WARP_STATE', string: 'here'}];
  await scene.edit({op: 'script_set', name: 'arrive', steps}, {op: 'scene_set', on_load: 'arrive'});
  const {onLoad, onTick, scripts} = await scene.call('scene_tree', {scripts: true});
  assert.deepEqual([onLoad, onTick, scripts], ['arrive', 'watch', {watch: [], arrive: steps}]);
  assert.match((await scene.edit({op: 'script_set', name: 'watch', steps: null})).warnings.join(), /onTick: .*"watch"/);
  await scene.edit({op: 'scene_set', onTick: null});
  assert.deepEqual(await scene.edited(), {format: 1, onLoad: 'arrive', entities: [], scripts: {arrive: steps}});
});

test('an_edit_to_a_run_goes_into_its_timeline_and_not_into_the_scene', async () => {
  const scene = new Scene(server, [boss]);
  const game = await server.play(scene.name);
  await game.step(2);
  const hash = await game.read('hash');
  const ops = [{op: 'entity_create', preset: 'Deck'}, {op: 'component_set', entity: 'Boss', component: 'Health', values: {current: 1}}];
  await game.call('scene_edit', {ops, dryRun: true});
  await game.fails('scene_edit', {ops: [...ops, {op: 'entity_delete', entity: 'Nobody'}]});
  assert.equal(await game.read('hash'), hash);
  const {run, frame} = await game.call('scene_edit', {ops});
  assert.deepEqual([run, frame], [game.run, 2]);
  await game.step(3);
  const later = await game.read('hash');
  await game.call('game_rewind', {frame: 1});
  assert.equal(await game.read('Boss', 'Health.current'), 5);
  await game.call('game_rewind', {frame: 5});
  assert.equal(await game.read('hash'), later);
  const {live, outputs} = (await game.call('entity_get', {entity: 'Boss'})).entity.components[0];
  assert.deepEqual([live, outputs, await scene.names()], [{isDead: false}, {Health: 1}, ['Boss']]);
  await game.stop();
});

test('with_neither_scene_nor_run_only_what_is_unambiguous_is_taken', async (context) => {
  const own = await startServer({}, context);
  assert.equal((await own.fails('scene_tree')).code, 'not_found');
  await own.call('scene_create', {scene: 'A'});
  assert.equal((await own.call('entity_create')).scene, 'A');
  const game = await own.play('A');
  assert.equal((await own.call('scene_tree')).run, game.run);
  assert.deepEqual((await own.fails('entity_create')).choices, [game.run, 'A']);
  await game.stop();
  await own.call('scene_create', {scene: 'B'});
  assert.equal((await own.fails('scene_tree')).code, 'ambiguous');
  own.writeFiles({'project.json': {startScene: 'B'}});
  assert.equal((await own.call('scene_tree')).scene, 'B');
  assert.equal((await own.fails('entity_create')).code, 'ambiguous');
});

test('subscribers_hear_of_edits_and_of_changes_on_disk', async () => {
  const scene = new Scene(server);
  const uri = `diorama://scenes/${scene.name}`;
  await server.request('resources/subscribe', {uri});
  await scene.call('entity_create');
  await server.notified(({params}) => params?.uri === uri);
  await scene.save();
  await server.notified(({params}) => params?.uri === uri);
  scene.write([boss]);
  await server.notified(({params}) => params?.uri === uri);
});

function randomOp(below, ids) {
  const pick = (items) => items[below(items.length)];
  const entity = pick(ids) ?? 1;
  const name = pick(['A', 'B', 'Label', 'Club']);
  const [component, values] = pick([
    ['Health', {max: pick([2, 3, 8, null])}], ['Health', {current: pick([2, 3, 8, null])}], ['Text', {value: pick(['', 'Orc', null])}],
    [pick(['Trigger', 'Trigger#1', 'Trigger#2']), {targets: pick([name, `A/${name}`, null]), message: pick(['A', 'B', null])}],
  ]);
  return pick([
    {op: 'entity_create', name, parent: pick([entity, '/']), ...pick([{}, {prefab: 'Orc'}, {prefab: 'Camp'}, {copyOf: pick(ids) ?? 1}])},
    {op: 'entity_update', entity, ...pick([{name}, {index: below(2)}, {parent: pick([...ids, '/'])}, {rotation: pick([0, 90])}])},
    {op: 'entity_update', entity, parent: pick([...ids, '/']), index: 0},
    {op: 'entity_delete', entity},
    {op: 'component_add', entity, component: component.split('#')[0], values},
    {op: 'component_set', entity, component, values},
    {op: 'component_set', entity, component, values},
    {op: 'component_remove', entity, component},
  ]);
}

test('random_edits_of_copies_undo_redo_recover_and_reload_exactly', async (context) => {
  const label = {name: 'Label', components: [{type: 'Text', value: 'Orc'}, trigger({targets: 'Club'})]};
  const orc = {components: [{type: 'Health', max: 8, current: 3}, trigger({message: 'A'}), trigger()], children: [label, {name: 'Club'}]};
  const camp = {components: [{type: 'Health'}], children: [{prefab: 'Orc', rotation: 90}, {prefab: 'Orc', name: 'A'}]};
  const files = {'Prefabs/Orc.prefab.json': {entity: orc}, 'Prefabs/Camp.prefab.json': {entity: camp}};
  const own = await startServer({files}, context);
  const scene = new Scene(own, [{prefab: 'Camp'}]);
  const idsOf = async (of) => (await of.call('entity_find')).entities.map(({id}) => id);
  const whole = async (of) => Promise.all((await idsOf(of)).map((id) => of.get(id)));
  const below = seeded(Number(process.env.SEED ?? 1));
  const states = [(await scene.edited()).entities];
  for (let round = 0; round < 250; round++) {
    const ids = await idsOf(scene);
    const ops = ids.length > 40 ? [{op: 'entity_delete', entity: ids[below(ids.length)]}] : [0, 1].slice(below(2)).map(() => randomOp(below, ids));
    const {isError} = await own.result('scene_edit', {scene: scene.name, ops});
    const {entities} = await scene.edited();
    if (isError) assert.deepEqual(entities, states.at(-1), JSON.stringify(ops));
    else states.push(entities);
    if (round % 50 === 0) assert.deepEqual(await whole(new Scene(own, entities)), await whole(scene));
  }
  assert.ok(states.length > 60);
  for (let at = states.length - 2; at >= 0; at--) {
    await scene.call('scene_undo');
    assert.deepEqual((await scene.edited()).entities, states[at]);
  }
  await scene.call('scene_undo', {redo: true, steps: states.length - 1});
  await own.kill();
  scene.server = await startServer({folder: own.folder}, context);
  assert.deepEqual((await scene.edited()).entities, states.at(-1));
});

test('a_rename_reaches_the_fields_and_values_of_conditions_and_set_steps', async () => {
  const check = (entity, field, value) => ({action: 'CHECK', condition: {entity, field, value}, then: []});
  const steps = (team) => [
    {action: 'SET', entity: 'Turns', field: 'TurnOrder.current', value: team},
    {...check('Turns', `Left:${team}`, 0), then: [check('Turns', 'Turn', team)]},
    check('Turns', 'name', 'Red'),
    check('Turns', 'format', 'Red'),
  ];
  const entities = [{name: 'Turns', components: [{type: 'TurnOrder', teams: 'Blue, Red', computerTeams: ''}]}];
  const scene = new Scene(server, {entities, scripts: {rules: steps('Red')}});
  await scene.edit({op: 'rename', what: 'team', from: 'Red', to: 'Green'});
  assert.deepEqual((await scene.edited()).scripts.rules, steps('Green'));
  const {warnings} = await scene.set('Turns', 'TurnOrder', {teams: 'Blue'});
  assert.match(warnings[0], /^In script "rules", step 1 \(SET\).*"Green"/);
});
