#include "engine/reflect/data_field.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

#define LARGEST_EXACT 0x1p53

const char *datum_format_number(const Datum *number, char text[NUMBER_SIZE]) {
  if (number->kind == DATUM_INTEGER && fabs((double)number->integer) < 1e15)
    number_format((double)number->integer, text);
  else if (number->kind == DATUM_INTEGER)
    snprintf(text, NUMBER_SIZE, "%" PRId64, number->integer);
  else if (fabs(number->number) >= LARGEST_EXACT)
    snprintf(text, NUMBER_SIZE, "%.16e", number->number);
  else if (number->number == floor(number->number))
    snprintf(text, NUMBER_SIZE, "%.1f", number->number);
  else
    number_format(number->number, text);
  return text;
}

const char *datum_format_key(const Datum *key, char text[DATA_KEY_SIZE]) {
  char number[NUMBER_SIZE];
  if (key->kind == DATUM_STRING) {
    assert(key->length < DATA_KEY_SIZE - 1);
    size_t start = key->length && strchr("[$", *datum_chars(key));
    text[0] = '[';
    memcpy(text + start, datum_chars(key), key->length);
    text[start + key->length] = '\0';
  } else if (key->kind == DATUM_BOOLEAN) {
    snprintf(text, DATA_KEY_SIZE, "[%s]", key->integer ? "true" : "false");
  } else if (key->kind == DATUM_ENTITY) {
    snprintf(text, DATA_KEY_SIZE, "[#%" PRId64 "]", key->integer);
  } else {
    snprintf(text, DATA_KEY_SIZE, "[%s]", datum_format_number(key, number));
  }
  return text;
}

Datum datum_parse_key(const char *chars, size_t length) {
  if (!length || !strchr("[$", *chars)) return datum_string(chars, length);
  if (*chars == '$' || length < 2 || length >= DATA_KEY_SIZE) return (Datum){0};
  char inner[DATA_KEY_SIZE] = "", again[DATA_KEY_SIZE];
  memcpy(inner, chars + 1, length - 2);
  Datum key = {DATUM_FLOAT};
  if (strchr("[$", chars[1]))
    key = datum_string(chars + 1, length - 1);
  else if (*inner == 't' || *inner == 'f')
    key = (Datum){DATUM_BOOLEAN, .integer = *inner == 't'};
  else if (*inner == '#')
    key = (Datum){DATUM_ENTITY, .integer = (uint32_t)strtoul(inner + 1, NULL, 10)};
  else if (!strpbrk(inner, ".e"))
    key = datum_integer(strtoll(inner, NULL, 10));
  else if (!number_parse(inner, length - 2, &key.number))
    return (Datum){0};
  datum_format_key(&key, again);
  return strlen(again) == length && !memcmp(again, chars, length) ? key : (Datum){0};
}

/* Writing */

typedef struct {
  Datum key;
  Packed value;
} Entry;

static int rank_of(const Datum *key) {
  static const int ranks[] = {
      [DATUM_STRING] = 1, [DATUM_BOOLEAN] = 2, [DATUM_ENTITY] = 3, [DATUM_FLOAT] = 0};
  return ranks[key->kind];
}

/* The order of `pairs`: numbers, strings, booleans, entities. */
static int compare_entries(const void *left, const void *right) {
  const Datum *a = &((const Entry *)left)->key, *b = &((const Entry *)right)->key;
  if (rank_of(a) != rank_of(b)) return rank_of(a) - rank_of(b);
  if (a->kind == DATUM_STRING) {
    int order = memcmp(datum_chars(a), datum_chars(b), MIN(a->length, b->length));
    return order ? order : (a->length > b->length) - (a->length < b->length);
  }
  double x = a->kind == DATUM_FLOAT ? a->number : (double)a->integer;
  double y = b->kind == DATUM_FLOAT ? b->number : (double)b->integer;
  if (x != y) return x < y ? -1 : 1;
  if (a->kind != b->kind) return a->kind == DATUM_FLOAT ? -1 : 1;
  return (a->integer > b->integer) - (a->integer < b->integer);
}

static void write_packed(JsonWriter *writer, const char *key, const Heap *heap, Packed packed);

