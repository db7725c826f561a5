#include "components/movement/route.h"

#include <assert.h>

#include "components/movement/cells.h"
#include "components/movement/grid_movement.h"
#include "components/spatial/geometry.h"
#include "components/spatial/tilemap.h"

enum { MOST_POINTS = 400000, MOST_FINE_POINTS = 40000, MOST_FRAMES_TRIED = 100000 };

#define SPARE_SECONDS 5.0 /* for a run to fall and jump in */

Vec2 route_goal_of(Game *game, Entity target) {
  const Geometry *geometry = geometry_of(game, target);
  if (geometry) return geometry_anchor(game, geometry);
  Vec2 position = grid_place_of(game, target);
  if (grid_movement_of(game, target)) return position;
  return vec2_add(position, rect_centre(space_box_around(game, target)));
}

typedef struct {
  const Game *game;
  Rect box;
} Bounds;

static void extend_bounds(void *context, const Shape *shape) {
  Bounds *bounds = context;
  bounds->box = rect_union(bounds->box, shape_extent(bounds->game, shape));
}

/* No path need go farther out than round the outside of everything solid. */
static Rect search_bounds(const Game *game, Vec2 start, Vec2 goal, double margin) {
  Bounds bounds = {game, rect_between(start, goal)};
  space_visit(game, SHAPE_WALL | SHAPE_BLOCKER, EVERYWHERE, extend_bounds, &bounds);
  return rect_expanded(bounds.box, margin);
}

static bool no_path(Game *game, RouteRequest request, const char *why, Error *error) {
  const char *walker = entity_label(game->world, request.walker);
  if (request.target.slot)
    return error_set(error, ERROR_REFUSED, "%s has no way to %s: %s.", walker,
                     entity_label(game->world, request.target), why);
  return error_set(error, ERROR_REFUSED, "%s has no way to [%g, %g]: %s.", walker, request.goal.x,
                   request.goal.y, why);
}

static bool search_failed(Game *game, RouteRequest request, const PathSearch *search,
                          Error *error) {
  return no_path(game, request,
                 search->ran_out ? "none was found in a search of reasonable size; walk in stages"
                                 : "something solid is there, or closes it off",
                 error);
}

static bool plan_on_grid(Game *game, RouteRequest request, PointSpan *route, Error *error) {
  CellSearch cells = cells_search(game, grid_movement_of(game, request.walker), request.goal);
  PathSearch *search = &cells.search;
  cells_set_target(&cells, request.target);
  search->bounds =
      search_bounds(game, search->start, search->goal, 2 * vec2_length(search->spacing));
  search->most_points = MOST_POINTS;
  PointSpan path = path_find(game, search);
  if (!path.count) return search_failed(game, request, search, error);
  *route = (PointSpan){path.items + 1, path.count - 1};
  return true;
}

/* The box around the tilemaps that hold a point; NOWHERE if none does. */
static Rect maps_at(const Game *game, Vec2 point) {
  Rect bounds = NOWHERE;
  for (const Tilemap *map = tilemap_first(game); map; map = tilemap_next(game, map)) {
    Rect box = tilemap_range_box(game, map->base.entity, map, tilemap_cells(game, map));
    if (rect_contains(box, point)) bounds = rect_union(bounds, box);
  }
  return bounds;
}

static Vec2 middle_of_cell(CellFrame frame, Vec2 position) {
  return cell_place_for(frame, vec2_add(frame.origin, vec2_scale(frame.size, 0.5)), position);
}

CellRoute route_over_cells(Game *game, RouteRequest request, Vec2 start, size_t most_points) {
  start = middle_of_cell(cells_at(game, start), start);
  CellSearch cells = cells_search_from(game, request.walker, start, request.goal);
  PathSearch *search = &cells.search;
  cells_set_target(&cells, request.target);
  cells.passes_movers = true;
  search->most_points = most_points;
  CellRoute route = {0};
  Rect here = maps_at(game, start), there = maps_at(game, search->goal);
  search->bounds = rect_union(here, there);
  if (rect_is_empty(here) || rect_is_empty(there)) {
    search->bounds = search_bounds(game, start, search->goal, 2 * vec2_length(search->spacing));
    route.effort = game->world->state.entities / 16;
  }
  PointSpan path = path_find(game, search);
  route.effort += search->expanded;
  route.is_found = path.count;
  if (path.count) route.cells = (PointSpan){path.items + 1, path.count - 1};
  /* The search's own sum has a little added for each diagonal. */
  array_each (cell, &route.cells) route.cost += 1 + cells_terrain_cost(&cells, *cell);
  return route;
}

typedef struct {
  PathSearch search;
  RouteRequest request;
  Mover mover;
  double reach; /* from farther than this, it does not try the last stretch */
} FreeSearch;

static bool is_clear(const FreeSearch *walk, Vec2 from, Vec2 to) {
  return !sweep(walk->search.game, &walk->mover, from, to).blocker.slot;
}

