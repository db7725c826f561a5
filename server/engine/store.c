#include "engine/store.h"

Value store_get(const Store *store, const Texts *texts, Text name) {
  uint32_t place = name ? map_get(&store->index_by_name, text_folded(texts, name)) : 0;
  return place ? store->entries.items[place - 1].value : NO_VALUE;
}

void store_set(Store *store, const Texts *texts, Text name, Value value) {
  if (!name) return;
  uint32_t place = map_get(&store->index_by_name, text_folded(texts, name));
  if (place) {
    store->entries.items[place - 1].value = value;
  } else if (value.kind != VALUE_NONE) {
    array_push(&store->entries, (Stored){name, value});
    map_set(&store->index_by_name, text_folded(texts, name), (uint32_t)store->entries.count);
  }
}

void store_transfer(Transfer *transfer, Store *store) {
  transfer_array(transfer, &store->entries);
  transfer_map(transfer, &store->index_by_name);
}

void store_free(Store *store) {
  array_free(&store->entries);
  map_free(&store->index_by_name);
}
