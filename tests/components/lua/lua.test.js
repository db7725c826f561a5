// Lua scripts: their API, their state, their budgets, and `lua` conditions.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {Game, runProgram, shareServer, writeFiles} from '../../support/harness.js';

const server = shareServer({
  files: {
    'Tables/Foes.csv': 'Name,Health,Flies,Note\nBat,2,true,\nOgre,7.5,false,big\n',
    'Prefabs/Coin.prefab.json': {format: 1, entity: {name: 'Coin', components: [{type: 'Health'}]}},
    'Scripts/Echo.lua': 'return {start = function() Game.Spawn("Echo") end}',
    'Prefabs/Echo.prefab.json': {format: 1, entity: {components: [{type: 'Script', file: 'Echo'}]}},
  },
});

const named = (name, ...components) => ({name, components});
const hero = named('Hero', {type: 'Health', max: 9, invincibleTime: 0});
const act = (action, value, entity = 'Boss') => ({type: 'do', entity, action, with: value});

let count = 0;

/** A Script whose file has `body` from its line 2, with the table as `S`. */
function script(body, values) {
  const file = `S${++count}`;
  writeFiles(server.folder, {[`Scripts/${file}.lua`]: `local S = {values = {}, actions = {}, on = {}}\n${body}\nreturn S\n`});
  return {type: 'Script', file, values};
}

const play = (body, ...others) => server.play([named('Boss', script(body)), ...others]);
const values = (game, entity = 'Boss') => game.read(entity, 'Script.values');
const warnings = async (game) => (await game.events({type: 'warning'})).map((event) => event.message);

/** What some statements in `start` leave in `self`. */
async function run(statements, ...others) {
  const game = await play(`function S.start(self) ${statements} end`, ...others);
  assert.deepEqual(await warnings(game), []);
  return values(game);
}

test('self_is_the_values_laid_over_the_defaults', async () => {
  const boss = script('S.values = {rage = 0, time = 0}\nfunction S:grow() self.rage = self.rage + 1 end\nfunction S:update(dt) self:grow(); self.time = self.time + dt end', {rage: 10});
  const game = await server.play([named('Boss', boss)], {fps: 4});
  await game.step(3);
  assert.deepEqual((await game.call('entity_get', {entity: 'Boss'})).entity.components[0].values, {rage: 13, time: 0.75});
  await game.call('component_set', {entity: 'Boss', component: 'Script', values: {values: {rage: 1}}});
  await game.step(1);
  assert.deepEqual([await game.read('Boss', 'Script.values.rage'), await game.read('Boss', 'Value:time')], [2, 0.25]);
});

test('all_plain_data_comes_back_as_it_was_kept', async () => {
  const game = await play(`function S.start(self)
      self.kept = {[5] = 'five', [true] = 1.0, ['[5]'] = math.maxinteger, ['$entity'] = 1e300, [Game.Find('Hero')] = {Game.Find('Hero')}, [0.5] = 'é'}
    end
    function S.update(self)
      local k, hero = self.kept, Game.Find('Hero')
      self.same = k[5] == 'five' and math.type(k[true]) == 'float' and k['[5]'] == math.maxinteger and k['$entity'] == 1e300 and k[hero][1] == hero and k[0.5] == 'é'
    end`, hero);
  await game.step(2);
  assert.equal(await game.read('Boss', 'values.same'), true);
});

test('own_actions_are_open_to_triggers_wires_acts_and_scripts', async () => {
  const boss = script('S.values.got = {}\nfunction S.actions.Enrage(self, amount) table.insert(self.got, amount or "none") end\nfunction S.on.Again(self) Game.Do(self.entity, "enrage", "5"); self.entity.Script:Enrage(6); self.seen = #self.got end');
  const wire = {type: 'Wire', from: 'Lever', output: 'On', input: 'Enrage', with: '3'};
  const game = await server.play([named('Boss', boss, wire, {type: 'Trigger', message: 'Hit', do: 'Enrage', with: '2'}), named('Lever', {type: 'Switch'})]);
  await game.act({type: 'send', message: 'Hit'}, act('Enrage'), act('On', null, 'Lever'));
  await game.act({type: 'send', message: 'again'});
  assert.deepEqual(await values(game), {got: [2, 'none', 3, '5', 6], seen: 5});
  assert.equal((await game.fails('game_act', {acts: [act('Enrge')]})).choices[0], 'Enrage');
  const {actions} = await game.call('component_describe', {component: 'Script'});
  assert.equal(actions.find(({name}) => name === 'Enrage').takes.key, 'amount');
  const {properties} = await game.call('component_describe', {component: 'Trigger'});
  assert.ok(properties.find(({key}) => key === 'do').choices.includes('Enrage'));
  assert.match(JSON.stringify(await game.call('game_explain', {entity: 'Boss', field: 'Script.values.seen'})), /\.lua:4 runs on\.Again/);
});

