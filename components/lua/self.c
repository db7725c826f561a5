/* The life of a `self`: where a call gets it from, and what becomes of it afterwards. */
#include "components/lua/data.h"
#include "components/lua/handles.h"
#include "components/lua/module.h"
#include "components/lua/proxy.h"

/* Takes a value off the stack, and leaves what the `entity` of an ordinary table was. */
static void swap_entity(lua_State *lua, int table) {
  lua_pushliteral(lua, "entity");
  lua_rawget(lua, table);
  lua_pushliteral(lua, "entity");
  lua_rotate(lua, -3, -1);
  lua_rawset(lua, table);
}

/* Beginning */

static void fill_defaults(lua_State *lua, int self, const Module *module) {
  interpreter_push(lua, module->defaults);
  const Buffer *json = data_encode(lua, -1, "values");
  data_decode(lua, json->bytes, json->length);
  for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 2)) {
    lua_pushvalue(lua, -2);
    if (lua_rawget(lua, self) != LUA_TNIL) continue;
    lua_pushvalue(lua, -3);
    lua_pushvalue(lua, -3);
    lua_rawset(lua, self);
  }
  lua_settop(lua, self);
}

/* Values that were given as JSON become ordinary tables, for this one call. */
static void push_decoded(lua_State *lua, const Invocation *invocation, bool fills_defaults) {
  const Data *data = &invocation->script->values;
  const Heap *heap = &invocation->world->heap;
  if (data_field_is_tree(data))
    data_push_value(lua, value_data(data_field_load(invocation->world->texts, heap, data)));
  else
    data_decode(lua, list_bytes(heap, &data->json), data->json.count);
  int self = lua_gettop(lua);
  if (!lua_istable(lua, self)) invocation_fail(lua, "its `values` must be an object");
  if (fills_defaults) fill_defaults(lua, self, invocation->module);
  handles_push_entity(lua, invocation->entity);
  swap_entity(lua, self);
  if (!lua_isnil(lua, -1))
    invocation_fail(lua, "`entity` among its values would hide self.entity; give it another name");
  interpreter_push(lua, invocation->module->self_metatable);
  lua_setmetatable(lua, self);
  lua_settop(lua, self);
}

static void forget(Interpreter *interpreter, Self **kept) {
  if (!*kept) return;
  luaL_unref(interpreter->main, LUA_REGISTRYINDEX, (*kept)->reference);
  *kept = NULL;
}

static Self **kept_for(Selves *selves, const LuaScript *script) {
  uint32_t row = component_id_row(script->base.id);
  while (selves->kept.count <= row) array_push(&selves->kept, NULL);
  return &selves->kept.items[row];
}

static bool is_current(const Self *self, const Invocation *invocation, Tree tree) {
  return self && self->layout == tree.data->layout && self->module == invocation->module &&
         self->entity == invocation->entity.id &&
         self->hash == packed_table(tree.heap, tree.data->root)->hash;
}

/* Scripts update in the order of their rows, and in a crowd each one's memory is cold. Lua made a
 * proxy's tables right after its userdata, so they most likely lie behind it. */
static void prefetch_next(const Selves *selves, Self *const *kept) {
  enum { CACHE_LINE = 64, PROXY_BYTES = 960 };
  uintptr_t next = kept + 1 < selves->kept.items + selves->kept.count ? (uintptr_t)kept[1] : 0;
  for (uintptr_t at = 0; next && at < PROXY_BYTES; at += CACHE_LINE)
    __builtin_prefetch((const void *)(next + at)); /* NOLINT(performance-no-int-to-ptr) */
}

/* Only the outermost call keeps its proxies: see `self_share`. */
static Self *push_proxy(lua_State *lua, const Invocation *invocation, WriteLog *log) {
  Interpreter *interpreter = interpreter_of(lua);
  Tree tree = {&invocation->world->heap, &invocation->script->values};
  Self **kept = invocation->outer ? NULL : kept_for(interpreter->selves, invocation->script);
  if (kept) prefetch_next(interpreter->selves, kept);
  if (USES_CACHES && kept && is_current(*kept, invocation, tree)) {
    interpreter_push(lua, (*kept)->reference);
    (*kept)->tree = tree;
    return *kept;
  }
  Uncharged before = uncharged_begin(lua);
  if (kept) {
    forget(interpreter, kept);
  } else {
    lua_newtable(lua);
    lua_rawseti(lua, LUA_REGISTRYINDEX, log->proxies);
  }
  Self *self = proxy_push_root(lua, &(Self){.tree = tree,
                                            log,
                                            0,
                                            data_field_hash(tree.heap, tree.data),
                                            tree.data->layout,
                                            invocation->module,
                                            invocation->entity.id,
                                            .is_kept = kept});
  if (kept) {
    lua_pushvalue(lua, -1);
    self->reference = luaL_ref(lua, LUA_REGISTRYINDEX);
    *kept = self;
  }
  uncharged_end(lua, before);
  return self;
}

