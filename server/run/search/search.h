/* One search of a puzzle's positions, which can be paused and taken up again.
 *
 * Threads expand a batch of open positions side by side, and then one merges what they found, in
 * the batch's order. So all that it does, short of running out of time or memory, is the same on
 * any number of threads. Where the game turns out to read something that its positions left out,
 * it starts again with that put in. */
#pragma once

#include "run/search/crew.h"
#include "run/search/scout.h"

/* For all of a process's searches together, and with room for what is not counted. */
#define SEARCH_BYTES ((size_t)1536 << 20)

typedef enum {
  SEARCH_PAUSED,
  SEARCH_COMPLETE,
  SEARCH_REACHED, /* the goal, where that is what is asked */
  SEARCH_AT_MOST_POSITIONS,
  SEARCH_OUT_OF_MEMORY,
  SEARCH_OUT_OF_TIME, /* or cancelled */
  SEARCH_MET_STRANGER,
} SearchState;

typedef struct {
  uint32_t move;
  PositionId target;
} FirstMove;

typedef struct {
  SearchRules rules;
  SearchState state;
  Graph graph;
  Array(FirstMove) first_moves;
  uint64_t effort;
  uint32_t met;
  Text warning, stranger; /* see `Expansion` */
  struct {
    PositionId id;
    double distance;
    int level;
  } nearest; /* to the goal, or the goal itself */

  /* Private. */
  Frontier *frontier;
  Array(Scout *) scouts;
  Crew *crew;
  size_t members;
  Array(OpenPosition) batch;
  Array(Expansion) expansions;
  atomic_size_t next, last; /* of the batch, to take and worth taking */
  size_t counted_bytes;
} Search;

Search *search_create(const Puzzle *puzzle, int32_t every, bool by_novelty);
void search_destroy(Search *search);

/* Goes on while it is SEARCH_PAUSED and its effort is below this. */
void search_run(Search *search, uint64_t effort);

/* Frees what only going on would need. */
void search_close(Search *search);

/* Plays the way to a position again, from the start, in a new scout for the caller to destroy.
 * NULL where it does not lead there. */
Scout *search_follow(const Search *search, PositionId id, ActLog *log);
