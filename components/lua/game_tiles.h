/* Game.Tile and Game.SetTile. game_table.c lists them. */
#pragma once

#include "components/lua/interpreter.h"

int game_tiles_get(lua_State *lua);
int game_tiles_set(lua_State *lua);
