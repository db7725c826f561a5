#include "project/asset_file.h"

#include <stdio.h>
#include <xxhash.h>

#include "base/spelling.h"
#include "engine/format/json_file.h"
#include "engine/format/table_file.h"
#include "engine/format/text_file.h"
#include "engine/reflect/field.h"
#include "engine/steps/script.h"
#include "project/files/media_file.h"
#include "project/files/picture_asset.h"
#include "project/files/workbook_file.h"

static const struct {
  AssetKind kind;
  const char *folder, *ending;
} places[] = {
    {ASSET_PREFAB, "Prefabs", ".prefab.json"},
    {ASSET_TABLE, "Tables", ".csv"},
    {ASSET_TABLE, "Tables", ".tsv"},
    {ASSET_TABLE, "Tables", ".json"},
    {ASSET_TABLE, "Tables", WORKBOOK_ENDING},
    {ASSET_STEPS, "Scripts", ".json"},
    {ASSET_LUA, "Scripts", ".lua"},
    {ASSET_MEDIA, "Assets", ""},
};

const char *asset_folder(AssetKind kind) {
  for (size_t i = 0; i < COUNT_OF(places); i++)
    if (places[i].kind == kind) return places[i].folder;
  return "";
}

bool asset_identify(const char *path, AssetKind *kind, char name[PATH_SIZE]) {
  bool is_excels_lock =
      path_ends_with(path, WORKBOOK_ENDING) && !strncmp(path_last_name(path), "~$", 2);
  if (path_ends_with(path, ".scene.json") || is_excels_lock) return false;
  for (size_t i = 0; i < COUNT_OF(places); i++) {
    size_t start = strlen(places[i].folder) + 1, ending = strlen(places[i].ending);
    if (strncmp(path, places[i].folder, start - 1) != 0 || path[start - 1] != '/') continue;
    if (!path_ends_with(path, places[i].ending) || strlen(path) <= start + ending) continue;
    *kind = places[i].kind;
    snprintf(name, PATH_SIZE, "%.*s", (int)(strlen(path) - start - ending), path + start);
    return true;
  }
  return false;
}

json_t *asset_json(const Asset *asset, Error *error) {
  json_t *root = json_file_parse(asset->path, &asset->bytes, error);
  if (root && json_file_check_format(asset->path, root, error)) return root;
  json_decref(root);
  return NULL;
}

static bool add_scripts(const Engine *engine, Asset *asset, json_t *scripts, Error *error) {
  if (!json_is_object(scripts))
    return error_set(
        error, ERROR_INVALID_ARGUMENT,
        "%.300s needs \"scripts\": an object with a list of steps for each name, as in "
        "{\"format\": 1, \"scripts\": {\"greet\": []}}.",
        asset->path);
  const char *name;
  json_t *steps;
  json_object_foreach (scripts, name, steps) {
    if (!json_is_array(steps) || !*name)
      return error_set(error, ERROR_INVALID_ARGUMENT,
                       "%.300s: the script \"%.100s\" must have a name and be a list of steps.",
                       asset->path, name);
    Buffer text = {0};
    write_json(&(JsonWriter){.out = &text}, NULL, steps);
    SceneScript script = {text_of(engine->texts, name),
                          text_intern(engine->texts, text.bytes, text.length)};
    array_push(&asset->scripts, script);
    bool is_sound = script_check(engine, name, buffer_string(&text), error);
    buffer_free(&text);
    if (!is_sound) return error_within(error, "%.300s: ", asset->path);
  }
  return true;
}

bool asset_parse_steps(const Engine *engine, Asset *asset, Error *error) {
  json_t *root = asset_json(asset, error);
  bool ok = root && add_scripts(engine, asset, json_file_member(root, "scripts"), error);
  json_decref(root);
  return ok;
}

static void fill_from_sheet(Asset *asset, const char *tab, const Sheet *sheet, Error error) {
  asset->table = sheet ? table_from_sheet(asset->name, sheet, &error) : NULL;
  if (asset->table) return;
  error_prepend(&error, "%.300s, sheet \"%.100s\": ", asset->path, tab);
  asset_set_problem(asset, &error);
}

static void add_sheet(void *context, const char *tab, Sheet *sheet, const Error *problem) {
  Asset *workbook = context;
  Error error = sheet ? (Error){0} : *problem;
  if (!workbook->sheets.count) fill_from_sheet(workbook, tab, sheet, error);
  char name[PATH_SIZE];
  snprintf(name, sizeof name, "%.800s/%.200s", workbook->name, tab);
  Asset *asset = asset_create(ASSET_TABLE, name);
  asset->path = memory_copy_string(workbook->path);
  fill_from_sheet(asset, tab, sheet, error);
  array_push(&workbook->sheets, asset);
}

static bool parse_workbook(Asset *asset, Error *error) {
  if (workbook_read(&asset->bytes, add_sheet, asset, error)) return true;
  error_append(error, " Save it again from a spreadsheet, as .xlsx or as CSV.");
  return error_within(error, "%.300s can't be read: ", asset->path);
}

static bool parse_table(Asset *asset, Error *error) {
  if (path_ends_with(asset->path, WORKBOOK_ENDING)) return parse_workbook(asset, error);
  Buffer text = buffer_copy(&asset->bytes);
  asset->table = table_file_parse(asset->path, asset->name, &text, error);
  buffer_free(&text);
  return asset->table;
}

