#include "project/import/tiled/tmx.h"

#include <expat.h>

#include "engine/format/json_file.h"
#include "project/import/importer.h"

typedef struct {
  json_t *json;         /* where its children go; NULL in an element that is passed over */
  const char *text_key; /* the member that its text becomes, or NULL */
  bool is_tile;
} Open;

typedef struct {
  XML_Parser parser;
  json_t *root;
  Array(Open) open;
  Buffer text;
  bool is_too_deep;
} Reader;

static bool is_one_of(const char *name, const char *const *names) {
  while (*names && strcmp(name, *names) != 0) names++;
  return *names;
}

#define IS(name, ...) is_one_of(name, (const char *const[]){__VA_ARGS__, NULL})

static const char *attribute(const char **attributes, const char *name) {
  for (; *attributes; attributes += 2)
    if (strcmp(*attributes, name) == 0) return attributes[1];
  return NULL;
}

static void copy_attribute(json_t *object, const char *key, const char **attributes,
                           const char *name) {
  const char *value = attribute(attributes, name);
  if (value) json_object_set_new(object, key, json_string(value));
}

static json_t *object_of(const char **attributes) {
  json_t *object = json_object();
  for (; *attributes; attributes += 2)
    json_object_set_new(object, attributes[0], json_string(attributes[1]));
  return object;
}

static json_t *add_item(json_t *parent, const char *key, json_t *item) {
  if (!json_is_array(json_object_get(parent, key))) json_object_set_new(parent, key, json_array());
  json_array_append_new(json_object_get(parent, key), item);
  return item;
}

static json_t *add_member(json_t *parent, const char *key, json_t *member) {
  json_object_set_new(parent, key, member);
  return member;
}

/* "0,0 55,-23" */
static json_t *points_of(const char *text) {
  json_t *points = json_array();
  for (; text && *(text += strspn(text, " ")); text += strcspn(text, " ")) {
    size_t length = strcspn(text, " "), comma = strcspn(text, " ,");
    size_t y = MIN(comma + 1, length);
    json_array_append_new(points,
                          json_pack("{ss%ss%}", "x", text, comma, "y", text + y, length - y));
  }
  return points;
}

static Open open_layer(Open parent, const char *name, const char **attributes) {
  json_t *layer = object_of(attributes);
  json_object_set_new(layer, "type", json_string(IS(name, "layer") ? "tilelayer" : name));
  return (Open){.json = parent.is_tile ? add_member(parent.json, "objectgroup", layer)
                                       : add_item(parent.json, "layers", layer)};
}

/* For elements whose children don't matter. */
static void add_leaf(Reader *reader, Open parent, const char *name, const char **attributes) {
  json_t *owner = parent.json;
  if (IS(name, "tile")) {
    const char *number = attribute(attributes, "gid");
    buffer_format(&reader->text, "%s,", number ? number : "0");
  } else if (IS(name, "image")) {
    json_object_set_new(owner, "image", json_string(""));
    copy_attribute(owner, "image", attributes, "source");
    copy_attribute(owner, "imagewidth", attributes, "width");
    copy_attribute(owner, "imageheight", attributes, "height");
    copy_attribute(owner, "transparentcolor", attributes, "trans");
  } else if (IS(name, "polygon", "polyline")) {
    add_member(owner, name, points_of(attribute(attributes, "points")));
  } else if (IS(name, "ellipse", "point", "capsule", "wangsets", "terraintypes")) {
    add_member(owner, name, json_true());
  } else if (IS(name, "tileoffset")) {
    add_member(owner, name, object_of(attributes));
  } else if (IS(name, "frame")) {
    add_item(owner, "animation", object_of(attributes));
  }
}

