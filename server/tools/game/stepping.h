/* The state of one game_step or game_act call: its acts, stop conditions and watched readings, the
 * events so far, and its reply. The call plays the frames itself, or the clock of a playing run
 * does. */
#pragma once

#include "host/playback.h"
#include "tools/name_warnings.h"

enum { MOST_FRAMES_UNTIL = 3600 }; /* that a step waits for `until`, unless given a length */

typedef struct {
  Reading *items;
  size_t count;
} Readings;

/* From the call's argument of that name, which may be absent. */
bool readings_parse(Call *call, World *world, const char *argument, Readings *readings);

/* Warns of what is misspelt in the readings of that argument. */
void readings_check(NameWarnings *warnings, World *world, const char *argument, Readings readings);

/* Writes `values`, as many as the reply has room for. */
void readings_write(Call *call, World *world, Readings readings);

/* Writes `events`, the latest that the reply has room for, and `eventCount`. */
void call_write_events(Call *call, const World *world, const Events *events, size_t earlier);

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
  Events events;       /* the latest */
  Map warning_rows;    /* an index of them */
  const char *limit;   /* the one that stopped it */
  size_t earlier;      /* events that are no longer among those */
  size_t trimmed_to;
  size_t warnings;
} Stepping;

/* Reads and checks the call's `acts`, `until` and `watch`. It lasts until the call ends. */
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
