/* Hand: its turns, its mana, and the cards that come to it and leave it. A person's play is in
 * hand_input.c, and the computer's in hand_ai.c. */
#include "generated/hand.h"

#include <assert.h>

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

HandTurn hand_turn_state(const Game *game, const Hand *hand) {
  HandTurn turn = {.team = entity_team(game->world, hand->base.entity)};
  TurnOrder *order = turn.team ? turns_order_of(game, hand->base.entity) : NULL;
  if (!order || text_index_in(game->texts, order->teams.items, turn.team) < 0) return turn;
  turn.order = order;
  turn.has_turn = text_same(game->texts, order->current, turn.team);
  turn.is_automatic = hand->auto_play && turns_computer_plays(game, order, turn.team);
  return turn;
}

static bool has_taker(const Game *game, const Hand *hand) {
  return component_find_above(game->world, hand->base.entity, TYPE_TURN_TAKER) != NULL;
}

bool hand_may_act(const Game *game, const Hand *hand) {
  if (has_taker(game, hand)) return turns_may_act(game, hand->base.entity);
  HandTurn turn = hand_turn_state(game, hand);
  return !turn.order || turns_is_turn_of(game, turn.order, turn.team);
}

Verdict hand_refuse_turn(Game *game, const Hand *hand) {
  if (has_taker(game, hand)) return turns_refuse(game, hand->base.entity);
  HandTurn turn = hand_turn_state(game, hand);
  assert(turn.order); /* without one, a hand may always act */
  const char *team = game_chars(game, turn.team);
  if (turn.has_turn) return act_refuse(game, "%s's turn has not started yet.", team);
  return act_refuse(game, "It is %s's turn, not %s's.", game_chars(game, turn.order->current),
                    team);
}

bool hand_is_viewers(const Game *game, const Hand *hand, Text viewer) {
  HandTurn turn = hand_turn_state(game, hand);
  if (viewer) return text_same(game->texts, turn.team, viewer);
  const TurnOrder *order = turn.order;
  if (!order || turns_computer_plays(game, order, turn.team)) return false;
  TextSpan teams = text_items(game->texts, order->teams.items);
  size_t people = 0;
  for (size_t i = 0; i < teams.count; i++)
    people += !turns_computer_plays(game, order, teams.items[i]);
  return people == 1 || turns_is_turn_of(game, order, turn.team);
}

bool hand_broadcast(Game *game, Entity self, Hand *hand, const Notice *notice) {
  if (notice->kind != NOTICE_TURN_STARTED) return false;
  HandTurn turn = hand_turn_state(game, hand);
  if (turn.order != turn_order_of(game, notice->entity)) return false;
  hand_release_card(game, hand);
  hand->thought = 0;
  if (!turn.has_turn) return false;
  game_note(game, "%s's turn started", game_chars(game, turn.team));
  int32_t grown = add_without_overflow(hand->max_mana, hand->mana_growth);
  hand->max_mana = hand->mana_limit ? MAX(hand->max_mana, MIN(grown, hand->mana_limit)) : grown;
  if (hand->max_mana) hand->mana = hand->max_mana;
  hand_queue_draws(game, hand, hand->draw_each_turn);
  component_wake(game->world, &hand->base);
  return true;
}

/* Drawing. */

Deck *hand_deck(const Game *game, const Hand *hand) {
  return deck_find(game, hand->base.entity, &hand->deck, false);
}

bool hand_is_full(const Game *game, const Hand *hand) {
  return hand->limit && holder_count(game, hand->base.entity) >= hand->limit;
}

bool hand_draw_card(Game *game, Hand *hand) {
  Entity self = hand->base.entity;
  if (hand_is_full(game, hand)) return false;
  Deck *deck = deck_require(game, self, &hand->deck, false);
  Card *card = deck ? deck_offer(game, deck) : NULL;
  if (!card) return false;
  game_note(game, "%s drew %s from %s", entity_name(game->world, self), card_title(game, card),
            entity_name(game->world, deck->base.entity));
  if (!holder_receive(game, self, card)) return false;
  card->face_up = true;
  game_sound(game, deck->base.entity, deck->draw_sound);
  game_send(game, self, hand->draw_message, value_entity(card->base.entity));
  if (effects_happen(game, card, CARD_EFFECT_WHEN_DRAWN))
    effects_run(game, card, CARD_EFFECT_WHEN_DRAWN, side_of(game, self));
  return true;
}

