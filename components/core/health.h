/* What other components do to a Health, besides its actions. */
#pragma once

#include "generated/components.h"

/* Damage that ignores invincibility, and starts none. */
void health_hurt(Game *game, Entity self, Health *health, double amount, Entity from);

/* The action Damage, on behalf of `from`. */
void health_damage(Game *game, Health *health, double amount, Entity from);

/* Back to `max`, even from death. */
void health_revive(Game *game, Entity self, Health *health);

/* To an entity whose Health ran out. A component that cares sees to the body, which then stays. */
extern const char NOTICE_DIED[];

/* To an entity that is about to be hurt by the notice's entity, if any. Its details are the amount,
 * a double, which a component may change. */
extern const char NOTICE_HURT[];
