#include "schema/gen/fields.h"

#include <ctype.h>

#include "engine/reflect/name_kinds.h"
#include "schema/gen/emit.h"

enum {
  SET = 1 << ROLE_PROPERTY,
  READ = 1 << ROLE_LIVE | 1 << ROLE_OUTPUT,
  KEPT = 1 << ROLE_PRIVATE,
  TAKEN = 1 << ROLE_TAKES,
  ANYWHERE = SET | READ | KEPT | TAKEN,
};

enum {
  TRUTH = 1 << JSON_TRUE | 1 << JSON_FALSE,
  WHOLE = 1 << JSON_INTEGER,
  STRING = 1 << JSON_STRING,
  ARRAY = 1 << JSON_ARRAY,
};

typedef struct {
  const char *word, *c_type, *to_value, *from_value;
  int alignment;
  int roles;    /* in which it may stand */
  int defaults; /* the JSON types that its default may have */
} KindSpec;

static const KindSpec kinds[] = {
    {"boolean", "bool", "value_boolean", ".boolean", 1, ANYWHERE, TRUTH},
    {"integer", "int32_t", "value_number", ".number", 4, ANYWHERE, WHOLE},
    {"number", "double", "value_number", ".number", 8, ANYWHERE, WHOLE | 1 << JSON_REAL},
    {"vector", "Vec2", "value_vector", ".vector", 8, ANYWHERE, ARRAY},
    {"color", "Color", "value_color", ".color", 4, ANYWHERE, STRING},
    {"enum", NULL, NULL, NULL, 4, SET | KEPT, STRING},
    {"text", "Text", "value_text", ".text", 4, ANYWHERE, STRING},
    {"lines", "Text", "value_lines", NULL, 4, SET | READ | KEPT, ARRAY},
    {"points", "Text", "value_points", NULL, 4, SET | READ | KEPT, ARRAY},
    {"data", "Data", NULL, NULL, 8, SET, 0},
    {"entity", "Entity", "value_entity", NULL, 4, READ | KEPT, 0},
    {"any", "Value", "", "", 8, READ | KEPT | TAKEN, 0},
    {"cause", "Cause", NULL, NULL, 4, KEPT, 0},
    {"output", "OutputLink", NULL, NULL, 4, KEPT, 0},
    {"byte", "uint8_t", NULL, NULL, 1, KEPT, 0},
};

static const char *const keys_of_role[] = {
    [ROLE_PROPERTY] = "key kind description default min max values follows formerly group editor "
                      "tag tagNames showsProgress matters mattersWhile "
                      "holes applies names list declares hears isFactor isTeam isTileGrid reveals "
                      "of needs member since",
    [ROLE_LIVE] = "key kind description stored matters member since",
    [ROLE_OUTPUT] = "name kind description field outOf by since",
    [ROLE_PRIVATE] = "key kind description list matters mattersWhile values member",
    [ROLE_TAKES] = "key kind description default min max names declares",
};

static const char *name_kind(const Source *source, const json_t *json, const char *key) {
#define WORD(constant, word) word " "
  const char *word = source_word(source, json, key, NAME_KINDS(WORD));
#undef WORD
#define MATCH(constant, its_word)                                                                  \
  if (word && strcmp(word, its_word) == 0) return "NAMES_" #constant;
  NAME_KINDS(MATCH)
#undef MATCH
  return NULL;
}

static const json_t *record_named(const Source *source, const char *name) {
  return source_array(source, json_object_get(source->root, "records"), name);
}

static void check_identifier(const Source *source, const json_t *json, const char *key) {
  const char *name = source_string(source, json, key);
  for (const char *at = name; *at; at++)
    if (!isalpha((unsigned char)*at) && *at != '_' && (at == name || !isdigit((unsigned char)*at)))
      source_fail(source, json, key, "\"%s\" must be letters and digits, to be a name in C", name);
}

static void check_default(const Source *source, const json_t *json, const KindSpec *kind) {
  const json_t *given = json_object_get(json, "default");
  const json_t *min = json_object_get(json, "min"), *max = json_object_get(json, "max");
  if ((min && !json_is_number(min)) || (max && !json_is_number(max)))
    source_fail(source, json, min ? "min" : "max", "\"min\" and \"max\" must be numbers");
  if (!given) return;
  if (!(kind->defaults & 1 << json_typeof(given)))
    source_fail(source, json, "default", "this default is not of the kind %s", kind->word);
  double number = json_number_value(given);
  if (json_is_number(given) &&
      ((min && number < json_number_value(min)) || (max && number > json_number_value(max))))
    source_fail(source, json, "default", "the default is outside its own range");
  const json_t *values = json_object_get(json, "values");
  bool is_listed = !values;
  for (size_t i = 0; i < json_array_size(values); i++)
    is_listed |= json_equal(given, json_array_get(values, i));
  if (!is_listed) source_fail(source, json, "default", "the default is not one of \"values\"");
}

