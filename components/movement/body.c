/* Body: flies and falls, and stops or bounces at whatever is solid. */
#include "generated/body.h"

#include <assert.h>

#include "components/movement/body.h"
#include "components/spatial/motion.h"

/* Substeps let an arc clear the same things at any frame rate. */
enum { SUBSTEPS_PER_SECOND = 60, MOST_HITS_IN_A_SUBSTEP = 4 };

#define FASTEST 1e6
#define SLOWEST_BOUNCE 1.0 /* under gravity, or it would never come to rest */

static double gravity_on(const Body *body) { return GRAVITY * body->gravity_scale; }
static double down_for(const Body *body) { return body->gravity_scale < 0 ? -1 : 1; }

Body *body_that_falls(const Game *game, Entity entity) {
  Body *body = body_of(game, entity);
  return body && body->gravity_scale != 0 ? body : NULL;
}

double body_jump_velocity(const Body *body, double height) {
  double gravity = body->gravity_scale != 0 ? fabs(gravity_on(body)) : GRAVITY;
  return -down_for(body) * sqrt(2 * gravity * height);
}

Entity body_ground_at(const Game *game, const Body *body, const Mover *mover, Vec2 position) {
  return sweep(game, mover, position, vec2(position.x, position.y + down_for(body) * 10 * EPSILON))
      .blocker;
}

static void rebound(const Body *body, BodyState *state, Sweep stop) {
  assert((stop.normal.x == 0) != (stop.normal.y == 0));
  state->last_hit = stop.blocker;
  if (stop.normal.x != 0) {
    state->velocity.x = stop.normal.x * fabs(state->velocity.x) * body->bounciness + 0.0;
    return;
  }
  double speed = fabs(state->velocity.y) * body->bounciness;
  bool has_landed = stop.normal.y * gravity_on(body) < 0 && speed < SLOWEST_BOUNCE;
  state->velocity.y = has_landed ? 0 : stop.normal.y * speed + 0.0;
  if (has_landed) state->ground = stop.blocker;
}

/* `time` is the fraction of the frame that has passed, or negative to leave the entity alone. */
static void travel(Game *game, const Mover *mover, BodyState *state, Vec2 to, double time) {
  if (vec2_equal(to, state->position)) return;
  state->position = to;
  if (time < 0) return;
  motion_move_in_world(game, mover->entity, to);
  motion_corner(game, mover->entity, time);
}

void body_integrate(Game *game, const Body *body, const Mover *mover, BodyState *state,
                    bool is_real) {
  assert(entity_equal(body->base.entity, mover->entity));
  int substeps = (SUBSTEPS_PER_SECOND + game->state.fps - 1) / game->state.fps;
  const DamageOnTouch *harm = damage_on_touch_of(game, mover->entity);
  bool breaks = harm && harm->destroy_on_wall;
  state->last_hit = NO_ENTITY;
  state->velocity = rect_nearest(rect_expanded(rect_at(vec2(0, 0)), FASTEST), state->velocity);
  for (int substep = 1; substep <= substeps; substep++) {
    double left = 1;
    state->ground = NO_ENTITY;
    for (int hits = 0; hits < MOST_HITS_IN_A_SUBSTEP && left > 0; hits++) {
      double seconds = left * game->dt / substeps;
      double gain = state->ground.slot ? 0 : gravity_on(body) * seconds;
      Vec2 mean = {state->velocity.x, state->velocity.y + gain / 2};
      if (vec2_is_zero(mean) && gain == 0) break;
      Sweep stop =
          sweep(game, mover, state->position, vec2_add(state->position, vec2_scale(mean, seconds)));
      left *= 1 - stop.fraction;
      state->velocity.y += gain * stop.fraction;
      travel(game, mover, state, stop.end, is_real ? (substep - left) / substeps : -1);
      if (stop.blocker.slot) rebound(body, state, stop);
      if (stop.blocker.slot && breaks) return;
    }
  }
}

static bool is_wall(Game *game, Entity entity) {
  return space_shape(game, entity).flags & SHAPE_WALL;
}

/* The body's ground has already moved in this frame, and takes the body along. */
static void ride(Game *game, const Body *body, Mover mover) {
  const World *world = game->world;
  if (!entity_exists(world, body->ground)) return;
  Vec2 shift = vec2_subtract(entity_world_position(world, body->ground),
                             motion_origin(world, body->ground, world->state.frame));
  if (!vec2_is_zero(shift)) sweep_slide(game, &mover, shift);
}

void body_update(Game *game, Entity self, Body *body) {
  Mover mover = mover_of(game, self);
  ride(game, body, mover);
  Vec2 start = entity_world_position(game->world, self);
  BodyState state = {.position = start, .velocity = body->velocity};
  body_integrate(game, body, &mover, &state, true);
  body->velocity = state.velocity;
  body->ground = state.ground;
  if (!body_that_falls(game, self) && !player_of(game, self))
    entity_face(game->world, self, vec2_subtract(state.position, start));
  if (state.last_hit.slot) space_notify(game, self, (SpaceEvent){SPACE_BLOCKED, state.last_hit});

  /* A wall wakes what rests on it when it goes. What moves by itself does not. */
  bool is_held = body->gravity_scale == 0 ||
                 (is_wall(game, state.ground) && !entity_placement(game->world, self)->is_nested);
  if (!is_held || !vec2_is_zero(body->velocity) || motion_has_moved(game, self)) return;
  component_sleep(game->world, &body->base);
  /* Whatever moves it may move it off its ground, and then has to wake it. */
  if (body->ground.slot) space_entry(game, space_get(game), self.slot)->safe_box = NOWHERE;
}

bool body_get_on_ground(const Game *game, Entity self, const Body *body) {
  Mover mover = mover_of(game, self);
  return body_ground_at(game, body, &mover, entity_world_position(game->world, self)).slot;
}

double body_output_speed(const Game *game, Entity self, const Body *body) {
  return vec2_length(body->velocity);
}
