/* What game_start does with a run that replays another: plays it up to `toFrame`, and finds where
 * the two part. */
#pragma once

#include "tools/game/event_digest.h"

/* Checks `toFrame` against the run that is to be replayed, which may be NULL. */
bool replaying_check(Call *call, const Run *replayed);

/* The rest of the handler. The call owns `run`, which is at frame 0 and whose events so far are in
 * `events`. `old` is the run to compare it with, or NULL. `reply` writes the start of the reply. */
bool replaying_finish(Call *call, Run *run, Run *old, EventDigest *events,
                      void (*reply)(Call *call, Run *run));
