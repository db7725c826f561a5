#include "base/spelling.h"

#include <stdlib.h>
#include <utf8proc.h>

enum { COMPARED_LENGTH = 48, NAMES_IN_A_SENTENCE = 8 };

static char lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); }

static bool is_ascii(const char *chars, size_t length) {
  for (size_t i = 0; i < length; i++)
    if ((unsigned char)chars[i] >= 0x80) return false;
  return true;
}

void spelling_fold(Buffer *out, const char *chars, size_t length) {
  utf8proc_uint8_t *folded = NULL;
  utf8proc_ssize_t size = -1;
  if (!is_ascii(chars, length))
    size = utf8proc_map((const utf8proc_uint8_t *)chars, (utf8proc_ssize_t)length, &folded,
                        UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
  if (size >= 0)
    buffer_add(out, folded, (size_t)size);
  else
    for (size_t i = 0; i < length; i++) buffer_add_char(out, lower(chars[i]));
  free(folded);
}

static const char *skip_separators(const char *at) {
  while (*at == ' ' || *at == '_' || *at == '-') at++;
  return at;
}

static bool is_ascii_letter(char c) { return (unsigned)((c | ' ') - 'a') < 26; }

bool spelling_is_letter(char byte) { return is_ascii_letter(byte) || (byte & 0x80); }

bool spelling_same(const char *a, const char *b) {
  if (is_ascii_letter(*a) && is_ascii_letter(*b) && lower(*a) != lower(*b))
    return false; /* the usual case */
  for (;; a++, b++) {
    a = skip_separators(a);
    b = skip_separators(b);
    if (lower(*a) != lower(*b)) return false;
    if (!*a) return true;
  }
}

bool spelling_matches(const char *pattern, const char *name) {
  const char *after_star = NULL, *retry = NULL;
  while (*name) {
    if (*pattern == '*') {
      after_star = ++pattern;
      retry = name;
    } else if (lower(*pattern) == lower(*name)) {
      pattern++;
      name++;
    } else if (after_star) {
      pattern = after_star;
      name = ++retry;
    } else {
      return false;
    }
  }
  return !pattern[strspn(pattern, "*")];
}

/* Insertions, deletions, changes and swaps of neighbours, in any case. */
static size_t edit_distance(const char *a, const char *b) {
  size_t rows = strnlen(a, COMPARED_LENGTH), columns = strnlen(b, COMPARED_LENGTH);
  unsigned char cost[COMPARED_LENGTH + 1][COMPARED_LENGTH + 1];
  for (size_t i = 0; i <= rows; i++) {
    for (size_t j = 0; j <= columns; j++) {
      int best = (int)(i + j);
      if (i && j) {
        best = cost[i - 1][j - 1] + (lower(a[i - 1]) != lower(b[j - 1]));
        best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
      }
      if (i > 1 && j > 1 && lower(a[i - 1]) == lower(b[j - 2]) &&
          lower(a[i - 2]) == lower(b[j - 1]))
        best = MIN(best, cost[i - 2][j - 2] + 1);
      cost[i][j] = (unsigned char)best;
    }
  }
  return cost[rows][columns];
}

/* One name inside the other ("Turn" for "TurnOrder") counts as close. */
static size_t distance_between(const char *wanted, const char *name) {
  size_t distance = edit_distance(wanted, name);
  bool is_long_enough = strnlen(wanted, 3) == 3 && strnlen(name, 3) == 3;
  if (distance > 2 && is_long_enough && (strcasestr(name, wanted) || strcasestr(wanted, name)))
    return 2;
  return distance;
}

void nearest_offer(Nearest *nearest, const char *name) {
  for (size_t i = 0; i < nearest->count; i++)
    if (strcmp(nearest->best[i].name, name) == 0) return;
  size_t distance = distance_between(nearest->wanted, name);
  size_t at = nearest->count;
  if (at < COUNT_OF(nearest->best)) nearest->count++;
  for (; at && nearest->best[at - 1].distance > distance; at--)
    if (at < nearest->count) nearest->best[at] = nearest->best[at - 1];
  if (at == nearest->count) return;
  nearest->best[at].name = name;
  nearest->best[at].distance = distance;
}

const char *nearest_typo(const Nearest *nearest) {
  size_t allowed = MIN((strnlen(nearest->wanted, COMPARED_LENGTH) + 2) / 3, 3);
  return nearest->count && nearest->best[0].distance <= allowed ? nearest->best[0].name : NULL;
}

bool nearest_explain(const Nearest *nearest, Error *error) {
  for (size_t i = 0; i < nearest->count; i++) error_add_choice(error, nearest->best[i].name);
  const char *typo = nearest_typo(nearest);
  if (typo) {
    error_append(error, " Did you mean \"%.100s\"?", typo);
  } else if (nearest->count) {
    size_t shown = MIN(nearest->count, NAMES_IN_A_SENTENCE);
    error_append(error, shown < nearest->count ? " The nearest are" : " What there is:");
    for (size_t i = 0; i < shown; i++)
      error_append(error, " %.60s%s", nearest->best[i].name, i + 1 < shown ? "," : ".");
  }
  return false;
}
