/* What follows from an impact, and from a push by something that walks or flies. */
#include <assert.h>

#include "components/movement/body.h"
#include "components/movement/target.h"
#include "components/physics/simulation.h"

static double speed_into(const Actor *actor, Vec2 direction) {
  return vec2_dot(from_cp(actor->body.v), direction);
}

void hits_note(Game *game, Simulation *simulation, const Touch *touch, double speed) {
  Actor *first = touch->first->actor, *second = touch->second->actor;
  assert(first->rigid && (second->rigid || !second->is_dynamic));
  bool is_struck = speed_into(second, touch->normal) > -speed_into(first, touch->normal);
  const Actor *striker = is_struck ? second : first, *struck = is_struck ? first : second;
  game_trace_enter(game, &(striker->rigid ? striker : first)->rigid->base);
  if (striker->rigid) game_resume_cause(game, striker->rigid->cause);
  game_note(game, "%s hit %s at %.3g units a second", entity_label(game->world, striker->entity),
            entity_label(game->world, struck->entity), speed);
  Cause cause = game_cause(game);
  game_trace_leave(game);
  array_push(&simulation->hits, (Hit){first, second, speed, cause});
  first->was_hit = second->was_hit = true;
  first->rigid->cause = cause;
  if (second->is_dynamic) second->rigid->cause = cause;
}

void hits_spread_causes(Simulation *simulation) {
  if (!simulation->hits.count && !simulation_has_jolt(simulation)) return;
  islands_build(simulation);
  array_each (hit, &simulation->hits) {
    Actor *root = island_root(hit->first);
    if (!root->blow.serial) root->blow = hit->cause;
  }
  array_each (body, &simulation->awake) {
    Actor *root = island_root(*body);
    if ((*body)->is_jolted && !root->blow.serial) root->blow = (*body)->rigid->cause;
  }
  array_each (each, &simulation->awake) {
    Actor *body = *each;
    Cause blow = island_root(body)->blow;
    if (blow.serial && body->was_resting && !body->was_hit && !body->is_jolted)
      body->rigid->cause = blow;
  }
}

static void report_to(Game *game, const Hit *hit, const Actor *actor, const Actor *other) {
  RigidBody *rigid = actor->rigid;
  const RigidBody *its = other->rigid;
  game_trace_enter(game, rigid ? &rigid->base : &its->base);
  game_resume_cause(game, hit->cause);
  double damage = rigid ? rigid->hit_damage : 0;
  if (its && its->hit_damage > damage && target_is_hostile(game, other->entity, actor->entity))
    damage = its->hit_damage;
  if (rigid) {
    rigid->hit = other->entity;
    game_send(game, rigid->base.entity, rigid->hit_message, value_number(hit->speed));
  }
  if (actor->is_dynamic)
    space_notify(game, actor->entity, (SpaceEvent){SPACE_BLOCKED, other->entity});
  Health *health = health_of(game, actor->entity);
  if (health && damage > 0)
    game_do_action(game, &health->base, HEALTH_DO_DAMAGE, value_number(damage * hit->speed));
  game_trace_leave(game);
}

/* By the two Actors, and then the hardest first. */
static int compare_hits(const void *first, const void *second) {
  const Hit *a = first, *b = second;
  if (a->first != b->first) return a->first->entity.id < b->first->entity.id ? -1 : 1;
  if (a->second != b->second) return a->second->entity.id < b->second->entity.id ? -1 : 1;
  if (a->speed != b->speed) return a->speed > b->speed ? -1 : 1;
  return (a->cause.serial > b->cause.serial) - (a->cause.serial < b->cause.serial);
}

void hits_report(Game *game, Simulation *simulation) {
  Hit *hits = simulation->hits.items;
  array_each (hit, &simulation->hits)
    if (hit->first->entity.id > hit->second->entity.id)
      *hit = (Hit){hit->second, hit->first, hit->speed, hit->cause};
  if (hits) qsort(hits, simulation->hits.count, sizeof(Hit), compare_hits);
  array_each (hit, &simulation->hits) {
    if (hit > hits && hit[-1].first == hit->first && hit[-1].second == hit->second) continue;
    report_to(game, hit, hit->first, hit->second);
    report_to(game, hit, hit->second, hit->first);
  }
}

/* The point of the body that the pusher is against is brought up to the pusher's speed. Only an
 * impulse is given, so a body that is against a wall stays there and holds the pusher back. */
void shove_apply(Game *game, Simulation *simulation, const Shove *shove) {
  const World *world = game->world;
  if (!entity_is_active(world, shove->body) || !entity_exists(world, shove->by)) return;
  Actor *actor = simulation_find(simulation, shove->body).actor;
  double speed = vec2_length(shove->velocity);
  bool only_stands = shove->velocity.x == 0 && speed <= GRAVITY * game->dt;
  if (!actor->is_dynamic || (only_stands && !actor->is_awake)) return;

  Rect pusher =
      rect_moved(space_box_around(game, shove->by), entity_world_position(world, shove->by));
  cpBody *body = &actor->body;
  cpVect way = to_cp(vec2_with_length(shove->velocity, 1));
  cpVect arm = cpvsub(to_cp(rect_nearest(pusher, from_cp(body->p))), body->p);
  double lack = speed - cpvdot(cpvadd(body->v, cpvmult(cpvperp(arm), body->w)), way);
  if (!(lack > 0)) return;
  island_wake(simulation, actor);
  apply_impulse(body, cpvmult(way, lack / k_scalar_body(body, arm, way)), arm);
  actor_limit_speed(actor);
  actor->is_jolted = true;
  if (!only_stands) actor->rigid->cause = shove->cause;
}
