/* Makes room for something solid by pushing the Players, Bodies and Chases that are in its way, and
 * whatever is in theirs. Patrols that don't fall, and movers on a grid, are never pushed. */
#pragma once

#include "components/spatial/sweep.h"

/* Clears the way for the solid Colliders on and inside `pusher` to move by `offset` in the world.
 * Returns the fraction of that move for which there is room. It does not move the pusher. */
double push_aside(Game *game, Entity pusher, Vec2 offset);

/* The same for a rider that `lift` carries by `rise` in y. Only Bodies that fall give way. */
void push_riders(Game *game, Entity lift, Entity rider, double rise);
