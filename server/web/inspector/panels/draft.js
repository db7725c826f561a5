// A person's copy of something that others may change too: a table, some scripts, a file's lines.
//
// Each key that they press goes into the copy, and what others change is merged into it. Where both
// changed the same thing, nothing is written until the person has chosen.
import {coalesced, ToolError} from '../../common/client.js';
import {button, div, fill, make, notify, span, WITHDRAWN} from '../../common/dom.js';
import {merge, same} from './merge.js';

/**
 * @typedef {{value: any} & Json} Snapshot
 * @typedef {object} Source
 * @property {(known?: Snapshot) => Promise<Snapshot>} read may give `known` again, if it still holds
 * @property {(base: Snapshot, value: any) => Promise<unknown>} write fails with `conflict` unless `base` still holds
 * @property {(value: any) => any} [tidy] leaves out what can't be written, such as an empty row
 */

const MAX_TRIES = 5;

/** @type {Set<Draft>} */
const drafts = new Set();
addEventListener('beforeunload', (event) => {
  if ([...drafts].some((draft) => draft.isChanged)) event.preventDefault();
});

export class Draft {
  /** Tries again to write what could not be, as while the server was away. */
  static resume() {
    for (const draft of drafts) if (draft.#isSaveDue) draft.refresh();
  }

  /** @type {any} undefined until it has been read */
  value;
  /** @type {ToolError | undefined} why it could not be read or written */
  problem;
  /** @type {Snapshot | undefined} what `value` was made from */
  #base;
  /** @type {Snapshot | undefined} a newer one, which clashes with `value` */
  #clash;
  /** @type {unknown[]} what the others wrote there */
  #clashing = [];
  #isSaveDue = false;
  /** @type {ToolError | undefined} */
  #refusal;

  #state = span('state');
  #choice = div(
    'choice',
    button('Keep mine', () => this.#settle((mine) => mine)),
    button('Take theirs', () => this.#settle((_, theirs) => theirs)),
  );
  /** Says whether it is saved, and asks what to do about a clash. */
  status = make('div', {className: 'draft', role: 'status'});

  /** @param {Source} source @param {() => void} show is called when `value` may have changed */
  constructor(source, show) {
    this.source = source;
    this.show = show;
    drafts.add(this);
  }

  get #tidied() {
    return this.source.tidy ? this.source.tidy(this.value) : this.value;
  }

  get isChanged() {
    return Boolean(this.#base) && !same(this.#tidied, this.#base?.value);
  }

  async save() {
    this.#isSaveDue = true;
    this.show();
    await this.refresh();
    // Leaving a field saves it, and the person may have left its panel too.
    if ((this.#clash || this.problem) && !this.status.offsetParent)
      notify(`Your last change is not saved. ${this.#state.textContent}`);
  }

  /** Takes in others' changes, and writes what waits to be saved. */
  refresh = coalesced(async () => {
    try {
      await this.#exchange();
      this.problem = this.isChanged ? this.#refusal : undefined;
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      this.problem = error;
    }
    this.showStatus();
  });

  async #exchange() {
    for (let tries = 1; ; tries++) {
      const base = await this.source.read(this.#clash ?? this.#base);
      if (!this.#take(base) || !this.#isSaveDue) return;
      this.#isSaveDue = false;
      this.#refusal = undefined;
      if (!this.isChanged) return;
      const value = structuredClone(this.#tidied);
      try {
        await this.source.write(base, value);
        this.#base = {value};
      } catch (error) {
        if (!(error instanceof ToolError)) throw error;
        const isPassing = error.code === 'conflict' && tries < MAX_TRIES;
        if (isPassing || error.code === 'offline') this.#isSaveDue = true;
        else this.#refusal = error;
      }
    }
  }

  /** Returns whether it could be merged. @param {Snapshot} theirs @param {import('./merge.js').Resolve} [resolve] */
  #take(theirs, resolve) {
    const base = this.#base;
    if (theirs === base) return true;
    /** @type {unknown[]} */
    const clashing = (this.#clashing = []);
    if (base && !resolve) {
      const [mine, others] = structuredClone([this.value, theirs.value]);
      merge(base.value, mine, others, (_, value) => clashing.push(value));
    }
    this.#clash = clashing.length ? theirs : undefined;
    if (this.#clash) return false;
    const others = structuredClone(theirs.value);
    this.value = base ? merge(base.value, this.value, others, resolve ?? ((mine) => mine)) : others;
    this.#base = theirs;
    this.show();
    return true;
  }

  /** @param {import('./merge.js').Resolve} resolve */
  #settle(resolve) {
    if (this.#clash) this.#take(this.#clash, resolve);
    this.refresh();
  }

  showStatus() {
    const theirs = this.#clashing.map((value) =>
      value === undefined ? 'deleted it' : `wrote ${JSON.stringify(value).slice(0, 120)}`,
    );
    const clash =
      this.#clash && `Someone else changed the same thing: they ${theirs.slice(0, 3).join(', ')}.`;
    const state = this.isChanged ? 'Not saved' : this.#base && 'Saved';
    fill(this.#state, clash ?? this.problem?.message ?? state);
    this.status.classList.toggle('troubled', Boolean(clash ?? this.problem));
    fill(this.status, this.#state, clash && this.#choice);
  }

  /**
   * Ties a field to one value in the copy. It is saved on Enter or on leaving, and Escape gives up.
   * Returns a function that shows the value, and leaves alone any text that stands for it.
   * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} field
   * @param {{get(): any, set(value: any): void, print(value: any): string, parse(text: string): any}} cell
   */
  bind(field, cell) {
    /** @type {{value: unknown} | undefined} */
    let before;
    const show = () => {
      if (!same(cell.parse(field.value), cell.get())) field.value = cell.print(cell.get());
    };
    const commit = () => {
      if (before) this.save();
      before = undefined;
    };
    field.addEventListener('input', () => {
      before ??= {value: cell.get()};
      cell.set(cell.parse(field.value));
      this.showStatus();
    });
    for (const type of ['change', 'blur', WITHDRAWN]) field.addEventListener(type, commit);
    field.onkeydown = (event) => {
      if (event.key === 'Enter' && !event.shiftKey && !event.isComposing && !('options' in field)) {
        event.preventDefault();
        commit();
      }
      if (event.key !== 'Escape') return;
      event.stopPropagation();
      if (before) cell.set(before.value);
      commit();
    };
    return show;
  }
}

/** @type {WeakMap<object, number>} */
const identities = new WeakMap();
let lastIdentity = 0;

/** A key for `keptList` that follows an object of a draft through changes and merges. @param {object} object */
export function identity(object) {
  if (!identities.has(object)) identities.set(object, ++lastIdentity);
  return identities.get(object);
}
