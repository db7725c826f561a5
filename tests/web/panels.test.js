// The inspector's panels, in Chromium: tiles, tables, scripts, code, files, Why, playtests and sharing.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {makeSheet, packed} from '../project/aseprite_files.js';
import {makeWav} from '../project/media_files.js';
import {makePng} from '../project/tiled_maps.js';
import {workbook} from '../project/workbook_files.js';
import {needsPlayer} from '../support/exports.js';
import {blockFont} from '../support/fonts.js';
import {eventually, root} from '../support/harness.js';
import {becomes, shareInspector} from './shared_inspector.js';

const HOSTILE = '<img src=x onerror=alert(1)>';
const camera = {name: 'Camera', components: [{type: 'Camera', background: '#000000'}]};

let server, inspector, page;

const sheet = makePng(8, 8, (x, y) => [x < 4 ? 255 : 0, y < 4 ? 0 : 255, 0, 255]);
const {open, restart} = shareInspector({'Assets/sheet.png': sheet}, (shared) => {
  ({server, inspector, page} = shared);
  page.on('console', (message) => /Content Security/.test(message.text()) && inspector.errors.push(message.text()));
});

const tab = (name) => page.getByRole('tab', {name, exact: true}).click();
const field = (label) => page.getByLabel(label, {exact: true}).filter({visible: true});
const shows = (words) => page.getByText(words).filter({visible: true}).first().waitFor();
const press = (name) => inspector.button(name).click();
/** The page looks for changed files when it gets the focus, as well as by the clock. */
const lookAgain = () => page.evaluate(() => dispatchEvent(new Event('focus')));

async function openFile(name, contents) {
  server.writeFiles({[name]: contents});
  await tab('Files');
  await lookAgain();
  await press(name);
  return () => server.readFile(name);
}

async function keys(...names) {
  for (const name of names) await page.keyboard.press(name);
}

// Tiles

async function openMap(values) {
  const scene = await open([camera, {name: 'Map', position: [-2, -1], components: [{type: 'Tilemap', ...values}]}]);
  await tab('Scripts');
  await tab('Tiles'); // which brings the map back to the front
  const read = (key) => async () => (await server.call('entity_get', {scene, entity: 'Map'})).entity.components[0][key];
  const [left, top] = await inspector.pointOf('Map', [-values.tiles[0].length / 2, -values.tiles.length / 2]);
  const [right] = await inspector.pointOf('Map', [1 - values.tiles[0].length / 2, 0]);
  const cell = (column, row) => [left + (column + 0.5) * (right - left), top + (row + 0.5) * (right - left)];
  return {scene, tiles: read('tiles'), legend: read('legend'), cell};
}

const swatch = (name) => page.getByRole('radio', {name, exact: true});

test('a_stroke_is_one_edit_that_writes_only_its_own_cells', async () => {
  const {scene, tiles, cell} = await openMap({tiles: ['#...', '....', '....'], legend: ['~ color=#0000FF']});
  await swatch('~ color=#0000FF').click();
  await page.mouse.move(...cell(0, 1));
  await page.mouse.down();
  await page.mouse.move(...cell(4, 1));
  await becomes(() => inspector.colorAt(cell(2, 1)), '0,0,255');
  await server.call('scene_edit', {scene, ops: [{op: 'tiles_set', entity: 'Map', at: [0, 2], rows: ['A']}]});
  await page.mouse.move(...cell(4, 2));
  await page.mouse.up();
  await becomes(tiles, ['#...', '~~~~~', 'A...~']);
  await press('Undo the stroke');
  await becomes(tiles, ['#...', '....', 'A...']);
});

test('fill_box_and_pick_paint_with_the_mouse_and_the_keys', async () => {
  const {tiles, cell} = await openMap({tiles: ['.#..', '.#..', '..#.'], legend: ['~ open']});
  await swatch('~ open').click();
  await press('Fill');
  await page.mouse.click(...cell(3, 0));
  await becomes(tiles, ['.#~~', '.#~~', '..#~']);
  await page.mouse.click(...cell(5, 0));
  await shows('Fill works inside the map');
  await press('Pick');
  await page.mouse.click(...cell(1, 1));
  await press('Box');
  await inspector.canvas.focus();
  await page.keyboard.down('Space');
  await keys('ArrowLeft', 'ArrowDown');
  await page.keyboard.up('Space');
  await becomes(tiles, ['.#~~', '##~~', '###~']);
  await press('Brush');
});

