import assert from 'node:assert/strict';
import {once} from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {after, test} from 'node:test';
import {setTimeout as sleep} from 'node:timers/promises';
import WebSocket from 'ws';
import {Server, eventually, makeProject, root, runProgram, shareServer, startServer} from '../support/harness.js';
import {bearer, begin, connectHttp, connectRaw, connectSocket, listening} from '../support/network.js';
import {send, socketUrl, stateless, token} from '../support/network.js';
import {endpointOf, listenersOn} from '../support/ports.js';

const server = shareServer(listening);
const ping = {jsonrpc: '2.0', id: 1, method: 'ping'};
const pong = '{"jsonrpc":"2.0","id":1,"result":{}}';
const pageText = fs.readFileSync(path.join(root, 'server/web/inspector/index.html'), 'utf8');
const pingText = JSON.stringify(ping);

const statusOf = async (options, to = server) => (await send(to, {body: ping, ...options})).status;
const head = (...lines) =>
  ['POST /mcp HTTP/1.1', 'Host: localhost', `Authorization: Bearer ${token}`, ...lines, '', ''].join('\r\n');
const rawPing = head(`Content-Length: ${pingText.length}`) + pingText;

async function upgradeStatus(url, options) {
  const socket = new WebSocket(url, options).on('error', () => {});
  const [response] = await Promise.race([
    once(socket, 'upgrade'),
    once(socket, 'unexpected-response').then((pair) => pair.slice(1)),
  ]);
  socket.terminate();
  return response.statusCode;
}

function modern(method, params, headers) {
  return send(server, {
    headers: {...bearer, 'mcp-protocol-version': '2026-07-28', 'mcp-method': method, ...headers},
    body: {jsonrpc: '2.0', id: 1, method, params},
  });
}

// Two connections that idle while the other tests run, for the last test to look at.
const idling = startServer(listening).then(async (own) => {
  const socket = await connectRaw(own);
  socket.write(rawPing);
  const stream = await begin(own, {method: 'GET', headers: (await connectHttp(own)).headers});
  return {own, socket, stream, since: Date.now()};
});
after(async () => {
  const {own, socket, stream} = await idling;
  for (const connection of [socket, stream]) connection.destroy();
  await own.stop();
});

test('only_loopback_is_bound', async () => {
  const {port} = endpointOf(await server.address());
  assert.deepEqual(listenersOn(port).map(({address}) => address), ['0100007F']);
});

test('http_needs_the_token_in_a_header', async () => {
  assert.equal(await statusOf({}), 200);
  assert.equal(await statusOf({headers: {authorization: `bearer  ${token}`}}), 200);
  assert.equal(await statusOf({headers: {}}), 401);
  assert.equal(await statusOf({headers: {authorization: `Bearer ${token.slice(0, -1)}`}}), 401);
  assert.equal(await statusOf({headers: {}, path: `/mcp?token=${encodeURIComponent(token)}`}), 401);
});

test('a_refusal_reaches_a_client_that_is_still_sending', async () => {
  assert.equal(await statusOf({headers: {}, body: ' '.repeat(8 << 20)}), 401);
});

test('a_foreign_host_or_origin_is_refused', async () => {
  const {host, port} = new URL(await server.address());
  const url = await socketUrl(server);
  for (const [headers, isKnown] of [
    [{origin: `http://${host}`}, true],
    [{origin: `http://localhost:${port}`}, true],
    [{host: `LOCALHOST:${port}`}, true],
    [{origin: 'http://elsewhere.example'}, false],
    [{origin: `http://127.0.0.1.elsewhere.example:${port}`}, false],
    [{origin: `http://${host}.elsewhere.example`}, false],
    [{origin: 'http://localhost:1'}, false],
    [{origin: 'null'}, false],
    [{origin: `http://${'a'.repeat(6000)}.example`}, false],
    [{host: `elsewhere.example:${port}`}, false],
    [{host: 'elsewhere.example', origin: 'http://elsewhere.example'}, false],
  ]) {
    const label = JSON.stringify(headers).slice(0, 80);
    assert.equal(await statusOf({headers: {...bearer, ...headers}}), isKnown ? 200 : 403, label);
    assert.equal(await upgradeStatus(url, {headers}), isKnown ? 101 : 403, label);
  }
});

test('a_websocket_needs_the_token_and_the_path', async () => {
  const url = await socketUrl(server);
  assert.equal(await upgradeStatus(url.split('?')[0], {headers: bearer}), 101);
  assert.equal(await upgradeStatus(url.split('?')[0]), 401);
  assert.equal(await upgradeStatus(await socketUrl(server, 'wrong')), 401);
  assert.equal(await upgradeStatus(url.replace('/mcp', '/other')), 404);
});