test('a_handler_gets_the_data_and_the_sender', async () => {
  const game = await play('function S.on.Ping(self, data, sender) self.got = {data.n, sender.name} end', named('Other', script('function S.start() Game.Send("Ping", {n = 4}) end')));
  assert.deepEqual(await values(game), {got: [4, 'Other']});
});

test('entities_and_components_come_from_the_schemas', async () => {
  const turns = {...named('Turns', {type: 'TurnOrder', teams: 'Blue, Red'}), children: [named('A', {type: 'TurnTaker', team: 'Blue'}), named('B', {type: 'Switch'})]};
  assert.deepEqual(await run(`
    local turns, hero = Game.Find('Turns'), Game.Find('Hero')
    local order, switch = turns.TurnOrder, turns.children[2].Switch
    hero.Health:Damage(2); switch:On(); hero.position = {1, 2}; hero.position.x = 5; hero.parent = turns
    self.got = {order.round, order.sides, order.sideList[2], order:Left('Blue'), order.Turn, hero.Health.current, switch.on,
      hero.position, hero.parent.name, hero.Deck == nil, #Game.FindAll('Health'), #Game.FindAll('*r*'), Game.Find('Nobody') == nil}
    self.refused = select(2, pcall(function() hero.Health.max = 'many' end)):match('max: expected')`, turns, hero),
  {got: [1, 'Blue, Red', 'Red', 1, 'Blue', 7, true, {x: 5, y: 2}, 'Turns', true, 1, 2, true], refused: 'max: expected'});
});

test('game_spawns_destroys_and_reads_flags_rows_input_and_time', async () => {
  const game = await play(`function S.start(self) self.coin = Game.Spawn('Coin', {x = 3, y = 4}); Game.SetFlag('Met'); self.rows = {Game.Row('Foes', 'bat'), Game.Row('Foes', 2)} end
    function S.update(self)
      local held, pressed = Game.Input('Fire')
      if pressed then self.at = {self.coin.position.y, Game.Time(), Game.Flag('met')}; Game.Destroy(self.coin) end
      if held then print('held', self.coin.exists) end
    end`);
  await game.step({acts: [{type: 'press', action: 'Fire', frames: 2, at: 29}], frames: 40});
  const {at, rows} = await values(game);
  assert.deepEqual([at, rows], [[4, 0.5, true], [{Name: 'Bat', Health: 2, Flies: true}, {Name: 'Ogre', Health: 7.5, Flies: false, Note: 'big'}]]);
  assert.deepEqual((await game.events({type: 'print'})).map((event) => event.message), ['held\ttrue', 'held\tfalse']);
});

test('clicked_hears_a_click_on_its_entity_even_beside_a_button', async () => {
  const clicks = () => script('function S.clicked(self, team) self[#self + 1] = team or "anyone" end');
  const game = await server.play([named('Boss', clicks(), {type: 'Sprite'}), {...named('Go', clicks(), {type: 'Button', action: 'Send', message: 'Go'}), position: [9, 0]}]);
  const {acts} = await game.act({type: 'click', entity: 'Boss', team: 'Player'}, {type: 'click', position: [0.2, 0]}, {type: 'click', position: [3, 0]}, {type: 'click', position: [9, 0]});
  assert.deepEqual(acts.map(({taken}) => taken), [true, true, false, true]);
  assert.deepEqual([await values(game), await values(game, 'Go')], [['Player', 'anyone'], ['anyone']]);
});

test('the_value_named_score_is_a_minigames_score', async () => {
  const inner = server.makeScene([named('Rules', script('function S.update(self) self.score = 12; Game.WinMinigame() end'))]);
  const game = await server.play([named('Boss', {type: 'Minigame', scene: inner})]);
  await game.step({acts: [act('Play')], until: [{message: 'Minigame Won'}]});
  assert.equal(await game.read('Boss', 'Score'), 12);
});

