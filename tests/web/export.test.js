// Exported pages, played in real browsers from file://.
import assert from 'node:assert/strict';
import {spawn, spawnSync} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import {createInterface} from 'node:readline';
import {after, before, test} from 'node:test';
import {pathToFileURL} from 'node:url';
import {blocksOf, readPage} from '../manual/examples.js';
import {exportGame, needsPlayer} from '../support/exports.js';
import {copyExamples, eventually, Game, isBrief, makeProject, root, startServer, writeFiles} from '../support/harness.js';
import {launchBrowser, startProxy} from './browser.js';
import {GamePage} from './game_page.js';

// What is tested here runs in the browser, so a second build of the server adds nothing.
const options = isBrief && !process.env.DIORAMA_PAGES ? {skip: 'the same in every build'} : needsPlayer;
let browser, examples;
before(async () => {
  if (options.skip) return;
  [browser, examples] = await Promise.all([launchBrowser(), startServer({folder: copyExamples()})]);
});
after(() => Promise.all([browser?.close(), examples?.stop()]));

const testsFolder = path.join(root, 'scenes/Tests');
const recorded = fs.readdirSync(testsFolder).map((file) => ({name: file.replace('.test.json', ''), ...JSON.parse(fs.readFileSync(path.join(testsFolder, file)))}));
const camera = {name: 'Eye', components: [{type: 'Camera', size: 4.5}]};
const walker = {name: 'Hero', components: [{type: 'Player', speed: 3}, {type: 'Sprite', image: 'hero.sprite.json'}]};
const counter = (position) => ({name: 'Go', position, components: [{type: 'Button', action: 'Send', message: 'Go'}, {type: 'Script', file: 'Count'}]});
const files = {
  'Assets/hero.sprite.json': {palette: {r: '#D04040'}, frames: [['r']]},
  'Assets/coin.sound.json': {preset: 'coin'},
  'Scripts/Count.lua': 'return {on = {Go = function(self) Game.SetVariable("clicks", (Game.Variable("clicks") or 0) + 1); Game.Sound("coin.sound.json") end}}',
};

/** Exports a scene of these entities, and opens the page. */
async function play(context, entities, {files: more, browserOptions, prepare, ...args} = {}) {
  const server = await startServer({folder: makeProject({'Main.scene.json': {entities: [camera, ...entities]}, ...files, ...more})}, context);
  const {file} = await exportGame(server, args);
  const game = await GamePage.open(browser, context, undefined, browserOptions);
  await prepare?.(game.page);
  await game.load(file);
  return Object.assign(game, {server, file});
}

async function hashOfTest(server, name) {
  const game = new Game(server, await server.call('game_start', {test: name}));
  const {frame} = await game.step();
  const hash = await game.read('hash');
  await game.stop();
  return {frame, hash};
}

test('every_template_gives_the_servers_hash_after_its_recorded_games', options, async (context) => {
  const game = await GamePage.open(browser, context);
  for (const scene of (await examples.call('project_info')).templates) {
    const tests = recorded.filter((each) => each.scene === scene && !each.edits);
    assert.ok(tests.length, `${scene} has no recorded test`);
    const {file, warnings} = await exportGame(examples, {scene});
    assert.deepEqual(warnings, []);
    await game.load(file);
    for (const {name, seed, fps, flags, variables, seats, acts} of tests) {
      const {frame, hash} = await hashOfTest(examples, name);
      await game.call('start', {seed, fps, flags, variables, seats});
      await game.call('step', frame, acts);
      assert.deepEqual(await game.call('read', [{field: 'frame'}, {field: 'hash'}]), [frame, hash], name);
    }
  }
});

test('a_click_goes_on_from_a_line_of_dialogue', options, async (context) => {
  const talk = [{action: 'SHOW_DIALOG', text: 'One.'}, {action: 'SHOW_DIALOG', text: 'Two.'}];
  const game = await play(context, [{components: [{type: 'ScriptSlots', onLoad: 'talk'}]}], {files: {'Scripts/talk.json': {format: 1, scripts: {talk}}}});
  const line = async () => (await game.call('read', ['dialog']))[0]?.text;
  const canvas = game.page.locator('canvas').first();
  const {width, height} = await canvas.boundingBox();
  assert.equal(await line(), 'One.');
  await canvas.click({position: {x: width / 2, y: height * 0.85}});
  await eventually(async () => (await line()) === 'Two.');
});

