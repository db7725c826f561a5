#include "components/cards/carry.h"

#include "components/cards/card.h"
#include "components/cards/dealing.h"
#include "components/cards/hand.h"
#include "components/cards/play_rules.h"
#include "components/turns/turns.h"

/* As both schemas list them. */
typedef enum { TAKE_NONE, TAKE_TOP, TAKE_STACK, TAKE_ANY } Take;

static Take take_of(Holder holder) {
  if (holder.zone) return (Take)holder.zone->take_from;
  if (!holder.deck || holder.deck->take_from == DECK_TAKE_FROM_NONE) return TAKE_NONE;
  return holder.deck->face_up ? (Take)holder.deck->take_from : TAKE_TOP;
}

bool carry_is_open(Holder holder) { return take_of(holder) != TAKE_NONE; }

static Carry *carry_of(Holder holder) {
  return holder.zone ? &holder.zone->carry : holder.deck ? &holder.deck->carry : NULL;
}

/* Iterates, from NULL, over the zones and then the decks. */
static Component *next_place(const Game *game, const Component *after) {
  if (after && component_id_type(after->id) == TYPE_DECK)
    return component_next_of_type(game->world, TYPE_DECK, after);
  Component *zone = component_next_of_type(game->world, TYPE_PLAY_ZONE, after);
  return zone ? zone : component_next_of_type(game->world, TYPE_DECK, NULL);
}

/* The rules. */

bool carry_may_act(const Game *game, Entity holder, Text team) {
  return act_concerns(game, team, entity_team(game->world, holder)) && turns_may_act(game, holder);
}

Verdict carry_refuse_player(Game *game, Entity holder, Text team) {
  Text owner = entity_team(game->world, holder);
  if (act_concerns(game, team, owner)) return turns_refuse(game, holder);
  return act_refuse(game, "Only %s may take cards from \"%s\".", game_chars(game, owner),
                    entity_name(game->world, holder));
}

/* What would be lifted with a card. The count is 0 where it can't be taken. */
static Offer lift(const Game *game, const Card *card, Text team) {
  Holder from = holder_of(game, card);
  Entity source = from.component->entity;
  Offer offer = {source, team ? team : entity_team(game->world, source), card};
  Take take = take_of(from);
  if (take == TAKE_ANY || (take == TAKE_TOP && !holder_card_above(game, card))) offer.count = 1;
  if (take == TAKE_STACK && card->face_up)
    for (; card; card = holder_card_above(game, card)) offer.count++;
  return offer;
}

static PlayError drop_error(const Game *game, Offer offer, Entity aim) {
  Holder to = holder_at(game, aim);
  if (entity_equal(aim, offer.source) || (!to.zone && !to.deck)) return PLAY_NO_PLACE;
  if (to.deck) return to.deck->takes_drops ? PLAY_OK : PLAY_NO_DROPS;
  return rules_check_offer(game, to.zone, offer);
}

/* The zone or deck that an act means. Where they overlap, one that takes the cards comes first. */
static Entity aim_of(const Game *game, Offer offer, const Act *act) {
  Entity found = NO_ENTITY;
  if (!act->has_position) {
    found = act->type == ACT_DRAG ? act->to : act->entity;
    while (found.slot && !holder_at(game, found).component)
      found = entity_parent(game->world, found);
    return found;
  }
  for (const Component *place = NULL; (place = next_place(game, place));) {
    TypeSet type = TYPES(component_id_type(place->id));
    if (!game_area_contains(game, place->entity, type, act->position) ||
        !game_shows(game, place->entity))
      continue;
    if (!drop_error(game, offer, place->entity)) return place->entity;
    if (!found.slot) found = place->entity;
  }
  return found;
}

static void list_drags(const Game *game, Offer offer, Entity dragged, Moves *moves) {
  if (!offer.count || !game_shows(game, dragged)) return;
  for (const Component *place = NULL; (place = next_place(game, place));)
    if (game_shows(game, place->entity) && !drop_error(game, offer, place->entity))
      array_push(&moves->acts, (Act){ACT_DRAG, offer.team, .entity = dragged, .to = place->entity});
}

void carry_list_moves(const Game *game, Holder from, Moves *moves) {
  if (!carry_is_open(from)) return;
  Entity self = from.component->entity;
  if (!carry_may_act(game, self, moves->team) || turns_is_computer(game, self)) return;
  each_card (card, game, self)
    list_drags(game, lift(game, card, moves->team), card->base.entity, moves);
  /* A seat's view has only the count of a face-down deck, and a drag of the deck takes its top. */
  if (game->viewer && !holder_top(game, self) && holder_count(game, self)) {
    Text team = moves->team ? moves->team : entity_team(game->world, self);
    list_drags(game, (Offer){self, team, .count = 1}, self, moves);
  }
}

/* What is carried. */

