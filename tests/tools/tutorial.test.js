// The calls of the tutorial and the quickstart are made as the pages have them, and give the replies shown.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';

import {needsPlayer} from '../support/exports.js';
import {root, shareServer, startServer} from '../support/harness.js';

const server = shareServer();
const page = fs.readFileSync(path.join(root, 'docs/tutorial.md'), 'utf8');

/** A fenced block with a language is a file, and one without holds calls. */
function* callsOf(markdown, file) {
  for (const [, language, block] of markdown.matchAll(/^```(\w*)\n(.*?)^```$/gms)) {
    if (language) file = block;
    for (const exchange of language ? [] : block.split('\n\n')) {
      const [, tool, given, shown] = /^(\w+) (.*)\n→ (.*)$/s.exec(exchange);
      const args = JSON.parse(given, (key, value) => (value === '…' ? file : value));
      yield {tool, args, shown: JSON.parse(shown)};
    }
  }
}

/** The reply without the keys that the page leaves out. Arrays keep all their items. */
function trimLike(shown, reply) {
  if (!(shown instanceof Object && reply instanceof Object)) return reply;
  if (Array.isArray(reply)) return reply.map((item, i) => trimLike(shown[i], item));
  return Object.fromEntries(Object.keys(shown).map((key) => [key, trimLike(shown[key], reply[key])]));
}

test('each call of the tutorial gives the reply shown', async () => {
  const calls = [...callsOf(page)];
  assert.equal(calls.length, page.match(/^→/gm).length);
  for (const {tool, args, shown} of calls) {
    assert.deepEqual({[tool]: trimLike(shown, await server.call(tool, args))}, {[tool]: shown});
  }
  assert.equal((await server.call('test_run')).passed, 1);
});

test('help offers the tutorial first, in one reply', async () => {
  assert.equal((await server.call('help')).topics[0], 'tutorial');
  assert.deepEqual(await server.call('help', {topic: 'tutorial'}), {text: page});
});

test('each call of the quickstart gives the brief reply shown', async (t) => {
  const client = await startServer({flags: ['--brief']}, t);
  const {text} = await client.call('help', {topic: 'quickstart'});
  const calls = [...callsOf(text, /```lua\n(.*?)```/s.exec(text)[1])];
  assert.equal(calls.length, 6);
  for (const {tool, args, shown} of calls.slice(0, needsPlayer.skip ? -1 : undefined))
    assert.deepEqual({[tool]: trimLike(shown, await client.call(tool, args))}, {[tool]: shown});
});
