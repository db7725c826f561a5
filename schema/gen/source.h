/* Reading a schema file. Any error in it ends the build, with its file and line. */
#pragma once

#include <jansson.h>

#include "base/arena.h"

typedef struct {
  const char *path;
  const char *text;
  const json_t *root;
  Arena *arena;
} Source;

/* The generator is short-lived, so a source is never freed. */
Source source_load(Arena *arena, const char *path);

/* Reports the line of `key` in `object`, or of the object itself where it has no such key. */
_Noreturn void source_fail(const Source *source, const json_t *object, const char *key,
                           const char *format, ...) PRINTF_LIKE(4);

/* `allowed` is words with a space between them. */
void source_allow_keys(const Source *source, const json_t *object, const char *allowed);

const char *source_string(const Source *source, const json_t *object, const char *key);
const char *source_optional_string(const Source *source, const json_t *object, const char *key);
bool source_flag(const Source *source, const json_t *object, const char *key);

/* NULL, which jansson treats as an empty array, where the key is absent. */
const json_t *source_array(const Source *source, const json_t *object, const char *key);
const json_t *source_strings(const Source *source, const json_t *object, const char *key);

/* One of the words in `allowed`; NULL where the key is absent. */
const char *source_word(const Source *source, const json_t *object, const char *key,
                        const char *allowed);

bool words_include(const char *words, const char *word);
