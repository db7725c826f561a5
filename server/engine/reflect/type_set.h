/* A set of component types, as one bit for each index in the registry. Zero is the empty set. */
#pragma once

#include "base/memory.h"

/* Raising TYPE_BITS is all that more types need. */
enum { TYPE_BITS = 7, MAX_TYPES = 1 << TYPE_BITS, TYPE_SET_WORDS = MAX_TYPES / 64 };

typedef struct {
  uint64_t words[TYPE_SET_WORDS];
} TypeSet;

static inline bool type_set_has(TypeSet set, uint32_t type) {
  return set.words[type / 64] >> (type % 64) & 1;
}

static inline void type_set_add(TypeSet *set, uint32_t type) {
  set->words[type / 64] |= UINT64_C(1) << (type % 64);
}

static inline void type_set_remove(TypeSet *set, uint32_t type) {
  set->words[type / 64] &= ~(UINT64_C(1) << (type % 64));
}

static inline TypeSet type_set_of(const uint32_t *types, size_t count) {
  TypeSet set = {0};
#pragma GCC unroll 16 /* so that constants give a constant */
  for (size_t i = 0; i < count; i++) type_set_add(&set, types[i]);
  return set;
}

/* The set of the types that are listed: TYPES(TYPE_TIMER, TYPE_WIRE). */
#define TYPES(...)                                                                                 \
  type_set_of((const uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})))

static inline TypeSet type_set_union(TypeSet a, TypeSet b) {
  for (int i = 0; i < TYPE_SET_WORDS; i++) a.words[i] |= b.words[i];
  return a;
}

static inline TypeSet type_set_common(TypeSet a, TypeSet b) {
  for (int i = 0; i < TYPE_SET_WORDS; i++) a.words[i] &= b.words[i];
  return a;
}

static inline TypeSet type_set_without(TypeSet a, TypeSet b) {
  for (int i = 0; i < TYPE_SET_WORDS; i++) a.words[i] &= ~b.words[i];
  return a;
}

static inline bool type_sets_overlap(TypeSet a, TypeSet b) {
  uint64_t common = 0;
  for (int i = 0; i < TYPE_SET_WORDS; i++) common |= a.words[i] & b.words[i];
  return common;
}

static inline bool type_set_is_empty(TypeSet set) { return !type_sets_overlap(set, set); }

/* The first type in the set that is not below `from`; MAX_TYPES if there is none. */
static inline uint32_t type_set_next(TypeSet set, uint32_t from) {
#pragma GCC unroll 16
  for (uint32_t word = 0; word < TYPE_SET_WORDS; word++) {
    if (word < from / 64) continue;
    uint64_t bits =
        word == from / 64 ? set.words[word] >> (from % 64) << (from % 64) : set.words[word];
    if (bits) return word * 64 + (uint32_t)__builtin_ctzll(bits);
  }
  return MAX_TYPES;
}

/* Each index in rising order. `set` is evaluated again at every step. */
#define each_type(type, set)                                                                       \
  for (uint32_t type = type_set_next(set, 0); (type) < MAX_TYPES;                                  \
       (type) = type_set_next(set, (type) + 1))
