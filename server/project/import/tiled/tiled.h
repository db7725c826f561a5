/* Turns a map from the Tiled editor, in TMX or JSON, into a scene. It writes nothing and touches
 * no project, so it may run on any thread. */
#pragma once

#include <jansson.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/buffer.h"
#include "engine/reflect/schema.h"

enum { MAP_TILE_LIMIT = 64000000, MAP_ROW_LIMIT = 1000000 };

/* Reads the project's file at a clean path, as `folder_read` does. */
typedef struct {
  bool (*read)(const void *context, const char *path, Buffer *bytes, Error *error);
  const void *context;
  const char *tiled_project; /* the path of the file with the map's classes, or NULL */
} FileSource;

/* A picture that the scene shows and that lies outside Assets/, where a game cannot see it. */
typedef struct {
  const char *from, *to;
} PictureCopy;

typedef struct {
  json_t *scene;    /* as a scene file holds it */
  json_t *warnings; /* an array of sentences: all that was not carried over */
  json_t *scripts;  /* an object: for each step script that the map names, what names it */
  Array(PictureCopy) copies;
  Arena arena;
} TiledImport;

/* `import` needs freeing either way. */
bool tiled_import(const Registry *registry, FileSource files, const char *path, TiledImport *import,
                  Error *error);
void tiled_import_free(TiledImport *import);
