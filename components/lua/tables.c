/* The table library. What loops in C pays for it in steps, and `sort` is stable: Lua's own picks
 * its pivots by the clock. */
#include "components/lua/library.h"

enum { LIST = 1, ORDER, FROM, TO }; /* on the stack while sorting */

static void spend_on_range(lua_State *lua, lua_Integer first, lua_Integer last) {
  if (last > first) invocation_spend(lua, (uint64_t)last - (uint64_t)first);
}

/* Its own __len could tell the library another length than it told the budget. */
static lua_Integer check_length(lua_State *lua) {
  luaL_checktype(lua, LIST, LUA_TTABLE);
  if (luaL_getmetafield(lua, LIST, "__len") != LUA_TNIL) {
    if (!lua_iscfunction(lua, -1) || lua_getupvalue(lua, -1, 1))
      invocation_fail(lua, "the table library can't take a table with a __len of its own");
    lua_pop(lua, 1);
  }
  return luaL_len(lua, LIST);
}

static int table_insert(lua_State *lua) {
  lua_Integer length = check_length(lua);
  if (lua_gettop(lua) == 3) spend_on_range(lua, luaL_checkinteger(lua, 2), length);
  return library_call_original(lua);
}

static int table_remove(lua_State *lua) {
  lua_Integer length = check_length(lua);
  spend_on_range(lua, luaL_optinteger(lua, 2, length), length);
  return library_call_original(lua);
}

static int table_concat(lua_State *lua) {
  lua_Integer length = check_length(lua);
  spend_on_range(lua, luaL_optinteger(lua, 3, 1), luaL_optinteger(lua, 4, length));
  return library_call_original(lua);
}

static int table_move(lua_State *lua) {
  spend_on_range(lua, luaL_checkinteger(lua, 2), luaL_checkinteger(lua, 3));
  return library_call_original(lua);
}

static int table_unpack(lua_State *lua) {
  lua_Integer length = check_length(lua);
  spend_on_range(lua, luaL_optinteger(lua, 2, 1), luaL_optinteger(lua, 3, length));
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
  lua_Integer count = check_length(lua);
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
  library_wrap(lua, "concat", table_concat);
  library_wrap(lua, "insert", table_insert);
  library_wrap(lua, "move", table_move);
  library_wrap(lua, "pack", table_pack);
  library_wrap(lua, "remove", table_remove);
  library_wrap(lua, "unpack", table_unpack);
  lua_pushcfunction(lua, table_sort);
  lua_setfield(lua, -2, "sort");
}
