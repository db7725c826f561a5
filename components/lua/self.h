/* A script's `self`, at a cost that follows what a call touches.
 *
 * Its values lie in the World as a tree (engine/reflect/data_tree.h). Lua sees each table of that
 * tree through a proxy: an empty table whose metatable reads from a table of contents, which is
 * filled key by key as it is asked, and sends each write through a barrier, which logs it. When the
 * call succeeds the log is applied to the tree; otherwise it is dropped, and the World never knew.
 * Tables that the call made are ordinary ones, and are copied into the tree at that point.
 *
 * Proxies are kept from call to call, as a cache: they are used again only for a tree of the same
 * hash and layout, and making them is not charged to any budget. */
#pragma once

#include "components/lua/interpreter.h"

/* Pushes the `self` of the current invocation. */
void self_begin(lua_State *lua, bool fills_defaults);

/* Makes the `self` at that index the script's values. Raises an error, and changes nothing, if it
 * is not plain data within the limits. */
void self_commit(lua_State *lua, int index);

/* After every call, whether or not it got as far as those two. */
void self_end(Interpreter *interpreter, Invocation *invocation);

/* Pushes the `self` of a call under way, for a call inside it. */
void self_share(lua_State *lua, const Invocation *running);

/* A number, text or boolean among a script's values, as it is now even in the middle of a call. */
Value self_value(const Game *game, const LuaScript *script, const char *key);

void selves_open(lua_State *lua);
void selves_forget(Interpreter *interpreter); /* the proxies that are kept, between calls */
void selves_destroy(Selves *selves);

/* For Lua's raw functions, which must see through a proxy. Each returns false, and does nothing,
 * for any other value. */

bool proxy_push_contents(lua_State *lua, int index); /* all of them, to be read and not written */
bool proxy_raw_get(lua_State *lua, int index);       /* replaces the key on top of the stack */
bool proxy_raw_set(lua_State *lua, int index);       /* takes a key and a value off the stack */
bool proxy_raw_length(lua_State *lua, int index);    /* pushes it */
bool proxy_dissolve(lua_State *lua, int index);      /* makes it an ordinary table */
