/* Decides in which frame each of a list of acts (player inputs) is performed: at its `at`, or
 * `after` the one before it. An act with neither is due in the first frame, or with a waiting act
 * just before it. */
#pragma once

#include "run/run.h"

#define NOT_GIVEN SIZE_MAX

typedef struct {
  const json_t *json;
  int32_t at;    /* frames from the start; -1 where it follows the act before it */
  bool waits;    /* for that act to be done and the game to be idle */
  int32_t frame; /* in which it was performed; 0 until then */
  size_t index;  /* among that frame's acts */
  Outcome outcome;
} ScheduledAct;

typedef struct {
  Array(ScheduledAct) acts;
  size_t performed;
  int32_t start;                  /* the frame before its first */
  int32_t busy_until;             /* the last frame of the acts that were performed */
  Array(ScheduledAct *) in_frame; /* those of the frame that is being played */

  /* Private. */
  Array(ScheduledAct *) timed; /* by `at` */
  size_t next_timed;
  Array(ScheduledAct *) waiting;
  bool is_walking;
} Schedule;

/* Borrows `acts`, an array whose `at` and `after` have their declared types; it may be NULL. An
 * error has the act's index as its `op`. Free the schedule either way. */
bool schedule_read(Schedule *schedule, const json_t *acts, int32_t start, Error *error);

/* Whether every act is well formed, and those for the next frame name only what is real in the game
 * as it is now. What a later one names is looked up when its frame comes. */
bool schedule_check(const Schedule *schedule, Game *game, Error *error);

/* Around each `run_step`: gives the run the acts that are due, and notes how they came out. */
void schedule_give(Schedule *schedule, Run *run);
void schedule_note(Schedule *schedule, const Outcome *outcomes);

/* The first half of `schedule_give`: puts the acts that are due in `in_frame`. The caller adds each
 * to the run and sets its `index`, or else sets that to NOT_GIVEN and its `outcome` too. */
void schedule_take_due(Schedule *schedule, Run *run);

/* Whether every act has been performed and has run its course, or else the game has not been idle
 * for the rest in 3,600 frames. */
bool schedule_is_over(const Schedule *schedule, Game *game);

/* Whether any act is for another frame than the first; and whether any is due in the next. */
bool schedule_has_later_acts(const Schedule *schedule);
bool schedule_has_due_acts(const Schedule *schedule, const Run *run);

void schedule_free(Schedule *schedule);
