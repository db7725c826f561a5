/* Handles: the userdata through which a Lua script uses entities, components and vectors. Their
 * keys come from the schemas. A handle holds an id and no pointer, so it may outlive its entity. */
#pragma once

#include "components/lua/interpreter.h"

void handles_open(lua_State *lua);

/* One entity is always the same handle. NO_ENTITY, the root and the id 0 are nil. */
void handles_push_entity(lua_State *lua, Entity entity);
void handles_push_entity_id(lua_State *lua, uint32_t id);
uint32_t handles_entity_id(lua_State *lua, int index); /* 0 for anything else */

/* The entity of that name nearest to the script's own; else the only one, even if inactive. */
Entity handles_find(lua_State *lua, const char *name);

/* An argument that is an entity which exists, or the name of one. */
Entity handles_check_entity(lua_State *lua, int index);

void handles_push_vector(lua_State *lua, Vec2 vector);
bool handles_to_vector(lua_State *lua, int index, Vec2 *vector);

/* The value at a stack index, converted to a field's kind. */
Value handles_check_field(lua_State *lua, int index, const Field *field);
