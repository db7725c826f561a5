#include "components/lua/module.h"

#include "base/spelling.h"
#include "components/lua/coverage.h"
#include "components/lua/data.h"
#include "components/lua/frozen.h"
#include "components/lua/hooks.h"
#include "components/lua/keys.h"
#include "components/lua/require.h"
#include "engine/format/lua_source.h"

enum { SCRIPT = 1 }; /* where its table is on the stack while a file loads */

void module_locate_error(const Module *module, Error *error) {
  if (!strstr(error->message, ".lua:"))
    error_prepend(error, "%s:%d: ", module->asset->path, MAX(module->called.line, 1));
}

bool module_quotes(const Module *module, const char *name) {
  array_each (file, &module->files)
    if (file->asset->bytes.length && lua_source_quotes(file->asset->bytes.bytes, name)) return true;
  return false;
}

void module_print(const Module *module, Game *game, Entity entity, Text line) {
  game_emit(game, &(Event){EVENT_PRINT, text_of(game->texts, module->asset->path), entity,
                           .sentence = game_chars(game, line)});
}

void module_compile(lua_State *lua, const char *source, size_t length, const char *name) {
  if (luaL_loadbufferx(lua, source, length, name, "t") != LUA_OK)
    invocation_halt(lua, ERROR_INVALID_ARGUMENT, "%s", lua_tostring(lua, -1));
  interpreter_push(lua, interpreter_of(lua)->globals);
  lua_setupvalue(lua, -2, 1);
}

Callback module_take_callback(lua_State *lua, const char *label) {
  lua_Debug about = {0};
  if (lua_isfunction(lua, -1)) {
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">S", &about);
  }
  return (Callback){luaL_ref(lua, LUA_REGISTRYINDEX), MAX(about.linedefined, 1),
                    about.lastlinedefined, label};
}

/* Takes a function, or nil, off the stack. */
static Callback take_callback(lua_State *lua, const char *label) {
  if (lua_isnil(lua, -1)) {
    lua_pop(lua, 1);
    return (Callback){0};
  }
  if (!lua_isfunction(lua, -1))
    invocation_fail(lua, "`%s` must be a function, not a %s", label, luaL_typename(lua, -1));
  return module_take_callback(lua, label);
}

static Callback find_callback(lua_State *lua, const char *name) {
  lua_getfield(lua, SCRIPT, name);
  return take_callback(lua, name);
}

/* Pushes a table that the script may have, or an empty one. */
static void push_section(lua_State *lua, const char *key) {
  int type = lua_getfield(lua, SCRIPT, key);
  if (type != LUA_TTABLE && type != LUA_TNIL)
    invocation_fail(lua, "`%s` must be a table, not a %s", key, lua_typename(lua, type));
  type == LUA_TNIL ? lua_newtable(lua) : frozen_push_contents(lua, -1);
  lua_remove(lua, -2);
}

static void add_action(lua_State *lua, Module *module, const char *name, Callback callback) {
  invocation_spend(lua, module->actions.count);
  array_each (other, &module->actions)
    if (spelling_same(other->name, name))
      invocation_fail(lua, "the actions `%s` and `%s` have one name, since case does not count",
                      other->name, name);
  interpreter_push(lua, callback.function);
  const char *parameter = lua_getlocal(lua, NULL, 2);
  lua_Debug about;
  lua_getinfo(lua, ">u", &about);
  Action action = {name,
                   arena_format(&module->arena, "An action of the script %s (line %d).",
                                module->asset->path, callback.line),
                   .run = lua_script_run_action};
  if (parameter || about.isvararg)
    action.takes =
        (Field){arena_string(&module->arena, parameter ? parameter : "value"), .kind = KIND_ANY};
  array_push(&module->actions, action);
  array_push(&module->action_names, text_of(interpreter_of(lua)->texts, name));
  array_push(&module->action_callbacks, callback);
}

static void add_handler(lua_State *lua, Module *module, const char *name, Callback callback) {
  Texts *texts = interpreter_of(lua)->texts;
  Text message = text_folded(texts, text_of(texts, name));
  if (!message || map_get(&module->handlers_by_message, message))
    invocation_fail(lua, "`%s` needs a message of its own; case does not count", callback.label);
  array_push(&module->handlers, callback);
  map_set(&module->handlers_by_message, message, (uint32_t)module->handlers.count);
}

