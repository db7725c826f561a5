/* Opening and ending minigames, for triggers and scripts. What goes wrong is a warning. */
#pragma once

#include "generated/components.h"

/* As the Minigame on `opener` says, or with none as a new one would. An empty `scene` is its own.
 */
void minigame_play(Game *game, Entity opener, Text scene);

/* Ends the minigame that `by` is in. A score of 0 is replaced by the scene's own. */
void minigame_finish(Game *game, Entity by, MinigameResult ending);
