/* Functions that keep a World's indexes in step with its tree. Only engine/world and engine/game
 * call them. */
#pragma once

#include <assert.h>

#include "engine/world/component.h"

/* Copies last into `parent`, which must not be inside `original`, without checking any limit. */
Entity entity_copy_tree(World *world, Entity parent, const World *from, Entity original,
                        bool keeps_ids);

void entity_note_change(World *world, Entity entity); /* raises the World's versions */
void entity_rename(World *world, Entity entity, Text name);
void entity_refresh_activity(World *world, Entity entity);

/* Calls the `entity_changed` hooks of the systems; the second also those of the entity's parent. */
void entity_tell_systems(World *world, Entity changed);
void entity_tell_systems_and_parent(World *world, Entity changed);

/* A list of ComponentId, in the order in which they began to listen. NULL if none ever did. */
List *listeners_of(const World *world, Text message);
void listener_add(World *world, const Component *component);
void listener_remove(World *world, const Component *component);
