#include "components/lua/interpreter.h"

#include <stdio.h>

#include "components/lua/coverage.h"
#include "components/lua/library.h"
#include "components/lua/lines.h"
#include "components/lua/module.h"
#include "components/lua/self.h"

enum {
  HOOK_PERIOD = 100,
  SHORT_STRING_SIZE = 128, /* Lua shares strings of up to 40 bytes; with their header, under this */
  LARGEST_BLOCK = 64 << 20,
  MOST_HELD = 512 << 20,
  MOST_KEPT = 128 << 20, /* past this, the proxies that are kept between calls go */
};

bool interpreter_find_frame(lua_State *lua, int level, lua_Debug *frame) {
  for (; lua_getstack(lua, level, frame); level++)
    if (lua_getinfo(lua, "Sl", frame) && frame->currentline > 0) return true;
  return false;
}

static void locate_error(Invocation *invocation, lua_State *lua) {
  lua_Debug frame;
  if (lua && interpreter_find_frame(lua, 0, &frame)) {
    if (strncmp(invocation->error->message, frame.short_src, strlen(frame.short_src)) != 0)
      error_prepend(invocation->error, "%s:%d: ", frame.source + 1, frame.currentline);
  } else if (invocation->module) {
    module_locate_error(invocation->module, invocation->error);
  }
}

/* Interned strings and resized blocks depend on what the state did before, so a budget that must be
 * the same on replay can't count them. The budget of steps bounds them instead. */
static bool is_counted(const void *block, size_t type, size_t size) {
  if (block) return false;
  return type == LUA_TSTRING ? size > SHORT_STRING_SIZE
                             : type == LUA_TTABLE || type == LUA_TFUNCTION || type == LUA_TTHREAD;
}

static __attribute__((cold)) void halt_for_memory(Interpreter *interpreter, bool is_over) {
  Invocation *invocation = interpreter->current;
  invocation->is_halted = true;
  error_fill(invocation->error, ERROR_LIMIT, "it passed a call's budget of memory, %d MB",
             CALL_BYTES >> 20);
  /* Any other block may be the stack itself, which can't be read while it moves. */
  locate_error(invocation, is_over ? interpreter->threads[invocation->depth] : NULL);
}

static bool may_allocate(Interpreter *interpreter, const void *block, size_t type, size_t size) {
  Invocation *invocation = interpreter->current;
  if (!invocation) return true;
  bool counts = is_counted(block, type, size);
  if (counts) invocation->bytes -= (int64_t)size;
  if (counts && type == LUA_TSTRING) invocation->longest = MAX(invocation->longest, size);
  bool is_over = (counts && invocation->bytes < 0) || size > LARGEST_BLOCK;
  if (!is_over && interpreter->bytes_held + size <= MOST_HELD) return true;
  if (!invocation->is_halted) halt_for_memory(interpreter, is_over);
  return false;
}

/* For a new block, Lua gives its type as `old_size`. */
static void *allocate(void *context, void *block, size_t old_size, size_t size) {
  Interpreter *interpreter = context;
  if (!block && !size) return NULL;
  size_t held = block ? old_size : 0;
  assert(held <= interpreter->bytes_held);
  if (size > held && !may_allocate(interpreter, block, old_size, size)) return NULL;
  interpreter->bytes_held += size - held;
  return spares_resize(&interpreter->spares, block, held, size);
}

void invocation_check(lua_State *lua) {
  if (!invocation_of(lua)->is_halted) return;
  lua_pushnil(lua);
  lua_error(lua);
}

void invocation_halt(lua_State *lua, ErrorCode code, const char *format, ...) {
  invocation_check(lua);
  Invocation *invocation = invocation_of(lua);
  char message[ERROR_MESSAGE_SIZE];
  FORMAT_ARGUMENTS(message, format);
  invocation->is_halted = true;
  error_fill(invocation->error, code, "%s", message);
  locate_error(invocation, lua);
  invocation_check(lua);
  abort();
}

void invocation_fail(lua_State *lua, const char *format, ...) {
  char message[ERROR_MESSAGE_SIZE];
  FORMAT_ARGUMENTS(message, format);
  luaL_error(lua, "%s", message);
  abort();
}

