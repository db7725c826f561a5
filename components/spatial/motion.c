#include "components/spatial/motion.h"

#include <assert.h>

void motion_move_and_turn(Game *game, Entity entity, Vec2 point, double rotation) {
  entity_node(game->world, entity)->rotation = rotation;
  entity_move(game->world, entity, entity_point_from_world(game->world, entity, point));
  space_note_turn(game, entity);
}

void motion_travel(Game *game, Entity entity, Vec2 point) {
  Vec2 way = vec2_subtract(point, entity_world_position(game->world, entity));
  if (vec2_length(way) > EPSILON) entity_face(game->world, entity, way);
  motion_move_in_world(game, entity, point);
}

void motion_corner(Game *game, Entity entity, double time) {
  World *world = game->world;
  if (time <= 0 || time >= 1 || !motion_has_moved(game, entity)) return;
  Space *space = space_get(game);
  uint32_t frame = world->state.frame;
  if ((uint32_t)space->corners_frame != frame) space->corners.count = 0;
  space->corners_frame = (int32_t)frame;

  SpaceEntry *entry = space_entry(game, space, entity.slot);
  *list_push(&world->heap, &space->corners, Corner) =
      (Corner){entity_world_position(world, entity), time,
               .previous = entry->corner_frame == frame ? entry->last_corner : 0};
  entry->last_corner = space->corners.count;
  entry->corner_frame = frame;
}

static bool has_moved_since(const Placement *placement, uint32_t since) {
  return placement->moved_at && placement->moved_at >= since;
}

Vec2 motion_origin(const World *world, Entity entity, uint32_t since) {
  if (since < world->state.frame) world_note_read(world, READS_TRAILS);
  const Placement *placement = entity_placement(world, entity);
  Vec2 origin = entity_point_to_world(world, entity,
                                      has_moved_since(placement, since) ? placement->moved_from
                                                                        : placement->position);
  if (!placement->is_nested) return origin;
  Entity parent = entity_parent(world, entity);
  return vec2_add(origin, vec2_subtract(motion_origin(world, parent, since),
                                        entity_world_position(world, parent)));
}

Trail motion_trail(const Game *game, Entity entity, uint32_t since) {
  const World *world = game->world;
  const Space *space = space_peek(game);
  const Placement *placement = entity_placement(world, entity);
  Trail trail = {.from = motion_origin(world, entity, since),
                 .to = entity_world_position(world, entity)};
  if (!has_moved_since(placement, since) || (uint32_t)space->corners_frame != placement->moved_at ||
      entity.slot >= space->entries.count)
    return trail;
  const SpaceEntry *entry = &list_items(&world->heap, &space->entries, SpaceEntry)[entity.slot];
  trail.corners = list_items(&world->heap, &space->corners, Corner);
  if (entry->corner_frame == placement->moved_at) trail.last_corner = entry->last_corner;
  return trail;
}

#define each_corner(corner, trail)                                                                 \
  for (const Corner *corner = corner_at(trail, (trail)->last_corner); (corner);                    \
       (corner) = corner_at(trail, (corner)->previous))

static const Corner *corner_at(const Trail *trail, uint32_t number) {
  return number ? &trail->corners[number - 1] : NULL;
}

Vec2 trail_at(const Trail *trail, double time) {
  assert(time >= 0 && time <= 1);
  Corner before = {.point = trail->from, .time = 0}, after = {.point = trail->to, .time = 1};
  each_corner (corner, trail) {
    if (corner->time <= time && corner->time > before.time) before = *corner;
    if (corner->time > time && corner->time < after.time) after = *corner;
  }
  return vec2_lerp(before.point, after.point, (time - before.time) / (after.time - before.time));
}

double trail_next_corner(const Trail *trail, double after) {
  double next = 1;
  each_corner (corner, trail) {
    if (corner->time > after) next = MIN(next, corner->time);
  }
  return next;
}

Rect trail_bounds(const Trail *trail) {
  Rect bounds = rect_between(trail->from, trail->to);
  each_corner (corner, trail) bounds = rect_union(bounds, rect_at(corner->point));
  return bounds;
}
