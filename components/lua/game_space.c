#include "components/lua/game_space.h"

#include "components/lua/data.h"
#include "components/lua/handles.h"
#include "components/movement/grid_movement.h"
#include "components/movement/route.h"
#include "components/spatial/ray.h"
#include "engine/world/gaps.h"

enum {
  QUERY_STEPS = 50,
  LOOK_STEPS = 2, /* for each entity or tile that is looked at */
  RESULT_STEPS = 10,
  PATH_STEPS = 40,      /* for each cell that a search goes through */
  ENTITIES_A_STEP = 16, /* where a team may have to be listed */
};

/* The game, where the call may bring its caches up to date; else NULL. */
static Game *owned_game(lua_State *lua) {
  const Invocation *invocation = invocation_of(lua);
  return invocation->script && !invocation->only_reads ? invocation_game(lua) : NULL;
}

/* The game with its index up to date, where the call may see to that. */
static Game *indexed_game(lua_State *lua) {
  if (owned_game(lua)) space_get(owned_game(lua));
  return invocation_game(lua);
}

typedef struct {
  Vec2 position;
  Entity entity; /* if it was given as one */
} Place;

static Place check_place(lua_State *lua, int index) {
  world_note_gap(invocation_world(lua), GAP_PLACES); /* any query may find a player */
  Place place = {0};
  if (handles_to_vector(lua, index, &place.position)) return place;
  if (lua_istable(lua, index))
    return (Place){handles_check_field(lua, index, &entity_fields[ENTITY_POSITION]).vector};
  luaL_argexpected(lua, handles_entity_id(lua, index) || lua_type(lua, index) == LUA_TSTRING, index,
                   "position or entity");
  place.entity = handles_check_entity(lua, index);
  place.position = entity_world_position(invocation_world(lua), place.entity);
  return place;
}

/* The name is on top of the stack, and means what it does to FindAll. */
static void read_name(lua_State *lua, EntityFilter *filter) {
  const World *world = invocation_world(lua);
  filter->name = data_check_text(lua, lua_gettop(lua));
  const char *name = world_chars(world, filter->name);
  filter->is_pattern = strchr(name, '*');
  filter->type = registry_find(world->engine->registry, name, NULL);
  if (filter->type && strcmp(filter->type->name, name) != 0) filter->type = NULL;
}

/* Pushes a key's value, and says whether there is one. */
static bool push_key(lua_State *lua, int table, const char *key) {
  int type = lua_getfield(lua, table, key);
  if (type != LUA_TNIL && (type != LUA_TSTRING || !lua_rawlen(lua, -1)))
    invocation_fail(lua, "the `%s` to look for must be a string that is not empty", key);
  return type != LUA_TNIL;
}

static EntityFilter check_filter(lua_State *lua, int index, Entity except) {
  EntityFilter filter = {.except = except};
  if (lua_isnoneornil(lua, index)) return filter;
  if (lua_type(lua, index) == LUA_TSTRING) {
    luaL_argcheck(lua, lua_rawlen(lua, index), index, "the name is empty");
    lua_pushvalue(lua, index);
    read_name(lua, &filter);
    return filter;
  }
  luaL_argexpected(lua, lua_istable(lua, index), index, "a name, a component type or {team = ...}");
  if (push_key(lua, index, "name")) read_name(lua, &filter);
  if (push_key(lua, index, "team")) filter.team = data_check_text(lua, lua_gettop(lua));
  luaL_argcheck(lua, filter.name || filter.team, index,
                "the table needs a `team`, a `name` or both");
  return filter;
}

static NearbySearch begin_search(lua_State *lua, double radius, int what) {
  Game *game = invocation_game(lua);
  Place place = check_place(lua, 1);
  NearbySearch search = {game, owned_game(lua), check_filter(lua, what, place.entity),
                         place.position, radius};
  uint64_t entities = search.filter.team && !search.filter.name ? game->world->state.entities : 0;
  invocation_spend(lua, QUERY_STEPS + (search.owner ? entities / ENTITIES_A_STEP : entities));
  return search;
}

int game_space_nearest(lua_State *lua) {
  NearbySearch search = begin_search(lua, INFINITY, 2);
  Entity nearest = nearby_nearest(&search);
  invocation_spend(lua, search.effort * LOOK_STEPS);
  handles_push_entity(lua, nearest);
  if (!nearest.slot) return 1;
  data_push_number(
      lua, vec2_distance(search.position, entity_world_position(search.game->world, nearest)));
  return 2;
}

int game_space_within(lua_State *lua) {
  double radius = luaL_checknumber(lua, 2);
  luaL_argcheck(lua, radius >= 0, 2, "the radius must be 0 or more");
  NearbySearch search = begin_search(lua, radius, 3);
  EntitySpan found = nearby_all(&search);
  invocation_spend(lua, search.effort * LOOK_STEPS + found.count * RESULT_STEPS);
  lua_createtable(lua, (int)found.count, 0);
  for (size_t i = 0; i < found.count; i++) {
    handles_push_entity(lua, found.items[i]);
    lua_rawseti(lua, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static void set_number(lua_State *lua, const char *key, double number) {
  data_push_number(lua, number);
  lua_setfield(lua, -2, key);
}

static void set_vector(lua_State *lua, const char *key, Vec2 vector) {
  handles_push_vector(lua, vector);
  lua_setfield(lua, -2, key);
}

int game_space_ray(lua_State *lua) {
  Place from = check_place(lua, 1), to = check_place(lua, 2);
  bool only_solids = lua_isnoneornil(lua, 3);
  Ray ray = {indexed_game(lua), from.position, to.position, check_filter(lua, 3, from.entity),
             only_solids};
  RayHit hit = ray_cast(&ray);
  invocation_spend(lua, QUERY_STEPS + ray.effort * LOOK_STEPS);
  if (!hit.entity.slot) {
    lua_pushnil(lua);
    return 1;
  }
  lua_newtable(lua);
  handles_push_entity(lua, hit.entity);
  lua_setfield(lua, -2, "entity");
  set_vector(lua, "position", hit.position);
  set_vector(lua, "normal", hit.normal);
  set_number(lua, "distance", vec2_distance(ray.from, hit.position));
  if (hit.is_tile) {
    set_number(lua, "column", hit.column);
    set_number(lua, "row", hit.row);
  }
  return 1;
}

int game_space_path(lua_State *lua) {
  Place from = check_place(lua, 1), to = check_place(lua, 2);
  Game *game = indexed_game(lua);
  if (from.entity.slot) from.position = grid_place_of(game, from.entity);
  if (to.entity.slot) to.position = route_goal_of(game, to.entity);
  /* A search that runs out of points has used up the call's steps. */
  size_t most_points = (size_t)(MAX(invocation_of(lua)->steps, 0) / PATH_STEPS) + 1;
  CellRoute route = route_over_cells(game, (RouteRequest){from.entity, to.entity, to.position},
                                     from.position, most_points);
  invocation_spend(lua, QUERY_STEPS + route.effort * PATH_STEPS);
  if (!route.is_found) {
    lua_pushnil(lua);
    return 1;
  }
  lua_createtable(lua, (int)route.cells.count, 0);
  for (size_t i = 0; i < route.cells.count; i++) {
    handles_push_vector(lua, route.cells.items[i]);
    lua_rawseti(lua, -2, (lua_Integer)i + 1);
  }
  data_push_number(lua, route.cost);
  return 2;
}
