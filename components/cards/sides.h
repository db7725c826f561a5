/* Friends and foes in a card game, for aiming effects. A hero is the entity whose Health stands for
 * a player, and a creature is a card with a Health. */
#pragma once

#include "generated/components.h"

/* Sides go by team, and where there are no teams, by hand. Either may be empty. */
typedef struct {
  Hand *hand;
  Text team;
} Side;

/* Of a hand, a hero, or a card: that of the hand which holds it or played it. */
Side side_of(const Game *game, Entity entity);

bool side_is_friend(const Game *game, Side a, Side b);

/* Its hand, or else the first hand of its team. */
Hand *side_hand(Game *game, Side side);

/* The side's own hero, and the one that it plays against. NO_ENTITY where there is none. */
Entity side_hero(Game *game, Side side);
Entity side_opponent(Game *game, Side side);

/* The first hand of another side, or NULL. */
Hand *side_opposing_hand(Game *game, Side side);

/* Whether a side's cards can reach the entity: they do not where both take turns, in two orders. */
bool side_reaches(const Game *game, Side side, Entity entity);

/* A target has a Health and is alive, and is no card in a deck or a hand. */
bool target_is_in_play(const Game *game, Entity entity);
Health *target_next(Game *game, const Health *after);
