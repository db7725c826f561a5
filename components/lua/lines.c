#include "components/lua/lines.h"

#include "components/lua/data.h"
#include "components/lua/frozen.h"
#include "components/lua/handles.h"
#include "components/lua/proxy.h"
#include "engine/query/reading.h"
#include "engine/reflect/data_path.h"

/* Entries that all the watches of a frame may look at. Past that, no line is named. */
enum { MOST_LOOKS = 20000000 };

static void report(const Game *game, TraceKind kind, const char *file, int line) {
  game->observer->trace(game->observer, game,
                        &(Trace){kind, .name = file, .value = value_number(line)});
}

void lines_report(const Game *game, lua_State *lua) {
  lua_Debug frame;
  if (lua && interpreter_find_frame(lua, 0, &frame))
    report(game, TRACE_LINE, frame.source + 1, frame.currentline);
  else
    report(game, TRACE_LINE, NULL, 0);
}

bool watch_prepare(const Game *game, const LuaScript *script, Watch *watch) {
  const Reading *reading = game->observer->reading;
  if (!reading || reading->type != component_type(game->world, &script->base) ||
      reading->id != script->base.entity.id)
    return false;
  if (reading->field->get) { /* an output, which any Script of the entity may answer */
    *watch = (Watch){reading->field->by ? game_chars(game, reading->argument) : "score"};
    return true;
  }
  *watch = (Watch){reading->inside ? game_chars(game, reading->inside) : NULL};
  return reading->field->kind == KIND_DATA &&
         reading_component(game->world, reading) == &script->base;
}

/* Hashing a Lua value as the tree would. Each function takes the value off the stack. */

typedef struct {
  lua_State *lua;
  uint64_t *looks;
} Looker;

static uint64_t take_hash(Looker looker, int depth);

/* Of the entry whose key is on top of the stack, which stays. */
static uint64_t hash_entry(Looker looker, int contents, int depth) {
  lua_pushvalue(looker.lua, -1);
  uint64_t key = take_hash(looker, MAX_DATA_DEPTH);
  lua_pushvalue(looker.lua, -1);
  bool is_there = lua_rawget(looker.lua, contents) != LUA_TNIL;
  uint64_t value = take_hash(looker, depth + 1);
  return is_there ? entry_hash(key, value) : 0;
}

static uint64_t sum_entries(Looker looker, int keys, int contents, int depth) {
  uint64_t sum = 0;
  for (lua_pushnil(looker.lua); lua_next(looker.lua, keys);) {
    lua_pop(looker.lua, 1);
    sum += hash_entry(looker, contents, depth);
  }
  return sum;
}

static uint64_t sum_table(Looker looker, int table, int depth) {
  lua_State *lua = looker.lua;
  const Proxy *proxy = proxy_at(lua, table);
  int contents = table + 1;
  if (!proxy) {
    frozen_push_contents(lua, table);
    return sum_entries(looker, contents, contents, depth);
  }
  const Heap *heap = proxy->self->tree.heap;
  uint64_t sum = packed_table(heap, proxy->table)->hash;
  if (!proxy_is_written(proxy)) return sum;
  proxy_push_part(lua, table, PROXY_CONTENTS);
  each_write (write, proxy) {
    packed_push(lua, heap, write->key);
    sum += hash_entry(looker, contents, depth) -
           entry_hash(packed_hash(heap, write->key), packed_hash(heap, *write->slot));
    lua_pop(lua, 1);
  }
  if (!proxy->call.has_added) return sum;
  proxy_push_part(lua, table, PROXY_ADDED);
  return sum + sum_entries(looker, contents + 1, contents, depth);
}

static uint64_t take_hash(Looker looker, int depth) {
  lua_State *lua = looker.lua;
  int value = lua_gettop(lua);
  Datum datum = datum_at(lua, value);
  Vec2 vector;
  uint64_t hash = 0;
  *looker.looks += 1 + datum.length / 256;
  if (*looker.looks > MOST_LOOKS || datum.kind == DATUM_NIL)
    hash = 0;
  else if (datum.kind != DATUM_TABLE)
    hash = datum_hash(&datum);
  else if (handles_to_vector(lua, value, &vector))
    hash = entry_hash(datum_hash(&(Datum){DATUM_FLOAT, .number = vector.x}),
                      datum_hash(&(Datum){DATUM_FLOAT, .number = vector.y}));
  else if (lua_istable(lua, value) && depth < MAX_DATA_DEPTH && lua_checkstack(lua, LUA_MINSTACK))
    hash = table_hash(sum_table(looker, value, depth));
  lua_settop(lua, value - 1);
  return hash;
}

/* Replaces the table on top of the stack with its value for the key. */
static bool enter_key(lua_State *lua, Datum key) {
  Uncharged before = uncharged_begin(lua);
  datum_push(lua, &key);
  uncharged_end(lua, before);
  if (!proxy_raw_get(lua, lua_gettop(lua) - 1)) {
    frozen_push_contents(lua, -2);
    lua_insert(lua, -2);
    lua_rawget(lua, -2);
    lua_remove(lua, -2);
  }
  bool is_there = !lua_isnil(lua, -1);
  lua_remove(lua, is_there ? -2 : -1);
  return is_there;
}

static bool enter_step(void *lua, PathStep step) {
  int64_t index = path_step_index(step);
  return lua_istable(lua, -1) && (enter_key(lua, datum_parse_key(step.chars, step.length)) ||
                                  (index && enter_key(lua, datum_integer(index))));
}

void watch_look(lua_State *lua, lua_Debug *event) {
  const Invocation *invocation = invocation_of(lua);
  const Invocation *owner = interpreter_running(interpreter_of(lua), &invocation->script->base);
  const Game *game = invocation->world->game;
  Watch *watch = invocation->watch;
  uint64_t *looks = &game->observer->looks;
  if (!owner || invocation->is_halted) return;
  interpreter_push(lua, owner->self);
  if (watch->path && !data_path_walk(watch->path, enter_step, lua)) {
    lua_pushnil(lua);
    lua_replace(lua, -2);
  }
  uint64_t hash = take_hash((Looker){lua, looks}, 0);
  if (*looks > MOST_LOOKS)
    report(game, TRACE_WROTE, NULL, 0);
  else if (event && hash != watch->hash)
    report(game, TRACE_WROTE, watch->file, watch->line);
  watch->hash = hash;
  /* After a return, the rest of the caller's line runs. */
  lua_Debug frame;
  if (event && interpreter_find_frame(lua, event->event == LUA_HOOKRET, &frame)) {
    watch->file = frame.source + 1;
    watch->line = frame.currentline;
  }
}