test('a_tile_of_a_sheet_gets_a_line_in_the_legend', async () => {
  const {tiles, legend, cell} = await openMap({tiles: ['a.'], legend: ['a tile=1'], tilesets: ['first=1 grid=4,4 image=sheet.png']});
  await swatch('tile=4').click();
  await becomes(legend, ['a tile=1', '! tile=4']);
  await swatch('! tile=4').and(page.locator('[aria-checked=true]')).waitFor();
  await page.mouse.click(...cell(1, 0));
  await becomes(tiles, ['a!']);
  await becomes(() => inspector.colorAt(cell(1, 0)), '0,255,0');
});

test('an_empty_map_is_painted_where_its_entity_stands', async () => {
  const scene = await open([camera, {name: 'Map', position: [-5, -1], scale: [2, 2], components: [{type: 'Tilemap'}]}]);
  await tab('Tiles');
  await swatch('#').waitFor();
  const {x, y, width, height} = await inspector.canvas.boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  await becomes(async () => (await server.call('entity_get', {scene, entity: 'Map', field: 'Tilemap.tiles'})).value, ['..#']);
});

test('a_run_that_opens_is_not_painted_on_by_a_click', async () => {
  const {scene} = await openMap({tiles: ['##'], legend: ['~ open']});
  await server.call('entity_create', {scene, name: 'Hero', position: [-1.5, -0.5], components: {Sprite: {tint: '#FF0000'}}});
  await swatch('~ open').click();
  const game = await server.play(scene);
  await becomes(() => inspector.target(), {run: game.run});
  await page.locator('#timeline').waitFor();
  await becomes(async () => inspector.colorAt(await inspector.pointOf('Hero')), '255,0,0');
  await page.mouse.click(...(await inspector.pointOf('Hero')));
  await becomes(() => inspector.field('name').inputValue(), 'Hero');
  assert.deepEqual(await game.read('Map', 'Tilemap.tiles'), ['##']);
  await game.stop();
  await becomes(() => inspector.target(), {scene});
});

// Tables

