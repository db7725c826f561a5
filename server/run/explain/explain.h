/* Explains why a reading (a reference to one value in a game) has its value, by replaying frames
 * with a tracing Observer. Ordinary frames pay nothing for this. */
#pragma once

#include "engine/query/reading.h"
#include "run/progress.h"
#include "run/run.h"

/* Writes `frame` of the last change up to where `run` is, `from`, `to` and `causes`; or else a null
 * `frame` and `whyNot`. `run` comes from `run_copy`, and `reading` was parsed in its game. */
void explain_reading(JsonWriter *writer, Run *run, const Reading *reading, Progress progress);
