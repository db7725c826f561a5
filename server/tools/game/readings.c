#include "tools/game/readings.h"

#include "tools/report.h"

enum { ROOM_FOR_THE_END = 300 };

bool readings_parse(Call *call, World *world, const char *argument, Readings *readings) {
  const json_t *list = call_json(call, argument);
  readings->count = json_array_size(list);
  readings->items = arena_new(&call->arena, Reading, readings->count);
  for (size_t i = 0; i < readings->count; i++)
    if (!reading_parse(world, json_array_get(list, i), &readings->items[i], &call->error))
      return error_within(&call->error, "%s[%zu]: ", argument, i);
  return true;
}

void readings_check(NameWarnings *warnings, World *world, const char *argument, Readings readings) {
  name_warnings_check_all(warnings, argument, call_json(warnings->call, argument));
  for (size_t i = 0; i < readings.count; i++)
    name_warnings_check_path(warnings, call_item_name(warnings->call, argument, i), world,
                             &readings.items[i]);
}

void readings_write(Call *call, World *world, Readings readings) {
  size_t written = 0;
  write_array(&call->reply, "values");
  for (; written < readings.count; written++) {
    JsonMark mark = write_mark(&call->reply);
    Value value = reading_get(world, &readings.items[written]);
    value_write(&call->reply, NULL, world, value);
    if (call->text.length <= REPLY_LIMIT - ROOM_FOR_THE_END) continue;
    bool is_huge = call->text.length - mark.length > REPLY_LIMIT / 2;
    write_undo(&call->reply, mark);
    if (!is_huge || mark.length > REPLY_LIMIT - 2 * ROOM_FOR_THE_END) break;
    report_value(&(Report){call, world, .end = mark.length}, NULL, value);
  }
  write_array_end(&call->reply);
  if (written < readings.count)
    write_number(&call->reply, "valuesLeftOut", (double)(readings.count - written));
}
