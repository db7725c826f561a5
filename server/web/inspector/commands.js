// What a person does to whole entities, and undo. Each is one edit, however many are selected.
import {pair} from '../common/controls.js';

const COPY_OFFSET = 0.5; // units
const HISTORY_WINDOW = 20; // edits that are read at a time

/** @typedef {import('./session.js').Session} Session @typedef {Session['call']} Call */

/** @typedef {{entity: Json, ancestors: Json[]}} Lineage the nearest ancestor first */

/** @param {Call} call @param {number | string} reference @returns {Promise<Lineage>} */
async function readLineage(call, reference) {
  const {entity} = await call('entity_get', {entity: reference, limit: 1});
  if (!entity.parentId) return {entity, ancestors: []};
  const above = await readLineage(call, entity.parentId);
  return {entity, ancestors: [above.entity, ...above.ancestors]};
}

/**
 * Leaves out those that are gone, and those inside another of them, which go wherever that goes.
 * @param {Call} call @param {number[]} ids
 */
async function readOutermost(call, ids) {
  const reads = ids.map((id) =>
    readLineage(call, id).catch((error) =>
      error.code === 'not_found' ? [] : Promise.reject(error),
    ),
  );
  const lineages = (await Promise.all(reads)).flat();
  return lineages.filter(({ancestors}) => !ancestors.some(({id}) => ids.includes(id)));
}

/** From the coordinates inside the first of these entities to the world's. @param {Json[]} chain */
const toWorld = (chain) =>
  chain.reduceRight(
    (/** @type {DOMMatrix} */ matrix, {position: [x, y], rotation, scale: [across, down]}) =>
      matrix.translate(x, y).rotate(rotation).scale(across, down),
    new DOMMatrix(),
  );

/** @param {Json[]} ops */
const asEdit = (ops) => (ops.length ? {ops} : undefined);

/** @param {number} number */
const tidy = (number) => Math.round(number * 1e6) / 1e6;

/**
 * Puts entities inside another, or with '/' at the top, and keeps them where they are in the world.
 * @param {Session} session @param {number[]} ids @param {number | string} parent
 */
export function reparent(session, ids, parent) {
  return session.performInTurn('scene_edit', async (call) => {
    const into = parent === '/' ? undefined : await readLineage(call, parent);
    const fromWorld = toWorld(into ? [into.entity, ...into.ancestors] : []).inverse();
    const ops = (await readOutermost(call, ids)).map(({entity, ancestors}) => {
      const op = {op: 'entity_update', entity: entity.id, parent};
      const {a, b, c, d, e, f} = fromWorld.multiply(toWorld([entity, ...ancestors]));
      const sign = entity.scale[0] < 0 ? -1 : 1;
      const across = sign * Math.hypot(a, b);
      if (!across) return op; // something has a scale of 0
      return {
        ...op,
        position: [e, f].map(tidy),
        rotation: tidy((Math.atan2(sign * b, sign * a) * 180) / Math.PI),
        scale: [across, (a * d - b * c) / across].map(tidy),
      };
    });
    return asEdit(ops);
  });
}

/** @param {Session} session @param {Pair} offset in the world */
export function moveSelected(session, [across, down]) {
  const ids = session.selection;
  return session.performInTurn('scene_edit', async (call) => {
    const ops = (await readOutermost(call, ids)).map(({entity, ancestors}) => {
      const [x, y] = entity.position;
      const by = toWorld(ancestors).inverse().transformPoint({x: across, y: down, w: 0});
      return {
        op: 'entity_update',
        entity: entity.id,
        position: pair(new DOMPoint(x + by.x, y + by.y)),
      };
    });
    return asEdit(ops);
  });
}

/** @param {Session} session */
export function deleteSelected(session) {
  const ids = session.selection;
  return session.performInTurn('scene_edit', async (call) =>
    asEdit(
      (await readOutermost(call, ids)).map(({entity}) => ({
        op: 'entity_delete',
        entity: entity.id,
      })),
    ),
  );
}

/** "Box 2" for "Box", or the next that is free. @param {Call} call @param {string} name @param {Set<string>} taken */
async function nameForCopy(call, name, taken) {
  const stem = name.replace(/ \d+$/, '');
  for (let number = 2; ; number++) {
    const candidate = `${stem} ${number}`.trim();
    if (taken.has(candidate)) continue;
    taken.add(candidate);
    if (!(await call('entity_find', {name: candidate, limit: 1})).total) return candidate;
  }
}

/** Each copy gets a name of its own and stands a little aside. @param {Session} session */
export async function duplicateSelected(session) {
  const ids = session.selection;
  const reply = await session.performInTurn('scene_edit', async (call) => {
    const [ops, taken] = [/** @type {Json[]} */ ([]), new Set()];
    for (const {entity} of await readOutermost(call, ids)) {
      const [x, y] = entity.position;
      ops.push({
        op: 'entity_create',
        copyOf: entity.id,
        name: await nameForCopy(call, entity.name, taken),
        position: pair(new DOMPoint(x + COPY_OFFSET, y + COPY_OFFSET)),
      });
    }
    return asEdit(ops);
  });
  if (reply) session.select(reply.results.map((/** @type {Json} */ {entity}) => entity.id));
}

/** The open scene's history, newest first. @param {Call} call @param {number} revision the newest */
async function* readHistory(call, revision) {
  for (let end = revision; end > 0; end -= HISTORY_WINDOW) {
    const since = Math.max(end - HISTORY_WINDOW, 0);
    const edits = [];
    while (since + edits.length < end) {
      const from = since + edits.length;
      const page = await call('scene_history', {since: from, limit: end - from});
      edits.push(...page.edits);
      if (page.forgotten || !page.edits.length) break;
    }
    yield* edits.filter((edit) => edit.revision <= end).reverse();
  }
}

/** The edit that an undo would take back, or the undo that a redo would. @param {Call} call @param {number} revision @param {boolean} redo */
async function findTakenBack(call, revision, redo) {
  let undone = 0;
  for await (const edit of readHistory(call, revision)) {
    const [, verb, steps = 1] = /^(undo|redo) of (\d+) edit/.exec(edit.summary) ?? [];
    undone += verb === 'undo' ? Number(steps) : -Number(steps);
    if (redo ? undone > 0 : !verb && undone < 0) return edit;
  }
  return undefined;
}

/** A scene has one history, so the person is asked before another's edit is taken back. @param {Session} session @param {boolean} redo */
export function undo(session, redo) {
  return session.performInTurn('scene_undo', async (call) => {
    const {revision} = await call('scene_history', {limit: 1});
    const edit = await findTakenBack(call, revision, redo);
    const isAgreed =
      !edit ||
      edit.client === session.client.name ||
      confirm(`This would take back what "${edit.client}" did: ${edit.summary}.\n\nGo on?`);
    return isAgreed ? {redo, ifRevision: revision} : undefined;
  });
}
