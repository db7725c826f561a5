#include "run/content_store.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

#include "project/asset_file.h"
#include "project/journal/blob_store.h"
#include "project/scene_asset.h"

/* Content is stored as a manifest. An asset's item at LISTED is empty, so listing is cheap. */
#define CONTENTS "content"
#define ASSETS "content asset"
enum { LISTED, BYTES };

static uint64_t mix(uint64_t hash, const char *string) {
  return XXH3_64bits_withSeed(string, strlen(string), hash);
}

static uint64_t hash_asset(const Asset *asset) {
  uint64_t hash = mix(asset->hash + asset->kind, asset->name);
  return asset->problem ? mix(hash, asset->problem->message) : hash;
}

static ContentKey key_of(uint64_t hash) {
  ContentKey key;
  snprintf(key.hex, sizeof key.hex, "%016" PRIx64, hash);
  return key;
}

ContentKey content_key(const Engine *engine, const Content *content) {
  uint64_t hash = (uint64_t)content->fps;
  array_each (input, &content->inputs) hash = mix(hash, text_chars(engine->texts, *input));
  array_each (asset, &content->assets) {
    uint64_t own = hash_asset(*asset);
    hash = XXH3_64bits_withSeed(&own, sizeof own, hash);
  }
  return key_of(hash);
}

/* Storing */

static json_t *read_manifest(Journal *journal, ContentKey key, Error *error) {
  Buffer text = {0};
  json_t *manifest = NULL;
  if (blob_store_get(journal, (BlobKey){CONTENTS, key.hex, LISTED}, &text, error)) {
    manifest = json_loadb(text.bytes, text.length, 0, NULL);
    if (!manifest) error_fill(error, ERROR_IO, "The list of its files is damaged.");
  }
  buffer_free(&text);
  return manifest;
}

bool content_store_has(Journal *journal, ContentKey key) {
  return blob_store_get(journal, (BlobKey){CONTENTS, key.hex, LISTED}, NULL, NULL);
}

static bool add_asset(Journal *journal, JsonWriter *manifest, const Asset *asset, Error *error) {
  ContentKey key = key_of(hash_asset(asset));
  write_object(manifest, NULL);
  write_string(manifest, "key", key.hex);
  write_string(manifest, asset->path ? "path" : "scene", asset->path ? asset->path : asset->name);
  bool is_broken = asset->problem && !asset->sheets.count;
  if (is_broken) {
    write_number(manifest, "code", asset->problem->code);
    write_string(manifest, "problem", asset->problem->message);
  }
  write_object_end(manifest);
  const Buffer *bytes = asset->path ? &asset->bytes : &asset->source;
  return is_broken || blob_store_get(journal, (BlobKey){ASSETS, key.hex, LISTED}, NULL, NULL) ||
         (blob_store_put(journal, (BlobKey){ASSETS, key.hex, LISTED}, "", 0, error) &&
          blob_store_put(journal, (BlobKey){ASSETS, key.hex, BYTES}, bytes->bytes, bytes->length,
                         error));
}

bool content_store_add(Journal *journal, const Engine *engine, const Content *content,
                       Error *error) {
  Buffer text = {0};
  JsonWriter manifest = {.out = &text};
  bool ok = true;
  write_object(&manifest, NULL);
  write_number(&manifest, "fps", content->fps);
  write_array(&manifest, "inputs");
  array_each (input, &content->inputs)
    write_string(&manifest, NULL, text_chars(engine->texts, *input));
  write_array_end(&manifest);
  write_array(&manifest, "assets");
  array_each (asset, &content->assets) ok = ok && add_asset(journal, &manifest, *asset, error);
  write_array_end(&manifest);
  write_object_end(&manifest);
  ContentKey key = content_key(engine, content);
  ok = ok && blob_store_put(journal, (BlobKey){CONTENTS, key.hex, LISTED}, text.bytes, text.length,
                            error);
  buffer_free(&text);
  return ok;
}

