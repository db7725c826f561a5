/* Imports any bytes as the map at `path`; after a zero byte come those of every file that it names.
 * A map that imports must give scenes that read. */
#pragma once

#include "components/registry.h"
#include "engine/format/path.h"
#include "engine/format/reader.h"
#include "project/import/map_import.h"
#include "tests/fuzz/fuzz.h"

typedef struct {
  const char *path, *map, *other, *end;
} Files;

static bool read_file(const void *context, const char *path, Buffer *bytes, Error *error) {
  static const char gif_header[13] = "GIF89a\x10\0\x10"; /* of 16 by 16 pixels */
  const Files *files = context;
  if (path_ends_with(path, ".png")) return error_set(error, ERROR_NOT_FOUND, "There is none.");
  if (path_ends_with(path, ".gif"))
    buffer_add(bytes, gif_header, sizeof gif_header);
  else if (strcmp(path, files->path) == 0)
    buffer_add(bytes, files->map, (size_t)(files->other - files->map));
  else if (files->other < files->end)
    buffer_add(bytes, files->other + 1, (size_t)(files->end - files->other - 1));
  return true;
}

static void read_scene(const json_t *scene) {
  static Engine *engine; /* made once, since it costs more than most inputs */
  if (!engine) engine = engine_create(&component_registry);
  World *world = world_create(engine);
  Reader reader = {.world = world};
  Error error;
  bool ok = reader_scene(&reader, scene, &error);
  if (!ok) fprintf(stderr, "%s\n", error.message);
  require(ok);
  reader_finish(&reader, WORLD_ROOT);
  world_destroy(world);
}

static void fuzz_map(const char *path, const uint8_t *data, size_t size) {
  const char *start = (const char *)data, *zero = memchr(start, 0, size);
  Files files = {path, start, zero ? zero : start + size, start + size};
  MapImport import;
  Error error = {0};
  if (map_import(&component_registry, (MapSource){read_file, &files, path, "Scene"}, &import,
                 &error)) {
    require(import.scenes.count);
    array_each (scene, &import.scenes) read_scene(scene->json);
  } else {
    require(error.code != ERROR_NONE && *error.message);
  }
  map_import_free(&import);
}
