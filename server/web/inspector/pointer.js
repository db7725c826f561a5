// The mouse on the view. While a game plays it is the player's; otherwise it selects, moves and pans.
import {coalesced} from './session.js';

const CLICK_SLACK = 4; // pixels that the pointer may move in a click
const SLOPPY_CLICK = 12; // the same, where it is on nothing that could be dragged
const SNAP = {coarse: 0.5, fine: 0.05}; // units

/**
 * What a press does as it goes on. `move` is not called for a click.
 * @typedef {{move?: (event: PointerEvent) => void, end?: (event: PointerEvent, hasMoved: boolean) => void}} Gesture
 * @typedef {import('./stage.js').Stage} Stage
 * @typedef {import('./controls.js').Controls} Controls
 */

/** @param {DOMPoint} point @returns {Pair} */
const pair = ({x, y}) => [Math.round(x * 1000) / 1000, Math.round(y * 1000) / 1000];

/** In pixels. @param {PointerEvent} a @param {PointerEvent} b */
const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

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
 * Shows an entity where it is being dragged to. Only the drop is an edit, so it is one undo.
 * @param {Stage} stage @param {DrawnEntity} drawn @param {Pair} to in the world
 */
function preview(stage, drawn, to) {
  const [across, down] = [to[0] - drawn.position[0], to[1] - drawn.position[1]];
  const moved = new Set([drawn.id]);
  for (const each of stage.session.view?.entities ?? []) {
    if (!moved.has(each.id) && !moved.has(each.parent ?? 0)) continue;
    moved.add(each.id);
    each.position = [each.position[0] + across, each.position[1] + down];
    each.box = [each.box[0] + across, each.box[1] + down, each.box[2], each.box[3]];
  }
  for (const {entity = 0, anchor, transform} of stage.session.view?.items ?? []) {
    if (!moved.has(entity) || anchor) continue;
    transform[4] += across;
    transform[5] += down;
  }
  stage.repaint();
}

/** @param {Stage} stage @param {PointerEvent} press @param {DrawnEntity} drawn @returns {Gesture} */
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
    move(event) {
      const drawn = stage.findEntity(id);
      if (drawn) preview(stage, drawn, pair(toWorld.transformPoint(destination(event))));
    },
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

/** @param {Stage} stage @param {Controls} controls @param {PointerEvent} press @returns {Gesture} */
function play(stage, controls, press) {
  const choice = stage.itemsAt(press).find((item) => item.choice)?.choice;
  if (choice) return {end: () => controls.act({type: 'choose', choice})};
  const drawn = stage.entitiesAt(press).find(({clickable}) => clickable);
  const at = (/** @type {PointerEvent} */ event) => pair(stage.toWorld(event));
  const isDown = stage.session.isPlaying; // an act would step a game that is not
  if (isDown) controls.act({type: 'point', position: at(press), down: true});
  return {
    move(event) {
      if (drawn) controls.hover({type: 'drag', entity: drawn.id, position: at(event), drop: false});
      else controls.hover({type: 'point', position: at(event)});
    },
    end(event, hasMoved) {
      if (hasMoved && drawn)
        controls.act({type: 'drag', entity: drawn.id, position: at(event)}, true);
      else if (isDown && distance(event, press) > SLOPPY_CLICK)
        controls.act({type: 'point', position: at(event), down: false});
      else controls.act({type: 'click', position: at(press)}, Boolean(drawn));
    },
  };
}

/** @param {Stage} stage @param {Controls} controls */
export function watchPointer(stage, controls) {
  const {canvas, session} = stage;
  /** @type {{press: PointerEvent, gesture: Gesture, hasMoved: boolean} | undefined} */
  let current;
  /** @type {PointerEvent} */
  let latest;
  /** @type {number | undefined} */
  let pointedAt;

  // Every act is kept in the run's log, so resting is reported only when it is on something new,
  // unless a script follows it.
  const point = coalesced(
    async () => {
      const id = stage.entitiesAt(latest).find(({clickable}) => clickable)?.id;
      canvas.classList.toggle('pointing', id !== undefined);
      if (id !== pointedAt || session.view?.followsPointer)
        controls.hover({type: 'point', position: pair(stage.toWorld(latest))});
      pointedAt = id;
    },
    () => (session.view?.followsPointer ? 16 : 50),
  );

  canvas.onpointerdown = (press) => {
    if (!session.view) return;
    canvas.setPointerCapture(press.pointerId);
    const isPlayer = session.takesInput && (session.isSeat || !press.altKey);
    const gesture = press.button
      ? pan(stage, press)
      : isPlayer
        ? play(stage, controls, press)
        : edit(stage, press);
    current = {press, gesture, hasMoved: false};
  };
  canvas.onpointermove = (event) => {
    latest = event;
    if (!current) return void (session.isPlaying && point());
    const {press, gesture} = current;
    current.hasMoved ||= distance(event, press) > CLICK_SLACK;
    if (current.hasMoved) gesture.move?.(event);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    current?.gesture.end?.(event.type === 'pointerup' ? event : current.press, current.hasMoved);
    current = undefined;
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.addEventListener('wheel', (event) => zoom(stage, event), {passive: false});
}
