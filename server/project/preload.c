#include "project/preload.h"

#include "project/journal/packed_scene.h"
#include "project/project.h"

/* It takes some tens of milliseconds to parse. */
enum { BIG_BASE = 16 << 10 };

Preload *preload_begin(Document *document) {
  Project *project = document->project;
  if (document->world || document->preload || document->problem) return NULL;
  History history;
  Buffer base = {0};
  history_load(project->journal, document->name, &history, &base, NULL);
  if (history.is_kept ? base.length < BIG_BASE
                      : folder_stamp(&project->folder, document->path).size < BIG_SCENE_FILE) {
    buffer_free(&base);
    return NULL;
  }
  Preload *preload = document->preload = memory_zeroed(1, sizeof *preload);
  *preload = (Preload){document,
                       .engine = project->engine,
                       .folder = &project->folder,
                       .prefabs = content_retain(assets_prefabs(project->assets)),
                       .base = base,
                       .next_id = history.next_id};
  return preload;
}

void preload_work(Preload *preload) {
  assert(!preload->is_done);
  const char *path = preload->document->path;
  Buffer bytes = {0};
  if (preload->base.length) {
    preload->hash = file_hash_of(&preload->base);
    preload->world = scene_unpack(preload->engine, preload->prefabs, &preload->base,
                                  preload->next_id, &preload->error);
  } else if (folder_read(preload->folder, path, &bytes, NULL, NULL)) {
    preload->hash = file_hash_of(&bytes);
    preload->world = scene_file_load(preload->engine, preload->prefabs, path, &bytes,
                                     &preload->packed, &preload->error);
    buffer_free(&bytes);
  }
}

bool preload_take(Document *document, uint64_t hash, World **world, Buffer *packed, Error *error) {
  Preload *preload = document->preload;
  if (!preload || !preload->is_done || preload->is_taken || preload->hash != hash ||
      preload->prefabs != document->prefabs)
    return false;
  *world = preload->world;
  if (!*world && error) *error = preload->error;
  if (packed) buffer_add(packed, preload->packed.bytes, preload->packed.length);
  preload->world = NULL;
  preload->is_taken = true;
  return true;
}

void preload_drop(Document *document) {
  Preload *preload = document->preload;
  if (!preload || !preload->is_done) return;
  world_destroy(preload->world);
  content_release(preload->prefabs);
  buffer_free(&preload->base);
  buffer_free(&preload->packed);
  free(preload);
  document->preload = NULL;
}
