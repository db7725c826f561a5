/* What other components can ask about step scripts. */
#pragma once

#include "generated/components.h"

/* Whether a dialogue shows, or a Door is taking the player through. */
bool scripting_holds_player(const Game *game);
