#include "components/cards/dealing.h"

#include "components/cards/card.h"
#include "components/cards/carry.h"
#include "components/cards/deck.h"
#include "components/turns/turns.h"

Deck *zone_deck(const Game *game, const PlayZone *zone) {
  return deck_find(game, zone->base.entity, &zone->deck, false);
}

void zone_turn_top_up(Game *game, PlayZone *zone) {
  Card *top = zone->turn_top_up ? holder_top(game, zone->base.entity) : NULL;
  if (!top || top->face_up) return;
  game_note(game, "%s turned its top card up", entity_name(game->world, zone->base.entity));
  top->face_up = true;
  top->is_unseen = false;
  count_up(&top->alias_generation);
}

static bool has_room(const Game *game, const Deck *deck, Holder to) {
  if (to.zone) return !play_zone_get_is_full(game, to.component->entity, to.zone);
  return to.deck && to.deck != deck;
}

/* A deck that refills from the pile that it deals to would go round for ever. */
static bool can_go_on(const Game *game, const Deck *deck, Holder to) {
  return has_room(game, deck, to) && (to.zone || holder_top(game, deck->base.entity));
}

static int32_t deal_quietly(Game *game, Deck *deck, Entity place, int32_t count) {
  Holder to = holder_at(game, place);
  int32_t dealt = 0;
  for (; dealt < count && can_go_on(game, deck, to); dealt++) {
    Card *card = deck_offer(game, deck);
    if (!card) break;
    game_note(game, "%s dealt %s to %s", entity_name(game->world, deck->base.entity),
              card_title(game, card), entity_name(game->world, place));
    if (!card->first_deck.slot) card->first_deck = deck->base.entity; /* it has yet to start */
    if (!holder_receive(game, place, card)) break;
    card->face_up = to.deck ? to.deck->face_up : to.zone->face_up && !to.zone->deal_face_down;
    card->is_unseen &= !card->face_up;
  }
  if (to.zone) zone_turn_top_up(game, to.zone);
  return dealt;
}

void deal_cards(Game *game, Deck *deck, Entity to, int32_t count) {
  if (deal_quietly(game, deck, to, count)) game_sound(game, deck->base.entity, deck->draw_sound);
}

static Entities places_of(const Game *game, const Deck *deck) {
  Entities places = {0};
  TextSpan names = text_items(game->texts, deck->draw_to.items);
  array_each (name, &names) lookup_all_nearest(game->world, deck->base.entity, *name, &places);
  return places;
}

void deal_round(Game *game, Deck *deck, int32_t count) {
  if (!count || !deck_offer(game, deck)) return;
  Entities places = places_of(game, deck);
  bool has_dealt = false;
  array_each (place, &places) has_dealt |= deal_quietly(game, deck, *place, count) > 0;
  array_free(&places);
  if (has_dealt) game_sound(game, deck->base.entity, deck->draw_sound);
}

void deal_opening(Game *game, Deck *deck, PlayZone *zone, LayoutMode mode) {
  if (zone->dealt || !zone->start_with) return;
  Entity self = zone->base.entity;
  zone->dealt = true;
  deal_quietly(game, deck, self, zone->start_with);
  if (mode == LAYOUT_ANIMATED) return;
  each_card (card, game, self) card->slide = (Slide){0};
  holder_lay_out(game, self, LAYOUT_INSTANT);
}

/* By a player. */

/* NULL where a draw would do something. Otherwise what follows the deck's name in the refusal. */
static const char *why_not_deal(const Game *game, const Deck *deck) {
  if (!deck->click_to_draw) return "can't be drawn from: its clickToDraw is off";
  if (!holder_count(game, deck->base.entity))
    return deck_answers_draw(game, deck) ? NULL : "is empty";
  Entities places = places_of(game, deck);
  bool any_has_room = false;
  array_each (place, &places) any_has_room |= has_room(game, deck, holder_at(game, *place));
  array_free(&places);
  return any_has_room ? NULL : "has nowhere to deal to: no zone or pile in its drawTo has room";
}

Verdict deal_act(Game *game, Deck *deck, const Act *act) {
  Entity self = deck->base.entity;
  bool is_key = act->type <= ACT_HOLD && act->name == TEXT_DRAW;
  bool is_click = act->type == ACT_CLICK && act->entity.slot &&
                  entity_is_inside(game->world, act->entity, self);
  if (!is_key && !is_click) return VERDICT_IGNORED;
  if (!carry_may_act(game, self, act->team))
    return is_key ? VERDICT_IGNORED : carry_refuse_player(game, self, act->team);
  const char *why_not = why_not_deal(game, deck);
  if (why_not) return act_refuse(game, "\"%s\" %s.", entity_name(game->world, self), why_not);
  carry_release_all(game);
  if (holder_top(game, self))
    deal_round(game, deck, deck->draw_count);
  else if (deck_offer(game, deck))
    game_sound(game, self, deck->shuffle_on_refill ? 0 : deck->shuffle_sound);
  return VERDICT_TAKEN;
}

void deal_list_moves(const Game *game, const Deck *deck, Moves *moves) {
  Entity self = deck->base.entity;
  if (carry_may_act(game, self, moves->team) && !turns_is_computer(game, self) &&
      !why_not_deal(game, deck) && game_shows(game, self))
    array_push(&moves->acts, (Act){ACT_CLICK, moves->team, .entity = self});
}
