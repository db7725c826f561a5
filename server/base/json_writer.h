/* Writes JSON straight into a Buffer, with numbers in their shortest exact form.
 *
 * Each value takes the `key` that it has in the enclosing object, or NULL in an array and at the
 * top. Output is always valid: broken UTF-8 becomes U+FFFD, and a number that is not finite null.
 */
#pragma once

#include <jansson.h>

#include "base/buffer.h"

typedef struct {
  Buffer *out;
  bool pretty; /* indented, for files; otherwise compact */
  bool rounds; /* numbers to a millionth, which is much quicker to write: for what is only shown */
  bool needs_comma;
  int depth;
  int line_depth; /* when not 0, the depth from which everything stays on one line */
} JsonWriter;

void write_object(JsonWriter *writer, const char *key);
void write_array(JsonWriter *writer, const char *key);
void write_object_end(JsonWriter *writer);
void write_array_end(JsonWriter *writer);

/* Keeps the object or array that was just opened on one line, where the writer is pretty. */
void write_on_one_line(JsonWriter *writer);

void write_null(JsonWriter *writer, const char *key);
void write_boolean(JsonWriter *writer, const char *key, bool boolean);
void write_number(JsonWriter *writer, const char *key, double number);
void write_string(JsonWriter *writer, const char *key, const char *string); /* NULL is null */
void write_chars(JsonWriter *writer, const char *key, const char *chars, size_t length);
void write_json(JsonWriter *writer, const char *key, const json_t *json); /* NULL is null */

/* A value that is JSON text already. */
void write_raw(JsonWriter *writer, const char *key, const char *json, size_t length);

/* A point to go back to, for taking out what turned out too long or empty. */
typedef struct {
  JsonWriter writer;
  size_t length;
} JsonMark;

static inline JsonMark write_mark(const JsonWriter *writer) {
  return (JsonMark){*writer, writer->out->length};
}

static inline void write_undo(JsonWriter *writer, JsonMark mark) {
  *writer = mark.writer;
  writer->out->length = mark.length;
}