test('a_cell_is_written_into_the_file_as_it_was_saved', async () => {
  const text = 'Cartes de Zoë\r\n\r\nName;Cost\r\n"Imp";1,5\r\n';
  const encodings = {Latin: (text) => Buffer.from(text, 'latin1'), Wide: (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')};
  for (const [name, encode] of Object.entries(encodings)) {
    await openFile(`Tables/${name}.csv`, encode(text));
    await becomes(() => field('Cost, row 1').inputValue(), '1,5');
    await field('Cost, row 1').fill('2;é');
    await keys('Enter');
    await becomes(() => fs.readFileSync(path.join(server.folder, `Tables/${name}.csv`)), encode(text.replace('1,5', '"2;é"')));
  }
});

test('typing_in_a_cell_outlasts_and_keeps_the_changes_of_others', async () => {
  const file = await openFile('Tables/Cards.csv', 'Name,Cost\nImp,1\nOgre,4\n');
  await field('Name, row 2').click();
  await keys('End', '!');
  await server.call('asset_write', {path: 'Tables/Cards.csv', text: `Name,Cost\n${HOSTILE},0\nImp,1\nOgre,5\n`});
  await lookAgain();
  await becomes(() => field('Name, row 1').inputValue(), HOSTILE);
  server.writeFiles({'Tables/Cards.csv': 'Name,Cost\nBat,0\nImp,1\nOgre,5\n'});
  await keys('?', 'Enter');
  await becomes(file, 'Name,Cost\nBat,0\nImp,1\nOgre!?,5\n');

  await field('Cost, row 2').fill('2');
  server.writeFiles({'Tables/Cards.csv': 'Name,Cost\nBat,9\nImp,3\nOgre!?,5\n'});
  await keys('Enter');
  await shows('they wrote "3"');
  assert.match(file(), /Imp,3/);
  await press('Keep mine');
  await becomes(file, 'Name,Cost\nBat,9\nImp,2\nOgre!?,5\n');
});

test('rows_and_columns_are_added_and_rows_deleted', async () => {
  const file = await openFile('Tables/Loot.json', '[\n  // Common\n  {"Name": "Coin", "Worth": 1.0},\n  {"Name": "Gem"}\n]\n');
  await press('Delete row 2');
  await field('New column').fill('Rare');
  await keys('Enter');
  await press('Add row');
  await keys(...'Key', 'Tab', '5', 'Tab', ...'yes', 'Enter');
  await becomes(file, '[\n  // Common\n  {"Name": "Coin", "Worth": 1.0},\n  {"Name": "Key", "Worth": 5, "Rare": "yes"}\n]\n');
});

test('what_was_entered_while_the_server_was_away_is_saved_when_it_is_back', async () => {
  const file = await openFile('Tables/Away.csv', 'Name,Cost\nImp,1\n');
  await field('Cost, row 1').waitFor();
  await restart(async () => {
    await field('Cost, row 1').fill('2');
    await keys('Enter');
    await page.locator('#file .troubled').waitFor();
  });
  await becomes(file, 'Name,Cost\nImp,2\n');
});

// Step scripts

test('dialogue_is_edited_in_place_beside_another_client', async () => {
  const line = {action: 'SHOW_DIALOG', speaker: HOSTILE, text: 'Bread'};
  const scene = await open([camera], {onLoad: 'talk', scripts: {talk: [line]}});
  const scripts = async () => (await server.call('scene_tree', {scene, scripts: true})).scripts;
  await tab('Scripts');
  await field('Text').click();
  await keys('End', '?');
  const wait = {action: 'NON_BLOCKING_DELAY', duration: '1s'};
  await server.call('scene_edit', {scene, ops: [{op: 'script_set', name: 'talk', steps: [wait, {...line, speaker: 'Odile'}]}]});
  await field('Duration').waitFor();
  await keys('!', 'Enter');
  await press('Add answer');
  await page.keyboard.type('Yes\n');
  await page.getByRole('group', {name: 'Then'}).getByLabel('Add step').selectOption('SET_SAVE_FLAG');
  await page.keyboard.type('Fed\n');
  const choices = [{text: 'Yes', then: [{action: 'SET_SAVE_FLAG', save_flag: 'Fed'}]}];
  const edited = {action: 'SHOW_DIALOG', speaker: 'Odile', text: 'Bread?!', choices};
  await becomes(scripts, {talk: [wait, edited]});

  await field('Duration').fill('soon');
  await keys('Enter');
  await page.locator('#scripts .troubled').waitFor();
  assert.equal(await field('Duration').inputValue(), 'soon');
  await field('Duration').fill('250');
  await inspector.button('Move step down').first().click();
  await becomes(scripts, {talk: [edited, {...wait, duration: 250}]});
});

test('a_file_of_scripts_keeps_its_comments', async () => {
  const text = '{"format": 1, "scripts": {\n  // Rings\n  "bell": [{"action": "SEND", "message": "Ding"}]\n}}\n';
  const file = await openFile('Scripts/Shared.json', text);
  await field('Message').fill('Dong');
  await field('New script').fill('constructor');
  await keys('Enter');
  await becomes(file, text.replace('Ding"}]', 'Dong"}],\n  "constructor": []'));
});

test('every_kind_of_step_can_be_added', async () => {
  const declared = fs.readdirSync(`${root}/schema/steps`).flatMap((name) => JSON.parse(fs.readFileSync(`${root}/schema/steps/${name}`)).steps);
  const {steps} = await server.resource('diorama://steps/all');
  for (const {action, keys, check} of declared) {
    const offered = steps.find((step) => step.action === action).keys.map(({key}) => key);
    assert.deepEqual(offered, [...keys.map(({key}) => key), ...(check ? ['expected_bool', 'success_script', 'then', 'else'] : [])]);
  }
  await open([], {scripts: {empty: []}});
  await tab('Scripts');
  await becomes(() => field('Add step').locator('option:not([hidden])').count(), declared.length);
});

// Lua

const markedLines = () => page.locator('.code-mark').evaluateAll((marks) => marks.map(({dataset}) => dataset.line));

test('lua_shows_an_error_at_its_line_and_takes_in_the_lines_of_others', async () => {
  const file = await openFile('Scripts/Boss.lua', 'local Boss = {}\r\nBoss.rage = 1\r\nreturn Boss\r\n');
  await page.locator('.cm-keyword').first().click();
  await keys('Control+Home', 'ArrowDown', 'End', ']');
  await becomes(markedLines, ['2']);
  await keys('Control+s');
  await page.locator('#file .troubled').waitFor();
  server.writeFiles({'Scripts/Boss.lua': `-- ${HOSTILE}\r\n${file()}`});
  await lookAgain();
  await shows(HOSTILE);
  await keys('Control+z', '0', 'Escape', 'Enter');
  await becomes(file, `-- ${HOSTILE}\r\nlocal Boss = {}\r\nBoss.rage = 10\r\nreturn Boss\r\n`);
  await becomes(markedLines, []);
});

test('why_leads_from_a_value_to_the_line_that_changed_it', async () => {
  const lua = 'local Trap = {}\nfunction Trap.start(self)\n  Game.Do("Hero", "Damage", 2)\nend\nfunction Trap.update(self)\n  self.a.b = 1\nend\nreturn Trap\n';
  server.writeFiles({'Scripts/Trap.lua': lua});
  const scene = await open([
    {name: 'Hero', components: [{type: 'Health', max: 5}]},
    {name: HOSTILE, components: [{type: 'Script', file: 'Trap'}]},
  ]);
  await page.getByRole('tab', {name: 'Entities'}).click();
  const game = await server.play(scene, {variables: {gold: 3}});
  await game.step(2);
  await becomes(() => inspector.target(), {run: game.run});
  await inspector.row('Hero').click();
  await press('Why max?');
  await shows('Hero’s Health.max is still 5.');
  await page.getByText('State', {exact: true}).click();
  await press('Why current?');
  await shows('Hero’s Health.current went from 5 to 3 at frame 0.');
  await press('Scripts/Trap.lua:3');
  await becomes(markedLines, ['6']);
  assert.equal(await page.locator('.CodeMirror:visible').evaluate(({CodeMirror}) => CodeMirror.getCursor().line), 2);
  const asked = await page.locator('#properties .why').evaluateAll(async (buttons) => {
    const refused = [];
    for (const button of buttons) {
      button.click();
      while (!document.querySelector('#why .result > *')) await new Promise((resolve) => setTimeout(resolve, 5));
      if (!document.querySelector('#why .verdict')) refused.push(button.ariaLabel);
    }
    return {refused, isAny: buttons.length > 10};
  });
  assert.deepEqual(asked, {refused: [], isAny: true});
  await press('Why variables.gold?');
  await shows(/variables.gold (is still|went from .* to) 3/);
});

// Files

async function drop(name, bytes) {
  const dataTransfer = await page.evaluateHandle(([name, bytes]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(bytes)], name));
    return transfer;
  }, [name, [...bytes]]);
  await page.dispatchEvent('#middle', 'drop', {dataTransfer});
}

