#include <assert.h>

#include "components/physics/rigid_body.h"
#include "components/physics/simulation.h"
#include "components/spatial/motion.h"

/* Times its mass, the least moment of inertia. With less, a joint's equations can be singular. */
#define LEAST_INERTIA 1e-4

/* How an entity's children are turned in the world: by `angle`, and then their own way or the
 * reverse. */
typedef struct {
  double angle, sense;
} Turning;

static Turning turning_in(const World *world, Entity entity) {
  if (!entity.slot || entity_is_root(entity)) return (Turning){0, 1};
  Turning outer = turning_in(world, entity_parent(world, entity));
  const Node *node = entity_node(world, entity);
  bool mirrors = (node->scale.x < 0) != (node->scale.y < 0);
  return (Turning){saturated(outer.angle + outer.sense * node->rotation),
                   mirrors ? -outer.sense : outer.sense};
}

/* A body's own solid Collider, and those inside it that nothing else moves. */
static void add_colliders(Simulation *simulation, Actor *actor, bool with_inner) {
  const Game *game = simulation->game;
  for (Entity at = actor->entity; at.slot;) {
    bool is_part = entity_equal(at, actor->entity) ||
                   (with_inner && entity_equal(rigid_owner_of(game->world, at), actor->entity));
    if (is_part && (space_shape(game, at).flags & SHAPE_SOLID))
      fixtures_add_collider(simulation, actor, at);
    if (!with_inner) break;
    at = (is_part ? entity_next_inside : entity_skip_inside)(game->world, at, actor->entity);
  }
}

/* Its mass is spread evenly over its fixtures. */
static void weigh(Simulation *simulation, Actor *actor) {
  cpBody *body = &actor->body;
  double area = 0, inertia = 0;
  each_fixture (fixture, simulation, actor->fixtures) {
    const struct cpShapeMassInfo *part = &fixture->shape.massInfo;
    area += part->area;
    body->cog = cpvadd(body->cog, cpvmult(cpvsub(part->cog, body->cog), part->area / area));
  }
  each_fixture (fixture, simulation, actor->fixtures) {
    const struct cpShapeMassInfo *part = &fixture->shape.massInfo;
    inertia += part->area / area * (part->i + cpvdistsq(part->cog, body->cog));
  }
  assert(actor->rigid->mass > 0);
  body->m_inv = 1 / actor->rigid->mass;
  body->i_inv = actor->rigid->fixed_rotation ? 0 : body->m_inv / MAX(inertia, LEAST_INERTIA);
}

static double spin_of(const RigidBody *rigid) {
  return rigid->fixed_rotation ? 0 : rigid->spin * RADIANS;
}

void actor_limit_speed(Actor *actor) {
  cpBody *body = &actor->body;
  if (cpvlengthsq(body->v) + cpvlengthsq(body->v_bias) <= FASTEST_MOVE * FASTEST_MOVE &&
      fabs(body->w) + fabs(body->w_bias) <= FASTEST_SPIN * RADIANS)
    return;
  body->v = to_cp(rigid_limit_velocity(from_cp(body->v)));
  body->v_bias = to_cp(rigid_limit_velocity(from_cp(body->v_bias)));
  body->w = cpfclamp(saturated(body->w), -FASTEST_SPIN * RADIANS, FASTEST_SPIN * RADIANS);
  body->w_bias = cpfclamp(saturated(body->w_bias), -FASTEST_SPIN * RADIANS, FASTEST_SPIN * RADIANS);
}

static void load_dynamic(Simulation *simulation, Actor *actor) {
  const RigidBody *rigid = actor->rigid;
  actor->is_ghost = actor->fixtures.end == actor->fixtures.first;
  if (actor->is_ghost) fixtures_add_collider(simulation, actor, actor->entity);
  weigh(simulation, actor);
  actor->body.v = to_cp(rigid->velocity);
  actor->body.w = spin_of(rigid);
  actor->body.v_bias = to_cp(rigid->bias_velocity);
  actor->body.w_bias = rigid->bias_spin;
  actor->is_awake = !rigid->sleeps;
  actor->is_flying = rigid->is_flying;
  actor->is_jolted = rigid->is_jolted;
  actor->rest_time = rigid->rest_time;
  actor->was_resting = rigid->sleeps || rigid->rest_time > 0;
  array_push(&simulation->bodies, actor);
}

