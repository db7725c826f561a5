/* How the computer plays a hand. It looks one card ahead, and only at what is on the table. */
#include "components/cards/card.h"
#include "components/cards/effects.h"
#include "components/cards/hand.h"
#include "components/cards/holder.h"
#include "components/cards/play_rules.h"
#include "components/turns/turns.h"

/* A hero is low at this fraction of its health. */
static const double LOW_HEALTH = 1.0 / 3;

/* What makes a play good. Each counts only where all before it are equal. */
enum { MERIT_WINS, MERIT_RESCUE, MERIT_DAMAGE, MERIT_VALUE, MERIT_AIM, MERIT_COUNT };

typedef struct {
  Play play; /* with no card where there is nothing to play */
  double merits[MERIT_COUNT];
  bool backfires;
} Option;

static void score_target(Game *game, Option *option, Side side, const Health *health) {
  Entity entity = health->base.entity;
  EffectEstimate estimate =
      effects_estimate(game, option->play.card, side, option->play.target, entity);
  if (estimate.likely_damage == 0 && estimate.healing == 0) return;
  const Card *creature = card_of(game, entity);
  bool is_friend = side_is_friend(game, side, side_of(game, entity));
  bool is_chosen = entity_equal(entity, option->play.target);
  bool kills = estimate.sure_damage >= health->current;
  double healed = MIN(estimate.healing, health->max - health->current);
  double *merits = option->merits;

  merits[MERIT_DAMAGE] += is_friend ? -estimate.likely_damage : estimate.likely_damage;
  double harm = estimate.likely_damage - estimate.healing;
  option->backfires |= is_chosen && (is_friend ? harm > 0 : harm < 0);
  if (is_friend) {
    merits[MERIT_AIM] += healed;
    if (creature) return;
    option->backfires |= kills;
    if (health->current <= health->max * LOW_HEALTH) merits[MERIT_RESCUE] += healed;
  } else if (!creature) {
    merits[MERIT_WINS] += kills;
    merits[MERIT_AIM] += 1;
  } else if (kills) {
    merits[MERIT_AIM] += 2 + (creature->face_up ? MAX(creature->value, 0) : 0);
  }
}

static bool is_better(const Option *a, const Option *b) {
  for (int i = 0; i < MERIT_COUNT; i++)
    if (a->merits[i] != b->merits[i]) return a->merits[i] > b->merits[i];
  return false;
}

static Option best_option(Game *game, Hand *hand) {
  Side side = side_of(game, hand->base.entity);
  Option best = {0};
  each_card (card, game, hand->base.entity) {
    bool has_effect = effects_happen(game, card, CARD_EFFECT_WHEN_PLAYED);
    for (const Component *aim = NULL; (aim = rules_next_aim(game, hand, card, aim));) {
      Option option = {rules_check_play(game, hand, card, aim->entity),
                       {[MERIT_VALUE] = card->value},
                       .backfires = false};
      if (option.play.pile) break;
      for (Health *target = NULL; has_effect && (target = target_next(game, target));)
        score_target(game, &option, side, target);
      if (!option.backfires && (!best.play.card || is_better(&option, &best))) best = option;
    }
  }
  return best;
}

static bool team_has_more_to_play(Game *game, const Hand *done) {
  const TurnOrder *order = hand_turn_state(game, done).order;
  for (Hand *hand = hand_first(game); hand; hand = hand_next(game, hand)) {
    HandTurn turn = hand_turn_state(game, hand);
    if (hand != done && turn.order == order && turn.has_turn && turn.is_automatic &&
        (hand->draws.cards || (hand_may_act(game, hand) && best_option(game, hand).play.card)))
      return true;
  }
  return false;
}

void hand_play_automatically(Game *game, Hand *hand) {
  assert(hand_turn_state(game, hand).is_automatic);
  if (!hand_may_act(game, hand) || ++hand->thought < game_frames_in(game, hand->think_time)) return;
  hand->thought = 0;
  const char *name = entity_name(game->world, hand->base.entity);
  Option best = best_option(game, hand);
  if (best.play.card) {
    game_note(game, "the computer chose %s from %s", card_title(game, best.play.card), name);
    rules_play(game, &best.play);
  } else if (!team_has_more_to_play(game, hand)) {
    game_note(game, "the computer had nothing more to play from %s", name);
    turns_end(game, hand_turn_state(game, hand).order);
  }
}
