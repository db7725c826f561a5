/* `require`. A required file is run as part of loading the script that needs it, and frozen like
 * it. So each script has its own copy, and no call's cost depends on what was loaded before. */
#pragma once

#include "components/lua/module.h"

/* Lua's function. */
int require_call(lua_State *lua);

/* While a module loads: runs one of its files, and pushes what that returns, frozen. */
void require_run_file(lua_State *lua, Module *module, const Asset *file);

/* Then runs the files that their functions will require, as far as literals name them. */
void require_run_named_files(lua_State *lua, Module *module);