static void note_name(void *names, BlobKey key, const char *bytes, size_t length) {
  json_object_set_new(names, key.name, json_true());
}

static bool delete_all(Journal *journal, const char *bucket, json_t *names, Error *error) {
  const char *name;
  json_t *unused;
  json_object_foreach (names, name, unused)
    if (!blob_store_truncate(journal, (BlobKey){bucket, name, LISTED}, error)) return false;
  return true;
}

bool content_store_keep_only(Journal *journal, const ContentKey *keys, size_t count, Error *error) {
  json_t *contents = json_object(), *assets = json_object();
  bool ok =
      blob_store_each(journal, (BlobKey){CONTENTS, NULL, LISTED}, note_name, contents, error) &&
      blob_store_each(journal, (BlobKey){ASSETS, NULL, LISTED}, note_name, assets, error);
  for (size_t i = 0; ok && i < count; i++) {
    if (json_object_del(contents, keys[i].hex) != 0) continue;
    json_t *manifest = read_manifest(journal, keys[i], NULL), *asset;
    if (!manifest) json_object_clear(assets); /* it may need any of them */
    size_t index;
    json_array_foreach (json_object_get(manifest, "assets"), index, asset)
      json_object_del(assets, json_string_value(json_object_get(asset, "key")));
    json_decref(manifest);
  }
  ok = ok && delete_all(journal, CONTENTS, contents, error) &&
       delete_all(journal, ASSETS, assets, error);
  json_decref(contents);
  json_decref(assets);
  return ok;
}

/* Loading */

typedef struct {
  Journal *journal;
  const Engine *engine;
  Content *content;
} Loader;

/* Loads it if it is a scene and scenes are wanted, or a file and they are not. */
static bool load_asset(Loader *loader, json_t *entry, bool wants_scenes, Error *error) {
  const char *key, *path = NULL, *scene = NULL, *problem = NULL;
  int code = ERROR_IO;
  if (json_unpack(entry, "{ss s?s s?s s?s s?i}", "key", &key, "path", &path, "scene", &scene,
                  "problem", &problem, "code", &code) != 0 ||
      !path == !scene || (path && !asset_identify(path, &(AssetKind){0}, (char[PATH_SIZE]){0})))
    return error_set(error, ERROR_IO, "The list of its files is damaged.");
  if (!scene == wants_scenes) return true;
  Buffer bytes = {0};
  Asset *asset;
  if (problem) {
    asset = scene ? asset_create(ASSET_SCENE, scene) : asset_at(path);
    Error broken;
    error_fill(&broken, (ErrorCode)code, "%s", problem);
    asset_set_problem(asset, &broken);
  } else if (!blob_store_get(loader->journal, (BlobKey){ASSETS, key, BYTES}, &bytes, error)) {
    return false;
  } else {
    asset = scene ? scene_asset_unpack(loader->engine, loader->content, scene, &bytes)
                  : asset_parse(loader->engine, path, &bytes);
  }
  buffer_free(&bytes);
  content_add(loader->content, asset);
  asset_release(asset);
  return true;
}

Content *content_store_load(Journal *journal, const Engine *engine, ContentKey key, Error *error) {
  json_t *manifest = read_manifest(journal, key, error), *item;
  if (!manifest) return NULL;
  Loader loader = {journal, engine, .content = content_create()};
  const json_t *assets = json_object_get(manifest, "assets");
  size_t index;
  bool ok = true;
  loader.content->fps = (int)json_integer_value(json_object_get(manifest, "fps"));
  json_array_foreach (json_object_get(manifest, "inputs"), index, item)
    array_push(&loader.content->inputs, text_of(engine->texts, json_string_value(item)));
  json_array_foreach (assets, index, item) ok = ok && load_asset(&loader, item, false, error);
  content_read_prefabs(engine, loader.content);
  json_array_foreach (assets, index, item) ok = ok && load_asset(&loader, item, true, error);
  json_decref(manifest);
  if (ok) return loader.content;
  content_release(loader.content);
  return NULL;
}
