/* Scratch memory that is given back all at once. Zero is an empty arena. Nothing in it moves. */
#pragma once

#include "base/memory.h"

typedef struct ArenaBlock ArenaBlock;

typedef struct {
  ArenaBlock *newest;
  size_t used; /* of the newest block */
} Arena;

/* Zeroed, and aligned for any type. */
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
#define arena_new(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (count)))

/* A copy of `length` bytes, with a NUL after them. */
char *arena_copy(Arena *arena, const void *bytes, size_t length);
char *arena_string(Arena *arena, const char *string);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);

/* Keeps one block, so an arena that is reset for each frame or request stops allocating. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);
