/* A hash map from keys that are not 0 to values that are not 0. Zero is an empty map. */
#pragma once

#include "base/memory.h"

typedef struct {
  uint32_t key, value;
} MapEntry;

typedef struct {
  MapEntry *entries;
  uint32_t count, capacity;
} Map;

uint32_t map_get(const Map *map, uint32_t key);       /* 0 where the key is absent */
void map_set(Map *map, uint32_t key, uint32_t value); /* a value of 0 removes the key */
void map_free(Map *map);
