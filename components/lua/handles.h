/* Entities, components and vectors as a script holds them. All that they offer comes from the
 * schema tables. A handle holds an id and no pointer, so one that outlives its entity is safe. */
#pragma once

#include "components/lua/interpreter.h"

void handles_open(lua_State *lua);

/* One entity is always the same handle. NO_ENTITY, the root and the id 0 are nil. */
void handles_push_entity(lua_State *lua, Entity entity);
void handles_push_entity_id(lua_State *lua, uint32_t id);
uint32_t handles_entity_id(lua_State *lua, int index); /* 0 for anything else */

/* The nearest of that name to the script's entity; else the only one, though it is inactive. */
Entity handles_find(lua_State *lua, const char *name);

/* An argument that is an entity which exists, or the name of one. */
Entity handles_check_entity(lua_State *lua, int index);

void handles_push_vector(lua_State *lua, Vec2 vector);
bool handles_to_vector(lua_State *lua, int index, Vec2 *vector);

/* The value at an index, made to fit a field. */
Value handles_check_field(lua_State *lua, int index, const Field *field);

/* The call of this script that is under way and holds its `self`, or NULL. */
const Invocation *handles_running(const Interpreter *interpreter, const LuaScript *script);
void handles_push_self(lua_State *lua, const Invocation *running);
