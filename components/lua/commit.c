/* Applies a call's writes to the tree of its script's values, all or none. A first pass checks them
 * and works out the new size, and the second can't fail. Both go only where something was written.
 */
#include "components/lua/data.h"
#include "components/lua/frozen.h"
#include "components/lua/handles.h"
#include "components/lua/proxy.h"

enum { STACK_A_LEVEL = 10 };

typedef struct {
  lua_State *lua;
  Tree tree;
  const Self *self; /* whose proxies stand for tables of this tree. May be NULL */
  Selves *selves;
  size_t work;      /* about the bytes of JSON that were looked at */
  bool is_doubtful; /* something is no plain data, or the work has passed the limit of size */
} Commit;

/* Another script's proxy is read like any table. */
static Proxy *own_proxy(const Commit *commit, int index) {
  Proxy *proxy = commit->self ? proxy_at(commit->lua, index) : NULL;
  return proxy && proxy->self == commit->self ? proxy : NULL;
}

static void push_written(const Commit *commit, int table, const Write *write) {
  proxy_push_part(commit->lua, table, PROXY_CONTENTS);
  packed_push(commit->lua, commit->tree.heap, write->key);
  lua_rawget(commit->lua, -2);
  lua_replace(commit->lua, -2);
}

/* Pushes the contents, the set of added keys, and nil, for `next_added`. */
static void begin_added(lua_State *lua, int table) {
  proxy_push_part(lua, table, PROXY_CONTENTS);
  proxy_push_part(lua, table, PROXY_ADDED);
  lua_pushnil(lua);
}

static bool is_entity_key(lua_State *lua, int index) {
  Datum key = datum_at(lua, index);
  return key.kind == DATUM_STRING && key.length == strlen("entity") && !strcmp(key.chars, "entity");
}

/* Like `lua_next`. At the end it pops all that `begin_added` pushed. */
static bool next_added(lua_State *lua, const Proxy *proxy) {
  while (lua_next(lua, -2)) {
    lua_copy(lua, -2, -1);
    if (lua_rawget(lua, -4) != LUA_TNIL && (proxy->parent || !is_entity_key(lua, -2))) return true;
    lua_pop(lua, 1);
  }
  lua_pop(lua, 2);
  return false;
}

/* A vector is kept as a table, whose whole numbers are integers. */
static Datum axis_datum(double axis) {
  char text[NUMBER_SIZE];
  if (axis != floor(axis)) return (Datum){DATUM_FLOAT, .number = axis};
  number_format(axis, text);
  return strchr(text, 'e') ? (Datum){DATUM_FLOAT, .number = axis}
                           : datum_integer(strtoll(text, NULL, 10));
}

/* Checking. Each function returns a size as JSON. `depth` counts the tables around the value. */

static size_t doubt(Commit *commit) {
  commit->is_doubtful = true;
  return 0;
}

static size_t check_value(Commit *commit, int index, int depth);

/* The key and the value are on top of the stack, and the value is popped. */
static void check_entry(Commit *commit, Totals *totals, int depth) {
  Datum key = datum_at(commit->lua, -2);
  if (!data_is_key(&key)) doubt(commit);
  if (!commit->is_doubtful) {
    totals_add_key(totals, &key, 1);
    totals->value_bytes += check_value(commit, lua_gettop(commit->lua), depth + 1);
  }
  lua_pop(commit->lua, 1);
}

static size_t check_proxy(Commit *commit, int index, Proxy *proxy, int depth) {
  lua_State *lua = commit->lua;
  Tree tree = commit->tree;
  if (depth && !proxy->parent) return doubt(commit);
  if (depth > proxy->depth && depth + packed_height(tree.heap, proxy->table) > MAX_DATA_DEPTH)
    return doubt(commit);
  Totals totals = totals_of(packed_table(tree.heap, proxy->table));
  if (depth > proxy->depth) commit->work += totals_size(&totals) / 8;
  if (!proxy_is_written(proxy)) return totals_size(&totals);
  each_write (write, proxy) {
    commit->work++;
    write->old = packed_share(tree, *write->slot);
    totals.value_bytes -= write->old.size;
    if (write->value == PACKED_IN_LUA) {
      push_written(commit, index, write);
      totals.value_bytes += check_value(commit, lua_gettop(lua), depth + 1);
      lua_pop(lua, 1);
    } else if (write->value) {
      totals.value_bytes += packed_size(tree, write->value);
    } else {
      Datum key = packed_unpack(tree.heap, write->key);
      totals_add_key(&totals, &key, -1);
    }
  }
  if (proxy->call.has_added)
    for (begin_added(lua, index); next_added(lua, proxy);) check_entry(commit, &totals, depth);
  proxy->call.count = (uint32_t)totals.count;
  proxy->call.is_list = totals_are_list(&totals);
  return totals_size(&totals);
}