test('an_offer_of_another_protocol_is_ignored_on_each_request_of_a_connection', async () => {
  const socket = await connectRaw(server);
  const chunked = `${pingText.length.toString(16)}\r\n${pingText}\r\n0\r\n\r\n`;
  const ask = async (request, ending) => {
    socket.text = '';
    socket.write(request);
    await eventually(() => socket.text.endsWith(ending));
    assert.match(socket.text, /^HTTP\/1.1 200 /, request);
  };
  await ask(rawPing, pong);
  for (const protocol of ['h2c', 'TLS/1.2', 'h2c, other/2']) {
    const offer = ['Connection: Upgrade, HTTP2-Settings', `Upgrade: ${protocol}`, 'HTTP2-Settings: AAMAAABk'];
    await ask(head(...offer, `Content-Length: ${pingText.length}`) + pingText, pong);
    await ask(head(...offer, 'Transfer-Encoding: chunked') + chunked, pong);
    await ask(head(...offer).replace('POST /mcp', 'GET /'), pageText);
  }
  await ask(head('Connection: Upgrade', 'Upgrade: websocket', `Content-Length: ${pingText.length}`) + pingText, pong);
  socket.destroy();
  assert.equal(await statusOf({headers: {connection: 'Upgrade', upgrade: 'h2c'}}), 401);
});

test('a_websocket_may_follow_other_requests_and_bring_its_first_message', async () => {
  const socket = await connectRaw(server);
  socket.write(rawPing);
  await eventually(() => socket.text.endsWith(pong));
  const upgrade = ['Connection: keep-alive, Upgrade', 'Upgrade: WebSocket', 'Sec-WebSocket-Version: 13'];
  const request = head(...upgrade, `Sec-WebSocket-Key: ${'A'.repeat(22)}==`).replace('POST', 'GET');
  const frame = Buffer.from([0x81, 0x80 + pingText.length, 0, 0, 0, 0, ...Buffer.from(pingText)]);
  socket.write(Buffer.concat([Buffer.from(request), frame]));
  await eventually(() => socket.text.split(pong).length === 3);
  assert.match(socket.text, /HTTP\/1.1 101 /);
  socket.destroy();
});

test('the_page_needs_the_token_and_has_a_strict_policy', async () => {
  const get = (path) => send(server, {method: 'GET', path, headers: {}});
  const query = `?token=${encodeURIComponent(token)}`;
  const page = await get(`/${query}`);
  assert.equal(page.status, 200);
  assert.match(page.text, /^<!doctype html>/i);
  assert.match(page.headers['content-security-policy'], /default-src 'none'; script-src 'self';/);
  for (const path of ['/', '/index.html', '/inspector/index.html', '/nothing']) assert.equal((await get(path)).status, 401);
  assert.equal((await get(`/.diorama/token${query}`)).status, 404);
  assert.ok(server.stderr.includes(`inspector: ${await server.address()}?token=a+test%2Ftoken%2B1\n`));
});

test('a_script_or_style_is_served_at_its_path_and_at_its_name_alone', async () => {
  for (const file of ['inspector/main.js', 'inspector/style.css', 'common/paint.js']) {
    for (const route of [file, path.basename(file)]) {
      const {text} = await send(server, {method: 'GET', path: `/${route}`, headers: {}});
      assert.equal(text, fs.readFileSync(path.join(root, 'server/web', file), 'utf8'));
    }
  }
});

test('two_posts_in_one_write_do_not_hang_the_server', async () => {
  const socket = await connectRaw(server);
  socket.write(rawPing + rawPing);
  await once(socket, 'close');
  assert.match(socket.text, /Connection: close/);
  assert.ok(socket.text.endsWith(pong));
  assert.equal(await statusOf({}), 200);
});

test('pipelined_requests_for_pages_are_all_answered', async () => {
  const socket = await connectRaw(server);
  socket.write(head().replace('POST /mcp', 'GET /').repeat(3) + rawPing);
  await eventually(() => socket.text.endsWith(pong));
  assert.equal(socket.text.split(pageText).length, 4);
  socket.destroy();
});

test('a_connection_is_kept_unless_its_client_says_otherwise', async () => {
  const kept = await connectRaw(server);
  for (const count of [1, 2]) {
    kept.write(`${rawPing}\r\n`);
    await eventually(() => kept.text.split(pong).length === count + 1);
  }
  kept.end(rawPing);
  await once(kept, 'close');
  assert.equal(kept.text.split(pong).length, 4);
  for (const request of [rawPing.replace('HTTP/1.1', 'HTTP/1.0'), rawPing.replace('Host', 'Connection: close\r\nHost')]) {
    const socket = await connectRaw(server);
    socket.write(request);
    await once(socket, 'close');
    assert.ok(socket.text.endsWith(pong));
  }
});

