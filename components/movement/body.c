/* Body: flies and falls, and stops or bounces at whatever is solid. */
#include "generated/body.h"

#include <assert.h>

#include "components/movement/body.h"
#include "components/movement/push.h"
#include "components/spatial/clearance.h"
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

double body_wall_side(const Game *game, Entity entity) {
  Mover mover = mover_of(game, entity);
  Vec2 at = entity_world_position(game->world, entity);
  for (int side = -1; side <= 1; side += 2) {
    Sweep stop = sweep(game, &mover, at, vec2(at.x + side * 10 * EPSILON, at.y));
    if (stop.blocker.slot && !sweep_hit_slope(stop)) return side;
  }
  return 0;
}

/* It lands and stays where it is, as on level ground, or else glances off. */
static void rebound_from_slope(const Body *body, BodyState *state, Sweep stop) {
  double impact = MAX(-vec2_dot(state->velocity, stop.normal), 0);
  if (stop.normal.y * gravity_on(body) < 0 && impact * body->bounciness < SLOWEST_BOUNCE) {
    state->velocity.y = 0;
    state->ground = stop.blocker;
  } else {
    Vec2 change = vec2_scale(stop.normal, impact * (1 + body->bounciness));
    state->velocity = vec2_add(state->velocity, change);
  }
}

