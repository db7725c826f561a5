#include "components/lua/frozen.h"

#include "components/lua/keys.h"
#include "components/lua/locals.h"
#include "components/lua/proxy.h"

/* What a private metatable holds besides metamethods. A table is called by the NAME of a variable,
 * or by the key NAME in its PARENT. */
enum { OWN_METATABLE = 1, CONTENTS, NAME, PARENT, KIND };

enum { LONGEST_PATH = 8, METATABLE_STEPS = 40 };

static int push_slot(lua_State *lua, int table, int slot) {
  if (!lua_istable(lua, table) || !lua_getmetatable(lua, table)) {
    lua_pushnil(lua);
    return LUA_TNIL;
  }
  int type = lua_rawgeti(lua, -1, slot);
  lua_remove(lua, -2);
  return type;
}

static bool has_slot(lua_State *lua, int table, int slot) {
  bool has = push_slot(lua, table, slot) != LUA_TNIL;
  lua_pop(lua, 1);
  return has;
}

bool frozen_is(lua_State *lua, int index) { return has_slot(lua, index, CONTENTS); }

bool frozen_has_own_metatable(lua_State *lua, int table) {
  return has_slot(lua, table, OWN_METATABLE);
}

void frozen_push_contents(lua_State *lua, int table) {
  if (!lua_getmetatable(lua, table)) {
    lua_pushvalue(lua, table);
    return;
  }
  lua_pop(lua, 1);
  table = lua_absindex(lua, table);
  if (proxy_push_contents(lua, table)) return;
  if (push_slot(lua, table, CONTENTS) == LUA_TNIL) lua_copy(lua, table, -1);
}

static int push_entry(lua_State *lua, int table, const char *key) {
  frozen_push_contents(lua, table);
  lua_pushstring(lua, key);
  int type = lua_rawget(lua, -2);
  lua_remove(lua, -2);
  return type;
}

/* The continuation of a call that yielded. Its context is the number of results. */
static int finish_call(lua_State *lua, int status, lua_KContext results) { return (int)results; }

/* Its upvalue is the script's own __close, which must not run once the call is halted: a coroutine
 * that was halted inside the hook that counts steps is closed with that hook off. */
static int close_unless_halted(lua_State *lua) {
  invocation_check(lua);
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_insert(lua, 1);
  lua_callk(lua, lua_gettop(lua) - 1, 0, 0, finish_call);
  return 0;
}

static void push_private_metatable(lua_State *lua, int own) {
  static const char *const events[] = {
      "__index",  "__newindex", "__call",  "__len",  "__eq",       "__lt",  "__le",
      "__concat", "__unm",      "__add",   "__sub",  "__mul",      "__div", "__mod",
      "__pow",    "__idiv",     "__band",  "__bor",  "__bxor",     "__shl", "__shr",
      "__bnot",   "__tostring", "__pairs", "__name", "__metatable"};
  lua_newtable(lua);
  lua_pushvalue(lua, own);
  lua_rawseti(lua, -2, OWN_METATABLE);
  lua_pushvalue(lua, own);
  lua_setfield(lua, -2, "__metatable");
  for (size_t i = 0; i < COUNT_OF(events); i++) {
    if (push_entry(lua, own, events[i]) == LUA_TNIL)
      lua_pop(lua, 1);
    else
      lua_setfield(lua, -2, events[i]);
  }
  if (push_entry(lua, own, "__close") != LUA_TNIL) lua_pushcclosure(lua, close_unless_halted, 1);
  lua_setfield(lua, -2, "__close");
}

/* Whether the script's own metatable had a __metatable when the table took it. */
static bool is_protected(lua_State *lua, int table) {
  int top = lua_gettop(lua);
  bool is_hidden = push_slot(lua, table, OWN_METATABLE) != LUA_TNIL &&
                   luaL_getmetafield(lua, table, "__metatable") != LUA_TNIL &&
                   (!lua_rawequal(lua, -1, -2) || push_entry(lua, -1, "__metatable") != LUA_TNIL);
  lua_settop(lua, top);
  return is_hidden;
}

int frozen_getmetatable(lua_State *lua) {
  luaL_checkany(lua, 1);
  const Proxy *proxy = proxy_at(lua, 1);
  bool has_none = frozen_is(lua, 1) && !frozen_has_own_metatable(lua, 1);
  if (proxy && !proxy->parent)
    lua_pushboolean(lua, false); /* `self` has its methods through a hidden one */
  else if (has_none || luaL_getmetafield(lua, 1, "__metatable") == LUA_TNIL)
    lua_pushnil(lua);
  return 1;
}

