// Nothing is lost, repeated or overwritten: crashes, files changed from outside, and bad disks.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {isBrief, makeProject, program, startServer} from '../support/harness.js';
import {Scene, seeded} from '../support/scene.js';

const journalOf = (scene) => path.join(scene.server.folder, '.diorama/journal.db');

async function open(context, entities = [{name: 'A'}]) {
  return new Scene(await startServer({}, context), entities);
}

/** Kills the scene's server, does something meanwhile, and starts another. */
async function crash(scene, context, meanwhile = () => {}, options = {}) {
  await scene.server.kill();
  meanwhile();
  scene.server = await startServer({folder: scene.server.folder, ...options}, context);
}

function filesIn(folder) {
  const files = {};
  for (const entry of fs.readdirSync(folder, {withFileTypes: true})) {
    const file = path.join(folder, entry.name);
    files[entry.name] = entry.isDirectory() ? filesIn(file) : entry.isFile() && fs.readFileSync(file, 'base64');
  }
  return files;
}

/** A scene of named entities with a Health each, its undo stack, and its file. */
class Model {
  states = [[]];
  position = 0;
  revision = 0;
  saved = [];

  get entities() {
    return this.states[this.position];
  }

  push(entities) {
    this.states.splice(++this.position, Infinity, entities);
    this.revision++;
  }

  /** A call that will succeed, and what it does to the model. */
  choose(below, name) {
    const {entities, position} = this;
    const at = below(entities.length || 1);
    const max = 1 + below(9);
    const create = {name, index: at, components: [{type: 'Health', max}]};
    const inserted = [...entities.slice(0, at), [name, max], ...entities.slice(at)];
    const move = (by) => () => ((this.position += by), this.revision++);
    const choices = [
      ['entity_create', create, () => this.push(inserted)],
      ['scene_save', {}, () => (this.saved = entities)],
    ];
    if (entities.length) {
      const [entity] = entities[at];
      const changed = entities.map((other) => (other[0] === entity ? [entity, max] : other));
      const ops = [{op: 'entity_create', ...create}, {op: 'entity_delete', entity}];
      choices.push(
        ['component_set', {entity, component: 'Health', values: {max}}, () => this.push(changed)],
        ['scene_edit', {ops}, () => this.push(inserted.filter((other) => other[0] !== entity))],
      );
      if (entities.length > 5) choices.push(['entity_delete', {entity}, () => this.push(entities.filter((other) => other[0] !== entity))]);
    }
    const back = 1 + below(3);
    if (position >= back) choices.push(['scene_undo', {steps: back}, move(-back)]);
    if (position + 1 < this.states.length) choices.push(['scene_undo', {redo: true}, move(1)]);
    if (!below(10)) choices.push(['scene_revert', {}, () => this.push(this.saved)]);
    return choices[below(choices.length)];
  }
}

test('random_edits_undos_retries_and_saves_match_a_model_through_200_kills', async (context) => {
  const below = seeded(Number(process.env.SEED ?? 5));
  const model = new Model();
  const scene = await open(context, []);
  const simplify = ({entities}) => entities.map(({name, components}) => [name, components[0].max ?? 3]);
  const acknowledged = [];
  for (let serial = 0, kills = 0; kills < (isBrief ? 20 : 200); serial++) {
    const [tool, own, apply] = model.choose(below, `E${serial}`);
    const args = {...own, ifRevision: model.revision, requestKey: `key ${serial}`};
    let reply;
    const sent = scene.call(tool, args).then((got) => (reply = got), () => {});
    if (!below(2)) {
      // The kill lands before, during or after the call.
      for (const end = performance.now() + below(1500) / 1000; performance.now() < end; );
      await crash(scene, undefined);
      kills++;
      await sent;
      JSON.parse(scene.server.readFile(scene.path));
      if (reply && tool !== 'scene_save') assert.equal((await scene.info()).revision, reply.revision);
    }
    await sent;
    const retried = await scene.call(tool, args);
    assert.deepEqual(retried, reply ?? retried);
    acknowledged.push([tool, args, retried]);
    apply();
    const [oldTool, oldArgs, oldReply] = acknowledged[below(acknowledged.length)];
    assert.deepEqual(await scene.call(oldTool, oldArgs), oldReply);
    assert.equal(retried.revision, model.revision);
    assert.deepEqual(simplify(await scene.edited()), model.entities);
    assert.deepEqual(simplify(JSON.parse(scene.server.readFile(scene.path))), model.saved);
  }
  await scene.server.stop();
});

