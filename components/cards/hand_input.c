/* How a person plays a hand: by dragging a card, by clicking it and then its place, or by keys. */
#include "components/cards/card.h"
#include "components/cards/carry.h"
#include "components/cards/deck.h"
#include "components/cards/effects.h"
#include "components/cards/hand.h"
#include "components/cards/holder.h"
#include "components/cards/play_rules.h"
#include "engine/game/controls.h"

/* How near a point must be to a target that has no area. */
static const double BARE_TARGET_REACH = 1;

Card *hand_pointed(const Game *game, const Hand *hand) {
  if (!hand->grip || !entity_is_active(game->world, hand->pointed)) return NULL;
  Card *card = card_of(game, hand->pointed);
  return card && holder_of(game, card).hand == hand ? card : NULL;
}

Card *hand_picked(const Game *game, const Hand *hand) {
  return hand->grip >= GRIP_PICKED ? hand_pointed(game, hand) : NULL;
}

Entity hand_get_picked(const Game *game, Entity self, const Hand *hand) {
  return hand_picked(game, hand) ? hand->pointed : NO_ENTITY;
}

static Verdict grip(Game *game, Hand *hand, const Card *card, Grip firmness) {
  assert((card != NULL) == (firmness != GRIP_NONE));
  hand->pointed = card ? card->base.entity : NO_ENTITY;
  hand->grip = (uint8_t)firmness;
  hand->aim = NO_ENTITY;
  hand->needs_layout = true;
  component_wake(game->world, &hand->base);
  return VERDICT_TAKEN;
}

void hand_release_card(Game *game, Hand *hand) {
  if (hand->grip) grip(game, hand, NULL, GRIP_NONE);
}

/* Whether this hand is one that a team's act or list of moves, or anyone's, can reach. */
static bool is_controlled_by(const Game *game, const Hand *hand, Text team) {
  return act_concerns(game, team, entity_team(game->world, hand->base.entity)) &&
         !(hand->auto_play && hand_turn_state(game, hand).is_automatic);
}

static Verdict refuse_other_team(Game *game, const Hand *hand) {
  HandTurn turn = hand_turn_state(game, hand);
  return act_refuse(game, "That card is in the hand of %s, %s.", game_chars(game, turn.team),
                    turn.is_automatic ? "which the computer plays on its own turn"
                                      : "and only that team may play it");
}

/* What the pointer is over. */

static bool target_covers(Game *game, Entity target, Vec2 point) {
  bool has_area = false;
  each_inside (entity, game->world, target) {
    Rect bounds;
    if (!game_bounds(game, entity, &bounds)) continue;
    if (rect_contains(bounds, point)) return true;
    has_area = true;
  }
  return !has_area &&
         vec2_distance(entity_world_position(game->world, target), point) <= BARE_TARGET_REACH;
}

static Entity target_at(Game *game, Vec2 point) {
  Entity found = NO_ENTITY;
  for (Health *target = target_next(game, NULL); target; target = target_next(game, target))
    if (target_covers(game, target->base.entity, point)) found = target->base.entity;
  return found;
}

/* Where places overlap, one that takes the card comes first. */
static Entity place_at(Game *game, Hand *hand, Card *card, Vec2 point) {
  static const uint32_t types[] = {TYPE_PLAY_ZONE, TYPE_DECK};
  Entity found = NO_ENTITY;
  for (size_t i = 0; i < COUNT_OF(types); i++)
    for (Component *component = NULL;
         (component = component_next_of_type(game->world, types[i], component));) {
      if (!game_area_contains(game, component->entity, TYPES(types[i]), point)) continue;
      if (!rules_check_play(game, hand, card, component->entity).error) return component->entity;
      if (!found.slot) found = component->entity;
    }
  return found;
}

/* The target, zone or deck that an act means for this card: what it names, else what is there. */
static Entity aim_of(Game *game, Hand *hand, Card *card, const Act *act) {
  bool needs_target = effects_need_target(game, card);
  if (act->has_position) {
    Entity target = needs_target ? target_at(game, act->position) : NO_ENTITY;
    return target.slot ? target : place_at(game, hand, card, act->position);
  }
  Entity named = act->type == ACT_DRAG ? act->to : act->entity;
  for (Entity at = named; at.slot; at = entity_parent(game->world, at))
    if ((needs_target && target_is_in_play(game, at)) || play_zone_of(game, at) ||
        deck_of(game, at))
      return at;
  return NO_ENTITY;
}

/* Playing and drawing. */

