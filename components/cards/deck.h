/* Drawing from a Deck, and making its cards from a table as the game starts. */
#pragma once

#include "generated/components.h"

/* The top card, after a refill if the deck is empty. Else NULL, and it sends its emptyMessage. */
Card *deck_offer(Game *game, Deck *deck);

/* Whether a draw would do anything: give a card, or say that there is none. */
bool deck_answers_draw(const Game *game, const Deck *deck);

/* Makes all the cards of its table, or with an error none. */
bool deck_make_cards(Game *game, Deck *deck, Check *check);

/* Makes one card from that row of its table, on top. */
bool deck_make_card(Game *game, Deck *deck, Text row, Check *check);
