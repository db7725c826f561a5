/* The rules of playing a card. Drags, clicks, keys, the list of moves, a zone's light and the
 * computer all ask here, so they cannot disagree. */
#pragma once

#include "generated/components.h"

/* In the order in which they are checked. */
typedef enum {
  PLAY_OK,
  PLAY_OUT_OF_TURN,
  PLAY_NO_PLACE,
  PLAY_NO_DROPS,
  PLAY_WRONG_KIND,
  PLAY_WRONG_SOURCE,
  PLAY_ZONE_FULL,
  PLAY_SCRIPT_REFUSES,
  PLAY_NO_MANA,
  PLAY_BAD_TARGET,
} PlayError;

typedef struct {
  const Hand *hand;
  const Card *card;
  PlayZone *zone; /* where it goes, or else */
  Deck *pile;
  Entity target; /* of a card with a Chosen effect */
  PlayError error;
} Play;

/* Cards that come to a zone: `card`, and the `count` less one that lie on it. */
typedef struct {
  Entity source; /* the hand, zone or deck that they are in */
  Text team;
  const Card *card; /* NULL for the top of a face-down deck in a seat's view */
  int32_t count;
} Offer;

/* A zone's own rules, and the refusal for an error that they gave. */
PlayError rules_check_offer(const Game *game, const PlayZone *zone, Offer offer);
Verdict rules_refuse_offer(Game *game, const PlayZone *zone, Offer offer, PlayError error);

/* A question to a zone's entity, for its scripts, with a CardQuestion. */
extern const char NOTICE_CARD_OFFERED[];

typedef struct {
  Entity card; /* NO_ENTITY where a seat can't see it: then a script that needs it refuses */
  Text team;
  bool is_refused;
  Text reason; /* may be empty */
} CardQuestion;

/* For a card that has come onto a zone: counts it as played, and starts its discardAfter. */
void rules_count_play(Game *game, PlayZone *zone, Card *card);

/* What comes of letting go of a card over `aim`: a zone, a deck, a target or NO_ENTITY. */
Play rules_check_play(const Game *game, const Hand *hand, const Card *card, Entity aim);

/* The play on the zone that comes nearest to taking it. */
Play rules_check_any_zone(const Game *game, const Hand *hand, const Card *card);

/* Iterates, from NULL, over where the card could be played in turn: zones or targets, then
 * piles. */
const Component *rules_next_aim(const Game *game, const Hand *hand, const Card *card,
                                const Component *after);

/* Whether a card that would be taken is held over this zone, deck or target. */
bool rules_highlights(const Game *game, Entity aim);

/* `rules_refuse` is for a play with an error, and `rules_play` for one without. */
Verdict rules_refuse(Game *game, const Play *play);
void rules_play(Game *game, const Play *play);
