/* Finds the first thing on a straight line through the world: a shape's exact outline, or a solid
 * tile. A one-way floor is met only from above. What the line starts inside is passed over, and of
 * two that are met at once the first in tree order counts. */
#pragma once

#include "components/spatial/nearby.h"

typedef struct {
  Entity entity;   /* NO_ENTITY if nothing was hit */
  double fraction; /* of the line */
  Vec2 position, normal;
  bool is_tile;
  int32_t column, row;
} RayHit;

typedef struct {
  const Game *game;
  Vec2 from, to;
  EntityFilter filter; /* what is inside its `except` is left out too */
  bool only_solids;    /* it passes through triggers and the like */
  uint64_t effort;     /* as a NearbySearch's */
} Ray;

RayHit ray_cast(Ray *ray);
