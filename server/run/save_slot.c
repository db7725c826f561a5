#include "run/save_slot.h"

#include "project/journal/blob_store.h"

#define SLOTS "save"

enum { LONGEST_NAME = 200 };

/* Names match in any letter case, and of two the later counts, so what is given goes in last. */
static void merge_into(json_t *kept, const json_t *given) {
  const char *name;
  json_t *value;
  json_object_foreach ((json_t *)given, name, value) {
    json_object_del(kept, name);
    json_object_set(kept, name, value);
  }
  for (size_t i = 0; i < json_array_size(given); i++)
    json_object_set_new(kept, json_string_value(json_array_get(given, i)), json_true());
}

bool save_slot_read(Journal *journal, const char *slot, json_t *start, Error *error) {
  if (!*slot || strlen(slot) > LONGEST_NAME)
    return error_set(error, ERROR_INVALID_ARGUMENT, "`save` is a slot's name, of 1 to %d bytes.",
                     LONGEST_NAME);
  Buffer bytes = {0};
  if (!blob_store_get(journal, (BlobKey){SLOTS, slot, 0}, &bytes, error))
    return error->code == ERROR_NOT_FOUND;
  json_t *saved = json_loadb(bytes.bytes, bytes.length, 0, NULL);
  buffer_free(&bytes);
  static const char *const stores[] = {"flags", "variables"};
  bool is_valid = true;
  for (size_t i = 0; is_valid && i < COUNT_OF(stores); i++) {
    json_t *kept = json_object_get(saved, stores[i]);
    is_valid = json_is_object(kept);
    if (!is_valid) break;
    merge_into(kept, json_object_get(start, stores[i]));
    json_object_set(start, stores[i], kept);
  }
  json_decref(saved);
  return is_valid ||
         error_set(error, ERROR_IO, "The save slot \"%s\" is damaged. Use another.", slot);
}

/* An entity means nothing in another run, so only what a start can be given is kept. */
static void write_store(JsonWriter *writer, const char *key, const Game *game, const Store *store) {
  write_object(writer, key);
  array_each (entry, &store->entries) {
    ValueKind kind = entry->value.kind;
    if (kind == VALUE_BOOLEAN || kind == VALUE_NUMBER || kind == VALUE_TEXT)
      value_write(writer, text_chars(game->texts, entry->name), game->world, entry->value);
  }
  write_object_end(writer);
}

void game_write_stores(JsonWriter *writer, const Game *game) {
  write_store(writer, "flags", game, &game->flags);
  write_store(writer, "variables", game, &game->variables);
}

bool save_slot_write(Journal *journal, const Run *run, Error *error) {
  Buffer text = {0};
  JsonWriter writer = {.out = &text};
  write_object(&writer, NULL);
  game_write_stores(&writer, run->head.game);
  write_object_end(&writer);
  bool ok = blob_store_put(journal, (BlobKey){SLOTS, run->save, 0}, text.bytes, text.length, error);
  buffer_free(&text);
  return ok;
}
