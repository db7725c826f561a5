import assert from 'node:assert/strict';
import {test} from 'node:test';

import {shareServer} from '../../support/harness.js';
import {on, playOne} from '../core/fixtures.js';

const tune = (notes) => ({voices: [{notes}]});
const server = shareServer({files: {'Assets/a.sound.json': tune('C4'), 'Assets/b.sound.json': tune('D4')}});
const heard = async (game) => (await server.resource(`diorama://draw/run/${game.run}`)).music;

test('the_view_says_what_should_be_playing', async () => {
  const game = await playOne(server, {type: 'Music', sound: 'a.sound.json', volume: 0.25, fade: 2});
  const {hash, ...music} = await heard(game);
  assert.deepEqual(music, {sound: 'a.sound.json', volume: 0.25, fade: 2});
  await game.act(on('Stop'));
  assert.deepEqual([await game.read('It', 'playing'), await heard(game)], [false, undefined]);
  await game.act(on('Play'));
  assert.equal((await heard(game)).hash, hash);
});

test('the_last_music_that_shows_is_heard', async () => {
  const music = (sound) => ({type: 'Music', sound});
  const game = await server.play([{components: [music('a.sound.json')]}, {name: 'It', components: [{type: 'Panel'}, music('b.sound.json')]}, {visible: false, components: [music('')]}]);
  assert.equal((await heard(game)).sound, 'a.sound.json');
  await game.act(on('Open'));
  assert.equal((await heard(game)).sound, 'b.sound.json');
});

test('missing_music_is_a_warning', async () => {
  const game = await playOne(server, {type: 'Music', sound: 'c.sound.json'});
  assert.deepEqual((await game.events({type: 'warning'})).map(({name}) => name), ['asset_not_found']);
});
