/* Values of any kind: what properties hold, messages carry and readings give. A Value is plain
 * data; whatever in it has a length is interned. */
#pragma once

#include "base/json_writer.h"
#include "engine/reflect/text.h"
#include "engine/reflect/vector.h"

/* A handle to an entity of one World. Zero is no entity. Ids are never given twice, so the id also
 * tells whether the slot still holds the same entity. */
typedef struct {
  uint32_t slot, id;
} Entity;

#define NO_ENTITY ((Entity){0})

static inline bool entity_equal(Entity a, Entity b) { return a.slot == b.slot && a.id == b.id; }

typedef uint32_t Color; /* 0xRRGGBBAA */
#define COLOR_BLACK ((Color)0x000000FF)

typedef enum {
  VALUE_NONE,
  VALUE_BOOLEAN,
  VALUE_NUMBER,
  VALUE_VECTOR,
  VALUE_COLOR,
  VALUE_ENTITY,
  VALUE_TEXT,
  VALUE_LINES,  /* `text` is a list of Texts */
  VALUE_POINTS, /* `text` is the bytes of a Vec2 array */
  VALUE_DATA,   /* `text` is compact JSON; the empty text is {} */
} ValueKind;

typedef struct {
  ValueKind kind;
  union {
    bool boolean;
    double number;
    Vec2 vector;
    Color color;
    Entity entity;
    Text text;
  };
} Value;

#define NO_VALUE ((Value){0})

static inline Value value_boolean(bool b) { return (Value){VALUE_BOOLEAN, .boolean = b}; }
static inline Value value_number(double n) { return (Value){VALUE_NUMBER, .number = n}; }
static inline Value value_vector(Vec2 v) { return (Value){VALUE_VECTOR, .vector = v}; }
static inline Value value_color(Color c) { return (Value){VALUE_COLOR, .color = c}; }
static inline Value value_entity(Entity e) { return (Value){VALUE_ENTITY, .entity = e}; }
static inline Value value_text(Text t) { return (Value){VALUE_TEXT, .text = t}; }
static inline Value value_lines(Text t) { return (Value){VALUE_LINES, .text = t}; }
static inline Value value_points(Text t) { return (Value){VALUE_POINTS, .text = t}; }
static inline Value value_data(Text t) { return (Value){VALUE_DATA, .text = t}; }

typedef struct {
  const Vec2 *items;
  size_t count;
} PointSpan;

static inline PointSpan text_points(const Texts *texts, Text points) {
  return (PointSpan){(const void *)text_chars(texts, points),
                     text_length(texts, points) / sizeof(Vec2)};
}

/* The Text inside a text, lines, points or data; 0 for any other value. */
static inline Text value_held_text(Value value) {
  bool has_text = value.kind == VALUE_TEXT || value.kind == VALUE_LINES ||
                  value.kind == VALUE_POINTS || value.kind == VALUE_DATA;
  return has_text ? value.text : 0;
}

/* Exactly: of one kind, and in the same letter case. Both belong to one table of texts. */
bool value_equal(Value a, Value b);

/* A number, or true and false as 1 and 0. */
bool value_as_number(Value value, double *number);

/* JSON with no field to say what it should be: null, a boolean, a number, a text, or else data. */
Value value_from_json(Texts *texts, const json_t *json);
