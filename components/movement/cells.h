/* The cells that grid movers step between: their size, what blocks them, and paths across them.
 * Positions are in the world. A grid mover keeps its offset within a cell; nothing snaps it. */
#pragma once

#include "components/spatial/path.h"
#include "components/spatial/space.h"

typedef struct {
  Vec2 origin, size;
} CellFrame;

/* The cells of the tilemap under a position; with none, unit squares from the world's origin. */
CellFrame cells_at(const Game *game, Vec2 position);

/* The column and row that a position is in. */
Vec2 cell_of(CellFrame frame, Vec2 position);

/* Where something at `from` would stand in the cell of `position`. */
Vec2 cell_place_for(CellFrame frame, Vec2 from, Vec2 position);

/* What keeps `mover` from a step between neighbouring cells; NO_ENTITY if nothing does. With
 * SHAPE_WALL alone, whatever moves is left out. */
Entity cells_blocker(const Game *game, Entity mover, uint32_t flags, Vec2 from, Vec2 to);

/* The same with walls and movers, but for one and what is inside it. */
Entity cells_other_blocker(const Game *game, Entity mover, Entity except, Vec2 from, Vec2 to);

/* A search from a grid mover's cell, in which walls and other movers block, and a step costs what
 * the legend says of the cell that it enters. */
typedef struct {
  PathSearch search;
  Entity mover;
  uint32_t blockers;  /* the shape flags of what blocks */
  Entity target;      /* if this holds the goal's cell, the path ends beside it */
  Rect ends;          /* it ends nowhere outside this */
  bool passes_movers; /* of what moves, only a Pushable blocks */
  bool has_terrain;   /* some legend gives a cost */
} CellSearch;

CellSearch cells_search(const Game *game, const GridMovement *grid, Vec2 goal);

/* The same from any position. `mover` needs no GridMovement, and may be NO_ENTITY. */
CellSearch cells_search_from(const Game *game, Entity mover, Vec2 start, Vec2 goal);

void cells_set_target(CellSearch *cells, Entity target);

/* Keeps it to paths that cost no more than `range`. */
void cells_limit(CellSearch *cells, int32_t range);

/* What a step into a cell costs beyond 1. Where maps lie on each other, the highest counts. */
double cells_terrain_cost(const CellSearch *cells, Vec2 position);

/* A CellSearch's `arrives`, for a search that extends it. */
bool cells_arrives(const PathSearch *search, Vec2 position);

/* Who holds each cell near the start of a search. One query finds them all. */
enum { CELL_HOLDERS_REACH = 4, CELL_HOLDERS_SIDE = 2 * CELL_HOLDERS_REACH + 1 };

typedef struct {
  Entity by_cell[CELL_HOLDERS_SIDE][CELL_HOLDERS_SIDE];
  bool is_complete; /* nothing else that moves is near */
} CellHolders;

void cells_find_holders(const CellSearch *cells, CellHolders *holders);

/* `cells_blocker` with SHAPE_BLOCKER, for a step that ends within that reach. */
Entity cells_holder(const CellSearch *cells, const CellHolders *holders, Vec2 from, Vec2 to);
