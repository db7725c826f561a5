#include "components/lua/handles.h"

#include <ctype.h>

#include "base/spelling.h"
#include "components/lua/data.h"
#include "components/lua/frozen.h"

#define ENTITY_HANDLE "entity"
#define COMPONENT_HANDLE "component"
#define VECTOR_HANDLE "vector"

enum { LOOKUP_STEPS = 20 };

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

const Invocation *handles_running(const Interpreter *interpreter, const LuaScript *script) {
  for (const Invocation *at = interpreter ? interpreter->current : NULL; at; at = at->outer)
    if (at->script == script && at->has_self) return at;
  return NULL;
}

void handles_push_self(lua_State *lua, const Invocation *running) {
  interpreter_push(lua, interpreter_of(lua)->selves);
  lua_rawgeti(lua, -1, running->depth);
  lua_remove(lua, -2);
}

static void *push_handle(lua_State *lua, const char *kind, size_t size) {
  void *handle = lua_newuserdatauv(lua, size, 0);
  luaL_setmetatable(lua, kind);
  return handle;
}

void handles_push_entity_id(lua_State *lua, uint32_t id) {
  interpreter_push(lua, interpreter_of(lua)->handles);
  if (lua_rawgeti(lua, -1, id) == LUA_TNIL && id) {
    lua_pop(lua, 1);
    *(Owner *)push_handle(lua, ENTITY_HANDLE, sizeof(Owner)) = (Owner){id};
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, id);
  }
  lua_remove(lua, -2);
}

void handles_push_entity(lua_State *lua, Entity entity) { handles_push_entity_id(lua, entity.id); }

uint32_t handles_entity_id(lua_State *lua, int index) {
  const Owner *owner = luaL_testudata(lua, index, ENTITY_HANDLE);
  return owner ? owner->id : 0;
}

static Entity entity_of(lua_State *lua, uint32_t id) {
  invocation_spend(lua, LOOKUP_STEPS);
  Entity entity = lookup_id(invocation_world(lua), id);
  if (!entity.slot) invocation_fail(lua, "entity #%u is gone; ask its `exists` first", id);
  return entity;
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
    return entity_of(lua, ((Owner *)luaL_checkudata(lua, index, ENTITY_HANDLE))->id);
  Entity entity = handles_find(lua, lua_tostring(lua, index));
  Error error;
  if (!entity.slot && !lookup_entity(invocation_world(lua), lua_tostring(lua, index), &error).slot)
    invocation_fail(lua, "%s", error.message);
  return entity;
}

static Component *nth_component(const World *world, Entity entity, const Owner *owner) {
  uint32_t ordinal = 0;
  each_component(component, world, entity) if (component_type(world, component) == owner->type &&
                                               ordinal++ == owner->ordinal) return component;
  return NULL;
}

static Component *component_of(lua_State *lua, const Owner *owner) {
  Component *component = nth_component(invocation_world(lua), entity_of(lua, owner->id), owner);
  if (!component) invocation_fail(lua, "entity #%u has lost its %s", owner->id, owner->type->name);
  return component;
}

/* Fields. */

