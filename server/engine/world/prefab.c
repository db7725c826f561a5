#include "engine/world/prefab.h"

Original prefab_find(const Content *prefabs, const char *name, Error *error) {
  const Asset *asset = prefabs ? content_find(prefabs, ASSET_PREFAB, name, error) : NULL;
  if (!prefabs) error_fill(error, ERROR_NOT_FOUND, "There is no prefab \"%.100s\".", name);
  if (!asset) return (Original){.is_missing = true};
  return (Original){.world = asset->prefab,
                    .entity = entity_first_child(asset->prefab, WORLD_ROOT)};
}

Original original_below(const Content *prefabs, const World *world, Entity entity,
                        Original of_parent) {
  const Node *node = entity_node(world, entity);
  if (node->prefab) return prefab_find(prefabs, world_chars(world, node->prefab), NULL);
  if (!of_parent.world || !node->origin) return (Original){.is_missing = of_parent.is_missing};
  Entity found = lookup_id(of_parent.world, node->origin);
  if (!found.slot || entity_node(of_parent.world, found)->parent != of_parent.entity.slot)
    return (Original){0};
  return (Original){.world = of_parent.world, .entity = found};
}

Original original_of(const Content *prefabs, const World *world, Entity entity) {
  Original of_parent = {0};
  if (entity_is_root(entity)) return of_parent;
  if (!entity_node(world, entity)->prefab)
    of_parent = original_of(prefabs, world, entity_parent(world, entity));
  return original_below(prefabs, world, entity, of_parent);
}

static void note_origins(World *world, Entity entity, uint32_t origin) {
  Node *node = entity_node(world, entity);
  node->origin = origin;
  node->prefab = node->unknown = 0;
  uint16_t seen[MAX_TYPES] = {0};
  each_component (component, world, entity) {
    ComponentMeta *meta = component_meta(world, component->id);
    meta->origin = ++seen[component_id_type(component->id)];
    if (component_type(world, component) != &unknown_type) meta->unknown = 0;
  }
}

Entity original_copy(World *world, Entity parent, Entity before, Original original, Error *error) {
  Entity top = entity_copy(world, parent, before, original.world, original.entity, error);
  Entity from = original.entity;
  each_inside (entity, world, top) {
    note_origins(world, entity, from.id);
    from = entity_next_inside(original.world, from, original.entity);
  }
  return top;
}

const Component *original_component(Original original, const World *world,
                                    const Component *component) {
  uint32_t ordinal = original.world ? component_meta(world, component->id)->origin : 0;
  if (!ordinal) return NULL;
  each_component (other, original.world, original.entity)
    if (component_id_type(other->id) == component_id_type(component->id) && !--ordinal)
      return other;
  return NULL;
}

/* What a key or property is when the entity does not say: its prefab's value, else the default. */
static Value original_key(Original original, const World *world, EntityKey key) {
  return original.world ? entity_get(original.world, original.entity, key)
                        : entity_default(world, key);
}

/* A property that the prefab leaves alone may follow one that the copy overrides. */
static const Component *original_that_sets(Original original, const World *world,
                                           const Component *component, const Field *property) {
  const Component *other = original_component(original, world, component);
  return other && component_is_set(original.world, other, property) ? other : NULL;
}

static Value original_property(Original original, const World *world, const Component *component,
                               const Field *property) {
  const Component *other = original_that_sets(original, world, component, property);
  return other ? component_get(original.world, other, property)
               : component_default(world, component, property);
}

bool key_is_own(Original original, const World *world, Entity entity, EntityKey key) {
  if (!world->game && !(entity_node(world, entity)->set & (1U << key))) return false;
  return original.is_missing ||
         !value_equal(entity_get(world, entity, key), original_key(original, world, key));
}

bool property_is_own(Original original, const World *world, const Component *component,
                     const Field *property) {
  /* In a game, components change their properties without marking them. */
  if (!world->game && !component_is_set(world, component, property)) return false;
  return original.is_missing ||
         !value_equal(component_get(world, component, property),
                      original_property(original, world, component, property));
}

void key_assign(Original original, World *world, Entity entity, EntityKey key, Value value) {
  entity_set(world, entity, key, value.kind ? value : original_key(original, world, key));
  if (!value.kind) entity_node(world, entity)->set &= (uint8_t) ~(1U << key);
}

void property_assign(Original original, World *world, Component *component, const Field *property,
                     Value value) {
  const Component *other =
      value.kind ? NULL : original_that_sets(original, world, component, property);
  if (other) value = component_get(original.world, other, property);
  if (value.kind)
    component_set(world, component, property, value);
  else
    component_reset(world, component, property);
}

/* Without any, the same text always gets the same ids. */
bool world_holds_copies(const World *world) {
  array_each (node, &world->nodes)
    if (node->prefab) return true;
  return false;
}
