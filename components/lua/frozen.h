/* Read-only Lua tables. All that outlives a call is frozen, so no state can hide from a rewind.
 *
 * A frozen table is empty, and its metatable leads to its contents. That is out of a script's
 * reach, because `setmetatable` gives a table a private copy of the metamethods. */
#pragma once

#include "components/lua/interpreter.h"

typedef enum {
  FROZEN_LIBRARY,
  FROZEN_FILE, /* what a script's top level made; its locals go to the loading Module */
  FROZEN_COPY, /* of something that the engine holds */
} FrozenKind;

/* Freezes a table and all that can be reached from it. Errors call it `name`. */
void frozen_freeze(lua_State *lua, int table, FrozenKind kind, const char *name);

bool frozen_is(lua_State *lua, int index);

/* Pushes the table that holds a table's entries: itself, unless it is frozen or part of a `self`.
 */
void frozen_push_contents(lua_State *lua, int table);

/* Whether a script gave the table a metatable. */
bool frozen_has_own_metatable(lua_State *lua, int table);

/* With a frozen table and a key as its arguments, raises the error that names them. */
int frozen_refuse(lua_State *lua);

/* Lua's functions, which see only the metatables that a script gave. */
int frozen_getmetatable(lua_State *lua);
int frozen_setmetatable(lua_State *lua);
