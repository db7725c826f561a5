#include "components/steps/script_cache.h"

#include <assert.h>

enum { FIRST_SIZE = 16 };

/* The table's size is a power of two, and it is never more than half full. */
static CacheEntry *probe(const Heap *heap, const List *table, const CacheEntry *key) {
  CacheEntry *entries = list_items(heap, table, CacheEntry);
  assert(key->topic && table->count && !(table->count & (table->count - 1)));
  Random mixer = {((uint64_t)key->about << 32 | (uint32_t)key->detail) * 8 + (uint64_t)key->topic};
  for (uint64_t index = random_next(&mixer);; index++) {
    CacheEntry *entry = &entries[index & (table->count - 1)];
    if (!entry->topic ||
        (entry->topic == key->topic && entry->about == key->about && entry->detail == key->detail))
      return entry;
  }
}

static void grow(Heap *heap, List *table) {
  List larger = {0};
  list_resize(heap, &larger, MAX(FIRST_SIZE, (size_t)table->count * 2), sizeof(CacheEntry));
  for (uint32_t i = 0; i < table->count; i++) {
    const CacheEntry *entry = &list_items(heap, table, CacheEntry)[i];
    if (entry->topic) *probe(heap, &larger, entry) = *entry;
  }
  list_free(heap, table);
  *table = larger;
}

CacheEntry *script_cache_entry(Game *game, Scripting *scripting, CacheKind topic, Text about,
                               uint32_t detail) {
  Heap *heap = &game->world->heap;
  if ((uint32_t)scripting->cache_count >= scripting->cache_entries.count / 2)
    grow(heap, &scripting->cache_entries);
  CacheEntry key = {.topic = (int32_t)topic, .about = about, .detail = (int32_t)detail};
  CacheEntry *entry = probe(heap, &scripting->cache_entries, &key);
  if (entry->topic) return entry;
  *entry = key;
  scripting->cache_count++;
  return entry;
}
