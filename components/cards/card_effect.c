/* CardEffect: what a card does, and to whom. */
#include "generated/card_effect.h"

#include "components/cards/card.h"
#include "components/cards/effects.h"
#include "components/cards/hand.h"
#include "components/core/health.h"
#include "components/tables/dice.h"

/* The effect after `after` on a card, or with NULL its first. */
static CardEffect *next_effect(const Game *game, const Card *card, const CardEffect *after) {
  const World *world = game->world;
  if (!after) return card_effect_of(game, card->base.entity);
  ComponentId id = component_meta(world, after->base.id)->next;
  while (id && component_id_type(id) != TYPE_CARD_EFFECT) id = component_meta(world, id)->next;
  return (CardEffect *)component_at(world, id);
}

#define each_effect(effect, game, card)                                                            \
  for (CardEffect *effect = NULL; ((effect) = next_effect(game, card, effect));)

bool card_effect_check(const Game *game, Entity self, const CardEffect *effect, Check *check) {
  return dice_parse(world_chars(check->world, effect->damage_roll), &(Dice){0}, check->error) ||
         check_fail_at(check, "damageRoll");
}

void card_effect_start(Game *game, Entity self, CardEffect *effect) {
  Error error;
  Check check = game_check(game, &error);
  if (!card_effect_check(game, self, effect, &check)) game_fail(game, &effect->base, &check);
}

bool effects_happen(Game *game, const Card *card, CardEffectWhen when) {
  each_effect (effect, game, card)
    if (effect->when == when) return true;
  return false;
}

/* Choosing. */

/* Nothing is chosen when a card is drawn or discarded: there, Chosen is the opponent. */
static bool asks_for_target(const CardEffect *effect) {
  return effect->target == CARD_EFFECT_TARGET_CHOSEN &&
         (effect->when == CARD_EFFECT_WHEN_PLAYED || effect->when == CARD_EFFECT_WHEN_EACH_TURN);
}

bool effects_need_target(const Game *game, const Card *card) {
  each_effect (effect, game, card)
    if (asks_for_target(effect)) return true;
  return false;
}

bool effects_may_choose(const Game *game, const Card *card, Entity target) {
  Side side = side_of(game, card->base.entity);
  CardEffectChooses wrong = side_is_friend(game, side, side_of(game, target))
                                ? CARD_EFFECT_CHOOSES_FOE
                                : CARD_EFFECT_CHOOSES_FRIEND;
  each_effect (effect, game, card)
    if (asks_for_target(effect) && effect->chooses == wrong) return false;
  return side_reaches(game, side, target);
}

/* Targets. */

static bool hits_many(const CardEffect *effect) {
  return effect->target >= CARD_EFFECT_TARGET_ALL_FOES;
}

static bool is_in_target_group(Game *game, const CardEffect *effect, Side side, Entity entity) {
  if (!side_reaches(game, side, entity)) return false;
  return effect->target == CARD_EFFECT_TARGET_EVERYONE ||
         side_is_friend(game, side, side_of(game, entity)) ==
             (effect->target == CARD_EFFECT_TARGET_ALL_FRIENDS);
}

static Entity only_target(Game *game, const CardEffect *effect, Side side, Entity chosen) {
  if (effect->target == CARD_EFFECT_TARGET_SELF) return side_hero(game, side);
  if (asks_for_target(effect) && chosen.slot)
    return target_is_in_play(game, chosen) ? chosen : NO_ENTITY;
  return side_opponent(game, side);
}

static Hand *only_hand(Game *game, const CardEffect *effect, Side side, Entity chosen) {
  if (effect->target == CARD_EFFECT_TARGET_SELF) return side_hand(game, side);
  if (!asks_for_target(effect) || !chosen.slot) return side_opposing_hand(game, side);
  return entity_exists(game->world, chosen) ? side_hand(game, side_of(game, chosen)) : NULL;
}

EffectEstimate effects_estimate(Game *game, const Card *card, Side side, Entity chosen,
                                Entity entity) {
  EffectEstimate estimate = {0};
  each_effect (effect, game, card) {
    if (effect->when != CARD_EFFECT_WHEN_PLAYED) continue;
    if (hits_many(effect) ? !is_in_target_group(game, effect, side, entity)
                          : !entity_equal(only_target(game, effect, side, chosen), entity))
      continue;
    Dice dice = {0};
    dice_parse(game_chars(game, effect->damage_roll), &dice, NULL);
    estimate.sure_damage += MAX(effect->damage + dice_least(&dice), 0);
    estimate.likely_damage += MAX(effect->damage + dice_mean(&dice), 0);
    estimate.healing += effect->heal;
  }
  return estimate;
}