static Open open_child(Reader *reader, Open parent, const char *name, const char **attributes) {
  json_t *owner = parent.json;
  bool is_in_template = owner == reader->root &&
                        strcmp(element_text((Element){.json = owner}, "type"), "template") == 0;
  if (IS(name, "properties", "animation")) return (Open){.json = owner};
  if (IS(name, "layer", "objectgroup", "imagelayer", "group"))
    return open_layer(parent, name, attributes);
  if (IS(name, "tileset", "object") && is_in_template)
    return (Open){.json = add_member(owner, name, object_of(attributes))};
  if (IS(name, "tileset"))
    return (Open){.json = add_item(owner, "tilesets", object_of(attributes))};
  if (IS(name, "object")) return (Open){.json = add_item(owner, "objects", object_of(attributes))};
  if (IS(name, "tile") && !parent.text_key)
    return (Open){.json = add_item(owner, "tiles", object_of(attributes)), .is_tile = true};
  if (IS(name, "property", "item"))
    return (Open){.json = add_item(owner, "properties", object_of(attributes)),
                  .text_key = attribute(attributes, "value") ? NULL : "value"};
  if (IS(name, "text"))
    return (Open){.json = add_member(owner, name, object_of(attributes)), .text_key = "text"};
  if (IS(name, "chunk"))
    return (Open){.json = add_item(owner, "chunks", object_of(attributes)), .text_key = "data"};
  if (IS(name, "data")) {
    copy_attribute(owner, "encoding", attributes, "encoding");
    copy_attribute(owner, "compression", attributes, "compression");
    return (Open){.json = owner, .text_key = "data"};
  }
  add_leaf(reader, parent, name, attributes);
  return (Open){0};
}

static void XMLCALL start_element(void *context, const char *name, const char **attributes) {
  Reader *reader = context;
  Open open = {0};
  if (!reader->root) {
    open.json = reader->root = object_of(attributes);
    json_object_set_new(open.json, "type", json_string(name));
  } else if (array_last(&reader->open).json) {
    open = open_child(reader, array_last(&reader->open), name, attributes);
  }
  if (open.text_key) reader->text.length = 0;
  array_push(&reader->open, open);
  if (reader->open.count <= JSON_FILE_DEPTH_LIMIT) return;
  reader->is_too_deep = true;
  XML_StopParser(reader->parser, XML_FALSE);
}

static void XMLCALL end_element(void *context, const char *name) {
  Reader *reader = context;
  Open open = array_pop(&reader->open);
  if (!open.text_key) return;
  json_object_set_new(open.json, open.text_key,
                      json_stringn_nocheck(buffer_string(&reader->text), reader->text.length));
  reader->text.length = 0;
}

static void XMLCALL add_text(void *context, const char *chars, int length) {
  Reader *reader = context;
  if (array_last(&reader->open).text_key) buffer_add(&reader->text, chars, (size_t)length);
}

json_t *tmx_parse(const char *path, const Buffer *text, Error *error) {
  enum { SLICE = 16 << 20 }; /* Expat copies what it is given */
  Reader reader = {.parser = XML_ParserCreate("UTF-8")};
  XML_SetUserData(reader.parser, &reader);
  XML_SetElementHandler(reader.parser, start_element, end_element);
  XML_SetCharacterDataHandler(reader.parser, add_text);
  bool ok = true;
  for (size_t at = 0; ok && at < text->length; at += SLICE)
    ok = XML_Parse(reader.parser, text->bytes + at, (int)MIN(text->length - at, SLICE),
                   text->length - at <= SLICE) == XML_STATUS_OK;
  if (!ok) {
    enum XML_Error code = XML_GetErrorCode(reader.parser);
    if (reader.is_too_deep)
      error_fill(error, ERROR_LIMIT, "XML may be nested %d deep.", JSON_FILE_DEPTH_LIMIT);
    else
      error_fill(error, ERROR_INVALID_ARGUMENT, "broken XML: %s.%s", XML_ErrorString(code),
                 code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN
                     ? " The file is cut short."
                     : "");
    error_prepend(error, "%.300s, line %lu, column %lu: ", path,
                  XML_GetCurrentLineNumber(reader.parser),
                  XML_GetCurrentColumnNumber(reader.parser) + 1);
    json_decref(reader.root);
  }
  XML_ParserFree(reader.parser);
  array_free(&reader.open);
  buffer_free(&reader.text);
  return ok ? reader.root : NULL;
}