test('what_is_dropped_goes_into_its_folder_and_is_previewed', async () => {
  await drop(`${HOSTILE}.png`, makePng(3, 2));
  await shows('3 × 2 pixels');
  assert.deepEqual(fs.readFileSync(path.join(server.folder, `Assets/${HOSTILE}.png`)), makePng(3, 2));
  await drop(`${HOSTILE}.png`, makePng(5, 2));
  await shows('5 × 2 pixels');
  await inspector.button('Bring back').last().click();
  await shows('3 × 2 pixels');
  await becomes(() => inspector.button(`Assets/${HOSTILE}.png`).locator('img').evaluate((image) => image.naturalWidth), 3);

  await page.locator('input[type=file]').setInputFiles({name: 'beep.wav', mimeType: 'audio/wav', buffer: makeWav()});
  await becomes(() => page.locator('audio').evaluate((audio) => audio.duration), 0.1);

  await drop('Garden.xlsx', workbook({Herbs: [['Name', 'Cost'], ['Mint', 2]], Roots: [['Name'], ['Beet']]}));
  await becomes(() => field('Cost, row 1').inputValue(), '2');
  await field('Sheet').selectOption('Garden/Roots');
  await becomes(() => field('Name, row 1').inputValue(), 'Beet');

  await drop('notes.docx', [1]);
  await shows('notes.docx was not added. It is no picture');
  await drop('cut.png', makePng(3, 2).subarray(0, 20));
  await shows('cut.png was not added.');
});

