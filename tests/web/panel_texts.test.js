// The parts of the inspector's panels that need no browser: merging, and rewriting a file's text.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {parseCondition, printCondition} from '../../server/web/inspector/panels/conditions.js';
import {parseJsonText} from '../../server/web/inspector/panels/json_text.js';
import {merge} from '../../server/web/inspector/panels/merge.js';
import {gridOf, parseDelimited, parseJsonTable} from '../../server/web/inspector/panels/table_text.js';
import {flood, rectangle, spansOf} from '../../server/web/inspector/panels/tile_cells.js';
import {shareServer} from '../support/harness.js';
import {seeded} from '../support/scene.js';

const server = shareServer();

const below = seeded(1);
const pick = (list) => list[below(list.length)];
const neverClashes = () => assert.fail('a clash');

test('changes_to_different_things_are_both_kept', () => {
  const imp = {name: 'Imp', cost: 2};
  const base = [{name: 'Imp', cost: 1}, {name: 'Ogre', cost: 4}];
  const theirs = [{name: 'Bat', cost: 1}, {name: 'Imp', cost: 1, text: 'Hot'}];
  const merged = merge(base, [imp, {name: 'Ogre', cost: 4}, {name: 'Elf'}], theirs, neverClashes);
  assert.deepEqual(merged, [{name: 'Bat', cost: 1}, {name: 'Imp', cost: 2, text: 'Hot'}, {name: 'Elf'}]);
  assert.equal(merged[1], imp);
});

test('changes_to_the_same_thing_are_a_clash', () => {
  const both = (mine, theirs) => `${mine} or ${theirs}`;
  assert.deepEqual(merge(['a', 'b', 'c'], ['a', 'mine', 'c'], ['a', 'theirs', 'c', 'd'], both), ['a', 'mine or theirs', 'c', 'd']);
  assert.deepEqual(merge(['a', 'b'], ['a', 'mine'], ['a'], both), ['a', 'mine or undefined']);
});

test('a_key_that_objects_inherit_is_a_key_like_any_other', () => {
  const theirs = '{"__proto__":[1],"constructor":[2]}';
  assert.equal(JSON.stringify(merge({}, {}, JSON.parse(theirs), neverClashes)), theirs);
});

test('random_edits_to_two_halves_of_a_text_merge_to_both', () => {
  const edit = (lines, tag) => lines.flatMap((line, i) => pick([[line], [line], [], [`${tag}${i}`], [line, `${tag}+${i}`]]));
  for (let round = 0; round < 300; round++) {
    const [top, bottom] = ['t', 'b'].map((tag) => Array.from({length: below(7)}, (_, i) => tag + i));
    const [mine, theirs] = [edit(top, 'm'), edit(bottom, 'o')];
    const merged = merge([...top, '-', ...bottom], [...mine, '-', ...bottom], [...top, '-', ...theirs], neverClashes);
    assert.deepEqual(merged, [...mine, '-', ...theirs]);
  }
});

const COMMENTED = `// Top
{
  "big": 12345678901234567890, /* kept */
  "list": [
    {"a": 1.50}, // first
    {"a": 2}, // second
  ],
  "last": "x" // end
}
`;

test('json_keeps_the_text_of_what_did_not_change', () => {
  const {value, print} = parseJsonText(COMMENTED);
  const changed = {...value, list: [{a: 1.5, b: true}, {c: 'new'}], more: []};
  assert.equal(
    print(changed),
    COMMENTED.replace('1.50', '1.50, "b": true').replace('{"a": 2}', '{"c": "new"}').replace('"x" // end', '"x", // end\n  "more": []'),
  );
});

test('json_that_is_changed_at_random_reads_back_as_its_value', () => {
  const fresh = () => pick([1, 'a"//b', null, [], {}, [{k: 1}], {k: [2, 3]}]);
  function mutate(value) {
    if (!below(8)) return fresh();
    if (!value || typeof value !== 'object') return value;
    const entries = Object.entries(value).flatMap(([key, item]) => (below(5) ? [[key, mutate(item)]] : []));
    if (!below(3)) entries.splice(below(entries.length + 1), 0, [`k${below(9)}`, fresh()]);
    if (!below(5)) entries.reverse();
    return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  }
  for (let round = 0, text = COMMENTED; round < 2000; round++) {
    const {value, print} = parseJsonText(round % 4 ? text : COMMENTED);
    const changed = mutate(value);
    assert.deepEqual(parseJsonText((text = print(changed))).value, changed, text);
  }
});

