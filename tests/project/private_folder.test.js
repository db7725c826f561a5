// Other programs read, delete, replace and move .diorama under a running server, at no cost.
import assert from 'node:assert/strict';
import {spawn, spawnSync} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {eventually, Game, makeProject, program, runProgram, startServer} from '../support/harness.js';
import {Scene} from '../support/scene.js';

const remove = (file) => fs.rmSync(file, {recursive: true});
const inside = (server, name = '') => path.join(server.folder, '.diorama', name);
const keyed = {name: 'Mine', requestKey: 'once'};

/** A server with some of everything that .diorama holds. */
async function work(context, options) {
  const server = await startServer({files: {'notes.txt': 'old'}, ...options}, context);
  const scene = new Scene(server, [{name: 'A', components: [{type: 'Timer'}]}]);
  const reply = await scene.call('entity_create', keyed);
  await server.call('asset_write', {path: 'notes.txt', text: 'new'});
  const game = await server.play(scene.name, {save: 'slot', variables: {gold: 7}});
  await game.step(10);
  return {scene, reply, game, hash: await game.read('hash'), names: ['A', 'Mine']};
}

async function add(done, name) {
  await done.scene.call('entity_create', {name});
  done.names.push(name);
}

/** Starts the next server, and checks that it has all of that. */
async function expectAll({scene, reply, game, hash, names}, context) {
  const server = (scene.server = await startServer({folder: scene.server.folder}, context));
  assert.deepEqual(await scene.names(), names);
  assert.deepEqual(await scene.call('entity_create', keyed), reply);
  assert.equal(await new Game(server, game).read('hash'), hash);
  assert.equal(await (await server.play(scene.name, {save: 'slot'})).read('variables.gold'), 7);
  await server.call('asset_write', {path: 'notes.txt', restore: true});
  assert.equal(server.readFile('notes.txt'), 'old');
  await scene.call('scene_undo', {steps: names.length - 1});
  assert.deepEqual(await scene.names(), ['A']);
  await server.stop();
}

async function restart({scene}, context) {
  await scene.server.stop();
  scene.server = await startServer({folder: scene.server.folder}, context);
}

function replace(file, contents) {
  fs.writeFileSync(`${file}.other`, contents);
  fs.renameSync(`${file}.other`, file);
}

const mishaps = {
  folder_is_deleted: (at) => remove(at()),
  folder_is_renamed: (at) => fs.renameSync(at(), at('../.elsewhere')),
  folder_is_replaced_by_a_copy: (at) => {
    fs.renameSync(at(), at('../.elsewhere'));
    fs.cpSync(at('../.elsewhere'), at(), {recursive: true});
  },
  database_is_deleted: (at) => remove(at('journal.db')),
  database_is_replaced: (at) => replace(at('journal.db'), 'not a database'),
  database_is_overwritten: (at) => fs.writeFileSync(at('journal.db'), 'not a database'),
  log_is_deleted: (at) => remove(at('journal.db-wal')),
  log_is_replaced: (at) => replace(at('journal.db-wal'), 'not a log'),
};

const endings = {
  exit: ({scene}) => scene.server.stop(),
  read: ({scene}) => scene.server.call('help').then(() => scene.server.kill()),
  edit: (done) => add(done, 'Later').then(() => done.scene.server.kill()),
};

for (const [name, mishap] of Object.entries(mishaps))
  test(`nothing_is_lost_when_the_${name}`, async (context) => {
    await Promise.all(
      Object.values(endings).map(async (end) => {
        const done = await work(context);
        // A server that has only read its journal must be able to write it again too.
        if (end !== endings.edit) await restart(done, context);
        mishap((file) => inside(done.scene.server, file));
        await end(done);
        await expectAll(done, context);
      }),
    );
  });

test('nothing_is_lost_when_the_log_is_emptied_or_the_versions_are_deleted', async (context) => {
  for (const mishap of [(server) => fs.truncateSync(inside(server, 'journal.db-wal')), (server) => remove(inside(server, 'assets'))]) {
    const done = await work(context);
    mishap(done.scene.server);
    await endings.read(done);
    await expectAll(done, context);
  }
});

test('a_journal_that_was_put_in_its_place_is_set_aside', async (context) => {
  const {server} = (await work(context)).scene;
  replace(inside(server, 'journal.db'), 'a backup');
  assert.match((await server.call('project_info')).warnings.join(), /set aside as .diorama\/journal.db.aside-1/);
  assert.equal(server.readFile('.diorama/journal.db.aside-1'), 'a backup');
});

