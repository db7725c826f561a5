// Every property, action and output in schema/components is named by a test of its component.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';

import {root} from '../support/harness.js';

function filesIn(folder) {
  return fs.readdirSync(folder, {withFileTypes: true}).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (!entry.isDirectory()) return [file];
    return entry.name === 'node_modules' ? [] : filesIn(file);
  });
}

/** The words of a test file's code. Comments and the names of tests exercise nothing. */
const wordsOf = (source) => new Set(source.replace(/\/\*\*.*?\*\/|(^|\s)\/\/ [^\n]*|\btest\('\w+'/gs, '').match(/\w+/g));

/** Each "Type.name" of these schemas that is in no set of words together with its type. */
function untested(schemas, wordSets) {
  return schemas.flatMap(({type, properties = [], actions = [], outputs = []}) => {
    const own = wordSets.filter((words) => words.has(type));
    const names = new Set([...properties, ...actions, ...outputs].map(({key, name}) => key ?? name));
    return [...names].filter((name) => !own.some((words) => words.has(name))).map((name) => `${type}.${name}`);
  });
}

test('a_name_counts_only_in_the_code_of_a_file_that_names_its_component', () => {
  const lamp = {type: 'Lamp', properties: [{key: 'watts'}, {key: 'hue'}], actions: [{name: 'Dim'}], outputs: [{name: 'Lit'}]};
  const sources = ["test('Dim', () => play({type: 'Lamp', watts: 3})); // hue", "read('Torch.Lit')"];
  assert.deepEqual(untested([lamp], sources.map(wordsOf)), ['Lamp.hue', 'Lamp.Dim', 'Lamp.Lit']);
});

test('every_property_action_and_output_is_named_by_a_test_of_its_component', () => {
  const read = (file) => fs.readFileSync(file, 'utf8');
  const schemas = filesIn(path.join(root, 'schema/components')).map((file) => JSON.parse(read(file)));
  // Only tests written by hand count: not recordings, generators of scenes, or this file.
  const isWritten = (file) => file.endsWith('.test.js') && !/^released\/|schema_coverage/.test(path.relative(path.join(root, 'tests'), file));
  const sources = filesIn(path.join(root, 'tests')).filter(isWritten).map(read);
  assert.deepEqual(untested(schemas, sources.map(wordsOf)), []);
});
