/* Custom properties as plain values, over the defaults of their class. */
#include "base/number.h"
#include "project/import/tiled/tiled.h"

/* Classes that hold classes multiply their defaults, so a small file could ask for any number. */
enum { MOST_DEFAULTS = 2000000, MOST_CLASS_DEPTH = 64 };

static void gather(Importer *importer, Element owner, json_t *values);
static void gather_one(Importer *importer, Element property, json_t *values);

static void gather_defaults(Importer *importer, const char *class, json_t *values) {
  TiledMap *map = importer->tiled;
  const char *name, *project = importer->source.tiled_project;
  json_t *members = *class ? class_members(importer, class) : NULL, *member;
  if ((map->default_count += json_object_size(members)) > MOST_DEFAULTS)
    import_fail(importer, ERROR_LIMIT, "%.200s: its classes may give a map %d defaults in all.",
                project, MOST_DEFAULTS);
  if (++map->class_depth > MOST_CLASS_DEPTH)
    import_fail(importer, ERROR_LIMIT,
                "%.200s: the class \"%.100s\" holds itself, or classes are nested over %d deep.",
                project, class, MOST_CLASS_DEPTH);
  json_object_foreach (members, name, member)
    if (!importer->has_failed) gather_one(importer, (Element){member, project}, values);
  map->class_depth--;
}

/* XML has the members as properties inside it, and JSON as one object. */
static json_t *class_value(Importer *importer, Element property) {
  json_t *members = json_object(), *value;
  const char *name;
  gather_defaults(importer, element_text(property, "propertytype"), members);
  gather(importer, property, members);
  json_object_foreach (json_object_get(property.json, "value"), name, value)
    gather_one(importer, class_member_property(importer, property, name, value), members);
  return members;
}

/* Its value as JSON of its own type. XML has only text. */
static json_t *typed_value(Importer *importer, Element property) {
  const char *type = element_text(property, "type"), *text = element_text(property, "value");
  json_t *value = json_object_get(property.json, "value");
  Color color;
  double number;
  if (strcmp(type, "bool") == 0) return json_boolean(element_flag(property, "value", false));
  if (strcmp(type, "color") == 0 && argb_parse(text, &color)) return import_color(color);
  if (strcmp(type, "object") == 0) {
    /* Objects keep their ids, so this names the same one. */
    json_int_t id = element_whole(importer, property, "value", 0, INT32_MAX);
    return id ? json_sprintf("#%" JSON_INTEGER_FORMAT, id) : json_string("");
  }
  if ((strcmp(type, "int") == 0 || strcmp(type, "float") == 0) &&
      number_parse(text, strlen(text), &number))
    return json_real(number);
  if (strcmp(type, "class") == 0) return class_value(importer, property);
  if (strcmp(type, "list") == 0) {
    Element items = element_member(property, json_is_array(value) ? "value" : "properties");
    json_t *list = json_array();
    for (size_t i = 0; i < json_array_size(items.json); i++) {
      Element item = element_item(items, i);
      json_array_append_new(list, json_is_object(item.json) ? typed_value(importer, item)
                                                            : json_incref(item.json));
    }
    return list;
  }
  return value && !json_is_null(value) ? json_incref(value) : json_string("");
}

static void gather_one(Importer *importer, Element property, json_t *values) {
  json_t *asset = strcmp(element_text(property, "type"), "file") == 0
                      ? custom_value_asset(importer, property, element_text(property, "name"),
                                           element_text(property, "value"))
                      : NULL;
  json_object_set_new(values, element_text(property, "name"),
                      asset ? asset : typed_value(importer, property));
}

static void gather(Importer *importer, Element owner, json_t *values) {
  Element list = element_member(owner, "properties");
  for (size_t i = 0; i < json_array_size(list.json); i++)
    gather_one(importer, element_item(list, i), values);
  /* Before Tiled 1.2, JSON had the values in one object, and their types in another. */
  const char *name;
  json_t *value;
  json_object_foreach (list.json, name, value) {
    json_t *property =
        json_pack("{sssssO}", "name", name, "type",
                  element_text(element_member(owner, "propertytypes"), name), "value", value);
    gather_one(importer, (Element){import_keep(importer, property), owner.path}, values);
  }
}

CustomValues tiled_properties(Importer *importer, const Element *sources, size_t count) {
  CustomValues custom = {"", json_object(), .is_object = count > 1};
  for (size_t i = 0; i < count; i++) {
    const char *class = element_text(sources[i], "class");
    /* Only for an object and its tile is "type" the former name of "class". */
    if (!*class && custom.is_object) class = element_text(sources[i], "type");
    if (*class) custom.kind = class;
  }
  gather_defaults(importer, custom.kind, custom.values);
  for (size_t i = 0; i < count; i++) gather(importer, sources[i], custom.values);
  return custom;
}
