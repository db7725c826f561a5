/* Finds the cheapest path over a lattice of points (A*). Ties are broken by a fixed rule, so the
 * answer is the same on every machine. */
#pragma once

#include "components/spatial/geometry_math.h"
#include "engine/game/component_api.h"

typedef struct PathSearch PathSearch;

struct PathSearch {
  const Game *game;
  Vec2 start, goal;     /* the start need not be on the lattice */
  Vec2 origin, spacing; /* of the lattice */
  double diagonal_cost; /* a straight step costs 1; 0 allows no diagonals */
  double most_cost;
  double discount; /* the most that a step can cost below its length: from 0 to under 1 */
  Rect bounds;
  size_t most_points; /* to expand before giving up */

  /* What a step costs on top of its length, or INFINITY where it cannot be taken. */
  double (*extra_cost)(const PathSearch *search, Vec2 from, Vec2 to);
  bool (*arrives)(const PathSearch *search, Vec2 point);

  /* Set by the search. */
  bool ran_out;    /* it gave up at `most_points` */
  size_t expanded; /* how many points */
};

/* From the start to the first point that arrives, in `game->scratch`. Empty if there is no path. */
PointSpan path_find(Game *game, PathSearch *search);

/* Every point that can be reached, cheapest first, beginning with the start. It needs no goal. */
PointSpan path_flood(PathSearch *search);
