#include "components/movement/cells.h"

#include <assert.h>

#include "components/movement/grid_movement.h"
#include "components/spatial/tilemap.h"

enum { MOST_CELLS_SEARCHED = 1 << 20 };

/* A diagonal is one step like any other, but a straight line is preferred to a zigzag. */
#define DIAGONAL_COST (1 + 0x1p-12)

/* A position on the line between two cells is in the one to the right, or below. */
static Vec2 nudged(Vec2 position) {
  return vec2(position.x + 10 * EPSILON, position.y + 10 * EPSILON);
}

typedef struct {
  const Game *game;
  Vec2 position;
  Tilemap *map;
} MapChoice;

/* A solid map comes before scenery, and then the lowest id. */
static void choose_map(void *context, const Shape *shape) {
  MapChoice *choice = context;
  assert(tilemap_of(choice->game, shape->entity));
  Tilemap *map = tilemap_of(choice->game, shape->entity), *best = choice->map;
  if (!best || (map->solid != best->solid ? map->solid : shape->entity.id < best->base.entity.id)) {
    Affine to_world = entity_to_world(choice->game->world, shape->entity);
    if (rect_contains(tilemap_area(choice->game, shape->entity, map),
                      affine_apply_inverse(to_world, choice->position)))
      choice->map = map;
  }
}

CellFrame cells_at(const Game *game, Vec2 position) {
  MapChoice choice = {game, nudged(position), NULL};
  space_visit(game, SHAPE_TILES, rect_at(choice.position), choose_map, &choice);
  if (choice.map) {
    Rect cell = tilemap_cell_box(game, choice.map->base.entity, choice.map, 0, 0);
    Vec2 size = rect_size(cell);
    if (size.x > EPSILON && size.y > EPSILON) return (CellFrame){cell.min, size};
  }
  return (CellFrame){.size = {1, 1}};
}

Vec2 cell_of(CellFrame frame, Vec2 position) {
  Vec2 offset = vec2_subtract(nudged(position), frame.origin);
  return vec2(floor(offset.x / frame.size.x), floor(offset.y / frame.size.y));
}

Vec2 cell_place_for(CellFrame frame, Vec2 from, Vec2 position) {
  Vec2 steps = vec2_subtract(cell_of(frame, position), cell_of(frame, from));
  return vec2(from.x + steps.x * frame.size.x, from.y + steps.y * frame.size.y);
}

typedef struct {
  const Game *game;
  Entity mover, except;
  Text layer;
  Vec2 from, to;
  double length; /* of the step's longer side */
  bool passes_movers;
  Entity blocker;
} Step;

static bool has_solid_tile_at(const Game *game, Tilemap *map, Vec2 position) {
  Vec2 cell = tilemap_cell_at(game, map, nudged(position));
  return tilemap_is_solid(game, map, clamp_to_int(cell.x), clamp_to_int(cell.y));
}

/* A diagonal step cuts no corner. */
static bool tiles_block(const Step *step, Tilemap *map) {
  if (has_solid_tile_at(step->game, map, step->to)) return true;
  return step->from.x != step->to.x && step->from.y != step->to.y &&
         (has_solid_tile_at(step->game, map, vec2(step->from.x, step->to.y)) ||
          has_solid_tile_at(step->game, map, vec2(step->to.x, step->from.y)));
}

static bool shape_blocks(const Step *step, const Shape *shape) {
  const Game *game = step->game;
  if (entity_is_inside(game->world, shape->entity, step->mover) ||
      (step->except.slot && entity_is_inside(game->world, shape->entity, step->except)))
    return false;
  if ((shape->flags & SHAPE_TILES) && tiles_block(step, tilemap_of(game, shape->entity)))
    return true;
  if (step->passes_movers && (shape->flags & SHAPE_BLOCKER) && !pushable_of(game, shape->entity))
    return false;
  if (!layers_collide(step->layer, shape->layer) ||
      entity_is_inside(game->world, step->mover, shape->entity))
    return false;
  if (shape->flags & SHAPE_GRID) {
    Rect cell = rect_expanded(rect_at(step->to), step->length / 2 + EPSILON);
    return rect_contains(cell, grid_place_of(game, shape->entity));
  }
  Rect box = rect_expanded(rect_moved(shape->box, grid_place_of(game, shape->entity)), -EPSILON);
  double fraction;
  return (shape->flags & (SHAPE_SOLID | SHAPE_ONE_WAY)) == SHAPE_SOLID &&
         !rect_contains(box, step->from) && segment_enters(step->from, step->to, box, &fraction);
}

