/* A callback through which long work reports its progress and learns that it was cancelled. */
#pragma once

#include <stdbool.h>

typedef struct {
  bool (*report)(void *state, double done, double total); /* safe on any thread */
  void *state;
} Progress;

/* False once the work is cancelled. It then ends soon, and its result means nothing. */
static inline bool progress_report(Progress progress, double done, double total) {
  return progress.report(progress.state, done, total);
}
