/* Tiled's custom properties and LDtk's fields: those that the engine knows set components, and the
 * others are kept in Properties. */
#include <stdio.h>
#include <strings.h>

#include "base/spelling.h"
#include "engine/reflect/field.h"
#include "project/asset_file.h"
#include "project/import/importer.h"

/* The field that "Health.max" means, or NULL. `error` is filled only where the name is of that
 * form. LDtk allows no dot, so there it is "Health_max", with the type in its own letter case. */
static const Field *find_field(Importer *importer, const char *name, const ComponentType **type,
                               Error *error) {
  const char *mark = strchr(name, importer->tiled ? '.' : '_');
  if (!mark) return NULL;
  char word[ERROR_CHOICE_SIZE];
  snprintf(word, sizeof word, "%.*s", (int)MIN(mark - name, 100), name);
  *type = registry_find(importer->registry, word, importer->tiled ? error : NULL);
  if (!*type || (!importer->tiled && strcmp((*type)->name, word) != 0)) return NULL;
  return type_find_property(*type, mark + 1, error);
}

json_t *custom_value_asset(Importer *importer, Element from, const char *name,
                           const char *relative) {
  const ComponentType *type;
  const Field *field = *relative ? find_field(importer, name, &type, NULL) : NULL;
  char path[PATH_SIZE], asset[PATH_SIZE];
  AssetKind kind;
  if (!field || !path_beside(from.path, relative, path, NULL)) return NULL;
  if (asset_identify(path, &kind, asset)) return json_string(asset);
  if (field->names != NAMES_IMAGE) return NULL;
  return json_string(picture_load(importer, from, relative, vec2(0, 0)).asset);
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
  return set_field(importer, entity, name, value, error);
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

/* What other engines take from a map's properties, and this one from components. */
static bool is_about_physics(const char *name) {
  static const char *const words[] = {
      "collide",  "collides", "collidable", "collider",   "collision", "collisions", "solid",
      "block",    "blocks",   "blocked",    "blocking",   "wall",      "walls",      "obstacle",
      "walkable", "passable", "impassable", "oneWay",     "platform",  "ladder",     "climbable",
      "sensor",   "trigger",  "static",     "bodyType",   "friction",  "density",    "bounce",
      "gravity",  "floating", "hazard",     "restitution"};
  for (size_t i = 0; i < COUNT_OF(words); i++)
    if (spelling_same(name, words[i]) ||
        (strncasecmp(name, "is", 2) == 0 && spelling_same(name + 2, words[i])))
      return true;
  return false;
}

static const char *physics_advice(const Importer *importer, const json_t *entity) {
  if (!importer->tiled)
    return "An entity blocks with the field Collider_isTrigger set to false, and falls with "
           "Body_gravityScale.";
  return import_find_component(entity, "Tilemap")
             ? SOLID_ADVICE
             : "An object blocks with the property Collider.isTrigger set to "
               "false, and falls with Body.gravityScale.";
}

/* Names what would decide how the map plays in another engine, and here does not. */
static void warn_of_inert(Importer *importer, const json_t *entity, const char *owner) {
  json_t *kept = import_find_component(entity, "Properties"), *value;
  if (!kept || json_object_get(entity, "prefab")) return;
  const char *advice = physics_advice(importer, entity),
             *name = element_text((Element){kept}, "kind");
  if (is_about_physics(name) && !import_find_component(entity, "Collider") &&
      !json_is_true(json_object_get(import_find_component(entity, "Tilemap"), "solid")))
    import_warn(importer, "The class \"%.100s\" of %s is kept in Properties, and does nothing. %s",
                name, owner, advice);
  json_object_foreach (json_object_get(kept, "values"), name, value) {
    const ComponentType *type = registry_find(importer->registry, name, NULL);
    if (importer->tiled && type && json_is_object(value))
      import_warn(importer,
                  "The property \"%.100s\" of %s is kept in Properties, and does nothing. Give "
                  "each of its members as a property of its own, %s.KEY.",
                  name, owner, type->name);
    else if (is_about_physics(name))
      import_warn(importer,
                  "The property \"%.100s\" of %s is kept in Properties, and does nothing. %s", name,
                  owner, advice);
  }
}

void custom_values_apply(Importer *importer, CustomValues custom, json_t *entity, json_t *scene) {
  if (*custom.kind)
    json_object_set_new(import_component(entity, "Properties"), "kind", json_string(custom.kind));
  char owner[120];
  const char *own_name = element_text((Element){.json = entity}, "name"), *name;
  snprintf(owner, sizeof owner, *own_name ? "\"%.100s\"" : "an unnamed object%s", own_name);
  json_t *value;
  json_object_foreach (custom.values, name, value) {
    Error error;
    error.code = ERROR_NONE;
    bool is_taken = apply(importer, entity, scene, name, value, owner, &error);
    if (!is_taken && error.code != ERROR_NONE)
      import_warn(importer,
                  "The property \"%.100s\" of %s sets nothing, and is kept in its Properties: %s",
                  name, owner, error.message);
    /* A field such as "Text_value" may only happen to fit, so LDtk's are all kept. */
    if (!is_taken || !importer->tiled) keep(importer, entity, name, value, owner);
  }
  warn_of_inert(importer, entity, custom.is_object ? "objects" : owner);
  json_decref(custom.values);
}
