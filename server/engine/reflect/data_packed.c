/* The keys and values of a data tree: how each is stored, hashed and measured. */
#include <math.h>
#include <xxhash.h>

#include "engine/reflect/data_field.h"

#define PAYLOAD ((UINT64_C(1) << TAG_SHIFT) - 1)
#define EXPONENT (UINT64_C(0x7FF) << 52)

enum { LONGEST_FLOAT = sizeof "-1.2345678901234567e-308" - 1 };

/* A long string, or the bytes of a long integer. */
typedef struct {
  uint64_t hash;
  uint32_t length, size;
  char bytes[];
} Block;

static bool is_long(Packed packed) {
  return packed >> TAG_SHIFT == TAG_LONG_STRING || packed >> TAG_SHIFT == TAG_LONG_INTEGER;
}

static Block *block_of(const Heap *heap, Packed packed) {
  return slab_at(&heap->units, (uint32_t)packed, HEAP_UNIT);
}

static uint32_t block_units(const Block *block) {
  return heap_units_for(sizeof *block + block->length);
}

Packed datum_inline(const Datum *datum) {
  Packed packed = 0;
  switch (datum->kind) {
  case DATUM_FLOAT: memcpy(&packed, &datum->number, sizeof packed); return packed ^ EXPONENT;
  case DATUM_STRING:
    if (datum->length > SHORT_STRING) return 0;
    for (size_t i = 0; i < datum->length; i++) {
      if (!datum_chars(datum)[i]) return 0; /* it would be taken for the end */
      packed |= (Packed)(unsigned char)datum_chars(datum)[i] << 8 * i;
    }
    break;
  case DATUM_BOOLEAN:
  case DATUM_ENTITY:
  case DATUM_INTEGER:
    if ((uint64_t)datum->integer + (PAYLOAD + 1) / 2 > PAYLOAD) return 0;
    packed = (uint64_t)datum->integer & PAYLOAD;
    break;
  default: return 0;
  }
  return (Packed)datum->kind << TAG_SHIFT | packed;
}

Packed datum_pack(Tree tree, const Datum *datum) {
  Packed packed = datum_inline(datum);
  if (packed) return packed;
  bool is_string = datum->kind == DATUM_STRING;
  assert(is_string || datum->kind == DATUM_INTEGER);
  Block head = {datum_hash(datum), is_string ? datum->length : sizeof datum->integer,
                (uint32_t)datum_size(datum, true)};
  packed = (Packed)(is_string ? TAG_LONG_STRING : TAG_LONG_INTEGER) << TAG_SHIFT |
           heap_take(tree.heap, block_units(&head));
  Block *block = memcpy(block_of(tree.heap, packed), &head, sizeof head);
  memcpy(block->bytes, is_string ? datum->chars : (const void *)&datum->integer, head.length);
  if (head.length >= LONG_STRING) {
    tree.data->long_bytes += head.length;
    tree.data->longest = MAX(tree.data->longest, head.length);
  }
  return packed;
}

Datum packed_unpack(const Heap *heap, Packed packed) {
  Datum datum = {DATUM_FLOAT};
  uint64_t tag = packed >> TAG_SHIFT, sign = (PAYLOAD + 1) / 2;
  if (tag >= TAG_COUNT) {
    packed ^= EXPONENT;
    memcpy(&datum.number, &packed, sizeof packed);
  } else if (tag == TAG_LONG_STRING) {
    datum = datum_string(block_of(heap, packed)->bytes, block_of(heap, packed)->length);
  } else if (tag == TAG_LONG_INTEGER) {
    datum.kind = DATUM_INTEGER;
    memcpy(&datum.integer, block_of(heap, packed)->bytes, sizeof datum.integer);
  } else if (tag == DATUM_STRING) {
    datum = datum_string(NULL, 0);
    for (packed &= PAYLOAD; packed; packed >>= 8) datum.small[datum.length++] = (char)packed;
  } else {
    datum.kind = (DatumKind)tag;
    datum.integer = (int64_t)((packed & PAYLOAD) ^ sign) - (int64_t)sign;
  }
  return datum;
}

uint64_t datum_hash(const Datum *datum) {
  Packed packed = datum_inline(datum);
  if (packed) return packed;
  return datum->kind == DATUM_STRING ? XXH3_64bits(datum->chars, datum->length)
                                     : hash_mix((uint64_t)datum->integer);
}

uint64_t packed_block_hash(const Heap *heap, Packed packed) {
  return packed_is_table(packed) ? table_hash(packed_table(heap, packed)->hash)
                                 : block_of(heap, packed)->hash;
}

