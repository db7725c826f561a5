#include "engine/world/world.h"

#include "engine/world/internal.h"

World *world_create(const Engine *engine) {
  World *world = memory_zeroed(1, sizeof *world + engine->registry->type_count * sizeof(Pool));
  world->engine = engine;
  world->texts = engine->texts;
  world->scene.next_id = 1;
  world->state.frame = world->state.tree_version = world->state.branch_version = 1;
  array_push(&world->nodes, (Node){0});
  array_push(&world->nodes, (Node){.scale = {1, 1},
                                   .is_alive = true,
                                   .active = true,
                                   .visible = true,
                                   .active_in_tree = true});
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
  array_free(&world->to_destroy);
  array_free(&world->deferred_actions);
  array_free(&world->listeners);
  map_free(&world->listeners_by_message);
  free(world);
}

void world_transfer(Transfer *transfer, World *world) {
  TypeSet used_before = world->state.pools;
  transfer_value(transfer, &world->scene);
  transfer_array(transfer, &world->scripts);
  transfer_value(transfer, &world->opening);
  transfer_value(transfer, &world->state);
  transfer_array(transfer, &world->nodes);
  transfer_array(transfer, &world->placements);
  transfer_map(transfer, &world->slot_by_id);
  transfer_map(transfer, &world->slot_by_name);
  heap_transfer(transfer, &world->heap);
  transfer_array(transfer, &world->unstarted);
  transfer_array(transfer, &world->to_destroy);
  transfer_array(transfer, &world->deferred_actions);
  transfer_array(transfer, &world->listeners);
  transfer_map(transfer, &world->listeners_by_message);
  each_type (type, world->state.pools)
    pool_transfer(transfer, &world->pools[type], engine_type(world->engine, type)->size);
  each_type (type, type_set_without(used_before, world->state.pools))
    pool_clear(&world->pools[type]);
}

void world_bake(const World *document, Buffer *snapshot) {
  World *world = world_create(document->engine);
  world->scene = document->scene;
  array_assign(&world->scripts, &document->scripts);
  each_type (index, world->engine->systems)
    component_add(world, WORLD_ROOT, engine_type(world->engine, index), NULL);
  array_reserve(&world->nodes, document->state.entities + 2);
  array_reserve(&world->placements, document->state.entities + 2);
  each_child (child, document, WORLD_ROOT)
    entity_copy_tree(world, WORLD_ROOT, document, child, true);
  each_inside (entity, world, WORLD_ROOT)
    each_component (component, world, entity) array_push(&world->unstarted, component->id);
  world->state.needs_refresh = true;
  world_transfer(&(Transfer){.saving = snapshot}, world);
  world_destroy(world);
}
