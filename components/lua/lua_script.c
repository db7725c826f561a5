/* Script: calls a Lua file's functions. Between calls all of a script's state is the component's
 * `values`, which a call sees as `self`. */
#include "generated/lua_script.h"

#include "base/number.h"
#include "components/lua/data.h"
#include "components/lua/handles.h"
#include "components/lua/hooks.h"
#include "components/lua/lines.h"
#include "components/lua/locals.h"
#include "components/lua/script_call.h"
#include "components/lua/self.h"
#include "components/lua/touch_hooks.h"
#include "components/turns/turns.h"
#include "engine/game/declared_moves.h"

enum { SELF = 1, CALL_COST = 200 };

static int run_request(lua_State *lua) {
  Invocation *invocation = invocation_of(lua);
  const Request *request = invocation->argument;
  invocation_spend(lua, CALL_COST + invocation->module->locals.count);
  self_begin(lua, request->fills_defaults);
  if (invocation->watch) watch_look(lua, NULL);
  assert(lua_gettop(lua) == SELF);
  if (request->callback.function) {
    interpreter_push(lua, request->callback.function);
    lua_pushvalue(lua, SELF);
    if (request->is_update) lua_pushnumber(lua, invocation->world->game->dt);
    for (int i = 0; i < request->count; i++) data_push_value(lua, request->arguments[i]);
    lua_call(lua, lua_gettop(lua) - 2, request->read_results ? CALL_RESULTS : 0);
    invocation->watch = NULL;
    invocation->module->called = request->callback;
    if (request->read_results) request->read_results(lua, SELF + 1, request->context);
    lua_settop(lua, SELF);
  }
  if (!locals_restore(interpreter_of(lua), invocation->module, invocation->error))
    invocation->is_halted = true;
  invocation_check(lua);
  if (!invocation->only_reads) self_commit(lua, SELF);
  return 0;
}

static void stop(Game *game, LuaScript *script, const Error *error) {
  if (script->is_stopped) return;
  script->is_stopped = true;
  game_warn(game, script->base.entity, hook_warning_code(error),
            "%.850s%s The Script on \"%.100s\" is stopped.", error->message,
            error_missing_stop(error), entity_label(game->world, script->base.entity));
}

Module *script_module(const Game *game, const LuaScript *script) {
  Module *module = script->file && !script->is_stopped ? module_of(game, script->file) : NULL;
  return module && !module->problem ? module : NULL;
}

/* Runs the Request that is the invocation's argument. */
static bool invoke(Interpreter *interpreter, Invocation *invocation) {
  Module *module = invocation->module;
  const Invocation *outer = interpreter->current;
  assert(!module->problem);
  module->called = ((const Request *)invocation->argument)->callback;
  if (outer && outer->depth + 1 >= MAX_NESTING) {
    error_fill(invocation->error, ERROR_LIMIT, "scripts' actions call each other more than %d deep",
               MAX_NESTING);
    module_locate_error(module, invocation->error);
  } else if (interpreter_run(interpreter, invocation, run_request)) {
    return true;
  }
  locals_restore(interpreter, module, NULL);
  return false;
}

static void trace_call(Game *game, const LuaScript *script, const Module *module,
                       const Callback *callback) {
  game_note(game, "%s:%d runs %s", module->asset->path, callback->line, callback->label);
  game->observer->trace(game->observer, game,
                        &(Trace){TRACE_CALL, script->base.entity, .name = callback->label});
}

static bool call(Game *game, LuaScript *script, Module *module, Request *request) {
  Invocation *outer = game->interpreter->current;
  Error error;
  Text file = script->file;
  int64_t limit = (int64_t)budget_call_limit(game, file, CALL_STEPS);
  Invocation invocation = {game->world,
                           script->base.entity,
                           script,
                           module,
                           request,
                           limit,
                           &error,
                           limit < CALL_STEPS,
                           .may_refuse = request->may_refuse && game->act && !outer,
                           .bytes = CALL_BYTES};
  game->act = NULL; /* whatever follows this call comes after a change */
  declared_moves_forget(game);
  Watch watch;
  if (game_is_traced(game) && request->callback.function) {
    trace_call(game, script, module, &request->callback);
    if (watch_prepare(game, script, &watch)) invocation.watch = &watch;
  }
  bool ok = invoke(game->interpreter, &invocation);
  if (game_is_traced(game) && !outer) lines_report(game, NULL);
  int64_t used = limit - invocation.steps;
  if (invocation.is_refusal) {
    act_veto(game, error.message);
  } else if (!ok) {
    stop(game, script, &error);
  } else if (outer) {
    outer->steps -= used; /* one that failed can't be called again */
    outer->surcharge -= used;
  }
  int64_t made = CALL_BYTES - MAX(invocation.bytes, 0);
  uint64_t cost = (uint64_t)(used + invocation.surcharge + made / BYTES_A_STEP);
  budget_charge_call(game, file, cost, !ok && !invocation.is_refusal);
  game->work += cost / 10;
  return ok;
}

