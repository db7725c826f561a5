/* Values by name, in any letter case: a game's flags, and its variables. Zero is an empty store. */
#pragma once

#include "engine/reflect/snapshot.h"
#include "engine/reflect/value.h"

typedef struct {
  Text name;
  Value value; /* NO_VALUE once it is cleared */
} StoreEntry;

typedef struct {
  Array(StoreEntry) entries; /* in the order in which they were first set */
  Map index_by_name;
  size_t size; /* in bytes, with its texts */
} Store;

Value store_get(const Store *store, const Texts *texts, Text name);
void store_set(Store *store, const Texts *texts, Text name, Value value);

/* What `store_set` would add to its size. */
size_t store_growth(const Store *store, const Texts *texts, Text name, Value value);

void store_transfer(Transfer *transfer, Store *store);
void store_free(Store *store);