void self_begin(lua_State *lua, bool fills_defaults) {
  Interpreter *interpreter = interpreter_of(lua);
  Invocation *invocation = interpreter->current;
  const Invocation *running = interpreter_running(interpreter, &invocation->script->base);
  if (running) {
    self_share(lua, running);
    return;
  }
  WriteLog *log = &interpreter->selves->logs[invocation->depth];
  const Data *data = &invocation->script->values;
  if (fills_defaults || !data_field_is_tree(data)) {
    push_decoded(lua, invocation, fills_defaults);
  } else {
    invocation->proxy = push_proxy(lua, invocation, log);
    invocation->proxy->serial = ++interpreter->selves->serial;
    invocation->longest = MAX(invocation->longest, data->longest);
  }
  if (invocation->proxy && invocation->proxy->is_kept) {
    invocation->self = invocation->proxy->reference;
  } else {
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, LUA_REGISTRYINDEX, invocation->self = log->self);
  }
}

/* By way of an outer `self`, the tables of an inner call can outlive it, and so its tree. Such a
 * call's proxies become ordinary tables before it ends. */
void self_share(lua_State *lua, const Invocation *running) {
  assert(running->self);
  for (Invocation *at = invocation_of(lua); at != running; at = at->outer) at->may_escape = true;
  interpreter_push(lua, running->self);
}

static void dissolve_all(lua_State *lua, const WriteLog *log) {
  interpreter_push(lua, log->proxies);
  for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++, lua_pop(lua, 1))
    proxy_dissolve(lua, -1);
  lua_pop(lua, 2);
}

/* Committing */

static void check_entity(lua_State *lua, const Invocation *invocation) {
  if (handles_entity_id(lua, -1) != invocation->entity.id)
    invocation_fail(lua, "self.entity is its own entity, and can't be set");
}

/* Pushes an ordinary table with all that `self` has, but for `entity`. */
static void push_values(lua_State *lua, int index, const Invocation *invocation) {
  lua_newtable(lua);
  int copy = lua_gettop(lua);
  if (!proxy_push_contents(lua, index)) lua_pushvalue(lua, index);
  for (lua_pushnil(lua); lua_next(lua, copy + 1); lua_rawset(lua, copy)) {
    lua_pushvalue(lua, -2);
    lua_insert(lua, -2);
  }
  lua_pushnil(lua);
  swap_entity(lua, copy);
  check_entity(lua, invocation);
  lua_settop(lua, copy);
}

/* The slow way, which also finds the words for what is wrong. The tree stays as it is. */
static void commit_as_json(lua_State *lua, int index, const Invocation *invocation) {
  Data *data = &invocation->script->values;
  push_values(lua, index, invocation);
  const Buffer *json = data_encode_in_place_of(lua, -1, index, "self");
  if (json->length > data->room)
    invocation_grow(lua, MAX(json->length, (size_t)2 * data->room) - data->room);
  data_field_store(&invocation->world->heap, data, json->bytes, json->length);
  lua_pop(lua, 1);
}

static bool commit_to_tree(lua_State *lua, int index, const Invocation *invocation) {
  Tree tree = {&invocation->world->heap, &invocation->script->values};
  Self *self = invocation->proxy;
  if (self && !self->is_dissolved) {
    if (!proxy_is_written(&self->root) && !tree.data->json.count) return true;
    if (proxy_is_written(&self->root) && self->root.call.has_added) {
      lua_pushliteral(lua, "entity");
      proxy_raw_get(lua, index);
      check_entity(lua, invocation);
      lua_pop(lua, 1);
    }
    if (!commit_apply(lua, index, tree, self, &self->root)) return false;
    self->hash = packed_table(tree.heap, tree.data->root)->hash;
    self->layout = tree.data->layout;
    self->root.written_in = 0;
    return true;
  }
  lua_pushnil(lua);
  swap_entity(lua, index);
  check_entity(lua, invocation);
  bool is_applied = commit_apply(lua, index, tree, self, NULL);
  swap_entity(lua, index);
  lua_pop(lua, 1);
  return is_applied;
}

