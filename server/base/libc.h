/* String and sorting functions that POSIX.1-2008, which the program is compiled against, lacks. */
#pragma once

#include <stddef.h>
#include <string.h>

/* glibc, musl, wasi-libc and the BSDs all have these, but hide them in a strict POSIX build. */
/* NOLINTBEGIN(readability-redundant-declaration,readability-inconsistent-declaration-*) */
void *memmem(const void *bytes, size_t length, const void *wanted, size_t wanted_length);
char *strcasestr(const char *string, const char *wanted);
char *strsep(char **rest, const char *separators);
/* NOLINTEND(readability-redundant-declaration,readability-inconsistent-declaration-*) */

/* The first `c` in the string, or else its terminating NUL. */
static inline char *string_find_or_end(const char *string, char c) {
  const char *found = strchr(string, c);
  return (char *)(found ? found : string + strlen(string));
}

/* The last `c` among the bytes, or NULL. */
static inline const char *bytes_find_last(const char *bytes, char c, size_t length) {
  while (length--)
    if (bytes[length] == c) return bytes + length;
  return NULL;
}

/* As `strcmp`, but runs of digits compare as numbers: "r9" is before "r10", "0.9" before "0.10". */
int string_compare_natural(const char *a, const char *b);

/* `qsort` with a context for the comparison. C libraries disagree on the arguments of theirs. */
typedef int ContextCompare(const void *a, const void *b, void *context);
void sort_with_context(void *items, size_t count, size_t size, ContextCompare *compare,
                       void *context);
