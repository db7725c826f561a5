// The exported page: unpacks the engine and the game that it holds, and plays them.
import {button, byId, div, iconButton, icon, fill, make} from '../common/dom.js';
import {loadEngine} from './engine.js';
import {LocalGame} from './local_game.js';
import {Page} from './page.js';

/** The bytes that an element holds, gzipped and in base64. @param {string} id */
async function unpack(id) {
  const text = atob(byId(id).textContent ?? '');
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @param {string} name @param {string} text */
function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], {type: 'application/json'}));
  make('a', {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

class ExportedGame {
  /** @type {'loading' | 'playing' | 'paused' | 'driven'} the last, by `window.diorama` */
  #state = 'loading';
  #pause = iconButton('pause', 'Pause', () =>
    this.#setState(this.#state === 'playing' ? 'paused' : 'playing'),
  );
  #undo = iconButton('undo', 'Undo', () => this.game.undo());
  #nextChores = 0;
  /** Of all the steps that a script takes between two pictures of the display, only the last shows. */
  #isDrawDue = false;

  /** @param {(call: string, request?: Json) => any} engine @param {Uint8Array<ArrayBuffer>} bytes */
  constructor(engine, bytes) {
    const end = bytes.indexOf(0);
    /** @type {PackedGame} */
    const packed = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
    engine('load', {content: packed.content});
    /** @param {string} name */
    async function readMedia(name) {
      const {type, offset, length} = packed.media[engine('findMedia', {name}).name];
      const file = new Blob([bytes.subarray(end + 1 + offset).subarray(0, length)], {type});
      if (type !== 'application/x-sound+json') return file;
      return new Blob([engine('makeSound', {text: await file.text()}).bytes], {type: 'audio/wav'});
    }
    this.page = new Page(this, readMedia, () => this.#state !== 'loading' && this.game.draw());
    this.page.controls.input.bind(packed.keys);
    this.game = new LocalGame(engine, packed, this.page);
    this.#addTools(packed);
  }

  get takesInput() {
    return this.#state === 'playing' || this.#state === 'driven';
  }

  get isPlaying() {
    return this.#state === 'playing';
  }

  /** The next frame takes them. */
  onQueued() {}

  /** @param {PackedGame} packed */
  #addTools({hasUndo, licences, start}) {
    const menu = make('dialog', {
      onkeydown: (/** @type {Event} */ event) => event.stopPropagation(),
    });
    const saveReplay = () =>
      download(`${start.scene.split('/').pop()}_replay.test.json`, this.game.recordTest());
    const eraseSave = () => {
      this.game.storage.writeSlot(undefined);
      this.#restart();
      menu.close();
    };
    fill(
      menu,
      make('h1', {}, document.title),
      div(
        'choices',
        button('Erase save and start over', eraseSave),
        button('Close', () => menu.close(), {autofocus: true}),
      ),
      make(
        'p',
        {},
        'Made with Diorama, which uses Lua, Chipmunk2D, Jansson, utf8proc, xxHash and wasi-libc.',
      ),
      make('details', {}, make('summary', {}, 'Licences'), make('pre', {}, licences)),
    );
    document.body.append(menu);
    this.page.addTools(
      ...(hasUndo ? [this.#undo] : []),
      this.#pause,
      iconButton('restart', 'Restart', () => this.#restart()),
      iconButton('download', 'Save replay', saveReplay),
      iconButton('menu', 'Menu', () => {
        if (this.#state === 'playing') this.#setState('paused');
        menu.showModal();
      }),
    );
  }

  #restart() {
    this.game.startAfresh();
    this.#setState('playing');
  }

  /** @param {'playing' | 'paused' | 'driven'} state */
  #setState(state) {
    this.#state = state;
    const label = state === 'playing' ? 'Pause' : 'Play';
    fill(this.#pause, icon(state === 'playing' ? 'pause' : 'play'));
    Object.assign(this.#pause, {title: label, ariaLabel: label});
    if (state === 'paused')
      this.page.cover(
        'Paused',
        button('Resume', () => this.#setState('playing')),
      );
    else this.page.cover();
  }

  async begin() {
    const restart = button('Start again instead', () => this.#restart());
    const bar = make('progress');
    this.page.cover('Going back to where you were', bar, restart);
    await this.game.resume((share) => (bar.value = share));
    this.#setState('playing');
    this.page.surface.canvas.focus({preventScroll: true});
    addEventListener('pagehide', () => this.game.keep());
    addEventListener('visibilitychange', () => this.game.keep());
    requestAnimationFrame((now) => this.#tick(now, now));
  }

  /** @param {number} before @param {number} now in milliseconds */
  #tick(before, now) {
    try {
      if (this.#state === 'playing') this.game.advance((now - before) / 1000);
      else if (this.#isDrawDue) this.game.draw();
      this.#isDrawDue = false;
      this.#undo.disabled = !this.game.canUndo;
      if (now >= this.#nextChores) this.#doChores();
    } catch (error) {
      this.page.cover(
        `${error}`,
        button('Reload', () => location.reload()),
      );
      throw error;
    }
    requestAnimationFrame((next) => this.#tick(now, next));
  }

  /** Twice a second, or less often where a long log makes that slow. */
  #doChores() {
    const began = performance.now();
    this.game.showControls();
    this.game.keep();
    const now = performance.now();
    this.#nextChores = now + Math.max(500, 100 * (now - began));
  }

  /** @param {Json} [options] */
  start(options) {
    this.game.start({seed: 1, ...options});
    this.#setState('driven');
  }

  /** What a person has pressed meanwhile comes first. @param {number} [frames] @param {Json[]} [acts] */
  step(frames, acts = []) {
    if (frames !== undefined && !(Number.isInteger(frames) && frames >= 0))
      throw new RangeError('`frames` is a whole number, 0 or more.');
    if (!Array.isArray(acts)) throw new TypeError('`acts` is an array, as for game_step.');
    for (; frames && !acts.length && this.page.controls.hasActs; frames--) this.game.playFrame();
    const reply = this.game.step(frames, acts);
    this.#isDrawDue = true;
    return {frame: reply.frame, acts: reply.acts};
  }

  /** @param {Json[]} readings @returns {unknown[]} */
  read(readings) {
    if (!Array.isArray(readings)) throw new TypeError('`readings` is an array, as for game_read.');
    return this.game.engine('read', {readings}).values;
  }
}

/** @type {ExportedGame | undefined} */
let exported;

async function load() {
  const [engine, bytes] = await Promise.all([unpack('engine').then(loadEngine), unpack('game')]);
  const game = new ExportedGame(engine, bytes);
  await game.begin();
  exported = game;
}

function loaded() {
  if (!exported) throw new Error('Wait for `diorama.ready` first.');
  return exported;
}

const ready = load();
ready.catch((error) =>
  document.body.append(div('veil', `This game can't be played here. ${error}`)),
);
Object.assign(window, {
  diorama: {
    ready,
    start: (/** @type {Json} */ options) => loaded().start(options),
    step: (/** @type {number} */ frames, /** @type {Json[]} */ acts) => loaded().step(frames, acts),
    read: (/** @type {Json[]} */ readings) => loaded().read(readings),
  },
});