test('fonts_sheets_and_json_tables_are_added_too', async () => {
  await drop('blocks.ttf', blockFont('P'));
  await becomes(() => page.locator('.font-sample').evaluate(({style}) => [...document.fonts].filter(({family}) => style.fontFamily.startsWith(family)).map(({status}) => status)), ['loaded']);
  const files = {'beetle.json': Buffer.from(JSON.stringify(makeSheet([]))), 'packed.png': packed};
  await page.locator('input[type=file]').setInputFiles(Object.entries(files).map(([name, buffer]) => ({name, mimeType: '', buffer})));
  await inspector.notice(/^Added Assets.beetle.json.$/);
  await shows('6 × 2 pixels');
  await drop('Prices.json', Buffer.from('[{"Name": "Salt"}]'));
  await becomes(() => field('Name, row 1').inputValue(), 'Salt');
});

test('a_new_file_never_replaces_one_and_a_deleted_one_comes_back', async () => {
  const file = await openFile('Tables/Kept.csv', 'Name\nMine\n');
  await press('Delete file');
  await page.locator('.notice', {hasText: 'Deleted'}).getByRole('button').click();
  await inspector.button('Tables/Kept.csv').waitFor();
  await field('New file').fill('Kept.csv');
  await keys('Enter');
  await field('Name, row 1').waitFor();
  assert.equal(file(), 'Name\nMine\n');
  await field('New file').fill('Fresh.lua');
  await keys('Enter');
  await shows('return Script');
});

// Playtests, solving and sharing

const choices = ['Won', 'Lost'].map((message) => ({name: message, components: [{type: 'Button', action: 'Send', message}]}));

test('a_playtest_is_charted_and_a_seed_opens_as_that_game', async () => {
  const scene = await open(choices);
  const until = [{message: 'Won'}, {message: 'Lost'}];
  const lost = (await server.call('playtest', {scene, games: 20, until})).outcomes[1];
  await tab('Playtest');
  for (const message of ['Won', 'Lost']) await field('Add a message').selectOption(message);
  await field('Games').fill('20');
  await keys('Enter');
  const row = page.getByRole('group', {name: 'Lost', exact: true});
  assert.equal(await row.locator('.figure').textContent(), `${5 * lost.games}% (${lost.games})`);
  assert.equal(await row.locator('.fill').evaluate(({style}) => style.width), `${5 * lost.games}%`);
  const [shown, area] = [await row.boundingBox(), await page.locator('#playtest').boundingBox()];
  assert.ok(shown.y + shown.height <= area.y + area.height, 'the outcomes are in view');
  await row.getByRole('button', {name: `Open seed ${lost.examples[0]}`, exact: true}).click();
  const run = await eventually(async () => (await inspector.target()).run);
  const {events} = await server.call('game_step', {run, until});
  assert.deepEqual(events.filter(({type}) => type === 'message').map(({name}) => name), ['Lost']);
});

test('a_playtest_says_why_games_were_stuck', async () => {
  await open([{name: 'Notice', components: [{type: 'Panel', open: true, pauseGame: true}]}]);
  await tab('Playtest');
  await field('A game ends on').fill('frame < 0');
  await field('Seconds for each').fill('2');
  await field('Games').fill('3');
  await keys('Enter');
  await shows(/^3 stuck: .*paused by an open panel/);
});

