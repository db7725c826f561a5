// What pages play, judged by the samples that reach the loudspeaker, and the fonts that they show.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {after, before, test} from 'node:test';
import {exportGame, needsPlayer} from '../support/exports.js';
import {blockFont} from '../support/fonts.js';
import {eventually, isBrief, startServer} from '../support/harness.js';
import {listening} from '../support/network.js';
import {launchBrowser} from './browser.js';
import {GamePage} from './game_page.js';

const inAnyBuild = {skip: isBrief && !process.env.DIORAMA_PAGES && 'the same in every build'};
const exporting = inAnyBuild.skip ? inAnyBuild : needsPlayer;
const tune = (notes) => ({voices: [{wave: 'sine', volume: 0.8, fade: 0, notes}]});
const music = (sound, volume) => ({components: [{type: 'Music', sound, volume, fade: 0.05}]});
const next = (scene) => ({name: 'Next', position: [0, 3], components: [{type: 'Button', byKeys: true, action: 'LoadScene', scene}]});
const files = {
  'Assets/low.sound.json': tune('A4:1/2'),
  'Assets/high.sound.json': tune('A5:1/2'),
  'Assets/long.sound.json': tune('C4 E4 G4 C5 '.repeat(30)),
  'Assets/beep.sound.json': {wave: 'sine', frequency: 1320, seconds: 2, volume: 0.6, fade: 0},
  'Assets/blocks.ttf': blockFont('A'),
  'First.scene.json': {entities: [music('low.sound.json', 0.5), next('Second')]},
  'Second.scene.json': {entities: [music('low.sound.json', 0.25), next('Third')]},
  'Third.scene.json': {entities: [music('high.sound.json', 1), next('Last')]},
  'Last.scene.json': {onLoad: 'beep', scripts: {beep: [{action: 'PLAY_SOUND', sound: 'beep.sound.json'}]}, entities: []},
  'Long.scene.json': {entities: [music('long.sound.json', 1)]},
  'Words.scene.json': {entities: [{components: [{type: 'Camera'}, {type: 'Text', value: 'A', size: 9, color: '#00FF00', font: 'blocks.ttf'}], position: [0, 0]}]},
};

let browser, server;
before(async () => {
  if (!inAnyBuild.skip) [browser, server] = await Promise.all([launchBrowser(), startServer({...listening, files})]);
});
after(() => Promise.all([browser?.close(), server?.stop()]));

/** In the page: puts an analyser before the loudspeaker, and counts the loops that are started. */
function tapSound() {
  const [{connect}, {start}] = [AudioNode.prototype, AudioBufferSourceNode.prototype];
  let analyser;
  window.loops = 0;
  AudioNode.prototype.connect = function (to) {
    if (to instanceof AudioDestinationNode) connect.call(this, (analyser ??= new AnalyserNode(this.context, {fftSize: 4096})));
    return connect.call(this, to);
  };
  AudioBufferSourceNode.prototype.start = function (...when) {
    window.loops += this.loop;
    start.apply(this, when);
  };
  // The pitch to the nearest 20 Hz, and the peak.
  window.hear = () => {
    const samples = new Float32Array(4096);
    analyser?.getFloatTimeDomainData(samples);
    const rises = [...samples.keys()].filter((at) => samples[at] >= 0 && samples[at - 1] < 0);
    const pitch = rises.length > 1 ? ((rises.length - 1) * analyser.context.sampleRate) / (rises.at(-1) - rises[0]) : 0;
    return `${20 * Math.round(pitch / 20)} Hz at ${Math.max(...samples).toFixed(2)}`;
  };
}

const SILENCE = '0 Hz at 0.00';

async function hears(page, wanted) {
  let heard;
  await eventually(async () => (heard = await page.evaluate(() => window.hear())) === wanted).catch(() => assert.equal(heard, wanted));
}

test('an_exported_page_plays_music_across_scenes_and_an_effect', exporting, async (context) => {
  const game = await GamePage.open(browser, context);
  const {page} = game;
  await page.addInitScript(tapSound);
  await game.load((await exportGame(server, {scene: 'First'})).file);
  await page.keyboard.press('Shift');
  await hears(page, '440 Hz at 0.40');
  await page.keyboard.press('Enter');
  await hears(page, '440 Hz at 0.20');
  assert.equal(await page.evaluate(() => window.loops), 1);
  for (const [off, on] of [['Mute', 'Mute'], ['Pause', 'Play']]) {
    await game.button(off).click();
    await hears(page, SILENCE);
    await game.button(on).click();
    await hears(page, '440 Hz at 0.20');
  }
  await game.call('step', 60);
  await game.call('step', 60, [{type: 'press', action: 'Interact'}]);
  await hears(page, '880 Hz at 0.80');
  await game.call('step', 60, [{type: 'press', action: 'Interact'}]);
  await hears(page, '1320 Hz at 0.60');
});

test('the_inspector_plays_music_only_while_the_game_plays', inAnyBuild, async (context) => {
  const game = await server.play('First');
  const page = await browser.newPage();
  context.after(() => page.close());
  await page.addInitScript(tapSound);
  await game.call('game_play', {playing: true});
  await page.goto((await server.call('project_info')).inspector);
  await page.getByLabel('Scene or run').selectOption(JSON.stringify({run: game.run}));
  await page.keyboard.press('Shift');
  await hears(page, '440 Hz at 0.40');
  await game.call('game_play', {playing: false});
  await hears(page, SILENCE);
});

test('a_minute_of_made_music_adds_under_a_kilobyte_to_an_export', exporting, async () => {
  const sizeOf = async (scene) => fs.statSync((await exportGame(server, {scene})).file).size;
  assert.ok((await sizeOf('Long')) - (await sizeOf('Words')) < 1000);
});

test('an_exported_page_has_its_fonts', exporting, async (context) => {
  const game = await GamePage.open(browser, context, (await exportGame(server, {scene: 'Words'})).file);
  await eventually(async () => (await game.middleColor()) === '0,255,0');
});