static size_t check_table(Commit *commit, int index, int depth) {
  lua_State *lua = commit->lua;
  if (depth == MAX_DATA_DEPTH) return doubt(commit);
  luaL_checkstack(lua, STACK_A_LEVEL, NULL);
  Proxy *proxy = own_proxy(commit, index);
  if (proxy) return check_proxy(commit, index, proxy, depth);
  if (frozen_has_own_metatable(lua, index)) return doubt(commit);
  Totals totals = {0};
  frozen_push_contents(lua, index);
  for (lua_pushnil(lua); lua_next(lua, -2);) check_entry(commit, &totals, depth);
  lua_pop(lua, 1);
  return totals_size(&totals);
}

static size_t check_value(Commit *commit, int index, int depth) {
  bool is_exact = commit->tree.data->is_exact;
  if (commit->is_doubtful || ++commit->work > (size_t)2 * MAX_DATA_SIZE) return doubt(commit);
  if (lua_istable(commit->lua, index)) return check_table(commit, index, depth);
  Datum datum = datum_at(commit->lua, index);
  Vec2 vector;
  if (datum.kind == DATUM_TABLE) {
    if (!handles_to_vector(commit->lua, index, &vector)) return doubt(commit);
    Datum x = axis_datum(vector.x), y = axis_datum(vector.y);
    return strlen("{\"x\":,\"y\":}") + datum_size(&x, is_exact) + datum_size(&y, is_exact);
  }
  if (datum.kind == DATUM_STRING && !data_is_text(datum.chars, datum.length)) return doubt(commit);
  commit->work += datum.length;
  return datum_size(&datum, is_exact);
}

/* Applying. A table that the tree has already is not copied, but gains a holder. The key of any
 * table is unloaded, so that the next call gets a proxy, not what this one put there. */

static Packed apply_value(Commit *commit, int index);

static void note_placing(Commit *commit, Packed table, Packed key, Packed value) {
  if (packed_is_table(value) && packed_table(commit->tree.heap, value)->holders > 1)
    array_push(&commit->selves->placings, (Placing){table, key});
}

/* The key and the value are on top of the stack, and the value is popped. Returns it, packed. */
static Packed apply_entry(Commit *commit, Packed table) {
  Datum datum = datum_at(commit->lua, -2);
  Packed key = datum_pack(commit->tree, &datum);
  Packed value = apply_value(commit, lua_gettop(commit->lua));
  tree_add(commit->tree, table, key, value);
  note_placing(commit, table, key, value);
  lua_pop(commit->lua, 1);
  return value;
}

static Packed apply_written(Commit *commit, int index, Proxy *proxy, const Write *write) {
  push_written(commit, index, write);
  Packed value = apply_value(commit, lua_gettop(commit->lua));
  lua_pop(commit->lua, 1);
  if (!packed_is_table(value) || value == *write->slot) return value;
  note_placing(commit, proxy->table, write->key, value);
  packed_push(commit->lua, commit->tree.heap, write->key);
  proxy_unload_key(commit->lua, index);
  lua_pop(commit->lua, 1);
  return value;
}

static void apply_proxy(Commit *commit, int index, Proxy *proxy) {
  Tree tree = commit->tree;
  if (!proxy_is_written(proxy) || proxy->call.is_applied) return;
  proxy->call.is_applied = true;
  each_write (write, proxy) {
    Packed value = write->value;
    if (packed_has_block(*write->slot)) array_push(&commit->selves->displaced, *write->slot);
    if (value == PACKED_IN_LUA) value = apply_written(commit, index, proxy, write);
    if (value) tree_replace(tree, proxy->table, write->slot, write->old, value);
  }
  if (!proxy->call.has_added && !proxy->call.has_removed) return;
  each_write (write, proxy)
    if (!write->value) tree_remove(tree, proxy->table, write->key, write->old);
  tree_reserve(tree, proxy->table, proxy->call.count, proxy->call.is_list);
  if (!proxy->call.has_added) return;
  for (begin_added(commit->lua, index); next_added(commit->lua, proxy);)
    if (packed_is_table(apply_entry(commit, proxy->table))) proxy_unload_key(commit->lua, index);
}