static void inspect_media(const Asset *asset, MediaInfo *info) {
  media_file_inspect(asset->name, &asset->bytes, info);
}

void asset_set_problem(Asset *asset, const Error *problem) {
  if (!asset->problem) asset->problem = memory_zeroed(1, sizeof *asset->problem);
  *asset->problem = *problem;
  asset->scripts.count = 0;
}

Asset *asset_at(const char *path) {
  AssetKind kind = ASSET_MEDIA;
  char name[PATH_SIZE] = "";
  asset_identify(path, &kind, name);
  Asset *asset = asset_create(kind, name);
  asset->path = memory_copy_string(path);
  return asset;
}

Asset *asset_parse(const Engine *engine, const char *path, Buffer *bytes) {
  Asset *asset = asset_at(path);
  asset->bytes = *bytes;
  *bytes = (Buffer){0};
  Error error;
  bool ok = true;
  if (asset->kind == ASSET_TABLE) ok = parse_table(asset, &error);
  if (asset->kind == ASSET_STEPS) ok = asset_parse_steps(engine, asset, &error);
  if (asset->kind == ASSET_LUA) ok = text_file_decode(path, &asset->bytes, &error);
  if (asset->kind == ASSET_MEDIA) {
    asset->inspect_media = inspect_media;
    asset->sprite_sheet = picture_asset_parse_sheet(asset->name, &asset->bytes);
  }
  asset->hash = XXH3_64bits(buffer_string(&asset->bytes), asset->bytes.length);
  if (!ok) asset_set_problem(asset, &error);
  return asset;
}

void content_add_file(const Engine *engine, Content *content, const char *path,
                      const Buffer *bytes) {
  Buffer copy = buffer_copy(bytes);
  Asset *asset = asset_parse(engine, path, &copy);
  content_add(content, asset);
  asset_release(asset);
}

static bool read_inputs(Settings *settings, json_t *inputs, Error *error) {
  const char *form = "\"inputs\" is an object with a list of key codes for each action, as in "
                     "{\"Fire\": [\"KeyF\"]}.";
  if (!json_is_object(inputs)) return error_set(error, ERROR_INVALID_ARGUMENT, "%s", form);
  const char *action;
  json_t *given, *key;
  json_object_foreach (inputs, action, given) {
    json_t *keys = json_is_string(given) ? json_pack("[O]", given)
                   : json_is_null(given) ? json_array()
                                         : json_incref(given);
    json_object_set_new(settings->inputs, action, keys);
    bool ok = *action && json_is_array(keys);
    size_t index;
    json_array_foreach (keys, index, key) ok = ok && json_is_string(key);
    if (!ok)
      return error_set(error, ERROR_INVALID_ARGUMENT, "\"%.100s\" does not fit: %s", action, form);
  }
  return true;
}

static bool read_fps(Settings *settings, const json_t *json, Error *error) {
  static const Field fps = {.key = "fps",
                            .kind = KIND_INTEGER,
                            .has_min = true,
                            .has_max = true,
                            .min = 1,
                            .max = MAX_FPS};
  Texts *texts = texts_create(NULL);
  Value value;
  bool ok = field_parse(texts, &fps, json, &value, error);
  texts_destroy(texts);
  if (ok) settings->fps = (int)value.number;
  return ok || error_within(error, "\"fps\": ");
}

static bool read_setting(Settings *settings, const char *key, json_t *value, Error *error) {
  if (json_is_null(value)) return true;
  if (spelling_same(key, "fps")) return read_fps(settings, value, error);
  if (spelling_same(key, "inputs")) return read_inputs(settings, value, error);
  if (spelling_same(key, "startScene")) {
    if (!json_is_string(value))
      return error_set(error, ERROR_INVALID_ARGUMENT, "\"startScene\" is the name of a scene.");
    free(settings->start_scene);
    settings->start_scene =
        json_string_length(value) ? memory_copy_string(json_string_value(value)) : NULL;
  } else if (!spelling_same(key, "format") && strcmp(key, "$schema") != 0) {
    Nearest nearest = {.wanted = key};
    const char *const known[] = {"format", "startScene", "fps", "inputs"};
    for (size_t i = 0; i < COUNT_OF(known); i++) nearest_offer(&nearest, known[i]);
    Error note;
    error_fill(&note, ERROR_NOT_FOUND,
               SETTINGS_PATH " has the unknown key \"%.100s\", which does nothing.", key);
    nearest_explain(&nearest, &note);
    json_array_append_new(settings->warnings, json_string_nocheck(note.message));
  }
  return true;
}

bool settings_parse(Settings *settings, const Buffer *bytes, Error *error) {
  *settings = (Settings){.fps = DEFAULT_FPS, .inputs = json_object(), .warnings = json_array()};
  if (!bytes) return true;
  json_t *root = json_file_parse(SETTINGS_PATH, bytes, error), *value;
  bool ok = root && json_file_check_format(SETTINGS_PATH, root, error);
  const char *key;
  json_object_foreach (root, key, value)
    ok = ok &&
         (read_setting(settings, key, value, error) || error_within(error, SETTINGS_PATH ": "));
  json_decref(root);
  return ok;
}

void settings_free(Settings *settings) {
  free(settings->start_scene);
  json_decref(settings->inputs);
  json_decref(settings->warnings);
  *settings = (Settings){0};
}
