/* Chase: goes after a target that is within its range. */
#include "generated/chase.h"

#include "components/movement/body.h"
#include "components/movement/cells.h"
#include "components/movement/grid_movement.h"
#include "components/movement/maze.h"
#include "components/movement/swarm.h"
#include "components/movement/target.h"
#include "components/movement/unit_turn.h"
#include "components/turns/turns.h"
#include "engine/draw/draw.h"

enum { FEWEST_CELLS_SEARCHED = 1024, MOST_CELLS_SEARCHED = 65536 };

/* Another mover may be gone by the time that the chaser gets there. So the chaser detours by at
 * most QUEUE_COST cells and otherwise queues, and it ignores movers beyond QUEUE_SIGHT cells. */
enum { QUEUE_COST = 8, QUEUE_SIGHT = CELL_HOLDERS_REACH };

typedef struct {
  CellSearch cells;
  Vec2 target_position;
  double stop_distance;
  Maze *maze;
  CellHolders holders;
} Pursuit;

static double extra_cost(const PathSearch *search, Vec2 from, Vec2 to) {
  const Pursuit *pursuit = CONTAINER_OF(search, Pursuit, cells.search);
  if (maze_blocks(pursuit->maze, &pursuit->cells, from, to)) return INFINITY;
  double terrain = cells_terrain_cost(&pursuit->cells, to);
  if (!vec2_is_near(search->start, to, QUEUE_SIGHT * search->spacing.x)) return terrain;
  Entity other = cells_holder(&pursuit->cells, &pursuit->holders, from, to);
  return terrain + (other.slot && !entity_equal(other, pursuit->cells.target) ? QUEUE_COST : 0);
}

static bool arrives(const PathSearch *search, Vec2 position) {
  const Pursuit *pursuit = CONTAINER_OF(search, Pursuit, cells.search);
  return vec2_is_near(position, pursuit->target_position, pursuit->stop_distance) ||
         cells_arrives(search, position);
}

static PointSpan find_way(Game *game, Pursuit *pursuit) {
  CellSearch *cells = &pursuit->cells;
  pursuit->maze = maze_for(game, cells);
  Rect near = rect_expanded(rect_at(pursuit->target_position), pursuit->stop_distance + EPSILON);
  if (maze_rules_out(pursuit->maze, cells, rect_union(cells->ends, near))) return (PointSpan){0};
  cells_find_holders(cells, &pursuit->holders);
  PointSpan path = path_find(game, &cells->search);
  maze_learn(game, cells, !path.count);
  return path;
}

static void step(Game *game, Entity self, Chase *chase, GridMovement *grid, Entity target) {
  if (grid_is_stepping(game, grid) || !countdown(game, &chase->rest)) return;
  Pursuit pursuit = {cells_search(game, grid, chase->seen_at), chase->seen_at,
                     chase->stop_distance};
  PathSearch *search = &pursuit.cells.search;
  double across = 4 * chase->range / search->spacing.x;
  cells_set_target(&pursuit.cells, target);
  search->most_points =
      (size_t)MIN(MAX(across * across, FEWEST_CELLS_SEARCHED), MOST_CELLS_SEARCHED);
  search->extra_cost = extra_cost;
  search->arrives = arrives;
  if (arrives(search, search->start)) {
    entity_face(game->world, self, vec2_subtract(chase->seen_at, search->start));
    return;
  }
  PointSpan path = find_way(game, &pursuit);
  game_note(game, "%s chases %s", entity_label(game->world, self),
            entity_label(game->world, target));
  if (path.count > 1 && !grid_step_to(game, grid, path.items[1]).slot) turns_use_action(game, self);
  /* In real time, a chaser that is stuck does not search again in every frame. */
  else if (!turn_taker_of(game, self))
    chase->rest = grid->step_time;
}

static void run(Game *game, Entity self, const Chase *chase, Entity target) {
  Vec2 offset = vec2_subtract(chase->seen_at, entity_world_position(game->world, self));
  double gap = vec2_length(offset) - chase->stop_distance;
  if (body_that_falls(game, self)) offset.y = 0;
  entity_face(game->world, self, offset);
  double stride = gap > EPSILON ? MIN(MIN(gap, vec2_length(offset)), chase->speed * game->dt) : 0;
  Vec2 move = swarm_steer(game, chase, vec2_with_length(offset, stride));
  if (gap <= EPSILON && vec2_is_zero(move)) return;
  game_note(game, "%s chases %s", entity_label(game->world, self),
            entity_label(game->world, target));
  Mover mover = mover_of(game, self);
  sweep_slide(game, &mover, move);
}

void chase_update(Game *game, Entity self, Chase *chase) {
  Entity target = target_of_chase(game, chase);
  GridMovement *grid = grid_movement_of(game, self);
  if (target.slot) {
    /* A detour may lead out of range, so the chase goes on while the target stays put. */
    Vec2 position = grid_place_of(game, target);
    chase->is_chasing =
        vec2_is_near(grid_place_of(game, self), position, chase->range) ||
        (chase->is_chasing && chase->is_detouring && vec2_equal(position, chase->seen_at));
    chase->seen_at = position;
  } else {
    chase->is_chasing = false;
  }
  chase->is_detouring = chase->is_chasing && grid;
  if (chase->is_chasing && turns_may_act(game, self)) {
    if (!grid)
      run(game, self, chase, target);
    else if (!unit_saves_action(game, self))
      step(game, self, chase, grid, target);
  }
  /* On a grid, a Patrol has its chance first. */
  if (!grid && !patrol_of(game, self)) unit_pass_if_idle(game, self);
}

void chase_changed(Game *game, Entity self, Chase *chase, int property) {
  chase->is_detouring = false;
}

void chase_draw(const Game *game, Entity self, const Chase *chase, DrawList *list) {
  if (draw_vectors(list)) target_draw_range(game, self, chase->range, VECTOR_SHAPE, list);
}
