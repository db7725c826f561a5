#include "components/lua/game_pointer.h"

#include "components/lua/handles.h"
#include "components/lua/search_notes.h"
#include "components/turns/turns.h"

static void set_boolean(lua_State *lua, const char *key, bool value) {
  lua_pushboolean(lua, value);
  lua_setfield(lua, -2, key);
}

/* The button is read as an input is: not under a minigame, nor in another seat's turn. */
int game_pointer(lua_State *lua) {
  Game *game = invocation_game(lua);
  invocation_spend(lua, EFFECT_STEPS / 10);
  search_note_input(lua, 0);
  Pointer pointer = pointer_read(game);
  if (game->world != array_last(&game->stack) ||
      !turns_admit_inputs(game, invocation_of(lua)->entity))
    pointer.button = (PointerButton){0};
  lua_createtable(lua, 0, 4);
  handles_push_vector(lua, pointer.position);
  lua_setfield(lua, -2, "position");
  set_boolean(lua, "down", pointer.button.is_down);
  set_boolean(lua, "pressed", pointer.button.was_pressed);
  set_boolean(lua, "released", pointer.button.was_released);
  return 1;
}
