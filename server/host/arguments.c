#include "host/arguments.h"

#include <math.h>

#include "base/json_writer.h"
#include "base/number.h"
#include "base/spelling.h"

#define LARGEST_INTEGER 0x1p53

/* Where a value lies, as a chain on the stack. It becomes text only for an error. */
typedef struct JsonPath {
  const struct JsonPath *parent;
  const char *key; /* NULL for an array's item */
  size_t index;
} JsonPath;

static void append_path(Error *error, const JsonPath *path) {
  if (path->parent) append_path(error, path->parent);
  if (!path->parent)
    error_append(error, "%s", path->key);
  else if (path->key)
    error_append(error, "%s%.100s", path->parent->parent ? "." : ": ", path->key);
  else
    error_append(error, "[%zu]", path->index);
}

static void begin_error(Error *error, ErrorCode code, const JsonPath *path) {
  error_fill(error, code, "%s", "");
  append_path(error, path);
}

static json_t *refuse(const JsonPath *path, const char *wanted, const json_t *got, Error *error) {
  begin_error(error, ERROR_INVALID_ARGUMENT, path);
  Buffer text = {0};
  if (json_is_object(got) || json_is_array(got))
    buffer_add_string(&text, json_is_array(got) ? "an array" : "an object");
  else
    write_json(&(JsonWriter){.out = &text}, NULL, got);
  error_append(error, " must be %s, not %.80s%s.", wanted, buffer_string(&text),
               text.length > 80 ? "…" : "");
  buffer_free(&text);
  return NULL;
}

json_t *arguments_unquote(json_t *value) {
  json_t *parsed =
      json_is_string(value)
          ? json_loadb(json_string_value(value), json_string_length(value), JSON_DECODE_ANY, NULL)
          : NULL;
  return parsed ? parsed : json_incref(value);
}

/* For what no declaration describes. Below here, strings are C strings and recursion is bounded. */
static bool check_free_form(json_t *value, const JsonPath *path, int depth, Error *error) {
  if (depth > ARGUMENTS_MAX_DEPTH) {
    begin_error(error, ERROR_LIMIT, path);
    error_append(error, " is nested more than %d deep.", ARGUMENTS_MAX_DEPTH);
    return false;
  }
  if (json_is_string(value) && strlen(json_string_value(value)) != json_string_length(value)) {
    begin_error(error, ERROR_INVALID_ARGUMENT, path);
    error_append(error, " holds the character U+0000, which no text may contain.");
    return false;
  }
  for (size_t i = 0; i < json_array_size(value); i++)
    if (!check_free_form(json_array_get(value, i), path, depth + 1, error)) return false;
  const char *key;
  json_t *member;
  json_object_foreach (value, key, member)
    if (!check_free_form(member, path, depth + 1, error)) return false;
  return true;
}

static bool check_range(const Parameter *parameter, double number, const char *what,
                        const JsonPath *path, Error *error) {
  double minimum = parameter->minimum, maximum = parameter->maximum;
  if (parameter->type == PARAMETER_INTEGER) {
    minimum = fmax(minimum, -LARGEST_INTEGER);
    maximum = fmin(maximum, LARGEST_INTEGER);
  }
  if (number >= minimum && number <= maximum) return true;
  char bound[NUMBER_SIZE], got[NUMBER_SIZE];
  number_format(number < minimum ? minimum : maximum, bound);
  number_format(number, got);
  begin_error(error, number > parameter->maximum ? ERROR_LIMIT : ERROR_INVALID_ARGUMENT, path);
  error_append(error, "%s must be at %s %s, not %s.", what, number < minimum ? "least" : "most",
               bound, got);
  return false;
}

/* Each `take_` returns a new reference to the value in its proper form, or NULL for an error. */
static json_t *take_value(const Parameter *parameter, json_t *value, const JsonPath *path,
                          Error *error);

