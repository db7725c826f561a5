/* The operators with which steps and conditions compare a value that was read with a wanted one. */
#pragma once

#include "engine/world/lookup.h"

typedef enum {
  COMPARE_EQUAL,
  COMPARE_NOT_EQUAL,
  COMPARE_LESS,
  COMPARE_LESS_OR_EQUAL,
  COMPARE_GREATER,
  COMPARE_GREATER_OR_EQUAL,
  COMPARE_CONTAINS,
  COMPARE_CHANGED,
} Comparison;

bool comparison_parse(const char *name, Comparison *comparison, Error *error);

/* Numbers are equal to within rounding error, texts in any letter case, and an entity equals its
 * id, name or path. Only numbers have an order. */
bool comparison_holds(const World *world, Value got, Comparison comparison, Value wanted);

/* Converts `wanted` to the kind of `got`, since clients may send any value as a string. */
bool comparison_coerce(Texts *texts, Value got, Value *wanted, Error *error);

/* Whether a value counts as null: no value, the empty text, or the text "null". */
bool comparison_is_null(const World *world, Value value);
