/* Player: the entity that a person steers. With a GridMovement, that does the moving. */
#include "generated/player.h"

#include "components/movement/body.h"
#include "components/movement/grid_movement.h"
#include "components/movement/knockbacks.h"
#include "components/movement/platformer.h"
#include "components/movement/player.h"
#include "components/movement/walks.h"
#include "components/spatial/motion.h"
#include "components/spatial/tilemap_terrain.h"
#include "components/turns/turns.h"
#include "engine/game/controls.h"

/* This frame's move in a direction, at its speed or on the way to that. */
static Vec2 stride_in(const Game *game, Player *player, Vec2 direction) {
  if (player->acceleration <= 0) {
    player->pace = vec2(0, 0);
    return vec2_with_length(direction, player->speed * game->dt);
  }
  Vec2 goal = vec2_with_length(direction, player->speed), gap = vec2_subtract(goal, player->pace);
  double most = player->acceleration * game->dt;
  player->pace = vec2_length(gap) <= most + EPSILON
                     ? goal
                     : vec2_add(player->pace, vec2_with_length(gap, most));
  return vec2_scale(player->pace, game->dt);
}

static void walk(Game *game, Entity self, Player *player, bool may_steer) {
  Vec2 direction = may_steer ? input_direction(game, entity_team(game->world, self)) : vec2(0, 0);
  Vec2 stride = stride_in(game, player, direction);
  if (vec2_is_zero(direction) && vec2_is_zero(stride)) return;
  game_note(game, "%s was steered", entity_label(game->world, self));
  entity_face(game->world, self, direction);
  Mover mover = mover_of(game, self);
  sweep_slide(game, &mover, stride);
}

void player_update(Game *game, Entity self, Player *player) {
  bool is_led = grid_movement_of(game, self) || walks_has(game, self);
  Body *body = player->jump > 0 ? body_of(game, self) : body_that_falls(game, self);
  if (is_led || !body) player->is_climbing = false;
  if (is_led) {
    player->pace = vec2(0, 0);
    player->is_jumping = false;
    player->coyote_left = player->buffer_left = player->kick_left = 0;
    return;
  }
  bool may_steer = (game->inputs.count || player->is_running) && player_may_steer(game, self) &&
                   !knockback_has(game, self);
  if (body)
    platformer_steer(game, player, body, may_steer);
  else
    walk(game, self, player, may_steer);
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
  if (!can_jump(game, self, player) && !moves->roamer.slot) moves->roamer = self;
  if (act_concerns(game, moves->team, entity_team(game->world, self)) &&
      player_may_steer(game, self)) {
    if (can_jump(game, self, player)) moves->is_real_time = true;
    if (!can_jump(game, self, player) && !moves->walker.slot) moves->walker = self;
    if (moves->walks && entity_equal(moves->walker, self)) return;
  }
  player_offer_press(game, self, moves, TEXT_LEFT);
  player_offer_press(game, self, moves, TEXT_RIGHT);
  bool jumps = can_jump(game, self, player), runs = jumps || body_that_falls(game, self);
  if (jumps && (moves->holds || platformer_can_jump(game, player, body_of(game, self))))
    player_offer_press(game, self, moves, TEXT_JUMP);
  if (!runs || platformer_can_go(game, player, -1)) player_offer_press(game, self, moves, TEXT_UP);
  if (!runs || platformer_can_go(game, player, 1)) player_offer_press(game, self, moves, TEXT_DOWN);
}

void player_controls(const Game *game, Entity self, const Player *player, Controls *controls) {
  if (grid_movement_of(game, self)) return;
  controls_add(controls, TEXT_LEFT);
  controls_add(controls, TEXT_RIGHT);
  if (can_jump(game, self, player)) controls_add(controls, TEXT_JUMP);
  if (body_that_falls(game, self) && !terrain_has_ladders(game)) return;
  controls_add(controls, TEXT_UP);
  controls_add(controls, TEXT_DOWN);
}

bool player_get_is_moving(const Game *game, Entity self, const Player *player) {
  const GridMovement *grid = grid_movement_of(game, self);
  if (grid) return grid_is_stepping(game, grid);
  world_note_read(game->world, READS_TRAILS);
  const Placement *placement = entity_placement(game->world, self);
  return motion_has_moved(game, self) && !vec2_equal(placement->moved_from, placement->position);
}