test('a_scene_without_edits_follows_its_file_also_across_a_restart', async (context) => {
  const scene = await open(context);
  assert.deepEqual(await scene.names(), ['A']);
  scene.write([{name: 'B'}]);
  assert.deepEqual([await scene.names(), await scene.info()], [['B'], {name: scene.name, revision: 1, unsaved: false}]);
  await crash(scene, context, () => scene.write([{name: 'C'}]));
  assert.deepEqual([await scene.info(), await scene.names()], [{name: scene.name, revision: 2, unsaved: false}, ['C']]);
  assert.equal((await scene.call('scene_history')).edits[1].client, 'disk');
  fs.rmSync(path.join(scene.server.folder, scene.path));
  assert.deepEqual([(await scene.fails('scene_tree')).code, await scene.info()], ['not_found', undefined]);
});

test('unsaved_edits_and_a_changed_file_are_both_kept', async (context) => {
  const scene = await open(context);
  await scene.call('entity_create', {name: 'Mine'});
  await crash(scene, context, () => scene.write([{name: 'Theirs'}]));
  for (const args of [{}, {scene: null}]) {
    const {code, message} = await scene.fails('scene_save', args);
    assert.equal(code, 'conflict');
    assert.match(message, /force.*scene_revert/);
  }
  assert.deepEqual(await scene.names(), ['A', 'Mine']);
  await scene.call('scene_revert');
  assert.deepEqual(await scene.names(), ['Theirs']);
  await scene.call('scene_undo');
  scene.write('{broken');
  assert.equal((await scene.fails('scene_save')).code, 'conflict');
  await scene.fails('scene_revert');
  await scene.call('scene_save', {force: true});
  assert.equal(JSON.parse(scene.server.readFile(scene.path)).entities[1].name, 'Mine');
  await scene.server.call('asset_write', {path: scene.path, restore: true});
  assert.equal(scene.server.readFile(scene.path), '{broken');
});

test('a_file_that_is_only_touched_is_no_conflict', async (context) => {
  const scene = await open(context);
  await scene.call('entity_create', {name: 'B'});
  scene.write(scene.server.readFile(scene.path));
  assert.deepEqual((await scene.server.call('scene_save')).saved, [scene.name]);
});

test('unsaved_edits_outlive_a_prefab_that_changed_while_nothing_ran', async (context) => {
  const scene = await open(context, [{prefab: 'Orc'}]);
  const writeOrc = (...names) => scene.server.writeFiles({'Prefabs/Orc.prefab.json': {entity: {children: names.map((name) => ({name}))}}});
  writeOrc('Club', 'Hat');
  await scene.edit({op: 'entity_update', entity: 'Hat', rotation: 5}, {op: 'entity_create', name: 'New'});
  await crash(scene, context, () => writeOrc('Shield', 'Club', 'Hat'));
  const idsOf = async () => (await scene.call('entity_find')).entities.map(({name, id}) => `${name} ${id}`);
  assert.deepEqual(await idsOf(), ['Orc 1', 'Shield 5', 'Club 2', 'Hat 3', 'New 4']);
  assert.equal((await scene.get('Hat')).rotation, 5);
  await scene.call('entity_create', {name: 'Newer'});
  await crash(scene, context);
  assert.deepEqual(await idsOf(), ['Orc 1', 'Shield 5', 'Club 2', 'Hat 3', 'New 4', 'Newer 6']);
});

test('a_damaged_or_newer_journal_is_set_aside_and_the_scenes_open', async (context) => {
  const damages = [
    (bytes) => bytes.fill(0x55, 0, 200),
    (bytes) => bytes.fill(0x55, 4096),
    (bytes) => bytes.subarray(0, 5000),
    (bytes) => (bytes.writeUInt32BE(99, 60), bytes), // SQLite's user_version
    (bytes) => (bytes.write('Evil', bytes.lastIndexOf('Mine')), bytes),
  ];
  for (const damage of damages) {
    const scene = await open(context);
    await scene.call('entity_create', {name: 'Mine'});
    await scene.server.stop();
    fs.writeFileSync(journalOf(scene), damage(fs.readFileSync(journalOf(scene))));
    scene.server = await startServer({folder: scene.server.folder}, context);
    assert.deepEqual(await scene.names(), ['A']);
    assert.match((await scene.server.call('project_info')).warnings.join(), /set aside as .diorama\/journal.db.aside-1/);
    assert.ok(fs.existsSync(`${journalOf(scene)}.aside-1`));
    await scene.call('entity_create', {name: 'B'});
    await crash(scene, context);
    assert.deepEqual(await scene.names(), ['A', 'B']);
  }
});

