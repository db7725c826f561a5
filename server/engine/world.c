#include "engine/world.h"

#include "engine/inner.h"

World *world_create(const Engine *engine, Game *game) {
  World *world = memory_zeroed(1, sizeof *world + engine->registry->type_count * sizeof(Pool));
  world->engine = engine;
  world->texts = game ? game->texts : engine->texts;
  world->game = game;
  world->scene.next_id = 1;
  world->tally.frame = world->tally.tree_version = world->tally.branch_version = 1;
  array_push(&world->nodes, (Node){0});
  array_push(
      &world->nodes,
      (Node){
          .scale = {1, 1}, .is_alive = true, .active = true, .visible = true, .takes_part = true});
  for (size_t i = 0; i < world->nodes.count; i++) array_push(&world->placements, (Placement){0});
  return world;
}

void world_destroy(World *world) {
  if (!world) return;
  if (world->interpreter) world_language(world)->destroy(world->interpreter);
  for (size_t i = 0; i < world->engine->registry->type_count; i++) pool_free(&world->pools[i]);
  array_free(&world->scripts);
  array_free(&world->nodes);
  array_free(&world->placements);
  map_free(&world->slot_by_id);
  map_free(&world->slot_by_name);
  heap_free(&world->heap);
  array_free(&world->unstarted);
  array_free(&world->doomed);
  array_free(&world->promises);
  array_free(&world->listeners);
  map_free(&world->listeners_by_message);
  free(world);
}

void world_transfer(Transfer *transfer, World *world) {
  TypeSet used_before = world->tally.pools;
  transfer_value(transfer, &world->scene);
  transfer_array(transfer, &world->scripts);
  transfer_value(transfer, &world->opening);
  transfer_value(transfer, &world->tally);
  transfer_array(transfer, &world->nodes);
  transfer_array(transfer, &world->placements);
  transfer_map(transfer, &world->slot_by_id);
  transfer_map(transfer, &world->slot_by_name);
  heap_transfer(transfer, &world->heap);
  transfer_array(transfer, &world->unstarted);
  transfer_array(transfer, &world->doomed);
  transfer_array(transfer, &world->promises);
  transfer_array(transfer, &world->listeners);
  transfer_map(transfer, &world->listeners_by_message);
  for (TypeSet used = world->tally.pools; used;) {
    uint32_t type = type_set_take(&used);
    pool_transfer(transfer, &world->pools[type], engine_type(world->engine, type)->size);
  }
  for (TypeSet stale = used_before & ~world->tally.pools; stale;)
    pool_clear(&world->pools[type_set_take(&stale)]);
}

void world_freeze(const World *document, Buffer *image) {
  World *world = world_create(document->engine, NULL);
  world->scene = document->scene;
  array_assign(&world->scripts, &document->scripts);
  for (TypeSet systems = world->engine->systems; systems;)
    part_add(world, WORLD_ROOT, engine_type(world->engine, type_set_take(&systems)), NULL);
  array_reserve(&world->nodes, document->tally.entities + 2);
  array_reserve(&world->placements, document->tally.entities + 2);
  each_child (child, document, WORLD_ROOT)
    entity_copy_tree(world, WORLD_ROOT, document, child, true);
  each_inside (entity, world, WORLD_ROOT)
    each_part (part, world, entity) array_push(&world->unstarted, part->id);
  world->tally.needs_refresh = true;
  world_transfer(&(Transfer){.saving = image}, world);
  world_destroy(world);
}
