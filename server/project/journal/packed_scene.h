/* A packed scene is a scene file's text, ids and all, compressed: how the journal keeps a scene. */
#pragma once

#include "engine/format/scene_file.h"

/* `scene_file_read`, which also makes the scene's `packed` unless that is NULL. */
World *scene_file_load(const Engine *engine, const Content *prefabs, const char *path,
                       Buffer *bytes, Buffer *packed, Error *error);

void scene_pack(Buffer *packed, const Content *prefabs, const World *world);
World *scene_unpack(const Engine *engine, const Content *prefabs, const Buffer *packed,
                    uint32_t next_id, Error *error);
