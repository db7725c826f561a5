#include "schema/gen/source.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"

static const char *read_file(Arena *arena, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) {
    fprintf(stderr, "%s: error: %s\n", path, strerror(errno));
    exit(EXIT_FAILURE);
  }
  Buffer text = {0};
  for (size_t got; (got = fread(buffer_reserve(&text, BUFSIZ), 1, BUFSIZ, file));)
    text.length += got;
  fclose(file);
  const char *copy = arena_copy(arena, text.bytes, text.length);
  buffer_free(&text);
  return copy;
}

Source source_load(Arena *arena, const char *path) {
  Source source = {.path = path, .text = read_file(arena, path), .arena = arena};
  json_error_t error;
  source.root = json_loads(source.text, JSON_REJECT_DUPLICATES, &error);
  if (!source.root) {
    fprintf(stderr, "%s:%d: error: %s\n", path, error.line, error.text);
    exit(EXIT_FAILURE);
  }
  return source;
}

/* jansson keeps no positions, but it keeps order: the n-th `{` or `:` outside a string in the text
 * is the n-th object or key of a walk. This counts them up to the one that is wanted. */
static bool count_marks(const json_t *json, const json_t *object, const char *key, size_t *marks) {
  for (size_t i = 0; i < json_array_size(json); i++)
    if (count_marks(json_array_get(json, i), object, key, marks)) return true;
  if (!json_is_object(json)) return false;
  ++*marks;
  if (json == object && !(key && json_object_get(object, key))) return true;
  const char *name;
  json_t *member;
  json_object_foreach ((json_t *)json, name, member) {
    ++*marks;
    if (json == object && strcmp(name, key) == 0) return true;
    if (count_marks(member, object, key, marks)) return true;
  }
  return false;
}

static int line_of(const Source *source, const json_t *object, const char *key) {
  size_t marks = 0;
  if (!count_marks(source->root, object, key, &marks)) return 1;
  int line = 1;
  bool in_string = false;
  for (const char *at = source->text; *at && marks; at++) {
    if (*at == '\n')
      line++;
    else if (*at == '\\')
      at++;
    else if (*at == '"')
      in_string = !in_string;
    else if (!in_string && (*at == '{' || *at == ':'))
      marks--;
  }
  return line;
}

void source_fail(const Source *source, const json_t *object, const char *key, const char *format,
                 ...) {
  fprintf(stderr, "%s:%d: error: ", source->path, line_of(source, object, key));
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  exit(EXIT_FAILURE);
}

bool words_include(const char *words, const char *word) {
  for (const char *at = words; *at; at += strspn(at, " ")) {
    size_t length = strcspn(at, " ");
    if (length == strlen(word) && memcmp(at, word, length) == 0) return true;
    at += length;
  }
  return false;
}

void source_allow_keys(const Source *source, const json_t *object, const char *allowed) {
  if (!json_is_object(object)) source_fail(source, object, NULL, "expected an object");
  const char *key;
  json_t *member;
  json_object_foreach ((json_t *)object, key, member)
    if (!words_include(allowed, key))
      source_fail(source, object, key, "unknown key \"%s\"; the keys are: %s", key, allowed);
}

const char *source_optional_string(const Source *source, const json_t *object, const char *key) {
  const json_t *member = json_object_get(object, key);
  if (member && !json_string_length(member))
    source_fail(source, object, key, "\"%s\" must be a string that is not empty", key);
  return json_string_value(member);
}

const char *source_string(const Source *source, const json_t *object, const char *key) {
  const char *string = source_optional_string(source, object, key);
  if (!string) source_fail(source, object, key, "\"%s\" is missing", key);
  return string;
}

bool source_flag(const Source *source, const json_t *object, const char *key) {
  const json_t *member = json_object_get(object, key);
  if (member && !json_is_boolean(member))
    source_fail(source, object, key, "\"%s\" must be true or false", key);
  return json_is_true(member);
}

const json_t *source_array(const Source *source, const json_t *object, const char *key) {
  const json_t *member = json_object_get(object, key);
  if (member && !json_is_array(member))
    source_fail(source, object, key, "\"%s\" must be an array", key);
  return member;
}

const json_t *source_strings(const Source *source, const json_t *object, const char *key) {
  const json_t *array = source_array(source, object, key);
  for (size_t i = 0; i < json_array_size(array); i++)
    if (!json_is_string(json_array_get(array, i)))
      source_fail(source, object, key, "\"%s\" must hold only strings", key);
  return array;
}

const char *source_word(const Source *source, const json_t *object, const char *key,
                        const char *allowed) {
  const char *word = source_optional_string(source, object, key);
  if (word && !words_include(allowed, word))
    source_fail(source, object, key, "\"%s\" is not a known %s; use one of: %s", word, key,
                allowed);
  return word;
}
