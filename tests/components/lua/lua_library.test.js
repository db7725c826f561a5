// The library that scripts see, beside the real interpreter: each expression runs in both, and must
// give the same values or the same error, unless docs/lua.md lists the difference.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';

import {root, shareServer} from '../../support/harness.js';
import {seeded} from '../../support/scene.js';

const server = shareServer();
const below = seeded(Number(process.env.SEED ?? 1));
const pick = (items) => items[below(items.length)];
const many = (count, make) => Array.from({length: count}, make);
const words = (text) => text.trim().split(/\s+/);
const lines = (text) => text.trim().split(/\s*\n\s*/);

// What the expressions may use. `show` writes values exactly, but for addresses and a NaN's sign.
const PRELUDE = String.raw`
local function show(value, depth)
  if value ~= value then return 'nan' end
  if math.type(value) == 'float' then return ('%.17g'):format(value):gsub('^-?%d+$', '%0.0') .. '' end
  if type(value) == 'string' then
    return '"' .. value:gsub(': 0x%x+', ''):gsub('[^ -~]', function(c) return '\\' .. c:byte() end) .. '"'
  end
  if type(value) ~= 'table' or depth > 3 then return (value == nil or value == true or value == false or math.type(value)) and tostring(value) or type(value) end
  local parts = {}
  for key, item in next, value do parts[#parts + 1] = show(key, depth + 1) .. '=' .. show(item, depth + 1) end
  table.sort(parts)
  return '{' .. table.concat(parts, ' ') .. '}'
end
local function outcome(ok, ...)
  local parts = table.pack(...)
  for i = 1, parts.n do parts[i] = show(parts[i], 0) end
  return (ok and '' or 'error ') .. table.concat(parts, ', ')
end
local function with(metatable, t) return setmetatable(t or {}, metatable) end
local function all(step, state, key)
  local found = {}
  for a, b in step, state, key do found[#found + 1] = {a, b} end
  return found
end
local function spied(list, log)
  return with {
    __len = function() log[#log + 1] = '#' return #list end,
    __index = function(_, i) log[#log + 1] = i return list[i] end,
    __newindex = function(_, i, item) log[#log + 1] = {i} list[i] = item end}
end
local function closer(log, name) return with {__close = function(_, why) log[#log + 1] = {name, why} end} end
local Class = {__name = 'Class', __len = function() return 2 end, __index = function(_, key) return key end}
local LIST, HOLED, OBJECT, LOCKED = {'a', 'b', 'c'}, {1, nil, nil, 4}, with(Class), with {__metatable = 'locked'}
local PAUSING = with {__index = function(_, key) return coroutine.yield(key) end}
local max, min, huge, nan = math.maxinteger, math.mininteger, math.huge, 0 / 0`;

let fileCount = 0;

/** What each case gives, as [{code, ours, real}]. A case is an expression, or statements that return. */
async function runInBoth(cases) {
  const file = `Cases${++fileCount}`;
  const functions = cases.map((code) => `function() ${/^(local|do) /.test(code) ? code : `return ${code}`} end,\n`);
  const source = `${PRELUDE}\nreturn {start = function() for _, case in ipairs {\n${functions.join('')}} do print(outcome(pcall(case))) end end}`;
  server.writeFiles({[`Scripts/${file}.lua`]: source});
  const game = await server.play([{name: 'Cases', components: [{type: 'Script', file}]}]);
  const [warning] = await game.events({type: 'warning'});
  if (warning) assert.fail(`${warning.message}\n${source.split('\n')[/:(\d+):/.exec(warning.message)[1] - 1]}`);
  const ours = (await game.events({type: 'print', limit: 500})).map((event) => event.message ?? '');
  const driver = `dofile('Scripts/${file}.lua').start()`;
  const real = execFileSync('lua5.4', ['-E', '-e', driver], {cwd: server.folder, encoding: 'utf8'}).split('\n');
  assert.equal(ours.length, cases.length);
  return cases.map((code, i) => ({code, ours: ours[i], real: real[i]}));
}

