/* All that reached a game from outside, in order: acts at the start of their frame, edits after its
 * end. Entries are JSON text, so a log outlives its game and its process. Zero is an empty log. */
#pragma once

#include "base/array.h"
#include "base/json_writer.h"

typedef enum { LOG_ACT, LOG_EDIT } LogKind;

typedef struct {
  int32_t frame;
  LogKind kind;
  size_t offset; /* in `text` */
} LogEntry;

typedef struct {
  Array(LogEntry) entries;
  Buffer text; /* an act's object or an edit's array of operations, each with a NUL after it */
} Log;

void log_add(Log *log, int32_t frame, LogKind kind, const json_t *json);
void log_add_text(Log *log, int32_t frame, LogKind kind, const char *json);

/* Adds the entries of `other` from `first` up to, but not including, `end`. */
void log_add_range(Log *log, const Log *other, size_t first, size_t end);

static inline const char *log_text(const Log *log, size_t index) {
  return log->text.bytes + log->entries.items[index].offset;
}

/* A new reference. */
json_t *log_parse(const Log *log, size_t index);

/* The index of the first entry that is not before this frame's entries of this kind. */
size_t log_find(const Log *log, int32_t frame, LogKind kind);

/* Where the entries of this frame and kind end that begin at `index`; `index` if there are none. */
static inline size_t log_skip(const Log *log, size_t index, int32_t frame, LogKind kind) {
  while (index < log->entries.count && log->entries.items[index].frame == frame &&
         log->entries.items[index].kind == kind)
    index++;
  return index;
}

void log_truncate(Log *log, size_t count);
void log_free(Log *log);