static void write_table(JsonWriter *writer, const char *key, const Heap *heap,
                        const DataTable *table) {
  Totals totals = totals_of(table);
  if (totals_are_list(&totals)) {
    write_array(writer, key);
    for (Datum index = datum_integer(1); index.integer <= table->count; index.integer++)
      write_packed(writer, NULL, heap, *tree_find(heap, table, &index));
    write_array_end(writer);
    return;
  }
  Array(Entry) entries = {0};
  each_packed (slot, heap, table)
    array_push(&entries, (Entry){packed_unpack(heap, tree_key_at(heap, table, slot)), *slot});
  assert(entries.items);
  qsort(entries.items, entries.count, sizeof(Entry), compare_entries);
  write_object(writer, key);
  char name[DATA_KEY_SIZE];
  array_each (entry, &entries)
    write_packed(writer, datum_format_key(&entry->key, name), heap, entry->value);
  write_object_end(writer);
  array_free(&entries);
}

static void write_packed(JsonWriter *writer, const char *key, const Heap *heap, Packed packed) {
  Datum datum = packed_unpack(heap, packed);
  char number[NUMBER_SIZE];
  switch (datum.kind) {
  case DATUM_BOOLEAN: write_boolean(writer, key, datum.integer); break;
  case DATUM_STRING: write_chars(writer, key, datum_chars(&datum), datum.length); break;
  case DATUM_TABLE: write_table(writer, key, heap, packed_table(heap, packed)); break;
  case DATUM_ENTITY:
    write_object(writer, key);
    write_number(writer, ENTITY_KEY, (double)datum.integer);
    write_object_end(writer);
    break;
  default: write_raw(writer, key, number, strlen(datum_format_number(&datum, number)));
  }
}

static Text packed_to_json(Texts *texts, const Heap *heap, Packed packed) {
  Buffer json = {0};
  write_packed(&(JsonWriter){.out = &json}, NULL, heap, packed);
  Text text = text_intern(texts, json.bytes, json.length);
  buffer_free(&json);
  return text;
}

Value data_field_value(Texts *texts, const Heap *heap, Packed packed) {
  Datum datum = packed_unpack(heap, packed);
  switch (datum.kind) {
  case DATUM_NIL: return NO_VALUE;
  case DATUM_BOOLEAN: return value_boolean(datum.integer);
  case DATUM_INTEGER: return value_number((double)datum.integer);
  case DATUM_FLOAT: return value_number(datum.number + 0.0);
  case DATUM_STRING: return value_text(text_intern(texts, datum_chars(&datum), datum.length));
  default: {
    /* As any other part of data is read, where 2.0 is 2. */
    Buffer text = {0};
    write_packed(&(JsonWriter){.out = &text}, NULL, heap, packed);
    json_t *json = json_loadb(text.bytes, text.length, 0, NULL);
    Value value = value_from_json(texts, json);
    json_decref(json);
    buffer_free(&text);
    return value;
  }
  }
}

static bool has_empty_json(const Heap *heap, const Data *data) {
  return !data->json.count ||
         (data->json.count == 2 && *list_items(heap, &data->json, char) == '{');
}

Text data_field_load(Texts *texts, const Heap *heap, const Data *data) {
  if (data_field_is_tree(data))
    return packed_table(heap, data->root)->count ? packed_to_json(texts, heap, data->root) : 0;
  return has_empty_json(heap, data)
             ? 0
             : text_intern(texts, list_bytes(heap, &data->json), data->json.count);
}

void data_field_store(Heap *heap, Data *data, const char *json, size_t length) {
  if (!length && data->root) length = strlen(json = "{}");
  void *bytes = list_resize(heap, &data->json, length, 1);
  if (length) memcpy(bytes, json, length);
  data->room = MAX(data->room, data->json.units * HEAP_UNIT);
}

void data_field_release(Heap *heap, Data *data) { tree_set_root((Tree){heap, data}, 0); }

uint64_t data_field_hash(const Heap *heap, const Data *data) {
  if (data_field_is_tree(data)) return packed_table(heap, data->root)->hash;
  return has_empty_json(heap, data) ? 0
                                    : XXH3_64bits(list_bytes(heap, &data->json), data->json.count);
}
