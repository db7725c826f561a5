#include "engine/reflect/schema.h"

#include "base/array.h"
#include "base/spelling.h"

const ComponentType unknown_type = {.name = "Unknown", .size = sizeof(Component), .repeats = true};

const ComponentType *registry_find(const Registry *registry, const char *name, Error *error) {
  for (size_t i = 0; i < registry->type_count; i++) {
    const ComponentType *type = registry->types[i];
    if (type_is_public(type) && spelling_same(type->name, name)) return type;
  }
  if (!error) return NULL;
  Nearest nearest = {.wanted = name};
  for (size_t i = 0; i < registry->type_count; i++)
    if (type_is_public(registry->types[i])) nearest_offer(&nearest, registry->types[i]->name);
  error_fill(error, ERROR_NOT_FOUND, "There is no component type \"%.100s\".", name);
  nearest_explain(&nearest, error);
  return NULL;
}

static const Field *find_exactly(Fields fields, const char *key) {
  array_each (field, &fields)
    if (field->key[0] == key[0] && strcmp(field->key, key) == 0) return field;
  return NULL;
}

const Field *fields_find(Fields fields, const char *key) {
  const Field *exact = find_exactly(fields, key);
  if (exact) return exact;
  array_each (field, &fields) {
    if (spelling_same(field->key, key)) return field;
    for (const char *const *former = field->formerly; former && *former; former++)
      if (spelling_same(*former, key)) return field;
  }
  return NULL;
}

const Field *type_find_property(const ComponentType *type, const char *key, Error *error) {
  const Field *property = fields_find(type->properties, key);
  if (property || !error) return property;
  error_fill(error, ERROR_INVALID_ARGUMENT, "%s has no property \"%.100s\".", type->name, key);
  if (type_find_readable(type, key))
    error_append(error, " The game works that out, so it can only be read.");
  Nearest nearest = {.wanted = key};
  array_each (field, &type->properties) nearest_offer(&nearest, field->key);
  nearest_explain(&nearest, error);
  return NULL;
}

const Field *type_find_readable(const ComponentType *type, const char *key) {
  const Fields groups[] = {type->properties, type->live, type->outputs};
  const Field *field = NULL;
  for (size_t i = 0; !field && i < COUNT_OF(groups); i++) field = find_exactly(groups[i], key);
  for (size_t i = 0; !field && i < COUNT_OF(groups); i++) field = fields_find(groups[i], key);
  return field;
}

const Action *type_find_action(const ComponentType *type, const char *name) {
  array_each (action, &type->actions)
    if (spelling_same(action->name, name)) return action;
  return NULL;
}

const char *kind_name(Kind kind) {
  static const char *const names[] = {
      [KIND_NONE] = "none",     [KIND_BOOLEAN] = "boolean", [KIND_INTEGER] = "integer",
      [KIND_NUMBER] = "number", [KIND_VECTOR] = "vector",   [KIND_COLOR] = "color",
      [KIND_ENUM] = "enum",     [KIND_TEXT] = "text",       [KIND_LINK] = "text",
      [KIND_NAMES] = "text",    [KIND_LINES] = "lines",     [KIND_POINTS] = "points",
      [KIND_DATA] = "data",     [KIND_ENTITY] = "entity",   [KIND_ANY] = "data",
      [KIND_CAUSE] = "cause",   [KIND_OUTPUT] = "output",   [KIND_BYTE] = "byte",
      [KIND_RECORD] = "record",
  };
  return names[kind];
}

const char *name_kind_name(NameKind names) {
#define WORD(constant, word) word,
  static const char *const words[] = {NULL, NAME_KINDS(WORD)};
#undef WORD
  return words[names];
}

bool type_is_needed(const ComponentType *type, const char *needs) {
  for (const char *at = needs; *at; at += strspn(at, " ")) {
    size_t length = strcspn(at, " ");
    if (length == strlen(type->name) && memcmp(at, type->name, length) == 0) return true;
    at += length;
  }
  return false;
}
