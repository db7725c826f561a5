// The row Exported game: each template in Chromium against the server, and the size of its page.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {pathToFileURL} from 'node:url';
import {gzipSync} from 'node:zlib';

import {exportGame} from '../support/exports.js';
import {copyExamples, startServer} from '../support/harness.js';
import {launchBrowser} from '../web/browser.js';
import {cost, interleave, rate, timed} from './measure.js';

const SECONDS_A_ROUND = 0.25; // on the server

/** The random bot plays a minute of each seed, so that few frames are those of a game that is over. */
const FRAMES = 3600;

async function onServer(server, scene, games) {
  let [seconds, hash] = [0];
  for (let seed = 1; seed <= games; seed++) {
    const game = await server.play(scene, {seed, bot: 'random'});
    seconds += await timed(() => game.step(FRAMES));
    hash = await game.read('hash');
    await game.stop();
  }
  return {seconds, hash};
}

function inPage([games, frames]) {
  const {diorama, performance} = globalThis;
  let seconds = 0;
  for (let seed = 1; seed <= games; seed++) {
    diorama.start({seed, bot: 'random'});
    const began = performance.now();
    diorama.step(frames);
    seconds += (performance.now() - began) / 1000;
  }
  return {seconds, hash: diorama.read([{field: 'hash'}])[0]};
}

export async function* exported() {
  const [server, browser] = await Promise.all([startServer({folder: copyExamples()}), launchBrowser()]);
  const page = await browser.newPage({viewport: {width: 160, height: 120}});
  for (const scene of (await server.call('project_info')).templates) {
    const {file} = await exportGame(server, {scene});
    await page.goto(pathToFileURL(file).href);
    await page.evaluate(() => globalThis.diorama.ready);
    const games = Math.min(Math.ceil(SECONDS_A_ROUND / (await onServer(server, scene, 1)).seconds), 30);
    const {hash} = await onServer(server, scene, games);
    await page.evaluate(inPage, [games, FRAMES]); // for the browser to compile what is hot
    const framesASecond = (play) => async () => {
      const result = await play();
      assert.equal(result.hash, hash, scene);
      return (games * FRAMES) / result.seconds;
    };
    const [ours, other] = await interleave([framesASecond(() => page.evaluate(inPage, [games, FRAMES])), framesASecond(() => onServer(server, scene, games))]);
    yield rate(`Exported game: ${scene}`, ours, other, 'frames/s', 0.5);
    if (scene === 'Duel') yield cost('Exported game: Duel, gzipped', gzipSync(fs.readFileSync(file)).length / 1000, 1000, 'KB', 1);
  }
  await Promise.all([browser.close(), server.stop()]);
}