static Value fit(lua_State *lua, const Field *field, Value given) {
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

Value handles_check_field(lua_State *lua, int index, const Field *field) {
  return fit(lua, field, data_to_value(lua, index));
}

static const Invocation *running_values(lua_State *lua, const Component *component,
                                        const Field *field) {
  if (component_id_type(component->id) != TYPE_LUA_SCRIPT || field->kind != KIND_DATA) return NULL;
  return handles_running(interpreter_of(lua), (const LuaScript *)(const void *)component);
}

static Value get_field(lua_State *lua, const Owner *owner, const Field *field) {
  World *world = invocation_world(lua);
  if (!owner->type)
    return entity_get(world, entity_of(lua, owner->id), (EntityKey)(field - entity_fields));
  if (field->get) invocation_game(lua);
  return component_get(world, component_of(lua, owner), field);
}

static void set_field(lua_State *lua, const Owner *owner, const Field *field, Value value) {
  World *world = invocation_game_to_change(lua)->world;
  if (!owner->type) {
    entity_set(world, entity_of(lua, owner->id), (EntityKey)(field - entity_fields), value);
    return;
  }
  Component *component = component_of(lua, owner);
  if (running_values(lua, component, field))
    invocation_fail(lua, "that script is running; set its values one by one");
  component_set(world, component, field, value);
}

static void push_field(lua_State *lua, const Owner *owner, const Field *field, bool can_be_set) {
  Value value = get_field(lua, owner, field);
  if (value.kind == VALUE_ENTITY && !entity_exists(invocation_world(lua), value.entity))
    value = NO_VALUE;
  data_push_value(lua, value);
  if (value.kind == VALUE_VECTOR && can_be_set)
    *(VectorHandle *)lua_touserdata(lua, -1) = (VectorHandle){value.vector, *owner, field};
  if (lua_istable(lua, -1)) frozen_freeze(lua, -1, FROZEN_COPY, field->key);
}

static const char *check_key(lua_State *lua) {
  size_t length;
  const char *key = luaL_checklstring(lua, 2, &length);
  invocation_spend(lua, length);
  return key;
}

/* Vectors. */

void handles_push_vector(lua_State *lua, Vec2 vector) {
  *(VectorHandle *)push_handle(lua, VECTOR_HANDLE, sizeof(VectorHandle)) = (VectorHandle){vector};
}

bool handles_to_vector(lua_State *lua, int index, Vec2 *vector) {
  const VectorHandle *handle = luaL_testudata(lua, index, VECTOR_HANDLE);
  if (handle) *vector = handle->vector;
  return handle;
}

static double *axis_of(lua_State *lua, Vec2 *vector) {
  const char *key = check_key(lua);
  if (!strcmp(key, "x") || !strcmp(key, "1")) return &vector->x;
  if (!strcmp(key, "y") || !strcmp(key, "2")) return &vector->y;
  invocation_fail(lua, "a vector has x and y, and no `%.100s`", key);
}

static int vector_index(lua_State *lua) {
  data_push_number(lua, *axis_of(lua, &((VectorHandle *)lua_touserdata(lua, 1))->vector));
  return 1;
}

static int vector_set(lua_State *lua) {
  VectorHandle *handle = lua_touserdata(lua, 1);
  if (!handle->field) invocation_fail(lua, "this vector can only be read");
  Value whole = get_field(lua, &handle->owner, handle->field);
  *axis_of(lua, &whole.vector) = luaL_checknumber(lua, 3);
  set_field(lua, &handle->owner, handle->field, fit(lua, handle->field, whole));
  *axis_of(lua, &handle->vector) = lua_tonumber(lua, 3);
  return 0;
}

static int vector_equals(lua_State *lua) {
  Vec2 a, b;
  lua_pushboolean(lua, handles_to_vector(lua, 1, &a) && handles_to_vector(lua, 2, &b) &&
                           vec2_equal(a, b));
  return 1;
}

/* Components. */

/* Its upvalues are the component and the Action. */
static int call_action(lua_State *lua) {
  Game *game = invocation_game_to_change(lua);
  const Action *action = lua_touserdata(lua, lua_upvalueindex(2));
  int first = luaL_testudata(lua, 1, COMPONENT_HANDLE) ? 2 : 1;
  Value with = action->takes.kind && !lua_isnoneornil(lua, first)
                   ? handles_check_field(lua, first, &action->takes)
                   : NO_VALUE;
  invocation_spend(lua, EFFECT_STEPS);
  Component *component = component_of(lua, lua_touserdata(lua, lua_upvalueindex(1)));
  bool active_in_tree = entity_is_active(game->world, component->entity);
  if (active_in_tree) game_do_on_component(game, component, action, with);
  lua_pushboolean(lua, active_in_tree);
  return 1;
}

/* The same for an output that is asked by something, as order:Left("Enemy"). */
static int call_output(lua_State *lua) {
  int first = luaL_testudata(lua, 1, COMPONENT_HANDLE) ? 2 : 1;
  Text argument = lua_isnoneornil(lua, first) ? 0 : data_check_text(lua, first);
  invocation_game(lua);
  data_push_value(lua, component_read(invocation_world(lua),
                                      component_of(lua, lua_touserdata(lua, lua_upvalueindex(1))),
                                      lua_touserdata(lua, lua_upvalueindex(2)), argument));
  return 1;
}

static int push_method(lua_State *lua, lua_CFunction method, const void *subject) {
  lua_pushvalue(lua, 1);
  lua_pushlightuserdata(lua, (void *)subject);
  lua_pushcclosure(lua, method, 2);
  return 1;
}

static Actions actions_of(const World *world, Component *component) {
  const ComponentType *type = component_type(world, component);
  return type->hooks.own_actions && world->game ? type->hooks.own_actions(world->game, component)
                                                : type->actions;
}

static void offer_keys(Nearest *nearest, Fields fields) {
  array_each (field, &fields) nearest_offer(nearest, field->key);
}

static _Noreturn void fail_with_nearest(lua_State *lua, const Nearest *nearest, const char *owner) {
  Error error;
  error_fill(&error, ERROR_NOT_FOUND, "%s has no `%.100s`.", owner, nearest->wanted);
  nearest_explain(nearest, &error);
  invocation_fail(lua, "%s", error.message);
}

/* Where an action and a value share a name, a capital means the action. */
static int component_index(lua_State *lua) {
  const Owner *owner = lua_touserdata(lua, 1);
  const char *key = check_key(lua);
  Component *component = component_of(lua, owner);
  const Field *field = type_find_readable(owner->type, key);
  Actions actions = actions_of(invocation_world(lua), component);
  array_each (action, &actions)
    if ((!field || isupper((unsigned char)*key)) && spelling_same(action->name, key))
      return push_method(lua, call_action, action);
  if (!field) {
    Nearest nearest = {.wanted = key};
    offer_keys(&nearest, owner->type->properties);
    offer_keys(&nearest, owner->type->live);
    offer_keys(&nearest, owner->type->outputs);
    array_each (action, &actions) nearest_offer(&nearest, action->name);
    fail_with_nearest(lua, &nearest, owner->type->name);
  }
  if (field->by) return push_method(lua, call_output, field);
  const Invocation *running = running_values(lua, component, field);
  if (running)
    handles_push_self(lua, running);
  else
    push_field(lua, owner, field, fields_find(owner->type->properties, field->key) == field);
  return 1;
}

static int set_property(lua_State *lua) {
  const Owner *owner = lua_touserdata(lua, 1);
  const char *key = check_key(lua);
  Error error;
  const Field *property = type_find_property(owner->type, key, &error);
  if (!property && type_find_readable(owner->type, key))
    invocation_fail(lua, "%s.%s can only be read", owner->type->name, key);
  if (!property) invocation_fail(lua, "%s", error.message);
  set_field(lua, owner, property,
            lua_isnil(lua, 3)
                ? component_default(invocation_world(lua), component_of(lua, owner), property)
                : handles_check_field(lua, 3, property));
  return 0;
}

static int component_equals(lua_State *lua) {
  const Owner *a = luaL_testudata(lua, 1, COMPONENT_HANDLE);
  const Owner *b = luaL_testudata(lua, 2, COMPONENT_HANDLE);
  lua_pushboolean(lua, a && b && a->id == b->id && a->type == b->type && a->ordinal == b->ordinal);
  return 1;
}

/* Entities. */

static const Fields ENTITY_FIELDS = {entity_fields, ENTITY_KEY_COUNT};

static void push_children(lua_State *lua, const World *world, Entity entity) {
  uint32_t count = entity_node(world, entity)->child_count;
  invocation_spend(lua, (uint64_t)count * 4);
  lua_createtable(lua, (int)count, 0);
  lua_Integer place = 0;
  each_child (child, world, entity) {
    handles_push_entity(lua, child);
    lua_rawseti(lua, -2, ++place);
  }
}

static bool push_relation(lua_State *lua, const World *world, Entity entity, const char *key) {
  if (!strcmp(key, "parent"))
    handles_push_entity(lua, entity_parent(world, entity));
  else if (!strcmp(key, "children"))
    push_children(lua, world, entity);
  else if (!strcmp(key, "childCount"))
    lua_pushinteger(lua, entity_node(world, entity)->child_count);
  else if (!strcmp(key, "worldPosition"))
    handles_push_vector(lua, entity_world_position(world, entity));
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
  if (!owner.type) return false;
  if (nth_component(world, entity, &owner))
    *(Owner *)push_handle(lua, COMPONENT_HANDLE, sizeof owner) = owner;
  else
    lua_pushnil(lua);
  return true;
}

static _Noreturn void fail_entity_key(lua_State *lua, Entity entity, const char *key) {
  static const char *const others[] = {"id",         "exists",        "parent", "children",
                                       "childCount", "worldPosition", "team"};
  const World *world = invocation_world(lua);
  Nearest nearest = {.wanted = key};
  offer_keys(&nearest, ENTITY_FIELDS);
  for (size_t i = 0; i < COUNT_OF(others); i++) nearest_offer(&nearest, others[i]);
  each_component(component, world, entity)
      nearest_offer(&nearest, component_type(world, component)->name);
  fail_with_nearest(lua, &nearest, "an entity");
}

static int entity_index(lua_State *lua) {
  const Owner *owner = lua_touserdata(lua, 1);
  const char *key = check_key(lua);
  const World *world = invocation_world(lua);
  const Field *field = fields_find(ENTITY_FIELDS, key);
  if (field) {
    push_field(lua, owner, field, true);
  } else if (!strcmp(key, "id")) {
    lua_pushinteger(lua, owner->id);
  } else if (!strcmp(key, "exists")) {
    lua_pushboolean(lua, lookup_id(world, owner->id).slot != 0);
  } else {
    Entity entity = entity_of(lua, owner->id);
    if (!push_relation(lua, world, entity, key) && !push_component(lua, world, entity, key))
      fail_entity_key(lua, entity, key);
  }
  return 1;
}

static int entity_assign(lua_State *lua) {
  const Owner *owner = lua_touserdata(lua, 1);
  const char *key = check_key(lua);
  World *world = invocation_game_to_change(lua)->world;
  const Field *field = fields_find(ENTITY_FIELDS, key);
  if (field) {
    set_field(lua, owner, field, handles_check_field(lua, 3, field));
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
  if (!entity_reparent(world, entity_of(lua, owner->id), parent, NO_ENTITY, &error))
    invocation_fail(lua, "%s", error.message);
  return 0;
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

static void declare(lua_State *lua, const char *kind, lua_CFunction get, lua_CFunction set,
                    lua_CFunction equals) {
  const luaL_Reg methods[] = {{"__index", get},
                              {"__newindex", set},
                              {"__tostring", handle_to_string},
                              {equals ? "__eq" : NULL, equals},
                              {NULL, NULL}};
  luaL_newmetatable(lua, kind);
  luaL_setfuncs(lua, methods, 0);
  lua_pushstring(lua, kind);
  lua_setfield(lua, -2, "__metatable");
  lua_pop(lua, 1);
}

void handles_open(lua_State *lua) {
  declare(lua, ENTITY_HANDLE, entity_index, entity_assign, NULL);
  declare(lua, COMPONENT_HANDLE, component_index, set_property, component_equals);
  declare(lua, VECTOR_HANDLE, vector_index, vector_set, vector_equals);
  /* A handle that no script holds may go: none can tell its successor from it. */
  interpreter_push(lua, interpreter_of(lua)->handles);
  lua_newtable(lua);
  lua_pushliteral(lua, "v");
  lua_setfield(lua, -2, "__mode");
  lua_setmetatable(lua, -2);
  lua_pop(lua, 1);
}
