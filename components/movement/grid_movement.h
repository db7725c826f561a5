/* Steps on a grid, for whatever steers a GridMovement. */
#pragma once

#include "generated/components.h"

/* Where in the world an entity counts as standing: in the middle of a step, where that will end. */
Vec2 grid_place_of(const Game *game, Entity entity);

bool grid_is_stepping(const Game *game, const GridMovement *grid);

/* Faces a neighbouring cell's place and, unless something blocks it, sets off. Returns what blocked
 * it, or NO_ENTITY. The caller counts the action. */
Entity grid_step_to(Game *game, GridMovement *grid, Vec2 place);