static json_t *take_choice(const Parameter *parameter, const json_t *value, const JsonPath *path,
                           Error *error) {
  Nearest nearest = {.wanted = json_string_value(value)};
  for (const char *const *choice = parameter->choices; *choice; choice++)
    if (spelling_same(*choice, nearest.wanted)) return json_string(*choice);
  for (const char *const *choice = parameter->choices; *choice; choice++)
    nearest_offer(&nearest, *choice);
  begin_error(error, ERROR_INVALID_ARGUMENT, path);
  error_append(error, " can't be \"%.100s\".", nearest.wanted);
  nearest_explain(&nearest, error);
  return NULL;
}

static json_t *take_string(const Parameter *parameter, json_t *value, const JsonPath *path,
                           Error *error) {
  bool is_entity = parameter->type == PARAMETER_ENTITY;
  if (json_is_number(value) && !parameter->choices) {
    Buffer text = {0};
    if (is_entity) buffer_add_char(&text, '#');
    write_json(&(JsonWriter){.out = &text}, NULL, value);
    json_t *string = json_stringn(text.bytes, text.length);
    buffer_free(&text);
    return string;
  }
  if (!json_is_string(value))
    return refuse(path, is_entity ? "a name, a path or an id" : "a string", value, error);
  if (!check_free_form(value, path, 0, error)) return NULL;
  return parameter->choices ? take_choice(parameter, value, path, error) : json_incref(value);
}

static json_t *take_number(const Parameter *parameter, json_t *value, const JsonPath *path,
                           Error *error) {
  bool whole = parameter->type == PARAMETER_INTEGER;
  double number = json_number_value(value);
  bool is_number = json_is_number(value) ||
                   (json_is_string(value) &&
                    number_parse(json_string_value(value), json_string_length(value), &number));
  if (!is_number || (whole && number != floor(number)))
    return refuse(path, whole ? "a whole number" : "a number", value, error);
  if (!check_range(parameter, number, "", path, error)) return NULL;
  if (whole ? json_is_integer(value) : json_is_number(value)) return json_incref(value);
  return whole ? json_integer((json_int_t)number) : json_real(number);
}

static json_t *take_boolean(json_t *value, const JsonPath *path, Error *error) {
  if (json_is_boolean(value)) return value;
  const char *word = json_string_value(value);
  if (word && spelling_same(word, "true")) return json_true();
  if (word && spelling_same(word, "false")) return json_false();
  return refuse(path, "true or false", value, error);
}

static bool check_items(const Parameter *parameter, json_t *array, const JsonPath *path,
                        Error *error) {
  if (!check_range(parameter, (double)json_array_size(array), "'s length", path, error))
    return false;
  for (size_t i = 0; i < json_array_size(array); i++) {
    json_t *item = take_value(parameter->members.items, json_array_get(array, i),
                              &(JsonPath){path, NULL, i}, error);
    if (!item) {
      if (parameter->indexed && error) error->op = (int)i;
      return false;
    }
    json_array_set_new(array, i, item);
  }
  return true;
}

static const Parameter *find_parameter(Parameters parameters, const char *name) {
  for (size_t i = 0; i < parameters.count; i++)
    if (strcmp(parameters.items[i].name, name) == 0) return &parameters.items[i];
  return NULL;
}

static bool refuse_unknown(Parameters parameters, const char *key, const JsonPath *path,
                           Error *error) {
  begin_error(error, ERROR_INVALID_ARGUMENT, path);
  error_append(error, " has no %s \"%.100s\".%s", path->parent ? "key" : "argument", key,
               parameters.count ? "" : " It takes none.");
  Nearest nearest = {.wanted = key};
  for (size_t i = 0; i < parameters.count; i++) nearest_offer(&nearest, parameters.items[i].name);
  return nearest_explain(&nearest, error);
}

