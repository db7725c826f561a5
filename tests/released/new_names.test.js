// A name that a release did not have carries `since`, which keeps it from capturing an old use.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {root} from '../support/harness.js';
import {Release} from './release.js';

const GROUPS = ['properties', 'actions', 'outputs', 'live'];
const nameOf = ({key, name}) => key ?? name;

/** Each type, and each "Type.name" of a released type, that is new without `since` or old with it. */
function wronglyMarked(schemas, released) {
  return schemas.flatMap((schema) => {
    const old = released.find(({type}) => type === schema.type);
    if (!old || schema.since) return !old && schema.since ? [] : [schema.type];
    return GROUPS.flatMap((group) =>
      (schema[group] ?? [])
        .filter((field) => old[group].map(nameOf).includes(nameOf(field)) === Boolean(field.since))
        .map((field) => `${schema.type}.${nameOf(field)}`),
    );
  });
}

test('a_new_name_without_since_is_found', () => {
  const old = {type: 'Lamp', properties: [{key: 'hue'}], actions: [], outputs: [], live: []};
  const lamp = {type: 'Lamp', properties: [{key: 'hue'}, {key: 'watts'}], actions: [{name: 'Dim', since: '0.2'}]};
  assert.deepEqual(wronglyMarked([lamp, {type: 'Fan'}, {type: 'Bell', since: '0.2'}], [old]), ['Lamp.watts', 'Fan']);
});

test('every_name_added_after_the_first_release_says_since_when', () => {
  const folder = path.join(root, 'schema/components');
  const schemas = fs
    .readdirSync(folder, {recursive: true})
    .filter((file) => file.endsWith('.json'))
    .map((file) => JSON.parse(fs.readFileSync(path.join(folder, file), 'utf8')))
    .filter(({system}) => !system);
  const catalog = Release.all().find(({name}) => name === 'fbe1aff').readLines('catalog.jsonl');
  const released = catalog.filter(({tool}) => tool === 'component_describe').map(({reply}) => reply);
  assert.deepEqual(wronglyMarked(schemas, released), []);
});
