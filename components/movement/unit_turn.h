/* How a unit that acts by itself spends its turn: it attacks rather than moves, and passes when it
 * can do neither. */
#pragma once

#include "generated/components.h"

/* Whether the unit's actions in a turn are limited, and its Attack or Shooter has a use for one. */
bool unit_saves_action(Game *game, Entity entity);

/* Passes for a TurnTaker that no person steers and that has nothing left to do. Call it after the
 * unit's movers have updated. False if there will never be a need to call it again. */
bool unit_pass_if_idle(Game *game, Entity entity);
