// Reading and writing the project's files. Text goes back in the encoding in which it came.
import {make} from '../../common/dom.js';
import {refusal} from '../session.js';
import {LINE_END} from '../words.js';

/**
 * @typedef {import('../../common/client.js').Client} Client
 * @typedef {{path: string, kind: string, name?: string, size: number, problem?: string}} FileEntry
 * @typedef {{path: string, hash?: string, problem?: string, text: string, encoding: string, mark: string}} TextFile
 */

const MARK = '\uFEFF';

/** @param {number} bytes */
export const printSize = (bytes) =>
  bytes < 1000
    ? `${bytes} B`
    : bytes < 1e6
      ? `${Math.round(bytes / 1000)} kB`
      : `${(bytes / 1e6).toFixed(1)} MB`;

/** Every page of asset_read, all of one version. @param {Client} client @param {Json} args @param {Json} [first] */
async function readPages(client, args, first) {
  const pages = [first ?? (await client.call('asset_read', args))];
  for (let cursor; (cursor = pages[pages.length - 1].nextCursor);)
    pages.push(await client.call('asset_read', {...args, cursor}));
  if (pages.some(({hash}) => hash !== pages[0].hash))
    throw refusal(`${args.path} changed while it was read.`);
  return pages;
}

/** @param {Client} client @param {string} path */
export async function readBlob(client, path) {
  const pages = await readPages(client, {path, base64: true});
  return new Blob(pages.map(({base64}) => Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))));
}

/** @param {Blob} blob @returns {Promise<string>} a data URL, which asset_write takes as `base64` */
export const toBase64 = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(refusal('It can’t be read. If it is a folder, add its files.'));
    reader.readAsDataURL(blob);
  });

/** Has the browser save a file of the project. @param {Client} client @param {string} path */
export async function download(client, path) {
  const href = URL.createObjectURL(await readBlob(client, path));
  make('a', {href, download: path.split('/').at(-1)}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** The server gives UTF-8 as it is, and decodes the rest. @param {Blob} blob @param {string} decoded */
async function findEncoding(blob, decoded) {
  const bytes = await blob.arrayBuffer();
  for (const encoding of ['windows-1252', 'utf-16le', 'utf-16be']) {
    const text = new TextDecoder(encoding, {ignoreBOM: true}).decode(bytes);
    if (text.replace(MARK, '').replace(LINE_END, '\n') === decoded) return {encoding, text};
  }
  return {encoding: 'utf-8', text: MARK + decoded};
}

/** Gives `known` again where the file has not changed. @param {Client} client @param {string} path @param {TextFile} [known] @returns {Promise<TextFile>} */
async function readText(client, path, known) {
  const first = await client.call('asset_read', {path});
  if (known && first.hash === known.hash) return known;
  if (first.text === undefined) throw refusal(`${path} is not text.`);
  const whole = (await readPages(client, {path}, first)).map(({text}) => text).join('');
  const blob = new Blob([whole]);
  // Decoding may happen to keep a file's size, but not where the text is ASCII or still has returns.
  const isPlain = blob.size === first.size && (blob.size === whole.length || whole.includes('\r'));
  const bytes = isPlain ? blob : await readBlob(client, path);
  const isUtf8 =
    new TextDecoder('utf-8', {ignoreBOM: true}).decode(await bytes.arrayBuffer()) === whole;
  const {encoding, text} = isUtf8
    ? {encoding: 'utf-8', text: whole}
    : await findEncoding(bytes, whole);
  const mark = text.startsWith(MARK) ? MARK : '';
  return {
    path,
    hash: first.hash,
    problem: first.problem,
    encoding,
    mark,
    text: text.slice(mark.length),
  };
}

/** What Windows-1252 can't hold becomes UTF-8, with the mark by which a spreadsheet knows it. @param {TextFile} file @param {string} text */
function encode({encoding, mark}, text) {
  const units = (mark + text).split('');
  if (encoding.startsWith('utf-16')) {
    const view = new DataView(new ArrayBuffer(2 * units.length));
    units.forEach((unit, i) => view.setUint16(2 * i, unit.charCodeAt(0), encoding === 'utf-16le'));
    return new Blob([view]);
  }
  const all = new TextDecoder(encoding).decode(Uint8Array.from({length: 256}, (_, i) => i));
  const bytes = units.map((unit) => all.indexOf(unit));
  return new Blob([bytes.includes(-1) ? MARK + text : Uint8Array.from(bytes)]);
}

/**
 * A file as the source of a Draft. `parse` gives its value, and a `print` that makes the file's text
 * for another value.
 * @param {Client} client @param {string} path
 * @param {(file: TextFile) => Parsed | Promise<Parsed>} parse
 * @typedef {{value: any, print: (value: any) => string}} Parsed
 * @returns {import('./draft.js').Source}
 */
export const fileSource = (client, path, parse) => ({
  async read(known) {
    const file = await readText(client, path, known?.file).catch((error) => {
      if (error.code !== 'not_found' || !known?.file) throw error;
    });
    // What was typed into a file that someone deleted can still be saved.
    if (known && (!file || file === known.file)) return Object.assign(known, {isGone: !file});
    try {
      return {file, ...(await parse(/** @type {TextFile} */ (file)))};
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      throw refusal(`${path} can only be edited as text. ${error.message}`);
    }
  },
  async write({file, print, isGone}, value) {
    const contents =
      file.encoding === 'utf-8'
        ? {text: file.mark + print(value)}
        : {base64: await toBase64(encode(file, print(value)))};
    await client.call('asset_write', {path, ...contents, ifHash: isGone ? undefined : file.hash});
  },
});
