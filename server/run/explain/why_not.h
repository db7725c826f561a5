/* Explains why a value never changed: which messages could have changed it, and why none did. */
#pragma once

#include "engine/query/reading.h"
#include "run/progress.h"
#include "run/run.h"

/* Writes `value`, `whyNot` and `nearMisses`. `run` comes from `run_copy`. The sentence begins
 * "It has not", and goes on with `verb`. */
void why_not_write(JsonWriter *writer, Run *run, const Reading *reading, const char *verb,
                   Progress progress);
