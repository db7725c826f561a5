/* Warnings about what a client asks of a game: a message that nothing sends, a flag that nothing
 * sets, a path that leads nowhere. Such a reading is well formed, and would otherwise read as
 * false, 0 or null without a word. */
#pragma once

#include "engine/check/checker.h"
#include "engine/query/reading.h"
#include "host/call.h"
#include "run/run.h"

/* Knows every name in the content. It is good until the next such call, and only on the loop. */
Checker *call_project_checker(Call *call, Content *content);

/* `checker_scene`, off the loop where the call is on a worker. The sink may use the `run`, which is
 * NULL or borrowed. */
void call_check_scene(Call *call, Content *content, const Asset *scene, ProblemSink *sink,
                      Run *run);

/* Fill in the first two members, and any of the next two. A seat is told of no name, since the
 * nearest might be a secret. */
typedef struct {
  Call *call;
  Content *content;
  const Run *run;    /* whose start, acts, edits and events may have brought a name */
  const char *given; /* JSON text that may have done so */
  json_t *sentences; /* NULL while there are none; it lasts until the call ends */
} NameWarnings;

/* The sentence is "PLACE: WHY". Only the first few are kept. */
void name_warnings_add(NameWarnings *warnings, const char *place, const char *why);

/* The names in a reading or a condition, and in each of an array of them, which may be NULL. */
void name_warnings_check(NameWarnings *warnings, const char *place, json_t *reading);
void name_warnings_check_all(NameWarnings *warnings, const char *argument, const json_t *readings);

void name_warnings_check_path(NameWarnings *warnings, const char *place, World *world,
                              const Reading *reading);

/* Writes `warnings`, if there are any. */
void name_warnings_write(const NameWarnings *warnings);

/* "until[2]" */
const char *call_item_name(Call *call, const char *argument, size_t index);
