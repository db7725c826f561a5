#include "run/reply_format.h"

void write_entity_named(JsonWriter *writer, const char *key, uint32_t id, const char *name) {
  write_object(writer, key);
  write_number(writer, "id", id);
  write_string(writer, "name", name);
  write_object_end(writer);
}

void write_truncated(JsonWriter *writer, const char *key, const char *json, size_t limit) {
  size_t length = strlen(json);
  if (length <= limit) {
    write_raw(writer, key, json, length);
    return;
  }
  Buffer text = {0};
  buffer_format(&text, "%.*s… (%zu bytes in all)", (int)limit, json, length);
  write_chars(writer, key, text.bytes, text.length);
  buffer_free(&text);
}

void write_json_truncated(JsonWriter *writer, const char *key, const json_t *json, size_t limit) {
  Buffer text = {0};
  write_json(&(JsonWriter){.out = &text}, NULL, json);
  write_truncated(writer, key, buffer_string(&text), limit);
  buffer_free(&text);
}

void print_subject(Buffer *out, const char *name, uint32_t id, const ComponentType *type) {
  if (*name)
    buffer_format(out, "%.100s", name);
  else if (id)
    buffer_format(out, "#%u", id);
  else
    buffer_add_string(out, "The scene");
  if (type && type_is_public(type))
    buffer_format(out, "'%s %s", out->bytes[out->length - 1] == 's' ? "" : "s", type->name);
}

void write_frame(JsonWriter *writer, const char *key, int32_t frame) {
  if (frame < 0)
    write_null(writer, key);
  else
    write_number(writer, key, frame);
}
