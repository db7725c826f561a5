#include "project/assets.h"

#include <xxhash.h>

/* A file as it was when it was last read. */
typedef struct {
  FileStamp stamp;
  uint64_t hash; /* of its bytes */
  Asset *asset;
} Entry;

/* The files of one folder, sorted by path. */
typedef Array(Entry) FolderCache;

static const AssetKind cached_kinds[] = {ASSET_PREFAB, ASSET_TABLE, ASSET_STEPS, ASSET_MEDIA};
enum { PREFAB_CACHE, CACHE_COUNT = COUNT_OF(cached_kinds) };

struct Assets {
  const Folder *folder;
  const Engine *engine;
  FolderCache caches[CACHE_COUNT];
  Content *prefabs, *content; /* NULL where they are out of date */

  Settings settings;
  FileStamp settings_stamp;
  uint64_t settings_hash;
  Error settings_problem;
};

Assets *assets_create(const Folder *folder, const Engine *engine) {
  Assets *assets = memory_zeroed(1, sizeof *assets);
  assets->folder = folder;
  assets->engine = engine;
  settings_parse(&assets->settings, NULL, NULL);
  return assets;
}

Assets *assets_clone(const Assets *assets) {
  Assets *clone = assets_create(assets->folder, assets->engine);
  for (size_t i = 0; i < CACHE_COUNT; i++) {
    array_assign(&clone->caches[i], &assets->caches[i]);
    array_each (entry, &clone->caches[i]) asset_retain(entry->asset);
  }
  if (assets->prefabs) clone->prefabs = content_retain(assets->prefabs);
  return clone;
}

static void forget(Content **content) {
  content_release(*content);
  *content = NULL;
}

static void cache_free(FolderCache *cache) {
  array_each (entry, cache) asset_release(entry->asset);
  array_free(cache);
}

void assets_destroy(Assets *assets) {
  if (!assets) return;
  for (size_t i = 0; i < CACHE_COUNT; i++) cache_free(&assets->caches[i]);
  forget(&assets->prefabs);
  forget(&assets->content);
  settings_free(&assets->settings);
  free(assets);
}

/* Reads a file, and gives a hash of its bytes, or else of why it cannot be read. A failure may pass
 * with no change to the file, so its stamp asks for another look. */
static bool read_file(const Assets *assets, const char *path, Buffer *bytes, FileStamp *stamp,
                      uint64_t *hash, Error *error) {
  bool ok = folder_read(assets->folder, path, bytes, stamp, error);
  *hash = ok ? XXH3_64bits(buffer_string(bytes), bytes->length)
             : ~XXH3_64bits(error->message, strlen(error->message));
  if (!ok) stamp->is_fresh = true;
  return ok;
}

static void refresh_settings(Assets *assets) {
  FileStamp now = folder_stamp(assets->folder, SETTINGS_PATH);
  if (stamp_is_current(&assets->settings_stamp, &now)) return;
  Buffer bytes = {0};
  Error error;
  uint64_t hash = 0;
  bool ok = !now.exists || read_file(assets, SETTINGS_PATH, &bytes, &now, &hash, &error);
  assets->settings_stamp = now;
  if (hash != assets->settings_hash) {
    assets->settings_hash = hash;
    assets->settings_problem.code = ERROR_NONE;
    settings_free(&assets->settings);
    if (!ok || !settings_parse(&assets->settings, now.exists ? &bytes : NULL, &error)) {
      assets->settings_problem = error;
      settings_free(&assets->settings);
      settings_parse(&assets->settings, NULL, NULL);
    }
    forget(&assets->content);
  }
  buffer_free(&bytes);
}

const Settings *assets_settings(Assets *assets, Error *error) {
  refresh_settings(assets);
  if (assets->settings_problem.code == ERROR_NONE) return &assets->settings;
  if (error) *error = assets->settings_problem;
  return NULL;
}

