#include "components/movement/platformer.h"

#include "components/movement/body.h"
#include "components/spatial/motion.h"
#include "components/spatial/tilemap_terrain.h"

#define KICK_SECONDS 0.15   /* a wall jump can't be steered at first, or it would not get clear */
#define SECONDS_TO_TURN 0.1 /* stands in for an acceleration where only `air_control` is set */

typedef struct {
  Vec2 direction;
  bool holds_jump, pressed_jump;
} Keys;

static double towards(double value, double goal, double most) {
  return fabs(goal - value) <= most + EPSILON ? goal : value + copysign(most, goal - value);
}

/* Ladders. A player holds on where its middle is in front of one. */

typedef struct {
  bool is_held;
  double above, below; /* how far its feet can go up and down the ladder, as far as was looked */
  double aside;        /* from its middle to the ladder's */
} Ladder;

static Ladder ladder_at(const Game *game, const Player *player) {
  Entity self = player->base.entity;
  if (player->climb_speed <= 0) return (Ladder){0};
  Rect box = rect_moved(space_box_around(game, self), entity_world_position(game->world, self));
  double x = rect_centre(box).x, feet = box.max.y, stride = player->climb_speed * game->dt;
  Rect near = terrain_ladders_in(game, (Rect){{x, box.min.y + EPSILON}, {x, feet + EPSILON}});
  if (rect_is_empty(near)) return (Ladder){0};
  Rect all = terrain_ladders_in(game, (Rect){{x, box.min.y - stride}, {x, feet + stride}});
  return (Ladder){feet > near.min.y + EPSILON, feet - all.min.y, all.max.y - feet,
                  rect_centre(near).x - x};
}

static bool leads(Ladder ladder, double way) {
  return way < 0 ? ladder.is_held : way > 0 && ladder.below > EPSILON;
}

/* Returns whether it is on a ladder. One who jumps off does not hold on again while rising. */
static bool climb(Game *game, Player *player, Body *body, Keys keys) {
  double way = keys.direction.y, speed = player->climb_speed;
  if (!player->is_climbing && (way == 0 || body_is_rising(body))) return false;
  Ladder ladder = ladder_at(game, player);
  bool was_climbing = player->is_climbing;
  player->is_climbing = way != 0 ? leads(ladder, way) : ladder.is_held;
  if (was_climbing) body->velocity = vec2(0, 0);
  if (!player->is_climbing) return false;

  game_note(game, "%s is on a ladder", entity_label(game->world, player->base.entity));
  if (keys.direction.x != 0)
    body->velocity.x = keys.direction.x * speed;
  else
    body->velocity.x = way != 0 ? towards(0, ladder.aside / game->dt, speed) : 0;
  body->velocity.y = way * MIN(speed, (way < 0 ? ladder.above : ladder.below) / game->dt) + 0.0;
  player->is_running = false;
  return true;
}

/* Running. It stops when the key is let go, but a push from anything else is left to play out. */

static void run(Game *game, Player *player, Body *body, double way, bool stands) {
  double goal = way * player->speed, rate = player->acceleration;
  bool is_weakened = !stands && player->air_control < 1;
  if (is_weakened) rate = player->air_control * (rate > 0 ? rate : player->speed / SECONDS_TO_TURN);
  if (goal == 0 && !player->is_running) return;
  body->velocity.x =
      rate > 0 || is_weakened ? towards(body->velocity.x, goal, rate * game->dt) : goal;
  player->is_running = goal != 0 || body->velocity.x != 0;
}

/* Jumping. */

static bool stands_on_one_way(const Game *game, Entity self) {
  Mover mover = mover_of(game, self);
  Vec2 position = entity_world_position(game->world, self);
  if (!sweep_to_ground(game, &mover, position).blocker.slot) return false;
  mover.passes_one_way = true;
  return !sweep_to_ground(game, &mover, position).blocker.slot;
}

static void drop_through(Game *game, Entity self) {
  game_note(game, "%s drops through its floor", entity_label(game->world, self));
  Vec2 position = entity_world_position(game->world, self);
  motion_move_in_world(game, self, vec2(position.x, position.y + 10 * EPSILON));
}

