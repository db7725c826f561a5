#include "components/lua/keys.h"

#include "components/lua/frozen.h"
#include "components/lua/handles.h"

enum { STEPS_A_KEY = 4 };

typedef struct {
  enum { RANK_NUMBER, RANK_STRING, RANK_BOOLEAN, RANK_ENTITY, RANK_NONE } rank;
  double number;
  lua_Integer integer; /* tells apart those too large for a double */
  const char *chars;
  size_t length;
  lua_Integer index;
} Key;

static Key key_at(lua_State *lua, int index, bool is_lenient) {
  Key key = {RANK_NONE};
  uint32_t id = handles_entity_id(lua, index);
  if (lua_type(lua, index) == LUA_TNUMBER) {
    key = (Key){RANK_NUMBER, lua_tonumber(lua, index), lua_tointeger(lua, index)};
  } else if (lua_type(lua, index) == LUA_TSTRING) {
    key.rank = RANK_STRING;
    key.chars = lua_tolstring(lua, index, &key.length);
  } else if (lua_isboolean(lua, index)) {
    key = (Key){RANK_BOOLEAN, lua_toboolean(lua, index)};
  } else if (id) {
    key = (Key){RANK_ENTITY, id};
  } else if (!is_lenient) {
    invocation_halt(lua, ERROR_INVALID_ARGUMENT,
                    "only keys that are numbers, strings, booleans or entities have an order to go "
                    "through them in; keep other things in a list");
  }
  return key;
}

static int compare_keys(const void *left, const void *right) {
  const Key *a = left, *b = right;
  if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
  if (a->number != b->number) return a->number < b->number ? -1 : 1;
  if (a->rank != RANK_STRING) return (a->integer > b->integer) - (a->integer < b->integer);
  int order = memcmp(a->chars, b->chars, MIN(a->length, b->length));
  return order ? order : (a->length > b->length) - (a->length < b->length);
}

lua_Integer keys_push_sorted(lua_State *lua, int table, bool is_lenient) {
  table = lua_absindex(lua, table);
  luaL_checkstack(lua, 8, NULL);
  lua_Integer count = 0;
  lua_newtable(lua);
  for (lua_pushnil(lua); lua_next(lua, table);) {
    lua_copy(lua, -2, -1);
    lua_rawseti(lua, -3, ++count);
  }
  invocation_spend(lua, (uint64_t)count * STEPS_A_KEY);
  Key *keys = lua_newuserdatauv(lua, (size_t)count * sizeof(Key), 0);
  size_t bytes = 0;
  for (lua_Integer i = 0; i < count; i++) {
    lua_rawgeti(lua, -2, i + 1);
    keys[i] = key_at(lua, -1, is_lenient);
    keys[i].index = i + 1;
    bytes += keys[i].length;
    lua_pop(lua, 1);
  }
  invocation_spend(lua, bytes / BYTES_A_STEP);
  qsort(keys, (size_t)count, sizeof(Key), compare_keys);
  lua_createtable(lua, (int)count, 0);
  for (lua_Integer i = 0; i < count; i++) {
    lua_rawgeti(lua, -3, keys[i].index);
    lua_rawseti(lua, -2, i + 1);
  }
  lua_replace(lua, -3);
  lua_pop(lua, 1);
  return count;
}

/* The least key above the one given, which takes a look at each. */
int keys_next(lua_State *lua) {
  enum { AFTER = 2, CONTENTS, BEST };
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, AFTER);
  frozen_push_contents(lua, 1);
  lua_pushnil(lua);
  bool is_first = lua_isnil(lua, AFTER);
  Key after = is_first ? (Key){0} : key_at(lua, AFTER, false), best = {RANK_NONE};
  uint64_t steps = 0;
  for (lua_pushnil(lua); lua_next(lua, CONTENTS);) {
    lua_pop(lua, 1);
    Key key = key_at(lua, -1, false);
    steps += STEPS_A_KEY + key.length / BYTES_A_STEP;
    if ((!is_first && compare_keys(&key, &after) <= 0) || compare_keys(&key, &best) > 0) continue;
    best = key;
    lua_copy(lua, -1, BEST);
  }
  invocation_spend(lua, steps);
  if (lua_isnil(lua, BEST)) return 1;
  lua_pushvalue(lua, BEST);
  lua_rawget(lua, CONTENTS);
  return 2;
}

/* The upvalues of the iterator of `pairs`: the table, the one with its entries, its sorted keys,
 * and how many of those are done. */
#define WALKED lua_upvalueindex(1)
#define ENTRIES lua_upvalueindex(2)
#define SORTED lua_upvalueindex(3)
#define DONE lua_upvalueindex(4)

/* It is `next`, made quick for a walk in order by sorting the keys when the walk begins. Called
 * with no table, it goes on from where it was. */
static int next_pair(lua_State *lua) {
  bool has_table = !lua_isnoneornil(lua, 1);
  if (has_table && !lua_rawequal(lua, 1, WALKED)) return keys_next(lua);
  lua_Integer done = lua_tointeger(lua, DONE);
  if (has_table ? lua_isnoneornil(lua, 2) : lua_isnil(lua, SORTED)) {
    keys_push_sorted(lua, ENTRIES, false);
    lua_replace(lua, SORTED);
    done = 0;
  } else if (has_table) {
    if (!done) return keys_next(lua);
    lua_rawgeti(lua, SORTED, done);
    if (!lua_rawequal(lua, 2, -1)) return keys_next(lua);
  }
  while (lua_rawgeti(lua, SORTED, ++done) != LUA_TNIL) {
    lua_pushinteger(lua, done);
    lua_replace(lua, DONE);
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, ENTRIES) != LUA_TNIL) return 2;
    lua_pop(lua, 2);
  }
  return 1;
}

static int finish_pairs(lua_State *lua, int status, lua_KContext context) { return 3; }

int keys_pairs(lua_State *lua) {
  luaL_checkany(lua, 1);
  if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
    lua_pushvalue(lua, 1);
    lua_callk(lua, 1, 3, 0, finish_pairs);
    return 3;
  }
  if (lua_istable(lua, 1)) {
    lua_pushvalue(lua, 1);
    frozen_push_contents(lua, 1);
    lua_pushnil(lua);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_pair, 4);
  } else {
    lua_pushcfunction(lua, keys_next);
  }
  lua_pushvalue(lua, 1);
  lua_pushnil(lua);
  return 3;
}
