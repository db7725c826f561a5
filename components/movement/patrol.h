/* What the spatial index tells a Patrol. */
#pragma once

#include "generated/components.h"

/* The entity or one above it has changed or moved, so its Patrol, if it has one, must look again at
 * what could get in its way. */
void patrol_forget_survey(Game *game, Entity entity);
