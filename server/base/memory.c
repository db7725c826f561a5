#include "base/memory.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

static void *checked(void *block) {
  if (block) return block;
  fputs("diorama: out of memory\n", stderr);
  abort();
}

void *memory_zeroed(size_t count, size_t size) {
  return checked(calloc(MAX(count, 1), MAX(size, 1)));
}

void *memory_resize(void *block, size_t count, size_t size) {
  size_t bytes;
  return checked(__builtin_mul_overflow(count, size, &bytes) ? NULL
                                                             : realloc(block, MAX(bytes, 1)));
}

char *memory_copy_string(const char *string) { return checked(strdup(string)); }

static void *allocate(size_t size) { return checked(malloc(size)); }

void memory_check_json_allocations(void) { json_set_alloc_funcs(allocate, free); }