const FAULTS = {
  endless_loop: ['while true do end', /instructions/],
  loop_around_pcall: ['while true do pcall(function() while true do end end) end', /instructions/],
  loop_in_a_handler: ['xpcall(function() while true do end end, function() while true do end end)', /instructions/],
  loop_of_coroutines: ['while true do coroutine.resume(coroutine.create(function() while true do end end)) end', /instructions/],
  backtracking_pattern: ['string.find(("a"):rep(99), ("a*"):rep(30) .. "b")', /instructions/],
  repeat_of_nothing: ['string.rep("", 1e15)', /instructions/],
  move_of_nothing: ['table.move({}, 1, 1e15, 2)', /instructions/],
  growing_arguments: ['local function f(...) return f(1, ...) end f()', /at most 1000/],
  doubling_string: ['local s = "x" while true do pcall(function() s = s .. s end) end', /memory/],
  huge_repeat: ['pcall(string.rep, "x", 1e10)', /memory/],
  many_tables: ['local t = {} while true do t = {t} end', /memory/],
  huge_self: ['self.s = ("x"):rep(2e6)', /1 MB/],
  endless_recursion: ['local function f() return 1 + f() end f()', /stack overflow/],
  endless_actions: ['S.actions.Go(self)', /8 deep/],
  nil_field: ['return self.nothing.here', /nothing/],
  error_that_is_a_table: ['error({})', /no text/],
  unknown_action: ['Game.Do("Hero", "Damge")', /Damage/],
  unknown_property: ['Game.Find("Hero").Health.mx = 1', /max/],
  global: ['total = 1', /global `total`/],
  global_by_rawset: ['rawset(_G, "total", 1)', /global `total`/],
  library: ['string.total = 1', /`string.total`/],
  file_level_local: ['n = n + 1', /local `n`/],
  file_level_table: ['cache.deep.n = 1', /`cache.deep.n`/],
  file_level_list: ['table.insert(cache, 1)', /`cache\[1\]`/],
  own_table: ['S.values.n = 1', /`S.values.n`/],
  function_in_self: ['self.list = {print}', /`self.list\[1\]` is a function/],
  cycle_in_self: ['self.a = {}; self.a.b = self.a', /`self.a.b` makes a cycle/],
  address: ['string.format("%p", {})', /%p/],
  finalizer: ['setmetatable({}, {__gc = print})', /__gc/],
  key_with_no_order: ['for _ in pairs({[{}] = 1}) do end', /order/],
};

for (const [name, [statement, cause]] of Object.entries(FAULTS)) {
  test(`${name}_stops_the_script_with_file_and_line`, async () => {
    const boss = script(`local n, cache = 0, {deep = {}}\nfunction S.actions.Go(self) Game.Do(self.entity, "Go") end function S.update(self) ${statement} end`);
    const game = await server.play([named('Boss', boss), named('Other', script('function S.update(self) self.n = Game.Frame() end')), hero]);
    await game.step(3);
    const [warning, ...more] = await warnings(game);
    assert.ok(warning.startsWith(`Scripts/${boss.file}.lua:3: `), warning);
    assert.match(warning, cause);
    assert.deepEqual([more, await game.read('Boss', 'isStopped'), await values(game, 'Other')], [[], true, {n: 3}]);
  });
}

test('a_file_that_does_not_load_is_a_warning_and_a_problem', async () => {
  for (const body of ['local = 1', 'while true do end', 'total = 0', 'Game.Find("Boss")']) {
    const game = await play(body);
    assert.match((await warnings(game))[0], /^Scripts\/S\d+\.lua:2: /);
    const {problems} = await server.call('scene_check', {scene: game.scene});
    assert.deepEqual(problems.map(({code}) => code), ['script_error']);
  }
  assert.match((await warnings(await play('local turn = coroutine.wrap(print)\nfunction S.update() turn() end')))[0], /`turn` is a coroutine/);
});

test('a_write_to_a_local_is_blamed_on_the_helper_that_made_it', async () => {
  const game = await play('local n = 0\nlocal function bump() n = n + 1 end\nfunction S.start() bump() end\nfunction S.actions.Reset() n = 0 end');
  assert.match((await warnings(game))[0], /\.lua:3: .*`n`/);
});

test('a_long_constant_makes_instructions_dearer_since_one_may_compare_it', async () => {
  const game = await play('local long = ("x"):rep(1e6)\nfunction S.start() for _ = 1, 1e6 do local _ = #long end end');
  assert.match((await warnings(game))[0], /\.lua:3: .*instructions/);
});

test('a_seat_sees_no_secret_through_an_expression_or_a_print', async () => {
  const deck = {...named('Deck', {type: 'Deck'}), children: [named('Secret', {type: 'Card'})]};
  const top = 'Game.Find("Deck").children[1]';
  const host = await server.play([deck, named('Turns', {type: 'TurnOrder', teams: 'Blue, Red'}), named('Boss', script(`function S.update() print(${top}.name) end`))], {seats: ['Blue', 'Red']});
  const run = host.started.seats.Blue;
  await host.step(2);
  const leak = {lua: `error(tostring(${top}))`};
  const replies = [await server.result('game_events', {run}), await server.result('game_read', {run, readings: [leak]})];
  for (const more of [{until: [leak]}, {watch: [leak]}]) replies.push(await server.result('game_step', {run, frames: 1, ...more}));
  assert.doesNotMatch(JSON.stringify(replies), /Secret/);
  assert.match((await host.fails('game_read', {readings: [leak]})).message, /Secret/);
});

