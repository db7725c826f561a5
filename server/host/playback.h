/* Real-time play (game_play): a timer on the event loop steps each playing run at its frame rate
 * times its speed. A run that cannot keep up slows down. */
#pragma once

#include "host/run_host.h"
#include "run/goals.h"
#include "run/schedule.h"

/* Adds acts to the frames of a playing run, and hears how each frame went. */
typedef struct FrameListener {
  Schedule *schedule;
  bool (*after_frame)(struct FrameListener *listener, const Outcome *outcomes); /* true to leave */
  void (*on_removed)(struct FrameListener *listener); /* once, for whatever reason */
} FrameListener;

struct Playback {
  double speed;
  Goals until;
  bool may_write;      /* the journal */
  uint64_t counted_at; /* the `uv_hrtime` up to which `frames_due` is counted */
  double frames_due;   /* frames that are due */
  bool is_with_worker; /* a call is playing those */
  Array(FrameListener *) listeners;
};

/* Starts the run playing, or changes how it plays. Takes ownership of `until`. */
void playback_start(RunHost *host, Run *run, double speed, Goals until, bool may_write);

/* Plays the frames that are due, in every playing run. */
void playback_tick(RunHost *host);

/* `run_step` for a run that may be playing: the frame is then one that the clock need not play. */
const Outcome *playback_step(RunHost *host, Run *run);

/* The run must be playing. */
void playback_join(Run *run, FrameListener *listener, bool may_write);
void playback_leave(Run *run, FrameListener *listener);

/* Pauses a run, if it plays. Acts that have joined it still get their frame. */
void playback_end(RunHost *host, Run *run);
