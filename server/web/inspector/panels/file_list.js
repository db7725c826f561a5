// The project's files. Pictures, sounds, tables and scripts can be dropped anywhere on the page.
import {coalesced, ignoreRefusal, report, ToolError} from '../../common/client.js';
import {button, div, fill, icon, keptList, make, notify, span} from '../../common/dom.js';
import {addPanel} from '../layout.js';
import {refusal} from '../session.js';
import {parseLoosely} from './conditions.js';
import {FileView, isFont, isPicture, isSound, showBlob} from './file_view.js';
import {printSize, toBase64} from './project_file.js';

/** @typedef {import('./project_file.js').FileEntry} FileEntry */

const MAX_DROPPED = 23 << 20; // as base64, what fits in a message
const MAX_SHOWN = 300;
const MAX_THUMBNAIL = 1 << 20; // bytes

/** Where a dropped file belongs. @param {File} file */
async function folderFor(file) {
  const {name} = file;
  if (isPicture(name) || isSound(name) || isFont(name)) return 'Assets';
  if (/\.(csv|tsv|xlsx)$/i.test(name)) return 'Tables';
  if (/\.prefab\.json$/i.test(name)) return 'Prefabs';
  if (/\.lua$/i.test(name)) return 'Scripts';
  const json = /\.json$/i.test(name) && parseLoosely(await file.slice(0, MAX_DROPPED).text());
  if (json?.meta?.image) return 'Assets'; // an Aseprite sheet
  if (Array.isArray(json)) return 'Tables';
  throw refusal(
    'It is no picture (PNG, GIF, JPEG, BMP, SVG, Aseprite’s JSON), sound (WAV, Ogg, MP3, FLAC), font (TTF, OTF), table (CSV, TSV, XLSX, JSON), prefab or Lua script.',
  );
}

