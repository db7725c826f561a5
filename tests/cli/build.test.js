// The checks that the build itself makes.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {makeProject, program, root} from '../support/harness.js';

const tool = (args, more) => ({description: 'A tool.', effect: 'reads', arguments: args, ...more});

function generateTools(tools) {
  const files = Object.entries(tools).map(([name, json]) => [`${name}.json`, JSON.stringify(json, null, 1)]);
  const cwd = makeProject(Object.fromEntries(files));
  const words = ['.', path.join(root, 'schema/argument_groups.json'), ...files.map(([name]) => name)];
  return spawnSync(path.join(program, '../schema/gen/tools'), words, {cwd, encoding: 'utf8'});
}

test('a_bad_tool_declaration_is_reported_by_file_and_line', () => {
  assert.equal(generateTools({a: tool({x: {type: 'string'}})}).status, 0);
  for (const [declaration, message] of [
    [tool({x: {type: 'array'}}), /^a.json:6: error: an array needs "items"/],
    [tool({x: {type: ['string', 'null']}}), /^a.json:6: error: "type" must be a string/],
    [tool({x: {type: 'string', oneOf: []}}), /^a.json:7: error: unknown key "oneOf"/],
    [tool({x: {type: 'integer', enum: [1]}}), /^a.json:7: error: "enum" is only for: string/],
    [tool({}, {include: ['nothing']}), /^a.json:5: error: there is no group "nothing"/],
    [tool({limit: {type: 'integer'}}, {include: ['paging']}), /^a.json:5: error: "limit" is also in a group/],
    [tool({}, {destructive: true}), /^a.json:5: error: a tool that only reads/],
    [tool({}, {description: 'x'.repeat(28_000)}), /error: tools\/list reaches/],
  ]) {
    const {status, stderr} = generateTools({a: declaration});
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
  const many = Array.from({length: 43}, (_, i) => ['a'.repeat(i + 1), tool({})]);
  assert.match(generateTools(Object.fromEntries(many)).stderr, /at most 42 tools/);
});

test('an_include_against_the_order_of_the_layers_fails', () => {
  const folder = makeProject({
    'scripts/check-layers': fs.readFileSync(path.join(root, 'scripts/check-layers')),
    'server/run/a.c': '#include "engine/world/world.h"\n#include "run/a.h"\n#include "tools/tool.h"\n',
    'components/core/b.c': '#include "generated/b.h"\n#include "project/project.h"\n',
    'components/spatial/c.c': '#include "components/core/b.h"\n#include "components/cards/hand.h"\n',
    'server/engine/world/d.c': '#include "engine/game/game.h"\n#include "../reflect/text.h"\n',
    'server/stray/e.c': '#include "base/array.h"\n',
  });
  const {status, stderr} = spawnSync('sh', ['scripts/check-layers'], {cwd: folder, encoding: 'utf8'});
  assert.equal(status, 1);
  assert.deepEqual(stderr.match(/^\S+/gm).sort(), [
    'components/core/b.c:2:',
    'components/spatial/c.c:2:',
    'server/engine/world/d.c:1:',
    'server/engine/world/d.c:2:',
    'server/run/a.c:3:',
    'server/stray/e.c:1:',
  ]);
});
