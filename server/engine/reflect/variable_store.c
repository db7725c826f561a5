#include "engine/reflect/variable_store.h"

Value store_get(const Store *store, const Texts *texts, Text name) {
  uint32_t place = name ? map_get(&store->index_by_name, text_folded(texts, name)) : 0;
  return place ? store->entries.items[place - 1].value : NO_VALUE;
}

static size_t value_size(const Texts *texts, Value value) {
  return value.kind == VALUE_TEXT ? text_length(texts, value.text) : 0;
}

static size_t entry_size(const Texts *texts, Text name, Value value) {
  return sizeof(StoreEntry) + 4 * sizeof(MapEntry) +
         2 * (sizeof(TextEntry) + text_length(texts, name)) + value_size(texts, value);
}

size_t store_growth(const Store *store, const Texts *texts, Text name, Value value) {
  uint32_t place = map_get(&store->index_by_name, text_folded(texts, name));
  if (!place) return value.kind == VALUE_NONE ? 0 : entry_size(texts, name, value);
  size_t size = value_size(texts, value);
  return size - MIN(size, value_size(texts, store->entries.items[place - 1].value));
}

void store_set(Store *store, const Texts *texts, Text name, Value value) {
  if (!name) return;
  uint32_t place = map_get(&store->index_by_name, text_folded(texts, name));
  if (place) {
    store->size += value_size(texts, value);
    store->size -= value_size(texts, store->entries.items[place - 1].value);
    store->entries.items[place - 1].value = value;
  } else if (value.kind != VALUE_NONE) {
    store->size += entry_size(texts, name, value);
    array_push(&store->entries, (StoreEntry){name, value});
    map_set(&store->index_by_name, text_folded(texts, name), (uint32_t)store->entries.count);
  }
}

void store_transfer(Transfer *transfer, Store *store) {
  transfer_array(transfer, &store->entries);
  transfer_value(transfer, &store->size);
  transfer_map(transfer, &store->index_by_name);
}

void store_free(Store *store) {
  array_free(&store->entries);
  map_free(&store->index_by_name);
  store->size = 0;
}
