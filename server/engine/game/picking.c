/* Visibility, bounds, and finding the entity under a point. */
#include "engine/game/internal.h"

bool game_covers_inside(const Game *game, Entity entity) {
  const World *world = game->world;
  each_component_in (component, world, entity, game->engine->revealing)
    array_each (property, &component_type(world, component)->properties)
      if (property->reveals && !component_get(world, component, property).boolean) return true;
  return false;
}

bool game_shows(const Game *game, Entity entity) {
  const World *world = game->world;
  if (!entity_is_active(world, entity) || !entity_node(world, entity)->visible) return false;
  while (entity_placement(world, entity)->is_nested) {
    entity = entity_parent(world, entity);
    if (!entity_node(world, entity)->visible || game_covers_inside(game, entity)) return false;
  }
  return true;
}

bool game_bounds(const Game *game, Entity entity, Rect *bounds) {
  const World *world = game->world;
  bool has_area = false;
  each_component (component, world, entity) {
    const Hooks *hooks = &component_type(world, component)->hooks;
    if (!hooks->area) continue;
    Rect own = affine_bounds(entity_to_world(world, entity), hooks->area(game, component));
    *bounds = has_area ? rect_union(*bounds, own) : own;
    has_area = true;
  }
  return has_area;
}

bool game_area_contains(const Game *game, Entity entity, TypeSet types, Vec2 point) {
  const World *world = game->world;
  each_component_in (component, world, entity, type_set_common(types, game->engine->with.area)) {
    Vec2 own = affine_apply_inverse(entity_to_world(world, entity), point);
    const Hooks *hooks = &component_type(world, component)->hooks;
    if (rect_contains(hooks->area(game, component), own) &&
        (!hooks->covers || hooks->covers(game, component, point)))
      return true;
  }
  return false;
}

Entity game_pick(const Game *game, Vec2 point, Entity except) {
  const World *world = game->world;
  Entity top = NO_ENTITY;
  each_active (component, world, game->engine->clickable) {
    Entity entity = component->entity;
    if (entity_equal(entity, except) ||
        !game_area_contains(game, entity, TYPES(component_id_type(component->id)), point))
      continue;
    if ((!top.slot || entity_compare_order(world, entity, top) > 0) && game_shows(game, entity))
      top = entity;
  }
  return top;
}
