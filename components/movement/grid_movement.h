/* Steps from cell to cell, for whatever steers a GridMovement: input, a Patrol, a Chase, a walk. */
#pragma once

#include "generated/components.h"

/* Where in the world an entity counts as standing: in the middle of a step, where that will end. */
Vec2 grid_place_of(const Game *game, Entity entity);

bool grid_is_stepping(const Game *game, const GridMovement *grid);

/* Faces a neighbouring cell's position and, unless something blocks it, sets off. Returns what
 * blocked it, or NO_ENTITY. The caller uses up the turn's action. */
Entity grid_step_to(Game *game, GridMovement *grid, Vec2 position);
