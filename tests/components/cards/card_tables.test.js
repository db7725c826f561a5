// Cards and other entities that take their values from tables.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {deck, entity, held, readAll} from './fixtures.js';
import {shareServer} from '../../support/harness.js';
import {makePng} from '../../project/tiled_maps.js';

const prefab = (components, children) => ({format: 1, entity: {components, children}});
const server = shareServer({
  files: {
    'Prefabs/Beast.prefab.json': prefab([{type: 'Card'}, {type: 'Health'}, {type: 'Sprite'}], [{name: 'Claw'}]),
    'Prefabs/Spell.prefab.json': prefab([{type: 'CardEffect'}, {type: 'CardEffect'}]),
    'Prefabs/Loop.prefab.json': prefab([], [{prefab: 'Loop'}]),
    'Prefabs/Box.prefab.json': prefab([{type: 'Deck', table: 'Monsters', prefab: 'Box'}]),
    'Tables/Monsters.csv': 'Name,Hit Points,Health,Invincible Time\nOrc,9,5,"0,25"\nRat,2,,\n',
  },
});

let tableCount = 0;
function withTable(contents, values, ending = 'csv') {
  const table = `T${++tableCount}`;
  server.writeFiles({[`Tables/${table}.${ending}`]: contents});
  return server.makeScene([deck([], {table, ...values})]);
}

test('each_row_makes_count_cards_named_and_set_from_it', async () => {
  const rows = 'Name,Count,Title,Text,Value,Kind,Color,Image,Cost,Notes\nImp,,Red Imp,Bites,2.5,Pet,#f00,imp.png,3,x\nOwl,2\nElk,0';
  const game = await server.play(withTable(rows, {size: [1, 2]}));
  assert.equal(await held(game, 'Deck', ' '), 'Imp Owl Owl');
  const [face, source] = (await game.call('entity_get', {entity: 'Imp'})).entity.components;
  const {title, text, value, kind, color, image, cost, size} = face;
  assert.deepEqual([title, text, value, kind, color, image, cost, size], ['Red Imp', 'Bites', 2.5, 'Pet', '#FF0000FF', 'imp.png', 3, [1, 2]]);
  assert.deepEqual([source.type, source.table, source.row], ['TableValues', `T${tableCount}`, 'Imp']);
});

