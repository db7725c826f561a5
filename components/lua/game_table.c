/* The table `Game`: all that a script does to the game other than through a handle. */
#include "base/spelling.h"
#include "components/lua/data.h"
#include "components/lua/game_pointer.h"
#include "components/lua/game_space.h"
#include "components/lua/game_tiles.h"
#include "components/lua/handles.h"
#include "components/lua/library.h"
#include "components/lua/search_notes.h"
#include "components/scenes/minigame.h"
#include "components/turns/turns.h"
#include "engine/game/seat.h"

/* For all scripts together. Past them a file may still take a small share of its own in a frame, so
 * that it is not stopped for what another did. */
enum { MOST_SPAWNS = 20000, MOST_MESSAGES = 100000, OWN_SHARE = 1000 };

static Entity caller(lua_State *lua) { return invocation_of(lua)->entity; }

static Game *begin_effect(lua_State *lua) {
  invocation_spend(lua, EFFECT_STEPS);
  return invocation_game_to_change(lua);
}

static BudgetUsage *own_usage(lua_State *lua) {
  return budget_account(invocation_game(lua), invocation_of(lua)->script->file);
}

static Text check_name(lua_State *lua, int index) {
  Text name = data_check_text(lua, index);
  luaL_argcheck(lua, name, index, "the name is empty");
  return name;
}

static const Asset *check_asset(lua_State *lua, int index, AssetKind kind) {
  Game *game = invocation_game(lua);
  Error error;
  const Asset *asset =
      content_find(game->content, kind, game_chars(game, check_name(lua, index)), &error);
  if (!asset) invocation_fail(lua, "%s", error.message);
  return asset;
}

static int find(lua_State *lua) {
  World *world = invocation_world(lua);
  if (lua_isinteger(lua, 1))
    handles_push_entity(lua, lookup_id(world, (uint32_t)clamp_to_int(lua_tonumber(lua, 1))));
  else
    handles_push_entity(lua, handles_find(lua, world_chars(world, data_check_text(lua, 1))));
  return 1;
}

