#include "engine/reflect/json_keys.h"

#include "base/spelling.h"

static bool is_allowed(const char *key, const char *const *allowed) {
  while (*allowed && strcmp(*allowed, key) != 0) allowed++;
  return *allowed;
}

bool keys_check(const json_t *object, const char *what, const char *const *allowed, Error *error) {
  if (!json_is_object(object)) {
    error_fill(error, ERROR_INVALID_ARGUMENT, "%s is an object, with the keys", what);
    for (; *allowed; allowed++) error_append(error, " %s%s", *allowed, allowed[1] ? "," : ".");
    return false;
  }
  const char *key;
  json_t *member;
  json_object_foreach ((json_t *)object, key, member) {
    if (json_is_null(member) || is_allowed(key, allowed)) continue;
    Nearest nearest = {.wanted = key};
    for (; *allowed; allowed++) nearest_offer(&nearest, *allowed);
    error_fill(error, ERROR_INVALID_ARGUMENT, "%s has no key \"%.100s\".", what, key);
    return nearest_explain(&nearest, error);
  }
  return true;
}

bool keys_string(const json_t *object, const char *key, const char **string, Error *error) {
  const json_t *member = keys_get(object, key);
  *string = json_string_value(member);
  return !member || *string ||
         error_set(error, ERROR_INVALID_ARGUMENT, "\"%s\" must be a text.", key);
}

bool keys_check_constant(const json_t *condition, Error *error) {
  const json_t *value = json_object_get(condition, "value");
  if (!json_is_string(json_object_get(value, "field")) ||
      json_object_size(value) != (json_object_get(value, "entity") ? 2U : 1U))
    return true;
  return error_set(error, ERROR_INVALID_ARGUMENT,
                   "\"value\" is a constant, and can't be a reading. To compare two fields, write "
                   "{\"lua\": \"Game.Find('A').Health.current > Game.Find('B').Health.current\"}.");
}