/* Doing. */

static double roll_damage(Game *game, const CardEffect *effect) {
  Dice dice;
  Error error;
  if (dice_parse(game_chars(game, effect->damage_roll), &dice, &error))
    return effect->damage + dice_roll(&dice, &game->state.random);
  game_warn(game, effect->base.entity, "bad_dice", "%s", error.message);
  return effect->damage;
}

/* The action Damage in all but its regard for invincibleTime. */
static void hurt(Game *game, Entity target, Health *health, double damage, Entity card) {
  game_emit(game, &(Event){EVENT_ACTION, text_of(game->texts, "Damage"), target,
                           .data = value_number(damage)});
  game_trace_enter_action(game, &health->base, "Damage", value_number(damage));
  health_hurt(game, target, health, damage, card);
  game_trace_leave(game);
}

/* False if it has an action to do, and the target lacks it. */
static bool hit(Game *game, const CardEffect *effect, Entity target, double damage) {
  Health *health = health_of(game, target);
  if (health && damage > 0) hurt(game, target, health, damage, effect->base.entity);
  if (health && effect->heal)
    game_do_action(game, &health->base, HEALTH_DO_HEAL, value_number(effect->heal));
  return !effect->action ||
         (target.slot && game_do(game, target, effect->action,
                                 effect->with ? value_text(effect->with) : NO_VALUE));
}

static bool hit_one(Game *game, const CardEffect *effect, Side side, Entity chosen) {
  Hand *hand = only_hand(game, effect, side, chosen);
  if (hand) hand_queue_discards(game, hand, effect->discard);
  if (hit(game, effect, only_target(game, effect, side, chosen), roll_damage(game, effect)))
    return true;
  const CardEffect use = {.action = effect->action, .with = effect->with};
  return hand && hit(game, &use, hand->base.entity, 0);
}

/* The targets are listed first, so that one which an action makes meanwhile is not hit. */
static bool hit_many(Game *game, const CardEffect *effect, Side side) {
  for (Hand *hand = hand_first(game); hand; hand = hand_next(game, hand))
    if (is_in_target_group(game, effect, side, hand->base.entity))
      hand_queue_discards(game, hand, effect->discard);
  Entity *targets = arena_new(game->scratch, Entity, game->world->pools[TYPE_HEALTH].state.count);
  size_t count = 0;
  for (Health *target = target_next(game, NULL); target; target = target_next(game, target))
    if (is_in_target_group(game, effect, side, target->base.entity))
      targets[count++] = target->base.entity;
  double damage = roll_damage(game, effect);
  bool is_done = count == 0;
  for (size_t i = 0; i < count; i++) is_done |= hit(game, effect, targets[i], damage);
  return is_done;
}

void effects_run(Game *game, Card *card, CardEffectWhen when, Side side) {
  static const char *const moments[] = {[CARD_EFFECT_WHEN_PLAYED] = "was played",
                                        [CARD_EFFECT_WHEN_DRAWN] = "was drawn",
                                        [CARD_EFFECT_WHEN_DISCARDED] = "was discarded",
                                        [CARD_EFFECT_WHEN_EACH_TURN] = "acts each turn"};
  each_effect (effect, game, card) {
    if (effect->when != when) continue;
    game_trace_enter(game, &effect->base);
    game_note(game, "%s %s", card_title(game, card), moments[when]);
    if (!(hits_many(effect) ? hit_many(game, effect, side)
                            : hit_one(game, effect, side, card->chosen)))
      game_warn(game, card->base.entity, "no_such_action",
                "No target of the CardEffect of \"%s\" has the action \"%s\".",
                card_title(game, card), game_chars(game, effect->action));
    Hand *own = side_hand(game, side);
    if (own) {
      hand_queue_draws(game, own, effect->draw);
      hand_do_gain_mana(game, own->base.entity, own, effect->gain_mana);
    }
    game_trace_leave(game);
  }
}
