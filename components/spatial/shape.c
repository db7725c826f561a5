#include "components/spatial/shape.h"

#include "components/spatial/form.h"
#include "components/spatial/motion.h"

#define SMALL_BOX 0.5 /* the size of whatever has no Collider */

static bool is_plate(const Game *game, Entity entity) {
  const Switch *plate = switch_of(game, entity);
  return plate && plate->mode == SWITCH_MODE_PLATE;
}

Rect shape_bounds_of(const World *world, Entity entity, Rect own) {
  Affine affine = entity_to_world(world, entity);
  affine.origin = vec2(0, 0);
  return affine_bounds(affine, own);
}

Text shape_layer_of(const Game *game, Entity entity) {
  const Collider *collider = collider_of(game, entity);
  return collider ? text_folded(game->texts, collider->layer) : 0;
}

Rect space_box_around(const Game *game, Entity entity) {
  const Collider *collider = collider_of(game, entity);
  double side = is_plate(game, entity) ? 1 : SMALL_BOX;
  if (!collider) return rect_around(vec2(0, 0), vec2(side, side));
  if (collider->shape == COLLIDER_SHAPE_BOX)
    return shape_bounds_of(game->world, entity, rect_around(collider->offset, collider->size));
  Form form = form_at(game, entity, vec2(0, 0));
  return form_bounds(&form);
}

static bool moves_by_itself(const World *world, Entity entity) {
  const RigidBody *rigid = (RigidBody *)component_find(world, entity, TYPE_RIGID_BODY);
  return entity_has_any(world, entity, MOVER_TYPES) ||
         (rigid && rigid->mode != RIGID_BODY_MODE_STATIC);
}

bool space_is_carried(const World *world, Entity entity) {
  while ((entity = entity_parent(world, entity)).slot)
    if (moves_by_itself(world, entity)) return true;
  return false;
}

static bool has_feeler(const Game *game, Entity entity) {
  each_component (script, game->world, entity)
    if (component_id_type(script->id) == TYPE_LUA_SCRIPT &&
        ((const LuaScript *)(const void *)script)->feels)
      return true;
  return false;
}

static uint32_t shown_flags(const Game *game, Entity entity) {
  const Collider *collider = collider_of(game, entity);
  const Room *room = room_of(game, entity);
  const Body *body = body_of(game, entity);
  bool moves = moves_by_itself(game->world, entity) || space_is_carried(game->world, entity);
  bool plate = is_plate(game, entity);
  uint32_t flags = collider ? SHAPE_SHOWN : 0;

  if (collider && !collider->is_trigger && !plate && !(body && body->is_shot))
    flags |= SHAPE_SOLID | SHAPE_VISITOR | (moves ? SHAPE_BLOCKER : SHAPE_WALL);
  if ((flags & SHAPE_SOLID) && collider->one_way) flags |= SHAPE_ONE_WAY;
  if ((flags & SHAPE_BLOCKER) && (body || chase_of(game, entity))) flags |= SHAPE_JOSTLER;
  if (grid_movement_of(game, entity)) flags |= SHAPE_GRID | SHAPE_BLOCKER | SHAPE_VISITOR;
  if ((collider && moves) || body || player_of(game, entity) || rigid_body_of(game, entity))
    flags |= SHAPE_VISITOR;
  if (plate || (room && room->enter_message) ||
      (collider && (collider->enter_message || collider->exit_message)))
    flags |= SHAPE_SENSOR;
  if (damage_on_touch_of(game, entity)) flags |= SHAPE_HARMFUL;
  if (health_of(game, entity)) flags |= SHAPE_DAMAGEABLE;
  if (lua_script_of(game, entity) && has_feeler(game, entity)) flags |= SHAPE_FEELER;
  return flags;
}

Shape shape_from_scene(const Game *game, Entity entity) {
  const World *world = game->world;
  Shape shape = {.entity = entity};
  if (!entity_is_active(world, entity)) return shape;
  if (entity_is_visible(world, entity)) shape.flags = shown_flags(game, entity);
  if (shape.flags) shape.flags |= SHAPE_SHOWN;
  if (body_of(game, entity)) shape.flags |= SHAPE_BODY;
  if (tilemap_of(game, entity)) shape.flags |= SHAPE_TILES | SHAPE_WALL;
  if (!shape.flags && space_peek(game)->holds_all && !entity_is_root(entity))
    shape.flags = SHAPE_POINT;
  if (!shape.flags) return shape;

  const Collider *collider = collider_of(game, entity);
  shape.layer = shape_layer_of(game, entity);
  if (shape.flags & (SHAPE_HARMFUL | SHAPE_DAMAGEABLE))
    shape.team = text_folded(game->texts, entity_team(world, entity));
  shape.is_rigid = component_find_above(world, entity, TYPE_RIGID_BODY);
  shape.has_form = shape.is_rigid || (collider && collider->shape != COLLIDER_SHAPE_BOX);
  shape_measure(game, &shape);
  shape.fat_box = shape_swept_extent(game, &shape);
  return shape;
}

void shape_measure(const Game *game, Shape *shape) {
  const World *world = game->world;
  Entity entity = shape->entity;
  const Room *room = room_of(game, entity);
  const Tilemap *tilemap = tilemap_of(game, entity);
  shape->extent = shape->box = space_box_around(game, entity);
  if (shape->is_rigid) shape->extent = rect_expanded(shape->extent, 2 * SKIN);
  if (room)
    shape->extent =
        rect_union(shape->extent, shape_bounds_of(world, entity, room_area(game, entity, room)));
  if (tilemap)
    shape->extent = rect_union(shape->extent,
                               shape_bounds_of(world, entity, tilemap_area(game, entity, tilemap)));
  const Geometry *geometry = collider_of(game, entity) ? NULL : geometry_of(game, entity);
  if (geometry && (shape->flags & SHAPE_VISITOR)) /* a player reaches things from it */
    shape->extent = rect_union(
        shape->extent, shape_bounds_of(world, entity, geometry_area(game, entity, geometry)));
}

Rect shape_swept_extent(const Game *game, const Shape *shape) {
  Trail trail = motion_trail(game, shape->entity, game->world->state.frame);
  return rect_minkowski_sum(trail_bounds(&trail), shape_span(shape));
}
