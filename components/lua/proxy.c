/* The tables through which Lua reads and writes a `self`. self.h has the scheme. */
#include "components/lua/proxy.h"

#include "components/lua/data.h"
#include "components/lua/handles.h"
#include "components/lua/keys.h"
#include "components/lua/module.h"

/* A table of up to this many cells finds its writes by going through them. */
enum { FEW_CELLS = 32 };

/* As a key, 2.0 is 2. */
static inline Datum key_at(lua_State *lua, int index) {
  int type = lua_type(lua, index), is_whole = false;
  if (type == LUA_TSTRING) {
    size_t length;
    const char *chars = lua_tolstring(lua, index, &length);
    return length < DATA_KEY_SIZE ? datum_string(chars, length) : (Datum){DATUM_TABLE};
  }
  lua_Integer integer = type == LUA_TNUMBER ? lua_tointegerx(lua, index, &is_whole) : 0;
  return is_whole ? datum_integer(integer) : datum_at(lua, index);
}

void packed_push(lua_State *lua, const Heap *heap, Packed packed) {
  Datum datum = packed_unpack(heap, packed);
  datum_push(lua, &datum);
}

static const Heap *heap_of(const Proxy *proxy) { return proxy->self->tree.heap; }
static DataTable *table_of(const Proxy *proxy) {
  return packed_table(heap_of(proxy), proxy->table);
}

/* Pushes the userdata, if the value is a proxy. No script can get hold of one. */
static Proxy *push_userdata(lua_State *lua, int index) {
  if (!lua_istable(lua, index) || !lua_getmetatable(lua, index)) return NULL;
  Proxy *proxy = lua_rawgeti(lua, -1, 0) == LUA_TUSERDATA ? lua_touserdata(lua, -1) : NULL;
  if (proxy)
    lua_replace(lua, -2);
  else
    lua_pop(lua, 2);
  return proxy;
}

Proxy *proxy_at(lua_State *lua, int index) {
  if (!lua_istable(lua, index) || !lua_getmetatable(lua, index)) return NULL;
  Proxy *proxy = lua_rawgeti(lua, -1, 0) == LUA_TUSERDATA ? lua_touserdata(lua, -1) : NULL;
  lua_pop(lua, 2);
  return proxy;
}

void proxy_push_part(lua_State *lua, int index, int part) {
  lua_getmetatable(lua, index);
  lua_rawgeti(lua, -1, 0);
  lua_getiuservalue(lua, -1, part);
  lua_copy(lua, -1, -3);
  lua_pop(lua, 2);
}

/* The log */

static uint32_t address_of(const Proxy *proxy, const DataTable *table, const Packed *slot) {
  if (tree_cell_count(table) <= FEW_CELLS) return 0;
  return table->block * 2 + (uint32_t)(slot - tree_cells(heap_of(proxy), table)) + 1;
}

static inline Write *find_write(const Proxy *proxy, const DataTable *table, const Packed *slot) {
  if (!proxy_is_written(proxy)) return NULL;
  uint32_t address = address_of(proxy, table, slot);
  if (address) return write_numbered(proxy, map_get(&proxy->self->log->by_address, address));
  each_write (write, proxy)
    if (write->slot == slot) return write;
  return NULL;
}

bool proxy_has_written(const Proxy *proxy, const Datum *key) {
  const Packed *slot = tree_find(heap_of(proxy), table_of(proxy), key);
  return slot ? find_write(proxy, table_of(proxy), slot) != NULL
              : proxy_is_written(proxy) && proxy->call.has_added;
}

static void mark_written(Proxy *proxy);

static Write *write_to(Proxy *proxy, const DataTable *table, Packed *slot) {
  Write *write = find_write(proxy, table, slot);
  if (write) return write;
  if (!proxy_is_written(proxy)) mark_written(proxy);
  WriteLog *log = proxy->self->log;
  uint32_t address = address_of(proxy, table, slot);
  array_push(&log->writes, (Write){slot, tree_key_at(heap_of(proxy), table, slot), PACKED_IN_LUA,
                                   .next = proxy->call.first_write, .address = address});
  proxy->call.first_write = (uint32_t)log->writes.count;
  if (address) map_set(&log->by_address, address, proxy->call.first_write);
  return &array_last(&log->writes);
}

static uint32_t stored_length(const Proxy *proxy) {
  Totals totals = totals_of(table_of(proxy));
  return totals_are_list(&totals) ? (uint32_t)totals.count : 0;
}

/* So that a commit finds its way here from the root. */
static void mark_written(Proxy *proxy) {
  proxy->written_in = proxy->self->serial;
  memset(&proxy->call, 0, sizeof proxy->call);
  if (!proxy->parent) return;
  Datum key = packed_unpack(heap_of(proxy), proxy->key);
  const DataTable *above = table_of(proxy->parent);
  write_to(proxy->parent, above, tree_find(heap_of(proxy), above, &key));
}

