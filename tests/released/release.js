// The folder that holds what one release stored and answered:
//
//   project/        a project's files, with its .diorama as private/ and the journal compressed
//   media.json      the names of its pictures and sounds. They don't bear on play, so blanks stand in
//   NAME.jsonl      a transcript: a step and its reply on each line
//   games.jsonl.br  a game on each line
import fs from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import zlib from 'node:zlib';
import {makeProject} from '../support/harness.js';

const here = fileURLToPath(new URL('.', import.meta.url));

/** One white pixel, and one sample of silence. */
export const blanks = {
  '.png': Buffer.from('iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAAC0lEQVR4AWP4DwQACfsD/c8LaHIAAAAASUVORK5CYII=', 'base64'),
  '.wav': Buffer.from('UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAIA+AAACABAAZGF0YQIAAAAAAA==', 'base64'),
};

/** The files under a folder as {path: bytes}, in order. */
export function readFiles(folder, prefix = '') {
  const read = (name) => {
    const file = path.join(folder, name);
    return fs.statSync(file).isDirectory() ? readFiles(file, `${prefix}${name}/`) : {[prefix + name]: fs.readFileSync(file)};
  };
  return Object.assign({}, ...fs.readdirSync(folder).sort().map(read));
}

export class Release {
  static all() {
    const names = fs.readdirSync(here).filter((name) => fs.existsSync(path.join(here, name, 'project')));
    return names.map((name) => new Release(name));
  }

  constructor(name) {
    this.name = name;
    this.folder = path.join(here, name);
  }

  #read(name) {
    const bytes = fs.readFileSync(path.join(this.folder, name));
    return name.endsWith('.br') ? zlib.brotliDecompressSync(bytes) : bytes;
  }

  #write(name, contents) {
    const file = path.join(this.folder, name);
    fs.mkdirSync(path.dirname(file), {recursive: true});
    fs.writeFileSync(file, name.endsWith('.br') ? zlib.brotliCompressSync(contents) : contents);
  }

  readLines(name) {
    return this.#read(name).toString().trimEnd().split('\n').map((line) => JSON.parse(line));
  }

  writeLines(name, items) {
    this.#write(name, items.map((item) => `${JSON.stringify(item)}\n`).join(''));
  }

  transcripts() {
    return fs.readdirSync(this.folder).filter((name) => name.endsWith('.jsonl')).map((name) => path.parse(name).name);
  }

  /** Replaces all that was stored with this project. */
  storeProject(folder) {
    fs.rmSync(this.folder, {recursive: true, force: true});
    const media = [];
    for (const [name, bytes] of Object.entries(readFiles(folder))) {
      const stored = name.replace(/^\.diorama/, 'private').replace(/\.db(-wal)?$/, '$&.br');
      if (blanks[path.extname(name)]?.equals(bytes)) media.push(name);
      else if (path.basename(name) !== '.gitignore') this.#write(`project/${stored}`, bytes);
    }
    this.#write('media.json', `${JSON.stringify(media, null, 2)}\n`);
  }

  /** The project as {path: bytes}. */
  projectFiles() {
    const files = {};
    for (const name of JSON.parse(this.#read('media.json'))) files[name] = blanks[path.extname(name)];
    for (const name of Object.keys(readFiles(path.join(this.folder, 'project'))))
      files[name.replace(/^private/, '.diorama').replace(/\.br$/, '')] = this.#read(`project/${name}`);
    return files;
  }

  /** A temporary copy of the project. Its files are new, so their times are never those of the recording. */
  copyProject() {
    return makeProject(this.projectFiles());
  }
}
