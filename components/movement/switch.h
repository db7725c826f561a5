/* What other components do to a Switch, besides its actions. */
#pragma once

#include "generated/components.h"

/* Someone pulls a Lever or pushes a Button. Refuses, and says why, where it needs a flag. */
Verdict switch_operate(Game *game, Entity self, Switch *lever);
