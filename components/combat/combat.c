#include "components/combat/combat.h"

#include <assert.h>

#include "components/core/health.h"
#include "components/movement/player.h"

void combat_damage(Game *game, Entity victim, double amount, Entity from) {
  assert(health_of(game, victim));
  health_damage(game, health_of(game, victim), amount, from);
}

bool combat_is_ready(const Game *game, double cooldown_left) {
  return game_frames_in(game, cooldown_left) <= 1;
}

Verdict combat_check_input(Game *game, Entity self, const Act *act, double cooldown_left) {
  Verdict verdict = player_check_input(game, self, act);
  if (verdict != VERDICT_TAKEN || act->type == ACT_HOLD ||
      game_frames_in(game, cooldown_left) <= MAX(act->frames, 1))
    return verdict;
  return combat_refuse_cooling(game, self, cooldown_left);
}

Verdict combat_refuse_cooling(Game *game, Entity self, double cooldown_left) {
  return act_refuse(game, "%s is not ready: its cooldown has %.2f s to go.",
                    entity_label(game->world, self), cooldown_left);
}