async function assertSame(cases, agree = (ours, real) => ours === real) {
  const differing = (await runInBoth([...new Set(cases)])).filter(({ours, real}) => !agree(ours, real));
  assert.deepEqual(differing.slice(0, 10), []);
}

/** A call with one of each list of arguments, and now and then without the last few. */
function call(name, ...choices) {
  const given = below(4) ? choices : choices.slice(0, below(choices.length + 1));
  return `${name}(${given.map(pick).join(', ')})`;
}

const ODD = words(`nil true {} print "x" "2" 2.0 1.5 nan`);
const PLACES = [...words('-9 -3 -2 -1 0 1 1 2 2 3 3 4 5 9 max min nil'), '"2"', '2.0', '1.5'];
const TEXTS = [...words(String.raw`"" "a" "abc" "Hello,World" "a\0b" "\xff\x80" "é€😀" "\r\n\"\\1" 12 1.5`), 'nil', '{}'];
const NUMBERS = words('0 1 -1 2 3 -7 255 0.0 -0.0 0.5 -0.5 2.5 -3.7 1e15 2^53 2^63 -2^63 1e308 5e-324 max min huge -huge nan "10" "0x10" "1e1"');
const ANY = [...ODD, ...NUMBERS, ...TEXTS, 'LIST', 'OBJECT', 'LOCKED'];

test('patterns_match_as_in_lua', async () => {
  const items = words(String.raw`a a b z . . %a %d %s %w %p %l %u %c %x %g %A %S %W %z %Z \0 \0 %\0 %. %% %] [ab] [^a] [a-c] [%d_] []] [^]] [a-] [\0-a] [%z] [%a-z] \xe9`);
  const others = words(String.raw`( ) () (a*) (.) (.-) (%w+) %1 %2 %0 %b() %baa %b %f[%w] %f[%z] %f[^\0] %f ^ $ [ ] % - * ?`);
  const piece = () => (below(3) ? pick(items) + pick(['', '', '*', '+', '-', '?']) : pick(others));
  const letters = [...'aaabbzA1 ()._]-^$%', '\\0', '\\n', '\\xe9'];
  const replacements = [...words('"" "x" "%0" "<%1>" "%2%1" "%%" "%" "%a" 7 {a=1,b=false,z={}} string.upper type OBJECT nil'), 'function() end'];
  await assertSame([...many(3000, () => {
    const subject = [`"${many(below(9), () => pick(letters)).join('')}"`];
    const pattern = [`"${below(6) ? '' : '^'}${many(below(4) + 1, piece).join('')}${below(6) ? '' : '$'}"`];
    const place = [...many(20, () => 'nil'), ...PLACES];
    return pick([
      call('string.find', subject, pattern, place, ['nil', 'nil', 'true']),
      call('string.match', subject, pattern, place),
      `all(${call('string.gmatch', subject, pattern, place)})`,
      call('string.gsub', subject, pattern, replacements, place),
    ]);
  }), ...[32, 33, 199, 200, 300].flatMap((count) => words('a? b? b* b- a- (a) ()').map((item) => `("a"):rep(300):find(("${item}"):rep(${count}))`))]);
});

test('format_converts_as_in_lua', async () => {
  const conversion = () => `%${pick(['', '', '', '', ...'-+ #0', '-0'])}${pick(['', '', '', '5', '20', '100'])}${pick(['', '', '', '.0', '.3', '.99'])}${pick([...'diuoxXaAeEfFgGcqqqsss%ly'])}`;
  const values = [...ANY.filter((value) => value !== 'nan'), 'with {__tostring = function() return "5" end}'];
  const tables = /print|\{\}|LIST|OBJECT|LOCKED/; // their addresses have a width
  await assertSame([
    ...many(2000, () => call('string.format', [`"${conversion()}${pick(['', '', '%%', ` ${conversion()}`])}"`], values, values))
      .filter((code) => !tables.test(code) || !/%[^%]*\ds/.test(code)),
    ...[...values, 'nan'].flatMap((value) => [`("%q"):format(${value})`, `("%%p%s\\0%s"):format(1, ${value})`]),
    '("%"):format(1)', '("x"):format(with {__tostring = error})',
  ]);
});

