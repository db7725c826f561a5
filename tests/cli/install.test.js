import assert from 'node:assert/strict';
import {execFileSync, spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {eventually, makeProject, program, root, runProgram} from '../support/harness.js';

const read = (...parts) => fs.readFileSync(path.join(...parts), 'utf8');

test('an_installed_program_has_its_templates_painter_and_inspector', async (context) => {
  const [cwd, build] = [makeProject(), path.dirname(program)];
  const run = (file, ...words) => execFileSync(file, words, {cwd, encoding: 'utf8'});
  run('meson', 'install', '-C', build, '--no-rebuild', '--destdir', cwd);
  const prefix = path.join(cwd, JSON.parse(read(build, 'meson-info/intro-buildoptions.json')).find(({name}) => name === 'prefix').value);
  assert.match(read(prefix, 'share/man/man1/diorama.1'), /^\.TH DIORAMA 1/);
  assert.match(read(prefix, 'share/doc/diorama/LICENSE'), /^MIT License/);
  assert.match(read(prefix, 'share/doc/diorama/tools.md'), /^# Tools/);

  const installed = path.join(prefix, 'bin/diorama');
  run(installed, 'new', 'game', '--template', 'Duel');
  const shot = JSON.parse(run(installed, 'call', 'screenshot', '{"width": 64}', '--project', 'game', '--picture', 'duel.png'));
  assert.deepEqual(shot.warnings ?? [], []);
  assert.equal(read(cwd, 'duel.png').slice(1, 4), 'PNG');

  const server = spawn(installed, ['serve', 'game', '--listen', '0', '--no-stdio'], {cwd});
  context.after(() => server.kill() && once(server, 'exit'));
  let said = '';
  server.stderr.on('data', (text) => (said += text));
  const [, address] = await eventually(() => said.match(/inspector: (\S+)\n/));
  assert.equal(await (await fetch(address)).text(), read(root, 'server/web/inspector/index.html'));
});

test('the_debian_package_has_the_version_and_the_libraries_of_the_build', () => {
  assert.equal(runProgram(['--version']).stdout, `diorama ${read(root, 'debian/changelog').match(/\((.*?)\)/)[1]}\n`);
  const needed = read(root, 'scripts/packages.txt').match(/(?<=^build )(lib|zlib|fonts)\S+/gm);
  const declared = read(root, 'debian/control').split(/[\s,]+/);
  assert.deepEqual(needed.filter((name) => !declared.includes(name)), ['libc6-dev']);
});

test('the_man_page_has_every_command_and_option_that_help_lists', () => {
  const page = read(root, 'docs/diorama.1').replaceAll('\\-', '-');
  const usage = runProgram(['--help']).stdout;
  assert.deepEqual(usage.match(/--[a-z-]+/g).filter((option) => !page.includes(` ${option}`)), []);
  for (const command of new Set(usage.match(/(?<=^diorama )[a-z][a-z-]+/gm))) {
    assert.match(page, new RegExp(`^\\.SS "?${command}\\b`, 'm'));
    const {status, stdout} = runProgram([command, 'word', '--help']);
    assert.deepEqual([status, stdout.split(/\s/, 2)], [0, ['diorama', command]]);
  }
});
