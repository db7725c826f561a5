/* `hooks.moves`: reads the list that a script returns into the engine's declared moves. A search
 * does this for every position, so an entry costs one pass over its keys and no allocation. */
#include "base/spelling.h"
#include "components/lua/data.h"
#include "components/lua/frozen.h"
#include "components/lua/handles.h"
#include "components/lua/hooks.h"
#include "components/steps/dialog.h"
#include "components/turns/turns.h"
#include "engine/format/lua_source.h"
#include "engine/game/declared_moves.h"

typedef enum { ACTION, WITH, TEAM, CLICK, DRAG, TO, PRESS, LABEL, KEY_COUNT } Key;
static const char *const KEYS[KEY_COUNT] = {"action", "with", "team",  "click",
                                            "drag",   "to",   "press", "label"};

enum { ENTRY_STEPS = 20 };

/* A Lua string that was last seen as a name. Equal short strings are one, and the list keeps them
 * alive, so the same address is the same name. */
typedef struct {
  const void *address;
  uint32_t meaning;
} Memo;

typedef struct {
  const Game *game;
  const LuaScript *script;
  const Module *module;
  DeclaredMoves *moves;
  const char *waits; /* what every move waits for */
  bool has_warned;

  lua_State *lua;
  lua_Integer number; /* of the entry, from 1 */
  int values;         /* the stack index of its `action`, which the other keys' values follow */
  unsigned keys;      /* a bit for each that it has; the others' values are an earlier entry's */
  const void *key_addresses[KEY_COUNT];
  Memo action, team;
} Reader;

/* Warns of a list's first mistake. Returns false. */
PRINTF_LIKE(2) static bool complain(Reader *reader, const char *format, ...) {
  if (reader->has_warned) return false;
  reader->has_warned = true;
  char what[ERROR_MESSAGE_SIZE];
  FORMAT_ARGUMENTS(what, format);
  const Game *game = reader->game;
  Text sentence =
      text_format(game->texts, "%s:%d: in what `hooks.moves` returned, %s",
                  reader->module->asset->path, reader->module->hooks[SCRIPT_HOOK_MOVES].line, what);
  array_push(&reader->moves->warnings,
             (DeclaredWarning){reader->script->base.entity, "script_error", sentence});
  return false;
}

static bool leave_out(Reader *reader, Key key, const char *why) {
  return complain(reader, "entry " LUA_INTEGER_FMT " is left out for its `%s`: %.600s",
                  reader->number, KEYS[key], why);
}

static bool has(const Reader *reader, Key key) { return reader->keys >> key & 1; }

/* NULL, with a warning, where it is no string. */
static const char *string_at(Reader *reader, Key key) {
  int index = reader->values + (int)key;
  if (has(reader, key) && lua_type(reader->lua, index) == LUA_TSTRING)
    return lua_tostring(reader->lua, index);
  leave_out(reader, key, has(reader, key) ? "it must be a string." : "it is missing.");
  return NULL;
}

static const void *address_at(const Reader *reader, Key key) {
  return has(reader, key) ? lua_topointer(reader->lua, reader->values + (int)key) : NULL;
}

static bool is_remembered(const Reader *reader, Key key, Memo memo) {
  return memo.address && memo.address == address_at(reader, key);
}

static bool find_action(Reader *reader) {
  const Module *module = reader->module;
  const char *name = string_at(reader, ACTION);
  if (!name) return false;
  for (uint32_t i = 0; i < module->actions.count; i++) {
    if (!spelling_same(module->actions.items[i].name, name)) continue;
    reader->action = (Memo){address_at(reader, ACTION), i};
    return true;
  }
  Error error;
  Nearest nearest = {.wanted = name};
  array_each (action, &module->actions) nearest_offer(&nearest, action->name);
  error_fill(&error, ERROR_NOT_FOUND, "the script's `actions` have no \"%.100s\".", name);
  nearest_explain(&nearest, &error);
  return leave_out(reader, ACTION, error.message);
}

static bool read_action(Reader *reader, DeclaredMove *move) {
  if (!is_remembered(reader, ACTION, reader->action) && !find_action(reader)) return false;
  move->action = &reader->module->actions.items[reader->action.meaning];
  move->act.name = reader->module->action_names.items[reader->action.meaning];
  return true;
}

