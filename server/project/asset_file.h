/* Identifies a project's asset files by their paths, and parses them and project.json. No I/O. */
#pragma once

#include <jansson.h>

#include "engine/format/path.h"
#include "engine/world/content.h"

#define SETTINGS_PATH "project.json"
#define WORKBOOK_ENDING ".xlsx"

/* The folder that holds a kind of asset: "Tables". */
const char *asset_folder(AssetKind kind);

/* Whether a clean path is that of an asset other than a scene, and if so of which. */
bool asset_identify(const char *path, AssetKind *kind, char name[PATH_SIZE]);

/* Parses the file at a path that `asset_identify` knows, and takes over `bytes`. Never NULL: a
 * parse error becomes its `problem`. A prefab has no World until `content_read_prefabs`. */
Asset *asset_parse(const Engine *engine, const char *path, Buffer *bytes);

/* Parses a copy of the bytes, and adds the asset to a Content that is not shared yet. */
void content_add_file(const Engine *engine, Content *content, const char *path,
                      const Buffer *bytes);

/* The part of `asset_parse` that fills an ASSET_STEPS from its bytes. */
bool asset_parse_steps(const Engine *engine, Asset *asset, Error *error);

/* An Asset with only its kind, name and path, and what gives one a problem before it is shared. */
Asset *asset_at(const char *path);
void asset_set_problem(Asset *asset, const Error *problem);

/* Its file as JSON, with the format checked; or NULL. */
json_t *asset_json(const Asset *asset, Error *error);

/* Replaces each prefab that `asset_parse` made with one that has its World. They may hold copies of
 * one another; one that holds itself, or a missing or broken one, gets a `problem`. */
void content_read_prefabs(const Engine *engine, Content *content);

typedef struct {
  char *start_scene; /* NULL where none is named */
  int fps;
  json_t *inputs;   /* {"Fire": ["KeyF"]}: the browser's key codes for each input action */
  json_t *warnings; /* a sentence for each unknown key */
} Settings;

/* With NULL for `bytes`, the defaults. `bytes` is rewritten in place. Free it either way. */
bool settings_parse(Settings *settings, const Buffer *bytes, Error *error);
void settings_free(Settings *settings);
