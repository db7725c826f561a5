#include "project/import/asset_check.h"

#include <lauxlib.h>
#include <strings.h>

#include "engine/check/checker.h"
#include "engine/format/json_file.h"
#include "engine/format/lua_source.h"
#include "engine/format/scene_file.h"
#include "engine/format/text_file.h"
#include "engine/format/unknown.h"
#include "engine/steps/script.h"
#include "project/files/font_file.h"
#include "project/files/media_file.h"
#include "project/files/picture_asset.h"
#include "project/files/sound_file.h"
#include "project/files/sound_text.h"
#include "project/files/sprite_text.h"
#include "project/import/tiled/tmx.h"

static void warn(json_t *warnings, const Error *note) {
  json_array_append_new(warnings, json_string_nocheck(note->message));
}

static void warn_of_unknown(void *warnings, const Unknown *unknown) {
  warn(warnings, unknown->error);
}

static Asset *parse_copy(const Engine *engine, const char *path, const Buffer *bytes) {
  Buffer copy = buffer_copy(bytes);
  return asset_parse(engine, path, &copy);
}

static bool will_exist(const Project *project, const Changeset *others, const char *path) {
  return (others && changeset_find(others, path)) || folder_stamp(&project->folder, path).exists;
}

static void add_if_prefab(const Project *project, Content *files, const char *path,
                          const Buffer *bytes) {
  AssetKind kind;
  if (asset_identify(path, &kind, (char[PATH_SIZE]){0}) && kind == ASSET_PREFAB)
    content_add_file(project->engine, files, path, bytes);
}

/* The project's prefabs as they will be, with `own`, which may be NULL, among them. Of two with one
 * name, the later counts. */
static Content *read_prefabs(Project *project, const Changeset *others, Asset *own) {
  Content *prefabs = content_create();
  const Content *present = assets_prefabs(project->assets);
  array_each (old, &present->assets) add_if_prefab(project, prefabs, (*old)->path, &(*old)->bytes);
  for (size_t i = 0; others && i < others->count; i++)
    add_if_prefab(project, prefabs, others->items[i].path, &others->items[i].after.bytes);
  if (own) content_add(prefabs, own);
  content_read_prefabs(project->engine, prefabs);
  return prefabs;
}

/* Reads it among the project's other prefabs, since it may hold copies of them, or they of it. */
static bool check_prefab(Project *project, const AssetCheck *check, Error *error) {
  Asset *prefab = check->asset;
  json_t *warnings = check->warnings;
  Content *prefabs = read_prefabs(project, check->others, prefab);
  const Asset *found = content_find(prefabs, ASSET_PREFAB, prefab->name, error);
  if (found)
    each_inside (entity, found->prefab, WORLD_ROOT)
      unknown_visit(prefabs, found->prefab, entity, warn_of_unknown, warnings);
  bool ok = found;
  content_release(prefabs);
  return ok;
}

static bool check_steps(const Engine *engine, const Asset *asset, Error *error) {
  array_each (script, &asset->scripts)
    if (!script_check(engine, text_chars(engine->texts, script->name),
                      text_chars(engine->texts, script->steps), error))
      return error_within(error, "%.300s: ", asset->path);
  return true;
}

/* It is compiled, and never run. */
static bool check_lua(const Asset *asset, Error *error) {
  char name[PATH_SIZE + 1];
  snprintf(name, sizeof name, "@%s", asset->path);
  lua_State *lua = luaL_newstate();
  bool ok = luaL_loadbufferx(lua, asset->bytes.bytes, asset->bytes.length, name, "t") == LUA_OK ||
            error_set(error, ERROR_INVALID_ARGUMENT, "%s.", lua_tostring(lua, -1));
  lua_close(lua);
  return ok;
}

static bool check_only_table(Project *project, const AssetCheck *check, Error *error) {
  const Asset *table = check->asset;
  const char *const endings[] = {".csv", ".tsv", ".json"};
  for (size_t i = 0; i < COUNT_OF(endings); i++) {
    char other[PATH_SIZE + 16];
    snprintf(other, sizeof other, "%s/%s%s", asset_folder(ASSET_TABLE), table->name, endings[i]);
    if (path_ends_with(table->path, endings[i]) || !will_exist(project, check->others, other))
      continue;
    error_fill(error, ERROR_CONFLICT,
               "%.300s is the table \"%.100s\" already. Write to that file, or delete it first.",
               other, table->name);
    if (!table->sheets.count) return false;
    warn(check->warnings, error);
  }
  return true;
}

static bool check_asset(Project *project, const AssetCheck *check, Error *error) {
  const Asset *asset = check->asset;
  size_t readable_sheets = 0;
  array_each (sheet, &asset->sheets) {
    if ((*sheet)->problem) warn(check->warnings, (*sheet)->problem);
    readable_sheets += !(*sheet)->problem;
  }
  if (asset->problem) *error = *asset->problem;
  if (asset->problem && !readable_sheets) return false;
  switch (asset->kind) {
  case ASSET_PREFAB: return check_prefab(project, check, error);
  case ASSET_TABLE: return check_only_table(project, check, error);
  case ASSET_STEPS: return check_steps(project->engine, asset, error);
  case ASSET_LUA: return check_lua(asset, error);
  default: return true;
  }
}

