/* A Tilemap's texts, compiled so that a cell is found in constant time. A Grid is interned, so it
 * never changes, and a snapshot holds only its number. */
#pragma once

#include "components/spatial/legend.h"
#include "generated/components.h"

/* The properties that a Grid is made from. */
typedef struct {
  Text tiles, legend, tilesets, image;
  int32_t columns;
  Color color;
} GridSource;

/* A line of the legend or the tilesets that does not parse, and so is left out. */
typedef struct {
  Text property, message;
} GridError;

typedef struct {
  GridSource source;
  int32_t width, height;
  Text rows, kinds, sheets; /* interned arrays */
  Text errors;              /* an interned array of GridErrors */
  Text prefabs;             /* an interned list of all that the legend names */
  uint32_t has_prefab_cells;
  double least_cost; /* that the legend gives; 0 if it gives none */
  bool has_ladders, has_damage, has_slopes, padding[5];
  TileKind ascii[128];
  bool is_obstacle[128]; /* see `grid_next_obstacle` */
} Grid;

/* It lasts as long as the game. Where the Tilemap has changed since `grid_refresh`, each call
 * compiles it. */
const Grid *grid_of(const Game *game, const Tilemap *tilemap);
void grid_refresh(Game *game, Tilemap *tilemap);

/* The same for a Tilemap in no game, whose cache it leaves alone. */
const Grid *grid_compile(Texts *texts, const Tilemap *tilemap);

/* Reads one character of a row or a line, and returns what follows it. */
const char *grid_take_character(const char *at, uint32_t *character);

TileKind grid_kind_of(const Texts *texts, const Grid *grid, uint32_t character);

/* Outside the map, the kind of an empty cell. */
TileKind grid_kind_at(const Texts *texts, const Grid *grid, int32_t column, int32_t row);

/* The first cell of a row, from `column` and before `end`, that is not simply open; else `end`. */
int32_t grid_next_obstacle(const Texts *texts, const Grid *grid, int32_t row, int32_t column,
                           int32_t end);

#define each_obstacle(column, texts, grid, row, range)                                             \
  for (int32_t column = (range).left;                                                              \
       ((column) = grid_next_obstacle(texts, grid, row, column, (range).right)) < (range).right;   \
       (column)++)

/* The errors of a Grid, which last as long as the game. */
typedef struct {
  const GridError *items;
  size_t count;
} GridErrors;

GridErrors grid_errors(const Texts *texts, const Grid *grid);

/* Sets the sheets of `tiles`, whose `cell` is set already. */
void grid_fill_sheets(const Texts *texts, const Grid *grid, Arena *arena, DrawTiles *tiles);
