// Loads and caches a project's pictures, fonts and sounds, and plays the sounds.
import {Loop} from './music.js';
import {decode, isPlain, rasterize} from './pixels.js';

/** @typedef {import('./pixels.js').Pixels} Pixels */

/**
 * A picture that is sharp at any size. `raster` gives a region of it with that many pixels.
 * @typedef {{width: number, height: number, raster: (region: Box, size: Pair) => Pixels}} Vector
 */

const MAX_VARIANTS = 1024;
const MAX_VARIANT_PIXELS = 1 << 26;

export class Media {
  #isMuted = false;
  #isPaused = false;
  /** @type {Map<string, {hash: string | null, picture?: ImageBitmap | HTMLImageElement | null}>} */
  #pictures = new Map();
  /** @type {Map<string, Pixels>} */
  #variants = new Map();
  #variantPixels = 0;
  /** @type {Map<string, {hash: string | null, face?: FontFace}>} */
  #fonts = new Map();
  /** @type {Map<string, Promise<AudioBuffer | undefined>>} */
  #sounds = new Map();
  /** @type {AudioContext | undefined} */
  #audio;
  /** @type {ViewMusic | undefined} what should be playing */
  #music;
  /** @type {Loop | undefined} */
  #loop;

  /** @param {(name: string) => Promise<Blob>} read @param {() => void} onLoad */
  constructor(read, onLoad) {
    this.read = read;
    this.onLoad = onLoad;
    // A browser plays no sound before the person has touched the page, which a finger does as it lifts.
    for (const type of ['pointerdown', 'pointerup', 'keydown', 'gamepadconnected'])
      addEventListener(type, () => this.#wake(), {capture: true});
    addEventListener('visibilitychange', () => this.#followMusic());
  }

  #wake() {
    this.#audio ??= new AudioContext();
    if (this.#audio.state === 'suspended') this.#audio.resume();
    this.#followMusic();
  }

  /** Loads a view's new and changed pictures. @param {View['pictures']} hashes */
  load(hashes) {
    for (const [name, hash] of Object.entries(hashes)) {
      if (this.#pictures.get(name)?.hash === hash) continue;
      const entry = {hash, picture: hash ? this.#pictures.get(name)?.picture : null};
      this.#pictures.set(name, entry);
      if (!hash) continue;
      this.read(name)
        .then(decode)
        .catch((error) => {
          if (error.code === 'offline') this.#pictures.delete(name);
          return null;
        })
        .then((picture) => {
          entry.picture = picture;
          this.#forgetVariants();
          this.onLoad();
        });
    }
  }

  /** The same for its fonts. @param {View['fonts']} hashes */
  loadFonts(hashes = {}) {
    for (const [name, hash] of Object.entries(hashes)) {
      const known = this.#fonts.get(name);
      if (known?.hash === hash) continue;
      if (known?.face) document.fonts.delete(known.face);
      /** @type {NonNullable<typeof known>} */
      const entry = {hash};
      this.#fonts.set(name, entry);
      if (!hash) continue;
      this.read(name)
        .then(async (blob) => {
          entry.face = await new FontFace(`asset-${hash}`, await blob.arrayBuffer()).load();
          document.fonts.add(entry.face);
        })
        .catch((error) => error.code === 'offline' && this.#fonts.delete(name))
        .then(() => this.onLoad());
    }
  }

  /** Undefined while the font loads, and where it is missing or broken. @param {string} name */
  fontFamily(name) {
    return this.#fonts.get(name)?.face?.family;
  }

  /**
   * Undefined while it loads, and null where it is missing or broken. The tint's alpha is left to
   * the caller.
   * @param {string} name @param {import('./pixels.js').Colouring} colouring
   * @param {Box} [part] of a picture that is no Vector, to have that alone
   * @returns {Pixels | Vector | null | undefined}
   */
  picture(name, colouring, part) {
    const picture = this.#pictures.get(name)?.picture;
    if (!picture) return picture;
    const {width, height} = picture;
    const {tint, flash, transparent} = colouring;
    /** @type {Vector['raster']} */
    const raster = (region, size) =>
      this.#variant([tint.slice(0, 7), flash, transparent, region, size, name].join(), () =>
        rasterize(picture, colouring, region, size),
      );
    if (!(picture instanceof ImageBitmap)) return {width, height, raster};
    if (part) return raster(part, [part[2], part[3]]);
    return isPlain(colouring) ? picture : raster([0, 0, width, height], [width, height]);
  }

  /** @param {string} key @param {() => Pixels} make */
  #variant(key, make) {
    let variant = this.#variants.get(key);
    if (variant) return variant;
    if (this.#variants.size > MAX_VARIANTS || this.#variantPixels > MAX_VARIANT_PIXELS)
      this.#forgetVariants();
    this.#variants.set(key, (variant = make()));
    this.#variantPixels += variant.width * variant.height;
    return variant;
  }

  #forgetVariants() {
    this.#variants.clear();
    this.#variantPixels = 0;
  }

  forgetSounds() {
    this.#sounds.clear();
  }

  /**
   * A missing or broken sound is silent; scene_check reports it.
   * @param {AudioContext} audio @param {string} name
   */
  #decode(audio, name) {
    return this.read(name)
      .then((blob) => blob.arrayBuffer())
      .then((bytes) => audio.decodeAudioData(bytes))
      .catch(() => undefined);
  }

  /** @param {string} name */
  async play(name) {
    const audio = this.#audio;
    if (!audio || this.#isMuted) return;
    if (!this.#sounds.has(name)) this.#sounds.set(name, this.#decode(audio, name));
    const buffer = await this.#sounds.get(name);
    if (!buffer) return;
    const source = new AudioBufferSourceNode(audio, {buffer});
    source.connect(audio.destination);
    source.start();
  }

  /** @param {boolean} isMuted */
  setMuted(isMuted) {
    this.#isMuted = isMuted;
    this.#followMusic();
  }

  /** Holds the music while the game's clock stands still. @param {boolean} isPaused */
  setPaused(isPaused) {
    this.#isPaused = isPaused;
    this.#followMusic();
  }

  /** @param {ViewMusic | undefined} music */
  setMusic(music) {
    this.#music = music?.hash ? music : undefined;
    this.#followMusic();
  }

  #followMusic() {
    const [audio, music] = [this.#audio, this.#music];
    const isHeld = this.#isMuted || this.#isPaused || document.hidden;
    if (this.#loop && this.#loop.music.hash !== music?.hash) {
      this.#loop.stop(isHeld ? 0 : this.#loop.music.fade);
      this.#loop = undefined;
    }
    if (!audio || !music) return;
    if (isHeld) this.#loop?.stop(0);
    else (this.#loop ??= new Loop(audio, music, this.#decode(audio, music.sound))).play(music);
  }
}
