/* Detects writes to a Lua file's top-level locals, which a rewind would not undo. Lua can't refuse
 * such a write, so after each call they are compared with their values at load time. */
#pragma once

#include "components/lua/module.h"

/* Adds an upvalue of a function to those of the Module that is loading. */
void locals_watch(lua_State *lua, int function, int upvalue);

/* Restores each local that has changed. False if any had, with an error that names the first. */
bool locals_restore(Interpreter *interpreter, const Module *module, Error *error);
