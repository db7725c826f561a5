/* Scene and prefab files, from their bytes. No I/O. An error gives file, line and column, and for a
 * value that does not fit also its entity, component and key. */
#pragma once

#include "engine/world/content.h"

#define SCENE_ENDING ".scene.json"

/* A new document, or NULL. It holds one entity's JSON at a time, never the whole file's. `bytes` is
 * rewritten in place. A copy of a prefab that `prefabs` lacks keeps all that the file says of it,
 * and the children that a prefab has gained get no id below `next_id`. Any thread may call it. */
World *scene_file_read(const Engine *engine, const Content *prefabs, const char *path,
                       Buffer *bytes, uint32_t next_id, Error *error);

/* A World whose only top-level entity is the prefab, or NULL. One without a name gets `name`. Each
 * prefab of which it holds copies must be in `prefabs` already. */
World *prefab_file_read(const Engine *engine, const Content *prefabs, const char *path,
                        const char *name, const json_t *file, Error *error);

/* Visits the name of each prefab of which that file holds a copy, for reading those first. */
void prefab_file_each_copy(const json_t *file, void (*visit)(void *context, const char *name),
                           void *context);
