// node scripts/readme-picture.js [PROGRAM]: makes docs/games.png again, from screenshots of the templates'
// recorded tests. It needs pngquant.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {PNG} from 'pngjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const program = process.argv[2] ?? path.join(root, 'build/diorama');

/** Each is a test of scenes/Tests, and the frame to show. */
const SHOTS = {
  platformer_both_flags: 150,
  duel_first_four_rounds: 880,
  slingshot_topples_both_towers: 110,
  village_visit_the_baker: 60,
  sokoban_all_five_levels: 900,
  klondike_a_deal_is_won: 400,
  rogue_fight_for_the_key: 60,
  connect_four_red_wins_on_a_diagonal: 300,
};
const [COLUMNS, WIDTH, HEIGHT, GAP] = [4, 352, 198, 4];

const project = fs.mkdtempSync(path.join(os.tmpdir(), 'diorama-picture-'));
const call = (tool, args, ...options) =>
  JSON.parse(execFileSync(program, ['call', tool, JSON.stringify(args), '--project', project, ...options]));

try {
  fs.cpSync(path.join(root, 'scenes'), project, {recursive: true, filter: (file) => path.basename(file) !== '.diorama'});
  const shots = Object.entries(SHOTS);
  const rows = Math.ceil(shots.length / COLUMNS);
  const sheet = new PNG({width: COLUMNS * (WIDTH + GAP) - GAP, height: rows * (HEIGHT + GAP) - GAP});
  for (const [i, [test, toFrame]] of shots.entries()) {
    const file = path.join(project, 'shot.png');
    const {run} = call('game_start', {test, toFrame});
    call('screenshot', {run, width: WIDTH, height: HEIGHT}, '--picture', file);
    const [x, y] = [(i % COLUMNS) * (WIDTH + GAP), Math.floor(i / COLUMNS) * (HEIGHT + GAP)];
    PNG.bitblt(PNG.sync.read(fs.readFileSync(file)), sheet, 0, 0, WIDTH, HEIGHT, x, y);
  }
  const small = execFileSync('pngquant', ['--speed=1', '--nofs', '-'], {input: PNG.sync.write(sheet)});
  fs.writeFileSync(path.join(root, 'docs/games.png'), small);
} finally {
  fs.rmSync(project, {recursive: true});
}
