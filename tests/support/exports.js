// Exports, as tests need them.
import fs from 'node:fs';
import path from 'node:path';
import {gunzipSync} from 'node:zlib';
import {makeProject, runProgram} from './harness.js';

const {stdout} = runProgram(['call', 'project_export', '--project', makeProject()]);

/** Test options: a build without the WebAssembly player can't export. */
export const needsPlayer = {skip: /without its WebAssembly player/.test(stdout) && 'this build has no player'};

/** Calls project_export, and adds the file's absolute path to the reply as `file`. */
export async function exportGame(server, args) {
  const reply = await server.call('project_export', args);
  return {...reply, file: path.join(server.folder, reply.path)};
}

/** The description of the game that an exported page holds. */
export function packedGame(file) {
  const [, base64] = /id="game">([^<]*)</.exec(fs.readFileSync(file, 'utf8'));
  const bytes = gunzipSync(Buffer.from(base64, 'base64'));
  return JSON.parse(bytes.subarray(0, bytes.indexOf(0)));
}
