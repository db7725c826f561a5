/* What Attack, Shooter, DamageOnTouch and the movers that carry them have in common. */
#pragma once

#include "components/spatial/space.h"

/* What a `target` names, unless that is hidden, dead or the entity itself; else NO_ENTITY. */
Entity combat_find_target(Game *game, Entity self, Link *target);

/* The same, if it is also within `range`. */
Entity combat_target_within(Game *game, Entity self, Link *target, double range);

/* Whether `other` has a Health and is not on the team of `self`; a foe is also alive. */
bool combat_is_against(const Game *game, Entity self, Entity other);
bool combat_is_foe(const Game *game, Entity self, Entity other);

void combat_damage(Game *game, Entity victim, double amount);

/* Whether it has only so many actions in a turn, and its Attack or Shooter has a use for one. */
bool combat_saves_action(Game *game, Entity entity);

/* Ends the part in this turn of a taker that no person steers and that has nothing left to do. Call
 * it after its movers have had their chance. False if there will never be a need to ask again. */
bool combat_pass_if_idle(Game *game, Entity entity);

/* Whether a cooldown with this much left will be over in the next frame. */
bool combat_is_ready(const Game *game, double cooldown_left);

/* `player_check_input` for a weapon, which refuses a press that will be over before its cooldown.
 */
Verdict combat_check_input(Game *game, Entity self, const Act *act, double cooldown_left);
Verdict combat_refuse_cooling(Game *game, Entity self, double cooldown_left);

/* From here on a `draw` hook has the world's units and directions, around its entity. */
void combat_draw_unscaled(const Game *game, Entity self, DrawList *list);
void combat_draw_range(const Game *game, Entity self, double range, Color color, DrawList *list);

/* Whether the entity has an Attack that would reach and harm `victim`. */
bool attack_can_hit(const Game *game, Entity self, Entity victim);

/* All that it would, by id, in `game->scratch`. */
EntitySpan attack_foes_in_range(const Game *game, const Attack *attack);

/* If the cooldown is over, swings at one foe, or with NO_ENTITY at all in range. */
bool attack_swing_at(Game *game, Attack *attack, Entity victim);

bool damage_on_touch_breaks_on_walls(Game *game, Entity entity);

/* Something solid has stopped the entity. */
void damage_on_touch_strike_wall(Game *game, Entity entity, Entity wall);
