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

static bool has_pins(const Game *game) {
  return type_sets_overlap(game->engine->with.pin, game->world->state.pools);
}

bool game_is_pinned(const Game *game, Entity entity) {
  if (!has_pins(game)) return false;
  for (; entity.slot; entity = entity_parent(game->world, entity))
    if (entity_has_any(game->world, entity, game->engine->with.pin)) return true;
  return false;
}

static Pin ask_pin(const Game *game, const Component *component, Rect area) {
  Pin pin = {area};
  component_type(game->world, component)->hooks.pin(game, component, &pin);
  return pin;
}

Rect picking_area(const Game *game, Rect given) {
  const Component *first = component_next_active(game->world, game->engine->with.pin, NULL);
  return first ? ask_pin(game, first, given).area : (Rect){0};
}

Affine game_shown_pose(const Game *game, Entity entity) {
  const World *world = game->world;
  if (!game_is_pinned(game, entity) || world->is_being_measured)
    return entity_to_world(world, entity);
  const Component *component = component_find_in(world, entity, game->engine->with.pin, 0);
  if (component) return ask_pin(game, component, game->state.button.area).pose;
  return affine_combine(game_shown_pose(game, entity_parent(world, entity)),
                        entity_to_parent(world, entity));
}

bool game_lies_over(const Game *game, Entity entity, Entity other) {
  bool is_pinned = game_is_pinned(game, entity);
  if (is_pinned != game_is_pinned(game, other)) return is_pinned;
  return entity_compare_order(game->world, entity, other) > 0;
}

bool game_area_contains(const Game *game, Entity entity, TypeSet types, Vec2 point) {
  const World *world = game->world;
  each_component_in (component, world, entity, type_set_common(types, game->engine->with.area)) {
    Vec2 own = affine_apply_inverse(game_shown_pose(game, entity), point);
    Vec2 standing =
        game_is_pinned(game, entity) ? affine_apply(entity_to_world(world, entity), own) : point;
    const Hooks *hooks = &component_type(world, component)->hooks;
    if (rect_contains(hooks->area(game, component), own) &&
        (!hooks->covers || hooks->covers(game, component, standing)))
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
    if ((!top.slot || game_lies_over(game, entity, top)) && game_shows(game, entity)) top = entity;
  }
  return top;
}
