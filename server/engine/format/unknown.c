#include "engine/format/unknown.h"

#include <strings.h>

#include "base/spelling.h"
#include "engine/format/reader.h"
#include "engine/reflect/field.h"

static const char *const entity_key_names[FILE_KEY_COUNT] = {
    [ENTITY_NAME] = "name",
    [ENTITY_POSITION] = "position",
    [ENTITY_ROTATION] = "rotation",
    [ENTITY_SCALE] = "scale",
    [ENTITY_FACING] = "facing",
    [ENTITY_ACTIVE] = "active",
    [ENTITY_VISIBLE] = "visible",
    [FILE_KEY_ID] = "id",
    [FILE_KEY_PREFAB] = "prefab",
    [FILE_KEY_ORIGIN] = "origin",
    [FILE_KEY_REMOVED] = "removed",
    [FILE_KEY_REORDERED] = "reordered",
    [FILE_KEY_COMPONENTS] = "components",
    [FILE_KEY_CHILDREN] = "children",
};

static const char *const scene_key_names[SCENE_KEY_COUNT] = {"format", "nextId",   "onLoad",
                                                             "onTick", "entities", "scripts"};

const KeySet entity_keys = {"An entity", entity_key_names, FILE_KEY_COUNT};
const KeySet scene_keys = {"A scene", scene_key_names, SCENE_KEY_COUNT};

int key_set_find(const KeySet *keys, const char *name, Error *error) {
  for (int i = 0; i < keys->count; i++)
    if (spelling_same(keys->names[i], name)) return i;
  if (!error) return -1;
  Nearest nearest = {.wanted = name};
  for (int i = 0; i < keys->count; i++) nearest_offer(&nearest, keys->names[i]);
  error_fill(error, ERROR_INVALID_ARGUMENT, "%s has no key \"%.100s\".", keys->owner, name);
  nearest_explain(&nearest, error);
  return -1;
}

void unknown_write(JsonWriter *writer, const Texts *texts, Text unknown) {
  if (!unknown) return;
  json_t *object = json_from_text(texts, unknown), *value;
  const char *key;
  json_object_foreach (object, key, value) write_json(writer, key, value);
  json_decref(object);
}

const char *component_type_name(const World *world, const Component *component) {
  if (component_type(world, component) != &unknown_type)
    return component_type(world, component)->name;
  json_t *kept = json_from_text(world->texts, component_meta(world, component->id)->unknown);
  Text name = text_of(world->texts, json_string_value(json_object_get(kept, "type")));
  json_decref(kept);
  return world_chars(world, name);
}

static bool has_type_name(const World *world, const Component *component, const char *name,
                          size_t length) {
  const char *own = component_type_name(world, component);
  return strncasecmp(own, name, length) == 0 && !own[length];
}

void component_print_label(Buffer *out, const World *world, const Component *component) {
  const char *name = component_type_name(world, component);
  int ordinal = 1;
  each_component (other, world, component->entity) {
    if (other == component) break;
    ordinal += has_type_name(world, other, name, strlen(name));
  }
  buffer_add_string(out, name);
  if (ordinal > 1 || strchr(name, '#')) buffer_format(out, "#%d", ordinal);
}

Component *component_with_label(const World *world, Entity entity, const char *label) {
  const char *mark = strrchr(label, '#');
  size_t length = mark ? (size_t)(mark - label) : strlen(label);
  unsigned long ordinal = mark ? strtoul(mark + 1, NULL, 10) : 1;
  each_component (component, world, entity)
    if (has_type_name(world, component, label, length) && !--ordinal) return component;
  return NULL;
}

static bool misses_prefab(const Content *prefabs, const World *world, Entity entity, Error *error) {
  Text prefab = entity_node(world, entity)->prefab;
  return prefab && prefab_find(prefabs, world_chars(world, prefab), error).is_missing;
}

bool entity_has_unknown(const Content *prefabs, const World *world, Entity entity) {
  if (entity_is_root(entity)) return world->scene.unknown;
  each_component (component, world, entity)
    if (component_meta(world, component->id)->unknown) return true;
  return entity_node(world, entity)->unknown || misses_prefab(prefabs, world, entity, NULL);
}

