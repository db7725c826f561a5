/* Knockbacks: slides each victim a little in each frame. It comes before the other movers, so that
 * they go on from where it leaves them. */
#include "generated/knockbacks.h"

#include "components/movement/body.h"
#include "components/movement/knockbacks.h"

#define KNOCK_SECONDS 0.2

static Knock *knock_of(const Game *game, Entity victim) {
  const Knockbacks *all = world_system(game->world, TYPE_KNOCKBACKS);
  Knock *knocks = list_items(&game->world->heap, &all->under_way, Knock);
  for (uint32_t i = 0; i < all->under_way.count; i++)
    if (entity_equal(knocks[i].victim, victim)) return &knocks[i];
  return NULL;
}

bool knockback_has(const Game *game, Entity victim) { return knock_of(game, victim); }

void knockback_begin(Game *game, Entity victim, Vec2 direction, double distance) {
  World *world = game->world;
  RigidBody *rigid = rigid_body_of(game, victim);
  if (rigid && rigid->mode == RIGID_BODY_MODE_DYNAMIC) {
    Vec2 impulse = vec2_with_length(direction, rigid->mass * distance / KNOCK_SECONDS);
    game_do_action(game, &rigid->base, RIGID_BODY_DO_PUSH, value_vector(impulse));
    return;
  }
  if (!entity_has_any(world, victim, TYPES(TYPE_PLAYER, TYPE_BODY, TYPE_PATROL, TYPE_CHASE)) ||
      grid_movement_of(game, victim))
    return;
  Body *body = body_that_falls(game, victim);
  if (body) direction.y = 0;
  if (vec2_is_zero(direction)) direction = vec2_scale(entity_direction(world, victim), -1);
  if (body) {
    direction = vec2(direction.x > 0 ? 1 : -1, 0);
    body->velocity = vec2(0, -GRAVITY * body->gravity_scale * KNOCK_SECONDS / 2);
    component_wake(world, &body->base);
  }
  Player *player = player_of(game, victim);
  if (player) player->is_climbing = player->is_jumping = false;

  Knockbacks *all = world_system(world, TYPE_KNOCKBACKS);
  Knock *knock = knock_of(game, victim);
  if (!knock) knock = list_push(&world->heap, &all->under_way, Knock);
  int32_t frames = game_frames_in(game, KNOCK_SECONDS);
  *knock = (Knock){.victim = victim,
                   .stride = vec2_with_length(direction, distance / frames),
                   .frames_left = frames,
                   .cause = game_cause(game)};
  component_wake(world, &all->base);
}

/* A knock stays listed for the frame of its last stride, so that a Player waits for that too. */
void knockbacks_update(Game *game, Entity self, Knockbacks *all) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < all->under_way.count; i++) {
    Knock knock = list_items(&game->world->heap, &all->under_way, Knock)[i];
    if (!knock.frames_left-- || !entity_is_active(game->world, knock.victim)) continue;
    list_items(&game->world->heap, &all->under_way, Knock)[kept++] = knock;
    game_resume_cause(game, knock.cause);
    game_note(game, "%s is knocked back", entity_label(game->world, knock.victim));
    Mover mover = mover_of(game, knock.victim);
    sweep_slide(game, &mover, knock.stride);
  }
  all->under_way.count = kept;
  if (!kept) component_sleep(game->world, &all->base);
}

bool knockbacks_busy(const Game *game, Entity self, const Knockbacks *all) {
  return all->under_way.count;
}
