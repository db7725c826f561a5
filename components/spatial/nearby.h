/* Finds entities by where they are: the nearest to a point, or all within a radius of it. Distances
 * run between positions in the world, and of two that are equally near the first in tree order
 * comes first.
 *
 * The cost follows the number of entities that could match or the number in the area, whichever is
 * smaller, and not the size of the scene. */
#pragma once

#include "components/spatial/space.h"

/* Which of the active entities are wanted. With nothing set, all. */
typedef struct {
  Text name;                 /* or a path or an id */
  bool is_pattern;           /* in `name`, * stands for any text */
  const ComponentType *type; /* what has it matches as well as what has the name */
  Text team;                 /* alone, that team's units (team_units.h); with a name, its members */
  bool only_players;
  bool only_targets; /* what is visible and not dead */
  Entity except;
} EntityFilter;

bool filter_accepts(const Game *game, const EntityFilter *filter, Entity entity);

typedef struct {
  const Game *game;
  Game *owner; /* the same game, where the search may bring its caches up to date; else NULL */
  EntityFilter filter;
  Vec2 position;
  double radius; /* may be INFINITY */

  /* Grows by about one for each entity that is looked at, in the same way with any cache. */
  uint64_t effort;
} NearbySearch;

Entity nearby_nearest(NearbySearch *search); /* NO_ENTITY if there is none */

/* Nearest first, in `game->scratch`. */
EntitySpan nearby_all(NearbySearch *search);
