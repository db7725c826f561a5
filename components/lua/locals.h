/* A script's file-level locals. Lua has no way to refuse a write to one, so they are compared after
 * each call with what they were when the file had loaded. */
#pragma once

#include "components/lua/module.h"

/* Adds an upvalue of a function to those of the Module that is loading. */
void locals_watch(lua_State *lua, int function, int upvalue);

/* Puts back any that has changed. False if there was one, with an error that names it. */
bool locals_restore(Interpreter *interpreter, const Module *module, Error *error);
