// Loads and caches a project's pictures and sounds, and plays the sounds.

/** @typedef {ImageBitmap | OffscreenCanvas} Pixels */

const MAX_VARIANTS = 256;

/** @param {string} color "#RRGGBBAA" */
export const channels = (color) => [1, 3, 5, 7].map((at) => parseInt(color.slice(at, at + 2), 16));

/** @param {ImageBitmap} picture @param {string} tint @param {string} [transparent] */
function recolour(picture, tint, transparent) {
  const canvas = new OffscreenCanvas(picture.width, picture.height);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d'));
  context.drawImage(picture, 0, 0);
  const pixels = context.getImageData(0, 0, canvas.width, canvas.height);
  const {data} = pixels;
  const factors = channels(tint);
  const [red, green, blue] = transparent ? channels(transparent) : [];
  for (let at = 0; at < data.length; at += 4) {
    if (data[at] === red && data[at + 1] === green && data[at + 2] === blue) data[at + 3] = 0;
    for (let i = 0; i < 3; i++) data[at + i] *= factors[i] / 255;
  }
  context.putImageData(pixels, 0, 0);
  return canvas;
}

export class Media {
  isMuted = false;
  /** @type {Map<string, {hash: string | null, picture?: ImageBitmap | null}>} */
  #pictures = new Map();
  /** @type {Map<string, Pixels>} */
  #variants = new Map();
  /** @type {Map<string, Promise<AudioBuffer>>} */
  #sounds = new Map();
  /** @type {AudioContext | undefined} */
  #audio;

  /** @param {(name: string) => Promise<Blob>} read @param {() => void} onLoad */
  constructor(read, onLoad) {
    this.read = read;
    this.onLoad = onLoad;
    // A browser plays no sound before the person has touched the page.
    for (const type of ['pointerdown', 'keydown'])
      addEventListener(type, () => (this.#audio ??= new AudioContext()), {
        capture: true,
        once: true,
      });
  }

  /** Loads a view's new and changed pictures. @param {View['pictures']} hashes */
  load(hashes) {
    for (const [name, hash] of Object.entries(hashes)) {
      if (this.#pictures.get(name)?.hash === hash) continue;
      const entry = {hash, picture: hash ? this.#pictures.get(name)?.picture : null};
      this.#pictures.set(name, entry);
      if (!hash) continue;
      this.read(name)
        .then((blob) => createImageBitmap(blob, {colorSpaceConversion: 'none'}))
        .catch((error) => {
          if (error.code === 'offline') this.#pictures.delete(name);
          return null;
        })
        .then((picture) => {
          entry.picture = picture;
          this.#variants.clear();
          this.onLoad();
        });
    }
  }

  /**
   * Undefined while it loads, and null where it is missing or broken. The tint's alpha is left to
   * the caller.
   * @param {string} name @param {string} tint @param {string} [transparent]
   * @returns {Pixels | null | undefined}
   */
  picture(name, tint, transparent) {
    const picture = this.#pictures.get(name)?.picture;
    if (!picture || (tint.startsWith('#FFFFFF') && !transparent)) return picture;
    const key = `${tint.slice(0, 7)} ${transparent} ${name}`;
    if (this.#variants.size > MAX_VARIANTS) this.#variants.clear();
    if (!this.#variants.has(key)) this.#variants.set(key, recolour(picture, tint, transparent));
    return this.#variants.get(key);
  }

  forgetSounds() {
    this.#sounds.clear();
  }

  /** A missing or broken sound is silent; scene_check reports it. @param {string} name */
  async play(name) {
    const audio = this.#audio;
    if (!audio || this.isMuted) return;
    if (!this.#sounds.has(name)) {
      const bytes = this.read(name).then((blob) => blob.arrayBuffer());
      this.#sounds.set(
        name,
        bytes.then((bytes) => audio.decodeAudioData(bytes)),
      );
    }
    const buffer = await this.#sounds.get(name)?.catch(() => undefined);
    if (!buffer) return;
    const source = new AudioBufferSourceNode(audio, {buffer});
    source.connect(audio.destination);
    source.start();
  }
}
