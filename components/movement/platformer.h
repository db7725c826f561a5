/* The controls of a Player who is seen from the side: running, jumping and climbing ladders, all by
 * setting the velocity of its Body. */
#pragma once

#include "generated/components.h"

/* One frame. Without `may_steer` it takes no input, and comes to a stop. */
void platformer_steer(Game *game, Player *player, Body *body, bool may_steer);

/* Whether Jump would start a jump now, or keep one from being cut short. */
bool platformer_can_jump(const Game *game, const Player *player, const Body *body);

/* Whether Up (-1) or Down (1) would do anything now. */
bool platformer_can_go(const Game *game, const Player *player, double way);
