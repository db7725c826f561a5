/* Asserts every invariant of a World: its tree, its indexes, its pools and its heap. */
#include "engine/reflect/data_tree.h"
#include "engine/world/internal.h"

#ifndef NDEBUG

static void validate_children(const World *world, Entity parent) {
  const Node *node = entity_node(world, parent);
  uint32_t count = 0, previous = 0;
  each_child (child, world, parent) {
    const Node *inner = entity_node(world, child);
    assert(inner->is_alive && inner->parent == parent.slot && inner->previous == previous);
    assert(!previous || world->nodes.items[previous].rank < inner->rank);
    assert(inner->active_in_tree == (inner->active && node->active_in_tree));
    assert(entity_placement(world, child)->is_nested == !entity_is_root(parent));
    previous = child.slot;
    count++;
  }
  assert(count == node->child_count && previous == node->last_child);
}

static void validate_indexes(const World *world, Entity entity) {
  const Node *node = entity_node(world, entity), *nodes = world->nodes.items;
  assert(node->id && node->id < world->scene.next_id);
  assert(map_get(&world->slot_by_id, node->id) == entity.slot);
  if (!node->name) return;
  const Node *before = &nodes[node->previous_same_name];
  assert(node->previous_same_name
             ? before->name == node->name && before->next_same_name == entity.slot
             : map_get(&world->slot_by_name, node->name) == entity.slot);
  assert(!node->next_same_name || nodes[node->next_same_name].previous_same_name == entity.slot);
}

/* Returns how many components the entity has. */
static uint32_t validate_components(const World *world, Entity entity) {
  const Node *node = entity_node(world, entity);
  TypeSet types = {0};
  ComponentId last = 0;
  uint32_t count = 0;
  each_component (component, world, entity) {
    assert(entity_equal(component->entity, entity));
    type_set_add(&types, component_id_type(component->id));
    last = component->id;
    count++;
  }
  assert(last == node->last_component && memcmp(&types, &node->types, sizeof types) == 0);
  return count;
}

static uint32_t validate_list(const World *world, const List *list) {
  assert((list->units & (list->units - 1)) == 0 && (list->units || !list->count));
  assert(list->offset + list->units <= world->heap.units.count);
  return list->units;
}

/* Returns how many units of the heap these fields of `owner` hold. */
static uint32_t validate_lists(const World *world, Fields fields, const char *owner) {
  uint32_t units = 0;
  array_each (field, &fields) {
    const char *items = owner + field->offset;
    uint32_t count = 1;
    if (field->kind == KIND_DATA) {
      Data *data = (void *)items;
      units += validate_list(world, &data->json) +
               tree_validate((Tree){(Heap *)&world->heap, data}, data->root);
    } else if (field->is_list) {
      const List *list = (const void *)items;
      units += validate_list(world, list);
      items = list_bytes(&world->heap, list);
      count = list->count;
    }
    for (uint32_t i = 0; field->kind == KIND_RECORD && i < count; i++)
      units += validate_lists(world, field->record, items + (size_t)i * field->item_size);
  }
  return units;
}

/* Returns how many units of the heap its components hold. */
static uint32_t validate_pool(const World *world, const ComponentType *type) {
  const Pool *pool = &world->pools[type->index];
  uint32_t used = 0, awake = 0, unused = 0, units = 0;
  assert(pool->meta.count == pool->rows.count && pool->bits.count == (pool->rows.count + 63) / 64);
  for (uint32_t row = 0; row < pool->rows.count; row++) {
    const Component *component = slab_at(&pool->rows, row, type->size);
    bool is_awake = pool->bits.items[row / 64].awake >> (row % 64) & 1;
    assert(!is_awake ||
           (entity_is_active(world, component->entity) && pool->meta.items[row].is_started));
    awake += is_awake;
    if (!component->entity.slot) continue;
    assert(component_at(world, component->id) == component &&
           entity_has(world, component->entity, type->index));
    used++;
    const Fields all[] = {type->properties, type->state, type->cache};
    for (size_t i = 0; i < COUNT_OF(all); i++)
      units += validate_lists(world, all[i], (const char *)component);
  }
  for (ComponentId id = pool->state.first_free; id; id = component_meta(world, id)->next) unused++;
  assert(used == pool->state.count && used + unused == pool->rows.count &&
         awake == pool->state.awake);
  assert(!awake || type_set_has(world->state.awake, type->index));
  return units;
}

static uint32_t validate_listeners(const World *world) {
  uint32_t units = 0;
  array_each (list, &world->listeners) {
    units += validate_list(world, list);
    for (uint32_t i = 0; i < list->count; i++) {
      ComponentId id = list_items(&world->heap, list, ComponentId)[i];
      assert(component_at(world, id)->entity.slot && component_meta(world, id)->is_started);
    }
  }
  return units;
}

void world_validate(const World *world) {
  uint32_t entities = 0, unused = 0, components = 0;
  each_inside (entity, world, WORLD_ROOT) {
    validate_children(world, entity);
    components += validate_components(world, entity);
    if (entity_is_root(entity)) continue;
    validate_indexes(world, entity);
    entities++;
  }
  for (uint32_t slot = world->state.first_free_slot; slot; slot = world->nodes.items[slot].next)
    unused++;
  assert(entities == world->state.entities && entities == world->slot_by_id.count);
  assert(entities + unused + 2 == world->nodes.count &&
         world->placements.count == world->nodes.count);

  uint32_t units = validate_listeners(world);
  each_type (type, world->state.pools) {
    units += validate_pool(world, engine_type(world->engine, type));
    components -= world->pools[type].state.count;
  }
  assert(!components && units == world->heap.units_in_use);

  if (!world->game) return;
  each_active (component, world, world->engine->with.validate)
    component_type(world, component)->hooks.validate(world->game, component);
}

#endif
