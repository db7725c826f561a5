/* The project: its definitions, its worlds, and where its levels are. */
#include "project/import/ldtk/ldtk.h"

#include <stdio.h>

#include "base/spelling.h"

enum { LEVEL_LIMIT = 1000, UID_SIZE = 32 };

typedef struct {
  Element header; /* all of the level, unless it has a file of its own */
  const char *scene;
} Level;

typedef Array(Level) Levels;

bool ldtk_is_one(Element root) {
  return PATH_ENDS_WITH_ANY(root.path, LDTK_ENDINGS) || json_object_get(root.json, "jsonVersion") ||
         json_object_get(root.json, "layerInstances");
}

/* "" where there is none. */
static const char *uid_key(Element element, const char *key, char chars[UID_SIZE]) {
  const json_t *uid = json_object_get(element.json, key);
  if (!json_is_number(uid)) return element_text(element, key);
  snprintf(chars, UID_SIZE, "%.17g", json_number_value(uid));
  return chars;
}

Element ldtk_find(const Ldtk *ldtk, json_t *index, Element element, const char *key) {
  char chars[UID_SIZE];
  const char *uid = uid_key(element, key, chars);
  return (Element){*uid ? json_object_get(index, uid) : NULL, ldtk->importer->map.path};
}

Vec2 ldtk_pair(Importer *importer, Element element, const char *key, size_t at) {
  const json_t *array = json_object_get(element.json, key);
  const json_t *x = json_array_get(array, at), *y = json_array_get(array, at + 1);
  Vec2 pair = vec2(json_number_value(x), json_number_value(y));
  if (json_is_number(x) && json_is_number(y) && MAX(fabs(pair.x), fabs(pair.y)) <= 1e9) return pair;
  import_fail(importer, ERROR_INVALID_ARGUMENT,
              "%.200s: each \"%s\" must be an array of at least %zu numbers, at most 10^9 in "
              "size. Save the project again from LDtk.",
              element.path, key, at + 2);
  return vec2(0, 0);
}

static json_t *index_definitions(Importer *importer, const char *kind) {
  Element list = element_member(element_member(importer->map, "defs"), kind);
  json_t *index = import_keep(importer, json_object());
  char chars[UID_SIZE];
  for (size_t i = 0; i < json_array_size(list.json); i++)
    json_object_set(index, uid_key(element_item(list, i), "uid", chars),
                    element_item(list, i).json);
  return index;
}

/* The project's default grid if a layer has it, and else the top layer's. */
static double unit_size(Importer *importer) {
  Element layers = element_member(element_member(importer->map, "defs"), "layers");
  double usual = element_number(importer, importer->map, "defaultGridSize", 16), size = usual;
  for (size_t i = 0; i < json_array_size(layers.json); i++) {
    double own = element_number(importer, element_item(layers, i), "gridSize", usual);
    if (!i || own == usual) size = own;
  }
  return MIN(MAX(size, 1), LDTK_GRID_LIMIT);
}

/* An identifier becomes part of a path, so one that LDtk would not write must not lead elsewhere.
 */
static const char *scene_inside(Importer *importer, const char *folder, Element owner) {
  const char *name = element_text(owner, "identifier");
  if (!*name || *name == '.' || strpbrk(name, "/\\") || strlen(name) > 200)
    import_fail(importer, ERROR_INVALID_ARGUMENT,
                "%.200s: \"%.100s\" can't name a scene. Give each level and world an identifier of "
                "up to 200 letters, digits and underscores.",
                owner.path, name);
  return arena_format(importer->arena, "%s/%.200s", folder, name);
}

