#include "components/combat/combat.h"

#include "components/movement/grid_movement.h"
#include "components/movement/player.h"
#include "components/spatial/motion.h"
#include "components/turns/turns.h"
#include "engine/draw/draw.h"

static bool is_dead(const Game *game, Entity entity) {
  Health *health = health_of(game, entity);
  return health && health_get_is_dead(game, entity, health);
}

Entity combat_find_target(Game *game, Entity self, Link *target) {
  if (!target->name) return NO_ENTITY;
  Entity found = link_find(game, self, target);
  /* "Player" is the default, and should work whatever the hero is called. */
  if (!found.slot && target->name == TEXT_PLAYER) found = player_find(game);
  if (!found.slot || entity_equal(found, self) || !entity_is_visible(game->world, found) ||
      is_dead(game, found))
    return NO_ENTITY;
  return found;
}

Entity combat_target_within(Game *game, Entity self, Link *target, double range) {
  Entity found = combat_find_target(game, self, target);
  return found.slot && vec2_is_near(grid_place_of(game, self), grid_place_of(game, found), range)
             ? found
             : NO_ENTITY;
}

bool combat_is_against(const Game *game, Entity self, Entity other) {
  if (!health_of(game, other) || entities_are_nested(game->world, self, other)) return false;
  Text team = entity_team(game->world, self);
  return !team || !text_same(game->texts, team, entity_team(game->world, other));
}

bool combat_is_foe(const Game *game, Entity self, Entity other) {
  return combat_is_against(game, self, other) && !is_dead(game, other);
}

void combat_damage(Game *game, Entity victim, double amount) {
  game_do_action(game, &health_of(game, victim)->base, HEALTH_DO_DAMAGE, value_number(amount));
}

static bool has_something_to_hit(Game *game, Entity entity) {
  Attack *attack = attack_of(game, entity);
  if (attack && combat_target_within(game, entity, &attack->target, attack->range).slot)
    return true;
  Shooter *shooter = shooter_of(game, entity);
  if (!shooter || !shooter->running || !shooter->prefab || shooter->action) return false;
  return !shooter->target.name ||
         combat_target_within(game, entity, &shooter->target, shooter->range).slot;
}

bool combat_saves_action(Game *game, Entity entity) {
  const TurnTaker *taker = (TurnTaker *)component_find_above(game->world, entity, TYPE_TURN_TAKER);
  return taker && taker->actions > 0 && turns_order_of(game, entity) &&
         has_something_to_hit(game, entity);
}

static bool is_occupied(Game *game, Entity entity) {
  const GridMovement *grid = grid_movement_of(game, entity);
  const Patrol *patrol = patrol_of(game, entity);
  const Chase *chase = chase_of(game, entity);
  if (patrol && patrol->running && patrol->points && !(chase && chase->is_chasing) &&
      (!grid || patrol->wait_left > 0))
    return true;
  return motion_has_moved(game, entity) || (grid && grid_is_stepping(game, grid));
}

static bool is_steered_by_a_person(Game *game, Entity entity) {
  const Attack *attack = attack_of(game, entity);
  const Shooter *shooter = shooter_of(game, entity);
  return !turns_is_computer(game, entity) &&
         (player_is(game, entity) || selectable_of(game, entity) ||
          (attack && attack->action && !attack->target.name) || (shooter && shooter->action));
}

bool combat_pass_if_idle(Game *game, Entity entity) {
  const TurnTaker *taker = turn_taker_of(game, entity);
  if (!taker || taker->actions <= 0) return false;
  if (!turns_may_act(game, entity) || !turns_order_of(game, entity) ||
      is_steered_by_a_person(game, entity) || is_occupied(game, entity))
    return true;
  /* A weapon that it carries may still want the action. */
  each_inside (inside, game->world, entity) {
    if (has_something_to_hit(game, inside)) return true;
  }
  game_note(game, "%s has nowhere to go and nothing to hit, so it passes",
            entity_label(game->world, entity));
  turns_pass(game, entity);
  return true;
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

void combat_draw_unscaled(const Game *game, Entity self, DrawList *list) {
  Affine to_world = entity_to_world(game->world, self);
  Vec2 at = to_world.origin;
  draw_transformed(list,
                   (Affine){affine_apply_inverse(to_world, vec2(at.x + 1, at.y)),
                            affine_apply_inverse(to_world, vec2(at.x, at.y + 1)), vec2(0, 0)});
}

void combat_draw_range(const Game *game, Entity self, double range, Color color, DrawList *list) {
  combat_draw_unscaled(game, self, list);
  draw_ellipse(list, rect_expanded(rect_at(vec2(0, 0)), range),
               (Paint){.stroke = color_faded(color, 0.5), .is_dashed = true});
}
