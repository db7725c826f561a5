/* Calls the functions in a script's table `hooks`, which hook_list.h lists. A hook that fails is a
 * warning with its file and line, and the caller goes on as if there were no hook. */
#pragma once

#include "components/lua/script_call.h"

typedef struct {
  ScriptHook hook;
  int count;
  Value arguments[MAX_CALL_ARGUMENTS]; /* after `self` */
  Value results[CALL_RESULTS];         /* NO_VALUE for nil */

  /* In place of `results`, to check or convert them as a Request's does. May be NULL. */
  void (*read_results)(lua_State *lua, int first, void *context);
  void *context;
} HookCall;

/* False too where the script is stopped. */
bool hook_exists(const Game *game, const LuaScript *script, ScriptHook hook);

/* Calls a hook that may change `self` and the game. A failure stops the script, like that of any
 * of its functions. False where it failed, or the script has no such hook. */
bool hook_call(Game *game, LuaScript *script, HookCall *call);

/* The same for a hook that only reads, during a frame or between frames. Changing the game is an
 * error in it, and what it writes to `self` is forgotten. A failure leaves the script running. */
bool hook_ask(const Game *game, const LuaScript *script, HookCall *call);

/* The code of the warning for any call that failed, and the sentence for a hook that only reads. */
const char *hook_warning_code(const Error *error);
Text hook_warning(const Game *game, const LuaScript *script, ScriptHook hook, const Error *error);

/* While a file loads: finds the hooks in the file's table, which is at that stack index. */
void hooks_load(lua_State *lua, Module *module, int table);

/* Reports the hooks of a file that will never be called: misspelt, or outside `hooks`. */
void hooks_lint(const Game *game, const Asset *file, Checker *checker);
