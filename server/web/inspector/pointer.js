// The mouse on the view. While a game plays it is the player's; otherwise it selects, moves and pans.
import {pair, watchGestures} from '../common/controls.js';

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

/** @param {Stage} stage @param {WheelEvent} event */
function zoom(stage, event) {
  event.preventDefault();
  const area = stage.shownArea;
  if (!area) return;
  const [x, y, width, height] = area;
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
  const factor = Math.min(Math.max(Math.exp(pixels / 600), 0.5 / width), 1e6 / width);
  const at = stage.toWorld(event);
  stage.lookAt([
    at.x + (x - at.x) * factor,
    at.y + (y - at.y) * factor,
    width * factor,
    height * factor,
  ]);
}

/**
 * Only the drop is an edit, so it is one undo.
 * @param {Stage} stage @param {PointerEvent} press @param {DrawnEntity} drawn @returns {Gesture}
 */
function moveEntity(stage, press, {id, position: [x, y], parentTransform}) {
  const from = stage.toWorld(press);
  const toWorld = new DOMMatrix(parentTransform);
  /** The dragged entity's position, in its parent's coordinates. @param {PointerEvent} event */
  function destination(event) {
    const now = stage.toWorld(event);
    const step = event.shiftKey ? SNAP.coarse : SNAP.fine;
    const point = toWorld.inverse().transformPoint({x: x + now.x - from.x, y: y + now.y - from.y});
    return new DOMPoint(Math.round(point.x / step) * step, Math.round(point.y / step) * step);
  }
  return {
    move: (event) => stage.displace(id, pair(toWorld.transformPoint(destination(event)))),
    end(event, hasMoved) {
      if (hasMoved)
        stage.session.perform('entity_update', {entity: id, position: pair(destination(event))});
    },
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
  const index = hits.findIndex(({id}) => id === session.selected);
  const [, , width = 0] = stage.shownArea ?? [];
  const isSmall = hits.length > 0 && hits[0].box[2] < 0.6 * width;
  const takesTop = isSmall && (index < 0 || hits[index].box[2] >= 0.6 * width);
  if (takesTop) session.select(hits[0].id);
  const held = takesTop ? hits[0] : hits[index];
  const drag = held && !session.isPlaying ? moveEntity(stage, press, held) : pan(stage, press);
  return {
    move: drag.move,
    end(event, hasMoved) {
      drag.end?.(event, hasMoved);
      if (!hasMoved && !takesTop) session.select(hits[(index + 1) % hits.length]?.id);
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
    return session.isPlaying && !press.altKey ? controls.gesture(press) : edit(stage, press);
  }
  watchGestures(canvas, begin, (event) => session.isPlaying && controls.hover(event));
  canvas.addEventListener('wheel', (event) => zoom(stage, event), {passive: false});
}
