// The page inside a chat, by the MCP Apps extension. Its host passes calls on to the server, and
// no notifications back, so it polls.
import {Client, report} from '../common/client.js';
import {iconButton} from '../common/dom.js';
import {RemoteGame} from './remote_game.js';

const POLL = {playing: 0, paused: 500}; // milliseconds between one view and asking for the next
const BAR_HEIGHT = 32;

/** @type {RemoteGame | undefined} */
let game;
let isOpen = true;

/** @param {string} run */
async function play(run) {
  const remote = (game = new RemoteGame(client, run));
  remote.page.addTools(iconButton('pause', 'Pause', () => remote.setPlaying(!remote.isPlaying)));
  await remote.open().catch((error) => remote.page.cover(error.message));
  while (isOpen) {
    await new Promise(requestAnimationFrame); // which a page that is out of sight does not get
    await remote.refresh();
    await new Promise((resolve) =>
      setTimeout(resolve, POLL[remote.isPlaying ? 'playing' : 'paused']),
    );
  }
}

/** @param {string} method @param {Json} params */
function onNotification(method, params) {
  if (method === 'ui/resource-teardown') isOpen = false;
  const run = params.arguments?.run ?? params.structuredContent?.run;
  const namesRun = ['ui/notifications/tool-input', 'ui/notifications/tool-result'].includes(method);
  if (namesRun && run && !game) play(run);
}

const client = new Client((message) => {
  parent.postMessage(message, '*');
  return true;
}, onNotification);

addEventListener('message', ({source, data}) => {
  if (source === parent && data?.jsonrpc === '2.0') client.receive(data);
});

async function initialize() {
  const {hostContext} = await client.request('ui/initialize', {
    protocolVersion: '2026-01-26',
    appInfo: {name: 'Diorama', version: '1'},
    appCapabilities: {},
  });
  client.send({method: 'ui/notifications/initialized', params: {}});
  const most = hostContext?.containerDimensions?.maxHeight ?? Infinity;
  const height = Math.min(Math.max(Math.round((innerWidth * 9) / 16), 270) + BAR_HEIGHT, most);
  client.send({method: 'ui/notifications/size-changed', params: {height}});
}

initialize().catch(report);
