/* What other components can ask about step scripts. */
#pragma once

#include "generated/components.h"

/* Whether a dialogue shows, or a Door is taking the player through. */
bool scripting_holds_player(Game *game);

/* Begins a visit to the scene: the player is put where a Door sent them, and the scene's onLoad
 * starts. A new World does this by itself; one that was remembered needs the call. */
void scripting_enter_scene(Game *game);
