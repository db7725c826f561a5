#include "components/cards/sides.h"

#include "components/cards/card.h"
#include "components/cards/holder.h"
#include "components/turns/turns.h"

static Entity named_hero(const Game *game, Hand *hand) {
  return hand->hero.name ? link_peek(game->world, hand->base.entity, &hand->hero) : NO_ENTITY;
}

/* A card that began on a zone is of the side whose row that is. */
static Hand *hand_owning_card(const Game *game, Card *card) {
  Holder holder = holder_of(game, card);
  Hand *hand = holder.hand ? holder.hand : card_player(game, card);
  if (hand || !holder.zone) return hand;
  TextSpan names = text_items(game->texts, holder.zone->from.items);
  if (names.count != 1) return NULL;
  return hand_of(game, lookup_nearest(game->world, holder.component->entity, names.items[0]));
}

static Hand *owning_hand(const Game *game, Entity entity) {
  Hand *hand = hand_of(game, entity);
  Card *card = card_of(game, entity);
  if (!hand && card) hand = hand_owning_card(game, card);
  if (hand) return hand;
  for (hand = hand_first(game); hand; hand = hand_next(game, hand))
    if (entity_equal(named_hero(game, hand), entity)) return hand;
  return NULL;
}

Side side_of(const Game *game, Entity entity) {
  Hand *hand = owning_hand(game, entity);
  return (Side){hand, entity_team(game->world, hand ? hand->base.entity : entity)};
}

bool side_is_friend(const Game *game, Side a, Side b) {
  if (a.team && b.team) return text_same(game->texts, a.team, b.team);
  return a.hand && a.hand == b.hand;
}

Hand *side_hand(Game *game, Side side) {
  if (side.hand) return side.hand;
  for (Hand *hand = hand_first(game); hand; hand = hand_next(game, hand))
    if (side_is_friend(game, side, side_of(game, hand->base.entity))) return hand;
  return NULL;
}

bool side_reaches(const Game *game, Side side, Entity entity) {
  const TurnOrder *own = side.hand ? turns_order_of(game, side.hand->base.entity) : NULL;
  const TurnOrder *other = own ? turns_order_of(game, entity) : NULL;
  return !other || other == own;
}

static Entity first_hero(Game *game, Side side, bool is_friend) {
  for (Health *target = target_next(game, NULL); target; target = target_next(game, target)) {
    Entity entity = target->base.entity;
    if (!card_of(game, entity) && side_is_friend(game, side, side_of(game, entity)) == is_friend &&
        side_reaches(game, side, entity))
      return entity;
  }
  return NO_ENTITY;
}

Entity side_hero(Game *game, Side side) {
  Hand *hand = side_hand(game, side);
  return hand && hand->hero.name ? named_hero(game, hand) : first_hero(game, side, true);
}

/* One whose hero has fallen is passed over, so that a game of three goes on between the others. */
Hand *side_opposing_hand(Game *game, Side side) {
  for (Hand *hand = hand_first(game); hand; hand = hand_next(game, hand)) {
    Entity entity = hand->base.entity;
    if (side_is_friend(game, side, side_of(game, entity)) || !side_reaches(game, side, entity))
      continue;
    Entity hero = named_hero(game, hand);
    bool has_fallen =
        hero.slot ? health_of(game, hero) && !target_is_in_play(game, hero) : hand->hero.name != 0;
    if (!has_fallen) return hand;
  }
  return NULL;
}

Entity side_opponent(Game *game, Side side) {
  Hand *hand = side_opposing_hand(game, side);
  Entity hero = hand ? side_hero(game, side_of(game, hand->base.entity)) : NO_ENTITY;
  return hero.slot ? hero : first_hero(game, side, false);
}

bool target_is_in_play(const Game *game, Entity entity) {
  Health *health = health_of(game, entity);
  if (!health || !entity_is_active(game->world, entity)) return false;
  if (health_get_is_dead(game, entity, health)) return false;
  const Card *card = card_of(game, entity);
  Holder holder = card ? holder_of(game, card) : (Holder){0};
  return !holder.deck && !holder.hand;
}

Health *target_next(Game *game, const Health *after) {
  Health *health = after ? health_next(game, after) : health_first(game);
  while (health && !target_is_in_play(game, health->base.entity))
    health = health_next(game, health);
  return health;
}
