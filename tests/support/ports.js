// Keeps tests off what is not theirs. Once this is imported, a TCP connection from this process
// throws unless this process, or one that it started, is listening on the port.
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';

const interfaces = Object.values(os.networkInterfaces()).flat();
const thisMachine = new Set(['localhost', ...interfaces.map(({address}) => address)]);

/** For each port that has passed: the descriptor in /proc that listened on it, and its socket. */
const passed = new Map();

/** A process may end, and take its files in /proc with it, at any moment. */
function unlessGone(read, otherwise) {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

const textOf = (file) => unlessGone(() => fs.readFileSync(file, 'utf8'), '');
const socketAt = (descriptor) => unlessGone(() => fs.readlinkSync(descriptor), '');

/** The sockets that listen on a port, with their `address` as the kernel writes it. */
export function listenersOn(port) {
  const LISTENING = '0A';
  return `${textOf('/proc/net/tcp')}${textOf('/proc/net/tcp6')}`
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, local, , state]) => state === LISTENING && parseInt(local.split(':')[1], 16) === port)
    .map((fields) => ({address: fields[1].split(':')[0], socket: `socket:[${fields[9]}]`}));
}

/** The open descriptors of this process and of its descendants. */
function ownDescriptors() {
  const parentOf = (pid) => /^PPid:\s*(\d+)/m.exec(textOf(`/proc/${pid}/status`))?.[1];
  const processes = fs.readdirSync('/proc').filter(Number).map((pid) => [pid, parentOf(pid)]);
  const family = new Set([String(process.pid)]);
  for (const member of family) for (const [pid, parent] of processes) if (parent === member) family.add(pid);
  return [...family].flatMap((pid) =>
    unlessGone(() => fs.readdirSync(`/proc/${pid}/fd`), []).map((fd) => `/proc/${pid}/fd/${fd}`),
  );
}

export function isOwnPort(host, port) {
  if (!thisMachine.has(host)) return false;
  const known = passed.get(port);
  if (known && socketAt(known.descriptor) === known.socket) return true;
  const descriptors = new Map(ownDescriptors().map((descriptor) => [socketAt(descriptor), descriptor]));
  const listeners = listenersOn(port).map(({socket}) => ({socket, descriptor: descriptors.get(socket)}));
  if (!listeners.length || listeners.some(({descriptor}) => !descriptor)) return false;
  passed.set(port, listeners[0]);
  return true;
}

export function assertOwnPort(host, port) {
  if (!isOwnPort(host, port)) throw new Error(`no server of this test listens on ${host} port ${port}`);
}

/** The host and port of an http URL, as net.connect takes them. */
export function endpointOf(url) {
  const {hostname, port} = new URL(url);
  return {host: hostname.replace(/[[\]]/g, ''), port: Number(port || 80)};
}

// http, fetch, ws and the SDKs all end here. net.connect passes its arguments on as one array.
const {connect} = net.Socket.prototype;
net.Socket.prototype.connect = function (...given) {
  const [first, second] = given.flat();
  const byPosition = () =>
    isNaN(first) ? {path: first} : {port: first, host: typeof second === 'string' && second};
  const {path, host, port} = typeof first === 'object' ? first : byPosition();
  if (!path) assertOwnPort(host || 'localhost', Number(port));
  return connect.apply(this, given);
};