test('the_other_functions_of_string_and_utf8_are_as_in_lua', async () => {
  const layout = () => `"${many(below(3) + 1, () => pick(words('< > = ! !4 b B h H i3 I2 i16 l j J T f d n s1 s z x Xi4 c2 c i17 y'))).join('')}"`;
  const codes = words('0 65 233 255 256 0x20AC 0x10FFFF 0x7FFFFFFF 0x80000000 -1 "65" 1.5');
  await assertSame(many(150, () => [
    ...words('string.sub string.byte utf8.len utf8.codepoint utf8.offset').map((name) => call(name, TEXTS, PLACES, PLACES)),
    call(pick(words('string.len string.upper string.lower string.reverse')), TEXTS),
    call(pick(['string.char', 'utf8.char']), codes, codes),
    call('string.rep', TEXTS, words('-1 0 1 3 min 1.5 "2" nil'), TEXTS),
    `all(${call('utf8.codes', TEXTS, ['nil', 'true'])})`,
    `all(string.gmatch(${pick(TEXTS)}, utf8.charpattern))`,
    call('string.pack', [layout()], words('1 -1 300 1.5 "ab" max'), words('0 "" 70000')),
    call('string.unpack', [layout()], [String.raw`"\1\2\0\4\5\6\7\8\9\0abcdefgh"`, '"\\255"'], PLACES),
    call('string.packsize', [layout()]),
  ]).flat());
});

test('table_functions_read_and_write_as_in_lua', async () => {
  const lists = ['{}', '{1}', '{"a", "b", "c"}', '{3, 1.5, 2, 1}', '{1, true, 3}', '{[0] = 0, 1, 2}'];
  const near = PLACES.filter((place) => !['max', 'min'].includes(place));
  await assertSame([...many(350, () => [
    call('table.insert', ['t'], PLACES, ['"new"']),
    call('table.remove', ['t'], PLACES),
    call('table.concat', ['t'], ['""', '", "', '1', 'nil', '{}'], PLACES, PLACES),
    call('table.unpack', ['t'], near, near),
    call('table.move', ['t'], near, near, PLACES, ['nil', 'nil', 't', '{}', '1']),
  ]).flat().map((code) => `local list, log = ${pick(lists)}, {} local t = ${pick(['list', 'spied(list, log)'])} return {${code}}, list, log`),
  ...many(100, () => `local list = {${many(below(30), () => below(20))}} table.sort(${pick(['list', 'spied(list, {})'])}, ${pick(['nil', 'function(a, b) return a > b end'])}) return list`),
  ...words('concat unpack insert remove sort').flatMap((name) => ['', ...ODD].map((value) => `table.${name}(${value})`)),
  ...lines(`
    table.concat(LIST, "-"), table.concat(OBJECT), table.concat(LIST, "", 2, 3), table.unpack(LIST)
    table.unpack(OBJECT, max - 1, max)
    table.move(LIST, 1, 3, 2, {}), table.move(OBJECT, max, max, 1, {})
    table.move({}, min, max, 1)
    table.move({}, 0, max, 1)
    table.move({}, 1, max, 2)
    table.insert({}, 1, 2, 3)
    table.pack(), table.pack(nil, 2, nil)
    (pcall(table.unpack, {}, 1, 1e8)), (pcall(table.unpack, {}, min, max))
    table.concat(with {__len = function() return 1.5 end})
    table.insert(with {__len = function() return "x" end}, 1)
    table.sort(with {__len = function() return max end})
    table.sort({1}, 5), table.sort({2, 1}, 5)
    table.sort({{}, {}})
    table.sort({2, 1}, function() error("no order") end)
    local mt = {__lt = function(a, b) return a[1] < b[1] end} local t = {with(mt, {2}), with(mt, {1})} table.sort(t) return t`)]);
});

