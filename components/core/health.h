/* What other components do to a Health, besides its actions. */
#pragma once

#include "generated/components.h"

/* Damage that ignores invincibility, and starts none. */
void health_hurt(Game *game, Entity self, Health *health, double amount);

/* Back to `max`, even from death. */
void health_revive(Game *game, Entity self, Health *health);

/* To an entity whose Health ran out. A component that cares sees to the body, which then stays. */
extern const char NOTICE_DIED[];
