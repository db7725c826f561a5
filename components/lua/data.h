/* Converts between Lua values and the engine's Values and JSON.
 * engine/reflect/data_field.h says how a table is written as JSON. */
#pragma once

#include "components/lua/interpreter.h"
#include "engine/reflect/data_field.h"

enum { MAX_DATA_SIZE = 1 << 20, MAX_DATA_DEPTH = 32 };

/* A value's JSON, valid until the interpreter's `text` is next used. Raises an error, which calls
 * the value `name`, if it is not plain data. */
const Buffer *data_encode(lua_State *lua, int index, const char *name);

/* The same for a copy of the table at `original`, whose metatable and cycles count as its own. */
const Buffer *data_encode_in_place_of(lua_State *lua, int index, int original, const char *name);

/* A function, a vector, a number that is not finite and the like are given as DATUM_TABLE. */
Datum datum_at(lua_State *lua, int index);
void datum_push(lua_State *lua, const Datum *datum); /* DATUM_TABLE is pushed as nil */

/* Whether plain data may hold this string, and have this key. */
bool data_is_text(const char *chars, size_t length);
bool data_is_key(const Datum *key);

/* Pushes the value of some JSON, or an empty table if `length` is 0. */
void data_decode(lua_State *lua, const char *json, size_t length);

/* A whole number becomes an integer, so that it prints as one. */
void data_push_number(lua_State *lua, double number);
void data_push_value(lua_State *lua, Value value);

Value data_to_value(lua_State *lua, int index);

/* An argument that must be a string. */
Text data_check_text(lua_State *lua, int index);
