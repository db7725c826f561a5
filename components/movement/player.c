/* Player: the entity that a person steers. With a GridMovement, that does the moving. */
#include "generated/player.h"

#include "components/movement/body.h"
#include "components/movement/grid_movement.h"
#include "components/movement/player.h"
#include "components/movement/walks.h"
#include "components/spatial/motion.h"
#include "components/turns/turns.h"

static void run_and_jump(Game *game, Entity self, Player *player, Body *body, bool may_steer) {
  Text team = entity_team(game->world, self);
  double run = may_steer ? input_direction(game, team).x * player->speed : 0;
  /* It stops when the key is let go, but a push from anything else is left to play out. */
  if (run != 0 || player->is_running) body->velocity.x = run;
  player->is_running = run != 0;
  entity_face(game->world, self, vec2(run, 0));

  if (may_steer && player->jump > 0 && input_is_held(game, TEXT_JUMP, team) &&
      body_get_on_ground(game, self, body))
    body->velocity.y = body_jump_velocity(body, player->jump);
  if (!vec2_is_zero(body->velocity)) component_wake(game->world, &body->base);
}

static void walk(Game *game, Entity self, const Player *player) {
  Vec2 direction = input_direction(game, entity_team(game->world, self));
  if (vec2_is_zero(direction)) return;
  game_note(game, "%s was steered", entity_label(game->world, self));
  entity_face(game->world, self, direction);
  Mover mover = mover_of(game, self);
  sweep_slide(game, &mover, vec2_with_length(direction, player->speed * game->dt));
}

void player_update(Game *game, Entity self, Player *player) {
  if (grid_movement_of(game, self) || walks_has(game, self)) return;
  bool may_steer = (game->inputs.count || player->is_running) && player_may_steer(game, self);
  Body *body = player->jump > 0 ? body_of(game, self) : body_that_falls(game, self);
  if (body)
    run_and_jump(game, self, player, body, may_steer);
  else if (may_steer)
    walk(game, self, player);
}

static bool can_jump(const Game *game, Entity self, const Player *player) {
  return player->jump > 0 && body_of(game, self);
}

Verdict player_act(Game *game, Entity self, Player *player, const Act *act) {
  bool is_jump = can_jump(game, self, player) && player_is_press_of(game, act, TEXT_JUMP);
  if (grid_movement_of(game, self) || !(is_jump || player_is_direction(game, act)))
    return VERDICT_IGNORED;
  return player_check_input(game, self, act);
}

void player_moves(const Game *game, Entity self, const Player *player, Moves *moves) {
  if (grid_movement_of(game, self)) return;
  player_offer_press(game, self, moves, TEXT_LEFT);
  player_offer_press(game, self, moves, TEXT_RIGHT);
  if (can_jump(game, self, player)) {
    if (body_get_on_ground(game, self, body_of(game, self)))
      player_offer_press(game, self, moves, TEXT_JUMP);
  } else if (!body_that_falls(game, self)) {
    player_offer_press(game, self, moves, TEXT_UP);
    player_offer_press(game, self, moves, TEXT_DOWN);
  }
}

bool player_get_is_moving(const Game *game, Entity self, const Player *player) {
  const GridMovement *grid = grid_movement_of(game, self);
  if (grid) return grid_is_stepping(game, grid);
  const Placement *placement = entity_placement(game->world, self);
  return motion_has_moved(game, self) && !vec2_equal(placement->moved_from, placement->position);
}