static void read_callbacks(lua_State *lua, Module *module, const char *section,
                           void (*add)(lua_State *, Module *, const char *name, Callback)) {
  push_section(lua, section);
  int table = lua_gettop(lua);
  lua_Integer count = keys_push_sorted(lua, table, false);
  for (lua_Integer i = 1; i <= count; i++) {
    if (lua_rawgeti(lua, table + 1, i) != LUA_TSTRING)
      invocation_fail(lua, "the keys of `%s` must be names", section);
    const char *name = arena_string(&module->arena, lua_tostring(lua, -1));
    lua_rawget(lua, table);
    add(lua, module, name,
        take_callback(lua, arena_format(&module->arena, "%s.%s", section, name)));
  }
  lua_pop(lua, 2);
}

static void read_inputs(lua_State *lua, Module *module, const Game *game) {
  push_section(lua, "inputs");
  for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++) {
    Error error;
    Text input = input_find(game->texts, game->content,
                            lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "", &error);
    if (!input) invocation_fail(lua, "in `inputs`: %s", error.message);
    array_push(&module->inputs, input);
    lua_pop(lua, 1);
  }
  lua_pop(lua, 2);
}

/* Only its functions, so that `self.values` is not taken for the state. */
static void keep_methods(lua_State *lua, Module *module) {
  lua_newtable(lua);
  lua_pushboolean(lua, false);
  lua_setfield(lua, -2, "__metatable");
  lua_newtable(lua);
  frozen_push_contents(lua, SCRIPT);
  for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
    if (!lua_isfunction(lua, -1)) continue;
    lua_pushvalue(lua, -2);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, -6);
  }
  lua_pop(lua, 1);
  lua_pushvalue(lua, -1);
  module->methods = luaL_ref(lua, LUA_REGISTRYINDEX);
  lua_setfield(lua, -2, "__index");
  module->self_metatable = luaL_ref(lua, LUA_REGISTRYINDEX);
}

static int load_file(lua_State *lua) {
  Invocation *invocation = invocation_of(lua);
  Module *module = invocation->module;
  require_run_file(lua, module, module->asset);
  if (!lua_istable(lua, SCRIPT))
    invocation_fail(lua, "the file must end by returning its table, as in `return Boss`");
  require_run_named_files(lua, module);
  lua_pushvalue(lua, SCRIPT);
  module->table = luaL_ref(lua, LUA_REGISTRYINDEX);
  module->start = find_callback(lua, "start");
  module->update = find_callback(lua, "update");
  module->clicked = find_callback(lua, "clicked");
  read_callbacks(lua, module, "actions", add_action);
  read_callbacks(lua, module, "on", add_handler);
  read_inputs(lua, module, invocation->argument);
  hooks_load(lua, module, SCRIPT);
  keep_methods(lua, module);
  push_section(lua, "values");
  data_encode(lua, -1, "values"); /* only to see that it is plain data */
  module->defaults = luaL_ref(lua, LUA_REGISTRYINDEX);
  assert(lua_gettop(lua) == SCRIPT);
  assert(module->actions.count == module->action_callbacks.count);
  return 0;
}

static Module *module_load(Game *game, Text file) {
  Module *module = memory_zeroed(1, sizeof *module);
  Error error;
  module->content = game->content;
  module->asset = content_find(game->content, ASSET_LUA, game_chars(game, file), &error);
  Invocation load = {.module = module, .argument = game, .steps = CALL_STEPS, .error = &error};
  if (!module->asset || !interpreter_run(game->interpreter, &load, load_file)) {
    module->problem = arena_new(&module->arena, Error, 1);
    *module->problem = error;
  }
  module->longest = load.longest;
  if (!module->problem && game_is_covered(game)) coverage_load(game, module);
  return module;
}

Module *module_of(const Game *reader, Text file) {
  Game *game = (Game *)reader; /* loading fills only the interpreter, which is outside the state */
  Interpreter *interpreter = interpreter_in(&game->interpreter, game->texts);
  uint32_t number = map_get(&interpreter->modules_by_file, file);
  if (number) return interpreter->modules.items[number - 1];
  Module *module = module_load(game, file);
  array_push(&interpreter->modules, module);
  map_set(&interpreter->modules_by_file, file, (uint32_t)interpreter->modules.count);
  return module;
}

void module_destroy(Module *module) {
  array_free(&module->actions);
  array_free(&module->action_callbacks);
  array_free(&module->handlers);
  map_free(&module->handlers_by_message);
  array_free(&module->secrets);
  array_free(&module->action_names);
  array_free(&module->unused_hooks);
  array_free(&module->inputs);
  array_free(&module->prints);
  array_free(&module->locals);
  array_free(&module->functions);
  array_free(&module->files);
  arena_free(&module->arena);
  free(module);
}
