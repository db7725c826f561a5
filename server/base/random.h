/* Seeded random numbers (SplitMix64): the same sequence on every machine. Not for secrets. */
#pragma once

#include <stdint.h>

typedef struct {
  uint64_t state; /* any value is a good seed */
} Random;

static inline uint64_t random_next(Random *random) {
  uint64_t bits = random->state += UINT64_C(0x9E3779B97F4A7C15);
  bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
  bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
  return bits ^ (bits >> 31);
}

/* From 0 to `bound` - 1; 0 when `bound` is 0. The bias is below 2^-32. */
static inline uint32_t random_below(Random *random, uint32_t bound) {
  uint64_t bits = random_next(random);
  uint64_t low = (bits & UINT32_MAX) * bound, high = (bits >> 32) * bound;
  return (uint32_t)((high + (low >> 32)) >> 32);
}

/* From 0 up to, but not including, 1. */
static inline double random_unit(Random *random) {
  return (double)(random_next(random) >> 11) * 0x1p-53;
}
