#include "components/lua/coverage.h"

#include "components/lua/frozen.h"
#include "components/lua/keys.h"
#include "engine/game/component_api.h"

enum { MOST_FUNCTIONS = 2000 };

static const OwnFunction *find_function(const Module *module, const void *address) {
  array_each (function, &module->functions)
    if (function->address == address) return function;
  return NULL;
}

/* Of the value on top of the stack, if it is a function that is written in the module's file. */
static void add_function(lua_State *lua, Module *module, const char *section, const char *name) {
  if (!lua_isfunction(lua, -1) || module->functions.count == MOST_FUNCTIONS) return;
  lua_Debug about;
  lua_pushvalue(lua, -1);
  lua_getinfo(lua, ">S", &about);
  if (*about.source != '@' || strcmp(about.source + 1, module->asset->path) != 0 ||
      find_function(module, lua_topointer(lua, -1)))
    return;
  const char *label = arena_format(&module->arena, "%s%s%s", section, *section ? "." : "", name);
  lua_pushvalue(lua, -1);
  array_push(&module->functions, (OwnFunction){lua_topointer(lua, -2), label, about.linedefined,
                                               luaL_ref(lua, LUA_REGISTRYINDEX)});
}

/* The keys are sorted, so that a function with two names has the same one in every process. */
static void add_members(lua_State *lua, Module *module, const char *section) {
  int top = lua_gettop(lua);
  frozen_push_contents(lua, top);
  lua_Integer count = keys_push_sorted(lua, top + 1, true);
  for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, top + 2)) {
    if (lua_rawgeti(lua, top + 2, i) != LUA_TSTRING) continue;
    const char *key = lua_tostring(lua, -1); /* which the list of keys keeps alive */
    lua_rawget(lua, top + 1);
    add_function(lua, module, section, key);
    if (!*section && lua_istable(lua, -1) &&
        (!strcmp(key, "on") || !strcmp(key, "actions") || !strcmp(key, "hooks")))
      add_members(lua, module, key);
  }
  lua_settop(lua, top);
}

static int list_functions(lua_State *lua) {
  Module *module = invocation_of(lua)->module;
  interpreter_push(lua, module->table);
  add_members(lua, module, "");
  for (size_t i = 0; i < module->functions.count; i++, lua_pop(lua, 1)) {
    interpreter_push(lua, module->functions.items[i].reference);
    const char *name;
    for (int upvalue = 1; (name = lua_getupvalue(lua, -1, upvalue)); upvalue++, lua_pop(lua, 1))
      add_function(lua, module, "", name);
  }
  return 0;
}

void coverage_load(Game *game, Module *module) {
  Error error;
  interpreter_run(game->interpreter,
                  &(Invocation){.module = module, .steps = CALL_STEPS, .error = &error},
                  list_functions);
}

void coverage_note_call(lua_State *lua, lua_Debug *called) {
  const Invocation *invocation = invocation_of(lua);
  Game *game = invocation->world->game;
  lua_getinfo(lua, "f", called);
  const void *address = lua_topointer(lua, -1);
  lua_pop(lua, 1);
  array_each (module, &interpreter_of(lua)->modules) {
    const OwnFunction *function = find_function(*module, address);
    if (function) game_reach(game, REACHED_FUNCTION, (*module)->asset->path, function->label);
  }
}

/* Only a bot's simulations call `hooks.guess`, and they are no part of a game. */
void coverage_visit_functions(Game *game, const char *file, FunctionVisit *visit, void *context) {
  const Module *module = module_of(game, text_of(game->texts, file));
  array_each (function, &module->functions)
    if (strcmp(function->label, "hooks.guess") != 0)
      visit(context, function->label, function->line);
}
