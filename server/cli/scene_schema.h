/* The JSON Schema of scene files, for editors. It is stricter than the reader: it takes the forms
 * that a save writes, in their own letter case, and no unknown key. */
#pragma once

#include "engine/reflect/schema.h"

/* `frame` is the text of schema/editor/scene.schema.json, which has all but the entity's own keys,
 * the components and the steps. */
void scene_schema_write(Buffer *out, const char *frame, const Registry *registry);
