/* Which entities of a scene are players, and whether a person has control of them. */
#pragma once

#include "generated/components.h"

/* What %PLAYER% means: the first entity with a Player, or else with a controllable GridMovement
 * that the computer does not play. NO_ENTITY if there is none. */
Entity player_find(const Game *game);

/* Whether a mere move can change who that is, as into the area of a TurnOrder. */
bool player_depends_on_place(const Game *game);

/* The one after that, in a game with several; the first after NO_ENTITY. */
Entity player_after(const Game *game, Entity after);

/* Whether it is one of them: it has a Player or such a GridMovement. */
bool player_is(const Game *game, Entity entity);

/* What can suspend the player's control for a while. Whatever sets a hold must clear it. */
typedef enum { HOLD_DIALOG = 1 << 0, HOLD_TRANSITION = 1 << 1 } PlayerHold;

void player_set_held(Game *game, PlayerHold hold, bool is_held);

/* Whether control is on and neither a hold nor a change of scene suspends it. */
bool player_has_control(const Game *game);
