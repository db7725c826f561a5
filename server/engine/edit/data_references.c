/* This scans the compact JSON text, since parsing it would lose which numbers are floats. */
#include "engine/edit/data_references.h"

#include "base/json_writer.h"

#define ENTITY_MEMBER "{\"$entity\":"
#define ENTITY_KEY_START "\"[#"
#define DIGITS "0123456789"

typedef struct {
  const World *world;
  Reference reference;
  Visitor visitor, others;
  Buffer out;
} Scan;

static Text show(Scan *scan, Visitor visitor, Text name) {
  scan->reference.name = name;
  return name && visitor.visit ? visitor.visit(visitor.context, &scan->reference) : name;
}

/* The digits of "#17"; NULL for any other name. */
static const char *digits_of(const World *world, Text name) {
  const char *chars = world_chars(world, name);
  return chars[0] == '#' && chars[1] && !chars[1 + strspn(chars + 1, DIGITS)] ? chars + 1 : NULL;
}

static size_t string_length(const char *quote) {
  const char *at = quote + 1;
  while (*at != '"') at += *at == '\\' ? 2 : 1;
  return (size_t)(at + 1 - quote);
}

static Text string_text(const World *world, const char *quote, size_t length) {
  json_t *string = json_loadb(quote, length, JSON_DECODE_ANY, NULL);
  Text text = text_of(world->texts, json_string_value(string));
  json_decref(string);
  return text;
}

/* Each of these copies or replaces what begins at `at`, and returns where that ends. */

static const char *scan_entity(Scan *scan, const char *at) {
  const World *world = scan->world;
  size_t length = *at == '"' ? string_length(at) : strspn(at, DIGITS);
  if (!length) return at;
  Text name = *at == '"' ? string_text(world, at, length)
                         : text_format(world->texts, "#%.*s", (int)length, at);
  Text new = show(scan, scan->visitor, name);
  if (new == name)
    buffer_add(&scan->out, at, length);
  else if (digits_of(world, new))
    buffer_add_string(&scan->out, digits_of(world, new));
  else
    write_string(&(JsonWriter){.out = &scan->out}, NULL, world_chars(world, new));
  return at + length;
}

static const char *scan_string(Scan *scan, const char *at) {
  const World *world = scan->world;
  size_t length = string_length(at);
  if (at[length] == ':' && strncmp(at, ENTITY_KEY_START, strlen(ENTITY_KEY_START)) == 0) {
    Text id = text_intern(world->texts, at + strlen("\"["), length - strlen("\"[]\""));
    Text new = show(scan, scan->visitor, id);
    if (new != id && digits_of(world, new)) {
      buffer_format(&scan->out, "\"[%s]\"", world_chars(world, new));
      return at + length;
    }
    if (new != id) show(scan, scan->others, id);
  } else if (at[length] != ':' && (at[1] == '#' || memchr(at, '/', length))) {
    show(scan, scan->others, string_text(world, at, length));
  }
  buffer_add(&scan->out, at, length);
  return at + length;
}

Value references_in_data(const World *world, Component *component, const Field *property,
                         Visitor visitor, Visitor others) {
  Scan scan = {
      world, {NAMES_ENTITY, .component = component, .field = property}, visitor, .others = others};
  for (const char *at = world_chars(world, component_get(world, component, property).text); *at;) {
    if (strncmp(at, ENTITY_MEMBER, strlen(ENTITY_MEMBER)) == 0) {
      buffer_add_string(&scan.out, ENTITY_MEMBER);
      at = scan_entity(&scan, at + strlen(ENTITY_MEMBER));
    } else if (*at == '"') {
      at = scan_string(&scan, at);
    } else {
      buffer_add_char(&scan.out, *at++);
    }
  }
  Value value = value_data(text_of(world->texts, buffer_string(&scan.out)));
  buffer_free(&scan.out);
  return value;
}
