/* Runs that play by the wall clock. */
#pragma once

#include "tools/game/stepping.h"

struct Playback {
  double speed;
  Goals until;
  bool may_write;      /* the journal */
  uint64_t counted_at; /* the `uv_hrtime` up to which `owed` is counted */
  double owed;         /* frames that are due */
  Array(Stepping *) joined;
};

/* Plays the frames that are due, in every playing run. */
void playback_tick(RunHost *host);

/* `run_step` for a run that may be playing: the frame is then one that the clock need not play. */
const Outcome *playback_step(RunHost *host, Run *run);

/* The acts of a call go with the run's next frames. Returns as a handler does. */
bool playback_join(Stepping *stepping);

/* Pauses a run, if it plays. Acts that have joined it still get their frame. */
void playback_end(RunHost *host, Run *run);
