/* Writes entities, components and warnings into a reply, within a size limit. Whatever is left out
 * is counted or named in the reply. */
#pragma once

#include "host/target.h"

enum {
  WARNINGS_SIZE = 3000,
  REPORT_SIZE = REPLY_LIMIT - WARNINGS_SIZE - 800, /* for all of a reply but its warnings */
};

typedef struct {
  Call *call;
  World *world;
  size_t end;     /* the length of the reply by which it should be done */
  bool with_live; /* each component has its `live` and `outputs` */
  bool is_brief;  /* what has its default value is left out, as it always is for a brief call */
} Report;

/* An entity's `id` and `name`, and its `path`, as members of an object that is open. */
void report_identity(const Report *report, Entity entity);
void report_path(const Report *report, Entity entity);

/* A value that would not fit becomes {"omitted": a sentence}. */
void report_value(const Report *report, const char *key, Value value);

void report_component(const Report *report, const char *key, const Component *component);

/* With `count` of its children at most, from the index `first`. Returns how many it listed. */
size_t report_entity(const Report *report, const char *key, Entity entity, size_t first,
                     size_t count);

/* The reply's `warnings`, an array of sentences. Fill in `call`, add, and end. */
typedef struct {
  Call *call;
  size_t start;
  bool is_full;
} Warnings;

/* False once there is no room for more. */
bool warnings_add(Warnings *warnings, const char *format, ...) PRINTF_LIKE(2);

/* What an entity's file, or with WORLD_ROOT the scene's, holds and this program lacks. */
void warnings_add_unknown(Warnings *warnings, const Target *target, Entity entity);
void warnings_add_conflict(Warnings *warnings, const Document *document);

/* With `always`, the array is there even when it is empty. */
void warnings_end(Warnings *warnings, bool always);
