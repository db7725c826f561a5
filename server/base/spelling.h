/* Comparing names as people type them: case folding, wildcards, and "Did you mean" for typos. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* Whether a byte of UTF-8 belongs to a word: an ASCII letter, or part of any other character. */
bool spelling_is_letter(char byte);

/* Appends the text with its case folded (by Unicode's rules, in NFC). */
void spelling_fold(Buffer *out, const char *chars, size_t length);

/* Whether two of the program's own names are equal, whatever their ASCII case, spaces, hyphens and
 * underscores: "End Turn" is "EndTurn", and "on_load" is "onLoad". */
bool spelling_same(const char *a, const char *b);

/* Whether `name` fits `pattern`, in which `*` stands for any text. ASCII case is ignored. */
bool spelling_matches(const char *pattern, const char *name);

/* Keeps the names that are nearest to one that was not found. Set `wanted`, offer each valid name
 * (they are borrowed), then explain. */
typedef struct {
  const char *wanted;
  size_t count;
  struct {
    const char *name;
    size_t distance;
  } best[ERROR_MAX_CHOICES];
} Nearest;

void nearest_offer(Nearest *nearest, const char *name);

/* The nearest name, if it is near enough to be a typo; else NULL. */
const char *nearest_typo(const Nearest *nearest);

/* Adds the names to a filled error as its choices, and to its message a sentence that proposes
 * them. Returns false, like `error_set`. */
bool nearest_explain(const Nearest *nearest, Error *error);
