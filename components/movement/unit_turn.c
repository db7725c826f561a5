#include "components/movement/unit_turn.h"

#include "components/movement/grid_movement.h"
#include "components/movement/target.h"
#include "components/spatial/motion.h"
#include "components/spatial/players.h"
#include "components/turns/turns.h"

static bool has_something_to_hit(Game *game, Entity entity) {
  Attack *attack = attack_of(game, entity);
  if (attack && target_of_attack(game, attack).slot) return true;
  Shooter *shooter = shooter_of(game, entity);
  if (!shooter || !shooter->running || !shooter->prefab || shooter->action) return false;
  return !shooter->target.name || target_of_shooter(game, shooter).slot;
}

bool unit_saves_action(Game *game, Entity entity) {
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

bool unit_pass_if_idle(Game *game, Entity entity) {
  const TurnTaker *taker = turn_taker_of(game, entity);
  if (!taker || taker->actions <= 0) return false;
  if (!turns_may_act(game, entity) || !turns_order_of(game, entity) ||
      is_steered_by_a_person(game, entity) || is_occupied(game, entity))
    return true;
  /* A weapon that the unit carries may still want the action. */
  each_inside (inside, game->world, entity) {
    if (has_something_to_hit(game, inside)) return true;
  }
  game_note(game, "%s has nowhere to go and nothing to hit, so it passes",
            entity_label(game->world, entity));
  turns_pass(game, entity);
  return true;
}