static void try_blocker(void *context, const Shape *shape) {
  Step *step = context;
  if ((!step->blocker.slot || shape->entity.id < step->blocker.id) && shape_blocks(step, shape))
    step->blocker = shape->entity;
}

/* The caller has set the step's game, its two ends, and whom it concerns. */
static Entity find_blocker(Step step, uint32_t flags) {
  step.layer = shape_layer_of(step.game, step.mover);
  step.length = MAX(fabs(step.to.x - step.from.x), fabs(step.to.y - step.from.y));
  /* Another mover holds the cell that it is going to, while its shape is still a cell away. */
  Rect around = rect_union(rect_at(step.from), rect_expanded(rect_at(step.to), 1.5 * step.length));
  space_visit(step.game, flags, around, try_blocker, &step);
  return step.blocker;
}

Entity cells_blocker(const Game *game, Entity mover, uint32_t flags, Vec2 from, Vec2 to) {
  return find_blocker((Step){game, mover, .from = from, .to = to}, flags);
}

Entity cells_other_blocker(const Game *game, Entity mover, Entity except, Vec2 from, Vec2 to) {
  return find_blocker((Step){game, mover, except, .from = from, .to = to},
                      SHAPE_WALL | SHAPE_BLOCKER);
}

static Entity blocker_in(const CellSearch *cells, uint32_t flags, Vec2 from, Vec2 to) {
  return find_blocker((Step){cells->search.game, cells->mover, .from = from, .to = to,
                             .passes_movers = cells->passes_movers},
                      flags);
}

typedef struct {
  const Game *game;
  Vec2 position;
  double cost;
} Terrain;

static void take_dearest(void *context, const Shape *shape) {
  Terrain *terrain = context;
  const Tilemap *map = tilemap_of(terrain->game, shape->entity);
  double cost = tilemap_cost_at(terrain->game, map, terrain->position);
  terrain->cost = MAX(terrain->cost, cost);
}

double cells_terrain_cost(const CellSearch *cells, Vec2 position) {
  if (!cells->has_terrain) return 0;
  Terrain terrain = {cells->search.game, nudged(position)};
  space_visit(terrain.game, SHAPE_TILES, rect_at(terrain.position), take_dearest, &terrain);
  return terrain.cost ? terrain.cost - 1 : 0;
}

static double extra_cost(const PathSearch *search, Vec2 from, Vec2 to) {
  const CellSearch *cells = CONTAINER_OF(search, CellSearch, search);
  return blocker_in(cells, cells->blockers, from, to).slot ? INFINITY
                                                           : cells_terrain_cost(cells, to);
}

bool cells_arrives(const PathSearch *search, Vec2 position) {
  const CellSearch *cells = CONTAINER_OF(search, CellSearch, search);
  const Game *game = search->game;
  if (!rect_contains(cells->ends, position)) return false;
  if (vec2_is_near(position, search->goal, 0)) return true;
  if (!cells->target.slot || tilemap_of(game, cells->target)) return false;

  /* Beside the target, which may be a solid box of many cells. */
  Vec2 way = vec2_subtract(search->goal, position);
  Vec2 step = fabs(way.x) >= fabs(way.y) ? vec2(copysign(search->spacing.x, way.x), 0)
                                         : vec2(0, copysign(search->spacing.y, way.y));
  Entity blocker =
      blocker_in(cells, SHAPE_WALL | SHAPE_BLOCKER, position, vec2_add(position, step));
  return entity_equal(blocker, cells->target);
}

CellSearch cells_search_from(const Game *game, Entity mover, Vec2 start, Vec2 goal) {
  const GridMovement *grid = grid_movement_of(game, mover);
  CellFrame frame = cells_at(game, start);
  CellSearch cells = {.search = {.game = game,
                                 .start = start,
                                 .goal = cell_place_for(frame, start, goal),
                                 .origin = start,
                                 .spacing = frame.size,
                                 .diagonal_cost = grid && grid->diagonal ? DIAGONAL_COST : 0,
                                 .most_cost = INFINITY,
                                 .bounds = EVERYWHERE,
                                 .most_points = MOST_CELLS_SEARCHED,
                                 .extra_cost = extra_cost,
                                 .arrives = cells_arrives},
                      .mover = mover,
                      .blockers = SHAPE_WALL | SHAPE_BLOCKER};
  cells.ends = rect_expanded(rect_at(cells.search.goal), 2 * EPSILON);
  for (const Tilemap *map = tilemap_first(game); map; map = tilemap_next(game, map)) {
    double least = tilemap_least_cost(game, map);
    if (!least) continue;
    cells.has_terrain = true;
    cells.search.discount = MAX(cells.search.discount, 1 - least);
  }
  return cells;
}

