#include "components/lua/search_notes.h"

#include "components/lua/script_call.h"
#include "components/spatial/players.h"
#include "engine/world/gaps.h"

/* A script with `hooks.moves` has said what all of its game's moves are. */
static bool is_declared(const Game *game, Text action) {
  for (const LuaScript *script = lua_script_first(game); script;
       script = lua_script_next(game, script)) {
    const Module *module = script_module(game, script);
    if (!module) continue;
    if (module->hooks[SCRIPT_HOOK_MOVES].function) return true;
    array_each (input, &module->inputs)
      if (*input == action) return true;
  }
  return false;
}

static bool is_steering(const Game *game, Text action) {
  Entity hero = player_find(game);
  if (!hero.slot) return false;
  const Player *player = player_of(game, hero);
  return input_is_direction(action) || (action == TEXT_JUMP && player && player->jump > 0);
}

void search_note_input(lua_State *lua, Text action) {
  const Game *game = invocation_game(lua);
  if (!game->reads) return;
  if (action) world_note_gap(game->world, GAP_KEYS);
  if (!is_declared(game, action) && !is_steering(game, action))
    world_note_gap(game->world, GAP_UNLISTED);
}

void search_note_place(lua_State *lua, Entity entity) {
  const World *world = invocation_world(lua);
  if (world->reads && component_find_above(world, entity, TYPE_PLAYER))
    world_note_gap(world, GAP_PLACES);
}
