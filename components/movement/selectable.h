/* Ordering a Selectable about. */
#pragma once

#include "generated/components.h"

/* For an `act` hook: sends it to the cell of a place, or refuses where that is out of its range. */
Verdict selectable_send(Game *game, Selectable *selectable, Vec2 place);
