// `require`, and what the tools learn from the strings in a script.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';

const server = shareServer({
  files: {
    'Scripts/Lib/Sums.lua': 'local calls = 0\nreturn {rate = 2, add = function(a, b) return a + b end,\ncount = function() calls = calls + 1 end}',
    'Scripts/Ping.lua': 'return require("Pong")',
    'Scripts/Pong.lua': '\nreturn require("Ping")',
    'Scripts/Noisy.lua': 'return {moves = function() Game.Sound("bang.wav") end}',
  },
});
let count = 0;

function sceneOf(source, ...others) {
  const file = `Main${++count}`;
  server.writeFiles({[`Scripts/${file}.lua`]: source});
  return server.makeScene([{name: 'A', components: [{type: 'Script', file}, ...others]}]);
}

const starting = (body, top = '') => `${top}\nreturn {start = function(self) ${body} end}`;

async function warningOf(source) {
  const game = await server.play(sceneOf(source));
  await game.step(1);
  return JSON.stringify(await game.events({type: 'warning'}));
}

async function problems(...parts) {
  const reply = await server.call('scene_check', {scene: sceneOf(...parts)});
  return reply.problems.map((problem) => problem.code + (/\.lua(:\d+)/.exec(JSON.stringify(problem))?.[1] ?? ''));
}

test('a_file_is_required_once_by_any_spelling_and_from_anywhere', async () => {
  const atTop = starting('self.n = Sums == require "Lib/Sums" and Sums.add(1, 2)', 'local Sums = require("Lib.Sums")');
  for (const source of [atTop, starting('self.n = require("Lib/Sums").add(1, 2)')])
    assert.equal(await (await server.play(sceneOf(source))).read('A', 'Script.values.n'), 3);
});

test('a_required_file_is_frozen', async () => {
  assert.match(await warningOf(starting('require("Lib/Sums").rate = 3')), /Main\d+.lua:2: can't set `Lib\/Sums.rate`/);
  assert.match(await warningOf(starting('require("Lib/Sums").count()')), /Lib\/Sums.lua:3: can't set the file-level local `calls`/);
});

test('a_missing_file_or_a_cycle_is_a_warning_with_its_line', async () => {
  assert.match(await warningOf('\nreturn require("Nothing")'), /Main\d+.lua:2: .*Nothing/);
  assert.match(await warningOf('return require("Ping")'), /Pong.lua:2: a cycle of requires: Ping requires Pong requires Ping/);
  assert.match(await warningOf(starting('require("Pi" .. "ng")')), /Ping.lua was not loaded with this script/);
});

test('a_run_keeps_the_required_file_that_it_began_with', async () => {
  server.writeFiles({'Scripts/Rate.lua': 'return 1'});
  const game = await server.play(sceneOf('return {update = function(self) self.n = require("Rate") end}'));
  await server.call('asset_write', {path: 'Scripts/Rate.lua', text: 'return 2'});
  await game.step(1);
  assert.equal(await game.read('A', 'Script.values.n'), 1);
  assert.match(JSON.stringify(await server.call('asset_delete', {path: 'Scripts/Rate.lua'})), /Main\d+.* still needs Scripts\/Rate.lua/);
});

test('a_check_finds_missing_names_in_strings_but_not_in_comments', async () => {
  const calls = ['Game.Spawn "Imp"', "Game.Row([[Loot]], 1)", 'Game.LoadScene(\n"Cave")', 'require("Gone")', 'self.entity.Script:Value("livs")'];
  assert.deepEqual(await problems(starting(calls.join('\n'))), ['prefab_not_found:2', 'table_not_found:3', 'scene_not_found:5', 'script_not_found:6', 'output_not_found:7']);
  assert.deepEqual(await problems(starting(`--[=[ ]] ${calls.join('\n')} ]=] print("-- Game.Spawn('Imp')") Game.Spawn("Imp" .. 1)`)), []);
  assert.deepEqual(await problems(starting('require("Noisy")')), ['asset_not_found:1']);
});

test('a_check_finds_an_output_for_a_value_that_no_script_sets', async () => {
  const text = (key) => ({type: 'Text', value: '{0}', output: `Value:${key}`});
  const source = starting('self.lives = 3; self["score" .. 1] = 0 --[[ livs ]]');
  assert.deepEqual(await problems(source, text('livs')), ['output_not_found']);
  for (const key of ['lives', 'score1']) assert.deepEqual(await problems(source, text(key)), []);
});

test('controls_have_the_inputs_that_a_required_file_reads', async () => {
  server.writeFiles({'Scripts/Keys.lua': `return function() return Game.Input("Jump") or Game.Input('left') end`});
  const {run} = await server.call('game_start', {scene: sceneOf('local keys = require("Keys")\nreturn {update = function() keys() end}')});
  const {controls} = await server.resource(`diorama://runs/${run}/controls`);
  assert.deepEqual(controls.map(({action}) => action).sort(), ['Jump', 'Left']);
});