static double extra_cost(const PathSearch *search, Vec2 from, Vec2 to) {
  return is_clear(CONTAINER_OF(search, FreeSearch, search), from, to) ? 0 : INFINITY;
}

static bool has_reached(const Game *game, RouteRequest request, const Mover *mover, Sweep stop) {
  if (!stop.blocker.slot ||
      rect_contains(rect_expanded(rect_moved(mover->box, stop.end), -EPSILON), request.goal))
    return true;
  const Geometry *geometry = geometry_of(game, request.target);
  if (geometry && geometry_contains(game, geometry, stop.end)) return true;
  return request.target.slot && !tilemap_of(game, stop.blocker) &&
         entity_is_inside(game->world, stop.blocker, request.target);
}

/* Whether going straight at the goal from a position gets there, or as near as anyone could. */
static bool can_finish(const FreeSearch *walk, Vec2 from, Vec2 *end) {
  Sweep stop = sweep(walk->search.game, &walk->mover, from, walk->request.goal);
  *end = stop.end;
  return has_reached(walk->search.game, walk->request, &walk->mover, stop);
}

static bool arrives(const PathSearch *search, Vec2 position) {
  const FreeSearch *walk = CONTAINER_OF(search, FreeSearch, search);
  Vec2 end;
  return vec2_is_near(position, search->goal, walk->reach) && can_finish(walk, position, &end);
}

/* Keeps only the points at which the path has to bend. */
static PointSpan smooth_path(const FreeSearch *walk, PointSpan path) {
  assert(path.count);
  Vec2 *points = arena_new(walk->search.game->scratch, Vec2, path.count), from = path.items[0], end;
  size_t count = 0;
  for (size_t at = 0; !can_finish(walk, from, &end);) {
    /* It looks twice as far each time, so a long straight costs few sweeps. */
    size_t next = at + 1;
    for (size_t leap = 1; next + 1 < path.count;) {
      size_t farther = MIN(next + leap, path.count - 1);
      bool can_leap = is_clear(walk, from, path.items[farther]);
      if (!can_leap && leap == 1) break;
      if (can_leap) next = farther;
      leap = can_leap ? leap * 2 : 1;
    }
    at = next;
    from = points[count++] = path.items[at];
  }
  points[count++] = end;
  return (PointSpan){points, count};
}

static bool plan_freely(Game *game, RouteRequest request, PointSpan *route, Error *error) {
  Vec2 start = entity_world_position(game->world, request.walker), end;
  FreeSearch walk = {.request = request, .mover = mover_of(game, request.walker)};
  CellFrame frame = cells_at(game, start);
  double clearance = vec2_length(rect_size(walk.mover.box)) + vec2_length(frame.size);
  /* The lattice puts the walker's box in the middle of cells and on their edges. */
  walk.search = (PathSearch){game,
                             start,
                             request.goal,
                             .origin = vec2_subtract(frame.origin, rect_centre(walk.mover.box)),
                             .spacing = vec2_scale(frame.size, 0.5),
                             .diagonal_cost = M_SQRT2,
                             .most_cost = INFINITY,
                             .most_points = MOST_POINTS,
                             .extra_cost = extra_cost,
                             .arrives = arrives};
  walk.reach = clearance;
  if (request.target.slot)
    walk.reach += vec2_length(rect_size(space_box_around(game, request.target)));

  PointSpan path = {&start, 1};
  if (!can_finish(&walk, start, &end)) {
    walk.search.bounds = search_bounds(game, start, request.goal, clearance);
    path = path_find(game, &walk.search);
  }
  if (!path.count && !walk.search.ran_out) {
    /* A gap between colliders may lie off that lattice. */
    FreeSearch fine = walk;
    fine.search.spacing = vec2_scale(frame.size, 0.125);
    fine.search.most_points = MOST_FINE_POINTS;
    path = path_find(game, &fine.search);
  }
  if (!path.count) return search_failed(game, request, &walk.search, error);
  *route = smooth_path(&walk, path);
  return true;
}

typedef struct {
  FreeSearch walk;
  Rect near; /* the positions from which the walker may touch its goal */
  Array(Vec2) visited;
} RoughSearch;

static bool comes_near(const PathSearch *search, Vec2 position) {
  RoughSearch *rough = CONTAINER_OF(search, RoughSearch, walk.search);
  array_push(&rough->visited, position);
  return rect_contains(rough->near, position);
}

static bool search_roughly(Game *game, RoughSearch *rough, WalkRegion *region) {
  PathSearch *search = &rough->walk.search;
  bool may_exist = path_find(game, search).count || search->ran_out;
  if (!may_exist) {
    Vec2 *points = arena_new(game->scratch, Vec2, rough->visited.count);
    memcpy(points, rough->visited.items, rough->visited.count * sizeof *points);
    *region = (WalkRegion){{points, rough->visited.count}, search->bounds};
  }
  array_free(&rough->visited);
  return may_exist;
}

