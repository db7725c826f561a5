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
    assert.deepEqual((await game.call('game_moves')).moves.map(({type}) => type), ['press', 'click']);
  });
}

test('a_full_column_takes_no_disc', async () => {
  const game = await play('4444444');
  assert.deepEqual(game.taken, [true, true, true, true, true, true, false]);
  assert.equal(await game.read('Status', 'Text.value'), 'Red to play');
});

test('a_disc_falls_into_its_hole_and_the_next_move_need_not_wait', async () => {
  const game = await play('4');
  const height = () => game.read('Column 4/Hole 1', 'Sprite.offset.y');
  await game.step(1);
  assert.ok((await height()) < -5);
  assert.equal(await game.read('idle'), true);
  await game.step({seconds: 1});
  assert.equal(await height(), 0);
});

test('play_again_empties_the_board_by_a_click_or_a_key', async () => {
  for (const act of [{type: 'click', entity: 'Again'}, {type: 'press', action: 'Interact'}]) {
    const game = await play('1212121');
    await game.step({acts: [act], seconds: 2});
    assert.deepEqual(await game.read('Board', 'Script.values'), {columns: [[], [], [], [], [], [], []], turn: 'Red'});
  }
});

test('its_rules_take_under_80_lines', async () => {
  await play('1');
  assert.ok(server.readFile('Scripts/ConnectFour.lua').split('\n').length < 80);
});
