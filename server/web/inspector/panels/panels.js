// The panels for what is not an entity: tiles, scripts, files, tests of a game, and sharing it.
import {fill} from '../../common/dom.js';
import {addPanel, fold} from '../layout.js';
import {Draft} from './draft.js';
import {FileList} from './file_list.js';
import {addPlaytest} from './playtest.js';
import {sceneScripts, ScriptEditor} from './script_editor.js';
import {addShare} from './share.js';
import {addSolve} from './solve.js';
import {TilePainter} from './tile_painter.js';
import {addWhy} from './why.js';

/** @typedef {import('../session.js').Session} Session */

const POLL = 2000; // milliseconds. Nothing tells a client that a file has changed.

/** The scripts of what is open. Each scene keeps its editor, and so what was typed there. @param {Session} session */
function addScripts(session) {
  /** @type {Map<string, ScriptEditor>} */
  const editors = new Map();
  function show() {
    const {target} = session;
    if (!panel.isShown || session.isPlaying) return;
    const key = JSON.stringify(target);
    const editor =
      target &&
      (editors.get(key) ?? new ScriptEditor(session, sceneScripts(session, target), true));
    if (editor) editors.set(key, editor);
    fill(panel.element, editor?.element);
    editor?.draft.refresh();
  }
  const panel = addPanel('scripts', 'Scripts', 'middle', () => {
    fold();
    show();
  });
  session.on(['target', 'change', 'poll'], show);
}

/** @param {Session} session @param {import('../stage.js').Stage} stage @param {import('../timeline.js').Timeline} timeline */
export function addPanels(session, stage, timeline) {
  const painter = new TilePainter(session, stage);
  // Else a click on a run that has just opened would paint on it.
  session.on(['target'], () => session.target?.run && painter.panel.isShown && timeline.panel.show());
  addScripts(session);
  addPlaytest(session, stage);
  addSolve(session, stage);
  addShare(session);
  const files = new FileList(session);
  addWhy(session, {
    seek: (frame) => timeline.seek(frame),
    openFile: (path, line) => files.view.openPath(path, line),
  });
  function poll() {
    if (document.hidden || !session.client.isConnected) return;
    Draft.resume();
    files.read();
    if (files.view.panel.isShown) files.view.refresh();
  }
  setInterval(poll, POLL);
  addEventListener('focus', poll);
  session.on(['connection', 'target'], poll);
}
