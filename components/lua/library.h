/* The sandbox's globals: Lua's standard library without what reaches outside the game, and with
 * replacements for whatever depends on an address, the garbage collector or libm. */
#pragma once

#include "components/lua/interpreter.h"

/* Fills the interpreter's `globals`, and freezes them. */
int library_open(lua_State *lua);

/* Each of these replaces functions in the library that is on top of the stack. */
void maths_install(lua_State *lua);
void strings_install(lua_State *lua);
void tables_install(lua_State *lua);

/* One of the functions of `Game`, with its types as LuaLS writes them. */
typedef struct {
  const char *name;
  lua_CFunction call;
  const char *parameters, *results, *description;
} GameFunction;

extern const struct GameFunctions {
  const GameFunction *items;
  size_t count;
} game_functions;

/* Pushes the table `Game`. */
void game_table_push(lua_State *lua);

/* Replaces a function of the library on top of the stack with one that ends by calling
 * `library_call_original`. That costs steps by the length of its strings. */
void library_wrap(lua_State *lua, const char *name, lua_CFunction wrapper);
int library_call_original(lua_State *lua);

/* Sets a function in the table on top of the stack, or with NULL removes it. */
static inline void library_set(lua_State *lua, const char *name, lua_CFunction function) {
  function ? lua_pushcfunction(lua, function) : lua_pushnil(lua);
  lua_setfield(lua, -2, name);
}

/* Like luaL_tolstring, but a table or a function is only its __name or type, with no address. */
const char *library_push_string(lua_State *lua, int index, size_t *length);

/* math.random and Game.Random. */
int maths_random(lua_State *lua);