test('an_idle_server_writes_all_again_with_its_token', async (context) => {
  const done = await work(context, {flags: ['--listen', '0']});
  const {server} = done.scene;
  const read = () => ['token', 'server.json', '.gitignore'].map((name) => server.readFile(`.diorama/${name}`));
  const before = read();
  remove(inside(server));
  await eventually(() => fs.existsSync(inside(server, 'server.json')));
  await server.kill();
  assert.deepEqual(read(), before);
  await expectAll(done, context);
});

test('a_read_only_server_does_not_write_a_deleted_folder_again', async (context) => {
  const {scene} = await work(context);
  await scene.server.stop();
  scene.server = await startServer({folder: scene.server.folder, flags: ['--read-only']}, context);
  remove(inside(scene.server));
  assert.deepEqual(await scene.names(), ['A', 'Mine']);
  await scene.server.stop();
  assert.ok(!fs.existsSync(inside(scene.server)));
});

test('servers_follow_a_project_that_is_moved_and_leave_its_old_place_alone', async (context) => {
  const done = await work(context);
  const {scene} = done;
  const [owner, old] = [scene.server, scene.server.folder];
  const earlier = await startServer({folder: old}, context);
  await earlier.call('help');
  const folder = path.join(makeProject(), 'moved');
  fs.renameSync(old, folder);
  fs.mkdirSync(old);
  remove(path.join(folder, '.diorama'));
  const later = (scene.server = await startServer({folder}, context));
  await add(done, 'Through the first owner');
  await later.stop();
  assert.equal((await owner.call('project_info')).folder, folder);
  await owner.kill();
  scene.server = Object.assign(earlier, {folder});
  await add(done, 'Through the next');
  await earlier.kill();
  assert.deepEqual(fs.readdirSync(old), []);
  await expectAll(done, context);
});

test('readers_of_the_journal_cost_no_edit', async (context) => {
  const done = await work(context);
  const {server, name} = done.scene;
  const sqlite = (command) => assert.ifError(spawnSync('sqlite3', [inside(server, 'journal.db'), command]).error);
  const readers = [
    () => sqlite('SELECT * FROM sqlite_schema'),
    () => sqlite('PRAGMA wal_checkpoint(TRUNCATE)'),
    () => fs.cpSync(inside(server), makeProject(), {recursive: true}),
    () => assert.equal(runProgram(['call', 'scene_tree', JSON.stringify({scene: name}), '--project', server.folder]).status, 0),
  ];
  for (const [index, read] of readers.entries()) {
    read();
    await add(done, `After ${index}`);
  }
  assert.equal((await server.call('project_info')).warnings, undefined);
  await server.kill();
  await expectAll(done, context);
});

test('a_program_that_had_the_journal_open_first_costs_no_edit', async (context) => {
  const done = await work(context);
  const {scene} = done;
  await scene.server.kill();
  const shell = spawn('sqlite3', [inside(scene.server, 'journal.db')]);
  context.after(() => shell.kill());
  shell.stdin.write('SELECT count(*) FROM revisions;\n');
  await once(shell.stdout, 'data');
  scene.server = await startServer({folder: scene.server.folder}, context);
  await add(done, 'While open');
  shell.stdin.end();
  await once(shell, 'close');
  await add(done, 'Once closed');
  await scene.server.kill();
  await expectAll(done, context);
});

test('a_step_that_the_disk_refused_is_told_of_and_written_once_it_can_be', async (context) => {
  const done = await work(context);
  const {server} = done.scene;
  remove(inside(server));
  fs.writeFileSync(inside(server), 'a file in the way');
  await done.game.step(5);
  done.hash = await done.game.read('hash');
  assert.equal((await done.scene.fails('entity_create')).code, 'io');
  assert.match((await server.call('project_info')).warnings.join(), /only in memory/);
  remove(inside(server));
  await server.stop();
  await expectAll(done, context);
});

test('a_log_that_cannot_grow_is_used_again', async (context) => {
  const cramped = path.join(makeProject(), 'cramped');
  fs.writeFileSync(cramped, `#!/bin/sh\nulimit -f 600\nexec '${program}' "$@"\n`, {mode: 0o755});
  const done = await work(context, {program: cramped});
  for (let index = 0; index < 80; index++) await add(done, `E${index}`).catch(() => add(done, `E${index}`));
  await done.scene.server.kill();
  await expectAll(done, context);
});
