/* Lists the fields that differ between two games, and finds the frame where two runs diverge. */
#pragma once

#include "run/progress.h"
#include "run/run.h"

typedef struct {
  const World *world;    /* that has the entity */
  Entity entity;         /* NO_ENTITY for a field of the game's */
  const char *field;     /* as a reading has it */
  const char *from, *to; /* JSON */
} Difference;

typedef void DifferenceVisitor(void *state, const Difference *difference);

/* The game's own fields, and then entities by id in tree order. Outputs are left out, since they
 * follow from the rest; and so are entities, where the games are in different scenes. */
void diff_games(Game *from, Game *to, DifferenceVisitor *visit, void *state);

/* Compares one reading, which may be an output or a part of a field: the game's, or else that of
 * the entity with this id, or with 0 of every entity that both games have. False if it is nowhere
 * to be read. */
bool diff_reading(Game *from, Game *to, uint32_t id, const char *field, DifferenceVisitor *visit,
                  void *state);

/* Takes out of two JSON values what is the same in both. A long list becomes an object whose keys
 * are the indices that differ. Each is replaced by a new reference. */
void diff_prune(json_t **from, json_t **to);

/* Frames that both have; -1 for none. */
typedef struct {
  int32_t state;  /* the first with different hashes */
  int32_t events; /* the first in which different things happened */
} Divergence;

/* Moves the playheads of both, which come from `run_copy`. */
Divergence diff_find_divergence(Run *a, Run *b, Progress progress);
