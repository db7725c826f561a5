/* Copies of prefabs. A copy holds every value itself, so a game never looks at its prefab again.
 * What the copy overrides is whatever differs from its original, the entity in the prefab that it
 * stands for: that is all that a file keeps, and what null goes back to. */
#pragma once

#include "engine/world/content.h"
#include "engine/world/lookup.h"

/* Zero is the original of an entity that is no copy. */
typedef struct {
  const World *world;
  Entity entity;
  /* It is in a copy of a prefab that is missing or broken. Nobody knows what differs then, so every
   * key that was given a value counts, and nothing of the file is lost. */
  bool is_missing;
} Original;

/* The top entity of a prefab. `prefabs` may be NULL, for none. */
Original prefab_find(const Content *prefabs, const char *name, Error *error);

Original original_of(const Content *prefabs, const World *world, Entity entity);

/* The same, for a walk that knows the original of the entity's parent. */
Original original_below(const Content *prefabs, const World *world, Entity entity,
                        Original of_parent);

/* Copies an original and what is inside it, and notes in each what it stands for. */
Entity original_copy(World *world, Entity parent, Entity before, Original original, Error *error);

/* The component that `component` stands for; NULL for one that the copy added. */
const Component *original_component(Original original, const World *world,
                                    const Component *component);

bool key_is_own(Original original, const World *world, Entity entity, EntityKey key);
bool property_is_own(Original original, const World *world, const Component *component,
                     const Field *property);

/* These set a value, or with NO_VALUE go back to the original's. */
void key_assign(Original original, World *world, Entity entity, EntityKey key, Value value);
void property_assign(Original original, World *world, Component *component, const Field *property,
                     Value value);

bool world_holds_copies(const World *world); /* of any prefab */
