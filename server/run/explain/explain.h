/* Why a reading has its value. All of it comes from replaying frames with a tracing Observer, so
 * ordinary frames pay nothing for it. */
#pragma once

#include "engine/query/reading.h"
#include "run/progress.h"
#include "run/run.h"

/* Writes `frame` of the last change up to where `run` is, `from`, `to` and `causes`; or else a null
 * `frame` and `whyNot`. `run` comes from `run_copy`, and `reading` was parsed in its game. */
void explain_reading(JsonWriter *writer, Run *run, const Reading *reading, Progress progress);
