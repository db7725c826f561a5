#include "base/map.h"

#include <stdlib.h>

static uint32_t home_of(const Map *map, uint32_t key) {
  return (uint32_t)((key * UINT64_C(0x9E3779B97F4A7C15)) >> 32) & (map->capacity - 1);
}

/* Where the key is, or the empty entry where it would go. */
static uint32_t probe(const Map *map, uint32_t key) {
  assert(map->count < map->capacity);
  uint32_t at = home_of(map, key);
  while (map->entries[at].key && map->entries[at].key != key) at = (at + 1) & (map->capacity - 1);
  return at;
}

static void grow(Map *map) {
  Map old = *map;
  map->capacity = MAX(old.capacity * 2, 16);
  map->entries = memory_zeroed(map->capacity, sizeof(MapEntry));
  for (uint32_t i = 0; i < old.capacity; i++)
    if (old.entries[i].key) map->entries[probe(map, old.entries[i].key)] = old.entries[i];
  free(old.entries);
}

/* Moves later entries of the run back over the hole, so that no tombstones are needed. */
static void remove_at(Map *map, uint32_t hole) {
  uint32_t mask = map->capacity - 1;
  for (uint32_t at = (hole + 1) & mask; map->entries[at].key; at = (at + 1) & mask) {
    if (((at - home_of(map, map->entries[at].key)) & mask) < ((at - hole) & mask)) continue;
    map->entries[hole] = map->entries[at];
    hole = at;
  }
  map->entries[hole] = (MapEntry){0};
  map->count--;
}

uint32_t map_get(const Map *map, uint32_t key) {
  return map->count ? map->entries[probe(map, key)].value : 0;
}

void map_set(Map *map, uint32_t key, uint32_t value) {
  assert(key || !value);
  if (!value) {
    if (map_get(map, key)) remove_at(map, probe(map, key));
    return;
  }
  if (map->count >= map->capacity / 2) grow(map);
  MapEntry *entry = &map->entries[probe(map, key)];
  if (!entry->key) map->count++;
  *entry = (MapEntry){key, value};
}

void map_free(Map *map) {
  free(map->entries);
  *map = (Map){0};
}
