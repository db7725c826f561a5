// Clients for the tests of a server that listens.
import assert from 'node:assert/strict';
import {once} from 'node:events';
import http from 'node:http';
import net from 'node:net';
import {createInterface} from 'node:readline';
import WebSocket from 'ws';
import {Client} from './harness.js';
import {endpointOf} from './ports.js';

export const token = 'a test/token+1';
export const bearer = {authorization: `Bearer ${token}`};

/** Options for `startServer` and `shareServer`. */
export const listening = {flags: ['--listen', '0'], env: {DIORAMA_TOKEN: token}};

export async function socketUrl(server, secret = token) {
  return `${(await server.address()).replace('http', 'ws')}mcp?token=${encodeURIComponent(secret)}`;
}

/** A Client on a WebSocket, which it has as `socket`. */
export async function connectSocket(server, {secret, name, initialize = true} = {}) {
  const socket = new WebSocket(await socketUrl(server, secret), 'mcp', {maxPayload: 0});
  const client = Object.assign(new Client((text) => socket.send(text)), {socket});
  socket.on('message', (data) => client.receive(data.toString()));
  socket.on('close', () => client.lose(new Error('the WebSocket closed')));
  await once(socket, 'open');
  socket.on('error', () => {});
  if (initialize) await client.initialize(name);
  return client;
}

/** Resolves to the response once its head has come. Unlike fetch, it can send any header. */
export async function begin(server, {method = 'POST', path = '/mcp', headers = bearer, body}) {
  const request = http.request(new URL(path, await server.address()), {method, headers});
  request.end(typeof body === 'object' ? JSON.stringify(body) : body);
  const [response] = await once(request, 'response');
  request.on('error', () => {});
  return response.setEncoding('utf8');
}

/** One request. `messages` are those of its JSON or of its stream of events. */
export async function send(server, options) {
  const response = await begin(server, options);
  let text = '';
  for await (const part of response) text += part;
  const type = response.headers['content-type'];
  const texts = type === 'application/json' ? [text] : text.match(/(?<=^data: ).*/gm);
  const messages = (texts ?? []).map((each) => JSON.parse(each));
  return {status: response.statusCode, headers: response.headers, text, messages};
}

/** A Client on Streamable HTTP, with the `headers` of its session. */
export async function connectHttp(server, {name, secret = token} = {}) {
  const headers = {authorization: `Bearer ${secret}`};
  const post = async (body) => {
    const response = await begin(server, {headers, body});
    assert.ok(response.statusCode < 300, response.statusMessage);
    headers['mcp-session-id'] ??= response.headers['mcp-session-id'];
    for await (const line of createInterface({input: response}))
      if (/^(data: )?\{/.test(line)) client.receive(line.replace(/^data: /, ''));
  };
  const client = new Client((body) => post(body).catch((error) => client.lose(error)));
  await client.initialize(name);
  return Object.assign(client, {headers});
}

/** A bare connection, with all that it has received as `text`. */
export async function connectRaw(server) {
  const socket = Object.assign(net.connect(endpointOf(await server.address())), {text: ''});
  socket.setEncoding('utf8').on('data', (part) => (socket.text += part));
  await once(socket, 'connect');
  return socket.on('error', () => {});
}

/** `params` as the 2026 protocol wants them. */
export function stateless(params = {}, version = '2026-07-28') {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': version,
    'io.modelcontextprotocol/clientCapabilities': {},
    ...params._meta,
  };
  return {...params, _meta};
}
