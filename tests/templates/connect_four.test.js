// The template ConnectFour, played with a person's clicks.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../support/harness.js';

const server = shareServer();
let count = 0;

/** A game of a new copy of the template, after a click on each of these columns. */
async function play(columns) {
  const scene = `Four${++count}`;
  await server.call('scene_create', {scene, template: 'ConnectFour'});
  const game = await server.play(scene);
  const {acts} = await game.act(...[...columns].map((column) => ({type: 'click', position: [column - 1.8, 0]})));
  return Object.assign(game, {taken: acts.map(({taken}) => taken)});
}

for (const [name, columns, words] of [
  ['a_column_of_four_wins', '1212121', 'Red wins!'],
  ['a_row_wins_when_its_gap_is_filled', '71726463', 'Yellow wins!'],
  ['a_rising_diagonal_wins', '12233434474', 'Red wins!'],
  ['a_falling_diagonal_wins', '76655454414', 'Red wins!'],
  ['a_full_board_is_a_draw', '121212212121343434434343565656656565777777', "It's a draw"],
]) {
  test(name, async () => {
    const game = await play(columns);
    assert.ok(game.taken.every(Boolean));
    assert.equal(await game.read('Status', 'Text.value'), words);
    assert.deepEqual(await game.events({type: 'warning'}), []);
    assert.deepEqual((await game.call('game_moves')).moves.map(({type}) => type), ['click']);
  });
}

test('a_full_column_takes_no_disc', async () => {
  const game = await play('4444444');
  assert.deepEqual(game.taken, [true, true, true, true, true, true, false]);
  assert.equal(await game.read('Status', 'Text.value'), 'Red to play');
});

test('play_again_empties_the_board', async () => {
  const game = await play('1212121');
  await game.step({acts: [{type: 'click', entity: 'Again'}], seconds: 2});
  assert.deepEqual(await game.read('Board', 'Script.values'), {columns: [[], [], [], [], [], [], []], turn: 'Red'});
});

test('its_rules_take_under_80_lines', async () => {
  await play('1');
  assert.ok(server.readFile('Scripts/ConnectFour.lua').split('\n').length < 80);
});
