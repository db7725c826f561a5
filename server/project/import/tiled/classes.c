/* The classes of a .tiled-project, and the types of their members. */
#include <stdio.h>

#include "engine/format/json_file.h"
#include "project/import/tiled/tiled.h"

static void read_classes(Importer *importer) {
  importer->tiled->classes = import_keep(importer, json_object());
  const char *path = importer->source.tiled_project;
  if (!path) return;
  Buffer bytes = {0};
  Error error;
  json_t *root = importer->source.read(importer->source.context, path, &bytes, &error)
                     ? json_file_parse(path, &bytes, &error)
                     : NULL;
  buffer_free(&bytes);
  if (!root) import_warn(importer, "The map's classes are unknown. %s", error.message);
  Element types = element_member((Element){root, path}, "propertyTypes");
  for (size_t i = 0; i < json_array_size(types.json); i++) {
    Element type = element_item(types, i), list = element_member(type, "members");
    if (!list.json) continue; /* an enum */
    json_t *members = json_object();
    for (size_t j = 0; j < json_array_size(list.json); j++) {
      Element member = element_item(list, j);
      /* So that it reads as a property of a map does. */
      json_object_set(member.json, "propertytype", element_member(member, "propertyType").json);
      json_object_set(members, element_text(member, "name"), member.json);
    }
    json_object_set_new(importer->tiled->classes, element_text(type, "name"), members);
  }
  json_decref(root);
}

json_t *class_members(Importer *importer, const char *class) {
  if (!importer->tiled->classes) read_classes(importer);
  return json_object_get(importer->tiled->classes, class);
}

static void collect_object_ids(json_t *ids, Element owner) {
  Element objects = element_member(owner, "objects"), layers = element_member(owner, "layers");
  for (size_t i = 0; i < json_array_size(objects.json); i++) {
    const json_t *id = json_object_get(element_item(objects, i).json, "id");
    char key[32];
    snprintf(key, sizeof key, "%" JSON_INTEGER_FORMAT, json_integer_value(id));
    json_object_set_new(ids, json_is_string(id) ? json_string_value(id) : key, json_true());
  }
  for (size_t i = 0; i < json_array_size(layers.json); i++)
    collect_object_ids(ids, element_item(layers, i));
}

static bool is_object_id(Importer *importer, const json_t *value) {
  if (json_integer_value(value) <= 0) return false;
  if (!importer->tiled->object_ids) {
    importer->tiled->object_ids = import_keep(importer, json_object());
    collect_object_ids(importer->tiled->object_ids, importer->map);
  }
  char key[32];
  snprintf(key, sizeof key, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
  return json_object_get(importer->tiled->object_ids, key);
}

/* Tiled writes every colour as "#aarrggbb". A pointer to an object looks like any whole number. */
static const char *type_by_looks(const json_t *value) {
  const char *text = json_string_value(value);
  if (text && *text == '#' && strlen(text) == 9 && argb_parse(text, &(Color){0})) return "color";
  return json_is_object(value) ? "class" : json_is_array(value) ? "list" : "";
}

Element class_member_property(Importer *importer, Element owner, const char *name, json_t *value) {
  json_t *members = class_members(importer, element_text(owner, "propertytype"));
  Element member = {json_object_get(members, name), owner.path};
  if (!member.json && is_object_id(importer, value))
    import_warn(importer,
                "The member \"%.100s\" of the property \"%.100s\" is kept as a number. JSON does "
                "not say whether it points at an object, and would then be a \"#id\": put the "
                "map's .tiled-project in the project, or save the map as TMX.",
                name, element_text(owner, "name"));
  json_t *property =
      json_pack("{sssssssO}", "name", name, "type",
                member.json ? element_text(member, "type") : type_by_looks(value), "propertytype",
                element_text(member, "propertytype"), "value", value);
  return (Element){import_keep(importer, property), owner.path};
}
