/* The walks that a player is offered as moves: one to each thing in reach that reacts. */
#include "components/movement/route.h"
#include "components/movement/walks.h"
#include "components/spatial/sensors.h"

void walks_offer(const Game *game, Entity target, Moves *moves) {
  World *world = game->world;
  if (!moves->walks || !moves->walker.slot || !game_shows(game, target) ||
      entity_is_inside(world, target, moves->walker))
    return;
  array_each (act, &moves->acts)
    if (act->type == ACT_WALK && entity_equal(act->entity, target)) return;
  RouteRequest request = {moves->walker, target, route_goal_of(world->game, target)};
  PointSpan route;
  if (route_may_exist(world->game, request, &moves->region) &&
      (moves->walks == WALKS_LIKELY || route_plan(world->game, request, &route, NULL)))
    array_push(&moves->acts, (Act){ACT_WALK, moves->team, .entity = target});
}

static bool senses(const Game *game, const Component *component, const Shape *walker) {
  Shape sensor = space_shape(game, component->entity);
  SensorQuery query = {.sensor = &sensor, .visitor = walker};
  return sensor.flags &&
         component_type(game->world, component)->hooks.senses(game, component, &query);
}

/* A Lua script may watch how near the player is, so whatever has one and takes up room counts. */
void walks_moves(const Game *game, Entity self, const Walks *walks, Moves *moves) {
  if (!moves->walks || !moves->walker.slot) return;
  const World *world = game->world;
  Shape walker = space_shape(game, moves->walker);
  each_active (component, world, game->engine->with.senses)
    if (senses(game, component, &walker)) walks_offer(game, component->entity, moves);
  each_active (component, world, TYPES(TYPE_DOOR, TYPE_SWITCH))
    walks_offer(game, component->entity, moves);
  each_active (component, world, TYPES(TYPE_LUA_SCRIPT))
    if (entity_has_any(world, component->entity, game->engine->with.area))
      walks_offer(game, component->entity, moves);
  if (!entity_has_any(world, moves->walker, TYPES(TYPE_ATTACK, TYPE_SHOOTER))) return;
  each_active (component, world, TYPES(TYPE_HEALTH)) walks_offer(game, component->entity, moves);
}

bool walks_is_bystander(const Game *game, Entity entity) {
  const Node *node = entity_node(game->world, entity);
  TypeSet idle = TYPES(TYPE_COLLIDER, TYPE_PATROL, TYPE_PROPERTIES, TYPE_SCRIPT_SLOTS, TYPE_TEAM);
  each_type (type, type_set_without(node->types, idle))
    if (!engine_type(game->engine, type)->is_looks) return false;
  return !node->child_count && !(space_shape(game, entity).flags & SHAPE_SENSOR);
}