test('a_journal_that_is_deleted_is_written_anew', async (context) => {
  const scene = await open(context);
  await scene.call('entity_create', {name: 'B'});
  fs.rmSync(path.dirname(journalOf(scene)), {recursive: true});
  await scene.call('entity_create', {name: 'C'});
  await crash(scene, context);
  assert.deepEqual(await scene.names(), ['A', 'B', 'C']);
});

test('a_full_disk_is_an_io_error_that_changes_nothing', async (context) => {
  // A limit on the size of files stands in for the disk.
  const cramped = path.join(makeProject(), 'cramped');
  fs.writeFileSync(cramped, `#!/bin/sh\nulimit -f 400\nexec '${program}' "$@"\n`, {mode: 0o755});
  const entities = [{name: 'A', components: [{type: 'Text', value: 'x'.repeat(300_000)}]}];
  const scene = new Scene(await startServer({program: cramped}, context), entities);
  const file = scene.server.readFile(scene.path);
  await scene.call('entity_create', {name: 'B'});
  assert.equal((await scene.fails('entity_create', {copyOf: 'A', requestKey: 'big'})).code, 'io');
  assert.equal((await scene.fails('scene_save')).code, 'io');
  assert.deepEqual([await scene.names(), await scene.info()], [['A', 'B'], {name: scene.name, revision: 1, unsaved: true}]);
  assert.deepEqual([scene.server.readFile(scene.path), fs.readdirSync(scene.server.folder).sort()], [file, ['.diorama', scene.path]]);
  await crash(scene, context);
  assert.equal((await scene.call('entity_create', {copyOf: 'A', requestKey: 'big'})).entity.id, 3);
  await scene.save();
});

test('a_folder_that_takes_no_journal_can_be_read_but_not_edited', async (context) => {
  const server = await startServer({files: {'.diorama': 'a file in the way'}}, context);
  const scene = new Scene(server, [{name: 'A'}]);
  assert.equal((await scene.fails('entity_create')).code, 'io');
  assert.deepEqual(await scene.names(), ['A']);
  scene.write([{name: 'B'}]);
  assert.deepEqual(await scene.names(), ['B']);
});

test('a_read_only_server_shows_unsaved_edits_and_writes_nothing', async (context) => {
  const scene = await open(context);
  const other = new Scene(scene.server, [{name: 'X'}]);
  await scene.call('entity_create', {name: 'B'});
  await scene.server.kill();
  const before = filesIn(scene.server.folder);
  other.server = scene.server = await startServer({folder: scene.server.folder, flags: ['--read-only']}, context);
  assert.deepEqual(await scene.names(), ['A', 'B']);
  for (const tool of ['entity_create', 'scene_undo', 'scene_save', 'scene_revert', 'scene_create'])
    assert.equal((await scene.fails(tool)).code, 'refused');
  await scene.call('entity_create', {dryRun: true});
  const game = await scene.server.play(other.name, {requestKey: 'start'});
  await game.call('entity_create', {requestKey: 'edit'});
  await scene.server.stop();
  assert.deepEqual(filesIn(scene.server.folder), before);
});

test('a_big_scene_loads_while_others_are_served_and_its_edits_keep_their_order', async (context) => {
  const big = await open(context, Array.from({length: 12_000}, (_, index) => ({name: `Number ${index}`, position: [index * 7919 % 1009, 1], scale: [2, 2]})));
  const small = new Scene(big.server, [{name: 'A'}]);
  for (const names of ['AB', 'CD']) {
    const order = [];
    const create = (scene, name) => scene.call('entity_create', {name, index: 0}).then(() => order.push(name));
    await Promise.all([create(big, names[0]), create(big, names[1]), create(small, 'small')]);
    assert.deepEqual(order, ['small', ...names]);
    await crash(big, context);
    small.server = big.server;
  }
  assert.deepEqual((await big.names()).slice(0, 5), ['D', 'C', 'B', 'A', 'Number 0']);
});