static void queue_cards(Game *game, Hand *hand, PendingCards *pending, int32_t count) {
  if (count <= 0) return;
  pending->cards = add_without_overflow(pending->cards, count);
  pending->cause = game_cause(game);
  component_wake(game->world, &hand->base);
}

void hand_queue_draws(Game *game, Hand *hand, int32_t count) {
  queue_cards(game, hand, &hand->draws, count);
}

void hand_make_due_draw(Game *game, Hand *hand) {
  int32_t frame = (int32_t)game->world->state.frame;
  if (!hand->draws.cards || frame < hand->next_draw_at) return;
  game_resume_cause(game, hand->draws.cause);
  assert(hand->draws.cards > 0);
  hand->draws.cards--;
  if (!hand_draw_card(game, hand)) hand->draws.cards = 0;
  hand->next_draw_at = hand->draws.cards ? frame + game_frames_in(game, SECONDS_BETWEEN_DRAWS) : 0;
}

void hand_redeal(Game *game, Hand *hand) {
  hand->dealt = true;
  hand->draws.cards = hand->discards.cards = hand->next_draw_at = 0;
  game_note(game, "%s is dealt its startWith", entity_name(game->world, hand->base.entity));
  hand_queue_draws(game, hand, hand->start_with);
}

/* Discarding. */

void hand_queue_discards(Game *game, Hand *hand, int32_t count) {
  queue_cards(game, hand, &hand->discards, count);
}

static void discard_at_random(Game *game, Hand *hand) {
  Entity self = hand->base.entity;
  uint32_t left = (uint32_t)holder_count(game, self), wanted = (uint32_t)hand->discards.cards;
  hand->discards.cards = 0;
  game_resume_cause(game, hand->discards.cause);
  Deck *pile = left ? deck_require(game, self, &hand->discard_pile, true) : NULL;
  if (!pile) return;
  Card **cards = holder_list(game, self);
  for (; wanted && left; wanted--) {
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
  holder_lay_out(game, self, LAYOUT_INSTANT);
  /* A hand that was filled in the scene needs no deck. */
  if (!hand->dealt && (hand->deck.name || hand_deck(game, hand))) {
    game_note(game, "%s is dealt its startWith", entity_name(game->world, self));
    hand_queue_draws(game, hand, hand->start_with);
  }
  hand->dealt = true;
}

bool hand_busy(const Game *game, Entity self, const Hand *hand) {
  return hand->draws.cards || hand->discards.cards || hand->needs_layout;
}

/* One that the computer may play stays awake, as an edit or a move can bring it the turn. */
void hand_update(Game *game, Entity self, Hand *hand) {
  HandTurn turn = hand->auto_play ? hand_turn_state(game, hand) : (HandTurn){0};
  if (turn.has_turn && turn.is_automatic && !hand->draws.cards) hand_play_automatically(game, hand);
  if (hand->discards.cards) discard_at_random(game, hand);
  hand_make_due_draw(game, hand);
  if (hand->needs_layout) holder_lay_out(game, self, LAYOUT_ANIMATED);
  if (!hand->auto_play && !hand_busy(game, self, hand)) component_sleep(game->world, &hand->base);
}

void hand_changed(Game *game, Entity self, Hand *hand, int property) {
  if (property == HAND_HIDDEN)
    each_card (card, game, self) count_up(&card->alias_generation);
  if (property == HAND_SPACING || property == HAND_MAX_WIDTH || property == HAND_FAN)
    holder_invalidate(game, self);
}

void hand_entity_changed(Game *game, Entity self, Hand *hand, Entity child) {
  holder_invalidate(game, self);
  hand->is_counted = false; /* also while another component of its entity holds the cards */
}

void hand_do_draw(Game *game, Entity self, Hand *hand, int32_t count) {
  hand_queue_draws(game, hand, count);
}

void hand_do_gain_mana(Game *game, Entity self, Hand *hand, int32_t amount) {
  hand->mana = MAX(add_without_overflow(hand->mana, amount), 0);
}

Rect hand_area(const Game *game, Entity self, const Hand *hand) {
  Rect area = {0};
  each_card (card, game, self)
    area =
        rect_union(area, rect_around(entity_position(game->world, card->base.entity), card->size));
  return area;
}

int32_t hand_get_count(const Game *game, Entity self, const Hand *hand) {
  return holder_count(game, self);
}
double hand_output_total(const Game *game, Entity self, const Hand *hand) {
  return holder_total(game, self);
}