test('lua_errors_coroutines_and_numbers_are_as_on_the_server', options, async (context) => {
  const script = `return {update = function(self)
    local function dive(n) if n == 0 then error({code = 7}) end local ok, e = pcall(dive, n - 1); error(e) end
    self.code = select(2, pcall(dive, 20)).code
    local next = coroutine.wrap(function() for i = 1, 3 do coroutine.yield(i) end end)
    self.sum = next() + next()
    self.text = ("%5.2f %g %d %s É"):format(math.random() * 1e3, 2 ^ 0.3, math.maxinteger, 1e15 / 3):upper()
    if Game.Frame() == 50 then local t; t.x = 1 end
  end}`;
  const game = await play(context, [{name: 'Überraschung', components: [{type: 'Script', file: 'Hard'}]}], {files: {'Scripts/Hard.lua': script}});
  const readings = [{field: 'hash'}, {entity: 'Überraschung', field: 'Script.values'}, {entity: 'Überraschung', field: 'Script.isStopped'}];
  const run = await game.server.play('Main', {seed: 5});
  await game.call('start', {seed: 5});
  for (const isStopped of [false, true]) {
    const {values} = await run.step({frames: 40, watch: readings});
    await game.call('step', 40);
    assert.deepEqual(await game.call('read', readings), values);
    assert.deepEqual([values[1].code, values[2]], [7, isStopped]);
  }
  await assert.rejects(game.read('Nobody', 'position'), /no entity "Nobody"/);
  await assert.rejects(game.call('step', 1, [{type: 'press', action: 'Jmup'}]), /Jump/);
  await game.page.waitForTimeout(100);
  assert.equal(await game.read('frame'), 80);
});

test('the_view_follows_a_scripts_steps', options, async (context) => {
  const game = await play(context, [walker]);
  await game.call('start');
  await eventually(async () => (await game.middleColor()) === '208,64,64');
  await game.call('step', 60, [{type: 'press', action: 'Right', frames: 60}]);
  await eventually(async () => (await game.middleColor()) !== '208,64,64');
});

test('keys_play_the_game_and_the_saved_replay_is_a_test_that_passes', options, async (context) => {
  const game = await play(context, [walker, counter([0, -3])]);
  assert.match(await game.page.locator('.keys').innerText(), /←↑↓→AWSDMove/);
  await eventually(async () => (await game.middleColor()) === '208,64,64');
  await game.page.keyboard.down('KeyD');
  await game.until('Hero', 'position', ([x]) => x > 0.5);
  await game.page.keyboard.up('KeyD');
  await game.page.mouse.click(...(await game.pointAt([0, -3], 4.5)));
  await game.until('variables.clicks', undefined, (clicks) => clicks === 1);
  await game.button('Pause').click();
  const [download] = await Promise.all([game.page.waitForEvent('download'), game.button('Save replay').click()]);
  await download.saveAs(path.join(game.server.folder, 'Tests', download.suggestedFilename()));
  assert.deepEqual(await game.server.call('test_run'), {passed: 1, failed: 0, failures: [], total: 0});
  assert.deepEqual(await hashOfTest(game.server, 'Main_replay'), {frame: await game.read('frame'), hash: await game.read('hash')});
});

test('a_card_is_dragged_by_mouse_and_undo_takes_it_back', options, async (context) => {
  const hand = {name: 'Hand', position: [0, 3], components: [{type: 'Hand', startWith: 0}], children: [{name: 'Ace', components: [{type: 'Card'}]}]};
  const game = await play(context, [hand, {name: 'Table', components: [{type: 'PlayZone'}]}], {undo: true});
  await game.until('frame', undefined, (frame) => frame > 30);
  const inHand = await game.read('Ace', 'position');
  const {mouse} = game.page;
  await mouse.move(...(await game.pointAt([0, 3], 4.5)));
  await mouse.down();
  await mouse.move(...(await game.pointAt([0, 0], 4.5)), {steps: 3});
  await mouse.up();
  await game.until('Ace', 'parent', ({name}) => name === 'Table');
  await game.button('Undo').click();
  assert.equal((await game.read('Ace', 'parent')).name, 'Hand');
  await game.until('Ace', 'position', ([, y]) => Math.abs(y - inHand[1]) < 1);
});

