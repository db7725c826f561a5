/* One card: who may see its face, whose it is, its slide animation, and its return to a deck. */
#pragma once

#include "generated/components.h"

/* Whether a team may know what is on a card's face: not in a face-down deck, not in another team's
 * hidden hand, and not face down unless that team played it. An empty `viewer` is whoever sits at
 * the one screen, and sees a hidden hand only while no other person could be looking. */
bool card_face_is_seen(const Game *game, Entity card, Text viewer);

/* Its title, or else its name. */
const char *card_title(const Game *game, const Card *card);

/* In the coordinates of the card's parent. */
typedef struct {
  Vec2 position;
  double angle;
} Pose;

/* Starts a slide, unless the card is at that pose already or is sliding to it. */
void card_slide(Game *game, Card *card, Pose pose, double seconds);

/* Ends any slide, and puts the card at a point in world coordinates. */
void card_put_at(Game *game, Card *card, Vec2 point);

static inline bool card_is_sliding(const Card *card) { return card->slide.frames > 0; }

/* The deck that it belongs to, and the hand that played it. NULL where there is none. */
Deck *card_home(const Game *game, const Card *card);
Hand *card_player(const Game *game, Card *card);

/* Records who played it, or with NULL that nobody has. */
void card_set_player(Game *game, Card *card, const Hand *hand);

/* Puts the card on a deck, healed, unowned, and facing the way that the deck does. */
void card_return(Game *game, Card *card, Deck *deck);

/* `card_return`, followed by the card's Discarded effects. */
void card_discard(Game *game, Card *card, Deck *pile);