test('a_long_playtest_can_be_cancelled', async () => {
  await open(choices);
  await tab('Playtest');
  await field('A game ends on').fill('frame < 0');
  await field('Games').fill('100000');
  const sent = await page.evaluateHandle(() => {
    const [messages, {send}] = [[], WebSocket.prototype];
    WebSocket.prototype.send = function (text) {
      messages.push(JSON.parse(text));
      send.call(this, text);
    };
    return messages;
  });
  await keys('Enter');
  await press('Cancel');
  await shows('Cancelled.');
  const messages = await sent.jsonValue();
  const {id} = messages.find(({params}) => params?.name === 'playtest');
  assert.ok(messages.some(({method, params}) => method === 'notifications/cancelled' && params.requestId === id));
});

test('solve_gives_a_verdict_and_plays_the_way', async () => {
  await open(choices);
  await tab('Solve');
  await field('The goal, then any losses').fill('Nobody:x > 1');
  await press('Solve');
  await page.locator('#solve .failure', {hasText: 'Nobody'}).waitFor();
  await field('The goal, then any losses').fill('Won\nLost');
  await press('Solve');
  await shows('It can be won in 1 move, and no fewer.');
  await field('Frames to hold a key').fill('3601');
  await press('Solve');
  await page.locator('#solve .failure', {hasText: 'every'}).waitFor();
  await field('Frames to hold a key').fill('');
  await press('Solve');
  await press('Watch it');
  await inspector.button('Pause').waitFor();
  const {run} = await inspector.target();
  await becomes(async () => (await server.call('game_events', {run, type: 'message'})).events.map(({name}) => name), ['Won']);
  await press('Pause');
});

test('export_writes_a_page_and_hands_it_over', needsPlayer, async () => {
  const scene = await open([camera]);
  await tab('Share');
  await field('Title').fill('Bread & Salt');
  await press('Export');
  const [download] = await Promise.all([page.waitForEvent('download'), page.locator('#share').getByRole('button', {name: 'Download'}).click()]);
  const html = fs.readFileSync(await download.path(), 'utf8');
  assert.equal(html, server.readFile(`Export/${scene}.html`));
  assert.match(html, /<title>Bread &(amp|#38); Salt</);
});

test('each_team_gets_a_link_to_its_seat', async () => {
  await open([{name: 'Turns', components: [{type: 'TurnOrder', teams: 'Blue, Red', computerTeams: ''}]}]);
  await tab('Share');
  await becomes(() => field('Teams').getAttribute('placeholder'), 'Blue, Red');
  await press('Make links');
  for (const team of ['Blue', 'Red']) {
    const seat = new URL(await field(`Link for ${team}`).inputValue()).searchParams.get('token');
    assert.equal((await server.resource(`diorama://runs/${seat}/controls`)).team, team);
  }
});

test('a_bot_takes_a_team_in_links_and_in_an_export', needsPlayer, async () => {
  const scene = await open([{name: 'Turns', components: [{type: 'TurnOrder', teams: 'Blue, Red', computerTeams: ''}]}, ...choices]);
  await tab('Share');
  await becomes(() => field('Teams').getAttribute('placeholder'), 'Blue, Red');
  await field('Bots').fill('Blue');
  await press('Make links');
  await shows('“Blue” is not TEAM: BOT');
  await field('Bots').fill('blue: search');
  await field('The search bot’s endings').fill('Blue wins: Won\nRed wins: Lost');
  await press('Make links');
  const seat = new URL(await field('Link for Red').inputValue()).searchParams.get('token');
  assert.equal(await field('Link for Blue').count(), 0);
  await becomes(async () => (await server.call('game_step', {run: seat, frames: 30, until: [{message: 'Won'}]})).stopped, 'until');
  await field('Bots').fill('Blue: Scripts/Nobody.lua');
  await press('Export');
  await page.locator('#share .failure', {hasText: 'Nobody'}).waitFor();
  assert.ok(!fs.existsSync(path.join(server.folder, `Export/${scene}.html`)));
  await field('Bots').fill('');
});
