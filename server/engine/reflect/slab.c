#include "engine/reflect/slab.h"

static uint32_t chunk_size(int chunk) { return (uint32_t)SLAB_FIRST << chunk; }
static uint32_t chunk_start(int chunk) { return chunk_size(chunk) - SLAB_FIRST; }

static char *chunk_bytes(Slab *slab, int chunk, size_t size) {
  if (chunk >= SLAB_CHUNKS) abort(); /* two billion items: no limit lets a World get there */
  if (!slab->chunks[chunk]) slab->chunks[chunk] = memory_zeroed(chunk_size(chunk), size);
  return slab->chunks[chunk];
}

uint32_t slab_add(Slab *slab, uint32_t count, size_t size) {
  int chunk = 31 - __builtin_clz(slab->count + SLAB_FIRST) - SLAB_FIRST_BITS;
  for (chunk_bytes(slab, chunk, size); slab->count + count > chunk_start(chunk + 1);) {
    chunk_bytes(slab, ++chunk, size);
    slab->count = chunk_start(chunk);
  }
  slab->count += count;
  return slab->count - count;
}

void slab_transfer(Transfer *transfer, Slab *slab, size_t size) {
  transfer_value(transfer, &slab->count);
  for (int chunk = 0; chunk_start(chunk) < slab->count; chunk++) {
    size_t used = MIN(slab->count - chunk_start(chunk), chunk_size(chunk));
    transfer_bytes(transfer, chunk_bytes(slab, chunk, size), used * size);
  }
}

void slab_free(Slab *slab) {
  for (int chunk = 0; chunk < SLAB_CHUNKS; chunk++) free(slab->chunks[chunk]);
  *slab = (Slab){0};
}
