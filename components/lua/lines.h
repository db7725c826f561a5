/* Tells `game_explain` which line of a script did what. All of it is for traced frames only.
 *
 * A change to the game is reported as it is made. A change to `self` is found by a watch, which
 * looks at the value in question after each line, and so also sees writes to tables that are not
 * yet part of the tree, and those of library functions. */
#pragma once

#include "components/lua/interpreter.h"

struct Watch {
  const char *path; /* into `self`; NULL for all of it */
  uint64_t hash;    /* of what was there at the last look */
  const char *file; /* of the line that is running */
  int line;
};

/* What follows is the doing of the script's line that is running; with NULL, of no line. */
void lines_report(const Game *game, lua_State *lua);

/* Whether a value of this script's is being explained. If so, it readies the watch. */
bool watch_prepare(const Game *game, const LuaScript *script, Watch *watch);

/* Once `self` is there, with NULL; then from Lua's hook, for each line and each return. */
void watch_look(lua_State *lua, lua_Debug *event);