void self_commit(lua_State *lua, int index) {
  Invocation *invocation = invocation_of(lua);
  /* A script that is called while it runs must leave the tree to the call that began first. */
  if (!invocation->self) {
    commit_as_json(lua, index, invocation);
    return;
  }
  if (invocation->proxy && invocation->may_escape) dissolve_all(lua, invocation->proxy->log);
  if (commit_to_tree(lua, index, invocation)) return;
  commit_as_json(lua, index, invocation);
}

/* Ending */

static int dissolve_after_call(lua_State *lua) {
  dissolve_all(lua, invocation_of(lua)->argument);
  return 0;
}

void self_end(Interpreter *interpreter, Invocation *invocation) {
  Self *self = invocation->proxy;
  if (!self) return;
  WriteLog *log = self->log;
  Error error;
  if (invocation->may_escape &&
      !interpreter_run(interpreter,
                       &(Invocation){.argument = log, .steps = INT64_MAX, .error = &error},
                       dissolve_after_call)) {
    /* There was no memory for that, and what the outer calls hold is no longer safe to use. */
    for (Invocation *outer = invocation->outer; outer; outer = outer->outer) {
      *outer->error = error;
      outer->is_halted = true;
    }
  }
  if (log->by_address.count)
    array_each (write, &log->writes)
      if (write->address) map_set(&log->by_address, write->address, 0);
  log->writes.count = 0;
  if (self->is_kept && proxy_is_written(&self->root))
    forget(interpreter, kept_for(interpreter->selves, invocation->script));
}

void selves_forget(Interpreter *interpreter) {
  assert(!interpreter->current);
  array_each (kept, &interpreter->selves->kept) forget(interpreter, kept);
}

void selves_destroy(Selves *selves) {
  for (size_t i = 0; i < COUNT_OF(selves->logs); i++) {
    array_free(&selves->logs[i].writes);
    map_free(&selves->logs[i].by_address);
  }
  array_free(&selves->kept);
  array_free(&selves->displaced);
  array_free(&selves->placings);
  free(selves);
}

/* Reading one value */

static Value stored_value(const Game *game, const Data *data, const Datum *key) {
  const Heap *heap = &game->world->heap;
  const Packed *slot = tree_find(heap, packed_table(heap, data->root), key);
  if (!slot || packed_is_table(*slot) || packed_unpack(heap, *slot).kind == DATUM_ENTITY)
    return NO_VALUE;
  return data_field_value(game->texts, heap, *slot);
}

/* Allocates nothing in Lua, and so can't raise an error across the engine. */
static Value running_value(const Game *game, const Invocation *running, const char *key) {
  lua_State *lua = game->interpreter->main;
  const Self *self = running->proxy && !running->proxy->is_dissolved ? running->proxy : NULL;
  Datum name = datum_string(key, strlen(key));
  if (self && !proxy_has_written(&self->root, &name))
    return stored_value(game, self->tree.data, &name);
  Value value = NO_VALUE;
  interpreter_push(lua, running->self);
  if (self) proxy_push_part(lua, 1, PROXY_CONTENTS);
  for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
    if (lua_type(lua, -2) != LUA_TSTRING || strcmp(lua_tostring(lua, -2), key) != 0) continue;
    if (lua_isboolean(lua, -1)) value = value_boolean(lua_toboolean(lua, -1));
    if (lua_type(lua, -1) == LUA_TNUMBER && isfinite(lua_tonumber(lua, -1)))
      value = value_number(lua_tonumber(lua, -1));
    if (lua_type(lua, -1) == LUA_TSTRING)
      value = value_text(text_of(game->texts, lua_tostring(lua, -1)));
  }
  lua_settop(lua, 0);
  return value;
}

Value self_value(const Game *game, const LuaScript *script, const char *key) {
  const Invocation *running = interpreter_running(game->interpreter, &script->base);
  if (running) return running_value(game, running, key);
  const Data *data = &script->values;
  if (data_field_is_tree(data)) {
    Datum name = datum_parse_key(key, strlen(key));
    return stored_value(game, data, &name);
  }
  if (!data->json.count) return NO_VALUE;
  json_t *values = json_loadb(list_bytes(&game->world->heap, &data->json), data->json.count,
                              JSON_DECODE_INT_AS_REAL, NULL);
  const json_t *json = json_object_get(values, key);
  Value value =
      json_is_object(json) || json_is_array(json) ? NO_VALUE : value_from_json(game->texts, json);
  json_decref(values);
  return value;
}
