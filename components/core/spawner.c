/* Spawner: makes copies of a prefab beside itself. */
#include "generated/spawner.h"

static void prune_copies(Game *game, Spawner *spawner) {
  World *world = game->world;
  Entity *copies = list_items(&world->heap, &spawner->copies, Entity);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < spawner->copies.count; i++)
    if (entity_exists(world, copies[i])) copies[kept++] = copies[i];
  spawner->copies.count = kept;
}

static bool is_spent(const Spawner *spawner) {
  return spawner->count && spawner->spawned >= spawner->count;
}

/* The list is gone through only when it is long enough to matter and the tree has changed. */
static bool is_at_max_alive(Game *game, Spawner *spawner) {
  if (!spawner->max_alive || spawner->copies.count < (uint32_t)spawner->max_alive) return false;
  int32_t version = (int32_t)(game->world->state.tree_version & INT32_MAX);
  if (!USES_CACHES || spawner->pruned_at != version) prune_copies(game, spawner);
  spawner->pruned_at = version;
  return spawner->copies.count >= (uint32_t)spawner->max_alive;
}

/* With no maxAlive the list is thinned each time that it doubles, so it stays near the living. */
static void add_copy(Game *game, Spawner *spawner, Entity copy) {
  if (spawner->copies.count >= (uint32_t)spawner->thin_at) {
    prune_copies(game, spawner);
    spawner->thin_at = (int32_t)spawner->copies.count * 2 + 1;
  }
  *list_push(&game->world->heap, &spawner->copies, Entity) = copy;
}

static Vec2 random_point_within(Random *random, double radius) {
  if (radius == 0) return vec2(0, 0);
  Vec2 direction = vec2_from_angle(random_unit(random) * 360);
  return vec2_scale(direction, radius * sqrt(random_unit(random)));
}

static void spawn(Game *game, Entity self, Spawner *spawner) {
  World *world = game->world;
  if (!spawner->prefab) {
    game_warn(game, self, "no_prefab", "The Spawner of \"%s\" has no prefab to make copies of.",
              entity_name(world, self));
    return;
  }
  Entity copy = game_prepare(game, self, spawner->prefab, entity_parent(world, self));
  if (!copy.slot) {
    /* Copies that make copies would fill any room that came free. The scene's own may try again. */
    if (entity_was_spawned(world, self) && budget_is_culprit(game, spawner->prefab))
      spawner->running = false;
    return;
  }
  entity_teleport(world, copy,
                  vec2_add(entity_position(world, self),
                           random_point_within(&game->state.random, spawner->radius)));
  count_up(&spawner->spawned);
  add_copy(game, spawner, copy);
  game_launch(game, copy);
}

bool spawner_check(const Game *game, Entity self, const Spawner *spawner, Check *check) {
  return !spawner->prefab ||
         content_find(check->content, ASSET_PREFAB, world_chars(check->world, spawner->prefab),
                      check->error) ||
         check_fail_at(check, "prefab");
}

void spawner_start(Game *game, Entity self, Spawner *spawner) {
  if (spawner->time_left == 0) spawner->time_left = spawner->delay;
  Error error;
  Check check = game_check(game, &error);
  if (!spawner_check(game, self, spawner, &check)) game_fail(game, &spawner->base, &check);
}

void spawner_changed(Game *game, Entity self, Spawner *spawner, int property) {
  if (property == SPAWNER_DELAY && !spawner->spawned) spawner->time_left = spawner->delay;
  if (property == SPAWNER_INTERVAL && spawner->spawned)
    spawner->time_left = MIN(spawner->time_left, spawner->interval);
}

void spawner_update(Game *game, Entity self, Spawner *spawner) {
  if (!spawner->running || is_spent(spawner)) {
    component_sleep(game->world, &spawner->base);
    return;
  }
  if (!countdown(game, &spawner->time_left) || is_at_max_alive(game, spawner)) return;
  spawner->time_left = spawner->interval;
  game_note(game, "it was time for %s to spawn", entity_name(game->world, self));
  spawn(game, self, spawner);
}

void spawner_do_spawn(Game *game, Entity self, Spawner *spawner) {
  if (!is_spent(spawner) && !is_at_max_alive(game, spawner)) spawn(game, self, spawner);
}
