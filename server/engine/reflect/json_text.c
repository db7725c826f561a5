#include "engine/reflect/json_text.h"

#include "base/json_writer.h"

Text json_to_text(Texts *texts, const json_t *json) {
  if (!json || (json_is_object(json) && !json_object_size(json))) return 0;
  Buffer compact = {0};
  write_json(&(JsonWriter){.out = &compact}, NULL, json);
  Text text = text_intern(texts, compact.bytes, compact.length);
  buffer_free(&compact);
  return text;
}

json_t *json_parse_written(const char *chars) {
  json_t *json = json_loads(chars, JSON_DECODE_ANY, NULL);
  /* A real such as 1e20 is written in digits, too many for one of jansson's integers. */
  return json ? json : json_loads(chars, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
}

json_t *json_from_text(const Texts *texts, Text text) {
  return text ? json_parse_written(text_chars(texts, text)) : json_object();
}