static void load_immovable(Simulation *simulation, Actor *actor, bool is_kinematic) {
  const Game *game = simulation->game;
  Vec2 from = motion_origin(game->world, actor->entity, game->world->state.frame);
  Vec2 velocity = vec2_scale(vec2_subtract(actor->origin, from), 1 / game->dt);
  actor->shift = vec2_scale(rigid_limit_velocity(velocity), game->dt);
  if (is_kinematic) {
    actor->velocity = rigid_limit_velocity(actor->rigid->velocity);
    actor->body.w = spin_of(actor->rigid);
  }
  actor->body.v = to_cp(vec2_add(velocity, actor->velocity));
  if (!vec2_is_zero(actor->shift) || !vec2_is_zero(actor->velocity) || actor->body.w != 0)
    array_push(&simulation->movers, actor);
}

static Actor *load(Simulation *simulation, Entity entity, bool is_owner) {
  const Game *game = simulation->game;
  const World *world = game->world;
  Actor *actor = arena_new(game->scratch, Actor, 1);
  actor->entity = entity;
  actor->rigid = (RigidBody *)component_find_above(world, entity, TYPE_RIGID_BODY);
  if (!is_owner && actor->rigid && actor->rigid->mode != RIGID_BODY_MODE_STATIC)
    actor->rigid = NULL;
  actor->origin = entity_world_position(world, entity);
  actor->angle = turning_in(world, entity).angle;
  actor->fixtures = (FixtureRange){actor, simulation->fixtures.count, simulation->fixtures.count};
  for (Entity at = entity_parent(world, entity); is_owner && at.slot; at = entity_parent(world, at))
    actor->depth += entity_has(world, at, TYPE_RIGID_BODY);
  simulation->deepest = MAX(simulation->deepest, actor->depth);

  actor->is_dynamic = is_owner && actor->rigid->mode == RIGID_BODY_MODE_DYNAMIC;
  add_colliders(simulation, actor, is_owner);
  if (actor->is_dynamic)
    load_dynamic(simulation, actor);
  else
    load_immovable(simulation, actor, is_owner);
  actor_limit_speed(actor);
  actor_place(simulation, actor);
  each_fixture (fixture, simulation, actor->fixtures) {
    cpBB box = cpBBOffset(fixture->shape.bb, cpvneg(actor->body.p));
    actor->radius = MAX(actor->radius, cpvlength(cpv(MAX(-box.l, box.r), MAX(-box.b, box.t))));
  }
  if (!map_get(&simulation->range_by_id, entity.id + 1)) {
    array_push(&simulation->ranges, (FixtureRange){actor});
    map_set(&simulation->range_by_id, entity.id + 1, (uint32_t)simulation->ranges.count);
  }
  return actor;
}

static const FixtureRange *range_of(const Simulation *simulation, uint32_t id) {
  uint32_t place = map_get(&simulation->range_by_id, id + 1);
  return place ? &simulation->ranges.items[place - 1] : NULL;
}

FixtureRange simulation_find(Simulation *simulation, Entity entity) {
  const FixtureRange *range = range_of(simulation, entity.id);
  if (range) return *range;
  Entity owner = rigid_owner_of(simulation->game->world, entity);
  Actor *actor =
      owner.slot ? range_of(simulation, owner.id)->actor : load(simulation, entity, false);
  range = range_of(simulation, entity.id);
  return range ? *range : (FixtureRange){actor};
}

Actor *simulation_find_body(const Simulation *simulation, int32_t id) {
  const FixtureRange *range = range_of(simulation, (uint32_t)id);
  return range && range->actor->is_dynamic ? range->actor : NULL;
}

bool simulation_has_jolt(const Simulation *simulation) {
  array_each (body, &simulation->awake)
    if ((*body)->is_jolted && !(*body)->is_flying) return true;
  return false;
}

static int compare_ids(const void *first, const void *second) {
  uint32_t a = (*(Actor *const *)first)->entity.id, b = (*(Actor *const *)second)->entity.id;
  return (a > b) - (a < b);
}

Simulation simulation_open(const Game *game, double step) {
  Simulation simulation = {game, step, .search = 1};
  for (RigidBody *rigid = rigid_body_first(game); rigid; rigid = rigid_body_next(game, rigid))
    if (rigid->mode != RIGID_BODY_MODE_STATIC) load(&simulation, rigid->base.entity, true);
  if (simulation.bodies.count)
    qsort(simulation.bodies.items, simulation.bodies.count, sizeof(Actor *), compare_ids);
  array_each (body, &simulation.bodies)
    if ((*body)->is_awake) array_push(&simulation.awake, *body);

  const Physics *physics = world_system(game->world, TYPE_PHYSICS);
  const TouchingPair *kept = list_items(&game->world->heap, &physics->pairs, TouchingPair);
  simulation.pairs.count = physics->pairs.count;
  array_reserve(&simulation.pairs, simulation.pairs.count);
  if (kept) memcpy(simulation.pairs.items, kept, simulation.pairs.count * sizeof *kept);
  return simulation;
}

