// One server, browser and inspector for all the tests of a file.
import assert from 'node:assert/strict';
import {after, before} from 'node:test';
import {isDeepStrictEqual} from 'node:util';
import {Game, eventually, startServer} from '../support/harness.js';
import {listening} from '../support/network.js';
import {Inspector, launchBrowser} from './browser.js';

/** Waits until `read` gives the value, and says what it gave where it never does. */
export async function becomes(read, expected) {
  let last;
  await eventually(async () => isDeepStrictEqual((last = await read()), expected)).catch((error) => {
    assert.deepEqual(last, expected);
    throw error;
  });
}

/** `onOpen` is given the server, browser, inspector and page, at the start and after each `restart`. */
export function shareInspector(files, onOpen) {
  const shared = {};
  before(async () => {
    [shared.server, shared.browser] = await Promise.all([startServer({...listening, files}), launchBrowser()]);
    shared.inspector = await Inspector.open(shared.browser, shared.server);
    shared.page = shared.inspector.page;
    onOpen(shared);
  });
  after(async () => {
    try {
      await shared.inspector.close();
    } finally {
      await shared.browser.close();
      await shared.server.stop();
    }
  });
  let count = 0;
  return {
    /** Writes a scene of these entities, opens it, and returns its name. */
    async open(entities, keys) {
      const scene = `Open${++count}`;
      shared.server.writeFiles({[`${scene}.scene.json`]: {format: 1, entities, ...keys}});
      await shared.page.evaluate(() => dispatchEvent(new Event('focus'))); // so that it looks for new scenes now
      await shared.inspector.show(scene);
      return scene;
    },
    play: async () => new Game(shared.server, {run: await shared.inspector.play()}),
    entityOf: async (scene, entity) => (await shared.server.call('entity_get', {scene, entity})).entity,
    /** Starts the server again with the same flags, and does `meanwhile` while it is away. */
    async restart(meanwhile) {
      await shared.server.stop();
      await shared.page.getByText('Reconnecting').waitFor();
      await meanwhile?.();
      shared.server = shared.inspector.server = await startServer({...listening, folder: shared.server.folder});
      onOpen(shared);
      await shared.server.address();
      await shared.page.getByText('Connected', {exact: true}).waitFor({state: 'attached'});
    },
  };
}