int frozen_setmetatable(lua_State *lua) {
  static const char *const refused[] = {"__gc", "__mode"};
  luaL_checktype(lua, 1, LUA_TTABLE);
  luaL_argexpected(lua, lua_isnil(lua, 2) || lua_istable(lua, 2), 2, "nil or table");
  lua_settop(lua, 2);
  if (is_protected(lua, 1)) invocation_fail(lua, "cannot change a protected metatable");
  if (frozen_is(lua, 1)) {
    lua_settop(lua, 1);
    return frozen_refuse(lua);
  }
  invocation_spend(lua, METATABLE_STEPS);
  for (size_t i = 0; lua_istable(lua, 2) && i < COUNT_OF(refused); i++) {
    if (push_entry(lua, 2, refused[i]) != LUA_TNIL)
      invocation_fail(lua, "a script can't use %s", refused[i]);
    lua_pop(lua, 1);
  }
  proxy_dissolve(lua, 1);
  if (lua_istable(lua, 2)) push_private_metatable(lua, 2);
  lua_setmetatable(lua, 1);
  lua_settop(lua, 1);
  return 1;
}

/* Writing. */

static void add_key(lua_State *lua, Buffer *path, int key) {
  if (lua_type(lua, key) == LUA_TSTRING)
    buffer_format(path, "%s%.60s", path->length ? "." : "", lua_tostring(lua, key));
  else if (lua_isinteger(lua, key))
    buffer_format(path, "[" LUA_INTEGER_FMT "]", lua_tointeger(lua, key));
  else if (!lua_isnoneornil(lua, key))
    buffer_add_string(path, "[...]");
}

static bool is_globals(lua_State *lua, int table) {
  table = lua_absindex(lua, table);
  interpreter_push(lua, interpreter_of(lua)->globals);
  bool is_same = lua_rawequal(lua, table, -1);
  lua_pop(lua, 1);
  return is_same;
}

static void add_path(lua_State *lua, Buffer *path, int table, int depth) {
  if (is_globals(lua, table)) return;
  if (push_slot(lua, table, PARENT) != LUA_TNIL && depth < LONGEST_PATH)
    add_path(lua, path, lua_gettop(lua), depth + 1);
  push_slot(lua, table, NAME);
  add_key(lua, path, -1);
  lua_pop(lua, 2);
}

int frozen_refuse(lua_State *lua) {
  luaL_checkstack(lua, LONGEST_PATH + 8, NULL);
  Buffer *path = &interpreter_of(lua)->text;
  path->length = 0;
  add_path(lua, path, 1, 0);
  add_key(lua, path, 2);
  const char *name = buffer_string(path);
  push_slot(lua, 1, KIND);
  if (lua_tointeger(lua, -1) == FROZEN_COPY)
    invocation_fail(lua, "can't set `%s`, which is part of a copy; assign the property as a whole",
                    name);
  if (is_globals(lua, 1))
    invocation_halt(lua, ERROR_INVALID_ARGUMENT,
                    "can't set the global `%s`, which would escape a rewind; keep state in self, "
                    "and declare constants and functions local",
                    name);
  invocation_halt(lua, ERROR_INVALID_ARGUMENT,
                  "can't set `%s`, which outlives the call and would escape a rewind; keep state "
                  "in self",
                  name);
}

/* Reading. */

static int frozen_length(lua_State *lua) {
  frozen_push_contents(lua, 1);
  lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, -1));
  return 1;
}

/* Its upvalue is the script's own __index. */
static int frozen_inherit(lua_State *lua) {
  frozen_push_contents(lua, 1);
  lua_pushvalue(lua, 2);
  if (lua_rawget(lua, -2) != LUA_TNIL) return 1;
  lua_settop(lua, 2);
  if (!lua_isfunction(lua, lua_upvalueindex(1))) {
    lua_gettable(lua, lua_upvalueindex(1));
    return 1;
  }
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_insert(lua, 1);
  lua_callk(lua, 2, 1, 1, finish_call);
  return 1;
}

/* Freezing goes breadth first, through a queue of tables and functions. */

typedef struct {
  lua_State *lua;
  FrozenKind kind;
  int queue, seen;
  lua_Integer count;
} Freezer;

/* Moves the table's entries out of it, and leaves its new metatable on the stack. */
static void freeze_table(Freezer *freezer, int table) {
  lua_State *lua = freezer->lua;
  assert(!frozen_is(lua, table));
  invocation_spend(lua, METATABLE_STEPS);
  if (push_slot(lua, table, OWN_METATABLE) == LUA_TNIL)
    lua_newtable(lua);
  else
    push_private_metatable(lua, lua_gettop(lua)); /* it may have gained metamethods since */
  lua_remove(lua, -2);
  int metatable = lua_gettop(lua), contents = metatable + 1;
  /* By way of the sorted keys, so that where a list has holes its length is always the same. */
  lua_newtable(lua);
  lua_Integer count = keys_push_sorted(lua, table, true);
  for (lua_Integer i = 1; i <= count; i++) {
    lua_rawgeti(lua, contents + 1, i);
    lua_pushvalue(lua, -1);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, table);
    lua_rawset(lua, contents);
    lua_pushnil(lua);
    lua_rawset(lua, table);
  }
  lua_pop(lua, 1);
  if (lua_getfield(lua, metatable, "__index") == LUA_TNIL)
    lua_copy(lua, contents, -1);
  else
    lua_pushcclosure(lua, frozen_inherit, 1);
  lua_setfield(lua, metatable, "__index");
  lua_rawseti(lua, metatable, CONTENTS);
  lua_pushcfunction(lua, frozen_refuse);
  lua_setfield(lua, metatable, "__newindex");
  if (lua_getfield(lua, metatable, "__len") == LUA_TNIL) {
    lua_pushcfunction(lua, frozen_length);
    lua_setfield(lua, metatable, "__len");
  }
  lua_pop(lua, 1);
  lua_pushinteger(lua, freezer->kind);
  lua_rawseti(lua, metatable, KIND);
  lua_pushvalue(lua, metatable);
  lua_setmetatable(lua, table);
}

