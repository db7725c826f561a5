#include "engine/reflect/value.h"

#include "engine/reflect/json_text.h"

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
  return value_data(json_to_text(texts, json));
}
