#include "engine/world/component.h"

#include "engine/reflect/field_storage.h"
#include "engine/world/internal.h"

Component *component_find_above(const World *world, Entity entity, uint32_t type) {
  if (!entity_exists(world, entity) || !world->pools[type].state.count) return NULL;
  while (entity.slot && !type_set_has(entity_node(world, entity)->types, type))
    entity = entity_parent(world, entity);
  return component_find(world, entity, type);
}

Component *component_find_nth(const World *world, Entity entity, uint32_t type, uint32_t ordinal) {
  each_component (component, world, entity)
    if (component_id_type(component->id) == type && !ordinal--) return component;
  return NULL;
}

/* The link that leads to a component of the entity, and the component that holds that link. */
static ComponentId *link_to(World *world, Entity entity, ComponentId id, ComponentId *previous) {
  ComponentId *link = &entity_node(world, entity)->first_component;
  for (*previous = 0; *link != id; link = &component_meta(world, *link)->next) *previous = *link;
  return link;
}

Component *component_add(World *world, Entity entity, const ComponentType *type,
                         const Component *before) {
  ComponentId id = pool_add(&world->pools[type->index], type);
  Component *component =
      memcpy(component_at(world, id), world->engine->defaults[type->index], type->size);
  *component = (Component){entity, id};

  Node *node = entity_node(world, entity);
  if (before) {
    ComponentId previous;
    *link_to(world, entity, before->id, &previous) = id;
    component_meta(world, id)->next = before->id;
  } else {
    *(node->last_component ? &component_meta(world, node->last_component)->next
                           : &node->first_component) = id;
    node->last_component = id;
  }
  type_set_add(&node->types, type->index);
  type_set_add(&world->state.pools, type->index);
  entity_note_change(world, entity);
  if (world->game) array_push(&world->unstarted, id);
  entity_tell_systems_and_parent(world, entity);
  return component;
}

Component *component_copy(World *world, Entity entity, const World *from,
                          const Component *original) {
  const ComponentType *type = component_type(from, original);
  Component *component = component_add(world, entity, type, NULL);
  array_each (property, &type->properties) {
    if (property->kind == KIND_LINK || property->kind == KIND_DATA) {
      Value value = storage_load(world->texts, &from->heap, property, original);
      storage_store(world->texts, &world->heap, property, component, value);
    } else {
      memcpy((char *)component + property->offset, (const char *)original + property->offset,
             property->item_size);
    }
  }
  ComponentMeta *meta = component_meta(world, component->id);
  const ComponentMeta *source = component_meta(from, original->id);
  meta->set = source->set;
  meta->unknown = source->unknown;
  meta->origin = source->origin;
  return component;
}

void component_remove(World *world, Component *component) {
  const ComponentType *type = component_type(world, component);
  if (component_meta(world, component->id)->is_started) {
    if (type->hooks.stop) type->hooks.stop(world->game, component);
    if (type->hooks.hear) listener_remove(world, component);
  }
  storage_release(&world->heap, type->properties, component);
  storage_release(&world->heap, type->state, component);
  storage_release(&world->heap, type->cache, component);

  Entity entity = component->entity;
  Node *node = entity_node(world, entity);
  ComponentId previous;
  *link_to(world, entity, component->id, &previous) = component_meta(world, component->id)->next;
  if (node->last_component == component->id) node->last_component = previous;
  pool_remove(&world->pools[type->index], component);
  entity_note_change(world, entity);
  entity_tell_systems_and_parent(world, entity);

  each_component (other, world, entity)
    if (component_id_type(other->id) == type->index) return;
  type_set_remove(&node->types, type->index);
}

/* What a looks component works out may show any other's fields, as a caption does. */
static void note_read(const World *world, const ComponentType *type, const Field *field) {
  if (field_is_looks(type, field) || field->matters == MATTERS_IF_READ)
    type_set_add(&world->reads->types, type->index);
  if (type->is_looks && field->get) world_note_read(world, READS_ALL_TYPES);
}

Value component_peek(const World *world, const Component *component, const Field *property) {
  return storage_load(world->texts, &world->heap, property, component);
}

Value component_read(const World *world, const Component *component, const Field *field,
                     Text argument) {
  if (world->reads) note_read(world, component_type(world, component), field);
  if (!field->get) return storage_load(world->texts, &world->heap, field, component);
  return world->game ? field->get(world->game, component, argument) : NO_VALUE;
}

Value component_default(const World *world, const Component *component, const Field *property) {
  const ComponentType *type = component_type(world, component);
  if (!property->follows) return engine_default(world->engine, type, property);
  return component_get(world, component, fields_find(type->properties, property->follows));
}

static uint32_t set_bit(const World *world, const Component *component, const Field *property) {
  return 1U << (property - component_type(world, component)->properties.items);
}

bool component_is_set(const World *world, const Component *component, const Field *property) {
  return component_meta(world, component->id)->set & set_bit(world, component, property);
}

static void carry_followers(World *world, Component *component, const Field *leader, Value value) {
  Fields properties = component_type(world, component)->properties;
  for (const Field *other = leader + 1; other < properties.items + properties.count; other++) {
    if (!other->follows || strcmp(other->follows, leader->key) != 0) continue;
    if (!component_is_set(world, component, other) &&
        value_equal(component_get(world, component, other),
                    component_get(world, component, leader)))
      storage_store(world->texts, &world->heap, other, component, value);
  }
}

void component_set(World *world, Component *component, const Field *property, Value value) {
  ComponentMeta *meta = component_meta(world, component->id);
  meta->set |= set_bit(world, component, property);
  bool is_started = meta->is_started;
  if (is_started && property->hears) listener_remove(world, component);
  carry_followers(world, component, property, value);
  storage_store(world->texts, &world->heap, property, component, value);
  if (property->is_team) entity_note_change(world, component->entity);
  entity_tell_systems(world, component->entity);
  if (!is_started) return;

  if (property->hears) listener_add(world, component);
  if (property->names == NAMES_IMAGE)
    world->picture_set(world->game, component->entity,
                       component_peek(world, component, property).text);
  component_wake(world, component);
  const ComponentType *type = component_type(world, component);
  if (type->hooks.changed)
    type->hooks.changed(world->game, component, (int)(property - type->properties.items));
}

void component_reset(World *world, Component *component, const Field *property) {
  component_set(world, component, property, component_default(world, component, property));
  component_meta(world, component->id)->set &= ~set_bit(world, component, property);
}

void component_sleep(World *world, Component *component) {
  if (!USES_CACHES && entity_node(world, component->entity)->active_in_tree) return;
  pool_set_awake(&world->pools[component_id_type(component->id)], component_id_row(component->id),
                 false);
}

void component_wake(World *world, Component *component) {
  if (!component_meta(world, component->id)->is_started ||
      !entity_node(world, component->entity)->active_in_tree)
    return;
  pool_set_awake(&world->pools[component_id_type(component->id)], component_id_row(component->id),
                 true);
  type_set_add(&world->state.awake, component_id_type(component->id));
}
