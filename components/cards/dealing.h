/* Dealing from a Deck straight to zones and piles, with no Hand between them. */
#pragma once

#include "components/cards/holder.h"

/* Gives a zone or pile up to `count` cards, as far as the deck and the zone's limit go. */
void deal_cards(Game *game, Deck *deck, Entity to, int32_t count);

/* The same for each place in the deck's drawTo. */
void deal_round(Game *game, Deck *deck, int32_t count);

/* Deals a zone its startWith, unless it has had it. */
void deal_opening(Game *game, Deck *deck, PlayZone *zone, LayoutMode mode);

/* The deck that a zone is dealt from, or NULL. */
Deck *zone_deck(const Game *game, const PlayZone *zone);

/* Does what its turnTopUp says. */
void zone_turn_top_up(Game *game, PlayZone *zone);

/* The `act` and `moves` hooks of a deck that has a drawTo. */
Verdict deal_act(Game *game, Deck *deck, const Act *act);
void deal_list_moves(const Game *game, const Deck *deck, Moves *moves);
