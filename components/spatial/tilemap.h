/* Queries on the cells of a Tilemap. Cell (0, 0) has its top left corner on the entity,
 * and a cell is `tile_size` wide and high in the entity's own coordinates. A hidden Tilemap is as
 * solid as one that shows. */
#pragma once

#include "generated/components.h"

/* Cells from (left, top) up to, but not including, (right, bottom). */
typedef struct {
  int32_t left, top, right, bottom;
} CellRange;

static inline double cell_range_count(CellRange range) {
  return (double)MAX(range.right - range.left, 0) * MAX(range.bottom - range.top, 0);
}

/* All of its cells, as many across as its longest row has. */
CellRange tilemap_cells(const Game *game, const Tilemap *tilemap);

/* The cells that a box of the world overlaps or touches. */
CellRange tilemap_cells_in(const Game *game, Entity self, Tilemap *tilemap, Rect box);

/* False outside the map. It takes the same time on a map of any size. */
bool tilemap_is_solid(const Game *game, const Tilemap *tilemap, int32_t column, int32_t row);

/* The column and row that a point of the world is in, which may be outside the map. */
Vec2 tilemap_cell_at(const Game *game, const Tilemap *tilemap, Vec2 position);

/* The legend's cost for the cell at a point of the world, and its lowest. 0 where it gives none. */
double tilemap_cost_at(const Game *game, const Tilemap *tilemap, Vec2 position);
double tilemap_least_cost(const Game *game, const Tilemap *tilemap);

/* Sets its `tiles`. */
void tilemap_set_tiles(Game *game, Tilemap *tilemap, Text rows);

/* The axis-aligned box of the world around some cells, and around one. */
Rect tilemap_range_box(const Game *game, Entity self, const Tilemap *tilemap, CellRange range);

static inline Rect tilemap_cell_box(const Game *game, Entity self, const Tilemap *tilemap,
                                    int32_t column, int32_t row) {
  return tilemap_range_box(game, self, tilemap, (CellRange){column, row, column + 1, row + 1});
}