test('scene_check_knows_a_scripts_actions', async () => {
  const trigger = (action) => ({type: 'Trigger', message: 'Hit', do: action});
  const scene = server.makeScene([named('Boss', script('function S.actions.Enrage() Game.Send("Hit") end'), trigger('Enrage'), trigger('Enrge'))]);
  const {problems} = await server.call('scene_check', {scene});
  assert.deepEqual(problems.map(({code, component}) => [code, component]), [['action_not_found', 'Trigger#2']]);
});

test('scripts_that_spawn_each_other_end', async () => {
  const game = await play('function S.start() Game.Spawn("Echo") end');
  assert.match((await warnings(game))[0], /Echo.lua:1: .* 20000 new entities/);
});

test('a_budget_ends_at_the_same_place_on_replay', async () => {
  const game = await play(`function S.actions.Spin() for i = 1, 1e9 do local s = ("0123456789"):rep(i % 900) .. i; if i % 5 == 0 then Game.Find("Hero").position = {i, 0} end end end
    function S.update(self) for i = 1, 99 do self.s = ("y"):rep(i) .. math.random(9) end end`, hero);
  await game.step({frames: 20, acts: [{...act('Spin'), at: 15}]});
  const fork = new Game(server, await game.call('game_rewind', {frame: 14, fork: true}));
  await fork.step({frames: 6, acts: [{...act('Spin'), at: 1}]});
  assert.equal((await warnings(fork)).length, 1);
  assert.equal(await fork.read('hash'), await game.read('hash'));
});

test('nothing_shows_an_address_or_reaches_outside', async () => {
  assert.deepEqual(await run(`
    self.order = {}
    for k in pairs({b = 1, a = 1, [2] = 1, [-1] = 1, [true] = 1, B = 1}) do table.insert(self.order, k) end
    self.next = {next({b = 1, a = 2}), (next({b = 1, a = 2}, 'a'))}
    self.shown = tostring({}) .. string.format(' %s', print) .. ' ' .. tostring(self.entity)
    self.outside = io or os or debug or load or package or dofile or collectgarbage or string.dump or getmetatable('')
    self.sorted = {'bb', 'c', 'aa', 'a', 'ccc'}
    table.sort(self.sorted, function(a, b) return #a < #b end)`),
  {order: [-1, 2, 'B', 'a', 'b', true], next: ['a', 'b'], shown: 'table function Boss#1', outside: false, sorted: ['c', 'a', 'bb', 'aa', 'ccc']});
});

test('file_level_constants_classes_and_coroutines_work', async () => {
  const game = await play(`local Point = {}; Point.__index = Point
    function Point.__add(a, b) return setmetatable({x = a.x + b.x}, Point) end
    function Point:double() return self + self end
    local ONE, NAMES = setmetatable({x = 1}, Point), {'a', 'b'}
    function S.start(self)
      local count = 0
      local each = coroutine.wrap(function() for _, name in ipairs(NAMES) do count = count + 1; pcall(coroutine.yield, name) end end)
      self.got = {ONE:double():double().x, getmetatable(ONE) == Point, #NAMES, table.concat(NAMES), each(), each(), count, select(2, xpcall(error, string.upper, 'no', 0))}
    end`);
  assert.deepEqual(await values(game), {got: [4, true, 2, 'ab', 'a', 'b', 2, 'NO']});
});

