#include "engine/reflect/heap.h"

/* A free block holds the next free block of its size, as its offset + 1. */
static uint32_t *link_in(const Heap *heap, uint32_t offset) {
  return slab_at(&heap->units, offset, HEAP_UNIT);
}

uint32_t heap_take(Heap *heap, uint32_t units) {
  uint32_t *first_free = &heap->free_blocks[__builtin_ctz(units)];
  heap->units_in_use += units;
  if (!*first_free) return slab_add(&heap->units, units, HEAP_UNIT);
  uint32_t offset = *first_free - 1;
  *first_free = *link_in(heap, offset);
  return offset;
}

void heap_give_back(Heap *heap, uint32_t offset, uint32_t units) {
  uint32_t *first_free = &heap->free_blocks[__builtin_ctz(units)];
  *link_in(heap, offset) = *first_free;
  *first_free = offset + 1;
  heap->units_in_use -= units;
}

void list_free(Heap *heap, List *list) {
  if (list->units) heap_give_back(heap, list->offset, list->units);
  *list = (List){0};
}

static void move_to_larger_block(Heap *heap, List *list, size_t bytes, size_t item_size) {
  uint32_t units = heap_units_for(bytes);
  List moved = {list->count, heap_take(heap, units), units};
  if (list->units)
    memcpy(list_bytes(heap, &moved), list_bytes(heap, list), list->count * item_size);
  list_free(heap, list);
  *list = moved;
}

void *list_resize(Heap *heap, List *list, size_t count, size_t item_size) {
  if (count * item_size > (size_t)list->units * HEAP_UNIT)
    move_to_larger_block(heap, list, count * item_size, item_size);
  char *items = list_bytes(heap, list);
  if (items && count > list->count)
    memset(items + list->count * item_size, 0, (count - list->count) * item_size);
  list->count = (uint32_t)count;
  return items;
}

void list_remove(Heap *heap, List *list, size_t index, size_t item_size) {
  char *item = (char *)slab_at(&heap->units, list->offset, HEAP_UNIT) + index * item_size;
  memmove(item, item + item_size, (--list->count - index) * item_size);
}

void heap_transfer(Transfer *transfer, Heap *heap) {
  slab_transfer(transfer, &heap->units, HEAP_UNIT);
  transfer_value(transfer, &heap->units_in_use);
  transfer_value(transfer, &heap->free_blocks);
}

void heap_free(Heap *heap) { slab_free(&heap->units); }
