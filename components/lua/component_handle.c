/* A component in Lua: its properties and outputs are keys, and its actions are methods. */
#include <ctype.h>

#include "components/lua/data.h"
#include "components/lua/handle_fields.h"
#include "components/lua/self.h"

/* Its upvalues are the component and the Action. */
static int call_action(lua_State *lua) {
  Game *game = invocation_game_to_change(lua);
  const Action *action = lua_touserdata(lua, lua_upvalueindex(2));
  int first = luaL_testudata(lua, 1, COMPONENT_HANDLE) ? 2 : 1;
  Value with = action->takes.kind && !lua_isnoneornil(lua, first)
                   ? handles_check_field(lua, first, &action->takes)
                   : NO_VALUE;
  invocation_spend(lua, EFFECT_STEPS);
  Component *component = owner_component(lua, lua_touserdata(lua, lua_upvalueindex(1)));
  bool active_in_tree = entity_is_active(game->world, component->entity);
  if (active_in_tree) game_do_on_component(game, component, action, with);
  lua_pushboolean(lua, active_in_tree);
  return 1;
}

/* Like `call_action`, for an output that takes an argument, as order:Left("Enemy"). */
static int call_output(lua_State *lua) {
  int first = luaL_testudata(lua, 1, COMPONENT_HANDLE) ? 2 : 1;
  Text argument = lua_isnoneornil(lua, first) ? 0 : data_check_text(lua, first);
  invocation_game(lua);
  data_push_value(lua,
                  component_read(invocation_world(lua),
                                 owner_component(lua, lua_touserdata(lua, lua_upvalueindex(1))),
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

/* Where an action and a value share a name, a capital means the action. */
static int component_index(lua_State *lua) {
  const Owner *owner = lua_touserdata(lua, 1);
  const char *key = handle_check_key(lua);
  Component *component = owner_component(lua, owner);
  const Field *field = type_find_readable(owner->type, key);
  Actions actions = actions_of(invocation_world(lua), component);
  array_each (action, &actions)
    if ((!field || isupper((unsigned char)*key)) && spelling_same(action->name, key))
      return push_method(lua, call_action, action);
  if (!field) {
    Nearest nearest = {.wanted = key};
    array_each (other, &owner->type->properties) nearest_offer(&nearest, other->key);
    array_each (other, &owner->type->live) nearest_offer(&nearest, other->key);
    array_each (other, &owner->type->outputs) nearest_offer(&nearest, other->key);
    array_each (action, &actions) nearest_offer(&nearest, action->name);
    handle_fail_key(lua, &nearest, owner->type->name);
  }
  if (field->by) return push_method(lua, call_output, field);
  const Invocation *running =
      field->kind == KIND_DATA ? interpreter_running(interpreter_of(lua), component) : NULL;
  if (running)
    self_share(lua, running);
  else
    owner_push_field(lua, owner, field, fields_find(owner->type->properties, field->key) == field);
  return 1;
}

static int set_property(lua_State *lua) {
  const Owner *owner = lua_touserdata(lua, 1);
  const char *key = handle_check_key(lua);
  Error error;
  const Field *property = type_find_property(owner->type, key, &error);
  if (!property && type_find_readable(owner->type, key))
    invocation_fail(lua, "%s.%s can only be read", owner->type->name, key);
  if (!property) invocation_fail(lua, "%s", error.message);
  owner_set(lua, owner, property,
            lua_isnil(lua, 3)
                ? component_default(invocation_world(lua), owner_component(lua, owner), property)
                : handles_check_field(lua, 3, property));
  return 0;
}

static int component_equals(lua_State *lua) {
  const Owner *a = luaL_testudata(lua, 1, COMPONENT_HANDLE);
  const Owner *b = luaL_testudata(lua, 2, COMPONENT_HANDLE);
  lua_pushboolean(lua, a && b && a->id == b->id && a->type == b->type && a->ordinal == b->ordinal);
  return 1;
}

const luaL_Reg component_metamethods[] = {{"__index", component_index},
                                          {"__newindex", set_property},
                                          {"__eq", component_equals},
                                          {NULL, NULL}};
