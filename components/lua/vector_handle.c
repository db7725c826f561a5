/* A vector in Lua: `x` and `y`, which write through to the field that it was read from. */
#include "components/lua/data.h"
#include "components/lua/handle_fields.h"

void handles_push_vector(lua_State *lua, Vec2 vector) {
  *(VectorHandle *)handle_push(lua, interpreter_of(lua)->vector_handle, sizeof(VectorHandle)) =
      (VectorHandle){vector};
}

bool handles_to_vector(lua_State *lua, int index, Vec2 *vector) {
  const VectorHandle *handle = handle_of_kind(lua, index, interpreter_of(lua)->vector_handle);
  if (handle) *vector = handle->vector;
  return handle;
}

static double *axis_of(lua_State *lua, Vec2 *vector) {
  const char *key = handle_check_key(lua);
  if ((*key == 'x' || *key == '1') && !key[1]) return &vector->x;
  if ((*key == 'y' || *key == '2') && !key[1]) return &vector->y;
  invocation_fail(lua, "a vector has x and y, and no `%.100s`", key);
}

static int vector_index(lua_State *lua) {
  data_push_number(lua, *axis_of(lua, &((VectorHandle *)lua_touserdata(lua, 1))->vector));
  return 1;
}

static int vector_set(lua_State *lua) {
  VectorHandle *handle = lua_touserdata(lua, 1);
  if (!handle->field) invocation_fail(lua, "this vector can only be read");
  Value whole = owner_get(lua, &handle->owner, handle->field);
  *axis_of(lua, &whole.vector) = luaL_checknumber(lua, 3);
  owner_set(lua, &handle->owner, handle->field, handle_convert(lua, handle->field, whole));
  *axis_of(lua, &handle->vector) = lua_tonumber(lua, 3);
  return 0;
}

static int vector_equals(lua_State *lua) {
  Vec2 a, b;
  lua_pushboolean(lua, handles_to_vector(lua, 1, &a) && handles_to_vector(lua, 2, &b) &&
                           vec2_equal(a, b));
  return 1;
}

const luaL_Reg vector_metamethods[] = {
    {"__index", vector_index}, {"__newindex", vector_set}, {"__eq", vector_equals}, {NULL, NULL}};