/* Making proxies */

static int measure(lua_State *lua);
static int assign(lua_State *lua);

/* Replaces the userdata on top of the stack with the table that Lua sees. That reads from the
 * contents, which send what they lack on to the userdata. */
static void wrap(lua_State *lua) {
  int userdata = lua_gettop(lua);
  const Proxy *proxy = lua_touserdata(lua, userdata);
  const DataTable *table = table_of(proxy);
  int count = table->count <= 2 * FEW_CELLS ? (int)table->count + !proxy->parent : 0;
  interpreter_push(lua, interpreter_of(lua)->selves->metatable);
  lua_setmetatable(lua, userdata);
  lua_newtable(lua);
  lua_createtable(lua, 0, 4);
  lua_createtable(lua, table->is_map ? 0 : count, table->is_map ? count : 0);
  lua_createtable(lua, 0, 1);
  lua_pushvalue(lua, userdata);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, -2);
  lua_pushvalue(lua, -1);
  lua_setiuservalue(lua, userdata, PROXY_CONTENTS);
  lua_pushvalue(lua, userdata);
  lua_pushvalue(lua, -2);
  lua_pushcclosure(lua, assign, 2);
  lua_setfield(lua, -3, "__newindex");
  lua_setfield(lua, -2, "__index");
  lua_pushvalue(lua, userdata);
  lua_rawseti(lua, -2, 0);
  lua_pushvalue(lua, userdata);
  lua_pushcclosure(lua, measure, 1);
  lua_setfield(lua, -2, "__len");
  lua_setmetatable(lua, -2);
  lua_replace(lua, userdata);
  if (proxy->self->is_kept) return;
  interpreter_push(lua, proxy->self->log->proxies);
  lua_pushvalue(lua, -2);
  lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
  lua_pop(lua, 1);
}

Self *proxy_push_root(lua_State *lua, const Self *initial) {
  Self *self = lua_newuserdatauv(lua, sizeof *self, PROXY_ADDED);
  *self = *initial;
  self->root = (Proxy){self, self->tree.data->root};
  wrap(lua);
  proxy_push_part(lua, -1, PROXY_CONTENTS);
  lua_pushliteral(lua, "entity");
  handles_push_entity_id(lua, self->entity);
  lua_rawset(lua, -3);
  lua_pop(lua, 1);
  return self;
}

/* Reading. `userdata` and `key` are absolute indexes. */

static void push_slot(lua_State *lua, int userdata, const Packed *slot) {
  Proxy *proxy = lua_touserdata(lua, userdata);
  if (!packed_is_table(*slot)) {
    packed_push(lua, heap_of(proxy), *slot);
    return;
  }
  *(Proxy *)lua_newuserdatauv(lua, sizeof(Proxy), PROXY_PARENT) =
      (Proxy){proxy->self, *slot, proxy, tree_key_at(heap_of(proxy), table_of(proxy), slot),
              proxy->depth + 1};
  lua_pushvalue(lua, userdata);
  lua_setiuservalue(lua, -2, PROXY_PARENT);
  wrap(lua);
}

/* For a key that the contents lack: pushes its value and keeps it there, or else returns false. */
static bool load_key(lua_State *lua, int userdata, int key) {
  const Proxy *proxy = lua_touserdata(lua, userdata);
  if (proxy->is_complete) return false;
  Datum datum = key_at(lua, key);
  const DataTable *table = table_of(proxy);
  const Packed *slot = tree_find(heap_of(proxy), table, &datum);
  if (!slot || find_write(proxy, table, slot)) return false;
  Uncharged before = uncharged_begin(lua);
  push_slot(lua, userdata, slot);
  lua_getiuservalue(lua, userdata, PROXY_CONTENTS);
  lua_pushvalue(lua, key);
  lua_pushvalue(lua, -3);
  lua_rawset(lua, -3);
  lua_pop(lua, 1);
  uncharged_end(lua, before);
  return true;
}

/* Takes off the stack what the contents are to send the keys that they lack on to. */
static void set_fallback(lua_State *lua, int contents) {
  lua_getmetatable(lua, contents);
  lua_insert(lua, -2);
  lua_setfield(lua, -2, "__index");
  lua_pop(lua, 1);
}

