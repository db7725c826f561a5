/* Which of a Lua file's functions a game calls, for a playtest's coverage. They are those that the
 * file makes as it loads: the ones in its table, and the local ones that those use. */
#pragma once

#include "components/lua/module.h"

/* Lists the functions of a module that has loaded. It is no part of the load's budget. */
void coverage_load(Game *game, Module *module);

/* From Lua's call hook: tells the game's observer of the function that is being called. */
void coverage_note_call(lua_State *lua, lua_Debug *called);

void coverage_visit_functions(Game *game, const char *file, FunctionVisit *visit, void *context);