static void rebound(const Body *body, BodyState *state, Sweep stop) {
  assert(!vec2_is_zero(stop.normal));
  state->last_hit = stop.blocker;
  if (sweep_hit_slope(stop)) {
    rebound_from_slope(body, state, stop);
    return;
  }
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

/* What gravity adds to a velocity in y over some seconds. */
static double gain_in(const Body *body, double velocity, double seconds) {
  double gain = gravity_on(body) * seconds, down = down_for(body);
  if (body->max_fall <= 0 || body->gravity_scale == 0) return gain;
  return down * MIN(down * gain, body->max_fall - down * velocity);
}

/* Gravity alone would not keep a body that runs downhill on its slope. */
static Entity slope_under(const Game *game, const Mover *mover, const BodyState *state) {
  if (!mover->down || state->velocity.y != 0 || state->velocity.x == 0) return NO_ENTITY;
  Sweep footing = sweep_to_ground(game, mover, state->position);
  return sweep_hit_slope(footing) ? footing.blocker : NO_ENTITY;
}

void body_integrate(Game *game, const Body *body, const Mover *mover, BodyState *state,
                    bool is_real) {
  assert(entity_equal(body->base.entity, mover->entity));
  int substeps = (SUBSTEPS_PER_SECOND + game->state.fps - 1) / game->state.fps;
  const DamageOnTouch *harm = damage_on_touch_of(game, mover->entity);
  bool breaks = harm && harm->destroy_on_wall;
  state->last_hit = NO_ENTITY;
  state->velocity = rect_nearest(rect_expanded(rect_at(vec2(0, 0)), FASTEST), state->velocity);
  if (body->max_fall > 0 && mover->down * state->velocity.y > body->max_fall)
    state->velocity.y = mover->down * body->max_fall;
  for (int substep = 1; substep <= substeps; substep++) {
    double left = 1;
    state->ground = NO_ENTITY;
    for (int hits = 0; hits < MOST_HITS_IN_A_SUBSTEP && left > 0; hits++) {
      double seconds = left * game->dt / substeps;
      double gain =
          state->ground.slot || !mover->down ? 0 : gain_in(body, state->velocity.y, seconds);
      Vec2 mean = {state->velocity.x, state->velocity.y + gain / 2};
      if (vec2_is_zero(mean) && gain == 0) break;
      Vec2 to = vec2_add(state->position, vec2_scale(mean, seconds));
      Sweep stop = (state->ground.slot ? sweep_walk : sweep)(game, mover, state->position, to);
      if (!hits && !(stop.fraction == 0 && stop.normal.x == 0)) {
        state->ground = slope_under(game, mover, state);
        if (state->ground.slot) continue;
      }
      left *= 1 - stop.fraction;
      state->velocity.y += gain * stop.fraction;
      travel(game, mover, state, stop.end, is_real ? (substep - left) / substeps : -1);
      if (stop.blocker.slot && is_real) sweep_push(game, mover, stop, mean);
      if (stop.blocker.slot) rebound(body, state, stop);
      if (stop.blocker.slot && breaks) return;
    }
  }
}

static bool is_wall(Game *game, Entity entity) {
  return space_shape(game, entity).flags & SHAPE_WALL;
}

static Vec2 shift_in_frame(const World *world, Entity entity) {
  return vec2_subtract(entity_world_position(world, entity),
                       motion_origin(world, entity, world->state.frame));
}

/* What is left of the ground's move in this frame, where a push has lifted the body already. */
static Vec2 shift_to_ride(const Game *game, const Body *body) {
  Vec2 shift = shift_in_frame(game->world, body->ground);
  double down = down_for(body), lifted = shift_in_frame(game->world, body->base.entity).y;
  if (shift.y * down < 0 && lifted * down < 0) shift.y = down * MIN((shift.y - lifted) * down, 0);
  return shift;
}

/* The Patrol that moves some ground, unless that only walks. */
static Entity lift_of(const Game *game, Entity ground) {
  const Component *patrol = component_find_above(game->world, ground, TYPE_PATROL);
  return patrol && !body_that_falls(game, patrol->entity) ? patrol->entity : NO_ENTITY;
}

/* Over a rider there may be others, or the lift itself, if that is fast enough to have passed it.
 */
static void make_headroom(Game *game, Mover *rider, Entity lift, double rise) {
  Vec2 from = entity_world_position(game->world, rider->entity), to = {from.x, from.y + rise};
  Entity overhead = sweep(game, rider, from, to).blocker;
  if (!overhead.slot) return;
  if (entity_is_inside(game->world, overhead, lift)) rider->ignored = lift;
  Mover past_movers = *rider;
  past_movers.stopped_by = SHAPE_WALL;
  push_riders(game, lift, rider->entity, rise * sweep(game, &past_movers, from, to).fraction);
}

/* The body's ground has already moved in this frame, and takes the body along. A lift that leaves
 * it no room is told to go back. */
static void ride(Game *game, const Body *body, Mover mover) {
  World *world = game->world;
  if (!entity_exists(world, body->ground)) return;
  Vec2 shift = shift_to_ride(game, body);
  if (vec2_is_zero(shift)) return;
  Entity lift = shift.y * mover.down < 0 ? lift_of(game, body->ground) : NO_ENTITY;
  if (lift.slot) make_headroom(game, &mover, lift, shift.y);
  double goal = entity_world_position(world, mover.entity).y + shift.y;
  sweep_slide(game, &mover, shift);
  double excess = goal - entity_world_position(world, mover.entity).y;
  if (lift.slot && excess * mover.down <= -EPSILON)
    space_notify(game, lift, (SpaceEvent){SPACE_JAMMED, mover.entity, excess});
}

/* A body that lies still on a wall stays there, whatever slides under it. So it may as well sleep.
 */
static bool rests_on_wall(Game *game, Body *body, Mover mover) {
  if (!mover.down || !vec2_is_zero(body->velocity) || !is_wall(game, body->ground) ||
      motion_has_moved(game, mover.entity) ||
      entity_placement(game->world, mover.entity)->is_nested)
    return false;
  Vec2 position = entity_world_position(game->world, mover.entity);
  mover.stopped_by = SHAPE_WALL;
  Sweep footing = sweep_to_ground(game, &mover, position);
  return entity_equal(footing.blocker, body->ground) && vec2_equal(footing.end, position);
}

/* What `move_among_others` comes to for most bodies in most frames: one step through open air. */
static bool flies_freely(Game *game, Entity self, Body *body) {
  World *world = game->world;
  const Clearance *clearance = clearance_get(game, self);
  if (!clearance || !clearance->is_simple || body->ground.slot || body->max_fall > 0 ||
      game->state.fps < SUBSTEPS_PER_SECOND ||
      (!clearance->is_ghost && space_has(game, SHAPE_BLOCKER)))
    return false;
  bool falls = body->gravity_scale != 0;
  double gain = falls ? gravity_on(body) * game->dt : 0;
  Vec2 velocity = body->velocity, from = entity_position(world, self);
  Vec2 to = vec2_add(from, vec2_scale(vec2(velocity.x, velocity.y + gain / 2), game->dt));
  if (!clearance_covers(clearance, from, to) || vec2_equal(to, from) ||
      (falls && velocity.y == 0) || MAX(fabs(velocity.x), fabs(velocity.y)) > FASTEST)
    return false;
  body->velocity.y += gain;
  if (!falls) entity_face(world, self, vec2_subtract(to, from));
  motion_move(game, self, to);
  return true;
}

/* Out of line, so that the loop over bodies stays small. */
static __attribute__((noinline)) void move_among_others(Game *game, Entity self, Body *body) {
  const Player *player = player_of(game, self);
  Mover mover = mover_of(game, self);
  ride(game, body, mover);
  if (player && player->is_climbing) {
    mover.down = 0;
    mover.passes_one_way = true;
  }
  if (rests_on_wall(game, body, mover)) mover.stopped_by = SHAPE_WALL;
  Vec2 start = entity_world_position(game->world, self);
  BodyState state = {.position = start, .velocity = body->velocity};
  body_integrate(game, body, &mover, &state, true);
  bool is_as_before = vec2_is_zero(body->velocity) && entity_equal(body->ground, state.ground);
  body->velocity = state.velocity;
  body->ground = state.ground;
  if (!body_that_falls(game, self) && !player)
    entity_face(game->world, self, vec2_subtract(state.position, start));
  if (state.last_hit.slot) space_notify(game, self, (SpaceEvent){SPACE_BLOCKED, state.last_hit});

  if (!vec2_is_zero(body->velocity) || motion_has_moved(game, self)) return;
  bool is_held = body->gravity_scale == 0 ||
                 (!entity_placement(game->world, self)->is_nested &&
                  (is_wall(game, state.ground) ||
                   (is_as_before && state.ground.slot && space_watches_over(game, self))));
  if (!is_held) return;
  component_sleep(game->world, &body->base);
  /* Whatever moves it may move it off its ground, and then has to wake it. */
  if (body->ground.slot) space_entry(game, space_get(game), self.slot)->safe_box = NOWHERE;
}

void body_update(Game *game, Entity self, Body *body) {
  if (!flies_freely(game, self, body)) move_among_others(game, self, body);
}

bool body_get_on_ground(const Game *game, Entity self, const Body *body) {
  Mover mover = mover_of(game, self);
  return sweep_to_ground(game, &mover, entity_world_position(game->world, self)).blocker.slot;
}

bool body_get_on_wall(const Game *game, Entity self, const Body *body) {
  return body_wall_side(game, self) != 0;
}

double body_output_speed(const Game *game, Entity self, const Body *body) {
  return vec2_length(body->velocity);
}
