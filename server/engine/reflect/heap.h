/* A World's own heap, for lists that grow as the game runs. A List holds an offset and not a
 * pointer, so it is snapshotted with everything else. A list's items move only when that list
 * grows. The engine frees a component's lists with it. */
#pragma once

#include "engine/reflect/slab.h"

enum { HEAP_UNIT = 16, HEAP_CLASSES = 28 };

typedef struct {
  Slab units;
  uint32_t units_in_use;
  uint32_t free_blocks[HEAP_CLASSES]; /* of 2^n units; each holds the offset of the next */
} Heap;

/* A block has 2^n units, and is known by its offset. */
static inline uint32_t heap_units_for(size_t bytes) {
  return bytes <= HEAP_UNIT ? 1 : 2U << (31 - __builtin_clz((uint32_t)((bytes - 1) / HEAP_UNIT)));
}

uint32_t heap_take(Heap *heap, uint32_t units); /* it is not cleared */
void heap_give_back(Heap *heap, uint32_t offset, uint32_t units);

/* Zero is an empty list. To shorten one, lower its count. */
typedef struct {
  uint32_t count;
  uint32_t offset, units;
} List;

static inline void *list_bytes(const Heap *heap, const List *list) {
  return list->units ? slab_at(&heap->units, list->offset, HEAP_UNIT) : NULL;
}

/* Sets the count, zeroes the items that are new, and returns the first item of the list. */
void *list_resize(Heap *heap, List *list, size_t count, size_t item_size);

/* Closes the gap, so the order is kept. */
void list_remove(Heap *heap, List *list, size_t index, size_t item_size);

void list_free(Heap *heap, List *list);

static inline void *list_add(Heap *heap, List *list, size_t item_size) {
  size_t index = list->count;
  return (char *)list_resize(heap, list, index + 1, item_size) + index * item_size;
}

#define list_items(heap, list, Type) ((Type *)list_bytes(heap, list))

/* A new, zeroed last item: `*list_push(heap, &touching, Entity) = other`. */
#define list_push(heap, list, Type) ((Type *)list_add(heap, list, sizeof(Type)))

void heap_transfer(Transfer *transfer, Heap *heap);
void heap_free(Heap *heap);
