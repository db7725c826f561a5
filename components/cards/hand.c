/* Hand: its turns, its mana, and the cards that come to it and leave it. A person's play is in
 * hand_input.c, and the computer's in hand_computer.c. */
#include "generated/hand.h"

#include "components/cards/card.h"
#include "components/cards/deck.h"
#include "components/cards/effects.h"
#include "components/cards/hand.h"
#include "components/cards/holder.h"
#include "components/turns/turns.h"

static const double SECONDS_BETWEEN_DRAWS = 0.1;

static int32_t add_without_overflow(int32_t a, int32_t b) { return clamp_to_int((double)a + b); }

/* Turns. */

Text hand_get_team(const Game *game, Entity self, const Hand *hand) {
  return entity_team(game->world, self);
}

Standing hand_standing(const Game *game, const Hand *hand) {
  Standing standing = {.team = entity_team(game->world, hand->part.entity)};
  TurnOrder *order = standing.team ? turns_order_of(game, hand->part.entity) : NULL;
  if (!order || text_index_in(game->texts, order->teams.items, standing.team) < 0) return standing;
  standing.order = order;
  standing.has_turn = text_same(game->texts, order->current, standing.team);
  standing.is_automatic = hand->auto_play && turns_computer_plays(game, order, standing.team);
  return standing;
}

static bool has_taker(const Game *game, const Hand *hand) {
  return part_find_above(game->world, hand->part.entity, TYPE_TURN_TAKER) != NULL;
}

bool hand_may_act(const Game *game, const Hand *hand) {
  if (has_taker(game, hand)) return turns_may_act(game, hand->part.entity);
  Standing standing = hand_standing(game, hand);
  return !standing.order || turns_is_turn_of(game, standing.order, standing.team);
}

Verdict hand_refuse_turn(Game *game, const Hand *hand) {
  if (has_taker(game, hand)) return turns_refuse(game, hand->part.entity);
  Standing standing = hand_standing(game, hand);
  const char *team = game_chars(game, standing.team);
  if (standing.has_turn) return act_refuse(game, "%s's turn has not started yet.", team);
  return act_refuse(game, "It is %s's turn, not %s's.", game_chars(game, standing.order->current),
                    team);
}

bool hand_is_viewers(const Game *game, const Hand *hand, Text viewer) {
  Standing standing = hand_standing(game, hand);
  if (viewer) return text_same(game->texts, standing.team, viewer);
  const TurnOrder *order = standing.order;
  if (!order || turns_computer_plays(game, order, standing.team)) return false;
  TextSpan teams = text_items(game->texts, order->teams.items);
  size_t people = 0;
  for (size_t i = 0; i < teams.count; i++)
    people += !turns_computer_plays(game, order, teams.items[i]);
  return people == 1 || turns_is_turn_of(game, order, standing.team);
}

void hand_turn(Game *game, Entity self, Hand *hand, Entity order) {
  Standing standing = hand_standing(game, hand);
  if (standing.order != turn_order_of(game, order)) return;
  hand_let_go(game, hand);
  hand->thought = 0;
  if (!standing.has_turn) return;
  game_note(game, "%s's turn started", game_chars(game, standing.team));
  int32_t grown = add_without_overflow(hand->max_mana, hand->mana_growth);
  hand->max_mana = hand->mana_limit ? MAX(hand->max_mana, MIN(grown, hand->mana_limit)) : grown;
  if (hand->max_mana) hand->mana = hand->max_mana;
  hand_owe_draws(game, hand, hand->draw_each_turn);
  part_wake(game->world, &hand->part);
}

void hand_gain_mana(Hand *hand, int32_t amount) {
  hand->mana = MAX(add_without_overflow(hand->mana, amount), 0);
}

/* Drawing. */

Deck *hand_deck(const Game *game, const Hand *hand) {
  return deck_find(game, hand->part.entity, &hand->deck, false);
}

bool hand_is_full(const Game *game, const Hand *hand) {
  return hand->limit && holder_count(game, hand->part.entity) >= hand->limit;
}

bool hand_draw_card(Game *game, Hand *hand) {
  Entity self = hand->part.entity;
  if (hand_is_full(game, hand)) return false;
  Deck *deck = deck_require(game, self, &hand->deck, false);
  Card *card = deck ? deck_offer(game, deck) : NULL;
  if (!card) return false;
  game_note(game, "%s drew %s from %s", entity_name(game->world, self), card_title(game, card),
            entity_name(game->world, deck->part.entity));
  if (!holder_receive(game, self, card)) return false;
  card->face_up = true;
  game_sound(game, deck->part.entity, deck->draw_sound);
  game_send(game, self, hand->draw_message, value_entity(card->part.entity));
  if (effects_happen(game, card, CARD_EFFECT_WHEN_DRAWN))
    effects_run(game, card, CARD_EFFECT_WHEN_DRAWN, side_of(game, self));
  return true;
}

