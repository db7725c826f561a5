#include "base/json_writer.h"

#include <math.h>
#include <utf8proc.h>

#include "base/number.h"

static void add_escape(Buffer *out, unsigned char c) {
  switch (c) {
  case '"': buffer_add_string(out, "\\\""); break;
  case '\\': buffer_add_string(out, "\\\\"); break;
  case '\n': buffer_add_string(out, "\\n"); break;
  case '\r': buffer_add_string(out, "\\r"); break;
  case '\t': buffer_add_string(out, "\\t"); break;
  default:
    if (c < 0x20)
      buffer_format(out, "\\u%04x", c);
    else
      buffer_add_string(out, "\xEF\xBF\xBD");
  }
}

/* How many bytes at the start of `chars` can stand in a JSON string as they are. */
static size_t plain_length(const unsigned char *chars, size_t length) {
  size_t at = 0;
  while (at < length) {
    unsigned char c = chars[at];
    if (c < 0x20 || c == '"' || c == '\\') break;
    utf8proc_int32_t point;
    utf8proc_ssize_t size =
        c < 0x80 ? 1 : utf8proc_iterate(chars + at, (utf8proc_ssize_t)(length - at), &point);
    if (size < 0) break;
    at += (size_t)size;
  }
  return at;
}

static void add_quoted(Buffer *out, const char *chars, size_t length) {
  /* Nearly every key and name is short and ASCII, and goes in with one check for room. */
  char *to = buffer_reserve(out, length + 1);
  size_t at = 0;
  *to++ = '"';
  for (unsigned char c;
       at < length && (c = (unsigned char)chars[at]) >= 0x20 && c < 0x80 && c != '"' && c != '\\';
       at++)
    to[at] = (char)c;
  out->length += at + 1;
  while (at < length) {
    size_t plain = plain_length((const unsigned char *)chars + at, length - at);
    buffer_add(out, chars + at, plain);
    at += plain;
    if (at < length) add_escape(out, (unsigned char)chars[at++]);
  }
  buffer_add_char(out, '"');
}

static void break_line(JsonWriter *writer) {
  size_t length = 1 + 2 * (size_t)writer->depth;
  char *at = memset(buffer_reserve(writer->out, length), ' ', length);
  *at = '\n';
  writer->out->length += length;
}

static void begin_value(JsonWriter *writer, const char *key) {
  if (writer->needs_comma) buffer_add_char(writer->out, ',');
  if (writer->pretty && writer->depth) {
    if (!writer->line_depth)
      break_line(writer);
    else if (writer->needs_comma)
      buffer_add_char(writer->out, ' ');
  }
  writer->needs_comma = true;
  if (!key) return;
  add_quoted(writer->out, key, strlen(key));
  buffer_add_char(writer->out, ':');
  if (writer->pretty) buffer_add_char(writer->out, ' ');
}

static void open_container(JsonWriter *writer, const char *key, char bracket) {
  begin_value(writer, key);
  buffer_add_char(writer->out, bracket);
  writer->depth++;
  writer->needs_comma = false;
}

static void close_container(JsonWriter *writer, char bracket) {
  assert(writer->depth > 0);
  writer->depth--;
  if (writer->pretty && !writer->line_depth && writer->needs_comma) break_line(writer);
  if (writer->line_depth > writer->depth) writer->line_depth = 0;
  buffer_add_char(writer->out, bracket);
  writer->needs_comma = true;
}

void write_object(JsonWriter *writer, const char *key) { open_container(writer, key, '{'); }
void write_array(JsonWriter *writer, const char *key) { open_container(writer, key, '['); }
void write_object_end(JsonWriter *writer) { close_container(writer, '}'); }
void write_array_end(JsonWriter *writer) { close_container(writer, ']'); }

void write_on_one_line(JsonWriter *writer) {
  if (!writer->line_depth) writer->line_depth = writer->depth;
}

void write_raw(JsonWriter *writer, const char *key, const char *json, size_t length) {
  begin_value(writer, key);
  buffer_add(writer->out, json, length);
}

void write_null(JsonWriter *writer, const char *key) { write_raw(writer, key, "null", 4); }

void write_boolean(JsonWriter *writer, const char *key, bool boolean) {
  write_raw(writer, key, boolean ? "true" : "false", boolean ? 4 : 5);
}

void write_number(JsonWriter *writer, const char *key, double number) {
  char text[NUMBER_SIZE];
  if (writer->rounds && fabs(number) < 1e9) number = rint(number * 1e6) / 1e6;
  if (isfinite(number))
    write_raw(writer, key, text, number_format(number, text));
  else
    write_null(writer, key);
}

void write_chars(JsonWriter *writer, const char *key, const char *chars, size_t length) {
  begin_value(writer, key);
  add_quoted(writer->out, chars, length);
}

void write_string(JsonWriter *writer, const char *key, const char *string) {
  if (string)
    write_chars(writer, key, string, strlen(string));
  else
    write_null(writer, key);
}

static bool holds_only_numbers(const json_t *array) {
  for (size_t i = 0; i < json_array_size(array); i++)
    if (!json_is_number(json_array_get(array, i))) return false;
  return true;
}

void write_json(JsonWriter *writer, const char *key, const json_t *json) {
  switch (json ? json_typeof(json) : JSON_NULL) {
  case JSON_OBJECT: {
    const char *name;
    json_t *member;
    write_object(writer, key);
    json_object_foreach ((json_t *)json, name, member) write_json(writer, name, member);
    write_object_end(writer);
    break;
  }
  case JSON_ARRAY:
    write_array(writer, key);
    if (holds_only_numbers(json)) write_on_one_line(writer);
    for (size_t i = 0; i < json_array_size(json); i++)
      write_json(writer, NULL, json_array_get(json, i));
    write_array_end(writer);
    break;
  case JSON_STRING:
    write_chars(writer, key, json_string_value(json), json_string_length(json));
    break;
  case JSON_INTEGER: {
    json_int_t integer = json_integer_value(json);
    if (fabs((double)integer) < 1e15) {
      write_number(writer, key, (double)integer);
    } else { /* a double would lose digits */
      begin_value(writer, key);
      buffer_format(writer->out, "%" JSON_INTEGER_FORMAT, integer);
    }
    break;
  }
  case JSON_REAL: write_number(writer, key, json_real_value(json)); break;
  case JSON_TRUE:
  case JSON_FALSE: write_boolean(writer, key, json_is_true(json)); break;
  case JSON_NULL: write_null(writer, key); break;
  }
}
