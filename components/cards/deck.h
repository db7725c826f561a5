/* What hands ask of a deck, and how a deck makes its cards from a table. */
#pragma once

#include "generated/components.h"

/* The card to draw, after a refill if it needs one. With none it sends its emptyMessage. */
Card *deck_offer(Game *game, Deck *deck);

/* Whether a draw would do anything: give a card, or say that there is none. */
bool deck_answers_draw(const Game *game, Deck *deck);

/* Makes all the cards of its table, or with an error none. */
bool deck_make_cards(Game *game, Deck *deck, Check *check);
