/* Whom an entity goes after, and who its foes are. Movers plan by this, and weapons act on it. */
#pragma once

#include "generated/components.h"

/* The entity that a `target` property names; NO_ENTITY if that is hidden, dead or `self`. */
Entity target_find(Game *game, Entity self, Link *target);

/* The same, if it is also within `range`. */
Entity target_find_within(Game *game, Entity self, Link *target, double range);

/* Whether `other` has a Health and is not on the team of `self`. A foe is also alive. */
bool target_is_hostile(const Game *game, Entity self, Entity other);
bool target_is_foe(const Game *game, Entity self, Entity other);

/* Whether `victim` is a visible foe within the range of an Attack that `self` has. */
bool target_is_in_reach(const Game *game, Entity self, Entity victim);

/* For a `draw` hook: what follows is in the world's units and directions, around the entity. */
void target_draw_unscaled(const Game *game, Entity self, DrawList *list);
void target_draw_range(const Game *game, Entity self, double range, Color color, DrawList *list);
