/* Any lines, as the shards of a playtest. What merges gives a report that is JSON. */
#include "base/libc.h"
#include "run/playtest/playtest_report.h"
#include "run/playtest/playtest_shard.h"
#include "tests/fuzz/fuzz.h"

static void check_report(const Playtest *playtest) {
  Buffer text = {0};
  JsonWriter writer = {.out = &text};
  write_object(&writer, NULL);
  playtest_write_report(&writer, playtest);
  write_object_end(&writer);
  json_t *report = json_loadb(text.bytes, text.length, JSON_DECODE_INT_AS_REAL, NULL);
  require(report);
  json_decref(report);
  buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Buffer text = {0};
  buffer_add(&text, data, size);
  Playtest playtest = {0};
  Error error = {0};
  bool ok = true;
  for (char *rest = (char *)buffer_string(&text); ok && rest && *rest;) {
    const char *line = strsep(&rest, "\n");
    ok = playtest_merge_line(&playtest, line, strlen(line), &error);
  }
  if (ok && playtest_end_merge(&playtest, &error))
    check_report(&playtest);
  else
    require(*error.message);
  playtest_free(&playtest);
  buffer_free(&text);
  return 0;
}
