/* A run: a recording that is still being made, and the game at one frame of it.
 *
 * A frame ends with the edits that were made in it, so seeking to a frame includes them. Stepping
 * or editing from an earlier frame than the last drops what came after. */
#pragma once

#include "run/bots.h"
#include "run/content_store.h"
#include "run/events.h"
#include "run/recording.h"

enum { RUN_HANDLE_SIZE = 24 };

/* Acts and edits that a run makes by itself as it gets to their frames. */
typedef struct {
  Log log;
  int32_t last_frame;
} Replay;

/* What the journal has of a run. See run_store.h. */
typedef struct {
  ContentKey content; /* empty where it has nothing */
  size_t entries;
  size_t entries_unchanged; /* those before this one are still the log's */
  int32_t frame, last_frame;
  bool is_restored;  /* it came from the journal, and has not been replayed yet */
  int replays_begun; /* after restarts, and not seen to their end */
} StoredRun;

typedef struct Playback Playback;

/* What the call that has borrowed a run is doing to it on another thread. */
typedef enum { RUN_AT_REST, RUN_BEING_READ, RUN_BEING_CHANGED } RunUse;

typedef struct Run {
  char handle[RUN_HANDLE_SIZE];
  Recording recording;
  Replay replay;
  Playhead head; /* it has no game while the run is unloaded */
  int32_t frame; /* where the playhead is, or is on its way to */

  Events events; /* all from `events_from` to the last frame; older ones come back by replay */
  int32_t events_from;
  Map warnings; /* an index of `events` */
  struct {
    int32_t first, last;
  } repeats;       /* the frames between which warnings were counted together */
  Recorder latest; /* the events of the latest start, step or edit */

  /* Used by server/host. */
  void *owner;        /* the call that alone may move or change it just now */
  Playback *playback; /* while it plays by the wall clock */
  bool is_stopped;    /* its owner is the last to use it */
  uint64_t used_at;
  char *test;      /* the failed test that it shows, or NULL */
  char *save;      /* the slot that keeps its flags and variables, or NULL */
  json_t *seating; /* see seating.h; NULL where it has no seats */
  int borrowers;   /* calls, such as seats', that need its game and do not own it */
  StoredRun stored;
  uint64_t
      frame_time; /* nanoseconds that its next frame may take, where that is known to be long */

  /* See host/loan.h. Unless it is at rest, others may use no more than these, its handle, start and
   * seating, and what a read does. */
  void *lent_to;
  RunUse use;
  int32_t frame_when_lent;
  struct Run *stand_in;

  Bots *bots; /* NULL where it has none, or no game */

  /* Private. */
  Array(Outcome) outcomes;
  uint64_t effort; /* that replaying from the last keyframe would take */
  uint64_t work_counted;
  double seconds;    /* the same by the clock, from a nearby keyframe too */
  bool is_heavy;     /* its last frame was worth timing */
  size_t texts_kept; /* bytes, by the last sweep */
} Run;

/* A run that is unloaded, with an empty log. It retains `start`, and `content` if there is any. */
Run *run_create(const Engine *engine, Content *content, json_t *start);
void run_destroy(Run *run);

/* Before it begins: has it make the acts and edits of another run again, in the same frames. */
void run_set_replay(Run *run, const Run *played);

/* Plays frame 0 of a run that was just created. */
bool run_begin(Run *run, Error *error);

/* Copies. `run` has a game. Each takes over `texts`, a clone of that game's, and otherwise reads
 * nothing that a read of the game may change. */

/* A run of its own with the same past up to `frame`, and on its way there. */
Run *run_fork(Run *run, Texts *texts, int32_t frame);

/* A fork at its present frame that makes no acts by itself: it has no bot, and no replay. */
Run *run_branch(Run *run, Texts *texts);

/* One that any read takes for the run itself: it has its handle and its events too. */
Run *run_twin(Run *run, Texts *texts);

/* A run to look into on any thread, by moving its playhead. Its recording goes up to the last frame
 * of `run`, and its `frame` stays where `run` is. */
Run *run_copy(Run *run, Texts *texts);

/* Plays a frame of a copy again, so that its events are `latest`. */
void run_replay_frame(Run *copy, int32_t frame);

static inline const char *run_scene(const Run *run) {
  return json_string_value(json_object_get(run->recording.start, "scene"));
}

/* Seeking. Start with `run_seek`, then call `run_catch_up` until `run_is_ready`. All the
 * functions after these need a run that is ready. */

static inline bool run_is_ready(const Run *run) {
  return run->head.game && playhead_frame(&run->head) == run->frame;
}

/* The last frame that can be sought: the last that was played, or the last of its replay. */
static inline int32_t run_last_frame(const Run *run) {
  return MAX(run->recording.last_frame, run->replay.last_frame);
}

void run_seek(Run *run, int32_t frame);

/* Goes a frame nearer. It fails only where an unloaded run can no longer begin. */
bool run_catch_up(Run *run, Error *error);

/* Whether `events` has all that happened in these frames, and counts nothing from outside them. */
bool run_has_events(const Run *run, int32_t from, int32_t to);

/* Stepping. */

/* Gives the next frame an act, as clients write it, and returns its index among that frame's. */
size_t run_add_act(Run *run, const json_t *act);

/* Lets its bots think a little. True once `run_step` will not have to wait for them. */
bool run_think(Run *run);

/* Plays the next frame, with the acts that were added, and those of its replay or else of its bots.
 * A bot for the people's side gives way to added acts. The outcomes, by index, last until the next
 * step. */
const Outcome *run_step(Run *run);

/* Editing. Begin, change `game->world` in any way, and then either commit or abort. */

Game *run_edit_begin(Run *run);

/* `operations` are what makes the same change again, from the same state. */
void run_edit_commit(Run *run, const json_t *operations);

/* Takes the game back to exactly what it was. World and Component pointers don't survive. */
void run_edit_abort(Run *run);

/* Memory. */

/* Whether it keeps keyframes and events from now on, as a new run does. */
void run_keep_history(Run *run, bool keeps);

size_t run_history_size(const Run *run); /* of its keyframes and events */
size_t run_game_size(const Run *run);    /* roughly */

/* Whether enough texts were made since the last sweep to pay for another. */
bool run_has_texts_to_free(const Run *run);

/* Marks what its game, keyframes and events hold, and frees the rest of what `marks` lacks. */
void run_sweep_texts(Run *run, TextMarks *marks);

/* Drops half of its keyframes or half of its events, whichever are bigger. */
void run_thin(Run *run);

/* Drops all but its start and its log. */
void run_unload(Run *run);