static bool check_settings(Buffer *text, json_t *warnings, Error *error) {
  Settings settings;
  bool ok = settings_parse(&settings, text, error);
  json_array_extend(warnings, settings.warnings);
  settings_free(&settings);
  return ok;
}

/* What is named like a picture and shows nothing is not written. */
static bool check_picture(const char *path, const Buffer *bytes, json_t *warnings, Error *error) {
  MediaInfo info;
  bool shows = picture_asset_inspect(path, bytes, &info);
  if (shows && info.problem.code != ERROR_NONE) warn(warnings, &info.problem);
  if (!shows) *error = info.problem;
  return shows;
}

static bool is_made_from_text(const char *path, const Buffer *bytes) {
  PictureFormat format = picture_format_of(path, bytes);
  return format != PICTURE_NONE && format != PICTURE_BITMAP;
}

/* A sheet may be written before the picture that its frames are cut from. */
static void warn_of_source(Project *project, const char *path, const Buffer *bytes,
                           const AssetCheck *check) {
  if (picture_format_of(path, bytes) != PICTURE_ASEPRITE) return;
  Asset *asset = parse_copy(project->engine, path, bytes);
  Error note;
  char source[PATH_SIZE + sizeof "Assets/"];
  snprintf(source, sizeof source, "Assets/%s",
           asset->sprite_sheet ? asset->sprite_sheet->source : "");
  if (!(check->others && changeset_find(check->others, source)) &&
      !content_has_source_of(assets_content(project->assets), asset, &note))
    warn(check->warnings, &note);
  asset_release(asset);
}

static void warn_of_media(const char *path, const Buffer *bytes, json_t *warnings) {
  MediaInfo info;
  media_file_inspect(path, bytes, &info);
  if (info.problem.code != ERROR_NONE) warn(warnings, &info.problem);
}

static bool is_from_map_editor(const json_t *root) {
  return json_object_get(root, "tilewidth") || json_object_get(root, "object") ||
         json_object_get(root, "jsonVersion") || json_object_get(root, "layerInstances");
}

/* For a file that is no asset, or is in Assets/: what its ending and its place promise. */
static bool check_format(const char *path, Buffer *bytes, bool is_media, json_t *warnings,
                         Error *error) {
  if (PATH_ENDS_WITH_ANY(path, PICTURE_ENDINGS, SPRITE_TEXT_ENDING) ||
      (is_media && is_made_from_text(path, bytes)))
    return check_picture(path, bytes, warnings, error);
  if (path_ends_with(path, SOUND_TEXT_ENDING)) return sound_file_check(path, bytes, error);
  if (is_media && font_file_type(path)) return font_file_check(path, bytes, error);
  if (sound_file_type(path) ||
      (is_media && (media_file_has_ending(path) || picture_file_type(bytes))))
    warn_of_media(path, bytes, warnings);
  bool is_xml = PATH_ENDS_WITH_ANY(path, ".tmx", ".tx", ".tsx");
  if (!is_xml && !PATH_ENDS_WITH_ANY(path, ".json", ".tmj", ".tsj", ".tj", ".ldtk", ".ldtkl"))
    return true;
  json_t *root = !is_xml                                ? json_file_parse(path, bytes, error)
                 : text_file_decode(path, bytes, error) ? tmx_parse(path, bytes, error)
                                                        : NULL;
  bool ok =
      root && (!path_ends_with(path, ".test.json") || json_file_check_format(path, root, error));
  if (ok && is_media && !is_xml && !is_from_map_editor(root)) warn_of_media(path, bytes, warnings);
  json_decref(root);
  return ok;
}

static void warn_of_place(const char *path, const Buffer *bytes, bool is_asset, json_t *warnings) {
  Error note;
  bool is_sound = sound_file_type(path);
  const char *home = path_ends_with(path, ".prefab.json") ? "Prefabs/NAME.prefab.json"
                     : PATH_ENDS_WITH_ANY(path, ".csv", ".tsv", WORKBOOK_ENDING) ? "Tables/"
                     : path_ends_with(path, ".lua")                              ? "Scripts/"
                     : is_sound || picture_format_of(path, bytes)                ? "Assets/"
                                                                                 : NULL;
  if (strncasecmp(path, "Prefabs/", strlen("Prefabs/")) == 0) home = "Prefabs/NAME.prefab.json";
  if (is_asset || !home) return;
  error_fill(&note, ERROR_NONE, "A game will not see %.300s: it looks for such files only at %s%s",
             path, home,
             picture_file_type(bytes)
                 ? ". That is no matter for a map's picture, which scene_import copies there."
                 : "");
  warn(warnings, &note);
}

/* A scene with a bad value would open, but there is no reason to write one. */
static bool check_scene(Project *project, const Changeset *others, const char *path, Buffer *bytes,
                        Error *error) {
  Content *prefabs = read_prefabs(project, others, NULL);
  World *world = scene_file_read(project->engine, prefabs, path, bytes, 0, error);
  bool is_sound = world && (unknown_check_world(prefabs, world, true, error) ||
                            error_within(error, "%.300s: ", path));
  world_destroy(world);
  content_release(prefabs);
  return is_sound;
}