test('the_journal_stops_growing_and_keeps_the_latest_edits', async (context) => {
  const scene = await open(context, [{name: 'A', components: [{type: 'Health'}]}]);
  const edit = (max) => scene.call('component_set', {entity: 'A', component: 'Health', values: {max}, requestKey: `key ${max}`});
  const sizes = [];
  for (let done = 0; done < 13_000; done += 1000) {
    await Promise.all(Array.from({length: 1000}, (_, index) => edit(done + index + 1)));
    sizes.push(fs.statSync(journalOf(scene)).size);
  }
  assert.ok(sizes[12] < sizes[10] * 1.05, sizes.join());
  await crash(scene, context);
  const {forgotten, total} = await scene.call('scene_history');
  assert.ok(total >= 10_000 && total < 10_100 && forgotten + total === 13_000, `${forgotten} ${total}`);
  assert.equal((await scene.fails('scene_undo', {steps: total + 1})).code, 'refused');
  await scene.call('scene_undo', {steps: total});
  assert.equal((await scene.component('A', 'Health')).max, forgotten);
});

for (const [tool, args, file] of [
  ['scene_create', {scene: 'New'}, 'New.scene.json'],
  ['scene_import', {path: 'map.json', scene: 'New'}, 'New.scene.json'],
  ['asset_delete', {path: 'old.txt'}, 'old.txt'],
])
  test(`${tool}_killed_as_its_file_changes_can_be_repeated_by_its_key`, async (context) => {
    const map = {type: 'map', orientation: 'orthogonal', width: 1, height: 1, tilewidth: 8, tileheight: 8, layers: [], tilesets: []};
    const server = await startServer({files: {'old.txt': 'old', 'map.json': map}}, context);
    const exists = () => fs.existsSync(path.join(server.folder, file));
    const existed = exists();
    const keyed = {...args, requestKey: 'once'};
    server.call(tool, keyed).catch(() => {});
    for (const deadline = Date.now() + 10_000; exists() === existed; ) assert.ok(Date.now() < deadline);
    await server.kill();
    const next = await startServer({folder: server.folder}, context);
    const reply = await next.call(tool, keyed);
    assert.deepEqual([reply.scene ?? reply.path, exists()], [args.scene ?? args.path, !existed]);
    assert.deepEqual(await next.call(tool, keyed), reply);
  });

test('a_server_that_is_short_of_memory_loses_nothing', async (context) => {
  const limited = (mebibytes) => {
    const script = path.join(makeProject(), 'limited');
    fs.writeFileSync(script, `#!/bin/sh\nulimit -c 0\nulimit -v ${mebibytes * 1024}\nexec '${program}' "$@"\n`, {mode: 0o755});
    return script;
  };
  const starts = (mebibytes) => spawnSync(limited(mebibytes), ['--version']).status === 0;
  if (!starts(256)) return context.skip('a sanitizer needs more address space');
  let least = 4;
  while (!starts(least)) least++;

  const scene = await open(context, []);
  const ops = Array(1000).fill({op: 'entity_create', components: [{type: 'Text', value: 'x'.repeat(200)}]});
  for (let edits = 0; edits < 2; edits++) await scene.call('scene_edit', {ops});
  const {run} = await scene.server.play(scene.name);
  await scene.server.kill();
  let acknowledged = 2;
  for (let spare = 0; spare < 8; spare += 0.5) {
    const server = await startServer({folder: scene.server.folder, program: limited(least + spare), initialize: false});
    await server.initialize().catch(() => {});
    await server.call('game_step', {run, frames: 0}).catch(() => {});
    await server.call('entity_create', {scene: scene.name}).then(() => acknowledged++, () => {});
    await server.kill();
  }
  scene.server = await startServer({folder: scene.server.folder}, context);
  assert.ok(acknowledged > 2 && acknowledged < 2 + 16, `the limits should refuse only some edits: ${acknowledged}`);
  assert.ok((await scene.info()).revision >= acknowledged);
  assert.equal((await scene.component(2000, 'Text')).value.length, 200);
  assert.equal((await scene.server.call('game_step', {run})).frame, 1);
});
