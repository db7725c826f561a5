/* Opens a run (one play of a scene) for a tool call. Every tool goes through `call_open_run`, so it
 * alone decides who may change a run and what a seat (one team's player) may see. */
#pragma once

#include "host/call.h"
#include "run/seating.h"

typedef enum {
  RUN_TO_READ, /* for this turn of the loop only, whoever owns it */
  RUN_TO_OWN,  /* to step, seek or edit it, until the call ends */
} RunAccess;

typedef struct {
  Run *run;   /* it is ready */
  Game *game; /* the run's game, as the caller may see it */
  Seat seat;  /* that the caller sits at, if any */
} OpenRun;

/* False either where the call failed, or where it has to wait: for another owner, or for an
 * unloaded run to be replayed. Then the tool's handler is called again from its top. So a handler
 * opens its run before it changes or writes anything, and on false just returns false.
 *
 * When a call that owns a run ends, what it changed is journalled and subscribers hear of it. */
bool call_open_run(Call *call, const char *handle, RunAccess access, OpenRun *open);

/* A caller that gives a seat's handle as its `run` is that seat for this call, whatever its token.
 * One whose token is a seat's can name no other run, and no scene. */
bool call_take_seat(Call *call, const char *handle);

/* A fork that is the call's own until it ends, to replay on any thread. It has the whole recording,
 * and no events. NULL, and the call has failed, where there is no room for it. */
Run *call_copy_run(Call *call, Run *run);

/* The same for the game alone, as the caller may see it. */
Game *call_fork_game(Call *call, OpenRun open);

/* For whoever forks a run's game. Frees what other runs can do without, and fails the call where
 * that is not enough. For a big game, these three may have the handler called again on a worker. */
bool call_make_room_to_copy(Call *call, const Run *run);

/* Writes `run` and `frame`. */
void call_write_run(Call *call, const Run *run);

/* Those of earlier servers are among them, with only their handle, start and frames until used. */
Runs *workspace_runs(Workspace *workspace);