test('add_card_makes_one_more_from_a_row_and_puts_it_on_top', async () => {
  const game = await server.play(withTable('Name,Count,Prefab,Health\nImp,1,,\nElk,0,Beast,7'));
  const add = (row) => game.act({type: 'do', entity: 'Deck', action: 'AddCard', with: row});
  await add('elk');
  assert.equal(await held(game, 'Deck', ' '), 'Imp Elk');
  assert.deepEqual([await game.read('Elk', 'Health.current'), await game.read('Elk', 'Card.faceUp')], [7, false]);
  assert.match((await add('Elm')).events.find(({type}) => type === 'warning').message, /can't add a card.*Elk/);
  assert.equal(await held(game, 'Deck', ' '), 'Imp Elk');
});

test('a_row_is_a_copy_of_its_own_prefab_or_else_the_decks', async () => {
  const rows = 'Name,Make,Copies,Health,Damage,CardEffect#2.heal,Color\nImp,,1,7,,,#00f\nZap,Spell,1,,4,6,';
  const game = await server.play(withTable(rows, {prefab: 'Beast', prefabColumn: 'Make', countColumn: 'Copies'}));
  assert.equal(await held(game, 'Imp'), 'Claw');
  assert.deepEqual([await game.read('Imp', 'Health.max'), await game.read('Imp', 'Health.current')], [7, 7]);
  const effects = (await game.call('entity_get', {entity: 'Zap'})).entity.components.slice(0, 2);
  assert.deepEqual(effects.map(({damage, heal}) => [damage, heal]), [[4, 0], [0, 6]]);
  assert.equal(await game.read('Deck', 'count'), 2);
});

test('a_table_without_the_prefab_column_uses_the_prefab', async () => {
  const game = await server.play(withTable('Name\nImp', {prefab: 'Beast', prefabColumn: 'Make'}));
  assert.equal(await held(game, 'Imp'), 'Claw');
});

test('rows_with_one_name_keep_their_own_values', async () => {
  const game = await server.play(withTable('Name,Value\nAce,1\nAce,11'));
  const {entities} = await game.call('entity_find', {name: 'Ace'});
  assert.deepEqual(await readAll(game, entities.map(({id}) => id), 'Card.value'), [1, 11]);
});

test('a_table_deals_the_same_cards_however_it_was_saved', async () => {
  const clean = 'Name,Count,Value,Text\nFée,2,1.5,"Élan, €5"\nImp,3,2,Bites\n';
  const continental = 'My cards;;;\r\n\r\n name ;COUNT;Value;Text\r\nFée;2;1,5;Élan, €5\r\n;;;\r\nImp;3;2;Bites\r\n';
  const dealt = async (contents, ending) => {
    const game = await server.play(withTable(contents, {shuffleOnStart: true}, ending));
    const {entities} = await game.call('entity_find', {component: 'Card', fields: ['Card.value', 'Card.text']});
    return entities;
  };
  const expected = await dealt(clean);
  assert.deepEqual(Object.values(expected.find(({name}) => name === 'Fée').values), [1.5, 'Élan, €5']);
  assert.deepEqual(await dealt(continental), expected);
  assert.deepEqual(await dealt(Buffer.from(`\uFEFF${continental.replaceAll(';', '\t')}`, 'utf16le'), 'tsv'), expected);
  assert.deepEqual(await dealt(Buffer.from(continental.replace('€', '\x80'), 'latin1')), expected);
  const objects = [{Name: 'Fée', Count: 2, Value: 1.5, Text: 'Élan, €5'}, {Name: 'Imp', Count: 3, Value: 2, Text: 'Bites'}];
  assert.deepEqual(await dealt(objects, 'json'), expected);
});

for (const [fault, rows, values, code, place] of [
  ['a_missing_table', 'Name\nImp', {table: 'Monstres'}, 'not_found', /\/Deck, Deck.table: .*"Monstres".*Monsters/],
  ['a_missing_prefab', 'Name\nImp', {prefab: 'Best'}, 'not_found', /Deck.prefab: .*"Best".*Beast/],
  ['a_missing_prefab_of_a_row', 'Name,Prefab\nImp,Best', {}, 'not_found', /row "Imp".*column "Prefab".*"Best"/],
  ['a_missing_column', 'Name,Copies\nImp,2', {countColumn: 'Copy'}, 'not_found', /Deck.countColumn: .*no column "Copy"/],
  ['a_word_for_a_number', 'Name,Cost\nImp,two', {}, 'invalid_argument', /Table "T\d+", row "Imp" \(line 2\), column "Cost"/],
  ['a_bad_colour', 'Name,Color\nImp,#12', {}, 'invalid_argument', /row "Imp".*column "Color"/],
  ['bad_dice', 'Name,Damage Roll\nImp,lots', {prefab: 'Spell'}, 'invalid_argument', /row "Imp".*column "Damage Roll"/],
  ['a_count_with_a_fraction', 'Name,Count\nImp,1.5', {}, 'invalid_argument', /row "Imp".*column "Count"/],
  ['a_count_below_zero', 'Name,Count\nImp,-1', {}, 'invalid_argument', /row "Imp".*column "Count"/],
  ['a_count_of_a_billion', 'Name,Count\nImp,1000000000', {}, 'limit', /row "Imp".*column "Count".*2,000,000/],
  ['a_prefab_that_contains_itself', 'Name\nImp', {prefab: 'Loop'}, 'invalid_argument', /Deck.prefab: .*Loop.*itself/],
  ['a_prefab_that_deals_itself', 'Name\nImp', {prefab: 'Box'}, 'invalid_argument', /"Box" contains itself/],
])
  test(`${fault}_fails_the_start_and_is_named`, async () => {
    const error = await server.fails('game_start', {scene: withTable(rows, values)});
    assert.match(error.message, place);
    assert.equal(error.code, code);
  });

test('a_fault_after_the_start_is_a_warning_and_makes_no_card', async () => {
  server.writeFiles({'Tables/Late.csv': 'Name,Cost\nImp,1\nOwl,two'});
  const game = await server.play([]);
  await game.call('entity_create', deck([], {table: 'Late'}));
  await game.step();
  assert.match(JSON.stringify(await game.events({type: 'warning'})), /row \\"Owl\\"/);
  assert.equal(await game.read('Deck', 'count'), 0);
});

/** The problems of a Deck with this table, which the edit that made it must have warned of too. */
async function complaints(contents, values) {
  const table = `T${++tableCount}`;
  server.writeFiles({[`Tables/${table}.csv`]: contents, 'Assets/Art/imp.png': makePng(1, 1)});
  const scene = server.makeScene();
  const {warnings} = await server.call('entity_create', {scene, ...deck([], {table, ...values})});
  const {problems} = await server.call('scene_check', {scene});
  assert.deepEqual(warnings, problems.map(({message}) => message.replace(', Deck', "'s Deck")));
  return problems.map(({code, message}) => `${code} ${message}`);
}

test('a_sheet_from_another_tool_is_not_misread_in_silence', async () => {
  for (const [rows, ...expected] of [
    ...['qty', 'Quantity', 'Copies', '# of copies', 'cardCount', 'Cuont', 'Stück'].map((column) => [
      `Name,${column}\nSage,4\nMint,2`,
      new RegExp(`^unused_column .*"${column}" sets nothing.*"Count".*countColumn`),
    ]),
    ['Name,Count,Qty\nSage,1,4', /"Qty" sets nothing. "Count" says how many/],
    ['Name,\nSage,4\nMint,2', /column 2 has no name/],
    ['Count,Title\n4,Sage\n2,Mint', /^unnamed_cards .*first column, "Count", such as "4". Call the column "Title" "Name"/],
    ['Copies,Card Name\n4,Sage', /"Copies" sets nothing/, /"Card Name" sets nothing.*call it "Name"/, /first column, "Copies"/],
    ['Kind,Title\nHerb,Sage\nHerb,Mint', /first column, "Kind"/],
    ['Count,Name\n4,Sage\n2,Mint\n6,', /\(line 4\), column "Name": it is empty/],
    ['Name,Count\nSage,4\nMint,2\n,6', /\(line 4\), column "Name": it is empty/],
    ['Name,Count\nSage,4\nMint,2\nTotal cards:,6', /\(line 4\), column "Count": it is the sum of the counts above/],
    ['Sage\nMint', /starts with "Sage" is read as the names of its columns/],
    ['Name,Description,Card Type,Mana\nSage,Heals,Herb,2', /"Description".*call it "Text"/, /"Card Type".*call it "Kind"/, /"Mana".*call it "Cost"/],
    ['Name,Front\nImp,Art/imp.png', /"Front" sets nothing.*column "Image"/],
    ['Name,Image\nImp,images\\imp.png', /^asset_not_found .*column "Image".*inside Assets.*Did you mean "Art\/imp.png"/],
    ['Name,Image\nImp,C:\\Cards\\owl.png', /^asset_not_found .*C:.Cards.owl.png.*inside Assets/],
  ]) {
    const found = await complaints(rows);
    assert.equal(found.length, expected.length, JSON.stringify([rows, found]));
    expected.forEach((message, i) => assert.match(found[i], message));
  }
});

test('a_sheet_that_is_read_as_meant_gets_no_warning', async () => {
  for (const [rows, values] of [
    ['Name,Count,Image,Notes,Artist,Level\nImp,2,Art/imp.png,Redraw,Ann,3'],
    ['Count,Name\n2,Imp'],
    ['Title,Text\nImp,Bites'],
    ['Card Name,Count\nImp,2'],
    ['Id,Name\n1,Imp\n2,Owl'],
    ['qty,Name\n2,Imp', {countColumn: 'qty'}],
    ['Name,Count,Image\nImp,0,gone.png'],
  ]) assert.deepEqual(await complaints(rows, values), []);
});

const monster = (name, values) => entity(name, [{type: 'Health'}, {type: 'TableValues', table: 'Monsters', ...values}]);

test('table_values_match_columns_to_properties_or_follow_sets', async () => {
  const game = await server.play([monster('Orc'), monster('Rat'), monster('Chief', {row: 'orc', sets: ['Health.max = hit points']})]);
  assert.deepEqual(await readAll(game, ['Orc', 'Rat', 'Chief'], 'Health.current'), [5, 3, 9]);
  assert.deepEqual(await readAll(game, ['Orc', 'Rat', 'Chief'], 'invincibleTime'), [0.25, 0.5, 0.5]);
  await game.call('component_set', {entity: 'Chief', component: 'TableValues', values: {row: 'Rat'}});
  assert.equal(await game.read('Chief', 'Health.max'), 2);
});

test('table_values_name_a_missing_row_column_or_property', async () => {
  for (const [values, place] of [
    [{row: 'Ork'}, /\/Orc, TableValues.row: .*no row "Ork"/],
    [{sets: ['Health.max = Life']}, /TableValues.sets: .*no column "Life"/],
    [{sets: ['Health.maks = Health']}, /TableValues.sets: .*"Health.maks".*Health.max/],
  ]) assert.match((await server.fails('game_start', {scene: server.makeScene([monster('Orc', values)])})).message, place);
});
