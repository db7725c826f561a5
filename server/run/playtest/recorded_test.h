/* A recorded test: a game's start, acts and edits, and what should hold at which frames. */
#pragma once

#include "run/progress.h"
#include "run/run.h"

enum { TEST_FORMAT = 1 };

/* Writes the file of a test that plays `run`, which comes from `run_copy`, up to where it is. It
 * fails where an expectation names nothing that the run had, at its frame or at the start. */
bool recorded_test_write(Buffer *file, Run *run, const json_t *expect, Error *error);

/* A new reference to what a test's file says about its start. */
json_t *recorded_test_start(const json_t *test);

/* Plays a test, whose keys have their declared types, in a run of its start that has not begun.
 * Returns a new array of failures {frame, expected, got, text}: those of the first frame that has
 * any, where it leaves the run. A script that is stopped is a failure. The first few other problems
 * are appended to the array `warnings`, as sentences. */
json_t *recorded_test_play(const json_t *test, Run *run, json_t *warnings, Progress progress);

/* The same, but it only makes the test's acts and edits, to their end, whatever goes wrong. */
bool recorded_test_perform(const json_t *test, Run *run, Progress progress, Error *error);

/* The failure of a test that could not be played at all. */
json_t *recorded_test_broken(const Error *error);