CellSearch cells_search(const Game *game, const GridMovement *grid, Vec2 goal) {
  return cells_search_from(game, grid->base.entity, grid_place_of(game, grid->base.entity), goal);
}

/* A target blocks with its box or its cell, and the path ends a step from that. */
void cells_set_target(CellSearch *cells, Entity target) {
  const Game *game = cells->search.game;
  cells->target = target;
  if (!entity_exists(game->world, target)) return;
  Rect own = rect_union(space_shape(game, target).box, rect_at(vec2(0, 0)));
  double step = MAX(cells->search.spacing.x, cells->search.spacing.y);
  cells->ends = rect_union(cells->ends,
                           rect_expanded(rect_moved(own, grid_place_of(game, target)), 1.6 * step));
}

/* The margin is for what diagonals add, and is less than a step. */
void cells_limit(CellSearch *cells, int32_t range) {
  double margin = 0.005 + range * (DIAGONAL_COST - 1);
  cells->search.most_cost = range + MIN(margin, 0.5);
}

typedef struct {
  const CellSearch *cells;
  CellHolders *holders;
  Text layer;
} HolderQuery;

/* The cells along one axis, counted from the first in reach, that a mover at `offset` holds. */
static void held_span(double offset, double spacing, int span[2]) {
  double middle = offset / spacing + CELL_HOLDERS_REACH, half = 0.5 + EPSILON / spacing;
  span[0] = MAX(clamp_to_int(ceil(middle - half)), 0);
  span[1] = MIN(clamp_to_int(floor(middle + half)), CELL_HOLDERS_SIDE - 1);
}

static void note_holder(void *context, const Shape *shape) {
  const HolderQuery *query = context;
  const PathSearch *search = &query->cells->search;
  if ((shape->flags & (SHAPE_GRID | SHAPE_TILES)) != SHAPE_GRID)
    query->holders->is_complete = false;
  if (!layers_collide(query->layer, shape->layer) ||
      entities_are_nested(search->game->world, shape->entity, query->cells->mover))
    return;
  Vec2 offset = vec2_subtract(grid_place_of(search->game, shape->entity), search->start);
  int columns[2], rows[2];
  held_span(offset.x, search->spacing.x, columns);
  held_span(offset.y, search->spacing.y, rows);
  for (int row = rows[0]; row <= rows[1]; row++) {
    for (int column = columns[0]; column <= columns[1]; column++) {
      Entity *holder = &query->holders->by_cell[row][column];
      if (!holder->slot || shape->entity.id < holder->id) *holder = shape->entity;
    }
  }
}

void cells_find_holders(const CellSearch *cells, CellHolders *holders) {
  const PathSearch *search = &cells->search;
  *holders = (CellHolders){.is_complete = USES_CACHES && search->spacing.x == search->spacing.y};
  HolderQuery query = {cells, holders, shape_layer_of(search->game, cells->mover)};
  Rect near = rect_expanded(rect_at(search->start), (CELL_HOLDERS_REACH + 1.5) * search->spacing.x);
  if (holders->is_complete) space_visit(search->game, SHAPE_BLOCKER, near, note_holder, &query);
}

Entity cells_holder(const CellSearch *cells, const CellHolders *holders, Vec2 from, Vec2 to) {
  const PathSearch *search = &cells->search;
  if (!holders->is_complete)
    return cells_blocker(search->game, cells->mover, SHAPE_BLOCKER, from, to);
  Vec2 offset = vec2_scale(vec2_subtract(to, search->start), 1 / search->spacing.x);
  int row = (int)(offset.y + CELL_HOLDERS_REACH + 0.5),
      column = (int)(offset.x + CELL_HOLDERS_REACH + 0.5);
  assert(row >= 0 && row < CELL_HOLDERS_SIDE && column >= 0 && column < CELL_HOLDERS_SIDE);
  return holders->by_cell[row][column];
}
