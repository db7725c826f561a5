/* Moves bodies by their velocities. Chipmunk only finds overlaps, so a body that would jump far
 * into something, or over it, is swept here and stops where they first touch. */
#include "components/movement/body.h"
#include "components/physics/simulation.h"

/* More than a resting body sinks in, so that a fast one slides freely over a floor's seams. */
#define SHALLOWEST_STOP (1.5 * SLOP)

/* The solver's velocity is that at the substep's start. In free flight, adding half of what gravity
 * will add makes the arc exact. */
static Vec2 move_of(const Simulation *simulation, const Actor *actor) {
  if (actor->is_dynamic && !actor->is_awake) return vec2(0, 0);
  Vec2 velocity = from_cp(cpvadd(actor->body.v, actor->body.v_bias));
  if (actor->is_flying) velocity.y += GRAVITY * actor->rigid->gravity_scale * simulation->step / 2;
  return vec2_scale(velocity, simulation->step);
}

/* How deep it may go into something and be sure to come out on the same side. */
static double safe_depth(const Fixture *fixture) {
  Convex convex = fixture_convex(fixture);
  double width = convex.count == 1 ? 2 * convex.radius : INFINITY;
  for (int i = 0; convex.count > 1 && i < convex.count; i++) {
    Vec2 inwards = from_cp(cpvneg(fixture->polygon.planes[i].n));
    width = MIN(width, convex_reach(&convex, inwards) - vec2_dot(convex.corners[i], inwards) +
                           convex.radius);
  }
  return MAX(width / 8, SHALLOWEST_STOP);
}

/* The fraction of a move after which a fixture must stop for another. */
static double cast_at(const Fixture *fixture, const Fixture *other, Vec2 move, double depth) {
  Convex moving = fixture_convex(fixture), still = fixture_convex(other);
  double gap = convex_gap(&still, &moving, vec2(0, 0)).distance;
  Impact impact;
  if (!convex_cast(&still, &moving, move, MIN(gap, 0) - depth, &impact)) return 1;
  if (gap > -SLOP / 2) convex_cast(&still, &moving, move, -SLOP / 2, &impact);
  bool is_passed = (other->is_one_way && (gap < -depth || impact.normal.y > -ONE_WAY_SLOPE)) ||
                   (fixture->is_one_way && (gap < -depth || impact.normal.y < ONE_WAY_SLOPE));
  return is_passed ? 1 : impact.fraction;
}

static void sweep_fixture(Simulation *simulation, const Fixture *fixture, Vec2 move) {
  Actor *body = fixture->actor;
  double depth = safe_depth(fixture), length = vec2_length(move);
  if (length <= 2 * depth) return;
  if (simulation->checked > MOST_PAIRS) {
    body->fraction = 0;
    return;
  }
  /* Of two that are coming together, the faster finds the other within its own move of its path. */
  Rect path = rect_minkowski_sum(rect_between(vec2(0, 0), move), rect_from_cp(fixture->shape.bb));
  fixtures_find_near(simulation, fixture, rect_expanded(path, length));
  array_each (near, &simulation->near) {
    Actor *other = (*near)->actor;
    Vec2 relative = vec2_subtract(move, move_of(simulation, other));
    Rect meeting =
        rect_minkowski_diff(rect_from_cp((*near)->shape.bb), rect_from_cp(fixture->shape.bb));
    if (!segment_enters(vec2(0, 0), relative, meeting, &(double){0})) continue;
    simulation->checked++;
    double fraction = cast_at(fixture, *near, relative, depth);
    body->fraction = MIN(body->fraction, fraction);
    other->fraction = MIN(other->fraction, fraction);
  }
}

/* Outer bodies first, since moving one carries what is inside it. */
void simulation_store_poses(Game *game, Simulation *simulation) {
  for (int depth = 0; depth <= simulation->deepest; depth++)
    array_each (body, &simulation->awake)
      if ((*body)->depth == depth) actor_store_pose(game, simulation, *body);
  simulation->drift = 0;
  simulation->neighbours.count = 0;
  simulation->search++;
}

/* These two return how far a point of it may have moved. */

static double advance_body(Simulation *simulation, Actor *actor) {
  cpBody *body = &actor->body;
  Vec2 move = vec2_scale(move_of(simulation, actor), actor->fraction);
  double turn = (body->w + body->w_bias) * simulation->step * actor->fraction;
  actor->travel = vec2_add(actor->travel, move);
  actor->turn += turn / RADIANS;
  body->v_bias = cpvzero;
  body->w_bias = 0;
  actor_place(simulation, actor);
  return vec2_length(move) + fabs(turn) * actor->radius;
}

static double advance_mover(Game *game, Simulation *simulation, Actor *actor) {
  actor->travel = vec2_add(actor->travel, vec2_scale(actor->velocity, simulation->step));
  actor->turn += actor->body.w / RADIANS * simulation->step;
  actor_place(simulation, actor);
  if (!vec2_is_zero(actor->velocity) || actor->body.w != 0)
    actor_store_pose(game, simulation, actor);
  return actor->body.w != 0 ? INFINITY : cpvlength(actor->body.v) * simulation->step;
}

void simulation_advance(Game *game, Simulation *simulation, double elapsed) {
  array_each (body, &simulation->awake) (*body)->fraction = 1;
  array_each (body, &simulation->awake) {
    Vec2 move = move_of(simulation, *body);
    if (vec2_length(move) <= 2 * SHALLOWEST_STOP) continue;
    each_fixture (fixture, simulation, (*body)->fixtures) sweep_fixture(simulation, fixture, move);
  }
  simulation->elapsed = elapsed;
  double farthest = 0;
  array_each (body, &simulation->awake) {
    double moved = advance_body(simulation, *body);
    farthest = MAX(farthest, moved);
  }
  array_each (mover, &simulation->movers) {
    double moved = advance_mover(game, simulation, *mover);
    farthest = MAX(farthest, moved);
  }
  simulation->drift += farthest;
  if (simulation->drift > LEEWAY) simulation_store_poses(game, simulation);
}
