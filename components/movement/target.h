/* Whom an entity goes after, and who its foes are. Movers plan by this, and weapons act on it. */
#pragma once

#include "generated/components.h"

/* The target that a component's `target` and `picks` mean now; NO_ENTITY if that is hidden, dead or
 * the component's own entity. That of a weapon is also within its range. */
Entity target_of_chase(Game *game, Chase *chase);
Entity target_of_attack(Game *game, Attack *attack);
Entity target_of_shooter(Game *game, Shooter *shooter);

/* Whether `other` has a Health and is not on the team of `self`. A foe is also alive. */
bool target_is_hostile(const Game *game, Entity self, Entity other);
bool target_is_foe(const Game *game, Entity self, Entity other);

/* Whether `victim` is a visible foe within the range of an Attack that `self` has. */
bool target_is_in_reach(const Game *game, Entity self, Entity victim);

/* For a `draw` hook: what follows is in the world's units and directions, around the entity. */
void target_draw_unscaled(const Game *game, Entity self, DrawList *list);
void target_draw_range(const Game *game, Entity self, double range, Color color, DrawList *list);
