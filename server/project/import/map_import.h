/* Turns a Tiled map or an LDtk project into scenes. It writes nothing and touches no project, so it
 * may run on any thread. */
#pragma once

#include <jansson.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/buffer.h"
#include "engine/world/content.h"

typedef struct {
  /* Reads the project's file at a clean path, as `folder_read` does. */
  bool (*read)(const void *context, const char *path, Buffer *bytes, Error *error);
  const void *context;
  const char *path;
  const char *scene;         /* a map's scene, or the folder for those of a project's levels */
  const char *tiled_project; /* the path of the file with the map's classes, or NULL */
  const Content *prefabs;    /* may be NULL */
} MapSource;

typedef struct {
  const char *name;
  json_t *json; /* as a scene file holds it */
} ImportedScene;

/* A picture that a scene shows and that lies outside Assets/, where a game cannot see it. */
typedef struct {
  const char *from, *to;
} PictureCopy;

typedef struct {
  Array(ImportedScene) scenes;
  json_t *warnings; /* an array of sentences: all that was not carried over */
  json_t *scripts;  /* an object: for each step script that the map names, what names it */
  Array(PictureCopy) copies;
  Arena arena;
} MapImport;

/* It gives at least one scene. `import` needs freeing either way. */
bool map_import(const Registry *registry, MapSource source, MapImport *import, Error *error);
void map_import_free(MapImport *import);