/* Pushes the contents, with every key loaded. */
static void push_complete(lua_State *lua, int userdata) {
  Proxy *proxy = lua_touserdata(lua, userdata);
  luaL_checkstack(lua, LUA_MINSTACK, NULL);
  lua_getiuservalue(lua, userdata, PROXY_CONTENTS);
  if (proxy->is_complete) return;
  int contents = lua_gettop(lua);
  Uncharged before = uncharged_begin(lua);
  const DataTable *table = table_of(proxy);
  each_packed (slot, heap_of(proxy), table) {
    packed_push(lua, heap_of(proxy), tree_key_at(heap_of(proxy), table, slot));
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, contents) == LUA_TNIL && !find_write(proxy, table, slot)) {
      lua_pop(lua, 1);
      push_slot(lua, userdata, slot);
      lua_rawset(lua, contents);
    }
    lua_settop(lua, contents);
  }
  proxy->parent ? lua_pushnil(lua) : interpreter_push(lua, proxy->self->module->methods);
  set_fallback(lua, contents);
  uncharged_end(lua, before);
  proxy->is_complete = true;
}

void proxy_unload_key(lua_State *lua, int index) {
  int key = lua_gettop(lua), userdata = key + 1, contents = key + 2;
  Proxy *proxy = push_userdata(lua, index);
  lua_getiuservalue(lua, userdata, PROXY_CONTENTS);
  lua_pushvalue(lua, key);
  lua_pushnil(lua);
  lua_rawset(lua, contents);
  if (proxy->is_complete) {
    lua_pushvalue(lua, userdata);
    set_fallback(lua, contents);
    proxy->is_complete = false;
  }
  lua_settop(lua, key);
}

/* A key that is absent can't be loaded, and would come here at each read. So the first such key has
 * a small table loaded whole, after which Lua finds the answer by itself. */
static int read_missing(lua_State *lua) {
  Proxy *proxy = lua_touserdata(lua, 1);
  if (load_key(lua, 1, 2)) return 1;
  if (USES_CACHES && proxy->self->is_kept && !proxy->has_missed &&
      table_of(proxy)->count <= FEW_CELLS)
    push_complete(lua, 1);
  proxy->has_missed = true;
  if (proxy->parent) return 0;
  interpreter_push(lua, proxy->self->module->methods);
  lua_pushvalue(lua, 2);
  lua_rawget(lua, -2);
  return 1;
}

bool proxy_raw_get(lua_State *lua, int index) {
  int key = lua_gettop(lua);
  luaL_checkstack(lua, LUA_MINSTACK, NULL);
  if (!push_userdata(lua, index)) return false;
  lua_getiuservalue(lua, key + 1, PROXY_CONTENTS);
  lua_pushvalue(lua, key);
  if (lua_rawget(lua, -2) == LUA_TNIL) load_key(lua, key + 1, key);
  lua_replace(lua, key);
  lua_settop(lua, key);
  return true;
}

bool proxy_push_contents(lua_State *lua, int index) {
  if (!push_userdata(lua, index)) return false;
  push_complete(lua, lua_gettop(lua));
  lua_replace(lua, -2);
  return true;
}

/* The length */

/* The contents are on top of the stack. */
static bool has_index(lua_State *lua, const Proxy *proxy, lua_Integer index) {
  Datum key = datum_integer(index);
  const DataTable *table = table_of(proxy);
  const Packed *slot = tree_find(heap_of(proxy), table, &key);
  if (slot && !find_write(proxy, table, slot)) return true;
  bool has = lua_rawgeti(lua, -1, index) != LUA_TNIL;
  lua_pop(lua, 1);
  return has;
}

/* Where a list has holes, Lua's choice of border depends on the size of its array part. This
 * chooses as Lua does in a table that was made for the call with room for just what it held. */
static lua_Integer border_of(lua_State *lua, const Proxy *proxy, lua_Integer array_size) {
  lua_Integer present = 0, absent = array_size;
  if (array_size && !has_index(lua, proxy, array_size)) {
    if (array_size > 1 && has_index(lua, proxy, array_size - 1)) return array_size - 1;
  } else {
    if (!has_index(lua, proxy, array_size + 1)) return array_size;
    for (absent = MAX(array_size, 1); !present || has_index(lua, proxy, absent); absent *= 2) {
      present = absent;
      if (absent <= LUA_MAXINTEGER / 2) continue;
      absent = LUA_MAXINTEGER;
      if (has_index(lua, proxy, absent)) return absent;
      break;
    }
  }
  while (absent - present > 1) {
    lua_Integer middle = present + (absent - present) / 2;
    *(has_index(lua, proxy, middle) ? &present : &absent) = middle;
  }
  return present;
}

static lua_Integer length_of(lua_State *lua, int userdata) {
  const Proxy *proxy = lua_touserdata(lua, userdata);
  bool is_reshaped = proxy_is_written(proxy) && (proxy->call.has_added || proxy->call.has_removed);
  lua_Integer length = stored_length(proxy);
  if (!is_reshaped && length == table_of(proxy)->count) return length;
  lua_getiuservalue(lua, userdata, PROXY_CONTENTS);
  length = border_of(lua, proxy, is_reshaped ? MAX(length, proxy->call.array_size) : length);
  lua_pop(lua, 1);
  return length;
}