static int find_all(lua_State *lua) {
  const World *world = invocation_world(lua);
  const char *name = world_chars(world, data_check_text(lua, 1));
  const ComponentType *type = registry_find(world->engine->registry, name, NULL);
  if (type && strcmp(type->name, name) != 0) type = NULL;
  bool is_pattern = strchr(name, '*');
  invocation_spend(lua, EFFECT_STEPS + (uint64_t)world->state.entities * 2);
  lua_newtable(lua);
  lua_Integer count = 0;
  each_inside (entity, world, WORLD_ROOT) {
    if (entity_is_root(entity) || !entity_is_active(world, entity)) continue;
    bool fits = is_pattern ? spelling_matches(name, entity_name(world, entity))
                           : lookup_fits(world, entity, name);
    if (!fits && !(type && entity_has(world, entity, type->index))) continue;
    handles_push_entity(lua, entity);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

static int do_action(lua_State *lua) {
  Game *game = begin_effect(lua);
  Entity target = handles_check_entity(lua, 1);
  Text action = check_name(lua, 2);
  Value with = data_to_value(lua, 3);
  Error error;
  if (!action_check(game->world, target, game_chars(game, action), with, &error))
    invocation_fail(lua, "%s", error.message);
  lua_pushboolean(lua, game_do(game, target, action, with));
  return 1;
}

static int send_message(lua_State *lua) {
  Game *game = begin_effect(lua);
  Text message = check_name(lua, 1);
  Value data = data_to_value(lua, 2);
  Entity sender = lua_isnoneornil(lua, 3) ? caller(lua) : handles_check_entity(lua, 3);
  if (++own_usage(lua)->messages > OWN_SHARE && game->messages.count >= MOST_MESSAGES)
    invocation_halt(lua, ERROR_LIMIT, "it passed the budget of %d messages at once", MOST_MESSAGES);
  game_send(game, sender, message, data);
  return 0;
}

static int spawn(lua_State *lua) {
  Game *game = begin_effect(lua);
  const Asset *prefab = check_asset(lua, 1, ASSET_PREFAB);
  Value position = lua_isnoneornil(lua, 2)
                       ? NO_VALUE
                       : handles_check_field(lua, 2, &entity_fields[ENTITY_POSITION]);
  Entity parent = lua_isnoneornil(lua, 3) ? WORLD_ROOT : handles_check_entity(lua, 3);
  game->scripted_spawns += prefab->prefab->state.entities;
  BudgetUsage *usage = own_usage(lua);
  usage->spawns += prefab->prefab->state.entities;
  if (usage->spawns > OWN_SHARE && game->scripted_spawns > MOST_SPAWNS)
    invocation_halt(lua, ERROR_LIMIT, "scripts passed their budget of %d new entities in a frame",
                    MOST_SPAWNS);
  Entity entity = game_spawn(game, caller(lua), text_of(game->texts, prefab->name), parent);
  if (entity.slot && position.kind) entity_set(game->world, entity, ENTITY_POSITION, position);
  handles_push_entity(lua, entity);
  return 1;
}

/* What is gone already needs no destroying. */
static int destroy(lua_State *lua) {
  Game *game = begin_effect(lua);
  uint32_t id = handles_entity_id(lua, 1);
  game_destroy_entity(game, id ? lookup_id(game->world, id) : handles_check_entity(lua, 1));
  return 0;
}

static int flag(lua_State *lua) {
  Game *game = invocation_game(lua);
  lua_pushboolean(lua, game_flag(game, check_name(lua, 1)));
  return 1;
}

static int set_flag(lua_State *lua) {
  Game *game = begin_effect(lua);
  Text name = check_name(lua, 1);
  bool is_set = lua_isnone(lua, 2) || lua_toboolean(lua, 2);
  if (is_set)
    invocation_grow(lua, store_growth(&game->flags, game->texts, name, value_boolean(true)));
  game_set_flag(game, name, is_set);
  return 0;
}

static int variable(lua_State *lua) {
  Game *game = invocation_game(lua);
  Value value = store_get(&game->variables, game->texts, check_name(lua, 1));
  data_push_value(lua, value.kind ? value : value_number(0));
  return 1;
}

static int set_variable(lua_State *lua) {
  Game *game = begin_effect(lua);
  luaL_argexpected(lua, lua_isstring(lua, 2) || lua_isboolean(lua, 2), 2,
                   "number, string or boolean");
  Text name = check_name(lua, 1);
  Value value = data_to_value(lua, 2);
  invocation_grow(lua, store_growth(&game->variables, game->texts, name, value));
  store_set(&game->variables, game->texts, name, value);
  return 0;
}

static int load_scene(lua_State *lua) {
  Game *game = begin_effect(lua);
  game_go_to_scene(game, caller(lua), text_of(game->texts, check_asset(lua, 1, ASSET_SCENE)->name));
  return 0;
}

static int new_game(lua_State *lua) {
  Game *game = begin_effect(lua);
  const char *scene = lua_isnoneornil(lua, 1) ? NULL : check_asset(lua, 1, ASSET_SCENE)->name;
  game_begin_anew(game, caller(lua), text_of(game->texts, scene));
  return 0;
}

static int play_minigame(lua_State *lua) {
  Game *game = begin_effect(lua);
  const char *scene = lua_isnoneornil(lua, 1) ? NULL : check_asset(lua, 1, ASSET_SCENE)->name;
  minigame_play(game, caller(lua), text_of(game->texts, scene));
  return 0;
}

static int end_minigame(lua_State *lua, bool is_won) {
  Game *game = begin_effect(lua);
  int32_t score = clamp_to_int(luaL_optnumber(lua, 1, 0));
  minigame_finish(game, caller(lua), (MinigameResult){is_won ? RESULT_WON : RESULT_LOST, score});
  return 0;
}

static int win_minigame(lua_State *lua) { return end_minigame(lua, true); }
static int lose_minigame(lua_State *lua) { return end_minigame(lua, false); }

static int sound(lua_State *lua) {
  Game *game = begin_effect(lua);
  game_sound(game, caller(lua), check_name(lua, 1));
  return 0;
}

static void push_cell(lua_State *lua, const Table *table, int row, int column) {
  const char *cell = table_cell(table, row, column);
  double number;
  invocation_spend(lua, EFFECT_STEPS / 10);
  if (!*cell)
    lua_pushnil(lua);
  else if (strpbrk(cell, "0123456789") && table_number(table, row, column, &number, NULL))
    data_push_number(lua, number);
  else if (spelling_same(cell, "true") || spelling_same(cell, "false"))
    lua_pushboolean(lua, spelling_same(cell, "true"));
  else
    lua_pushlstring(lua, cell, strlen(cell));
}

static int row_of_table(lua_State *lua) {
  const Table *table = check_asset(lua, 1, ASSET_TABLE)->table;
  int row =
      lua_type(lua, 2) == LUA_TNUMBER
          ? MAX(clamp_to_int(lua_tonumber(lua, 2)), 0) - 1
          : table_row(table, text_chars(interpreter_of(lua)->texts, check_name(lua, 2)), NULL);
  if (row < 0 || row >= table_row_count(table)) {
    lua_pushnil(lua);
    return 1;
  }
  lua_newtable(lua);
  for (int column = 0; column < table_column_count(table); column++) {
    const char *name = table_column_name(table, column);
    if (!*name) continue;
    lua_pushlstring(lua, name, strlen(name));
    push_cell(lua, table, row, column);
    lua_rawset(lua, -3);
  }
  return 1;
}

static int input(lua_State *lua) {
  Game *game = invocation_game(lua);
  Error error;
  Text action =
      input_find(game->texts, game->content, game_chars(game, check_name(lua, 1)), &error);
  if (!action) invocation_fail(lua, "%s", error.message);
  search_note_input(lua, action);
  Text team = caller(lua).slot ? entity_team(game->world, caller(lua)) : 0;
  bool may_read = turns_admit_inputs(game, caller(lua));
  lua_pushboolean(lua, may_read && input_is_held(game, action, team));
  lua_pushboolean(lua, may_read && input_was_pressed(game, action, team));
  return 2;
}

static int refuse(lua_State *lua) {
  Invocation *invocation = invocation_of(lua);
  const char *reason = game_chars(invocation_game(lua), check_name(lua, 1));
  invocation_check(lua);
  if (!invocation->may_refuse)
    invocation_halt(lua, ERROR_INVALID_ARGUMENT,
                    "Game.Refuse must come before any change to the game, in the function that an "
                    "act calls: an action, `clicked`, or the handler of a `send`");
  invocation->is_refusal = invocation->is_halted = true;
  error_fill(invocation->error, ERROR_REFUSED, "%.500s", reason);
  invocation_check(lua);
  return 0;
}

/* A team that no TurnOrder lists is left to the scripts' own computer player, if they have one. */
static int is_computer(lua_State *lua) {
  const Game *game = invocation_game(lua);
  Text team = check_name(lua, 1);
  bool is_listed = false, is_played = false;
  for (const TurnOrder *order = turn_order_first(game); order;
       order = turn_order_next(game, order)) {
    is_listed |= text_index_in(game->texts, order->teams.items, team) >= 0;
    is_played |= turns_computer_plays(game, order, team);
  }
  lua_pushboolean(lua, is_listed ? is_played : !team_is_taken_over(game, team));
  return 1;
}

static int game_time(lua_State *lua) {
  world_note_read(invocation_game(lua)->world, READS_CLOCK);
  const GameState *state = &invocation_game(lua)->state;
  lua_pushnumber(lua, (double)state->frame / state->fps);
  return 1;
}

static int game_frame(lua_State *lua) {
  world_note_read(invocation_game(lua)->world, READS_CLOCK);
  lua_pushinteger(lua, invocation_game(lua)->state.frame);
  return 1;
}

static const GameFunction FUNCTIONS[] = {
    {"Find", find, "name: string|integer", "Entity?",
     "The nearest entity with this name or path, or the one with this id."},
    {"FindAll", find_all, "name: string", "Entity[]",
     "The active entities with this name (* is any text) or component type, in tree order."},
    {"Nearest", game_space_nearest, "position: Place, what?: What", "Entity?, number?",
     "The match that is nearest to a position, and its distance."},
    {"Within", game_space_within, "position: Place, radius: number, what?: What", "Entity[]",
     "The matches whose positions are within the radius, nearest first."},
    {"Ray", game_space_ray, "from: Place, to: Place, what?: What", "Hit?",
     "The first match on a straight line; with no `what`, the first solid thing or tile."},
    {"Path", game_space_path, "from: Place, to: Place", "Vector[]?, number?",
     "The cheapest way round walls, as the middle of each cell after the first, and its cost."},
    {"Tile", game_tiles_get, "map: Entity|string, column: integer, row: integer", "string?",
     "The character in a Tilemap's cell, counted from 0; nil outside its rows."},
    {"SetTile", game_tiles_set,
     "map: Entity|string, column: integer, row: integer, character: string", NULL,
     "Writes one cell, as tiles_set does. The map grows to hold it."},
    {"Do", do_action, "entity: Entity|string, action: string, with?: any", "boolean",
     "Does an action, as a Trigger would. False if the entity is inactive."},
    {"Send", send_message, "message: string, data?: any, from?: Entity|string", NULL,
     "Sends a message, from the script's entity or another."},
    {"Spawn", spawn, "prefab: string, position?: Vector|number[], parent?: Entity|string",
     "Entity?", "Makes a copy of a prefab. It starts once this call is over."},
    {"Destroy", destroy, "entity: Entity|string", NULL,
     "Removes an entity at the end of the frame."},
    {"Flag", flag, "name: string", "boolean", "Whether a flag is set."},
    {"SetFlag", set_flag, "name: string, value?: boolean", NULL,
     "Sets a flag, or with false clears it."},
    {"Variable", variable, "name: string", "any", "A variable of the game; 0 if it was never set."},
    {"SetVariable", set_variable, "name: string, value: number|string|boolean", NULL,
     "Sets a variable of the game."},
    {"LoadScene", load_scene, "scene: string", NULL, "Fades to another scene."},
    {"NewGame", new_game, "scene?: string", NULL,
     "Fades to a scene, or this one, and clears every flag, variable and remembered scene."},
    {"PlayMinigame", play_minigame, "scene?: string", NULL,
     "Plays a scene on top of this one; with none, that of the entity's Minigame."},
    {"WinMinigame", win_minigame, "score?: integer", NULL,
     "Ends this minigame as won. With no score it takes the scene's."},
    {"LoseMinigame", lose_minigame, "score?: integer", NULL,
     "Ends this minigame as lost. With no score it takes the scene's."},
    {"Sound", sound, "sound: string", NULL, "Plays a sound in Assets."},
    {"Row", row_of_table, "table: string, row: string|integer", "table<string, any>?",
     "A row's cells by column. The row is a name, or a number from 1."},
    {"Random", maths_random, "low?: integer, high?: integer", "number",
     "math.random: the game's generator."},
    {"Input", input, "action: string", "boolean, boolean",
     "Whether an input action is held, and whether it went down in this frame."},
    {"Refuse", refuse, "reason: string", NULL,
     "Ends the call, puts `self` back, and refuses the act that caused it. Call it before any "
     "other change to the game."},
    {"IsComputer", is_computer, "team: string", "boolean",
     "False where a seat or a bot has taken the team over, or a TurnOrder gives it to a person."},
    {"Pointer", game_pointer, "", "Pointer",
     "The mouse or finger: its `position` in the world, whether it is `down`, and whether it was "
     "`pressed` or `released` in this frame."},
    {"Time", game_time, "", "number", "Seconds since the game began."},
    {"Frame", game_frame, "", "integer", "Frames since the game began."},
};

const struct GameFunctions game_functions = {FUNCTIONS, COUNT_OF(FUNCTIONS)};

void game_table_push(lua_State *lua) {
  lua_newtable(lua);
  array_each (function, &game_functions) library_set(lua, function->name, function->call);
}
