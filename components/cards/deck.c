/* Deck: a pile that is shuffled, drawn from, refilled and gathered up again. */
#include "generated/deck.h"

#include "components/cards/card.h"
#include "components/cards/carry.h"
#include "components/cards/dealing.h"
#include "components/cards/deck.h"
#include "components/cards/hand.h"
#include "components/cards/holder.h"
#include "components/cards/play_rules.h"

static void shuffle(Game *game, Deck *deck, LayoutMode mode) {
  Entity self = deck->base.entity;
  Card **cards = holder_list(game, self);
  for (uint32_t left = (uint32_t)holder_count(game, self); left > 1; left--) {
    uint32_t pick = random_below(&game->state.random, left);
    Card *card = cards[pick];
    cards[pick] = cards[left - 1];
    cards[left - 1] = card;
  }
  entity_put_last(game->world, (Component *const *)cards);
  holder_lay_out(game, self, mode);
  count_up(&deck->shuffles);
  deck->shaken_at = (int32_t)game->world->state.frame;
  game_sound(game, self, deck->shuffle_sound);
  game_send(game, self, deck->shuffle_message, value_entity(self));
}

static bool opens_with(const Game *game, const PlayZone *zone, const Deck *deck) {
  return zone->start_with && zone_deck(game, zone) == deck;
}

void deck_start(Game *game, Entity self, Deck *deck) {
  bool is_new = !deck->started;
  deck->started = true;
  Error error;
  Check check = game_check(game, &error);
  if (is_new && deck->table && !deck_make_cards(game, deck, &check))
    game_fail(game, &deck->base, &check);
  if (is_new && deck->shuffle_on_start)
    shuffle(game, deck, LAYOUT_INSTANT);
  else
    holder_lay_out(game, self, LAYOUT_INSTANT);
  for (PlayZone *zone = play_zone_first(game); zone; zone = play_zone_next(game, zone))
    if (opens_with(game, zone, deck)) deal_opening(game, deck, zone, LAYOUT_INSTANT);
}

void deck_update(Game *game, Entity self, Deck *deck) {
  if (deck->needs_layout) holder_lay_out(game, self, LAYOUT_ANIMATED);
  component_sleep(game->world, &deck->base);
}

void deck_changed(Game *game, Entity self, Deck *deck, int property) {
  if (property == DECK_SPREAD) holder_invalidate(game, self);
  if (property == DECK_FACE_UP)
    each_card (card, game, self) card->face_up = deck->face_up;
}

void deck_entity_changed(Game *game, Entity self, Deck *deck, Entity child) {
  holder_invalidate(game, self);
}
bool deck_busy(const Game *game, Entity self, const Deck *deck) { return deck->needs_layout; }

/* Drawing. */

/* The other deck, where it has cards to give. */
static Deck *refill_of(const Game *game, const Deck *deck) {
  if (!deck->refill_from.name) return NULL;
  Deck *pile = deck_find(game, deck->base.entity, &deck->refill_from, true);
  return pile && holder_top(game, pile->base.entity) ? pile : NULL;
}

bool deck_answers_draw(const Game *game, const Deck *deck) {
  return holder_top(game, deck->base.entity) || refill_of(game, deck) || deck->empty_message;
}

static void refill(Game *game, Deck *deck) {
  Entity self = deck->base.entity;
  if (!deck_require(game, self, &deck->refill_from, true)) return;
  Deck *pile = refill_of(game, deck);
  if (!pile) return;
  game_note(game, "%s had run out, and was refilled from %s", entity_name(game->world, self),
            entity_name(game->world, pile->base.entity));
  if (!deck->shuffle_on_refill) {
    Card **cards = holder_list(game, pile->base.entity);
    for (int32_t i = holder_count(game, pile->base.entity); i--;) card_return(game, cards[i], deck);
    return;
  }
  for (Card **card = holder_list(game, pile->base.entity); *card; card++)
    card_return(game, *card, deck);
  shuffle(game, deck, LAYOUT_ANIMATED);
}