test('exact_maths_is_as_in_lua', async () => {
  const values = [...NUMBERS, 'nil', '"x"'];
  await assertSame([
    ...words('abs ceil floor modf sqrt tointeger type deg rad').flatMap((name) => ['', ...values].map((value) => `math.${name}(${value})`)),
    ...many(500, () => call(`math.${pick(words('fmod max min ult'))}`, values, values)),
    ...many(500, () => `(${pick(values)}) ${pick(words('+ - * / // % & | ~ << >> < <= =='))} (${pick(values)})`),
    ...many(200, () => `math.type(${call('math.random', values, values)})`),
    ...lines(`
      math.pi, math.huge, math.maxinteger, math.mininteger
      math.type(math.random(0)), math.random(0) ~= math.random(0), math.random(5, 5), math.random(1), math.random(min, min)
      local ors, ands = 0, -1 for _ = 1, 99 do local bits = math.random(0) ors, ands = ors | bits, ands & bits end return ors, ands
      local wrong = {} for n = -1074, 1023 do if math.log(2 ^ n, 2) ~= n then wrong[#wrong + 1] = n end end return wrong
      local wrong = {} for n = -300, 300 do if math.log(tonumber("1e" .. n), 10) ~= n then wrong[#wrong + 1] = n end end return wrong`),
  ]);
});

/** A double from 2^`least` to 2^`most`. */
const magnitude = (least, most) => (1 + below(2 ** 26) / 2 ** 26 + below(2 ** 26) / 2 ** 52) * 2 ** (least + below(most - least));
const signed = (least, most) => pick([1, -1]) * magnitude(least, most);

const within = (relative, absolute = 0) => (ours, real) =>
  ours === real || (Number(ours) !== Number(real) && Math.abs(ours - real) <= relative * Math.abs(real) + absolute);

test('sin_exp_log_and_their_kin_are_within_a_few_bits_at_any_size', async () => {
  const values = [...NUMBERS, 'nil', '"x"'];
  await assertSame([
    ...words('sin cos tan asin acos atan exp log').flatMap((name) =>
      ['', ...values, ...many(60, () => signed(-8, 10)), ...many(60, () => signed(18, 70)), ...many(60, () => signed(-1000, 1023))].map((x) => `math.${name}(${x})`)),
    ...values.flatMap((y) => values.map((x) => `math.atan(${y}, ${x})`)),
    ...many(300, () => `math.log(${magnitude(-60, 60)}, ${pick([2, 10, magnitude(-5, 5)])})`),
    ...values.flatMap((x) => words('0 1 2 10 -1 huge nan "x"').map((base) => `0 + math.log(${x}, ${base})`)),
  ], within(1e-15));
  // The double that is nearest to a multiple of pi/2, where glibc itself loses a few bits.
  await assertSame(['math.cos(6381956970095103 * 2 ^ 797)'], within(1e-14));
  await assertSame(many(200, () => `math.sin(${below(300000)} * math.pi)`), within(0, 1e-19));
});

