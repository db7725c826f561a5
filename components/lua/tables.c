/* The table library. What loops in C pays for it in steps, and `sort` is stable: Lua's own picks
 * its pivots by the clock. */
#include "components/lua/frozen.h"
#include "components/lua/library.h"

enum { LIST = 1, ORDER, FROM, TO }; /* on the stack while sorting */

static void spend_on_range(lua_State *lua, lua_Integer first, lua_Integer last) {
  if (last > first) invocation_spend(lua, (uint64_t)last - (uint64_t)first);
}

/* Where the work can't be told ahead, Lua's function is given a proxy for the list, which spends a
 * step on each read and write. */

#define PROXY "list proxy"

static void unwrap_proxy(lua_State *lua) {
  lua_getiuservalue(lua, LIST, 1);
  lua_replace(lua, LIST);
}

static int proxy_get(lua_State *lua) {
  invocation_spend(lua, 1);
  unwrap_proxy(lua);
  lua_gettable(lua, LIST);
  return 1;
}

static int proxy_set(lua_State *lua) {
  invocation_spend(lua, 1);
  unwrap_proxy(lua);
  lua_settable(lua, LIST);
  return 0;
}

static int proxy_length(lua_State *lua) {
  unwrap_proxy(lua);
  lua_len(lua, LIST);
  return 1;
}

static int call_with_proxy(lua_State *lua) {
  lua_newuserdatauv(lua, 0, 1);
  luaL_setmetatable(lua, PROXY);
  lua_pushvalue(lua, LIST);
  lua_setiuservalue(lua, -2, 1);
  lua_replace(lua, LIST);
  return library_call_original(lua);
}

/* False for a script's __len, which could tell the library another length than the budget. */
static bool find_length(lua_State *lua, lua_Integer *length) {
  luaL_checktype(lua, LIST, LUA_TTABLE);
  if (frozen_has_own_metatable(lua, LIST) && luaL_getmetafield(lua, LIST, "__len") != LUA_TNIL) {
    lua_pop(lua, 1);
    return false;
  }
  *length = luaL_len(lua, LIST);
  return true;
}

/* Inserts or removes, which moves all that comes after a position. Lua refuses one below 1. */
static int call_shifting(lua_State *lua, bool has_position) {
  lua_Integer length, position = has_position ? lua_tointeger(lua, 2) : 0;
  if (!find_length(lua, &length)) return call_with_proxy(lua);
  if (position > 0) spend_on_range(lua, position, length);
  return library_call_original(lua);
}

static int table_insert(lua_State *lua) { return call_shifting(lua, lua_gettop(lua) == 3); }
static int table_remove(lua_State *lua) { return call_shifting(lua, true); }

/* A range that leaves the list most likely ends early, at a nil. */
static int table_concat(lua_State *lua) {
  lua_Integer length;
  if (!find_length(lua, &length)) return call_with_proxy(lua);
  luaL_optstring(lua, 2, "");
  lua_Integer first = luaL_optinteger(lua, 3, 1), last = luaL_optinteger(lua, 4, length);
  if (first < 1 || last > length) return call_with_proxy(lua);
  spend_on_range(lua, first, last);
  return library_call_original(lua);
}

static int table_move(lua_State *lua) {
  lua_Integer first = luaL_checkinteger(lua, 2), last = luaL_checkinteger(lua, 3);
  lua_Integer to = luaL_checkinteger(lua, 4), span, end;
  bool is_refused = __builtin_sub_overflow(last, first, &span) || span == LUA_MAXINTEGER ||
                    __builtin_add_overflow(to, span, &end);
  if (!is_refused) spend_on_range(lua, first, last);
  return library_call_original(lua);
}

/* Given its last index, Lua's function does not ask for the length again. */
static int table_unpack(lua_State *lua) {
  lua_Integer first = luaL_optinteger(lua, 2, 1);
  lua_settop(lua, 3);
  lua_Integer last = luaL_opt(lua, luaL_checkinteger, 3, luaL_len(lua, LIST));
  if (last > first && (uint64_t)last - (uint64_t)first >= MAX_VALUES)
    invocation_fail(lua, "too many results to unpack: a function returns at most %d values",
                    MAX_VALUES);
  spend_on_range(lua, first, last);
  lua_pushinteger(lua, last);
  lua_replace(lua, 3);
  return library_call_original(lua);
}

static int table_pack(lua_State *lua) {
  spend_on_range(lua, 0, lua_gettop(lua));
  return library_call_original(lua);
}

static bool comes_before(lua_State *lua, lua_Integer a, lua_Integer b) {
  lua_pushvalue(lua, ORDER);
  lua_rawgeti(lua, FROM, a);
  lua_rawgeti(lua, FROM, b);
  invocation_spend(lua,
                   4 + (lua_type(lua, -1) == LUA_TSTRING ? lua_rawlen(lua, -1) / BYTES_A_STEP : 0));
  bool has_order = !lua_isnil(lua, ORDER);
  if (has_order) lua_call(lua, 2, 1);
  bool is_before = has_order ? lua_toboolean(lua, -1) : lua_compare(lua, -2, -1, LUA_OPLT);
  lua_settop(lua, TO);
  return is_before;
}

static void merge(lua_State *lua, lua_Integer start, lua_Integer middle, lua_Integer end) {
  for (lua_Integer left = start, right = middle, at = start; at < end; at++) {
    bool takes_right = left == middle || (right < end && comes_before(lua, right, left));
    lua_rawgeti(lua, FROM, takes_right ? right++ : left++);
    lua_rawseti(lua, TO, at);
  }
}

static int table_sort(lua_State *lua) {
  luaL_checktype(lua, LIST, LUA_TTABLE);
  lua_Integer count = luaL_len(lua, LIST);
  if (count < 2) return 0;
  luaL_argcheck(lua, count < INT32_MAX, LIST, "array too big");
  if (!lua_isnoneornil(lua, ORDER)) luaL_checktype(lua, ORDER, LUA_TFUNCTION);
  spend_on_range(lua, 0, count);
  lua_settop(lua, ORDER);
  lua_newtable(lua);
  lua_newtable(lua);
  for (lua_Integer i = 1; i <= count; i++) {
    lua_geti(lua, LIST, i);
    lua_rawseti(lua, FROM, i);
  }
  for (lua_Integer width = 1; width < count; width *= 2) {
    for (lua_Integer start = 1; start <= count; start += 2 * width)
      merge(lua, start, MIN(start + width, count + 1), MIN(start + 2 * width, count + 1));
    lua_insert(lua, FROM);
  }
  for (lua_Integer i = 1; i <= count; i++) {
    lua_rawgeti(lua, FROM, i);
    lua_seti(lua, LIST, i);
  }
  return 0;
}

void tables_install(lua_State *lua) {
  static const luaL_Reg proxy[] = {
      {"__index", proxy_get}, {"__newindex", proxy_set}, {"__len", proxy_length}, {NULL, NULL}};
  luaL_newmetatable(lua, PROXY);
  luaL_setfuncs(lua, proxy, 0);
  lua_pop(lua, 1);
  library_wrap(lua, "concat", table_concat);
  library_wrap(lua, "insert", table_insert);
  library_wrap(lua, "move", table_move);
  library_wrap(lua, "pack", table_pack);
  library_wrap(lua, "remove", table_remove);
  library_wrap(lua, "unpack", table_unpack);
  library_set(lua, "sort", table_sort);
}
