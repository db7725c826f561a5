/* Converts between Lua values and the engine's Values and JSON.
 *
 * A table becomes JSON: a list is an array, and anything else an object with sorted keys. An entity
 * is {"$entity": 17}. A key that is no string stands in brackets ("[5]", "[true]", "[#17]"), and a
 * string that begins with "[" or "$" gets a "[" before it. */
#pragma once

#include "components/lua/interpreter.h"

enum { MAX_DATA_SIZE = 1 << 20, MAX_DATA_DEPTH = 32 };

/* A value's JSON, valid until the interpreter's `text` is next used. Raises an error, which calls
 * the value `name`, if it is not plain data. */
const Buffer *data_encode(lua_State *lua, int index, const char *name);

/* Pushes the value of some JSON, or an empty table if `length` is 0. */
void data_decode(lua_State *lua, const char *json, size_t length);

/* A whole number becomes an integer, so that it prints as one. */
void data_push_number(lua_State *lua, double number);
void data_push_value(lua_State *lua, Value value);

Value data_to_value(lua_State *lua, int index);

/* An argument that must be a string. */
Text data_check_text(lua_State *lua, int index);