static Packed apply_table(Commit *commit, int index) {
  lua_State *lua = commit->lua;
  Proxy *proxy = own_proxy(commit, index);
  if (proxy) {
    apply_proxy(commit, index, proxy);
    packed_table(commit->tree.heap, proxy->table)->holders++;
    return proxy->table;
  }
  Totals totals = {0};
  frozen_push_contents(lua, index);
  for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
    Datum key = datum_at(lua, -2);
    totals_add_key(&totals, &key, 1);
  }
  Packed table = tree_new_table(commit->tree);
  tree_reserve(commit->tree, table, (size_t)totals.count, totals_are_list(&totals));
  for (lua_pushnil(lua); lua_next(lua, -2);) apply_entry(commit, table);
  lua_pop(lua, 1);
  return table;
}

static Packed apply_value(Commit *commit, int index) {
  Tree tree = commit->tree;
  if (lua_istable(commit->lua, index)) return apply_table(commit, index);
  Datum datum = datum_at(commit->lua, index);
  Vec2 vector;
  if (datum.kind != DATUM_TABLE || !handles_to_vector(commit->lua, index, &vector))
    return datum_pack(tree, &datum);
  Packed table = tree_new_table(tree);
  tree_reserve(tree, table, 2, false);
  for (int i = 0; i < 2; i++) {
    Datum key = datum_string(i ? "y" : "x", 1), axis = axis_datum(i ? vector.y : vector.x);
    tree_add(tree, table, datum_inline(&key), datum_pack(tree, &axis));
  }
  return table;
}

/* Frees what is held no more. A table that is still in two places becomes two. */
static void settle(Commit *commit) {
  Tree tree = commit->tree;
  array_each (packed, &commit->selves->displaced) packed_release(tree, *packed);
  array_each (placing, &commit->selves->placings) {
    Datum key = packed_unpack(tree.heap, placing->key);
    Packed *slot = tree_find(tree.heap, packed_table(tree.heap, placing->table), &key);
    Packed shared = *slot;
    if (packed_table(tree.heap, shared)->holders == 1) continue;
    tree_replace(tree, placing->table, slot, packed_share(tree, shared), packed_copy(tree, shared));
    packed_release(tree, shared);
    commit->work += packed_size(tree, shared) / 2;
  }
  commit->selves->displaced.count = commit->selves->placings.count = 0;
}

static size_t check(Commit *commit, int index, Proxy *root) {
  commit->work = 0;
  size_t size = root ? check_proxy(commit, index, root, 0) : check_table(commit, index, 0);
  if (commit->is_doubtful || size <= MAX_DATA_SIZE || commit->tree.data->is_exact) return size;
  tree_measure_exactly(commit->tree);
  return check(commit, index, root);
}

bool commit_apply(lua_State *lua, int index, Tree tree, const Self *self, Proxy *root) {
  Commit commit = {lua, tree, self, interpreter_of(lua)->selves};
  size_t size = check(&commit, index, root), room = tree.data->room;
  invocation_spend(lua, commit.work / 2);
  if (commit.is_doubtful || size > MAX_DATA_SIZE) return false;
  if (size > room) invocation_grow(lua, MAX(size, 2 * room) - room);
  uint32_t units = tree.heap->units_in_use;
  if (root)
    apply_proxy(&commit, index, root);
  else
    tree_set_root(tree, apply_table(&commit, index));
  if (tree.data->json.units) list_free(tree.heap, &tree.data->json);
  commit.work = 0;
  settle(&commit);
  invocation_of(lua)->surcharge += (int64_t)commit.work;
  if (size <= room) return true;
  /* A tree may take several times the bytes of its JSON, and the budget must know whose they are.
   */
  tree.data->room = heap_units_for(size) * HEAP_UNIT;
  size_t taken = (size_t)(MAX(tree.heap->units_in_use, units) - units) * HEAP_UNIT;
  const Invocation *invocation = invocation_of(lua);
  if (taken > tree.data->room)
    budget_grow(invocation->world->game, invocation->script->file, taken - tree.data->room, NULL);
  return true;
}
