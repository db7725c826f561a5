/* A delta is a series of runs, each some bytes of the base and then some bytes of its own. Where an
 * array has changed its length all after it is shifted, so a long mismatch looks for its place. */
#include "run/search/delta.h"

#include <xxhash.h>

enum { WORD = 8, BLOCK = 128, WINDOW = 32, ALIGNMENT = 4, LONG_MISMATCH = 24 };

typedef struct {
  uint32_t from, copied, own;
} DeltaRun;

static uint32_t key_of(const char *window) { return (uint32_t)XXH3_64bits(window, WINDOW) | 1; }

DeltaBase delta_base_make(Buffer bytes) {
  DeltaBase base = {bytes};
  for (size_t at = 0; at + WINDOW <= bytes.length; at += ALIGNMENT)
    if (!map_get(&base.offsets, key_of(bytes.bytes + at)))
      map_set(&base.offsets, key_of(bytes.bytes + at), (uint32_t)at + 1);
  return base;
}

void delta_base_free(DeltaBase *base) {
  buffer_free(&base->bytes);
  map_free(&base->offsets);
}

static uint64_t word_at(const char *bytes) {
  uint64_t word;
  memcpy(&word, bytes, WORD);
  return word;
}

/* In whole words. */
static size_t common_length(const char *a, const char *b, size_t most) {
  size_t length = 0;
  while (length + BLOCK <= most && word_at(a + length) == word_at(b + length) &&
         memcmp(a + length, b + length, BLOCK) == 0)
    length += BLOCK;
  while (length + WORD <= most && word_at(a + length) == word_at(b + length)) length += WORD;
  return length;
}

/* How many bytes from `at` on are not worth copying. Moves `from` to where copying goes on. */
static size_t mismatch_length(const DeltaBase *base, const Buffer *bytes, size_t at, size_t *from) {
  const Buffer *old = &base->bytes;
  for (size_t length = WORD; at + length + WINDOW <= bytes->length; length += WORD) {
    const char *next = bytes->bytes + at + length;
    size_t found = *from + length;
    if (found + WINDOW > old->length || memcmp(next, old->bytes + found, (size_t)2 * WORD) != 0) {
      uint32_t known = length >= LONG_MISMATCH ? map_get(&base->offsets, key_of(next)) : 0;
      if (!known || memcmp(next, old->bytes + known - 1, WINDOW) != 0) continue;
      found = known - 1;
    }
    *from = found;
    return length;
  }
  return bytes->length - at;
}

void delta_pack(const DeltaBase *base, const Buffer *bytes, Buffer *packed) {
  for (size_t at = 0, from = 0; at < bytes->length;) {
    size_t most = MIN(bytes->length - at, base->bytes.length - from);
    DeltaRun run = {(uint32_t)from,
                    (uint32_t)common_length(bytes->bytes + at, base->bytes.bytes + from, most)};
    at += run.copied;
    from += run.copied;
    run.own = (uint32_t)mismatch_length(base, bytes, at, &from);
    buffer_add(packed, &run, sizeof run);
    buffer_add(packed, bytes->bytes + at, run.own);
    at += run.own;
  }
}

void delta_unpack(const DeltaBase *base, const char *packed, size_t length, Buffer *bytes) {
  bytes->length = 0;
  for (const char *at = packed; at < packed + length;) {
    DeltaRun run;
    memcpy(&run, at, sizeof run);
    buffer_add(bytes, base->bytes.bytes + run.from, run.copied);
    buffer_add(bytes, at + sizeof run, run.own);
    at += sizeof run + run.own;
  }
}
