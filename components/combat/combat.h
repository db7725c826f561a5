/* What the weapons share: dealing damage, cooldowns, and swinging an Attack. */
#pragma once

#include "components/movement/target.h"
#include "components/spatial/space.h"

/* Does the Damage action of the victim's Health, which it must have. */
void combat_damage(Game *game, Entity victim, double amount, Entity from);

/* Whether a cooldown with this much left will be over in the next frame. */
bool combat_is_ready(const Game *game, double cooldown_left);

/* `player_check_input` for a weapon. It refuses a press that ends before the cooldown does. */
Verdict combat_check_input(Game *game, Entity self, const Act *act, double cooldown_left);
Verdict combat_refuse_cooling(Game *game, Entity self, double cooldown_left);

/* The foes that a swing would hit, by id, in `game->scratch`. */
EntitySpan attack_foes_in_range(const Game *game, const Attack *attack);

/* Faces one foe and swings at it, unless the Attack is cooling down. */
void attack_swing_at(Game *game, Attack *attack, Entity victim);
