/* Plans a walk: the path from a walker to a position or an entity, round whatever is solid. */
#pragma once

#include "components/movement/body.h"

typedef struct {
  Entity walker;
  Entity target; /* may be NO_ENTITY. A solid one is walked up to */
  Vec2 goal;
} RouteRequest;

/* Where to head for an entity: its Geometry's anchor, its Collider's centre, or its position. */
Vec2 route_goal_of(Game *game, Entity target);

/* The positions to go through, after the walker's own, in `game->scratch`. False, with the reason,
 * if there is no path. For a grid mover they are cells; for one that falls, only the end. */
bool route_plan(Game *game, RouteRequest request, PointSpan *route, Error *error);

/* False only where `route_plan` would fail for a Player, and far sooner than that would tell.
 * `region` begins as zero, and saves work in further calls for that walker in that very state. */
bool route_may_exist(Game *game, RouteRequest request, WalkRegion *region);

typedef struct {
  bool is_found;
  PointSpan cells; /* the middle of each, after the start's own, in `game->scratch` */
  double cost;
  size_t effort; /* about one for each cell that was gone through */
} CellRoute;

/* The cheapest way from any position, round walls and Pushables and through whatever moves by
 * itself. Between two points on tilemaps it stays within the box around those maps. The request's
 * walker may be NO_ENTITY. */
CellRoute route_over_cells(Game *game, RouteRequest request, Vec2 start, size_t most_points);

/* For a walker that falls: sets the velocity that a person would choose in this frame, running and
 * jumping towards the goal. False once it has arrived. */
bool route_run(Game *game, RouteRequest request, const Mover *mover, BodyState *state);