test('patterns_match_as_in_lua', async () => {
  const cases = [
    ['("a.b"):find(".", 1, true)', [2, 2]], ['("hello"):find("l+")', [3, 4]], ['("hello"):find("", 9)', []], ['("hello"):find("l", -2)', [4, 4]],
    ['("k = v"):match("^(%w+)%s*=%s*(%w+)$")', ['k', 'v']], ['("  x y "):match("^%s*(.-)%s*$")', ['x y']], ['("abc"):match("()b()")', [2, 3]],
    ['("f(a(b))c"):match("%b()")', ['(a(b))']], ['("THE (quick) fox"):gsub("%f[%a]%a", "<%0>")', ['<T>HE (<q>uick) <f>ox', 3]],
    ['("say \'hi\' x"):match("([\'x])(.-)%1")', ['\'', 'hi']], ['("a]-b"):match("[]-]+")', [']-']], ['("ab12"):match("[^%a]%d?")', ['12']],
    ['("abc"):gsub("", "-")', ['-a-b-c-', 4]], ['("abc"):gsub("%w*", "x")', ['x', 1]], ['("aaa"):gsub("^a", "%%")', ['%aa', 1]],
    ['("$a $b"):gsub("%$(%w)", {a = 1})', ['1 $b', 2]], ['("a b c"):gsub("%a", string.upper, 2)', ['A B c', 2]],
    ['(function() local t = {} for w in ("a,,b"):gmatch("[^,]*") do t[#t + 1] = w end return table.unpack(t) end)()', ['a', '', 'b']],
    ['(pcall(string.find, "a", "[a"))', [false]],
  ];
  const {got} = await run(`self.got = {${cases.map(([code]) => `{${code}}`).join(',\n')}}`);
  assert.deepEqual(got, cases.map(([, expected]) => expected));
});

test('maths_is_right_to_the_last_few_bits', async () => {
  const points = [0.001, 0.3, 0.5, 0.99, 1, 2.5, 7, 100.25];
  const cases = ['sin', 'cos', 'tan', 'atan', 'exp', 'log', 'asin', 'acos'].flatMap((name) =>
    [...points, ...points.map((x) => -x)].map((x) => [`math.${name}(${x})`, Math[name](x)])).filter(([, y]) => !Number.isNaN(y));
  cases.push(['math.atan(-1, -2)', Math.atan2(-1, -2)], ['math.atan(0, -1)', Math.PI], ['math.floor(math.log(1000, 10))', 3]);
  const {got} = await run(`self.got = {${cases.map(([code]) => code)}}`);
  cases.forEach(([code, expected], i) => assert.ok(Math.abs(got[i] - expected) <= 1e-15 * Math.abs(expected), `${code} is ${got[i]}`));
});

test('a_lua_condition_works_in_until_where_expect_and_check', async () => {
  const over = (n) => ({lua: `Game.Find('Boss').Script.values.n > ${n}`});
  const scene = server.makeScene({entities: [named('Boss', script('function S.update(self) self.n = self.n + 1 end', {n: 0})), hero],
    onTick: 'watch', scripts: {watch: [{action: 'CHECK', condition: over(2), then: [{action: 'SEND', message: 'Over'}]}]}});
  const game = await server.play(scene);
  assert.equal((await game.step({until: [{message: 'Over'}]})).frame, 4);
  const {frame, values: watched} = await game.step({until: [over(6)], watch: [{lua: 'Game.Frame() * 2'}]});
  assert.deepEqual([frame, watched], [7, [14]]);
  for (const target of [{scene}, {run: game.run}]) {
    const {entities} = await server.call('entity_find', {...target, where: [{lua: 'entity.Health.max == 9'}]});
    assert.deepEqual(entities.map(({name}) => name), ['Hero']);
  }
  await game.call('test_save', {name: 'Count', expect: [over(6), {...over(1), frame: 2}]});
  assert.match((await game.fails('test_save', {name: 'Wrong', expect: [over(7)]})).message, /but got false/);
  const {outcomes} = await server.call('playtest', {scene, games: 8, until: [over(20)]});
  assert.equal(outcomes[0].games, 8);
});

test('a_lua_condition_only_reads', async () => {
  const game = await server.play([hero]);
  const hash = await game.read('hash');
  const refused = [['Game.Do("Hero", "Kill")', /only reads/], ['pcall(math.random)', /only reads/], ['(function() entity.name = "x" end)()', /only reads/],
    ['1 +', /lua:1:/], ['Game.Find("Nobody").name', /nil/], ['(function() while true do end end)()', /budget/], ['', /expression/]];
  for (const [lua, cause] of refused) assert.match((await game.fails('game_step', {until: [{lua, entity: 'Hero'}]})).message, cause);
  assert.equal(await game.read('hash'), hash);
});

test('the_manual_and_the_definitions_have_every_function_of_game', async () => {
  const {names} = await run('self.names = {} for name in pairs(Game) do table.insert(self.names, name) end');
  const {text} = await server.call('help', {topic: 'lua'});
  const {stdout} = runProgram(['lua-types']);
  assert.deepEqual(names.filter((name) => !text.includes(`\`Game.${name}(`) || !stdout.includes(`---@field ${name} fun(`)), []);
  assert.match(stdout, /---@class Deck\n(---@field .*\n)*---@field Draw fun\(self, \w+\?: integer\)/);
  await server.call('asset_write', {path: 'Scripts/Types.lua', text: stdout});
});
