// The comparison with a release allows what may change, and nothing else.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {startServer, writeFiles} from '../support/harness.js';
import {Corrections, differences, promised} from './compare.js';
import {replayGame} from './frames.js';
import {Release} from './release.js';
import {replayTranscript} from './transcript.js';

const placesOf = (source, released, today) => [...differences(promised(released, source), promised(today, source), source)].map(({at}) => at);

const tool = (properties, required = []) => ({tools: [{name: 'a', inputSchema: {properties, required}}]});
const failure = (code, message, choices) => ({error: {code, message, choices}});
const events = (...list) => ({events: list, eventCount: list.length});
const [hit, won, warning] = [{type: 'message', name: 'Hit'}, {type: 'message', name: 'Won'}, {type: 'warning', name: 'bad_step', message: 'No.'}];
const [max, armour] = [{key: 'max', default: 3}, {key: 'armour', default: 0}];

const allowed = {
  'a new reply key': ['game_step', {frame: 1}, {frame: 1, more: 2}],
  'a new argument': ['tools/list', tool({x: {type: 'string'}}), tool({y: {}, x: {type: 'string'}})],
  'an argument that became optional': ['tools/list', tool({x: {}}, ['x']), tool({x: {}})],
  'help that was dropped': ['tools/list', tool({x: {description: 'An x'}}), tool({x: {}})],
  'a new property': ['component_describe', {properties: [max]}, {properties: [armour, max]}],
  'other digits of a hash': ['game_read', {values: ['0123456789abcdef']}, {values: ['fedcba9876543210']}],
  'a reworded error': ['help', failure('limit', 'Too big.'), failure('limit', 'Too large.')],
  'a far choice that nearer ones pushed out': ['help', failure('x', 'x', ['a', 'z']), failure('x', 'x', [...'abcdefghijkl'])],
  'a new warning': ['scene_edit', {warnings: []}, {warnings: ['Mind the gap.']}],
  'a new warning event': ['game_step', events(hit, won), events(hit, warning, won)],
};

const refused = {
  'a lost reply key': ['game_step', {frame: 1, run: null}, {frame: 1}, '.run'],
  'the last bit of a number': ['game_read', {values: [0.3]}, {values: [0.1 + 0.2]}, '.values[0]'],
  'a number that became a text': ['game_read', {values: [1]}, {values: ['1']}, '.values[0]'],
  'a hash that is none': ['game_read', {values: ['0123456789abcdef']}, {values: ['12']}, '.values[0]'],
  'another hash of an asset': ['asset_read', {hash: '0123456789abcdef'}, {hash: 'fedcba9876543210'}, '.hash'],
  'another text in an asset': ['asset_read', {text: 'a'}, {text: 'b'}, '.text'],
  'a lost argument': ['tools/list', tool({description: {}}), tool({}), '.tools[a].inputSchema.properties.description'],
  'a newly required argument': ['tools/list', tool({x: {}}), tool({x: {}}, ['x']), '.tools[a].inputSchema.required'],
  'a lost property': ['component_describe', {properties: [max]}, {properties: [armour]}, '.properties[max]'],
  'another default': ['component_describe', {properties: [max]}, {properties: [{...max, default: 4}]}, '.properties[max].default'],
  'a lost Lua function': ['names', {math: ['sin', 'cos']}, {math: ['cos', 'tan']}, '.math[sin]'],
  'another error code': ['help', failure('limit', 'No.'), failure('refused', 'No.'), '.error.code'],
  'an error without words': ['help', failure('limit', 'No.'), failure('limit', ''), '.error.message'],
  'a lost choice': ['help', failure('x', 'x', ['a', 'z']), failure('x', 'x', ['a', 'b']), '.error.choices[z]'],
  'a lost warning': ['game_step', events(warning), events(), '.warned.warnings[bad_step]'],
  'a new message': ['game_events', {events: [hit]}, {events: [hit, won]}, '.events[1]'],
  'messages in another order': ['game_step', events(hit, won), events(won, hit), '.events[0].name', '.events[1].name'],
  'other words from print': ['game_step', events({type: 'print', message: 'a'}), events({type: 'print', message: 'b'}), '.events[0].message'],
  'a new flag': ['json', {flags: {}}, {flags: {Won: true}}, '.flags'],
  "a new key in a script's values": ['game_read', {values: [{a: 1}]}, {values: [{a: 1, b: 2}]}, '.values[0]'],
};

for (const [name, [source, released, today]] of Object.entries(allowed))
  test(`${name} is allowed`, () => assert.deepEqual(placesOf(source, released, today), []));

for (const [name, [source, released, today, ...places]] of Object.entries(refused))
  test(`${name} is a difference`, () => assert.deepEqual(placesOf(source, released, today), places));

test('a correction covers only its own place and value', () => {
  const list = [{at: '.a', today: 2}, {at: /^\.b/}, {at: '.c', today: 1}];
  const corrections = new Corrections(list);
  const found = [{at: '.a', today: 2}, {at: '.a', today: 3}, {at: '.ab', today: 2}, {at: '.b[7]', today: 0}];
  assert.deepEqual(found.map((difference) => corrections.covers(difference)), [true, false, false, true]);
  assert.deepEqual([...corrections.unused], [list[2]]);
});

const release = new Release('fbe1aff');

test('a game that plays otherwise fails at its first frame, entity and field', async (context) => {
  const folder = release.copyProject();
  const script = release.projectFiles()['Scripts/Tally.lua'].toString();
  writeFiles(folder, {'Scripts/Tally.lua': script.replace('self.ticks + 1', 'self.ticks + (self.ticks < 106 and 1 or 0)')});
  const game = release.readLines('games.jsonl.br').find(({name}) => name === 'Yard seed 1');
  const found = await replayGame(await startServer({folder}, context), game, new Corrections([]));
  assert.deepEqual(found.map(({at, released, today}) => [at, released.ticks, today.ticks]), [['Yard seed 1, frame 7, Tally #6, Script.values', 107, 106]]);
});

test('a journal that does not come back fails its transcript', async () => {
  const withoutLog = new Release(release.name);
  withoutLog.projectFiles = () => ({...release.projectFiles(), '.diorama/journal.db-wal': ''});
  const steps = release.readLines('journal.jsonl').filter(({tool, args}) => tool === 'scene_tree' && args.scene === 'Torn');
  const lost = (await replayTranscript(withoutLog, steps)).find(({at}) => at.endsWith('.entities[1]'));
  assert.deepEqual([lost.released.name, lost.today], ['Last', undefined]);
});