test('a_phone_has_buttons_for_the_inputs_that_the_game_uses', options, async (context) => {
  const gun = {name: 'Hero', components: [...walker.components, {type: 'Attack'}]};
  const game = await play(context, [gun, counter([6, 0])], {browserOptions: {viewport: {width: 390, height: 800}, hasTouch: true, isMobile: true}});
  assert.deepEqual(await game.page.locator('.touch-pad button').evaluateAll((all) => all.map(({dataset}) => dataset.action).sort()), ['Down', 'Fire', 'Left', 'Right', 'Up']);
  await game.button('Left').tap();
  await game.until('Hero', 'position', ([x]) => x < 0);
  await game.page.touchscreen.tap(...(await game.pointAt([6, 0], 4.5)));
  await game.until('variables.clicks', undefined, (clicks) => clicks === 1);
});

test('a_reload_goes_on_where_it_was_and_the_save_slot_outlives_a_new_export', options, async (context) => {
  const game = await play(context, [walker, counter([0, -3])]);
  await game.call('start', {seed: 9});
  await game.call('step', 600, [{type: 'press', action: 'Right', frames: 20}, {type: 'click', entity: 'Go'}, {type: 'hold', action: 'Down', at: 599}]);
  const [x] = await game.read('Hero', 'position');
  await game.load(game.file);
  await game.until('frame', undefined, (frame) => frame > 610);
  const [across, down] = await game.read('Hero', 'position');
  assert.equal(across, x);
  assert.ok(down < 0.1, 'the key that was down is let go');

  await game.server.call('entity_create', {scene: 'Main', name: 'New'});
  await game.load((await exportGame(game.server, {title: 'Renamed'})).file);
  assert.deepEqual([await game.read('Hero', 'position'), await game.read('variables.clicks')], [[0, 0], 1]);
  await game.button('Menu').click();
  await game.button('Erase save and start over').click();
  assert.ok(!(await game.read('variables.clicks')));
});

test('it_plays_in_a_sandboxed_frame_which_has_no_storage', options, async (context) => {
  const game = await play(context, [walker]);
  writeFiles(game.server.folder, {'Export/host.html': '<iframe sandbox="allow-scripts" src="Main.html" width="600" height="370"></iframe>'});
  await game.page.goto(pathToFileURL(path.join(game.server.folder, 'Export/host.html')).href);
  game.frame = game.page.frames()[1];
  await game.frame.evaluate(() => window.diorama.ready);
  await assert.rejects(game.frame.evaluate(() => localStorage.length));
  await game.frame.getByLabel('View').click();
  await game.page.keyboard.press('ArrowUp');
  await game.until('Hero', 'position', ([, y]) => y < 0);
});

test('sounds_play_unless_muted', options, async (context) => {
  const prepare = (page) =>
    page.addInitScript(() => {
      window.played = [];
      AudioBufferSourceNode.prototype.start = function () {
        window.played.push(this.buffer.duration);
      };
    });
  const game = await play(context, [counter([0, 0])], {prepare});
  const click = async (clicks) => {
    await game.page.mouse.click(...(await game.pointAt([0, 0], 4.5)));
    await game.until('variables.clicks', undefined, (count) => count === clicks);
  };
  await game.button('Mute').click();
  await click(1);
  await game.button('Mute').click();
  await click(2);
  await game.page.waitForFunction(() => window.played.length);
  assert.equal((await game.page.evaluate(() => window.played)).length, 1);
});

test('the_pace_is_the_same_on_any_display', options, async (context) => {
  const prepare = (page) =>
    page.addInitScript(() => {
      const due = [];
      let now = 0;
      window.requestAnimationFrame = (callback) => due.push(callback);
      window.showFor = (seconds, hertz) => {
        for (let i = 0; i < seconds * hertz; i++) {
          now += 1000 / hertz;
          for (const callback of due.splice(0)) callback(now);
        }
        return window.diorama.read([{field: 'frame'}])[0];
      };
    });
  const game = await play(context, [], {prepare});
  const frames = await game.page.evaluate(() => [[1, 1], [1, 144], [1, 30], [1, 75]].map((args) => window.showFor(...args)));
  assert.deepEqual(frames, [0, 60, 120, 180]);
});

