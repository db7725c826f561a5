/* Checks a tool's JSON arguments against its declared parameters, and converts loose forms, such as
 * a number in a string, to the declared type. */
#pragma once

#include <jansson.h>

#include "base/error.h"

enum { ARGUMENTS_MAX_DEPTH = 256 };

/* After a check, a value has the JSON type of its parameter. */
typedef enum {
  PARAMETER_STRING,  /* a number becomes its text; one of `choices` is spelt as declared */
  PARAMETER_INTEGER, /* at most 2^53 in size */
  PARAMETER_NUMBER,
  PARAMETER_BOOLEAN,
  PARAMETER_ARRAY,  /* a lone object or string becomes an array of one */
  PARAMETER_OBJECT, /* with any keys, where it declares none */
  PARAMETER_ENTITY, /* a string; the number 17 becomes "#17" */
  PARAMETER_ANY,    /* left as it came, even null or JSON in a string */
} ParameterType;

typedef struct Parameter Parameter;

typedef struct {
  const Parameter *items;
  size_t count;
} Parameters;

struct Parameter {
  const char *name;
  ParameterType type;
  bool required;
  bool lenient;            /* has other forms too, so the handler checks it */
  bool indexed;            /* an error in an item has the item's index as its `op` */
  double minimum, maximum; /* of a number, or of an array's length */
  const char *const *choices;
  Parameters members; /* an object's keys, or the one parameter for an array's items */
};

/* Checks `object` and rewrites it in place: nulls are dropped, and JSON that came in a string is
 * parsed. `owner` is what messages call the object, such as "entity_get". */
bool arguments_check(json_t *object, Parameters parameters, const char *owner, Error *error);

/* A new reference to the JSON that a string holds, or to `value` itself where it holds none. */
json_t *arguments_unquote(json_t *value);

/* Reading a checked object. An argument that is absent or null gives NULL, false or `otherwise`. */
json_t *argument_json(const json_t *object, const char *name);
const char *argument_string(const json_t *object, const char *name);
int64_t argument_integer(const json_t *object, const char *name, int64_t otherwise);
double argument_number(const json_t *object, const char *name, double otherwise);
bool argument_flag(const json_t *object, const char *name);
