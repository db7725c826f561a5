#include "engine/reflect/field.h"

#include <ctype.h>

#include "base/array.h"
#include "base/number.h"
#include "base/spelling.h"
#include "engine/reflect/color_names.h"
#include "engine/reflect/json_text.h"

typedef Array(Text) TextArray;

static const char *wanted_by(const Field *field) {
  switch (field->kind) {
  case KIND_BOOLEAN: return "true or false";
  case KIND_INTEGER: return "a whole number";
  case KIND_NUMBER: return "a number";
  case KIND_VECTOR: return "two numbers, as [x, y]";
  case KIND_COLOR: return "a color, as \"#RRGGBB\" or \"#RRGGBBAA\", or a CSS name";
  case KIND_ENUM: return "the name of one of its values";
  case KIND_NAMES: return "names, as \"Blue, Red\" or an array of strings";
  case KIND_LINES: return "an array of strings";
  case KIND_POINTS: return "an array of points, as [[0, 0], [2, 1]]";
  case KIND_DATA: return "JSON with no null in it";
  default: return "a text";
  }
}

static bool misfit(const Field *field, const char *given, const char *quote, Error *error) {
  return error_set(error, ERROR_INVALID_ARGUMENT, "expected %s, but got %s%.80s%s%s.",
                   wanted_by(field), quote, given, strnlen(given, 81) > 80 ? "..." : "", quote);
}

static bool json_misfit(const Field *field, const json_t *json, Error *error) {
  if (!error) return false;
  Buffer text = {0};
  write_json(&(JsonWriter){.out = &text}, NULL, json);
  misfit(field, buffer_string(&text), "", error);
  buffer_free(&text);
  return false;
}

static bool number_fits(const Field *field, double number, Value *value, Error *error) {
  bool is_integer = field->kind == KIND_INTEGER;
  double min = field->has_min ? field->min : is_integer ? INT32_MIN : -HUGE_VAL;
  double max = field->has_max ? field->max : is_integer ? INT32_MAX : HUGE_VAL;
  if (!isfinite(number)) return misfit(field, "one that is not finite", "", error);
  *value = value_number(number + 0.0); /* -0 becomes 0 */
  if (number >= min && number <= max && (!is_integer || number == floor(number))) return true;
  char given[NUMBER_SIZE], bound[NUMBER_SIZE];
  number_format(number, given);
  if (number >= min && number <= max) return misfit(field, given, "", error);
  number_format(number < min ? min : max, bound);
  return error_set(error, ERROR_INVALID_ARGUMENT, "expected %s of at %s %s, but got %s.",
                   wanted_by(field), number < min ? "least" : "most", bound, given);
}

static bool number_from_json(const json_t *json, double *number) {
  *number = json_number_value(json);
  return json_is_number(json) ||
         (json_is_string(json) &&
          number_parse(json_string_value(json), json_string_length(json), number));
}

static bool vector_from_string(const char *string, Vec2 *vector) {
  const char *comma = strchr(string, ',');
  return comma && number_parse(string, (size_t)(comma - string), &vector->x) &&
         number_parse(comma + 1, strlen(comma + 1), &vector->y);
}

static bool vector_from_json(const json_t *json, Vec2 *vector) {
  if (json_is_string(json)) return vector_from_string(json_string_value(json), vector);
  if (json_array_size(json) == 2)
    return number_from_json(json_array_get(json, 0), &vector->x) &&
           number_from_json(json_array_get(json, 1), &vector->y);
  bool is_upper = json_object_get(json, "X");
  return json_object_size(json) == 2 &&
         number_from_json(json_object_get(json, is_upper ? "X" : "x"), &vector->x) &&
         number_from_json(json_object_get(json, is_upper ? "Y" : "y"), &vector->y);
}

static bool vector_fits(const Field *field, Vec2 vector, Value *value, Error *error) {
  Field axis = *field;
  axis.kind = KIND_NUMBER;
  Value x, y;
  if (!number_fits(&axis, vector.x, &x, error) || !number_fits(&axis, vector.y, &y, error))
    return false;
  *value = value_vector(vec2(x.number, y.number));
  return true;
}

