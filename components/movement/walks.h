/* Walks under way: each follows a planned route, frame by frame, as a person at the keys would. */
#pragma once

#include "generated/components.h"

bool walks_has(const Game *game, Entity walker);

/* For an `act` hook: sends a grid mover to the cell of `goal`, for one action in all. Refuses if
 * that takes more than `most_steps`. */
Verdict walks_order(Game *game, Entity walker, Vec2 goal, int32_t most_steps);
