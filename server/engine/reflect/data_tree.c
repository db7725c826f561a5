/* The tables of a data tree. */
#include "engine/reflect/data_tree.h"

enum { BEYOND_ANY_LIST = 1 << 20 };

Totals totals_of(const DataTable *table) {
  return (Totals){table->count, table->key_sum, table->key_bytes, table->value_bytes};
}

static void keep_totals(DataTable *table, const Totals *totals) {
  table->count = (uint32_t)totals->count;
  table->key_sum = totals->key_sum;
  table->key_bytes = (uint32_t)totals->key_bytes;
  table->value_bytes = (uint32_t)totals->value_bytes;
}

/* With its quotes and its colon. */
static size_t key_size(const Datum *key) {
  if (key->kind == DATUM_STRING)
    return datum_size(key, true) + 1 + (key->length && strchr("[$", *datum_chars(key)));
  if (key->kind != DATUM_ENTITY) return datum_size(key, true) + strlen("\"[]\":");
  Datum id = datum_integer(key->integer);
  return key_size(&id) + strlen("#");
}

void totals_add_key(Totals *totals, const Datum *key, int sign) {
  bool is_index = key->kind == DATUM_INTEGER && key->integer > 0 && key->integer < BEYOND_ANY_LIST;
  totals->count += (uint64_t)sign;
  totals->key_sum += (uint64_t)(sign * (is_index ? key->integer : BEYOND_ANY_LIST));
  totals->key_bytes += (uint64_t)(sign * (int64_t)key_size(key));
}

size_t totals_size(const Totals *totals) {
  return (size_t)(1 + MAX(totals->count, 1) + totals->value_bytes +
                  (totals_are_list(totals) ? 0 : totals->key_bytes));
}

/* The index among a map's cells at which the search for a key begins. */
static size_t home_of(const DataTable *table, uint64_t hash) {
  hash = (hash ^ hash >> 32) * UINT64_C(0x9E3779B97F4A7C15);
  return (size_t)(hash >> (64 - table->size_class)) & ~(size_t)1;
}

static bool is_long_key(const Heap *heap, Packed stored, const Datum *key) {
  Datum datum = packed_unpack(heap, stored);
  if (datum.kind != key->kind) return false;
  if (key->kind != DATUM_STRING) return datum.integer == key->integer;
  return datum.length == key->length && !memcmp(datum_chars(&datum), key->chars, key->length);
}

Packed *tree_find(const Heap *heap, const DataTable *table, const Datum *key) {
  if (!table->count || key->kind == DATUM_NIL || key->kind == DATUM_TABLE) return NULL;
  Packed *cells = tree_cells(heap, table);
  size_t count = tree_cell_count(table);
  if (!table->is_map) {
    bool is_inside = key->kind == DATUM_INTEGER && (uint64_t)key->integer - 1 < count;
    return is_inside && cells[key->integer - 1] ? &cells[key->integer - 1] : NULL;
  }
  Packed packed = datum_inline(key);
  uint64_t hash = packed ? packed : datum_hash(key);
  for (size_t at = home_of(table, hash); cells[at]; at = (at + 2) & (count - 1))
    if (packed ? cells[at] == packed
               : packed_hash(heap, cells[at]) == hash && is_long_key(heap, cells[at], key))
      return &cells[at + 1];
  return NULL;
}

Packed *tree_next(const Heap *heap, const DataTable *table, Packed *slot) {
  Packed *cells = tree_cells(heap, table);
  size_t stride = 1 + table->is_map, count = tree_cell_count(table);
  for (size_t at = slot ? (size_t)(slot - cells) + stride : table->is_map; at < count; at += stride)
    if (cells[at]) return &cells[at];
  return NULL;
}

Packed tree_new_table(Tree tree) {
  Packed table =
      (Packed)DATUM_TABLE << TAG_SHIFT | heap_take(tree.heap, heap_units_for(sizeof(DataTable)));
  *packed_table(tree.heap, table) = (DataTable){.holders = 1};
  return table;
}

static void note_place(Tree tree, Packed table, Packed key, Packed value) {
  if (packed_is_table(value))
    tree.data->layout = entry_hash(entry_hash(tree.data->layout, table), entry_hash(key, value));
}

void tree_replace(Tree tree, Packed packed, Packed *slot, Share old, Packed value) {
  DataTable *table = packed_table(tree.heap, packed);
  Packed key = tree_key_at(tree.heap, table, slot);
  uint64_t key_hash = packed_hash(tree.heap, key);
  Share share = packed_share(tree, value);
  table->hash += entry_hash(key_hash, share.hash) - entry_hash(key_hash, old.hash);
  table->value_bytes += (uint32_t)(share.size - old.size);
  if (value != *slot) note_place(tree, packed, key, value);
  *slot = value;
}

