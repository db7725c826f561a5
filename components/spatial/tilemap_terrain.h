/* What a legend makes of a Tilemap's cells beyond plain walls: slopes, slabs, one-way floors,
 * ladders, and tiles that do damage. */
#pragma once

#include "components/spatial/solid.h"
#include "components/spatial/tilemap_grid.h"

/* What stops a moving box in a cell, in the Tilemap's own coordinates. False if nothing does. The
 * top of a ladder is a one-way floor. `grid` is the Tilemap's. */
bool terrain_solid_at(const Game *game, const Tilemap *tilemap, const Grid *grid, int32_t column,
                      int32_t row, Solid *solid);

bool terrain_has_ladders(const Game *game);

/* The box of the world around the ladder cells that a box touches; NOWHERE if there are none. */
Rect terrain_ladders_in(const Game *game, Rect box);

/* Hurts what has touched a tile with `damage` in this frame: as they meet, and again each time that
 * its invincibility ends. */
void terrain_do_damage(Game *game, Tilemap *tilemap);