/* A property's text is stored in a way that suits what it holds. */
static void refine_text(const Source *source, FieldSpec *field) {
  const char *names = source_optional_string(source, field->json, "names");
  if (source_flag(source, field->json, "list")) {
    field->kind = "KIND_NAMES";
    field->c_type = "Names";
  } else if (names && strcmp(names, "entity") == 0) {
    field->kind = "KIND_LINK";
    field->c_type = "Link";
  }
}

static void read_kind(const Source *source, FieldSpec *field, const char *owner, Role role) {
  const json_t *json = field->json;
  const char *word = source_string(source, json, "kind");
  if (role == ROLE_PRIVATE && record_named(source, word)) {
    field->kind = "KIND_RECORD";
    field->c_type = word;
    field->alignment = 8;
    return;
  }
  Buffer allowed = {0};
  const KindSpec *kind = NULL;
  for (size_t i = 0; i < COUNT_OF(kinds); i++) {
    if (!(kinds[i].roles & 1 << role)) continue;
    buffer_format(&allowed, " %s", kinds[i].word);
    if (strcmp(kinds[i].word, word) == 0) kind = &kinds[i];
  }
  if (!kind)
    source_fail(source, json, "kind", "\"%s\" is not a kind that can stand here; use one of:%s",
                word, buffer_string(&allowed));
  buffer_free(&allowed);

  if (!kind->c_type != (json_array_size(source_strings(source, json, "values")) > 0))
    source_fail(source, json, "kind", "an enum, and only an enum, has \"values\"");
  check_default(source, json, kind);
  Arena *arena = source->arena;
  field->kind = arena_format(arena, "KIND_%s", upper_case(arena, word));
  field->c_type = kind->c_type ? kind->c_type
                               : arena_format(arena, "%s%s", owner, camel_case(arena, field->key));
  field->to_value = kind->to_value;
  field->from_value = kind->from_value;
  field->alignment = kind->alignment;
  if (role != ROLE_PROPERTY) return;
  if (strcmp(word, "text") == 0)
    refine_text(source, field);
  else if (source_flag(source, json, "list"))
    source_fail(source, json, "list", "only a text property can be a list of names");
}

static void read_matters(const Source *source, FieldSpec *field) {
  const char *word = source_word(source, field->json, "matters",
                                 "never ifRead untilPast unordered unlessWandering");
  if (!word) return;
  if (strcmp(word, "untilPast") == 0 &&
      (strcmp(field->kind, "KIND_INTEGER") != 0 || field->is_list))
    source_fail(source, field->json, "matters", "a frame's number is an integer");
  if (strcmp(word, "unordered") == 0 && !field->is_list)
    source_fail(source, field->json, "matters", "only a list can be unordered");
  field->matters = arena_format(source->arena, "MATTERS_%s", upper_case(source->arena, word));
}

FieldSpec field_read(const Source *source, const json_t *json, const char *owner, Role role) {
  source_allow_keys(source, json, keys_of_role[role]);
  const char *key = role == ROLE_OUTPUT ? "name" : "key";
  check_identifier(source, json, key);
  FieldSpec field = {.json = json, .key = source_string(source, json, key)};
  if (role != ROLE_TAKES) source_string(source, json, "description");
  if (json_object_get(json, "field")) return field;

  read_kind(source, &field, owner, role);
  field.is_list = role == ROLE_PRIVATE && source_flag(source, json, "list");
  if (field.is_list) field.alignment = 4;
  read_matters(source, &field);
  if (role == ROLE_PROPERTY || role == ROLE_PRIVATE || source_flag(source, json, "stored")) {
    field.member = source_optional_string(source, json, "member");
    if (!field.member) field.member = snake_case(source->arena, field.key);
  }
  return field;
}

const FieldSpec *fields_named(const FieldSpecs *fields, const char *key) {
  array_each (field, fields)
    if (strcmp(field->key, key) == 0) return field;
  return NULL;
}

static void check_reference(const Source *source, const FieldSpecs *fields, const json_t *json,
                            const char *key) {
  const char *other = source_optional_string(source, json, key);
  if (other && !fields_named(fields, other))
    source_fail(source, json, key, "\"%s\" names no %sproperty of this schema", other,
                strcmp(key, "follows") == 0 ? "earlier " : "");
}

FieldSpecs fields_read(const Source *source, const json_t *array, const char *owner, Role role) {
  FieldSpecs fields = {0};
  for (size_t i = 0; i < json_array_size(array); i++) {
    FieldSpec field = field_read(source, json_array_get(array, i), owner, role);
    if (fields_named(&fields, field.key))
      source_fail(source, field.json, NULL, "\"%s\" is declared twice", field.key);
    check_reference(source, &fields, field.json, "follows");
    array_push(&fields, field);
  }
  array_each (field, &fields) {
    check_reference(source, &fields, field->json, "of");
    const json_t *applies = json_object_get(field->json, "applies");
    if (!applies) continue;
    source_allow_keys(source, applies, "key is");
    source_string(source, applies, "key");
    source_array(source, applies, "is");
    check_reference(source, &fields, applies, "key");
  }
  return fields;
}

