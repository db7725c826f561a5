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

/* A search from a grid mover's cell, in which walls and other movers block. */
typedef struct {
  PathSearch search;
  Entity mover;
  uint32_t blockers; /* the shape flags of what blocks */
  Entity target;     /* if this holds the goal's cell, the path ends beside it */
} CellSearch;

CellSearch cells_search(const Game *game, const GridMovement *grid, Vec2 goal);

/* A CellSearch's `arrives`, for a search that extends it. */
bool cells_arrives(const PathSearch *search, Vec2 position);
