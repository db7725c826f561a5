/* Game.Pointer. */
#pragma once

#include "components/lua/interpreter.h"

int game_pointer(lua_State *lua);
