// The engine knows no component type by name: what it needs comes from schemas and the registry.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {fileURLToPath} from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));
const filesIn = (folder) => fs.readdirSync(path.join(root, folder), {withFileTypes: true})
  .flatMap((entry) => entry.isDirectory() ? filesIn(`${folder}/${entry.name}`) : [`${folder}/${entry.name}`]);
const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');
const types = filesIn('schema/components').map((file) => JSON.parse(read(file)).type);

/** The types that C source names in its strings, apart from examples in quotes within a string. */
function typesNamed(source) {
  const tokens = source.match(/\/\*[^]*?\*\/|'(?:\\.|[^'\\])+'|(?:"(?:\\.|[^"\\\n])*"[\s\\]*?)+(?![\s\\]*")/g) ?? [];
  const strings = tokens.filter((token) => token.startsWith('"'));
  const words = strings.flatMap((string) => string.replace(/\\"[^]*?\\"/g, '').match(/\w+/g) ?? []);
  return words.filter((word) => types.includes(word));
}

test('a_type_in_a_lookup_or_a_message_is_found_and_an_example_is_not', () => {
  assert.deepEqual(typesNamed('find(\'"\', "Tilemap"); warn("Add a "\n"Timer.");'), ['Tilemap', 'Timer']);
  assert.deepEqual(typesNamed('/* "Deck" */ warn("as in {\\"type\\": \\"Health\\"}");'), []);
});

test('the_engine_names_no_component_type', () => {
  const named = filesIn('server/engine').filter((file) => /\.[ch]$/.test(file))
    .flatMap((file) => typesNamed(read(file)).map((type) => `${path.basename(file)}: ${type}`));
  // "Player" is also the name of the default team.
  assert.deepEqual(named, ['text.h: Player']);
});

test('the_types_that_the_engine_is_given_to_suggest_exist', () => {
  const words = read('components/type_words.c').match(/(?<== ").*(?=")/g).flatMap((text) => text.split(/, | or /));
  assert.deepEqual(words.filter((word) => !types.includes(word)), []);
});
