/* A part of a playtest as JSON Lines, for machines to share the work: a line with the plan, one for
 * each game, and one with the counts of moves, which also shows that the shard is whole. */
#pragma once

#include "run/playtest/playtest.h"

void playtest_write_shard(Buffer *out, const Playtest *playtest);

/* Takes one line of any shard into a playtest that began as zero. Lines may come in any order
 * after the first plan. */
bool playtest_merge_line(Playtest *playtest, const char *line, size_t length, Error *error);

/* Fails unless every game of the plan is there once, whole, or was left out at a budget. */
bool playtest_end_merge(Playtest *playtest, Error *error);
