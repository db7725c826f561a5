/* A recording is a game's start plus its log, which together decide its every frame. A playhead is
 * a game at one place in a recording. Any number of them may move over one, and change nothing. */
#pragma once

#include "run/keyframes.h"
#include "run/log.h"

enum { MAX_FRAME = 2000000000 };

#define EDIT_FAILED "edit_failed" /* the warning for an edit that no longer fits its scene */

typedef struct {
  const Engine *engine;
  Content *content;
  json_t *start; /* `scene`, and any of `seed`, `fps`, `flags`, `variables`, `warpState`, `seats`,
                    and what bots.h reads */
  Log log;
  int32_t last_frame;
  Keyframes keyframes;
} Recording;

/* Borrows from `start`. */
GameOptions recording_options(const json_t *start);

typedef struct {
  Game *game;   /* the one that made the keyframes, or a fork made from it since */
  size_t entry; /* the next of the log */
} Playhead;

typedef struct {
  bool taken;
  bool named_nothing; /* as opposed to being against the rules */
  Text reason;
} Outcome;

static inline int32_t playhead_frame(const Playhead *head) { return head->game->state.frame; }

/* Runs frame 0, without the edits that were made in it. */
bool playhead_begin(Playhead *head, const Recording *recording, Error *error);

/* Runs the next frame with the log's acts, without its edits. `outcomes` may be NULL. */
void playhead_step(Playhead *head, const Recording *recording, Outcome *outcomes);

/* Makes the log's next edit, if it belongs to the frame that the playhead is at. */
bool playhead_edit(Playhead *head, const Recording *recording);

/* A whole frame: its acts, and then its edits. */
void playhead_advance(Playhead *head, const Recording *recording);

/* A whole frame 0. */
void playhead_restart(Playhead *head, const Recording *recording);

/* Goes to the end of the latest frame, at or before `frame`, that takes no stepping to get to. */
void playhead_restore(Playhead *head, const Recording *recording, int32_t frame);

/* The same, unless it is nearer to `frame` already. Returns whether it moved. */
bool playhead_approach(Playhead *head, const Recording *recording, int32_t frame);

/* Goes all the way to the end of `frame`. */
void playhead_seek(Playhead *head, const Recording *recording, int32_t frame);
