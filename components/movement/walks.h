/* Walks that are under way: a whole route, followed as a person at the keys would. */
#pragma once

#include "generated/components.h"

bool walks_has(const Game *game, Entity walker);

/* Sends a Selectable along a route of cells that begins with its own, for one action in all. */
void walks_order(Game *game, Entity walker, PointSpan route);
