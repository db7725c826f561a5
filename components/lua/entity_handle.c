/* An entity in Lua: its own fields, its relatives, and its components by type name. */
#include "components/lua/data.h"
#include "components/lua/handle_fields.h"
#include "components/lua/search_notes.h"

static const Fields ENTITY_FIELDS = {entity_fields, ENTITY_KEY_COUNT};

void handles_push_entity_id(lua_State *lua, uint32_t id) {
  interpreter_push(lua, interpreter_of(lua)->handles);
  if (lua_rawgeti(lua, -1, id) == LUA_TNIL && id) {
    lua_pop(lua, 1);
    *(Owner *)handle_push(lua, interpreter_of(lua)->entity_handle, sizeof(Owner)) = (Owner){id};
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, id);
  }
  lua_remove(lua, -2);
}

void handles_push_entity(lua_State *lua, Entity entity) { handles_push_entity_id(lua, entity.id); }

uint32_t handles_entity_id(lua_State *lua, int index) {
  const Owner *owner = handle_of_kind(lua, index, interpreter_of(lua)->entity_handle);
  return owner ? owner->id : 0;
}

Entity handles_find(lua_State *lua, const char *name) {
  World *world = invocation_world(lua);
  invocation_spend(lua, EFFECT_STEPS + strlen(name));
  Entity from = invocation_of(lua)->entity;
  Entity entity = lookup_nearest(world, from.slot ? from : WORLD_ROOT, text_of(world->texts, name));
  return entity.slot ? entity : lookup_entity(world, name, NULL);
}

Entity handles_check_entity(lua_State *lua, int index) {
  if (lua_type(lua, index) != LUA_TSTRING)
    return owner_entity(lua, luaL_checkudata(lua, index, ENTITY_HANDLE));
  Entity entity = handles_find(lua, lua_tostring(lua, index));
  Error error;
  if (!entity.slot && !lookup_entity(invocation_world(lua), lua_tostring(lua, index), &error).slot)
    invocation_fail(lua, "%s", error.message);
  return entity;
}

static void push_children(lua_State *lua, const World *world, Entity entity) {
  uint32_t count = entity_node(world, entity)->child_count;
  invocation_spend(lua, (uint64_t)count * 4);
  lua_createtable(lua, (int)count, 0);
  lua_Integer index = 0;
  each_child (child, world, entity) {
    handles_push_entity(lua, child);
    lua_rawseti(lua, -2, ++index);
  }
}

static void push_world_position(lua_State *lua, const World *world, Entity entity) {
  search_note_place(lua, entity);
  handles_push_vector(lua, entity_world_position(world, entity));
}

static bool push_relation(lua_State *lua, const World *world, Entity entity, const char *key) {
  if (!strcmp(key, "parent"))
    handles_push_entity(lua, entity_parent(world, entity));
  else if (!strcmp(key, "children"))
    push_children(lua, world, entity);
  else if (!strcmp(key, "childCount"))
    lua_pushinteger(lua, entity_node(world, entity)->child_count);
  else if (!strcmp(key, "worldPosition"))
    push_world_position(lua, world, entity);
  else if (!strcmp(key, "team"))
    data_push_value(lua, value_text(entity_team(world, entity)));
  else
    return false;
  return true;
}

/* "Health", or "Trigger#2". It is nil where the entity has none. */
static bool push_component(lua_State *lua, const World *world, Entity entity, const char *key) {
  char name[64] = "";
  size_t length = strcspn(key, "#");
  memcpy(name, key, MIN(length, sizeof name - 1));
  Owner owner = {entity.id, registry_find(world->engine->registry, name, NULL),
                 key[length] ? (uint32_t)strtoul(key + length + 1, NULL, 10) - 1 : 0};
  if (owner.type) owner_push_component(lua, entity, owner);
  return owner.type;
}

static _Noreturn void fail_entity_key(lua_State *lua, Entity entity, const char *key) {
  static const char *const others[] = {"id",         "exists",        "parent", "children",
                                       "childCount", "worldPosition", "team"};
  const World *world = invocation_world(lua);
  Nearest nearest = {.wanted = key};
  array_each (other, &ENTITY_FIELDS) nearest_offer(&nearest, other->key);
  for (size_t i = 0; i < COUNT_OF(others); i++) nearest_offer(&nearest, others[i]);
  each_component (component, world, entity)
    nearest_offer(&nearest, component_type(world, component)->name);
  handle_fail_key(lua, &nearest, "an entity");
}

static int entity_index(lua_State *lua) {
  const Owner *owner = lua_touserdata(lua, 1);
  const char *key = handle_check_key(lua);
  const World *world = invocation_world(lua);
  const Field *field = fields_find(ENTITY_FIELDS, key);
  if (field) {
    owner_push_field(lua, owner, field, true);
  } else if (!strcmp(key, "id")) {
    lua_pushinteger(lua, owner->id);
  } else if (!strcmp(key, "exists")) {
    lua_pushboolean(lua, lookup_id(world, owner->id).slot != 0);
  } else {
    Entity entity = owner_entity(lua, owner);
    if (!push_relation(lua, world, entity, key) && !push_component(lua, world, entity, key))
      fail_entity_key(lua, entity, key);
  }
  return 1;
}

static int entity_assign(lua_State *lua) {
  const Owner *owner = lua_touserdata(lua, 1);
  const char *key = handle_check_key(lua);
  World *world = invocation_game_to_change(lua)->world;
  const Field *field = fields_find(ENTITY_FIELDS, key);
  if (field) {
    owner_set(lua, owner, field, handles_check_field(lua, 3, field));
    return 0;
  }
  if (strcmp(key, "parent") != 0)
    invocation_fail(lua,
                    "an entity's `%.100s` can't be set. What can: name, position, rotation, scale, "
                    "facing, active, visible, parent, and its components' properties",
                    key);
  invocation_spend(lua, EFFECT_STEPS);
  Entity parent = lua_isnil(lua, 3) ? WORLD_ROOT : handles_check_entity(lua, 3);
  Error error;
  if (!entity_reparent(world, owner_entity(lua, owner), parent, NO_ENTITY, &error))
    invocation_fail(lua, "%s", error.message);
  return 0;
}

const luaL_Reg entity_metamethods[] = {
    {"__index", entity_index}, {"__newindex", entity_assign}, {NULL, NULL}};