test('long_headers_are_read', async () => {
  assert.equal(await statusOf({headers: {cookie: 'c'.repeat(12_000), ...bearer}}), 200);
});

test('a_chunked_body_is_decoded_however_it_is_cut', async () => {
  const socket = (await connectRaw(server)).setNoDelay();
  const rest = pingText.slice(10);
  for (const byte of `${head('Transfer-Encoding: chunked')}A;x=1\r\n${pingText.slice(0, 10)}\r\n${rest.length.toString(16)}\r\n${rest}\r\n0\r\nT: 1\r\n\r\n`) {
    socket.write(byte);
    await sleep(1);
  }
  await eventually(() => socket.text.endsWith(pong));
});

test('a_malformed_request_is_refused', async () => {
  for (const [request, status] of [
    [`${head('Transfer-Encoding: chunked')}zz\r\n`, 400],
    [head('Content-Length: -1'), 400],
    [head('Content-Length: 0'), 400],
    [head('Content-Length: 2', 'Transfer-Encoding: chunked'), 400],
    [head('Transfer-Encoding: gzip, chunked'), 400],
    ['Good morning\r\n\r\n', 400],
    [head('Connection: Upgrade', 'Upgrade: websocket').replace('POST', 'GET'), 400],
    [head('Host: localhost', 'Content-Length: 2'), 403],
    [head(`Cookie: ${'c'.repeat(80 << 10)}`), 431],
    [head(), 411],
    [head(`Content-Length: ${(32 << 20) + 1}`), 413],
  ]) {
    const socket = await connectRaw(server);
    socket.write(request);
    await eventually(() => socket.text);
    assert.match(socket.text, new RegExp(`^HTTP/1.1 ${status} `), request);
    socket.destroy();
  }
});

test('expect_100_continue_is_answered', async () => {
  const socket = await connectRaw(server);
  socket.write(head(`Content-Length: ${pingText.length}`, 'Expect: 100-continue'));
  await eventually(() => socket.text === 'HTTP/1.1 100 Continue\r\n\r\n');
  socket.write(pingText);
  await eventually(() => socket.text.endsWith(pong));
  socket.destroy();
});

test('headers_must_agree_with_a_stateless_body', async () => {
  const params = stateless({name: 'help'});
  const codeWith = async (headers) => {
    const {status, messages} = await modern('tools/call', params, headers);
    return [status, messages[0].error?.code];
  };
  assert.deepEqual(await codeWith({'mcp-name': 'help  '}), [200, undefined]);
  assert.deepEqual(await codeWith({'mcp-name': '=?base64?aGVscA==?='}), [200, undefined]);
  assert.deepEqual(await codeWith({}), [400, -32020]);
  assert.deepEqual(await codeWith({'mcp-name': 'Help'}), [400, -32020]);
  assert.deepEqual(await codeWith({'mcp-name': 'help', 'mcp-method': 'ping'}), [400, -32020]);
  const older = {'mcp-name': 'help', 'mcp-protocol-version': '2025-11-25'};
  assert.deepEqual(await codeWith(older), [400, -32020]);
});

test('an_older_version_in_a_body_needs_the_same_in_its_header', async () => {
  const older = stateless({}, '2025-06-18');
  const agreeing = await modern('server/discover', older, {'mcp-protocol-version': '2025-06-18'});
  assert.ok(agreeing.messages[0].result.supportedVersions.includes('2025-06-18'));
  assert.equal((await modern('server/discover', older)).messages[0].error.code, -32020);
});

test('stateless_faults_have_their_http_status', async () => {
  const future = {'mcp-protocol-version': '2099-01-01'};
  for (const [response, status, code] of [
    [await modern('tools/list', {}), 400, -32602],
    [await modern('ping', stateless()), 404, -32601],
    [await modern('tools/list', stateless({}, '2099-01-01'), future), 400, -32022],
    [await modern('tools/call', stateless({name: 'no'}), {'mcp-name': 'no'}), 200, -32602],
    [await send(server, {body: '{"broken'}), 400, -32700],
  ])
    assert.deepEqual([response.status, response.messages[0].error.code], [status, code]);
});

test('a_session_lasts_until_it_is_deleted', async () => {
  const {headers} = await connectHttp(server);
  assert.equal(await statusOf({headers, body: {jsonrpc: '2.0', method: 'notifications/x'}}), 202);
  const stream = await begin(server, {method: 'GET', headers});
  assert.equal(stream.headers['content-type'], 'text/event-stream');
  const ended = once(stream.resume(), 'end');
  assert.equal(await statusOf({headers, method: 'DELETE', body: ''}), 200);
  await ended;
  assert.equal(await statusOf({headers}), 404);
  assert.equal(await statusOf({method: 'GET', body: ''}), 405);
});