void simulation_close(Simulation *simulation) {
  array_each (chunks, &simulation->tilemaps) map_free(&chunks->ranges);
  array_free(&simulation->tilemaps);
  array_free(&simulation->bodies);
  array_free(&simulation->awake);
  array_free(&simulation->movers);
  array_free(&simulation->fixtures);
  array_free(&simulation->ranges);
  map_free(&simulation->range_by_id);
  array_free(&simulation->constraints);
  array_free(&simulation->pairs);
  array_free(&simulation->neighbours);
  array_free(&simulation->hits);
  array_free(&simulation->near);
}

/* Most turns of one frame are so small that a few terms of the series give every bit. */
static Vec2 unit_at(double degrees) {
  double angle = degrees * RADIANS, square = angle * angle;
  if (square > 1e-6) return vec2_from_angle(degrees);
  return vec2(1 - square * (1 / 2.0 - square / 24),
              angle * (1 - square * (1 / 6.0 - square / 120)));
}

void actor_place(Simulation *simulation, Actor *actor) {
  cpBody *body = &actor->body;
  Vec2 unit = unit_at(actor->turn);
  Vec2 moved = vec2_subtract(actor->travel, vec2_scale(actor->shift, 1 - simulation->elapsed));
  body->p = cpvadd(to_cp(vec2_add(actor->origin, moved)), body->cog);
  body->a = (actor->angle + actor->turn) * RADIANS;
  cpVect origin = cpvsub(body->p, cpvrotate(body->cog, to_cp(unit)));
  body->transform = cpTransformNew(unit.x, unit.y, -unit.y, unit.x, origin.x, origin.y);
  each_fixture (fixture, simulation, actor->fixtures)
    cpShapeUpdate(&fixture->shape, body->transform);
}

static void begin_store(Game *game, const Actor *actor) {
  if (!game_is_traced(game)) return;
  game_trace_enter(game, &actor->rigid->base);
  game_resume_cause(game, actor->rigid->cause);
}

/* A dynamic body goes its own way, and a kinematic one is also carried by what it is inside. */
void actor_store_pose(Game *game, const Simulation *simulation, const Actor *actor) {
  World *world = game->world;
  Entity entity = actor->entity;
  Node *node = entity_node(world, entity);
  Turning parent = turning_in(world, entity_parent(world, entity));
  Vec2 now = entity_world_position(world, entity), position;
  double rotation;
  if (actor->is_dynamic) {
    cpVect arm = actor->body.cog;
    Vec2 swing = from_cp(cpvsub(arm, cpTransformVect(actor->body.transform, arm)));
    position = vec2_add(actor->origin, vec2_add(actor->travel, swing));
    rotation = (actor->angle + actor->turn - parent.angle) * parent.sense;
  } else {
    position = vec2_add(now, vec2_scale(actor->velocity, simulation->step));
    rotation = node->rotation + actor->body.w / RADIANS * simulation->step * parent.sense;
  }
  begin_store(game, actor);
  if (rotation != node->rotation)
    motion_move_and_turn(game, entity, position, saturated(rotation) + 0.0);
  else if (!vec2_equal(position, now))
    motion_move_in_world(game, entity, position);
  if (game_is_traced(game)) game_trace_leave(game);
}

void actor_store_motion(Game *game, const Actor *actor) {
  RigidBody *rigid = actor->rigid;
  begin_store(game, actor);
  rigid->velocity = vec2_add(from_cp(actor->body.v), vec2(0, 0));
  if (actor->body.w != spin_of(rigid)) rigid->spin = actor->body.w / RADIANS + 0.0;
  rigid->bias_velocity = from_cp(actor->body.v_bias);
  rigid->bias_spin = actor->body.w_bias;
  rigid->is_flying = actor->is_flying;
  rigid->is_jolted = false;
  rigid->rest_time = actor->rest_time;
  rigid->sleeps = !actor->is_awake;
  if (game_is_traced(game)) game_trace_leave(game);
}