static Verdict drop(Game *game, Hand *hand, Card *card, Entity aim) {
  hand_release_card(game, hand);
  Play play = rules_check_play(game, hand, card, aim);
  if (play.error) return rules_refuse(game, &play);
  rules_play(game, &play);
  return VERDICT_TAKEN;
}

static bool may_draw(const Game *game, const Hand *hand, Deck *deck) {
  return deck && deck->click_to_draw && !deck->draw_to.items && hand_may_act(game, hand) &&
         !hand_is_full(game, hand) && deck_answers_draw(game, deck);
}

static Verdict draw(Game *game, Hand *hand, Deck *deck) {
  if (may_draw(game, hand, deck)) {
    hand_draw_card(game, hand);
    return VERDICT_TAKEN;
  }
  if (deck->draw_to.items) return VERDICT_IGNORED; /* the deck deals by itself */
  const char *name = entity_name(game->world, deck->base.entity);
  if (!deck->click_to_draw)
    return act_refuse(game, "Players cannot draw from \"%s\": its clickToDraw is off.", name);
  if (!hand_may_act(game, hand)) return hand_refuse_turn(game, hand);
  if (!hand_is_full(game, hand)) return act_refuse(game, "\"%s\" is empty.", name);
  return act_refuse(game, "\"%s\" is full: its limit is %d.",
                    entity_name(game->world, hand->base.entity), hand->limit);
}

/* The pointer. */

static Verdict carry(Game *game, Hand *hand, Card *card, const Act *act) {
  card_put_at(game, card, act->position);
  entity_node(game->world, card->base.entity)->rotation = 0;
  grip(game, hand, card, GRIP_DRAGGED);
  hand->aim = aim_of(game, hand, card, act);
  return VERDICT_TAKEN;
}

static Verdict drag(Game *game, Hand *hand, const Act *act) {
  Card *card = (Card *)component_find_above(game->world, act->entity, TYPE_CARD);
  if (!card) return VERDICT_IGNORED;
  const Hand *holder = holder_of(game, card).hand;
  if (!holder && carry_is_open(holder_of(game, card))) return VERDICT_IGNORED;
  if (!holder) return act_refuse(game, "That card is not in a hand, so it cannot be dragged.");
  if (holder != hand) return VERDICT_IGNORED;
  if (!is_controlled_by(game, hand, act->team)) return refuse_other_team(game, hand);
  if (act->keeps_hold && !hand_may_act(game, hand)) return hand_refuse_turn(game, hand);
  carry(game, hand, card, act);
  return act->keeps_hold ? VERDICT_TAKEN : drop(game, hand, card, hand->aim);
}

static Verdict click(Game *game, Hand *hand, const Act *act) {
  Card *clicked = (Card *)component_find_above(game->world, act->entity, TYPE_CARD);
  bool is_own = clicked && holder_of(game, clicked).hand == hand;
  if (!is_controlled_by(game, hand, act->team))
    return is_own ? refuse_other_team(game, hand) : VERDICT_IGNORED;

  Card *picked = hand_picked(game, hand);
  if (is_own && !(picked && hand->grip == GRIP_DRAGGED && act->has_position)) {
    if (clicked == picked) return grip(game, hand, NULL, GRIP_NONE);
    if (!hand_may_act(game, hand)) return hand_refuse_turn(game, hand);
    return grip(game, hand, clicked, GRIP_PICKED);
  }
  Deck *deck = (Deck *)component_find_above(game->world, act->entity, TYPE_DECK);
  if (deck && deck == hand_deck(game, hand) && !(picked && deck->takes_drops))
    return draw(game, hand, deck);
  if (!picked) return VERDICT_IGNORED;
  Entity aim = aim_of(game, hand, picked, act);
  if (aim.slot) return drop(game, hand, picked, aim);
  return act->entity.slot && !is_own ? VERDICT_IGNORED : grip(game, hand, NULL, GRIP_NONE);
}

/* Others may care where the pointer rests too, so this takes nothing. */
static void point(Game *game, Hand *hand, const Act *act) {
  Card *picked = hand_picked(game, hand);
  if (!picked || !is_controlled_by(game, hand, act->team)) return;
  if (hand->grip == GRIP_DRAGGED)
    carry(game, hand, picked, act);
  else
    hand->aim = aim_of(game, hand, picked, act);
}

/* The keys. Left and Right go round the cards, and once one is picked, round its places. */

static Card *neighbour(Game *game, Hand *hand, bool is_right) {
  World *world = game->world;
  Card *next = NULL;
  if (hand_pointed(game, hand))
    next = is_right ? holder_card_from(game, entity_next_sibling(world, hand->pointed))
                    : holder_card_down_from(game, entity_previous_sibling(world, hand->pointed));
  if (next) return next;
  return is_right ? holder_card_from(game, entity_first_child(world, hand->base.entity))
                  : holder_top(game, hand->base.entity);
}

