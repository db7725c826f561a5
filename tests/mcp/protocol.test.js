import assert from 'node:assert/strict';
import test from 'node:test';
import {shareServer, startServer} from '../support/harness.js';
import {stateless} from '../support/network.js';
import {checkMessage, withoutSchemas} from './schemas.js';

const server = shareServer();
const versions = ['2026-07-28', '2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];
const fresh = (t) => startServer({initialize: false}, t);

function answerTo(text, to = server) {
  to.write(text);
  return to.notified();
}

test('initialize_agrees_on_a_version', async (t) => {
  const client = await fresh(t);
  for (const version of versions.slice(1))
    assert.equal((await client.initialize('a', version)).protocolVersion, version);
  const {protocolVersion, instructions} = await client.initialize('a', '1999-01-01');
  assert.equal(protocolVersion, '2025-11-25');
  assert.ok(Buffer.byteLength(instructions) < 2000);
});

test('a_stateless_request_needs_its_meta_and_a_known_version', async (t) => {
  const client = await fresh(t);
  const errorOf = async (...request) => (await client.request(...request)).error;
  assert.equal((await errorOf('tools/list')).code, -32602);
  const _meta = {'io.modelcontextprotocol/protocolVersion': versions[0]};
  assert.equal((await errorOf('tools/list', {_meta})).code, -32602);
  const {code, data} = await errorOf('tools/list', stateless({}, '2099-01-01'));
  assert.deepEqual([code, data], [-32022, {supported: versions, requested: '2099-01-01'}]);
  const {result} = await client.request('server/discover', stateless());
  assert.deepEqual([result.resultType, result.supportedVersions], ['complete', versions]);
});

test('every_listed_version_may_be_named_in_a_request', async (t) => {
  for (const client of [await fresh(t), server])
    for (const version of versions) {
      const ask = (method, params) => client.request(method, stateless(params, version));
      assert.deepEqual((await ask('server/discover')).result.supportedVersions, versions);
      assert.equal((await ask('prompts/list')).result.resultType, version === versions[0] ? 'complete' : undefined);
      const {error} = await ask('resources/read', {uri: 'diorama://help/nothing-like-it'});
      assert.equal(error.code, version === versions[0] ? -32602 : -32002);
    }
});

test('every_list_refuses_a_cursor_that_it_did_not_give_out', async () => {
  for (const method of ['tools/list', 'prompts/list', 'resources/list', 'resources/templates/list'])
    for (const inEra of [(params) => params, stateless]) {
      const ask = (cursor) => server.request(method, inEra({cursor}));
      for (const cursor of ['nonsense', '999999', '-1', 1, {}])
        assert.equal((await ask(cursor)).error?.code, -32602, `${method} ${cursor}`);
      const {result} = await ask(undefined);
      for (const cursor of [null, '']) assert.deepEqual((await ask(cursor)).result, result);
    }
});

test('a_prompt_does_not_take_one_word_for_the_whole_request', async () => {
  for (const {name, arguments: [argument]} of (await server.request('prompts/list')).result.prompts) {
    const get = (given) => server.request('prompts/get', {name, arguments: given});
    const textFor = async (value) => (await get({[argument.name]: value})).result.messages[0].content.text;
    assert.equal(argument.required, false);
    assert.match(await textFor('a'), /: a\n\nThat may be only the first word .* ask me/);
    for (const nothing of [undefined, null, '', ' ']) assert.match(await textFor(nothing), /: \(not given\)\n\nGo by .* ask me/);
    assert.match(await textFor('a slow duel'), /: a slow duel\n\n(?!.*ask me)/s);
    for (const wrong of [{misspelt: 'a duel'}, {[argument.name]: 7}, 'a duel']) assert.equal((await get(wrong)).error.code, -32602);
  }
});

test('each_era_has_its_own_methods_and_codes', async () => {
  const codeOf = async (...request) => (await server.request(...request)).error?.code;
  const missing = {uri: 'diorama://help/nothing-like-it'};
  assert.equal(await codeOf('ping'), undefined);
  assert.equal(await codeOf('ping', stateless()), -32601);
  assert.equal(await codeOf('resources/read', missing), -32002);
  assert.equal(await codeOf('resources/read', stateless(missing)), -32602);
  assert.equal(await codeOf('peer/call', {name: 'help', client: 'someone else'}), -32601);
  const {error} = await server.request('tools/call', {name: 'hlep'});
  assert.deepEqual([error.code, error.data.choices[0]], [-32602, 'help']);
});

test('every_kind_of_reply_fits_the_published_schema', {skip: withoutSchemas}, async (t) => {
  const requests = [
    ['tools/list'],
    ['tools/call', {name: 'help'}],
    ['tools/call', {name: 'help', arguments: {wrong: 1}}],
    ['tools/call', {name: 'nothing'}],
    ['resources/list'],
    ['resources/templates/list'],
    ['resources/read', {uri: 'diorama://help/tables'}],
    ['resources/subscribe', {uri: 'diorama://help/tables'}],
    ['prompts/list'],
    ['prompts/get', {name: 'make_game', arguments: {idea: 'Snap'}}],
    ['ping'],
  ];
  for (const version of versions.slice(0, 3)) {
    const client = await fresh(t);
    const isStateless = version === versions[0];
    const hello = {protocolVersion: version, capabilities: {}, clientInfo: {name: 'a', version: '1'}};
    for (const [method, params] of [isStateless ? ['server/discover'] : ['initialize', hello], ...requests])
      checkMessage(version, await client.request(method, isStateless ? stateless(params) : params), method);
    if (!isStateless) continue;
    const notifications = {resourcesListChanged: true, resourceSubscriptions: ['diorama://help/tables']};
    const listening = client.request('subscriptions/listen', stateless({notifications}));
    checkMessage(version, await client.notified());
    await client.stop();
    checkMessage(version, await listening, 'subscriptions/listen');
  }
});

test('a_malformed_message_gets_an_error_and_the_server_goes_on', async () => {
  for (const [text, code, id] of [
    ['{"jsonrpc": "2.0", "id": 1, "method": "pi', -32700],
    [Buffer.from([0xc3]).toString('latin1'), -32700],
    ['7', -32600],
    ['{"jsonrpc": "1.0", "id": "a", "method": "ping"}', -32600, 'a'],
    ['{"jsonrpc": "2.0", "id": {}, "method": "ping"}', -32600],
    ['{"jsonrpc": "2.0", "id": "b"}', -32600, 'b'],
    ['{"jsonrpc": "2.0", "id": "c", "method": "ping", "params": []}', -32600, 'c'],
    ['{"jsonrpc": "2.0", "id": "d", "method": "nothing"}', -32601, 'd'],
    ['{"jsonrpc": "2.0", "id": "e", "method": "tools/call"}', -32602, 'e'],
  ]) {
    const answer = await answerTo(text);
    assert.deepEqual([answer.error.code, answer.id], [code, id], text);
  }
});

test('blank_lines_a_byte_order_mark_and_crlf_are_read', async () => {
  const answer = await answerTo('\r\n\n\ufeff{"jsonrpc": "2.0", "id": "x", "method": "ping"}\r');
  assert.deepEqual(answer, {jsonrpc: '2.0', id: 'x', result: {}});
});

test('only_the_versions_that_have_batches_take_them', async (t) => {
  const batch = JSON.stringify([
    {jsonrpc: '2.0', id: 'a', method: 'ping'},
    {jsonrpc: '2.0', method: 'notifications/initialized'},
    {jsonrpc: '2.0', id: 'b', method: 'nothing'},
  ]);
  assert.equal((await answerTo(batch)).error.code, -32600);
  const client = await fresh(t);
  await client.initialize('a', '2025-03-26');
  const replies = await answerTo(batch, client);
  assert.deepEqual(replies.map(({id, error}) => [id, error?.code]), [['a', undefined], ['b', -32601]]);
  const empty = await answerTo('[]', client);
  assert.deepEqual([empty.id, empty.error.code], [null, -32600]);
});

test('a_request_past_a_limit_is_refused_under_its_own_id', async () => {
  const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));
  const huge = await server.fails('help', {topic: 'x'.repeat(32 << 20)});
  assert.equal(huge.code, 'limit');
  assert.match(huge.message, /32 MiB/);
  // The message, its params and its arguments are three of the levels.
  assert.equal((await server.fails('help', {topic: nested(253)})).code, 'invalid_argument');
  const deep = await server.fails('help', {topic: nested(254)});
  assert.equal(deep.code, 'limit');
  assert.match(deep.message, /256 deep/);
});

