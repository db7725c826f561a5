/* Walks under way: each follows a planned route, frame by frame, as a person at the keys would. */
#pragma once

#include "generated/components.h"

bool walks_has(const Game *game, Entity walker);

/* For an `act` hook: sends a grid mover to the cell of `goal`, for one action in all. Refuses if
 * that takes more than `most_steps`. */
Verdict walks_order(Game *game, Entity walker, Vec2 goal, int32_t most_steps);

/* For a `moves` hook: where walks are wanted, adds one to `target`, if there is a way and no such
 * move yet. */
void walks_offer(const Game *game, Entity target, Moves *moves);

/* For a `wanders` hook: whether the entity can do nothing to others but stand in their way. */
bool walks_is_bystander(const Game *game, Entity entity);
