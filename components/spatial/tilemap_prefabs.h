/* The cells of a Tilemap whose line in the legend has `prefab=Name`. */
#pragma once

#include "generated/components.h"

/* Fails the game's start if the legend names a prefab that is missing or broken. */
void tilemap_require_prefabs(Game *game, const Tilemap *tilemap);

/* Puts copies in the middle of those cells, row by row and beside the map in the tree, and empties
 * the cells. */
void tilemap_place_prefabs(Game *game, Tilemap *tilemap);
