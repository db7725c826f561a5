/* Physics: steps every RigidBody and Joint. simulation.h says how that uses Chipmunk. */
#include "generated/physics.h"

#include "components/movement/body.h"
#include "components/physics/simulation.h"
#include "engine/draw/draw.h"
#include "engine/world/gaps.h"

/* With one substep in a sixtieth of a second, most towers fall. */
enum { SUBSTEPS_PER_SECOND = 120, ITERATIONS = 10 };

/* In the budget's steps, for each substep. */
enum { BODY_COST = 40, PAIR_COST = 100, MOST_STEPS = FRAME_STEPS / 2 };

static void accelerate(const Simulation *simulation, Actor *actor) {
  cpBody *body = &actor->body;
  double kept = 1 / (1 + actor->rigid->drag * simulation->step);
  body->v = cpvmult(body->v, kept);
  body->v.y += GRAVITY * actor->rigid->gravity_scale * simulation->step;
  body->w *= kept;
}

static void solve(Game *game, Simulation *simulation) {
  array_each (body, &simulation->awake) (*body)->is_flying = true;
  touches_prepare(game, simulation);
  constraints_prepare(simulation);
  array_each (body, &simulation->awake) accelerate(simulation, *body);
  array_each (touch, &simulation->touches) cpArbiterApplyCachedImpulse(&touch->arbiter, 1);
  constraints_warm_start(simulation);
  for (int i = 0; i < ITERATIONS; i++) {
    array_each (touch, &simulation->touches) cpArbiterApplyImpulse(&touch->arbiter);
    constraints_solve(simulation);
  }
  touches_remember(simulation);
  constraints_finish(game, simulation);
  array_each (body, &simulation->awake) actor_limit_speed(*body);
}

/* A substep moves bodies before it solves them. So a velocity that was given from outside is first
 * put to what the body touches, or a push in each frame would drive it into a wall. */
static void pass_on_jolts(Game *game, Simulation *simulation) {
  if (!simulation_has_jolt(simulation)) return;
  touches_find(simulation);
  touches_prepare(game, simulation);
  array_each (touch, &simulation->touches)
    for (int i = 0; i < touch->arbiter.count; i++)
      touch->contacts[i].jnAcc = touch->contacts[i].jtAcc = touch->contacts[i].bias = 0;
  for (int i = 0; i < ITERATIONS; i++)
    array_each (touch, &simulation->touches) cpArbiterApplyImpulse(&touch->arbiter);
  array_each (body, &simulation->awake) actor_limit_speed(*body);
  game->work += 4 * (uint64_t)simulation->checked;
}

/* A body whose contacts were not found would sink through the floor, so it waits its turn. */
static void hold_unsearched(Simulation *simulation, size_t searched) {
  for (size_t i = searched; i < simulation->awake.count; i++) {
    Actor *actor = simulation->awake.items[i];
    actor->body.v = actor->body.v_bias = cpvzero;
    actor->body.w = actor->body.w_bias = 0;
    actor->is_flying = false;
    actor->is_driven = true;
  }
}

/* False where the budget cut it short. */
static bool run_substeps(Game *game, Simulation *simulation, int substeps) {
  bool is_whole = true;
  uint64_t limit = game->budget.steps + MOST_STEPS;
  for (int substep = 1; substep <= substeps; substep++) {
    if (game->budget.steps > limit) return false;
    simulation->checked = 0;
    simulation_advance(game, simulation, (double)substep / substeps);
    is_whole &= simulation->checked <= MOST_PAIRS;
    size_t searched = touches_find(simulation);
    solve(game, simulation);
    hold_unsearched(simulation, searched);
    is_whole &= searched == simulation->awake.count;
    size_t pairs = simulation->checked + simulation->constraints.count;
    game->budget.steps +=
        BODY_COST * (uint64_t)simulation->awake.count + PAIR_COST * (uint64_t)pairs;
    game->work += simulation->awake.count + 4 * (uint64_t)pairs;
  }
  return is_whole;
}

static void store(Game *game, Physics *physics, Simulation *simulation) {
  hits_spread_causes(simulation);
  simulation_store_poses(game, simulation);
  bool any_fell_asleep = islands_fall_asleep(simulation);
  array_each (body, &simulation->awake) actor_store_motion(game, *body);
  size_t count = simulation->pairs.count;
  void *pairs = list_resize(&game->world->heap, &physics->pairs, count, sizeof(TouchingPair));
  if (count) memcpy(pairs, simulation->pairs.items, count * sizeof(TouchingPair));
  if (any_fell_asleep) islands_note_surroundings(game, simulation);
}

void physics_update(Game *game, Entity self, Physics *physics) {
  World *world = game->world;
  if (!world->pools[TYPE_RIGID_BODY].state.count) {
    physics->pairs.count = physics->shoves.count = 0;
    component_sleep(world, &physics->base);
    return;
  }
  int substeps = (SUBSTEPS_PER_SECOND + game->state.fps - 1) / game->state.fps;
  Simulation simulation = simulation_open(game, game->dt / substeps);
  if (simulation.bodies.count) world_note_gap(world, GAP_PLACES); /* a player may push them */
  game->work += simulation.fixtures.count;
  constraints_load(game, &simulation);
  islands_wake_disturbed(game, &simulation);
  for (uint32_t i = 0; i < physics->shoves.count; i++)
    shove_apply(game, &simulation, &list_items(&world->heap, &physics->shoves, Shove)[i]);
  physics->shoves.count = 0;
  pass_on_jolts(game, &simulation);
  if (!run_substeps(game, &simulation, substeps))
    game_warn(game, NO_ENTITY, "frame_budget",
              "Too many RigidBodies touch or overlap (%zu are awake), so some stood still in this "
              "frame. A substep takes %d pairs. Spread them out, or use fewer.",
              simulation.awake.count, MOST_PAIRS);
  store(game, physics, &simulation);
  hits_report(game, &simulation);
  simulation_close(&simulation);
}

/* The World keeps no points of contact, so they are found again. */
void physics_draw(const Game *game, Entity self, const Physics *physics, DrawList *list) {
  if (!physics->pairs.count || !draw_vectors(list)) return;
  Simulation simulation = simulation_open(game, game->dt);
  simulation.elapsed = 1;
  array_each (mover, &simulation.movers) actor_place(&simulation, *mover);
  islands_build(&simulation);
  array_each (body, &simulation.bodies) island_wake(&simulation, *body);
  touches_find(&simulation);
  array_each (touch, &simulation.touches) {
    for (int i = 0; touch->last && i < touch->arbiter.count; i++) {
      Vec2 point = from_cp(cpvadd(touch->arbiter.body_a->p, touch->contacts[i].r1));
      Vec2 normal[] = {point, vec2_add(point, vec2_scale(touch->normal, 0.25))};
      draw_polyline(list, normal, 2, (Paint){.stroke = COLOR_WHITE});
      draw_ellipse(list, rect_around(point, vec2(0.2, 0.2)), (Paint){COLOR_WHITE, COLOR_WHITE});
    }
  }
  simulation_close(&simulation);
}
