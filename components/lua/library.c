#include "components/lua/library.h"

#include <lualib.h>

#include "components/lua/frozen.h"
#include "components/lua/handles.h"
#include "components/lua/keys.h"
#include "components/lua/module.h"
#include "components/lua/require.h"
#include "components/lua/self.h"

enum { LONGEST_PRINT = 2000, COROUTINE_STEPS = 200 };

int library_call_original(lua_State *lua) {
  size_t bytes = 0;
  for (int i = lua_gettop(lua); i > 0; i--)
    if (lua_type(lua, i) == LUA_TSTRING) bytes += lua_rawlen(lua, i);
  invocation_spend(lua, 1 + bytes / BYTES_A_STEP);
  int count = lua_tocfunction(lua, lua_upvalueindex(1))(lua);
  invocation_check(lua);
  if (count > MAX_VALUES)
    invocation_fail(lua, "a function returns at most %d values, not %d", MAX_VALUES, count);
  invocation_spend(lua, (uint64_t)count / 4);
  return count;
}

void library_wrap(lua_State *lua, const char *name, lua_CFunction wrapper) {
  lua_getfield(lua, -1, name);
  assert(lua_iscfunction(lua, -1));
  lua_pushcclosure(lua, wrapper, 1);
  lua_setfield(lua, -2, name);
}

static void push_type_name(lua_State *lua, int index) {
  int type = luaL_getmetafield(lua, index, "__name");
  if (type == LUA_TSTRING) return;
  if (type != LUA_TNIL) lua_pop(lua, 1);
  lua_pushstring(lua, luaL_typename(lua, index));
}

const char *library_push_string(lua_State *lua, int index, size_t *length) {
  if (lua_type(lua, index) < LUA_TTABLE) return luaL_tolstring(lua, index, length);
  if (!luaL_callmeta(lua, index, "__tostring")) push_type_name(lua, index);
  if (!lua_isstring(lua, -1)) invocation_fail(lua, "'__tostring' must return a string");
  return lua_tolstring(lua, -1, length);
}

static int base_tostring(lua_State *lua) {
  luaL_checkany(lua, 1);
  library_push_string(lua, 1, NULL);
  return 1;
}

static int base_print(lua_State *lua) {
  Invocation *invocation = invocation_of(lua);
  if (invocation->only_reads) return 0; /* how often it is asked is no part of the game */
  if (invocation->world && !invocation->script) invocation_game_to_change(lua);
  int count = lua_gettop(lua);
  luaL_Buffer line;
  luaL_buffinit(lua, &line);
  for (int i = 1; i <= count && luaL_bufflen(&line) < LONGEST_PRINT; i++) {
    if (i > 1) luaL_addchar(&line, '\t');
    library_push_string(lua, i, NULL);
    luaL_addvalue(&line);
  }
  size_t length = MIN(luaL_bufflen(&line), LONGEST_PRINT);
  invocation_spend(lua, 10 * EFFECT_STEPS + length);
  Text text = invocation_intern(lua, luaL_buffaddr(&line), length);
  if (invocation->world)
    module_print(invocation->module, invocation->world->game, invocation->entity, text);
  else
    array_push(&invocation->module->prints, text);
  return 0;
}

static int finish_catching(lua_State *lua, int status, lua_KContext handler) {
  invocation_check(lua);
  lua_pushboolean(lua, status == LUA_OK || status == LUA_YIELD);
  lua_insert(lua, (int)handler + 1);
  return lua_gettop(lua) - (int)handler;
}

/* `handler` is the index of xpcall's, or 0. */
static int call_catching(lua_State *lua, int handler) {
  int status = lua_pcallk(lua, lua_gettop(lua) - handler - 1, LUA_MULTRET, handler, handler,
                          finish_catching);
  return finish_catching(lua, status, handler);
}

static int base_pcall(lua_State *lua) {
  luaL_checkany(lua, 1);
  return call_catching(lua, 0);
}

/* Its upvalue is the script's handler, which must not run once the call is halted: that may be
 * inside the hook that counts steps, where nothing would count its own. */
static int handle_unless_halted(lua_State *lua) {
  if (invocation_of(lua)->is_halted) return 1;
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_insert(lua, 1);
  lua_call(lua, 1, 1);
  return 1;
}

static int base_xpcall(lua_State *lua) {
  luaL_checktype(lua, 2, LUA_TFUNCTION);
  lua_pushvalue(lua, 2);
  lua_pushcclosure(lua, handle_unless_halted, 1);
  lua_remove(lua, 2);
  lua_insert(lua, 1);
  return call_catching(lua, 1);
}

static int base_rawget(lua_State *lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  luaL_checkany(lua, 2);
  lua_settop(lua, 2);
  if (proxy_raw_get(lua, 1)) return 1;
  frozen_push_contents(lua, 1);
  lua_insert(lua, 2);
  lua_rawget(lua, 2);
  return 1;
}

static int base_rawlen(lua_State *lua) {
  if (proxy_raw_length(lua, 1)) return 1;
  if (lua_istable(lua, 1)) {
    frozen_push_contents(lua, 1);
    lua_replace(lua, 1);
  }
  return library_call_original(lua);
}

