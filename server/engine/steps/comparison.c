#include "engine/steps/comparison.h"

#include <assert.h>

#include "base/spelling.h"
#include "engine/reflect/field.h"

static const char *const comparison_names[] = {
    [COMPARE_EQUAL] = "==",
    [COMPARE_NOT_EQUAL] = "!=",
    [COMPARE_LESS] = "<",
    [COMPARE_LESS_OR_EQUAL] = "<=",
    [COMPARE_GREATER] = ">",
    [COMPARE_GREATER_OR_EQUAL] = ">=",
    [COMPARE_CONTAINS] = "contains",
    [COMPARE_CHANGED] = "changed",
};

bool comparison_parse(const char *name, Comparison *comparison, Error *error) {
  if (strcmp(name, "=") == 0) name = "==";
  for (*comparison = 0; *comparison < COUNT_OF(comparison_names); ++*comparison)
    if (spelling_same(comparison_names[*comparison], name)) return true;
  error_fill(error, ERROR_INVALID_ARGUMENT,
             "\"%.40s\" is no comparison; use ==, !=, <, <=, >, >=, contains or changed.", name);
  for (size_t i = 0; i < COUNT_OF(comparison_names); i++)
    error_add_choice(error, comparison_names[i]);
  return false;
}

static bool are_close(double a, double b) {
  return fabs(a - b) <= 1e-9 * MAX(1, MIN(fabs(a), fabs(b)));
}

bool comparison_coerce(Texts *texts, Value got, Value *wanted, Error *error) {
  static const Kind kinds[] = {
      [VALUE_NONE] = KIND_ANY,      [VALUE_BOOLEAN] = KIND_BOOLEAN, [VALUE_NUMBER] = KIND_NUMBER,
      [VALUE_VECTOR] = KIND_VECTOR, [VALUE_COLOR] = KIND_COLOR,     [VALUE_ENTITY] = KIND_ANY,
      [VALUE_TEXT] = KIND_TEXT,     [VALUE_LINES] = KIND_LINES,     [VALUE_POINTS] = KIND_POINTS,
      [VALUE_DATA] = KIND_DATA,
  };
  double a, b;
  if (got.kind == wanted->kind || wanted->kind == VALUE_NONE ||
      (value_as_number(got, &a) && value_as_number(*wanted, &b)))
    return true;
  Field field = {.kind = kinds[got.kind], .editor = "actionValue"};
  Value converted;
  if (!field_convert(texts, &field, *wanted, &converted, error)) return false;
  *wanted = converted;
  return true;
}

static bool data_equal(const Texts *texts, Text a, Text b) {
  json_t *left = json_loads(text_chars(texts, a), JSON_DECODE_ANY, NULL);
  json_t *right = json_loads(text_chars(texts, b), JSON_DECODE_ANY, NULL);
  bool is_equal = a == b || json_equal(left, right);
  json_decref(left);
  json_decref(right);
  return is_equal;
}

static bool entity_is(const World *world, Entity entity, Value wanted) {
  if (wanted.kind == VALUE_NUMBER) return wanted.number == entity.id;
  if (wanted.kind == VALUE_TEXT) return lookup_fits(world, entity, world_chars(world, wanted.text));
  if (wanted.kind != VALUE_DATA) return value_equal(value_entity(entity), wanted);
  json_t *json = json_loads(world_chars(world, wanted.text), 0, NULL);
  bool is_same = json_number_value(json_object_get(json, "id")) == entity.id;
  json_decref(json);
  return is_same;
}

bool comparison_is_null(const World *world, Value value) {
  return value.kind == VALUE_NONE ||
         (value.kind == VALUE_TEXT &&
          (!value.text || strcmp(world_chars(world, value.text), "null") == 0));
}

static bool are_equal(const World *world, Value got, Value wanted) {
  if (got.kind == VALUE_NONE || wanted.kind == VALUE_NONE)
    return comparison_is_null(world, got) && comparison_is_null(world, wanted);
  if (got.kind == VALUE_ENTITY) return entity_is(world, got.entity, wanted);
  if (!comparison_coerce(world->texts, got, &wanted, NULL)) return false;
  double a, b;
  if (value_as_number(got, &a)) return value_as_number(wanted, &b) && are_close(a, b);
  switch (got.kind) {
  case VALUE_VECTOR:
    return are_close(got.vector.x, wanted.vector.x) && are_close(got.vector.y, wanted.vector.y);
  case VALUE_TEXT: return text_same(world->texts, got.text, wanted.text);
  case VALUE_DATA: return data_equal(world->texts, got.text, wanted.text);
  default: return value_equal(got, wanted);
  }
}

/* A list contains its items; anything else contains the pieces of its text. */
static bool contains(const World *world, Value got, Value wanted) {
  if (got.kind == VALUE_NONE) return false;
  if (got.kind == VALUE_LINES) {
    TextSpan lines = text_items(world->texts, got.text);
    array_each (line, &lines)
      if (are_equal(world, value_text(*line), wanted)) return true;
    return false;
  }
  Buffer whole = {0}, piece = {0};
  value_print(&whole, world, got);
  value_print(&piece, world, wanted);
  bool is_found = strcasestr(buffer_string(&whole), buffer_string(&piece));
  buffer_free(&whole);
  buffer_free(&piece);
  return is_found;
}

bool comparison_holds(const World *world, Value got, Comparison comparison, Value wanted) {
  assert(comparison < COUNT_OF(comparison_names));
  switch (comparison) {
  case COMPARE_EQUAL: return are_equal(world, got, wanted);
  case COMPARE_NOT_EQUAL: return !are_equal(world, got, wanted);
  case COMPARE_CONTAINS: return contains(world, got, wanted);
  case COMPARE_CHANGED: return !value_equal(got, wanted);
  default: break;
  }
  double a, b;
  if (!value_as_number(got, &a) ||
      !comparison_coerce(world->texts, value_number(a), &wanted, NULL) ||
      !value_as_number(wanted, &b))
    return false;
  if (are_close(a, b))
    return comparison == COMPARE_LESS_OR_EQUAL || comparison == COMPARE_GREATER_OR_EQUAL;
  return (a < b) == (comparison == COMPARE_LESS || comparison == COMPARE_LESS_OR_EQUAL);
}
