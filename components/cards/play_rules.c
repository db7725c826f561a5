#include "components/cards/play_rules.h"

#include "components/cards/card.h"
#include "components/cards/carry.h"
#include "components/cards/effects.h"
#include "components/cards/hand.h"
#include "components/cards/holder.h"
#include "components/turns/turns.h"

const char NOTICE_CARD_OFFERED[] = "card offered";

static bool name_means(const Game *game, Entity from, Text name, Entity entity) {
  if (!lookup_fits(game->world, entity, game_chars(game, name))) return false;
  if (entity_equal(lookup_nearest(game->world, from, name), entity)) return true;
  Entities matches = {0};
  lookup_all_nearest(game->world, from, name, &matches);
  bool is_meant = false;
  array_each (match, &matches) is_meant |= entity_equal(*match, entity);
  array_free(&matches);
  return is_meant;
}

static bool zone_is_open_to(const Game *game, const PlayZone *zone, Entity source) {
  TextSpan names = text_items(game->texts, zone->from.items);
  for (size_t i = 0; i < names.count; i++)
    if (name_means(game, zone->base.entity, names.items[i], source)) return true;
  return names.count == 0;
}

/* The first of the cards whose kind the zone does not accept, or NULL. */
static const Card *wrong_kind(const Game *game, const PlayZone *zone, Offer offer) {
  const Card *card = offer.card;
  for (int32_t left = zone->accepts.items ? offer.count : 0; left > 0; left--) {
    if (text_index_in(game->texts, zone->accepts.items, card->kind) < 0) return card;
    card = holder_card_above(game, card);
  }
  return NULL;
}

/* Whether the game is a seat's view, which lacks the face of one of the cards. */
static bool is_unseen(const Game *game, Offer offer) {
  const Card *card = offer.card;
  for (int32_t left = game->viewer ? offer.count : 0; left > 0; left--) {
    if (!card || map_get(&game->real_ids, card->base.entity.id)) return true;
    card = holder_card_above(game, card);
  }
  return false;
}

static CardQuestion ask_scripts(const Game *game, const PlayZone *zone, Offer offer) {
  CardQuestion question = {is_unseen(game, offer) ? NO_ENTITY : offer.card->base.entity,
                           offer.team};
  game_ask(game, zone->base.entity, (Notice){NOTICE_CARD_OFFERED, .details = &question});
  return question;
}

PlayError rules_check_offer(const Game *game, const PlayZone *zone, Offer offer) {
  if (zone->accepts.items && (is_unseen(game, offer) || wrong_kind(game, zone, offer)))
    return PLAY_WRONG_KIND;
  if (!zone_is_open_to(game, zone, offer.source)) return PLAY_WRONG_SOURCE;
  if (zone->limit && holder_count(game, zone->base.entity) > zone->limit - offer.count)
    return PLAY_ZONE_FULL;
  return ask_scripts(game, zone, offer).is_refused ? PLAY_SCRIPT_REFUSES : PLAY_OK;
}

static Offer offer_from(const Game *game, const Hand *hand, const Card *card) {
  return (Offer){hand->base.entity, entity_team(game->world, hand->base.entity), card, 1};
}

static PlayError zone_error(const Game *game, PlayZone *zone, const Hand *hand, const Card *card) {
  PlayError error = rules_check_offer(game, zone, offer_from(game, hand, card));
  return error ? error : card->cost > hand->mana ? PLAY_NO_MANA : PLAY_OK;
}

/* The first zone that takes the card, or else the one that objects last. */
static PlayZone *likeliest_zone(const Game *game, const Hand *hand, const Card *card) {
  PlayZone *best = NULL;
  PlayError latest = PLAY_OK;
  for (PlayZone *zone = play_zone_first(game); zone; zone = play_zone_next(game, zone)) {
    PlayError error = zone_error(game, zone, hand, card);
    if (!error) return zone;
    if (error <= latest) continue;
    best = zone;
    latest = error;
  }
  return best;
}

static PlayError play_error(const Game *game, const Play *play, bool needs_target) {
  if (play->pile) return play->pile->takes_drops ? PLAY_OK : PLAY_NO_DROPS;
  if (!play->zone) return PLAY_NO_PLACE;
  PlayError error = zone_error(game, play->zone, play->hand, play->card);
  if (error || !needs_target) return error;
  return play->target.slot && effects_may_choose(game, play->card, play->target) ? PLAY_OK
                                                                                 : PLAY_BAD_TARGET;
}

