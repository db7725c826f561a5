/* RigidBody: what physics moves. The system in physics.c does the moving. */
#include "generated/rigid_body.h"

#include "components/physics/rigid_body.h"
#include "components/spatial/space.h"

Vec2 rigid_limit_velocity(Vec2 velocity) {
  if (vec2_dot(velocity, velocity) <= FASTEST_MOVE * FASTEST_MOVE) return velocity;
  velocity = vec2_saturated(velocity);
  double longest = MAX(fabs(velocity.x), fabs(velocity.y));
  if (longest == 0) return velocity;
  return vec2_with_length(vec2(velocity.x / longest, velocity.y / longest), FASTEST_MOVE);
}

Entity rigid_owner_of(const World *world, Entity entity) {
  for (; entity.slot; entity = entity_parent(world, entity)) {
    const RigidBody *rigid = (RigidBody *)component_find(world, entity, TYPE_RIGID_BODY);
    if (rigid) return rigid->mode == RIGID_BODY_MODE_STATIC ? NO_ENTITY : entity;
    if (entity_has_any(world, entity, MOVER_TYPES)) break;
  }
  return NO_ENTITY;
}

void rigid_wake(Game *game, RigidBody *rigid) {
  rigid->sleeps = false;
  rigid->is_jolted = true;
  rigid->rest_time = 0;
  rigid->cause = game_cause(game);
}

bool rigid_body_check(const Game *game, Entity self, const RigidBody *rigid, Check *check) {
  const World *world = check->world;
  const char *rival = entity_has(world, self, TYPE_BODY)            ? "Body"
                      : entity_has(world, self, TYPE_GRID_MOVEMENT) ? "GridMovement"
                                                                    : NULL;
  if (check->warn && rival && rigid->mode == RIGID_BODY_MODE_DYNAMIC)
    check_warn(check, "moved_twice", "mode",
               "A Dynamic RigidBody and a %s would both move this entity. Remove one, or make the "
               "RigidBody Kinematic.",
               rival);
  const Player *player = (Player *)component_find(world, self, TYPE_PLAYER);
  if (check->warn && !rival && player && player->jump > 0)
    check_warn(check, "unused_property", "mode",
               "A Player jumps only with a Body, so its `jump` does nothing here. Put a Body in "
               "the RigidBody's place, or set `jump` to 0 and do the action Push.");
  return true;
}

void rigid_body_start(Game *game, Entity self, RigidBody *rigid) {
  rigid->is_flying = true;
  rigid_wake(game, rigid);
  component_wake(game->world, world_system(game->world, TYPE_PHYSICS));
}

void rigid_body_changed(Game *game, Entity self, RigidBody *rigid, int property) {
  if (property != RIGID_BODY_HIT_MESSAGE && property != RIGID_BODY_HIT_DAMAGE)
    rigid_wake(game, rigid);
}

void rigid_body_do_push(Game *game, Entity self, RigidBody *rigid, Vec2 impulse) {
  if (rigid->mode != RIGID_BODY_MODE_DYNAMIC) {
    game_warn(game, self, "not_dynamic",
              "Push did nothing to \"%.100s\", whose RigidBody is not Dynamic. Set its `mode` "
              "first, or give a Kinematic one a `velocity`.",
              entity_label(game->world, self));
    return;
  }
  Vec2 gain = vec2(impulse.x / rigid->mass, impulse.y / rigid->mass);
  rigid->velocity = rigid_limit_velocity(vec2_add(rigid->velocity, gain));
  rigid_wake(game, rigid);
}

void rigid_body_space_event(Game *game, Entity self, RigidBody *rigid, const SpaceEvent *event) {
  if (event->kind != SPACE_PUSHED || rigid->mode != RIGID_BODY_MODE_DYNAMIC) return;
  Physics *physics = world_system(game->world, TYPE_PHYSICS);
  game_trace_enter(game, &rigid->base);
  game_note(game, "%s pushed %s", entity_label(game->world, event->other),
            entity_label(game->world, self));
  Shove shove = {.body = self, .by = event->other, .cause = game_cause(game)};
  game_trace_leave(game);
  shove.velocity = rigid_limit_velocity(event->velocity);
  *list_push(&game->world->heap, &physics->shoves, Shove) = shove;
}

bool rigid_body_get_is_asleep(const Game *game, Entity self, const RigidBody *rigid) {
  if (rigid->mode == RIGID_BODY_MODE_DYNAMIC) return rigid->sleeps;
  return rigid->mode == RIGID_BODY_MODE_STATIC ||
         (vec2_is_zero(rigid->velocity) && (rigid->spin == 0 || rigid->fixed_rotation));
}

Entity rigid_body_get_last_hit(const Game *game, Entity self, const RigidBody *rigid) {
  return rigid->hit;
}

double rigid_body_output_speed(const Game *game, Entity self, const RigidBody *rigid) {
  return vec2_length(rigid_limit_velocity(rigid->velocity));
}
