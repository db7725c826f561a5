#include "tools/bot_arguments.h"

void call_read_bots(Call *call, json_t *start) {
  static const char *const keys[] = {"bot", "bots", "until", "think", "score", "every"};
  for (size_t i = 0; i < COUNT_OF(keys); i++) {
    const json_t *value = call_json(call, keys[i]);
    if (value) json_object_set_new(start, keys[i], json_deep_copy(value));
  }
  const char *bot = call_string(call, "bot");
  if (bot) json_object_set_new(start, "bot", json_string(bot_proper_name(bot)));
}

void call_check_bot_names(NameWarnings *warnings) {
  json_t *score = call_json(warnings->call, "score");
  name_warnings_check_all(warnings, "until", call_json(warnings->call, "until"));
  if (score) name_warnings_check(warnings, "score", score);
}