static size_t integer_size(int64_t integer) {
  size_t size = 1 + (integer < 0);
  while (integer /= 10) size++;
  return size;
}

static size_t string_size(const char *chars, size_t length) {
  size_t size = length + 2;
  for (size_t i = 0; i < length; i++) {
    char c = chars[i];
    if (c == '"' || c == '\\' || c == '\n' || c == '\r' || c == '\t')
      size++;
    else if ((unsigned char)c < ' ')
      size += strlen("u0000");
  }
  return size;
}

size_t datum_size(const Datum *datum, bool is_exact) {
  char text[NUMBER_SIZE];
  switch (datum->kind) {
  case DATUM_BOOLEAN: return strlen(datum->integer ? "true" : "false");
  case DATUM_INTEGER: return integer_size(datum->integer);
  case DATUM_ENTITY: return strlen("{\"" ENTITY_KEY "\":}") + integer_size(datum->integer);
  case DATUM_STRING: return string_size(datum_chars(datum), datum->length);
  case DATUM_FLOAT: return is_exact ? strlen(datum_format_number(datum, text)) : LONGEST_FLOAT;
  default: return 0;
  }
}

size_t packed_size(Tree tree, Packed packed) {
  if (packed >> TAG_SHIFT >= TAG_COUNT && !tree.data->is_exact) return LONGEST_FLOAT;
  if (is_long(packed)) return block_of(tree.heap, packed)->size;
  if (packed_is_table(packed)) {
    Totals totals = totals_of(packed_table(tree.heap, packed));
    return totals_size(&totals);
  }
  Datum datum = packed_unpack(tree.heap, packed);
  return datum_size(&datum, true);
}

Packed packed_copy(Tree tree, Packed packed) {
  if (!packed_is_table(packed)) {
    Datum datum = packed_unpack(tree.heap, packed);
    return datum_pack(tree, &datum);
  }
  const DataTable *table = packed_table(tree.heap, packed);
  Totals totals = totals_of(table);
  Packed copy = tree_new_table(tree);
  tree_reserve(tree, copy, table->count, totals_are_list(&totals));
  each_packed (slot, tree.heap, table) {
    Packed key = packed_copy(tree, tree_key_at(tree.heap, table, slot));
    tree_add(tree, copy, key, packed_copy(tree, *slot));
  }
  return copy;
}

void packed_release(Tree tree, Packed packed) {
  if (is_long(packed)) {
    const Block *block = block_of(tree.heap, packed);
    if (block->length >= LONG_STRING) tree.data->long_bytes -= block->length;
    tree.data->longest = MIN(tree.data->longest, tree.data->long_bytes);
    heap_give_back(tree.heap, (uint32_t)packed, block_units(block));
  }
  if (!packed_is_table(packed)) return;
  DataTable *table = packed_table(tree.heap, packed);
  if (--table->holders) return;
  each_packed (slot, tree.heap, table) {
    packed_release(tree, tree_key_at(tree.heap, table, slot));
    packed_release(tree, *slot);
  }
  if (table->size_class) heap_give_back(tree.heap, table->block, 1U << (table->size_class - 1));
  heap_give_back(tree.heap, (uint32_t)packed, heap_units_for(sizeof *table));
}

int packed_height(const Heap *heap, Packed packed) {
  if (!packed_is_table(packed)) return 0;
  int height = 0;
  each_packed (slot, heap, packed_table(heap, packed)) {
    int inner = packed_height(heap, *slot);
    height = MAX(height, inner);
  }
  return height + 1;
}

#ifndef NDEBUG
uint32_t tree_validate(Tree tree, Packed packed) {
  if (is_long(packed)) return block_units(block_of(tree.heap, packed));
  if (!packed_is_table(packed)) return 0;
  const DataTable *table = packed_table(tree.heap, packed);
  uint32_t units = heap_units_for(sizeof *table) + (uint32_t)tree_cell_count(table) / 2;
  Totals totals = {0}, kept = totals_of(table);
  uint64_t hash = 0;
  each_packed (slot, tree.heap, table) {
    Packed key = tree_key_at(tree.heap, table, slot);
    Datum datum = packed_unpack(tree.heap, key);
    assert(tree_find(tree.heap, table, &datum) == slot);
    totals_add_key(&totals, &datum, 1);
    totals.value_bytes += packed_size(tree, *slot);
    hash += entry_hash(packed_hash(tree.heap, key), packed_hash(tree.heap, *slot));
    units += tree_validate(tree, key) + tree_validate(tree, *slot);
  }
  assert(table->holders == 1 && hash == table->hash && !memcmp(&totals, &kept, sizeof kept));
  return units;
}
#endif
