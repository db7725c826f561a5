#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *block) {
  if (block) return block;
  fputs("diorama: out of memory\n", stderr);
  abort();
}

void *memory_zeroed(size_t count, size_t size) {
  return checked(calloc(MAX(count, 1), MAX(size, 1)));
}

void *memory_resize(void *block, size_t count, size_t size) {
  return checked(reallocarray(block, MAX(count, 1), MAX(size, 1)));
}

char *memory_copy_string(const char *string) { return checked(strdup(string)); }