/* Wherever a box can go, a speck can follow it on a lattice that is a little finer than the box. */
bool route_may_exist(Game *game, RouteRequest request, WalkRegion *region) {
  if (body_that_falls(game, request.walker)) return true;
  RoughSearch rough = {{.request = request, .mover = mover_of(game, request.walker)}};
  Rect box = rough.walk.mover.box;
  Vec2 start = entity_world_position(game->world, request.walker), size = rect_size(box);
  if (MIN(size.x, size.y) < 0.1) return true;
  rough.walk.mover.box = rect_around(rect_centre(box), vec2_scale(size, 0.02));
  rough.near = rect_at(request.goal);
  each_inside (part, game->world, request.target) {
    Rect bounds =
        rect_moved(space_box_around(game, part), entity_world_position(game->world, part));
    rough.near = rect_union(rough.near, bounds);
    if (game_bounds(game, part, &bounds)) rough.near = rect_union(rough.near, bounds);
  }
  rough.near = rect_expanded(rect_minkowski_diff(rough.near, box), MAX(size.x, size.y) / 2);
  if (region->points.count && rect_contains(region->bounds, rough.near.min) &&
      rect_contains(region->bounds, rough.near.max)) {
    array_each (point, &region->points)
      if (rect_contains(rough.near, *point)) return true;
    return false;
  }
  rough.walk.search =
      (PathSearch){game,
                   start,
                   request.goal,
                   .origin = start,
                   .spacing = vec2_scale(size, 0.95),
                   .most_cost = INFINITY,
                   .bounds = search_bounds(game, start, request.goal, 3 * vec2_length(size)),
                   .most_points = MOST_POINTS,
                   .extra_cost = extra_cost,
                   .arrives = comes_near};
  return search_roughly(game, &rough, region);
}

/* Whether a wall or a drop is just ahead, or the goal is overhead. */
static bool needs_jump(Game *game, RouteRequest request, const Mover *mover,
                       const BodyState *state) {
  const Player *player = player_of(game, request.walker);
  const Body *body = body_of(game, request.walker);
  double takeoff = body_jump_velocity(body, player->jump), up = copysign(1, takeoff);
  double rise = (request.goal.y - state->position.y) * up;
  double run_up = player->speed * 2 * player->jump / fabs(takeoff);
  if (rise > 1 && fabs(request.goal.x - state->position.x) <= run_up) return true;

  Vec2 ahead = {state->position.x + state->velocity.x * game->dt, state->position.y};
  Sweep stop = sweep_walk(game, mover, state->position, ahead);
  if (stop.blocker.slot) return true;
  ahead = stop.end;
  return !sweep(game, mover, ahead, vec2(ahead.x, ahead.y - up * (1 + MAX(-rise, 0)))).blocker.slot;
}

bool route_run(Game *game, RouteRequest request, const Mover *mover, BodyState *state) {
  assert(player_of(game, request.walker) && body_of(game, request.walker));
  const Player *player = player_of(game, request.walker);
  const Body *body = body_of(game, request.walker);
  Vec2 way = vec2_subtract(request.goal, state->position);
  double run = MIN(MAX(way.x / game->dt, -player->speed), player->speed);
  bool stands = sweep_to_ground(game, mover, state->position).blocker.slot;
  bool is_there = fabs(way.x) <= EPSILON && fabs(way.y) <= (stands ? 1 : 0.5);
  Sweep stop = sweep_walk(game, mover, state->position,
                          vec2(state->position.x + copysign(10 * EPSILON, run), state->position.y));
  state->velocity.x = 0;
  if (is_there || (stop.blocker.slot && has_reached(game, request, mover, stop))) return false;

  state->velocity.x = run;
  if (stands && player->jump > 0 && needs_jump(game, request, mover, state))
    state->velocity.y = body_jump_velocity(body, player->jump);
  return true;
}

/* Where a walker can get by running and jumping is found by trying it. */
static bool plan_run(Game *game, RouteRequest request, PointSpan *route, Error *error) {
  const Body *body = body_of(game, request.walker);
  Mover mover = mover_of(game, request.walker);
  BodyState state = {entity_world_position(game->world, request.walker),
                     .velocity = body->velocity};
  double seconds =
      2 * fabs(request.goal.x - state.position.x) / player_of(game, request.walker)->speed;
  int32_t frames = MIN(game_frames_in(game, seconds + SPARE_SECONDS), MOST_FRAMES_TRIED);
  while (route_run(game, request, &mover, &state)) {
    if (frames-- <= 0)
      return no_path(game, request, "running and jumping straight at it does not get there", error);
    body_integrate(game, body, &mover, &state, false);
  }
  Vec2 *end = arena_new(game->scratch, Vec2, 1);
  *end = state.position;
  *route = (PointSpan){end, 1};
  return true;
}

bool route_plan(Game *game, RouteRequest request, PointSpan *route, Error *error) {
  if (grid_movement_of(game, request.walker)) return plan_on_grid(game, request, route, error);
  const Player *player = player_of(game, request.walker);
  if (!player || player->speed <= 0) return no_path(game, request, "its speed is 0", error);
  if (body_that_falls(game, request.walker)) return plan_run(game, request, route, error);
  return plan_freely(game, request, route, error);
}
