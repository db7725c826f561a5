/* Writes scenes and entities in their one canonical form: in the schema's order, and without what
 * equals its default or, in a copy, its prefab's value. Reading it back gives the same World. */
#pragma once

#include "engine/format/unknown.h"

/* Appends the whole of a scene file. */
void scene_write(Buffer *out, const Content *prefabs, const World *world);

/* Appends the whole of a prefab file called `name` that holds an entity and all inside it. Copies
 * among them stay copies, except those of the prefab itself and those in a game. */
void prefab_write(Buffer *out, const Content *prefabs, const World *world, Entity entity,
                  const char *name);

/* An entity and all inside it, as it stands in its scene's file. */
void entity_write(JsonWriter *writer, const char *key, const Content *prefabs, const World *world,
                  Entity entity);

/* The same for another place: what it has from a copy that it is inside is written out. */
void entity_write_alone(JsonWriter *writer, const char *key, const Content *prefabs,
                        const World *world, Entity entity);

/* A component's type, and the values that are its own. */
void component_write_own(JsonWriter *writer, const char *key, const Content *prefabs,
                         const World *world, const Component *component);

/* So that `field_parse` gives it back: an empty text is "", since null means the default. */
void value_write_exact(JsonWriter *writer, const char *key, const World *world, Value value);
