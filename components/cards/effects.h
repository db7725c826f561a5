/* Runs and inspects a card's CardEffect components, of which it may have several. */
#pragma once

#include "components/cards/sides.h"

/* Whether the card has an effect for that moment. */
bool effects_happen(Game *game, const Card *card, CardEffectWhen when);

/* Whether the card is played by dragging it onto a target, and whether `target` is allowed. */
bool effects_need_target(const Game *game, const Card *card);
bool effects_may_choose(const Game *game, const Card *card, Entity target);

/* Runs the effects for that moment, in their order, on behalf of a side. */
void effects_run(Game *game, Card *card, CardEffectWhen when, Side side);

typedef struct {
  double sure_damage, likely_damage, healing;
} EffectEstimate;

/* What playing the card at `chosen` would do to one entity, without rolling any dice. */
EffectEstimate effects_estimate(Game *game, const Card *card, Side side, Entity chosen,
                                Entity entity);
