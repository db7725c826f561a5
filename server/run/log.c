#include "run/log.h"

#include <assert.h>

void log_add(Log *log, int32_t frame, LogKind kind, const json_t *json) {
  array_push(&log->entries, (LogEntry){frame, kind, log->text.length});
  write_json(&(JsonWriter){.out = &log->text}, NULL, json);
  buffer_add_char(&log->text, '\0');
}

void log_add_text(Log *log, int32_t frame, LogKind kind, const char *json) {
  array_push(&log->entries, (LogEntry){frame, kind, log->text.length});
  buffer_add(&log->text, json, strlen(json) + 1);
}

void log_add_range(Log *log, const Log *other, size_t first, size_t end) {
  assert(log != other && end <= other->entries.count);
  for (size_t i = first; i < end; i++)
    log_add_text(log, other->entries.items[i].frame, other->entries.items[i].kind,
                 log_text(other, i));
}

json_t *log_parse(const Log *log, size_t index) {
  assert(index < log->entries.count);
  json_t *json = json_loads(log_text(log, index), JSON_ALLOW_NUL, NULL);
  /* A whole number is written without a point, and may be too big for an integer. */
  return json ? json
              : json_loads(log_text(log, index), JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
}

size_t log_find(const Log *log, int32_t frame, LogKind kind) {
  size_t low = 0, high = log->entries.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    const LogEntry *entry = &log->entries.items[middle];
    if (entry->frame < frame || (entry->frame == frame && entry->kind < kind))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void log_truncate(Log *log, size_t count) {
  if (count >= log->entries.count) return;
  log->text.length = log->entries.items[count].offset;
  log->entries.count = count;
}

void log_free(Log *log) {
  array_free(&log->entries);
  buffer_free(&log->text);
}
