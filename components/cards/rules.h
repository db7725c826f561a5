/* The rules of playing a card. Drags, clicks, keys, the list of moves, a zone's light and the
 * computer all ask here, so they cannot disagree. */
#pragma once

#include "generated/components.h"

/* In the order in which they are checked. */
typedef enum {
  OBJECTION_NONE,
  OBJECTION_TURN,
  OBJECTION_NO_PLACE,
  OBJECTION_NO_DROPS,
  OBJECTION_KIND,
  OBJECTION_FROM,
  OBJECTION_FULL,
  OBJECTION_COST,
  OBJECTION_TARGET,
} Objection;

typedef struct {
  const Hand *hand;
  const Card *card;
  PlayZone *zone; /* where it goes, or else */
  Deck *pile;
  Entity target; /* of a card with a Chosen effect */
  Objection objection;
} Play;

/* What comes of letting go of a card over `aim`: a zone, a deck, a target or NO_ENTITY. */
Play rules_judge(const Game *game, const Hand *hand, const Card *card, Entity aim);

/* The play on the zone that comes nearest to taking it. */
Play rules_judge_anywhere(const Game *game, const Hand *hand, const Card *card);

/* The aims that would be taken while the hand may act, one after another from NULL: zones or
 * targets, then piles. */
const Part *rules_next_aim(const Game *game, const Hand *hand, const Card *card, const Part *after);

/* Whether a card that would be taken is held over this zone, deck or target. */
bool rules_invite(const Game *game, Entity aim);

/* For a play with an objection, and for one with none. */
Verdict rules_refuse(Game *game, const Play *play);
void rules_carry_out(Game *game, const Play *play);
