/* Body: flies and falls, and stops or bounces at whatever is solid. */
#include "generated/body.h"

#include "components/movement/body.h"
#include "components/spatial/motion.h"

/* A slow frame is flown in pieces, so that an arc clears the same things at any frame rate. */
enum { PIECES_PER_SECOND = 60, MOST_STOPS_IN_A_PIECE = 4 };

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

Entity body_ground_at(const Game *game, const Body *body, const Mover *mover, Vec2 place) {
  return sweep(game, mover, place, vec2(place.x, place.y + down_for(body) * 10 * EPSILON)).blocker;
}

static void rebound(const Body *body, BodyState *flight, Sweep stop) {
  flight->last_hit = stop.blocker;
  if (stop.normal.x != 0) {
    flight->velocity.x = stop.normal.x * fabs(flight->velocity.x) * body->bounciness + 0.0;
    return;
  }
  double speed = fabs(flight->velocity.y) * body->bounciness;
  bool has_landed = stop.normal.y * gravity_on(body) < 0 && speed < SLOWEST_BOUNCE;
  flight->velocity.y = has_landed ? 0 : stop.normal.y * speed + 0.0;
  if (has_landed) flight->ground = stop.blocker;
}

static void travel(Game *game, const Mover *mover, BodyState *flight, Vec2 to, double time) {
  if (vec2_equal(to, flight->place)) return;
  flight->place = to;
  if (time < 0) return;
  motion_move_in_world(game, mover->entity, to);
  motion_corner(game, mover->entity, time);
}

void body_integrate(Game *game, const Body *body, const Mover *mover, BodyState *flight,
                    bool is_real) {
  int pieces = (PIECES_PER_SECOND + game->state.fps - 1) / game->state.fps;
  const DamageOnTouch *harm = damage_on_touch_of(game, mover->entity);
  bool breaks = harm && harm->destroy_on_wall;
  flight->last_hit = NO_ENTITY;
  flight->velocity = rect_nearest(rect_expanded(rect_at(vec2(0, 0)), FASTEST), flight->velocity);
  for (int piece = 1; piece <= pieces; piece++) {
    double left = 1;
    flight->ground = NO_ENTITY;
    for (int stops = 0; stops < MOST_STOPS_IN_A_PIECE && left > 0; stops++) {
      double seconds = left * game->dt / pieces;
      double gain = flight->ground.slot ? 0 : gravity_on(body) * seconds;
      Vec2 mean = {flight->velocity.x, flight->velocity.y + gain / 2};
      if (vec2_is_zero(mean) && gain == 0) break;
      Sweep stop =
          sweep(game, mover, flight->place, vec2_add(flight->place, vec2_scale(mean, seconds)));
      left *= 1 - stop.fraction;
      flight->velocity.y += gain * stop.fraction;
      travel(game, mover, flight, stop.end, is_real ? (piece - left) / pieces : -1);
      if (stop.blocker.slot) rebound(body, flight, stop);
      if (stop.blocker.slot && breaks) return;
    }
  }
}

static bool is_wall(Game *game, Entity entity) {
  return space_shape(game, entity).flags & SHAPE_WALL;
}

/* What it stands on has already moved in this frame, and takes it along. */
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
  BodyState flight = {.place = start, .velocity = body->velocity};
  body_integrate(game, body, &mover, &flight, true);
  body->velocity = flight.velocity;
  body->ground = flight.ground;
  if (!body_that_falls(game, self) && !player_of(game, self))
    entity_face(game->world, self, vec2_subtract(flight.place, start));
  if (flight.last_hit.slot) space_notify(game, self, (SpaceEvent){SPACE_BLOCKED, flight.last_hit});

  /* A wall wakes what rests on it when it goes. What moves by itself does not. */
  bool is_held = body->gravity_scale == 0 ||
                 (is_wall(game, flight.ground) && !entity_placement(game->world, self)->is_nested);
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
