/* Finds, adds, removes, reads and sets components of any type, through their schemas. A behaviour
 * file that knows the type uses the generated `timer_of` and the struct's members instead. */
#pragma once

#include "engine/world/entity.h"

static inline const ComponentType *component_type(const World *world, const Component *component) {
  return engine_type(world->engine, component_id_type(component->id));
}

/* NULL for 0. */
static inline Component *component_at(const World *world, ComponentId id) {
  if (!id) return NULL;
  uint32_t type = component_id_type(id);
  return slab_at(&world->pools[type].rows, component_id_row(id),
                 engine_type(world->engine, type)->size);
}

static inline ComponentMeta *component_meta(const World *world, ComponentId id) {
  return &world->pools[component_id_type(id)].meta.items[component_id_row(id)];
}

/* An entity's components, in the order of its file. */
#define each_component(component, world, entity)                                                   \
  for (Component *component = component_at(world, entity_node(world, entity)->first_component);    \
       (component);                                                                                \
       (component) = component_at(world, component_meta(world, (component)->id)->next))

static inline bool entity_has(const World *world, Entity entity, uint32_t type) {
  return entity_exists(world, entity) && type_set_has(entity_node(world, entity)->types, type);
}

static inline bool entity_has_any(const World *world, Entity entity, TypeSet types) {
  return type_sets_overlap(entity_node(world, entity)->types, types);
}

/* A system's one component, which is on the root of a game's World. */
static inline void *world_system(const World *world, uint32_t type) {
  return slab_at(&world->pools[type].rows, 0, 0);
}

/* Generated code knows a type's size as a constant, which makes these two much shorter. */

static inline void *component_find_sized(const World *world, Entity entity, uint32_t type,
                                         size_t size) {
  if (!entity_has(world, entity, type)) return NULL;
  ComponentId id = entity_node(world, entity)->first_component;
  while (component_id_type(id) != type) id = component_meta(world, id)->next;
  return slab_at(&world->pools[type].rows, component_id_row(id), size);
}

static inline void *component_next_sized(const World *world, uint32_t type, const Component *after,
                                         size_t size) {
  const Slab *rows = &world->pools[type].rows;
  for (uint32_t row = after ? component_id_row(after->id) + 1 : 0; row < rows->count; row++) {
    Component *component = slab_at(rows, row, size);
    if (entity_node(world, component->entity)->active_in_tree) return component;
  }
  return NULL;
}

/* Its first component of a type. NULL where it has none, or does not exist. */
static inline Component *component_find(const World *world, Entity entity, uint32_t type) {
  return component_find_sized(world, entity, type, engine_type(world->engine, type)->size);
}

/* The same on the entity, or else on the nearest one above it that has one. */
Component *component_find_above(const World *world, Entity entity, uint32_t type);

/* The one of a type that has `ordinal` others of that type before it on the entity, or NULL. */
Component *component_find_nth(const World *world, Entity entity, uint32_t type, uint32_t ordinal);

/* The next of a type after `after` (NULL for the first), in the order of updates, among active
 * entities. */
static inline Component *component_next_of_type(const World *world, uint32_t type,
                                                const Component *after) {
  return component_next_sized(world, type, after, engine_type(world->engine, type)->size);
}

/* The active components of a set of types, in the order of updates. */
#define each_active(component, world, types)                                                       \
  for (Component *component = component_next_active(world, types, NULL); (component);              \
       (component) = component_next_active(world, types, component))

static inline Component *component_next_active(const World *world, TypeSet types,
                                               const Component *after) {
  types = type_set_common(types, world->state.pools);
  for (uint32_t type = after ? component_id_type(after->id) : type_set_next(types, 0);
       type < MAX_TYPES; type = type_set_next(types, type + 1), after = NULL) {
    Component *next = component_next_of_type(world, type, after);
    if (next) return next;
  }
  return NULL;
}

/* An entity's first component of each type in a set, in the order of updates. */
#define each_component_in(component, world, entity, types)                                         \
  for (Component *component = component_find_in(world, entity, types, 0); (component);             \
       (component) =                                                                               \
           component_find_in(world, entity, types, component_id_type((component)->id) + 1))

static inline Component *component_find_in(const World *world, Entity entity, TypeSet types,
                                           uint32_t from) {
  uint32_t type = type_set_next(type_set_common(entity_node(world, entity)->types, types), from);
  return type < MAX_TYPES ? component_find(world, entity, type) : NULL;
}

/* With its defaults, before another of the entity's components or (NULL) last. The caller has
 * checked that the type may repeat. */
Component *component_add(World *world, Entity entity, const ComponentType *type,
                         const Component *before);

/* Adds last a copy of a component of this World or another, without its private state. */
Component *component_copy(World *world, Entity entity, const World *from,
                          const Component *original);

void component_remove(World *world, Component *component);

/* Any field that users can read. Live fields and outputs need a running game. `argument` is for an
 * output such as "Left:Enemy". */
Value component_read(const World *world, const Component *component, const Field *field,
                     Text argument);

static inline Value component_get(const World *world, const Component *component,
                                  const Field *field) {
  return component_read(world, component, field, 0);
}

/* For rules that now and then depend on a field that `matters` only if it is read. */
static inline void component_note_read(const World *world, const Component *component) {
  if (world->reads) type_set_add(&world->reads->types, component_id_type(component->id));
}

/* Whether a search has seen that for the component's type. It must steer nothing but the search. */
static inline bool component_was_read(const World *world, const Component *component) {
  return world->reads && type_set_has(world->reads->types, component_id_type(component->id));
}

/* A property, for a use on which the game does not depend, and so is no read (reads.h). */
Value component_peek(const World *world, const Component *component, const Field *property);

/* What a property is when it is not set: the schema's default, or the property that it follows. */
Value component_default(const World *world, const Component *component, const Field *property);

/* `value` has been through `field_convert` or `field_parse`. Marks the property as set, and carries
 * along any that follows it; so set several in the schema's order. In a game it also wakes the
 * component and tells it. A component may assign its own members directly, except a Link, Names
 * or one that `hears`. */
void component_set(World *world, Component *component, const Field *property, Value value);

/* Sets it to `component_default` and marks it as not set. */
void component_reset(World *world, Component *component, const Field *property);

bool component_is_set(const World *world, const Component *component, const Field *property);

/* A sleeping component costs nothing in a frame. Sleep only when updating would do nothing, for
 * sleep is not hashed. One is woken when it starts, is edited, does an action, cares about a
 * message or takes an act; whoever else changes it must wake it. */
void component_sleep(World *world, Component *component);
void component_wake(World *world, Component *component);