bool unknown_is_fatal(const Unknown *unknown) {
  return strcmp(unknown->code, "bad_value") == 0 || strcmp(unknown->code, "missing_prefab") == 0;
}

static const Field *field_named(const ComponentType *type, const char *key) {
  return type ? type_find_property(type, key, NULL)
              : fields_find((Fields){entity_fields, ENTITY_KEY_COUNT}, key);
}

Text unknown_without(Texts *texts, Text kept, const ComponentType *type, const Field *field) {
  json_t *object = kept ? json_from_text(texts, kept) : NULL, *value;
  const char *key;
  json_object_foreach (object, key, value) {
    if (field_named(type, key) != field) continue;
    json_object_del(object, key);
    kept = json_to_text(texts, object);
    break;
  }
  json_decref(object);
  return kept;
}

static bool is_bad_value(const World *world, const Unknown *unknown, const json_t *json,
                         Error *error) {
  const ComponentType *type = unknown->component ? component_type(world, unknown->component) : NULL;
  const Field *field = entity_is_root(unknown->entity) ? NULL : field_named(type, unknown->key);
  if (!field || field_parse(world->texts, field, json, &(Value){0}, error)) return false;
  error_prepend(error, "%s%s%s: ", type ? type->name : "", type ? "." : "", field->key);
  error_append(error, " %s can set it.", type ? "component_set" : "entity_update");
  return true;
}

static void visit_keys(const World *world, Unknown unknown, Text kept, UnknownVisit *visit,
                       void *context) {
  if (!kept) return;
  Error error;
  unknown.error = &error;
  const KeySet *keys = entity_is_root(unknown.entity) ? &scene_keys : &entity_keys;
  json_t *object = json_from_text(world->texts, kept), *value;
  json_object_foreach (object, unknown.key, value) {
    /* A known key is kept where it waits for a missing prefab; "$schema" is for text editors. */
    bool is_known = unknown.component ? type_find_property(component_type(world, unknown.component),
                                                           unknown.key, &error) != 0
                                      : key_set_find(keys, unknown.key, &error) >= 0;
    unknown.code = is_known ? "bad_value" : "unknown_key";
    if (is_known ? is_bad_value(world, &unknown, value, &error)
                 : strcmp(unknown.key, "$schema") != 0)
      visit(context, &unknown);
  }
  json_decref(object);
}

void unknown_visit(const Content *prefabs, const World *world, Entity entity, UnknownVisit *visit,
                   void *context) {
  Unknown place = {.entity = entity};
  if (entity_is_root(entity)) {
    visit_keys(world, place, world->scene.unknown, visit, context);
    return;
  }
  Error error;
  if (misses_prefab(prefabs, world, entity, &error))
    visit(context, &(Unknown){"missing_prefab", entity, .key = "prefab", .error = &error});
  visit_keys(world, place, entity_node(world, entity)->unknown, visit, context);
  each_component (component, world, entity) {
    place.component = component;
    if (component_type(world, component) != &unknown_type)
      visit_keys(world, place, component_meta(world, component->id)->unknown, visit, context);
    else if (!registry_find(world->engine->registry, component_type_name(world, component), &error))
      visit(context, &(Unknown){"unknown_component", entity, component, .error = &error});
  }
}

typedef struct {
  bool values_only;
  Error first;
} Faults;

static void note_fault(void *context, const Unknown *unknown) {
  Faults *faults = context;
  if (faults->first.code || !unknown_is_fatal(unknown)) return;
  if (!faults->values_only || strcmp(unknown->code, "bad_value") == 0)
    faults->first = *unknown->error;
}

bool unknown_check_world(const Content *prefabs, const World *world, bool values_only,
                         Error *error) {
  Faults faults = {values_only};
  each_inside (entity, world, WORLD_ROOT) {
    if (entity_has_unknown(prefabs, world, entity))
      unknown_visit(prefabs, world, entity, note_fault, &faults);
    if (!faults.first.code) continue;
    *error = faults.first;
    return entity_locate_error(world, entity, error);
  }
  return true;
}