/* A proxy's __len. Its upvalue is the userdata. */
static int measure(lua_State *lua) {
  lua_pushinteger(lua, length_of(lua, lua_upvalueindex(1)));
  return 1;
}

bool proxy_raw_length(lua_State *lua, int index) {
  if (!push_userdata(lua, index)) return false;
  lua_pushinteger(lua, length_of(lua, -1));
  lua_replace(lua, -2);
  return true;
}

/* Writing. The key and the value are on top of the stack. */

static void note_new_key(lua_State *lua, int userdata, const Datum *key, bool is_nil) {
  Proxy *proxy = lua_touserdata(lua, userdata);
  if (key->kind == DATUM_NIL) invocation_fail(lua, "table index is nil");
  if (!lua_rawequal(lua, -2, -2)) invocation_fail(lua, "table index is NaN");
  if (!proxy_is_written(proxy)) mark_written(proxy);
  if (!proxy->call.has_added) {
    Uncharged before = uncharged_begin(lua);
    lua_newtable(lua);
    lua_setiuservalue(lua, userdata, PROXY_ADDED);
    uncharged_end(lua, before);
    proxy->call.has_added = true;
  }
  lua_getiuservalue(lua, userdata, PROXY_ADDED);
  lua_pushvalue(lua, -3);
  lua_pushboolean(lua, true);
  lua_rawset(lua, -3);
  lua_pop(lua, 1);
  uint32_t length = stored_length(proxy), size = MAX(length, proxy->call.array_size);
  if (!is_nil && length == table_of(proxy)->count && key->kind == DATUM_INTEGER &&
      key->integer == (int64_t)size + 1)
    proxy->call.array_size = size ? 2U << (31 - __builtin_clz(size)) : 1;
}

static void write_barrier(lua_State *lua, int userdata, int contents) {
  Proxy *proxy = lua_touserdata(lua, userdata);
  Datum key = key_at(lua, -2), value = datum_at(lua, -1);
  const DataTable *table = table_of(proxy);
  Packed *slot = tree_find(heap_of(proxy), table, &key);
  if (slot) {
    Packed packed = value.kind == DATUM_STRING ? 0 : datum_inline(&value);
    write_to(proxy, table, slot)->value = packed || !value.kind ? packed : PACKED_IN_LUA;
    proxy->call.has_removed |= !value.kind;
  } else {
    note_new_key(lua, userdata, &key, !value.kind);
  }
  lua_rawset(lua, contents);
}

/* A proxy's __newindex. Its upvalues are the userdata and the contents. */
static int assign(lua_State *lua) {
  write_barrier(lua, lua_upvalueindex(1), lua_upvalueindex(2));
  return 0;
}

bool proxy_raw_set(lua_State *lua, int index) {
  int key = lua_gettop(lua) - 1;
  if (!push_userdata(lua, index)) return false;
  lua_getiuservalue(lua, -1, PROXY_CONTENTS);
  lua_rotate(lua, key, 2);
  write_barrier(lua, key, key + 1);
  lua_pop(lua, 2);
  return true;
}

bool proxy_dissolve(lua_State *lua, int index) {
  index = lua_absindex(lua, index);
  Proxy *proxy = proxy_at(lua, index);
  if (!proxy) return false;
  if (!proxy_is_written(proxy)) mark_written(proxy);
  proxy_push_contents(lua, index);
  /* In order, so that where a list has holes its length does not depend on the cache. */
  lua_Integer count = keys_push_sorted(lua, -1, true);
  for (lua_Integer i = 1; i <= count; i++) {
    lua_rawgeti(lua, -1, i);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, -4);
    lua_rawset(lua, index);
  }
  lua_pop(lua, 2);
  if (proxy->parent) {
    lua_pushnil(lua);
  } else {
    /* The call still needs the Self, which only this table's metatable has kept alive. */
    push_userdata(lua, index);
    lua_rawseti(lua, LUA_REGISTRYINDEX, proxy->self->log->dissolved);
    proxy->self->is_dissolved = true;
    interpreter_push(lua, proxy->self->module->self_metatable);
  }
  lua_setmetatable(lua, index);
  return true;
}

void selves_open(lua_State *lua) {
  static const luaL_Reg events[] = {{"__index", read_missing}, {NULL, NULL}};
  Selves *selves = interpreter_of(lua)->selves = memory_zeroed(1, sizeof *selves);
  luaL_newlib(lua, events);
  selves->metatable = luaL_ref(lua, LUA_REGISTRYINDEX);
  for (size_t i = 0; i < COUNT_OF(selves->logs); i++) {
    lua_pushboolean(lua, false);
    selves->logs[i].self = luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_pushboolean(lua, false);
    selves->logs[i].proxies = luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_pushboolean(lua, false);
    selves->logs[i].dissolved = luaL_ref(lua, LUA_REGISTRYINDEX);
  }
}
