// The open file, as what it is: a picture, a sound, a grid, steps or code.
import {coalesced, ignoreRefusal, report} from '../../common/client.js';
import {
  button,
  changeDetector,
  div,
  fill,
  iconButton,
  make,
  notify,
  option,
  span,
} from '../../common/dom.js';
import {addPanel, fold} from '../layout.js';
import {refusal} from '../session.js';
import {CodeEditor, loadCodeMirror} from './code_editor.js';
import {download} from './project_file.js';
import {fileScripts, ScriptEditor} from './script_editor.js';
import {sheetSource, TableGrid, tableSource} from './table_grid.js';

/**
 * @typedef {import('./project_file.js').FileEntry} FileEntry @typedef {import('../session.js').Session} Session
 * @typedef {{element: HTMLElement, draft?: import('./draft.js').Draft, refresh?: () => unknown}} FileForm
 */

const MAX_TEXT = 2 << 20; // bytes

/** @param {string} path */
export const isSound = (path) => /\.(wav|ogg|mp3|flac|sound\.json)$/i.test(path);
/** @param {string} path */
export const isFont = (path) => /\.(ttf|otf)$/i.test(path);
/** @param {string} path */
export const isPicture = (path) => /\.(png|gif|jpe?g|bmp|svg|sprite\.json)$/i.test(path);

/** Shows a Blob in a picture or a player, and frees the one before. @param {{src: string}} element @param {Blob} blob */
export function showBlob(element, blob) {
  URL.revokeObjectURL(element.src);
  element.src = URL.createObjectURL(blob);
}

/** @param {Session} session @param {FileEntry} entry @returns {FileForm} */
function mediaPreview(session, {path, name = ''}) {
  const media = isSound(path)
    ? make('audio', {controls: true, 'aria-label': path})
    : make('img', {alt: path});
  const facts = span('hint');
  media.onload = () => {
    if (!('naturalWidth' in media)) return;
    const {naturalWidth: width, naturalHeight: height} = media;
    fill(facts, `${width} × ${height} pixels`);
    media.style.width = `${width * Math.max(Math.floor(320 / Math.max(width, height)), 1)}px`;
  };
  const changed = changeDetector();
  const refresh = coalesced(async () => {
    const {hash, problem} = await session.client.call('asset_read', {path});
    if (!changed(hash)) return;
    media.hidden = Boolean(problem);
    fill(facts, problem);
    if (!problem) showBlob(media, await session.client.readMedia(name));
  });
  return {element: div('scroll media', media, facts), refresh};
}

/** @param {Session} session @param {FileEntry} entry @returns {FileForm} */
function fontPreview(session, {path, name = ''}) {
  const sample = make('p', {className: 'font-sample'}, 'Pack my box with five dozen jugs 0123456789');
  const facts = span('hint');
  const changed = changeDetector();
  const refresh = coalesced(async () => {
    const {hash, problem} = await session.client.call('asset_read', {path});
    if (!changed(hash)) return;
    sample.hidden = Boolean(problem);
    fill(facts, problem);
    if (problem) return;
    const bytes = await (await session.client.readMedia(name)).arrayBuffer();
    document.fonts.add(new FontFace(`preview-${hash}`, bytes));
    sample.style.fontFamily = `preview-${hash}, sans-serif`;
  });
  return {element: div('scroll media', sample, facts), refresh};
}

/** @param {Session} session @param {FileEntry} entry @returns {FileForm} */
function workbookPreview(session, {path}) {
  const picker = make('select', {'aria-label': 'Sheet'});
  const holder = div('editor');
  const changed = changeDetector();
  const refresh = coalesced(async () => {
    const {hash, name, problem, sheets = [name]} = await session.client.call('asset_read', {path});
    const sheet = sheets.includes(picker.value) ? picker.value : sheets[0];
    if (!changed([hash, sheet])) return;
    fill(picker, ...sheets.map((/** @type {string} */ each) => option(each)));
    picker.value = sheet;
    const grid = new TableGrid(sheetSource(session.client, sheet), true);
    fill(holder, problem && div('empty', problem), grid.element);
    await grid.draft.refresh();
  });
  picker.onchange = refresh;
  const hint = span('hint', 'To change a workbook, save it in a spreadsheet and add it again.');
  return {element: div('editor', div('bar', picker, hint), holder), refresh};
}

