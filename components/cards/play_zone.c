/* PlayZone: lays out played cards, and runs their effects each turn. See also play_rules.c. */
#include "generated/play_zone.h"

#include "components/cards/card.h"
#include "components/cards/carry.h"
#include "components/cards/dealing.h"
#include "components/cards/effects.h"
#include "components/cards/holder.h"
#include "components/cards/play_rules.h"
#include "components/turns/turns.h"

/* A deck that has yet to start deals to its zones then, once it has shuffled. */
void play_zone_start(Game *game, Entity self, PlayZone *zone) {
  Deck *deck =
      zone->start_with && !zone->dealt ? deck_require(game, self, &zone->deck, false) : NULL;
  if (deck && deck->started) deal_opening(game, deck, zone, LAYOUT_INSTANT);
  zone_turn_top_up(game, zone);
  holder_lay_out(game, self, LAYOUT_INSTANT);
}

void play_zone_update(Game *game, Entity self, PlayZone *zone) {
  zone_turn_top_up(game, zone);
  if (zone->needs_layout) holder_lay_out(game, self, LAYOUT_ANIMATED);
  component_sleep(game->world, &zone->base);
}

void play_zone_changed(Game *game, Entity self, PlayZone *zone, int property) {
  if (property == PLAY_ZONE_LAYOUT || property == PLAY_ZONE_SIZE || property == PLAY_ZONE_SPACING ||
      property == PLAY_ZONE_BACK_SPACING || property == PLAY_ZONE_COLUMNS ||
      property == PLAY_ZONE_TURN_TOP_UP)
    holder_invalidate(game, self);
}

void play_zone_entity_changed(Game *game, Entity self, PlayZone *zone, Entity child) {
  holder_invalidate(game, self);
  zone->is_counted = false; /* also while another component of its entity holds the cards */
}
bool play_zone_busy(const Game *game, Entity self, const PlayZone *zone) {
  return zone->needs_layout;
}

/* A card on no team acts in every turn. */
bool play_zone_broadcast(Game *game, Entity self, PlayZone *zone, const Notice *notice) {
  if (notice->kind != NOTICE_TURN_STARTED) return false;
  if (!game->world->pools[TYPE_CARD_EFFECT].state.count) return false;
  const TurnOrder *order = turn_order_of(game, notice->entity);
  for (Card **next = holder_list(game, self); *next; next++) {
    Card *card = *next;
    if (card->is_dying || !effects_happen(game, card, CARD_EFFECT_WHEN_EACH_TURN)) continue;
    Side side = side_of(game, card->base.entity);
    if (turns_order_of(game, side.hand ? side.hand->base.entity : self) != order) continue;
    if (side.team && !text_same(game->texts, side.team, order->current)) continue;
    card->acted_at = (int32_t)game->world->state.frame;
    effects_run(game, card, CARD_EFFECT_WHEN_EACH_TURN, side);
  }
  return true;
}

Verdict play_zone_act(Game *game, Entity self, PlayZone *zone, const Act *act) {
  return carry_act(game, (Holder){&zone->base, .zone = zone}, act);
}

void play_zone_moves(const Game *game, Entity self, const PlayZone *zone, Moves *moves) {
  Holder holder = holder_at(game, self);
  if (holder.zone) carry_list_moves(game, holder, moves);
}

void play_zone_do_draw(Game *game, Entity self, PlayZone *zone, int32_t count) {
  Deck *deck = deck_require(game, self, &zone->deck, false);
  if (deck) deal_cards(game, deck, self, count);
}

void play_zone_do_discard(Game *game, Entity self, PlayZone *zone) {
  if (!holder_top(game, self)) return;
  Deck *pile = deck_require(game, self, &zone->discard_pile, true);
  if (!pile) return;
  for (Card **card = holder_list(game, self); *card; card++) card_discard(game, *card, pile);
}

Rect play_zone_area(const Game *game, Entity self, const PlayZone *zone) {
  return rect_around(vec2(0, 0), zone->size);
}

Entity play_zone_get_top(const Game *game, Entity self, const PlayZone *zone) {
  const Card *top = holder_top(game, self);
  return top ? top->base.entity : NO_ENTITY;
}

int32_t play_zone_get_count(const Game *game, Entity self, const PlayZone *zone) {
  return holder_count(game, self);
}

bool play_zone_get_is_full(const Game *game, Entity self, const PlayZone *zone) {
  return zone->limit && holder_count(game, self) >= zone->limit;
}

bool play_zone_get_is_lit(const Game *game, Entity self, const PlayZone *zone) {
  return rules_highlights(game, self);
}

double play_zone_output_total(const Game *game, Entity self, const PlayZone *zone) {
  return holder_total(game, self);
}