void invocation_spend(lua_State *lua, uint64_t steps) {
  Invocation *invocation = invocation_of(lua);
  invocation->steps -= (int64_t)MIN(steps, CALL_STEPS + 1);
  if (invocation->steps < 0 && invocation->is_throttled)
    invocation_halt(lua, ERROR_LIMIT,
                    "the frame passed its budget of work, and the most went to this file. Look for "
                    "a loop that never ends, or spread the work over frames");
  if (invocation->steps < 0)
    invocation_halt(lua, ERROR_LIMIT,
                    "it passed a call's budget of instructions. Look for a loop that never ends, "
                    "or spread the work over frames");
}

Text invocation_intern(lua_State *lua, const char *chars, size_t length) {
  Invocation *invocation = invocation_of(lua);
  Text text = text_intern(interpreter_of(lua)->texts, chars, length);
  if (invocation->script && !invocation->only_reads)
    invocation->surcharge += (int64_t)budget_text_cost(invocation->world->game, text);
  return text;
}

void invocation_grow(lua_State *lua, size_t bytes) {
  const Invocation *invocation = invocation_of(lua);
  Error error;
  assert(invocation->script);
  if (bytes && !budget_grow(invocation->world->game, invocation->script->file, bytes, &error))
    invocation_halt(lua, ERROR_LIMIT, "%s", error.message);
}

/* The count hook. One instruction may compare two long strings, so those raise the cost of all. */
static void count_steps(lua_State *lua, lua_Debug *running) {
  if (running->event != LUA_HOOKCOUNT) {
    coverage_note_call(lua, running);
    return;
  }
  invocation_spend(lua, HOOK_PERIOD + invocation_of(lua)->longest / 128);
  if (lua_getlocal(lua, running, -(MAX_VALUES + 1)))
    invocation_halt(lua, ERROR_LIMIT, "a function takes at most %d values; pass a table",
                    MAX_VALUES);
}

static void count_and_watch(lua_State *lua, lua_Debug *running) {
  if (running->event == LUA_HOOKCOUNT)
    count_steps(lua, running);
  else if (invocation_of(lua)->watch)
    watch_look(lua, running);
}

World *invocation_world(lua_State *lua) {
  World *world = invocation_of(lua)->world;
  if (!world)
    invocation_halt(lua, ERROR_INVALID_ARGUMENT,
                    "the game can't be used while the file loads; do this in start(self)");
  return world;
}

Game *invocation_game(lua_State *lua) {
  Game *game = invocation_world(lua)->game;
  if (!game)
    invocation_halt(lua, ERROR_INVALID_ARGUMENT,
                    "this exists only while a game runs; give a `run` from game_start");
  invocation_of(lua)->has_used_game = true;
  return game;
}

Game *invocation_game_to_change(lua_State *lua) {
  invocation_world(lua);
  if (invocation_of(lua)->random)
    invocation_halt(lua, ERROR_INVALID_ARGUMENT,
                    "a bot only reads, and this would change the game; return an act instead");
  if (!invocation_of(lua)->script)
    invocation_halt(lua, ERROR_INVALID_ARGUMENT,
                    "an expression only reads, and this would change the game");
  if (invocation_of(lua)->only_reads)
    invocation_halt(lua, ERROR_INVALID_ARGUMENT,
                    "this hook only reads, and that would change the game; do it in an action");
  invocation_of(lua)->may_refuse = false;
  Game *game = invocation_game(lua);
  if (game_is_traced(game)) lines_report(game, lua);
  return game;
}

/* Lua calls it where the error was raised, while the line is still known. */
static int on_error(lua_State *lua) {
  Invocation *invocation = invocation_of(lua);
  if (invocation->is_halted) return 1;
  error_fill(invocation->error, ERROR_NOT_FOUND, "%.900s",
             lua_isstring(lua, 1) ? lua_tostring(lua, 1) : "it raised an error that is no text");
  locate_error(invocation, lua);
  return 1;
}

