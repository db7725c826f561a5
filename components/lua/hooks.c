#include "components/lua/hooks.h"

#include "base/spelling.h"
#include "components/lua/data.h"
#include "components/lua/frozen.h"
#include "components/lua/keys.h"
#include "engine/check/checker.h"
#include "engine/format/lua_source.h"

#define HOOK_ROW(constant, key, type, ...) {key, "hooks." key, type},
static const struct {
  const char *key, *label;
  int type;
} HOOKS[] = {SCRIPT_HOOKS(HOOK_ROW)};
#undef HOOK_ROW

/* Calling. */

bool hook_exists(const Game *game, const LuaScript *script, ScriptHook hook) {
  const Module *module = script_module(game, script);
  return module && module->hooks[hook].function;
}

static void read_values(lua_State *lua, int first, void *results) {
  for (int i = 0; i < CALL_RESULTS; i++) ((Value *)results)[i] = data_to_value(lua, first + i);
}

static Request request_for(const Game *game, const LuaScript *script, HookCall *call) {
  assert(HOOKS[call->hook].type == LUA_TFUNCTION && call->count <= MAX_CALL_ARGUMENTS);
  Request request = {script_module(game, script)->hooks[call->hook], call->count,
                     .read_results = call->read_results ? call->read_results : read_values,
                     .context = call->read_results ? call->context : call->results};
  memcpy(request.arguments, call->arguments, sizeof request.arguments);
  return request;
}

bool hook_call(Game *game, LuaScript *script, HookCall *call) {
  return hook_exists(game, script, call->hook) &&
         script_call(game, script, request_for(game, script, call));
}

const char *hook_warning_code(const Error *error) {
  return error->code == ERROR_LIMIT ? "script_budget" : "script_error";
}

Text hook_warning(const Game *game, const LuaScript *script, ScriptHook hook, const Error *error) {
  return text_format(game->texts,
                     "%.800s%s So `%s` of the Script on \"%.100s\" counts for nothing.",
                     error->message, error_missing_stop(error), HOOKS[hook].label,
                     entity_label(game->world, script->base.entity));
}

bool hook_ask(const Game *game, const LuaScript *script, HookCall *call) {
  if (!hook_exists(game, script, call->hook)) return false;
  Game *payer = game->is_in_frame ? (Game *)game : NULL; /* a frame pays for what it asks */
  if (payer && !budget_lets_scripts_run(payer)) return false;
  int64_t steps = payer ? (int64_t)budget_call_limit(game, script->file, CALL_STEPS) : CALL_STEPS;
  Error error;
  bool ok = script_ask(game, script, request_for(game, script, call), &steps, &error);
  if (payer) {
    budget_charge_call(payer, script->file, (uint64_t)steps, !ok);
    payer->work += (uint64_t)steps / 10;
  }
  if (!ok)
    game_warn_reading(game, script->base.entity, hook_warning_code(&error), "%s",
                      game_chars(game, hook_warning(game, script, call->hook, &error)));
  return ok;
}

/* Loading. A script may use any name for its own ends, so nothing here is an error. */

/* The next place from `from` on where the word stands alone, or NULL. */
static const char *find_word(const char *source, const char *from, const char *word) {
  for (const char *at = from; *word && (at = strstr(at, word)); at++)
    if ((at == source || !lua_source_is_in_word(at[-1])) &&
        !lua_source_is_in_word(at[strlen(word)]))
      return at;
  return NULL;
}

/* Where the value on top of the stack is written: a function's first line, else its key's. */
static int line_of(lua_State *lua, const Module *module, const char *key) {
  if (lua_isfunction(lua, -1)) {
    lua_Debug about;
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">S", &about);
    return MAX(about.linedefined, 1);
  }
  const char *source = module->asset->bytes.bytes;
  int line = 1;
  for (const char *at = find_word(source, source, key); at && at > source; at--)
    line += at[-1] == '\n';
  return line;
}

/* Whether the file has `.key` or `:key` anywhere but where it is defined. */
static bool is_used(const Module *module, const char *key) {
  const char *source = module->asset->bytes.bytes;
  for (const char *at = source; (at = find_word(source, at, key)); at++) {
    if (at == source || !strchr(".:", at[-1])) continue;
    const char *before = at - 1, *after = at + strlen(key);
    while (before > source && lua_source_is_in_word(before[-1])) before--;
    while (before > source && before[-1] == ' ') before--;
    size_t length = strlen("function");
    bool is_defined =
        (size_t)(before - source) >= length && strncmp(before - length, "function", length) == 0;
    if (!is_defined && after[strspn(after, " ")] != '=') return true;
  }
  return false;
}

/* These two look at one entry of a table, whose value is on top of the stack. */