static bool color_from_string(const char *string, Color *color) {
  string += strspn(string, " ");
  if (*string++ != '#') return false;
  size_t digits = strspn(string, "0123456789abcdefABCDEF");
  if (string[digits + strspn(string + digits, " ")]) return false;
  if (digits != 3 && digits != 6 && digits != 8) return false;
  Color bits = (Color)strtoul(string, NULL, 16);
  if (digits == 3) bits = (bits >> 8) * 0x110000 + (bits >> 4 & 15) * 0x1100 + (bits & 15) * 0x11;
  *color = digits == 8 ? bits : bits << 8 | 0xFF;
  return true;
}

static bool enum_from_string(Texts *texts, const Field *field, const char *string, Value *value,
                             Error *error) {
  for (const char *const *name = field->values; *name; name++) {
    if (!spelling_same(*name, string)) continue;
    *value = value_text(text_of(texts, *name));
    return true;
  }
  error_fill(error, ERROR_INVALID_ARGUMENT, "\"%.80s\" is not one of", string);
  Nearest nearest = {.wanted = string};
  for (const char *const *name = field->values; *name; name++) {
    error_append(error, " %s%s", *name, name[1] ? "," : ".");
    nearest_offer(&nearest, *name);
  }
  for (size_t i = 0; i < nearest.count; i++) error_add_choice(error, nearest.best[i].name);
  return false;
}

static Text finish_list(Texts *texts, TextArray *items) {
  Text list = text_intern_list(texts, items->items, items->count);
  array_free(items);
  return list;
}

Names names_make(Texts *texts, Text text) {
  TextArray items = {0};
  for (const char *at = text_chars(texts, text); *at;) {
    at += strspn(at, ", \t\r\n");
    size_t length = strcspn(at, ",\r\n"), trimmed = length;
    while (trimmed && isspace((unsigned char)at[trimmed - 1])) trimmed--;
    if (trimmed) array_push(&items, text_intern(texts, at, trimmed));
    at += length;
  }
  return (Names){text, finish_list(texts, &items)};
}

/* A list typed with commas stays as typed. One that came a name a line is written with commas. */
static bool names_fit(Texts *texts, const Field *field, Text text, Value *value, Error *error) {
  TextSpan items = text_items(texts, names_make(texts, text).items);
  if (field->has_min && (double)items.count < field->min)
    return error_set(error, ERROR_INVALID_ARGUMENT, "expected at least %g name%s, but got %zu.",
                     field->min, field->min == 1 ? "" : "s", items.count);
  if (strpbrk(text_chars(texts, text), "\r\n")) {
    Buffer joined = {0};
    array_each (item, &items)
      buffer_format(&joined, "%s%s", joined.length ? ", " : "", text_chars(texts, *item));
    text = text_intern(texts, joined.bytes, joined.length);
    buffer_free(&joined);
  }
  *value = value_text(text);
  return true;
}

static void add_lines(Texts *texts, TextArray *lines, const char *at) {
  do {
    size_t length = strcspn(at, "\r\n");
    array_push(lines, text_intern(texts, at, length));
    at += length;
    at += *at == '\r';
    at += *at == '\n';
  } while (*at);
}

static bool holds_null(const json_t *json) {
  const char *key;
  json_t *member;
  json_object_foreach ((json_t *)json, key, member)
    if (holds_null(member)) return true;
  for (size_t i = 0; i < json_array_size(json); i++)
    if (holds_null(json_array_get(json, i))) return true;
  return json_is_null(json);
}

static bool parse_data(Texts *texts, const Field *field, const json_t *json, Value *value,
                       Error *error) {
  if (holds_null(json)) return json_misfit(field, json, error);
  *value = value_data(json_to_text(texts, json));
  return true;
}

static bool parse_points(Texts *texts, const Field *field, const json_t *array, Value *value,
                         Error *error) {
  size_t count = json_array_size(array);
  Vec2 *points = memory_zeroed(count, sizeof *points);
  bool fits = true;
  for (size_t i = 0; fits && i < count; i++) {
    fits = vector_from_json(json_array_get(array, i), &points[i]);
    points[i] = vec2_add(points[i], vec2(0, 0)); /* -0 becomes 0 */
  }
  if (fits) *value = value_points(text_intern_bytes(texts, points, count * sizeof *points));
  free(points);
  return fits || json_misfit(field, array, error);
}

