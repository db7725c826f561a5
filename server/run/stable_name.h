/* Names for entities that outlast unrelated edits to a scene, as the ids of what a game makes do
 * not. A stable name is a path; "/Hand/Goblin#2" is the second of several with one path. */
#pragma once

#include "engine/world/lookup.h"

/* Rewrites the keys that name entities in an act or a condition, where they name one now. */
void stable_names_make(World *world, json_t *object);

/* Rewrites "/Hand/Goblin#2" in those keys as an id, which the engine's parsers take. */
void stable_names_resolve(World *world, json_t *object);
