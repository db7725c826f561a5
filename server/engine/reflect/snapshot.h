/* Snapshots: a game's plain data laid end to end. One is valid only in the process that made it.
 *
 * Each structure has one `transfer` function that both saves and restores it, so that the two can
 * never disagree. */
#pragma once

#include <assert.h>

#include "base/array.h"
#include "base/buffer.h"
#include "base/map.h"

typedef struct {
  Buffer *saving;        /* the snapshot to append to, or NULL when restoring */
  const char *restoring; /* the next bytes to read */
} Transfer;

static inline void transfer_bytes(Transfer *transfer, void *bytes, size_t size) {
  if (transfer->saving) {
    buffer_add(transfer->saving, bytes, size);
  } else if (size) {
    assert(transfer->restoring);
    memcpy(bytes, transfer->restoring, size);
    transfer->restoring += size;
  }
}

#define transfer_value(transfer, value) transfer_bytes(transfer, value, sizeof *(value))

/* Saving writes nothing to what is saved, so another thread may read that meanwhile. */
#define transfer_array(transfer, array)                                                            \
  (transfer_value(transfer, &(array)->count),                                                      \
   (array)->count                                                                                  \
       ? transfer_bytes(                                                                           \
             transfer, (transfer)->saving ? (array)->items : array_reserve(array, (array)->count), \
             (array)->count * array_item_size(array))                                              \
       : (void)0)

static inline void transfer_map(Transfer *transfer, Map *map) {
  uint32_t capacity = map->capacity;
  transfer_value(transfer, &map->count);
  transfer_value(transfer, &map->capacity);
  if (capacity != map->capacity)
    map->entries = memory_resize(map->entries, map->capacity, sizeof(MapEntry));
  transfer_bytes(transfer, map->entries, map->capacity * sizeof(MapEntry));
}
