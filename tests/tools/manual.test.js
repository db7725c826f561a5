import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {program, root} from '../support/harness.js';

test('the_references_are_what_the_schemas_give', () => {
  const {status, stderr} = spawnSync(process.execPath, ['scripts/reference.js', program, '--check'], {cwd: root, encoding: 'utf8'});
  assert.deepEqual({status, stderr}, {status: 0, stderr: ''});
});

test('every_link_in_the_manual_leads_to_a_file', () => {
  const docs = path.join(root, 'docs');
  const broken = fs.readdirSync(docs).filter((name) => name.endsWith('.md')).flatMap((name) => {
    const targets = fs.readFileSync(path.join(docs, name), 'utf8').match(/(?<=\]\()[^#):]+(?=[#)])/g) ?? [];
    return targets.filter((target) => !fs.existsSync(path.join(docs, target))).map((target) => `${name}: ${target}`);
  });
  assert.deepEqual(broken, []);
});