test('a_power_is_exact_where_it_can_be_and_else_within_its_last_bit', async () => {
  const special = words('0.0 -0.0 1 -1 2 -2 0.25 -0.25 4 huge -huge nan');
  await assertSame([
    ...special.flatMap((x) => [...special.filter((y) => !/25/.test(y)), ...words('3 -3 0.5 1023 1024 -1074 -1075 1025 2^53 1e300 -1e300')].map((y) => `(${x}) ^ (${y})`)),
    ...many(200, () => `(${below(41) - 20}) ^ ${below(13)}`),
    ...many(23, (_, n) => `10 ^ ${n}, 10 ^ -${n}`),
    ...many(100, () => `local x = ${magnitude(-500, 500)} return x ^ 2, x ^ 1`),
    ...many(100, () => `local x = ${below(200)} return (x * x) ^ 1.5, (x * x * x * x) ^ 0.25, (x * x) ^ 0.5`),
    '"2" ^ "10", 2 ^ 63, tostring((-8) ^ (1 / 3)):match("nan")',
  ]);
  const results = await runInBoth(many(500, () => [
    `${magnitude(-10, 10)} ^ ${signed(-6, 6)}`,
    `${magnitude(-1000, 1000)} ^ ${signed(-6, 0)}`,
    `${1 + signed(-30, -9)} ^ ${signed(10, 18)}`,
    `(${signed(-1, 1)}) ^ ${below(2400) - 1200}`,
  ]).flat());
  const differing = results.filter(({ours, real}) => ours !== real);
  assert.deepEqual(differing.filter(({ours, real}) => !within(2 ** -52, 5e-324)(ours, real)), []);
  assert.ok(differing.length < results.length / 100, `${differing.length} differ in the last bit`);
});

test('the_basic_functions_are_as_in_lua', async () => {
  const numerals = words(String.raw`"10" "\t10\n" "1e2" "0x1p4" "0x" ".5" "5." "z" "-ff" "1\0" "inf" "nan" "9223372036854775808" "" 10 nil`);
  await assertSame([
    ...words('tostring tonumber type rawlen getmetatable assert error pcall ipairs pairs').flatMap((name) =>
      ['', ...ANY].filter((value) => name + value !== 'pcallprint' && !(name === 'getmetatable' && value.startsWith('"'))).map((value) => `${name}(${value})`)),
    ...many(100, () => [
      call('tonumber', numerals, words('nil 2 10 16 36 1 37 "8"')),
      call('select', [...PLACES, '"#"'], ANY, ANY),
      call('rawequal', ANY, ANY),
      call('rawget', ['{1}', 'LIST', 'OBJECT', '"x"'], ANY),
      call('rawset', ['{}', 'with {__newindex = error}', '1'], NUMBERS, ['1', 'nil']),
      call('setmetatable', ['{}', 'with {}', 'with {__metatable = false}', 'LOCKED', '1'], ['nil', '{}', 'Class', '1']),
    ]).flat(),
    ...lines(`
      _VERSION, _G._G == _G, getmetatable(math), getmetatable(OBJECT) == Class
      next({}), next({5}), next({5}, 1), next(LIST, 2)
      next()
      all(pairs(LIST)), all(ipairs(LIST)), all(ipairs {1, nil, 3}), all(next, LIST)
      all(pairs(nil))
      local f, s = pairs(LIST) return {f(s, nil)}, {f(s, nil)}, {f(s, 2)}, {f(s, 1)}, {f(s, 3)}, {f({7})}
      local f, s = pairs(LIST) return all(f, s), all(f, s), all(f, s, 1)
      local t = {} local f = pairs(t) t.late = 1 return f(t)
      local n, f, s = 0, pairs(LIST) for _ in f, s do for _ in f, s do n = n + 1 end end return n
      local t, n = {a = 1, b = 2, c = 3}, 0 for key in pairs(t) do t[key], n = nil, n + 1 end return t, n
      all(pairs(with {__pairs = function() return ipairs(LIST) end}))
      coroutine.wrap(function() pairs(with {__pairs = function() coroutine.yield(1) end}) end)()
      local f = coroutine.wrap(function() return PAUSING.key end) return f(), f(2)
      tostring(with {__name = "Point"}), tostring(with {__name = 1}), ("%s"):format(OBJECT)
      OBJECT + 1
      math.floor(OBJECT)
      tostring(with {__tostring = function() return 1 end})
      tostring(with {__tostring = function() end})
      #OBJECT, OBJECT.key, with {__call = function(_, a) return a end}(4), with {__index = LIST}[2]
      local t = {} with {__newindex = t}.a = 1 return t
      local t = with {} setmetatable(t, nil) return getmetatable(t)
      local mt = {} local t = with(mt) return getmetatable(t) == mt, setmetatable(t, {}) == t
      pcall(string.rep)
      pcall(setmetatable)
      pcall(math.sin)`),
    ...Object.entries({add: '+', sub: '-', mul: '*', div: '/', mod: '%', pow: '^', idiv: '//', band: '&', bor: '|', bxor: '~', shl: '<<', shr: '>>', concat: '..', lt: '<', le: '<=', eq: '=='})
      .map(([event, sign]) => `local mt = {__${event} = function(a) return type(a) end} return with(mt) ${sign} with(mt), 1 ${sign} with(mt)`),
    '-with {__unm = type}, ~with {__bnot = type}',
  ]);
});

