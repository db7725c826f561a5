/* What the engine asks of Lua apart from the Script component. */
#include "components/lua/bot_script.h"
#include "components/lua/coverage.h"
#include "components/lua/data.h"
#include "components/lua/handles.h"
#include "components/lua/hooks.h"
#include "components/registry.h"
#include "engine/query/reading.h"

enum { LONGEST_EXPRESSION = 10000 };

/* For all the expressions of a request, as they are first tried. It leaves the rest of a frame's
 * budget for working them out again. */
enum { TRIAL_STEPS = FRAME_STEPS / 4 };

static bool load(Game *game, const char *file, Actions *actions, Error *error) {
  const Module *module = module_of(game, text_of(game->texts, file));
  if (module->problem && error) *error = *module->problem;
  if (!module->problem) *actions = (Actions){module->actions.items, module->actions.count};
  return !module->problem;
}

typedef struct {
  const Reading *reading;
  Value value;
} Evaluation;

static void push_expression(lua_State *lua, Text expression) {
  Interpreter *interpreter = interpreter_of(lua);
  interpreter_push(lua, interpreter->expressions);
  if (lua_rawgeti(lua, -1, expression) == LUA_TNIL) {
    Buffer *source = &interpreter->text;
    source->length = 0;
    buffer_format(source, "local entity = ...; return %s",
                  text_chars(interpreter->texts, expression));
    module_compile(lua, source->bytes, source->length, "=lua");
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -4, expression);
  }
  /* A function inside it may have set _ENV the last time. */
  interpreter_push(lua, interpreter->globals);
  lua_setupvalue(lua, -2, 1);
  invocation_of(lua)->bytes = CALL_BYTES; /* the same, whether it was compiled now or before */
  invocation_of(lua)->longest = 0;
}

static int run_expression(lua_State *lua) {
  Invocation *invocation = invocation_of(lua);
  Evaluation *evaluation = invocation->argument;
  push_expression(lua, evaluation->reading->key);
  handles_push_entity_id(lua, evaluation->reading->id);
  lua_call(lua, 1, 1);
  evaluation->value =
      evaluation->reading->is_test ? value_boolean(lua_toboolean(lua, -1)) : data_to_value(lua, -1);
  return 0;
}

static bool evaluate(World *world, const Reading *reading, Value *value, Error *error) {
  const char *source = world_chars(world, reading->key);
  if (!source[strspn(source, " \t\r\n")] || strlen(source) > LONGEST_EXPRESSION)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "\"lua\" is an expression of up to %d bytes, as in "
                     "\"Game.Find('Boss').Health.current < 2\".",
                     LONGEST_EXPRESSION);
  if (world->game && world->game->budget.reading_steps > (error ? TRIAL_STEPS : FRAME_STEPS))
    return error_set(error, ERROR_LIMIT,
                     "These \"lua\" expressions together pass their budget of %d instructions. "
                     "Give fewer at once.",
                     TRIAL_STEPS);
  Interpreter *interpreter =
      interpreter_in(world->game ? &world->game->interpreter : &world->interpreter, world->texts);
  Evaluation evaluation = {reading};
  Error own;
  Invocation invocation = {world, reading->id ? lookup_id(world, reading->id) : NO_ENTITY,
                           .argument = &evaluation, .steps = EXPRESSION_STEPS, .error = &own};
  bool ok = interpreter_run(interpreter, &invocation, run_expression);
  if (world->game) {
    uint64_t used = (uint64_t)(EXPRESSION_STEPS - invocation.steps +
                               (CALL_BYTES - MAX(invocation.bytes, 0)) / BYTES_A_STEP);
    world->game->budget.reading_steps += used;
    world->game->work += used / 10;
  }
  *value = evaluation.value;
  return ok || error_set(error, own.code, "%.800s, in \"%.150s\".", own.message, source);
}

static void list_function(ScriptOutline *outline, const Callback *callback, const char *message) {
  if (callback->function && callback->last_line > 0)
    array_push(&outline->functions,
               (ScriptFunction){callback->label, message, callback->line, callback->last_line});
}

static bool outline_of(const Game *game, const Component *component, ScriptOutline *outline) {
  const LuaScript *script = (const void *)component;
  if (component_id_type(component->id) != TYPE_LUA_SCRIPT || !script->file) return false;
  const Module *module = module_of(game, script->file);
  if (!module->asset) return false;
  *outline = (ScriptOutline){module->asset, script->is_stopped};
  if (module->problem) return true;
  array_each (handler, &module->handlers)
    list_function(outline, handler, handler->label + strlen("on."));
  array_each (action, &module->action_callbacks) list_function(outline, action, NULL);
  list_function(outline, &module->clicked, NULL);
  list_function(outline, &module->update, NULL);
  static const ScriptHook changing[] = {SCRIPT_HOOK_TOUCHED, SCRIPT_HOOK_UNTOUCHED,
                                        SCRIPT_HOOK_DAMAGED};
  for (size_t i = 0; i < COUNT_OF(changing); i++)
    list_function(outline, &module->hooks[changing[i]], NULL);
  return true;
}

const Language lua_language = {load,       evaluate,          interpreter_destroy,     hooks_lint,
                               outline_of, bot_script_choose, coverage_visit_functions};
