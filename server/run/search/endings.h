/* What `until` means to a search or a bot: a list of conditions, each of which ends the game.
 *
 * A condition may name a `winner`, and then those that name none are draws. Where none names one,
 * the first is the goal and the others are losses. */
#pragma once

#include "run/goals.h"

enum { NOT_ENDED = -1, THE_GOAL = 0 }; /* an ending is otherwise any index of `until` */

typedef struct {
  Goals goals;
  Array(Text) winners; /* for each; empty for none */
  bool names_winners;
} Endings;

/* Replaces the endings. Like conditions, they are good in that game and its later forks. */
bool endings_parse(World *world, const json_t *until, Endings *endings, Error *error);
Endings endings_copy(const Endings *endings);
void endings_free(Endings *endings);

/* What an ending is worth to a team: 1 for a win or the goal, 0 for a loss, and a half for a draw
 * or NOT_ENDED. */
double endings_worth(const Endings *endings, const Texts *texts, int ending, Text team);