static Entity neighbouring_aim(Game *game, Hand *hand, Card *card, bool is_right) {
  Entity first = NO_ENTITY, previous = NO_ENTITY;
  for (const Component *aim = NULL; (aim = rules_next_aim(game, hand, card, aim));) {
    if (previous.slot && entity_equal(is_right ? previous : aim->entity, hand->aim))
      return is_right ? aim->entity : previous;
    if (!first.slot) first = aim->entity;
    previous = aim->entity;
  }
  return is_right ? first : previous;
}

static Verdict turn_to(Game *game, Hand *hand, bool is_right) {
  Card *picked = hand_picked(game, hand);
  if (!picked) return grip(game, hand, neighbour(game, hand, is_right), GRIP_POINTED);
  hand->aim = neighbouring_aim(game, hand, picked, is_right);
  return VERDICT_TAKEN;
}

static Verdict pick(Game *game, Hand *hand) {
  if (!hand_may_act(game, hand)) return hand_refuse_turn(game, hand);
  Card *card = hand_picked(game, hand);
  if (card && hand->aim.slot) return drop(game, hand, card, hand->aim);
  card = hand_pointed(game, hand);
  if (!card) card = neighbour(game, hand, true);
  const Component *aim = rules_next_aim(game, hand, card, NULL);
  if (!aim) {
    Play play = rules_check_any_zone(game, hand, card);
    return rules_refuse(game, &play);
  }
  grip(game, hand, card, GRIP_PICKED);
  hand->aim = aim->entity;
  return VERDICT_TAKEN;
}

static Verdict press(Game *game, Hand *hand, const Act *act) {
  if (!is_controlled_by(game, hand, act->team)) return VERDICT_IGNORED;
  if (text_same(game->texts, act->name, hand->draw_action)) {
    Deck *deck = hand_deck(game, hand);
    return deck ? draw(game, hand, deck) : VERDICT_IGNORED;
  }
  if (!holder_top(game, hand->base.entity)) return VERDICT_IGNORED;
  if (text_same(game->texts, act->name, hand->pick_action)) return pick(game, hand);
  if (!hand_may_act(game, hand)) return VERDICT_IGNORED;
  if (act->name == TEXT_LEFT || act->name == TEXT_RIGHT)
    return turn_to(game, hand, act->name == TEXT_RIGHT);
  Card *picked = hand_picked(game, hand);
  if (act->name == TEXT_DOWN && picked) return grip(game, hand, picked, GRIP_POINTED);
  return VERDICT_IGNORED;
}

Verdict hand_act(Game *game, Entity self, Hand *hand, const Act *act) {
  if (act->type == ACT_DRAG) return drag(game, hand, act);
  if (act->type == ACT_CLICK) return click(game, hand, act);
  if (act->type == ACT_PRESS || act->type == ACT_HOLD) return press(game, hand, act);
  if (act->type == ACT_POINT) point(game, hand, act);
  return VERDICT_IGNORED;
}

void hand_controls(const Game *game, Entity self, const Hand *hand, Controls *controls) {
  if (!is_controlled_by(game, hand, game->viewer)) return;
  const Deck *deck = hand_deck(game, hand);
  if (deck && deck->click_to_draw) controls_add_shortcut(controls, hand->draw_action);
  controls_add_shortcut(controls, TEXT_LEFT);
  controls_add_shortcut(controls, TEXT_RIGHT);
  controls_add_shortcut(controls, hand->pick_action);
}

/* Each play is listed once, as a drag. Clicks and keys are other ways to the same plays. */
void hand_moves(const Game *game, Entity self, const Hand *hand, Moves *moves) {
  if (!hand_may_act(game, hand) || !is_controlled_by(game, hand, moves->team)) return;
  Text team = entity_team(game->world, self);
  each_card (card, game, self) {
    if (!game_shows(game, card->base.entity)) continue;
    for (const Component *aim = NULL; (aim = rules_next_aim(game, hand, card, aim));)
      array_push(
          &moves->acts,
          (Act){.type = ACT_DRAG, .team = team, .entity = card->base.entity, .to = aim->entity});
  }
  Deck *deck = hand_deck(game, hand);
  if (may_draw(game, hand, deck) && game_shows(game, deck->base.entity))
    array_push(&moves->acts, (Act){.type = ACT_CLICK, .team = team, .entity = deck->base.entity});
}
