#include "components/lua/spares.h"

#include <stdlib.h>
#include <string.h>

#ifdef NDEBUG
enum { MOST_SPARE_BYTES = 512 << 10 };
#else
enum { MOST_SPARE_BYTES = 0 }; /* a sanitizer has to see each block go */
#endif

/* Bins hold 8, 24, 40… bytes, which `malloc` gives with no waste. */
static size_t bin_of(size_t size) { return (size + 7) / 16; }
static size_t capacity_of(size_t bin) { return bin * 16 + 8; }

static inline void *take(Spares *spares, size_t size) {
  size_t bin = bin_of(size);
  if (bin >= SPARE_BINS) return memory_resize(NULL, size, 1);
  void **block = spares->first[bin];
  if (!block) return memory_resize(NULL, capacity_of(bin), 1);
  spares->first[bin] = *block;
  spares->bytes -= capacity_of(bin);
  return block;
}

static inline void give_back(Spares *spares, void **block, size_t size) {
  size_t bin = bin_of(size);
  if (bin >= SPARE_BINS || spares->bytes + capacity_of(bin) > MOST_SPARE_BYTES) {
    free(block);
    return;
  }
  *block = spares->first[bin];
  spares->first[bin] = block;
  spares->bytes += capacity_of(bin);
}

void *spares_resize(Spares *spares, void *block, size_t old_size, size_t size) {
  if (!block) return size ? take(spares, size) : NULL;
  if (bin_of(MIN(old_size, size)) >= SPARE_BINS) return memory_resize(block, size, 1);
  void *moved = size ? memcpy(take(spares, size), block, MIN(old_size, size)) : NULL;
  give_back(spares, block, old_size);
  return moved;
}

void spares_free(Spares *spares) {
  for (size_t bin = 0; bin < SPARE_BINS; bin++) {
    for (void **block; (block = spares->first[bin]); free(block)) spares->first[bin] = *block;
  }
  spares->bytes = 0;
}
