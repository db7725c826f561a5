/* Reading an entity's components, and laying them over those that it has from a prefab. */
#include "engine/format/reader.h"

#include "base/spelling.h"
#include "engine/reflect/field.h"

/* The components of one entity, as they are read. */
typedef struct {
  Reader *reader;
  Entity entity;
  Original original;
  const Component *before;    /* where new ones go */
  ComponentId last_inherited; /* of those that it had to begin with; 0 for none */
  uint16_t taken[MAX_TYPES];  /* how many of each type were laid over so far */
  TypeSet seen;
  bool is_alone; /* one component is put back, with this origin */
  uint16_t origin;
} ComponentList;

bool property_values_add(PropertyValues *values, Texts *texts, const ComponentType *type,
                         const char *key, const json_t *json, bool *unknown, Error *error) {
  const Field *property = type_find_property(type, key, NULL);
  *unknown = !property;
  if (!property) return true;
  uint32_t index = (uint32_t)(property - type->properties.items);
  if (values->given & (1U << index))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "%s.%s is given twice, once as \"%.100s\". Keep one of the two.", type->name,
                     property->key, key);
  values->given |= 1U << index;
  values->values[index] = NO_VALUE;
  return json_is_null(json) || field_parse(texts, property, json, &values->values[index], error) ||
         error_within(error, "%s.%s: ", type->name, property->key);
}

static void assign_values(const ComponentList *list, Component *component,
                          const PropertyValues *values) {
  World *world = list->reader->world;
  Fields properties = component_type(world, component)->properties;
  for (size_t i = 0; i < properties.count; i++) {
    if (!(values->given & (1U << i))) continue;
    const Field *property = &properties.items[i];
    property_assign(list->original, world, component, property, values->values[i]);
    if (property->follows && !property_is_own(list->original, world, component, property))
      property_assign(list->original, world, component, property, NO_VALUE);
  }
}

static bool read_properties(const ComponentList *list, Component *component, const json_t *json,
                            Error *error) {
  World *world = list->reader->world;
  const ComponentType *type = component_type(world, component);
  PropertyValues values;
  values.given = 0;
  json_t *kept = NULL, *value;
  const char *key;
  bool ok = true, unknown;
  json_object_foreach ((json_t *)json, key, value) {
    uint32_t given = values.given;
    ok = property_values_add(&values, world->texts, type, key, value, &unknown, error);
    bool is_bad_value = !ok && values.given != given;
    if (is_bad_value && reader_keeps_bad_values(list->reader)) {
      values.given = given;
      ok = unknown = true;
    }
    if (ok && unknown && !spelling_same(key, "type") && strcmp(key, "added") != 0) {
      ok = list->reader->keeps_unknown || type_find_property(type, key, error);
      if (!kept) kept = json_object();
      json_object_set(kept, key, value);
    }
    if (!ok) break;
  }
  if (ok) assign_values(list, component, &values);
  if (ok && kept) component_meta(world, component->id)->unknown = json_to_text(world->texts, kept);
  json_decref(kept);
  return ok;
}

static Component *keep_unknown(const ComponentList *list, const char *name, const json_t *json) {
  World *world = list->reader->world;
  json_t *whole = json_pack("{ss}", "type", name), *value;
  const char *key;
  json_object_foreach ((json_t *)json, key, value)
    if (!spelling_same(key, "type") || !json_is_string(value)) json_object_set(whole, key, value);
  Component *component = component_add(world, list->entity, &unknown_type, list->before);
  component_meta(world, component->id)->unknown = json_to_text(world->texts, whole);
  component_meta(world, component->id)->origin = list->origin;
  json_decref(whole);
  return component;
}

/* The inherited component that `ordinal` means; with 0, the next that is still untouched.
 */
static Component *find_inherited(ComponentList *list, const ComponentType *type,
                                 unsigned long ordinal) {
  const World *world = list->reader->world;
  if (!list->last_inherited) return NULL;
  uint16_t count = 0;
  each_component (component, world, list->entity) {
    if (component_id_type(component->id) == type->index) {
      uint16_t origin = component_meta(world, component->id)->origin;
      uint16_t place = origin ? origin : (uint16_t)(count + 1);
      count = place;
      if (ordinal ? place == ordinal : place > list->taken[type->index]) {
        list->taken[type->index] = place;
        return component;
      }
    }
    if (component->id == list->last_inherited) break;
  }
  return NULL;
}

