#include "base/libc.h"

#include <stdlib.h>

int string_compare_natural(const char *a, const char *b) {
  for (;; a++, b++) {
    size_t a_digits = strspn(a, "0123456789"), b_digits = strspn(b, "0123456789");
    if (a_digits && b_digits && a_digits != b_digits) return a_digits < b_digits ? -1 : 1;
    if (*a != *b || !*a) return (unsigned char)*a - (unsigned char)*b;
  }
}

typedef struct {
  ContextCompare *compare;
  void *context;
} Comparison;

static _Thread_local Comparison current;

static int compare_with_current(const void *a, const void *b) {
  return current.compare(a, b, current.context);
}

void sort_with_context(void *items, size_t count, size_t size, ContextCompare *compare,
                       void *context) {
  Comparison outer = current; /* a comparison may itself sort */
  current = (Comparison){compare, context};
  if (count) qsort(items, count, size, compare_with_current);
  current = outer;
}
