#include "components/lua/bot_script.h"

#include "components/lua/data.h"
#include "components/lua/locals.h"

enum { SELF = 1, CHOOSE };

/* A bot is no part of the game, so nothing could rewind what it kept: each call has a new `self`.
 */
static void push_new_self(lua_State *lua, const Module *module) {
  interpreter_push(lua, module->defaults);
  const Buffer *json = data_encode(lua, -1, "values");
  data_decode(lua, json->bytes, json->length);
  lua_remove(lua, -2);
  interpreter_push(lua, module->self_metatable);
  lua_setmetatable(lua, SELF);
}

static int run_choose(lua_State *lua) {
  Invocation *invocation = invocation_of(lua);
  BotQuestion *question = invocation->argument;
  Module *module = invocation->module;
  module->called = (Callback){0};
  push_new_self(lua, module);
  if (lua_getfield(lua, SELF, "choose") != LUA_TFUNCTION)
    invocation_halt(lua, ERROR_INVALID_ARGUMENT,
                    "a bot's table needs a function `choose(self, moves, team)`");
  if (!question->moves) return 0;
  lua_Debug about;
  lua_pushvalue(lua, CHOOSE);
  lua_getinfo(lua, ">S", &about);
  module->called.line = about.linedefined;

  lua_pushvalue(lua, SELF);
  data_decode(lua, question->moves, strlen(question->moves));
  data_push_value(lua, value_text(question->team));
  lua_call(lua, 3, 1);
  if (!lua_toboolean(lua, CHOOSE)) return 0;
  if (!lua_istable(lua, CHOOSE))
    invocation_fail(lua, "`choose` returned a %s, and must return an act, as moves[1], or nil",
                    luaL_typename(lua, CHOOSE));
  const Buffer *json = data_encode(lua, CHOOSE, "the act");
  buffer_add(&question->act, json->bytes, json->length);
  return 0;
}

bool bot_script_choose(Game *game, BotQuestion *question, Error *error) {
  Module *module = module_of(game, text_of(game->texts, question->file));
  if (module->problem) {
    *error = *module->problem;
    return false;
  }
  Invocation invocation = {
      game->world,    .module = module,   .argument = question,       .steps = CALL_STEPS,
      .error = error, .only_reads = true, .random = &question->random};
  bool ok = interpreter_run(game->interpreter, &invocation, run_choose);
  game->work += (uint64_t)(CALL_STEPS - invocation.steps) / 10;
  return locals_restore(game->interpreter, module, ok ? error : NULL) && ok;
}