test('errors_coroutines_and_closing_are_as_in_lua', () => assertSame([
  ...words('nil 0 1 2 3 "x"').flatMap((level) => words('"text" 5 {1} nil').flatMap((value) =>
    ['pcall(outer)', 'xpcall(outer, function(e) return {e} end)'].map((catcher) =>
      `local function inner() error(${value}, ${level}) end local function outer() inner() end return ${catcher}`))),
  ...lines(`
    xpcall(function(...) return ... end, error, 1, nil, 3)
    xpcall(error)
    xpcall(nil, type)
    xpcall(error, function() return 1, 2 end)
    xpcall(error, function() end)
    (xpcall(error, error))
    xpcall(error, function(e) if e == 1 then error(2) end return e end, 1)
    xpcall(function() return pcall(error, "inner") end, function() return "outer" end)
    xpcall(function() local function f() return 1 + f() end f() end, function(e) return e:match("stack overflow") end)
    local log = {} xpcall(function() local _ <close> = closer(log, 1) error("e", 0) end, function(e) log[1] = e return "h" end) return log
    local log = {} do local _ <close> = closer(log, 1) local _ <close> = closer(log, 2) local _ <close> = nil end return log
    local log = {} for _ in next, {1}, nil, closer(log, 1) do break end return log
    local _ <close> = {}
    local _ <close> = with {__close = function() error("late") end} error("early")
    local log = {} local co = coroutine.create(function() local _ <close> = closer(log, 1) coroutine.yield() end) coroutine.resume(co) return coroutine.close(co), log
    local log = {} return pcall(coroutine.wrap(function() local _ <close> = closer(log, 1) error({}) end)), log
    local f = coroutine.wrap(function() do local _ <close> = with {__close = function() coroutine.yield(1) end} end return 2 end) return f(), f()
    local f = coroutine.wrap(function() return xpcall(function() error(coroutine.yield(1), 0) end, string.upper) end) return f(), f("e")
    local f = coroutine.wrap(function() return pcall(coroutine.yield, 1) end) return f(), f(2, 3)
    local f = coroutine.wrap(type) f(1) return pcall(f)
    local co = coroutine.create(error) return coroutine.status(co), {coroutine.resume(co, 1)}, coroutine.status(co), coroutine.close(co)
    local main, is_main = coroutine.running() return is_main, coroutine.status(main), coroutine.isyieldable(), coroutine.resume(main)
    local co = coroutine.create(coroutine.running) local _, running, is_main = coroutine.resume(co) return running == co, is_main
    coroutine.close((coroutine.running()))
    coroutine.yield()
    coroutine.create()
    coroutine.resume(1)`),
]));

