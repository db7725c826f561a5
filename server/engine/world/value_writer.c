/* Writes values as JSON and as words. That needs a World, for the names of entities. */
#include <stdio.h>

#include "engine/world/entity.h"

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
