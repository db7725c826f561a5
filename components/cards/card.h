/* What the rest of the Cards module does to one card. */
#pragma once

#include "components/cards/cards.h"

/* In the coordinates of the card's parent. */
typedef struct {
  Vec2 position;
  double angle;
} Pose;

/* A card that is there already, or on its way there, goes on as it is. */
void card_slide(Game *game, Card *card, Pose pose, double seconds);

/* Stops it, at a point of the world. */
void card_put_at(Game *game, Card *card, Vec2 point);

static inline bool card_is_sliding(const Card *card) { return card->slide.frames > 0; }

/* The deck that it belongs to, and the hand that played it. NULL where there is none. */
Deck *card_home(const Game *game, const Card *card);
Hand *card_player(const Game *game, Card *card);

/* Records who played it, or with NULL that nobody has. */
void card_set_player(Game *game, Card *card, const Hand *hand);

/* Puts it on a deck as good as new: healed, nobody's, and turned as that deck's cards are. */
void card_return(Game *game, Card *card, Deck *deck);

/* The same, and then its Discarded effects happen. */
void card_discard(Game *game, Card *card, Deck *pile);
