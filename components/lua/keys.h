/* Deterministic `next` and `pairs`. Lua's own order depends on addresses; here keys come as
 * numbers, then strings by their bytes, false, true, and entities by id. */
#pragma once

#include "components/lua/interpreter.h"

/* Pushes a list of the keys of a table that is not frozen, and returns their count. A key that has
 * no order (a table, a function) is an error, or with `is_lenient` comes last. */
lua_Integer keys_push_sorted(lua_State *lua, int table, bool is_lenient);

int keys_next(lua_State *lua);
int keys_pairs(lua_State *lua);