/* Moves later entries of the run back over the hole, so that no tombstones are needed. */
static void close_hole(const Heap *heap, const DataTable *table, size_t hole) {
  Packed *cells = tree_cells(heap, table);
  size_t mask = tree_cell_count(table) - 1;
  for (size_t at = (hole + 2) & mask; cells[at]; at = (at + 2) & mask) {
    size_t home = home_of(table, packed_hash(heap, cells[at]));
    if (((at - home) & mask) < ((at - hole) & mask)) continue;
    memcpy(&cells[hole], &cells[at], 2 * sizeof *cells);
    hole = at;
  }
  cells[hole] = cells[hole + 1] = 0;
}

void tree_remove(Tree tree, Packed packed, Packed key, Share old) {
  DataTable *table = packed_table(tree.heap, packed);
  Datum datum = packed_unpack(tree.heap, key);
  Packed *slot = tree_find(tree.heap, table, &datum);
  assert(slot);
  Totals totals = totals_of(table);
  totals_add_key(&totals, &datum, -1);
  totals.value_bytes -= old.size;
  keep_totals(table, &totals);
  table->hash -= entry_hash(packed_hash(tree.heap, key), old.hash);
  *slot = 0;
  if (table->is_map)
    close_hole(tree.heap, table, (size_t)(slot - tree_cells(tree.heap, table)) - 1);
  packed_release(tree, key);
}

static void store(const Heap *heap, const DataTable *table, Packed key, Packed value) {
  Packed *cells = tree_cells(heap, table);
  assert(cells && value);
  if (!table->is_map) {
    cells[(uint32_t)key - 1] = value;
    return;
  }
  size_t at = home_of(table, packed_hash(heap, key));
  while (cells[at]) at = (at + 2) & (tree_cell_count(table) - 1);
  cells[at] = key;
  cells[at + 1] = value;
}

/* A map that has come to hold a list stays a map until it must move anyway, so that opening and
 * closing a hole does not copy it each time. A map always has a free entry. */
void tree_reserve(Tree tree, Packed packed, size_t count, bool is_list) {
  DataTable *table = packed_table(tree.heap, packed), old = *table;
  size_t as_map = 2 * (count + count / 3 + 1), cells = tree_cell_count(table);
  size_t needed = table->is_map ? as_map : count;
  if ((table->is_map || is_list) && needed <= cells && cells <= 8 * (needed + 1)) return;
  uint32_t units = heap_units_for((is_list ? count : as_map) * sizeof(Packed));
  table->is_map = !is_list;
  table->size_class = (uint32_t)__builtin_ctz(units) + 1;
  table->block = heap_take(tree.heap, units);
  memset(slab_at(&tree.heap->units, table->block, HEAP_UNIT), 0, (size_t)units * HEAP_UNIT);
  each_packed (slot, tree.heap, &old)
    store(tree.heap, table, tree_key_at(tree.heap, &old, slot), *slot);
  if (old.size_class) heap_give_back(tree.heap, old.block, 1U << (old.size_class - 1));
}

void tree_add(Tree tree, Packed packed, Packed key, Packed value) {
  DataTable *table = packed_table(tree.heap, packed);
  Datum datum = packed_unpack(tree.heap, key);
  Share share = packed_share(tree, value);
  Totals totals = totals_of(table);
  totals_add_key(&totals, &datum, 1);
  totals.value_bytes += share.size;
  keep_totals(table, &totals);
  table->hash += entry_hash(packed_hash(tree.heap, key), share.hash);
  store(tree.heap, table, key, value);
  note_place(tree, packed, key, value);
}

void tree_set_root(Tree tree, Packed root) {
  packed_release(tree, tree.data->root);
  list_free(tree.heap, &tree.data->json);
  tree.data->root = root;
  note_place(tree, 0, 0, root);
}

static void measure(Tree tree, Packed packed) {
  if (!packed_is_table(packed)) return;
  DataTable *table = packed_table(tree.heap, packed);
  table->value_bytes = 0;
  each_packed (slot, tree.heap, table) {
    measure(tree, *slot);
    table->value_bytes += (uint32_t)packed_size(tree, *slot);
  }
}

void tree_measure_exactly(Tree tree) {
  tree.data->is_exact = true;
  measure(tree, tree.data->root);
}
