#include "run/runs.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

#include "os/memory_limit.h"

bool runs_have_room(const Runs *runs, Error *error) {
  return runs->all.count < MAX_RUNS ||
         error_set(error, ERROR_LIMIT,
                   "There are %d runs, which is the limit. End one with game_stop; the oldest is "
                   "%s.",
                   MAX_RUNS, runs->all.items[0]->handle);
}

void runs_add(Runs *runs, Run *run) {
  assert(!*run->handle);
  snprintf(run->handle, sizeof run->handle, "r%" PRIu64, ++runs->last_number);
  array_push(&runs->all, run);
}

void runs_remove(Runs *runs, const Run *run) {
  for (size_t i = runs->all.count; i--;)
    if (runs->all.items[i] == run) array_remove(&runs->all, i);
}

Run *runs_find(const Runs *runs, const char *handle, Error *error) {
  array_each (run, &runs->all)
    if (strcmp((*run)->handle, handle) == 0) return *run;
  const char *reason = json_string_value(json_object_get(runs->dropped, handle));
  if (reason)
    error_fill(error, ERROR_NOT_FOUND, "%s", reason);
  else
    error_fill(error, ERROR_NOT_FOUND, "There is no run \"%.100s\". game_start makes one%s.",
               handle, runs->all.count ? ", and project_info lists those that exist" : "");
  for (size_t i = runs->all.count; i--;) error_add_choice(error, runs->all.items[i]->handle);
  return NULL;
}

static bool can_unload(const Run *run) {
  assert(run);
  return !run->lent_to && run->head.game && !run->owner && !run->borrowers && !run->playback;
}

static bool unload_one(Runs *runs, const Run *in_use, size_t most) {
  size_t total = 0;
  Run *oldest = NULL;
  array_each (entry, &runs->all) {
    Run *run = *entry;
    if (run->use != RUN_AT_REST) continue;
    total += run_game_size(run);
    if (run != in_use && can_unload(run) && run_is_ready(run) &&
        (!oldest || run->used_at < oldest->used_at))
      oldest = run;
  }
  if (total <= most || !oldest) return false;
  run_unload(oldest);
  return true;
}

static bool thin_one(Runs *runs, size_t most) {
  size_t total = 0;
  Run *biggest = NULL;
  array_each (run, &runs->all) {
    if ((*run)->use != RUN_AT_REST) continue;
    total += run_history_size(*run);
    if (!biggest || run_history_size(*run) > run_history_size(biggest)) biggest = *run;
  }
  if (total <= most) return false;
  run_thin(biggest);
  return true;
}

void runs_thin(Runs *runs) {
  while (thin_one(runs, runs->memory)) continue;
}

void runs_fit(Runs *runs, const Run *in_use) {
  while (unload_one(runs, in_use, runs->memory / 2)) continue;
  runs_thin(runs);
}

void runs_make_room(Runs *runs, const Run *in_use, size_t bytes) {
  while (!memory_has_room(bytes) && (thin_one(runs, 0) || unload_one(runs, in_use, 0))) continue;
}

bool runs_unload_idle(Runs *runs, uint64_t time) {
  enum { REPLAY_GRACE_MILLISECONDS = 10000 };
  bool has_games = false;
  array_each (run, &runs->all) {
    has_games |= (*run)->lent_to != NULL;
    if ((*run)->lent_to) continue;
    /* A read that replays a run in slices does not own it, and would have to begin again. */
    uint64_t grace = run_is_ready(*run) ? 0 : REPLAY_GRACE_MILLISECONDS;
    if (can_unload(*run) && (*run)->used_at + grace < time) run_unload(*run);
    has_games |= (*run)->head.game != NULL;
  }
  return has_games;
}

void runs_free(Runs *runs) {
  array_each (run, &runs->all) run_destroy(*run);
  array_free(&runs->all);
  json_decref(runs->dropped);
}
