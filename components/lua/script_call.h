/* Calls into a Script's file, for the files of this folder that give its functions a meaning. */
#pragma once

#include "components/lua/module.h"

enum { MAX_CALL_ARGUMENTS = 2, CALL_RESULTS = 2 };

/* A call to make. With no callback, it only gives `values` their defaults. */
typedef struct {
  Callback callback;
  int count;
  Value arguments[MAX_CALL_ARGUMENTS]; /* after `self` */
  bool fills_defaults, is_update;
  bool may_refuse; /* it carries out `game->act` */

  /* Is run inside the call, where the function's CALL_RESULTS results begin at the stack index
   * `first`. An error that it raises is the function's. May be NULL. */
  void (*read_results)(lua_State *lua, int first, void *context);
  void *context;
} Request;

/* NULL where the script has no file, is stopped, or did not load. */
Module *script_module(const Game *game, const LuaScript *script);

/* Starts the script if that is still due, and makes the call. A failure stops the script, with a
 * warning. False where the call failed or was not made. */
bool script_call(Game *game, LuaScript *script, Request request);

/* Makes a call that may only read the game, to a script that has a `script_module`. What it writes
 * to `self` is forgotten. It takes at most `*steps`, and leaves there how many it took. */
bool script_ask(const Game *game, const LuaScript *script, Request request, int64_t *steps,
                Error *error);
