#include "host/playback.h"

#include <assert.h>

#include "host/loan.h"

/* A run that can't keep up slows down; it doesn't race to make up for more than this. */
static const double MOST_SECONDS_BEHIND = 0.25;

static void remove_listener(Playback *playback, size_t index) {
  assert(index < playback->listeners.count);
  FrameListener *listener = playback->listeners.items[index];
  array_remove(&playback->listeners, index);
  listener->on_removed(listener);
}

/* Returns whether it should play on. */
static bool play_frame(Run *run) {
  Playback *playback = run->playback;
  array_each (listener, &playback->listeners) schedule_give((*listener)->schedule, run);
  const Outcome *outcomes = run_host_step(run);
  for (size_t i = 0; i < playback->listeners.count;) {
    FrameListener *listener = playback->listeners.items[i];
    if (listener->after_frame(listener, outcomes))
      remove_listener(playback, i);
    else
      i++;
  }
  goals_hear_events(&playback->until, run->head.game->texts, &run->latest.events);
  return goals_find_met(run->head.game->world, &playback->until) < 0 && run->frame < MAX_FRAME;
}

void playback_end(RunHost *host, Run *run) {
  Playback *playback = run->playback;
  if (!playback) return;
  if (playback->listeners.count && array_last(&playback->listeners)->schedule->start == run->frame)
    play_frame(run);
  while (playback->listeners.count) remove_listener(playback, 0);
  array_free(&playback->listeners);
  array_free(&playback->until);
  free(playback);
  run->playback = NULL;
  if (run->stand_in) run->stand_in->playback = NULL;
}

const Outcome *playback_step(RunHost *host, Run *run) {
  if (!run->playback) return run_host_step(run);
  run->playback->frames_due--;
  if (!play_frame(run)) playback_end(host, run);
  return run->outcomes.items;
}

/* Returns the milliseconds until its next frame; UINT64_MAX where it has ended. */
static uint64_t play_due_frames(RunHost *host, Run *run, TimeSlice *slice) {
  Playback *playback = run->playback;
  double rate = playback->speed * run->head.game->state.fps;
  uint64_t now = uv_hrtime();
  playback->frames_due += (double)(now - playback->counted_at) * 1e-9 * rate;
  playback->frames_due = MIN(playback->frames_due, MOST_SECONDS_BEHIND * rate + 1);
  playback->counted_at = now;
  int32_t from = run->frame;
  bool plays_on = run_host_make_room(host, run, NULL), has_calls = playback->listeners.count;
  while (plays_on && playback->frames_due >= 1 && slice_think(slice, run)) {
    playback->frames_due--;
    plays_on = play_frame(run);
    if (slice_is_over(slice, run->head.game)) break;
  }
  slice_end(slice, run);
  /* An act is journalled before its reply. Of frames alone, a crash may lose a second's worth. */
  if (playback->may_write &&
      (!plays_on || has_calls || run->recording.log.entries.count != run->stored.entries ||
       run->frame - run->stored.frame >= rate))
    run_host_store(host, run, NULL);
  uint64_t wait =
      plays_on ? (uint64_t)(MAX(1 - playback->frames_due, 0) / rate * 1000) : UINT64_MAX;
  if (!plays_on) playback_end(host, run);
  if (run->frame != from) run_host_announce(host, run);
  return wait;
}

/* The due frames of a slow run are played by a call, which can borrow it. */
static bool play_on_worker(Call *call) {
  RunHost *host = call->workspace->runs;
  Run *run = call_take_worker(call) ? call_find_run(call, call_string(call, "run")) : NULL;
  if (!run) return false;
  TimeSlice slice = slice_begin();
  uint64_t wait = run->playback ? play_due_frames(host, run, &slice) : UINT64_MAX;
  if (wait != UINT64_MAX) run_host_set_alarm(host, wait + 1);
  return true;
}

static void after_playing(Call *call) {
  RunHost *host = call->workspace->runs;
  Run *run = runs_find(&host->runs, call_string(call, "run"), &(Error){0});
  if (run && run->playback) run->playback->is_with_worker = false;
}

/* As `play_due_frames`, unless a call or its worker is in the way. */
static uint64_t tick(RunHost *host, Run *run, TimeSlice *slice) {
  static const Tool tool = {"the clock", play_on_worker, EFFECT_PLAYS};
  enum { RETRY_MILLISECONDS = 4 };
  Workspace *workspace = host->workspace;
  Playback *playback = run->playback;
  if (!playback || playback->is_with_worker) return UINT64_MAX;
  if (run->lent_to || (workspace->borrower && journal_is_busy(workspace->project->journal)))
    return RETRY_MILLISECONDS;
  if (!run_is_slow(run) || workspace->is_ending) return play_due_frames(host, run, slice);
  playback->is_with_worker = true;
  call_start_own(workspace, &tool, json_pack("{ss}", "run", run->handle), !playback->may_write,
                 after_playing);
  return UINT64_MAX;
}

void playback_tick(RunHost *host) {
  TimeSlice slice = slice_begin();
  uint64_t soonest = UINT64_MAX;
  array_each (run, &host->runs.all) {
    uint64_t wait = tick(host, *run, &slice);
    soonest = MIN(soonest, wait);
  }
  /* It must lie ahead of the loop's clock: libuv would run a timer that is due again at once, and
   * never look at the clients. */
  uv_update_time(host->clock.loop);
  if (soonest != UINT64_MAX) run_host_set_alarm(host, soonest + 1);
}

void playback_join(Run *run, FrameListener *listener, bool may_write) {
  assert(run->playback);
  run->playback->may_write |= may_write;
  array_push(&run->playback->listeners, listener);
}

void playback_leave(Run *run, FrameListener *listener) {
  assert(run->playback);
  for (size_t i = run->playback->listeners.count; i--;)
    if (run->playback->listeners.items[i] == listener) remove_listener(run->playback, i);
}

void playback_start(RunHost *host, Run *run, double speed, Goals until, bool may_write) {
  if (!run->playback) {
    run->playback = memory_zeroed(1, sizeof *run->playback);
    run->playback->counted_at = uv_hrtime();
  }
  array_free(&run->playback->until);
  run->playback->until = until;
  run->playback->may_write = may_write;
  run->playback->speed = speed;
  run_host_set_alarm(host, 1);
}
