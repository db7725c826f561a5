/* A field of the kind `data` as the rest of the engine sees it: JSON, whichever way it is stored.
 *
 * A table whose keys are 1 to n is an array, and any other an object with sorted keys. An entity is
 * {"$entity": 17}. A key that is no string stands in brackets ("[5]", "[true]", "[#17]"), and a
 * string that begins with "[" or "$" gets a "[" before it. */
#pragma once

#include "base/number.h"
#include "engine/reflect/data_tree.h"
#include "engine/reflect/value.h"

#define ENTITY_KEY "$entity"

enum { DATA_KEY_SIZE = 256 };

Text data_field_load(Texts *texts, const Heap *heap, const Data *data);

/* The tree stays, since a script may be running on it. */
void data_field_store(Heap *heap, Data *data, const char *json, size_t length);

void data_field_release(Heap *heap, Data *data);

/* Takes no longer for a large tree than for a small one. */
uint64_t data_field_hash(const Heap *heap, const Data *data);

static inline bool data_field_is_tree(const Data *data) { return data->root && !data->json.count; }

/* A part of the tree. A table is given as data. */
Value data_field_value(Texts *texts, const Heap *heap, Packed packed);

/* A float stays one, so that it does not come back as an integer and overflow. */
const char *datum_format_number(const Datum *number, char text[NUMBER_SIZE]);

/* A string has fewer than DATA_KEY_SIZE - 1 bytes. */
const char *datum_format_key(const Datum *key, char text[DATA_KEY_SIZE]);

/* The key that a JSON object's key stands for. It may borrow from `chars`. */
Datum datum_parse_key(const char *chars, size_t length);
