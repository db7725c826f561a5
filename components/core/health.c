/* Health: hit points, and what happens when they run out. */
#include "generated/health.h"

#include "components/core/health.h"

const char NOTICE_DIED[] = "died";
const char NOTICE_HURT[] = "hurt";

static void check_death(Game *game, Entity self, Health *health) {
  bool had_died = health->has_died;
  health->has_died = health->current <= 0;
  if (had_died || !health->has_died) return;
  game_note(game, "its health ran out");
  game_send(game, self, health->death_message, value_entity(self));
  if (!game_notify(game, self, (Notice){NOTICE_DIED}) && health->destroy_on_death)
    game_destroy_entity(game, self);
}

static void lose(Game *game, Entity self, Health *health, double amount) {
  if (health->current <= 0 || amount <= 0) return;
  health->current = MAX(health->current - amount, 0);
  health->hurt_at = (int32_t)(game->world->state.frame + 1);
  game_sound(game, self, health->hurt_sound);
  check_death(game, self, health);
}

void health_hurt(Game *game, Entity self, Health *health, double amount, Entity from) {
  if (health->current > 0 && amount > 0)
    game_notify(game, self, (Notice){NOTICE_HURT, from, &amount});
  lose(game, self, health, amount);
}

void health_damage(Game *game, Health *health, double amount, Entity from) {
  health->attacker = from;
  game_do_action(game, &health->base, HEALTH_DO_DAMAGE, value_number(amount));
  health->attacker = NO_ENTITY;
}

void health_revive(Game *game, Entity self, Health *health) {
  health->current = health->max;
  health->has_died = health->current <= 0;
  health->invincible_left = 0;
}

void health_start(Game *game, Entity self, Health *health) {
  health->has_died = health->current <= 0;
}

void health_changed(Game *game, Entity self, Health *health, int property) {
  if (property == HEALTH_MAX) health->current = MIN(health->current, health->max);
  check_death(game, self, health);
}

void health_update(Game *game, Entity self, Health *health) {
  if (countdown(game, &health->invincible_left)) component_sleep(game->world, &health->base);
}

void health_do_damage(Game *game, Entity self, Health *health, double amount) {
  if (health->invincible_left > 0 || amount <= 0) return;
  health->invincible_left = health->invincible_time;
  Entity from = health->attacker;
  health->attacker = NO_ENTITY;
  health_hurt(game, self, health, amount, from);
}

void health_do_heal(Game *game, Entity self, Health *health, double amount) {
  if (health->current > 0 && health->current < health->max)
    health->current = MIN(health->current + amount, health->max);
}

void health_do_kill(Game *game, Entity self, Health *health) {
  lose(game, self, health, health->current);
}

bool health_get_is_dead(const Game *game, Entity self, const Health *health) {
  return health->current <= 0;
}
