/* Whether the player can walk to a place: a flood fill from there, over open cells, until it meets
 * a cell where the player starts or arrives. The player counts as a point. */
#include "components/doors/transition.h"
#include "components/spatial/geometry_math.h"
#include "components/steps/lint.h"

enum { MOST_CELLS = 1 << 17, LONGEST_SIDE = 30000 }; /* past these, all counts as within reach */

typedef enum { UNSEEN, WITHIN_REACH, CUT_OFF, BEING_FILLED } Mark;

typedef struct {
  int32_t column, row;
} MapCell;

static const Game *game_of(const Reachability *reach) { return reach->lint->graph.game; }

static MapCell cell_in(const Game *game, const Tilemap *tilemap, Vec2 point) {
  Vec2 cell =
      rect_nearest(rect_expanded(rect_at(vec2(0, 0)), 1e9), tilemap_cell_at(game, tilemap, point));
  return (MapCell){clamp_to_int(cell.x), clamp_to_int(cell.y)};
}

/* All that lies beyond the walls is one with the ring around them. */
static MapCell bounded(const Reachability *reach, MapCell cell) {
  return (MapCell){MIN(MAX(cell.column, reach->bounds.left), reach->bounds.right - 1),
                   MIN(MAX(cell.row, reach->bounds.top), reach->bounds.bottom - 1)};
}

static uint32_t key_of(const Reachability *reach, MapCell cell) {
  return 1 + (uint32_t)(cell.row - reach->bounds.top) * LONGEST_SIDE +
         (uint32_t)(cell.column - reach->bounds.left);
}

static CellRange cells_under(const Reachability *reach, Rect box) {
  Vec2 corners[] = {box.min, box.max, {box.min.x, box.max.y}, {box.max.x, box.min.y}};
  CellRange range = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
  for (size_t i = 0; i < COUNT_OF(corners); i++) {
    MapCell cell = cell_in(game_of(reach), reach->grid, corners[i]);
    range = (CellRange){MIN(range.left, cell.column), MIN(range.top, cell.row),
                        MAX(range.right, cell.column + 1), MAX(range.bottom, cell.row + 1)};
  }
  return range;
}

static bool is_open(const Reachability *reach, MapCell cell) {
  const Game *game = game_of(reach);
  Vec2 point = rect_centre(
      tilemap_cell_box(game, reach->grid->base.entity, reach->grid, cell.column, cell.row));
  array_each (wall, reach->walls) {
    MapCell own = cell_in(game, *wall, point);
    if (tilemap_is_solid(game, *wall, own.column, own.row)) return false;
  }
  return true;
}

/* Where the player is. */

static void mark_point(Reachability *reach, Vec2 point) {
  MapCell cell = bounded(reach, cell_in(game_of(reach), reach->grid, point));
  map_set(&reach->marks, key_of(reach, cell), WITHIN_REACH);
}

static void mark_arrival(Reachability *reach, Entity place) {
  if (place.slot) mark_point(reach, transition_place_of(game_of(reach), place));
}

/* Where the Doors of a scene, which may be this one, lead into this one. */
static void mark_door_arrivals(Reachability *reach, const Game *from) {
  const Game *game = game_of(reach);
  for (const Door *door = door_first(from); door; door = door_next(from, door)) {
    bool leads_here =
        door->scene ? checker_preview(reach->lint->checker, game_chars(from, door->scene)) == game
                    : from == game;
    Text target = text_of(game->texts, game_chars(from, door->target.name));
    if (leads_here && target)
      mark_arrival(
          reach, lookup_nearest(game->world, door->scene ? WORLD_ROOT : door->base.entity, target));
  }
}

static void mark_arrivals(Reachability *reach) {
  ScriptGraph *graph = &reach->lint->graph;
  mark_point(reach, entity_world_position(graph->game->world, graph->player));
  each_step (ref, graph)
    if (ref_step(ref)->type == STEP_TELEPORT_ENTITY_TO_GEOMETRY && lint_is_player(graph, ref))
      mark_arrival(reach, ref_entity(graph, ref, "geometry"));
  mark_door_arrivals(reach, graph->game);
}

