// A cache, a read or a fast path never changes a game. DIORAMA_SEEDS=FROM-TO tries other games.
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {holdTrial} from './cache_trials.js';
import {copyExamples, isBrief} from '../support/harness.js';
import {randomCrowd} from './random_crowds.js';
import {RandomGame} from './random_games.js';

const [firstSeed, lastSeed = firstSeed] = (process.env.DIORAMA_SEEDS ?? (isBrief ? '1-6' : '1-24')).split('-').map(Number);

for (let seed = firstSeed; seed <= lastSeed; seed++) {
  test(`a random scene plays the same in every way: seed ${seed}`, () => {
    const game = new RandomGame(seed);
    return holdTrial(game.project(), game.moves(20));
  });
  if (seed < firstSeed + (lastSeed - firstSeed) / 4 + 1) test(`a random crowd plays the same in every way: seed ${seed}`, () => holdTrial(...randomCrowd(seed)));
}

const examples = copyExamples();
for (const file of fs.readdirSync(examples).filter((name) => name.endsWith('.scene.json'))) {
  const scene = path.basename(file, '.scene.json');
  test(`a template plays the same in every way: ${scene}, seed ${firstSeed}`, () => {
    const start = {scene, seed: firstSeed, bot: 'random'};
    return holdTrial({base: examples, start}, new RandomGame(firstSeed).moves(isBrief ? 4 : 12, 0.1));
  });
}