// By the rows of the manual's table: an expression, and what it gives here.
const DIFFERENCES = {
  '`pairs`, `next`': [
    ['local s = "" for key in pairs {1, [-1] = 1} do s = s .. key end return s', '"-11"'],
    ['next({b = 1}, "a")', '"b", 1'],
    ['pairs({}) == next', 'false'],
    ['local f = pairs(LIST) f() return f()', '2, "b"'],
  ],
  '`#`': [['#HOLED', '1']],
  '`math.random`': [['math.random(1, 1, 1)', '1'], ['(pcall(math.randomseed, 1))', 'false']],
  '`math.sin`, `exp`, `log` and their kin': [['math.sin(math.pi)', '1.224646799076922e-16'], ['math.log(125, 5)', '3.0']],
  '`^`': [['10 ^ 23 == 1e23', 'true'], ['local ten = tonumber("10") return ten ^ 23 == 1e23', 'true']],
  '`table.sort`': [
    ['local t = {"b", "a", "d", "c"} table.sort(t, function() return false end) return table.concat(t)', '"badc"'],
    ['(pcall(table.sort, {1, 2, 3, 4}, function() return true end))', 'true'],
  ],
  '`tostring`, `string.format`': [['#tostring({}), #("%s"):format(OBJECT)', '5, 5'], ['(pcall(string.format, "%p", {}))', 'false']],
  '`setmetatable`': [
    ['local mt = {} local t = with(mt) mt.__index = LIST return t[1]', 'nil'],
    ['(pcall(with, {__gc = type})), (pcall(with, {__mode = "k"}))', 'false, false'],
  ],
  '`getmetatable`': [['getmetatable("") and true', 'false']],
  '`xpcall`': [['xpcall(function() return #nil end, function(e) if e:find("length") then error("again", 2) end return e == "again" end)', 'false, true']],
  '`print`': [],
  Absent: [],
};

const manual = fs.readFileSync(path.join(root, 'docs/lua.md'), 'utf8').split('## Differences from Lua 5.4')[1].split('\n## ')[0];
const rows = Object.fromEntries([...manual.matchAll(/^\| (.+?) \| (.+) \|$/gm)].map(([, name, text]) => [name, text]));

test('what_must_differ_does_and_is_in_the_manual', async () => {
  assert.deepEqual(Object.keys(rows), Object.keys(DIFFERENCES));
  const cases = Object.values(DIFFERENCES).flat();
  const results = await runInBoth(cases.map(([code]) => code));
  assert.deepEqual(results.map(({code, ours}) => [code, ours]), cases);
  assert.deepEqual(results.filter(({ours, real}) => ours === real), []);
});

test('the_manual_names_all_that_is_absent', async () => {
  const [{ours, real}] = await runInBoth([`local names = {}
    for name in pairs(_G) do names[#names + 1] = name end
    for library in ("coroutine math string table utf8"):gmatch("%w+") do
      for name in pairs(_G[library]) do names[#names + 1] = library .. "." .. name end
    end
    return " " .. table.concat(names, " ") .. " "`]);
  const absent = words(real).filter((name) => name !== 'arg' && !words(ours).includes(name));
  assert.deepEqual(absent.sort(), rows.Absent.match(/(?<=`)[\w.]+(?=`)/g).sort());
});

const ENDLESS = {
  closing_a_halted_coroutine: 'coroutine.wrap(function() local _ <close> = setmetatable({}, {__close = spin}) spin() end)()',
  closing_by_hand: 'local co = coroutine.create(function() local _ <close> = setmetatable({}, {__close = spin}) coroutine.yield() end) coroutine.resume(co) coroutine.close(co)',
  handling_an_error: 'xpcall(error, spin)',
  a_huge_length: 'table.remove(setmetatable({}, {__len = function() return 1e15 end}), 1)',
  joining_empty_strings: 'table.concat(setmetatable({}, {__index = function() return "" end}), "", 1, 1e15)',
};

for (const [name, statement] of Object.entries(ENDLESS)) {
  test(`${name}_stays_within_the_budget`, async () => {
    server.writeFiles({[`Scripts/${name}.lua`]: `local function spin() while true do end end\nreturn {start = function() ${statement} end}`});
    const game = await server.play([{name: 'Endless', components: [{type: 'Script', file: name}]}]);
    assert.match((await game.events({type: 'warning'}))[0].message, /budget/);
  });
}
