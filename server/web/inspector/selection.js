// Reads the selected entities for the panels, and tells the server what is selected, so that an
// agent finds it in project_info.
import {coalesced} from '../common/client.js';
import {changeDetector} from '../common/dom.js';

/** @typedef {import('./session.js').Session} Session */

/** Undefined for one that is gone. @param {Session} session @param {number} id */
async function readEntity(session, id) {
  if (session.pastFrame !== undefined)
    return (await session.readPast()).find((entity) => entity.id === id);
  try {
    return (await session.call('entity_get', {entity: id})).entity;
  } catch (error) {
    if (/** @type {Json} */ (error).code !== 'not_found') throw error;
    return undefined;
  }
}

/** The server holds a selection for as long as the request that made it is open. @param {Session} session */
function shareSelection(session) {
  const {client} = session;
  const changed = changeDetector();
  let cancel = () => {};
  function share(isUrgent = false) {
    const entities = session.entities.map(({id, name, path}) => ({id, name, path}));
    const selection = {...session.target, frame: session.pastFrame, entities};
    if (!changed([selection, client.isConnected]) && !isUrgent) return;
    const cancelOld = cancel;
    cancel = session.target ? client.hold('diorama/select', selection) : () => {};
    cancelOld();
  }
  session.on(['entities', 'connection'], share);
  // Of several pages, the one that spoke last counts.
  addEventListener('focus', () => share(true));
}

/** @param {Session} session */
export function watchSelection(session) {
  const read = coalesced(
    async () => {
      const {selection, performed} = session;
      const entities = await Promise.all(selection.map((id) => readEntity(session, id)));
      if (selection !== session.selection || performed !== session.performed) return;
      session.entities = entities.flatMap((entity) => (entity ? {components: [], ...entity} : []));
      session.emit('entities');
    },
    () => session.rest(),
  );
  session.on(['selection', 'target', 'change'], read);
  shareSelection(session);
}
