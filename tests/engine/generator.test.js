// The component generator, on schemas that are wrong.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import path from 'node:path';
import {test} from 'node:test';

import {makeProject, program} from '../support/harness.js';

const generator = path.join(path.dirname(program), 'schema/gen/components');
const folder = makeProject();

/** Generates from a schema whose third line is `line`. */
function generate(line) {
  const schema = `{"type": "Lamp", "module": "Core",\n"summary": "A \\"lamp\\": {lit}.",\n${line}\n}`;
  const file = path.join(makeProject({'Lamp.json': schema}), 'Lamp.json');
  return spawnSync(generator, [folder, file], {encoding: 'utf8'});
}

const property = (keys) => `"properties": [${JSON.stringify({key: 'glow', kind: 'number', description: 'd', ...keys})}]`;

test('sound_schema_is_generated', () => {
  const {status, stderr} = generate(property({default: 2, min: 1}));
  assert.deepEqual([status, stderr], [0, '']);
});

const faults = {
  broken_json: ['"phase": rules', /invalid token/],
  unknown_key: ['"fase": "rules"', /unknown key "fase"/],
  unknown_phase: ['"phase": "later"', /"later" is not a known phase/],
  unknown_hook: ['"hooks": ["tick"]', /"tick" is not a hook/],
  unknown_kind: [property({kind: 'float'}), /"float" is not a kind/],
  missing_description: [property({description: undefined}), /"description" is missing/],
  default_of_another_kind: [property({default: 'bright'}), /not of the kind number/],
  default_out_of_range: [property({default: 0, min: 1}), /outside its own range/],
  enum_without_values: [property({kind: 'enum'}), /has "values"/],
  key_that_is_no_name: [property({key: 'a-b'}), /name in C/],
  reference_to_no_property: [property({follows: 'max'}), /names no earlier property/],
  hearing_without_the_hook: [property({kind: 'text', hears: true}), /needs the hook "hear"/],
  output_of_no_field: ['"outputs": [{"name": "Lit", "field": "lit", "description": "d"}]', /"lit" must be a property/],
  example_of_no_property: ['"example": {"lit": true}', /"lit" names no property/],
};

for (const [name, [line, message]] of Object.entries(faults)) {
  test(`${name}_fails_with_file_and_line`, () => {
    const {status, stderr} = generate(line);
    assert.equal(status, 1);
    assert.match(stderr, /Lamp\.json:3: error: /);
    assert.match(stderr, message);
  });
}
