#include "components/lua/require.h"

#include "components/lua/frozen.h"
#include "components/lua/locals.h"
#include "engine/format/lua_source.h"

static ModuleFile *find_file(const Module *module, const Asset *asset) {
  array_each (file, &module->files)
    if (file->asset == asset) return file;
  return NULL;
}

void require_run_file(lua_State *lua, Module *module, const Asset *asset) {
  size_t index = module->files.count;
  array_push(&module->files, (ModuleFile){asset});
  module_compile(lua, asset->bytes.bytes, asset->bytes.length,
                 arena_format(&module->arena, "@%s", asset->path));
  lua_call(lua, 0, 1);
  /* Its top level may have called into a file that is frozen already. */
  Invocation *invocation = invocation_of(lua);
  if (!locals_restore(interpreter_of(lua), module, invocation->error)) invocation->is_halted = true;
  invocation_check(lua);
  if (lua_isnil(lua, -1)) {
    lua_pop(lua, 1);
    lua_pushboolean(lua, true);
  }
  size_t watched = module->locals.count;
  if (index || lua_istable(lua, -1)) frozen_freeze(lua, -1, FROZEN_FILE, asset->name);
  for (size_t i = watched; i < module->locals.count; i++) module->locals.items[i].file = asset;
  lua_pushvalue(lua, -1);
  module->files.items[index].result = luaL_ref(lua, LUA_REGISTRYINDEX);
}

static _Noreturn void fail_cycle(lua_State *lua, const Module *module, const ModuleFile *first) {
  Buffer *chain = &interpreter_of(lua)->text;
  chain->length = 0;
  array_each (file, &module->files)
    if (file >= first && !file->result) buffer_format(chain, "%s requires ", file->asset->name);
  invocation_halt(lua, ERROR_INVALID_ARGUMENT,
                  "a cycle of requires: %.400s%s. Move what they share to another file, or call "
                  "require inside the function that needs it",
                  buffer_string(chain), first->asset->name);
}

/* A failure here halts the load, so that no pcall leaves a file half run. */
static int run_required(lua_State *lua) {
  require_run_file(lua, invocation_of(lua)->module, lua_touserdata(lua, 1));
  return 1;
}

int require_call(lua_State *lua) {
  Invocation *invocation = invocation_of(lua);
  Module *module = invocation->module;
  const char *name = luaL_checkstring(lua, 1);
  if (!module) invocation_fail(lua, "only a script can use require, not an expression");
  invocation_spend(lua, EFFECT_STEPS + module->files.count);
  Error error;
  const Asset *asset = lua_source_find_required(module->content, name, &error);
  if (!asset) invocation_fail(lua, "%s", error.message);
  const ModuleFile *file = find_file(module, asset);
  if (file && !file->result) fail_cycle(lua, module, file);
  if (file) {
    interpreter_push(lua, file->result);
    return 1;
  }
  if (invocation->world)
    invocation_fail(lua,
                    "%s was not loaded with this script; write its name out, as in "
                    "require(\"%s\"), or require it at the top of the file",
                    asset->path, asset->name);
  lua_pushcfunction(lua, run_required);
  lua_pushlightuserdata(lua, (void *)asset);
  if (lua_pcall(lua, 1, 1, 0) != LUA_OK)
    invocation_halt(lua, ERROR_INVALID_ARGUMENT, "%.800s",
                    lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "a required file failed");
  return 1;
}

static void run_if_required(void *context, const LuaToken *token) {
  lua_State *lua = context;
  Module *module = invocation_of(lua)->module;
  if (token->kind != NAMES_LUA || !token->is_whole) return;
  const char *name = lua_pushlstring(lua, token->chars, token->length);
  const Asset *asset = lua_source_find_required(module->content, name, NULL);
  lua_pop(lua, 1);
  if (!asset || find_file(module, asset)) return;
  require_run_file(lua, module, asset);
  lua_pop(lua, 1);
}

void require_run_named_files(lua_State *lua, Module *module) {
  for (size_t i = 0; i < module->files.count; i++) /* which grows meanwhile */
    lua_source_scan(&module->files.items[i].asset->bytes, run_if_required, lua);
}
