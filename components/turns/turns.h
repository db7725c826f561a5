/* Whose turn it is, for every component that acts. An entity is governed by its own TurnTaker or
 * the nearest one above it; one that has none, or whose taker no order covers, acts freely. */
#pragma once

#include "generated/components.h"

/* To all: a turn has started in the order of `entity`, whose message is not yet delivered. */
extern const char NOTICE_TURN_STARTED[];

/* The order that the entity's taker takes turns in. For an entity with no taker, the order that
 * would cover one there. NULL if there is none. */
TurnOrder *turns_order_of(const Game *game, Entity entity);

/* Whether it is a team's turn in this order, and the gap before it is over. */
bool turns_is_turn_of(const Game *game, const TurnOrder *order, Text team);

/* Whether the entity may act now: it is free, or it is its turn and it has an action left. */
bool turns_may_act(const Game *game, Entity entity);

/* For an `act` hook, where `turns_may_act` is false: refuses, and says why. */
Verdict turns_refuse(Game *game, Entity entity);

/* Whether its team is one that its order has the computer play. */
bool turns_is_computer(const Game *game, Entity entity);

/* Counts one action against its taker. */
void turns_use_action(Game *game, Entity entity);

/* Gives up the actions that its taker has left in this turn. */
void turns_pass(Game *game, Entity entity);

/* Why a person of `team` (empty for any) can't end this order's turn now; NULL if they can. */
const char *turns_why_not_end(const Game *game, const TurnOrder *order, Text team);

/* Ends the turn at once. */
void turns_end(Game *game, TurnOrder *order);

/* Whether its team's turn is on, whatever actions it has left; true if it is free. */
bool turns_is_on(const Game *game, Entity entity);

/* Whether the computer plays this team of the order. It gives way to a seat or a bot. */
bool turns_computer_plays(const Game *game, const TurnOrder *order, Text team);

/* Seats. A seat's acts reach what has no team, and what is its own team's while its turn is on. */

/* Whether an act of `team` may reach the entity. True for a team that has no seat, or for none. */
bool turns_admit(const Game *game, Entity entity, Text team);

/* For an `act` hook, where `turns_admit` is false: refuses, and says why. */
Verdict turns_refuse_seat(Game *game, Entity entity, Text team);

/* Whether a script of the entity's may read inputs now. In a game with no seats it always may. */
bool turns_admit_inputs(Game *game, Entity entity);