/* Its count is 0 where nothing is, or an edit or a script has moved the card since. */
static Offer carried_from(const Game *game, Holder from) {
  const Carry *carry = carry_of(from);
  if (!carry || !carry->card.slot || !entity_is_active(game->world, carry->card)) return (Offer){0};
  const Card *card = card_of(game, carry->card);
  if (!card || holder_of(game, card).component != from.component) return (Offer){0};
  return lift(game, card, carry->team);
}

static Offer carried_anywhere(const Game *game) {
  for (const Component *place = NULL; (place = next_place(game, place));) {
    Offer offer = carried_from(game, holder_at(game, place->entity));
    if (offer.count) return offer;
  }
  return (Offer){0};
}

const Carry *carry_of_card(const Game *game, const Card *card) {
  Holder from = holder_of(game, card);
  Offer offer = carried_from(game, from);
  for (const Card *at = offer.card; offer.count-- > 0; at = holder_card_above(game, at))
    if (at == card) return carry_of(from);
  return NULL;
}

bool carry_highlights(const Game *game, Entity aim) {
  /* Only a place under the pointer can be aimed at, which saves each of them a search. */
  if (!game_area_contains(game, aim, game->engine->with.area, game->state.pointer)) return false;
  Offer offer = carried_anywhere(game);
  return offer.count && entity_equal(carry_of(holder_at(game, offer.source))->aim, aim) &&
         !drop_error(game, offer, aim);
}

void carry_release(Holder holder) {
  if (carry_of(holder)) *carry_of(holder) = (Carry){0};
}

void carry_release_all(Game *game) {
  for (const Component *place = NULL; (place = next_place(game, place));)
    carry_release(holder_at(game, place->entity));
}

static void pick_up(Game *game, Holder from, Offer offer) {
  carry_release_all(game);
  *carry_of(from) = (Carry){.card = offer.card->base.entity, .team = offer.team};
}

/* The card stays under the pointer as it was gripped, or else by its middle. */
static void follow(Game *game, Holder from, Offer offer, const Act *act) {
  Entity card = offer.card->base.entity;
  Vec2 grip = game->state.button.pressed_at;
  if (!game_area_contains(game, card, TYPES(TYPE_CARD), grip) || vec2_equal(grip, act->position))
    grip = entity_world_position(game->world, card);
  Carry *carry = carry_of(from);
  carry->aim = aim_of(game, offer, act);
  if (carry->is_dragged) carry->shift = vec2_subtract(act->position, grip);
}

/* Dropping. */

static Verdict refuse_drop(Game *game, Offer offer, Entity aim, PlayError error) {
  PlayZone *zone = error == PLAY_NO_PLACE ? NULL : holder_at(game, aim).zone;
  if (zone) game_sound(game, aim, zone->refuse_sound);
  if (!offer.card->face_up) return act_refuse(game, "That face-down card can't go there.");
  if (zone) return rules_refuse_offer(game, zone, offer, error);
  const char *title = card_title(game, offer.card);
  if (error == PLAY_NO_DROPS)
    return act_refuse(game, "\"%s\" takes no cards: its takesDrops is off.",
                      entity_name(game->world, aim));
  if (entity_equal(aim, offer.source))
    return act_refuse(game, "\"%s\" is on \"%s\" already.", title, entity_name(game->world, aim));
  return act_refuse(game, "There is no play zone or pile there for \"%s\".", title);
}

static void move_cards(Game *game, Card **cards, Offer offer, Holder to) {
  Entity place = to.component->entity;
  game_note(game, "%s was moved from %s onto %s", card_title(game, offer.card),
            entity_name(game->world, offer.source), entity_name(game->world, place));
  for (Card **card = cards; *card; card++) {
    if (to.deck) {
      card_discard(game, *card, to.deck);
    } else if (holder_receive(game, place, *card)) {
      (*card)->face_up = to.zone->face_up;
      rules_count_play(game, to.zone, *card);
    }
  }
  PlayZone *left = holder_at(game, offer.source).zone;
  if (left) zone_turn_top_up(game, left);
  turns_use_action(game, offer.source);
  if (!to.zone) return;
  game_sound(game, place, to.zone->play_sound);
  game_send(game, place, to.zone->play_message, value_entity(offer.card->base.entity));
}

/* Taken or not, the cards slide from where they were let go. */
static Verdict drop(Game *game, Holder from, Offer offer, Entity aim) {
  Vec2 shift = carry_of(from)->shift;
  carry_release(from);
  PlayError error = drop_error(game, offer, aim);
  Card **cards = arena_new(game->scratch, Card *, (size_t)offer.count + 1);
  for (int32_t i = 0; i < offer.count; i++) {
    cards[i] = i ? holder_card_above(game, cards[i - 1]) : card_of(game, offer.card->base.entity);
    if (vec2_is_zero(shift)) continue;
    card_put_at(game, cards[i],
                vec2_add(entity_world_position(game->world, cards[i]->base.entity), shift));
    if (error) holder_invalidate(game, offer.source);
  }
  if (error) return refuse_drop(game, offer, aim, error);
  if (!carry_may_act(game, offer.source, offer.team)) {
    holder_invalidate(game, offer.source);
    return carry_refuse_player(game, offer.source, offer.team);
  }
  move_cards(game, cards, offer, holder_at(game, aim));
  return VERDICT_TAKEN;
}