bool script_ask(const Game *game, const LuaScript *script, Request request, int64_t *steps,
                Error *error) {
  Module *module = script_module(game, script);
  assert(module);
  request.fills_defaults = !script->has_begun;
  Invocation invocation = {
      game->world, script->base.entity, (LuaScript *)script, module, &request, *steps,
      error,       *steps < CALL_STEPS, .only_reads = true};
  bool ok = invoke(game->interpreter, &invocation);
  *steps -= invocation.steps;
  return ok;
}

/* NULL where it has no file, is stopped, or has to wait for the next frame. */
static Module *module_to_run(Game *game, LuaScript *script) {
  if (!script->file || script->is_stopped || !budget_lets_scripts_run(game)) return NULL;
  Module *module = module_of(game, script->file);
  if (module->problem) stop(game, script, module->problem);
  return module->problem ? NULL : module;
}

/* Calls `start` first if it is still due: another script's `start` may ask for an action. */
static Module *started_module(Game *game, LuaScript *script) {
  Module *module = module_to_run(game, script);
  if (!module || script->has_begun) return module;
  script->has_begun = true;
  touch_hooks_begin(game, script);
  array_each (line, &module->prints) module_print(module, game, script->base.entity, *line);
  call(game, script, module, &(Request){.fills_defaults = true});
  if (module->start.function && !script->is_stopped)
    call(game, script, module, &(Request){module->start});
  return script->is_stopped ? NULL : module;
}

bool script_call(Game *game, LuaScript *script, Request request) {
  Module *module = started_module(game, script);
  return module && call(game, script, module, &request);
}

void lua_script_start(Game *game, Entity self, LuaScript *script) { started_module(game, script); }

void lua_script_update(Game *game, Entity self, LuaScript *script) {
  Module *module = started_module(game, script);
  if (!module && script->file && !script->is_stopped) return; /* it waits, and must stay awake */
  if (module && module->update.function)
    call(game, script, module, &(Request){module->update, .is_update = true});
  else
    component_sleep(game->world, &script->base);
}

void lua_script_changed(Game *game, Entity self, LuaScript *script, int property) {
  if (property == LUA_SCRIPT_FILE) {
    script->is_stopped = script->has_begun = false;
    return;
  }
  Module *module = module_to_run(game, script);
  if (module) call(game, script, module, &(Request){.fills_defaults = true});
}

bool lua_script_hear(Game *game, Entity self, LuaScript *script, const Message *message) {
  Module *module = started_module(game, script);
  uint32_t number =
      module ? map_get(&module->handlers_by_message, text_folded(game->texts, message->name)) : 0;
  if (number)
    call(game, script, module,
         &(Request){module->handlers.items[number - 1],
                    2,
                    {message->data, value_entity(message->sender)},
                    .may_refuse = message->depth == 1 && game->act && game->act->type == ACT_SEND});
  return number;
}

Actions lua_script_own_actions(const Game *game, Entity self, const LuaScript *script) {
  const Module *module = script->file ? module_of(game, script->file) : NULL;
  if (!module || module->problem) return (Actions){0};
  return (Actions){module->actions.items, module->actions.count};
}

/* A Trigger's or a Wire's `with` is always a text, and so is what many clients send. */
static Value parse_argument(const Game *game, Value with) {
  if (with.kind != VALUE_TEXT) return with;
  const char *text = game_chars(game, with.text);
  double number;
  if (number_parse(text, strlen(text), &number)) return value_number(number);
  if (!strcmp(text, "true") || !strcmp(text, "false")) return value_boolean(*text == 't');
  json_t *json = *text == '[' || *text == '{' ? json_loads(text, 0, NULL) : NULL;
  if (json) with = value_from_json(game->texts, json);
  json_decref(json);
  return with;
}

/* The act, where it is what asks for this action, and not something that it set off. */
static const Act *act_behind(const Game *game, const LuaScript *script, const Action *action) {
  const Act *act = game->act;
  if (!act || act->type == ACT_MOVE) return act;
  bool is_asked = act->type == ACT_DO && entity_equal(act->entity, script->base.entity) &&
                  action_find(game->world, act->entity, game_chars(game, act->name)) == action;
  return is_asked ? act : NULL;
}