/* Lua collects only as it allocates, so what one greedy call left would stay with an idle game. */
static void collect_if_bloated(Interpreter *interpreter) {
  if (interpreter->bytes_held <=
      interpreter->bytes_live + MIN(interpreter->bytes_live, MOST_KEPT / 2) + CALL_BYTES)
    return;
  if (interpreter->bytes_held > MOST_KEPT) selves_forget(interpreter);
  lua_gc(interpreter->main, LUA_GCCOLLECT);
  interpreter->bytes_live = interpreter->bytes_held;
}

bool interpreter_run(Interpreter *interpreter, Invocation *invocation, lua_CFunction body) {
  Invocation *outer = invocation->outer = interpreter->current;
  invocation->depth = outer ? outer->depth + 1 : 0;
  assert(invocation->depth <= MAX_NESTING);
  invocation->bytes = CALL_BYTES;
  invocation->longest = invocation->module ? invocation->module->longest : 0;
  invocation->error->code = ERROR_NONE;
  lua_State *lua = interpreter->threads[invocation->depth];
  assert(lua_gettop(lua) == 0);
  /* Setting the hook starts the count again. */
  if (invocation->watch)
    lua_sethook(lua, count_and_watch, LUA_MASKCOUNT | LUA_MASKLINE | LUA_MASKRET, HOOK_PERIOD);
  else if (invocation->script && game_is_covered(invocation->world->game))
    lua_sethook(lua, count_steps, LUA_MASKCOUNT | LUA_MASKCALL, HOOK_PERIOD);
  else
    lua_sethook(lua, count_steps, LUA_MASKCOUNT, HOOK_PERIOD);
  lua_pushcfunction(lua, on_error);
  lua_pushcfunction(lua, body);
  interpreter->current = invocation;
  bool ok = lua_pcall(lua, 0, 0, 1) == LUA_OK && !invocation->is_halted;
  assert(interpreter->current == invocation);
  interpreter->current = outer;
  lua_settop(lua, 0);
  if (!ok && !invocation->error->code)
    error_fill(invocation->error, ERROR_LIMIT, "its functions call each other too deeply");
  self_end(interpreter, invocation);
  if (!outer) collect_if_bloated(interpreter);
  return ok;
}

const Invocation *interpreter_running(const Interpreter *interpreter, const Component *script) {
  for (const Invocation *at = interpreter ? interpreter->current : NULL; at; at = at->outer)
    if (at->self && &at->script->base == script) return at;
  return NULL;
}

static int new_registry_table(lua_State *lua) {
  lua_newtable(lua);
  return luaL_ref(lua, LUA_REGISTRYINDEX);
}

Interpreter *interpreter_in(Interpreter **kept, Texts *texts) {
  if (*kept) return *kept;
  Interpreter *interpreter = *kept = memory_zeroed(1, sizeof *interpreter);
  interpreter->texts = texts;
  lua_State *lua = interpreter->main = lua_newstate(allocate, interpreter);
  *(Interpreter **)lua_getextraspace(lua) = interpreter;
  for (size_t i = 0; i < COUNT_OF(interpreter->threads); i++) {
    interpreter->threads[i] = lua_newthread(lua);
    luaL_ref(lua, LUA_REGISTRYINDEX);
  }
  interpreter->handles = new_registry_table(lua);
  interpreter->expressions = new_registry_table(lua);
  selves_open(lua);
  interpreter->builtins = new_registry_table(lua);
  interpreter->globals = new_registry_table(lua);
  Error error;
  if (!interpreter_run(interpreter, &(Invocation){.steps = CALL_STEPS, .error = &error},
                       library_open)) {
    fprintf(stderr, "diorama: can't set up Lua: %s\n", error.message);
    abort();
  }
  return interpreter;
}

void interpreter_destroy(Interpreter *interpreter) {
  assert(!interpreter->current);
  lua_close(interpreter->main);
  spares_free(&interpreter->spares);
  selves_destroy(interpreter->selves);
  array_each (module, &interpreter->modules) module_destroy(*module);
  array_free(&interpreter->modules);
  map_free(&interpreter->modules_by_file);
  buffer_free(&interpreter->text);
  json_decref(interpreter->json);
  free(interpreter);
}
