/* JSON stored as interned text, which is how a World keeps scripts and unknown keys. */
#pragma once

#include <jansson.h>

#include "engine/reflect/text.h"

/* Compact JSON, interned; the empty text for NULL or an empty object. */
Text json_to_text(Texts *texts, const json_t *json);

/* Parses what a JsonWriter wrote. NULL if it is no JSON. */
json_t *json_parse_written(const char *chars);

/* A new reference; an empty object for the empty text. */
json_t *json_from_text(const Texts *texts, Text text);
