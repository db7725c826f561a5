// hooks.touched, hooks.untouched and hooks.damaged.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {shareServer} from '../../support/harness.js';
import {doing, hold, testAtEachRate, thing} from '../movement/fixtures.js';
import {scriptsOn, warnings} from './fixtures.js';

const server = shareServer();
const {script} = scriptsOn(server);
const logger = () =>
  script(`function S.hooks.touched(self, other) self.log = (self.log or "") .. "+" .. other.name end
          function S.hooks.untouched(self, other) self.log = self.log .. "-" .. (other.exists and other.name or "gone") end`);
const log = (game, name = 'Hero') => game.read(name, 'Script.values.log');
const coin = (name, x, more = {}) => thing(name, [x, 0], {Collider: {isTrigger: true, ...more.Collider}, ...(more.Script && {Script: more.Script})});

testAtEachRate('a_mover_hears_of_triggers_and_walls_in_the_order_that_it_meets_them', async (fps) => {
  const hero = thing('Hero', [0, 0], {Player: {speed: 30}, Collider: {layer: 'a'}, Script: logger()});
  const others = [coin('B', 6, {Script: logger()}), coin('A', 3), coin('Ghost', 8, {Collider: {layer: 'b'}}), thing('Wall', [12, 0], {Collider: {}})];
  const game = await server.play([hero, ...others], {fps});
  await game.step({acts: [hold('Right')], seconds: 1});
  assert.deepEqual([await log(game), await log(game, 'B')], ['+A-A+B-B+Wall', '+Hero-Hero']);
});

test('what_is_destroyed_or_hidden_is_untouched', async () => {
  const game = await server.play([thing('Hero', [0, 0], {Script: logger()}), coin('A', 0), coin('B', 0)]);
  await game.step(2);
  await game.step({acts: [doing('A', 'Destroy')], frames: 2});
  await game.step({acts: [doing('B', 'Hide')], frames: 2});
  assert.equal(await log(game), '+A+B-gone-B');
});

test('each_script_of_an_entity_hears_in_a_scene_where_only_scripts_move_things', async () => {
  const mover = script('function S.update(self) self.entity.position.x = Game.Frame() end');
  const hero = {name: 'Hero', components: [mover, logger()].map((values) => ({type: 'Script', ...values}))};
  const game = await server.play([hero, thing('Pal', [2, 0], {Script: logger()})]);
  await game.step(4);
  assert.deepEqual([await game.read('Hero', 'Script#2.values.log'), await log(game, 'Pal')], ['+Pal-Pal', '+Hero-Hero']);
  assert.match(JSON.stringify(await game.call('game_explain', {entity: 'Pal', field: 'Script.values.log'})), /Pal parted from Hero/);
});

const knight = (body, health = {}) =>
  thing('Knight', [0, 0], {Health: {max: 10, invincibleTime: 0, ...health}, Script: script(`function S.hooks.damaged(self, amount, from) ${body} end`)});
const damage = (amount) => ({...doing('Knight', 'Damage'), with: amount});

test('damaged_returns_the_damage_that_is_done', async () => {
  for (const [body, left] of [['return amount - 1', 6], ['return 0', 10], ['return -3', 10], ['', 5], ['return amount * 3', 0]]) {
    const game = await server.play([knight(body, {destroyOnDeath: false})]);
    await game.step({acts: [damage(5)], frames: 1});
    assert.deepEqual([await game.read('Knight', 'Health.current'), await warnings(game)], [left, []], body);
  }
});

test('damaged_is_told_who_did_it', async () => {
  for (const [name, components] of [
    ['Orc', {Attack: {target: 'Knight'}}],
    ['Spike', {DamageOnTouch: {}}],
    ['Curse', {Script: script('function S.start(self) Game.Do("Knight", "Damage", 1) end')}],
    ['Map', {Tilemap: {tiles: ['^'], legend: ['^ open damage=1']}}],
  ]) {
    const game = await server.play([knight('self.by = from.name'), thing(name, [0, 0], components)]);
    await game.step(3);
    assert.equal(await game.read('Knight', 'Script.values.by'), name);
  }
});

test('kill_and_a_hit_while_invincible_pass_damaged_by', async () => {
  const game = await server.play([knight('self.hits = (self.hits or 0) + 1 return 0', {invincibleTime: 1, destroyOnDeath: false})]);
  await game.step({acts: [damage(1), damage(1), doing('Knight', 'Kill')], frames: 1});
  assert.deepEqual([await game.read('Knight', 'Script.values.hits'), await game.read('Knight', 'Health.current')], [1, 0]);
});

test('a_damaged_that_fails_is_a_warning_and_the_whole_damage_is_done', async () => {
  for (const [body, words] of [['return false', /S\d+.lua:2.*must return a number.*false/], ['error("oops")', /S\d+.lua:2.*oops/]]) {
    const game = await server.play([knight(body)]);
    await game.step({acts: [damage(4)], frames: 1});
    assert.match((await warnings(game)).join(), words);
    assert.equal(await game.read('Knight', 'Health.current'), 6);
  }
});