static void take_off(Game *game, Player *player, Body *body) {
  game_note(game, "%s jumped", entity_label(game->world, player->base.entity));
  body->velocity.y = body_jump_velocity(body, player->jump);
  game_sound(game, player->base.entity, player->jump_sound);
  player->is_jumping = player->jump_cut > 0;
  player->is_climbing = false;
  player->coyote_left = player->buffer_left = 0;
}

static double wall_to_kick(const Game *game, const Player *player) {
  return player->wall_jump ? body_wall_side(game, player->base.entity) : 0;
}

static void jump(Game *game, Player *player, Body *body, Keys keys, bool stands) {
  Entity self = player->base.entity;
  bool asks = keys.pressed_jump || player->buffer_left > 0;
  bool has_footing = player->is_climbing || player->coyote_left > 0;
  double wall = asks ? wall_to_kick(game, player) : 0;
  if (stands && keys.holds_jump && keys.direction.y > 0 && stands_on_one_way(game, self)) {
    drop_through(game, self);
    player->coyote_left = player->buffer_left = 0;
  } else if ((stands && keys.holds_jump) || (asks && (stands || has_footing))) {
    take_off(game, player, body);
  } else if (wall != 0) {
    take_off(game, player, body);
    body->velocity.x = -wall * player->speed;
    player->is_running = true;
    player->kick_left = KICK_SECONDS;
    entity_face(game->world, self, vec2(-wall, 0));
  } else if (keys.pressed_jump && player->air_jumps_used < player->air_jumps) {
    player->air_jumps_used++;
    take_off(game, player, body);
  } else if (keys.pressed_jump) {
    player->buffer_left = player->jump_buffer;
  } else {
    countdown(game, &player->buffer_left);
  }
}

static void cut_jump(Player *player, Body *body, Keys keys) {
  if (player->is_jumping && body_is_rising(body) && !keys.holds_jump)
    body->velocity.y = body->velocity.y * (1 - player->jump_cut) + 0.0;
  player->is_jumping = player->is_jumping && body_is_rising(body) && keys.holds_jump;
}

/* The plainest player has no use for the ground until Jump is held. */
static bool needs_ground(const Player *player, Keys keys) {
  return keys.holds_jump || player->air_control < 1 || player->coyote_time > 0 ||
         player->buffer_left > 0 || player->air_jumps_used;
}

void platformer_steer(Game *game, Player *player, Body *body, bool may_steer) {
  Entity self = player->base.entity;
  Text team = entity_team(game->world, self);
  Keys keys = {0};
  if (may_steer) keys.direction = input_direction(game, team);
  if (may_steer && player->jump > 0) {
    keys.holds_jump = input_is_held(game, TEXT_JUMP, team);
    keys.pressed_jump = input_was_pressed(game, TEXT_JUMP, team);
  }
  bool stands = needs_ground(player, keys) && body_get_on_ground(game, self, body);
  bool climbs = climb(game, player, body, keys);
  if (stands || climbs) player->air_jumps_used = 0;
  if (stands || body_is_rising(body))
    player->coyote_left = body_is_rising(body) ? 0 : player->coyote_time;

  if (player->kick_left > 0) {
    countdown(game, &player->kick_left);
  } else {
    if (!climbs) run(game, player, body, keys.direction.x, stands);
    entity_face(game->world, self, vec2(keys.direction.x * player->speed, 0));
  }
  cut_jump(player, body, keys);
  if (player->jump > 0) jump(game, player, body, keys, stands);
  if (climbs && !player->is_climbing) player->is_running = true;
  if (!stands) countdown(game, &player->coyote_left);
  if (climbs || !vec2_is_zero(body->velocity)) component_wake(game->world, &body->base);
}

bool platformer_can_jump(const Game *game, const Player *player, const Body *body) {
  return player->is_climbing || player->is_jumping || player->coyote_left > 0 ||
         player->air_jumps_used < player->air_jumps || wall_to_kick(game, player) != 0 ||
         body_get_on_ground(game, player->base.entity, body);
}

bool platformer_can_go(const Game *game, const Player *player, double way) {
  return player->is_climbing || leads(ladder_at(game, player), way) ||
         (way > 0 && player->jump > 0 && stands_on_one_way(game, player->base.entity));
}
