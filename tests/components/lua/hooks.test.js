// A script's table `hooks`: what counts as one, and what scene_check says of the rest.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';

const server = shareServer();
let count = 0;

/** The problems of a scene whose one script has `body` from its line 2, with the table as `S`. */
async function problems(body) {
  const file = `S${++count}`;
  server.writeFiles({[`Scripts/${file}.lua`]: `local S = {}\n${body}\nreturn S\n`});
  const scene = server.makeScene([{name: 'Board', components: [{type: 'Script', file}]}]);
  return (await server.call('scene_check', {scene})).problems;
}

for (const [name, body, line, words] of [
  ['misspelt', 'S.hooks = {}\nfunction S.hooks.move(self) end', 3, /no hook `move`.*"moves"/],
  ['outside_the_table', 'function S.touched(self) end', 2, /`touched` is outside.*`hooks.touched`/],
  ['a_table_outside_the_table', '\nS.secrets = {answer = true}', 3, /`secrets` is outside/],
  ['of_the_wrong_type', 'S.hooks = {moves = {}}', 2, /`hooks.moves` is a table.*function/],
  ['in_a_misspelt_table', 'S.hook = {moves = function() end}', 2, /in `hooks`, not in `hook`/],
]) {
  test(`scene_check_finds_a_hook_that_is_${name}`, async () => {
    const found = await problems(body);
    assert.deepEqual(found.map((problem) => problem.code), ['unused_hook']);
    assert.match(found[0].message, new RegExp(`^Scripts/S\\d+\\.lua:${line}: `));
    assert.match(found[0].message, words);
  });
}

test('a_method_may_have_the_name_of_a_hook_or_of_their_table', async () => {
  assert.deepEqual(await problems('function S.moves() end function S:hooks() self:moves() end'), []);
});