static bool read_team(Reader *reader, DeclaredMove *move) {
  if (!has(reader, TEAM)) {
    move->act.team = entity_team(reader->game->world, move->act.entity);
    if (!turns_may_act(reader->game, move->act.entity)) move->waits = "its turn";
    return true;
  }
  if (!is_remembered(reader, TEAM, reader->team)) {
    if (!string_at(reader, TEAM)) return false;
    reader->team =
        (Memo){address_at(reader, TEAM), data_check_text(reader->lua, reader->values + TEAM)};
  }
  move->act.team = reader->team.meaning;
  return true;
}

/* An entity or a vector becomes data too, so that the move is the same when a client sends it. */
static int convert_data(lua_State *lua) {
  const Buffer *json = data_encode(lua, 1, "with");
  bool is_empty = json->length == strlen("{}");
  lua_pushinteger(lua, is_empty ? 0 : invocation_intern(lua, json->bytes, json->length));
  return 1;
}

static bool read_with(Reader *reader, DeclaredMove *move) {
  if (!has(reader, WITH)) return true;
  lua_State *lua = reader->lua;
  int index = reader->values + WITH, type = lua_type(lua, index);
  if (type <= LUA_TSTRING && (type != LUA_TNUMBER || isfinite(lua_tonumber(lua, index)))) {
    move->act.value = data_to_value(lua, index);
    return true;
  }
  lua_pushcfunction(lua, convert_data);
  lua_pushvalue(lua, index);
  if (lua_pcall(lua, 1, 1, 0) == LUA_OK) {
    move->act.value = value_data((Text)lua_tointeger(lua, -1));
    return true;
  }
  invocation_check(lua);
  return leave_out(reader, WITH, lua_pushfstring(lua, "%s.", lua_tostring(lua, -1)));
}

static bool read_entity(Reader *reader, Key key, Entity *entity) {
  if (!has(reader, key)) return true;
  lua_State *lua = reader->lua;
  const World *world = reader->game->world;
  int index = reader->values + (int)key;
  if (lua_type(lua, index) != LUA_TSTRING) {
    uint32_t id = handles_entity_id(lua, index);
    if (id) *entity = lookup_id(world, id);
    return entity->slot ||
           leave_out(reader, key, id ? "that entity is gone." : "it must be an entity or a name.");
  }
  *entity = handles_find(lua, lua_tostring(lua, index));
  if (entity->slot) return true;
  Error error;
  lookup_entity(world, lua_tostring(lua, index), &error);
  return leave_out(reader, key, error.message);
}

static bool read_gestures(Reader *reader, DeclaredMove *move) {
  if (reader->keys >> CLICK == 0) return true;
  if (has(reader, DRAG) != has(reader, TO))
    return leave_out(reader, has(reader, DRAG) ? DRAG : TO, "`drag` and `to` go together.");
  if (has(reader, LABEL)) {
    if (!lua_isstring(reader->lua, reader->values + LABEL))
      return leave_out(reader, LABEL, "it must be a string.");
    move->label = data_check_text(reader->lua, reader->values + LABEL);
  }
  if (has(reader, PRESS)) {
    const char *name = string_at(reader, PRESS);
    const Game *game = reader->game;
    if (!name) return false;
    move->press = input_find(game->texts, game->content, name, NULL);
    Error error;
    if (!move->press && !input_find(game->texts, game->content, name, &error))
      return leave_out(reader, PRESS, error.message);
  }
  return read_entity(reader, CLICK, &move->click) && read_entity(reader, DRAG, &move->drag) &&
         read_entity(reader, TO, &move->to);
}

/* Of the key at that index; KEY_COUNT for any other. */
static Key key_at(Reader *reader, int index) {
  const void *address = lua_topointer(reader->lua, index);
  for (Key key = 0; address && key < KEY_COUNT; key++)
    if (reader->key_addresses[key] == address) return key;
  if (lua_type(reader->lua, index) != LUA_TSTRING) return KEY_COUNT;
  const char *name = lua_tostring(reader->lua, index);
  for (Key key = 0; key < KEY_COUNT; key++) {
    if (*name != *KEYS[key] || strcmp(name, KEYS[key]) != 0) continue;
    reader->key_addresses[key] = address;
    return key;
  }
  return KEY_COUNT;
}

/* An entry may have keys for the script's own use, unless they look like slips. */
static const char *key_meant_by(const char *name) {
  Nearest nearest = {.wanted = name};
  for (Key key = 0; key < KEY_COUNT; key++) nearest_offer(&nearest, KEYS[key]);
  return nearest_typo(&nearest);
}

