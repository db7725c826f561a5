import assert from 'node:assert/strict';
import net from 'node:net';
import test from 'node:test';
import {Server, startServer} from '../support/harness.js';
import {listening} from '../support/network.js';
import {endpointOf, isOwnPort} from '../support/ports.js';

test('a_port_is_the_tests_own_only_while_its_server_listens', async (t) => {
  const server = await startServer(listening, t);
  const {host, port} = endpointOf(await server.address());
  assert.equal(isOwnPort(host, port), true);
  await server.stop();
  assert.equal(isOwnPort(host, port), false);
});

test('an_announced_address_is_checked_before_any_test_has_it', async () => {
  const server = Object.assign(new Server(), {stderr: 'listening on http://[::1]:0/\n'});
  await assert.rejects(server.address(), /no server of this test listens on ::1 port 0/);
});

test('a_connection_to_another_host_throws', async (t) => {
  const {port} = endpointOf(await (await startServer(listening, t)).address());
  const lookup = () => assert.fail('the name was looked up');
  assert.throws(() => net.connect({host: 'mock.invalid', port, lookup}), /no server of this test/);
});
