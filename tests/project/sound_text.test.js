// Sounds that are written as JSON, judged by their samples.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {shareServer} from '../support/harness.js';

const RATE = 44100;
const server = shareServer();
const upload = (sound) => ({path: 'Assets/a.sound.json', text: JSON.stringify(sound)});

async function samplesOf(sound) {
  assert.deepEqual((await server.call('asset_write', upload(sound))).warnings, []);
  const wav = await server.resource('diorama://media/a.sound.json');
  assert.deepEqual([wav.toString('latin1', 8, 16), wav.readUInt32LE(24), wav.readUInt32LE(40)], ['WAVEfmt ', RATE, wav.length - 44]);
  return new Int16Array(Uint8Array.from(wav.subarray(44)).buffer);
}

const stretch = (samples, from, to) => samples.subarray(Math.round(from * RATE), Math.round(to * RATE));
const peak = (samples) => samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);

/** In Hz, by the rising crossings of zero. */
function pitch(samples) {
  const crossings = [];
  samples.forEach((sample, at) => sample >= 0 && samples[at - 1] < 0 && crossings.push(at));
  return Math.round(((crossings.length - 1) * RATE) / (crossings.at(-1) - crossings[0]));
}

test('a_tune_has_its_pitches_rests_and_length_in_every_wave', async () => {
  for (const wave of ['square', 'pulse', 'triangle', 'saw', 'sine']) {
    const samples = await samplesOf({tempo: 120, voices: [{wave, notes: ['C4 F#4 | Bb4:2', '-:1/2 A5:1.5']}]});
    assert.equal(samples.length, 3 * RATE);
    const pitches = [[0, 0.5], [0.5, 1], [1, 2], [2.25, 3]].map(([from, to]) => pitch(stretch(samples, from + 0.02, to - 0.02)));
    assert.deepEqual([pitches, peak(stretch(samples, 2, 2.25))], [[262, 370, 466, 880], 0], wave);
  }
});

test('many_loud_voices_do_not_clip', async () => {
  const samples = await samplesOf({voices: Array(8).fill({notes: 'C4+E4+G4', volume: 1})});
  assert.equal(peak(samples), Math.round(0.9 * 32767));
});

test('each_preset_is_its_own_short_sound_that_a_seed_varies', async () => {
  const heard = new Set();
  for (const preset of ['coin', 'jump', 'hit', 'explosion', 'shoot', 'powerup', 'click']) {
    for (const seed of [0, 3, 3]) {
      const samples = await samplesOf({preset, seed});
      assert.ok(samples.length < RATE && peak(samples) > 5000 && peak(samples) < 32767, preset);
      assert.ok(Math.abs(samples[0]) + Math.abs(samples.at(-1)) < 200, `${preset} clicks`);
      heard.add(samples.join());
    }
  }
  assert.equal(heard.size, 14);
});

test('the_values_of_an_effect_replace_those_of_its_preset', async () => {
  const coin = await samplesOf({preset: 'coin', seed: 9, frequency: 'A4', seconds: 2, step: 12, fade: 0, wave: 'sine', volume: 0.5});
  assert.deepEqual([coin.length, pitch(stretch(coin, 0.1, 0.4)), pitch(stretch(coin, 0.6, 1.9))], [2 * RATE, 440, 880]);
  assert.equal(Math.round(peak(coin) / 327.67), 50);
  const rising = await samplesOf({wave: 'sine', frequency: 200, slide: 24, seconds: 2, attack: 1, volume: 0.8});
  assert.deepEqual([pitch(stretch(rising, 0.97, 1.03)), Math.round(peak(stretch(rising, 0, 0.5)) / 3276.7)], [400, 4]);
  const wavering = await samplesOf({wave: 'sine', frequency: 4000, vibrato: 12, seconds: 1});
  assert.equal(Math.round(pitch(stretch(wavering, 1 / 28 - 0.002, 1 / 28 + 0.002)) / 1000), 8);
});

test('a_mistake_is_refused_with_its_place', async () => {
  for (const [sound, message] of [
    [{preset: 'coyn'}, /no preset "coyn".*coin/],
    [{preset: 'hit', volum: 1}, /volum.*volume/],
    [{preset: 'hit', seconds: 1e9}, /"seconds" is a number from 0.01 to 120/],
    [{}, /an effect.*or a tune/],
    [{voices: [{notes: 'C4'}, {notes: 'C4 E4 H4'}]}, /a.sound.json: voice 2: note 3 is "H4"/],
    [{voices: [{notes: 'C4:0'}]}, /note 1 is "C4:0"/],
    [{voices: [{notes: 'C4+'}]}, /note 1 is "C4\+"/],
    [{voices: [{wave: 'sqare', notes: 'C4'}]}, /voice 1: There is no wave "sqare"/],
    [{voices: [{notes: '- -'}]}, /at least one note/],
    [{voices: [{notes: 'C4:1e6'}]}, /may last 120 seconds/],
  ])
    assert.match((await server.fails('asset_write', upload(sound))).message, message);
});

test('a_game_plays_one_and_the_check_finds_a_broken_one', async () => {
  server.writeFiles({'Assets/ouch.sound.json': {preset: 'hit'}, 'Assets/bad.sound.json': {voices: [{notes: 'X'}]}});
  const game = await server.play([{name: 'Hero', components: [{type: 'Health', hurtSound: 'ouch.sound.json'}]}]);
  const {events} = await game.act({type: 'do', entity: 'Hero', action: 'Damage'});
  assert.deepEqual(events.filter(({type}) => type !== 'action').map(({type, name}) => [type, name]), [['sound', 'ouch.sound.json']]);
  const scene = server.makeScene([{name: 'Hero', components: [{type: 'Health', hurtSound: 'bad.sound.json'}]}]);
  assert.match((await server.call('scene_check', {scene})).problems[0].message, /voice 1: note 1 is "X"/);
});
