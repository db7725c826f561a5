import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import test from 'node:test';
import {program, root} from './harness.js';

test('the_references_are_what_the_schemas_give', () => {
  const {status, stderr} = spawnSync(process.execPath, ['scripts/reference.js', program, '--check'], {cwd: root, encoding: 'utf8'});
  assert.deepEqual({status, stderr}, {status: 0, stderr: ''});
});
