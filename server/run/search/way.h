/* Turns what a search found into acts that a client can send, and proves them by playing them. */
#pragma once

#include "run/run.h"
#include "run/search/search.h"

/* From the start to one position. */
typedef struct {
  json_t *acts; /* for game_step, each with its `at`; NULL where there is no way */
  uint32_t moves;
  int32_t frames;
  uint64_t hash; /* `game_hash` at its end */
  json_t *value; /* of the goal's reading there, or NULL */
} Way;

/* It fails only if the game did not play the same way twice. */
bool way_find(const Search *search, PositionId id, Way *way, Error *error);
void way_free(Way *way);

/* Plays its acts in a run that is where the search started, and checks where they end. */
bool way_play(const Way *way, Run *run, Error *error);

/* Those options of the first position, each as an act, or in real time as an array of them. */
json_t *way_first_moves(const Search *search, const uint32_t *moves, size_t count);
