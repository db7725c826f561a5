/* Smooth noise for looks. It follows from a seed and a time alone, so it needs no state and takes
 * nothing from the game's generator. */
#pragma once

#include "base/random.h"
#include "engine/reflect/vector.h"

/* A generator of its own for each pair of numbers. */
static inline Random noise_generator(uint64_t seed, int64_t index) {
  Random mixer = {seed};
  mixer.state = random_next(&mixer) + (uint64_t)index;
  return (Random){random_next(&mixer)};
}

/* From -1 to 1. It has a new value at each whole `time`, and glides between them. */
static inline double noise_at(uint64_t seed, double time) {
  double whole = floor(time), part = time - whole;
  Random before = noise_generator(seed, (int64_t)whole);
  Random after = noise_generator(seed, (int64_t)whole + 1);
  double from = random_unit(&before), to = random_unit(&after);
  return 2 * (from + (to - from) * part * part * (3 - 2 * part)) - 1;
}
