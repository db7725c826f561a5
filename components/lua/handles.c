#include "components/lua/data.h"
#include "components/lua/frozen.h"
#include "components/lua/handle_fields.h"
#include "components/lua/library.h"
#include "components/lua/search_notes.h"

enum { LOOKUP_STEPS = 20 };

void *handle_push(lua_State *lua, HandleKind kind, size_t size) {
  void *handle = lua_newuserdatauv(lua, size, 0);
  interpreter_push(lua, kind.reference);
  lua_setmetatable(lua, -2);
  return handle;
}

void *handle_of_kind(lua_State *lua, int index, HandleKind kind) {
  void *handle = lua_touserdata(lua, index);
  if (!handle || !lua_getmetatable(lua, index)) return NULL;
  bool fits = lua_topointer(lua, -1) == kind.address;
  lua_pop(lua, 1);
  return fits ? handle : NULL;
}

Entity owner_entity(lua_State *lua, const Owner *owner) {
  invocation_spend(lua, LOOKUP_STEPS);
  const World *world = invocation_world(lua);
  Entity own = invocation_of(lua)->entity;
  if (USES_CACHES && own.id == owner->id && entity_exists(world, own)) return own;
  Entity entity = lookup_id(world, owner->id);
  if (!entity.slot) invocation_fail(lua, "entity #%u is gone; ask its `exists` first", owner->id);
  return entity;
}

Component *owner_component(lua_State *lua, const Owner *owner) {
  assert(owner->type);
  Component *component = component_find_nth(invocation_world(lua), owner_entity(lua, owner),
                                            owner->type->index, owner->ordinal);
  if (!component) invocation_fail(lua, "entity #%u has lost its %s", owner->id, owner->type->name);
  return component;
}

void owner_push_component(lua_State *lua, Entity entity, Owner owner) {
  if (component_find_nth(invocation_world(lua), entity, owner.type->index, owner.ordinal))
    *(Owner *)handle_push(lua, interpreter_of(lua)->component_handle, sizeof owner) = owner;
  else
    lua_pushnil(lua);
}

Value handle_convert(lua_State *lua, const Field *field, Value given) {
  Texts *texts = interpreter_of(lua)->texts;
  /* An empty table is a list as well. */
  if (given.kind == VALUE_DATA && !given.text && field->kind != KIND_DATA)
    given.text = text_of(texts, "[]");
  Value value;
  Error error;
  if (!field_convert(texts, field, given, &value, &error))
    invocation_fail(lua, "%s: %s", field->key, error.message);
  return value;
}

/* 0 and 1 for x and y, 2 and 3 for the same in a list, or else -1. */
static int axis_number(const Datum *key) {
  if (key->kind == DATUM_STRING && key->length == 1 && (*key->chars == 'x' || *key->chars == 'y'))
    return *key->chars - 'x';
  bool is_index = key->kind == DATUM_INTEGER && (key->integer == 1 || key->integer == 2);
  return is_index ? (int)key->integer + 1 : -1;
}

/* Reads an ordinary table that is just {x = 1, y = 2} or {1, 2}, without going through JSON. */
static bool to_plain_vector(lua_State *lua, int index, Vec2 *vector) {
  if (!lua_istable(lua, index)) return false;
  int top = lua_gettop(lua), table = lua_absindex(lua, index), found = 0;
  bool fits = !lua_getmetatable(lua, table);
  for (lua_pushnil(lua); fits && lua_next(lua, table); lua_pop(lua, 1)) {
    Datum key = datum_at(lua, -2);
    int axis = axis_number(&key);
    fits = axis >= 0 && lua_type(lua, -1) == LUA_TNUMBER;
    if (!fits) break;
    found |= 1 << axis;
    *(axis % 2 ? &vector->y : &vector->x) = lua_tonumber(lua, -1);
  }
  lua_settop(lua, top);
  return fits && (found == 0x3 || found == 0xC) && isfinite(vector->x + vector->y);
}

Value handles_check_field(lua_State *lua, int index, const Field *field) {
  Vec2 vector = {0};
  if (USES_CACHES && field->kind == KIND_VECTOR && to_plain_vector(lua, index, &vector))
    return handle_convert(lua, field, value_vector(vector));
  return handle_convert(lua, field, data_to_value(lua, index));
}

