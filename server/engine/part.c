#include "engine/part.h"

#include "engine/inner.h"
#include "engine/storage.h"

Part *part_find_above(const World *world, Entity entity, uint32_t type) {
  if (!entity_exists(world, entity) || !world->pools[type].tally.count) return NULL;
  while (entity.slot && !(entity_node(world, entity)->types & type_bit(type)))
    entity = entity_parent(world, entity);
  return part_find(world, entity, type);
}

/* The link that leads to a component of the entity, and the component that holds that link. */
static PartId *link_to(World *world, Entity entity, PartId id, PartId *previous) {
  PartId *link = &entity_node(world, entity)->first_part;
  for (*previous = 0; *link != id; link = &part_note(world, *link)->next) *previous = *link;
  return link;
}

Part *part_add(World *world, Entity entity, const ComponentType *type, const Part *before) {
  PartId id = pool_add(&world->pools[type->index], type);
  Part *part = memcpy(part_at(world, id), world->engine->defaults[type->index], type->size);
  *part = (Part){entity, id};

  Node *node = entity_node(world, entity);
  if (before) {
    PartId previous;
    *link_to(world, entity, before->id, &previous) = id;
    part_note(world, id)->next = before->id;
  } else {
    *(node->last_part ? &part_note(world, node->last_part)->next : &node->first_part) = id;
    node->last_part = id;
  }
  node->types |= type_bit(type->index);
  world->tally.pools |= type_bit(type->index);
  entity_note_change(world, entity);
  if (world->game) array_push(&world->unstarted, id);
  lifecycle_regroup(world, entity);
  return part;
}

Part *part_copy(World *world, Entity entity, const World *from, const Part *original) {
  const ComponentType *type = part_type(from, original);
  Part *part = part_add(world, entity, type, NULL);
  array_each (property, &type->properties) {
    if (property->kind == KIND_LINK || property->kind == KIND_DATA) {
      Value value = storage_load(world->texts, &from->heap, property, original);
      storage_store(world->texts, &world->heap, property, part, value);
    } else {
      memcpy((char *)part + property->offset, (const char *)original + property->offset,
             property->item_size);
    }
  }
  PartNote *note = part_note(world, part->id);
  const PartNote *source = part_note(from, original->id);
  note->set = source->set;
  note->unknown = source->unknown;
  note->origin = source->origin;
  return part;
}

void part_remove(World *world, Part *part) {
  if (part_note(world, part->id)->is_started) lifecycle_stop(world->game, part);
  const ComponentType *type = part_type(world, part);
  storage_release(&world->heap, type->properties, part);
  storage_release(&world->heap, type->state, part);
  storage_release(&world->heap, type->cache, part);

  Entity entity = part->entity;
  Node *node = entity_node(world, entity);
  PartId previous;
  *link_to(world, entity, part->id, &previous) = part_note(world, part->id)->next;
  if (node->last_part == part->id) node->last_part = previous;
  pool_remove(&world->pools[type->index], part);
  entity_note_change(world, entity);
  lifecycle_regroup(world, entity);

  each_part (other, world, entity)
    if (part_id_type(other->id) == type->index) return;
  node->types &= ~type_bit(type->index);
}

Value part_read(const World *world, const Part *part, const Field *field, Text argument) {
  if (!field->get) return storage_load(world->texts, &world->heap, field, part);
  return world->game ? field->get(world->game, part, argument) : NO_VALUE;
}

Value part_default(const World *world, const Part *part, const Field *property) {
  const ComponentType *type = part_type(world, part);
  if (!property->follows) return engine_default(world->engine, type, property);
  return part_get(world, part, fields_find(type->properties, property->follows));
}

static uint32_t set_bit(const World *world, const Part *part, const Field *property) {
  return 1U << (property - part_type(world, part)->properties.items);
}

bool part_is_set(const World *world, const Part *part, const Field *property) {
  return part_note(world, part->id)->set & set_bit(world, part, property);
}

static void carry_followers(World *world, Part *part, const Field *leader, Value value) {
  Fields properties = part_type(world, part)->properties;
  for (const Field *other = leader + 1; other < properties.items + properties.count; other++) {
    if (!other->follows || strcmp(other->follows, leader->key) != 0) continue;
    if (!part_is_set(world, part, other) &&
        value_equal(part_get(world, part, other), part_get(world, part, leader)))
      storage_store(world->texts, &world->heap, other, part, value);
  }
}

void part_set(World *world, Part *part, const Field *property, Value value) {
  PartNote *note = part_note(world, part->id);
  note->set |= set_bit(world, part, property);
  bool is_started = note->is_started;
  if (is_started && property->hears) listener_remove(world, part);
  carry_followers(world, part, property, value);
  storage_store(world->texts, &world->heap, property, part, value);
  if (property->is_team) entity_note_change(world, part->entity);
  lifecycle_notice(world, part->entity);
  if (!is_started) return;

  if (property->hears) listener_add(world, part);
  if (property->names == NAMES_IMAGE)
    game_need_media(world->game, part->entity, part_get(world, part, property).text);
  part_wake(world, part);
  const ComponentType *type = part_type(world, part);
  if (type->hooks.changed)
    type->hooks.changed(world->game, part, (int)(property - type->properties.items));
}

void part_reset(World *world, Part *part, const Field *property) {
  part_set(world, part, property, part_default(world, part, property));
  part_note(world, part->id)->set &= ~set_bit(world, part, property);
}

void part_sleep(World *world, Part *part) {
  if (!USES_CACHES && entity_node(world, part->entity)->takes_part) return;
  pool_set_awake(&world->pools[part_id_type(part->id)], part_id_row(part->id), false);
}

void part_wake(World *world, Part *part) {
  if (!part_note(world, part->id)->is_started || !entity_node(world, part->entity)->takes_part)
    return;
  pool_set_awake(&world->pools[part_id_type(part->id)], part_id_row(part->id), true);
  world->tally.awake |= type_bit(part_id_type(part->id));
}