bool asset_check(Project *project, const char *path, const Buffer *bytes, AssetCheck *check,
                 Error *error) {
  AssetKind kind;
  char name[PATH_SIZE];
  bool is_asset = asset_identify(path, &kind, name);
  warn_of_place(path, bytes, is_asset, check->warnings);
  if (is_asset && kind != ASSET_MEDIA) {
    check->asset = parse_copy(project->engine, path, bytes);
    return check_asset(project, check, error);
  }
  if (is_asset) warn_of_source(project, path, bytes, check);
  Buffer copy = buffer_copy(bytes);
  bool ok = strcmp(path, SETTINGS_PATH) == 0 ? check_settings(&copy, check->warnings, error)
            : path_ends_with(path, SCENE_ENDING)
                ? check_scene(project, check->others, path, &copy, error)
                : check_format(path, &copy, is_asset, check->warnings, error);
  buffer_free(&copy);
  return ok;
}

typedef struct {
  const Engine *engine;
  Content *only; /* holds nothing but the asset, so that names find it as they do in a game */
  bool is_named;
} Search;

static bool is_wanted(const Search *search, AssetKind kind, Text name) {
  return name && content_find(search->only, kind, text_chars(search->engine->texts, name), NULL);
}

static Text visit_name(void *context, const Reference *reference) {
  Search *search = context;
  AssetKind kind;
  if (name_kind_is_asset(reference->kind, &kind) && kind != ASSET_SCENE &&
      is_wanted(search, kind, reference->name))
    search->is_named = true;
  if (reference->kind == NAMES_SCRIPT)
    array_each (script, &search->only->assets.items[0]->scripts)
      search->is_named |= text_same(search->engine->texts, script->name, reference->name);
  return reference->name;
}

static void warn_if_named(Search search, const World *world, const char *what, const char *name,
                          json_t *warnings) {
  references_in_world(world, (Visitor){visit_name, &search});
  each_inside (entity, world, WORLD_ROOT)
    search.is_named |= is_wanted(&search, ASSET_PREFAB, entity_node(world, entity)->prefab);
  if (search.is_named)
    json_array_append_new(warnings, json_sprintf("The %s \"%s\" still needs %s.", what, name,
                                                 search.only->assets.items[0]->path));
}

static void warn_if_cut_from(Project *project, const Content *only, const char *path,
                             json_t *warnings) {
  const Content *content = assets_content(project->assets);
  array_each (asset, &content->assets) {
    const SpriteSheet *sheet = (*asset)->sprite_sheet;
    if (sheet && sheet->source && content_find(only, ASSET_MEDIA, sheet->source, NULL))
      json_array_append_new(warnings,
                            json_sprintf("The sheet \"%s\" still needs %s.", (*asset)->name, path));
  }
}

static void note_named(void *search, const Asset *file) { ((Search *)search)->is_named = true; }

static void warn_if_in_script(Search search, const Asset *script, json_t *warnings) {
  lua_source_each_file(search.only, script, note_named, &search);
  if (search.is_named)
    json_array_append_new(warnings, json_sprintf("The script \"%s\" still needs %s.", script->name,
                                                 search.only->assets.items[0]->path));
}

void asset_find_users(Project *project, const char *path, json_t *warnings) {
  AssetKind kind;
  char name[PATH_SIZE];
  if (!asset_identify(path, &kind, name)) return;
  const Asset *present =
      kind == ASSET_STEPS ? content_find(assets_content(project->assets), kind, name, NULL) : NULL;
  Asset *asset = asset_at(path);
  const Asset *book =
      kind == ASSET_TABLE ? content_find(assets_content(project->assets), kind, name, NULL) : NULL;
  for (size_t i = 0; book && i < book->sheets.count; i++)
    array_push(&asset->sheets, asset_create(kind, book->sheets.items[i]->name));
  if (present) array_assign(&asset->scripts, &present->scripts);
  Search search = {.engine = project->engine, .only = content_create()};
  content_add(search.only, asset);
  asset_release(asset);
  SceneList scenes = {0};
  project_list_scenes(project, &scenes, NULL);
  array_each (scene, &scenes.entries) {
    const Document *document = project_scene(project, scene->name, NULL);
    if (document) warn_if_named(search, document->world, "scene", scene->name, warnings);
  }
  scene_list_free(&scenes);
  const Content *prefabs = assets_prefabs(project->assets);
  array_each (prefab, &prefabs->assets)
    if ((*prefab)->prefab && strcmp((*prefab)->path, path) != 0)
      warn_if_named(search, (*prefab)->prefab, "prefab", (*prefab)->name, warnings);
  if (kind == ASSET_MEDIA) warn_if_cut_from(project, search.only, path, warnings);
  array_each (script, &assets_content(project->assets)->assets)
    if ((*script)->kind == ASSET_LUA && strcmp((*script)->path, path) != 0)
      warn_if_in_script(search, *script, warnings);
  content_release(search.only);
}
