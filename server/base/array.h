/* Growable arrays of any type. Zero is the empty array. The macros may evaluate
 * `array` and `index` more than once. */
#pragma once

#include <stdlib.h>

#include "base/memory.h"

#define Array(Type)                                                                                \
  struct {                                                                                         \
    Type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }

static inline void *array_grown(void *items, size_t *capacity, size_t wanted, size_t size) {
  if (items && wanted <= *capacity) return items;
  *capacity = MAX(MAX(wanted, *capacity * 2), 8);
  return memory_resize(items, *capacity, size);
}

#define array_item_size(array) sizeof(__typeof__(*(array)->items))

#define array_reserve(array, wanted)                                                               \
  ((array)->items = array_grown((array)->items, &(array)->capacity, wanted, array_item_size(array)))

#define array_push(array, ...)                                                                     \
  (array_reserve(array, (array)->count + 1), (array)->items[(array)->count] = (__VA_ARGS__),       \
   (void)(array)->count++)

#define array_last(array) ((array)->items[(assert((array)->count), (array)->count - 1)])
#define array_pop(array) ((array)->items[(assert((array)->count), --(array)->count)])

/* Closes the gap, so the order is kept. */
#define array_remove(array, index)                                                                 \
  (assert((size_t)(index) < (array)->count),                                                       \
   (void)memmove((array)->items + (index), (array)->items + (index) + 1,                           \
                 (--(array)->count - (index)) * array_item_size(array)))

/* Makes `to` equal to `from`, in the memory that it already has where that is enough. */
#define array_assign(to, from)                                                                     \
  ((to)->count = (from)->count, (to)->count                                                        \
                                    ? (void)memcpy(array_reserve(to, (to)->count), (from)->items,  \
                                                   (to)->count * array_item_size(to))              \
                                    : (void)0)

#define array_free(array) (free((array)->items), (void)memset(array, 0, sizeof(*(array))))

/* `item` points at each item in turn. The array must not grow meanwhile. */
#define array_each(item, array)                                                                    \
  for (__typeof__(*(array)->items) *item = (array)->items;                                         \
       (item) && (item) < (array)->items + (array)->count; (item)++)

/* Removes `item`, which the array must hold, and keeps the order. It searches from the end. */
#define array_remove_item(array, item)                                                             \
  do {                                                                                             \
    size_t found_at = (array)->count - 1;                                                          \
    while ((array)->items[found_at] != (item)) found_at--;                                         \
    array_remove(array, found_at);                                                                 \
  } while (0)