Card *deck_offer(Game *game, Deck *deck) {
  Entity self = deck->base.entity;
  if (!holder_top(game, self) && deck->refill_from.name) refill(game, deck);
  Card *top = holder_top(game, self);
  if (!top) game_send(game, self, deck->empty_message, value_entity(self));
  return top;
}

/* Of the hands that draw from it, the one whose turn it is or is about to be, else the first. */
static Hand *hand_to_deal_to(Game *game, Deck *deck) {
  Hand *first = NULL;
  for (Hand *hand = hand_first(game); hand; hand = hand_next(game, hand)) {
    if (hand_deck(game, hand) != deck) continue;
    if (hand_turn_state(game, hand).has_turn) return hand;
    if (!first) first = hand;
  }
  return first;
}

/* With no drawTo, hands take the clicks that draw, and this explains one that no hand wants. */
Verdict deck_act(Game *game, Entity self, Deck *deck, const Act *act) {
  Verdict verdict = carry_act(game, (Holder){&deck->base, .deck = deck}, act);
  if (verdict != VERDICT_IGNORED) return verdict;
  if (deck->draw_to.items) return deal_act(game, deck, act);
  if (act->type != ACT_CLICK || !act->entity.slot ||
      !entity_is_inside(game->world, act->entity, self) || hand_to_deal_to(game, deck))
    return VERDICT_IGNORED;
  return act_refuse(game, "No hand draws from \"%s\".", entity_name(game->world, self));
}

void deck_moves(const Game *game, Entity self, const Deck *deck, Moves *moves) {
  carry_list_moves(game, holder_at(game, self), moves);
  if (deck->draw_to.items) deal_list_moves(game, deck, moves);
}

/* Actions. */

void deck_do_draw(Game *game, Entity self, Deck *deck, int32_t count) {
  if (deck->draw_to.items) {
    deal_round(game, deck, count);
    return;
  }
  Hand *hand = hand_to_deal_to(game, deck);
  if (!hand) {
    game_warn(game, self, "no_hand", "No hand draws from \"%s\". Name it in a Hand's deck.",
              entity_name(game->world, self));
    return;
  }
  hand_queue_draws(game, hand, count);
  hand_make_due_draw(game, hand);
}

void deck_do_add_card(Game *game, Entity self, Deck *deck, Text row) {
  Error error;
  Check check = game_check(game, &error);
  if (deck_make_card(game, deck, row, &check))
    holder_lay_out(game, self, LAYOUT_INSTANT);
  else
    game_warn(game, self, "bad_action_value", "The Deck on \"%.100s\" can't add a card: %s",
              entity_name(game->world, self), error.message);
}

void deck_do_shuffle(Game *game, Entity self, Deck *deck) { shuffle(game, deck, LAYOUT_ANIMATED); }

void deck_do_restart(Game *game, Entity self, Deck *deck) {
  for (Card *card = card_first(game); card; card = card_next(game, card))
    if (card_home(game, card) == deck) card_return(game, card, deck);
  shuffle(game, deck, LAYOUT_ANIMATED);
  for (Hand *hand = hand_first(game); hand; hand = hand_next(game, hand))
    if (hand_deck(game, hand) == deck) hand_redeal(game, hand);
  for (PlayZone *zone = play_zone_first(game); zone; zone = play_zone_next(game, zone)) {
    if (!opens_with(game, zone, deck)) continue;
    zone->dealt = false;
    deal_opening(game, deck, zone, LAYOUT_ANIMATED);
  }
}

/* Readings. */

Rect deck_area(const Game *game, Entity self, const Deck *deck) {
  double height = deck->spread * MAX(holder_count(game, self) - 1, 0);
  return rect_union(rect_around(vec2(0, 0), deck->size), rect_around(vec2(0, -height), deck->size));
}

Entity deck_get_top(const Game *game, Entity self, const Deck *deck) {
  const Card *top = holder_top(game, self);
  return top ? top->base.entity : NO_ENTITY;
}

int32_t deck_get_count(const Game *game, Entity self, const Deck *deck) {
  return holder_count(game, self);
}
bool deck_get_is_lit(const Game *game, Entity self, const Deck *deck) {
  return rules_highlights(game, self);
}