/* An array as lines, or as names. */
static bool parse_strings(Texts *texts, const Field *field, const json_t *array, Value *value,
                          Error *error) {
  for (size_t i = 0; i < json_array_size(array); i++) {
    const json_t *item = json_array_get(array, i);
    if (!json_is_string(item) && !json_is_number(item)) return json_misfit(field, array, error);
  }
  TextArray lines = {0};
  Buffer names = {0};
  for (size_t i = 0; i < json_array_size(array); i++) {
    const json_t *item = json_array_get(array, i);
    char number[NUMBER_SIZE];
    if (json_is_number(item)) number_format(json_number_value(item), number);
    const char *string = json_is_number(item) ? number : json_string_value(item);
    if (field->kind == KIND_LINES)
      add_lines(texts, &lines, string);
    else
      buffer_format(&names, "%s\n", string);
  }
  *value = value_lines(finish_list(texts, &lines));
  Text text = text_intern(texts, names.bytes, names.length);
  buffer_free(&names);
  return field->kind == KIND_LINES || names_fit(texts, field, text, value, error);
}

static bool parse_container(Texts *texts, const Field *field, const json_t *json, Value *value,
                            Error *error) {
  Vec2 vector;
  if (field->kind == KIND_DATA) return parse_data(texts, field, json, value, error);
  if (field->kind == KIND_VECTOR && vector_from_json(json, &vector))
    return vector_fits(field, vector, value, error);
  if (field->kind == KIND_POINTS && json_is_array(json))
    return parse_points(texts, field, json, value, error);
  if ((field->kind == KIND_LINES || field->kind == KIND_NAMES) && json_is_array(json))
    return parse_strings(texts, field, json, value, error);
  return json_misfit(field, json, error);
}

/* Clients often send an array or object as a string. */
static json_t *container_in(const Field *field, const char *string) {
  bool may_be = field->kind == KIND_VECTOR || field->kind == KIND_POINTS ||
                field->kind == KIND_LINES || field->kind == KIND_NAMES || field->kind == KIND_DATA;
  char first = string[strspn(string, " \t\r\n")];
  return may_be && (first == '[' || first == '{') ? json_loads(string, 0, NULL) : NULL;
}

static bool parse_plain_string(Texts *texts, const Field *field, const char *string, Value *value,
                               Error *error) {
  double number;
  Vec2 vector;
  TextArray lines = {0};
  switch (field->kind) {
  case KIND_BOOLEAN:
    *value = value_boolean(spelling_same(string, "true"));
    if (value->boolean || spelling_same(string, "false")) return true;
    break;
  case KIND_INTEGER:
  case KIND_NUMBER:
    if (number_parse(string, strlen(string), &number))
      return number_fits(field, number, value, error);
    break;
  case KIND_VECTOR:
    if (vector_from_string(string, &vector)) return vector_fits(field, vector, value, error);
    if (field->is_factor && number_parse(string, strlen(string), &number))
      return vector_fits(field, vec2(number, number), value, error);
    break;
  case KIND_COLOR:
    *value = value_color(0);
    if (color_from_string(string, &value->color) || color_from_name(string, &value->color))
      return true;
    break;
  case KIND_ENUM: return enum_from_string(texts, field, string, value, error);
  case KIND_NAMES: return names_fit(texts, field, text_of(texts, string), value, error);
  case KIND_LINES:
    if (*string) add_lines(texts, &lines, string);
    *value = value_lines(finish_list(texts, &lines));
    return true;
  case KIND_TEXT:
  case KIND_LINK:
  case KIND_ANY: *value = value_text(text_of(texts, string)); return true;
  default: break;
  }
  return misfit(field, string, "\"", error);
}

static bool parse_number(Texts *texts, const Field *field, double number, Value *value,
                         Error *error) {
  if (field->kind == KIND_NUMBER || field->kind == KIND_INTEGER || !isfinite(number))
    return number_fits(field, number, value, error);
  if (field->is_factor) return vector_fits(field, vec2(number, number), value, error);
  char text[NUMBER_SIZE + 1] = "#";
  number_format(number, text + 1);
  if (field->kind == KIND_LINK) return parse_plain_string(texts, field, text, value, error);
  if (field->kind != KIND_TEXT && field->kind != KIND_NAMES)
    return misfit(field, text + 1, "", error);
  return parse_plain_string(texts, field, text + 1, value, error);
}