static bool check_members(Parameters parameters, json_t *object, const JsonPath *path,
                          Error *error) {
  const char *key;
  json_t *value;
  void *next;
  json_object_foreach_safe (object, next, key, value) {
    const Parameter *parameter = find_parameter(parameters, key);
    if (!parameter) return refuse_unknown(parameters, key, path, error);
    if (json_is_null(value) && parameter->type != PARAMETER_ANY) {
      json_object_del(object, parameter->name);
      continue;
    }
    json_t *taken = take_value(parameter, value, &(JsonPath){path, key, 0}, error);
    if (!taken) return false;
    json_object_iter_set_new(object, json_object_key_to_iter(key), taken);
  }
  for (size_t i = 0; i < parameters.count; i++) {
    const Parameter *parameter = &parameters.items[i];
    if (!parameter->required || json_object_get(object, parameter->name)) continue;
    begin_error(error, ERROR_INVALID_ARGUMENT, path);
    error_append(error, " needs \"%s\".", parameter->name);
    return false;
  }
  return true;
}

static bool opens_container(const json_t *value) {
  const char *text = json_string_value(value);
  if (!text) return false;
  text += strspn(text, " \t\r\n");
  return *text == '[' || *text == '{';
}

static bool stands_for_one_item(const Parameter *array, const json_t *value) {
  ParameterType type = array->members.items->type;
  if (json_is_object(value)) return type == PARAMETER_OBJECT;
  return json_is_string(value) && !opens_container(value) &&
         (type == PARAMETER_STRING || type == PARAMETER_ENTITY);
}

static bool check_container(const Parameter *parameter, json_t *value, const JsonPath *path,
                            Error *error) {
  bool wants_array = parameter->type == PARAMETER_ARRAY;
  if (parameter->lenient) return check_free_form(value, path, 0, error);
  if (wants_array ? !json_is_array(value) : !json_is_object(value)) {
    refuse(path, wants_array ? "an array" : "an object", value, error);
    if (opens_container(value)) error_append(error, " That string is not valid JSON.");
    return false;
  }
  if (wants_array) return check_items(parameter, value, path, error);
  return parameter->members.count ? check_members(parameter->members, value, path, error)
                                  : check_free_form(value, path, 0, error);
}

static json_t *take_container(const Parameter *parameter, json_t *value, const JsonPath *path,
                              Error *error) {
  json_t *taken = opens_container(value) ? arguments_unquote(value) : json_incref(value);
  if (parameter->type == PARAMETER_ARRAY && !parameter->lenient &&
      stands_for_one_item(parameter, taken))
    taken = json_pack("[o]", taken);
  if (check_container(parameter, taken, path, error)) return taken;
  json_decref(taken);
  return NULL;
}

static json_t *take_value(const Parameter *parameter, json_t *value, const JsonPath *path,
                          Error *error) {
  ParameterType type = parameter->type;
  if (type == PARAMETER_ARRAY || type == PARAMETER_OBJECT)
    return take_container(parameter, value, path, error);
  if (type == PARAMETER_ANY || parameter->lenient)
    return check_free_form(value, path, 0, error) ? json_incref(value) : NULL;
  if (type == PARAMETER_BOOLEAN) return take_boolean(value, path, error);
  if (type == PARAMETER_INTEGER || type == PARAMETER_NUMBER)
    return take_number(parameter, value, path, error);
  return take_string(parameter, value, path, error);
}

bool arguments_check(json_t *object, Parameters parameters, const char *owner, Error *error) {
  if (!json_is_object(object))
    return error_set(error, ERROR_INVALID_ARGUMENT, "The arguments of %s must be a JSON object.",
                     owner);
  return check_members(parameters, object, &(JsonPath){.key = owner}, error);
}

json_t *argument_json(const json_t *object, const char *name) {
  json_t *value = json_object_get(object, name);
  return json_is_null(value) ? NULL : value;
}

const char *argument_string(const json_t *object, const char *name) {
  return json_string_value(json_object_get(object, name));
}

int64_t argument_integer(const json_t *object, const char *name, int64_t otherwise) {
  const json_t *value = json_object_get(object, name);
  return json_is_integer(value) ? json_integer_value(value) : otherwise;
}

double argument_number(const json_t *object, const char *name, double otherwise) {
  const json_t *value = json_object_get(object, name);
  return json_is_number(value) ? json_number_value(value) : otherwise;
}

bool argument_flag(const json_t *object, const char *name) {
  return json_is_true(json_object_get(object, name));
}
