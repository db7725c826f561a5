/* Runs in the journal, so that they outlive the process: each as its start, its content's key, its
 * log and the frame that it was at. They come back by replay. */
#pragma once

#include "project/project.h"
#include "run/runs.h"

/* Fills an empty table with the journal's runs, which have no content or log yet. Drops, with a
 * notice, those that a later version made or whose replay keeps ending the process. */
void run_store_list(Project *project, Runs *runs);

/* Gives such a run its content and its log. Where they are damaged, it drops the run. */
bool run_store_load(Project *project, Runs *runs, Run *run, Error *error);

/* Notes that the first replay of a restored run begins, or that it did not crash. */
void run_store_note_replay(Project *project, Run *run, bool begins);

/* Write what has changed inside a transaction, and note it once that is committed. */
bool run_store_is_current(const Run *run);
bool run_store_write(Project *project, const Runs *runs, const Run *run, Error *error);
void run_store_note_written(Run *run);

void run_store_remove(Project *project, const Run *run);

/* The files that a run began with. Its first `run_store_write` stores them unless this has, which
 * does not look at the other runs. Call it in a transaction. */
typedef struct {
  ContentKey keys[MAX_RUNS + 1];
  size_t count;
} ContentsInUse;

ContentsInUse run_store_contents_in_use(const Runs *runs);
bool run_store_write_content(Project *project, const Run *run, ContentsInUse *others, Error *error);
