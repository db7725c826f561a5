/* Components, by reflection. Behaviour files use the generated `timer_of` and plain members. */
#pragma once

#include "engine/entity.h"

static inline const ComponentType *part_type(const World *world, const Part *part) {
  return engine_type(world->engine, part_id_type(part->id));
}

/* NULL for 0. */
static inline Part *part_at(const World *world, PartId id) {
  if (!id) return NULL;
  uint32_t type = part_id_type(id);
  return slab_at(&world->pools[type].rows, part_id_row(id), engine_type(world->engine, type)->size);
}

static inline PartNote *part_note(const World *world, PartId id) {
  return &world->pools[part_id_type(id)].notes.items[part_id_row(id)];
}

/* An entity's components, in the order of its file. */
#define each_part(part, world, entity)                                                             \
  for (Part *part = part_at(world, entity_node(world, entity)->first_part); (part);                \
       (part) = part_at(world, part_note(world, (part)->id)->next))

static inline bool entity_has(const World *world, Entity entity, uint32_t type) {
  return entity_exists(world, entity) && (entity_node(world, entity)->types & type_bit(type));
}

/* Generated code knows a type's size as a constant, which makes these two much shorter. */

static inline void *part_find_sized(const World *world, Entity entity, uint32_t type, size_t size) {
  if (!entity_has(world, entity, type)) return NULL;
  PartId id = entity_node(world, entity)->first_part;
  while (part_id_type(id) != type) id = part_note(world, id)->next;
  return slab_at(&world->pools[type].rows, part_id_row(id), size);
}

static inline void *part_next_sized(const World *world, uint32_t type, const Part *after,
                                    size_t size) {
  const Slab *rows = &world->pools[type].rows;
  for (uint32_t row = after ? part_id_row(after->id) + 1 : 0; row < rows->count; row++) {
    Part *part = slab_at(rows, row, size);
    if (entity_node(world, part->entity)->takes_part) return part;
  }
  return NULL;
}

/* Its first component of a type. NULL where it has none, or does not exist. */
static inline Part *part_find(const World *world, Entity entity, uint32_t type) {
  return part_find_sized(world, entity, type, engine_type(world->engine, type)->size);
}

/* The same on the entity, or else on the nearest one above it that has one. */
Part *part_find_above(const World *world, Entity entity, uint32_t type);

/* The next of a type after `after` (NULL for the first), in the order of updates, among entities
 * that take part. */
static inline Part *part_next_of_type(const World *world, uint32_t type, const Part *after) {
  return part_next_sized(world, type, after, engine_type(world->engine, type)->size);
}

/* With its defaults, before another of the entity's components or (NULL) last. The caller has
 * checked that the type may repeat. */
Part *part_add(World *world, Entity entity, const ComponentType *type, const Part *before);

/* Adds last a copy of a component of this World or another, without its private state. */
Part *part_copy(World *world, Entity entity, const World *from, const Part *original);

void part_remove(World *world, Part *part);

/* Any field that users can read. Live fields and outputs need a running game. `argument` is for an
 * output such as "Left:Enemy". */
Value part_read(const World *world, const Part *part, const Field *field, Text argument);

static inline Value part_get(const World *world, const Part *part, const Field *field) {
  return part_read(world, part, field, 0);
}

/* What a property is when it is not set: the schema's default, or the property that it follows. */
Value part_default(const World *world, const Part *part, const Field *property);

/* `value` has been through `field_convert` or `field_parse`. Marks the property as set, and carries
 * along any that follows it; so set several in the schema's order. In a game it also wakes the
 * component and tells it. A component may assign its own members directly, except a Link, Names
 * or one that `hears`. */
void part_set(World *world, Part *part, const Field *property, Value value);

/* Sets it to `part_default` and marks it as not set. */
void part_reset(World *world, Part *part, const Field *property);

bool part_is_set(const World *world, const Part *part, const Field *property);

/* A sleeping component costs nothing in a frame. Sleep only when updating would do nothing, for
 * sleep is not hashed. One is woken when it starts, is edited, does an action, cares about a
 * message or takes an act; whoever else changes it must wake it. */
void part_sleep(World *world, Part *part);
void part_wake(World *world, Part *part);
