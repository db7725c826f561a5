// Tables from .xlsx workbooks.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {Game, root, shareServer, startServer} from '../support/harness.js';
import {workbook, zip} from './workbook_files.js';

const server = shareServer();
const herbs = [['Name', 'Count'], ['Sage', 4], ['Mint', 2]];
const deckOf = (table) => [{name: 'Deck', components: [{type: 'Deck', table}]}];
const upload = (name, bytes) => ({path: `Tables/${name}.xlsx`, base64: bytes.toString('base64')});
const countIn = async (table) => (await server.play(deckOf(table))).read('Deck', 'Deck.count');

test('the_first_sheet_is_the_table_and_each_sheet_has_its_own_name', async () => {
  const reply = await server.call('asset_write', upload('Garden', workbook({Herbs: herbs, 'Old Roots': [['Name'], ['Beet']]})));
  assert.deepEqual([reply.sheets, reply.columns, reply.rows, reply.warnings], [['Garden/Herbs', 'Garden/Old Roots'], ['Name', 'Count'], 2, []]);
  assert.deepEqual([await countIn('Garden'), await countIn('Garden/Herbs'), await countIn('garden/old roots')], [6, 6, 1]);
  const error = await server.fails('game_start', {scene: server.makeScene(deckOf('Garden/Herb'))});
  assert.equal(error.choices[0], 'Garden/Herbs');
});

test('a_hidden_sheet_is_not_the_first', async () => {
  server.writeFiles({'Tables/Lists.xlsx': workbook({Hidden: [['Name'], ['Beet']], Herbs: herbs})});
  assert.deepEqual([await countIn('Lists'), await countIn('Lists/Hidden')], [6, 1]);
});

test('a_typed_point_beside_decimal_commas_is_in_doubt_and_a_number_never_is', async () => {
  const withValue = (value) => workbook({All: [['Name', 'Value', 'Weight'], ['Imp', value, '0,5']]});
  server.writeFiles({'Tables/Typed.xlsx': withValue('1.125'), 'Tables/Stored.xlsx': withValue(1.125)});
  const error = await server.fails('game_start', {scene: server.makeScene(deckOf('Typed'))});
  assert.match(error.message, /"1.125" could be 1.125 or 1125/);
  assert.equal(await (await server.play(deckOf('Stored'))).read('Imp', 'Card.value'), 1.125);
});

test('a_cell_is_what_a_csv_of_it_would_hold', async () => {
  const cells = [
    [{xml: ' t="s"><v>0</v>'}, 'Red pepper'],
    [{xml: ' t="s"><v>1</v>'}, 'a\nb _x0041_'],
    [{xml: '><f>0.1+0.2</f><v>0.30000000000000004</v>'}, '0.3'],
    [{xml: ' t="str"><f>A1</f><v>007</v>'}, '007'],
    [{xml: ' t="b"><v>1</v>'}, 'TRUE'],
    [{xml: ' s="1"><v>46082</v>'}, '2026-03-01'],
    [{xml: ' s="2"><v>46082.75</v>'}, '2026-03-01 18:00:00'],
    [{xml: ' s="3"><v>0.5</v>'}, '0.5'],
  ];
  const strings = '<si><r><t>Red </t></r><r><t>pepper</t></r><rPh><t>x</t></rPh></si><si><t>a_x000D_\nb _x005F_x0041_</t></si>';
  const rows = [[null, 'My cards'], [], [null, 'Name', 'Text'], ...cells.map(([value], i) => [null, `Row${i}`, value])];
  server.writeFiles({'Tables/Kinds.xlsx': workbook({All: rows}, strings)});
  const game = await server.play(cells.map((_, i) => ({name: `E${i}`, components: [{type: 'Card'}, {type: 'TableValues', table: 'Kinds', row: `Row${i}`}]})));
  assert.deepEqual(await Promise.all(cells.map((_, i) => game.read(`E${i}`, 'Card.text'))), cells.map(([, text]) => text));
});

test('a_text_table_of_the_same_name_comes_first', async () => {
  server.writeFiles({'Tables/Both.csv': 'Name\nOnly\n', 'Tables/~$Both.xlsx': 'a lock'});
  const {warnings} = await server.call('asset_write', upload('Both', workbook({Herbs: herbs})));
  assert.match(warnings[0], /Tables\/Both.csv is the table "Both" already/);
  assert.equal(await countIn('Both'), 1);
  assert.match((await server.call('asset_read', {path: 'Tables/Both.xlsx'})).problem, /not read, since Tables\/Both.csv/);
});

test('a_bad_sheet_is_named_and_harms_no_other', async () => {
  const sheets = {Sums: [['Name', 'Count'], ['Sage', {xml: '><f>1+1</f><v/>'}]], Herbs: herbs, Blank: []};
  const {warnings} = await server.call('asset_write', upload('Mixed', workbook(sheets)));
  assert.match(warnings[0], /Mixed.xlsx, sheet "Sums": row 2, column 2 has a formula with no stored value/);
  assert.match(warnings[1], /sheet "Blank": the sheet is empty/);
  assert.equal(await countIn('Mixed/Herbs'), 6);
});

test('what_is_no_workbook_or_expands_too_far_is_refused', async () => {
  const repeats = '<row><c t="s"><v>0</v></c></row>'.repeat(700);
  for (const [bytes, code, message] of [
    [Buffer.from('Name\nSage\n'), 'invalid_argument', /no .xlsx workbook.*CSV/],
    [workbook({Herbs: herbs}).subarray(0, 300), 'invalid_argument', /cut short/],
    [zip({'a.txt': 'a'}), 'invalid_argument', /a zip archive, but no workbook/],
    [workbook({Herbs: '<row>'}), 'invalid_argument', /worksheets\/0.xml is damaged/],
    [workbook({Herbs: ' '.repeat(65 << 20)}), 'limit', /expands to more than 64 MiB/],
    [workbook({Herbs: repeats}, `<si><t>${'x'.repeat(1e5)}</t></si>`), 'limit', /cells hold more than 64 MiB/],
  ]) {
    const error = await server.fails('asset_write', upload('Bad', bytes));
    assert.match(error.message, message);
    assert.equal(error.code, code);
  }
});

test('a_run_keeps_its_workbook_through_a_restart', async (context) => {
  const first = await startServer({files: {'Tables/Garden.xlsx': workbook({Empty: [], Herbs: herbs})}}, context);
  const {started} = await first.play(deckOf('Garden/Herbs'));
  await first.kill();
  fs.rmSync(path.join(first.folder, 'Tables/Garden.xlsx'));
  const again = await startServer({folder: first.folder}, context);
  assert.equal(await new Game(again, started).read('Deck', 'Deck.count'), 6);
});

const samples = path.join(root, '../shared/samples/xlsx');

test('a_workbook_from_excel_opens', {skip: !fs.existsSync(samples) && 'there are no samples'}, async () => {
  const reply = await server.call('asset_write', upload('Sample', fs.readFileSync(path.join(samples, 'sample.xlsx'))));
  assert.deepEqual([reply.sheets, reply.rows], [['Sample/Base', 'Sample/Expansion', 'Sample/Resources'], 3]);
});
