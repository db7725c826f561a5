/* Reads and checks the keys of a small JSON object that a client wrote, such as a condition. */
#pragma once

#include <jansson.h>

#include "base/error.h"

/* NULL where it is absent or null. */
static inline const json_t *keys_get(const json_t *object, const char *key) {
  const json_t *member = json_object_get(object, key);
  return json_is_null(member) ? NULL : member;
}

/* Fails unless it is an object whose keys are all among `allowed`, which ends with NULL. A key
 * whose value is null counts as absent. `what` is "A reading". */
bool keys_check(const json_t *object, const char *what, const char *const *allowed, Error *error);

/* Fails where a condition's "value" is itself a reading, which would be compared as plain data. */
bool keys_check_constant(const json_t *condition, Error *error);

/* `*string` is NULL where the key is absent. */
bool keys_string(const json_t *object, const char *key, const char **string, Error *error);
