// A run frees the texts that nothing holds any more, and keeps all that something does.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {Game, isBrief, shareServer} from '../support/harness.js';

// Each frame makes 2 KB of text that the next one drops, so a sweep comes about every 1,000 frames.
const server = shareServer({
  files: {
    'Scripts/Ticker.lua': `return {update = function(self)
      local frame = Game.Frame()
      self.entity.Text.value = ("Ab"):rep(500) .. frame
      if frame % 500 == 0 then
        Game.Send("Bell" .. frame, "note " .. frame)
        Game.SetVariable("Kept" .. frame, "value " .. frame)
        self.entity.name = "Sign" .. frame
      end
    end}`,
  },
});
const sign = {id: 1, name: 'Sign', components: [{type: 'Script', file: 'Ticker'}, {type: 'Text'}]};
const FRAMES = isBrief ? 3000 : 6000;
const textAt = (frame) => 'Ab'.repeat(500) + frame;

test('what_the_state_the_keyframes_and_the_events_hold_outlives_a_sweep', async () => {
  const game = await server.play([sign]);
  await game.step(700);
  const hash = await game.read('hash');
  await game.step(FRAMES - 700);
  assert.deepEqual([await game.read('variables.kept500'), await game.read('#1', 'name')], ['value 500', `Sign${FRAMES}`]);
  const bells = await game.events({type: 'message', to: 1000});
  assert.deepEqual(bells.map(({name, data}) => [name, data]), [['Bell500', 'note 500'], ['Bell1000', 'note 1000']]);

  const fork = new Game(server, await game.call('game_rewind', {frame: 1234, fork: true}));
  assert.equal(await fork.read('#1', 'Text.value'), textAt(1234));
  await game.call('game_rewind', {frame: 700});
  assert.deepEqual([await game.read('hash'), await game.read('#1', 'Text.value')], [hash, textAt(700)]);
});

test('what_a_step_holds_outlives_a_sweep_in_the_middle_of_it', async () => {
  const game = await server.play([sign]);
  const reply = await game.step({
    frames: FRAMES + 100,
    acts: [{type: 'click', position: [90, 90]}],
    until: [{entity: '#1', field: 'Text.value', value: textAt(FRAMES)}],
    watch: [{field: 'variables.Kept1000'}],
  });
  assert.deepEqual([reply.frame, reply.stopped, reply.values], [FRAMES, 'until', ['value 1000']]);
  assert.deepEqual(reply.acts, [{taken: false, reason: 'There is nothing to click there.'}]);
});