void fields_emit_struct(Buffer *code, Arena *arena, const char *owner, const char *first,
                        const FieldSpecs *fields) {
  array_each (field, fields) {
    const json_t *values = json_object_get(field->json, "values");
    if (!values) continue;
    buffer_add_string(code, "typedef enum {\n");
    for (size_t i = 0; i < json_array_size(values); i++)
      buffer_format(code, "  %s_%s,\n", upper_case(arena, field->c_type),
                    upper_case(arena, json_string_value(json_array_get(values, i))));
    buffer_format(code, "} %s;\n\n", field->c_type);
  }
  buffer_format(code, "typedef struct {\n%s", first);
  static const int packing[] = {1, 4, 8};
  for (size_t i = 0; i < COUNT_OF(packing); i++) {
    array_each (field, fields) {
      if (!field->member || field->alignment != packing[i]) continue;
      if (field->is_list)
        buffer_format(code, "  List %s; /* of %s */\n", field->member, field->c_type);
      else
        buffer_format(code, "  %s %s;\n", field->c_type, field->member);
    }
  }
  buffer_format(code, "} %s;\n\n", owner);
}

static void emit_member(Buffer *code, const char *member, const char *value) {
  if (value && strcmp(value, "NULL") != 0) buffer_format(code, ", .%s = %s", member, value);
}

static void emit_attributes(Buffer *code, const Source *source, const json_t *json) {
  static const char *const strings[] = {"follows", "of",    "needs", "group",
                                        "outOf",   "since", "tag",   "mattersWhile"};
  static const char *const lists[] = {"values", "formerly", "holes"};
  static const char *const flags[] = {"declares",   "hears",   "isFactor",     "isTeam",
                                      "isTileGrid", "reveals", "showsProgress"};
  Arena *arena = source->arena;
  buffer_format(code, ", .description = FOR_MAKERS(%s)",
                c_string(arena, source_optional_string(source, json, "description")));
  for (size_t i = 0; i < COUNT_OF(strings); i++)
    emit_member(code, snake_case(arena, strings[i]),
                c_string(arena, source_optional_string(source, json, strings[i])));
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    emit_member(code, lists[i], c_strings(arena, source_strings(source, json, lists[i])));
  for (size_t i = 0; i < COUNT_OF(flags); i++)
    if (source_flag(source, json, flags[i])) emit_member(code, snake_case(arena, flags[i]), "true");

  const char *editor = source_word(source, json, "editor", "nameList format actionValue multiline");
  emit_member(code, "editor", c_string(arena, editor));
  emit_member(code, "default_json", c_json(arena, json_object_get(json, "default")));
  emit_member(code, "applies_json", c_json(arena, json_object_get(json, "applies")));
  emit_member(code, "names", name_kind(source, json, "names"));
  emit_member(code, "tag_names", name_kind(source, json, "tagNames"));
  emit_member(code, "by", name_kind(source, json, "by"));
  const json_t *min = json_object_get(json, "min"), *max = json_object_get(json, "max");
  if (min) buffer_format(code, ", .has_min = true, .min = %.17g", json_number_value(min));
  if (max) buffer_format(code, ", .has_max = true, .max = %.17g", json_number_value(max));
}

void field_emit(Buffer *code, const Source *source, const char *owner, const FieldSpec *field) {
  buffer_format(code, "{.key = \"%s\", .kind = %s, .item_size = sizeof(%s)", field->key,
                field->kind, field->c_type);
  if (field->member) buffer_format(code, ", .offset = offsetof(%s, %s)", owner, field->member);
  emit_member(code, "get", field->getter);
  emit_member(code, "matters", field->matters);
  if (field->is_list) emit_member(code, "is_list", "true");
  emit_attributes(code, source, field->json);
  if (strcmp(field->kind, "KIND_RECORD") == 0) {
    const char *record = field->c_type;
    FieldSpecs inner = fields_read(source, record_named(source, record), record, ROLE_PRIVATE);
    buffer_add_string(code, ", .record = ");
    fields_emit(code, source, record, &inner);
    array_free(&inner);
  }
  buffer_add_char(code, '}');
}

void fields_emit(Buffer *code, const Source *source, const char *owner, const FieldSpecs *fields) {
  if (!fields->count) {
    buffer_add_string(code, "{NULL, 0}");
    return;
  }
  buffer_add_string(code, "{(const Field[]){\n");
  array_each (field, fields) {
    buffer_add_string(code, "    ");
    field_emit(code, source, owner, field);
    buffer_add_string(code, ",\n");
  }
  buffer_format(code, "  }, %zu}", fields->count);
}