static void load_hook(lua_State *lua, Module *module, const char *key) {
  Nearest nearest = {.wanted = key};
  for (ScriptHook hook = 0; hook < SCRIPT_HOOK_COUNT; hook++) {
    nearest_offer(&nearest, HOOKS[hook].key);
    if (strcmp(key, HOOKS[hook].key) != 0) continue;
    int line = line_of(lua, module, key);
    if (lua_type(lua, -1) == HOOKS[hook].type) {
      lua_pushvalue(lua, -1);
      module->hooks[hook] = module_take_callback(lua, HOOKS[hook].label);
      module->hooks[hook].line = line;
    } else {
      const char *sentence =
          arena_format(&module->arena, "`%s` is a %s, and counts only as a %s.", HOOKS[hook].label,
                       luaL_typename(lua, -1), lua_typename(lua, HOOKS[hook].type));
      array_push(&module->unused_hooks, (UnusedHook){line, sentence});
    }
    return;
  }
  Error error;
  error_fill(&error, ERROR_NOT_FOUND, "There is no hook `%.60s`, so the engine never uses it.",
             key);
  nearest_explain(&nearest, &error);
  array_push(&module->unused_hooks,
             (UnusedHook){line_of(lua, module, key), arena_string(&module->arena, error.message)});
}

static bool holds_a_hook(lua_State *lua) {
  if (!lua_istable(lua, -1)) return false;
  bool holds = false;
  frozen_push_contents(lua, -1);
  for (ScriptHook hook = 0; hook < SCRIPT_HOOK_COUNT; hook++) {
    holds |= lua_getfield(lua, -1, HOOKS[hook].key) == HOOKS[hook].type;
    lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
  return holds;
}

static void note_stray_hook(lua_State *lua, Module *module, const char *key) {
  const char *sentence = NULL;
  if (strcmp(key, "hooks") != 0 && (spelling_same(key, "hooks") || spelling_same(key, "hook")) &&
      holds_a_hook(lua))
    sentence =
        arena_format(&module->arena, "The engine looks for hooks in `hooks`, not in `%s`.", key);
  for (ScriptHook hook = 0; hook < SCRIPT_HOOK_COUNT; hook++)
    if (strcmp(key, HOOKS[hook].key) == 0 && lua_type(lua, -1) == HOOKS[hook].type &&
        !module->hooks[hook].function && !is_used(module, key))
      sentence = arena_format(&module->arena,
                              "`%s` is outside the table `hooks`, so the engine never uses it. "
                              "Give the file's table `hooks = {}`, and name this `%s`.",
                              key, HOOKS[hook].label);
  if (sentence)
    array_push(&module->unused_hooks, (UnusedHook){line_of(lua, module, key), sentence});
}

/* What is neither false nor a team keeps the key from all, which is the safe reading. */
static void load_secret(lua_State *lua, Module *module, const char *key) {
  if (!lua_toboolean(lua, -1)) return;
  Secret secret = {arena_string(&module->arena, key)};
  if (lua_type(lua, -1) == LUA_TSTRING)
    secret.team = text_of(interpreter_of(lua)->texts, lua_tostring(lua, -1));
  else if (!lua_isboolean(lua, -1))
    array_push(&module->unused_hooks,
               (UnusedHook){module->hooks[SCRIPT_HOOK_SECRETS].line,
                            arena_format(&module->arena,
                                         "`hooks.secrets.%.60s` is neither true nor the name of a "
                                         "team, so no seat sees it.",
                                         key)});
  array_push(&module->secrets, secret);
}

/* Whoever writes { "answer" } means to hide it, so that works too. */
static void load_listed_secrets(lua_State *lua, Module *module) {
  for (lua_Integer i = 1; lua_geti(lua, -1, i) == LUA_TSTRING; i++, lua_pop(lua, 1))
    array_push(&module->secrets, (Secret){arena_string(&module->arena, lua_tostring(lua, -1))});
  lua_pop(lua, 1);
}

static void visit_entries(lua_State *lua, Module *module, int table,
                          void (*visit)(lua_State *, Module *, const char *key)) {
  frozen_push_contents(lua, table);
  int contents = lua_gettop(lua), keys = contents + 1;
  lua_Integer count = keys_push_sorted(lua, contents, true);
  for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, keys)) {
    if (lua_rawgeti(lua, keys, i) != LUA_TSTRING) continue;
    const char *key = lua_tostring(lua, -1); /* which the list of keys keeps alive */
    lua_rawget(lua, contents);
    visit(lua, module, key);
  }
  lua_pop(lua, 2);
}

void hooks_load(lua_State *lua, Module *module, int table) {
  if (lua_getfield(lua, table, "hooks") == LUA_TTABLE) visit_entries(lua, module, -1, load_hook);
  lua_pop(lua, 1);
  visit_entries(lua, module, table, note_stray_hook);
  if (!module->hooks[SCRIPT_HOOK_SECRETS].function) return;
  interpreter_push(lua, module->hooks[SCRIPT_HOOK_SECRETS].function);
  visit_entries(lua, module, -1, load_secret);
  load_listed_secrets(lua, module);
  lua_pop(lua, 1);
}

void hooks_lint(const Game *game, const Asset *file, Checker *checker) {
  const Module *module = module_of(game, text_of(game->texts, file->name));
  if (module->problem) return;
  array_each (unused, &module->unused_hooks)
    checker_report(
        checker,
        (Problem){SEVERITY_WARNING, "unused_hook", {.file = file->path, .line = unused->line}},
        "%s", unused->sentence);
}
