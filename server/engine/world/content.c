#include "engine/world/content.h"

#include <strings.h>

#include "base/spelling.h"

/* How people spell an asset when they mean its file. */
static const struct {
  const char *noun, *folder, *endings[4];
} kinds[] = {
    [ASSET_SCENE] = {"scene", "", {".scene.json"}},
    [ASSET_PREFAB] = {"prefab", "Prefabs/", {".prefab.json"}},
    [ASSET_TABLE] = {"table", "Tables/", {".csv", ".tsv", ".json", ".xlsx"}},
    [ASSET_STEPS] = {"file of scripts", "Scripts/", {".json"}},
    [ASSET_LUA] = {"Lua script", "Scripts/", {".lua"}},
    [ASSET_MEDIA] = {"picture or sound", "Assets/", {NULL}},
};

Asset *asset_create(AssetKind kind, const char *name) {
  Asset *asset = memory_zeroed(1, sizeof *asset);
  asset->references = 1;
  asset->kind = kind;
  asset->name = memory_copy_string(name);
  return asset;
}

Asset *asset_retain(Asset *asset) {
  asset->references++;
  return asset;
}

void asset_release(Asset *asset) {
  if (!asset || --asset->references) return;
  free(asset->name);
  free(asset->path);
  free(asset->problem);
  buffer_free(&asset->bytes);
  buffer_free(&asset->source);
  world_destroy(asset->prefab);
  if (asset->table) table_destroy(asset->table);
  array_each (sheet, &asset->sheets) asset_release(*sheet);
  array_free(&asset->sheets);
  array_free(&asset->scripts);
  sprite_sheet_destroy(asset->sprite_sheet);
  free(asset->media_info);
  free(asset);
}

const MediaInfo *asset_media_info(const Asset *asset) {
  MediaInfo *known = asset->media_info;
  if (known) return known;
  MediaInfo *info = memory_zeroed(1, sizeof *info);
  asset->inspect_media(asset, info);
  if (atomic_compare_exchange_strong(&((Asset *)asset)->media_info, &known, info)) return info;
  free(info); /* another thread was first */
  return known;
}

Content *content_create(void) {
  Content *content = memory_zeroed(1, sizeof *content);
  content->references = 1;
  content->fps = DEFAULT_FPS;
  return content;
}

Content *content_retain(Content *content) {
  content->references++;
  return content;
}

void content_release(Content *content) {
  if (!content || --content->references) return;
  array_each (asset, &content->assets) asset_release(*asset);
  array_free(&content->assets);
  array_free(&content->inputs);
  free(content);
}

static int compare(const Asset *asset, AssetKind kind, const char *name) {
  return asset->kind != kind ? (int)asset->kind - (int)kind : strcmp(asset->name, name);
}