static Play check_in_turn(const Game *game, const Hand *hand, const Card *card, Entity aim) {
  Play play = {.hand = hand, .card = card};
  bool needs_target = effects_need_target(game, card);
  Holder place = holder_at(game, aim);
  if (needs_target && target_is_in_play(game, aim)) play.target = aim;
  if (!play.target.slot) {
    play.zone = place.zone;
    play.pile = place.deck;
  }
  if (needs_target && !play.zone && !play.pile) play.zone = likeliest_zone(game, hand, card);
  play.error = play_error(game, &play, needs_target);
  return play;
}

Play rules_check_play(const Game *game, const Hand *hand, const Card *card, Entity aim) {
  Play play = check_in_turn(game, hand, card, aim);
  if (!hand_may_act(game, hand)) play.error = PLAY_OUT_OF_TURN;
  return play;
}

Play rules_check_any_zone(const Game *game, const Hand *hand, const Card *card) {
  const PlayZone *zone = likeliest_zone(game, hand, card);
  return rules_check_play(game, hand, card, zone ? zone->base.entity : NO_ENTITY);
}

const Component *rules_next_aim(const Game *game, const Hand *hand, const Card *card,
                                const Component *after) {
  uint32_t type = after                             ? component_id_type(after->id)
                  : effects_need_target(game, card) ? TYPE_HEALTH
                                                    : TYPE_PLAY_ZONE;
  for (;;) {
    after = component_next_of_type(game->world, type, after);
    if (!after) {
      if (type == TYPE_DECK) return NULL;
      type = TYPE_DECK;
    } else if (type == TYPE_DECK && !((const Deck *)after)->takes_drops) {
      continue;
    } else if (!check_in_turn(game, hand, card, after->entity).error &&
               game_shows(game, after->entity)) {
      return after;
    }
  }
}

bool rules_highlights(const Game *game, Entity aim) {
  for (Hand *hand = hand_first(game); hand; hand = hand_next(game, hand)) {
    Card *card = entity_equal(hand->aim, aim) ? hand_picked(game, hand) : NULL;
    if (card && !rules_check_play(game, hand, card, aim).error) return true;
  }
  return carry_highlights(game, aim);
}

/* Refusing. */

Verdict rules_refuse_offer(Game *game, const PlayZone *zone, Offer offer, PlayError error) {
  const char *place = entity_name(game->world, zone->base.entity);
  if (error == PLAY_WRONG_KIND) {
    const Card *card = wrong_kind(game, zone, offer);
    if (card != offer.card && !card->face_up)
      return act_refuse(game, "\"%s\" does not accept a face-down card of that stack.", place);
    return act_refuse(game, "\"%s\" accepts only %s, and the kind of \"%s\" is %s.", place,
                      game_chars(game, zone->accepts.text), card_title(game, card),
                      card->kind ? game_chars(game, card->kind) : "not set");
  }
  if (error == PLAY_WRONG_SOURCE)
    return act_refuse(game, "\"%s\" takes cards only from %s, and not from %s\"%s\".", place,
                      game_chars(game, zone->from.text),
                      hand_of(game, offer.source) ? "the hand " : "",
                      entity_name(game->world, offer.source));
  if (error == PLAY_ZONE_FULL)
    return act_refuse(game, "\"%s\" is full: its limit is %d.", place, zone->limit);
  assert(error == PLAY_SCRIPT_REFUSES);
  Text reason = ask_scripts(game, zone, offer).reason;
  if (reason) return act_refuse(game, "%s", game_chars(game, reason));
  return act_refuse(game, "The script of \"%s\" does not accept \"%s\".", place,
                    card_title(game, offer.card));
}

