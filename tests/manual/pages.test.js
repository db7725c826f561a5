// The manual as a whole: its references, links and lists of pages.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {makeProject, program, root, runProgram} from '../support/harness.js';
import {pageNames, readPage} from './examples.js';

test('the_references_are_what_the_schemas_give', () => {
  const {status, stderr} = spawnSync(process.execPath, ['scripts/reference.js', program, '--check'], {cwd: root, encoding: 'utf8'});
  assert.deepEqual({status, stderr}, {status: 0, stderr: ''});
});

const linksOf = (name) => [...readPage(name).matchAll(/\]\(([^#):]*)(?:#([^)]*))?\)/g)].map(([, file, anchor]) => ({file, anchor}));

/** As GitHub makes them of headings. */
const anchorsOf = (page) => page.match(/(?<=^#+ ).*/gm).map((heading) => heading.toLowerCase().replace(/[^\w -]/g, '').replaceAll(' ', '-'));

test('every_link_leads_to_a_file_and_its_heading', () => {
  const broken = ['README', ...pageNames].flatMap((name) =>
    linksOf(name).flatMap(({file, anchor}) => {
      const target = path.join(root, name === 'README' ? '' : 'docs', file || `${name}.md`);
      const isThere = fs.existsSync(target) && (!anchor || anchorsOf(fs.readFileSync(target, 'utf8')).includes(anchor));
      return isThere ? [] : `${name}: ${file}#${anchor ?? ''}`;
    }),
  );
  assert.deepEqual(broken, []);
});

test('the_readme_lists_every_page', () => {
  const [, table] = readPage('README').split('## Manual');
  assert.deepEqual(pageNames.filter((name) => !table.includes(`(docs/${name}.md)`)), []);
});

test('help_has_every_page_for_makers_of_games', () => {
  const {topics} = JSON.parse(runProgram(['call', 'help', '--project', makeProject()]).stdout);
  const fromOtherTools = ['components', 'tools'];
  const aboutTheProgram = ['adding-a-component', 'adding-a-tool', 'architecture', 'credits', 'installing', 'performance', 'testing'];
  assert.deepEqual([...topics, ...fromOtherTools, ...aboutTheProgram].sort(), [...pageNames].sort());
});

test('a_page_for_a_job_begins_with_an_example', () => {
  const references = ['architecture', 'components', 'credits', 'durability', 'limits', 'performance', 'steps', 'tools'];
  const late = pageNames.filter((name) => !/^# .*\n\n((.+\n){1,3}\n)?```/.test(readPage(name)));
  assert.deepEqual(late.sort(), references);
});
