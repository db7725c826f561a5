/* The state of one game_step or game_act call: its acts, stop conditions and watched readings, the
 * events so far, and its reply. The call plays the frames itself, or the clock of a playing run
 * does. */
#pragma once

#include "host/playback.h"
#include "tools/game/event_digest.h"
#include "tools/game/series.h"

enum { MOST_FRAMES_UNTIL = 3600 }; /* that a step waits for `until`, unless given a length */

typedef struct {
  Call *call;
  OpenRun open;
  Schedule schedule;
  Goals until;
  Readings watch;
  int32_t last_frame; /* where it stops at the latest */
  bool ends_with_acts;
  uint64_t deadline;
  FrameListener listener; /* while the clock plays its frames */

  const char *stopped; /* why it is over; NULL until then */
  int met;             /* the index of the condition that held, or -1 */
  const char *limit;   /* the one that stopped it */
  EventDigest *events;
  Series series;
} Stepping;

/* Reads and checks the call's `acts`, `until`, `watch` and `sampleEvery`. It lasts until the call
 * ends. */
Stepping *stepping_create(Call *call, OpenRun open);

/* By `frames` or `seconds`; -1 for neither. */
int64_t stepping_frames_asked(const Stepping *stepping);

/* Call it between slices. It stops a step for which the server has no more room. */
void stepping_check_room(Stepping *stepping, Run *run);

/* Keeps events for the reply, and lets `until` hear their messages. */
void stepping_hear(Stepping *stepping, const Events *latest);

/* Call it after each `run_step`, which `schedule_give` came before. It may set `stopped`. */
void stepping_note(Stepping *stepping, const Outcome *outcomes);

void stepping_write_reply(Stepping *stepping);