/* Puts the values of the entry on top of the stack in their places. */
static void spread_entry(Reader *reader) {
  lua_State *lua = reader->lua;
  const char *slip = NULL; /* the first by spelling, since Lua's order is not fixed */
  reader->keys = 0;
  for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
    Key key = key_at(reader, -2);
    if (key < KEY_COUNT) {
      reader->keys |= 1U << key;
      lua_copy(lua, -1, reader->values + (int)key);
    } else if (lua_type(lua, -2) == LUA_TSTRING) {
      const char *name = lua_tostring(lua, -2);
      invocation_spend(lua, EFFECT_STEPS);
      if (key_meant_by(name) && (!slip || strcmp(name, slip) < 0)) slip = name;
    }
  }
  if (slip)
    complain(reader,
             "entry " LUA_INTEGER_FMT " has `%.60s`, which means nothing. Did you mean `%s`?",
             reader->number, slip, key_meant_by(slip));
}

/* Takes the entry on top of the stack. It may leave more there. */
static void read_entry(Reader *reader) {
  lua_State *lua = reader->lua;
  if (!lua_istable(lua, -1)) {
    complain(reader,
             "entry " LUA_INTEGER_FMT " is a %s, and is left out. A move is a table, as "
             "{ action = \"Place\", with = 5 }.",
             reader->number, luaL_typename(lua, -1));
    return;
  }
  frozen_push_contents(lua, -1);
  spread_entry(reader);
  DeclaredMove move = {
      {ACT_MOVE, .entity = reader->script->base.entity, .is_secret = reader->module->secrets.count},
      reader->script->base.id,
      .waits = reader->waits};
  if (read_action(reader, &move) && read_team(reader, &move) && read_with(reader, &move) &&
      read_gestures(reader, &move))
    array_push(&reader->moves->all, move);
}

static lua_Integer count_keys(lua_State *lua, int table) {
  lua_Integer count = 0;
  for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) count++;
  return count;
}

static void read_list(lua_State *lua, int first, void *context) {
  Reader *reader = context;
  reader->lua = lua;
  reader->moves->reads_clock |= invocation_of(lua)->has_used_game;
  if (lua_isnil(lua, first)) return;
  if (!lua_istable(lua, first)) {
    complain(reader, "there is a %s where a list of moves must be.", luaL_typename(lua, first));
    return;
  }
  luaL_checkstack(lua, KEY_COUNT + LUA_MINSTACK, NULL);
  frozen_push_contents(lua, first);
  int list = lua_gettop(lua);
  reader->values = list + 1;
  for (reader->number = 1;; reader->number++) {
    lua_settop(lua, list + KEY_COUNT);
    if (lua_rawgeti(lua, list, reader->number) == LUA_TNIL) break;
    invocation_spend(lua, ENTRY_STEPS);
    read_entry(reader);
  }
  if (count_keys(lua, list) >= reader->number)
    complain(reader, "not every key is a place in a list, 1, 2, 3 with no gap, and the others are "
                     "left out. Add each move with `list[#list + 1] = { action = ... }`.");
}

void lua_script_declare_moves(const Game *game, Entity self, const LuaScript *script,
                              DeclaredMoves *moves) {
  const Module *module = script->has_begun ? script_module(game, script) : NULL;
  if (!module || !module->hooks[SCRIPT_HOOK_MOVES].function) return;
  Reader reader = {game, script, module, moves,
                   dialog_is_waiting(game) ? "the dialogue to end" : NULL};
  Request request = {module->hooks[SCRIPT_HOOK_MOVES], .read_results = read_list,
                     .context = &reader};
  size_t count = moves->all.count;
  int64_t steps = CALL_STEPS;
  Error error;
  if (!script_ask(game, script, request, &steps, &error)) {
    moves->all.count = count;
    moves->reads_clock = true; /* for all that is known */
    array_push(&moves->warnings,
               (DeclaredWarning){self, hook_warning_code(&error),
                                 hook_warning(game, script, SCRIPT_HOOK_MOVES, &error)});
  }
  moves->has_rules = true;
  moves->steps += (uint64_t)steps;
}

bool lua_script_mentions_team(const Game *game, Entity self, const LuaScript *script, Text team) {
  const Module *module = script->file ? module_of(game, script->file) : NULL;
  if (!module || !module->hooks[SCRIPT_HOOK_MOVES].function) return false;
  const char *name = game_chars(game, team);
  if (module_quotes(module, name)) return true;
  const Field *values = &lua_script_type.properties.items[LUA_SCRIPT_VALUES];
  return lua_source_quotes(game_chars(game, component_get(game->world, &script->base, values).text),
                           name);
}
