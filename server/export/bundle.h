/* A game's Content as one JSON object, for the player. Tables and pictures are in it already
 * parsed, so the player needs none of the readers of users' formats. */
#pragma once

#include "base/json_writer.h"
#include "engine/world/content.h"

/* None of the assets has a `problem`. Pictures and sounds are described, and their bytes left out.
 */
void bundle_write(JsonWriter *writer, const char *key, const Engine *engine,
                  const Content *content);

/* A new reference. `bundle` is what the same version of `bundle_write` wrote. */
Content *bundle_read(const Engine *engine, const json_t *bundle);
