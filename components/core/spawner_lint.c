/* Spawner's lint: finds prefabs whose copies multiply without bound. */
#include "engine/check/checker.h"
#include "generated/components.h"

/* Each copy has a Spawner of its own, so a `count` or `maxAlive` above 1 is no bound. */
static bool makes_many(const Spawner *spawner) {
  return spawner->running && spawner->count != 1 && spawner->max_alive != 1;
}

/* Whether a prefab's Spawners lead to `wanted`, through prefabs that have no Lifetime. */
static bool leads_to(const Game *game, const Asset *prefab, const Asset *wanted, Map *seen) {
  const World *world = prefab->prefab;
  Text name = text_of(game->texts, prefab->name);
  if (map_get(seen, name) || component_next_of_type(world, TYPE_LIFETIME, NULL)) return false;
  map_set(seen, name, 1);
  for (const Component *component = NULL;
       (component = component_next_of_type(world, TYPE_SPAWNER, component));) {
    const Spawner *spawner = (const void *)component;
    const Asset *next =
        content_find(game->content, ASSET_PREFAB, world_chars(world, spawner->prefab), NULL);
    if (next && makes_many(spawner) && (next == wanted || leads_to(game, next, wanted, seen)))
      return true;
  }
  return false;
}

/* The first Spawner of a scene looks at every prefab that the scene uses. */
void spawner_lint(const Game *game, Entity self, const Spawner *spawner, Checker *checker) {
  if (spawner != spawner_first(game)) return;
  array_each (entry, &checker_files(checker)->assets) {
    const Asset *asset = *entry;
    Map seen = {0};
    if (asset->prefab && leads_to(game, asset, asset, &seen))
      checker_report(checker, (Problem){SEVERITY_WARNING, "spawns_itself", {.file = asset->path}},
                     "Each copy of \"%.100s\" spawns more of itself, so they multiply until the "
                     "game's budget of memory is used up. Let one Spawner outside it make them, "
                     "with a maxAlive.",
                     asset->name);
    map_free(&seen);
  }
}
