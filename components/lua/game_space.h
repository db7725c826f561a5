/* The functions of `Game` that look through space. game_table.c lists them. */
#pragma once

#include "components/lua/interpreter.h"

int game_space_nearest(lua_State *lua);
int game_space_within(lua_State *lua);
int game_space_ray(lua_State *lua);
int game_space_path(lua_State *lua);