static Verdict explain(Game *game, const Play *play) {
  const char *card = card_title(game, play->card);
  const char *hand = entity_name(game->world, play->hand->base.entity);
  if (play->error == PLAY_OUT_OF_TURN) return hand_refuse_turn(game, play->hand);
  if (play->pile)
    return act_refuse(game, "\"%s\" takes no cards from hands: its takesDrops is off.",
                      entity_name(game->world, play->pile->base.entity));
  const PlayZone *zone = play->zone;
  if (!zone) return act_refuse(game, "There is no play zone or pile there for \"%s\".", card);
  switch (play->error) {
  case PLAY_WRONG_KIND:
  case PLAY_WRONG_SOURCE:
  case PLAY_ZONE_FULL:
  case PLAY_SCRIPT_REFUSES:
    return rules_refuse_offer(game, zone, offer_from(game, play->hand, play->card), play->error);
  case PLAY_NO_MANA:
    return act_refuse(game, "\"%s\" costs %d mana, and \"%s\" has %d.", card, play->card->cost,
                      hand, play->hand->mana);
  default:
    if (play->target.slot)
      return act_refuse(game, "\"%s\" is on the wrong side to be the target of \"%s\".",
                        entity_name(game->world, play->target), card);
    return act_refuse(game, "\"%s\" needs a target: drag it onto a hero or a creature.", card);
  }
}

/* Everyone can read what a hand says, so it never names a card that they might not know. */
Verdict rules_refuse(Game *game, const Play *play) {
  static const char *const texts[] = {
      [PLAY_OUT_OF_TURN] = "Not your turn",       [PLAY_NO_PLACE] = "It can't go there",
      [PLAY_NO_DROPS] = "It can't go there",      [PLAY_WRONG_KIND] = "It can't go there",
      [PLAY_WRONG_SOURCE] = "It can't go there",  [PLAY_ZONE_FULL] = "There is no room",
      [PLAY_NO_MANA] = "Not enough mana",         [PLAY_BAD_TARGET] = "Choose a target",
      [PLAY_SCRIPT_REFUSES] = "It can't go there"};
  assert(play->error);
  hand_of(game, play->hand->base.entity)->said = text_of(game->texts, texts[play->error]);
  if (play->zone) game_sound(game, play->zone->base.entity, play->zone->refuse_sound);
  return explain(game, play);
}

/* Playing. */

static Text announcement(const Game *game, const Play *play) {
  const char *title = play->card->face_up ? card_title(game, play->card) : "a card face down";
  const Card *creature = card_of(game, play->target);
  Buffer words = {0};
  buffer_add_string(&words, "Played ");
  buffer_add_string(&words, title);
  if (play->target.slot && (!creature || creature->face_up)) {
    buffer_add_string(&words, " on ");
    buffer_add_string(&words, creature ? card_title(game, creature)
                                       : entity_name(game->world, play->target));
  }
  Text said = text_intern(game->texts, words.bytes, words.length);
  buffer_free(&words);
  return said;
}

static bool stays_on_table(Game *game, const Card *card) {
  return health_of(game, card->base.entity) ||
         effects_happen(game, card, CARD_EFFECT_WHEN_EACH_TURN);
}

void rules_count_play(Game *game, PlayZone *zone, Card *card) {
  if (zone->discard_after > 0 && !stays_on_table(game, card)) {
    card->leaves_in = clamp_to_int((double)MAX(game_frames_in(game, zone->slide_time), 1) +
                                   game_frames_in(game, zone->discard_after));
    component_wake(game->world, &card->base);
  }
  count_up(&zone->played);
}

void rules_play(Game *game, const Play *play) {
  assert(!play->error && (play->zone || play->pile));
  Card *card = card_of(game, play->card->base.entity);
  PlayZone *zone = play->zone;
  Entity hand = play->hand->base.entity, place = zone ? zone->base.entity : play->pile->base.entity;
  game_note(game, "%s %s %s onto %s", entity_name(game->world, hand), zone ? "played" : "discarded",
            card_title(game, card), entity_name(game->world, place));
  if (!zone) {
    card_discard(game, card, play->pile);
    return;
  }
  if (!holder_receive(game, place, card)) return;
  card->face_up = zone->face_up;
  card->chosen = play->target;
  card_set_player(game, card, play->hand);
  rules_count_play(game, zone, card);
  hand_of(game, hand)->mana -= card->cost;
  turns_use_action(game, hand);
  hand_of(game, hand)->said = announcement(game, play);
  game_sound(game, place, zone->play_sound);
  game_send(game, place, zone->play_message, value_entity(card->base.entity));
  if (effects_happen(game, card, CARD_EFFECT_WHEN_PLAYED))
    effects_run(game, card, CARD_EFFECT_WHEN_PLAYED, side_of(game, hand));
}
