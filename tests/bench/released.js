// The released program, for rows that measure against it.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

import {program, root} from '../support/harness.js';

const COMMIT = 'fbe1aff';

/** The path in DIORAMA_RELEASED, or else of a build that it makes once, beside the current one. */
export function releasedProgram() {
  if (process.env.DIORAMA_RELEASED) return path.resolve(process.env.DIORAMA_RELEASED);
  const folder = path.join(path.dirname(program), COMMIT);
  const built = path.join(folder, 'build/diorama');
  if (fs.existsSync(built)) return built;
  const run = (command, ...words) => execFileSync(command, words, {cwd: folder, stdio: ['ignore', 'ignore', 'inherit']});
  fs.mkdirSync(folder, {recursive: true});
  run('git', '-C', root, 'archive', '--output', path.join(folder, 'source.tar'), COMMIT);
  run('tar', '-xf', 'source.tar');
  if (!fs.existsSync(path.join(folder, 'build/build.ninja'))) run('meson', 'setup', 'build');
  run('ninja', '-C', 'build', 'diorama');
  return built;
}