static void mark_arrivals_from_other_scenes(Reachability *reach) {
  reach->knows_other_scenes = true;
  array_each (asset, &game_of(reach)->content->assets) {
    Game *other = (*asset)->kind == ASSET_SCENE
                      ? checker_preview(reach->lint->checker, (*asset)->name)
                      : NULL;
    if (other) mark_door_arrivals(reach, other);
  }
}

static void begin(Reachability *reach) {
  const Game *game = game_of(reach);
  Rect all = NOWHERE;
  double smallest = INFINITY;
  reach->grid = reach->walls->items[0];
  array_each (wall, reach->walls) {
    Entity entity = (*wall)->base.entity;
    all = rect_union(all, tilemap_range_box(game, entity, *wall, tilemap_cells(game, *wall)));
    double size = vec2_length(rect_size(tilemap_cell_box(game, entity, *wall, 0, 0)));
    if (size < smallest) reach->grid = *wall;
    smallest = fmin(smallest, size);
  }
  CellRange cells = cells_under(reach, all);
  reach->bounds = (CellRange){cells.left - 1, cells.top - 1, cells.right + 1, cells.bottom + 1};
  if (!(smallest > 0) || (int64_t)reach->bounds.right - reach->bounds.left > LONGEST_SIDE ||
      (int64_t)reach->bounds.bottom - reach->bounds.top > LONGEST_SIDE)
    return;
  reach->budget = MOST_CELLS;
  mark_arrivals(reach);
}

/* The fill. */

typedef Array(MapCell) MapCells;

/* Returns whether the player can be in the cell, or there is no budget left to find out. */
static bool visit(Reachability *reach, MapCells *filled, MapCell cell) {
  if (!reach->budget) return true;
  cell = bounded(reach, cell);
  Mark mark = map_get(&reach->marks, key_of(reach, cell));
  if (mark != UNSEEN) return mark == WITHIN_REACH;
  reach->budget--;
  if (!is_open(reach, cell)) return false;
  map_set(&reach->marks, key_of(reach, cell), BEING_FILLED);
  array_push(filled, cell);
  return false;
}

static bool fill(Reachability *reach, MapCells *filled, Rect box) {
  CellRange cells = cells_under(reach, box);
  MapCell first = bounded(reach, (MapCell){cells.left, cells.top});
  MapCell last = bounded(reach, (MapCell){cells.right - 1, cells.bottom - 1});
  for (int32_t row = first.row; row <= last.row; row++)
    for (int32_t column = first.column; column <= last.column; column++)
      if (visit(reach, filled, (MapCell){column, row})) return true;
  for (size_t i = 0; i < filled->count; i++) {
    static const MapCell SIDES[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    MapCell at = filled->items[i];
    for (size_t j = 0; j < COUNT_OF(SIDES); j++)
      if (visit(reach, filled, (MapCell){at.column + SIDES[j].column, at.row + SIDES[j].row}))
        return true;
  }
  return false;
}

/* Other scenes are loaded only once something seems to be cut off. */
bool reach_is_cut_off(Reachability *reach, Rect box) {
  if (!reach->walls->count) return false;
  if (!reach->grid) begin(reach);
  if (!reach->budget) return false;
  MapCells filled = {0};
  bool is_reached = fill(reach, &filled, box);
  if (!is_reached && !reach->knows_other_scenes) {
    mark_arrivals_from_other_scenes(reach);
    array_each (cell, &filled)
      is_reached |= map_get(&reach->marks, key_of(reach, *cell)) == WITHIN_REACH;
  }
  array_each (cell, &filled)
    map_set(&reach->marks, key_of(reach, *cell), is_reached ? WITHIN_REACH : CUT_OFF);
  array_free(&filled);
  return !is_reached;
}
