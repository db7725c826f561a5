#include "engine/reflect/value.h"

#include <stdio.h>

#include "engine/world/entity.h"

bool value_equal(Value a, Value b) {
  if (a.kind != b.kind) return false;
  switch (a.kind) {
  case VALUE_NONE: return true;
  case VALUE_BOOLEAN: return a.boolean == b.boolean;
  case VALUE_NUMBER: return a.number == b.number;
  case VALUE_VECTOR: return vec2_equal(a.vector, b.vector);
  case VALUE_COLOR: return a.color == b.color;
  case VALUE_ENTITY: return a.entity.id == b.entity.id;
  default: return a.text == b.text;
  }
}

bool value_as_number(Value value, double *number) {
  if (value.kind == VALUE_NUMBER)
    *number = value.number;
  else if (value.kind == VALUE_BOOLEAN)
    *number = value.boolean;
  else
    return false;
  return true;
}

Value value_from_json(Texts *texts, const json_t *json) {
  if (!json || json_is_null(json)) return NO_VALUE;
  if (json_is_boolean(json)) return value_boolean(json_is_true(json));
  if (json_is_number(json)) return value_number(json_number_value(json));
  if (json_is_string(json)) return value_text(text_of(texts, json_string_value(json)));
  if (json_is_object(json) && !json_object_size(json)) return value_data(0);
  Buffer text = {0};
  write_json(&(JsonWriter){.out = &text}, NULL, json);
  Value value = value_data(text_intern(texts, text.bytes, text.length));
  buffer_free(&text);
  return value;
}

static void write_vector(JsonWriter *writer, const char *key, Vec2 vector) {
  write_array(writer, key);
  write_on_one_line(writer);
  write_number(writer, NULL, vector.x);
  write_number(writer, NULL, vector.y);
  write_array_end(writer);
}

static void write_entity(JsonWriter *writer, const char *key, const World *world, Entity entity) {
  if (!entity_exists(world, entity) || entity_is_root(entity)) {
    write_null(writer, key);
    return;
  }
  write_object(writer, key);
  write_number(writer, "id", entity.id);
  write_string(writer, "name", entity_name(world, entity));
  write_object_end(writer);
}

static void write_data(JsonWriter *writer, const char *key, const char *data) {
  if (!*data) data = "{}";
  json_t *json = writer->pretty ? json_loads(data, JSON_DECODE_ANY, NULL) : NULL;
  if (json)
    write_json(writer, key, json);
  else
    write_raw(writer, key, data, strlen(data));
  json_decref(json);
}

void value_write(JsonWriter *writer, const char *key, const World *world, Value value) {
  switch (value.kind) {
  case VALUE_NONE: write_null(writer, key); break;
  case VALUE_BOOLEAN: write_boolean(writer, key, value.boolean); break;
  case VALUE_NUMBER: write_number(writer, key, value.number); break;
  case VALUE_VECTOR: write_vector(writer, key, value.vector); break;
  case VALUE_ENTITY: write_entity(writer, key, world, value.entity); break;
  case VALUE_TEXT: write_string(writer, key, world_chars(world, value.text)); break;
  case VALUE_DATA: write_data(writer, key, world_chars(world, value.text)); break;
  case VALUE_COLOR: {
    char hex[sizeof "#RRGGBBAA"];
    snprintf(hex, sizeof hex, "#%08X", value.color);
    write_string(writer, key, hex);
    break;
  }
  case VALUE_LINES: {
    TextSpan lines = text_items(world->texts, value.text);
    write_array(writer, key);
    array_each (line, &lines) write_string(writer, NULL, world_chars(world, *line));
    write_array_end(writer);
    break;
  }
  case VALUE_POINTS: {
    PointSpan points = text_points(world->texts, value.text);
    write_array(writer, key);
    write_on_one_line(writer);
    array_each (point, &points) write_vector(writer, NULL, *point);
    write_array_end(writer);
    break;
  }
  }
}

void value_print(Buffer *out, const World *world, Value value) {
  if (value.kind == VALUE_TEXT)
    buffer_add_string(out, world_chars(world, value.text));
  else if (value.kind == VALUE_ENTITY && entity_exists(world, value.entity))
    buffer_add_string(out, entity_name(world, value.entity));
  else
    value_write(&(JsonWriter){.out = out}, NULL, world, value);
}