/* A text takes true and false only where it stands for an action's value. */
static bool parse_boolean(Texts *texts, const Field *field, bool boolean, Value *value,
                          Error *error) {
  const char *word = boolean ? "true" : "false";
  if (field->kind == KIND_BOOLEAN || (field->editor && strcmp(field->editor, "actionValue") == 0))
    return parse_plain_string(texts, field, word, value, error);
  return misfit(field, word, "", error);
}

bool field_parse(Texts *texts, const Field *field, const json_t *json, Value *value, Error *error) {
  if (!json || json_is_null(json)) return misfit(field, "null", "", error);
  if (field->kind == KIND_ANY) {
    *value = value_from_json(texts, json);
    return true;
  }
  json_t *inner = json_is_string(json) ? container_in(field, json_string_value(json)) : NULL;
  if (inner || json_is_array(json) || json_is_object(json) || field->kind == KIND_DATA) {
    bool fits = parse_container(texts, field, inner ? inner : json, value, error);
    json_decref(inner);
    return fits;
  }
  if (json_is_string(json))
    return parse_plain_string(texts, field, json_string_value(json), value, error);
  if (json_is_boolean(json)) return parse_boolean(texts, field, json_is_true(json), value, error);
  return parse_number(texts, field, json_number_value(json), value, error);
}

/* Whatever is not a plain number, word or vector is converted by way of its JSON. */
static bool convert_through_json(Texts *texts, const Field *field, json_t *json, Value *value,
                                 Error *error) {
  bool fits = field_parse(texts, field, json, value, error);
  json_decref(json);
  return fits;
}

bool field_convert(Texts *texts, const Field *field, Value given, Value *value, Error *error) {
  static const Kind own_kind[VALUE_DATA + 1] = {
      [VALUE_BOOLEAN] = KIND_BOOLEAN, [VALUE_COLOR] = KIND_COLOR, [VALUE_ENTITY] = KIND_ENTITY,
      [VALUE_TEXT] = KIND_TEXT,       [VALUE_LINES] = KIND_LINES, [VALUE_POINTS] = KIND_POINTS};
  if (field->kind == KIND_ANY ||
      (given.kind != VALUE_NONE && field->kind == own_kind[given.kind])) {
    *value = given;
    return true;
  }
  switch (given.kind) {
  case VALUE_BOOLEAN:
    return convert_through_json(texts, field, json_boolean(given.boolean), value, error);
  case VALUE_NUMBER:
    if (field->kind != KIND_DATA) return parse_number(texts, field, given.number, value, error);
    return convert_through_json(texts, field, json_real(given.number), value, error);
  case VALUE_VECTOR:
    if (field->kind == KIND_VECTOR) return vector_fits(field, given.vector, value, error);
    return misfit(field, "a vector", "", error);
  case VALUE_ENTITY:
    if (field->kind == KIND_LINK) return parse_number(texts, field, given.entity.id, value, error);
    return misfit(field, "an entity", "", error);
  case VALUE_TEXT: {
    const char *string = text_chars(texts, given.text);
    if (field->kind != KIND_DATA && !strpbrk(string, "[{"))
      return parse_plain_string(texts, field, string, value, error);
    return convert_through_json(texts, field, json_string_nocheck(string), value, error);
  }
  case VALUE_DATA: {
    const char *data = given.text ? text_chars(texts, given.text) : "{}";
    return convert_through_json(texts, field, json_loads(data, JSON_DECODE_ANY, NULL), value,
                                error);
  }
  case VALUE_NONE: return misfit(field, "nothing", "", error);
  default: return misfit(field, given.kind == VALUE_COLOR ? "a color" : "a list", "", error);
  }
}

Value field_shown(const Field *field, Value value) {
  bool is_null = value.kind == VALUE_TEXT && !value.text && !field->default_json && !field->get;
  return is_null ? NO_VALUE : value;
}

unsigned field_enum_index(const Texts *texts, const Field *field, Text value) {
  for (unsigned i = 0; field->values[i]; i++)
    if (strcmp(field->values[i], text_chars(texts, value)) == 0) return i;
  return 0;
}