/** The ways to show a file, the best first. @param {Session} session @param {FileEntry} entry */
function formsOf(session, entry) {
  const {path, kind, name = '', size} = entry;
  /** @type {Record<string, () => FileForm | Promise<FileForm>>} */
  const forms = {};
  if (kind === 'media')
    forms.Preview = () => (isFont(path) ? fontPreview : mediaPreview)(session, entry);
  if (kind === 'table' && /\.xlsx$/i.test(path))
    return {Sheets: () => workbookPreview(session, entry)};
  if (size > MAX_TEXT) return forms;
  if (kind === 'table') forms.Grid = () => new TableGrid(tableSource(session.client, path, name));
  if (kind === 'scripts')
    forms.Steps = () => new ScriptEditor(session, fileScripts(session, path), false);
  if (kind === 'media' && !/\.(json|svg)$/i.test(path)) return forms;
  forms.Text = async () => {
    const CodeMirror = await loadCodeMirror();
    if (!CodeMirror) throw refusal('The code editor could not be loaded. Is the server running?');
    const editor = new CodeEditor(session, path, CodeMirror);
    return Object.assign(editor, {refresh: editor.check});
  };
  return forms;
}

export class FileView {
  /** @type {FileEntry | undefined} */
  entry;
  /** @type {Map<string, Promise<FileForm>>} every one that was opened, so that what was typed in it stays */
  #opened = new Map();
  /** @type {FileForm | undefined} */
  #form;
  #head = div('bar');
  #holder = div('editor');
  panel = addPanel('file', 'File', 'middle', () => this.refresh());

  /** @param {Session} session @param {() => unknown} onChange hears that a file is opened, deleted or brought back */
  constructor(session, onChange) {
    this.session = session;
    this.onChange = onChange;
    this.panel.offer(false);
    fill(this.panel.element, this.#head, this.#holder);
  }

  refresh() {
    this.#form?.draft?.refresh();
    this.#form?.refresh?.();
  }

  /** @param {FileEntry} entry @param {number} [line] */
  async open(entry, line) {
    const {path, problem} = (this.entry = entry);
    const forms = new Map(Object.entries(formsOf(this.session, entry)));
    const name = (line || problem) && forms.has('Text') ? 'Text' : [...forms.keys()][0];
    const switches = [...forms.keys()].map((each) => button(each, () => show(each)));
    const show = async (/** @type {string} */ chosen) => {
      for (const each of switches) each.ariaPressed = String(each.textContent === chosen);
      const key = `${chosen} ${path}`;
      const makeForm =
        forms.get(chosen) ?? (() => ({element: div('empty', 'It is too large to show here.')}));
      const opening = this.#opened.get(key) ?? Promise.resolve(makeForm());
      this.#opened.set(key, opening);
      const form = await opening.catch((error) => {
        this.#opened.delete(key);
        report(error);
      });
      if (!form || this.entry !== entry) return;
      fill(this.#holder, (this.#form = form).element);
      this.refresh();
    };
    fill(
      this.#head,
      make('h3', {title: path}, path),
      div('spacer'),
      ...(switches.length > 1 ? switches : []),
      iconButton('download', 'Download', () => download(this.session.client, path).catch(report)),
      iconButton('bin', 'Delete file', () => this.#delete(path).catch(report)),
    );
    this.panel.show();
    fold();
    this.onChange();
    await show(name);
    if (line && this.#form instanceof CodeEditor) this.#form.goTo(line);
  }

  /** @param {string} path @param {number} [line] */
  async openPath(path, line) {
    const reply = await this.session.client.call('asset_list', {path}).catch(ignoreRefusal);
    if (reply?.assets[0]) await this.open(reply.assets[0], line);
    else notify(`${path} is gone.`);
  }

  /** @param {string} path */
  async #delete(path) {
    const {version, warnings} = await this.session.client.call('asset_delete', {path});
    this.entry = this.#form = undefined;
    this.panel.offer(false);
    this.announce(`Deleted ${path}.`, {path, version, warnings});
  }

  /** Tells of a change to a file, and offers to bring back what was there. @param {string} message @param {Json} reply */
  announce(message, {path, version, warnings = []}) {
    const changed = () => {
      this.onChange();
      this.session.emit('change');
      this.refresh();
    };
    const restore = () =>
      this.session.client.call('asset_write', {path, restore: true, version}).then(changed, report);
    notify(
      [message, ...warnings].join(' '),
      warnings.length ? 'warning' : 'done',
      version && button('Bring back', restore),
    );
    changed();
  }
}