test('a_json_table_keeps_the_types_of_its_cells', () => {
  const {value, print} = parseJsonTable('[{"Name": "7", "Cost": 1, "Tags": ["a"]}]');
  const rows = [{...value.rows[0], ':Name': '8', ':Cost': '2'}, {':Name': 'Imp', ':Cost': '007'}];
  assert.equal(print({...value, rows}), '[{"Name": "8", "Cost": 2, "Tags": ["a"]}, {"Name": "Imp", "Cost": "007"}]');
});

async function readTable(text) {
  await server.call('asset_write', {path: 'Tables/T.csv', text});
  return server.resource('diorama://tables/T');
}

test('the_table_resource_has_cells_as_a_game_reads_them', async () => {
  const {hash, ...table} = await readTable('My cards\n\nName;Cost\n" Imp\nking";1\nOgre;\n');
  const rows = [{line: 4, cells: ['Imp\nking', '1']}, {line: 6, cells: ['Ogre', '']}];
  assert.deepEqual(table, {path: 'Tables/T.csv', separator: ';', columns: ['Name', 'Cost'], rows});
  assert.equal(hash, (await server.call('asset_read', {path: 'Tables/T.csv'})).hash);
  await assert.rejects(server.resource('diorama://tables/U'), /no table/);
});

test('a_table_that_is_edited_at_random_is_what_the_server_then_reads', async () => {
  const files = [
    'Name,Cost\nImp,1\nOgre,"4"',
    'Cards of mine;;\r\n\r\n;Name;Cost;Text\r\n;Imp;1,5;"Two\r\nlines"\r\n\r\n;Ogre;4;5" nail\r\n',
    'Name,Text\r\r\nImp,"Two\r\r\nlines"\r\r\nOgre,Big\r\r\n',
    'sep=|\nName|Cost\nImp|1\n',
    'Name\tCost\t\tText\rImp\t1\tx\r',
    '```\nName,Cost\nImp,1\nName,Cost\nOgre,4\n```\n',
    'Name\nImp\n',
    'Name,Cost',
  ];
  for (const file of files) {
    for (let round = 0, text = file; round < 8; round++) {
      const {value, print} = parseDelimited(text, await readTable(text));
      assert.equal(print(value), text);
      const grid = structuredClone(value);
      if (!below(4)) grid.rows.splice(below(grid.rows.length + 1), 1);
      if (!below(2) || !grid.rows.length) grid.rows.splice(below(grid.rows.length + 1), 0, {':Name': `New ${round}`});
      if (!below(6)) grid.columns.push(`:Column ${round}`);
      pick(grid.rows)[pick(grid.columns)] = pick(['a, b', 'c;d', 'say "hi"', 'x\ny', 'é😀', 'p|q\tr', '12']);
      assert.deepEqual(gridOf(await readTable((text = print(grid)))), grid, JSON.stringify(text));
    }
  }
});

test('conditions_are_typed_in_short', () => {
  const conditions = {
    'Game over': {message: 'Game over'},
    'Big Boss:Health.current <= 0': {entity: 'Big Boss', field: 'Health.current', op: '<=', value: 0},
    'scene == Cave': {field: 'scene', op: '==', value: 'Cave'},
    'Turns:Left:Red == 0': {entity: 'Turns', field: 'Left:Red', op: '==', value: 0},
    'scene changed': {field: 'scene', op: 'changed'},
    'X wins: Three': {message: 'Three', winner: 'X'},
    '{"message":"a < b"}': {message: 'a < b'},
  };
  for (const [text, condition] of Object.entries(conditions)) {
    assert.deepEqual(parseCondition(text), condition);
    assert.equal(printCondition(condition), text);
  }
});

test('a_stroke_covers_no_cell_left_of_the_map_and_a_fill_none_outside_it', () => {
  assert.deepEqual(spansOf([[1, 0], [-1, 0], [0, 0], [1, 0], [3, 0]]), [[0, 0, 2], [0, 3, 1]]);
  assert.deepEqual(rectangle([1, 1], [-2, -2]), [[0, 0, 2], [1, 0, 2]]);
  assert.deepEqual(rectangle([0, -3], [2, -2]), []);
  assert.deepEqual(flood(['.😀..', '.', '###.'], [0, 0]).sort(), [[0, 0, 1], [0, 2, 2], [1, 0, 4], [2, 3, 1]]);
  assert.deepEqual(flood(['..'], [2, 0]), []);
});
