/* Counts what the copies in a list of operations would make, before any is made. Copies of copies
 * double, so a short list can ask for more than a scene holds. */
#pragma once

#include <jansson.h>

#include "engine/world/world.h"

/* The least that `copyOf` adds to `*entities`. Fails, with the index of the operation, where the
 * scene would pass its limit. */
bool edit_estimate(World *world, const json_t *operations, size_t *entities, Error *error);
