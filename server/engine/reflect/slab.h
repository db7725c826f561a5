/* An array whose items never move: it grows by chunks, each twice the size of the one before.
 * Zero is an empty slab. The caller knows the size of an item. */
#pragma once

#include "engine/reflect/snapshot.h"

enum { SLAB_FIRST_BITS = 6, SLAB_FIRST = 1 << SLAB_FIRST_BITS, SLAB_CHUNKS = 25 };

typedef struct {
  uint32_t count;
  char *chunks[SLAB_CHUNKS];
} Slab;

/* Each aligned run of SLAB_FIRST items is contiguous. */
static inline void *slab_at(const Slab *slab, uint32_t index, size_t size) {
  uint32_t shifted = index + SLAB_FIRST;
  int top_bit = 31 - __builtin_clz(shifted);
  return slab->chunks[top_bit - SLAB_FIRST_BITS] + (shifted - (1U << top_bit)) * size;
}

/* Adds `count` contiguous items, skipping the rest of any chunk that is too small for them, and
 * returns the index of the first. They are not cleared. */
uint32_t slab_add(Slab *slab, uint32_t count, size_t size);

void slab_transfer(Transfer *transfer, Slab *slab, size_t size);
void slab_free(Slab *slab);
