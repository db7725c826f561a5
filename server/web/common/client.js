// MCP clients: one on the server's WebSocket, and what any other way to the server builds on.
import {notify} from './dom.js';

export class ToolError extends Error {
  /** @param {{code: string, message: string, choices?: string[]}} error */
  constructor({code, message, choices = []}) {
    super(message);
    this.code = code;
    this.choices = choices;
  }
}

/** Tells the person what the server refused. Any other error is thrown again. @param {unknown} error */
export function report(error) {
  if (!(error instanceof ToolError)) throw error;
  notify(error.message);
}

/** Ignores the server's refusal, for a read of what may since have been deleted. @param {unknown} error */
export function ignoreRefusal(error) {
  if (!(error instanceof ToolError)) throw error;
}

/**
 * Returns a function that asks for `work` to be done. Asking while it runs, or while it rests
 * afterwards, has it done once more.
 * @param {() => Promise<unknown>} work @param {() => number} [rest] milliseconds
 */
export function coalesced(work, rest = () => 0) {
  let isRunning = false;
  let isDue = false;
  return async () => {
    isDue = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isDue) {
        isDue = false;
        await work().catch(ignoreRefusal);
        if (rest()) await new Promise((resolve) => setTimeout(resolve, rest()));
      }
    } finally {
      isRunning = false;
    }
  };
}

const lost = () => new ToolError({code: 'offline', message: 'The server is not connected.'});

/**
 * For a long call. `signal` cancels it, and `onProgress` hears what share of it is done.
 * @typedef {{signal?: AbortSignal, onProgress?: (share: number) => void}} Watch
 */

/** JSON-RPC, over whatever `send` writes to and `receive` is fed from. */
export class Client {
  /** @type {Map<number, Watch & {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #pending = new Map();
  #lastId = 0;

  /**
   * @param {(message: Json) => boolean} send false where there is no connection
   * @param {(method: string, params: Json) => void} onNotification
   */
  constructor(send, onNotification) {
    this.send = (/** @type {Json} */ message) => send({jsonrpc: '2.0', ...message});
    this.onNotification = onNotification;
  }

  /** @param {Json} message */
  receive({id, method, params, result, error}) {
    if (method && id !== undefined) this.send({id, result: {}}); // a ping, or a farewell
    if (method === 'notifications/progress')
      return this.#pending.get(params.progressToken)?.onProgress?.(params.progress / params.total);
    if (method) return this.onNotification(method, params ?? {});
    const waiting = this.#pending.get(id);
    this.#pending.delete(id);
    if (error) waiting?.reject(new ToolError({code: 'protocol', message: error.message}));
    else waiting?.resolve(result);
  }

  failPending() {
    for (const {reject} of this.#pending.values()) reject(lost());
    this.#pending.clear();
  }

  /** @param {string} method @param {Json} [params] @param {Watch} [watch] @returns {Promise<any>} */
  request(method, params = {}, {signal, onProgress} = {}) {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      if (onProgress) params = {...params, _meta: {progressToken: id}};
      if (this.send({id, method, params})) this.#pending.set(id, {resolve, reject, onProgress});
      else reject(lost());
      signal?.addEventListener('abort', () => {
        if (!this.#pending.delete(id)) return;
        this.send({method: 'notifications/cancelled', params: {requestId: id}});
        reject(new ToolError({code: 'cancelled', message: 'Cancelled.'}));
      });
    });
  }

  /**
   * Makes a request that is never answered, and returns a function that cancels it.
   * @param {string} method @param {Json} params
   */
  hold(method, params) {
    const id = ++this.#lastId;
    this.send({id, method, params});
    return () => void this.send({method: 'notifications/cancelled', params: {requestId: id}});
  }

  /** A tool's reply. Throws a ToolError. @param {string} name @param {Json} [args] @param {Watch} [watch] */
  async call(name, args = {}, watch = {}) {
    const result = await this.request('tools/call', {name, arguments: args}, watch);
    if (result.isError) throw new ToolError(JSON.parse(result.content[0].text).error);
    return result.structuredContent ?? JSON.parse(result.content.at(-1).text);
  }

  /**
   * The items under `key` from up to `pages` pages of a tool's list.
   * @param {string} name @param {Json} args @param {string} key
   * @returns {Promise<{items: any[], hasMore: boolean}>}
   */
  async list(name, args, key, pages = 1) {
    const items = [];
    let cursor;
    do {
      const page = await this.call(name, {...args, cursor});
      items.push(...page[key]);
      cursor = page.nextCursor;
    } while (cursor && --pages > 0);
    return {items, hasMore: Boolean(cursor)};
  }

  /** A resource: parsed where it is JSON, else a Blob. @param {string} uri */
  async read(uri) {
    const [{mimeType, text, blob}] = (await this.request('resources/read', {uri})).contents;
    if (mimeType === 'application/json') return JSON.parse(text);
    const bytes = text ?? Uint8Array.from(atob(blob), (character) => character.charCodeAt(0));
    return new Blob([bytes], {type: mimeType});
  }

  /** A picture, sound or font of the project. @type {(name: string) => Promise<Blob>} */
  readMedia = (name) => this.read(`diorama://media/${encodeURIComponent(name)}`);
}

/** It reconnects for as long as the page is open. */
export class SocketClient extends Client {
  isConnected = false;
  /** @type {WebSocket | undefined} */
  #socket;
  #failures = 0;

  /**
   * @param {string} name for the history of edits @param {string | null} token
   * @param {{onConnection: () => void, onNotification: (method: string, params: Json) => void}} listener
   */
  constructor(name, token, {onConnection, onNotification}) {
    super((message) => this.#write(message), onNotification);
    this.name = name;
    this.onConnection = onConnection;
    this.address = new URL('mcp', location.href.replace(/^http/, 'ws'));
    if (token) this.address.searchParams.set('token', token);
  }

  /** @param {Json} message */
  #write(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  connect() {
    const socket = (this.#socket = new WebSocket(this.address, 'mcp'));
    socket.onopen = () => this.#initialize().catch(() => socket.close());
    socket.onmessage = ({data}) => this.receive(JSON.parse(data));
    socket.onclose = () => {
      this.isConnected = false;
      this.failPending();
      this.onConnection();
      setTimeout(() => this.connect(), Math.min(200 * 2 ** this.#failures++, 3000));
    };
  }

  async #initialize() {
    await this.request('initialize', {
      protocolVersion: '2025-11-25',
      capabilities: {},
      clientInfo: {name: this.name, version: '1'},
    });
    this.send({method: 'notifications/initialized'});
    this.#failures = 0;
    this.isConnected = true;
    this.onConnection();
  }
}
