/* RememberScene: the engine keeps its scene; this puts back what it is told to forget. */
#include "generated/remember_scene.h"

/* All that has the name, other than what is inside another such, or holds the RememberScene. */
static void find_forgotten(const World *world, Entity keeper, Text name, Entities *found) {
  for (Entity entity = entity_first_child(world, WORLD_ROOT); entity.slot;) {
    bool is_forgotten = lookup_fits(world, entity, world_chars(world, name)) &&
                        !entity_is_inside(world, lookup_id(world, keeper.id), entity);
    if (is_forgotten) array_push(found, entity);
    entity = is_forgotten ? entity_skip_inside(world, entity, WORLD_ROOT)
                          : entity_next_inside(world, entity, WORLD_ROOT);
  }
}

/* Restores an entity as the file has it, ids included. Whatever holds those ids is deleted. */
static void put_back(World *world, const World *fresh, Entity original) {
  each_inside (inner, fresh, original) {
    Entity stray = lookup_id(world, inner.id);
    if (stray.slot) entity_delete(world, stray);
  }
  Entity parent = lookup_id(world, entity_parent(fresh, original).id);
  Entity before = lookup_id(world, entity_next_sibling(fresh, original).id);
  if (!parent.slot) parent = WORLD_ROOT;
  if (!entity_equal(entity_parent(world, before), parent)) before = NO_ENTITY;
  entity_restore(world, parent, before, fresh, original, NULL);
}

bool remember_scene_broadcast(Game *game, Entity self, RememberScene *memory,
                              const Notice *notice) {
  if (notice->kind != NOTICE_RESUMED) return false;
  TextSpan names = text_items(game->texts, memory->forget.items);
  if (!names.count) return false;
  World *world = game->world, *fresh = game_load_fresh(game, world->scene.name);
  Entities found = {0};
  array_each (name, &names) {
    found.count = 0;
    find_forgotten(world, self, *name, &found);
    array_each (entity, &found) entity_delete(world, *entity);
    found.count = 0;
    find_forgotten(fresh, self, *name, &found);
    array_each (original, &found) put_back(world, fresh, *original);
  }
  array_free(&found);
  world_destroy(fresh);
  return true;
}
