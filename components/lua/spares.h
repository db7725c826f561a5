/* Small blocks that a Lua state has freed, kept for it to use again. Its collector frees them by
 * the thousand, which is far more than the C library keeps at hand. */
#pragma once

#include "base/memory.h"

enum { SPARE_BINS = 16 };

typedef struct {
  void *first[SPARE_BINS]; /* by size; each block begins with the address of the next */
  size_t bytes;
} Spares;

/* As `realloc`, but it never fails. With a size of 0 it frees the block, and returns NULL. */
void *spares_resize(Spares *spares, void *block, size_t old_size, size_t size);

void spares_free(Spares *spares);
