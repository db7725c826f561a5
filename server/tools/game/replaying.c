#include "tools/game/replaying.h"

#include "host/loan.h"
#include "host/run_host.h"
#include "run/explain/diff.h"
#include "run/reply_format.h"

/* A start that plays no frames stays quick, however long the old run is. */
enum { MILLISECONDS_TO_COMPARE_UNASKED = 1000 };

typedef struct {
  Call *call;
  Run *run;
  EventDigest *events;
  void (*reply)(Call *call, Run *run);
  uint64_t deadline;
  const char *stopped, *reason; /* why it is short of `toFrame` */

  Run *before, *after; /* copies of the old run and the new one, or NULL */
  const char *not_compared;
  uint64_t time_to_compare;
  Divergence divergence;
  int32_t compared_to; /* -1 where the comparison came to its end */
} Replaying;

bool replaying_check(Call *call, const Run *replayed) {
  if (!call_json(call, "toFrame")) return true;
  if (!replayed)
    return call_fail(call, ERROR_INVALID_ARGUMENT,
                     "`toFrame` goes with a run to `replay`, or a `test`. game_step plays a new "
                     "run.");
  return call_integer(call, "toFrame", 0) <= run_last_frame(replayed) ||
         call_fail(call, ERROR_INVALID_ARGUMENT,
                   "`toFrame` is %lld, but what is replayed ends at frame %d. game_step plays on "
                   "from there.",
                   (long long)call_integer(call, "toFrame", 0), run_last_frame(replayed));
}

static bool write_reply(Call *call, void *state) {
  const Replaying *job = state;
  JsonWriter *reply = &call->reply;
  job->reply(call, job->run);
  if (job->stopped) write_string(reply, "stopped", job->stopped);
  if (job->reason) write_string(reply, "reason", job->reason);
  if (job->not_compared) write_string(reply, "notCompared", job->not_compared);
  if (job->after) {
    write_frame(reply, "firstDifference", job->divergence.state);
    write_frame(reply, "firstDifferentEvent", job->divergence.events);
    if (job->compared_to >= 0) write_number(reply, "comparedTo", job->compared_to);
  }
  digest_write(job->events, job->run->head.game->world);
  return true;
}

static bool has_time(void *state, double frame, double last) {
  Replaying *job = state;
  if (!call_is_cancelled(job->call) && uv_hrtime() < job->deadline) return true;
  job->compared_to = MAX((int32_t)frame - 1, 0);
  return false;
}

static void compare(Call *call, void *state) {
  Replaying *job = state;
  job->deadline = uv_hrtime() + job->time_to_compare;
  job->divergence = diff_find_divergence(job->before, job->after, (Progress){has_time, job});
}

static bool play_slice(Call *call, void *state) {
  Replaying *job = state;
  RunHost *host = call->workspace->runs;
  Run *run = job->run;
  int32_t goal = (int32_t)call_integer(call, "toFrame", 0);
  if (call_is_cancelled(call) || run->is_stopped) job->stopped = "cancelled";
  TimeSlice slice = slice_begin();
  bool is_over = job->stopped || run->frame >= goal;
  changing_run_if (run, !is_over)
    while (!is_over) {
      run_step(run);
      digest_add(job->events, run->head.game->texts, &run->latest.events);
      is_over = run->frame >= goal || slice_is_over(&slice, run->head.game);
    }
  if (!job->stopped && run->frame < goal) {
    Error error;
    if (!run_host_make_room(host, run, &error)) {
      job->stopped = "limit";
      job->reason = arena_string(&call->arena, error.message);
    } else if (uv_hrtime() >= job->deadline) {
      job->stopped = "budget";
    } else {
      call_progress(call, run->frame, goal);
      run_host_announce(host, run);
      return call_continue(call, play_slice, job);
    }
  }
  if (!job->after) return write_reply(call, job);
  job->time_to_compare = call_json(call, "toFrame")
                             ? host->step_budget
                             : (uint64_t)MILLISECONDS_TO_COMPARE_UNASKED * MILLISECOND;
  return call_in_background(call, compare, write_reply, job);
}

/* The new run is there already, so a lack of room for the copies is no failure. */
static void copy_both(Call *call, Replaying *job, Run *old) {
  if (!run_is_ready(old)) {
    job->not_compared = "The old run is not loaded. game_diff with `other` compares the two.";
    return;
  }
  job->before = call_copy_run(call, old);
  job->after = job->before ? call_copy_run(call, job->run) : NULL;
  if (!job->after) job->not_compared = arena_string(&call->arena, call->error.message);
}

bool replaying_finish(Call *call, Run *run, Run *old, EventDigest *events,
                      void (*reply)(Call *call, Run *run)) {
  Replaying *job = arena_new(&call->arena, Replaying, 1);
  *job = (Replaying){call,
                     run,
                     events,
                     reply,
                     uv_hrtime() + call->workspace->runs->step_budget,
                     .compared_to = -1};
  if (old) copy_both(call, job, old);
  return play_slice(call, job);
}
