#include "generated/maze.h"

#include "components/movement/maze.h"

enum { MOST_CELLS = 1 << 20, MOST_ENDS = 4096, MOST_REGIONS = UINT16_MAX };

typedef struct {
  uint8_t tried, blocked; /* a bit for each of the eight steps out of it */
  uint16_t region;        /* no step leads out of a region; 0 where it is not known */
} MazeCell;

typedef struct {
  int32_t x, y;
} Cell;

static Maze *maze_here(const Game *game) { return world_system(game->world, TYPE_MAZE); }

/* The outermost cells are beyond every wall, and stand for all that is farther out. */
static Cell nearest_cell(const Maze *maze, Vec2 position) {
  double x = (position.x - maze->origin.x) / maze->spacing.x + 0.5;
  double y = (position.y - maze->origin.y) / maze->spacing.y + 0.5;
  return (Cell){(int32_t)MIN(MAX(x, 0), maze->width - 1),
                (int32_t)MIN(MAX(y, 0), maze->height - 1)};
}

static Vec2 place_of(const Maze *maze, Cell cell) {
  return vec2(maze->origin.x + cell.x * maze->spacing.x, maze->origin.y + cell.y * maze->spacing.y);
}

static MazeCell *entry_of(const Game *game, const Maze *maze, Cell cell) {
  return &list_items(&game->world->heap, &maze->cells, MazeCell)[cell.y * maze->width + cell.x];
}

static bool is_whole(double number) { return fabs(number - round(number)) < EPSILON / 1000; }

Maze *maze_for(Game *game, const CellSearch *cells) {
  Maze *maze = maze_here(game);
  const PathSearch *search = &cells->search;
  if (!maze->cells.count || maze->walls_version != space_get(game)->walls_version) return NULL;
  Vec2 offset = vec2_subtract(search->start, maze->origin);
  /* A Collider does not block what is inside its entity. */
  Entity parent = entity_parent(game->world, cells->mover);
  return vec2_equal(search->spacing, maze->spacing) && is_whole(offset.x / maze->spacing.x) &&
                 is_whole(offset.y / maze->spacing.y) &&
                 shape_layer_of(game, cells->mover) == maze->layer &&
                 !component_find_above(game->world, parent, TYPE_COLLIDER)
             ? maze
             : NULL;
}

static bool blocks_step(Maze *maze, const CellSearch *cells, Cell cell, Cell step) {
  const Game *game = cells->search.game;
  MazeCell *entry = entry_of(game, maze, cell);
  int index = 3 * step.y + step.x + 4;
  uint8_t bit = (uint8_t)(1 << (index - (index > 4)));
  if (!(entry->tried & bit) &&
      cells_blocker(game, cells->mover, SHAPE_WALL, place_of(maze, cell),
                    place_of(maze, (Cell){cell.x + step.x, cell.y + step.y}))
          .slot)
    entry->blocked |= bit;
  entry->tried |= bit;
  return entry->blocked & bit;
}

bool maze_blocks(Maze *maze, const CellSearch *cells, Vec2 from, Vec2 to) {
  if (!maze) return cells_blocker(cells->search.game, cells->mover, SHAPE_WALL, from, to).slot;
  Cell step = {(to.x > from.x) - (to.x < from.x), (to.y > from.y) - (to.y < from.y)};
  return blocks_step(maze, cells, nearest_cell(maze, from), step);
}

bool maze_rules_out(const Maze *maze, const CellSearch *cells, Rect ends) {
  if (!maze) return false;
  const PathSearch *search = &cells->search;
  uint16_t region = entry_of(search->game, maze, nearest_cell(maze, search->start))->region;
  Cell first = nearest_cell(maze, ends.min), last = nearest_cell(maze, ends.max);
  if (!region || (last.x - first.x + 1) * (last.y - first.y + 1) > MOST_ENDS) return false;
  for (Cell cell = first; cell.y <= last.y; cell.y++) {
    for (cell.x = first.x; cell.x <= last.x; cell.x++) {
      bool is_outermost =
          !cell.x || !cell.y || cell.x == maze->width - 1 || cell.y == maze->height - 1;
      if (entry_of(search->game, maze, cell)->region == region &&
          (is_outermost || search->arrives(search, place_of(maze, cell))))
        return false;
    }
  }
  return true;
}

