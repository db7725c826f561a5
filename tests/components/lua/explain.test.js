// What game_explain says of Lua: the line that wrote a value, and why none did.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';
import {thing} from '../movement/fixtures.js';
import {scriptsOn} from './fixtures.js';

const server = shareServer();
const {script} = scriptsOn(server);

/** A game after 3 frames, in which A has a script with these lines, the first of which is line 2. */
async function played(...lines) {
  const {file} = script(lines.join('\n'));
  const game = await server.play([thing('A', [0, 0], {Script: {file}}), thing('B', [9, 0], {Health: {max: 9}})]);
  await game.step(3);
  const explain = (field, entity = 'A') => game.call('game_explain', {entity, field});
  const lineOf = async (field, entity) => (await explain(field, entity)).causes.find((cause) => cause.line)?.line;
  return {game, explain, lineOf, path: `Scripts/${file}.lua`};
}

test('a value in self is put down to the last line that changed it', async () => {
  const {explain, lineOf, path} = await played(
    'local function next_of(n)',
    '  return n + 1 end',
    'function S.start(self) self.board = {rows = {{0, 0}, {0, 0}}} self.n = 0',
    '  local late = {} self.late = late',
    '  late.deep = 1 end',
    'function S.update(self)',
    '  self.board.rows[2][1] = Game.Frame()',
    '  self.n = next_of(self.n)',
    '  self.board.rows[2][1] = Game.Frame()',
    '  table.insert(self.board.rows[1], 7) Game.Do("B", "Damage", 1)',
    '  self.other = self.n end',
  );
  const {from, to, causes} = await explain('Script.values.board.rows[2][1]');
  assert.deepEqual([from, to, causes[0].file, causes[0].line], [2, 3, path, 8]);
  assert.equal(causes[0].text, `A's Script at ${path}:8: ${path}:7 runs update`);
  const lines = {'board.rows.1.0': 8, 'board.rows[2]': 8, n: 9, 'board.rows[1][5]': 11, board: 11, 'late.deep': 6};
  for (const [inside, line] of Object.entries(lines)) assert.equal(await lineOf(`Script.values.${inside}`), line, inside);
  assert.deepEqual([await lineOf('Value:n'), await lineOf('Script.values')], [9, 12]);
});

test('a change to the game is put down to its line', async () => {
  const {game, explain, lineOf} = await played(
    'S.on = {}',
    'function S.on.Ping(self) self.pings = Game.Frame() end',
    'function S.update(self)',
    '  self.entity.position.x = Game.Frame()',
    '  self.entity.position.y = Game.Frame()',
    '  Game.Find("B").Health.max = 9 + Game.Frame()',
    '  Game.Do("B", "Damage", 2)',
    '  Game.SetVariable("gold", Game.Frame())',
    '  Game.Send("Ping") end',
  );
  assert.deepEqual(
    [await lineOf('position.x'), await lineOf('position'), await lineOf('Health.max', 'B'), await lineOf('Health.current', 'B')],
    [5, 6, 7, 8],
  );
  assert.deepEqual((await explain('position')).from, [2, 2]);
  assert.equal((await game.call('game_explain', {field: 'variables.gold'})).causes[0].line, 9);
  assert.deepEqual((await explain('Script.values.pings')).causes.map((cause) => cause.line), [3, 10]);
});

test('whyNot names the handler and the action that never ran', async () => {
  const {explain, path} = await played(
    'S.on, S.values = {}, {open = false}',
    'function S.on.Unlock(self) self.open = true end',
    'function S.on.Other(self) Game.Send("Unlock") end',
    'function S.actions.Force(self) self.open = true end',
    'function S.update(self) if Game.Frame() > 99 then self.open = true end end',
  );
  const {frame, whyNot, nearMisses} = await explain('Script.values.open');
  assert.equal(frame, 0);
  assert.deepEqual(
    nearMisses.map((miss) => [miss.reason, miss.function, miss.file, miss.line]),
    [['never_sent', 'on.Unlock', path, 3], ['never_called', 'actions.Force', path, 5], ['ran', 'update', path, 6]],
  );
  assert.ok(whyNot.includes(`has on.Unlock (${path}:3), which never ran. It waits for "Unlock", which was never sent. It would be sent by A's Script`), whyNot);
});

test('whyNot names the script that had stopped', async () => {
  const {explain, path} = await played(
    'function S.update(self)',
    '  if Game.Frame() == 2 then error("oops") end',
    '  if Game.Frame() == 3 then Game.Do("B", "Damage", 1) end end',
  );
  const {whyNot, nearMisses} = await explain('Health.isDead', 'B');
  assert.deepEqual(nearMisses.map((miss) => [miss.reason, miss.entity.name, miss.frame]), [['stopped', 'A', 2]]);
  assert.ok(whyNot.includes(`A's Script had stopped, at frame 2. It warned: ${path}:3: oops`), whyNot);
});

test('brackets count from 1, dots from 0, and a path to nowhere warns', async () => {
  const {game} = await played('S.values = {cells = {"a", {"b"}}, sparse = {[5] = "c"}, ["odd[1]"] = "d", odd = {"e"}}');
  const paths = ['cells[1]', 'cells.0', 'cells[2][1]', 'cells.1[1]', 'sparse[5]', 'sparse.[5]', 'odd[1]', 'cells[0]', 'cels[1]'];
  const {values, warnings} = await game.call('game_read', {readings: paths.map((inside) => ({entity: 'A', field: `Script.values.${inside}`}))});
  assert.deepEqual(values, ['a', 'a', 'b', 'b', 'c', 'c', 'd', null, null]);
  assert.match(JSON.stringify(warnings), /list of 2, counted from 1 in brackets.*no \\"cels\\".*cells/);
});