static bool has_entry(lua_State *lua, int table, int key) {
  lua_pushvalue(lua, key);
  bool has = lua_rawget(lua, table) != LUA_TNIL;
  lua_pop(lua, 1);
  return has;
}

static void mark(lua_State *lua, int table, int key) {
  lua_pushvalue(lua, key);
  lua_pushboolean(lua, true);
  lua_rawset(lua, table);
}

/* A coroutine or an iterator has state that nothing can freeze. */
static void check_stateless(Freezer *freezer, int value, int name) {
  lua_State *lua = freezer->lua;
  bool is_closure = lua_iscfunction(lua, value) && lua_getupvalue(lua, value, 1);
  if (!is_closure && !lua_isthread(lua, value)) return;
  interpreter_push(lua, interpreter_of(lua)->builtins);
  if (freezer->kind == FROZEN_LIBRARY) mark(lua, lua_gettop(lua), value);
  if (!has_entry(lua, lua_gettop(lua), value))
    invocation_halt(lua, ERROR_INVALID_ARGUMENT,
                    "`%.100s` is a coroutine or an iterator, whose place would escape a rewind; "
                    "make it inside a function, or keep the state in self",
                    lua_isstring(lua, name) ? lua_tostring(lua, name) : "?");
}

/* Takes a name and a value off the stack. `parent` is the table that holds it, or 0 for a
 * variable, whose name is the one that a script knows it by. */
static void visit(Freezer *freezer, int parent) {
  lua_State *lua = freezer->lua;
  int value = lua_gettop(lua), name = value - 1;
  check_stateless(freezer, value, name);
  bool is_seen = lua_type(lua, value) >= LUA_TTABLE && has_entry(lua, freezer->seen, value);
  bool is_new_table = lua_istable(lua, value) && !frozen_is(lua, value);
  if (is_new_table) freeze_table(freezer, value);
  if (is_new_table ||
      (is_seen && !parent && lua_istable(lua, value) && lua_getmetatable(lua, value))) {
    lua_pushvalue(lua, name);
    lua_rawseti(lua, -2, NAME);
    parent ? lua_pushvalue(lua, parent) : lua_pushnil(lua);
    lua_rawseti(lua, -2, PARENT);
  }
  if (is_new_table || (!is_seen && lua_isfunction(lua, value) && !lua_iscfunction(lua, value))) {
    mark(lua, freezer->seen, value);
    lua_pushvalue(lua, value);
    lua_rawseti(lua, freezer->queue, ++freezer->count);
  }
  lua_settop(lua, name - 1);
}

static void visit_entries(Freezer *freezer, int table) {
  lua_State *lua = freezer->lua;
  frozen_push_contents(lua, table);
  int contents = lua_gettop(lua), keys = contents + 1;
  lua_Integer count = keys_push_sorted(lua, contents, true);
  for (lua_Integer i = 1; i <= count; i++) {
    lua_rawgeti(lua, keys, i);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, contents);
    visit(freezer, table);
    lua_pushliteral(lua, "(a key)");
    lua_rawgeti(lua, keys, i);
    visit(freezer, table);
  }
  lua_pushliteral(lua, "(its metatable)");
  push_slot(lua, table, OWN_METATABLE);
  visit(freezer, table);
}

static void visit_upvalues(Freezer *freezer, int function) {
  lua_State *lua = freezer->lua;
  const char *name;
  for (int i = 1; (name = lua_getupvalue(lua, function, i)); i++) {
    lua_pushlightuserdata(lua, lua_upvalueid(lua, function, i));
    if (!has_entry(lua, freezer->seen, -1)) locals_watch(lua, function, i);
    mark(lua, freezer->seen, lua_gettop(lua));
    lua_pop(lua, 1);
    lua_pushlstring(lua, name, strlen(name));
    lua_insert(lua, -2);
    visit(freezer, 0);
  }
}

void frozen_freeze(lua_State *lua, int table, FrozenKind kind, const char *name) {
  table = lua_absindex(lua, table);
  luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
  int top = lua_gettop(lua);
  Freezer freezer = {lua, kind, .queue = top + 1, .seen = top + 2};
  lua_newtable(lua);
  lua_newtable(lua);
  lua_pushlstring(lua, name, strlen(name));
  lua_pushvalue(lua, table);
  visit(&freezer, 0);
  for (lua_Integer i = 1; i <= freezer.count; i++) {
    if (lua_rawgeti(lua, freezer.queue, i) == LUA_TTABLE)
      visit_entries(&freezer, lua_gettop(lua));
    else
      visit_upvalues(&freezer, lua_gettop(lua));
    lua_settop(lua, freezer.seen);
  }
  lua_settop(lua, top);
}