static void owe(Game *game, Hand *hand, Debt *debt, int32_t count) {
  if (count <= 0) return;
  debt->cards = add_without_overflow(debt->cards, count);
  debt->cause = game_cause(game);
  part_wake(game->world, &hand->part);
}

void hand_owe_draws(Game *game, Hand *hand, int32_t count) { owe(game, hand, &hand->draws, count); }

void hand_make_due_draw(Game *game, Hand *hand) {
  int32_t frame = (int32_t)game->world->tally.frame;
  if (!hand->draws.cards || frame < hand->next_draw_at) return;
  game_because(game, hand->draws.cause);
  hand->draws.cards--;
  if (!hand_draw_card(game, hand)) hand->draws.cards = 0;
  hand->next_draw_at = hand->draws.cards ? frame + game_frames_in(game, SECONDS_BETWEEN_DRAWS) : 0;
}

void hand_deal_afresh(Game *game, Hand *hand) {
  hand->dealt = true;
  hand->draws.cards = hand->discards.cards = hand->next_draw_at = 0;
  game_note(game, "%s is dealt its startWith", entity_name(game->world, hand->part.entity));
  hand_owe_draws(game, hand, hand->start_with);
}

/* Discarding. */

void hand_owe_discards(Game *game, Hand *hand, int32_t count) {
  owe(game, hand, &hand->discards, count);
}

static void discard_at_random(Game *game, Hand *hand) {
  Entity self = hand->part.entity;
  uint32_t left = (uint32_t)holder_count(game, self), owed = (uint32_t)hand->discards.cards;
  hand->discards.cards = 0;
  game_because(game, hand->discards.cause);
  Deck *pile = left ? deck_require(game, self, &hand->discard_pile, true) : NULL;
  if (!pile) return;
  Card **cards = holder_list(game, self);
  for (; owed && left; owed--) {
    uint32_t pick = random_below(&game->state.random, left);
    Card *card = cards[pick];
    cards[pick] = cards[--left];
    if (holder_of(game, card).hand == hand) card_discard(game, card, pile);
  }
}

/* A card's Discarded effect may do this again, so the hand is emptied before any of them runs. */
void hand_do_discard(Game *game, Entity self, Hand *hand) {
  Deck *pile = holder_top(game, self) ? deck_require(game, self, &hand->discard_pile, true) : NULL;
  if (!pile) return;
  Card **cards = holder_list(game, self);
  for (Card **card = cards; *card; card++) card_return(game, *card, pile);
  for (Card **card = cards; *card; card++)
    effects_run(game, *card, CARD_EFFECT_WHEN_DISCARDED, side_of(game, self));
}

/* Hooks, actions and readings. */

void hand_start(Game *game, Entity self, Hand *hand) {
  holder_tidy(game, self, TIDY_AT_ONCE);
  /* A hand that was filled in the scene needs no deck. */
  if (!hand->dealt && (hand->deck.name || hand_deck(game, hand))) {
    game_note(game, "%s is dealt its startWith", entity_name(game->world, self));
    hand_owe_draws(game, hand, hand->start_with);
  }
  hand->dealt = true;
}

bool hand_busy(const Game *game, Entity self, const Hand *hand) {
  return hand->draws.cards || hand->discards.cards || hand->is_untidy;
}

/* It stays awake for its whole turn, as its team may be handed to the computer at any time. */
void hand_update(Game *game, Entity self, Hand *hand) {
  Standing standing = hand_standing(game, hand);
  if (standing.has_turn && standing.is_automatic && !hand->draws.cards)
    hand_play_automatically(game, hand);
  if (hand->discards.cards) discard_at_random(game, hand);
  hand_make_due_draw(game, hand);
  if (hand->is_untidy) holder_tidy(game, self, TIDY_SLIDING);
  if (!standing.has_turn && !hand_busy(game, self, hand)) part_sleep(game->world, &hand->part);
}

void hand_changed(Game *game, Entity self, Hand *hand, int property) {
  if (property == HAND_HIDDEN)
    each_card (card, game, self) count_up(&card->hidings);
  if (property == HAND_SPACING || property == HAND_MAX_WIDTH || property == HAND_FAN)
    holder_disturb(game, self);
}

void hand_regroup(Game *game, Entity self, Hand *hand) {
  if (hand->is_counted || !hand->is_untidy) holder_disturb(game, self);
}

void hand_do_draw(Game *game, Entity self, Hand *hand, int32_t count) {
  hand_owe_draws(game, hand, count);
}

void hand_do_gain_mana(Game *game, Entity self, Hand *hand, int32_t amount) {
  hand_gain_mana(hand, amount);
}

Rect hand_area(const Game *game, Entity self, const Hand *hand) {
  Rect area = {0};
  each_card (card, game, self)
    area =
        rect_union(area, rect_around(entity_position(game->world, card->part.entity), card->size));
  return area;
}

int32_t hand_get_count(const Game *game, Entity self, const Hand *hand) {
  return holder_count(game, self);
}
double hand_output_total(const Game *game, Entity self, const Hand *hand) {
  return holder_total(game, self);
}