test('json_that_cannot_be_held_is_the_tools_error', async () => {
  for (const value of ['1e999', '123456789012345678901234567890', '"\\ud800"', '"a\\u0000b"']) {
    const params = `{"name": "help", "arguments": {"topic": ${value}}}`;
    const {id, result} = await answerTo(`{"jsonrpc": "2.0", "method": "tools/call", "params": ${params}, "id": "\\"}"}`);
    assert.deepEqual([id, JSON.parse(result.content[0].text).error.code], ['"}', 'invalid_argument']);
  }
});

test('a_large_request_keeps_its_place_in_the_order', async () => {
  const order = [];
  const ping = (padding) => server.request('ping', {padding}).then(() => order.push(padding.length));
  await Promise.all([ping('x'.repeat(2 << 20)), ping('')]);
  assert.deepEqual(order, [2 << 20, 0]);
});

test('a_reply_is_compact_text_and_the_same_as_structured_content', async () => {
  const {content, structuredContent} = await server.result('help');
  assert.deepEqual(content, [{type: 'text', text: JSON.stringify(structuredContent)}]);
});

test('the_tool_list_suits_strict_clients', async () => {
  const response = await server.request('tools/list', stateless());
  const {tools} = response.result;
  assert.ok(tools.length <= 42 && Buffer.byteLength(JSON.stringify(response)) < 28_000);
  const check = ({type, properties = {}, required = [], items, enum: choices = [], description = '', ...rest}) => {
    assert.deepEqual(rest, {});
    assert.match(type, /^(string|integer|number|boolean|array|object)$/);
    assert.ok([description, ...choices].every((text) => typeof text === 'string'));
    assert.ok(required.every((name) => name in properties));
    assert.equal(type === 'array', items !== undefined);
    Object.values({...properties, ...(items && {items})}).forEach(check);
  };
  for (const {inputSchema, annotations} of tools) {
    check(inputSchema);
    assert.deepEqual([annotations.readOnlyHint, annotations.destructiveHint].map((hint) => typeof hint), ['boolean', 'boolean']);
    assert.equal(annotations.openWorldHint, false);
  }
});

test('every_tool_refuses_an_unknown_argument', async () => {
  for (const {name} of (await server.request('tools/list')).result.tools) {
    const {code, message} = await server.fails(name, {nonsense: 1});
    assert.equal(code, 'invalid_argument');
    assert.ok(message.startsWith(`${name} has no argument "nonsense".`), message);
  }
});
