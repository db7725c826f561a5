#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK = 2048, LARGEST_USUAL_BLOCK = 1 << 20 };

struct ArenaBlock {
  ArenaBlock *older;
  size_t size;
  alignas(max_align_t) char bytes[];
};

static void add_block(Arena *arena, size_t at_least) {
  size_t usual = arena->newest ? MIN(arena->newest->size * 2, LARGEST_USUAL_BLOCK) : FIRST_BLOCK;
  size_t size = MAX(at_least, usual);
  ArenaBlock *block = memory_resize(NULL, 1, sizeof *block + size);
  block->older = arena->newest;
  block->size = size;
  *arena = (Arena){.newest = block};
}

static void free_blocks(ArenaBlock *block) {
  while (block) {
    ArenaBlock *older = block->older;
    free(block);
    block = older;
  }
}

void *arena_alloc(Arena *arena, size_t size) {
  size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
  if (!arena->newest || size > arena->newest->size - arena->used) add_block(arena, size);
  char *start = arena->newest->bytes + arena->used;
  arena->used += size;
  return memset(start, 0, size);
}

char *arena_copy(Arena *arena, const void *bytes, size_t length) {
  char *copy = arena_alloc(arena, length + 1);
  if (length) memcpy(copy, bytes, length);
  return copy;
}

char *arena_string(Arena *arena, const char *string) {
  return arena_copy(arena, string, strlen(string));
}

char *arena_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *string = arena_alloc(arena, size);
  va_start(arguments, format);
  vsnprintf(string, size, format, arguments);
  va_end(arguments);
  return string;
}

void arena_reset(Arena *arena) {
  if (!arena->newest || arena->newest->size > LARGEST_USUAL_BLOCK) {
    arena_free(arena);
    return;
  }
  free_blocks(arena->newest->older);
  arena->newest->older = NULL;
  arena->used = 0;
}

void arena_free(Arena *arena) {
  free_blocks(arena->newest);
  *arena = (Arena){0};
}
