/* Shooter: launches copies of a prefab, at a key, at a target or all the time. */
#include "generated/shooter.h"

#include <assert.h>

#include "components/combat/combat.h"
#include "components/movement/body.h"
#include "components/movement/player.h"
#include "components/movement/unit_turn.h"
#include "components/turns/turns.h"
#include "engine/draw/draw.h"
#include "engine/game/controls.h"

#define TILT_DEGREES_A_SECOND 60.0
#define STEEPEST 0.02 /* how much of a tilted direction stays forward */

/* In the entity's own coordinates. */
static Vec2 own_direction(const Game *game, Entity self, const Shooter *shooter) {
  Vec2 direction = shooter->direction, ahead = entity_direction(game->world, self);
  if (shooter->aim == SHOOTER_AIM_FACING)
    return affine_apply((Affine){ahead, {-ahead.y, ahead.x}, {0, 0}}, direction);
  if (shooter->aim == SHOOTER_AIM_ARTILLERY && ahead.x < 0) direction.x = -direction.x;
  return direction;
}

/* The higher of the two arcs that land at `way`; out of reach, the one that goes farthest. */
static Vec2 lob(Vec2 way, double speed, double gravity) {
  double square = speed * speed;
  double room = square * square - gravity * (gravity * way.x * way.x - 2 * way.y * square);
  if (room < 0) return vec2(copysign(1, way.x), -copysign(1, gravity));
  return vec2(fabs(gravity) * way.x, -copysign(square + sqrt(room), gravity));
}

static Vec2 launch_direction(Game *game, Entity self, Shooter *shooter, double gravity_scale) {
  Affine to_world = entity_to_world(game->world, self);
  Entity target = target_of_shooter(game, shooter);
  if (!target.slot)
    return vec2_subtract(affine_apply(to_world, own_direction(game, self, shooter)),
                         to_world.origin);
  Vec2 way = vec2_subtract(entity_world_position(game->world, target), to_world.origin);
  entity_face(game->world, self, shooter->aim == SHOOTER_AIM_ARTILLERY ? vec2(way.x, 0) : way);
  if (shooter->aim != SHOOTER_AIM_ARTILLERY || gravity_scale == 0) return way;
  return lob(way, shooter->speed, GRAVITY * gravity_scale);
}

static Component *find_or_add(Game *game, Entity entity, uint32_t type) {
  Component *component = component_find(game->world, entity, type);
  return component ? component
                   : component_add(game->world, entity, engine_type(game->engine, type), NULL);
}

static void fire(Game *game, Entity self, Shooter *shooter) {
  World *world = game->world;
  shooter->cooldown_left = shooter->interval;
  if (turns_may_act(game, self)) turns_use_action(game, self);
  game_note(game, "%s fired", entity_label(game->world, self));
  Entity shot = game_prepare(game, self, shooter->prefab, WORLD_ROOT);
  if (!shot.slot) {
    /* Every shot would fail with the same warning, unless something else used up the budget. */
    if (!budget_is_exceeded(game) || budget_is_culprit(game, shooter->prefab))
      shooter->running = false;
    return;
  }
  RigidBody *rigid = rigid_body_of(game, shot);
  bool had_body = body_of(game, shot);
  Body *body = rigid ? NULL : (Body *)find_or_add(game, shot, TYPE_BODY);
  assert(rigid || body);
  if (body && !had_body) body->gravity_scale = 0;
  if (body) body->is_shot = true;
  *(rigid ? &rigid->shooter : &body->shooter) = self;
  Text team = entity_team(world, self);
  if (team) ((Team *)find_or_add(game, shot, TYPE_TEAM))->name = team;

  double gravity_scale = body ? body->gravity_scale : 0;
  if (!body && rigid->mode == RIGID_BODY_MODE_DYNAMIC) gravity_scale = rigid->gravity_scale;
  Vec2 direction = launch_direction(game, self, shooter, gravity_scale);
  if (shooter->spread > 0)
    direction = vec2_rotated(direction, (random_unit(&game->state.random) - 0.5) * shooter->spread);
  *(body ? &body->velocity : &rigid->velocity) = vec2_with_length(direction, shooter->speed);
  entity_teleport(world, shot, entity_world_position(world, self));
  entity_face(world, shot, direction);
  game_sound(game, self, shooter->sound);
  game_launch(game, shot);
}

static bool tilts(const Shooter *shooter) {
  return shooter->aim == SHOOTER_AIM_ARTILLERY && shooter->action && !shooter->target.name;
}

static void tilt(Game *game, Entity self, Shooter *shooter) {
  double way = input_direction(game, entity_team(game->world, self)).y;
  if (way == 0 || !player_may_steer(game, self)) return;
  Vec2 direction = vec2_with_length(shooter->direction, 1);
  direction = vec2_rotated(direction, way * TILT_DEGREES_A_SECOND * game->dt);
  shooter->direction = vec2(MAX(direction.x, STEEPEST), direction.y);
}

static bool wants_to_fire(Game *game, Entity self, Shooter *shooter) {
  if (shooter->action)
    return input_is_held(game, shooter->action, entity_team(game->world, self)) &&
           player_may_steer(game, self);
  return turns_may_act(game, self) &&
         (!shooter->target.name || target_of_shooter(game, shooter).slot);
}

void shooter_update(Game *game, Entity self, Shooter *shooter) {
  if (!shooter->running) {
    component_sleep(game->world, &shooter->base);
    return;
  }
  if (tilts(shooter)) tilt(game, self, shooter);
  if (!countdown(game, &shooter->cooldown_left)) return;
  if (wants_to_fire(game, self, shooter))
    fire(game, self, shooter);
  else if (!shooter->action)
    unit_pass_if_idle(game, self);
}

void shooter_do_fire(Game *game, Entity self, Shooter *shooter) { fire(game, self, shooter); }

Verdict shooter_act(Game *game, Entity self, Shooter *shooter, const Act *act) {
  if (!shooter->running || !player_is_press_of(game, act, shooter->action)) return VERDICT_IGNORED;
  return combat_check_input(game, self, act, shooter->cooldown_left);
}

void shooter_moves(const Game *game, Entity self, const Shooter *shooter, Moves *moves) {
  if (!shooter->running || !shooter->action) return;
  if (combat_is_ready(game, shooter->cooldown_left))
    player_offer_press(game, self, moves, shooter->action);
  if (!tilts(shooter)) return;
  player_offer_press(game, self, moves, TEXT_UP);
  player_offer_press(game, self, moves, TEXT_DOWN);
}

void shooter_controls(const Game *game, Entity self, const Shooter *shooter, Controls *controls) {
  controls_add(controls, shooter->action);
  if (!tilts(shooter)) return;
  controls_add(controls, TEXT_UP);
  controls_add(controls, TEXT_DOWN);
}

void shooter_draw(const Game *game, Entity self, const Shooter *shooter, DrawList *list) {
  Vec2 direction = vec2_with_length(own_direction(game, self, shooter), 1);
  for (int dot = 0; dot < 4 && tilts(shooter) && player_may_steer(game, self); dot++)
    draw_ellipse(list, rect_around(vec2_scale(direction, 0.9 + 0.4 * dot), vec2(0.14, 0.14)),
                 (Paint){.fill = color_faded(COLOR_WHITE, 1 - 0.2 * dot)});
  if (!draw_vectors(list)) return;
  if (shooter->target.name)
    target_draw_range(game, self, shooter->range, VECTOR_TRIGGER, list);
  else
    draw_polyline(list, (Vec2[]){{0, 0}, direction}, 2, (Paint){.stroke = VECTOR_PATH});
}
