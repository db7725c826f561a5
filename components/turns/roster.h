/* Which TurnOrder each TurnTaker takes turns in, and how many takers each team has there.
 *
 * A taker belongs to the order whose `within` it is inside (the nearest), else to one in whose area
 * it stands, else to one over the whole scene (the first that lists its team, if any does). */
#pragma once

#include "generated/components.h"

TurnOrder *roster_order_of_taker(const Game *game, const TurnTaker *taker);
TurnOrder *roster_order_at(const Game *game, Entity entity); /* as if it had a taker */
Text roster_team_of(const Game *game, const TurnTaker *taker);

/* The counts for each of the order's teams, valid until the frame ends or a taker changes. */
const TeamCount *roster_peek_counts(const Game *game, const TurnOrder *order);

/* The same for an order's update, while nothing moves: one count then serves every order. */
const TeamCount *roster_update_counts(Game *game, TurnOrder *order);

/* Invalidate the counts when a taker's actions change, and all when an order's settings do. */
void roster_recount(Game *game);
void roster_reassign(Game *game);