export class FileList {
  /** @type {FileEntry[]} */
  #entries = [];
  #filter = make('input', {type: 'search', placeholder: 'Find', 'aria-label': 'Find files'});
  #list = make('div', {className: 'files', onkeydown: moveAmongFiles});
  #more = div('empty');
  panel = addPanel('files', 'Files', 'left', () => this.read());
  /** @type {WeakMap<Element, () => unknown>} */
  #onSeen = new WeakMap();
  #watcher = new IntersectionObserver((seen) => {
    for (const {target, isIntersecting} of seen) {
      if (!isIntersecting) continue;
      this.#watcher.unobserve(target);
      this.#onSeen.get(target)?.();
    }
  });

  /** @param {import('../session.js').Session} session */
  constructor(session) {
    this.session = session;
    this.view = new FileView(session, () => this.read());
    const picker = make('input', {type: 'file', multiple: true, hidden: true});
    picker.onchange = () => this.#add([...(picker.files ?? [])]).then(() => (picker.value = ''));
    this.#filter.oninput = () => this.#show();
    const name = make('input', {
      placeholder: 'New: A.lua, A.csv',
      'aria-label': 'New file',
    });
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.#create(name.value.trim()).then(() => (name.value = ''), report);
    };
    const add = button('Add…', () => picker.click(), {
      title: 'Or drop files on the page',
      'aria-label': 'Add files',
    });
    fill(
      this.panel.element,
      div('panel-head', this.#filter, add, picker),
      div('scroll', this.#list, this.#more),
      make('form', {className: 'panel-head', onsubmit}, name),
    );
    this.#watchDrops();
  }

  read = coalesced(async () => {
    if (!this.panel.isShown) return;
    const {items} = await this.session.client.list('asset_list', {limit: 1000}, 'assets', 50);
    this.#entries = items.filter(({kind}) => kind !== 'scene');
    this.#show();
  });

  #showRows = keptList(
    this.#list,
    (/** @type {FileEntry | string} */ item) => (typeof item === 'string' ? [item] : item.path),
    (item) => (typeof item === 'string' ? {element: make('h4', {}, item)} : this.#makeRow(item)),
  );

  #show() {
    const wanted = this.#filter.value.toLowerCase();
    const found = this.#entries.filter(({path}) => path.toLowerCase().includes(wanted));
    /** @type {Map<string, FileEntry[]>} */
    const folders = new Map();
    for (const entry of found.slice(0, MAX_SHOWN)) {
      const folder = entry.path.split('/').slice(0, -1).join('/') || 'Project';
      folders.set(folder, [...(folders.get(folder) ?? []), entry]);
    }
    this.#showRows([...folders].flat(2));
    const stops = [...this.#list.querySelectorAll('button')];
    const stop =
      stops.find((row) => row === document.activeElement) ??
      stops.find((row) => row.ariaCurrent) ??
      stops[0];
    for (const row of stops) row.tabIndex = row === stop ? 0 : -1;
    const left = found.length - MAX_SHOWN;
    fill(
      this.#more,
      left > 0 ? `${left} more. Type a name to find them.` : 'Drop a picture, sound or table here.',
    );
  }

  /** @param {FileEntry} entry */
  #makeRow(entry) {
    const {path, kind} = entry;
    const picture = kind === 'media' && !isSound(path) && !isFont(path) && make('img', {alt: ''});
    const badge = span(
      'thumbnail',
      picture || (isSound(path) ? icon('sound') : path.split('.').at(-1)?.slice(0, 4)),
    );
    const size = span('hint');
    const element = button('', () => void this.view.open(entry), {
      className: 'row',
      'aria-label': path,
    });
    fill(element, badge, span('name', path.split('/').at(-1)), size);
    this.#onSeen.set(badge, async () => {
      const blob = await this.session.client.readMedia(entry.name ?? '').catch(ignoreRefusal);
      if (picture && blob instanceof Blob) showBlob(picture, blob);
    });
    let shownSize = -1;
    const show = (/** @type {FileEntry | string} */ latest) => {
      entry = /** @type {FileEntry} */ (latest);
      fill(size, entry.problem ? 'broken' : printSize(entry.size));
      element.title = entry.problem ?? path;
      element.classList.toggle('broken', Boolean(entry.problem));
      element.ariaCurrent = this.view.entry?.path === path ? 'true' : null;
      if (picture && entry.size <= MAX_THUMBNAIL && shownSize !== entry.size)
        this.#watcher.observe(badge);
      shownSize = entry.size;
    };
    return {element, show};
  }

  #watchDrops() {
    const hasFiles = (/** @type {DragEvent} */ event) =>
      event.dataTransfer?.types.includes('Files');
    /** @param {DragEvent} event */
    const follow = (event) => {
      if (!hasFiles(event)) return;
      // Else the browser, or the code editor, would open the file in place of what is there.
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle('dropping', event.type === 'dragover');
      if (event.type === 'drop') this.#add([...(event.dataTransfer?.files ?? [])]);
    };
    for (const type of /** @type {const} */ (['dragover', 'dragleave', 'drop']))
      addEventListener(type, follow, {capture: true});
  }

  /** @param {File[]} files */
  async #add(files) {
    // A sheet's JSON needs its picture.
    files.sort((a, b) => Number(/\.json$/i.test(a.name)) - Number(/\.json$/i.test(b.name)));
    for (const file of files) {
      try {
        const path = `${await folderFor(file)}/${file.name}`;
        if (file.size > MAX_DROPPED)
          throw refusal(
            `It is over ${printSize(MAX_DROPPED)}. Copy it to ${path} in the project’s folder.`,
          );
        const reply = await this.session.client.call('asset_write', {
          path,
          base64: await toBase64(file),
        });
        this.view.announce(`${reply.version ? 'Replaced' : 'Added'} ${path}.`, reply);
        this.panel.show();
        // Its thumbnail is read again even where its size is the same.
        const badge = this.#list.querySelector(`[aria-label="${CSS.escape(path)}"] .thumbnail`);
        if (badge && isPicture(path)) this.#watcher.observe(badge);
        if (file === files.at(-1)) await this.view.open(reply);
      } catch (error) {
        if (!(error instanceof ToolError)) throw error;
        notify(`${file.name} was not added. ${error.message}`);
      }
    }
  }

  /** Opens it, if it is there already. @param {string} name */
  async #create(name) {
    const [, ending = ''] = /.\.(lua|csv|json)$/.exec(name) ?? [];
    const [folder, text] =
      {
        lua: [
          'Scripts',
          'local Script = {}\n\nfunction Script.update(self, dt)\nend\n\nreturn Script\n',
        ],
        csv: ['Tables', 'Name,Count\n'],
        json: ['Scripts', '{\n  "format": 1,\n  "scripts": {}\n}\n'],
      }[ending] ?? [];
    if (!folder)
      throw refusal('End its name with .lua for Lua, .csv for a table, or .json for step scripts.');
    const path = name.startsWith(`${folder}/`) ? name : `${folder}/${name}`;
    await this.session.client.call('asset_read', {path}).catch((error) => {
      if (error.code !== 'not_found') throw error;
      return this.session.client.call('asset_write', {path, text});
    });
    await this.view.openPath(path);
  }
}

/** @param {KeyboardEvent} event */
function moveAmongFiles(event) {
  const rows = [.../** @type {Element} */ (event.currentTarget).querySelectorAll('button')];
  const at = rows.findIndex((row) => row === event.target);
  const next =
    rows[{ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: rows.length - 1}[event.key] ?? -1];
  if (!next) return;
  event.preventDefault();
  next.focus();
}
