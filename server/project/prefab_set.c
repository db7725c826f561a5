/* Reads a project's prefabs, each after those that it holds copies of. */
#include <xxhash.h>

#include "engine/format/scene_file.h"
#include "project/asset_file.h"

typedef struct {
  const Engine *engine;
  Content *files, *finished;
  json_t *hashes;             /* of those that are finished, by name */
  Array(const Asset *) trail; /* each holds a copy of the next */
} PrefabSet;

typedef struct {
  PrefabSet *set;
  Asset *prefab;
} Holder;

static void finish(PrefabSet *set, const Asset *file);

static bool check_trail(const PrefabSet *set, const Asset *inner, Error *error) {
  const Asset *const *trail = set->trail.items;
  size_t start = 0;
  while (start < set->trail.count && trail[start] != inner) start++;
  if (start == set->trail.count)
    return set->trail.count < MAX_DEPTH ||
           error_set(error, ERROR_LIMIT, "%.300s: prefabs may lie inside one another %d deep.",
                     array_last(&set->trail)->path, MAX_DEPTH);
  error_fill(error, ERROR_INVALID_ARGUMENT, "%.300s: the prefab \"%.100s\" contains itself (",
             array_last(&set->trail)->path, inner->name);
  for (; start < set->trail.count; start++) error_append(error, "%.60s > ", trail[start]->name);
  error_append(error, "%.60s). Remove one of these copies.", inner->name);
  return false;
}

static void visit_copy(void *context, const char *name) {
  Holder *holder = context;
  PrefabSet *set = holder->set;
  const Asset *inner = content_find(set->files, ASSET_PREFAB, name, NULL);
  if (!inner || holder->prefab->problem) return;
  Error error;
  if (!json_object_get(set->hashes, inner->name) && !check_trail(set, inner, &error)) {
    asset_set_problem(holder->prefab, &error);
    return;
  }
  finish(set, inner);
  /* What a prefab holds depends on the prefabs in it, and so does its hash. */
  json_int_t hash = json_integer_value(json_object_get(set->hashes, inner->name));
  holder->prefab->hash = XXH3_64bits_withSeed(&hash, sizeof hash, holder->prefab->hash);
}

static void finish(PrefabSet *set, const Asset *file) {
  if (file->problem || json_object_get(set->hashes, file->name)) return;
  Asset *prefab = asset_at(file->path);
  prefab->hash = file->hash;
  buffer_add(&prefab->bytes, file->bytes.bytes, file->bytes.length);
  Error error;
  json_t *json = asset_json(file, &error);
  array_push(&set->trail, file);
  if (json) prefab_file_each_copy(json, visit_copy, &(Holder){set, prefab});
  set->trail.count--;
  if (json && !prefab->problem)
    prefab->prefab = prefab_file_read(set->engine, set->finished, file->path,
                                      path_last_name(file->name), json, &error);
  if (!prefab->prefab && !prefab->problem) asset_set_problem(prefab, &error);
  json_decref(json);
  json_object_set_new(set->hashes, prefab->name, json_integer((json_int_t)prefab->hash));
  content_add(set->finished, prefab);
  asset_release(prefab);
}

void content_read_prefabs(const Engine *engine, Content *content) {
  PrefabSet set = {
      .engine = engine, .files = content_create(), .finished = content, .hashes = json_object()};
  array_each (asset, &content->assets)
    if ((*asset)->kind == ASSET_PREFAB) content_add(set.files, *asset);
  /* Until it is finished, none may be found by another. */
  for (size_t i = content->assets.count; i--;) {
    Asset *asset = content->assets.items[i];
    if (asset->kind != ASSET_PREFAB || asset->problem) continue;
    array_remove(&content->assets, i);
    asset_release(asset);
  }
  array_each (file, &set.files->assets) finish(&set, *file);
  content_release(set.files);
  json_decref(set.hashes);
  array_free(&set.trail);
}
