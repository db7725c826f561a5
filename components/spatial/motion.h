/* Moves entities so that the spatial index and contacts follow, and recalls their last moves.
 *
 * A move crosses all that lies on its path. To appear somewhere, use `entity_teleport`. */
#pragma once

#include "components/spatial/space.h"

/* Whether the scene has any shape, so that a move could matter to the index. */
static inline bool motion_is_watched(const Space *space) { return space->shapes.count; }

/* Whether the entity in this slot can go to `position` with nothing to notice it. */
static inline bool motion_is_in_safe_box(const World *world, const Space *space, uint32_t slot,
                                         Vec2 position) {
  return USES_CACHES && slot < space->entries.count &&
         rect_contains(list_items(&world->heap, &space->entries, SpaceEntry)[slot].safe_box,
                       position);
}

/* Travels to `position`, which is relative to its parent, through any wall. */
static inline void motion_move(Game *game, Entity entity, Vec2 position) {
  const Space *space = space_peek(game);
  entity_move(game->world, entity, position);
  if (motion_is_watched(space) && !motion_is_in_safe_box(game->world, space, entity.slot, position))
    space_note_move(game, entity);
}

/* The same to a point of the world. */
static inline void motion_move_in_world(Game *game, Entity entity, Vec2 point) {
  motion_move(game, entity, entity_point_from_world(game->world, entity, point));
}

/* The same, and sets its rotation. */
void motion_move_and_turn(Game *game, Entity entity, Vec2 point, double rotation);

/* Travels to a point of the world, through any wall, and faces in that direction. */
void motion_travel(Game *game, Entity entity, Vec2 point);

/* Between two moves of one frame: the entity turns here, after that fraction of the frame. Without
 * this the two count as one straight line. */
void motion_corner(Game *game, Entity entity, double time);

/* Where in the world the entity was before the moves that it, and its ancestors, have made since
 * the start of the World's frame `since`. Only the latest frame's move of each is known. */
Vec2 motion_origin(const World *world, Entity entity, uint32_t since);

static inline bool motion_has_moved(const Game *game, Entity entity) {
  return entity_placement(game->world, entity)->moved_at == game->world->state.frame;
}

typedef struct {
  Vec2 point;
  double time;
  uint32_t previous; /* an index + 1 */
} Corner;

/* The path that an entity took in a frame, in the world, as time goes from 0 to 1. */
typedef struct {
  Vec2 from, to;
  const Corner *corners;
  uint32_t last_corner;
} Trail;

/* The trail is valid until the next `motion_corner`. */
Trail motion_trail(const Game *game, Entity entity, uint32_t since);

Vec2 trail_at(const Trail *trail, double time);
double trail_next_corner(const Trail *trail, double after); /* its time, or 1 */
Rect trail_bounds(const Trail *trail);
