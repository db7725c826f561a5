/* Counts, for one thread of a playtest, the games in which each kind of act was made. A kind is an
 * act's type, and the name of its entity or, for a `move` or with none, of its action. */
#pragma once

#include "run/playtest/playtest.h"

typedef struct {
  char *name;
  size_t last_game; /* 1 + its index */
} MoveKind;

typedef struct {
  uint32_t game, kind;
} MadeMove;

/* Zero is none. */
typedef struct {
  Array(MoveKind) kinds;
  Map kind_by_name[ACT_SEND + 1]; /* from 1 + a text of the game to 1 + the index */
  Array(MadeMove) pending;        /* in the order of their games */
  Array(int64_t) counts;          /* for each kind, by 1 + the outcome */
} MoveCounts;

void move_counts_note(MoveCounts *counts, const Game *game, const Act *act, size_t index);

/* Counts the games before `end`, which are all over. A later one may never be reported. */
void move_counts_settle(MoveCounts *counts, const Playtest *playtest, size_t end);

/* Before the game, and so its texts, is destroyed. */
void move_counts_forget_texts(MoveCounts *counts);

/* Adds them to the playtest's, and frees them. */
void move_counts_end(MoveCounts *counts, Playtest *playtest);
