// The engine, as WebAssembly. server/player/player.c is the other side.

/** What Lua throws through the engine's frames, which have no longjmp of their own. */
const LUA_ERROR = Symbol('Lua error');
const BAD_DESCRIPTOR = 8; // WASI's errno

/**
 * The C library asks at its start for open folders, and hears of none. The engine itself has no
 * files, clock or environment, so any other call to the system is its end.
 */
const NO_SYSTEM = new Proxy(
  {},
  {
    get: (_, name) => () => {
      if (name === 'fd_prestat_get') return BAD_DESCRIPTOR;
      throw new Error(`The engine has stopped (${String(name)}). It may have run out of memory.`);
    },
  },
);

/** The engine turned a call down, and is as it was. */
export class Refusal extends Error {}

/**
 * @param {BufferSource} module
 * @returns {Promise<(call: string, request?: Json) => any>} which throws a Refusal
 */
export async function loadEngine(module) {
  const page = {
    /** @param {number} work an index in the table of functions @param {number} lua @param {number} data */
    try(work, lua, data) {
      const stackPointer = engine.__stack_pointer.value;
      try {
        engine.player_call_protected(work, lua, data);
      } catch (error) {
        if (error !== LUA_ERROR) throw error;
        engine.__stack_pointer.value = stackPointer;
      }
    },
    throw() {
      throw LUA_ERROR;
    },
  };
  const {instance} = await WebAssembly.instantiate(module, {
    page,
    wasi_snapshot_preview1: NO_SYSTEM,
  });
  const engine = /** @type {Json} */ (instance.exports);
  engine._initialize();
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  const memoryFrom = (/** @type {number} */ at) => new Uint8Array(engine.memory.buffer, at >>> 0);

  return (call, request) => {
    const bytes = encoder.encode(JSON.stringify({...request, call}));
    memoryFrom(engine.player_request(bytes.length)).set(bytes);
    const answer = memoryFrom(engine.player_answer());
    const reply = JSON.parse(decoder.decode(answer.subarray(0, answer.indexOf(0))));
    if (reply.error) throw new Refusal(reply.error);
    if (reply.bytesAt) reply.bytes = memoryFrom(reply.bytesAt).slice(0, reply.byteCount);
    return reply;
  };
}
