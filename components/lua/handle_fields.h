/* What entity, component and vector handles share: whom a handle refers to, and reading and setting
 * that owner's fields. Each function raises a Lua error if the owner is gone. */
#pragma once

#include "base/spelling.h"
#include "components/lua/handles.h"

/* The names of the three metatables. */
#define ENTITY_HANDLE "entity"
#define COMPONENT_HANDLE "component"
#define VECTOR_HANDLE "vector"

/* An entity's component, or with no `type` the entity itself. */
typedef struct {
  uint32_t id;
  const ComponentType *type;
  uint32_t ordinal; /* among the entity's components of that type */
} Owner;

/* A vector as it was read. Setting an axis also sets that of the field which it came from. */
typedef struct {
  Vec2 vector;
  Owner owner;
  const Field *field; /* NULL where it came from nothing that can be set */
} VectorHandle;

Entity owner_entity(lua_State *lua, const Owner *owner);
Component *owner_component(lua_State *lua, const Owner *owner);

Value owner_get(lua_State *lua, const Owner *owner, const Field *field);
void owner_set(lua_State *lua, const Owner *owner, const Field *field, Value value);

/* A table is pushed as a frozen copy. With `can_be_set`, a vector writes back to the field. */
void owner_push_field(lua_State *lua, const Owner *owner, const Field *field, bool can_be_set);

/* Pushes a handle to the owner's component, or nil if the entity has no such component. */
void owner_push_component(lua_State *lua, Entity entity, Owner owner);

/* Converts a value to the field's kind, or raises an error that names the field. */
Value handle_convert(lua_State *lua, const Field *field, Value given);

void *handle_push(lua_State *lua, HandleKind kind, size_t size);
void *handle_of_kind(lua_State *lua, int index, HandleKind kind); /* NULL for anything else */

/* The key of an __index or __newindex call. */
const char *handle_check_key(lua_State *lua);

/* Raises "`owner` has no such key", and suggests the nearest key that was offered. */
_Noreturn void handle_fail_key(lua_State *lua, const Nearest *nearest, const char *owner);

/* The metamethods of each kind of handle. */
extern const luaL_Reg entity_metamethods[], component_metamethods[], vector_metamethods[];
