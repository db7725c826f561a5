/* Serves a workspace's runs on the event loop: queues calls for a run's owner, drives the clock,
 * writes runs to the journal and keeps them within memory. Most tools need only run_access.h. */
#pragma once

#include "host/run_access.h"
#include "project/journal/request_key.h"
#include "run/progress.h"
#include "run/schedule.h"

enum { MILLISECOND = 1000000 }; /* in the nanoseconds of `uv_hrtime` */

/* What a call that is under way holds of a run's texts, which must then not be freed. */
typedef struct {
  const Run *run; /* only compared, since it may end first */
  Game *view;     /* any of these may be NULL */
  const Events *events;
  const Schedule *schedule;
} TextHolder;

/* Until the call ends. */
void call_hold_texts(Call *call, TextHolder holder);

struct RunHost {
  Array(TextHolder *) text_holders;
  Workspace *workspace;
  Runs runs; /* get at them through `workspace_runs` */
  bool is_loaded;
  bool is_behind;       /* a run could not be stored, even in memory */
  uint64_t step_budget; /* nanoseconds that one game_step may take */
  uint64_t idle_time;   /* milliseconds after which a run that nobody uses is unloaded */
  Calls waiting;        /* for an owner to let go */
  Calls seated;         /* seats' steps, which wait for a run to move */
  uv_timer_t clock;
  uint64_t alarm; /* when the clock is due, in the loop's time */
};

RunHost *run_host_create(Workspace *workspace);

/* Before the end: pauses the runs that play, and stores how far they came. */
void run_host_pause_all(RunHost *host);
void run_host_destroy(RunHost *host);

/* Takes a new run over, once `runs_have_room` has said yes. The call owns it. */
void call_add_run(Call *call, Run *run);

/* Its handle ends at once, and the run itself when its owner lets go. It is not lent. */
void run_host_stop(RunHost *host, Run *run);

/* With its recording, but perhaps no game. Like `call_open_run`, it may have the handler called
 * again. On a worker it borrows the run. */
Run *call_find_run(Call *call, const char *handle);

/* Journals what has changed in a run, for a client that may write. `request` may be NULL. */
void run_host_store(RunHost *host, Run *run, const KeyedRequest *request);

/* Retries the stores that failed, if the host `is_behind`. */
void run_host_store_all(RunHost *host);

/* Tells subscribers that a run has moved, and keeps the runs within their memory. */
void run_host_announce(RunHost *host, Run *run);

/* Makes the clock tick within this many milliseconds. */
void run_host_set_alarm(RunHost *host, uint64_t milliseconds);

/* A slice is as much stepping as the loop can spare at once. */
typedef struct {
  uint64_t end;
  uint64_t work; /* the game's, when the clock was last read */
  int frames;    /* since then */
} TimeSlice;

TimeSlice slice_begin(void);

/* Notes whether the run's frames have made it overrun. */
void slice_end(const TimeSlice *slice, Run *run);

/* A slow run's frame takes longer than a slice, and so may a huge run's keyframe. Either is heavy,
 * as is one that has yet to be loaded: its frames are played on a worker. */
bool run_is_slow(const Run *run);
bool run_is_huge(const Run *run);
bool run_is_heavy(const Run *run);

/* `run_step`, off the loop where the run is slow and borrowed. */
const Outcome *run_host_step(Run *run);

/* Call it after each frame. Reading the clock can cost more than a frame, so it seldom does. */
static inline bool slice_is_over(TimeSlice *slice, const Game *game) {
  enum { FRAMES_UNTIMED = 16, WORK_UNTIMED = 256 };
  if (++slice->frames < FRAMES_UNTIMED && game->work - slice->work < WORK_UNTIMED) return false;
  slice->frames = 0;
  slice->work = game->work;
  return uv_hrtime() >= slice->end;
}

/* Lets a run's bots think. False where the slice is over before its next frame can be played. */
static inline bool slice_think(const TimeSlice *slice, Run *run) {
  while (!run_think(run))
    if (uv_hrtime() >= slice->end) return false;
  return true;
}

/* Frees memory of other runs, and fails if this run still has too little to be stepped. */
bool run_host_make_room(RunHost *host, Run *run, Error *error);

/* Replays towards the frame being sought, for one time slice. */
bool run_host_catch_up(RunHost *host, Run *run, Error *error);

/* For a seat's step: until the call ends, it is woken whenever a run moves or stops, and its own
 * run stays loaded. */
void call_follow_seat(Call *call, Run *run);

/* An argument that is a frame which the run can seek. */
bool call_read_frame(Call *call, const char *argument, const Run *run, int32_t otherwise,
                     int32_t *frame);

/* For work in the background. */
Progress call_as_progress(Call *call);