/* The index that it has, or would have. */
static bool search(const Content *content, AssetKind kind, const char *name, size_t *at) {
  size_t low = 0, high = content->assets.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (compare(content->assets.items[middle], kind, name) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  *at = low;
  return low < content->assets.count && compare(content->assets.items[low], kind, name) == 0;
}

void content_add(Content *content, Asset *asset) {
  size_t at;
  asset_retain(asset);
  if (search(content, asset->kind, asset->name, &at)) {
    asset_release(content->assets.items[at]);
  } else {
    array_push(&content->assets, asset);
    memmove(content->assets.items + at + 1, content->assets.items + at,
            (content->assets.count - 1 - at) * sizeof(Asset *));
  }
  content->assets.items[at] = asset;
}

static bool is_loosely(const Asset *asset, const char *name) {
  size_t folder = strlen(kinds[asset->kind].folder), length = strlen(asset->name);
  if (strcasecmp(name, asset->name) == 0) return true;
  if (strncasecmp(name, kinds[asset->kind].folder, folder) == 0) name += folder;
  if (strncasecmp(name, asset->name, length) != 0) return false;
  for (size_t i = 0; i < COUNT_OF(kinds->endings) && kinds[asset->kind].endings[i]; i++)
    if (strcasecmp(name + length, kinds[asset->kind].endings[i]) == 0) return true;
  return !name[length];
}

static const char *file_name_in(const char *path) {
  const char *end = path + strlen(path);
  while (end > path && !strchr("/\\", end[-1])) end--;
  return end;
}

/* Other programs name a picture by its place on the author's disk, or with another folder. */
static const Asset *find_by_file_name(const Content *content, const char *path) {
  array_each (asset, &content->assets)
    if ((*asset)->kind == ASSET_MEDIA &&
        strcasecmp(file_name_in((*asset)->name), file_name_in(path)) == 0)
      return *asset;
  return NULL;
}

static const Asset *find_loosely(const Content *content, AssetKind kind, const char *name,
                                 Error *error) {
  array_each (asset, &content->assets)
    if ((*asset)->kind == kind && is_loosely(*asset, name)) return *asset;
  array_each (asset, &content->assets)
    array_each (sheet, &(*asset)->sheets)
      if ((*sheet)->kind == kind && is_loosely(*sheet, name)) return *sheet;
  if (!error) return NULL;
  Nearest nearest = {.wanted = name};
  array_each (asset, &content->assets) {
    if ((*asset)->kind != kind) continue;
    nearest_offer(&nearest, (*asset)->name);
    array_each (sheet, &(*asset)->sheets) nearest_offer(&nearest, (*sheet)->name);
  }
  error_fill(error, ERROR_NOT_FOUND, "There is no %s \"%.200s\"%s%s.", kinds[kind].noun, name,
             *kinds[kind].folder ? " in " : "", kinds[kind].folder);
  if (kind == ASSET_MEDIA && (strpbrk(name, "\\:") || *name == '/' || *name == '.'))
    error_append(error, " Name a file by its path inside Assets/, with \"/\" between folders.");
  const Asset *same_name = kind == ASSET_MEDIA ? find_by_file_name(content, name) : NULL;
  if (same_name) {
    error_add_choice(error, same_name->name);
    error_append(error, " Did you mean \"%.200s\"?", same_name->name);
  } else {
    nearest_explain(&nearest, error);
  }
  return NULL;
}

static const Asset *look_up(const Content *content, AssetKind kind, const char *name,
                            Error *error) {
  size_t at;
  return search(content, kind, name, &at) ? content->assets.items[at]
                                          : find_loosely(content, kind, name, error);
}

const Asset *content_lookup(const Content *content, AssetKind kind, const char *name) {
  return look_up(content, kind, name, NULL);
}

const Asset *content_find(const Content *content, AssetKind kind, const char *name, Error *error) {
  const Asset *asset = look_up(content, kind, name, error);
  if (!asset || !asset->problem) return asset;
  if (error) *error = *asset->problem;
  return NULL;
}

bool content_has_source_of(const Content *content, const Asset *asset, Error *error) {
  const SpriteSheet *sheet = asset->sprite_sheet;
  if (!sheet || !sheet->source) return true;
  const MediaInfo *source = content_find_media(content, NAMES_IMAGE, sheet->source, error);
  return (source && sprite_sheet_fits_source(sheet, source->size, error)) ||
         error_within(error, "%.300s: ", asset->name);
}

static const char *media_word(NameKind kind) {
  return kind == NAMES_IMAGE ? "picture" : kind == NAMES_FONT ? "font" : "sound";
}

const MediaInfo *content_find_media(const Content *content, NameKind kind, const char *name,
                                    Error *error) {
  const Asset *asset = content_find(content, ASSET_MEDIA, name, error);
  if (!asset) return NULL;
  const MediaInfo *info = asset_media_info(asset);
  if (info->problem.code != ERROR_NONE) {
    if (error) *error = info->problem;
    return NULL;
  }
  if (!content_has_source_of(content, asset, error)) return NULL;
  if (kind == NAMES_NOTHING || kind == info->kind) return info;
  error_fill(error, ERROR_INVALID_ARGUMENT, "%.300s is a %s, not a %s.", asset->name,
             media_word(info->kind), media_word(kind));
  return NULL;
}

const SpriteSheet *content_find_sprite_sheet(const Content *content, const char *name) {
  const Asset *asset = *name ? content_find(content, ASSET_MEDIA, name, NULL) : NULL;
  return asset ? asset->sprite_sheet : NULL;
}
