/* Helpers with which the generators write C: identifiers, literals and whole files. */
#pragma once

#include <jansson.h>

#include "base/arena.h"
#include "base/buffer.h"

/* "TurnOrder" as "turn_order", "TURN_ORDER"; "turn_order" or "turnOrder" as "TurnOrder". */
const char *snake_case(Arena *arena, const char *name);
const char *upper_case(Arena *arena, const char *name);
const char *camel_case(Arena *arena, const char *name);

/* A C string literal; NULL for NULL. */
const char *c_string(Arena *arena, const char *string);

/* A compound literal of the strings with a NULL after them; NULL where there are none. */
const char *c_strings(Arena *arena, const json_t *strings);

/* The compact JSON text of a value as a C string literal; NULL for NULL. */
const char *c_json(Arena *arena, const json_t *json);

/* Writes DIRECTORY/NAME under a banner and empties `code`. A file that is already right is left
 * alone, so that what includes it is not compiled again. */
void emit_file(const char *directory, const char *name, Buffer *code);
