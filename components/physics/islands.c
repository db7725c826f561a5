/* An island is a set of dynamic bodies that touch or are joined. It falls asleep once all of them
 * have rested for a while, and is then not stepped. Unlike a component's sleep this is part of the
 * game, for it stops the last small motion. */
#include "base/random.h"
#include "components/physics/simulation.h"

#define SECONDS_TO_SLEEP 0.5
#define RESTING_SPEED 0.05
#define RESTING_SPIN (2 * RADIANS)

uint64_t hash_point(uint64_t hash, Vec2 point) {
  uint64_t bits[2];
  memcpy(bits, (double[]){point.x + 0.0, point.y + 0.0}, sizeof bits);
  return random_next(&(Random){random_next(&(Random){hash ^ bits[0]}) ^ bits[1]});
}

Actor *island_root(Actor *actor) {
  while (actor->island != actor) actor = actor->island = actor->island->island;
  return actor;
}

void islands_join(Actor *a, Actor *b) {
  if (!a || !b || !a->is_dynamic || !b->is_dynamic) return;
  a->links += b->entity.id;
  b->links += a->entity.id;
  a = island_root(a);
  b = island_root(b);
  if (a == b) return;
  b->island = a;
  Actor *next = a->next_in_island;
  a->next_in_island = b->next_in_island;
  b->next_in_island = next;
}

void islands_build(Simulation *simulation) {
  const World *world = simulation->game->world;
  array_each (body, &simulation->bodies) {
    (*body)->island = (*body)->next_in_island = *body;
    (*body)->links = 0;
  }
  array_each (pair, &simulation->pairs)
    islands_join(simulation_find_body(simulation, pair->first_id),
                 simulation_find_body(simulation, pair->second_id));
  constraints_join_islands(simulation);
  /* A sleeper inside a body that moves would be carried off with it. */
  array_each (body, &simulation->bodies)
    for (Entity at = (*body)->entity; (*body)->depth && (at = entity_parent(world, at)).slot;)
      islands_join(*body, simulation_find_body(simulation, (int32_t)at.id));
}

static void wake_members(Simulation *simulation, Actor *first) {
  Actor *actor = first;
  do {
    if (!actor->is_awake) {
      actor->is_awake = true;
      actor->rest_time = 0;
      array_push(&simulation->awake, actor);
    }
    actor = actor->next_in_island;
  } while (actor != first);
}

void island_wake(Simulation *simulation, Actor *actor) {
  if (!actor->is_awake) wake_members(simulation, actor);
}

static uint64_t hash_fixture(uint64_t hash, const Simulation *simulation, const Fixture *fixture) {
  Convex convex = fixture_convex(fixture);
  const Actor *actor = fixture->actor;
  hash ^= text_hash(simulation->game->texts, fixture->layer) + fixture->is_one_way;
  hash = hash_point(hash, vec2(convex.radius, actor->rigid ? actor->rigid->friction : -1));
  hash = hash_point(hash_point(hash, from_cp(actor->body.v)), vec2(actor->body.w, actor->is_ghost));
  for (int i = 0; i < convex.count; i++) hash = hash_point(hash, convex.corners[i]);
  return hash;
}

/* A hash of all that could disturb a sleeper other than a body that hits it: its own place and
 * shape, what it is joined to, and whatever else is solid beside it. So no edit needs to know about
 * sleep. */
static int32_t surroundings_of(Simulation *simulation, const Actor *body) {
  uint64_t hash = hash_point(body->links, body->origin);
  each_fixture (fixture, simulation, body->fixtures) {
    hash = hash_fixture(hash, simulation, fixture);
    fixtures_find_near(simulation, fixture, rect_expanded(rect_from_cp(fixture->shape.bb), SLOP));
    array_each (near, &simulation->near)
      if (!(*near)->actor->is_dynamic) hash = hash_fixture(hash, simulation, *near);
  }
  return (int32_t)(uint32_t)hash;
}

void islands_wake_disturbed(Game *game, Simulation *simulation) {
  if (simulation->awake.count == simulation->bodies.count) return;
  islands_build(simulation);
  array_each (sleeper, &simulation->bodies) {
    Actor *body = *sleeper;
    if (body->is_awake || surroundings_of(simulation, body) == body->rigid->surroundings) continue;
    game_trace_enter(game, &body->rigid->base);
    game_note(game, "%s woke, for it or something that held it was moved, changed or removed",
              entity_label(game->world, body->entity));
    body->rigid->cause = game_cause(game);
    game_trace_leave(game);
    island_wake(simulation, body);
  }
  array_each (body, &simulation->bodies)
    if ((*body)->next_in_island->is_awake) island_wake(simulation, *body);
}

static bool is_resting(const Actor *actor) {
  const cpBody *body = &actor->body;
  double speed = cpvlength(body->v) + cpvlength(body->v_bias);
  double spin = fabs(body->w) + fabs(body->w_bias);
  /* However slowly it drifts or begins to fall, nothing would have stopped it. */
  if (actor->is_flying && (actor->rigid->gravity_scale != 0 || actor->rigid->drag == 0))
    return speed == 0 && spin == 0 && actor->rigid->gravity_scale == 0;
  return !actor->is_driven && speed < RESTING_SPEED && spin < RESTING_SPIN;
}

static bool has_rested(const Actor *actor) {
  return actor->rest_time >= SECONDS_TO_SLEEP - EPSILON;
}

static bool put_to_sleep_if_rested(Actor *root) {
  Actor *actor = root;
  do {
    if (!has_rested(actor)) return false;
  } while ((actor = actor->next_in_island) != root);
  do {
    actor->is_awake = false;
    actor->body.v = actor->body.v_bias = cpvzero;
    actor->body.w = actor->body.w_bias = 0;
  } while ((actor = actor->next_in_island) != root);
  return true;
}

bool islands_fall_asleep(Simulation *simulation) {
  bool any_has_rested = false, any_fell_asleep = false;
  array_each (body, &simulation->awake) {
    (*body)->rest_time = is_resting(*body) ? (*body)->rest_time + simulation->game->dt : 0;
    any_has_rested |= has_rested(*body);
  }
  if (!any_has_rested) return false;
  islands_build(simulation);
  array_each (body, &simulation->awake)
    if ((*body)->island == *body) any_fell_asleep |= put_to_sleep_if_rested(*body);
  return any_fell_asleep;
}

void islands_note_surroundings(Game *game, const Simulation *ended) {
  Simulation next = simulation_open(game, ended->step);
  constraints_load(game, &next);
  islands_build(&next);
  array_each (body, &ended->awake) {
    if ((*body)->is_awake) continue;
    Actor *again = simulation_find_body(&next, (int32_t)(*body)->entity.id);
    again->rigid->surroundings = surroundings_of(&next, again);
  }
  simulation_close(&next);
}