/* `old` is the file's last entry, or NULL. Its Asset is used again if the bytes are the same. */
static Entry refresh_entry(const Assets *assets, const ListedFile *file, const Entry *old) {
  if (old && stamp_is_current(&old->stamp, &file->stamp))
    return (Entry){old->stamp, old->hash, asset_retain(old->asset)};
  Entry entry = {0};
  Buffer bytes = {0};
  Error error;
  bool ok = read_file(assets, file->path, &bytes, &entry.stamp, &entry.hash, &error);
  if (old && old->hash == entry.hash) {
    entry.asset = asset_retain(old->asset);
  } else if (ok) {
    entry.asset = asset_parse(assets->engine, file->path, &bytes);
  } else {
    entry.asset = asset_at(file->path);
    entry.asset->hash = entry.hash;
    asset_set_problem(entry.asset, &error);
  }
  buffer_free(&bytes);
  return entry;
}

/* Whether any file changed. A folder that cannot be listed has no assets. */
static bool refresh_cache(Assets *assets, size_t index) {
  FolderCache *old = &assets->caches[index], fresh = {0};
  Listing listing = {0};
  folder_list(assets->folder, asset_folder(cached_kinds[index]), NULL, &listing, NULL);
  size_t at = 0, kept = 0;
  array_each (file, &listing.files) {
    AssetKind kind;
    char name[PATH_SIZE];
    if (!asset_identify(file->path, &kind, name)) continue;
    while (at < old->count && strcmp(old->items[at].asset->path, file->path) < 0) at++;
    bool is_known = at < old->count && strcmp(old->items[at].asset->path, file->path) == 0;
    array_push(&fresh, refresh_entry(assets, file, is_known ? &old->items[at] : NULL));
    kept += is_known && array_last(&fresh).asset == old->items[at].asset;
  }
  listing_free(&listing);
  bool has_changed = kept != old->count || kept != fresh.count;
  cache_free(old);
  *old = fresh;
  if (has_changed) forget(&assets->content);
  return has_changed;
}

Content *assets_prefabs(Assets *assets) {
  if (refresh_cache(assets, PREFAB_CACHE)) forget(&assets->prefabs);
  if (assets->prefabs) return assets->prefabs;
  assets->prefabs = content_create();
  array_each (entry, &assets->caches[PREFAB_CACHE]) content_add(assets->prefabs, entry->asset);
  content_read_prefabs(assets->engine, assets->prefabs);
  return assets->prefabs;
}

/* Cards.csv and Cards.json would both be the table "Cards", and either choice could be wrong. */
static void add_unless_taken(Content *content, Asset *asset, json_t *paths_by_name) {
  const char *taken = json_string_value(json_object_get(paths_by_name, asset->name));
  /* A workbook gives way to a text of its name, which is likely an export of it. */
  if (taken && asset->kind == ASSET_TABLE && path_ends_with(asset->path, WORKBOOK_ENDING)) return;
  if (taken && path_ends_with(taken, WORKBOOK_ENDING)) taken = NULL;
  if (asset->kind != ASSET_TABLE || !taken) {
    if (asset->kind == ASSET_TABLE)
      json_object_set_new(paths_by_name, asset->name, json_string(asset->path));
    content_add(content, asset);
    return;
  }
  Error error;
  error_fill(&error, ERROR_AMBIGUOUS,
             "%.300s and %.300s are both the table \"%.100s\". Rename or delete one.", taken,
             asset->path, asset->name);
  Asset *clash = asset_at(asset->path);
  asset_set_problem(clash, &error);
  content_add(content, clash);
  asset_release(clash);
}

Content *assets_content(Assets *assets) {
  refresh_settings(assets);
  const Content *prefabs = assets_prefabs(assets);
  for (size_t i = PREFAB_CACHE + 1; i < CACHE_COUNT; i++) refresh_cache(assets, i);
  if (assets->content) return assets->content;

  Content *content = assets->content = content_create();
  content->fps = assets->settings.fps;
  const char *action;
  json_t *keys, *tables = json_object();
  json_object_foreach (assets->settings.inputs, action, keys)
    array_push(&content->inputs, text_of(assets->engine->texts, action));
  array_each (prefab, &prefabs->assets) content_add(content, *prefab);
  for (size_t i = PREFAB_CACHE + 1; i < CACHE_COUNT; i++)
    array_each (entry, &assets->caches[i]) add_unless_taken(content, entry->asset, tables);
  json_decref(tables);
  return content;
}
