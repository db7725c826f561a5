// Three games, each made from an empty folder through the tools alone, and what that may cost.
// A transcript's call is [tool, arguments, some keys of its reply].
import assert from 'node:assert/strict';
import test from 'node:test';
import {needsPlayer} from '../support/exports.js';
import {isBrief, startServer} from '../support/harness.js';

const MOST_CALLS = 15;
const MOST_CHARACTERS = 12_000;

for (const game of ['flappy_bird', 'tic_tac_toe', 'platformer']) {
  test(`${game}_is_made_in_few_calls_with_short_replies`, {skip: isBrief && game !== 'tic_tac_toe'}, async (t) => {
    const {calls} = await import(`../transcripts/${game}.js`);
    const server = await startServer({flags: ['--brief']}, t);
    let characters = 0;
    for (const [tool, args, expected = {}] of calls) {
      if (tool === 'project_export' && needsPlayer.skip) continue;
      const {isError, content} = await server.result(tool, args);
      const {text} = content.at(-1);
      assert.ok(!isError, `${tool}: ${text}`);
      const reply = JSON.parse(text);
      assert.deepEqual(reply, {...reply, ...expected});
      assert.deepEqual(reply.warnings ?? [], [], tool);
      characters += text.length;
    }
    t.diagnostic(`${game}: ${calls.length} calls, ${characters} characters`);
    assert.ok(calls.length <= MOST_CALLS && characters <= MOST_CHARACTERS, `${calls.length} calls, ${characters} characters`);
    assert.deepEqual((await server.call('scene_check')).problems, []);
  });
}
