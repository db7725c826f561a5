/* Finding entities by name, path ("/Table/Deck", or its tail "Table/Deck") or "#17". Entity names
 * match exactly. The cost follows the number of entities with that name or the number nearby in the
 * tree, whichever is smaller, and never the size of the scene. */
#pragma once

#include "engine/world/component.h"

typedef Array(Entity) Entities;

Entity lookup_id(const World *world, uint32_t id);

/* As a property means it: `from` or something inside it, else inside its parent, and so on up;
 * among equals the first in tree order. NO_ENTITY if nothing matches. In a game, inactive
 * entities are skipped. */
Entity lookup_nearest(const World *world, Entity from, Text name);

/* Appends all the equals of that nearest match, in tree order. */
void lookup_all_nearest(const World *world, Entity from, Text name, Entities *found);

/* The same with inactive entities among them, and without `except` and what is inside it. */
void lookup_all_meant(const World *world, Entity from, const char *name, Entity except,
                      Entities *found);

/* `lookup_nearest` of a link's name, which the link may remember. See also `link_find`. */
static inline Entity link_peek(const World *world, Entity from, const Link *link) {
  if (USES_CACHES && link->tree_version == world->state.tree_version) return link->found;
  return lookup_nearest(world, from, link->name);
}

/* Whether a name, path or id fits this entity. */
bool lookup_fits(const World *world, Entity entity, const char *name);

/* As a client means it: the one match in the whole scene. Otherwise NO_ENTITY, and an error that
 * lists the matches or the nearest names. Digits that are no entity's name are an id. */
Entity lookup_entity(const World *world, const char *name, Error *error);

/* The same from a string, a number or {"id": 17}. */
Entity lookup_entity_json(const World *world, const json_t *name, Error *error);

/* Whether JSON that is no string is an id in one of those forms, of whatever entity. */
bool lookup_check_id(const json_t *name, Error *error);

/* "Health", or "Trigger#2" for the second of several. */
Component *lookup_component(const World *world, Entity entity, const char *name, Error *error);

/* Appends "/Table/Deck". An entity with no name stands in a path as "#17". */
void entity_print_path(Buffer *out, const World *world, Entity entity);

/* Appends what `lookup_component` takes. */
void component_print_name(Buffer *out, const World *world, const Component *component);
