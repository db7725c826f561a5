#include "project/journal/packed_scene.h"

#include "engine/format/writer.h"
#include "project/files/pack.h"

World *scene_file_load(const Engine *engine, const Content *prefabs, const char *path,
                       Buffer *bytes, Buffer *packed, Error *error) {
  World *world = scene_file_read(engine, prefabs, path, bytes, 0, error);
  if (!world || !packed) return world;
  if (world_holds_copies(world))
    scene_pack(packed, prefabs, world);
  else
    pack_bytes(packed, bytes->bytes, bytes->length);
  return world;
}

void scene_pack(Buffer *packed, const Content *prefabs, const World *world) {
  Buffer text = {0};
  scene_write(&text, prefabs, world);
  pack_bytes(packed, text.bytes, text.length);
  buffer_free(&text);
}

World *scene_unpack(const Engine *engine, const Content *prefabs, const Buffer *packed,
                    uint32_t next_id, Error *error) {
  Buffer text = {0};
  World *world = NULL;
  if (unpack_bytes(&text, packed))
    world = scene_file_read(engine, prefabs, "The journal's copy", &text, next_id, error);
  else
    error_fill(error, ERROR_IO, "The journal's copy of the scene is damaged.");
  buffer_free(&text);
  return world;
}
