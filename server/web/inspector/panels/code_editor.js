// A text file in CodeMirror, with what the server finds wrong with it at its line.
import {coalesced, ignoreRefusal} from '../../common/client.js';
import {button, changeDetector, div, make, span} from '../../common/dom.js';
import {LINE_END, lineEndOf} from '../words.js';
import {Draft} from './draft.js';
import {align} from './merge.js';
import {fileSource} from './project_file.js';

/** @type {Promise<any> | undefined} */
let library;

/** It is loaded when a file is first opened, from among the page's own files. */
export function loadCodeMirror() {
  const files = [
    make('link', {rel: 'stylesheet', href: 'codemirror.css'}),
    ...['codemirror', 'lua', 'javascript', 'matchbrackets'].map((name) =>
      make('script', {src: `${name}.js`, async: false}),
    ),
  ];
  const load = (/** @type {HTMLElement} */ file) =>
    new Promise((onload, onerror) => document.head.append(Object.assign(file, {onload, onerror})));
  library ??= Promise.all(files.map(load)).then(
    () => /** @type {Json} */ (window).CodeMirror,
    () => (library = undefined),
  );
  return library;
}

/** The line of a file that a message names, as "FILE:3:" or "FILE, line 3". @param {string} message @param {string} path */
function lineNamed(message, path) {
  const lines = message
    .split(path)
    .slice(1)
    .map((rest) => /^(?::|, line )(\d+)/.exec(rest)?.[1]);
  return Number(lines.find(Boolean) ?? 0);
}

/** @typedef {{line: number, message: string, severity: string}} Mark */

export class CodeEditor {
  /** @type {any[]} */
  #widgets = [];
  #marksChanged = changeDetector();
  #checkIsDue = changeDetector();
  #changes = 0;
  #isShowing = false;
  /** @type {any} */
  #linked;
  /** @type {number | undefined} a line to go to once the text has come */
  #wanted;

  /** @param {import('../session.js').Session} session @param {string} path @param {any} CodeMirror */
  constructor(session, path, CodeMirror) {
    this.session = session;
    this.path = path;
    const source = fileSource(session.client, path, ({text}) => ({
      value: text.split(LINE_END),
      print: (lines) => lines.join(lineEndOf(text)),
    }));
    this.draft = new Draft(source, () => this.#show());
    const save = button('Save file', () => this.draft.save(), {title: 'Ctrl+S'});
    const holder = div('code-holder');
    this.element = div(
      'editor',
      holder,
      div('bar', save, span('hint', 'Escape leaves the editor'), this.draft.status),
    );
    this.editor = CodeMirror(holder, {
      mode:
        {lua: 'lua', json: 'application/json'}[path.split('.').at(-1)?.toLowerCase() ?? ''] ?? null,
      theme: 'diorama',
      lineNumbers: true,
      matchBrackets: true,
      readOnly: true,
      inputStyle: 'textarea',
      screenReaderLabel: path,
      extraKeys: {
        'Ctrl-S': () => save.click(),
        'Cmd-S': () => save.click(),
        Esc: () => save.focus(),
        Tab: () =>
          this.editor.execCommand(this.editor.somethingSelected() ? 'indentMore' : 'insertSoftTab'),
        'Shift-Tab': 'indentLess',
      },
      tabSize: 2,
    });
    // Others' changes come in through this, so that undo takes back only one's own.
    this.#linked = this.editor.linkedDoc({sharedHist: false});
    new ResizeObserver(() => this.editor.refresh()).observe(holder);
    this.editor.on('changes', () => {
      this.#changes++;
      if (this.#isShowing) return;
      this.draft.value = this.#lines;
      this.draft.showStatus();
      this.check();
    });
  }

  /** @returns {string[]} */
  get #lines() {
    return this.editor.getValue().split('\n');
  }

  /** Changes only the lines that differ, so that the caret and the selection stay with their text. */
  #show() {
    const {editor} = this;
    const [old, lines] = [this.#lines, /** @type {string[]} */ (this.draft.value)];
    const stays = align(old, lines).flatMap((to, from) =>
      old[from] === lines[to] ? [[from, to]] : [],
    );
    const bounds = [[-1, -1], ...stays, [old.length, lines.length]];
    this.#isShowing = true;
    editor.operation(() => {
      for (let i = bounds.length - 1; i > 0; i--) {
        const [[after, newAfter], [before, newBefore]] = [bounds[i - 1], bounds[i]];
        const put = lines.slice(newAfter + 1, newBefore);
        if (before === after + 1 && !put.length) continue;
        // Between the end of the line that stays above, and the start of the one below.
        const text = [...(after < 0 ? [] : ['']), ...put, ...(before < old.length ? [''] : [])];
        const start = after < 0 ? {line: 0, ch: 0} : {line: after};
        const end = before < old.length ? {line: before, ch: 0} : {line: old.length - 1};
        this.#linked.replaceRange(text.join('\n'), start, end);
      }
    });
    this.#isShowing = false;
    if (editor.getOption('readOnly')) {
      editor.setOption('readOnly', false);
      editor.setCursor(0, 0);
    }
    if (this.#wanted) this.goTo(this.#wanted);
    this.check();
  }

  /** @param {number} line from 1 */
  goTo(line) {
    this.#wanted = this.draft.value ? undefined : line;
    if (this.#wanted) return;
    this.editor.refresh();
    this.editor.setCursor(line - 1, 0);
    this.editor.scrollIntoView(null, 80);
    this.editor.focus();
  }

  /** What is wrong with the text as it is typed or, once it is saved, in the open scene or run. @returns {Promise<Mark[]>} */
  async #findMarks() {
    const {session, path} = this;
    /** @param {Json} problem */
    const mark = ({message, severity = 'error'}) => ({
      line: lineNamed(message, path),
      message,
      severity,
    });
    const text = this.editor.getValue();
    const error = await session.client.call('asset_write', {path, text, dryRun: true}).then(
      () => undefined,
      (error) => ignoreRefusal(error) ?? error,
    );
    if (error?.code === 'invalid_argument') return [mark(error)];
    if (!session.target || this.draft.isChanged) return [];
    /** @type {Json[]} */
    const found = session.target.run
      ? (await session.call('game_events', {type: 'warning'})).events
      : (await session.call('scene_check')).problems;
    return found
      .filter(({message}) => message)
      .map(mark)
      .filter(({line}) => line);
  }

  check = coalesced(
    async () => {
      const {editor, session, draft} = this;
      const generation = this.#changes;
      const state = [
        generation,
        draft.isChanged,
        session.target,
        session.view?.revision,
        session.view?.frame,
      ];
      if (!draft.value || !this.#checkIsDue(state)) return;
      const marks = await this.#findMarks();
      if (generation !== this.#changes || !this.#marksChanged([marks, editor.lineCount()])) return;
      for (const widget of this.#widgets) widget.clear();
      this.#widgets = marks.map(({line, message, severity}) => {
        const at = Math.min(line || Infinity, editor.lineCount());
        const note = make(
          'div',
          {className: `code-mark ${severity}`, role: 'alert', 'data-line': at},
          message,
        );
        return editor.addLineWidget(at - 1, note, {noHScroll: true});
      });
    },
    () => 400,
  );
}
