// The mouse on the view. While a game plays it is the player's; otherwise it selects, moves and pans.
import {watchGestures} from '../common/controls.js';
import {notify} from '../common/dom.js';
import {moveSelected} from './commands.js';

const SNAP = {coarse: 0.5, fine: 0.05}; // units

/**
 * @typedef {import('../common/controls.js').Gesture} Gesture
 * @typedef {import('./stage.js').Stage} Stage
 */

/** @param {Stage} stage @param {PointerEvent} press @returns {Gesture} */
function pan(stage, press) {
  const held = stage.toWorld(press);
  return {
    move(event) {
      const [x, y, width, height] = stage.shownArea ?? [0, 0, 1, 1];
      const now = stage.toWorld(event);
      stage.lookAt([x + held.x - now.x, y + held.y - now.y, width, height]);
    },
  };
}

/** @param {Stage} stage @param {number} pixels of the wheel's turn @param {{x: number, y: number}} at what stays in place */
function zoom(stage, pixels, at) {
  const area = stage.shownArea;
  if (!area) return;
  const [x, y, width, height] = area;
  const factor = Math.min(Math.max(Math.exp(pixels / 600), 0.5 / width), 1e6 / width);
  stage.lookAt([
    at.x + (x - at.x) * factor,
    at.y + (y - at.y) * factor,
    width * factor,
    height * factor,
  ]);
}

/** A view of one's own no longer follows the camera, so in play it takes Alt. @param {Stage} stage @param {WheelEvent} event */
function turnWheel(stage, event) {
  event.preventDefault();
  if (stage.session.isPlaying && !event.altKey) return;
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
  zoom(stage, pixels, stage.toWorld(event));
}

/** The arrows pan, and + and - zoom. @param {Stage} stage @param {KeyboardEvent} event */
function lookByKeys(stage, {key, ctrlKey, metaKey}) {
  if (stage.session.isPlaying || !stage.shownArea || ctrlKey || metaKey) return;
  const [x, y, width, height] = stage.shownArea;
  const way = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}[key];
  const pixels = {'+': -150, '=': -150, '-': 150}[key];
  if (way) stage.lookAt([x + (way[0] * width) / 10, y + (way[1] * height) / 10, width, height]);
  if (pixels) zoom(stage, pixels, {x: x + width / 2, y: y + height / 2});
}

/** The selected entities that are not inside another of them. @param {Stage} stage */
function outermostSelected(stage) {
  const {selection} = stage.session;
  /** @param {DrawnEntity | undefined} drawn @returns {boolean} */
  const isInside = (drawn) =>
    drawn?.parent !== undefined &&
    (selection.includes(drawn.parent) || isInside(stage.findEntity(drawn.parent)));
  return selection.flatMap((id) => stage.findEntity(id) ?? []).filter((drawn) => !isInside(drawn));
}

/**
 * Only the drop is an edit, so it is one undo. The entity that is held snaps, and the rest keep their distance.
 * @param {Stage} stage @param {PointerEvent} press @param {DrawnEntity} held @returns {Gesture}
 */
function dragSelected(stage, press, {position: [x, y], parentTransform}) {
  const from = stage.toWorld(press);
  const toWorld = new DOMMatrix(parentTransform);
  const moved = outermostSelected(stage).map((drawn) => ({...drawn}));
  /** How far they go, in the world. @param {PointerEvent} event @returns {Pair} */
  function offsetAt(event) {
    const now = stage.toWorld(event);
    const step = event.shiftKey ? SNAP.coarse : SNAP.fine;
    const own = toWorld.inverse().transformPoint({x: x + now.x - from.x, y: y + now.y - from.y});
    const to = toWorld.transformPoint({
      x: Math.round(own.x / step) * step,
      y: Math.round(own.y / step) * step,
    });
    return [to.x - x, to.y - y];
  }
  return {
    move(event) {
      const [across, down] = offsetAt(event);
      for (const {id, position} of moved)
        stage.displace(id, [position[0] + across, position[1] + down]);
    },
    end: (event, hasMoved) => hasMoved && moveSelected(stage.session, offsetAt(event)),
  };
}

/** Moving a card in a paused run would look like playing it. @param {Stage} stage @param {PointerEvent} press @param {DrawnEntity | undefined} held @returns {Gesture} */
function beginDrag(stage, press, held) {
  const {session} = stage;
  if (!held || session.isPlaying || session.pastFrame !== undefined) return pan(stage, press);
  if (!session.target?.run || !held.clickable || press.altKey)
    return dragSelected(stage, press, held);
  return {
    move: () =>
      notify('Paused. Press Play to make a move, or hold Alt to drag it as an edit.', 'warning'),
  };
}

/** A card that a deck makes as the game starts is not in the scene, but its deck is. @param {Stage} stage @param {DrawnEntity} drawn */
function editable(stage, drawn) {
  /** @type {DrawnEntity | undefined} */
  let found = drawn;
  while (found && found.id >= (stage.session.view?.firstSpawned ?? Infinity))
    found = stage.findEntity(found.parent);
  return found ?? [];
}

/**
 * Dragging what is selected moves it, and dragging anywhere else pans, so a scene with a
 * background is safe to look around in. A click selects; another goes on to what lies beneath.
 * @param {Stage} stage @param {PointerEvent} press @returns {Gesture}
 */
function edit(stage, press) {
  const {session} = stage;
  const hits = [...new Set(stage.entitiesAt(press).flatMap((drawn) => editable(stage, drawn)))];
  if (press.ctrlKey || press.metaKey)
    return {end: () => hits[0] && session.toggleSelected(hits[0].id)};
  const index = hits.findIndex(({id}) => session.selection.includes(id));
  const [, , width = 0] = stage.shownArea ?? [];
  const isSmall = hits.length > 0 && hits[0].box[2] < 0.6 * width;
  const takesTop = isSmall && (index < 0 || hits[index].box[2] >= 0.6 * width);
  if (takesTop) session.select(hits[0].id);
  const held = takesTop ? hits[0] : hits[index];
  const drag = beginDrag(stage, press, held);
  return {
    move: drag.move,
    end(event, hasMoved) {
      drag.end?.(event, hasMoved);
      const next = session.selection.length > 1 && index >= 0 ? index : (index + 1) % hits.length;
      if (!hasMoved && !takesTop) session.select(hits[next]?.id);
    },
  };
}

/** @param {Stage} stage @param {import('../common/controls.js').Controls} controls */
export function watchPointer(stage, controls) {
  const {canvas, session} = stage;
  /** @param {PointerEvent} press */
  function begin(press) {
    if (!session.view) return undefined;
    if (press.button) return pan(stage, press);
    if (stage.tool?.isActive) return stage.tool.gesture(press);
    return session.isPlaying && !press.altKey ? controls.gesture(press) : edit(stage, press);
  }
  watchGestures(canvas, begin, (event) =>
    stage.tool?.isActive ? stage.tool.hover(event) : session.isPlaying && controls.hover(event),
  );
  canvas.addEventListener('wheel', (event) => turnWheel(stage, event), {passive: false});
  canvas.addEventListener('keydown', (event) =>
    stage.tool?.isActive && stage.tool.press(event)
      ? event.preventDefault()
      : lookByKeys(stage, event),
  );
}