/* Numbers all that can be reached from a cell. From inside a wall that may be part of a known
 * region, and then it numbers nothing. */
static void flood(Game *game, Maze *maze, const CellSearch *cells, Cell start) {
  if (entry_of(game, maze, start)->region || maze->regions == MOST_REGIONS) return;
  uint16_t region = entry_of(game, maze, start)->region = (uint16_t)++maze->regions;
  Array(Cell) reached = {0};
  array_push(&reached, start);
  bool leaks = false;
  for (size_t i = 0; i < reached.count && !leaks; i++) {
    for (int way = 0; way < 9; way++) {
      Cell from = reached.items[i], step = {way % 3 - 1, way / 3 - 1};
      Cell to = {from.x + step.x, from.y + step.y};
      if (to.x < 0 || to.y < 0 || to.x == maze->width || to.y == maze->height) continue;
      MazeCell *next = entry_of(game, maze, to);
      if (next->region == region || blocks_step(maze, cells, from, step)) continue;
      leaks |= next->region != 0;
      if (leaks) break;
      next->region = region;
      array_push(&reached, to);
    }
  }
  for (size_t i = 0; leaks && i < reached.count; i++)
    entry_of(game, maze, reached.items[i])->region = 0;
  game->work += reached.count;
  array_free(&reached);
}

typedef struct {
  const Game *game;
  Rect box;
} WallBounds;

/* A wall that belongs to a mover does not block every chaser alike, so then there is no table. */
static void add_wall(void *context, const Shape *shape) {
  WallBounds *bounds = context;
  const World *world = bounds->game->world;
  bool moves =
      entity_has_any(world, shape->entity, MOVER_TYPES) || space_is_carried(world, shape->entity);
  bounds->box = moves ? EVERYWHERE : rect_union(bounds->box, shape_extent(bounds->game, shape));
}

static void make_table(Game *game, Maze *maze, const CellSearch *cells) {
  Vec2 start = cells->search.start, spacing = cells->search.spacing;
  WallBounds bounds = {game, rect_at(start)};
  space_visit(game, SHAPE_WALL, EVERYWHERE, add_wall, &bounds);
  Rect box = rect_moved(bounds.box, vec2_scale(start, -1));
  Vec2 first = {floor(box.min.x / spacing.x) - 2, floor(box.min.y / spacing.y) - 2};
  Vec2 size = {ceil(box.max.x / spacing.x) + 3 - first.x,
               ceil(box.max.y / spacing.y) + 3 - first.y};
  if (!(size.x * size.y <= MIN(maze->searched, MOST_CELLS))) return;
  maze->origin = vec2(start.x + first.x * spacing.x, start.y + first.y * spacing.y);
  maze->spacing = spacing;
  maze->layer = shape_layer_of(game, cells->mover);
  maze->width = (int32_t)size.x;
  maze->height = (int32_t)size.y;
  list_resize(&game->world->heap, &maze->cells, (size_t)(size.x * size.y), sizeof(MazeCell));
}

void maze_learn(Game *game, const CellSearch *cells, bool has_failed) {
  if (!USES_CACHES) return;
  Maze *maze = maze_here(game);
  if (maze->walls_version != space_get(game)->walls_version) {
    list_free(&game->world->heap, &maze->cells);
    *maze = (Maze){maze->base, .walls_version = space_peek(game)->walls_version};
  }
  if (!maze->cells.count && maze->searched < 2 * MOST_CELLS) {
    /* It measures the walls only each time that the count has doubled. */
    int32_t before = maze->searched;
    maze->searched += (int32_t)cells->search.expanded;
    if ((before ^ maze->searched) > before) make_table(game, maze, cells);
  }
  if (has_failed && maze_for(game, cells))
    flood(game, maze, cells, nearest_cell(maze, cells->search.start));
}