/* Acts. */

/* The holder's card that an act is on, or NULL. */
static Card *card_named(const Game *game, Holder from, Entity named) {
  Card *card = (Card *)component_find_above(game->world, named, TYPE_CARD);
  return card && holder_of(game, card).component == from.component ? card : NULL;
}

static Verdict refuse_lift(Game *game, Holder from) {
  const char *name = entity_name(game->world, from.component->entity);
  if (take_of(from) == TAKE_TOP)
    return act_refuse(game, "Only the top card of \"%s\" can be taken.", name);
  return act_refuse(game, "That card of \"%s\" is face down, so it can't be taken.", name);
}

static Verdict drag(Game *game, Holder from, const Act *act) {
  Entity self = from.component->entity;
  bool means_top = entity_equal(act->entity, self) && from.deck;
  Card *card = means_top ? holder_top(game, self) : card_named(game, from, act->entity);
  if (!card) return VERDICT_IGNORED;
  if (!carry_may_act(game, self, act->team)) return carry_refuse_player(game, self, act->team);
  Offer offer = lift(game, card, act->team);
  if (!offer.count) return refuse_lift(game, from);
  if (!entity_equal(carry_of(from)->card, card->base.entity)) pick_up(game, from, offer);
  carry_of(from)->is_dragged |= act->keeps_hold;
  follow(game, from, offer, act);
  return act->keeps_hold ? VERDICT_TAKEN : drop(game, from, offer, carry_of(from)->aim);
}

static Verdict double_click(Game *game, Holder from, Offer offer) {
  for (PlayZone *zone = play_zone_first(game); zone; zone = play_zone_next(game, zone))
    if (zone->takes_double_click && !drop_error(game, offer, zone->base.entity))
      return drop(game, from, offer, zone->base.entity);
  carry_release(from);
  return VERDICT_TAKEN;
}

/* A click while the holder's card is carried. One on another card that can be taken picks that,
 * unless the first can go there, and one on a deck that deals is the deck's. */
static Verdict put_down(Game *game, Holder from, Offer offer, const Act *act) {
  Card *clicked = (Card *)component_find_above(game->world, act->entity, TYPE_CARD);
  bool is_dragged = carry_of(from)->is_dragged;
  if (clicked == offer.card && !is_dragged) return double_click(game, from, offer);
  Entity aim = aim_of(game, offer, act);
  if (is_dragged || !drop_error(game, offer, aim)) return drop(game, from, offer, aim);
  bool picks_another =
      clicked && carry_is_open(holder_of(game, clicked)) && lift(game, clicked, act->team).count;
  if (!picks_another && holder_at(game, aim).zone && !entity_equal(aim, offer.source))
    return drop(game, from, offer, aim);
  carry_release(from);
  return picks_another || holder_at(game, aim).component ? VERDICT_IGNORED : VERDICT_TAKEN;
}

/* Whether a click is the end of a move that began elsewhere. */
static bool ends_another_move(const Game *game, const Act *act) {
  for (Hand *hand = hand_first(game); hand; hand = hand_next(game, hand))
    if (hand_picked(game, hand)) return true;
  Offer other = carried_anywhere(game);
  return other.count && (carry_of(holder_at(game, other.source))->is_dragged ||
                         !drop_error(game, other, aim_of(game, other, act)));
}

static Verdict click(Game *game, Holder from, const Act *act) {
  Entity self = from.component->entity;
  Offer held = carried_from(game, from);
  if (held.count && act_concerns(game, act->team, held.team)) {
    Verdict verdict = put_down(game, from, held, act);
    if (verdict != VERDICT_IGNORED) return verdict;
  }
  Card *card = card_named(game, from, act->entity);
  if (!card || (from.deck && !from.deck->face_up) || ends_another_move(game, act))
    return VERDICT_IGNORED;
  if (!carry_may_act(game, self, act->team)) return carry_refuse_player(game, self, act->team);
  Offer offer = lift(game, card, act->team);
  if (!offer.count) return refuse_lift(game, from);
  pick_up(game, from, offer);
  return VERDICT_TAKEN;
}

Verdict carry_act(Game *game, Holder from, const Act *act) {
  if (!carry_is_open(from)) return VERDICT_IGNORED;
  if (act->type == ACT_DRAG) return drag(game, from, act);
  if (act->type == ACT_CLICK) return click(game, from, act);
  Offer held = act->type == ACT_POINT ? carried_from(game, from) : (Offer){0};
  if (held.count && act_concerns(game, act->team, held.team)) follow(game, from, held, act);
  return VERDICT_IGNORED;
}
