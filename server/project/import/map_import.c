#include "project/import/map_import.h"

#include "project/import/ldtk/ldtk.h"
#include "project/import/tiled/tiled.h"

bool map_import(const Registry *registry, MapSource source, MapImport *import, Error *error) {
  *import = (MapImport){.warnings = json_array(), .scripts = json_object()};
  char path[PATH_SIZE];
  if (!path_clean(source.path, path, error)) return false;
  Importer importer = {.registry = registry,
                       .source = source,
                       .result = import,
                       .arena = &import->arena,
                       .texts = texts_create(NULL),
                       .error = error,
                       .known = json_object(),
                       .warned = json_object(),
                       .kept = json_array()};
  importer.map = (Element){import_keep(&importer, import_read(&importer, path, NULL)), path};
  if (ldtk_is_one(importer.map))
    ldtk_import(&importer);
  else
    tiled_import(&importer);
  texts_destroy(importer.texts);
  array_free(&importer.loaded);
  json_decref(importer.known);
  json_decref(importer.warned);
  json_decref(importer.kept);
  return !importer.has_failed;
}

void map_import_free(MapImport *import) {
  array_each (scene, &import->scenes) json_decref(scene->json);
  array_free(&import->scenes);
  json_decref(import->warnings);
  json_decref(import->scripts);
  array_free(&import->copies);
  arena_free(&import->arena);
  *import = (MapImport){0};
}
