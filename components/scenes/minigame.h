/* Opening and ending minigames, for triggers and scripts. What goes wrong is a warning. */
#pragma once

#include "generated/components.h"

/* Uses the settings of `opener`'s Minigame, or the defaults. An empty `scene` is the setting. */
void minigame_play(Game *game, Entity opener, Text scene);

/* Ends the minigame that `by` is in. A score of 0 is replaced by the scene's own. */
void minigame_finish(Game *game, Entity by, MinigameResult ending);