static int base_rawset(lua_State *lua) {
  if (frozen_is(lua, 1)) return frozen_refuse(lua);
  if (lua_gettop(lua) > 3) lua_settop(lua, 3);
  if (lua_gettop(lua) == 3 && proxy_raw_set(lua, 1)) return 1;
  return library_call_original(lua);
}

/* A coroutine counts its own steps, and may end before its first count. */
static int make_coroutine(lua_State *lua) {
  invocation_spend(lua, COROUTINE_STEPS);
  return library_call_original(lua);
}

/* The thread of the call is a script's main one. */
static bool is_main(lua_State *lua) {
  return lua == interpreter_of(lua)->threads[invocation_of(lua)->depth];
}

static int coroutine_running(lua_State *lua) {
  lua_pushthread(lua);
  lua_pushboolean(lua, is_main(lua));
  return 2;
}

static int coroutine_yield(lua_State *lua) {
  if (!is_main(lua)) return lua_yield(lua, lua_gettop(lua));
  lua_pushliteral(lua, "attempt to yield from outside a coroutine");
  return lua_error(lua);
}

static void coroutines_install(lua_State *lua) {
  library_wrap(lua, "create", make_coroutine);
  library_wrap(lua, "wrap", make_coroutine);
  library_wrap(lua, "resume", library_call_original);
  library_wrap(lua, "close", library_call_original);
  library_set(lua, "running", coroutine_running);
  library_set(lua, "yield", coroutine_yield);
}

static void utf8_install(lua_State *lua) {
  static const char *const names[] = {"char", "codepoint", "codes", "len", "offset"};
  for (size_t i = 0; i < COUNT_OF(names); i++) library_wrap(lua, names[i], library_call_original);
}

static void base_install(lua_State *lua) {
  static const char *const kept[] = {"assert", "error",  "ipairs",   "rawequal", "rawlen",
                                     "rawset", "select", "tonumber", "type",     "_VERSION"};
  static const luaL_Reg replaced[] = {{"getmetatable", frozen_getmetatable},
                                      {"next", keys_next},
                                      {"pairs", keys_pairs},
                                      {"pcall", base_pcall},
                                      {"print", base_print},
                                      {"rawget", base_rawget},
                                      {"require", require_call},
                                      {"setmetatable", frozen_setmetatable},
                                      {"tostring", base_tostring},
                                      {"xpcall", base_xpcall},
                                      {NULL, NULL}};
  luaL_requiref(lua, LUA_GNAME, luaopen_base, 0);
  for (size_t i = 0; i < COUNT_OF(kept); i++) {
    lua_getfield(lua, -1, kept[i]);
    lua_setfield(lua, -3, kept[i]);
  }
  lua_pop(lua, 1);
  luaL_setfuncs(lua, replaced, 0);
  library_wrap(lua, "rawlen", base_rawlen);
  library_wrap(lua, "rawset", base_rawset);
  library_wrap(lua, "tonumber", library_call_original);
}

/* A string's methods are the frozen library's, and its metatable is out of reach. */
static void guard_string_methods(lua_State *lua, int globals) {
  lua_pushliteral(lua, "");
  lua_getmetatable(lua, -1);
  lua_getfield(lua, globals, LUA_STRLIBNAME);
  frozen_push_contents(lua, -1);
  lua_setfield(lua, -3, "__index");
  lua_pushboolean(lua, false);
  lua_setfield(lua, -3, "__metatable");
  lua_pop(lua, 3);
}

/* Lua names a function in an error by searching the loaded libraries, which freezing emptied. */
static void list_as_loaded(lua_State *lua, int globals, const char *name) {
  lua_getfield(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  lua_getfield(lua, globals, name);
  frozen_push_contents(lua, -1);
  lua_setfield(lua, -3, name);
  lua_pop(lua, 2);
}

int library_open(lua_State *lua) {
  static const struct {
    const char *name;
    lua_CFunction open;
    void (*install)(lua_State *lua);
  } libraries[] = {
      {LUA_COLIBNAME, luaopen_coroutine, coroutines_install},
      {LUA_MATHLIBNAME, luaopen_math, maths_install},
      {LUA_STRLIBNAME, luaopen_string, strings_install},
      {LUA_TABLIBNAME, luaopen_table, tables_install},
      {LUA_UTF8LIBNAME, luaopen_utf8, utf8_install},
  };
  handles_open(lua);
  interpreter_push(lua, interpreter_of(lua)->globals);
  base_install(lua);
  for (size_t i = 0; i < COUNT_OF(libraries); i++) {
    luaL_requiref(lua, libraries[i].name, libraries[i].open, 0);
    libraries[i].install(lua);
    lua_setfield(lua, 1, libraries[i].name);
  }
  game_table_push(lua);
  lua_setfield(lua, 1, "Game");
  lua_pushvalue(lua, 1);
  lua_setfield(lua, 1, LUA_GNAME);
  frozen_freeze(lua, 1, FROZEN_LIBRARY, LUA_GNAME);
  guard_string_methods(lua, 1);
  list_as_loaded(lua, 1, LUA_GNAME);
  for (size_t i = 0; i < COUNT_OF(libraries); i++) list_as_loaded(lua, 1, libraries[i].name);
  return 0;
}
