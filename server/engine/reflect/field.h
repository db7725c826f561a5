/* Converts and checks a value for a field of a schema. Files, tools, tables, triggers and scripts
 * all come through here, so all take the same forms and give the same errors. An error does not
 * name the field: callers know the place, and add it with `error_within`. */
#pragma once

#include "engine/reflect/schema.h"

/* Converts kindly ("2.5", "1, 2", "#f00", an enum in any case) and checks the range. */
bool field_convert(Texts *texts, const Field *field, Value given, Value *value, Error *error);

/* The same from JSON. null is an error here: what it means is the caller's business. */
bool field_parse(Texts *texts, const Field *field, const json_t *json, Value *value, Error *error);

/* An empty text is shown as null, unless null would mean a default that is not empty. */
Value field_shown(const Field *field, Value value);

/* Splits at commas and line breaks, trims, and drops what is empty. */
Names names_make(Texts *texts, Text text);

/* The index of an enum's value. */
unsigned field_enum_index(const Texts *texts, const Field *field, Text value);
