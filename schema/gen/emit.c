#include "schema/gen/emit.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/json_writer.h"

static const char *keep(Arena *arena, Buffer *buffer) {
  const char *string = arena_copy(arena, buffer->bytes, buffer->length);
  buffer_free(buffer);
  return string;
}

static const char *separate_words(Arena *arena, const char *name, int (*recase)(int)) {
  Buffer out = {0};
  for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
    if (out.length && isupper(*at) && islower(at[-1])) buffer_add_char(&out, '_');
    buffer_add_char(&out, (char)recase(*at));
  }
  return keep(arena, &out);
}

const char *snake_case(Arena *arena, const char *name) {
  return separate_words(arena, name, tolower);
}

const char *upper_case(Arena *arena, const char *name) {
  return separate_words(arena, name, toupper);
}

const char *camel_case(Arena *arena, const char *name) {
  Buffer out = {0};
  for (const char *at = snake_case(arena, name); *at; at++) {
    bool starts_word = !out.length || at[-1] == '_';
    if (*at != '_') buffer_add_char(&out, (char)(starts_word ? toupper(*at) : *at));
  }
  return keep(arena, &out);
}

const char *c_string(Arena *arena, const char *string) {
  if (!string) return "NULL";
  Buffer out = {0};
  buffer_add_char(&out, '"');
  for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
    if (*at == '"' || *at == '\\' || *at == '?')
      buffer_format(&out, "\\%c", *at);
    else if (*at < 0x20)
      buffer_format(&out, "\\%03o", *at);
    else
      buffer_add_char(&out, (char)*at);
  }
  buffer_add_char(&out, '"');
  return keep(arena, &out);
}

const char *c_strings(Arena *arena, const json_t *strings) {
  if (!json_array_size(strings)) return "NULL";
  Buffer out = {0};
  buffer_add_string(&out, "(const char *const[]){");
  for (size_t i = 0; i < json_array_size(strings); i++)
    buffer_format(&out, "%s, ", c_string(arena, json_string_value(json_array_get(strings, i))));
  buffer_add_string(&out, "NULL}");
  return keep(arena, &out);
}

const char *c_json(Arena *arena, const json_t *json) {
  if (!json) return "NULL";
  Buffer text = {0};
  write_json(&(JsonWriter){.out = &text}, NULL, json);
  return c_string(arena, keep(arena, &text));
}

static bool file_holds(const char *path, const Buffer *text) {
  FILE *file = fopen(path, "rb");
  if (!file) return false;
  char *old = memory_zeroed(text->length + 1, 1);
  bool same = fread(old, 1, text->length + 1, file) == text->length &&
              memcmp(old, text->bytes, text->length) == 0;
  free(old);
  fclose(file);
  return same;
}

void emit_file(const char *directory, const char *name, Buffer *code) {
  Buffer path = {0}, text = {0};
  buffer_format(&path, "%s/%s", directory, name);
  buffer_format(&text, "/* Generated from schema/. Edit the schema, not this file. */\n%s",
                buffer_string(code));
  if (!file_holds(buffer_string(&path), &text)) {
    FILE *file = fopen(path.bytes, "wb");
    if (!file || fwrite(text.bytes, 1, text.length, file) != text.length || fclose(file) != 0) {
      fprintf(stderr, "%s: error: %s\n", path.bytes, strerror(errno));
      exit(EXIT_FAILURE);
    }
  }
  buffer_free(&path);
  buffer_free(&text);
  buffer_free(code);
}