/* "Trigger#2" is laid over the prefab's second Trigger. */
static const ComponentType *find_type(const Reader *reader, const char *name,
                                      unsigned long *ordinal, Error *error) {
  char bare[ERROR_CHOICE_SIZE], *end = NULL;
  const char *mark = strrchr(name, '#');
  *ordinal = mark ? strtoul(mark + 1, &end, 10) : 0;
  if (*ordinal && *ordinal <= UINT16_MAX && !*end) {
    snprintf(bare, sizeof bare, "%.*s", (int)MIN(mark - name, 100), name);
    name = bare;
  }
  return registry_find(reader->world->engine->registry, name, reader->keeps_unknown ? NULL : error);
}

static void inherit(const ComponentList *list, Component *component) {
  World *world = list->reader->world;
  Fields properties = component_type(world, component)->properties;
  component_meta(world, component->id)->origin = list->origin;
  for (size_t i = 0; list->origin && i < properties.count; i++)
    property_assign(list->original, world, component, &properties.items[i], NO_VALUE);
}

static Component *read_component(ComponentList *list, const char *name, const json_t *json,
                                 Error *error) {
  World *world = list->reader->world;
  unsigned long ordinal;
  const ComponentType *type = find_type(list->reader, name, &ordinal, error);
  if (!type) return list->reader->keeps_unknown ? keep_unknown(list, name, json) : NULL;
  bool is_added = type->repeats && json_is_true(json_object_get(json, "added"));
  bool is_twice = type_set_has(list->seen, type->index);
  Component *component = is_added ? NULL : find_inherited(list, type, ordinal);
  if (!type->repeats &&
      (is_twice || (!component && entity_has(world, list->entity, type->index)))) {
    error_fill(error, ERROR_INVALID_ARGUMENT,
               "%s stands twice on one entity, which can have only one. Keep one of the two.",
               type->name);
    return NULL;
  }
  type_set_add(&list->seen, type->index);
  if (!component) component = component_add(world, list->entity, type, list->before);
  if (list->is_alone) {
    inherit(list, component);
  } else if (list->original.is_missing && !is_added) {
    uint16_t *taken = &list->taken[type->index];
    component_meta(world, component->id)->origin = *taken =
        (uint16_t)(ordinal ? ordinal : *taken + 1U);
  }
  return read_properties(list, component, json, error) ? component : NULL;
}

static const char *type_named_in(const json_t *json) {
  const char *key;
  json_t *value;
  if (json_is_string(json)) return json_string_value(json);
  json_object_foreach ((json_t *)json, key, value)
    if (spelling_same(key, "type")) return json_string_value(value);
  return NULL;
}

static Component *read_typed(ComponentList *list, const json_t *json, Error *error) {
  const char *name = type_named_in(json);
  if (name) return read_component(list, name, json, error);
  error_fill(
      error, ERROR_INVALID_ARGUMENT,
      "a component is an object with a \"type\", such as {\"type\": \"Health\", \"max\": 5}.");
  return NULL;
}

/* The value of {"Deck": …}: its properties, nothing, or an array for several of the type. */
static bool read_by_type(ComponentList *list, const char *name, const json_t *json, Error *error) {
  if (json_is_object(json) || json_is_null(json) || json_is_true(json))
    return read_component(list, name, json, error);
  if (!json_is_array(json))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "the component \"%.100s\" needs an object of properties, which may be {}.",
                     name);
  for (size_t i = 0; i < json_array_size(json); i++)
    if (!read_by_type(list, name, json_array_get(json, i), error)) return false;
  return true;
}

bool reader_components(Reader *reader, const json_t *json, Entity entity, Original original,
                       Error *error) {
  ComponentList list = {reader, entity, original,
                        .last_inherited = entity_node(reader->world, entity)->last_component};
  if (json_is_array(json)) {
    for (size_t i = 0; i < json_array_size(json); i++)
      if (!read_typed(&list, json_array_get(json, i), error)) return false;
    return true;
  }
  if (type_named_in(json)) return read_typed(&list, json, error);
  if (!json_is_object(json))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "\"components\" is an array of components, or an object of them by type.");
  const char *name;
  json_t *value;
  json_object_foreach ((json_t *)json, name, value)
    if (!read_by_type(&list, name, value, error)) return false;
  return true;
}

Component *reader_component(Reader *reader, const json_t *json, Entity entity,
                            const Component *before, uint16_t origin, Error *error) {
  ComponentList list = {
      reader,           entity,           original_of(reader->prefabs, reader->world, entity),
      .before = before, .origin = origin, .is_alone = true};
  return read_typed(&list, json, error);
}
