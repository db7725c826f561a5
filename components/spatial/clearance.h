/* A mover's clearance is a box of positions at which it overlaps no wall. A move inside it needs no
 * sweep past walls, so most moves need none at all. It is a cache, which lasts until a wall or the
 * mover's own shape changes. */
#pragma once

#include "components/spatial/sweep.h"

typedef struct {
  Rect box; /* in the world */
  int32_t walls_version;
  bool is_ghost;  /* only walls stop it */
  bool is_simple; /* it is at the top of the tree, and has no Player */
} Clearance;

/* NULL where there is none that holds now. */
static inline const Clearance *clearance_peek(const Game *game, Entity entity) {
  const Space *space = space_peek(game);
  if (!USES_CACHES || entity.slot >= space->clearances.count || space->stale.count) return NULL;
  const Clearance *clearance =
      &list_items(&game->world->heap, &space->clearances, Clearance)[entity.slot];
  return clearance->walls_version == space->walls_version ? clearance : NULL;
}

/* Whether no wall can stop a move. One that ends at a wall's corner is stopped, so it looks a
 * little farther ahead. */
static inline bool clearance_covers(const Clearance *clearance, Vec2 from, Vec2 to) {
  if (!clearance || !rect_contains(clearance->box, from)) return false;
  if (to.x != from.x) to.x += copysign(2 * EPSILON, to.x - from.x);
  if (to.y != from.y) to.y += copysign(2 * EPSILON, to.y - from.y);
  return rect_contains(clearance->box, to);
}

void clearance_survey(Game *game, Entity entity);

/* For an entity that is about to move: finds a new one where it has left its own. */
static inline const Clearance *clearance_get(Game *game, Entity entity) {
  const Clearance *clearance = clearance_peek(game, entity);
  if (clearance && rect_contains(clearance->box, entity_world_position(game->world, entity)))
    return clearance;
  if (USES_CACHES) clearance_survey(game, entity);
  return clearance_peek(game, entity);
}

/* How many strides from a position are sure to stay inside. */
double clearance_count_strides(const Clearance *clearance, Vec2 from, Vec2 stride);

/* For when the entity's shape has changed. */
static inline void clearance_forget(Game *game, const Space *space, uint32_t slot) {
  if (slot < space->clearances.count)
    list_items(&game->world->heap, &space->clearances, Clearance)[slot].walls_version = 0;
}