static void list_levels(Ldtk *ldtk, Element world, const char *folder, Levels *levels) {
  Importer *importer = ldtk->importer;
  Element list = element_member(world, "levels");
  if (levels->count + json_array_size(list.json) > LEVEL_LIMIT)
    import_fail(importer, ERROR_LIMIT, "%.200s: a project may have %d levels. Split it.",
                world.path, LEVEL_LIMIT);
  for (size_t i = 0; i < json_array_size(list.json) && !importer->has_failed; i++) {
    Element header = element_item(list, i);
    const char *scene = scene_inside(importer, folder, header);
    Buffer key = {0};
    spelling_fold(&key, scene, strlen(scene));
    if (json_object_get(ldtk->scenes, buffer_string(&key)))
      import_fail(importer, ERROR_INVALID_ARGUMENT,
                  "%.200s: two levels would be the scene \"%.200s\", whatever their letter case. "
                  "Rename one in LDtk.",
                  world.path, scene);
    char chars[UID_SIZE];
    const char *keys[] = {buffer_string(&key), element_text(header, "iid"),
                          uid_key(header, "uid", chars)};
    for (size_t j = 0; j < COUNT_OF(keys); j++)
      json_object_set_new_nocheck(ldtk->scenes, keys[j], json_string(scene));
    buffer_free(&key);
    array_push(levels, (Level){header, scene});
  }
}

static Levels find_levels(Ldtk *ldtk) {
  Importer *importer = ldtk->importer;
  Element root = importer->map, worlds = element_member(root, "worlds");
  const char *folder = importer->source.scene;
  Levels levels = {0};
  list_levels(ldtk, root, folder, &levels);
  for (size_t i = 0, count = json_array_size(worlds.json); i < count; i++) {
    Element world = element_item(worlds, i);
    list_levels(ldtk, world, count > 1 ? scene_inside(importer, folder, world) : folder, &levels);
  }
  if (json_object_get(root.json, "layerInstances"))
    import_fail(importer, ERROR_INVALID_ARGUMENT,
                "%.200s is one level of an LDtk project. Import the project's .ldtk file, which "
                "has its tilesets and brings in every level.",
                root.path);
  if (!levels.count)
    import_fail(importer, ERROR_INVALID_ARGUMENT, "%.200s is not an LDtk project with levels.",
                root.path);
  return levels;
}

static void import_level(Ldtk *ldtk, const Level *level) {
  Importer *importer = ldtk->importer;
  Element whole = level->header;
  const char *relative = element_text(whole, "externalRelPath");
  json_t *file = NULL;
  if (*relative && !json_is_array(json_object_get(whole.json, "layerInstances"))) {
    const char *path = import_path(importer, whole, relative, "level");
    file = import_read(importer, path, "level");
    whole = (Element){file, path};
  }
  if (!importer->has_failed && !json_is_array(json_object_get(whole.json, "layerInstances")))
    import_fail(
        importer, ERROR_INVALID_ARGUMENT,
        "%.200s: the level \"%.100s\" has no \"layerInstances\". Save the project again from LDtk.",
        whole.path, element_text(level->header, "identifier"));
  if (!importer->has_failed) ldtk_import_level(ldtk, whole, level->scene);
  json_decref(file);
}

/* Only now are the entities of every level known. */
static void finish_far_links(Ldtk *ldtk) {
  size_t index;
  json_t *link;
  json_array_foreach (ldtk->far_links, index, link) {
    json_int_t id = json_integer_value(ldtk_find(ldtk, ldtk->ids, (Element){link}, "entity").json);
    if (!id)
      import_warn(
          ldtk->importer,
          "A field points at an entity that the level \"%.200s\" does not have, and is empty.",
          element_text((Element){link}, "scene"));
    json_object_set_new(link, "entity",
                        id ? json_sprintf("#%" JSON_INTEGER_FORMAT, id) : json_string(""));
  }
}

void ldtk_import(Importer *importer) {
  Ldtk ldtk = {importer,
               .layers = index_definitions(importer, "layers"),
               .entities = index_definitions(importer, "entities"),
               .tilesets = index_definitions(importer, "tilesets"),
               .scenes = import_keep(importer, json_object()),
               .ids = import_keep(importer, json_object()),
               .prefabs = import_keep(importer, json_object()),
               .far_links = import_keep(importer, json_array())};
  importer->cell.x = importer->cell.y = unit_size(importer);
  Levels levels = find_levels(&ldtk);
  array_each (level, &levels)
    if (!importer->has_failed) import_level(&ldtk, level);
  finish_far_links(&ldtk);
  array_free(&levels);
}