void lua_script_run_action(Game *game, Component *component, const Action *action, Value with) {
  LuaScript *script = (LuaScript *)component;
  const Act *act = act_behind(game, script, action);
  Module *module = started_module(game, script);
  if (!module) return;
  Request request = {.count = 1, .arguments = {with}, .may_refuse = act};
  if (act && act->type == ACT_MOVE) {
    request.arguments[0] = act->value;
    request.arguments[request.count++] = act->team ? value_text(act->team) : NO_VALUE;
  } else if (!game->interpreter->current) {
    request.arguments[0] = parse_argument(game, with);
  }
  /* A method may have been taken from the file that it had before. */
  for (size_t i = 0; i < module->actions.count; i++) {
    if (strcmp(module->actions.items[i].name, action->name) != 0) continue;
    request.callback = module->action_callbacks.items[i];
    call(game, script, module, &request);
  }
}

/* The pointer. */

static bool wants_clicks(const Game *game, const LuaScript *script) {
  const Module *module = script_module(game, script);
  return module && module->clicked.function && game_shows(game, script->base.entity);
}

static bool is_under(Game *game, LuaScript *script, Vec2 point) {
  return game_area_contains(game, script->base.entity, game->engine->with.area, point) &&
         wants_clicks(game, script);
}

/* Of the scripts that want a click at a point, the one on top gets it. */
static bool is_clicked(Game *game, LuaScript *script, const Act *act) {
  Entity self = script->base.entity;
  if (act->entity.slot) return entity_equal(act->entity, self) && wants_clicks(game, script);
  if (!is_under(game, script, act->position)) return false;
  for (LuaScript *other = lua_script_first(game); other; other = lua_script_next(game, other))
    if (game_lies_over(game, other->base.entity, self) && is_under(game, other, act->position))
      return false;
  return true;
}

bool lua_script_broadcast(Game *game, Entity self, LuaScript *script, const Notice *notice) {
  const Act *act = notice->details;
  if (notice->kind != NOTICE_CLICKED || !is_clicked(game, script, act)) return false;
  if (!turns_admit(game, self, act->team)) {
    turns_refuse_seat(game, self, act->team);
    return false;
  }
  Value team = act->team ? value_text(act->team) : NO_VALUE;
  Module *module = started_module(game, script);
  if (module)
    call(game, script, module, &(Request){module->clicked, 1, {team}, .may_refuse = true});
  return true;
}

static bool reads_input(Game *game, const LuaScript *script, Text action) {
  const Module *module = script_module(game, script);
  for (size_t i = 0; module && i < module->inputs.count; i++)
    if (module->inputs.items[i] == action) return true;
  return false;
}

/* Scripts read inputs for themselves. This tells a seat why none of them will see its press. */
Verdict lua_script_act(Game *game, Entity self, LuaScript *script, const Act *act) {
  if (act->type != ACT_PRESS || game->refusal || turns_admit(game, self, act->team) ||
      !act_concerns(game, act->team, entity_team(game->world, self)) ||
      !reads_input(game, script, act->name))
    return VERDICT_IGNORED;
  for (LuaScript *other = lua_script_first(game); other; other = lua_script_next(game, other))
    if (turns_admit(game, other->base.entity, act->team) && reads_input(game, other, act->name))
      return VERDICT_IGNORED;
  return turns_refuse(game, self);
}

void lua_script_moves(const Game *game, Entity self, const LuaScript *script, Moves *moves) {
  if (!script->file || script->is_stopped || !turns_admit(game, self, moves->team) ||
      !act_concerns(game, moves->team, entity_team(game->world, self)))
    return;
  const Module *module = script_module(game, script);
  if (wants_clicks(game, script) && !button_of(game, self))
    array_push(&moves->acts, (Act){ACT_CLICK, moves->team, .entity = self});
  for (size_t i = 0; module && i < module->inputs.count; i++)
    array_push(&moves->acts, (Act){ACT_PRESS, moves->team, module->inputs.items[i]});
}

/* Outputs. */

/* An output is found on an entity's first Script, so that one answers for those after it. */
static Value first_value(const Game *game, const LuaScript *script, const char *key) {
  const World *world = game->world;
  Value value = NO_VALUE;
  for (const Component *component = &script->base; component && !value.kind;
       component = component_at(world, component_meta(world, component->id)->next))
    if (component_id_type(component->id) == TYPE_LUA_SCRIPT)
      value = self_value(game, (const LuaScript *)(const void *)component, key);
  return value;
}

Value lua_script_output_score(const Game *game, Entity self, const LuaScript *script) {
  return first_value(game, script, "score");
}

Value lua_script_output_value(const Game *game, Entity self, const LuaScript *script, Text key) {
  return first_value(game, script, game_chars(game, key));
}
