/* What shows, and what is where. */
#include "engine/inner.h"

static bool covers_inside(const Game *game, Entity entity) {
  const World *world = game->world;
  for (TypeSet types = entity_node(world, entity)->types & game->engine->with.covers; types;) {
    Part *part = part_find(world, entity, type_set_take(&types));
    if (part_type(world, part)->hooks.covers(game, part)) return true;
  }
  return false;
}

bool game_shows(const Game *game, Entity entity) {
  const World *world = game->world;
  if (!entity_takes_part(world, entity) || !entity_node(world, entity)->visible) return false;
  while (entity_placement(world, entity)->is_nested) {
    entity = entity_parent(world, entity);
    if (!entity_node(world, entity)->visible || covers_inside(game, entity)) return false;
  }
  return true;
}

bool game_bounds(const Game *game, Entity entity, Rect *bounds) {
  const World *world = game->world;
  bool has_area = false;
  each_part (part, world, entity) {
    const Hooks *hooks = &part_type(world, part)->hooks;
    if (!hooks->area) continue;
    Rect own = affine_bounds(entity_to_world(world, entity), hooks->area(game, part));
    *bounds = has_area ? rect_union(*bounds, own) : own;
    has_area = true;
  }
  return has_area;
}

bool game_area_contains(const Game *game, Entity entity, TypeSet types, Vec2 point) {
  const World *world = game->world;
  types &= entity_node(world, entity)->types & game->engine->with.area;
  if (types) point = affine_undo(entity_to_world(world, entity), point);
  while (types) {
    Part *part = part_find(world, entity, type_set_take(&types));
    if (rect_contains(part_type(world, part)->hooks.area(game, part), point)) return true;
  }
  return false;
}

Entity game_pick(const Game *game, Vec2 point, Entity except) {
  const World *world = game->world;
  Entity top = NO_ENTITY;
  for (TypeSet types = game->engine->clickable & world->tally.pools; types;) {
    const ComponentType *type = engine_type(game->engine, type_set_take(&types));
    each_of_type (part, world, type) {
      Entity entity = part->entity;
      if (entity_equal(entity, except) ||
          !game_area_contains(game, entity, type_bit(type->index), point))
        continue;
      if ((!top.slot || entity_compare_order(world, entity, top) > 0) && game_shows(game, entity))
        top = entity;
    }
  }
  return top;
}
