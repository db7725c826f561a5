// Plays one game in several ways that must agree, and says where they part.
//
// A trial is a project's `files` or a `base` folder, game_start's arguments as `start`, and moves. A move is
// {tool, args}, which changes the game; {tool, args, isRead}, which must not; or {upset, frame}, which
// takes the game away from the present and back: by a rewind, a detour, a fork or a restart.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {isDeepStrictEqual} from 'node:util';
import {makeProject, program, startServer, uncachedBuild} from '../support/harness.js';

/** The others are compared with the first. */
const ways = [
  {name: 'with reads, rewinds and restarts', program, reads: true, upsets: true},
  {name: 'undisturbed', program},
  ...(uncachedBuild ? [{name: 'without caches, with reads', program: uncachedBuild, reads: true}] : []),
  ...(uncachedBuild ? [{name: 'without caches', program: uncachedBuild}] : []),
];

/** A trial's game, being played in one way. */
class Playing {
  constructor(way, folder) {
    Object.assign(this, {way, folder});
  }

  async serve() {
    // Only a game that is restarted needs a journal.
    this.server = await startServer({folder: this.folder, program: this.way.program, flags: this.way.upsets ? [] : ['--read-only']});
  }

  async start(args) {
    await this.serve();
    this.run = (await this.server.call('game_start', args)).run;
    await this.look();
  }

  async look() {
    [this.frame, this.hash] = (await this.call('game_read', {readings: ['frame', 'hash']})).values;
  }

  call(tool, args) {
    return this.server.call(tool, {run: this.run, ...args});
  }

  /** A reply or an error, without the handle, which a fork changes. */
  async answer(tool, args) {
    if (tool === 'state') return {...(await this.server.resource(`diorama://runs/${this.run}/state`)), run: null, lastFrame: null};
    const {content} = await this.server.result(tool, {run: this.run, ...args});
    return JSON.parse(content.at(-1).text.replaceAll(new RegExp(`\\b${this.run}\\b`, 'g'), 'RUN'));
  }

  async upset({upset, frame}) {
    if (upset === 'restart') {
      await this.server.kill();
      await this.serve();
    } else if (upset === 'fork') {
      this.run = (await this.call('game_rewind', {frame: this.frame, fork: true})).run;
    } else {
      if (upset === 'detour') await this.call('game_step', {frames: 9, acts: [{type: 'press', action: 'Right'}]});
      await this.call('game_rewind', {frame: Math.min(frame, this.frame)});
      await this.call('game_rewind', {frame: this.frame});
    }
  }

  /** Returns {hash, reply}, with no reply where this way leaves the move out. */
  async make(move) {
    if (move.upset ? !this.way.upsets : move.isRead && !this.way.reads) return {hash: this.hash};
    const reply = await (move.upset ? this.upset(move) : this.answer(move.tool, move.args));
    await this.look();
    return {hash: this.hash, reply};
  }
}

/** Lines that tell how two JSON values differ. */
function differences(one, other, where = '') {
  if (isDeepStrictEqual(one, other)) return [];
  if (!one || !other || typeof one !== 'object' || typeof other !== 'object')
    return [`${where}: ${JSON.stringify(one)} against ${JSON.stringify(other)}`];
  const keys = new Set([...Object.keys(one), ...Object.keys(other)]);
  return [...keys].flatMap((key) => differences(one[key], other[key], `${where} ${one[key]?.path ?? one[key]?.type ?? key}`));
}

/** Starts the trial in these ways, each on a server and a project of its own, for as long as `use` takes. */
async function playing(trial, chosen, use) {
  const games = chosen.map((way) => new Playing(way, makeProject(trial.files)));
  if (trial.base) for (const {folder} of games) fs.cpSync(trial.base, folder, {recursive: true});
  try {
    await Promise.all(games.map((game) => game.start(trial.start)));
    return await use(games);
  } finally {
    await Promise.all(games.map((game) => game.server?.stop()));
    for (const {folder} of games) fs.rmSync(folder, {recursive: true});
  }
}

/** Plays two ways again, the last move frame by frame, up to the first frame in which they differ. */
function firstDifference(trial, pair) {
  const last = trial.moves.at(-1);
  const {frames = 1, acts} = last.args ?? {};
  const single = (_, index) => ({tool: 'game_step', args: {frames: 1, acts: index ? undefined : acts}});
  const ending = last.tool === 'game_step' ? Array.from({length: frames}, single) : [last];
  return playing(trial, pair, async (games) => {
    for (const move of [...trial.moves.slice(0, -1), ...ending]) {
      await Promise.all(games.map((game) => game.make(move)));
      if (games[0].hash !== games[1].hash) break;
    }
    const fields = differences(...(await Promise.all(games.map((game) => game.answer('state')))));
    return [`at frame ${games[0].frame}`, ...fields];
  });
}

/**
 * Plays a game in every way, and fails at the first move on which two disagree. `moves` is an iterator,
 * which is handed each move's reply. The moves that were made are left in `trial.moves`.
 */
export function holdTrial(trial, moves) {
  trial.moves = [];
  return playing(trial, ways, async (games) => {
    for (let next = moves.next(); !next.done; ) {
      const move = next.value;
      trial.moves.push(move);
      const outcomes = await Promise.all(games.map((game) => game.make(move)));
      for (const [index, outcome] of outcomes.entries()) {
        const found = differences(outcomes[0], {...outcomes[0], ...outcome});
        if (!found.length) continue;
        const heading = `"${ways[0].name}" and "${ways[index].name}" part on ${JSON.stringify(move)}`;
        const fields = await firstDifference(trial, [ways[0], ways[index]]);
        assert.fail([heading, ...found.slice(0, 6), ...fields.slice(0, 12)].join('\n'));
      }
      next = moves.next(outcomes[0].reply);
    }
  });
}
