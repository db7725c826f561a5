/* Finds out whether a move loses by force, by trying every reply. Random simulations can miss a
 * narrow trap, and in a small game with no chance this is cheap. It goes one move at a time. */
#pragma once

#include "run/search/chooser.h"

typedef enum { REFUTATION_GOES_ON, MOVE_LOSES, MOVE_HOLDS, REFUTATION_GAVE_UP } RefutationResult;

typedef struct {
  size_t snapshot;    /* an offset in `snapshots` */
  size_t first, next; /* in `moves`, which end with the last choice's */
  bool is_own;
} OpenChoice;

/* Set the first three members. */
typedef struct {
  Text team;
  bool has_rivals;
  int64_t moves_left; /* that it may play, over all the moves that it is asked about */

  Array(OpenChoice) choices;
  Array(Move) moves;
  Buffer snapshots;
} Refutation;

/* The chooser's game is at the choice where the team has this move. */
void refutation_begin(Refutation *refutation, Chooser *chooser, const Move *move);
RefutationResult refutation_advance(Refutation *refutation, Chooser *chooser);
void refutation_free(Refutation *refutation);
