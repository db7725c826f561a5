// Short ways to give the scenes of a test their Lua scripts.
import assert from 'node:assert/strict';
import {thing} from '../movement/fixtures.js';

export const warnings = async (game) => (await game.events({type: 'warning'})).map((event) => event.message);

export function scriptsOn(server) {
  let count = 0;

  /** The properties of a Script whose file has `body` from its line 2, with the table as `S`. */
  function script(body) {
    const file = `S${++count}`;
    server.writeFiles({[`Scripts/${file}.lua`]: `local S = {values = {}, actions = {}, hooks = {}}\n${body}\nreturn S\n`});
    return {file};
  }

  /** A game in which an entity far from the others has run these statements in its `start`. */
  const started = (statements, ...others) =>
    server.play([thing('Asker', [500, 500], {Script: script(`function S.start(self) ${statements} end`)}), ...others]);

  /** What they return. */
  async function ask(statements, ...others) {
    const game = await started(`self.answer = (function() ${statements} end)()`, ...others);
    assert.deepEqual(await warnings(game), []);
    return (await game.read('Asker', 'Script.values'))?.answer;
  }

  return {script, started, ask};
}
