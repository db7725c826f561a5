// An MCP client on the server's WebSocket. It reconnects for as long as the page is open.

export class ToolError extends Error {
  /** @param {{code: string, message: string, choices?: string[]}} error */
  constructor({code, message, choices = []}) {
    super(message);
    this.code = code;
    this.choices = choices;
  }
}

const lost = () => new ToolError({code: 'offline', message: 'The server is not connected.'});

export class Client {
  isConnected = false;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #pending = new Map();
  #lastId = 0;
  #failures = 0;

  /**
   * @param {string | null} token
   * @param {{onConnection: () => void, onNotification: (method: string, params: Json) => void}} listener
   */
  constructor(token, listener) {
    this.address = new URL('mcp', location.href.replace(/^http/, 'ws'));
    if (token) this.address.searchParams.set('token', token);
    this.listener = listener;
  }

  connect() {
    const socket = (this.#socket = new WebSocket(this.address, 'mcp'));
    socket.onopen = () => this.#initialize().catch(() => socket.close());
    socket.onmessage = ({data}) => this.#receive(JSON.parse(data));
    socket.onclose = () => {
      this.isConnected = false;
      for (const {reject} of this.#pending.values()) reject(lost());
      this.#pending.clear();
      this.listener.onConnection();
      setTimeout(() => this.connect(), Math.min(200 * 2 ** this.#failures++, 3000));
    };
  }

  async #initialize() {
    await this.request('initialize', {
      protocolVersion: '2025-11-25',
      capabilities: {},
      clientInfo: {name: 'inspector', version: '1'},
    });
    this.#socket?.send(JSON.stringify({jsonrpc: '2.0', method: 'notifications/initialized'}));
    this.#failures = 0;
    this.isConnected = true;
    this.listener.onConnection();
  }

  /** @param {Json} message */
  #receive({id, method, params, result, error}) {
    if (method) return this.listener.onNotification(method, params ?? {});
    const waiting = this.#pending.get(id);
    this.#pending.delete(id);
    if (error) waiting?.reject(new ToolError({code: 'protocol', message: error.message}));
    else waiting?.resolve(result);
  }

  /** @param {string} method @param {Json} [params] @returns {Promise<any>} */
  request(method, params = {}) {
    return new Promise((resolve, reject) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) return reject(lost());
      const id = ++this.#lastId;
      this.#pending.set(id, {resolve, reject});
      this.#socket.send(JSON.stringify({jsonrpc: '2.0', id, method, params}));
    });
  }

  /** A tool's reply. Throws a ToolError. @param {string} name @param {Json} [args] */
  async call(name, args = {}) {
    const result = await this.request('tools/call', {name, arguments: args});
    if (result.isError) throw new ToolError(JSON.parse(result.content[0].text).error);
    return result.structuredContent;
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
}
