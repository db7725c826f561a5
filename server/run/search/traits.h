/* A rough sketch of a position, by which a search tells how new it is. It only orders the search,
 * so nothing here can make an answer wrong. The hashes are the same in every process. */
#pragma once

#include "engine/game/position.h"

typedef Array(uint64_t) Facts; /* each a hash: an entity is about here, a field is about this */

typedef struct {
  uint64_t story;  /* the scene, flags, variables, who is left, and fields that show progress */
  uint64_t pose;   /* all the facts of the steered entity */
  double own;      /* the sum of its own fields that show progress, which are not in `story` */
  bool has_fallen; /* out of the level, where every place is new and none leads anywhere */
  uint32_t first_fact, fact_count;
} Traits;

/* Appends the facts, but for those of `usual`, which may be NULL. `steered` may be NO_ENTITY. */
Traits traits_of(const Game *game, Reads reads, Entity steered, const Map *usual, Facts *facts);

/* The facts of a game, as `usual` has them. */
Map traits_list_usual(const Game *game, Reads reads);

static inline uint64_t traits_mix(uint64_t a, uint64_t b) {
  return random_next(&(Random){random_next(&(Random){a}) ^ b});
}
