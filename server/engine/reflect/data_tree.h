/* A script's values as a tree of tables in a World's heap, so that one entry can be read or changed
 * without a look at the rest. Each table keeps its hash and its size as JSON up to date; both
 * depend only on what it holds. The tree is plain data, and is snapshotted with the heap. */
#pragma once

#include "base/random.h"
#include "engine/reflect/data.h"

enum { LONG_STRING = 4096, SHORT_STRING = 6 };

typedef enum {
  DATUM_NIL,
  DATUM_BOOLEAN,
  DATUM_INTEGER,
  DATUM_ENTITY, /* by id */
  DATUM_STRING,
  DATUM_TABLE,
  DATUM_FLOAT, /* finite */
} DatumKind;

/* A key or a value, laid out for use. */
typedef struct {
  DatumKind kind;
  uint32_t length;
  union {
    int64_t integer; /* also of a boolean or an entity */
    double number;
    const char *chars; /* borrowed; NULL where they are in `small` */
  };
  char small[SHORT_STRING];
} Datum;

static inline const char *datum_chars(const Datum *datum) {
  return datum->chars ? datum->chars : datum->small;
}

static inline Datum datum_integer(int64_t n) { return (Datum){DATUM_INTEGER, .integer = n}; }

static inline Datum datum_string(const char *chars, size_t length) {
  return (Datum){DATUM_STRING, (uint32_t)length, .chars = chars};
}

/* A key or a value as it is stored. Zero is nil. A float is its bits with the exponent inverted,
 * which leaves the 16 lowest values of the top two bytes to tag all else. What does not fit in the
 * other six bytes has a block of the heap. */
typedef uint64_t Packed;

enum { TAG_SHIFT = 48, TAG_LONG_STRING = DATUM_FLOAT, TAG_LONG_INTEGER, TAG_COUNT = 16 };

static inline bool packed_is_table(Packed packed) { return packed >> TAG_SHIFT == DATUM_TABLE; }

/* Whether it is a table, a long string or a long integer. */
static inline bool packed_has_block(Packed packed) {
  return packed >> TAG_SHIFT >= DATUM_TABLE && packed >> TAG_SHIFT <= TAG_LONG_INTEGER;
}

/* What a table's entries add up to. */
typedef struct {
  uint64_t count;
  uint64_t key_sum; /* which is least where the keys are 1 to `count` */
  uint64_t key_bytes, value_bytes;
} Totals;

/* A list holds values; a map holds keys and values by turns, with open addressing. */
typedef struct {
  uint64_t hash; /* the sum of its entries' */
  uint64_t key_sum : 44;
  uint64_t holders : 20; /* 1, except in the middle of a change */
  uint32_t count : 24;
  uint32_t size_class : 7; /* its block has 2^(n - 1) units; 0 for no block */
  uint32_t is_map : 1;
  uint32_t block;
  uint32_t key_bytes, value_bytes;
} DataTable;

typedef struct {
  Heap *heap;
  Data *data;
} Tree;

/* Values. */

/* Zero where it needs a block. */
Packed datum_inline(const Datum *datum);
Packed datum_pack(Tree tree, const Datum *datum); /* anything but a table */
Datum packed_unpack(const Heap *heap, Packed packed);

uint64_t datum_hash(const Datum *datum);
uint64_t packed_block_hash(const Heap *heap, Packed packed);

static inline uint64_t packed_hash(const Heap *heap, Packed packed) {
  return packed_has_block(packed) ? packed_block_hash(heap, packed) : packed;
}

static inline uint64_t hash_mix(uint64_t bits) { return random_next(&(Random){bits}); }
static inline uint64_t table_hash(uint64_t sum_of_entries) { return hash_mix(~sum_of_entries); }

static inline uint64_t entry_hash(uint64_t key_hash, uint64_t value_hash) {
  return hash_mix(hash_mix(key_hash) ^ value_hash);
}

/* As JSON. */
size_t datum_size(const Datum *datum, bool is_exact);
size_t packed_size(Tree tree, Packed packed);

Packed packed_copy(Tree tree, Packed packed);

/* A table is freed, with all inside it, when it loses its last holder. */
void packed_release(Tree tree, Packed packed);

/* How many tables deep it goes. */
int packed_height(const Heap *heap, Packed packed);

/* Totals. */

Totals totals_of(const DataTable *table);
void totals_add_key(Totals *totals, const Datum *key, int sign);
size_t totals_size(const Totals *totals);

static inline bool totals_are_list(const Totals *totals) {
  return totals->key_sum == totals->count * (totals->count + 1) / 2;
}

/* Tables. A slot is where a value is stored. It moves when its table gains or loses a key. */

static inline DataTable *packed_table(const Heap *heap, Packed table) {
  assert(packed_is_table(table));
  return slab_at(&heap->units, (uint32_t)table, HEAP_UNIT);
}

static inline Packed *tree_cells(const Heap *heap, const DataTable *table) {
  return table->size_class ? slab_at(&heap->units, table->block, HEAP_UNIT) : NULL;
}

static inline size_t tree_cell_count(const DataTable *table) {
  return table->size_class ? (size_t)1 << table->size_class : 0;
}

static inline Packed tree_key_at(const Heap *heap, const DataTable *table, const Packed *slot) {
  if (table->is_map) return slot[-1];
  return (Packed)DATUM_INTEGER << TAG_SHIFT | (Packed)(slot - tree_cells(heap, table) + 1);
}

/* NULL where it has no such key. */
Packed *tree_find(const Heap *heap, const DataTable *table, const Datum *key);

/* The slot after `slot`, or after NULL the first; NULL at the end. The order means nothing. */
Packed *tree_next(const Heap *heap, const DataTable *table, Packed *slot);

#define each_packed(slot, heap, table)                                                             \
  for (Packed *slot = tree_next(heap, table, NULL); (slot); (slot) = tree_next(heap, table, slot))

Packed tree_new_table(Tree tree);

/* What a value added to its table's hash and size, taken before the value was changed. */
typedef struct {
  uint64_t hash;
  size_t size;
} Share;

static inline Share packed_share(Tree tree, Packed packed) {
  return (Share){packed_hash(tree.heap, packed), packed_size(tree, packed)};
}

/* A table is changed in this order: values are replaced, keys removed, room is reserved for all
 * that it will hold, and keys are added. The caller releases the values that go. */
void tree_replace(Tree tree, Packed table, Packed *slot, Share old, Packed value);
void tree_remove(Tree tree, Packed table, Packed key, Share old);
void tree_reserve(Tree tree, Packed table, size_t count, bool is_list);
void tree_add(Tree tree, Packed table, Packed key, Packed value);

/* Releases the old root, and the JSON. */
void tree_set_root(Tree tree, Packed root);

void tree_measure_exactly(Tree tree);

/* Asserts its invariants, and returns how many units of the heap it holds. */
uint32_t tree_validate(Tree tree, Packed packed);
