// What a seat's link opens: one team's view of a run, over the server's WebSocket.
import {ignoreRefusal, SocketClient} from '../common/client.js';
import {RemoteGame} from './remote_game.js';

const handle = new URLSearchParams(location.search).get('token') ?? '';

async function onConnection() {
  if (!client.isConnected) return game.page.cover('Waiting for the host…');
  await client.request('resources/subscribe', {uri: game.viewUri});
  await game.open();
}

const client = new SocketClient('seat', handle, {
  onConnection: () => onConnection().catch(ignoreRefusal),
  onNotification: () => game.refresh(),
});
const game = new RemoteGame(client, handle);
client.connect();
