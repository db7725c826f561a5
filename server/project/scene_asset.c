#include "project/scene_asset.h"

#include <xxhash.h>

#include "engine/format/reader.h"
#include "engine/format/scene_file.h"
#include "project/asset_file.h"
#include "project/document.h"
#include "project/journal/packed_scene.h"

static void bake(Asset *asset, const Content *prefabs, World *world) {
  Error error;
  if (!unknown_check_world(prefabs, world, false, &error)) {
    error_prepend(&error, "The scene \"%.200s\", ", asset->name);
    asset_set_problem(asset, &error);
    return;
  }
  world_bake(world, &asset->bytes);
}

static Asset *scene_asset(const char *name, const Buffer *source, const Error *problem) {
  Asset *asset = asset_create(ASSET_SCENE, name);
  if (problem) asset_set_problem(asset, problem);
  if (source) buffer_add(&asset->source, source->bytes, source->length);
  asset->hash = XXH3_64bits(asset->source.bytes, asset->source.length);
  return asset;
}

/* Takes over `world`, which is NULL after that error. */
static Asset *finish(const Content *prefabs, const char *name, const Buffer *source, World *world,
                     const Error *error) {
  Asset *asset = scene_asset(name, source, world ? NULL : error);
  if (world) {
    world->scene.name = text_of(world->texts, name);
    bake(asset, prefabs, world);
  }
  world_destroy(world);
  return asset;
}

Asset *scene_asset_unpack(const Engine *engine, const Content *prefabs, const char *name,
                          const Buffer *source) {
  Error error;
  return finish(prefabs, name, source, scene_unpack(engine, prefabs, source, 0, &error), &error);
}

Asset *scene_asset_read(const Engine *engine, const Content *prefabs, const char *name,
                        Buffer *text) {
  Error error;
  return finish(prefabs, name, NULL, scene_file_read(engine, prefabs, name, text, 0, &error),
                &error);
}

Asset *document_bake(Document *document) {
  Error error;
  bool is_valid = document_refresh(document, &error);
  const Asset *old = document->baked;
  bool was_valid = old && old->source.length;
  if (old &&
      (is_valid ? was_valid : !was_valid && strcmp(old->problem->message, error.message) == 0))
    return document->baked;
  asset_release(document->baked);
  if (!is_valid) return document->baked = scene_asset(document->name, NULL, &error);
  document->baked = scene_asset(document->name, document_packed(document), NULL);
  bake(document->baked, document->prefabs, document->world);
  return document->baked;
}