Value owner_get(lua_State *lua, const Owner *owner, const Field *field) {
  World *world = invocation_world(lua);
  if (!owner->type) {
    Entity entity = owner_entity(lua, owner);
    if (field == &entity_fields[ENTITY_POSITION] && world->reads) search_note_place(lua, entity);
    return entity_get(world, entity, (EntityKey)(field - entity_fields));
  }
  if (field->get) invocation_game(lua);
  return component_get(world, owner_component(lua, owner), field);
}

void owner_set(lua_State *lua, const Owner *owner, const Field *field, Value value) {
  World *world = invocation_game_to_change(lua)->world;
  if (!owner->type) {
    entity_set(world, owner_entity(lua, owner), (EntityKey)(field - entity_fields), value);
    return;
  }
  Component *component = owner_component(lua, owner);
  if (field->kind == KIND_DATA && interpreter_running(interpreter_of(lua), component))
    invocation_fail(lua, "that script is running; set its values one by one");
  component_set(world, component, field, value);
}

void owner_push_field(lua_State *lua, const Owner *owner, const Field *field, bool can_be_set) {
  Value value = owner_get(lua, owner, field);
  if (value.kind == VALUE_ENTITY && !entity_exists(invocation_world(lua), value.entity))
    value = NO_VALUE;
  data_push_value(lua, value);
  if (value.kind == VALUE_VECTOR && can_be_set)
    *(VectorHandle *)lua_touserdata(lua, -1) = (VectorHandle){value.vector, *owner, field};
  else if (lua_istable(lua, -1))
    frozen_freeze(lua, -1, FROZEN_COPY, field->key);
}

const char *handle_check_key(lua_State *lua) {
  size_t length;
  const char *key = luaL_checklstring(lua, 2, &length);
  invocation_spend(lua, length);
  return key;
}

_Noreturn void handle_fail_key(lua_State *lua, const Nearest *nearest, const char *owner) {
  Error error;
  error_fill(&error, ERROR_NOT_FOUND, "%s has no `%.100s`.", owner, nearest->wanted);
  nearest_explain(nearest, &error);
  invocation_fail(lua, "%s", error.message);
}

static int handle_to_string(lua_State *lua) {
  const World *world = invocation_world(lua);
  Buffer *text = &interpreter_of(lua)->text;
  text->length = 0;
  Vec2 vector;
  if (handles_to_vector(lua, 1, &vector)) {
    value_print(text, world, value_vector(vector));
  } else {
    const Owner *owner = lua_touserdata(lua, 1);
    Entity entity = lookup_id(world, owner->id);
    if (owner->type) buffer_format(text, "%s of ", owner->type->name);
    buffer_format(text, "%s#%u", entity.slot ? entity_name(world, entity) : "", owner->id);
  }
  lua_pushlstring(lua, text->bytes, text->length);
  return 1;
}

static HandleKind make_metatable(lua_State *lua, const char *name, const luaL_Reg *metamethods) {
  luaL_newmetatable(lua, name);
  luaL_setfuncs(lua, metamethods, 0);
  library_set(lua, "__tostring", handle_to_string);
  lua_pushstring(lua, name);
  lua_setfield(lua, -2, "__metatable");
  const void *address = lua_topointer(lua, -1);
  return (HandleKind){luaL_ref(lua, LUA_REGISTRYINDEX), address};
}

void handles_open(lua_State *lua) {
  interpreter_of(lua)->entity_handle = make_metatable(lua, ENTITY_HANDLE, entity_metamethods);
  interpreter_of(lua)->component_handle =
      make_metatable(lua, COMPONENT_HANDLE, component_metamethods);
  interpreter_of(lua)->vector_handle = make_metatable(lua, VECTOR_HANDLE, vector_metamethods);
  /* The cache of entity handles is weak: a script can't tell a new handle from a collected one. */
  interpreter_push(lua, interpreter_of(lua)->handles);
  lua_newtable(lua);
  lua_pushliteral(lua, "v");
  lua_setfield(lua, -2, "__mode");
  lua_setmetatable(lua, -2);
  lua_pop(lua, 1);
}
