/* The solver answers a Question about a game by searching its positions: whether the goal can be
 * reached, whether it can be thrown away, and who wins with perfect play. It says that something
 * can't be done only after it has seen every position. */
#pragma once

#include "run/search/way.h"

/* Two for each Ask, in its order. */
typedef enum {
  SOLVED_REACHED,
  SOLVED_UNREACHABLE,
  SOLVED_FOUND,
  SOLVED_NONE,
  SOLVED_WIN,
  SOLVED_DRAW,
  SOLVED_UNKNOWN,
  SOLVED_KINDS,
} SolvedResult;

typedef struct {
  SolvedResult result;
  size_t positions;
  bool is_complete, is_shortest;
  Way way; /* to the goal or the dead end; for SOLVED_UNKNOWN, what came nearest */
  char *winner;
  json_t *best;

  SearchState stopped; /* why it is SOLVED_UNKNOWN; SEARCH_COMPLETE where no limit was met */
  uint32_t met;        /* see `Met` */
  int32_t every;
  char *warning; /* that a script was stopped */
} Answer;

/* Parses the question's `until` and `by`, which may be NULL, in the game that it starts from. */
bool question_parse(Question *question, Game *game, const json_t *until, const json_t *by,
                    Error *error);
void question_free(Question *question);

/* It leaves `game` as it is. Free the answer either way. */
bool solver_answer(const Question *question, Game *game, Answer *answer, Error *error);
void answer_free(Answer *answer);
