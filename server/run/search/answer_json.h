/* The solver's answers as game_solve gives them. */
#pragma once

#include "run/search/solver.h"

/* Writes its members, but for `run`. `seed` is that of the game that was searched. */
/* The acts of a longer way than `most_acts` are only counted. */
void answer_write(JsonWriter *writer, const Question *question, const Answer *answer, int64_t seed,
                  size_t most_acts);

/* The answers to one question about many seeds. Zero is none. */
typedef struct {
  size_t seeds, positions, incomplete;
  size_t counts[SOLVED_KINDS];
  json_t *examples, *winners;
  uint32_t fewest_moves, most_moves;
  Answer facts; /* what `assumes` and `warnings` are made from */
} Tally;

void tally_add(Tally *tally, const Answer *answer, int64_t seed);

/* Of `asked` seeds, those that it lacks are unknown. */
void tally_write(JsonWriter *writer, const Question *question, const Tally *tally, size_t asked);
void tally_free(Tally *tally);
