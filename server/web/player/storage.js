// What a browser keeps of a game: where the player left it, and the save slot. Storage may be
// refused or full, and the game then plays all the same.

/** @param {string} key @returns {Json | undefined} */
function read(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? 'null') ?? undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} key @param {Json} [value] none removes it */
function write(key, value) {
  try {
    if (value) localStorage.setItem(key, JSON.stringify(value));
    else localStorage.removeItem(key);
  } catch {
    // What was there is from an earlier moment, and still whole.
  }
}

export class GameStorage {
  /** @param {string} scene the first @param {string} edition which differs between exports */
  constructor(scene, edition) {
    this.edition = edition;
    // A host may give each upload a new address, and a maker may give the game a new title.
    this.names = [document.title, location.pathname].map((name) => `diorama ${scene} ${name}`);
  }

  /** The flags and variables. */
  readSlot() {
    return this.names.map((name) => read(`${name} slot`)).find(Boolean);
  }

  /** @param {Json} [slot] */
  writeSlot(slot) {
    for (const name of this.names) write(`${name} slot`, slot);
  }

  /** A log replays only on the edition that it was played on. @returns {Progress | undefined} */
  readProgress() {
    const kept = read(`${this.names[0]} progress`);
    return kept?.edition === this.edition ? kept.progress : undefined;
  }

  /** @param {Progress} progress */
  writeProgress(progress) {
    write(`${this.names[0]} progress`, {edition: this.edition, progress});
  }
}
