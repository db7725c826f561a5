/* Custom properties: those that the engine knows set components, and the others are kept. */
#include <stdio.h>

#include "base/number.h"
#include "base/spelling.h"
#include "engine/reflect/field.h"
#include "project/asset_file.h"
#include "project/import/tiled/importer.h"

static void gather(Importer *importer, Element owner, json_t *values);
static void gather_one(Importer *importer, Element property, json_t *values);

/* XML has the members as properties inside it, and JSON as one object. */
static json_t *class_value(Importer *importer, Element property) {
  json_t *members = json_object(), *value;
  const char *name;
  gather(importer, property, members);
  json_object_foreach (json_object_get(property.json, "value"), name, value)
    gather_one(importer, class_member_property(importer, property, name, value), members);
  warn_of_class_defaults(importer, element_text(property, "propertytype"), members);
  return members;
}

/* Its value as JSON of its own type. XML has only text. */
static json_t *typed_value(Importer *importer, Element property) {
  const char *type = element_text(property, "type"), *text = element_text(property, "value");
  json_t *value = json_object_get(property.json, "value");
  Color color;
  double number;
  if (strcmp(type, "bool") == 0) return json_boolean(element_flag(property, "value", false));
  if (strcmp(type, "color") == 0 && tiled_color_parse(text, &color)) return import_color(color);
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

/* The field that "Health.max" means, or NULL. */
static const Field *find_field(Importer *importer, const char *name, const ComponentType **type,
                               Error *error) {
  const char *dot = strchr(name, '.');
  *type = registry_find(importer->registry, arena_copy(importer->arena, name, (size_t)(dot - name)),
                        error);
  return *type ? type_find_property(*type, dot + 1, error) : NULL;
}

/* Tiled's file properties are relative to their own file, and the engine's names are not. */
static json_t *asset_name(Importer *importer, Element property) {
  const char *name = element_text(property, "name"), *text = element_text(property, "value");
  const ComponentType *type;
  char path[PATH_SIZE];
  if (strcmp(element_text(property, "type"), "file") != 0 || !*text || !strchr(name, '.'))
    return NULL;
  const Field *field = find_field(importer, name, &type, NULL);
  if (!field || !path_beside(property.path, text, path, NULL)) return NULL;
  AssetKind kind;
  char asset[PATH_SIZE];
  if (asset_identify(path, &kind, asset)) return json_string(asset);
  if (field->names != NAMES_IMAGE) return NULL;
  Element owner = {import_keep(importer, json_pack("{ss}", "image", text)), property.path};
  return json_string(picture_load(importer, owner).asset);
}

static void gather_one(Importer *importer, Element property, json_t *values) {
  json_t *asset = asset_name(importer, property);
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

static bool set_field(Importer *importer, json_t *entity, const char *name, json_t *value,
                      Error *error) {
  const ComponentType *type;
  const Field *field = find_field(importer, name, &type, error);
  Value parsed;
  if (!field || !field_parse(importer->texts, field, value, &parsed, error)) return false;
  json_object_set(import_component(entity, type->name), field->key, value);
  return true;
}

static bool set_slot(Importer *importer, json_t *entity, json_t *scene, const char *slot,
                     json_t *value, const char *owner, Error *error) {
  if (!json_is_string(value))
    return error_set(error, ERROR_INVALID_ARGUMENT, "It takes the name of a script.");
  if (scene && strcmp(slot, "onInteract") == 0)
    return error_set(error, ERROR_INVALID_ARGUMENT, "Only an object can be talked to.");
  if (!json_string_length(value)) return true;
  json_object_set(scene ? scene : import_component(entity, "ScriptSlots"), slot, value);
  json_object_set_new(importer->result->scripts, json_string_value(value),
                      json_string_nocheck(owner));
  return true;
}

/* Whether the engine took the property. If not, and it was meant for the engine, fills `error`. */
static bool apply(Importer *importer, json_t *entity, json_t *scene, const char *name,
                  json_t *value, const char *owner, Error *error) {
  const char *const slots[] = {"onLoad", "onTick", "onInteract"};
  for (size_t i = 0; i < COUNT_OF(slots); i++)
    if (spelling_same(name, slots[i]))
      return set_slot(importer, entity, scene, slots[i], value, owner, error);
  if (spelling_same(name, "isPlayer")) {
    Value is_player;
    if (!field_parse(importer->texts, &(Field){.key = name, .kind = KIND_BOOLEAN}, value,
                     &is_player, error))
      return false;
    if (is_player.boolean) import_component(entity, "Player");
    return true;
  }
  return strchr(name, '.') && set_field(importer, entity, name, value, error);
}

static void keep(Importer *importer, json_t *entity, const char *name, json_t *value,
                 const char *owner) {
  json_t *wrapped = json_pack("{sO}", name, value);
  Value parsed;
  Error error;
  if (field_parse(importer->texts, &(Field){.key = "values", .kind = KIND_DATA}, wrapped, &parsed,
                  &error)) {
    json_t *component = import_component(entity, "Properties");
    if (!json_is_object(json_object_get(component, "values")))
      json_object_set_new(component, "values", json_object());
    json_object_set(json_object_get(component, "values"), name, value);
  } else {
    import_warn(importer, "The property \"%.100s\" of %s is left out: %s", name, owner,
                error.message);
  }
  json_decref(wrapped);
}

void import_properties(Importer *importer, const Element *sources, size_t count, json_t *entity,
                       json_t *scene) {
  json_t *values = json_object(), *value;
  const char *kind = "", *name;
  for (size_t i = 0; i < count; i++) {
    gather(importer, sources[i], values);
    const char *class = element_text(sources[i], "class");
    /* Only for an object and its tile is "type" the former name of "class". */
    if (!*class && count > 1) class = element_text(sources[i], "type");
    if (*class) kind = class;
  }
  if (*kind) json_object_set_new(import_component(entity, "Properties"), "kind", json_string(kind));
  char owner[120];
  const char *own_name = element_text((Element){.json = entity}, "name");
  snprintf(owner, sizeof owner, *own_name ? "\"%.100s\"" : "an unnamed object%s", own_name);
  json_object_foreach (values, name, value) {
    Error error;
    error.code = ERROR_NONE;
    if (apply(importer, entity, scene, name, value, owner, &error)) continue;
    if (error.code != ERROR_NONE)
      import_warn(importer,
                  "The property \"%.100s\" of %s sets nothing, and is kept in its Properties: %s",
                  name, owner, error.message);
    keep(importer, entity, name, value, owner);
  }
  if (*kind) warn_of_class_defaults(importer, kind, values);
  /* There may be thousands of objects with one property. */
  warn_of_inert_properties(importer, entity, count > 1 ? "objects" : owner);
  json_decref(values);
}
