/* The table of a project's runs, by handle. It keeps them within a shared memory budget by dropping
 * keyframes and events (thinning) or whole games (unloading); replay restores both. */
#pragma once

#include "run/run.h"

enum { MAX_RUNS = 256 };

typedef struct {
  Array(Run *) all; /* oldest first */
  uint64_t last_number;
  json_t *dropped; /* by handle, why a run did not come back after a restart; may be NULL */
  size_t memory;   /* for keyframes and events, and half as much again for games */
} Runs;

/* Fails where there are MAX_RUNS. */
bool runs_have_room(const Runs *runs, Error *error);

/* Takes the run over, and gives it a handle that no run has had. */
void runs_add(Runs *runs, Run *run);

/* Hands the run back to the caller. */
void runs_remove(Runs *runs, const Run *run);

Run *runs_find(const Runs *runs, const char *handle, Error *error);

/* Thins the biggest histories until all fit. */
void runs_thin(Runs *runs);

/* The same, after unloading the runs that were used longest ago until the games fit. A run that has
 * an owner, plays, or is `in_use` keeps its game. */
void runs_fit(Runs *runs, const Run *in_use);

/* Thins and unloads until the process has room for this much more, or nothing is left to drop. */
void runs_make_room(Runs *runs, const Run *in_use, size_t bytes);

/* Unloads those that were last used before `time`. Returns whether any run still has a game. */
bool runs_unload_idle(Runs *runs, uint64_t time);

void runs_free(Runs *runs);