test('a_client_that_hangs_up_on_a_stream_leaves_the_loop_asleep', async () => {
  const {headers} = await connectHttp(server);
  (await begin(server, {method: 'GET', headers})).destroy();
  const odd = await connectRaw(server);
  odd.write('GET /client.js HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n');
  await once(odd, 'close');
  const ticks = () => {
    const fields = fs.readFileSync(`/proc/${server.child.pid}/stat`, 'utf8').split(' ');
    return Number(fields[13]) + Number(fields[14]);
  };
  await eventually(async () => ticks() === (await sleep(200), ticks()));
});

test('a_websocket_message_may_come_in_fragments_and_be_large', async () => {
  const client = await connectSocket(server);
  client.socket.send(pingText.slice(0, 9), {fin: false});
  client.socket.send(pingText.slice(9));
  assert.deepEqual(await client.notified(), JSON.parse(pong));
  const [large, huge, small] = await Promise.all([
    client.fails('help', {cursor: 'x'.repeat(2 << 20), topic: 'tables'}),
    client.fails('help', {topic: 'x'.repeat(32 << 20)}),
    client.call('help'),
  ]);
  assert.deepEqual([large.code, huge.code, typeof small.text], ['invalid_argument', 'limit', 'string']);
  client.socket.close();
});

test('a_busy_port_is_a_clear_error', async () => {
  const {port} = new URL(await server.address());
  const {status, stderr} = runProgram(['serve', makeProject(), '--listen', port]);
  assert.equal(status, 1);
  assert.match(stderr, new RegExp(`port ${port}: Address already in use`));
});

test('the_random_token_is_private_and_kept', async (t) => {
  const options = {flags: ['--listen', '0', '--no-stdio'], env: {DIORAMA_TOKEN: ''}, initialize: false};
  const first = await startServer({...options, stopSignal: 'SIGINT'}, t);
  const url = await first.address();
  const secret = first.readFile('.diorama/token');
  assert.match(secret, /^[0-9a-f]{32}$/);
  assert.equal(fs.statSync(path.join(first.folder, '.diorama/token')).mode & 0o777, 0o600);
  assert.equal(first.readFile('.diorama/.gitignore'), '*\n');
  assert.deepEqual(JSON.parse(first.readFile('.diorama/server.json')), {pid: first.child.pid, url});

  // A server that ends with clients still connected must free all the same.
  await connectSocket(first, {secret});
  const {headers} = await connectHttp(first, {secret});
  (await begin(first, {method: 'GET', headers})).on('error', () => {});
  await first.stop('SIGTERM');
  assert.ok(!fs.existsSync(path.join(first.folder, '.diorama/server.json')));
  const second = await startServer({...options, folder: first.folder, stopSignal: 'SIGINT'}, t);
  assert.equal(await statusOf({headers: {authorization: `Bearer ${secret}`}}, second), 200);
});

test('no_auth_is_for_loopback_only_and_still_checks_the_origin', async (t) => {
  const open = await startServer({flags: ['--listen', 'localhost:0', '--no-auth']}, t);
  open.address = async () => (await Server.prototype.address.call(open)).replace('localhost', '127.0.0.1');
  assert.equal(await statusOf({headers: {}}, open), 200);
  assert.equal(await statusOf({headers: {origin: 'http://elsewhere.example'}}, open), 403);
  const {status, stderr} = runProgram(['serve', open.folder, '--listen', '0.0.0.0:0', '--no-auth']);
  assert.equal(status, 1);
  assert.match(stderr, /only for a loopback address/);
});

const hasIpv6 = Object.values(os.networkInterfaces()).flat().some(({address}) => address === '::1');

test('an_ipv6_address_goes_in_brackets', {skip: !hasIpv6}, async (t) => {
  const six = await startServer({...listening, flags: ['--listen', '[::1]:0']}, t);
  assert.match(await six.address(), /^http:\/\/\[::1\]:[1-9]\d*\/$/);
  assert.equal(await statusOf({}, six), 200);
  assert.deepEqual((await (await connectSocket(six)).request('ping')).result, {});
});

test('an_idle_connection_outlives_five_seconds', async () => {
  const {socket, stream, since} = await idling;
  await sleep(Math.max(since + 6000 - Date.now(), 0));
  socket.write(rawPing);
  await eventually(() => socket.text.split(pong).length === 3);
  assert.equal(stream.readableEnded || stream.destroyed, false);
});