const firefox = process.env.FIREFOX ?? spawnSync('sh', ['-c', 'command -v firefox-esr'], {encoding: 'utf8'}).stdout.trim();

test('firefox_gives_the_servers_hash', firefox ? options : {skip: 'needs firefox-esr'}, async (context) => {
  const {name, seed, acts} = recorded.find(({scene}) => scene === 'Arcade');
  const {frame, hash} = await hashOfTest(examples, name);
  const {file} = await exportGame(examples, {scene: 'Arcade', path: 'firefox.html'});
  fs.appendFileSync(
    file,
    `<script>diorama.ready.then(() => {
      diorama.start({seed: ${seed}});
      diorama.step(${frame}, ${JSON.stringify(acts)});
      return diorama.read([{field: 'hash'}]);
    }).catch(String).then((result) => dump('result ' + result + '\\n'));</script>`,
  );
  const preferences = {'browser.dom.window.dump.enabled': true, 'network.proxy.type': 1, 'network.proxy.socks': '127.0.0.1', 'network.proxy.socks_port': await startProxy(), 'network.proxy.socks5_remote_dns': true, 'network.proxy.failover_direct': false, 'network.proxy.allow_bypass': false, 'network.dns.disabled': true};
  const profile = makeProject({'user.js': Object.entries(preferences).map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});`).join('\n')});
  const child = spawn(firefox, ['--headless', '--no-remote', '--profile', profile, pathToFileURL(file).href], {env: {...process.env, HOME: profile}, stdio: ['ignore', 'pipe', 'ignore'], detached: true, timeout: 120_000});
  const ended = once(child, 'exit');
  context.after(() => {
    if (child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
    return ended;
  });
  let result;
  for await (const line of createInterface({input: child.stdout})) if ((result = /^result (.*)/.exec(line)?.[1])) break;
  assert.equal(result, hash);
});

test('connect_four_is_played_against_the_search_bot_without_freezing_the_page', options, async (context) => {
  const until = [{message: 'RedWins', winner: 'Red'}, {message: 'YellowWins', winner: 'Yellow'}, {message: 'Draw'}];
  const setup = {scene: 'ConnectFour', bots: {Yellow: 'search'}, until, think: 1500};
  const game = await GamePage.open(browser, context, (await exportGame(examples, setup)).file);
  // Counts the page's animation frames in which the game waits for Yellow.
  const waiting = game.page.evaluate(async () => {
    const board = () => window.diorama.read([{entity: 'Board', field: 'Script.values'}])[0];
    for (let frames = 0; ; frames += board().turn === 'Yellow') {
      if (board().columns.flat().length === 2) return frames;
      await new Promise(window.requestAnimationFrame);
    }
  });
  await game.page.mouse.click(...(await game.pointAt([0, 0], 5)));
  assert.ok((await waiting) > 3);

  const acts = [{type: 'click', entity: 'Column 1'}];
  await game.call('start', {seed: 3, think: 100});
  await game.call('step', 3, acts);
  const run = await examples.play('ConnectFour', {...setup, seed: 3, think: 100});
  assert.deepEqual([await game.read('hash')], (await run.step({frames: 3, acts, watch: ['hash']})).values);
});

test('an_export_holds_its_lua_bot', options, async (context) => {
  writeFiles(examples.folder, {'Scripts/Last.lua': 'return {choose = function(self, moves) return moves[#moves] end}'});
  const {file} = await exportGame(examples, {scene: 'ConnectFour', bots: {Red: 'Scripts/Last.lua'}});
  const game = await GamePage.open(browser, context, file);
  await game.until('Board', 'Script.values', ({columns}) => columns[6][0] === 'Red');
});

test('the_manuals_script_drives_the_page', options, async (context) => {
  const {file} = await exportGame(examples, {scene: 'Sokoban'});
  const game = await GamePage.open(browser, context, file);
  const {text} = blocksOf(readPage('export')).find(({language}) => language === 'js');
  const values = await game.page.evaluate(`(async () => {${text.replace(/^diorama.read/m, 'return $&')}})()`);
  const run = await examples.play('Sokoban', {seed: 3});
  await run.step({frames: 30, acts: [{type: 'press', action: 'Down'}]});
  assert.deepEqual(values, [[4.5, 4.5], await run.read('hash')]);
});
